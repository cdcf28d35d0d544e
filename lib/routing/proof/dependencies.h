/* The channel dependency graph.
 *
 * A hop (a channel on a VC) depends on another if a packet can hold the first while it waits for
 * the second. Hosts never forward, so only hops between routers can lie on a cycle, and only those
 * are recorded; unless the graph is made with hosts, for a protocol under which they wait. */
#ifndef WEFT_ROUTING_PROOF_DEPENDENCIES_H
#define WEFT_ROUTING_PROOF_DEPENDENCIES_H

#include "network/network.h"
#include "routing/proof/cycle.h"

#include <weft/routing.h>

/* Hop (c, vc) is numbered c * vcs + vc. The hops that leave a vertex are then consecutive, and a
 * hop's dependencies are a row of bits, one for each of those. The fields are shown only so that
 * dependencies_set() can be inlined. */
typedef struct dependencies {
    const weft_network *network;
    unsigned vcs;
    bool with_hosts;
    struct dependency_rows {
        size_t first_bit;
        uint32_t first_channel; /* of those that leave the far end */
        uint32_t length;        /* bits in a row; 0 if the channel is not recorded */
    } * rows;
    uint64_t *bits;
    pool memory;
} dependencies;

/** An empty graph over `vcs` classes, or a copy of `base`, which may have fewer. It takes a bit for
 * each pair of hops that meet at a router. */
weft_status dependencies_create(const weft_network *network, unsigned vcs, const dependencies *base,
                                const weft_context *context, dependencies **graph,
                                weft_error *error);

/** An empty graph that records every channel, as do its copies. */
weft_status dependencies_create_with_hosts(const weft_network *network, unsigned vcs,
                                           const weft_context *context, dependencies **graph,
                                           weft_error *error);

void dependencies_destroy(dependencies *graph);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(dependencies, dependencies_destroy)

static inline size_t dependency_bit(const dependencies *graph, weft_hop held, weft_hop next)
{
    const struct dependency_rows *rows = &graph->rows[held.channel];
    return rows->first_bit + (size_t)held.vc * rows->length +
           (next.channel - rows->first_channel) * graph->vcs + next.vc;
}

/** As dependencies_add(), where both hops are known to join routers. */
static inline void dependencies_set(dependencies *graph, weft_hop held, weft_hop next)
{
    size_t bit = dependency_bit(graph, held, next);
    uint64_t *word = &graph->bits[bit / 64], mask = UINT64_C(1) << bit % 64;
    if (!(__atomic_load_n(word, __ATOMIC_RELAXED) & mask))
        __atomic_fetch_or(word, mask, __ATOMIC_RELAXED);
}

/** `next` leaves the vertex that `held` enters. Threads may add at once. */
void dependencies_add(dependencies *graph, weft_hop held, weft_hop next);
void dependencies_remove(dependencies *graph, weft_hop held, weft_hop next);

/** The next hop that hop `number` depends on, from *position in its row, which starts at 0;
 * WEFT_NONE after the last. */
uint32_t dependencies_next(const dependencies *graph, uint32_t number, uint32_t *position);

/** Adds all of `base`, which has no more classes. */
void dependencies_add_all(dependencies *graph, const dependencies *base);

/** Whether this dependency is recorded, or involves a host and so needs no record. */
bool dependencies_allow(const dependencies *graph, weft_hop held, weft_hop next);

/** For an acyclic graph, fills `levels`, by hop number, with the hops in the longest chain that
 * ends in each; 0 for a hop that involves a host. Linear in the graph's size. */
weft_status dependencies_levels(const dependencies *graph, uint32_t *levels, weft_error *error);

/** Lists the hop numbers below `count`, lowest level first, and in order within a level. */
void sort_hops_by_level(const uint32_t *levels, uint32_t count, uint32_t *sorted);

/** For cycle_find(), with the hops by number. */
struct wait_graph dependencies_as_waits(const dependencies *graph);

/** Hops of which each depends on the next, and the last on the first. */
typedef VECTOR(weft_hop) hop_list;

/** Leaves `cycle` empty if there is none; else finds a shortest one through some hop. Linear in the
 * graph's size. */
weft_status dependencies_find_cycle(const dependencies *graph, hop_list *cycle, weft_error *error);

#endif
