#include "analysis/reports/sections/section.h"

/* Figures over some of the pairs would flatter a broken network, so they have keys of their own. */
static void report_reachable(weft_report *report, const weft_distances *distances, bool any_path)
{
    weft_report *reachable =
        REPORT_SECTION(report, "reachable", "", "Only if some pairs have no path");
    reachable->hidden = !any_path;
    report_remark(REPORT_NUMBER(reachable, any_path ? (double)distances->diameter : NAN,
                                "reachable.diameter", "Diameter", "Over the pairs that have one",
                                .headline = true),
                  ", over the pairs that have a path");
    report_remark(REPORT_NUMBER(reachable, any_path ? distances->mean : NAN,
                                "reachable.mean_distance", "Mean distance", "Over the same pairs",
                                .headline = true),
                  ", over the pairs that have a path");
}

weft_status distance_section(const weft_request *call, analysis *results, weft_report *report,
                             weft_error *error)
{
    const weft_network *network = results->network;
    weft_distance_options options = {.context = &call->context};
    TRY(weft_measure_distances(network, &options, &results->distances, error));
    const weft_distances *distances = results->distances;
    bool any_path = distances->unreachable < distances->pairs;
    bool defined = any_path && !distances->unreachable;

    weft_report *diameter = REPORT_NUMBER(
        report, defined ? (double)distances->diameter : NAN, "diameter", "Diameter",
        "The greatest distance, which counts the channels between routers on a shortest path from "
        "one endpoint to another. Null unless every pair has a path",
        .standing = WEFT_STANDING_EXACT, .headline = true, .better = LESS_IS_BETTER);
    diameter->hidden = distances->unreachable;
    if (!distances->pairs)
        say_too_few_endpoints(diameter);
    REPORT_NUMBER(report, defined ? distances->mean : NAN, "mean_distance", "Mean distance",
                  "Over ordered pairs of distinct endpoints. Null unless every pair has a path",
                  .headline = true, .better = LESS_IS_BETTER)
        ->hidden = !defined;
    weft_report *lost =
        REPORT_NUMBER(report, (double)distances->unreachable, "unreachable", "Disconnected",
                      "Ordered pairs that have no path", .quiet = true, .headline = true);
    if (distances->unreachable) {
        report_say(lost, "%s of %s pairs have no path", AMOUNT(lost->number, NULL),
                   AMOUNT((double)distances->pairs, NULL));
        report_remark(lost, ", such as %s to %s",
                      weft_vertex_name(network, distances->unreachable_from),
                      weft_vertex_name(network, distances->unreachable_to));
        context_warn(&call->context, "%s is disconnected: %s%s", network->name, lost->words,
                     lost->remark);
        report_reachable(report, distances, any_path);
    }
    weft_report *histogram = REPORT_LIST(report, "distance_histogram", NULL,
                                         "The number of pairs at distance 0, 1, 2, ...");
    for (uint32_t d = 0; any_path && d <= distances->diameter; d++)
        report_number(histogram, NULL, (double)distances->histogram[d]);
    return WEFT_OK;
}
