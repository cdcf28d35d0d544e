/* Evening out the loads of a table on any network. A move gives one entry another port. It is made
 * if it lowers the sum of a high power of each channel's load over bandwidth, and its dependencies
 * keep the graph acyclic. None is ever taken out of the graph, so old and new routes can coexist.
 */
#include "base/effort.h"
#include "base/error.h"
#include "routing/dense/entries.h"
#include "routing/loads.h"
#include "routing/repair/acyclic.h"
#include "routing/repair/repair.h"
#include "routing/repair/starts.h"

enum {
    MOST_ROUNDS = 12
};

/* Hops that the rounds may look at in all. */
static const double most_work = 4e7;

/* Routes are moved off channels with this share of the highest load, or more. */
static const double strained = 0.8;

/* What a hop costs however idle, beside 1 for one on the busiest channel. */
static const double hop_cost = 0.002;

/* Routes that come to a vertex in one way. All are counted, since those without pairs have
 * dependencies too. */
struct inflow {
    struct packet_position at;
    int64_t routes, pairs;
};

struct hop_use {
    int64_t routes, pairs;
};

struct added_turn {
    weft_hop held, next;
};

typedef struct evening {
    weft_table *table;
    const weft_network *network;
    unsigned vcs;
    bool steady_vcs; /* no packet may change VC between routers */
    acyclic_graph graph;
    start_list starts;
    double *loads;  /* by channel */
    double scale;   /* makes the highest load over bandwidth 1 */
    bool *was_idle; /* by channel */
    uint64_t moves;
    double work;

    uint32_t address;
    struct hop_use *uses;          /* by hop, for this address */
    struct hop_use flows[MAX_VCS]; /* by VC: what leaves the vertex that is being relieved */
    VECTOR(struct inflow) inflows;
    VECTOR(struct added_turn) added;
    bool exhausted;
    pool memory;
} evening;

static void evening_clear(evening *e)
{
    weft_table_destroy(e->table);
    acyclic_clear(&e->graph);
    g_free(e->inflows.items);
    g_free(e->added.items);
    pool_clear(&e->memory);
}

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(evening, evening_clear)

static weft_hop way_from(evening *e, struct packet_position at)
{
    e->work++;
    return routing_next_hop(e->table->function, at.vertex, at.in_port,
                            (struct packet_header){e->address, at.held.vc});
}

static bool arrives_by(const evening *e, weft_hop hop)
{
    return delivers(&e->network->channels[hop.channel], &e->network->addresses[e->address]);
}

/* Its channel is WEFT_NONE where the route ends, whether it arrives or not. */
static weft_hop hop_after(evening *e, weft_hop hop)
{
    struct packet_position at = position_beyond(e->network, hop);
    return arrives_by(e, hop) || !is_router(e->network, at.vertex) ? (weft_hop){WEFT_NONE}
                                                                   : way_from(e, at);
}

static double strain_of(const evening *e, uint32_t channel, double extra)
{
    return (e->loads[channel] + extra) * e->scale / channel_gbps(e->network, channel);
}

/* Its slope is 1 at the highest load. */
static double penalty(double strain)
{
    double square = strain * strain, fourth = square * square;
    return fourth * fourth * fourth / 12 + hop_cost * strain;
}

/* INFINITY unless the route arrives without coming back to the vertex that it leaves. */
static double cost_of_route(evening *e, weft_hop hop, double pairs, double limit)
{
    uint32_t vertex = e->network->channels[hop.channel].from;
    double cost = 0;
    for (uint32_t length = 0; length < e->network->vertex_count; length++) {
        if (arrives_by(e, hop) && !joins_routers(e->network, hop.channel))
            return cost;
        cost += penalty(strain_of(e, hop.channel, pairs)) - penalty(strain_of(e, hop.channel, 0));
        if (arrives_by(e, hop))
            return cost;
        if (cost >= limit || e->network->channels[hop.channel].to == vertex ||
            (hop = hop_after(e, hop)).channel == WEFT_NONE)
            break;
    }
    return INFINITY;
}

static void add_route(evening *e, weft_hop hop, struct hop_use use, bool to_loads)
{
    for (; hop.channel != WEFT_NONE; hop = hop_after(e, hop)) {
        e->uses[hop.channel * e->vcs + hop.vc].routes += use.routes;
        e->uses[hop.channel * e->vcs + hop.vc].pairs += use.pairs;
        e->loads[hop.channel] += to_loads ? (double)use.pairs : 0;
    }
}

static void find_inflows(evening *e, uint32_t vertex)
{
    const weft_network *network = e->network;
    e->inflows.count = 0;
    for (uint32_t s = e->starts.first_at[vertex]; s != WEFT_NONE;
         s = e->starts.items[s].next_here) {
        const struct route_start *start = &e->starts.items[s];
        if (start_sends_to(start, &network->addresses[e->address]))
            e->exhausted |= !vector_push(&e->inflows, (struct inflow){start->at, 1, start->pairs});
    }
    for (uint32_t i = network->in_first[vertex]; i < network->in_first[vertex + 1]; i++) {
        for (weft_hop hop = {network->in_channels[i]}; hop.vc < e->vcs; hop.vc++) {
            struct hop_use use = e->uses[hop.channel * e->vcs + hop.vc];
            if (use.routes)
                e->exhausted |=
                    !vector_push(&e->inflows, (struct inflow){position_beyond(network, hop),
                                                              use.routes, use.pairs});
        }
    }
}

static bool add_turn(evening *e, weft_hop held, weft_hop next)
{
    if (held.channel == WEFT_NONE || dependencies_allow(e->graph.edges, held, next))
        return true;
    if ((e->steady_vcs && held.vc != next.vc) ||
        !acyclic_add(&e->graph, held, next, !e->added.count))
        return false;
    e->exhausted |= !vector_push(&e->added, (struct added_turn){held, next});
    return true;
}

static void drop_added_turns(evening *e)
{
    for (; e->added.count; e->added.count--)
        dependencies_remove(e->graph.edges, e->added.items[e->added.count - 1].held,
                            e->added.items[e->added.count - 1].next);
}

/* Adds the dependencies that the inflows would have if they left by the channel, or none. */
static bool admit_channel(evening *e, uint32_t channel)
{
    bool acyclic = true;
    e->added.count = 0;
    for (size_t i = 0; acyclic && i < e->inflows.count; i++) {
        struct packet_position at = e->inflows.items[i].at;
        weft_hop held = at.held, hop = {channel, way_from(e, at).vc};
        for (; acyclic && hop.channel != WEFT_NONE; held = hop, hop = hop_after(e, hop))
            acyclic = add_turn(e, held, hop);
    }
    if (!acyclic)
        drop_added_turns(e);
    return acyclic;
}

/* `flows` are what leaves the vertex on each VC. */
static double cost_of_channel(evening *e, uint32_t channel, const struct hop_use *flows,
                              double limit)
{
    double cost = 0;
    for (weft_hop hop = {channel}; hop.vc < e->vcs && cost < limit; hop.vc++) {
        if (flows[hop.vc].routes)
            cost += cost_of_route(e, hop, (double)flows[hop.vc].pairs, limit - cost);
    }
    return cost;
}

static uint32_t best_channel(evening *e, uint32_t present, const struct hop_use *flows)
{
    uint32_t best = present;
    double least = cost_of_channel(e, present, flows, INFINITY) * 0.99;
    FOR_EACH_OUTPUT (c, e->network, e->network->channels[present].from) {
        double cost = c == present ? least : cost_of_channel(e, c, flows, least);
        if (cost < least && admit_channel(e, c)) {
            drop_added_turns(e);
            least = cost;
            best = c;
        }
    }
    return best != present && admit_channel(e, best) ? best : present;
}

static bool is_worth_moving(evening *e, weft_hop hop)
{
    FOR_EACH_OUTPUT (c, e->network, e->network->channels[hop.channel].from) {
        if (e->was_idle[c])
            return true;
    }
    for (; hop.channel != WEFT_NONE; hop = hop_after(e, hop)) {
        if (joins_routers(e->network, hop.channel) && strain_of(e, hop.channel, 0) >= strained)
            return true;
    }
    return false;
}

static weft_status write_port(evening *e, const struct rule *rule, uint32_t channel,
                              weft_error *error)
{
    const struct channel *way = &e->network->channels[channel];
    g_autofree struct rule_case *cases = g_memdup2(rule->cases, rule->count * sizeof *cases);
    for (size_t i = 0; i < rule->count; i++)
        cases[i].out.port = way->from_port;
    e->moves++;
    return table_write(e->table, way->from, e->address, cases, rule->count, error);
}

/* Only an entry with one port for all its inputs is moved. It keeps its choice of VCs. */
static weft_status relieve_entry(evening *e, uint32_t vertex, weft_error *error)
{
    const struct rule *rule = dense_rule_at(table_dense(e->table), vertex, e->address);
    uint32_t present =
        rule->count ? channel_from_port(e->network, vertex, rule->cases->out.port) : WEFT_NONE;
    for (size_t i = 1; i < rule->count; i++)
        present = rule->cases[i].out.port == rule->cases->out.port ? present : WEFT_NONE;
    if (present == WEFT_NONE || !joins_routers(e->network, present))
        return WEFT_OK;
    struct hop_use *flows = e->flows;
    bool worth = false;
    for (weft_hop hop = {present}; hop.vc < e->vcs; hop.vc++) {
        flows[hop.vc] = e->uses[present * e->vcs + hop.vc];
        worth = worth || (flows[hop.vc].pairs && is_worth_moving(e, hop));
    }
    if (!worth)
        return WEFT_OK;
    find_inflows(e, vertex);
    for (weft_hop hop = {present}; hop.vc < e->vcs; hop.vc++) {
        if (flows[hop.vc].routes)
            add_route(e, hop, (struct hop_use){-flows[hop.vc].routes, -flows[hop.vc].pairs}, true);
    }
    uint32_t best = best_channel(e, present, flows);
    for (weft_hop hop = {best}; hop.vc < e->vcs; hop.vc++) {
        if (flows[hop.vc].routes)
            add_route(e, hop, flows[hop.vc], true);
    }
    return best == present ? WEFT_OK : write_port(e, rule, best, error);
}

/* An address that some sender cannot reach is left as it is. */
static weft_status relieve_address(evening *e, weft_error *error)
{
    const struct address *address = &e->network->addresses[e->address];
    size_t hops = (size_t)e->network->channel_count * e->vcs;
    memset(e->uses, 0, hops * sizeof *e->uses);
    e->work += (double)hops / 16;
    for (const struct route_start *s = e->starts.items; s < e->starts.items + e->starts.count;
         s++) {
        if (!start_sends_to(s, address))
            continue;
        weft_hop hop = way_from(e, s->at);
        if (hop.channel == WEFT_NONE || isinf(cost_of_route(e, hop, 0, INFINITY)))
            return WEFT_OK;
        add_route(e, hop, (struct hop_use){1, s->pairs}, false);
    }
    const dense_table *layout = table_dense(e->table);
    for (uint32_t s = 0; s < layout->slot_count; s++)
        TRY(relieve_entry(e, layout->slots[s].vertex, error));
    return e->exhausted ? weft_out_of_memory(error) : WEFT_OK;
}

static weft_status prepare_graph(evening *e, const weft_table *table, const weft_table *previous,
                                 const weft_context *context, weft_error *error)
{
    bool covers_rest = table->proof.verdict.all_deadlock_free == WEFT_PROVEN;
    g_autoptr(dependencies) own = NULL, old = NULL;
    TRY(table_dependencies(table, e->vcs, covers_rest, context, &own, error));
    TRY(table_dependencies(previous, e->vcs, covers_rest, context, &old, error));
    TRY(acyclic_prepare(&e->graph, e->network, e->vcs, own, true, context, error));
    for (uint32_t hop = 0; hop < e->network->channel_count * e->vcs; hop++) {
        for (uint32_t position = 0, next;
             (next = dependencies_next(old, hop, &position)) != WEFT_NONE;)
            acyclic_add(&e->graph, (weft_hop){hop / e->vcs, hop % e->vcs},
                        (weft_hop){next / e->vcs, next % e->vcs}, true);
    }
    return WEFT_OK;
}

weft_status even_out(const weft_table *table, const weft_table *previous,
                     const weft_context *context, weft_table **evened, weft_error *error)
{
    const weft_network *network = table->network;
    g_auto(evening) e = {.network = network,
                         .vcs = MAX(table->function->vc_limit, previous->function->vc_limit),
                         .steady_vcs = proof_has_steady_vcs(&table->proof),
                         .moves = 1};
    TRY(table_copy(table, context, &e.table, error));
    TRY(prepare_graph(&e, table, previous, context, error));
    TRY(starts_find(table->function, &e.memory, &e.starts, error));
    uint32_t channels = network->channel_count;
    e.loads = pool_copy(&e.memory, table->proof.verdict.loads, channels, sizeof(double));
    e.was_idle = pool_new(&e.memory, bool, channels);
    e.uses = pool_new(&e.memory, struct hop_use, (size_t)channels * e.vcs);
    if (e.memory.failed)
        return weft_out_of_memory(error);
    for (uint32_t c = 0; c < channels; c++)
        e.was_idle[c] = joins_routers(network, c) && e.loads[c] == 0;
    struct effort effort = {context, "evening loads", most_work};
    bool goes_on = table->proof.verdict.max_load > 0;
    for (unsigned round = 0; goes_on && e.moves && round < MOST_ROUNDS; round++) {
        e.moves = 0;
        e.scale = 1 / highest_load(network, e.loads, joins_routers);
        for (e.address = 0; goes_on && e.address < network->endpoint_limit; e.address++) {
            e.work = 0;
            if (!network->addresses[e.address].failed)
                TRY(relieve_address(&e, error));
            goes_on = effort_spend(&effort, e.work);
        }
    }
    if (effort.interrupted)
        return weft_interrupted(error);
    TRY(table_check(e.table, context, error));
    *evened = g_steal_pointer(&e.table);
    return WEFT_OK;
}
