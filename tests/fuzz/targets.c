#include "tests/fuzz/targets.h"

#include "base/error.h"
#include "formats/formats.h"
#include "formats/infiniband/forwarding.h"
#include "formats/workloads/call.h"
#include "formats/workloads/open.h"
#include "language/language.h"

#include "base/values/quantity.h"
#include "formats/csv/csv_table.h"
#include <math.h>
#include <stdlib.h>
#include <string.h>

enum {
    MOST_CHANNELS_USED = 128, /* a larger network is only read */
    MOST_PORTS_USED = 512,
};

static void check_text(void *data, const char *message)
{
    (void)data;
    if (!*message || !g_utf8_validate(message, -1, NULL))
        g_error("a message is empty or not UTF-8: %s", message);
}

static const weft_context context = {.seed = 1, .threads = 1, .limit_scale = 1, .warn = check_text};

static weft_status route(const weft_network *network, weft_table **table, weft_error *error)
{
    weft_route_options options = WEFT_ROUTE_OPTIONS_INIT;
    options.context = &context;
    return weft_route(network, &options, table, error);
}

/* What tables, groups and traffic are read for. A ring of five needs two virtual lanes. */
static const weft_table *ring_table(void)
{
    static weft_network *network;
    static weft_table *table;
    if (!table) {
        g_assert_cmpint(weft_network_open("torus(5, hosts = 1)", NULL, &network, NULL), ==,
                        WEFT_OK);
        g_assert_cmpint(route(network, &table, NULL), ==, WEFT_OK);
    }
    return table;
}

static const weft_network *ring(void)
{
    return ring_table()->network;
}

static char *as_json(const weft_network *network)
{
    char *text;
    size_t length;
    FILE *stream = open_memstream(&text, &length);
    g_assert_cmpint(weft_network_write(network, NULL, stream, NULL), ==, WEFT_OK);
    fclose(stream);
    return text;
}

static void check_saving(const weft_network *network)
{
    g_autofree char *saved = as_json(network);
    text_file file = {"saved.json", saved, strlen(saved)};
    weft_open_options options = WEFT_OPEN_OPTIONS_INIT;
    options.context = &context;
    g_autoptr(weft_network) again = NULL;
    weft_error error;
    check_text(NULL, saved);
    if (json_format.read(&file, &options, &again, &error) != WEFT_OK)
        g_error("%s\n%s", error.message, saved);
    g_autofree char *saved_again = as_json(again);
    g_assert_cmpstr(saved_again, ==, saved);
}

static weft_status use_network(const weft_network *network, weft_error *error)
{
    if (network->channel_count > MOST_CHANNELS_USED ||
        network->port_first[network->vertex_count] > MOST_PORTS_USED)
        return WEFT_OK;
    check_saving(network);
    g_autoptr(weft_table) table = NULL;
    return route(network, &table, error);
}

static weft_status open_and_use(const char *path, bool partial, weft_error *error)
{
    weft_open_options options = WEFT_OPEN_OPTIONS_INIT;
    options.context = &context;
    options.partial = partial;
    g_autoptr(weft_network) network = NULL;
    TRY(weft_network_open(path, &options, &network, error));
    return use_network(network, error);
}

static weft_status read_network(const char *path, weft_error *error)
{
    return open_and_use(path, false, error);
}

static weft_status read_dump(const char *path, weft_error *error)
{
    weft_status status = open_and_use(path, false, error);
    return status == WEFT_OK ? status : open_and_use(path, true, error);
}

/* The file's name is that of its format. */
static weft_status read_named_format(const char *path, weft_error *error)
{
    g_autofree char *format = g_path_get_basename(path);
    weft_open_options options = WEFT_OPEN_OPTIONS_INIT;
    options.context = &context;
    options.format = format;
    g_autoptr(weft_network) network = NULL;
    TRY(weft_network_open(path, &options, &network, error));
    return use_network(network, error);
}

static weft_status read_description(const char *path, weft_error *error)
{
    g_auto(text_file) file = {0};
    TRY(text_file_read(path, &context, &file, error));
    TRY(read_network(path, error));
    struct proposal_request request = {&context, path, file.text, .endpoints = 8, .radix = 6};
    g_auto(proposals) found = {0};
    return language_propose(&request, &found, error);
}

/* The first line is the call, and each of the others is a -D. */
static weft_status read_call(const char *path, weft_error *error)
{
    g_autofree char *text = NULL;
    g_assert_true(g_file_get_contents(path, &text, NULL, NULL));
    g_auto(GStrv) lines = g_strsplit(g_strchomp(text), "\n", -1);
    g_autoptr(weft_network) network = NULL;
    TRY(language_compile_call(lines[0] ? lines[0] : "",
                              lines[0] ? (const char *const *)lines + 1 : NULL, &context, &network,
                              error));
    return use_network(network, error);
}

static weft_status read_tables(const char *path, weft_error *error)
{
    g_autofree char *folder = g_path_get_dirname(path);
    g_autoptr(weft_table) table = NULL;
    return weft_table_open(ring(), folder, &context, &table, error);
}

static weft_status read_copies(const char *path, weft_error *error)
{
    weft_multicast_audit_options options = WEFT_MULTICAST_AUDIT_OPTIONS_INIT;
    options.context = &context;
    g_autoptr(weft_multicast_audit) audit = NULL;
    return weft_multicast_audit_file(ring_table(), path, &options, &audit, error);
}

static weft_status read_groups(const char *path, weft_error *error)
{
    g_autoptr(weft_groups) groups = NULL;
    TRY(weft_groups_open(ring(), path, &context, &groups, error));
    weft_multicast_options options = WEFT_MULTICAST_OPTIONS_INIT;
    options.context = &context;
    g_autoptr(weft_multicast) plan = NULL;
    return weft_multicast_plan(ring_table(), groups, &options, &plan, error);
}

static weft_status read_traffic(const char *path, weft_error *error)
{
    weft_traffic_options options = WEFT_TRAFFIC_OPTIONS_INIT;
    options.context = &context;
    g_autoptr(weft_traffic) traffic = NULL;
    return weft_traffic_open(ring(), path, &options, &traffic, error);
}

static weft_status read_graph_traffic(const char *path, weft_error *error)
{
    g_autofree char *name = g_strconcat("graph:", path, NULL);
    return read_traffic(name, error);
}

static weft_status open_job(const char *word, const char *placement, weft_error *error)
{
    g_auto(job_list) jobs = {0};
    TRY(jobs_open(ring(), (const char *[]){word, NULL}, placement, &context, &jobs, error));
    const struct job *job = jobs.items;
    for (uint32_t r = 0; r < job->ranks; r++)
        g_assert_true(is_endpoint(ring(), job->vertices[r]));
    for (const struct task *task = job->tasks; task < job->tasks + job->task_count; task++) {
        g_assert_true(task->source < job->ranks && task->destination < job->ranks);
        g_assert_true(task->kind != TASK_COLLECTIVE || task->group < job->group_count);
        g_assert_true(task->bytes >= 0 && isfinite(task->bytes + task->seconds));
    }
    return WEFT_OK;
}

static weft_status read_job_file(const char *path, weft_error *error)
{
    return open_job(path, NULL, error);
}

static weft_status read_placement(const char *path, weft_error *error)
{
    return open_job("allreduce(1 MB)", path, error);
}

/* Not through jobs_open(), to which the text could name any file. */
static weft_status read_job_call(const char *path, weft_error *error)
{
    g_auto(text_file) file = {0};
    TRY(text_file_read(path, &context, &file, error));
    struct job_call call;
    TRY(job_call_parse(file.text, &call, error));
    struct job job = {0};
    weft_status status = job_call_make(&call, 64, &context, &job, error);
    job_clear(&job);
    return status;
}

static weft_status read_catalogue(const char *path, weft_error *error)
{
    g_autoptr(weft_catalogue) catalogue = NULL;
    TRY(weft_catalogue_open(path, &context, &catalogue, error));
    weft_cost_options options = {&context, catalogue};
    g_autoptr(weft_cost) cost = NULL;
    return weft_estimate_cost(ring(), &options, &cost, error);
}

static weft_status read_gate_model(const char *path, weft_error *error)
{
    g_autoptr(weft_gate_model) model = NULL;
    return weft_gate_model_read(path, &context, &model, error);
}

static weft_status read_cells(const char *path, weft_error *error)
{
    g_autoptr(weft_csv) csv = NULL;
    TRY(weft_csv_open(path, NULL, &context, &csv, error));
    for (size_t column = 0; column < weft_csv_columns(csv); column++) {
        for (size_t row = 0; row < weft_csv_rows(csv); row++) {
            size_t line, character;
            weft_csv_locate(csv, row, column, &line, &character);
            g_assert_true(g_utf8_validate(weft_csv_cell(csv, row, column), -1, NULL));
            if (weft_csv_number(csv, row, column, &(double){0}, error) != WEFT_OK)
                check_text(NULL, error->message);
        }
    }
    return weft_csv_find(csv, "load", &(size_t){0}, error);
}

static weft_status read_quantity(const char *path, weft_error *error)
{
    g_auto(text_file) file = {0};
    TRY(text_file_read(path, &context, &file, error));
    weft_status status = WEFT_INVALID;
    for (enum dimension dimension = 0; dimension <= DIMENSION_PRICE; dimension++) {
        double value;
        if (quantity_read("it", file.text, dimension, &(struct notation){0}, &value, error) !=
            WEFT_OK)
            continue;
        g_assert_true(isfinite(value));
        status = WEFT_OK;
    }
    return status;
}

static const struct fuzz_target targets[] = {
    {"language", read_description, {"main.weft", "part.weft"}},
    {"call", read_call, {"call"}},
    {"ibnetdiscover", read_dump, {"input.ibnetdiscover"}},
    {"subnet-lst", read_dump, {"input.subnet-lst"}},
    {"iblinkinfo", read_dump, {"input.iblinkinfo"}},
    {"json", read_network, {"input.json"}},
    {"edges", read_network, {"input.edges"}},
    {"anynet", read_network, {"input.anynet"}},
    {"cables", read_network, {"input.csv"}},
    {"graphml", read_network, {"input.graphml"}},
    {"gml", read_network, {"input.gml"}},
    {"dot", read_network, {"input.dot"}},
    {"node-link", read_named_format, {"node-link"}},
    {"matrix-market", read_named_format, {"matrix-market"}},
    {"matrix", read_named_format, {"matrix"}},
    {"adjacency", read_named_format, {"adjacency"}},
    {"metis", read_named_format, {"metis"}},
    {"ns3", read_named_format, {"ns3"}},
    {"recognition", read_network, {"input"}},
    {"routes", read_tables, {"routes.csv", "network.json"}},
    {"lfts", read_tables, {"lfts", POLICY_FILE, "guid2lid"}},
    {"fdbs", read_tables, {"fdbs", "path.sl", "sl2vl", "subnet.lst"}},
    {"multicast", read_copies, {"multicast.csv"}},
    {"mcfdbs", read_copies, {"mcfdbs"}},
    {"groups", read_groups, {"groups.csv"}},
    {"traffic", read_traffic, {"traffic.csv"}},
    {"graph-traffic", read_graph_traffic, {"graph.txt"}},
    {"job", read_job_call, {"job"}},
    {"flows", read_job_file, {"flows.csv"}},
    {"chakra", read_job_file, {"trace.0.et", "trace.1.et", "trace.2.et"}},
    {"placement", read_placement, {"placement"}},
    {"catalogue", read_catalogue, {"catalogue.csv"}},
    {"gate-model", read_gate_model, {"model.json"}},
    {"quantity", read_quantity, {"quantity"}},
    {"csv", read_cells, {"table.csv"}},
};

const struct fuzz_target *fuzz_target_at(size_t index)
{
    return index < G_N_ELEMENTS(targets) ? &targets[index] : NULL;
}

/* An import with a slash could name any file on the machine, and gzip could hide one. */
static bool may_leave_folder(const char *input, size_t size)
{
    if (memmem(input, size, "\x1f\x8b", 2))
        return true;
    if (!memmem(input, size, "import", strlen("import")))
        return false;
    bool after_quote = false;
    for (const char *at = input; at < input + size; at++) {
        if (*at == '/' && after_quote)
            return true;
        after_quote = *at != '\n' && (after_quote || *at == '"' || (*at & 0x80));
    }
    return false;
}

static GPtrArray *save_files(const struct fuzz_target *target, const char *folder,
                             const char *input, size_t size)
{
    GPtrArray *paths = g_ptr_array_new_with_free_func(g_free);
    const char *end = input + size;
    for (size_t i = 0; input; i++) {
        bool is_last = i + 1 == MAX_FUZZED_FILES || !target->files[i + 1];
        const char *cut = is_last ? NULL : memchr(input, '\f', end - input);
        g_ptr_array_add(paths, g_build_filename(folder, target->files[i], NULL));
        g_assert_true(g_file_set_contents_full(paths->pdata[i], input, (cut ? cut : end) - input,
                                               G_FILE_SET_CONTENTS_NONE, 0600, NULL));
        input = cut ? cut + 1 : NULL;
    }
    return paths;
}

weft_status fuzz_run(const struct fuzz_target *target, const char *folder, const char *input,
                     size_t size, weft_error *error)
{
    if (may_leave_folder(input, size))
        return weft_fail(error, WEFT_UNSUPPORTED, "this input may import from another folder");
    g_autoptr(GPtrArray) paths = save_files(target, folder, input, size);
    error->status = WEFT_OK;
    weft_status status = target->read(paths->pdata[0], error);
    for (guint i = 0; i < paths->len; i++)
        remove(paths->pdata[i]);
    if (status == WEFT_SYSTEM || (status != WEFT_OK && status != error->status))
        g_error("input is refused with status %d: %s", status, error->message);
    if (status != WEFT_OK)
        check_text(NULL, error->message);
    return status;
}
