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

char *channel_name(const weft_network *network, uint32_t channel)
{
    const struct channel *c = &network->channels[channel];
    return g_strdup_printf("%s:%u -> %s:%u", weft_vertex_name(network, c->from), c->from_port,
                           weft_vertex_name(network, c->to), c->to_port);
}
