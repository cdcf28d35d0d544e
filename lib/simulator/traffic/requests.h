/* An offer whose packets are requests: the settings of their replies, and what both kinds load. */
#ifndef WEFT_SIMULATOR_TRAFFIC_REQUESTS_H
#define WEFT_SIMULATOR_TRAFFIC_REQUESTS_H

#include "simulator/traffic/offer.h"

/** offer_create() for a table with a protocol. It also fills in `setup`, checks that requests and
 * replies arrive, and finds the bound that both together set. */
weft_status offer_requests(const weft_simulator *simulator, const weft_simulation_options *options,
                           struct offer **made, weft_exchange_setup *setup, weft_error *error);

#endif
