/* The options of the router spec. Each command takes the groups that apply to it. */
#ifndef WEFT_ANALYSIS_OPTIONS_ROUTER_H
#define WEFT_ANALYSIS_OPTIONS_ROUTER_H

#include "analysis/request/request.h"

extern const struct option router_options[]; /* --router, --buffer, --flit-bits, --clock, ... */
extern const struct option vc_options[];     /* --vcs, where it counts physical VCs */
extern const struct option delay_options[];  /* --router-delay */
extern const struct option pipeline_options[],
    allocator_options[];                        /* --switching, --lookahead, --unsafe, ... */
extern const struct option circuit_options[];   /* --routing */
extern const struct option port_options[];      /* --port */
extern const struct option shuffle_options[];   /* --senders, where it counts a unit's inputs */
extern const struct option synthesis_options[]; /* --synthesize, --liberty */
extern const struct option link_options[]; /* --link-gbps, --link-length, --equal, --budget, ... */

/** Reads whichever of those the command takes. */
weft_status read_router_options(const weft_request *call, weft_router_options *options,
                                weft_error *error);

/** Also refuses the options that the design's hardware has no use for. */
weft_status read_hardware_options(const weft_request *call, weft_router_options *options,
                                  weft_error *error);

/** As open_network(), but under --clock the links that state no bandwidth get a flit a cycle. */
weft_status open_clocked_network(const weft_request *call, int argument, weft_network **network,
                                 weft_error *error);

/** Reads a time, as cycles or with a unit. Leaves `ns` alone if the option was not given. */
weft_status read_nanoseconds(const weft_request *call, const char *name, double clock_ghz,
                             double *ns, weft_error *error);

/** The same, rounded up to whole cycles. */
weft_status read_cycles(const weft_request *call, const char *name, double clock_ghz,
                        uint64_t *cycles, weft_error *error);

/** Sets the link figures of `options`. Under --equal that takes a search, whose result is stored in
 * `budget`; else that is NULL. Of several bandwidths, the caller sets one in `options` first. */
weft_status read_link_options(const weft_request *call, const weft_network *network,
                              weft_simulator_options *options, weft_budget **budget,
                              weft_error *error);

#endif
