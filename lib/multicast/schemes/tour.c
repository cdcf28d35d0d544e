#include "multicast/schemes/tour.h"

#include "base/error.h"

struct tour_search {
    struct tour *tour;
    uint32_t *depths;  /* by vertex: the hops from its root, plus one; NULL on a one-way network */
    uint32_t *tried;   /* by vertex: how many of its outputs */
    uint32_t *pending; /* a queue for the depths, and then a stack */
    uint32_t clock;
};

static void find_depths(struct tour_search *s, uint32_t root)
{
    const weft_network *network = s->tour->network;
    uint32_t count = 0;
    s->depths[s->pending[count++] = root] = 1;
    for (uint32_t i = 0; i < count; i++) {
        FOR_EACH_OUTPUT (c, network, s->pending[i]) {
            uint32_t to = network->channels[c].to;
            if (is_router(network, to) && !s->depths[to])
                s->depths[s->pending[count++] = to] = s->depths[s->pending[i]] + 1;
        }
    }
}

static void search_from(struct tour_search *s, uint32_t root)
{
    struct tour *tour = s->tour;
    const weft_network *network = tour->network;
    uint32_t count = 0;
    tour->entered[s->pending[count++] = root] = ++s->clock;
    while (count) {
        uint32_t at = s->pending[count - 1];
        if (s->tried[at] == out_degree(network, at)) {
            tour->left[at] = ++s->clock;
            count--;
            continue;
        }
        uint32_t to = network->channels[network->out_first[at] + s->tried[at]++].to;
        if (is_router(network, to) && !tour->entered[to] &&
            (!s->depths || s->depths[to] > s->depths[at]))
            tour->entered[s->pending[count++] = to] = ++s->clock;
    }
}

weft_status tour_find(const weft_network *network, pool *owner, struct tour *tour,
                      weft_error *error)
{
    uint32_t count = network->vertex_count;
    g_auto(pool) scratch = {0};
    *tour =
        (struct tour){network, pool_new(owner, uint32_t, count), pool_new(owner, uint32_t, count)};
    struct tour_search s = {tour};
    s.depths = network_is_two_way(network) ? pool_new(&scratch, uint32_t, count) : NULL;
    s.tried = pool_new(&scratch, uint32_t, count);
    s.pending = pool_new(&scratch, uint32_t, count);
    if (owner->failed || scratch.failed)
        return weft_out_of_memory(error);
    for (uint32_t root = 0; root < count; root++) {
        if (!is_router(network, root) || tour->entered[root])
            continue;
        if (s.depths)
            find_depths(&s, root);
        search_from(&s, root);
    }
    return WEFT_OK;
}
