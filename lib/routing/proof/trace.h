/* All the routes to one address, as a graph. A state is a packet at a vertex, told apart from
 * others there only by its VC and, where the vertex's rule reads it, its input port. */
#ifndef WEFT_ROUTING_PROOF_TRACE_H
#define WEFT_ROUTING_PROOF_TRACE_H

#include "routing/proof/sources.h"

/* State 0 stands for arrival, and has no arcs. An arc into the wrong host leads to no state. */
enum {
    ARRIVED = 0
};

struct trace_arc {
    weft_hop hop;
    uint32_t next; /* a state, or WEFT_NONE */
    bool escape;
};

struct trace_state {
    uint32_t vertex;
    uint32_t first_arc, arc_count;
    uint32_t origin;   /* a sender whose packets get here */
    uint32_t lost_at;  /* WEFT_NONE if every way on arrives */
    uint32_t longest;  /* router-to-router hops still to go, at most */
    uint32_t key;      /* its place in `state_of` */
    uint32_t followed; /* arcs followed so far; one more than all of them once it is finished */
    weft_loss_cause cause;
};

/** Senders that share a first state. The destination may be among them, but is not in `weight`. */
struct trace_start {
    uint32_t state;
    uint32_t first_sender, sender_count, weight;
};

typedef struct trace {
    const weft_table *table;
    const sources *sources;
    uint32_t address;

    VECTOR(struct trace_state) states;
    VECTOR(struct trace_arc) arcs;
    VECTOR(struct trace_start) starts;
    /* Endpoints' starts, and the states that they reach, come first. */
    size_t endpoint_starts, endpoint_states;
    /* Every state but ARRIVED, each after all that it leads to (unless on a loop). */
    VECTOR(uint32_t) order;

    uint32_t *state_of; /* by (vertex, VC), then by (input channel, VC); 0 if none */
    VECTOR(uint32_t) stack;
    bool exhausted;
} trace;

weft_status trace_prepare(trace *routes, const weft_table *table, const sources *from,
                          weft_error *error);

/** Replaces the graph with that of another address. Linear in the graph's size. */
weft_status trace_address(trace *routes, uint32_t address, weft_error *error);

void trace_clear(trace *routes);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(trace, trace_clear)

#define FOR_EACH_ARC(arc, routes, state)                                                           \
    for (const struct trace_arc *(arc) =                                                           \
             (routes)->arcs.items + (routes)->states.items[state].first_arc;                       \
         (arc) < (routes)->arcs.items + (routes)->states.items[state].first_arc +                  \
                     (routes)->states.items[state].arc_count;                                      \
         (arc)++)

#endif
