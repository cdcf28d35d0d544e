/* An order of a fat-tree's routers under which "up, then down" joins every pair of them, and still
 * allows the shortest paths between leaves.
 *
 * By level alone, top routers could not reach one another. So the order starts at one leaf and
 * climbs from it; the other routers follow, highest first. The few routes that must go down and up
 * again then all turn below that leaf's ancestors, where they close no cycle. */
#include "base/error.h"
#include "base/heap.h"
#include "routing/engines/fat_tree.h"

struct tree_ranking {
    const weft_network *network;
    const uint32_t *levels;
    uint32_t *ranks;
    uint32_t *placed;
    uint32_t count;
    bool *waiting;
    uint32_t arrivals;
    struct heap next;
};

static void place(struct tree_ranking *o, uint32_t vertex)
{
    o->ranks[vertex] = o->count;
    o->placed[o->count++] = vertex;
}

/* Places a router, then its ancestors level by level. Their other neighbours wait their turn. */
static void place_with_ancestors(struct tree_ranking *o, uint32_t first)
{
    const weft_network *network = o->network;
    uint32_t head = o->count;
    for (place(o, first); head < o->count; head++) {
        uint32_t vertex = o->placed[head];
        FOR_EACH_OUTPUT (c, network, vertex) {
            uint32_t other = network->channels[c].to;
            if (!is_router(network, other) || o->ranks[other] != WEFT_NONE)
                continue;
            if (o->levels[other] > o->levels[vertex]) {
                place(o, other);
            } else if (!o->waiting[other]) {
                o->waiting[other] = true;
                heap_push(&o->next, o->arrivals++ - 0x1p32 * o->levels[other], other);
            }
        }
    }
}

/* The best start is the leaf with the most ways to the top, as the fewest faults then lie above it.
 */
static void count_ways_up(const weft_network *network, const struct tree_levels *levels,
                          double *ways)
{
    for (uint32_t level = levels->height; level > 0; level--) {
        for (uint32_t v = 0; v < network->vertex_count; v++) {
            if (levels->of[v] != level)
                continue;
            ways[v] = level == levels->height;
            FOR_EACH_OUTPUT (c, network, v) {
                uint32_t other = network->channels[c].to;
                ways[v] += levels->of[other] > level ? ways[other] : 0;
            }
        }
    }
}

weft_status order_tree(const weft_network *network, const struct tree_levels *levels,
                       uint32_t *ranks, weft_error *error)
{
    uint32_t vertices = network->vertex_count;
    g_auto(pool) scratch = {0};
    struct tree_ranking o = {network, levels->of, ranks, pool_new(&scratch, uint32_t, vertices)};
    o.waiting = pool_new(&scratch, bool, vertices);
    o.next.entries = pool_new(&scratch, struct heap_entry, vertices + 1);
    struct heap starts = {pool_new(&scratch, struct heap_entry, vertices + 1)};
    double *ways = pool_new(&scratch, double, vertices);
    if (scratch.failed)
        return weft_out_of_memory(error);
    count_ways_up(network, levels, ways);
    for (uint32_t v = 0; v < vertices; v++) {
        ranks[v] = WEFT_NONE;
        if (is_router(network, v))
            heap_push(&starts, levels->of[v] > 1 ? levels->of[v] : -ways[v], v);
    }
    while (starts.count || o.next.count) {
        uint32_t vertex = heap_pop(o.next.count ? &o.next : &starts).item;
        if (ranks[vertex] == WEFT_NONE)
            place_with_ancestors(&o, vertex);
    }
    return WEFT_OK;
}
