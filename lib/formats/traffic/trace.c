/* A trace as CSV: a row for each packet, with the cycle in which it is created. */
#include "base/context.h"
#include "base/search.h"
#include "formats/formats.h"
#include "formats/traffic/files.h"

#include <stdlib.h>

enum {
    CYCLE,
    SOURCE,
    DESTINATION,
    FLITS
};

static const struct csv_column columns[] = {
    {"cycle", .aliases = "cycles time timestamp time_cycles"},
    {"source", .aliases = "src from"},
    {"destination", .aliases = "dst dest to target"},
    {"flits", .optional = true},
};

bool traffic_is_trace(const text_file *file)
{
    const struct csv_column from[] = {columns[CYCLE], columns[SOURCE]};
    const struct csv_column to[] = {columns[CYCLE], columns[DESTINATION]};
    const struct csv_column rated[] = {columns[CYCLE], {"rate"}};
    return (csv_find_header(file, from, 2) || csv_find_header(file, to, 2)) &&
           !csv_find_header(file, rated, 2);
}

static weft_status read_packet(const csv_reader *csv, const weft_network *network,
                               struct timed_packet *packet, weft_error *error)
{
    uint64_t flits = 0;
    TRY(csv_integer(csv, CYCLE, 0, LAST_CYCLE, &packet->cycle, error));
    TRY(csv_endpoint(csv, SOURCE, network, &packet->source, error));
    TRY(csv_endpoint(csv, DESTINATION, network, &packet->destination, error));
    if (csv_has_column(csv, FLITS))
        TRY(csv_integer(csv, FLITS, 1, MAX_TRACE_FLITS, &flits, error));
    packet->flits = flits;
    return WEFT_OK;
}

/** Counts the `rows`, of which those with a failed endpoint are not kept. */
static weft_status read_packets(csv_reader *csv, weft_traffic *traffic, const weft_context *context,
                                size_t *rows, weft_error *error)
{
    const weft_network *network = traffic->network;
    for (bool found;; ++*rows) {
        TRY(csv_next_traffic(csv, network, context, &found, error));
        if (!found)
            return WEFT_OK;
        if (*rows == UINT32_MAX)
            return csv_fail(csv, CYCLE, error,
                            "this is one packet too many" REMEDY "split the trace");
        struct timed_packet packet = {.row = *rows};
        TRY(read_packet(csv, network, &packet, error));
        if (is_endpoint(network, packet.source) && is_endpoint(network, packet.destination) &&
            !vector_push(&traffic->trace, packet))
            return weft_out_of_memory(error);
    }
}

static int compare_packets(const void *left, const void *right)
{
    const struct timed_packet *a = left, *b = right;
    ORDER_BY(a->source, b->source);
    ORDER_BY(a->cycle, b->cycle);
    return THREE_WAY(a->row, b->row);
}

weft_status traffic_read_trace(const text_file *file, weft_traffic *traffic,
                               const weft_context *context, weft_error *error)
{
    g_autoptr(csv_reader) csv = NULL;
    TRY(csv_reader_create(file, columns, G_N_ELEMENTS(columns), &csv, error));
    const char *header = csv_place(csv);
    g_autofree char *extra = csv_extra_headings(csv);
    if (*extra)
        file_warn(file, header, context,
                  "ignoring %s; a trace has cycle, source, destination and flits", extra);
    size_t rows = 0;
    TRY(read_packets(csv, traffic, context, &rows, error));
    if (!traffic->trace.count)
        return file_fail(file, header, error, "%s",
                         rows ? "every packet has an endpoint that has failed; fail fewer"
                              : "there are no packets; add a row such as 0,1,2 for each");
    if (traffic->trace.count < rows)
        context_warn(context, "%s: packets left out because an endpoint has failed: %zu",
                     file->path, rows - traffic->trace.count);
    qsort(traffic->trace.items, traffic->trace.count, sizeof *traffic->trace.items,
          compare_packets);
    /* A demand for each pair, of all its flits. */
    g_autofree size_t *latest = g_try_new0(size_t, traffic->network->vertex_count);
    for (size_t i = 0; i < traffic->trace.count; i++) {
        const struct timed_packet *packet = &traffic->trace.items[i];
        struct demand demand = {packet->source, packet->destination, MAX(packet->flits, 1)};
        if (!latest || !demands_add(&traffic->demands, demand, latest))
            return weft_out_of_memory(error);
    }
    traffic->matrix_peak = traffic_normalise(traffic);
    return WEFT_OK;
}
