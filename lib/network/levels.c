/* Levels are distances from the routers that hold many terminals, with two corrections.
 *
 * What holds few terminals or none, such as an unused line card or an empty leaf, is first reached
 * from above. It then stands as a peak, a router with no parent, two levels over its place, and is
 * lowered. And where terminals hang at unlike depths, as on line cards beside edge switches, the
 * routers that hold them start from two levels in place of one. */
#include "network/levels.h"

#include "base/adjacency.h"
#include "base/error.h"
#include "base/sets.h"

#include <string.h>

enum {
    /* Far above any tree's, and it bounds the work on a long chain. */
    MAX_HEIGHT = 32
};

#define UNREACHED WEFT_NONE

/* A peak adds nothing if its children are on average above this share of its leaves. */
static const double nearly_all = 0.7;

/* How much more the peaks must cover for a less plain choice of leaves to be taken. */
static const double clearly_more = 1.1;

/* The arrays are by vertex. A router, here, is any vertex but a terminal. */
struct level_search {
    const weft_network *network;
    struct tree_levels levels;
    bool *terminal;
    adjacency neighbours; /* a router's neighbouring routers, each once */
    uint32_t *held;       /* links to terminals, service hosts aside */
    bool *full;           /* holds at least half the mean of its island's holders */
    bool *minor;          /* an odd distance from the full routers that hold most of its island's */
    bool *mixed;          /* its island has full routers at odd distances */
    uint32_t *pod, *below, *order, *scratch;
    uint64_t *masks;
    bool *flags;
};

static uint32_t degree(const struct level_search *search, uint32_t router)
{
    return adjacency_count(&search->neighbours, router);
}

/* Yields each link once. */
static const struct channel *link_at(const weft_network *network, uint32_t index)
{
    const struct channel *channel = built_channel(network, index);
    return channel->one_way || channel->from < channel->to ? channel : NULL;
}

static uint32_t find_terminals(struct level_search *search)
{
    const weft_network *network = search->network;
    uint32_t *links = search->scratch, terminals = 0;
    for (uint32_t v = 0; v < network->vertex_count; v++)
        terminals += search->terminal[v] = network->vertices[v].kind == WEFT_HOST;
    if (terminals)
        return terminals;
    for (uint32_t c = 0; c < built_channel_count(network); c++) {
        const struct channel *link = link_at(network, c);
        if (link) {
            links[link->from]++;
            links[link->to]++;
        }
    }
    for (uint32_t v = 0; v < network->vertex_count; v++)
        terminals += search->terminal[v] = network->vertices[v].kind == WEFT_NODE && links[v] == 1;
    /* A few stubs do not make a tree of a network of nodes. */
    return terminals >= network->vertex_count / 4 ? terminals : 0;
}

static bool is_between_routers(const struct level_search *search, const struct channel *link)
{
    return link && link->from != link->to && !search->terminal[link->from] &&
           !search->terminal[link->to];
}

static void list_neighbours(struct level_search *search, pool *memory)
{
    const weft_network *network = search->network;
    adjacency *lists = &search->neighbours;
    BUILD_ADJACENCY (lists, network->vertex_count, memory) {
        for (uint32_t c = built_channel_count(network); c-- > 0;) {
            const struct channel *link = link_at(network, c);
            if (is_between_routers(search, link)) {
                adjacency_add(lists, link->from, link->to);
                adjacency_add(lists, link->to, link->from);
            }
        }
    }
    uint32_t *seen_from = search->scratch, count = 0;
    memset(seen_from, 0xff, network->vertex_count * sizeof *seen_from);
    for (uint32_t v = 0; v < network->vertex_count && !memory->failed; v++) {
        uint32_t start = count;
        FOR_EACH_ADJACENT (other, lists, v) {
            if (seen_from[*other] != v)
                lists->items[count++] = *other;
            seen_from[*other] = v;
        }
        lists->first[v] = start;
    }
    if (!memory->failed)
        lists->first[network->vertex_count] = count;
}

/* An island is a connected part of the routers: a switch inside a server may be one by itself.
 * Returns whether it is mixed. */
static bool measure_island(struct level_search *search, uint32_t start, bool *seen)
{
    uint32_t *island = search->order, count = 1;
    uint64_t held = 0, holders = 0, on_side[2] = {0};
    island[0] = start;
    seen[start] = true;
    for (uint32_t i = 0; i < count; i++) {
        held += search->held[island[i]];
        holders += search->held[island[i]] > 0;
        FOR_EACH_ADJACENT (other, &search->neighbours, island[i]) {
            if (seen[*other])
                continue;
            seen[*other] = true;
            search->minor[*other] = !search->minor[island[i]];
            island[count++] = *other;
        }
    }
    for (uint32_t i = 0; i < count; i++) {
        uint32_t v = island[i];
        search->full[v] = search->held[v] && 2 * holders * search->held[v] >= held;
        on_side[search->minor[v]] += search->full[v] ? search->held[v] : 0;
    }
    for (uint32_t i = 0; i < count; i++) {
        search->minor[island[i]] ^= on_side[1] > on_side[0];
        search->mixed[island[i]] = on_side[0] && on_side[1];
    }
    return search->mixed[start];
}

/* Which of the full routers are leaves. The others start from level 2. */
enum leaves {
    ALL_FULL,
    MAJOR_SIDE,
    MINOR_SIDE,
};

/* Routers with no path to any terminal stand among the leaves. */
static void climb(struct level_search *search, enum leaves leaves)
{
    uint32_t vertices = search->network->vertex_count, count = 0;
    uint32_t *of = search->levels.of, *queue = search->order;
    for (uint32_t v = 0; v < vertices; v++)
        of[v] = search->terminal[v] ? 0 : UNREACHED;
    for (uint32_t level = 1; level <= 2; level++) {
        for (uint32_t v = 0; v < vertices; v++) {
            bool higher = leaves != ALL_FULL && search->mixed[v] &&
                          search->minor[v] != (leaves == MINOR_SIDE);
            if (search->full[v] && level == 1U + higher)
                of[queue[count++] = v] = level;
        }
    }
    for (uint32_t i = 0; i < count; i++) {
        FOR_EACH_ADJACENT (other, &search->neighbours, queue[i]) {
            if (of[*other] == UNREACHED)
                of[queue[count++] = *other] = of[queue[i]] + 1;
        }
    }
    search->levels.height = count ? of[queue[count - 1]] : 0;
    for (uint32_t v = 0; v < vertices; v++)
        of[v] = of[v] == UNREACHED ? 1 : of[v];
}

uint32_t tree_levels_band(const weft_network *network, const struct tree_levels *levels,
                          uint32_t low, uint32_t high, bool sideways, uint32_t *part)
{
    const uint32_t *of = levels->of;
    for (uint32_t v = 0; v < network->vertex_count; v++)
        part[v] = v;
    for (uint32_t c = 0; c < built_channel_count(network); c++) {
        const struct channel *channel = built_channel(network, c);
        uint32_t from = of[channel->from], to = of[channel->to];
        if ((sideways || from != to) && MIN(from, to) >= low && MAX(from, to) <= high)
            set_join(part, channel->from, channel->to);
    }
    uint32_t parts = 0;
    for (uint32_t v = 0; v < network->vertex_count; v++) {
        part[v] = set_find(part, v);
        parts += part[v] == v && of[v] >= low && of[v] <= high;
    }
    return parts;
}

static bool is_peak(const struct level_search *search, uint32_t router)
{
    const uint32_t *of = search->levels.of;
    FOR_EACH_ADJACENT (other, &search->neighbours, router) {
        if (of[*other] > of[router])
            return false;
    }
    return of[router] > 1;
}

/* Sets `below` to how many of the flagged routers each router is above, or is. They are taken 64 at
 * a time, a bit for each. */
static void count_below(struct level_search *search)
{
    const uint32_t *of = search->levels.of;
    uint32_t vertices = search->network->vertex_count, count = 0, flagged = 0;
    uint32_t *number = search->scratch;
    for (uint32_t level = 1; level <= search->levels.height; level++) {
        for (uint32_t v = 0; v < vertices; v++) {
            if (of[v] != level)
                continue;
            search->order[count++] = v;
            search->below[v] = 0;
            number[v] = search->flags[v] ? flagged++ : WEFT_NONE;
        }
    }
    for (uint32_t batch = 0; 64 * batch < flagged; batch++) {
        for (uint32_t i = 0; i < count; i++) {
            uint32_t v = search->order[i];
            uint64_t mask = (uint64_t)(number[v] / 64 == batch) << number[v] % 64;
            FOR_EACH_ADJACENT (other, &search->neighbours, v)
                mask |= of[*other] < of[v] ? search->masks[*other] : 0;
            search->masks[v] = mask;
            search->below[v] += __builtin_popcountll(mask);
        }
    }
}

/* Only the flagged pods count. */
static bool joins_pods(const struct level_search *search, uint32_t router)
{
    uint32_t met = WEFT_NONE;
    FOR_EACH_ADJACENT (other, &search->neighbours, router) {
        uint32_t pod = search->pod[*other];
        if (search->levels.of[*other] >= search->levels.of[router] || !search->flags[pod])
            continue;
        if (met != WEFT_NONE && met != pod)
            return true;
        met = pod;
    }
    return false;
}

/* A director's spine does add something, since each line card is above only some of the leaves. An
 * unused card is above none, and at level 2 it can go no lower, so it counts for its spines. */
static bool adds_nothing(const struct level_search *search, uint32_t peak)
{
    double below_children = 0, used = 0;
    FOR_EACH_ADJACENT (other, &search->neighbours, peak) {
        if (search->levels.of[*other] < search->levels.of[peak]) {
            below_children += search->below[*other];
            used += search->below[*other] || search->levels.of[peak] == 3;
        }
    }
    return below_children >= nearly_all * used * search->below[peak];
}

/* An empty edge switch on a few line cards is a small peak beside the spines, and is cabled more
 * like some edge switch than like any of them. Likeness is the share of the neighbours of either
 * that both have. `scratch` is all 0, before and after. */
static bool is_like_lower_router(struct level_search *search, uint32_t peak)
{
    const uint32_t *of = search->levels.of;
    uint32_t *shared = search->scratch, *met = search->order, count = 0;
    FOR_EACH_ADJACENT (child, &search->neighbours, peak) {
        FOR_EACH_ADJACENT (other, &search->neighbours, *child) {
            if (*other != peak && !shared[*other]++)
                met[count++] = *other;
        }
    }
    double to_lower = 0, to_larger = 0;
    for (uint32_t i = 0; i < count; i++) {
        uint32_t v = met[i];
        double likeness =
            (double)shared[v] / (degree(search, peak) + degree(search, v) - shared[v]);
        shared[v] = 0;
        if (of[v] + 2 == of[peak])
            to_lower = MAX(to_lower, likeness);
        else if (of[v] == of[peak] && degree(search, v) > degree(search, peak))
            to_larger = MAX(to_larger, likeness);
    }
    return to_larger > 0 && to_lower > to_larger;
}

/* Lists the peaks of a level that add nothing, and returns how many they are. One that joins pods
 * with full routers does add something, so a perfect tree needs no counting. */
static uint32_t list_needless_peaks(struct level_search *search, uint32_t level, uint32_t *peaks)
{
    uint32_t vertices = search->network->vertex_count, count = 0, needless = 0;
    const uint32_t *of = search->levels.of;
    tree_levels_pods(search->network, &search->levels, level - 1, search->pod);
    memset(search->flags, 0, vertices * sizeof *search->flags);
    for (uint32_t v = 0; v < vertices; v++)
        search->flags[search->pod[v]] |= search->full[v];
    for (uint32_t v = 0; v < vertices; v++) {
        if (of[v] == level && is_peak(search, v) && !joins_pods(search, v))
            peaks[count++] = v;
    }
    if (!count)
        return 0;
    for (uint32_t v = 0; v < vertices; v++)
        search->flags[v] = of[v] == 1 && search->held[v];
    count_below(search);
    for (uint32_t i = 0; i < count; i++) {
        if (adds_nothing(search, peaks[i]))
            peaks[needless++] = peaks[i];
    }
    return needless;
}

static uint32_t list_small_peaks(struct level_search *search, uint32_t level, uint32_t *peaks)
{
    uint32_t vertices = search->network->vertex_count, count = 0, largest = 0;
    const uint32_t *of = search->levels.of;
    memset(search->scratch, 0, vertices * sizeof *search->scratch);
    for (uint32_t v = 0; v < vertices; v++)
        largest = MAX(largest, of[v] == level ? degree(search, v) : 0);
    for (uint32_t v = 0; v < vertices; v++) {
        if (of[v] == level && degree(search, v) < largest && is_peak(search, v) &&
            is_like_lower_router(search, v))
            peaks[count++] = v;
    }
    return count;
}

static void lower_peaks(struct level_search *search, uint32_t level, uint32_t *peaks)
{
    for (uint32_t i = list_needless_peaks(search, level, peaks); i-- > 0;)
        search->levels.of[peaks[i]] -= 2;
    for (uint32_t i = list_small_peaks(search, level, peaks); i-- > 0;)
        search->levels.of[peaks[i]] -= 2;
}

/* Leaves the height 0 unless this choice of leaves makes a tree. */
static void find_levels(struct level_search *search, enum leaves leaves, uint32_t *peaks)
{
    const weft_network *network = search->network;
    struct tree_levels *levels = &search->levels;
    climb(search, leaves);
    if (levels->height > MAX_HEIGHT) {
        levels->height = 0;
        return;
    }
    for (uint32_t level = levels->height; level > 2; level--)
        lower_peaks(search, level, peaks);
    uint64_t held = 0, on_peaks = 0, channels = 0;
    levels->height = levels->sideways = 0;
    for (uint32_t v = 0; v < network->vertex_count; v++) {
        levels->height = MAX(levels->height, levels->of[v]);
        held += search->held[v];
        on_peaks += is_peak(search, v) ? search->held[v] : 0;
    }
    for (uint32_t c = 0; c < built_channel_count(network); c++) {
        const struct channel *channel = built_channel(network, c);
        uint32_t from = levels->of[channel->from], to = levels->of[channel->to];
        channels += from && to;
        levels->sideways += from && from == to;
    }
    if (!held || 4 * on_peaks > held || 8 * (uint64_t)levels->sideways > channels)
        levels->height = 0;
}

/* How many of the lower routers with terminals a peak is above, on average; 0 if it is no tree. */
static double coverage(struct level_search *search)
{
    uint32_t vertices = search->network->vertex_count, peaks = 0, holders = 0;
    if (!search->levels.height)
        return 0;
    for (uint32_t v = 0; v < vertices; v++)
        holders += search->flags[v] = search->held[v] && !is_peak(search, v);
    count_below(search);
    double below = 0;
    for (uint32_t v = 0; v < vertices; v++) {
        peaks += is_peak(search, v);
        below += is_peak(search, v) ? search->below[v] : 0;
    }
    return peaks ? below / peaks / holders : 0;
}

/* The top of a tree is above all of it, which tells the right side from the wrong one. If they are
 * alike, as with two leaf-spines whose spines are joined, neither is above the other. */
static enum leaves choose_leaves(struct level_search *search, uint32_t *peaks)
{
    double covered[MINOR_SIDE + 1];
    struct tree_levels found[MINOR_SIDE + 1];
    for (enum leaves leaves = ALL_FULL; leaves <= MINOR_SIDE; leaves++) {
        find_levels(search, leaves, peaks);
        found[leaves] = search->levels;
        covered[leaves] = coverage(search);
    }
    if (covered[MAJOR_SIDE] == covered[MINOR_SIDE] &&
        found[MAJOR_SIDE].height == found[MINOR_SIDE].height)
        return ALL_FULL;
    enum leaves side =
        covered[MINOR_SIDE] > clearly_more * covered[MAJOR_SIDE] ? MINOR_SIDE : MAJOR_SIDE;
    bool neater = !found[ALL_FULL].height || 2 * found[side].sideways < found[ALL_FULL].sideways;
    return neater ? side : ALL_FULL;
}

weft_status tree_levels_find(const weft_network *network, pool *owner, struct tree_levels *levels,
                             weft_error *error)
{
    g_auto(pool) memory = {0};
    size_t count = network->vertex_count;
    struct level_search search = {
        .network = network,
        .levels.of = pool_new(owner, uint32_t, count),
        .terminal = pool_new(&memory, bool, count),
        .held = pool_new(&memory, uint32_t, count),
        .full = pool_new(&memory, bool, count),
        .minor = pool_new(&memory, bool, count),
        .mixed = pool_new(&memory, bool, count),
        .pod = pool_new(&memory, uint32_t, count),
        .below = pool_new(&memory, uint32_t, count),
        .order = pool_new(&memory, uint32_t, count),
        .scratch = pool_new(&memory, uint32_t, count),
        .masks = pool_new(&memory, uint64_t, count),
        .flags = pool_new(&memory, bool, count),
    };
    uint32_t *peaks = pool_new(&memory, uint32_t, count);
    if (memory.failed || owner->failed)
        return weft_out_of_memory(error);
    *levels = (struct tree_levels){0};
    if (!find_terminals(&search))
        return WEFT_OK;
    list_neighbours(&search, &memory);
    if (memory.failed)
        return weft_out_of_memory(error);
    for (uint32_t c = 0; c < built_channel_count(network); c++) {
        const struct channel *channel = built_channel(network, c);
        search.held[channel->from] += search.terminal[channel->to] &&
                                      !search.terminal[channel->from] &&
                                      !network->vertices[channel->to].service;
    }
    bool mixed = false;
    for (uint32_t v = 0; v < count; v++)
        mixed |= !search.flags[v] && measure_island(&search, v, search.flags);
    find_levels(&search, mixed ? choose_leaves(&search, peaks) : ALL_FULL, peaks);
    *levels = search.levels;
    return WEFT_OK;
}
