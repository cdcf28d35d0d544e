/* What the simulations of a collective in hardware and in software share: the members' entries and
 * exits, and their data. An episode is one of the operations that run back to back, and members go
 * by rank, which is their order by endpoint, starting from a broadcast's source. */
#ifndef WEFT_SIMULATOR_COLLECTIVES_COLLECTIVE_H
#define WEFT_SIMULATOR_COLLECTIVES_COLLECTIVE_H

#include "base/random.h"
#include "multicast/collectives/collective.h"
#include "simulator/collectives/background.h"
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
    background_traffic *background; /* NULL on an idle network, as is the meter */
    struct meter *meter;
    struct run *run;
    uint64_t start;    /* the cycle from which the members are free */
    uint64_t patience; /* unless 0, the cycles after `start` at which to give up */
    bool gave_up;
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

static inline bool episodes_are_over(const struct episodes *episodes)
{
    return episodes->exits == (uint64_t)episodes->members * episodes->repeat;
}

/** Owns a run, in one of two ways. Start it as {0}. */
typedef struct episode_run {
    struct run *idle;
    struct meter meter;
} episode_run;

void episode_run_clear(episode_run *running);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(episode_run, episode_run_clear)

/** Makes a run of the collective's workload and any background, and sets `run` and `start`. */
weft_status episodes_start(struct episodes *episodes, struct workload *workload,
                           episode_run *running, weft_error *error);

/** Once the members have entered, runs until they have left the last episode or `patience` is
 * spent, and audits the run. WEFT_INFEASIBLE if packets deadlock, as they can under an unsafe
 * table. */
weft_status episodes_finish(struct episodes *episodes, episode_run *running, weft_error *error);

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

/** Runs all episodes as messages, and counts those. */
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
