#include "analysis/reports/network.h"

#define FIGURE_GROUP "network"

enum {
    LISTED_ENDPOINTS = 1000
};

void report_network_name(weft_report *section, const weft_network *network)
{
    REPORT_TEXT(section, network->name, "network", "Network", "The call, or the file's name");
}

weft_report *report_technology(weft_report *section, weft_technology technology)
{
    weft_info info = weft_technology_info(technology);
    return report_remark(REPORT_TEXT(section, info.name, "technology", "Technology",
                                     "`ideal`, `chip` or `cluster`", .better = NEITHER_IS_BETTER),
                         ": %c%s", g_ascii_tolower(*info.summary), info.summary + 1);
}

void report_failed_endpoints(weft_report *section, const weft_network *network)
{
    uint32_t count = network->counts.failed_endpoints;
    REPORT_NUMBER(section, count, "failed_endpoint_count", NULL, "Hosts and nodes that failed");
    weft_report *names = REPORT_LIST(section, "failed_endpoints", "Failed endpoints",
                                     "The first 1,000 of those, by name", .quiet = true);
    names->total = count;
    for (uint32_t v = 0; v < network->vertex_count; v++) {
        const struct vertex *vertex = &network->vertices[v];
        if (vertex->failed && vertex->kind != WEFT_SWITCH && !vertex->service &&
            weft_report_count(names) < LISTED_ENDPOINTS)
            report_text(names, NULL, weft_vertex_name(network, v));
    }
}

#undef FIGURE_GROUP
#define FIGURE_GROUP "channel"

static void report_ends(weft_report *section, const weft_network *network, const struct channel *c)
{
    REPORT_VERTEX(section, network, c->from, "from", "from", "The vertex that it leaves");
    REPORT_NUMBER(section, c->from_port, "from_port", "port", "Its port there");
    REPORT_VERTEX(section, network, c->to, "to", "to", "The vertex that it enters");
    REPORT_NUMBER(section, c->to_port, "to_port", "port", "Its port there");
}

static void report_vc(weft_report *section, unsigned vc)
{
    REPORT_NUMBER(section, vc, "vc", "VC", "Only in a hop: the VC class that it takes");
}

weft_report *report_channel(weft_report *section, const weft_network *network, uint32_t channel)
{
    report_ends(section, network, &network->channels[channel]);
    return section;
}

weft_report *report_hop(weft_report *section, const weft_network *network, weft_hop hop)
{
    report_vc(report_channel(section, network, hop.channel), hop.vc);
    return section;
}

void report_ejection_channel(weft_report *section, const weft_network *network, uint32_t router,
                             unsigned ejection_class)
{
    report_ends(section, network, &(struct channel){.from = router, .to = router});
    report_vc(section, ejection_class);
}

uint32_t rank_channels(const double *values, uint32_t channels, double level, uint32_t *top,
                       uint32_t most)
{
    uint32_t count = 0;
    double greatest = 0;
    for (uint32_t c = 0; c < channels; c++)
        greatest = MAX(greatest, values[c]);
    for (uint32_t c = 0; c < channels; c++) {
        if (values[c] <= 0 || values[c] < greatest * level)
            continue;
        uint32_t place = MIN(count, most);
        for (; place && values[top[place - 1]] < values[c]; place--)
            top[place] = top[place - 1];
        top[place] = c;
        count++;
    }
    return count;
}

char *channel_name(const weft_network *network, uint32_t channel)
{
    const struct channel *c = &network->channels[channel];
    return g_strdup_printf("%s:%u -> %s:%u", weft_vertex_name(network, c->from), c->from_port,
                           weft_vertex_name(network, c->to), c->to_port);
}

#undef FIGURE_GROUP
#define FIGURE_GROUP "drawing"

void report_drawing(weft_report *section, const weft_drawing *drawing)
{
    REPORT_TEXT(section, drawing->layout, "layout", "Layout", "How the diagram is arranged");
    REPORT_NUMBER(section, drawing->folded, "folded", NULL,
                  "Vertices that are drawn inside another's shape");
    REPORT_NUMBER(section, drawing->omitted, "omitted", NULL, "Vertices that are not drawn");
    weft_report *notes =
        REPORT_LIST(section, "notes", "", "What the diagram's caption says of those",
                    .detail = true, .unrolled = true);
    for (const char *const *note = drawing->notes; *note; note++)
        report_text(notes, NULL, *note);
}
