/* Messages in the flow model, against progressive filling, SimGrid and the flit simulator. */
#include "routing/table.h"
#include "tests/workload/flow_support.h"
#include "workload/flows/paths.h"

static const struct workload_options pure = {0};

/* Max-min sharing by the book, with a dense matrix of weights and no memory of the last rates. */
struct filling {
    const weft_network *network;
    uint32_t flows;
    double *weights; /* by flow and channel */
    double *left, *rates, *loads, *peaks;
    bool *active;
};

static void fill_rates(const struct filling *filling)
{
    uint32_t channels = filling->network->channel_count;
    memset(filling->rates, 0, filling->flows * sizeof *filling->rates);
    for (uint32_t fullest = 0; fullest != WEFT_NONE;) {
        double level = INFINITY;
        fullest = WEFT_NONE;
        for (uint32_t c = 0; c < channels; c++) {
            double bandwidth = channel_gbps(filling->network, c) * 1e9 / 8, used = 0, open = 0;
            for (uint32_t f = 0; f < filling->flows; f++) {
                double weight = filling->active[f] ? filling->weights[f * channels + c] : 0;
                used += weight * filling->rates[f];
                open += filling->rates[f] == 0 ? weight : 0;
            }
            filling->loads[c] = used / bandwidth;
            if (open > 0 && (bandwidth - used) / open < level) {
                level = (bandwidth - used) / open;
                fullest = c;
            }
        }
        for (uint32_t f = 0; f < filling->flows && fullest != WEFT_NONE; f++) {
            if (filling->active[f] && filling->rates[f] == 0 &&
                filling->weights[f * channels + fullest] > 0)
                filling->rates[f] = level;
        }
    }
}

static void assert_ends_as_filled(const struct filling *filling, const struct job *job,
                                  const double *ends)
{
    double next = 0;
    while (next < INFINITY) {
        double now = next;
        next = INFINITY;
        for (uint32_t f = 0; f < filling->flows; f++)
            filling->active[f] = filling->left[f] > 0 && job->tasks[f].start_seconds <= now;
        fill_rates(filling);
        for (uint32_t f = 0; f < filling->flows; f++) {
            if (filling->left[f] > 0)
                next = fmin(next, filling->active[f] ? now + filling->left[f] / filling->rates[f]
                                                     : job->tasks[f].start_seconds);
        }
        /* Rounding can separate events that coincide. */
        for (uint32_t c = 0; c < filling->network->channel_count && next > now + 1e-14; c++)
            filling->peaks[c] = fmax(filling->peaks[c], filling->loads[c]);
        for (uint32_t f = 0; f < filling->flows; f++) {
            filling->left[f] -= filling->active[f] ? filling->rates[f] * (next - now) : 0;
            if (filling->active[f] && filling->left[f] < 1e-4) {
                filling->left[f] = 0;
                assert_near(ends[f], next, 1e-9);
            }
        }
    }
}

static void assert_max_min(const weft_table *table, const struct job *job, enum multipath multipath)
{
    const weft_network *network = table->network;
    uint32_t count = job->task_count, channels = network->channel_count;
    struct workload_options options = {.multipath = multipath, .seed = 3};
    const workload_result *result = run_jobs(table, job, 1, options);
    g_auto(pool) memory = {0};
    struct filling filling = {network,
                              count,
                              pool_new(&memory, double, (size_t)count *channels),
                              pool_new(&memory, double, count),
                              pool_new(&memory, double, count),
                              pool_new(&memory, double, channels),
                              pool_new(&memory, double, channels),
                              pool_new(&memory, bool, count)};
    double *bytes = pool_new(&memory, double, channels);
    flow_paths paths = {0};
    assert_ok(flow_paths_prepare(&paths, network, table, &options, &error));
    for (uint32_t f = 0; f < count; f++) {
        AUTO_VECTOR share_list shares = {0};
        assert_ok(flow_path(&paths, job->vertices[job->tasks[f].source],
                            job->vertices[job->tasks[f].destination], f + 1, &shares, &error));
        filling.left[f] = job->tasks[f].bytes;
        for (const struct path_share *s = shares.items; s < shares.items + shares.count; s++) {
            filling.weights[f * channels + s->channel] += s->weight;
            bytes[s->channel] += s->weight * filling.left[f];
        }
    }
    flow_paths_clear(&paths);
    assert_ends_as_filled(&filling, job, result->jobs->ends);
    for (uint32_t c = 0; c < channels; c++) {
        assert_near(result->channel_bytes[c], bytes[c], 1e-9);
        g_assert_cmpfloat_with_epsilon(result->channel_peaks[c], filling.peaks[c], 1e-9);
    }
    g_assert_null(result->estimate);
}

/* Equal sizes and starts make ties, which are the hard case for a solver that keeps old rates. */
static void test_progressive_filling(void)
{
    const char *networks[] = {"fat_tree(4)", "torus(4, 3)", "gpu_cluster(3, gpus = 4)",
                              "kautz(2, 2)"};
    const weft_table *tables[4];
    for (size_t i = 0; i < 4; i++)
        tables[i] = routed(networks[i]);
    ((weft_network *)tables[2]->network)->technology = WEFT_IDEAL; /* it has two bandwidths */
    for (uint64_t seed = 0; seed < (g_test_thorough() ? 1800 : 36); seed++) {
        const weft_table *table = tables[seed % 4];
        struct job *job = random_flows(table->network, 48, seed);
        for (uint32_t f = 0; f < job->task_count && seed / 12 % 3; f++) {
            job->tasks[f].start_seconds = (double)(f % 7) * 2e-3;
            if (seed / 12 % 3 == 2)
                job->tasks[f].bytes = 25e6 * (1 + f % 2);
        }
        assert_max_min(table, job, seed % 3);
    }
}

static void test_simgrid(void)
{
    const weft_table *table = routed("fat_tree(6)");
    const struct job *job = random_flows(table->network, 400, 1);
    json_t *peer = simgrid_flows("fat_tree(6)", table->network, job);
    const workload_result *result = run_jobs(table, job, 1, pure);
    for (uint32_t f = 0; peer && f < job->task_count; f++)
        assert_near(result->jobs->ends[f],
                    json_number_value(json_array_get(json_at(peer, "ends"), f)), 1e-6);
}

/* Each host sends one message of 4,000 flits, so that its queue keeps no flow waiting. */
static void test_flit_simulator(void)
{
    const char *call = "leaf_spine(4, 2, 4)";
    const weft_table *table = routed(call);
    const uint32_t patterns[][2] = {{1, 1}, {1, 4}, {5, 3}, {4, 1}, {0, 0}};
    for (size_t p = 0; p < G_N_ELEMENTS(patterns); p++) {
        job_builder builder = {0};
        g_autoptr(GString) packets = g_string_new("cycle,source,destination\n");
        for (uint32_t from = 0; from < 16; from++) {
            uint32_t to = (from * patterns[p][0] + patterns[p][1]) % 16;
            if (to == from)
                continue;
            job_add_task(&builder, (struct task){.source = from, .destination = to, .bytes = 8000});
            for (int packet = 0; packet < 250; packet++)
                g_string_append_printf(packets, "0,%u,%u\n", from, to);
        }
        struct outcome outcome = WEFT("simulate", call, "--router", "output-queued", "--traffic",
                                      scratch_file("trace.csv", packets->str), "--packets", "-");
        assert_exits(outcome, 0, "");
        double cycles = 0;
        for (const char *end = outcome.out; (end = strchr(end + 1, '\n'));)
            cycles = fmax(cycles, g_ascii_strtod(g_strrstr_len(end - 12, 12, ",") + 1, NULL));
        const struct job *job = job_on_endpoints(&builder, table->network);
        assert_near(run_jobs(table, job, 1, pure)->seconds, cycles * 64 / 100e9, 0.1);
    }
}

static struct task message(uint32_t source, uint32_t destination, double bytes)
{
    return (struct task){TASK_MESSAGE, .source = source, .destination = destination,
                         .bytes = bytes};
}

static const weft_table *two_switches(const char *technology)
{
    g_autofree char *text =
        g_strdup_printf("cable wire { bandwidth = 400 Gb/s, latency = 512 ns }\n"
                        "network pair() { technology = %s\n switch s[2]  host h[2]\n"
                        "  for i in 0..<2 { h[i] -- s[i] : wire }\n  s[0] -- s[1] : wire }\n",
                        technology);
    return routed(scratch_file("pair.weft", text));
}

/* A cluster's switch takes 130 ns, which is 26 cycles of 5.12 ns. */
static void test_overhead_and_delay(void)
{
    const struct {
        const char *technology;
        double overhead, expected_overhead, delay;
    } cases[] = {{"cluster", -1, 1e-6, 3 * 512e-9 + 2 * 26 * 5.12e-9},
                 {"cluster", 0, 0, 3 * 512e-9 + 2 * 26 * 5.12e-9},
                 {"ideal", 1e-8, 1e-8, 3 * 512e-9},
                 {"ideal", 0, 0, 0}};
    for (size_t i = 0; i < G_N_ELEMENTS(cases); i++) {
        const weft_table *table = two_switches(cases[i].technology);
        job_builder builder = {0};
        job_add_task(&builder, message(0, 1, 5e4));
        job_add_task(&builder, message(0, 1, 0));
        job_add_task(&builder, message(1, 1, 1e9));
        const double *ends =
            run_jobs(table, job_on_endpoints(&builder, table->network), 1,
                     (struct workload_options){.overhead_seconds = cases[i].overhead})
                ->jobs->ends;
        assert_near(ends[0], cases[i].expected_overhead + cases[i].delay + 1e-6, 1e-12);
        assert_near(ends[1], cases[i].expected_overhead + cases[i].delay, 1e-12);
        assert_near(ends[2], cases[i].expected_overhead, 1e-12);
    }
}

/* At 100 Gb/s, 12.5 GB take a second. */
static void test_critical_path(void)
{
    const weft_table *table = routed("crossbar(4)");
    job_builder builder = {0};
    struct task tasks[] = {{TASK_COMPUTE, .seconds = 2, .start_seconds = 1},
                           message(0, 1, 3 * 12.5e9),
                           {TASK_COMPUTE, .seconds = 2.5},
                           message(2, 3, 12.5e9)};
    tasks[1].parallelism = PARALLEL_DATA;
    tasks[3].parallelism = PARALLEL_PIPELINE;
    for (size_t t = 0; t < G_N_ELEMENTS(tasks); t++)
        job_add_task(&builder, tasks[t]);
    const uint32_t waits[][2] = {{1, 0}, {2, 0}, {3, 1}, {3, 2}};
    for (size_t i = 0; i < G_N_ELEMENTS(waits); i++)
        job_add_wait(&builder, waits[i][0], waits[i][1]);
    struct job jobs[2] = {*job_on_endpoints(&builder, table->network)};
    job_add_task(&builder, message(2, 1, 4 * 12.5e9));
    jobs[1] = *job_on_endpoints(&builder, table->network);

    const workload_result *result = run_jobs(table, jobs, 2, pure);
    const struct job_times *first = &result->jobs[0];
    assert_near(first->alone_seconds, 7, 1e-12);
    assert_near(result->jobs[1].alone_seconds, 4, 1e-12);
    assert_near(result->jobs[1].seconds, 5, 1e-12);
    assert_near(first->seconds, 8, 1e-12);
    assert_near(result->seconds, 8, 1e-12);
    g_assert_cmpmem(first->critical_tasks, first->critical_count * sizeof(uint32_t),
                    ((uint32_t[]){0, 1, 3}), 3 * sizeof(uint32_t));
    assert_near(first->idle_seconds, 1, 1e-12);
    assert_near(first->compute_seconds, 2, 1e-12);
    assert_near(first->exposed_seconds[PARALLEL_DATA], 4, 1e-12);
    assert_near(first->exposed_seconds[PARALLEL_PIPELINE], 1, 1e-12);
}

static bool stop_at_once(void *data, const char *stage, double fraction)
{
    (void)data;
    g_assert_true(stage && fraction >= 0 && fraction <= 1);
    return false;
}

static void test_can_be_stopped(void)
{
    const weft_table *table = routed("crossbar(4)");
    weft_context context = WEFT_CONTEXT_INIT;
    context.progress = stop_at_once;
    workload_result *result = NULL;
    assert_fails(workload_run(table->network, table, random_flows(table->network, 9, 1), 1,
                              &(struct workload_options){&context}, &result, &error),
                 WEFT_INTERRUPTED, "interrupted");
}

int main(int count, char **words)
{
    test_init(&count, &words);
    g_test_add_func("/flows/progressive-filling", test_progressive_filling);
    g_test_add_func("/flows/simgrid", test_simgrid);
    g_test_add_func("/flows/flit-simulator", test_flit_simulator);
    g_test_add_func("/flows/overhead-and-delay", test_overhead_and_delay);
    g_test_add_func("/flows/critical-path", test_critical_path);
    g_test_add_func("/flows/can-be-stopped", test_can_be_stopped);
    return g_test_run();
}
