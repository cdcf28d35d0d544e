#include "routing/engines/demands.h"

#include "base/error.h"
#include "network/traffic/traffic.h"

static uint32_t start_slot(const dense_table *table, uint32_t vertex)
{
    const source_list *from = &table->function.sources;
    uint32_t group = from->group_of[vertex];
    return group == WEFT_NONE ? WEFT_NONE : table->slot_of[from->groups[group].vertex];
}

weft_status demands_find(const dense_table *table, const weft_traffic *traffic, pool *owner,
                         struct demands *demands, weft_error *error)
{
    const weft_network *network = table->network;
    double endpoints = MAX(network->counts.endpoints, 2), mean = 0;
    *demands = (struct demands){0};
    BUILD_ADJACENCY (&demands->listed, network->vertex_count, owner) {
        for (size_t i = 0; traffic && i < traffic->demands.count; i++) {
            struct demand demand = traffic->demands.items[i];
            struct listed_demand listed = {start_slot(table, demand.source),
                                           demand.rate * (endpoints - 1)};
            if (demand.source != demand.destination && listed.slot != WEFT_NONE)
                adjacency_add(&demands->listed, demand.destination, listed);
        }
    }
    if (owner->failed)
        return weft_out_of_memory(error);
    for (uint32_t i = 0; i < demands->listed.first[network->vertex_count]; i++) {
        mean += demands->listed.items[i].pairs / (endpoints * (endpoints - 1));
        demands->heaviest = MAX(demands->heaviest, demands->listed.items[i].pairs);
    }
    demands->each_pair = traffic && mean > 0 ? traffic->spread : 1;
    demands->mean_pair = demands->each_pair + mean;
    return WEFT_OK;
}
