/* A network in several pieces: each piece's counts, and the figures of the largest. */
#include "analysis/reports/sections/section.h"

enum {
    MOST_ANALYSED = 8
};

static const char *first_vertex(const weft_network *network, const weft_components *components,
                                uint32_t index)
{
    return weft_vertex_name(network, components->members[components->first[index]]);
}

weft_status components_section(const weft_request *call, analysis *results, weft_report *report,
                               weft_error *error)
{
    const weft_network *network = results->network;
    if (results->distances && !results->distances->unreachable)
        return WEFT_OK;
    g_autoptr(weft_components) components = NULL;
    TRY(weft_find_components(network, &components, error));
    uint32_t count = components->count, analysed = 0;
    if (count < 2)
        return WEFT_OK;
    context_warn(&call->context,
                 "%s has %u components: it is analysed as a whole, and then by component",
                 network->name, count);
    report_note(report, "Components", "%s, which no link joins; the figures above are of the whole",
                AMOUNT(count, NULL));
    while (analysed < MIN(count, MOST_ANALYSED) && components->endpoints[analysed] >= 2)
        analysed++;
    if (analysed < count)
        report_evidence(report, "not analysed", "%s with %s%s, such as that of %s",
                        AMOUNT(count - analysed, NULL),
                        components->endpoints[analysed] > 1 ? "at most " : "",
                        AMOUNT(components->endpoints[analysed], "endpoint(s)"),
                        first_vertex(network, components, analysed));

    weft_report *list = REPORT_LIST(
        report, "components", "",
        "Only for a network in pieces that no link joins: each piece that holds an endpoint, "
        "largest first. The first eight that have two endpoints also have their own counts and, "
        "where chosen, distances, bisection and throughput, under the default options",
        .unrolled = true);
    for (uint32_t i = 0; i < count; i++) {
        weft_report *row = report_row(list);
        row->hidden = i >= analysed;
        REPORT_NUMBER(row, components->first[i + 1] - components->first[i], "components[].vertices",
                      NULL, "How many vertices it has");
        REPORT_NUMBER(row, components->endpoints[i], "components[].endpoints", NULL,
                      "How many of them are endpoints");
        if (i < analysed) {
            g_autoptr(weft_network) piece = NULL;
            TRY(weft_component_network(network, components, i, &call->context, &piece, error));
            TRY(analysis_run_component(call, results, piece, row, error));
        }
        REPORT_TEXT(row, first_vertex(network, components, i), "components[].first_vertex",
                    "First vertex");
    }
    return WEFT_OK;
}
