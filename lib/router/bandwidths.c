/* Giving a network the bandwidths that a clock implies. */
#include "base/error.h"
#include "network/builder.h"
#include "network/cable.h"
#include "router/spec.h"

weft_status weft_network_state_bandwidths(const weft_network *network,
                                          const weft_router_options *options, weft_network **stated,
                                          weft_error *error)
{
    weft_router_options given = options ? *options : (weft_router_options)WEFT_ROUTER_OPTIONS_INIT;
    weft_router_spec spec;
    TRY(router_spec_fill(network, &given, &(struct router_needs){0}, &spec, error));
    TRY(cable_check_gbps(spec.unstated_gbps, error));
    g_autoptr(network_builder) builder = builder_create(network->name, given.context);
    TRY(builder_add_network(builder, network, NULL, NULL, error));
    TRY(builder_freeze(builder, stated, error));
    for (uint32_t i = 0; i < network->cable_count; i++) {
        struct cable *cable = &(*stated)->cables[i];
        cable->gbps = cable->gbps_stated ? cable->gbps : spec.unstated_gbps;
        cable->gbps_stated = true;
    }
    return WEFT_OK;
}
