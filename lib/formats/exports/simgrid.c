/* A SimGrid platform: one zone with a link for each channel, and a table's route for each pair of
 * endpoints. SimGrid's own routing would take one shortest path wherever there are several. */
#include "base/context.h"
#include "base/limits.h"
#include "formats/writing.h"
#include "routing/path.h"

#include <inttypes.h>

/* Names are escaped once, since each is written for every route that has it. */
struct platform {
    const weft_table *table;
    char **vertex_ids, **link_ids; /* a link's is NULL if it is left out */
    weft_hop *hops;
    size_t hop_capacity;
    uint64_t *uses; /* by channel: the routes so far */
    uint64_t unrouted;
};

static void name_everything(struct platform *made, pool *memory)
{
    const weft_network *network = made->table->network;
    for (uint32_t v = 0; v < network->vertex_count && !memory->failed; v++) {
        g_autofree char *id = g_markup_escape_text(weft_vertex_name(network, v), -1);
        made->vertex_ids[v] = pool_string(memory, id);
        FOR_EACH_OUTPUT (c, network, v) {
            const struct channel *channel = &network->channels[c];
            if (network->vertices[v].service || network->vertices[channel->to].service)
                continue;
            g_autofree char *link = g_strdup_printf("%s:%u", id, channel->from_port);
            made->link_ids[c] = pool_string(memory, link);
        }
    }
}

static weft_status prepare(struct platform *made, pool *memory, weft_error *error)
{
    const weft_network *network = made->table->network;
    made->vertex_ids = pool_new(memory, char *, network->vertex_count);
    made->link_ids = pool_new(memory, char *, network->channel_count);
    made->uses = pool_new(memory, uint64_t, network->channel_count);
    made->hop_capacity = (size_t)made->table->proof.verdict.max_hops + 2; /* with two hosts' */
    made->hops = pool_new(memory, weft_hop, made->hop_capacity);
    name_everything(made, memory);
    return memory->failed ? weft_out_of_memory(error) : WEFT_OK;
}

static weft_status check_size(const weft_table *table, const weft_context *context,
                              weft_error *error)
{
    double hops = 0;
    for (uint32_t c = 0; c < table->network->channel_count; c++)
        hops += table->proof.verdict.loads[c];
    weft_status status = limit_check(context, LIMIT_LISTED_HOPS, (uint64_t)hops, error);
    if (status != WEFT_OK)
        error_prefix(error, "the platform's routes would list %.0f links, which is ", hops);
    return status;
}

static void write_vertices(FILE *stream, const struct platform *made)
{
    const weft_network *network = made->table->network;
    for (uint32_t v = 0; v < network->vertex_count; v++) {
        if (is_endpoint(network, v))
            fprintf(stream, "    <host id=\"%s\" speed=\"1Gf\"/>\n", made->vertex_ids[v]);
        else if (is_router(network, v))
            fprintf(stream, "    <router id=\"%s\"/>\n", made->vertex_ids[v]);
    }
}

static void write_links(FILE *stream, const struct platform *made)
{
    const weft_network *network = made->table->network;
    for (uint32_t c = 0; c < network->channel_count; c++) {
        const struct cable *cable = &network->cables[network->channels[c].cable];
        char gbps[G_ASCII_DTOSTR_BUF_SIZE], delay[G_ASCII_DTOSTR_BUF_SIZE];
        if (made->link_ids[c])
            fprintf(stream, "    <link id=\"%s\" bandwidth=\"%sGbps\" latency=\"%sns\"/>\n",
                    made->link_ids[c], figure_text(cable->gbps, gbps),
                    figure_text(cable_delay_ns(cable), delay));
    }
}

static void write_route(FILE *stream, struct platform *made, uint32_t source, uint32_t destination)
{
    const weft_network *network = made->table->network;
    uint32_t from = network->addresses[source].vertex, to = network->addresses[destination].vertex;
    if (from == to || !is_endpoint(network, from) || !is_endpoint(network, to))
        return;
    size_t count;
    if (spread_path(made->table, source, destination, made->uses, made->hops, made->hop_capacity,
                    &count, NULL) != WEFT_OK ||
        count > made->hop_capacity) {
        made->unrouted++;
        return;
    }
    fprintf(stream, "    <route src=\"%s\" dst=\"%s\" symmetrical=\"NO\">", made->vertex_ids[from],
            made->vertex_ids[to]);
    for (size_t i = 0; i < count; i++) {
        made->uses[made->hops[i].channel]++;
        fprintf(stream, "<link_ctn id=\"%s\"/>", made->link_ids[made->hops[i].channel]);
    }
    fputs("</route>\n", stream);
}

static weft_status write_routes(FILE *stream, struct platform *made, const weft_context *context,
                                weft_error *error)
{
    uint32_t count = made->table->network->endpoint_limit;
    for (uint32_t source = 0; source < count && !ferror(stream); source++) {
        if (!context_progress(context, "writing routes", (double)source / count))
            return weft_interrupted(error);
        for (uint32_t destination = 0; destination < count; destination++)
            write_route(stream, made, source, destination);
    }
    if (made->table->proof.verdict.adaptive)
        context_warn(context, "SimGrid has one route for each pair, so the pairs take turns among "
                              "the alternatives of this adaptive routing");
    if (made->unrouted)
        context_warn(context,
                     "%" PRIu64 " ordered pairs of endpoints have no route that arrives; SimGrid "
                     "stops if one of them communicates",
                     made->unrouted);
    return WEFT_OK;
}

static weft_status write_platform(const weft_network *network, const weft_write_options *options,
                                  FILE *stream, weft_error *error)
{
    const weft_table *table = options->table;
    g_autoptr(weft_table) own = NULL;
    if (!table) {
        weft_route_options routing = WEFT_ROUTE_OPTIONS_INIT;
        routing.context = options->context;
        TRY(weft_route(network, &routing, &own, error));
        table = own;
    }
    if (table->network != network && table->design != network)
        return weft_fail(error, WEFT_INVALID, "the table is for another network");
    TRY(check_size(table, options->context, error));
    g_auto(pool) memory = {0};
    struct platform made = {table};
    TRY(prepare(&made, &memory, error));
    warn_of_losses(network, options,
                   LOSES_SERVICE_HOSTS | LOSES_COSTS | LOSES_GUIDS | LOSES_TECHNOLOGY);
    g_autoptr(GString) zone = g_string_new("network");
    while (names_find(&network->names, zone->str) != WEFT_NONE)
        g_string_append_c(zone, '_');
    fprintf(stream,
            "<?xml version=\"1.0\"?>\n"
            "<!DOCTYPE platform SYSTEM \"https://simgrid.org/simgrid.dtd\">\n"
            "<platform version=\"4.1\">\n  <zone id=\"%s\" routing=\"Full\">\n",
            zone->str);
    write_vertices(stream, &made);
    write_links(stream, &made);
    TRY(write_routes(stream, &made, options->context, error));
    fputs("  </zone>\n</platform>\n", stream);
    return WEFT_OK;
}

const struct network_format simgrid_format = {
    .name = "simgrid",
    .summary = "A SimGrid platform in XML",
    .lists_routes = true,
    .write = write_platform,
};
