/* A large run, divided into regions that threads can simulate at the same time.
 *
 * Each region is a run of its own for some of the vertices, with its own clock, wheel, packets,
 * lists of work and random stream. It shares the arrays that go by port or by endpoint with the
 * whole run, and touches only its own vertices' part of them.
 *
 * Nothing crosses a border in fewer cycles than a window has. So the regions simulate a window
 * without regard to each other, and before the next each collects what the others sent it, in the
 * order of their numbers. The regions depend only on the network, and so do the results. */
#ifndef WEFT_SIMULATOR_ENGINE_REGIONS_H
#define WEFT_SIMULATOR_ENGINE_REGIONS_H

#include "simulator/engine/run.h"

/** How many regions a run has if its workload is open-loop. With 1 it is not divided. */
uint32_t regions_wanted(const weft_simulator *simulator);

/** Divides a run that has not begun, and sets run->division. False if memory ran out. O(V + E). */
bool division_create(struct run *run, uint64_t seed);
void division_destroy(struct run *run);

/** As run_advance(). */
enum run_end division_advance(struct run *run, uint64_t until);

/** Sends on what a region has put on its borders in this cycle. */
void region_export(struct run *run, const arrivals *flits, const arrivals *credits);

/** Puts whatever is between two regions on the wheel of the second, as the next window would. */
void division_settle(const struct run *run);

/** A run's regions in turn, and then NULL. One that is not divided is its own only region. */
const struct run *run_region(const struct run *run, uint32_t index);

/** The region that has a vertex, of a run or of the run that a region belongs to. */
struct run *run_region_of(const struct run *run, uint32_t vertex);

/** Has run_post() count from the cycle `now`. */
static inline void run_face_wheel(struct run *run)
{
    run->ahead = &run->ring[run->now * WHEEL_STRIDE & run->wheel_mask];
}

/* These two are in run.c, for regions.c. */

/** Gives a run or a region its wheel and its random stream. False if memory ran out. */
bool run_prepare(struct run *run, uint64_t seed, uint32_t region);

/** Simulates the cycle `now` of a region, or of a run that is not divided. */
void run_cycle(struct run *run);

#endif
