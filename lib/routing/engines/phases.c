#include "routing/engines/phases.h"

#include "base/error.h"
#include "network/components.h"
#include "routing/engines/adjacency_order.h"

enum {
    INWARD = 1,
    OUTWARD = 2,
    UNUSABLE = 4,
    DISJOINT_ATTEMPTS = 16,
};

typedef struct phase_plan {
    const weft_network *network;
    struct random random;
    uint32_t *component_of;
    uint32_t *roots; /* by component; WEFT_NONE if it is no router's */
    uint32_t *queue;
    uint32_t *inward_ranks, *outward_ranks;
    bool *reserved; /* by channel: in the outward tree */
} phase_plan;

static bool is_internal(const phase_plan *p, uint32_t channel)
{
    const struct channel *c = &p->network->channels[channel];
    return p->component_of[c->from] == p->component_of[c->to];
}

static void choose_roots(phase_plan *p)
{
    uint32_t vertices = p->network->vertex_count;
    memset(p->roots, 0xff, vertices * sizeof *p->roots);
    for (uint32_t v = 0; v < vertices; v++)
        p->queue[v] = v;
    random_shuffle(&p->random, p->queue, vertices, vertices);
    for (uint32_t i = 0; i < vertices; i++) {
        if (is_router(p->network, p->queue[i]))
            p->roots[p->component_of[p->queue[i]]] = p->queue[i];
    }
}

static uint32_t enqueue_roots(phase_plan *p, uint32_t *ranks)
{
    uint32_t count = 0;
    memset(ranks, 0xff, p->network->vertex_count * sizeof *ranks);
    for (uint32_t component = 0; component < p->network->vertex_count; component++) {
        if (p->roots[component] != WEFT_NONE)
            p->queue[ranks[p->roots[component]] = count++] = p->roots[component];
    }
    return count;
}

/* The last channel by which a vertex could still lead inward. */
static bool is_last_way_in(const phase_plan *p, uint32_t channel)
{
    uint32_t vertex = p->network->channels[channel].from;
    if (p->roots[p->component_of[vertex]] == vertex)
        return false;
    FOR_EACH_OUTPUT (c, p->network, vertex) {
        if (c != channel && is_internal(p, c) && !p->reserved[c])
            return false;
    }
    return true;
}

/* Breadth-first from the roots, reserving the tree. Returns whether it reached every router. */
static bool rank_outward(phase_plan *p)
{
    const weft_network *network = p->network;
    uint32_t count = enqueue_roots(p, p->outward_ranks);
    memset(p->reserved, 0, network->channel_count);
    for (uint32_t head = 0; head < count; head++) {
        uint32_t vertex = p->queue[head], degree = out_degree(network, vertex);
        uint32_t turn = degree ? random_below(&p->random, degree) : 0;
        for (uint32_t i = 0; i < degree; i++) {
            uint32_t c = network->out_first[vertex] + (i + turn) % degree;
            uint32_t next = network->channels[c].to;
            if (!is_internal(p, c) || p->outward_ranks[next] != WEFT_NONE || is_last_way_in(p, c))
                continue;
            p->reserved[c] = true;
            p->queue[p->outward_ranks[next] = count++] = next;
        }
    }
    return count == network->counts.routers;
}

/* The same against the channels, passing over the reserved ones. */
static bool rank_inward(phase_plan *p)
{
    const weft_network *network = p->network;
    uint32_t count = enqueue_roots(p, p->inward_ranks);
    for (uint32_t head = 0; head < count; head++) {
        uint32_t vertex = p->queue[head];
        for (uint32_t i = network->in_first[vertex]; i < network->in_first[vertex + 1]; i++) {
            uint32_t c = network->in_channels[i], before = network->channels[c].from;
            if (is_internal(p, c) && !p->reserved[c] && p->inward_ranks[before] == WEFT_NONE)
                p->queue[p->inward_ranks[before] = count++] = before;
        }
    }
    return count == network->counts.routers;
}

static unsigned directions_of(const phase_plan *p, uint32_t channel)
{
    const struct channel *c = &p->network->channels[channel];
    return (p->inward_ranks[c->to] < p->inward_ranks[c->from] ? INWARD : 0) |
           (p->outward_ranks[c->to] > p->outward_ranks[c->from] ? OUTWARD : 0);
}

/* The channels that lead to earlier routers are the VC's first phase, and the rest its second. */
static void add_vc(const phase_plan *p, adjacency_order *order, unsigned vc, uint16_t *phases)
{
    const weft_network *network = p->network;
    adjacency_order_restart(order);
    for (uint32_t component = 0; component < network->vertex_count; component++) {
        if (p->roots[component] != WEFT_NONE)
            adjacency_order_grow(order, p->roots[component]);
    }
    for (uint32_t c = 0; c < network->channel_count; c++) {
        bool later =
            order->ranks[network->channels[c].to] > order->ranks[network->channels[c].from];
        phases[c] |= is_internal(p, c) ? 1U << (vc * PHASES_IN_A_VC + later) : 0;
    }
}

/* Phases that need only one VC. A channel that neither can use is put in a third. */
static bool find_disjoint_phases(phase_plan *p, uint16_t *phases)
{
    bool found = false;
    for (int attempt = 0; !found && attempt < DISJOINT_ATTEMPTS; attempt++) {
        choose_roots(p);
        found = rank_outward(p) && rank_inward(p);
    }
    for (uint32_t c = 0; found && c < p->network->channel_count; c++) {
        unsigned directions = p->reserved[c] ? OUTWARD : directions_of(p, c);
        if (is_internal(p, c))
            phases[c] = directions & INWARD ? INWARD : directions ? OUTWARD : UNUSABLE;
    }
    return found;
}

/* With several VCs, each has an order of the routers, in turn toward a root and away from it, and a
 * phase for each direction along that order. */
weft_status plan_phases(const weft_network *network, uint64_t seed, unsigned *vcs, uint16_t *phases,
                        weft_error *error)
{
    g_auto(pool) scratch = {0};
    phase_plan p = {network, {seed}};
    p.component_of = pool_new(&scratch, uint32_t, network->vertex_count);
    p.roots = pool_new(&scratch, uint32_t, network->vertex_count);
    p.queue = pool_new(&scratch, uint32_t, network->vertex_count);
    p.inward_ranks = pool_new(&scratch, uint32_t, network->vertex_count);
    p.outward_ranks = pool_new(&scratch, uint32_t, network->vertex_count);
    p.reserved = pool_new(&scratch, bool, network->channel_count);
    adjacency_order order = adjacency_order_create(network, &scratch);
    if (scratch.failed)
        return weft_out_of_memory(error);
    TRY(router_components(network, true, p.component_of, error));
    if (*vcs <= 1 && find_disjoint_phases(&p, phases)) {
        *vcs = 1;
        return WEFT_OK;
    }
    if (*vcs == 1)
        return weft_fail(error, WEFT_INFEASIBLE,
                         "the general engine needs 2 VCs on this one-way network");
    *vcs = MAX(*vcs, 2);
    p.random = (struct random){seed};
    order.component_of = p.component_of;
    for (unsigned vc = 0; vc < *vcs; vc++) {
        order.inward = vc % 2 == 0;
        if (order.inward)
            choose_roots(&p);
        add_vc(&p, &order, vc, phases);
    }
    return WEFT_OK;
}
