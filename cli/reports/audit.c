#include "reports/audit.h"

#include "json.h"
#include "reports/faults.h"
#include "reports/routing.h"
#include "sheet.h"

#include <math.h>

enum {
    BINS = 10,
    BAR_WIDTH = 40,
};

const struct option audit_options[] = {
    {"shifts", OPTION_TEXT, "N|all", "Try this many shift permutations (default 32)"},
    {"certificate", OPTION_TEXT, "FILE", "Write the channel order that proves the table"},
    {0},
};

static weft_status read_shift_count(const struct invocation *call, size_t *count, weft_error *error)
{
    const char *text = option_text(call, "shifts");
    guint64 number = SIZE_MAX;
    if (!text)
        return WEFT_OK;
    if (g_ascii_strcasecmp(text, "all") != 0 &&
        !g_ascii_string_to_unsigned(text, 10, 0, SIZE_MAX, &number, NULL))
        return command_fail(error, WEFT_INVALID, "--shifts takes a whole number or 'all', not '%s'",
                            text);
    *count = number;
    return WEFT_OK;
}

static weft_status report_shifts(struct invocation *call, const weft_network *network,
                                 const weft_table *table, const weft_shift_options *options,
                                 weft_error *error)
{
    const weft_verdict *verdict = weft_table_verdict(table);
    json_object_set_new(call->json, "shifts", json_null());
    if (!options->count || !verdict->pairs || verdict->unreachable || verdict->unchecked_lid)
        return WEFT_OK;
    g_autoptr(weft_shifts) shifts = NULL;
    TRY(weft_measure_shifts(table, options, &shifts, error));
    json_t *object =
        json_pack("{si si so}", "tried", (int)shifts->tried, "max_flows", (int)shifts->max_flows,
                  "mean_max_flows", json_figure(shifts->mean_max_flows));
    json_object_set_new(call->json, "shifts", object);
    if (shifts->channel == WEFT_NONE)
        return WEFT_OK;
    weft_channel c = weft_network_channel(network, shifts->channel);
    json_object_set_new(object, "shift", json_integer(shifts->shift));
    json_object_set_new(object, "from", json_vertex(network, c.from));
    json_object_set_new(object, "from_port", json_integer(c.from_port));
    g_string_append_printf(
        call->text,
        "\nUnder %u shift permutation%s the busiest channel carries %.2f flows on average,\n"
        "and at worst %u: %s:%u under a shift of %u.\n",
        shifts->tried, plural(shifts->tried), shifts->mean_max_flows, shifts->max_flows,
        weft_vertex_name(network, c.from), c.from_port, shifts->shift);
    return WEFT_OK;
}

/* A bin holds the loads from its lower end up to, but not including, the next bin's. */
json_t *json_load_histogram(const weft_network *network, const weft_verdict *verdict)
{
    double width = floor(verdict->max_load / BINS) + 1;
    uint32_t counts[BINS] = {0};
    bool any = false;
    for (uint32_t i = 0; i < weft_network_counts(network)->channels; i++) {
        weft_channel c = weft_network_channel(network, i);
        if (weft_vertex_kind(network, c.from) != WEFT_HOST &&
            weft_vertex_kind(network, c.to) != WEFT_HOST) {
            counts[(size_t)(verdict->loads[i] / width)]++;
            any = true;
        }
    }
    json_t *bins = json_array();
    for (size_t bin = 0; any && bin * width <= verdict->max_load; bin++)
        json_array_append_new(bins, json_pack("{so so si}", "from", json_figure(bin * width),
                                              "below", json_figure((bin + 1) * width), "channels",
                                              (int)counts[bin]));
    return bins;
}

static double in_bin(const json_t *bins, size_t bin, const char *key)
{
    return json_number_value(json_object_get(json_array_get(bins, bin), key));
}

static void report_loads(struct invocation *call, const weft_network *network,
                         const weft_verdict *verdict)
{
    json_t *bins = json_load_histogram(network, verdict);
    size_t most = 0;
    for (size_t bin = 0; bin < json_array_size(bins); bin++)
        most = MAX(most, (size_t)in_bin(bins, bin, "channels"));
    g_autoptr(sheet) table = sheet_create("rrl");
    sheet_row(table, "Load in pairs\tChannels");
    for (size_t bin = 0; most && bin < json_array_size(bins); bin++) {
        size_t channels = (size_t)in_bin(bins, bin, "channels");
        g_autofree char *bar = g_strnfill((channels * BAR_WIDTH + most - 1) / most, '#');
        if (channels)
            sheet_row(table, "%.0f to %.0f\t%zu\t%s", in_bin(bins, bin, "from"),
                      in_bin(bins, bin, "below") - 1, channels, bar);
    }
    json_object_set_new(call->json, "load_histogram", bins);
    if (most && verdict->deadlock_free == WEFT_PROVEN && !verdict->unreachable) {
        g_string_append_c(call->text, '\n');
        sheet_append_to(table, call->text);
    }
}

static void report_unchecked(struct invocation *call, const weft_verdict *verdict)
{
    unsigned lid = verdict->unchecked_lid;
    json_object_set_new(call->json, "unchecked_lid", lid ? json_integer(lid) : json_null());
    if (lid)
        text_fact(call->text, "Not checked",
                  "routes to LID %u, which dump_fts leaves out; opensm-lfts.dump has them", lid);
}

static weft_status write_certificate(struct invocation *call, const weft_table *table,
                                     weft_error *error)
{
    const char *path = option_text(call, "certificate");
    FILE *stream;
    if (!path)
        return WEFT_OK;
    TRY(weft_output_open(call->output, path, &stream, error));
    return weft_table_write_certificate(table, stream, error);
}

weft_status audit_table(struct invocation *call, const weft_network *network,
                        const weft_table *table, weft_error *error)
{
    weft_distance_options distance_options = WEFT_DISTANCE_OPTIONS_INIT;
    weft_shift_options shift_options = WEFT_SHIFT_OPTIONS_INIT;
    distance_options.context = shift_options.context = &call->context;
    TRY(read_shift_count(call, &shift_options.count, error));
    g_autoptr(weft_distances) distances = NULL;
    TRY(weft_measure_distances(network, &distance_options, &distances, error));
    text_fact(call->text, "Network", "%s", weft_network_name(network));
    report_failed_endpoints(call, network);
    routing_append_text(call->text, network, table, distances);
    routing_fill_json(call->json, network, table, distances);
    report_unchecked(call, weft_table_verdict(table));
    report_loads(call, network, weft_table_verdict(table));
    TRY(report_shifts(call, network, table, &shift_options, error));
    const weft_counts *counts = weft_network_counts(network);
    bool none_left = counts->failed_endpoints && !counts->endpoints;
    if (none_left)
        g_string_append(call->text, "\nThe faults leave no working endpoint.\n");
    call->answer_is_no = !weft_table_verdict(table)->safe || none_left;
    return write_certificate(call, table, error);
}
