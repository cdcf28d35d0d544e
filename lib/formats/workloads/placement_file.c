/* A placement as a file: endpoints in the order of the ranks, or CSV that may number them. */
#include "base/search.h"
#include "formats/formats.h"
#include "formats/workloads/files.h"

#include <inttypes.h>

enum {
    ENDPOINT,
    JOB,
    RANK
};

static const struct csv_column columns[] = {
    {"endpoint", .aliases = "vertex host node gpu"},
    {"job", true},
    {"rank", true},
};

struct assignment {
    uint64_t job, rank;
    uint32_t vertex;
    const char *row;
};

struct placement_reader {
    const text_file *file;
    const weft_network *network;
    csv_reader *csv;
    bool has_header, has_ranks;
    bool *listed;                   /* by vertex */
    struct assignment *assignments; /* with room for every endpoint */
    size_t count;
};

static weft_status read_cell(struct placement_reader *reader, size_t column, weft_error *error)
{
    const csv_reader *csv = reader->csv;
    struct assignment next = {.rank = reader->count, .row = csv_place(csv)};
    TRY(csv_rank_endpoint(csv, column, reader->network, &next.vertex, error));
    const char *name = weft_vertex_name(reader->network, next.vertex);
    if (!is_endpoint(reader->network, next.vertex))
        return csv_fail(csv, column, error, "'%s' has failed" REMEDY "name a working endpoint",
                        name);
    if (reader->listed[next.vertex])
        return csv_fail(csv, column, error,
                        "'%s' is listed twice" REMEDY "give each rank an endpoint of its own",
                        name);
    reader->listed[next.vertex] = true;
    if (reader->has_header && csv_has_column(csv, JOB))
        TRY(csv_integer(csv, JOB, 0, UINT32_MAX, &next.job, error));
    if (reader->has_ranks)
        TRY(csv_integer(csv, RANK, 0, UINT32_MAX, &next.rank, error));
    reader->assignments[reader->count++] = next;
    return WEFT_OK;
}

static weft_status read_rows(struct placement_reader *reader, weft_error *error)
{
    for (bool found;;) {
        TRY(csv_next(reader->csv, &found, error));
        if (!found)
            break;
        for (size_t c = 0; c < (reader->has_header ? 1 : csv_width(reader->csv)); c++)
            TRY(read_cell(reader, c, error));
    }
    if (!reader->count)
        return file_fail(reader->file, reader->file->text, error,
                         "there are no endpoints" REMEDY "list one on each line");
    return WEFT_OK;
}

static int compare_assignments(const void *left, const void *right)
{
    const struct assignment *a = left, *b = right;
    ORDER_BY(a->job, b->job);
    ORDER_BY(a->rank, b->rank);
    return THREE_WAY(a->row, b->row);
}

static weft_status fill_lists(const struct placement_reader *reader, size_t jobs,
                              endpoint_list *lists, weft_error *error)
{
    size_t job = 0;
    for (size_t i = 0; i < reader->count; i++) {
        const struct assignment *next = &reader->assignments[i];
        job += i && next->job != next[-1].job;
        if (job == jobs)
            return file_fail(reader->file, next->row, error,
                             "this file places more jobs than the %zu given", jobs);
        if (reader->has_ranks && next->rank != lists[job].count)
            return file_fail(reader->file, next->row, error,
                             "rank %" PRIu64 " is %s" REMEDY "number the ranks 0, 1, 2 and so on",
                             MIN(next->rank, lists[job].count),
                             next->rank < lists[job].count ? "listed twice" : "missing");
        if (!vector_push(&lists[job], next->vertex))
            return weft_out_of_memory(error);
    }
    if (job + 1 < jobs)
        return file_fail(reader->file, reader->file->text, error,
                         "this file places %zu of the %zu jobs", job + 1, jobs);
    return WEFT_OK;
}

weft_status placement_read(const char *path, const weft_network *network,
                           const weft_context *context, size_t jobs, endpoint_list *lists,
                           bool *by_job, weft_error *error)
{
    g_auto(text_file) file = {0};
    TRY(text_file_read(path, context, &file, error));
    csv_separate_blanks(&file);
    g_auto(pool) scratch = {0};
    struct placement_reader reader = {
        &file, network, .has_header = csv_find_header(&file, columns, G_N_ELEMENTS(columns)),
        .listed = pool_new(&scratch, bool, network->vertex_count),
        .assignments = pool_new(&scratch, struct assignment, network->endpoint_limit)};
    if (scratch.failed)
        return weft_out_of_memory(error);
    g_autoptr(csv_reader) csv = reader.has_header ? NULL : csv_reader_create_plain(&file);
    if (reader.has_header) {
        TRY(csv_reader_create(&file, columns, G_N_ELEMENTS(columns), &csv, error));
        g_autofree char *extra = csv_extra_headings(csv);
        if (*extra)
            file_warn(&file, csv_place(csv), context,
                      "ignoring %s; a placement has endpoint, job and rank", extra);
    }
    reader.csv = csv;
    reader.has_ranks = reader.has_header && csv_has_column(csv, RANK);
    *by_job = reader.has_header && csv_has_column(csv, JOB);
    TRY(read_rows(&reader, error));
    qsort(reader.assignments, reader.count, sizeof *reader.assignments, compare_assignments);
    return fill_lists(&reader, *by_job ? jobs : 1, lists, error);
}
