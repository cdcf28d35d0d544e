/* BookSim gives a latency to a node's link only if the node and its router have one number, and
 * takes any other for that of a link elsewhere (see graphs/booksim.c). So every other host with a
 * long cable gets a router of its own, an adapter, and the cable becomes a link between routers. */
#include "base/context.h"
#include "formats/writing.h"
#include "network/components.h"
#include "router/links.h"

#include <math.h>

enum {
    /* A node's link and BookSim's default pipeline, which are taken off the adapter's cable. */
    ADAPTER_CYCLES = 1 + 4,
};

struct anynet_writer {
    const weft_network *network;
    weft_router_spec spec;
    uint32_t *router_id, *node_id; /* by vertex; a host's router is its adapter, or WEFT_NONE */
    uint32_t routers, adapters;
};

static double cycles_of(const struct anynet_writer *writer, uint32_t channel)
{
    return link_of_channel(writer->network, &writer->spec, channel).delay;
}

static bool is_host(const weft_network *network, uint32_t vertex)
{
    return is_endpoint(network, vertex) && !is_router(network, vertex);
}

static weft_status check_host(const weft_network *network, uint32_t host, weft_error *error)
{
    if (out_degree(network, host) == 1 &&
        is_router(network, network->channels[network->out_first[host]].to))
        return WEFT_OK;
    return weft_fail(error, WEFT_UNSUPPORTED,
                     "in BookSim a host has one link, to a router, which is not so for %s (it has "
                     "%u)",
                     weft_vertex_name(network, host), out_degree(network, host));
}

/* `last_from` is scratch, by vertex. */
static weft_status check_router(const weft_network *network, uint32_t router, uint32_t *last_from,
                                weft_error *error)
{
    FOR_EACH_OUTPUT (c, network, router) {
        uint32_t to = network->channels[c].to;
        if (is_router(network, to) && last_from[to] == router + 1)
            return weft_fail(error, WEFT_UNSUPPORTED,
                             "BookSim's anynet has no parallel links or loops, but %s has more "
                             "than one channel to %s",
                             weft_vertex_name(network, router), weft_vertex_name(network, to));
        last_from[to] = router + 1;
    }
    return WEFT_OK;
}

/* `component_of` is scratch, by vertex. */
static weft_status check_connected(const weft_network *network, uint32_t *component_of,
                                   weft_error *error)
{
    TRY(router_components(network, false, component_of, error));
    uint32_t first = WEFT_NONE;
    for (uint32_t v = 0; v < network->vertex_count; v++) {
        if (!is_router(network, v))
            continue;
        first = MIN(first, v);
        if (component_of[v] != component_of[first])
            return weft_fail(error, WEFT_UNSUPPORTED,
                             "BookSim needs a path between every two routers, but there is none "
                             "from %s to %s",
                             weft_vertex_name(network, first), weft_vertex_name(network, v));
    }
    return WEFT_OK;
}

/* `by_vertex` is zeroed scratch. */
static weft_status check_links(const weft_network *network, uint32_t *by_vertex, weft_error *error)
{
    TRY(require_two_way(network, "BookSim's anynet", error));
    if (!network->counts.endpoints)
        return weft_fail(error, WEFT_UNSUPPORTED, "BookSim needs at least one endpoint");
    for (uint32_t v = 0; v < network->vertex_count; v++) {
        if (is_router(network, v))
            TRY(check_router(network, v, by_vertex, error));
        else if (is_host(network, v))
            TRY(check_host(network, v, error));
    }
    return check_connected(network, by_vertex, error);
}

/* BookSim's search for routes adds up latencies in an int, over at most one link a router. */
static weft_status check_latencies(const struct anynet_writer *writer, weft_error *error)
{
    const weft_network *network = writer->network;
    uint32_t most = INT32_MAX / (writer->routers + writer->adapters + 1);
    for (uint32_t c = 0; c < network->channel_count; c++) {
        if (cycles_of(writer, c) > most) {
            error_set(error, WEFT_UNSUPPORTED,
                      "takes %.0f cycles, but BookSim's sums of latencies could overflow above %u",
                      cycles_of(writer, c), most);
            return blame_channel(network, c, WEFT_UNSUPPORTED, error);
        }
    }
    return WEFT_OK;
}

/* A host's cycles to its router and back. */
struct host_link {
    uint32_t router_id;
    double up, down;
    bool on_node_line; /* whether "node N router N L" can give them */
};

static struct host_link link_of_host(const struct anynet_writer *writer, uint32_t host)
{
    uint32_t c = writer->network->out_first[host];
    const struct channel *channel = &writer->network->channels[c];
    struct host_link link = {writer->router_id[channel->to], cycles_of(writer, c),
                             cycles_of(writer, channel->reverse)};
    link.on_node_line = link.router_id == writer->node_id[host] && link.up == link.down;
    return link;
}

static void number_vertices(struct anynet_writer *writer)
{
    const weft_network *network = writer->network;
    uint32_t nodes = 0;
    for (uint32_t v = 0; v < network->vertex_count; v++) {
        writer->router_id[v] = is_router(network, v) ? writer->routers++ : WEFT_NONE;
        writer->node_id[v] = is_endpoint(network, v) ? nodes++ : WEFT_NONE;
    }
    for (uint32_t v = 0; v < network->vertex_count; v++) {
        if (!is_host(network, v))
            continue;
        struct host_link link = link_of_host(writer, v);
        if (!link.on_node_line && fmin(link.up, link.down) > ADAPTER_CYCLES)
            writer->router_id[v] = writer->routers + writer->adapters++;
    }
}

static void warn_of_host_links(const struct anynet_writer *writer, const weft_context *context)
{
    const weft_network *network = writer->network;
    if (writer->adapters)
        context_warn(
            context,
            "BookSim cannot give most hosts' links a latency, so %u hosts get a router of "
            "their own, numbered from %u; with BookSim's default pipeline, that router and "
            "its links take as long as the cable",
            writer->adapters, writer->routers);
    double longest = 1;
    for (uint32_t v = 0; v < network->vertex_count; v++) {
        if (!is_host(network, v) || writer->router_id[v] != WEFT_NONE)
            continue;
        struct host_link link = link_of_host(writer, v);
        if (!link.on_node_line)
            longest = fmax(longest, fmax(link.up, link.down));
    }
    if (longest > 1)
        context_warn(context,
                     "hosts' links of up to %.0f cycles take 1 in BookSim, which has no way "
                     "to give them a latency below %d",
                     longest, ADAPTER_CYCLES + 1);
}

static void write_link(FILE *stream, uint32_t router_id, double cycles)
{
    fprintf(stream, " router %u", router_id);
    if (cycles > 1)
        fprintf(stream, " %.0f", cycles);
}

static void write_router(FILE *stream, const struct anynet_writer *writer, uint32_t router)
{
    const weft_network *network = writer->network;
    fprintf(stream, "router %u", writer->router_id[router]);
    if (is_endpoint(network, router))
        fprintf(stream, " node %u", writer->node_id[router]);
    FOR_EACH_OUTPUT (c, network, router) {
        uint32_t to = network->channels[c].to;
        if (writer->router_id[to] != WEFT_NONE)
            write_link(stream, writer->router_id[to],
                       cycles_of(writer, c) - (is_host(network, to) ? ADAPTER_CYCLES : 0));
        else if (is_host(network, to))
            fprintf(stream, " node %u", writer->node_id[to]);
    }
    fputc('\n', stream);
}

/* This must follow the router's line, which sets a node's latency to 1. */
static void write_host(FILE *stream, const struct anynet_writer *writer, uint32_t host)
{
    struct host_link link = link_of_host(writer, host);
    if (writer->router_id[host] != WEFT_NONE) {
        fprintf(stream, "router %u node %u", writer->router_id[host], writer->node_id[host]);
        write_link(stream, link.router_id, link.up - ADAPTER_CYCLES);
        fputc('\n', stream);
    } else if (link.on_node_line && link.up > 1) {
        fprintf(stream, "node %u router %u %.0f\n", link.router_id, link.router_id, link.up);
    }
}

weft_status write_anynet(const weft_network *network, const weft_write_options *options,
                         FILE *stream, weft_error *error)
{
    g_auto(pool) scratch = {0};
    uint32_t count = network->vertex_count;
    struct anynet_writer writer = {network, .router_id = pool_new(&scratch, uint32_t, count),
                                   .node_id = pool_new(&scratch, uint32_t, count)};
    if (scratch.failed)
        return weft_out_of_memory(error);
    TRY(check_links(network, writer.node_id, error));
    weft_router_options routers = WEFT_ROUTER_OPTIONS_INIT;
    TRY(router_spec_fill(network, &routers, &(struct router_needs){0}, &writer.spec, error));
    number_vertices(&writer);
    TRY(check_latencies(&writer, error));
    warn_of_losses(network, options,
                   LOSES_SERVICE_HOSTS | LOSES_BANDWIDTHS | LOSES_COSTS | LOSES_GUIDS |
                       LOSES_TECHNOLOGY);
    warn_of_host_links(&writer, options->context);
    for (uint32_t v = 0; v < count; v++) {
        if (is_router(network, v))
            write_router(stream, &writer, v);
    }
    for (uint32_t v = 0; v < count; v++) {
        if (is_host(network, v))
            write_host(stream, &writer, v);
    }
    return WEFT_OK;
}
