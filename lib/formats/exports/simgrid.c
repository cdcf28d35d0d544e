/* A SimGrid platform: one zone, in which SimGrid finds shortest routes from those of one hop. It
 * allows one such route from a vertex to another, so parallel channels become one link. */
#include "base/context.h"
#include "formats/writing.h"

/* The channels from one vertex to another. */
struct bundle {
    uint32_t channel; /* the first */
    double gbps, delay_ns;
};

struct platform {
    const weft_network *network;
    struct bundle *bundles;
    size_t count;
    size_t merged;
};

/* `bundle_to` is scratch, by vertex: one more than the latest bundle that leads there. */
static void gather_bundles(struct platform *platform, uint32_t from, uint32_t *bundle_to)
{
    const weft_network *network = platform->network;
    size_t first = platform->count;
    FOR_EACH_OUTPUT (c, network, from) {
        uint32_t to = network->channels[c].to;
        if (to == from || network->vertices[to].service || network->vertices[from].service)
            continue;
        if (bundle_to[to] > first) {
            platform->merged++;
        } else {
            platform->bundles[platform->count].channel = c;
            bundle_to[to] = ++platform->count;
        }
        struct bundle *bundle = &platform->bundles[bundle_to[to] - 1];
        const struct cable *cable = &network->cables[network->channels[c].cable];
        bundle->gbps += cable->gbps;
        bundle->delay_ns = MAX(bundle->delay_ns, cable_delay_ns(cable));
    }
}

static void warn_of_changes(const struct platform *platform, const weft_write_options *options)
{
    const weft_network *network = platform->network;
    warn_of_losses(network, options,
                   LOSES_SERVICE_HOSTS | LOSES_COSTS | LOSES_GUIDS | LOSES_TECHNOLOGY);
    if (platform->merged)
        context_warn(options->context,
                     "SimGrid has one link from a vertex to another, so parallel channels become "
                     "one with their total bandwidth, all of which a single flow can use");
    for (size_t i = 1; i < platform->count; i++) {
        uint32_t from = network->channels[platform->bundles[i].channel].from;
        if (!is_router(network, from) &&
            from == network->channels[platform->bundles[i - 1].channel].from) {
            context_warn(options->context,
                         "SimGrid may route through hosts that have several links, such as %s",
                         weft_vertex_name(network, from));
            return;
        }
    }
}

static void write_name(FILE *stream, const char *before, const weft_network *network,
                       uint32_t vertex)
{
    fputs(before, stream);
    write_xml_text(stream, weft_vertex_name(network, vertex));
}

static void write_vertices(FILE *stream, const weft_network *network)
{
    for (uint32_t v = 0; v < network->vertex_count; v++) {
        if (is_endpoint(network, v)) {
            write_name(stream, "    <host id=\"", network, v);
            fputs("\" speed=\"1Gf\"/>\n", stream);
        } else if (is_router(network, v)) {
            write_name(stream, "    <router id=\"", network, v);
            fputs("\"/>\n", stream);
        }
    }
}

static void write_link(FILE *stream, const weft_network *network, const struct bundle *bundle)
{
    const struct channel *channel = &network->channels[bundle->channel];
    char gbps[G_ASCII_DTOSTR_BUF_SIZE], delay[G_ASCII_DTOSTR_BUF_SIZE];
    write_name(stream, "    <link id=\"", network, channel->from);
    fprintf(stream, ":%u\" bandwidth=\"%sGbps\" latency=\"%sns\"/>\n", channel->from_port,
            figure_text(bundle->gbps, gbps), figure_text(bundle->delay_ns, delay));
}

static void write_route(FILE *stream, const weft_network *network, const struct channel *channel)
{
    write_name(stream, "    <route src=\"", network, channel->from);
    write_name(stream, "\" dst=\"", network, channel->to);
    write_name(stream, "\" symmetrical=\"NO\"><link_ctn id=\"", network, channel->from);
    fprintf(stream, ":%u\"/></route>\n", channel->from_port);
}

static weft_status write_platform(const weft_network *network, const weft_write_options *options,
                                  FILE *stream, weft_error *error)
{
    g_auto(pool) scratch = {0};
    struct platform platform = {network, pool_new(&scratch, struct bundle, network->channel_count)};
    uint32_t *bundle_to = pool_new(&scratch, uint32_t, network->vertex_count);
    if (scratch.failed)
        return weft_out_of_memory(error);
    for (uint32_t v = 0; v < network->vertex_count; v++)
        gather_bundles(&platform, v, bundle_to);
    warn_of_changes(&platform, options);
    g_autoptr(GString) zone = g_string_new("network");
    while (names_find(&network->names, zone->str) != WEFT_NONE)
        g_string_append_c(zone, '_');
    fprintf(stream,
            "<?xml version=\"1.0\"?>\n"
            "<!DOCTYPE platform SYSTEM \"https://simgrid.org/simgrid.dtd\">\n"
            "<platform version=\"4.1\">\n  <zone id=\"%s\" routing=\"DijkstraCache\">\n",
            zone->str);
    write_vertices(stream, network);
    for (size_t i = 0; i < platform.count; i++)
        write_link(stream, network, &platform.bundles[i]);
    for (size_t i = 0; i < platform.count; i++)
        write_route(stream, network, &network->channels[platform.bundles[i].channel]);
    fputs("  </zone>\n</platform>\n", stream);
    return WEFT_OK;
}

const struct network_format simgrid_format = {
    .name = "simgrid",
    .summary = "A SimGrid platform in XML",
    .write = write_platform,
};
