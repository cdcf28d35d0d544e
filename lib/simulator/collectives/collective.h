/* What the simulations of a collective in hardware and in software share: the members' entries and
 * exits, and their data. An episode is one of the operations that run back to back, and members go
 * by rank, which is their order by endpoint, starting from a broadcast's source. */
#ifndef WEFT_SIMULATOR_COLLECTIVES_COLLECTIVE_H
#define WEFT_SIMULATOR_COLLECTIVES_COLLECTIVE_H

#include "base/random.h"
#include "multicast/collectives/collective.h"
#include "simulator/simulator.h"
#include "workload/schedules/patterns.h"

/** One member's part in one episode. `result` has a word for each flit. */
struct member_episode {
    const char *algorithm;
    uint32_t episode, rank;
    uint64_t entered, left;
    const uint64_t *result;
};

struct episode_listener {
    void (*listen)(struct episode_listener *listener, const struct member_episode *part);
};

struct episode {
    uint64_t last_entry, first_exit, last_exit;
};

struct episodes {
    const weft_collective *plan;
    const weft_simulator *simulator;
    const weft_context *context;
    struct episode_listener *listener; /* may be NULL */
    uint32_t members, flits, repeat;
    uint64_t skew, call, write, poll, send, receive; /* cycles */
    uint32_t *vertices;                              /* by rank */
    uint32_t *ranks;                                 /* by vertex */
    uint64_t *results;                               /* what is right, by episode and word */

    /* Of the simulation at hand. */
    const char *algorithm;
    struct episode *list;
    uint64_t *entries; /* by rank: the latest */
    uint64_t exits, wrong_results;
};

/** The word that a member brings. Sums wrap at 64 bits. */
static inline uint64_t contribution(uint32_t rank, uint32_t episode, uint32_t word)
{
    return random_next(&(struct random){(uint64_t)rank << 36 ^ (uint64_t)episode << 18 ^ word});
}

/** A member that is free from cycle `free` computes, enters, and pays for the call. Returns the
 * cycle in which it can begin. */
uint64_t episodes_enter(struct episodes *episodes, uint32_t rank, uint32_t episode, uint64_t free);

void episodes_leave(struct episodes *episodes, uint32_t rank, uint32_t episode, uint64_t cycle,
                    const uint64_t *result);

/** Reports progress, and returns false if the work should stop. */
bool episodes_progress(const struct episodes *episodes);

/** Runs all episodes in the routers' combining units. */
weft_status collective_run_hardware(struct episodes *episodes, weft_error *error);

struct software_algorithm {
    weft_info info;
    unsigned operations; /* a bit for each that it performs */
    const struct pattern *pattern;
};

enum {
    SOFTWARE_ALGORITHMS = 4
};

extern const struct software_algorithm software_algorithms[SOFTWARE_ALGORITHMS];

static inline struct pattern_size episodes_size(const struct episodes *episodes)
{
    return (struct pattern_size){episodes->plan->operation, episodes->members};
}

/** Runs all episodes as messages through the flit simulator, and counts those. WEFT_INFEASIBLE if
 * they deadlock, as they can under an unsafe table. */
weft_status collective_run_software(struct episodes *episodes,
                                    const struct software_algorithm *algorithm, uint64_t *messages,
                                    weft_error *error);

/** weft_collective_simulate(), with a listener that is told of each member's part in each episode.
 */
weft_status collective_simulate(const weft_collective *plan, const weft_simulator *simulator,
                                const weft_collective_timing_options *options,
                                struct episode_listener *listener, weft_collective_timing **timing,
                                weft_error *error);

#endif
