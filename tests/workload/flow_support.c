#include "tests/workload/flow_support.h"

#include "base/random.h"
#include "routing/table.h"

#define PYTHON "/usr/bin/python3"

static void free_job(void *job)
{
    job_clear(job);
    g_free(job);
}

struct job *job_on_endpoints(job_builder *builder, const weft_network *network)
{
    struct job *job = g_new0(struct job, 1);
    g_test_queue_destroy(free_job, job);
    assert_ok(job_freeze(builder, job, NULL, &error));
    job_builder_clear(builder);
    *builder = (job_builder){0};
    job->ranks = network->endpoint_limit;
    job->vertices = pool_new(&job->memory, uint32_t, job->ranks);
    for (uint32_t r = 0; r < job->ranks; r++)
        job->vertices[r] = network->addresses[r].vertex;
    return job;
}

struct job *random_flows(const weft_network *network, uint32_t count, uint64_t seed)
{
    struct random random = {seed};
    job_builder builder = {0};
    uint32_t ranks = network->endpoint_limit;
    for (uint32_t i = 0; i < count; i++) {
        struct task task = {TASK_MESSAGE, .source = random_below(&random, ranks)};
        task.destination = (task.source + 1 + random_below(&random, ranks - 1)) % ranks;
        task.bytes = 1e6 + (double)random_below(&random, 99000001);
        job_add_task(&builder, task);
    }
    return job_on_endpoints(&builder, network);
}

static void free_table(void *table)
{
    weft_network *network = (weft_network *)((weft_table *)table)->network;
    weft_table_destroy(table);
    weft_network_destroy(network);
}

weft_table *routed(const char *network)
{
    weft_table *table = NULL;
    assert_ok(weft_route(open_network(network), NULL, &table, &error));
    g_test_queue_destroy(free_table, table);
    return table;
}

workload_result *run_jobs(const weft_table *table, const struct job *jobs, size_t count,
                          struct workload_options options)
{
    workload_result *result = NULL;
    assert_ok(workload_run(table->network, table, jobs, count, &options, &result, &error));
    g_test_queue_destroy(result_destroy, result);
    return result;
}

json_t *simgrid_flows(const char *call, const weft_network *network, const struct job *job)
{
    if (RUN("sh", "-c", PYTHON " -c 'import simgrid'").status != 0) {
        g_test_skip("needs the package python3-simgrid");
        return NULL;
    }
    assert_exits(WEFT("export", call, "--format", "simgrid", "-o", "platform.xml"), 0, "");
    g_autoptr(GString) flows = g_string_new(NULL);
    for (const struct task *task = job->tasks; task < job->tasks + job->task_count; task++)
        g_string_append_printf(
            flows, "%s\t%s\t%.0f\n", weft_vertex_name(network, job->vertices[task->source]),
            weft_vertex_name(network, job->vertices[task->destination]), task->bytes);
    return outcome_json(RUN(PYTHON, source_path("tests/workload/simgrid_flows.py"), "platform.xml",
                            scratch_file("flows.txt", flows->str)),
                        0);
}
