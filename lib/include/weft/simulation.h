/* Running traffic through a simulator, and what was measured. Loads are in flits a cycle from an
 * endpoint, and times in cycles. */
#ifndef WEFT_SIMULATION_H
#define WEFT_SIMULATION_H

#include <weft/simulator.h>
#include <weft/traffic.h>

/** A packet whose tail has arrived. */
typedef struct weft_delivery {
    /** The offered load of its run; NAN for a trace. */
    double load;
    /** Its place in a trace, from 0; else WEFT_NONE. */
    uint32_t message;
    /** Endpoint numbers. */
    uint32_t source, destination;
    uint32_t flits, hops;
    uint64_t created, delivered;
    /** A reply is created when its service ends, and has its request's `message`. */
    bool is_reply;
} weft_delivery;

/** How requests are answered, where the simulator's table has a protocol. */
typedef struct weft_exchange_setup {
    /** 0 is the length of a packet. */
    size_t reply_flits;
    /** The most requests without a reply from one requester. 0 is no limit. */
    size_t outstanding;
    /** Cycles from a request's arrival until its reply is ready. */
    uint64_t service;
    /** The most requests that a responder holds, and serves at once. 0 is 4, and as many as one
     * port can bring it or answer in the service time. */
    size_t responder_queue;
} weft_exchange_setup;

typedef struct weft_simulation_options {
    const weft_context *context;
    /** NULL is uniform. A trace runs to its end as one point, whatever the loads and lengths. */
    const weft_traffic *traffic;
    /** Each is above 0, and at most 1 or what the busiest sender's ports carry. With none, and no
     * search, five are spread below the bound. */
    const double *loads;
    size_t load_count;
    /** Cycles before the measured window, and in it. WEFT_DEFAULT_CYCLES is 5,000 and 15,000, or a
     * multiple of them where packets take too long for those. */
    uint64_t warmup, cycles;
    /** Only the first so many working endpoints send. 0 is all of them. */
    size_t senders;
    /** The mean packets in a burst. 0 is Bernoulli injection. */
    double burst;
    /** Called on the caller's thread for every packet, measured or not, in order of arrival. The
     * loads then run one after another. A search's runs are left out. */
    void (*deliver)(void *data, const weft_delivery *delivery);
    void *data;
    /** An endpoint may send to itself. */
    bool self_traffic;
    /** Searches for the highest stable load, in about a dozen more runs. */
    bool find_saturation;
    /** Sends to the groups of the simulator's plan, over the unicast traffic. A load may then be 0,
     * and the default loads are 0 and two below the bound. */
    bool multicast;
    /** Multicasts a cycle in the whole network, each to a group drawn at random. With 0, every
     * group sends once, as the window opens. */
    double multicast_rate;
    /** Cycles of software to start each worm, and to receive a message that must be sent on.
     * WEFT_DEFAULT_CYCLES is 500 ns for each. */
    uint64_t startup, receive;
    /** Flits added to every worm. SIZE_MAX is what its header needs beyond one flit. */
    size_t header_flits;
    /** With a protocol, the traffic and the loads are of requests. */
    weft_exchange_setup exchanges;
} weft_simulation_options;

#define WEFT_DEFAULT_CYCLES UINT64_MAX

#define WEFT_SIMULATION_OPTIONS_INIT                                                               \
    {                                                                                              \
        .warmup = WEFT_DEFAULT_CYCLES, .cycles = WEFT_DEFAULT_CYCLES,                              \
        .startup = WEFT_DEFAULT_CYCLES, .receive = WEFT_DEFAULT_CYCLES, .header_flits = SIZE_MAX   \
    }

typedef enum weft_load_status {
    WEFT_STABLE,
    WEFT_SATURATED, /**< Packets move, but a backlog grows without limit. */
    WEFT_DEADLOCK,  /**< Some packets can never move again. */
    WEFT_UNDECIDED, /**< So near saturation that the longest run showed neither. */
} weft_load_status;

/** From a packet's creation to its tail's arrival. The figures are NAN without packets. */
typedef struct weft_latency {
    uint64_t packets;
    double mean;
    /** By nearest rank: exact below 4,096 cycles, and low by at most 0.05% above. */
    double median, p99;
    double most;
    /** Half the width of the mean's 95% confidence interval, by batch means. NAN for a trace, for
     * a point that is not stable, and with too few packets. */
    double margin;
} weft_latency;

/** The round trips from the requesters of one array to the responders of another. */
typedef struct weft_round_trips {
    /** The network's own strings. NULL stands for the endpoints that are in no array. */
    const char *requesters, *responders;
    uint64_t count;
    double mean, most;
} weft_round_trips;

/** One run. */
typedef struct weft_load_point {
    weft_load_status status;
    /** Of a stable load: 0 if every backlog was seen to settle, and otherwise an estimate of the
     * overload that the run could have missed, as a share of the load. Else NAN. */
    double resolution;
    /** The span on which the status was judged: the window, or a longer one. 0 for a trace. */
    uint64_t judged_cycles;
    /** `accepted` is `total_accepted` over the simulation's `senders`. A trace offers its flits
     * until the last is created, and they are accepted until the last arrives. */
    double offered, accepted;
    /** Flits delivered in a cycle of the window, by the whole network. */
    double total_accepted;
    /** The vertex that fell furthest short of the load it was to send. WEFT_NONE for a trace. */
    uint32_t worst_sender;
    double worst_offered, worst_accepted;
    /** Of the packets created in the window if the point is stable or undecided, else of those
     * delivered in it. */
    const weft_latency *latency;
    /** Router-to-router channels that those packets crossed. */
    double mean_hops;
    /** The share of them that went by way of an intermediate. NAN for a table without detours. */
    double detour_share;
    /** The window's length. For a trace it is the whole run. */
    uint64_t cycles;
    /** By channel: the flits sent in the window, and the share of the window that they took. */
    const uint64_t *channel_flits;
    const double *channel_use;
    /** The energy that those flits took, over the window's time and over the bits delivered. Only
     * channels whose cable gives an energy count. NAN if there is none, or nothing to divide by. */
    double link_watts, link_pj_per_bit;
    /** Of a deadlock: packets that wait for one another. The VCs are physical ones. */
    const weft_wait *cycle;
    size_t cycle_length;
    /** From a multicast's creation to its tail's arrival at the last member; `packets` counts
     * multicasts. NULL without them. With them, the figures above are of unicast alone, but for the
     * status, the channels and the cycle. */
    const weft_latency *multicast_latency;
    /** Multicasts finished in a cycle of the window. NAN without a rate. */
    double multicast_accepted;
    /** The same unicast packets in a run without the multicasts. NULL if there are none of either.
     */
    const struct weft_load_point *without_multicast;
    /** NULL without a protocol. With one, the figures above are of requests alone, but for the
     * status, the channels, the energy and the cycle. These are of the replies that arrived in the
     * window: from the request's issue, which is its creation unless `outstanding` held it back,
     * and from the end of its service. */
    const weft_latency *round_trip, *reply_latency;
    const weft_round_trips *round_trips;
    size_t round_trip_count;
} weft_load_point;

typedef struct weft_saturation {
    /** The highest load found stable; NULL if none was. */
    const weft_load_point *stable;
    /** The lowest load found to saturate or deadlock; NULL if none did. Any that were tried between
     * the two are undecided, or lie above one that is. */
    const weft_load_point *unstable;
    /** The run at the simulation's `full_load`. */
    const weft_load_point *full;
    /** How far the knee may lie from the stable load, as a share of it: the distance to the
     * unstable load, or the stable one's resolution if that is more. NAN without a stable load. */
    double precision;
} weft_saturation;

typedef struct weft_simulation {
    /** The loads asked for, in that order; then those of a search, rising. */
    const weft_load_point *const *points;
    size_t point_count;
    /** NULL unless it was asked for. */
    const weft_saturation *saturation;
    uint64_t warmup, cycles;
    /** A default length was raised. */
    bool lengthened;
    bool is_trace;
    /** The endpoints that send, each counted as the part of the load that it offers. */
    double senders;
    /** The highest load that may be offered: 1, or more if the busiest sender's ports carry more.
     */
    double full_load;
    /** The flits in the shortest and the longest unicast packet. */
    uint32_t least_flits, most_flits;
    /** Hosts chose a port at each end for every packet; see weft_network_address_ports(). */
    bool ports_spread;
    /** The mean packets in a burst, from the options or the traffic; 0 if there are none. */
    double burst;
    /** The load at which the table's routes fill a channel; NAN for a trace. It is only an estimate
     * where routes are adaptive, since alternatives are taken to share a flow evenly. */
    double bound;
    bool bound_is_estimate;
    /** That channel and the vertex that it leaves. The channel is WEFT_NONE for a node's own port.
     */
    uint32_t bound_channel, bound_vertex;
    /** With multicasts: the costs in force, and the most flits that a header added to a worm. */
    uint64_t startup, receive;
    unsigned header_flits;
    /** With a protocol: the settings in force. */
    weft_exchange_setup exchanges;
} weft_simulation;

/** Runs each load from an empty network, on threads. A point depends on the seed and its own load,
 * not on the other loads. Saturation and deadlock are results, not failures, but traffic between
 * endpoints that have no route is WEFT_INFEASIBLE. Time follows the flits
 * that move, and memory does not grow with a backlog. */
WEFT_API weft_status weft_simulate(const weft_simulator *simulator,
                                   const weft_simulation_options *options,
                                   weft_simulation **simulation, weft_error *error);

WEFT_API void weft_simulation_destroy(weft_simulation *simulation);

#endif
