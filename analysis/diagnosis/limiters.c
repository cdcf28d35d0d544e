/* The search goes in rounds. Each sets aside the endpoints that the tightest links cut off from the
 * rest, and measures the rest again. */
#include "analysis/diagnosis/limiters.h"

#include "analysis/throughput/throughput.h"
#include "base/sets.h"
#include "network/builder.h"

#include <string.h>

enum {
    MOST_ROUNDS = 8
};

static const double worthwhile_gain = 1.25, nearly_the_most = 0.9;

/* Links count as tight from each of these parts of the tightest in turn, until some are cut off. */
static const double tight_levels[] = {0.99, 0.7, 0.5, 0.1, 0.01};

struct limiter_search {
    const weft_network *network;
    const weft_context *context;
    struct limiters *found;
    /* After each round: how many were aside, and the rate of the rest. Round 0 has none aside. */
    struct {
        uint32_t count;
        double gbps;
    } rounds[MOST_ROUNDS + 1];
    unsigned last;
    /* By vertex. */
    bool *aside, *in_main;
    uint32_t *part, *held;
    pool *memory;
};

static bool start_search(struct limiter_search *search, double gbps)
{
    uint32_t vertices = search->network->vertex_count;
    *search->found = (struct limiters){0};
    search->rounds[0].gbps = gbps;
    search->aside = pool_new(search->memory, bool, vertices);
    search->in_main = pool_new(search->memory, bool, vertices);
    search->part = pool_new(search->memory, uint32_t, vertices);
    search->held = pool_new(search->memory, uint32_t, vertices);
    return !search->memory->failed;
}

static bool is_loose(const weft_network *network, const double *tightness, uint32_t c, double level)
{
    uint32_t back = network->channels[c].reverse;
    return tightness[c] < level && (back == WEFT_NONE || tightness[back] < level);
}

/* Flags the part that has the most endpoints when only the links below `level` join routers, and
 * the hosts that such a link joins to it. */
static void find_main_part(struct limiter_search *search, const weft_network *network,
                           const double *tightness, double level)
{
    uint32_t *part = search->part, *held = search->held, main = 0;
    for (uint32_t v = 0; v < network->vertex_count; v++) {
        part[v] = v;
        held[v] = 0;
    }
    for (uint32_t c = 0; c < network->channel_count; c++) {
        if (joins_routers(network, c) && is_loose(network, tightness, c, level))
            set_join(part, network->channels[c].from, network->channels[c].to);
    }
    for (uint32_t v = 0; v < network->vertex_count; v++) {
        if (!is_endpoint(network, v))
            continue;
        if (is_router(network, v))
            held[set_find(part, v)]++;
        FOR_EACH_OUTPUT (c, network, v)
            held[set_find(part, network->channels[c].to)] += !is_router(network, v);
    }
    for (uint32_t v = 0; v < network->vertex_count; v++)
        main = is_router(network, v) && held[v] > held[main] ? v : main;
    for (uint32_t v = 0; v < network->vertex_count; v++)
        search->in_main[v] = set_find(part, v) == main;
    for (uint32_t c = 0; c < network->channel_count; c++) {
        const struct channel *link = &network->channels[c];
        if (!is_router(network, link->from) && set_find(part, link->to) == main)
            search->in_main[link->from] |= is_loose(network, tightness, c, level);
    }
}

static bool is_cut_off(const struct limiter_search *search, const weft_network *network, uint32_t v)
{
    return is_endpoint(network, v) && !search->in_main[v] && !search->aside[v];
}

static uint32_t count_cut_off(const struct limiter_search *search, const weft_network *network)
{
    uint32_t count = 0;
    for (uint32_t v = 0; v < network->vertex_count; v++)
        count += is_cut_off(search, network, v);
    return count;
}

/* Cuts where the tightest link is one of the cut. Failing that, the link may only feed the cut, as
 * one from a core switch towards a thin leaf does, so the first cut that there is will do. */
static bool cut_off_endpoints(struct limiter_search *search, const weft_network *network,
                              const double *tightness, uint32_t tightest, uint32_t room)
{
    const struct channel *link = &network->channels[tightest];
    for (int anywhere = 0; anywhere < 2; anywhere++) {
        for (size_t i = 0; i < G_N_ELEMENTS(tight_levels); i++) {
            find_main_part(search, network, tightness, tight_levels[i] * tightness[tightest]);
            uint32_t count = count_cut_off(search, network);
            if (count > room)
                break;
            if (count && (anywhere || !search->in_main[link->from] || !search->in_main[link->to]))
                return true;
        }
    }
    return false;
}

/* `network` is the search's, or a copy with the same vertices. Returns whether there are more
 * endpoints aside, and still only a few. */
static bool set_more_aside(struct limiter_search *search, const weft_network *network,
                           const double *tightness)
{
    uint32_t tightest = 0, most = CLAMP(search->network->counts.endpoints / 10, 1, MOST_LIMITERS);
    for (uint32_t c = 0; c < network->channel_count; c++)
        tightest = tightness[c] > tightness[tightest] ? c : tightest;
    if (search->last == MOST_ROUNDS || !network->channel_count || tightness[tightest] <= 0)
        return false;
    uint32_t count = search->rounds[search->last].count;
    if (!cut_off_endpoints(search, network, tightness, tightest, most - count))
        return false;
    for (uint32_t v = 0; v < network->vertex_count; v++) {
        if (is_cut_off(search, network, v))
            search->found->vertices[count++] = v;
    }
    if (count + 2 > search->network->counts.endpoints)
        return false;
    search->rounds[++search->last].count = count;
    return true;
}

/* Makes `aside` what it is after a round. */
static void flag_round(struct limiter_search *search, unsigned round)
{
    memset(search->aside, 0, search->network->vertex_count * sizeof *search->aside);
    for (uint32_t i = 0; i < search->rounds[round].count; i++)
        search->aside[search->found->vertices[i]] = true;
}

static unsigned first_round_with(const struct limiter_search *search, double gbps)
{
    unsigned round = 0;
    while (round < search->last && search->rounds[round].gbps < gbps)
        round++;
    return round;
}

/* The first that gains enough and comes near the highest rate of all; 0 if none does. */
static unsigned choose_round(const struct limiter_search *search)
{
    double best = 0, enough = worthwhile_gain * search->rounds[0].gbps;
    for (unsigned round = 0; round <= search->last; round++)
        best = MAX(best, search->rounds[round].gbps);
    return best < enough ? 0 : first_round_with(search, MAX(nearly_the_most * best, enough));
}

/* Sets an endpoint aside, and adds to `gone` its routes to and from those that are not. `flows` has
 * room for two for each endpoint. */
static weft_status unload_endpoint(struct limiter_search *search, const weft_table *table,
                                   uint32_t vertex, struct flow *flows, double *gone,
                                   weft_error *error)
{
    const weft_network *network = search->network;
    struct routed_traffic traffic = {.flows = flows};
    search->aside[vertex] = true;
    for (int inward = 0; inward < 2; inward++) {
        for (uint32_t v = 0; v < network->vertex_count; v++) {
            if (is_endpoint(network, v) && !search->aside[v])
                flows[traffic.flow_count++] = (struct flow){
                    inward ? v : vertex, 0, {network->vertices[inward ? vertex : v].endpoint}, 1};
        }
    }
    return routing_loads(table, &traffic, search->context, gone, error);
}

weft_status limiters_of_table(const weft_table *table, const weft_loads *loads,
                              const weft_context *context, struct limiters *found,
                              weft_error *error)
{
    const weft_network *network = table->network;
    g_auto(pool) memory = {0};
    struct limiter_search search = {network, context, found, .memory = &memory};
    struct flow *flows = pool_new(&memory, struct flow, 2 * (size_t)network->counts.endpoints);
    double *gone = pool_new(&memory, double, network->channel_count);
    double *use = pool_copy(&memory, loads->use, network->channel_count, sizeof *use);
    if (!start_search(&search, loads->throughput_gbps))
        return weft_out_of_memory(error);
    for (uint32_t done = 0; loads->arrives && set_more_aside(&search, network, use);) {
        for (; done < search.rounds[search.last].count; done++)
            TRY(unload_endpoint(&search, table, found->vertices[done], flows, gone, error));
        double highest = 0;
        for (uint32_t c = 0; c < network->channel_count; c++) {
            use[c] = (loads->pairs[c] - gone[c]) / channel_gbps(network, c);
            highest = MAX(highest, use[c]);
        }
        search.rounds[search.last].gbps = (network->counts.endpoints - done - 1) / highest;
    }
    unsigned round = choose_round(&search);
    found->count = search.rounds[round].count;
    found->others_gbps = search.rounds[round].gbps;
    found->exact = true;
    return WEFT_OK;
}

/* Bounds the throughput of a copy in which a round's endpoints have failed. With `methods` NULL the
 * search is the full one. */
static weft_status bound_the_rest(struct limiter_search *search, unsigned round,
                                  flow_method *const *methods, weft_network **rest,
                                  weft_throughput **bounds, weft_error *error)
{
    g_clear_pointer(bounds, weft_throughput_destroy);
    g_clear_pointer(rest, weft_network_destroy);
    flag_round(search, round);
    g_autoptr(network_builder) builder = builder_create(search->network->name, search->context);
    TRY(builder_add_network(builder, search->network, search->aside, NULL, error));
    TRY(builder_freeze(builder, rest, error));
    weft_throughput_options options = {search->context};
    return methods ? throughput_by_methods(*rest, &options, methods, bounds, error)
                   : weft_bound_throughput(*rest, &options, bounds, error);
}

/* The rounds have only the upper bound from single vertices, which is quick. It may call for more
 * endpoints than the full search then shows to matter. */
weft_status limiters_of_network(const weft_network *network, const weft_throughput *bounds,
                                const weft_context *context, struct limiters *found,
                                weft_error *error)
{
    static flow_method *const quick[] = {cut_at_vertices, NULL};
    weft_context brief = *context;
    brief.time_limit /= 8;
    brief.warn = NULL;
    g_auto(pool) memory = {0};
    struct limiter_search search = {network, &brief, found, .memory = &memory};
    if (!start_search(&search, bounds->upper_gbps))
        return weft_out_of_memory(error);
    g_autoptr(weft_network) rest = NULL;
    g_autoptr(weft_throughput) theirs = NULL;
    while (set_more_aside(&search, rest ? rest : network,
                          (theirs ? theirs : bounds)->bottleneck_share)) {
        TRY(bound_the_rest(&search, search.last, quick, &rest, &theirs, error));
        search.rounds[search.last].gbps = theirs->upper_gbps;
    }
    unsigned round = choose_round(&search);
    for (int tries = 0; round && tries < 2; tries++) {
        TRY(bound_the_rest(&search, round, NULL, &rest, &theirs, error));
        if (theirs->lower_gbps <
            MAX(worthwhile_gain * bounds->upper_gbps, nearly_the_most * found->others_gbps))
            break;
        found->count = search.rounds[round].count;
        found->others_gbps = theirs->lower_gbps;
        found->exact = theirs->exact;
        unsigned fewer = first_round_with(&search, nearly_the_most * theirs->lower_gbps);
        round = fewer < round ? fewer : 0;
    }
    return WEFT_OK;
}
