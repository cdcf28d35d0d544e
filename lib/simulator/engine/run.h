/* One run of a simulator: the clock, the packets, and the flits and credits in flight.
 *
 * The flits in a VC are in order and packets do not mix there, so a flit needs no record of its
 * own: a buffer is a count and a list of packets. Nothing is visited unless it has work to do.
 *
 * A cycle has three phases: what is due arrives, the sources send, and the routers move. Whatever
 * is sent arrives in a later cycle, so the order of work within a phase does not matter.
 *
 * Circuits, which only collectives have, move before and after the last two: see circuits.h.
 * A large run is divided into regions, each of which is also a struct run: see regions.h. */
#ifndef WEFT_SIMULATOR_ENGINE_RUN_H
#define WEFT_SIMULATOR_ENGINE_RUN_H

#include "base/random.h"
#include "simulator/engine/workload.h"
#include "simulator/simulator.h"

/** Goes through a set of VCs, as it was at the start, from the lowest up. */
#define FOR_EACH_VC(vc, vcs)                                                                       \
    for (uint64_t vc, vc##_left = (vcs); vc##_left && ((vc) = __builtin_ctzll(vc##_left), true);   \
         vc##_left &= vc##_left - 1)

/** A flit that reaches an input VC, or a credit that reaches an output VC. */
struct arrival {
    uint32_t vc;
    uint32_t packet; /* of a head flit; else WEFT_NONE */
};

typedef VECTOR(struct arrival) arrivals;

#define FOR_EACH_ARRIVAL(one, list)                                                                \
    for (const struct arrival *(one) = (list)->items, *one##_end = (one) + (list)->count;          \
         (one) < one##_end; (one)++)

enum arrival_kind {
    ROUTER_FLITS,
    SINK_FLITS,
    ROUTER_CREDITS,
    SOURCE_CREDITS,
    /* These have reached the border of their region. */
    BORDER_FLITS,
    BORDER_CREDITS,
    /* The `vc` of both is the circuit's place in `credits`. */
    CIRCUIT_FLITS,
    CIRCUIT_CREDITS,
    ARRIVAL_KINDS,
};

enum {
    WHEEL_STRIDE = 8 /* lists for each cycle: a power of two, and one for each kind */
};

/** How far on from this cycle's lists is the one for arrivals of a kind, so many cycles later. */
static inline uint32_t wheel_list(uint32_t cycles, enum arrival_kind kind)
{
    return cycles * WHEEL_STRIDE + kind;
}

/** The sending end of a link. */
struct transmitter {
    uint64_t free_vcs; /* those that no packet holds */
    uint64_t flits;    /* sent so far */
    uint32_t period;
    uint32_t list;      /* the wheel_list() of a flit that is sent at full rate */
    uint32_t target_vc; /* VC 0 of the input at the other end */
    uint16_t kind;      /* of the arrival there */
    bool is_timed;      /* it is slow, or a circuit shares it, so it may not be free */
};

/** The receiving end. */
struct receiver {
    uint32_t list;      /* the wheel_list() of the credit for a slot that is freed */
    uint32_t feeder_vc; /* VC 0 of the output at the other end */
};

struct delivery {
    struct packet packet;
    uint64_t cycle;
};

/** What a region's sinks have taken in a window. The whole run counts and reports it afterwards. */
struct sink_log {
    VECTOR(uint32_t) sources; /* of each flit */
    VECTOR(struct delivery) deliveries;
};

struct run {
    const weft_simulator *simulator;
    struct workload *workload;
    uint64_t now;
    struct random random; /* for choices of route */

    struct transmitter *transmitters; /* by output */
    struct receiver *receivers;       /* by input */
    uint64_t *idle_at;  /* by output: the tick at which the last flit has left a timed link */
    uint32_t *credits;  /* by output VC, and then by circuit */
    uint64_t *promised; /* by output, under detours: its `flits`, and those that wait for it */

    /* What arrives in cycle t is in wheel[wheel_list(t, kind) & wheel_mask]. */
    arrivals *wheel;
    size_t wheel_mask;
    arrivals **ring;    /* the wheel's lists twice over, so that looking ahead needs no mask */
    arrivals **ahead;   /* the place in that of this cycle's */
    uint64_t in_flight; /* arrivals on the wheel */

    VECTOR(struct packet) packets;
    uint32_t spare_packet; /* a list of unused ones */

    uint64_t packets_taken; /* from the workload */
    uint64_t flits_sent, flits_delivered;
    uint64_t flits_copied; /* those that routers have sent, less those that they have let go of */
    uint64_t *delivered_from, *delivered_to; /* flits, by endpoint */

    struct endpoints *endpoints;
    struct intake *intake;     /* NULL without replies */
    struct circuits *circuits; /* NULL unless the workload has some */
    void *routers;             /* the design's own */
    bool routers_busy;
    bool out_of_memory;

    struct port_range ports;   /* of the routers that it simulates */
    struct division *division; /* NULL unless it is divided */
    struct crew *crew;         /* NULL, or set by the caller: threads that may help with those */
    struct run *whole;         /* NULL but in a region, as is the next */
    struct sink_log *log;
    pool memory;
};

enum run_end {
    RUN_PAUSED,   /* it reached the cycle asked for */
    RUN_FINISHED, /* the network is empty, and no endpoint will send again */
    RUN_DEADLOCK, /* flits are in the network, and none of them can ever move */
    RUN_OUT_OF_MEMORY,
};

/** An empty network at cycle 0. `longest` is the most flits in any message, which cut-through
 * refuses if a buffer is shorter. O(channels * VCs). */
weft_status run_create(const weft_simulator *simulator, struct workload *workload, uint32_t longest,
                       uint64_t seed, struct run **run, weft_error *error);

void run_destroy(struct run *run);

typedef struct run simulator_run;
G_DEFINE_AUTOPTR_CLEANUP_FUNC(simulator_run, run_destroy)

/** Simulates the cycles before `until`, and skips those in which nothing happens. A deadlock is
 * seen once nothing at all moves, so to find one in part of a network, let the workload end. */
enum run_end run_advance(struct run *run, uint64_t until);

/** The first cycle in which something may happen, or NEVER. Not for a divided run. */
uint64_t run_next_cycle(const struct run *run);

/** Has an endpoint ask the workload for a message in that cycle, or as soon as it is ready. */
void run_wake(struct run *run, uint32_t endpoint, uint64_t cycle);

/** The same for a reply. */
void run_wake_replies(struct run *run, uint32_t endpoint, uint64_t cycle);

/** After RUN_DEADLOCK, a cycle of packets, each in the buffer at the end of its hop and waiting for
 * the next one's. Free it with g_free(). */
weft_status run_find_deadlock(const struct run *run, weft_wait **cycle, size_t *length,
                              weft_error *error);

/** The length of run->credits. */
size_t run_credit_count(const struct run *run);

/** Fails unless every flit that was sent is delivered, buffered or in flight, and every VC's
 * credits, flits and credits in flight add up to its buffer. O(channels * VCs). */
weft_status run_audit(const struct run *run, weft_error *error);

/** Zeroed memory from the run's pool that starts a cache line, or NULL. */
void *run_array(struct run *run, size_t count, size_t size);

/** The number of a new record, or WEFT_NONE if memory ran out. It may move the others. */
uint32_t run_add_packet(struct run *run, struct packet packet);

static inline void run_free_packet(struct run *run, uint32_t packet)
{
    run->packets.items[packet].next = run->spare_packet;
    run->spare_packet = packet;
}

/** Makes room in a full list of the wheel. False if memory ran out. */
__attribute__((cold)) bool run_grow_list(struct run *run, arrivals *list);

/** `where` is a wheel_list(). */
static inline void run_post(struct run *run, uint32_t where, struct arrival arrival)
{
    arrivals *list = run->ahead[where];
    if (G_UNLIKELY(list->count == list->capacity) && !run_grow_list(run, list))
        return;
    list->items[list->count++] = arrival;
    run->in_flight++;
}

/** Whether an output's link can start a flit in this cycle. */
static inline bool run_link_is_free(const struct run *run, uint32_t output)
{
    return !run->transmitters[output].is_timed || run->idle_at[output] >> TICK_BITS <= run->now;
}

/** Has a link start a flit once it is idle, and no sooner than `delay` cycles from now. Returns
 * what that adds to the flit's wheel_list(). */
static inline uint32_t run_occupy_link(struct run *run, uint32_t output, unsigned delay)
{
    uint64_t start = MAX(run->idle_at[output], (run->now + delay) << TICK_BITS);
    run->idle_at[output] = start + run->transmitters[output].period;
    return (((run->idle_at[output] - 1) >> TICK_BITS) - run->now) * WHEEL_STRIDE;
}

/** Spends a credit and sends a flit, at most one a cycle from an output, on a link that is free.
 * `packet` is WEFT_NONE but for a head. From a router, the next cycle is the switch traversal. */
static inline void run_send_flit(struct run *run, uint32_t output, unsigned vc, uint32_t packet)
{
    struct transmitter *link = &run->transmitters[output];
    uint32_t later = G_LIKELY(!link->is_timed) ? 0 : run_occupy_link(run, output, 0);
    link->flits++;
    run->credits[output << run->simulator->vc_bits | vc]--;
    run_post(run, link->list + later, (struct arrival){link->target_vc | vc, packet});
}

/** Returns the credit for a flit that has left an input VC's buffer. */
static inline void run_send_credit(struct run *run, uint32_t input, unsigned vc)
{
    const struct receiver *link = &run->receivers[input];
    run_post(run, link->list, (struct arrival){link->feeder_vc | vc, WEFT_NONE});
}

/** Counts the hop by which a packet came to a router's input, if that was from another router. */
static inline void run_count_hop(struct run *run, uint32_t input, uint32_t packet)
{
    run->packets.items[packet].hops +=
        run->simulator->inputs[input].feeder < run->simulator->router_outputs;
}

/** Those of an output's `vcs` that are free and have at least `room` credits. */
static inline uint64_t run_open_vcs(const struct run *run, uint32_t output, uint64_t vcs,
                                    uint32_t room)
{
    vcs &= run->transmitters[output].free_vcs;
    const uint32_t *credits = &run->credits[output << run->simulator->vc_bits];
    FOR_EACH_VC (vc, room ? vcs : 0) {
        if (credits[vc] < room)
            vcs &= ~(UINT64_C(1) << vc);
    }
    return vcs;
}

/** The first of `vcs`, which is not empty, from `start` on and round the end. `start` is below 64.
 */
static inline unsigned round_robin(uint64_t vcs, unsigned start)
{
    uint64_t later = vcs & UINT64_MAX << start;
    return __builtin_ctzll(later ? later : vcs);
}

#endif
