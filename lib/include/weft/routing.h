/* Routing tables. Every table, computed or read, is checked as it is made and keeps the verdict. */
#ifndef WEFT_ROUTING_H
#define WEFT_ROUTING_H

#include <weft/network.h>
#include <weft/traffic.h>

/** Borrows its network, which must outlive it. */
typedef struct weft_table weft_table;

/** As an input port or VC, matches any. As an output VC, keeps the packet's. */
#define WEFT_ANY 0xffffU

typedef struct weft_route_options {
    const weft_context *context;
    /** One of weft_engine_info(). NULL takes the first that suits the network and the budget, or on
     * a tree a later one that loads the busiest channel clearly less. */
    const char *engine;
    /** One of the description's routes. NULL is its first. */
    const char *route;
    /** The most VC classes to use. 0 asks for the fewest that the engine can manage; but with
     * faults it may use as many as the same options give the intact network. */
    size_t vcs;
    /** The VCs that the routers have, or 0. Faults raise the default budget no further. */
    size_t physical_vcs;
    /** With faults, also route with more classes, for weft_table_vc_advice(). That takes a fixed
     * amount of work at most. */
    bool advise;
    /** What to balance for, opened on the same network; NULL for uniform traffic. Pairs that it
     * leaves out are routed and proven too. A route that is named, or is the user's, ignores it. */
    const weft_traffic *traffic;
} weft_route_options;

#define WEFT_ROUTE_OPTIONS_INIT                                                                    \
    {                                                                                              \
        .context = NULL                                                                            \
    }

/** Computes and checks a table. A deadlock or an unreachable pair is part of the verdict, not a
 * failure; too small a budget is WEFT_INFEASIBLE. O(addresses * channels). */
WEFT_API weft_status weft_route(const weft_network *network, const weft_route_options *options,
                                weft_table **table, weft_error *error);

WEFT_API void weft_table_destroy(weft_table *table);

WEFT_API weft_info weft_engine_info(size_t index);

/** The switching modes. A table that is proven is so under each. */
WEFT_API weft_info weft_switching_info(size_t index);

/** The engine's name, "file" for a table that was read, or "repair". */
WEFT_API const char *weft_table_engine(const weft_table *table);

/** Why that engine was used, as a phrase. */
WEFT_API const char *weft_table_reason(const weft_table *table);

/** What a larger budget of VC classes would carry. */
typedef struct weft_vc_advice {
    /** The network was too large to try one. */
    bool skipped;
    /** The fewest classes tried that carry nearly the most; 0 unless that is a quarter more. */
    unsigned vcs;
    /** The rate at which every endpoint can send uniform traffic, on this table and on the one
     * that weft_route() makes with that budget. */
    double current_gbps, advised_gbps;
} weft_vc_advice;

/** All zero unless the table was made with `advise`, for a network with faults. */
WEFT_API const weft_vc_advice *weft_table_vc_advice(const weft_table *table);

/** A way out of a vertex. */
typedef struct weft_choice {
    uint16_t port, vc;
    bool escape;
} weft_choice;

/** The ways on for a packet to `address`, with `vc` resolved. Stores at most `capacity` and returns
 * how many there are; several are adaptive alternatives. */
WEFT_API size_t weft_table_lookup(const weft_table *table, uint32_t vertex, unsigned in_port,
                                  unsigned in_vc, uint32_t address, weft_choice *choices,
                                  size_t capacity);

/** Applies to the addresses first, first + stride, ... up to last. */
typedef struct weft_row {
    uint32_t vertex;
    uint16_t in_port, in_vc;
    uint32_t first, last, stride;
    weft_choice out;
} weft_row;

/** Calls `visit` for every row, vertex by vertex. O(addresses * routers). */
WEFT_API weft_status weft_table_visit(const weft_table *table,
                                      void (*visit)(void *data, const weft_row *row), void *data,
                                      weft_error *error);

typedef struct weft_hop {
    uint32_t channel;
    uint32_t vc;
} weft_hop;

/** The route from an endpoint to an address, taking the first of any alternatives. Stores at most
 * `capacity` hops and their full number in `count`. WEFT_INFEASIBLE if it does not arrive. */
WEFT_API weft_status weft_table_path(const weft_table *table, uint32_t source, uint32_t address,
                                     weft_hop *hops, size_t capacity, size_t *count,
                                     weft_error *error);

typedef enum weft_proof {
    WEFT_UNPROVEN, /**< Neither a proof nor a counter-example was found. Treat it as unsafe. */
    WEFT_PROVEN,
    WEFT_REFUTED,
} weft_proof;

typedef enum weft_message {
    WEFT_NO_PROTOCOL,
    WEFT_REQUEST,
    WEFT_REPLY,
} weft_message;

/** One step of a dependency cycle: a packet from vertex `source` to vertex `destination` holds this
 * hop's buffer while it waits for the next step's. */
typedef struct weft_wait {
    weft_hop hop;
    uint32_t source, destination;
    weft_message message;
    /** The wait passes through the endpoint at the hop's end, which takes in no more until it has
     * sent a reply by the next step's hop. */
    bool at_endpoint;
} weft_wait;

typedef enum weft_loss_cause {
    WEFT_NO_ROW,     /**< Nothing at the vertex matches the packet. */
    WEFT_DEAD_PORT,  /**< The row names a port with no working channel. */
    WEFT_WRONG_HOST, /**< The route leads to another host, or to the wrong port of its own. */
    WEFT_LOOP,       /**< The route comes back to the vertex for ever. */
} weft_loss_cause;

/** A route between two vertices that does not arrive, and the vertex `at` which it goes wrong. */
typedef struct weft_loss {
    uint32_t source, destination, address, at;
    weft_loss_cause cause;
} weft_loss;

typedef struct weft_verdict {
    /** Every route arrives and deadlock freedom is proven. */
    bool safe;
    /** Covers every route that starts or ends at an endpoint. */
    weft_proof deadlock_free;
    /** The same with a fabric's other routes, those among its switches and service hosts. */
    weft_proof all_deadlock_free;
    /** The argument behind the proof, and its conditions, ending with NULL. */
    const char *method;
    const char *const *assumes;
    /** A shortest dependency cycle through one channel, where there is a cycle. */
    const weft_wait *cycle;
    size_t cycle_length;

    /** Ordered pairs of endpoints, and those of them whose route does not arrive. */
    uint64_t pairs, unreachable;
    /** A fabric's other routes that do not arrive. */
    uint64_t other_unreachable;
    /** Those of them that neither start nor end at an endpoint. */
    uint64_t switch_unreachable;
    /** In an audit, a LID that the dump of the tables left out, or 0. Its routes count nowhere. */
    unsigned unchecked_lid;
    /** The first few routes that do not arrive. */
    const weft_loss *losses;
    size_t loss_count;

    unsigned vcs;
    bool adaptive;
    /** Router-to-router channels on the routes between endpoints that arrive. */
    double mean_hops;
    uint32_t max_hops;
    /** Pairs routed over each channel. Adaptive alternatives share a pair evenly. */
    const double *loads;
    /** The most on a router-to-router channel. */
    double max_load;
} weft_verdict;

WEFT_API const weft_verdict *weft_table_verdict(const weft_table *table);

typedef struct weft_shift_options {
    const weft_context *context;
    /** How many shifts to draw from the seed. SIZE_MAX takes them all. */
    size_t count;
} weft_shift_options;

#define WEFT_SHIFT_OPTIONS_INIT                                                                    \
    {                                                                                              \
        .count = 32                                                                                \
    }

/** Under shift s, the i-th of N working endpoints sends one flow to number i + s modulo N. */
typedef struct weft_shifts {
    uint32_t tried;
    /** The most flows on one router-to-router channel, and a shift and channel that have them. The
     * channel is WEFT_NONE if no flow crosses any. */
    uint32_t max_flows, shift, channel;
    /** The mean over the shifts of each one's most. */
    double mean_max_flows;
} weft_shifts;

/** An adaptive flow takes one alternative at random. WEFT_UNSUPPORTED unless there are two
 * endpoints and all pairs arrive. O(shifts * (endpoints * hops + channels)). */
WEFT_API weft_status weft_measure_shifts(const weft_table *table, const weft_shift_options *options,
                                         weft_shifts **shifts, weft_error *error);

WEFT_API void weft_shifts_destroy(weft_shifts *shifts);

/** Makes a checked table from one that was opened on the network as it is now. It interrupts as few
 * pairs as it can in weft_plan_transition(), and then is as well balanced as it can be. A table
 * that is still safe, uses every link and carries 0.9 of what fresh routes would is not changed. A
 * `vcs` of 0 allows as many as before, or more if no table is found with those. `engine` and
 * `route` choose the fresh routes. The table's reason says what was done. Costs a fresh routing, a
 * search for each place where an address's routes fail, and a few transitions. The result borrows
 * `previous`'s network, so destroy it first if the file's reader made that network. */
WEFT_API weft_status weft_reroute(const weft_table *previous, const weft_route_options *options,
                                  weft_table **table, weft_error *error);

/** An entry is what one working vertex does with one working address. */
typedef struct weft_change {
    uint64_t entries, changed;
    /** No table under which the same routes arrive changes fewer. */
    uint64_t changed_bound;
    /** Whether the table in which every router may use either entry is free of forwarding loops
     * and dependency cycles. Packets that an old entry sends to a dead port do not count. */
    bool safe;
    /** If not, the hops of a loop for `loop_address`; or of a cycle, if that is WEFT_NONE. */
    const weft_hop *hazard;
    size_t hazard_length;
    uint32_t loop_address;
} weft_change;

/** Compares a table for the same network with `previous`, and judges the transition between them.
 * O(addresses * routers). */
WEFT_API weft_status weft_measure_change(const weft_table *previous, const weft_table *table,
                                         const weft_context *context, weft_change **change,
                                         weft_error *error);

WEFT_API void weft_change_destroy(weft_change *change);

#endif
