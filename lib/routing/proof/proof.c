#include "routing/proof/proof.h"

#include "base/error.h"

void routing_proof_clear(routing_proof *proof)
{
    dependencies_destroy(proof->dependencies);
    pool_clear(&proof->memory);
    *proof = (routing_proof){0};
}

void verdict_set_loads(weft_verdict *verdict, const weft_network *network, const double *loads)
{
    double hops = 0;
    verdict->loads = loads;
    verdict->max_load = 0;
    for (uint32_t c = 0; c < network->channel_count; c++) {
        if (joins_routers(network, c)) {
            hops += loads[c];
            verdict->max_load = MAX(verdict->max_load, loads[c]);
        }
    }
    uint64_t arriving = verdict->pairs - verdict->unreachable;
    verdict->mean_hops = arriving ? hops / (double)arriving : 0;
}

bool proof_has_steady_vcs(const routing_proof *proof)
{
    const dependencies *graph = proof->dependencies;
    for (uint32_t hop = 0; hop < graph->network->channel_count * graph->vcs; hop++) {
        uint32_t position = 0, next;
        while ((next = dependencies_next(graph, hop, &position)) != WEFT_NONE) {
            if (next % graph->vcs != hop % graph->vcs)
                return false;
        }
    }
    return true;
}

weft_status proof_order(const routing_proof *proof, hop_list *order, weft_error *error)
{
    unsigned vcs = proof->dependencies->vcs;
    uint32_t count = proof->dependencies->network->channel_count * vcs;
    g_auto(pool) scratch = {0};
    uint32_t *ranks =
        proof->escape_ranks ? proof->escape_ranks : pool_new(&scratch, uint32_t, count);
    uint32_t *sorted = pool_new(&scratch, uint32_t, count);
    if (scratch.failed || !vector_reserve(order, count))
        return weft_out_of_memory(error);
    if (!proof->escape_ranks)
        TRY(dependencies_levels(proof->dependencies, ranks, error));
    sort_hops_by_level(ranks, count, sorted);
    for (uint32_t i = 0; i < count; i++) {
        if (ranks[sorted[i]])
            order->items[order->count++] = (weft_hop){sorted[i] / vcs, sorted[i] % vcs};
    }
    return WEFT_OK;
}
