#include "routing/engines/orders.h"

#include "base/context.h"
#include "base/error.h"
#include "routing/engines/adjacency_order.h"
#include "routing/engines/engine.h"

enum {
    WORD_BITS = 64,
    MOST_WORDS = 4,
    TRIES_FOR_EACH_ORDER = 48,
    WORK_OF_ORDERING = 16, /* for each channel, in steps of count_hops() */
};

/* The search may take this many steps, or as many as a round of routing. */
static const double least_work = 4e6;

/* A bit for each of 64 destinations: those within so many hops, by a route of this kind. */
struct reach {
    uint64_t all_down, legal;
};

struct router_arc {
    uint32_t from, to, channel; /* the ends by their place among the routers */
};

struct order_search {
    const weft_network *network;
    struct router_orders *orders;
    adjacency_order growing;
    struct random random;
    uint32_t *routers, router_count;
    uint32_t *roots;    /* the routers again, to be shuffled */
    uint32_t *place_of; /* by vertex */
    struct router_arc *arcs;
    uint32_t arc_count;
    uint32_t *senders;      /* by place: the endpoints at the router */
    uint32_t *destinations; /* the routers' places, one for each endpoint, shuffled */
    uint32_t destination_count;
    struct reach *now, *next; /* [order][place] */
    uint64_t *reached;        /* by place, in any order */
    double work;
};

static void list_routers(struct order_search *s)
{
    const weft_network *network = s->network;
    for (uint32_t v = 0; v < network->vertex_count; v++) {
        if (is_router(network, v))
            s->routers[s->place_of[v] = s->router_count++] = v;
    }
    memcpy(s->roots, s->routers, s->router_count * sizeof *s->roots);
    for (uint32_t c = 0; c < network->channel_count; c++) {
        const struct channel *channel = &network->channels[c];
        if (joins_routers(network, c))
            s->arcs[s->arc_count++] =
                (struct router_arc){s->place_of[channel->from], s->place_of[channel->to], c};
    }
}

/* A host with several links counts at the router that has the most. */
static void list_endpoints(struct order_search *s)
{
    const weft_network *network = s->network;
    for (uint32_t e = 0; e < network->endpoint_limit; e++) {
        uint32_t vertex = network->addresses[e].vertex, at = vertex;
        FOR_EACH_OUTPUT (c, network, vertex) {
            uint32_t to = network->channels[c].to;
            if (!is_router(network, vertex) && is_router(network, to) &&
                (at == vertex || out_degree(network, to) > out_degree(network, at)))
                at = to;
        }
        if (!network->addresses[e].failed && is_router(network, at))
            s->senders[s->destinations[s->destination_count++] = s->place_of[at]]++;
    }
    random_shuffle(&s->random, s->destinations, s->destination_count, s->destination_count);
}

/* Replaces an order by one from random roots. Each way of breaking ties is clearly better on some
 * networks. */
static void draw_order(struct order_search *s, unsigned index, bool ties_at_random)
{
    const uint32_t *ranks = s->growing.ranks;
    uint16_t bit = 1U << index, *down = s->orders->down, *roots = s->orders->roots;
    s->growing.random = ties_at_random ? &s->random : NULL;
    adjacency_order_restart(&s->growing);
    random_shuffle(&s->random, s->roots, s->router_count, s->router_count);
    for (uint32_t i = 0; i < s->router_count; i++) {
        uint32_t vertex = s->roots[i];
        roots[vertex] &= ~bit;
        if (ranks[vertex] == WEFT_NONE) {
            roots[vertex] |= bit;
            adjacency_order_grow(&s->growing, vertex);
        }
    }
    for (uint32_t i = 0; i < s->arc_count; i++) {
        struct router_arc arc = s->arcs[i];
        bool later = ranks[s->routers[arc.to]] > ranks[s->routers[arc.from]];
        down[arc.channel] = (down[arc.channel] & ~bit) | (later ? bit : 0);
    }
    s->work += (double)WORK_OF_ORDERING * s->arc_count;
}

/* Allows routes one more hop. Returns whether that reached anything new, in any order. */
static bool add_hop(struct order_search *s)
{
    size_t count = s->router_count, size = s->orders->count * count * sizeof *s->now;
    const uint16_t *down = s->orders->down;
    for (unsigned order = 0; order < s->orders->count; order++) {
        const struct reach *now = s->now + order * count;
        struct reach *next = s->next + order * count;
        for (const struct router_arc *arc = s->arcs, *end = arc + s->arc_count; arc < end; arc++) {
            uint64_t descends = -(uint64_t)(down[arc->channel] >> order & 1);
            uint64_t all_down = now[arc->to].all_down & descends;
            next[arc->from].all_down |= all_down;
            next[arc->from].legal |= all_down | (now[arc->to].legal & ~descends);
        }
    }
    s->work += (double)s->orders->count * (s->arc_count + s->router_count);
    bool grew = memcmp(s->now, s->next, size) != 0;
    memcpy(s->now, s->next, size);
    return grew;
}

/* The hops of the shortest legal routes from all senders to up to 64 destinations: one
 * breadth-first search for all of them at once. */
static uint64_t count_hops_to(struct order_search *s, const uint32_t *destinations, uint32_t count)
{
    size_t routers = s->router_count;
    memset(s->reached, 0, routers * sizeof *s->reached);
    for (uint32_t i = 0; i < count; i++)
        s->reached[destinations[i]] |= UINT64_C(1) << i;
    for (size_t i = 0; i < s->orders->count * routers; i++)
        s->now[i] = s->next[i] = (struct reach){s->reached[i % routers], s->reached[i % routers]};
    uint64_t hops = 0, missing = 1;
    for (uint64_t distance = 1; missing && add_hop(s); distance++) {
        missing = 0;
        for (size_t r = 0; r < routers; r++) {
            uint64_t reached = 0;
            for (unsigned order = 0; order < s->orders->count; order++)
                reached |= s->now[order * routers + r].legal;
            hops += distance * s->senders[r] * __builtin_popcountll(reached & ~s->reached[r]);
            s->reached[r] = reached;
            missing |= s->senders[r] ? ~reached << (WORD_BITS - count) : 0;
        }
    }
    return hops;
}

static uint64_t count_hops(struct order_search *s)
{
    uint32_t sampled = MIN(s->destination_count, MOST_WORDS * WORD_BITS);
    uint64_t hops = 0;
    for (uint32_t i = 0; i < sampled; i += WORD_BITS)
        hops += count_hops_to(s, s->destinations + i, MIN(sampled - i, WORD_BITS));
    return hops;
}

/* Redraws the orders in turn, and keeps each that shortens the routes. */
static weft_status improve_orders(struct order_search *s, uint64_t shortest,
                                  const weft_context *context, pool *scratch, weft_error *error)
{
    const weft_network *network = s->network;
    struct router_orders *orders = s->orders;
    uint16_t *down = pool_copy(scratch, orders->down, network->channel_count, sizeof *down);
    uint16_t *roots = pool_copy(scratch, orders->roots, network->vertex_count, sizeof *roots);
    if (scratch->failed)
        return weft_out_of_memory(error);
    double budget = MAX(routing_work(network), least_work);
    uint64_t fewest = count_hops(s);
    unsigned tries = TRIES_FOR_EACH_ORDER * orders->count;
    for (unsigned t = 0; t < tries && fewest > shortest && s->work < budget; t++) {
        if (!context_progress(context, "ordering routers", s->work / budget))
            return weft_interrupted(error);
        unsigned index = t % orders->count;
        draw_order(s, index, t / orders->count % 2);
        uint64_t hops = count_hops(s);
        bool keep = hops < fewest;
        fewest = MIN(hops, fewest);
        memcpy(keep ? down : orders->down, keep ? orders->down : down,
               network->channel_count * sizeof *down);
        memcpy(keep ? roots : orders->roots, keep ? orders->roots : roots,
               network->vertex_count * sizeof *roots);
        if (keep && index == 0)
            memcpy(orders->first_ranks, s->growing.ranks, network->vertex_count * sizeof(uint32_t));
    }
    return WEFT_OK;
}

weft_status choose_orders(const weft_network *network, struct random random,
                          const weft_context *context, pool *owner, struct router_orders *orders,
                          weft_error *error)
{
    size_t vertices = network->vertex_count, routers = network->counts.routers;
    g_auto(pool) scratch = {0};
    struct order_search s = {
        .network = network,
        .orders = orders,
        .growing = adjacency_order_create(network, &scratch),
        .random = random,
        .routers = pool_new(&scratch, uint32_t, routers),
        .roots = pool_new(&scratch, uint32_t, routers),
        .place_of = pool_new(&scratch, uint32_t, vertices),
        .arcs = pool_new(&scratch, struct router_arc, network->channel_count),
        .senders = pool_new(&scratch, uint32_t, routers),
        .destinations = pool_new(&scratch, uint32_t, network->endpoint_limit),
        .now = pool_new(&scratch, struct reach, orders->count * routers),
        .next = pool_new(&scratch, struct reach, orders->count * routers),
        .reached = pool_new(&scratch, uint64_t, routers),
    };
    orders->down = pool_new(owner, uint16_t, network->channel_count);
    orders->roots = pool_new(owner, uint16_t, vertices);
    orders->first_ranks = pool_new(owner, uint32_t, vertices);
    if (scratch.failed || owner->failed)
        return weft_out_of_memory(error);
    list_routers(&s);
    list_endpoints(&s);
    uint64_t shortest = count_hops(&s); /* nothing leads down yet, so every route is legal */
    for (unsigned index = orders->count; index-- > 0;)
        draw_order(&s, index, false);
    memcpy(orders->first_ranks, s.growing.ranks, vertices * sizeof *orders->first_ranks);
    return improve_orders(&s, shortest, context, &scratch, error);
}
