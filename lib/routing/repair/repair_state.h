/* The state of a repair. A route is *admitted* once it is known to arrive and its dependencies are
 * in the graph. The entries that it uses are then *pinned*. */
#ifndef WEFT_ROUTING_REPAIR_REPAIR_STATE_H
#define WEFT_ROUTING_REPAIR_REPAIR_STATE_H

#include "base/heap.h"
#include "routing/dense/dense.h"
#include "routing/repair/acyclic.h"
#include "routing/repair/repair.h"
#include "routing/repair/starts.h"

enum hop_mark {
    HOP_UNSEEN,
    HOP_OPEN,
    HOP_ADMITTED,
};

/** Something done for the present address, and how to undo it. */
struct undo_step {
    enum {
        MARKED_HOP,
        PINNED_VERTEX,
        ADDED_DEPENDENCY,
        CHANGED_ENTRY
    } kind;
    uint32_t subject, old_entry;
    weft_hop held, next;
};

struct detour_search {
    VECTOR(struct detour_label) labels;
    VECTOR(struct heap_entry) queue;
    uint32_t *settled; /* by hop: the number of the last search to go on from it */
    uint32_t number;
    uint32_t *approaches; /* by vertex */
    uint32_t most_approaches;
    uint32_t fault;
};

typedef struct repair_state {
    weft_table *handle;
    dense_table *table;
    const weft_network *network;
    const struct repair_plan *plan;
    acyclic_graph graph;
    double *loads; /* by channel */
    double full_load_per_gbps;

    uint32_t address;
    bool ordered;   /* whether the routes being admitted must keep the graph acyclic */
    bool lenient;   /* whether they may come to a dead end */
    bool yielding;  /* whether they must keep from passing through the plan's `yields` */
    uint8_t *marks; /* by hop */
    bool *pinned;   /* by vertex */
    VECTOR(struct undo_step) undo_log;
    bool tentative;       /* the graph has dependencies that may yet be undone */
    hop_list failed_path; /* the hops of the last refused route, up to where it fails */

    /* What the routes that wait for a repair want. These are marked with the number of the round.
     */
    uint32_t round;
    uint32_t *wanted_hops, *waiting_senders, *faults; /* the last two by vertex */
    uint32_t *fault_flows;                            /* by vertex: the pairs that fail there */

    struct detour_search search;
    weft_status status; /* once it is not WEFT_OK, `error` is filled in and results mean nothing */
    weft_error *error;
    pool memory;
} repair_state;

static inline uint32_t hop_number(const repair_state *state, weft_hop hop)
{
    return hop.channel * state->plan->vcs + hop.vc;
}

static inline struct packet_position position_after(const repair_state *state, weft_hop hop)
{
    return position_beyond(state->network, hop);
}

static inline bool ends_route(const repair_state *state, uint32_t channel)
{
    return delivers(&state->network->channels[channel], &state->network->addresses[state->address]);
}

/** Passes on whether memory was to be had, and records it if not. */
bool repair_has_room(repair_state *state, bool allocated);

/** How many ways on the table gives, and the first. Its channel is WEFT_NONE if it is dead. */
size_t first_way(const repair_state *state, struct packet_position at, weft_hop *hop);

/** Whether a packet that holds one hop could be let wait for the next. */
bool may_turn(repair_state *state, weft_hop held, weft_hop next);

bool may_change(const repair_state *state, uint32_t vertex);
void change_entry(repair_state *state, uint32_t vertex, uint32_t entry);

/** Gives the vertex a port, or no route for 0, and leaves its senders their levels. */
void change_port(repair_state *state, uint32_t vertex, unsigned port);

/** Admits every way on from there; or changes nothing but `failed_path`, and returns false. */
bool admit(repair_state *state, struct packet_position at);

/** Undoes the steps after the first `count`. */
void undo_to(repair_state *state, size_t count);

/** Keeps the entries and dependencies, and forgets the rest. */
void close_address(repair_state *state);

/** The last vertex that may change on the route that admit() just refused, or WEFT_NONE. */
uint32_t fault_on_failed_path(const repair_state *state, struct packet_position start);

/** Changes entries to lead the route that admit() just refused around its fault, and admits the
 * detour. False if none is found. */
bool make_detour(repair_state *state, struct packet_position start);

#endif
