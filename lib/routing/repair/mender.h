/* The state of a repair. A route is *admitted* once it is known to arrive and its dependencies are
 * in the graph. The entries that it uses are then *pinned*. */
#ifndef WEFT_ROUTING_REPAIR_MENDER_H
#define WEFT_ROUTING_REPAIR_MENDER_H

#include "routing/dense/dense.h"
#include "routing/repair/acyclic.h"
#include "routing/repair/repair.h"

/** A packet at a vertex. `held.channel` is WEFT_NONE where its route starts. */
struct arrival {
    uint32_t vertex, in_port;
    weft_hop held;
};

enum hop_mark {
    HOP_UNSEEN,
    HOP_OPEN,
    HOP_ADMITTED,
};

/** Something done for the present address, and how to undo it. */
struct deed {
    enum {
        MARKED_HOP,
        PINNED_VERTEX,
        ADDED_DEPENDENCY,
        CHANGED_ENTRY
    } kind;
    uint32_t subject, old_entry;
    weft_hop held, next;
};

typedef struct mender {
    dense_table *table;
    const weft_network *network;
    const struct repair_plan *plan;
    acyclic_graph graph;
    double *loads; /* by channel */
    double full_load_per_gbps;

    uint32_t address;
    bool ordered;   /* whether the routes being admitted must keep the graph acyclic */
    bool lenient;   /* whether they may come to a dead end */
    uint8_t *marks; /* by hop */
    bool *pinned;   /* by vertex */
    VECTOR(struct deed) deeds;
    bool tentative; /* the graph has dependencies that may yet be undone */
    hop_list trail; /* the hops of the last refused route, up to where it fails */

    /* What the routes that wait for a repair want. These are marked with the number of the round.
     */
    uint32_t round;
    uint32_t *wanted_hops, *waiting_senders, *faults; /* the last two by vertex */
    uint32_t *fault_flows;                            /* by vertex: the pairs that fail there */

    struct detour_search *search;
    weft_status status; /* once it is not WEFT_OK, `error` is filled in and results mean nothing */
    weft_error *error;
    pool memory;
} mender;

static inline uint32_t hop_number(const mender *m, weft_hop hop)
{
    return hop.channel * m->plan->vcs + hop.vc;
}

static inline struct arrival arrival_by(const mender *m, weft_hop hop)
{
    const struct channel *channel = &m->network->channels[hop.channel];
    return (struct arrival){channel->to, channel->to_port, hop};
}

static inline bool ends_route(const mender *m, uint32_t channel)
{
    return delivers(&m->network->channels[channel], &m->network->addresses[m->address]);
}

/** Passes on whether memory was to be had, and records it if not. */
bool mender_has_room(mender *m, bool allocated);

/** How many ways on the table gives, and the first. Its channel is WEFT_NONE if it is dead. */
size_t first_way(const mender *m, struct arrival at, weft_hop *hop);

/** Whether a packet that holds one hop could be let wait for the next. */
bool may_turn(mender *m, weft_hop held, weft_hop next);

bool may_change(const mender *m, uint32_t vertex);
void change_entry(mender *m, uint32_t vertex, uint32_t entry);

/** Admits every way on from there; or changes nothing but `trail`, and returns false. */
bool admit(mender *m, struct arrival at);

/** Undoes the deeds after the first `count`. */
void undo_to(mender *m, size_t count);

/** Keeps the entries and dependencies, and forgets the rest. */
void close_address(mender *m);

/** The last vertex that may change on the route that admit() just refused, or WEFT_NONE. */
uint32_t fault_on_trail(const mender *m, struct arrival start);

/** Changes entries to lead the route that admit() just refused around its fault, and admits the
 * detour. False if none is found. */
bool make_detour(mender *m, struct arrival start);
void detour_search_destroy(struct detour_search *search);

#endif
