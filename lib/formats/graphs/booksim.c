/* Reading BookSim's anynet files, as its parser does:
 *
 *     router 0 node 0 node 1 router 1 15
 *
 * The head of a line is joined to everything after it. Links are two-way and never parallel, and
 * the last mention of one counts.
 *
 * A number after a neighbour is a latency in cycles. BookSim takes the head's id for a router's,
 * and the neighbour's id for one of the head's kind, whatever the words say. So "router A node B L"
 * sets the channel from router A to router B, and "node A router B L" sets both directions between
 * router A and node B. */
#include "base/search.h"
#include "formats/graphs/listing.h"
#include "formats/scan.h"
#include "formats/writing.h"
#include "network/technology.h"
#include "router/spec.h"

#include <stdlib.h>

struct anynet_end {
    bool is_router;
    uint32_t id, vertex;
};

/* `low` is the node, if there is one, or else the router with the lower id. */
struct anynet_link {
    const char *place;
    struct anynet_end low, high;
    bool from_high;
    uint32_t cycles;
    bool joins; /* else it only gives a latency to the link, if there is one */
};

typedef struct anynet {
    listing list;
    VECTOR(struct anynet_link) mentions;
    const char *misplaced; /* the first latency that goes to another link than it follows */
    double clock_ghz;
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

static weft_status read_end(anynet *reader, const char **at, struct anynet_end *end,
                            weft_error *error)
{
    const char *place = *at;
    end->is_router = scan_literal(at, "router");
    if (!(end->is_router || scan_literal(at, "node")) || !scan_decimal(at, &end->id) ||
        end->id > INT32_MAX)
        return listing_fail(
            &reader->list, *at, error,
            "expected 'router' or 'node' and a number, as in 'router 0 node 0 router 1'");
    g_autofree char *name = g_strdup_printf("%s[%u]", end->is_router ? "router" : "node", end->id);
    TRY(listing_add_vertex(&reader->list, name, place, &end->vertex, error));
    struct listed_vertex *vertex = &reader->list.vertices.items[end->vertex];
    vertex->kind = end->is_router ? WEFT_SWITCH : WEFT_HOST;
    vertex->endpoint = end->is_router ? WEFT_NONE : end->id;
    return WEFT_OK;
}

static weft_status add_mention(anynet *reader, const char *place, struct anynet_end head,
                               struct anynet_end body, uint32_t cycles, bool joins,
                               weft_error *error)
{
    bool from_high = head.is_router && (!body.is_router || head.id > body.id);
    struct anynet_link mention = {
        place, from_high ? body : head, from_high ? head : body, from_high, cycles, joins};
    return vector_push(&reader->mentions, mention) ? WEFT_OK : weft_out_of_memory(error);
}

static weft_status read_latency(anynet *reader, const char **at, struct anynet_end head,
                                struct anynet_end body, weft_error *error)
{
    const char *place = *at;
    uint32_t cycles;
    if (!scan_decimal(at, &cycles))
        return WEFT_OK;
    if (cycles < 1 || cycles > INT32_MAX)
        return listing_fail(&reader->list, place, error, "a latency must be from 1 to %d cycles",
                            INT32_MAX);
    if (!reader->misplaced && (head.is_router ? !body.is_router : head.id != body.id))
        reader->misplaced = place;
    return add_mention(reader, place, (struct anynet_end){true, head.id},
                       (struct anynet_end){head.is_router, body.id}, cycles, false, error);
}

static weft_status read_line(anynet *reader, const char *at, weft_error *error)
{
    struct anynet_end head, body;
    if (scan_line_end(&at))
        return WEFT_OK;
    TRY(read_end(reader, &at, &head, error));
    while (!scan_line_end(&at)) {
        const char *place = at;
        TRY(read_end(reader, &at, &body, error));
        if (!head.is_router && !body.is_router)
            return listing_fail(&reader->list, place, error,
                                "a node can be joined only to a router");
        TRY(add_mention(reader, place, head, body, 1, true, error));
        if (!scan_line_end(&at))
            TRY(read_latency(reader, &at, head, body, error));
    }
    return WEFT_OK;
}

/* Gives each router its nodes and then its routers, each by id, as BookSim numbers ports. */
static int compare_links(const struct anynet_link *a, const struct anynet_link *b)
{
    ORDER_BY(a->low.is_router, b->low.is_router);
    ORDER_BY(a->low.id, b->low.id);
    return THREE_WAY(a->high.id, b->high.id);
}

static int compare_mentions(const void *left, const void *right)
{
    const struct anynet_link *a = left, *b = right;
    int order = compare_links(a, b);
    return order ? order : THREE_WAY(a->place, b->place);
}

static weft_status add_channel(anynet *reader, struct listed_link link, uint32_t cycles,
                               weft_error *error)
{
    listing *list = &reader->list;
    if (cycles > 1) {
        g_autofree char *name = g_strdup_printf("%u cycles", cycles);
        struct cable cable = CABLE_INIT;
        cable.name = name;
        cable.latency_ns = cycles / reader->clock_ghz;
        TRY(builder_intern_cable(list->builder, &cable, &link.cable, error));
    }
    return listing_add_link(list, &link, error);
}

/* Two latencies make two one-way cables between the same ports. */
static weft_status add_link(anynet *reader, const struct anynet_link *mention,
                            const uint32_t cycles[2], weft_error *error)
{
    listing *list = &reader->list;
    uint32_t low = mention->low.vertex, high = mention->high.vertex;
    uint32_t low_port = ++list->vertices.items[low].ports;
    uint32_t high_port = low == high ? low_port : ++list->vertices.items[high].ports;
    if (!mention->low.is_router && low_port > 1)
        return listing_fail(list, mention->place, error,
                            "node %u is joined to another router too; BookSim allows it one",
                            mention->low.id);
    if (MAX(low_port, high_port) > MAX_PORT)
        return listing_fail(list, mention->place, error, "no router can have more than %d ports",
                            MAX_PORT);
    bool one_way = cycles[0] != cycles[1] || low == high;
    struct listed_link up = {mention->place, low, high, 0, low_port, high_port, one_way};
    struct listed_link down = {mention->place, high, low, 0, high_port, low_port, one_way};
    TRY(add_channel(reader, up, cycles[0], error));
    return one_way && low != high ? add_channel(reader, down, cycles[1], error) : WEFT_OK;
}

static weft_status add_links(anynet *reader, weft_error *error)
{
    struct anynet_link *mentions = reader->mentions.items;
    size_t count = reader->mentions.count;
    if (count)
        qsort(mentions, count, sizeof *mentions, compare_mentions);
    const char *repeat = NULL;
    for (size_t first = 0, i = 0; first < count; first = i) {
        uint32_t cycles[2] = {1, 1};
        bool seen[2] = {false};
        const struct anynet_link *joining = NULL;
        for (; i < count && compare_links(&mentions[first], &mentions[i]) == 0; i++) {
            bool way = mentions[i].from_high;
            if (mentions[i].joins) {
                joining = joining ? joining : &mentions[i];
                repeat = seen[way] && !repeat ? mentions[i].place : repeat;
                seen[way] = true;
            }
            cycles[way] = mentions[i].cycles;
            if (!mentions[i].low.is_router)
                cycles[!way] = mentions[i].cycles;
        }
        if (joining)
            TRY(add_link(reader, joining, cycles, error));
    }
    if (repeat)
        listing_warn(&reader->list, repeat,
                     "this link is listed already; like BookSim, counting each link once");
    if (reader->misplaced)
        listing_warn(
            &reader->list, reader->misplaced,
            "like BookSim, not giving this latency to the node's link: it goes to the link "
            "between two routers with these numbers, or with node and router swapped if the "
            "line starts with a node. If there is no such link, BookSim may crash");
    return WEFT_OK;
}

/* Of the routers that the network will have, once the options are applied to it. */
static weft_status find_clock(const weft_open_options *options, double *clock_ghz,
                              weft_error *error)
{
    weft_network blank = {.technology = WEFT_IDEAL};
    if (options->technology)
        TRY(technology_find(options->technology, &blank.technology, error));
    weft_router_options routers = WEFT_ROUTER_OPTIONS_INIT;
    routers.fastest_gbps = options->link_gbps;
    weft_router_spec spec;
    TRY(router_spec_fill(&blank, &routers, &(struct router_needs){0}, &spec, error));
    *clock_ghz = spec.clock_ghz;
    return WEFT_OK;
}

static weft_status read_anynet(const text_file *file, const weft_open_options *options,
                               weft_network **network, weft_error *error)
{
    g_auto(anynet) reader = {listing_start(file, options->context)};
    TRY(find_clock(options, &reader.clock_ghz, error));
    for (const char *line = file->text; *line; line = line_after(line))
        TRY(read_line(&reader, line, error));
    TRY(add_links(&reader, error));
    return listing_make_network(&reader.list, ORDER_OF_NAMES, network, error);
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
