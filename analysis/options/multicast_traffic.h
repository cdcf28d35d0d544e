/* The options that add multicasts to a simulation. */
#ifndef WEFT_ANALYSIS_OPTIONS_MULTICAST_TRAFFIC_H
#define WEFT_ANALYSIS_OPTIONS_MULTICAST_TRAFFIC_H

#include "analysis/request/request.h"

extern const struct option
    multicast_traffic_options[];                     /* --multicast-size, --multicast-rate, ... */
extern const struct option multicast_cost_options[]; /* --startup, --receive, --header */

/** Whether --groups or --multicast-size was given. */
bool has_multicasts(const weft_request *call);

/** Fails if the multicast options do not go together. */
weft_status check_multicast_options(const weft_request *call, weft_error *error);

/** Turns multicasts on, with the rate and the costs given. Times follow the simulator's clock. */
weft_status read_multicast_costs(const weft_request *call, const weft_simulator *simulator,
                                 weft_simulation_options *options, weft_error *error);

#endif
