/* All the routes to one address, as a graph. A state is a packet at a vertex, told apart from
 * others there only by its VC and, where the choices depend on it, its input port. */
#ifndef WEFT_ROUTING_TRACE_H
#define WEFT_ROUTING_TRACE_H

#include "routing/function.h"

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
    uint8_t cause;     /* a weft_loss_cause */
    bool reads_port;
    uint64_t flow; /* that has yet to be carried on from here */
};

/** Senders that share a first state. The destination may be among them, but is not in `weight`. */
struct trace_start {
    uint32_t state;
    uint32_t first_sender, sender_count, weight;
};

typedef struct trace {
    const routing_function *function;
    const weft_network *network;
    const source_list *sources; /* the function's, unless the caller sets others */
    uint32_t address;

    VECTOR(struct trace_state) states;
    VECTOR(struct trace_arc) arcs;
    VECTOR(struct trace_start) starts;
    /* Endpoints' starts, and the states that they reach, come first. */
    size_t endpoint_starts, endpoint_states;
    /* Every state but ARRIVED, each after all that it leads to (unless on a loop). */
    VECTOR(uint32_t) order;
    /* Over all the addresses so far: whether a state had several arcs, and the highest VC. */
    bool adaptive;
    uint32_t last_vc;

    uint32_t *state_of; /* by (vertex, VC), then by (input channel, VC); 0 if none */
    VECTOR(uint32_t) stack;
    bool exhausted;
} trace;

/** No trace of the function has more. */
static inline size_t trace_most_states(const routing_function *function)
{
    const weft_network *network = function->network;
    return ((size_t)network->vertex_count + network->channel_count) * function->vc_limit + 1;
}

weft_status trace_prepare(trace *routes, const routing_function *function, weft_error *error);

/** Replaces the graph with that of another address, which is empty if that has failed. Linear in
 * the graph's size. */
weft_status trace_address(trace *routes, uint32_t address, weft_error *error);

/** The same, as a step of a stage that takes all the addresses in order. */
weft_status trace_with_progress(trace *routes, uint32_t address, const char *stage,
                                const weft_context *context, weft_error *error);

/** Starts an empty graph for an address, to which trace_add_flow() adds only the routes in use. */
void trace_restart(trace *routes, uint32_t address);

/** Adds the routes of a packet at a vertex, and returns its state. Sets `exhausted` if memory runs
 * out. */
uint32_t trace_from(trace *routes, uint32_t vertex, unsigned in_port, unsigned vc);

/** The same for a flow, which trace_carry() then takes along. */
void trace_add_flow(trace *routes, uint32_t vertex, unsigned in_port, unsigned vc, uint64_t flow);

/** Adds the flows that arrive to `loads`, by channel. Alternatives share them evenly. */
void trace_carry(trace *routes, uint64_t *loads);

/** The same after trace_address(), for a flow of `pair` from each endpoint among the sources.
 * Returns the most router-to-router hops that any takes. */
uint32_t trace_carry_pairs(trace *routes, uint64_t pair, uint64_t *loads);

/** Sets the flag of a hop, as other threads may at the same time. */
static inline void trace_mark_hop(const trace *routes, bool *marks, weft_hop hop)
{
    bool *mark = &marks[(size_t)hop.channel * routes->function->vc_limit + hop.vc];
    if (!__atomic_load_n(mark, __ATOMIC_RELAXED))
        __atomic_store_n(mark, true, __ATOMIC_RELAXED);
}

/** How many of the states, from the first, lie on routes that start or end at an endpoint. */
size_t trace_covered_states(const trace *routes);

void trace_clear(trace *routes);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(trace, trace_clear)

#define FOR_EACH_ARC(arc, routes, state)                                                           \
    for (const struct trace_arc *(arc) =                                                           \
             (routes)->arcs.items + (routes)->states.items[state].first_arc;                       \
         (arc) < (routes)->arcs.items + (routes)->states.items[state].first_arc +                  \
                     (routes)->states.items[state].arc_count;                                      \
         (arc)++)

#endif
