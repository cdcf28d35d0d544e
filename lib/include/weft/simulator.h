/* A flit-level model of a network that routes by a table: its routers, links and endpoints.
 * simulation.h runs traffic through one. */
#ifndef WEFT_SIMULATOR_H
#define WEFT_SIMULATOR_H

#include <weft/multicast.h>
#include <weft/router.h>

/** Read-only, so threads may share it. Borrows its table, which must outlive it. */
typedef struct weft_simulator weft_simulator;

typedef weft_router_options weft_simulator_options;
typedef weft_router_spec weft_simulator_setup;
#define WEFT_SIMULATOR_OPTIONS_INIT WEFT_ROUTER_OPTIONS_INIT

/** WEFT_INFEASIBLE with fewer VCs than classes, with routes that do not arrive, or with a table
 * that may deadlock. Warns if the given buffers are shorter than a credit round trip. O(channels).
 */
WEFT_API weft_status weft_simulator_create(const weft_table *table,
                                           const weft_simulator_options *options,
                                           weft_simulator **simulator, weft_error *error);

WEFT_API void weft_simulator_destroy(weft_simulator *simulator);

WEFT_API const weft_simulator_setup *weft_simulator_get_setup(const weft_simulator *simulator);

/** A channel's bandwidth once the options are applied. It carries at most a flit a cycle. */
WEFT_API double weft_simulator_channel_gbps(const weft_simulator *simulator, uint32_t channel);

/** The energy to send a bit over a channel; NAN unless its cable or the options give one. */
WEFT_API double weft_simulator_channel_pj_per_bit(const weft_simulator *simulator,
                                                  uint32_t channel);

#endif
