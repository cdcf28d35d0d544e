/* More points where the curve of latency against load turns upward. */
#ifndef WEFT_SIMULATOR_MEASUREMENT_KNEE_H
#define WEFT_SIMULATOR_MEASUREMENT_KNEE_H

#include <weft/weft.h>

/** Adds up to 8 runs to what weft_simulate() made of these options: higher loads if all were
 * stable, and then loads between the highest that is stable and the next. The points end up in
 * order of load. */
weft_status simulation_approach_knee(const weft_simulator *simulator,
                                     const weft_simulation_options *options,
                                     weft_simulation *simulation, weft_error *error);

#endif
