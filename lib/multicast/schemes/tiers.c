#include "multicast/schemes/tiers.h"

#include "base/error.h"
#include "base/sets.h"
#include "multicast/schemes/up_down.h"
#include "network/levels.h"

static weft_status sort_routers(const weft_network *network, const uint32_t *ranks,
                                ranked_vertices *routers, weft_error *error)
{
    for (uint32_t v = 0; v < network->vertex_count; v++) {
        if (is_router(network, v) && !vector_push(routers, (struct ranked_vertex){ranks[v], v}))
            return weft_out_of_memory(error);
    }
    sort_by_rank(routers);
    return WEFT_OK;
}

static uint32_t earliest_neighbour(const weft_network *network, const uint32_t *rank,
                                   uint32_t router)
{
    uint32_t best = router;
    FOR_EACH_OUTPUT (channel, network, router) {
        if (rank[network->channels[channel].to] < rank[best])
            best = network->channels[channel].to;
    }
    return best;
}

/* Puts every endpoint below its island's root, by lifting the way to each that is not. */
static weft_status lift_routers(const weft_network *network, uint32_t top, uint32_t *tier,
                                weft_error *error)
{
    g_auto(pool) scratch = {0};
    AUTO_VECTOR ranked_vertices routers = {0};
    struct up_down order;
    bool *under = pool_new(&scratch, bool, network->vertex_count);
    TRY(up_down_find(network, &scratch, &order, error));
    TRY(sort_routers(network, tier, &routers, error));
    for (size_t i = routers.count; i-- > 0;) {
        uint32_t router = routers.items[i].vertex;
        under[router] = order.root[router] == router;
        FOR_EACH_OUTPUT (channel, network, router) {
            uint32_t to = network->channels[channel].to;
            under[router] |= under[to] && tier[to] > tier[router];
        }
    }
    for (size_t i = 0; i < routers.count; i++) {
        uint32_t at = routers.items[i].vertex;
        if (under[at] || !serves_endpoint(network, at))
            continue;
        while (at = earliest_neighbour(network, order.rank, at), tier[at] <= top)
            tier[at] = top + routers.count - order.rank[at];
    }
    return WEFT_OK;
}

/* Joins the routers of one tier to the sets below, and gives each set that has grown a new token. A
 * set is named by one of its highest routers, whose token is therefore the set's. */
static void add_tier(const weft_network *network, const struct ranked_vertex *routers, size_t count,
                     uint32_t *sets, struct tiers *tiers)
{
    for (size_t i = 0; i < count; i++) {
        uint32_t router = routers[i].vertex;
        FOR_EACH_OUTPUT (channel, network, router) {
            uint32_t to = network->channels[channel].to;
            if (is_router(network, to) && tiers->of[to] <= tiers->of[router])
                sets[set_find(sets, to)] = set_find(sets, router);
        }
    }
    for (size_t i = 0; i < count; i++) {
        uint32_t *token = &tiers->token_of[set_find(sets, routers[i].vertex)];
        if (*token == WEFT_NONE)
            *token = tiers->token_count++;
        tiers->token_of[routers[i].vertex] = *token;
    }
}

/* Makes a new router's token the parent of the highest earlier token of each lower neighbour. */
static void adopt_tokens(const weft_network *network, uint32_t router, struct tiers *tiers)
{
    FOR_EACH_OUTPUT (channel, network, router) {
        uint32_t to = network->channels[channel].to;
        if (!is_router(network, to) || tiers->of[to] >= tiers->of[router])
            continue;
        uint32_t token = tiers->token_of[to];
        while (tiers->parents[token] != WEFT_NONE)
            token = tiers->parents[token];
        if (token != tiers->token_of[router])
            tiers->parents[token] = tiers->token_of[router];
    }
}

static weft_status find_tokens(const weft_network *network, struct tiers *tiers, weft_error *error)
{
    g_auto(pool) scratch = {0};
    AUTO_VECTOR ranked_vertices routers = {0};
    uint32_t *sets = pool_new(&scratch, uint32_t, network->vertex_count);
    if (!sets)
        return weft_out_of_memory(error);
    TRY(sort_routers(network, tiers->of, &routers, error));
    for (uint32_t v = 0; v < network->vertex_count; v++) {
        sets[v] = v;
        tiers->token_of[v] = tiers->parents[v] = WEFT_NONE;
    }
    for (size_t first = 0, end = 0; first < routers.count; first = end) {
        while (end < routers.count && routers.items[end].rank == routers.items[first].rank)
            end++;
        add_tier(network, routers.items + first, end - first, sets, tiers);
        for (size_t i = first; i < end; i++)
            adopt_tokens(network, routers.items[i].vertex, tiers);
    }
    return WEFT_OK;
}

weft_status tiers_find(const weft_network *network, pool *owner, struct tiers *tiers,
                       weft_error *error)
{
    struct tree_levels levels;
    *tiers = (struct tiers){0};
    TRY(tree_levels_find(network, owner, &levels, error));
    if (!levels.height || !network_is_two_way(network))
        return WEFT_OK;
    *tiers = (struct tiers){
        .of = levels.of,
        .token_of = pool_new(owner, uint32_t, network->vertex_count),
        .parents = pool_new(owner, uint32_t, network->vertex_count),
    };
    if (owner->failed)
        return weft_out_of_memory(error);
    for (uint32_t v = 0; v < network->vertex_count; v++)
        tiers->of[v] = is_router(network, v) ? levels.of[v] + 1 : 0;
    TRY(lift_routers(network, levels.height + 1, tiers->of, error));
    BUILD_ADJACENCY (&tiers->ways_up, network->vertex_count, owner) {
        for (uint32_t c = 0; c < network->channel_count; c++) {
            if (tiers->of[network->channels[c].to] > tiers->of[network->channels[c].from])
                adjacency_add(&tiers->ways_up, network->channels[c].from, c);
        }
    }
    return owner->failed ? weft_out_of_memory(error) : find_tokens(network, tiers, error);
}
