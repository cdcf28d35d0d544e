/* BookSim's anynet files:
 *
 *     router 0 node 0 node 1 5 router 1 15
 *
 * The head of a line is joined to everything after it. A number after that is a latency in cycles:
 * both ways for a node, from the head only for a router. Links are two-way and never parallel, and
 * the last mention of one counts. */
#include "base/context.h"
#include "formats/graphs/listing.h"
#include "formats/scan.h"
#include "formats/writing.h"

#include <stdlib.h>
#include <string.h>

enum {
    FLIT_BITS = 64 /* a cycle is the time in which the fastest channel carries one flit */
};

struct end {
    bool is_router;
    uint32_t id, vertex;
};

/* `low` is the node, if there is one, or else the router with the lower id. */
struct mention {
    const char *place;
    struct end low, high;
    bool from_high;
    uint32_t cycles;
};

typedef struct anynet {
    listing list;
    VECTOR(struct mention) mentions;
} anynet;

static void anynet_clear(anynet *reader)
{
    listing_clear(&reader->list);
    g_free(reader->mentions.items);
}
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(anynet, anynet_clear)

static bool scan_line_end(const char **at)
{
    return scan_end(at) || **at == '#' || g_str_has_prefix(*at, "//");
}

static weft_status read_end(anynet *reader, const char **at, struct end *end, weft_error *error)
{
    const char *place = *at;
    end->is_router = scan_literal(at, "router");
    if (!(end->is_router || scan_literal(at, "node")) || !scan_decimal(at, &end->id) ||
        end->id > INT32_MAX)
        return file_fail(
            reader->list.file, *at, error,
            "expected 'router' or 'node' and a number, as in 'router 0 node 0 router 1'");
    g_autofree char *name = g_strdup_printf("%s[%u]", end->is_router ? "router" : "node", end->id);
    TRY(listing_add_vertex(&reader->list, name, place, &end->vertex, error));
    struct listed_vertex *vertex = &reader->list.vertices.items[end->vertex];
    vertex->kind = end->is_router ? WEFT_SWITCH : WEFT_HOST;
    vertex->endpoint = end->is_router ? WEFT_NONE : end->id;
    return WEFT_OK;
}

static weft_status read_line(anynet *reader, const char *at, weft_error *error)
{
    struct end head, body;
    if (scan_line_end(&at))
        return WEFT_OK;
    TRY(read_end(reader, &at, &head, error));
    while (!scan_line_end(&at)) {
        const char *place = at;
        uint32_t cycles = 1;
        TRY(read_end(reader, &at, &body, error));
        scan_decimal(&at, &cycles);
        if (!head.is_router && !body.is_router)
            return file_fail(reader->list.file, place, error,
                             "a node can be joined only to a router");
        bool from_high = head.is_router && (!body.is_router || head.id > body.id);
        struct mention mention = {place, from_high ? body : head, from_high ? head : body,
                                  from_high, MAX(cycles, 1)};
        if (!vector_push(&reader->mentions, mention))
            return weft_out_of_memory(error);
    }
    return WEFT_OK;
}

/* Gives each router its nodes and then its routers, each by id, as BookSim numbers ports. */
static int compare_links(const struct mention *a, const struct mention *b)
{
    if (a->low.is_router != b->low.is_router)
        return a->low.is_router - b->low.is_router;
    if (a->low.id != b->low.id)
        return a->low.id < b->low.id ? -1 : 1;
    return (a->high.id > b->high.id) - (a->high.id < b->high.id);
}

static int compare_mentions(const void *left, const void *right)
{
    const struct mention *a = left, *b = right;
    int order = compare_links(a, b);
    return order ? order : (a->place > b->place) - (a->place < b->place);
}

static weft_status add_channel(listing *list, struct listed_link link, uint32_t cycles,
                               weft_error *error)
{
    if (cycles > 1) {
        g_autofree char *name = g_strdup_printf("%u cycles", cycles);
        size_t known = list->cable_keys.offsets.count;
        link.cable = names_add(&list->cable_keys, name) + 1;
        if (!link.cable)
            return weft_out_of_memory(error);
        struct cable cable = CABLE_INIT;
        cable.name = name;
        cable.latency_ns = (double)cycles * FLIT_BITS / DEFAULT_GBPS;
        if (link.cable > known)
            TRY(builder_add_cable(list->builder, &cable, &link.cable, error));
    }
    return listing_add_link(list, &link, error);
}

/* Two latencies make two one-way cables between the same ports. */
static weft_status add_link(listing *list, const struct mention *mention, const uint32_t cycles[2],
                            weft_error *error)
{
    uint32_t low = mention->low.vertex, high = mention->high.vertex;
    uint32_t low_port = ++list->vertices.items[low].ports;
    uint32_t high_port = low == high ? low_port : ++list->vertices.items[high].ports;
    if (!mention->low.is_router && low_port > 1)
        return file_fail(list->file, mention->place, error,
                         "node %u is joined to another router too; BookSim allows it one",
                         mention->low.id);
    if (MAX(low_port, high_port) > MAX_PORT)
        return file_fail(list->file, mention->place, error, "no router can have more than %d ports",
                         MAX_PORT);
    bool one_way = cycles[0] != cycles[1] || low == high;
    struct listed_link up = {mention->place, low, high, 0, low_port, high_port, one_way};
    struct listed_link down = {mention->place, high, low, 0, high_port, low_port, one_way};
    TRY(add_channel(list, up, cycles[0], error));
    return one_way && low != high ? add_channel(list, down, cycles[1], error) : WEFT_OK;
}

static weft_status add_links(anynet *reader, weft_error *error)
{
    struct mention *mentions = reader->mentions.items;
    size_t count = reader->mentions.count;
    if (count)
        qsort(mentions, count, sizeof *mentions, compare_mentions);
    const char *repeat = NULL;
    for (size_t first = 0, i = 0; first < count; first = i) {
        uint32_t cycles[2] = {1, 1};
        bool seen[2] = {false};
        for (; i < count && compare_links(&mentions[first], &mentions[i]) == 0; i++) {
            bool way = mentions[i].from_high;
            repeat = seen[way] && !repeat ? mentions[i].place : repeat;
            seen[way] = true;
            cycles[way] = mentions[i].cycles;
            if (!mentions[i].low.is_router)
                cycles[!way] = mentions[i].cycles;
        }
        TRY(add_link(&reader->list, &mentions[first], cycles, error));
    }
    if (repeat)
        file_warn(reader->list.file, repeat, reader->list.context,
                  "this link is listed already; like BookSim, counting each link once");
    return WEFT_OK;
}

static weft_status read_anynet(const text_file *file, const weft_open_options *options,
                               weft_network **network, weft_error *error)
{
    g_auto(anynet) reader = {listing_start(file, options->context)};
    for (const char *line = file->text; *line; line = line_after(line))
        TRY(read_line(&reader, line, error));
    TRY(add_links(&reader, error));
    return listing_make_network(&reader.list, ORDER_OF_NAMES, network, error);
}

struct writer {
    const weft_network *network;
    uint32_t *router_id, *node_id; /* by vertex */
    double cycles_per_ns;
};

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

static void write_neighbour(FILE *stream, const struct writer *writer, uint32_t channel)
{
    const weft_network *network = writer->network;
    const struct channel *c = &network->channels[channel];
    if (is_router(network, c->to))
        fprintf(stream, " router %u", writer->router_id[c->to]);
    else
        fprintf(stream, " node %u", writer->node_id[c->to]);
    /* The margin keeps a whole number of cycles from being rounded up to the next. */
    double cycles = ceil(cable_delay_ns(&network->cables[c->cable]) * writer->cycles_per_ns - 1e-6);
    if (cycles > 1)
        fprintf(stream, " %.0f", MIN(cycles, INT32_MAX));
}

static void write_router(FILE *stream, const struct writer *writer, uint32_t router)
{
    const weft_network *network = writer->network;
    fprintf(stream, "router %u", writer->router_id[router]);
    if (is_endpoint(network, router))
        fprintf(stream, " node %u", writer->node_id[router]);
    FOR_EACH_OUTPUT (c, network, router) {
        if (!network->vertices[network->channels[c].to].service)
            write_neighbour(stream, writer, c);
    }
    fputc('\n', stream);
}

static weft_status write_anynet(const weft_network *network, const weft_write_options *options,
                                FILE *stream, weft_error *error)
{
    TRY(require_two_way(network, "BookSim's anynet", error));
    g_auto(pool) scratch = {0};
    uint32_t count = network->vertex_count, routers = 0, nodes = 0;
    struct writer writer = {network, pool_new(&scratch, uint32_t, count),
                            pool_new(&scratch, uint32_t, count)};
    uint32_t *last_from = pool_new(&scratch, uint32_t, count);
    if (scratch.failed)
        return weft_out_of_memory(error);
    for (uint32_t v = 0; v < count; v++) {
        if (is_router(network, v))
            TRY(check_router(network, v, last_from, error));
        else if (is_endpoint(network, v))
            TRY(check_host(network, v, error));
        writer.router_id[v] = is_router(network, v) ? routers++ : WEFT_NONE;
        writer.node_id[v] = is_endpoint(network, v) ? nodes++ : WEFT_NONE;
    }
    for (uint32_t c = 0; c < network->channel_count; c++)
        writer.cycles_per_ns = MAX(writer.cycles_per_ns, channel_gbps(network, c) / FLIT_BITS);
    warn_of_losses(network, options,
                   LOSES_SERVICE_HOSTS | LOSES_BANDWIDTHS | LOSES_COSTS | LOSES_GUIDS |
                       LOSES_TECHNOLOGY);
    for (uint32_t v = 0; v < count; v++) {
        if (is_router(network, v))
            write_router(stream, &writer, v);
    }
    return WEFT_OK;
}

static bool recognise(const text_file *file)
{
    return file_matches(file,
                        "(?i)^[ \\t]*(router|node)[ \\t]+\\d+[ \\t]+(router|node)[ \\t]+\\d+");
}

const struct network_format booksim_format = {
    .name = "booksim",
    .summary = "BookSim's anynet file",
    .extensions = {".anynet"},
    .recognise = recognise,
    .read = read_anynet,
    .write = write_anynet,
};
