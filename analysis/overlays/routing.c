/* The overlays that show a routing table. */
#include "analysis/overlays/kind.h"
#include "network/network.h"
#include "report/numbers.h"

/* Hosts' channels are left plain, as in max_load, unless there are no others. */
static weft_status show_load(const struct overlay_input *input, overlay *shown, weft_error *error)
{
    (void)error;
    const weft_network *network = input->network;
    const weft_counts *counts = weft_network_counts(network);
    for (uint32_t c = 0; c < counts->channels; c++) {
        if (joins_routers(network, c) || !counts->router_channels)
            shown->values[c] = weft_table_verdict(input->table)->loads[c];
    }
    shown->graded = true;
    shown->channel_legend =
        g_strdup_printf("Pairs routed over each line's busiest channel (engine: %s)",
                        weft_table_engine(input->table));
    return WEFT_OK;
}

/* --to, or else the endpoint with the longest route from the source. */
static weft_status find_destination(const struct overlay_input *input, uint32_t source,
                                    uint32_t *destination, weft_error *error)
{
    const weft_network *network = input->network;
    const char *const *names = option_list(input->call, "to");
    if (names && names[1])
        return weft_fail(error, WEFT_INVALID, "--show route takes one --to");
    if (names)
        return find_endpoint(network, names[0], destination, error);
    *destination = source;
    size_t longest = 0, count;
    for (uint32_t e = 0; e < weft_network_counts(network)->vertices; e++) {
        if (weft_endpoint_vertex(network, e) != WEFT_NONE &&
            weft_table_path(input->table, weft_vertex_endpoint(network, source), e, NULL, 0, &count,
                            NULL) == WEFT_OK &&
            count > longest) {
            longest = count;
            *destination = weft_endpoint_vertex(network, e);
        }
    }
    return WEFT_OK;
}

static weft_status show_route(const struct overlay_input *input, overlay *shown, weft_error *error)
{
    const weft_network *network = input->network;
    uint32_t source, destination;
    TRY(find_source(input, &source, error));
    TRY(find_destination(input, source, &destination, error));
    uint32_t from = weft_vertex_endpoint(network, source);
    uint32_t to = weft_vertex_endpoint(network, destination);
    size_t count;
    TRY(weft_table_path(input->table, from, to, NULL, 0, &count, error));
    g_autofree weft_hop *hops = g_new(weft_hop, count);
    TRY(weft_table_path(input->table, from, to, hops, count, &count, error));
    for (size_t i = 0; i < count; i++)
        shown->values[hops[i].channel] = 1;
    shown->marks[destination] = MEMBER;
    shown->marks[source] = SOURCE;
    shown->vertex_legend[0] = g_strdup_printf("To %s", weft_vertex_name(network, destination));
    shown->vertex_legend[1] = g_strdup_printf("From %s", weft_vertex_name(network, source));
    shown->channel_legend =
        g_strdup_printf("The route: %s (engine: %s)", AMOUNT((double)count, "channel(s)"),
                        weft_table_engine(input->table));
    return WEFT_OK;
}

static weft_status show_cycle(const struct overlay_input *input, overlay *shown, weft_error *error)
{
    (void)error;
    const weft_verdict *verdict = weft_table_verdict(input->table);
    if (!verdict->cycle_length) {
        shown->channel_legend = g_strdup(verdict->deadlock_free == WEFT_PROVEN
                                             ? "No cycle to show: the routing is deadlock-free"
                                             : "No cycle to show, but no proof either");
        return WEFT_OK;
    }
    for (size_t i = 0; i < verdict->cycle_length; i++) {
        uint32_t channel = verdict->cycle[i].hop.channel;
        shown->values[channel] = 1;
        shown->marks[weft_network_channel(input->network, channel).to] = MEMBER;
    }
    shown->vertex_legend[0] = g_strdup("Routers on the cycle");
    shown->channel_legend =
        g_strdup_printf("A cycle of %zu channel dependencies", verdict->cycle_length);
    return WEFT_OK;
}

const struct overlay_kind load_overlay = {
    .info = {"load", "Pairs routed over each channel"},
    .needs_routes = true,
    .show = show_load,
};

const struct overlay_kind route_overlay = {
    .info = {"route", "One route; by default the source's longest"},
    .needs_routes = true,
    .options = {"source", "to"},
    .show = show_route,
};

const struct overlay_kind cycle_overlay = {
    .info = {"cycle", "The dependency cycle of a routing that can deadlock"},
    .needs_routes = true,
    .show = show_cycle,
};
