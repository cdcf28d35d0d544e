#include "analysis/reports/sections/section.h"

static void report_cut(weft_report *section, const weft_bisection *bisection)
{
    report_say(REPORT_TEXT(section, bisection->upper_method.name, "bisection.upper_method",
                           "upper bound", "The method that found the cut"),
               "a cut of %s: %s", AMOUNT(bisection->cut_channels, "channel(s)"),
               bisection->upper_method.summary);
    REPORT_INFO(section, bisection->lower_method, "bisection.lower_method", "lower bound",
                "The argument that no cut is smaller");
    REPORT_FLAG(section, bisection->interrupted, "bisection.interrupted", NULL,
                "Whether Ctrl-C ended the search");
    if (bisection->interrupted && !bisection->exact)
        report_remark(section, " when interrupted");
    REPORT_NUMBER(section, bisection->cut_channels, "bisection.cut_channels", NULL,
                  "The channels of the cut, which carry exactly `upper_gbps`");
    REPORT_NUMBER(section, bisection->side_endpoints, "bisection.side_endpoints", NULL,
                  "The endpoints among `side`");
}

weft_status bisection_section(const weft_request *call, analysis *results, weft_report *report,
                              weft_error *error)
{
    const weft_network *network = results->network;
    const char *certificate = option_text(call, "certificate");
    weft_bisection_options options = WEFT_BISECTION_OPTIONS_INIT;
    options.context = &call->context;
    options.effort = option_real(call, "effort", options.effort);
    if (certificate)
        TRY(weft_output_open(call->output, certificate, &options.certificate, error));
    if (network->counts.endpoints >= 2 || certificate)
        TRY(weft_bisect(network, &options, &results->bisection, error));
    const weft_bisection *found = results->bisection;
    if (certificate && found->interrupted)
        context_warn(&call->context, "%s gets no certificate: the search was interrupted",
                     network->name);

    weft_report *section = REPORT_INTERVAL(
        report, found ? found->lower_gbps : NAN, found ? found->upper_gbps : NAN, "bisection",
        "Bisection",
        "An [interval] for the least one-way bandwidth from one side to the other, over all splits "
        "whose sides' endpoint counts are at most 1 apart. Hosts' links can be cut",
        "Gb/s", .headline = true, .better = MORE_IS_BETTER);
    report_exact(section, found && found->exact);
    if (found)
        report_cut(section, found);
    else
        say_too_few_endpoints(section);
    weft_report *side =
        REPORT_LIST(section, "bisection.side", NULL, "The vertices that the cut leads out of");
    for (uint32_t v = 0; found && v < network->vertex_count; v++) {
        if (found->side[v])
            report_text(side, NULL, weft_vertex_name(network, v));
    }
    return WEFT_OK;
}
