/* Barriers, broadcasts and reductions that the routers combine along a tree, and their time beside
 * that of software on the same network. */
#ifndef WEFT_COLLECTIVE_H
#define WEFT_COLLECTIVE_H

#include <weft/simulation.h>

/** A plan: a tree towards a root and one back. Borrows its network, which must outlive it. */
typedef struct weft_collective weft_collective;

typedef struct weft_collective_options {
    const weft_context *context;
    /** One of weft_collective_operation_info(). NULL is "barrier". */
    const char *operation;
    /** One of weft_collective_shape_info(). NULL is "least-depth". */
    const char *shape;
    /** Vertices, of which a repeated one counts once. NULL is every working endpoint. */
    const uint32_t *members;
    size_t member_count;
    /** The sender of a broadcast, which is then a member. WEFT_NONE is the nearest to the root. */
    uint32_t source;
    /** A router. WEFT_NONE is one of least depth: among the source's own, if one is named. */
    uint32_t root;
    /** The most routers that are children of one router in a least-depth tree. 0 is no limit. */
    size_t fan_in;
} weft_collective_options;

#define WEFT_COLLECTIVE_OPTIONS_INIT                                                               \
    {                                                                                              \
        .source = WEFT_NONE, .root = WEFT_NONE                                                     \
    }

WEFT_API weft_info weft_collective_operation_info(size_t index);
WEFT_API weft_info weft_collective_shape_info(size_t index);

/** Embeds the trees and checks them for deadlock. WEFT_INFEASIBLE if no router joins all members,
 * or no tree is found within the fan-in. Takes a few searches of the network where it has a centre,
 * and at worst one for every 64 routers that have members. */
WEFT_API weft_status weft_collective_plan(const weft_network *network,
                                          const weft_collective_options *options,
                                          weft_collective **plan, weft_error *error);

WEFT_API void weft_collective_destroy(weft_collective *plan);

typedef struct weft_collective_summary {
    const char *operation, *shape;
    /** Vertices. `source` is WEFT_NONE but in a broadcast. */
    uint32_t root, source;
    size_t members;
    /** Router-to-router hops between the root and the farthest member: inward, or for a broadcast
     * outward. No tree at this root has less than `least_depth`. */
    uint32_t depth, least_depth;
    uint32_t inward_depth, outward_depth;
    /** The routers in either tree, and the most children of one unit, members included. */
    uint32_t routers, most_children;
    /** VCs needed beside unicast's: the most tree edges that share a channel. */
    unsigned vcs;
    weft_proof deadlock_free;
    /** The argument behind the proof, and its conditions, ending with NULL. */
    const char *method;
    const char *const *assumes;
} weft_collective_summary;

WEFT_API const weft_collective_summary *weft_collective_get_summary(const weft_collective *plan);

typedef enum weft_collective_direction {
    WEFT_INWARD,  /**< A unit waits for all its children, and sends their sum to its parent. */
    WEFT_OUTWARD, /**< A unit copies what its parent sends to all its children. */
} weft_collective_direction;

/** A vertex of a tree: a combining unit in a router, or a member, which is a leaf. */
typedef struct weft_collective_unit {
    uint32_t vertex;
    bool is_member;
    /** Tells apart a router's units in one tree. It is 0 throughout a least-depth tree. */
    uint32_t number;
    /** Indices in the same tree. The root's parent is WEFT_NONE. */
    uint32_t parent;
    const uint32_t *children;
    uint32_t child_count;
    /** What joins it to its parent. WEFT_NONE at the root, and for a node's own endpoint. */
    uint32_t channel;
    /** That channel's ports here and at the parent, 0 without one; and the VC that it has there,
     * counted from the first that unicast does not use. */
    uint32_t port, port_at_parent, vc;
    /** Router-to-router hops between it and the root. */
    uint32_t depth;
} weft_collective_unit;

/** The root is unit 0, and parents come before their children. NULL past the last. */
WEFT_API const weft_collective_unit *weft_collective_unit_at(const weft_collective *plan,
                                                             weft_collective_direction direction,
                                                             size_t index);

/** Writes the routers' port masks in a format of weft_collective_writer_info(); NULL is "csv". */
WEFT_API weft_status weft_collective_write(const weft_collective *plan,
                                           const weft_table_write_options *options, FILE *stream,
                                           weft_error *error);

WEFT_API weft_info weft_collective_writer_info(size_t index);

typedef struct weft_collective_timing_options {
    const weft_context *context;
    /** One of weft_collective_algorithm_info(). NULL is all that apply and are quick to run. */
    const char *algorithm;
    /** The payload of a broadcast or an allreduce. A barrier has one flit. */
    size_t flits;
    /** Operations, back to back. */
    size_t repeat;
    /** Before each, a member computes for a random time of up to this long. */
    double skew_ns;
    /** What a member pays to enter, in hardware and in software alike. For each cost,
     * WEFT_DEFAULT_NS is the technology's. */
    double call_ns;
    /** In hardware: to write to its unit, and to see the result. */
    double write_ns, poll_ns;
    /** In software: to send each message, and to receive each. */
    double send_ns, receive_ns;
    /** NULL, or steady unicast traffic under each of whose loads the operation is timed again. Its
     * routing must be proven free of deadlock, and its own `context` is not used. */
    const weft_simulation_options *background;
} weft_collective_timing_options;

#define WEFT_DEFAULT_NS (-1e300)

#define WEFT_COLLECTIVE_TIMING_OPTIONS_INIT                                                        \
    {                                                                                              \
        .flits = 1, .repeat = 1, .call_ns = WEFT_DEFAULT_NS, .write_ns = WEFT_DEFAULT_NS,          \
        .poll_ns = WEFT_DEFAULT_NS, .send_ns = WEFT_DEFAULT_NS, .receive_ns = WEFT_DEFAULT_NS      \
    }

WEFT_API weft_info weft_collective_algorithm_info(size_t index);

typedef struct weft_collective_time {
    /** "hardware", or the software's algorithm. */
    const char *algorithm;
    /** Why it has no figures; else NULL. */
    const char *left_out;
    /** From the last member's entry to the last one's exit: the mean and the longest. */
    double cycles;
    uint64_t most_cycles;
    /** Software's messages in one operation. */
    uint64_t messages;
} weft_collective_time;

/** One method and one load of background traffic, each with and without the other. */
typedef struct weft_collective_under_load {
    /** Under the traffic, and on an idle network. The first is left out if the load is not stable
     * and the run had not ended after 100 times its idle length. The window then ends there. */
    const weft_collective_time *time, *idle;
    double offered;
    /** Of the traffic by itself, as weft_simulate() gives it. */
    weft_load_status status;
    /** The cycles from the end of the warm-up to the last member's last exit. */
    uint64_t window;
    /** The traffic in that window, and the same packets in a run without the collective. Latency is
     * the mean of the packets created in it or, where some of those did not arrive or the load is
     * saturated, of those delivered in it. It is NAN if there are none. */
    double accepted, accepted_alone;
    double latency, latency_alone;
} weft_collective_under_load;

typedef struct weft_collective_timing {
    const weft_collective_time *hardware;
    /** The fastest software, and all that applies, ending with NULL. */
    const weft_collective_time *software;
    const weft_collective_time *const *algorithms;
    /** The costs in force, before they are rounded up to whole cycles. */
    double call_ns, write_ns, poll_ns, send_ns, receive_ns;
    /** NULL without background traffic. Else for each load in turn, hardware and then software, and
     * NULL at the end. An algorithm is left out if it is no faster on an idle network than another
     * is under that load. */
    const weft_collective_under_load *const *under_load;
    /** The cycles for which that traffic ran before the members began. */
    uint64_t warmup;
} weft_collective_timing;

/** Simulates the operation in the routers and in software, with the same skews, on an idle network
 * and then under any background traffic. Every result that a member gets is checked, and so is that
 * none leaves a barrier or an allreduce before the last has entered. Linear in the flits' hops. */
WEFT_API weft_status weft_collective_simulate(const weft_collective *plan,
                                              const weft_simulator *simulator,
                                              const weft_collective_timing_options *options,
                                              weft_collective_timing **timing, weft_error *error);

WEFT_API void weft_collective_timing_destroy(weft_collective_timing *timing);

#endif
