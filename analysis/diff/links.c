/* Comparing the links of two networks whose vertices are paired. */
#include "analysis/diff/diff.h"
#include "base/context.h"
#include "base/error.h"
#include "base/search.h"

/* A link is slow below this share of its design, which lets 4xFDR, 54.5 Gb/s, pass for 56. */
#define SLOW_SHARE 0.95

/* An end is a vertex and a port in one number. Paired vertices go by their designed numbers. */
enum {
    KIND_BITS = 1,
};

struct diff_link {
    uint64_t ends[2];
    double gbps;
    uint32_t channel;
    uint32_t match; /* a link of the other side, or WEFT_NONE */
    bool one_way;
    bool exact;
};

/* `index` has the keys of the unmatched links. next[i] skips entries from i on that are matched. */
struct diff_links {
    struct diff_link *items;
    size_t count;
    struct keyed *index;
    size_t *next, indexed;
};

/* A port that goes by no number is told apart only by the kind of vertex that it leads to. */
static uint64_t end_key(const struct diff_state *comparison, int side, uint32_t vertex,
                        unsigned port, uint32_t neighbour)
{
    const struct diff_side *own = &comparison->sides[side];
    uint64_t number = vertex;
    if (side == FOUND && own->partner[vertex] != WEFT_NONE)
        number = own->partner[vertex];
    else if (side == FOUND)
        number += comparison->sides[DESIGNED].network->vertex_count;
    port = compared_port(own, vertex, port);
    bool to_host = !port && own->network->vertices[neighbour].kind == WEFT_HOST;
    return (number << PORT_BITS | port) << KIND_BITS | to_host;
}

static uint64_t vertex_of(uint64_t end)
{
    return end >> (PORT_BITS + KIND_BITS);
}

static int compare_places(const struct diff_link *a, const struct diff_link *b)
{
    ORDER_BY(a->ends[0], b->ends[0]);
    ORDER_BY(a->ends[1], b->ends[1]);
    return a->one_way - b->one_way;
}

static int compare_fastest_first(const void *left, const void *right)
{
    const struct diff_link *a = left, *b = right;
    int order = compare_places(a, b);
    ORDER_BY(order, 0);
    ORDER_BY(b->gbps, a->gbps);
    return THREE_WAY(a->channel, b->channel);
}

static bool is_spare_service(const struct diff_state *comparison, int side, uint32_t vertex)
{
    const struct diff_side *own = &comparison->sides[side];
    return side == FOUND && own->network->vertices[vertex].service &&
           own->partner[vertex] == WEFT_NONE;
}

static struct diff_links list_links(const struct diff_state *comparison, int side, pool *memory)
{
    const weft_network *network = comparison->sides[side].network;
    struct diff_links links = {pool_new(memory, struct diff_link, network->channel_count)};
    for (uint32_t i = 0; i < network->channel_count && !memory->failed; i++) {
        const struct channel *c = &network->channels[i];
        struct diff_link link = {{end_key(comparison, side, c->from, c->from_port, c->to),
                                  end_key(comparison, side, c->to, c->to_port, c->from)},
                                 channel_gbps(network, i),
                                 i,
                                 WEFT_NONE,
                                 c->reverse == WEFT_NONE};
        bool backward = link.ends[0] != link.ends[1] ? link.ends[0] > link.ends[1] : c->reverse < i;
        if ((link.one_way || !backward) && !is_spare_service(comparison, side, c->from) &&
            !is_spare_service(comparison, side, c->to))
            links.items[links.count++] = link;
    }
    if (links.count)
        qsort(links.items, links.count, sizeof *links.items, compare_fastest_first);
    return links;
}

static void match(struct diff_links *links, int side, size_t own, size_t other, bool exact)
{
    links[side].items[own].match = other;
    links[!side].items[other].match = own;
    links[side].items[own].exact = links[!side].items[other].exact = exact;
}

/* Returns how many match. */
static size_t match_exactly(struct diff_links *links)
{
    size_t matches = 0;
    for (size_t d = 0, f = 0; d < links[DESIGNED].count && f < links[FOUND].count;) {
        int order = compare_places(&links[DESIGNED].items[d], &links[FOUND].items[f]);
        if (!order)
            match(links, DESIGNED, d, f, true);
        matches += !order;
        d += order <= 0;
        f += order >= 0;
    }
    return matches;
}

static uint64_t vertices_key(const struct diff_link *link)
{
    uint64_t a = vertex_of(link->ends[0]), b = vertex_of(link->ends[1]);
    return MIN(a, b) << 32 | MAX(a, b);
}

static void index_unmatched(struct diff_links *links, bool by_end)
{
    links->indexed = 0;
    for (size_t i = 0; i < links->count; i++) {
        const struct diff_link *link = &links->items[i];
        for (int e = 0; link->match == WEFT_NONE && e <= by_end; e++) {
            links->next[links->indexed] = links->indexed;
            links->index[links->indexed++] =
                (struct keyed){by_end ? link->ends[e] : vertices_key(link), i};
        }
    }
    keyed_sort(links->index, links->indexed);
}

static uint32_t find_unmatched(struct diff_links *links, uint64_t key)
{
    size_t first = keyed_search(links->index, links->indexed, key);
    if (first == links->indexed)
        return WEFT_NONE;
    for (size_t *i = &links->next[first]; *i < links->indexed && links->index[*i].key == key;
         ++*i) {
        if (links->items[links->index[*i].value].match == WEFT_NONE)
            return links->index[*i].value;
    }
    return WEFT_NONE;
}

static uint64_t other_end(const struct diff_link *link, uint64_t end)
{
    return link->ends[link->ends[0] == end];
}

/* Moved cables leave chains of links, designed and found in turn, each sharing a port with the
 * next. This matches them two by two, leaving `link` by `end`. */
static void match_chain(struct diff_links *links, int side, uint32_t link, uint64_t end)
{
    while (link != WEFT_NONE) {
        uint32_t other = find_unmatched(&links[!side], end);
        if (other == WEFT_NONE)
            return;
        match(links, side, link, other, false);
        end = other_end(&links[!side].items[other], end);
        link = find_unmatched(&links[side], end);
        if (link != WEFT_NONE)
            end = other_end(&links[side].items[link], end);
    }
}

static void match_chains(struct diff_links *links, int side, bool open_only)
{
    for (size_t i = 0; i < links[side].count; i++) {
        const struct diff_link *link = &links[side].items[i];
        for (int e = 0; e < 2 && link->match == WEFT_NONE; e++) {
            if (!open_only || find_unmatched(&links[!side], link->ends[!e]) == WEFT_NONE)
                match_chain(links, side, i, link->ends[e]);
        }
    }
}

/* An open chain is taken from its end, which leaves at most one of its links over. */
static void match_miscabled(struct diff_links *links)
{
    for (int side = 0; side < SIDES; side++)
        index_unmatched(&links[side], true);
    match_chains(links, DESIGNED, true);
    match_chains(links, FOUND, true);
    match_chains(links, DESIGNED, false);

    index_unmatched(&links[FOUND], false);
    for (size_t i = 0; i < links[DESIGNED].count; i++) {
        const struct diff_link *link = &links[DESIGNED].items[i];
        uint32_t other = link->match == WEFT_NONE
                             ? find_unmatched(&links[FOUND], vertices_key(link))
                             : WEFT_NONE;
        if (other != WEFT_NONE)
            match(links, DESIGNED, i, other, false);
    }
}

static bool has_speed(const weft_network *network, const struct diff_link *link)
{
    return network->cables[network->channels[link->channel].cable].gbps_stated;
}

/* The speed expected where the design states none: the default, unless the usual speed of those
 * links, between routers or not, is lower. */
static double expected_by_default(const struct diff_state *comparison,
                                  const struct diff_links *links, bool between_routers,
                                  size_t *uses)
{
    const weft_network *designed = comparison->sides[DESIGNED].network;
    const weft_network *found = comparison->sides[FOUND].network;
    for (size_t i = 0; i < links[FOUND].count; i++) {
        const struct diff_link *link = &links[FOUND].items[i];
        if (!link->exact || !has_speed(found, link))
            continue;
        const struct diff_link *planned = &links[DESIGNED].items[link->match];
        if (!has_speed(designed, planned) &&
            joins_routers(designed, planned->channel) == between_routers)
            uses[found->channels[link->channel].cable]++;
    }
    double usual = designed->cables[0].gbps;
    for (size_t c = 0, most = 0; c < found->cable_count; c++) {
        if (uses[c] > most || (most && uses[c] == most && found->cables[c].gbps > usual)) {
            most = uses[c];
            usual = found->cables[c].gbps;
        }
    }
    double expected = MIN(usual, designed->cables[0].gbps);
    if (usual != designed->cables[0].gbps)
        context_warn(
            comparison->context,
            "the design states no bandwidth for links %s, and their usual speed is %g Gb/s; "
            "only those below %g Gb/s count as slow. State a bandwidth to check it",
            between_routers ? "between routers" : "to hosts", usual, expected);
    return expected;
}

static weft_channel describe(const struct diff_side *side, const struct diff_link *link,
                             const char **labels)
{
    weft_channel channel = weft_network_channel(side->network, link->channel);
    channel.gbps = link->gbps;
    labels[0] = port_label(side, channel.from, channel.from_port);
    labels[1] = port_label(side, channel.to, channel.to_port);
    return channel;
}

static bool add_difference(const struct diff_state *comparison, weft_diff *diff,
                           weft_link_fault fault, const struct diff_link *designed,
                           const struct diff_link *found)
{
    weft_channel none = {WEFT_NONE, WEFT_NONE};
    weft_link_difference difference = {fault, none, none};
    if (designed)
        difference.designed =
            describe(&comparison->sides[DESIGNED], designed, difference.designed_ports);
    if (found)
        difference.found = describe(&comparison->sides[FOUND], found, difference.found_ports);
    return vector_push(&diff->links, difference);
}

static bool list_differences(const struct diff_state *comparison, struct diff_links *links,
                             const double *by_default, weft_diff *diff)
{
    const weft_network *designed = comparison->sides[DESIGNED].network;
    bool stored = true;
    for (size_t i = 0; i < links[DESIGNED].count; i++) {
        struct diff_link *link = &links[DESIGNED].items[i];
        if (link->match == WEFT_NONE) {
            stored &= add_difference(comparison, diff, WEFT_LINK_MISSING, link, NULL);
            continue;
        }
        const struct diff_link *found = &links[FOUND].items[link->match];
        if (link->exact && !has_speed(designed, link))
            link->gbps = by_default[joins_routers(designed, link->channel)];
        if (!link->exact)
            stored &= add_difference(comparison, diff, WEFT_LINK_MISCABLED, link, found);
        else if (has_speed(comparison->sides[FOUND].network, found) &&
                 found->gbps < SLOW_SHARE * link->gbps)
            stored &= add_difference(comparison, diff, WEFT_LINK_SLOW, link, found);
    }
    for (size_t i = 0; i < links[FOUND].count; i++) {
        if (links[FOUND].items[i].match == WEFT_NONE)
            stored &=
                add_difference(comparison, diff, WEFT_LINK_EXTRA, NULL, &links[FOUND].items[i]);
    }
    return stored;
}

weft_status compare_links(const struct diff_state *comparison, weft_diff *diff, weft_error *error)
{
    g_auto(pool) scratch = {0};
    struct diff_links links[SIDES];
    for (int side = 0; side < SIDES; side++)
        links[side] = list_links(comparison, side, &scratch);
    size_t matches = match_exactly(links);
    for (int side = 0; side < SIDES; side++) {
        links[side].index = pool_new(&scratch, struct keyed, 2 * (links[side].count - matches));
        links[side].next = pool_new(&scratch, size_t, 2 * (links[side].count - matches));
    }
    size_t cables = comparison->sides[FOUND].network->cable_count;
    size_t *uses = pool_new(&scratch, size_t, 2 * cables);
    if (scratch.failed)
        return weft_out_of_memory(error);
    match_miscabled(links);
    double by_default[2];
    for (size_t between_routers = 0; between_routers < 2; between_routers++)
        by_default[between_routers] = expected_by_default(comparison, links, between_routers,
                                                          uses + between_routers * cables);
    return list_differences(comparison, links, by_default, diff) ? WEFT_OK
                                                                 : weft_out_of_memory(error);
}
