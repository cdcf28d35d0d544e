/* The baseline: balanced shortest paths on one VC, with no thought for deadlock. */
#include "base/error.h"
#include "routing/engines/balance.h"
#include "routing/engines/engine.h"

static weft_status route_shortest(const weft_network *network, const weft_route_options *options,
                                  weft_table **table, weft_error *error)
{
    struct balance_job job = {.traffic = options->traffic, .shortest = true};
    TRY(balance_routes(network, &job, options->context, table, error));
    (*table)->reason = g_strdup("a baseline: shortest paths on one VC, which may deadlock");
    return WEFT_OK;
}

const struct engine shortest_engine = {
    .name = "shortest",
    .summary = "A baseline: shortest paths on one VC, which may deadlock",
    .route = route_shortest,
};
