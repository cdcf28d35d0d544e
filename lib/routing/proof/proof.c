#include "routing/proof/proof.h"

#include "base/error.h"

void routing_proof_clear(routing_proof *proof)
{
    dependencies_destroy(proof->dependencies);
    g_free(proof->escape_ranks);
    pool_clear(&proof->memory);
    *proof = (routing_proof){0};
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

struct hop_ranks {
    const uint32_t *ranks;
    unsigned vcs;
};

static gint compare_ranks(gconstpointer left, gconstpointer right, gpointer data)
{
    const struct hop_ranks *by = data;
    const weft_hop *x = left, *y = right;
    uint32_t a = by->ranks[x->channel * by->vcs + x->vc],
             b = by->ranks[y->channel * by->vcs + y->vc];
    return (a > b) - (a < b);
}

weft_status proof_order(const routing_proof *proof, hop_list *order, weft_error *error)
{
    unsigned vcs = proof->dependencies->vcs;
    uint32_t count = proof->dependencies->network->channel_count * vcs;
    g_auto(pool) scratch = {0};
    uint32_t *ranks =
        proof->escape_ranks ? proof->escape_ranks : pool_new(&scratch, uint32_t, count);
    if (scratch.failed || !vector_reserve(order, count))
        return weft_out_of_memory(error);
    if (!proof->escape_ranks)
        TRY(dependencies_levels(proof->dependencies, ranks, error));
    for (uint32_t hop = 0; hop < count; hop++) {
        if (ranks[hop])
            order->items[order->count++] = (weft_hop){hop / vcs, hop % vcs};
    }
    g_qsort_with_data(order->items, (gint)order->count, sizeof *order->items, compare_ranks,
                      &(struct hop_ranks){ranks, vcs});
    return WEFT_OK;
}
