/* A router's part in a detour: drawing the intermediate, choosing by UGAL, and changing legs. */
#ifndef WEFT_SIMULATOR_ENGINE_DETOUR_CHOICE_H
#define WEFT_SIMULATOR_ENGINE_DETOUR_CHOICE_H

#include "simulator/engine/next_hop.h"

/* These are ways_on_arrival() and ways_from_input() for a table with detours. */

struct ways detour_ways_on_arrival(struct run *run, uint32_t input_vc, struct packet *packet);
struct ways detour_ways(const weft_simulator *simulator, uint32_t input_vc,
                        const struct packet *packet);

#endif
