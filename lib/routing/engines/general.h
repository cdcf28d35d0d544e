/* The two halves of the general engine. */
#ifndef WEFT_ROUTING_ENGINES_GENERAL_H
#define WEFT_ROUTING_ENGINES_GENERAL_H

#include "routing/engines/engine.h"

weft_status route_two_way(const weft_network *network, const weft_route_options *options,
                          weft_table **table, weft_error *error);
weft_status route_one_way(const weft_network *network, const weft_route_options *options,
                          weft_table **table, weft_error *error);

#endif
