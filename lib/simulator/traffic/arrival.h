/* A run needs only the routes that its packets take to arrive. These fail with WEFT_INFEASIBLE, and
 * name a pair, if one does not. They cost nothing where all of the table's routes arrive, and
 * otherwise a walk of the table for each destination. */
#ifndef WEFT_SIMULATOR_TRAFFIC_ARRIVAL_H
#define WEFT_SIMULATOR_TRAFFIC_ARRIVAL_H

#include "network/traffic/traffic.h"
#include "simulator/simulator.h"

weft_status require_demands_arrive(const weft_simulator *simulator, const demand_list *demands,
                                   weft_error *error);

/** From each of the first `senders` of these vertices to every other. */
weft_status require_all_arrive(const weft_simulator *simulator, const uint32_t *vertices,
                               size_t count, size_t senders, weft_error *error);

#endif
