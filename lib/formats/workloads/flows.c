/* Flows as CSV: a row for each message, with when it may start and what it waits for. */
#include "base/context.h"
#include "base/limits.h"
#include "base/lookup.h"
#include "base/values/spellings.h"
#include "formats/formats.h"
#include "formats/traffic/files.h"
#include "formats/workloads/files.h"

#include <inttypes.h>
#include <math.h>
#include <string.h>

enum {
    ID,
    SOURCE,
    DESTINATION,
    BYTES,
    START,
    AFTER
};

enum {
    MOST_NAMED = 8 /* in a cycle */
};

#define NO_BREAK_SPACE "\u00a0"

static const struct csv_column columns[] = {
    {"id", .aliases = "flow flow_id"},
    {"source", .aliases = "src from"},
    {"destination", .aliases = "dst dest to target"},
    {"bytes", .aliases = "size", .dimension = DIMENSION_SIZE},
    {"start_ns", true, "start start_time", DIMENSION_TIME},
    {"after", true, "depends_on dependencies deps"},
};

typedef struct flow_reader {
    const text_file *file;
    const weft_network *network;
    const weft_context *context;
    struct flow_endpoints *endpoints;
    job_builder builder; /* its ranks are vertices until all are known */
    name_table ids;      /* a flow's number is its task's */
    VECTOR(const char *) rows;
    double bytes; /* of all flows so far */
} flow_reader;

static void flow_reader_clear(flow_reader *reader)
{
    job_builder_clear(&reader->builder);
    names_clear(&reader->ids);
    g_free(reader->rows.items);
}

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(flow_reader, flow_reader_clear)

weft_status csv_rank_endpoint(const csv_reader *reader, size_t column, const weft_network *network,
                              uint32_t *vertex, weft_error *error)
{
    weft_status status = csv_endpoint(reader, column, network, vertex, error);
    uint64_t number;
    if (status != WEFT_OK && number_read_whole(csv_text(reader, column), &number) &&
        number >= network->endpoint_limit)
        return csv_fail(reader, column, error,
                        "unknown rank %" PRIu64 ": %s has %u endpoints, "
                        "numbered from 0",
                        number, network->name, network->endpoint_limit);
    return status;
}

char *cycle_describe(const wait_cycle *cycle, const char *const *names)
{
    GString *text = g_string_new(NULL);
    g_string_printf(text, "'%.60s' waits for ", names[cycle->items[0]]);
    for (size_t i = 1; i < MIN(cycle->count, MOST_NAMED); i++)
        g_string_append_printf(text, "'%.60s', which waits for ", names[cycle->items[i]]);
    if (cycle->count > MOST_NAMED)
        g_string_append_printf(text, "%zu more, and the last for ", cycle->count - MOST_NAMED);
    g_string_append_printf(text, "'%.60s'", names[cycle->items[0]]);
    return g_string_free(text, false);
}

static weft_status next_row(const flow_reader *reader, csv_reader *csv, bool *found,
                            weft_error *error)
{
    if (!context_progress(reader->context, "reading flows", csv_progress(csv)))
        return weft_interrupted(error);
    return csv_next(csv, found, error);
}

/* A flow may be named total. A row of totals lacks an endpoint, or has the sum of the bytes. */
static bool is_total(const flow_reader *reader, csv_reader *csv)
{
    if (!csv_says_total(csv))
        return false;
    if (!*csv_text(csv, SOURCE) || !*csv_text(csv, DESTINATION))
        return true;
    double bytes;
    if (reader->rows.count < 2 || csv_quantity(csv, BYTES, NULL, &bytes, NULL) != WEFT_OK ||
        !(fabs(bytes - reader->bytes) <= 1e-9 * bytes))
        return false;
    context_warn(reader->context, "%s: taking line %zu as a row of totals, not as a flow",
                 reader->file->path, csv_line(csv));
    return true;
}

static weft_status read_id(flow_reader *reader, const csv_reader *csv, weft_error *error)
{
    g_autofree char *id = csv_trimmed(csv, ID);
    if (!*id)
        return csv_fail(csv, ID, error, "this flow has no id" REMEDY "give it a name or a number");
    uint32_t flow = names_add_typed(&reader->ids, id);
    if (flow == WEFT_NONE || !vector_push(&reader->rows, csv_place(csv)))
        return weft_out_of_memory(error);
    if (flow == reader->rows.count - 1)
        return WEFT_OK;
    size_t line, column;
    text_locate(reader->file->text, reader->rows.items[flow], &line, &column);
    return csv_fail(csv, ID, error, "the id '%s' is already that of line %zu", id, line);
}

static weft_status read_endpoint(flow_reader *reader, const csv_reader *csv, size_t column,
                                 uint32_t *vertex, weft_error *error)
{
    const weft_network *network = reader->network;
    TRY(csv_rank_endpoint(csv, column, network, vertex, error));
    uint64_t number;
    reader->endpoints->are_numbers &= number_read_whole(csv_text(csv, column), &number) &&
                                      number == network->vertices[*vertex].endpoint;
    weft_error *failure = &reader->endpoints->failure;
    if (!is_endpoint(network, *vertex) && failure->status == WEFT_OK)
        (void)csv_fail(csv, column, failure,
                       "'%s' has failed, so this flow cannot end" REMEDY "name a working endpoint",
                       weft_vertex_name(network, *vertex));
    return WEFT_OK;
}

static weft_status read_start(csv_reader *csv, double *seconds, weft_error *error)
{
    double ns;
    TRY(csv_quantity(csv, START, NULL, &ns, error));
    if (ns > MOST_NS)
        return csv_fail(csv, START, error, "a flow must start within 1e18 ns");
    if (ns > 0 && !csv_unit(csv, START) && !strcasestr(csv_heading(csv, START), "ns") &&
        !isnan(quantity_value(csv_text(csv, START), DIMENSION_NONE)))
        return csv_fail(csv, START, error,
                        "this time has no unit" REMEDY "head the column start_ns, or start_us");
    *seconds = isnan(ns) ? 0 : ns / 1e9;
    return WEFT_OK;
}

static weft_status read_flow(flow_reader *reader, csv_reader *csv, weft_error *error)
{
    struct task flow = {TASK_MESSAGE};
    TRY(csv_blame(csv, ID, limit_check(reader->context, LIMIT_TASKS, reader->rows.count + 1, error),
                  error));
    TRY(read_id(reader, csv, error));
    TRY(read_endpoint(reader, csv, SOURCE, &flow.source, error));
    TRY(read_endpoint(reader, csv, DESTINATION, &flow.destination, error));
    TRY(csv_quantity(csv, BYTES, NULL, &flow.bytes, error));
    if (!(flow.bytes <= MOST_BYTES))
        return csv_fail(csv, BYTES, error, "bytes must be a size from 0 to 1e18, not '%s'",
                        csv_text(csv, BYTES));
    TRY(read_start(csv, &flow.start_seconds, error));
    job_add_task(&reader->builder, flow);
    reader->bytes += flow.bytes;
    return WEFT_OK;
}

/* A data frame saves a column of numbers that has gaps with 7.0 for 7. */
static uint32_t find_flow(const flow_reader *reader, const char *id)
{
    uint32_t flow = names_find(&reader->ids, id);
    if (flow != WEFT_NONE)
        return flow;
    uint64_t number;
    g_autofree char *meant = names_respell(&reader->ids, id);
    if (!meant && number_read_whole(id, &number))
        meant = g_strdup_printf("%" PRIu64 "%s", number, strchr(id, '.') ? "" : ".0");
    return meant ? names_find(&reader->ids, meant) : WEFT_NONE;
}

static weft_status refuse_id(const flow_reader *reader, const csv_reader *csv, const char *id,
                             weft_error *error)
{
    struct suggestion nearest = {.word = id};
    for (uint32_t flow = 0; flow < reader->rows.count; flow++)
        suggestion_offer(&nearest, names_at(&reader->ids, flow));
    weft_status status =
        csv_fail(csv, AFTER, error,
                 "no flow has the id '%s'" REMEDY "list ids of this file, separated by blanks", id);
    if (nearest.best)
        error_set_remedy(error, "did you mean '%s'?", nearest.best);
    return status;
}

static weft_status read_waits(flow_reader *reader, const csv_reader *csv, uint32_t flow,
                              weft_error *error)
{
    g_autofree char *cell = csv_trimmed(csv, AFTER);
    bool is_one = find_flow(reader, cell) != WEFT_NONE;
    if (!is_one && quantity_is_absent(cell))
        return WEFT_OK;
    for (char *space = cell; !is_one && (space = strstr(space, NO_BREAK_SPACE));)
        memset(space, ' ', strlen(NO_BREAK_SPACE));
    const char *separators = is_one ? "" : " \t\n";
    char *rest;
    for (char *id = strtok_r(cell, separators, &rest); id; id = strtok_r(NULL, separators, &rest)) {
        uint32_t awaited = find_flow(reader, id);
        if (awaited == WEFT_NONE)
            return refuse_id(reader, csv, id, error);
        job_add_wait(&reader->builder, flow, awaited);
    }
    return csv_blame(
        csv, AFTER,
        limit_check(reader->context, LIMIT_TASK_WAITS, reader->builder.waits.count, error), error);
}

static weft_status read_flows(flow_reader *reader, bool *has_waits, weft_error *error)
{
    g_autoptr(csv_reader) csv = NULL;
    TRY(csv_reader_create(reader->file, columns, G_N_ELEMENTS(columns), &csv, error));
    const char *header = csv_place(csv);
    g_autofree char *extra = csv_extra_headings(csv);
    if (*extra)
        file_warn(reader->file, header, reader->context,
                  "ignoring %s; flows have id, source, destination, bytes, start_ns and after",
                  extra);
    *has_waits = csv_has_column(csv, AFTER);
    for (bool found;;) {
        TRY(next_row(reader, csv, &found, error));
        if (!found)
            break;
        if (!is_total(reader, csv))
            TRY(read_flow(reader, csv, error));
    }
    if (!reader->rows.count)
        return file_fail(reader->file, header, error,
                         "there are no flows" REMEDY "add a row such as a,0,1,1000000 for each");
    return reader->builder.failed ? weft_out_of_memory(error) : WEFT_OK;
}

/* A flow may wait for one further down, so the file is read a second time. */
static weft_status read_all_waits(flow_reader *reader, weft_error *error)
{
    g_autoptr(csv_reader) csv = NULL;
    TRY(csv_reader_create(reader->file, columns, G_N_ELEMENTS(columns), &csv, error));
    for (uint32_t flow = 0; flow < reader->rows.count;) {
        TRY(next_row(reader, csv, &(bool){0}, error));
        if (csv_place(csv) == reader->rows.items[flow])
            TRY(read_waits(reader, csv, flow++, error));
    }
    return WEFT_OK;
}

static weft_status number_ranks(flow_reader *reader, struct job *job, weft_error *error)
{
    const weft_network *network = reader->network;
    g_auto(pool) scratch = {0};
    bool *used = pool_new(&scratch, bool, network->vertex_count);
    uint32_t *rank_of = pool_new(&scratch, uint32_t, network->vertex_count);
    job->vertices = pool_new(&job->memory, uint32_t, network->endpoint_limit);
    if (scratch.failed || job->memory.failed)
        return weft_out_of_memory(error);
    struct task *flows = reader->builder.tasks.items;
    for (size_t f = 0; f < reader->rows.count; f++)
        used[flows[f].source] = used[flows[f].destination] = true;
    for (uint32_t e = 0; e < network->endpoint_limit; e++) {
        uint32_t vertex = network->addresses[e].vertex;
        rank_of[vertex] = job->ranks;
        if (used[vertex])
            job->vertices[job->ranks++] = vertex;
    }
    for (size_t f = 0; f < reader->rows.count; f++) {
        flows[f].source = rank_of[flows[f].source];
        flows[f].destination = rank_of[flows[f].destination];
    }
    return WEFT_OK;
}

static weft_status freeze(const flow_reader *reader, struct job *job, weft_error *error)
{
    const char *text = pool_copy(&job->memory, reader->ids.text.items, reader->ids.text.count, 1);
    job->ids = pool_new(&job->memory, const char *, reader->rows.count);
    if (job->memory.failed)
        return weft_out_of_memory(error);
    for (size_t f = 0; f < reader->rows.count; f++)
        job->ids[f] = text + reader->ids.offsets.items[f];
    AUTO_VECTOR wait_cycle cycle = {0};
    weft_status status = job_freeze(&reader->builder, job, &cycle, error);
    if (status != WEFT_INVALID)
        return status;
    g_autofree char *waits = cycle_describe(&cycle, job->ids);
    return file_fail(reader->file, reader->rows.items[cycle.items[0]], error,
                     "there is a cycle of dependencies: %s", waits);
}

weft_status flows_read(const char *path, const weft_network *network, const weft_context *context,
                       struct job *job, struct flow_endpoints *endpoints, weft_error *error)
{
    g_auto(text_file) file = {0};
    TRY(text_file_read(path, context, &file, error));
    csv_separate_blanks(&file);
    *endpoints = (struct flow_endpoints){.are_numbers = true};
    g_auto(flow_reader) reader = {&file, network, context, endpoints};
    bool has_waits = false;
    TRY(read_flows(&reader, &has_waits, error));
    if (has_waits)
        TRY(read_all_waits(&reader, error));
    TRY(number_ranks(&reader, job, error));
    return freeze(&reader, job, error);
}
