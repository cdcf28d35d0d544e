/* Circuits: VCs that are set aside for a whole run, beside those that packets use.
 *
 * A circuit is one link long. It has a buffer and credits like any VC of that link, but its flits
 * are bare words, which need no route and no VC allocation. A flit spends as many cycles in a
 * router as a head does.
 *
 * Circuits share two things with packets: the link, and the input of the switch at its far end.
 * Each of these serves one flit a cycle at most. Packets and circuits take turns there, either may
 * use a turn that the other leaves, and the circuits go round among themselves. So a cycle serves
 * the circuits twice: before the packets at the ports where it is their turn, and after them at the
 * ports that are still free. With a speed-up a router's outputs have queues, which circuits join.
 */
#ifndef WEFT_SIMULATOR_ENGINE_CIRCUITS_H
#define WEFT_SIMULATOR_ENGINE_CIRCUITS_H

#include "simulator/engine/run.h"

/** What sets circuits aside and moves words through them: a struct that starts with this one. Its
 * functions are called in the cycle of the event. */
struct circuit_user {
    /** A circuit_read() is done. It may write, but not read. */
    void (*has_read)(struct circuit_user *user, uint32_t circuit, uint64_t word);
    /** A circuit_write() is done. It may neither read nor write. */
    void (*has_written)(struct circuit_user *user, uint32_t circuit);
    /** An alarm rings, before anything moves. */
    void (*wake)(struct circuit_user *user, uint32_t subject);
    const uint32_t *outputs; /* by circuit: its link */
    uint32_t count;          /* below MAX_SIMULATED_VCS */
    uint64_t most_flits;     /* that any of them will carry */
};

/** Takes the next word from a circuit's buffer, as soon as it is there and has won its input. */
void circuit_read(struct run *run, uint32_t circuit);

/** Sends a word, as soon as it has a credit and has won its link. */
void circuit_write(struct run *run, uint32_t circuit, uint64_t word);

void circuits_set_alarm(struct run *run, uint64_t cycle, uint32_t subject);

/* The rest is for the engine and the routers. */

/** Sets run->circuits for the workload's, before the routers are made. False if memory ran out. */
bool circuits_create(struct run *run);
void circuits_destroy(struct run *run);

/** The most cycles that a flit or a credit is on the wheel of a run with circuits. */
uint32_t circuits_longest_flight(const weft_simulator *simulator);

void circuits_before_packets(struct run *run, const arrivals *flits, const arrivals *credits);
void circuits_after_packets(struct run *run);

/** The first cycle in which something may move though nothing arrives, or NEVER. */
uint64_t circuits_next_cycle(const struct run *run);

/** Whether each circuit's credits, flits, and `in_flight`, which is laid out as run->credits, add
 * up to its buffer. */
bool circuits_balance(const struct run *run, const uint32_t *in_flight);

bool circuits_leave_input(const struct run *run, uint32_t input);

/** A router asks this when a packet is about to use an input of its switch. False if a circuit has
 * that in this cycle. */
static inline bool run_claim_input(const struct run *run, uint32_t input)
{
    return G_LIKELY(!run->circuits) || circuits_leave_input(run, input);
}

#endif
