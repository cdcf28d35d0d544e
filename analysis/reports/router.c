#include "analysis/reports/router.h"

#include "report/numbers.h"

#include <math.h>

#define FIGURE_GROUP "router"

void report_router_spec(weft_report *section, const weft_router_spec *spec)
{
    bool has_inputs = !g_str_equal(spec->router, "shuffle");
    REPORT_TEXT(section, spec->router, "router", "Router", "The routers' design");
    if (spec->design_reason)
        report_evidence(section, "", "in place of a %s's usual switch, since %s",
                        weft_technology_info(spec->technology).name, spec->design_reason);
    REPORT_NUMBER(section, spec->vcs, "vcs", NULL, "Physical VCs on a port");
    weft_report *buffer =
        REPORT_NUMBER(section, spec->buffer_flits, "buffer", "buffers",
                      "The deepest input buffer of a VC", "flit(s)", .detail = true);
    g_autofree char *least =
        spec->least_buffer_flits == spec->buffer_flits
            ? g_strdup("")
            : g_strconcat(AMOUNT(spec->least_buffer_flits, NULL), " to ", NULL);
    report_say(buffer, "%s of %s%s at each input", AMOUNT(spec->vcs, "VC(s)"), least,
               AMOUNT(spec->buffer_flits, "flit(s)"))
        ->hidden = !has_inputs;
    REPORT_NUMBER(section, spec->least_buffer_flits, "least_buffer", NULL, "The shallowest",
                  "flit(s)");
    weft_report *queue = REPORT_NUMBER(
        section, spec->queue_unit ? (double)spec->queue_depth : NAN, "queue", "queues",
        "The depth of the queues inside a router, if it has any", .detail = true, .quiet = true);
    if (spec->queue_unit)
        report_say(queue, "%s %s", AMOUNT(spec->queue_depth, NULL), spec->queue_unit);
    REPORT_NUMBER(section, spec->flit_bits, "flit_bits", "flits", "Data bits in a flit",
                  "bit(s) wide", .detail = true);
    REPORT_NUMBER(section, spec->packet_flits, "packet", NULL, "The length of a packet", "flit(s)");
}

weft_report *report_clock(weft_report *section, const weft_router_spec *spec)
{
    return REPORT_NUMBER(section, spec->clock_ghz, "clock_ghz", "Clock", .unit = "GHz");
}

weft_status report_clock_check(weft_report *section, const weft_table *table,
                               const weft_router_options *routers, weft_error *error)
{
    double ghz;
    TRY(weft_check_clock(table, routers, &ghz, error));
    weft_report *reached = REPORT_NUMBER(
        section, ghz, "clock_above_ghz", "",
        "Null, or a lower clock that is the most these routers are estimated to reach", "GHz",
        .standing = WEFT_STANDING_ESTIMATE, .detail = true);
    if (!isnan(ghz))
        report_say(reached,
                   "that clock is above the %.3g GHz that 'weft gates' estimates these routers "
                   "reach in 0.18 µm",
                   ghz);
    return WEFT_OK;
}
