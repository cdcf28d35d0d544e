#include "routing/proof/survey.h"

#include "base/error.h"
#include "base/parallel.h"
#include "network/components.h"
#include "routing/proof/forest.h"

#include <stdlib.h>

enum {
    KEPT_LOSSES = 100,
    /* Loads are summed in integers, in this many parts of a pair, so that threads cannot change
     * them. It is 720720 * 4, which every number of alternatives up to 16 divides. */
    PAIR = 2882880,
};

struct tally {
    uint64_t unreachable, other_unreachable, switch_unreachable;
    uint32_t max_hops, last_vc;
    bool adaptive;
    uint64_t *loads;
    size_t loss_count;
    weft_loss losses[2 * KEPT_LOSSES];
};

struct survey {
    const weft_table *table;
    const sources *sources;
    dependencies *covered, *rest;
    uint32_t *islands; /* routers joined by channels either way share a number */
    forest_map map;
    struct tally total;
};

struct surveyor {
    trace routes;
    forest plain;
    VECTOR(uint64_t) flows;
    struct tally tally;
};

size_t covered_states(const trace *routes)
{
    const weft_network *network = routes->table->network;
    bool to_endpoint = is_endpoint(network, network->addresses[routes->address].vertex);
    return to_endpoint ? routes->states.count : routes->endpoint_states;
}

static void add_dependencies(const struct survey *survey, const trace *routes, struct tally *tally)
{
    size_t covered = covered_states(routes);
    for (size_t s = 1; s < routes->states.count; s++) {
        dependencies *graph = s < covered ? survey->covered : survey->rest;
        tally->adaptive |= routes->states.items[s].arc_count > 1;
        FOR_EACH_ARC (held, routes, s) {
            tally->last_vc = MAX(tally->last_vc, held->hop.vc);
            if (held->next == WEFT_NONE)
                continue;
            FOR_EACH_ARC (next, routes, held->next)
                dependencies_add(graph, held->hop, next->hop);
        }
    }
}

static bool add_loads(struct surveyor *surveyor)
{
    const trace *routes = &surveyor->routes;
    if (!vector_reserve(&surveyor->flows, routes->states.count))
        return false;
    uint64_t *flows = memset(surveyor->flows.items, 0, routes->states.count * sizeof *flows);
    for (size_t i = 0; i < routes->endpoint_starts; i++) {
        const struct trace_start *start = &routes->starts.items[i];
        const struct trace_state *state = &routes->states.items[start->state];
        if (state->lost_at != WEFT_NONE)
            continue;
        flows[start->state] += (uint64_t)start->weight * PAIR;
        surveyor->tally.max_hops = MAX(surveyor->tally.max_hops, state->longest);
    }
    for (size_t i = routes->order.count; i-- > 0;) {
        uint32_t s = routes->order.items[i], ways = routes->states.items[s].arc_count;
        if (!flows[s])
            continue;
        FOR_EACH_ARC (arc, routes, s) {
            uint64_t share = ways == 1 ? flows[s] : flows[s] / ways;
            surveyor->tally.loads[arc->hop.channel] += share;
            flows[arc->next] += share;
            flows[s] -= share;
            ways--;
        }
    }
    return true;
}

/* What add_dependencies() and add_loads() find in a trace, from a forest. */
static void add_forest(const struct survey *survey, const forest *routes, uint32_t address,
                       struct tally *tally)
{
    const weft_table *table = survey->table;
    const weft_network *network = table->network;
    uint32_t vertex = network->addresses[address].vertex, longest = 0, last_vc = 0;
    uint32_t last_hop = !is_router(network, vertex);
    uint32_t covered = SENDS_FOR_ENDPOINT | (is_endpoint(network, vertex) ? SENDS_OTHER : 0);
    uint64_t weight = address < network->endpoint_limit ? PAIR : 0;
    const struct forest_node *nodes = routes->nodes;
    const struct node_kind *kinds = survey->map.kinds;
    uint64_t *loads = tally->loads;
    dependencies first = *survey->covered, second = survey->rest ? *survey->rest : first;
    for (const uint32_t *slot = routes->order, *end = slot + routes->order_count; slot < end;
         slot++) {
        const struct forest_node node = nodes[*slot];
        if (weight)
            loads[node.step.channel] += node.flow * weight;
        uint8_t vc = kinds[node.step.next].vc;
        last_vc = MAX(last_vc, node.flow || node.others ? vc : 0);
        if (!kinds[*slot].is_router)
            continue;
        longest = MAX(longest, node.flow ? node.depth - last_hop : 0);
        struct port_step next = nodes[node.step.next].step;
        if (node.depth < 2 || kinds[next.next].is_exit)
            continue;
        weft_hop held = {node.step.channel, vc}, wanted = {next.channel, kinds[next.next].vc};
        if (node.flow || node.others & covered)
            dependencies_set(&first, held, wanted);
        else if (node.others)
            dependencies_set(&second, held, wanted);
    }
    tally->last_vc = MAX(tally->last_vc, last_vc);
    tally->max_hops = MAX(tally->max_hops, weight ? longest : 0);
}

static bool touches_island(const struct survey *survey, uint32_t source, uint32_t router)
{
    const weft_network *network = survey->table->network;
    if (is_router(network, source))
        return survey->islands[source] == survey->islands[router];
    FOR_EACH_OUTPUT (c, network, source) {
        if (survey->islands[network->channels[c].to] == survey->islands[router])
            return true;
    }
    return false;
}

/* A failed switch strands its aggregation node, say. No table is to blame for that. */
static bool is_cut_off(const struct survey *survey, uint32_t source, const struct address *address)
{
    const weft_network *network = survey->table->network;
    uint32_t vertex = address->vertex;
    if (is_router(network, vertex))
        return !touches_island(survey, source, vertex);
    for (uint32_t i = network->in_first[vertex]; i < network->in_first[vertex + 1]; i++) {
        const struct channel *c = &network->channels[network->in_channels[i]];
        if (delivers(c, address) && is_router(network, c->from) &&
            touches_island(survey, source, c->from))
            return false;
    }
    return true;
}

static void add_losses(const struct survey *survey, const trace *routes, size_t index,
                       struct tally *tally)
{
    const weft_network *network = survey->table->network;
    const struct address *address = &network->addresses[routes->address];
    const struct trace_start *start = &routes->starts.items[index];
    const struct trace_state *state = &routes->states.items[start->state];
    if (index < routes->endpoint_starts && routes->address < network->endpoint_limit)
        tally->unreachable += start->weight;
    else if (is_cut_off(survey, state->vertex, address))
        return;
    else
        tally->other_unreachable += start->weight;
    if (index >= routes->endpoint_starts && !is_endpoint(network, address->vertex))
        tally->switch_unreachable += start->weight;
    for (uint32_t i = 0; i < start->sender_count && tally->loss_count < KEPT_LOSSES; i++) {
        uint32_t source = survey->sources->senders[start->first_sender + i].vertex;
        if (source != address->vertex)
            tally->losses[tally->loss_count++] =
                (weft_loss){source, address->vertex, routes->address, state->lost_at, state->cause};
    }
}

static weft_status start_surveyor(void *data, void *worker, weft_error *error)
{
    const struct survey *survey = data;
    struct surveyor *surveyor = worker;
    TRY(trace_prepare(&surveyor->routes, survey->table, survey->sources, error));
    TRY(forest_prepare(&surveyor->plain, &survey->map, error));
    surveyor->tally.loads = g_try_new0(uint64_t, survey->table->network->channel_count + 1);
    return surveyor->tally.loads ? WEFT_OK : weft_out_of_memory(error);
}

static weft_status survey_address(void *data, void *worker, size_t address, weft_error *error)
{
    const struct survey *survey = data;
    struct surveyor *surveyor = worker;
    const weft_network *network = survey->table->network;
    trace *routes = &surveyor->routes;
    if (network->addresses[address].failed ||
        &network->addresses[address] == survey->table->unchecked)
        return WEFT_OK;
    if (forest_follow(&surveyor->plain, &survey->map, address)) {
        add_forest(survey, &surveyor->plain, address, &surveyor->tally);
        return WEFT_OK;
    }
    TRY(trace_address(routes, address, error));
    add_dependencies(survey, routes, &surveyor->tally);
    for (size_t i = 0; i < routes->starts.count; i++) {
        if (routes->states.items[routes->starts.items[i].state].lost_at != WEFT_NONE)
            add_losses(survey, routes, i, &surveyor->tally);
    }
    if (address < network->endpoint_limit && !add_loads(surveyor))
        return weft_out_of_memory(error);
    return WEFT_OK;
}

static gint compare_losses(gconstpointer left, gconstpointer right, gpointer data)
{
    const weft_loss *a = left, *b = right;
    (void)data;
    return (a->address > b->address) - (a->address < b->address);
}

/* One worker has all of an address's losses, so a stable sort gives the same list on any threads.
 */
static void finish_surveyor(void *data, void *worker)
{
    struct survey *survey = data;
    struct surveyor *surveyor = worker;
    struct tally *total = &survey->total, *part = &surveyor->tally;
    total->unreachable += part->unreachable;
    total->other_unreachable += part->other_unreachable;
    total->switch_unreachable += part->switch_unreachable;
    total->max_hops = MAX(total->max_hops, part->max_hops);
    total->last_vc = MAX(total->last_vc, part->last_vc);
    total->adaptive |= part->adaptive;
    for (uint32_t c = 0; part->loads && c < survey->table->network->channel_count; c++)
        total->loads[c] += part->loads[c];
    memcpy(total->losses + total->loss_count, part->losses, part->loss_count * sizeof(weft_loss));
    total->loss_count += part->loss_count;
    g_qsort_with_data(total->losses, (gint)total->loss_count, sizeof(weft_loss), compare_losses,
                      NULL);
    total->loss_count = MIN(total->loss_count, KEPT_LOSSES);
    trace_clear(&surveyor->routes);
    forest_clear(&surveyor->plain);
    g_free(surveyor->flows.items);
    g_free(part->loads);
}

/* A grouped host's own channel is in no trace. It carries everything that the host sends. */
static void load_host_channels(const struct survey *survey, double *loads)
{
    const weft_network *network = survey->table->network;
    const sources *from = survey->sources;
    for (uint32_t g = 0; g < from->endpoint_groups; g++) {
        for (uint32_t i = 0; i < from->groups[g].count; i++) {
            const struct sender *sender = &from->senders[from->groups[g].first + i];
            if (sender->in_port)
                loads[network->out_first[sender->vertex]] = network->counts.endpoints - 1;
        }
    }
}

static weft_status fill_verdict(weft_table *table, const struct survey *survey, weft_error *error)
{
    const weft_network *network = table->network;
    const struct tally *total = &survey->total;
    weft_verdict *verdict = &table->verdict;
    double *loads = pool_new(&table->memory, double, network->channel_count);
    uint64_t endpoints = network->counts.endpoints;
    bool lacks_one =
        table->unchecked && table->unchecked < network->addresses + network->endpoint_limit;
    *verdict = (weft_verdict){
        .pairs = endpoints ? (endpoints - lacks_one) * (endpoints - 1) : 0,
        .unreachable = total->unreachable,
        .other_unreachable = total->other_unreachable,
        .switch_unreachable = total->switch_unreachable,
        .losses = pool_copy(&table->memory, total->losses, total->loss_count, sizeof(weft_loss)),
        .loss_count = total->loss_count,
        .vcs = total->last_vc + 1,
        .adaptive = total->adaptive,
        .max_hops = total->max_hops,
        .loads = loads,
    };
    if (table->memory.failed)
        return weft_out_of_memory(error);
    double hops = 0;
    for (uint32_t c = 0; c < network->channel_count; c++) {
        loads[c] = (double)total->loads[c] / PAIR;
        if (joins_routers(network, c)) {
            hops += loads[c];
            verdict->max_load = MAX(verdict->max_load, loads[c]);
        }
    }
    load_host_channels(survey, loads);
    if (verdict->pairs > verdict->unreachable)
        verdict->mean_hops = hops / (double)(verdict->pairs - verdict->unreachable);
    return WEFT_OK;
}

weft_status survey_routes(weft_table *table, const sources *from, dependencies *covered,
                          dependencies *rest, const weft_context *context, weft_error *error)
{
    const weft_network *network = table->network;
    g_auto(pool) scratch = {0};
    struct survey survey = {table, from, covered, rest};
    survey.islands = pool_new(&scratch, uint32_t, network->vertex_count);
    survey.total.loads = pool_new(&scratch, uint64_t, network->channel_count);
    if (scratch.failed)
        return weft_out_of_memory(error);
    if (network->address_count > network->endpoint_limit)
        TRY(router_components(network, false, survey.islands, error));
    struct parallel_job job = {"checking routes",       network->address_count, &survey,
                               sizeof(struct surveyor), start_surveyor,         survey_address,
                               finish_surveyor};
    weft_status status = forest_map_create(table, &survey.map, error);
    if (status == WEFT_OK)
        status = parallel_run(&job, context, error);
    forest_map_clear(&survey.map);
    return status == WEFT_OK ? fill_verdict(table, &survey, error) : status;
}
