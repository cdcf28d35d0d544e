#include "analysis/reports/audit.h"

#include "report/numbers.h"

#include <math.h>

#define FIGURE_GROUP "audit"

const struct option audit_options[] = {
    {"shifts", WEFT_OPTION_TEXT, "N|all", "Try this many shift permutations (default 32)"},
    {"certificate", WEFT_OPTION_TEXT, "FILE", "Write the channel order that proves the table"},
    {0},
};

static weft_status read_shift_count(const weft_request *call, size_t *count, weft_error *error)
{
    const char *text = option_text(call, "shifts");
    guint64 number = SIZE_MAX;
    if (!text)
        return WEFT_OK;
    if (g_ascii_strcasecmp(text, "all") != 0 &&
        !g_ascii_string_to_unsigned(text, 10, 0, SIZE_MAX, &number, NULL))
        return weft_fail(error, WEFT_INVALID, "--shifts takes a whole number or 'all', not '%s'",
                         text);
    *count = number;
    return WEFT_OK;
}

static weft_status report_shifts(weft_request *call, const weft_network *network,
                                 const weft_table *table, const weft_shift_options *options,
                                 weft_error *error)
{
    const weft_verdict *verdict = weft_table_verdict(table);
    weft_report *found = REPORT_SECTION(
        call->report, "shifts", "Shifts",
        "Under shift s, endpoint i sends one flow to endpoint i + s. An adaptive flow chooses at "
        "random. Null unless every pair arrives",
        .quiet = true, .apart = true);
    if (!options->count || !verdict->pairs || verdict->unreachable || verdict->unchecked_lid) {
        report_undefined(found);
        return WEFT_OK;
    }
    g_autoptr(weft_shifts) shifts = NULL;
    TRY(weft_measure_shifts(table, options, &shifts, error));
    report_say(found, "%s", AMOUNT(shifts->tried, "shift permutation(s) tried"));
    REPORT_NUMBER(found, shifts->tried, "shifts.tried", NULL, "How many were drawn from the seed");
    REPORT_NUMBER(found, shifts->mean_max_flows, "shifts.mean_max_flows", "on average",
                  "The mean of each shift's most", "flow(s) on the busiest channel");
    weft_report *worst = REPORT_NUMBER(found, shifts->max_flows, "shifts.max_flows", "at worst",
                                       "The most on one channel between routers", "flow(s)");
    found->hidden = shifts->channel == WEFT_NONE;
    if (found->hidden)
        return WEFT_OK;
    weft_channel c = weft_network_channel(network, shifts->channel);
    report_remark(worst, ", on %s:%u under a shift of %u", weft_vertex_name(network, c.from),
                  c.from_port, shifts->shift);
    REPORT_NUMBER(found, shifts->shift, "shifts.shift", NULL, "A shift that has so many");
    REPORT_VERTEX(found, network, c.from, "shifts.from", NULL,
                  "The vertex that the channel leaves");
    REPORT_NUMBER(found, c.from_port, "shifts.from_port", NULL, "Its port there");
    return WEFT_OK;
}

static weft_status write_certificate(weft_request *call, const weft_table *table, weft_error *error)
{
    const char *path = option_text(call, "certificate");
    FILE *stream;
    if (!path)
        return WEFT_OK;
    TRY(weft_output_open(call->output, path, &stream, error));
    return weft_table_write_certificate(table, stream, error);
}

weft_status audit_table(weft_request *call, const weft_network *network, const weft_table *table,
                        weft_error *error)
{
    weft_distance_options distance_options = WEFT_DISTANCE_OPTIONS_INIT;
    weft_shift_options shift_options = WEFT_SHIFT_OPTIONS_INIT;
    distance_options.context = shift_options.context = &call->context;
    TRY(read_shift_count(call, &shift_options.count, error));
    g_autoptr(weft_distances) distances = NULL;
    TRY(weft_measure_distances(network, &distance_options, &distances, error));
    const weft_verdict *verdict = weft_table_verdict(table);
    report_network_name(call->report, network);
    report_failed_endpoints(call->report, network);
    report_routing(call->report, network, table, distances);
    unsigned lid = verdict->unchecked_lid;
    weft_report *unchecked = REPORT_NUMBER(
        call->report, lid ? (double)lid : NAN, "unchecked_lid", "Not checked",
        "A LID that the dump of the tables left out, whose routes count nowhere", .quiet = true);
    if (lid)
        report_say(unchecked,
                   "routes to LID %u, which dump_fts leaves out; opensm-lfts.dump has them", lid);
    report_load_histogram(call->report, network, verdict);
    TRY(report_shifts(call, network, table, &shift_options, error));
    const weft_counts *counts = weft_network_counts(network);
    bool none_left = counts->failed_endpoints && !counts->endpoints;
    if (none_left)
        report_paragraph(call->report, "The faults leave no working endpoint.");
    call->answer_is_no = !verdict->safe || none_left;
    return write_certificate(call, table, error);
}
