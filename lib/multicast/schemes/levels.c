#include "multicast/schemes/levels.h"

#include "base/error.h"
#include "multicast/plan.h"
#include "routing/proof/dependencies.h"

weft_status levels_find(const weft_table *table, pool *owner, struct hop_levels *levels,
                        weft_error *error)
{
    const weft_network *network = table->network;
    unsigned vcs = unicast_vcs(table), stride = table->proof.dependencies->vcs;
    g_auto(pool) scratch = {0};
    uint32_t *chains = pool_new(&scratch, uint32_t, (size_t)network->channel_count * stride);
    *levels =
        (struct hop_levels){vcs, pool_new(owner, uint32_t, (size_t)network->channel_count * vcs)};
    if (!chains || !levels->of)
        return weft_out_of_memory(error);
    TRY(dependencies_levels(table->proof.dependencies, chains, error));
    for (uint32_t c = 0; c < network->channel_count; c++) {
        bool to_host = is_router(network, network->channels[c].from) && !joins_routers(network, c);
        for (unsigned vc = 0; vc < vcs; vc++)
            levels->of[(size_t)c * vcs + vc] =
                to_host ? LEVEL_TO_HOST : LEVEL_FROM_HOST + chains[(size_t)c * stride + vc];
    }
    return WEFT_OK;
}

uint32_t level_below(const struct hop_levels *levels, uint32_t channel, uint32_t bound)
{
    uint32_t best = LEVEL_SOURCE;
    for (weft_hop hop = {channel, 0}; hop.vc < levels->vcs; hop.vc++) {
        if (hop_level(levels, hop) < bound)
            best = MAX(best, hop_level(levels, hop));
    }
    return best;
}

weft_hop hop_above(const struct hop_levels *levels, uint32_t channel, uint32_t level)
{
    weft_hop best = {channel, 0};
    uint32_t lowest = LEVEL_NEVER;
    for (weft_hop hop = best; hop.vc < levels->vcs; hop.vc++) {
        if (hop_level(levels, hop) > level && hop_level(levels, hop) < lowest) {
            best = hop;
            lowest = hop_level(levels, hop);
        }
    }
    return best;
}
