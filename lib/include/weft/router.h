/* The one description of a network's routers and links, from which they are simulated, priced and
 * written as Verilog. The network's technology fills in whatever the options leave out. */
#ifndef WEFT_ROUTER_H
#define WEFT_ROUTER_H

#include <weft/routing.h>

typedef struct weft_router_options {
    const weft_context *context;

    /** One of weft_router_info(). NULL is the technology's. */
    const char *router;
    /** Physical VCs on a port. 0 is the technology's, and at least the number of VC classes. */
    size_t vcs;
    /** Flits in the input buffer of each VC. With 0, each channel's buffer has the larger of 8
     * flits and its credit round trip. */
    size_t buffer_flits;
    /** The depth of each queue inside a router that has any. SIZE_MAX is the default. */
    size_t queue_depth;
    /** Data bits in a flit, and flits in a packet. 0 is the technology's. */
    size_t flit_bits, packet_flits;
    /** 0 is the rate at which the fastest channel carries a flit a cycle. With any other, a channel
     * without a stated bandwidth carries a flit a cycle. */
    double clock_ghz;
    /** The defaults are chosen as if some channel had this bandwidth. Networks that are given the
     * same, and have no faster channel, then agree on what a load of 1 is. */
    double fastest_gbps;

    /** Unless 0, stands for the bandwidth of every cable, before `link_scale`. */
    double link_gbps;
    /** Unless 0, multiplies the bandwidth of every channel between two routers. Every bandwidth
     * then counts as stated. */
    double link_scale;
    /** Unless -1, these stand for the figures of every cable. A length also displaces a latency. */
    double link_length_m, link_conversion_ns, link_pj_per_bit;

    /** A plan for the same table, which must outlive whatever is made from these options; or NULL.
     * The routers then have its VC classes, switching mode and ejection channels, and copy its
     * worms. */
    const struct weft_multicast *multicast;

    /* The Verilog has none of the following, so gate counts leave them out. */

    /** One of weft_switching_info(). NULL is "wormhole". */
    const char *switching;
    /** How to choose among adaptive routes: one of weft_selection_info(). NULL is "random". */
    const char *selection;
    /** Further cycles that every flit spends in every router. SIZE_MAX is the technology's. */
    size_t router_delay;
    /** Routes a hop ahead, which saves a cycle. */
    bool lookahead;
    /** Bids for the switch in the same cycle as for a VC, which saves a cycle. */
    bool speculative;
    /** A simulator accepts a table that is not proven free of deadlock. */
    bool unsafe;

    /* Only gate counts and Verilog use the rest. */

    /** NULL is the model of the OSU 0.18 µm library. */
    const struct weft_gate_model *model;
    /** How routers find the way: "table", or "compiled" from the description's route. NULL takes
     * the smaller of those that apply. */
    const char *routing;
    /** In place of a plan: the groups that a router can replicate, and their VC classes. */
    size_t multicast_groups, multicast_vcs;
    /** One of weft_replication_info(). NULL is the router's own way with trees, if there are
     * groups. Only "forward-and-absorb" needs none. */
    const char *replication;
    /** For forward-and-absorb, the channels from a router to its own endpoint. */
    size_t ejection;
    /** A shuffle unit's inputs, or 0 for as many as it has lanes. */
    size_t senders;
    /** An estimate counts a barrier unit beside each router. */
    bool barrier;

    /* Only the simulator has these, for input-queued routers. Gate counts and Verilog refuse any
     * but the defaults. */

    /** The switch allocator: one of weft_allocator_info(). NULL is "separable". */
    const char *allocator;
    /** Of iSLIP, in each step. 0 is 1. */
    size_t iterations;
    /** The steps that a router's stages take in a cycle, in whole hundredths. 0 is 1. */
    double speedup;

    /** For gate counts and Verilog, the endpoints' port: one of weft_port_info(). NULL is "flit".
     */
    const char *port;
} weft_router_options;

#define WEFT_ROUTER_OPTIONS_INIT                                                                   \
    {                                                                                              \
        .queue_depth = SIZE_MAX, .link_length_m = -1, .link_conversion_ns = -1,                    \
        .link_pj_per_bit = -1, .router_delay = SIZE_MAX, .ejection = 2                             \
    }

WEFT_API weft_info weft_router_info(size_t index);
WEFT_API weft_info weft_selection_info(size_t index);
WEFT_API weft_info weft_allocator_info(size_t index);

/** State in all the routers together. */
typedef struct weft_storage {
    /** Data bits in flit buffers and queues. */
    uint64_t buffer_bits;
    /** Bits that hold the output and the VC chosen for the packets in them. */
    uint64_t routing_bits;
} weft_storage;

/** The options with every default resolved, and what follows from them. */
typedef struct weft_router_spec {
    weft_technology technology;
    /** The design's place in weft_router_info(), and its name. */
    unsigned design;
    const char *router;
    /** Why that is not the technology's design although none was named, as a phrase; else NULL. */
    const char *design_reason;
    const char *switching, *selection;
    unsigned vcs, classes, packet_flits, flit_bits;
    /** The deepest and the shallowest input buffer of a VC, in flits. */
    unsigned buffer_flits, least_buffer_flits;
    /** The buffer that would keep every channel busy from one VC, in flits. */
    unsigned round_trip_flits;
    /** What a queue's depth counts, such as "flits at each crosspoint"; NULL if there are none. */
    const char *queue_unit;
    unsigned queue_depth;
    /** Cycles that a head flit spends in an empty router, `router_delay` among them. */
    unsigned router_cycles, router_delay;
    bool lookahead, speculative;
    /** NULL in a design where it cannot be chosen. */
    const char *allocator;
    unsigned iterations;
    double speedup;
    /** How the routers copy worms, as a name from weft_replication_info(). NULL if they do not. */
    const char *replication;

    double clock_ghz;
    /** The bandwidth that the defaults were chosen for. */
    double fastest_gbps;
    /** Of a channel without a stated bandwidth. */
    double unstated_gbps;
    double link_gbps, link_scale, link_length_m, link_conversion_ns, link_pj_per_bit;

    /** Only in a simulator's: of these routers, and of input-queued ones with the same buffers. */
    const weft_storage *storage, *baseline_storage;
} weft_router_spec;

/** Copies a network, with the bandwidth that these routers give its links that state none: under
 * `clock_ghz`, a flit a cycle. Its analysis then agrees with its simulation. O(V + E). */
WEFT_API weft_status weft_network_state_bandwidths(const weft_network *network,
                                                   const weft_router_options *options,
                                                   weft_network **stated, weft_error *error);

#endif
