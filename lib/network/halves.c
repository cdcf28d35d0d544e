#include "network/halves.h"

#include "base/error.h"
#include "solvers/partition.h"

#include <math.h>

/* Parallel and opposite channels are merged. */
weft_status routers_halve(const weft_network *network, struct keyed *routers, uint32_t count,
                          const uint32_t *places, const uint32_t *weights, weft_error *error)
{
    size_t most_arcs = 0;
    for (uint32_t i = 0; i < count; i++)
        most_arcs += incident_count(network, routers[i].value);
    g_auto(pool) memory = {0};
    uint32_t *first = pool_new(&memory, uint32_t, count + 1);
    uint32_t *neighbours = pool_new(&memory, uint32_t, most_arcs);
    int64_t *capacities = pool_new(&memory, int64_t, most_arcs);
    uint32_t *sizes = pool_new(&memory, uint32_t, count);
    uint32_t *last_arc = pool_new(&memory, uint32_t, count); /* to each, plus one */
    bool *side = pool_new(&memory, bool, count);
    if (memory.failed)
        return weft_out_of_memory(error);
    for (uint32_t i = 0, arcs = 0; i < count; i++) {
        uint32_t router = routers[i].value;
        for (uint32_t k = 0; k < incident_count(network, router); k++) {
            uint32_t c = incident_channel(network, router, k);
            uint32_t to = places[channel_other_end(network, c, router)];
            if (to == WEFT_NONE || to == i)
                continue;
            if (last_arc[to] <= first[i]) {
                neighbours[arcs++] = to;
                last_arc[to] = arcs;
            }
            capacities[last_arc[to] - 1] += (int64_t)ceil(channel_gbps(network, c));
        }
        sizes[i] = weights[router];
        first[i + 1] = arcs;
    }
    struct partition_graph graph = {count, first, neighbours, capacities, sizes};
    TRY(partition_in_two(&graph, 1, side, error));
    for (uint32_t i = 0; i < count; i++)
        routers[i].key = side[i];
    return WEFT_OK;
}
