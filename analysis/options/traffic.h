/* The options that give a simulation its traffic, its multicasts, its loads and its length. */
#ifndef WEFT_ANALYSIS_OPTIONS_TRAFFIC_H
#define WEFT_ANALYSIS_OPTIONS_TRAFFIC_H

#include "analysis/request/request.h"

/** By themselves, for a command whose messages are not worms. */
#define MESSAGE_COST_OPTIONS                                                                       \
    {"startup", WEFT_OPTION_TEXT, "TIME",                                                          \
     "Software's time to start a message, in cycles or as 2us (default 500ns; on a chip, 4)",      \
     .dimension = DIMENSION_TIME},                                                                 \
    {                                                                                              \
        "receive", WEFT_OPTION_TEXT, "TIME",                                                       \
            "Software's time to receive a message that it acts on (default 500ns; on a chip, 4)",  \
            .dimension = DIMENSION_TIME                                                            \
    }

extern const struct option load_options[];              /* --load, --traffic, --cycles, ... */
extern const struct option exchange_options[];          /* --reply-packet, --outstanding, ... */
extern const struct option search_options[];            /* --saturation */
extern const struct option multicast_traffic_options[]; /* --multicast-size, --classes, ... */
extern const struct option multicast_cost_options[];    /* --startup, --receive, --header */

/** Appends the loads in a list such as "0.05, 0.1:0.5:0.1, 60%". A load of 0 needs `from_zero`. */
weft_status parse_loads(const char *list, bool from_zero, GArray *loads, weft_error *error);

/** Whether --groups or --multicast-size was given. */
bool has_multicasts(const weft_request *call);

/** Fails if the multicast options do not go together. */
weft_status check_multicast_options(const weft_request *call, weft_error *error);

/** Turns multicasts on, with the rate and the costs given. Times follow the simulator's clock. */
weft_status read_multicast_costs(const weft_request *call, const weft_simulator *simulator,
                                 weft_simulation_options *options, weft_error *error);

#endif
