#include "routing/engines/general.h"

static weft_status route_general(const weft_network *network, const weft_route_options *options,
                                 weft_table **table, weft_error *error)
{
    for (uint32_t c = 0; c < network->channel_count; c++) {
        if (joins_routers(network, c) && network->channels[c].reverse == WEFT_NONE)
            return route_one_way(network, options, table, error);
    }
    return route_two_way(network, options, table, error);
}

const struct engine general_engine = {
    .name = "general",
    .summary = "Balances any network, and cannot deadlock",
    .automatic = true,
    .spends_vcs = true,
    .route = route_general,
};
