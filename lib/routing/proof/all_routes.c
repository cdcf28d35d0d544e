/* Following every route: what arrives, what each channel carries, what depends on what. */
#include "base/error.h"
#include "base/parallel.h"
#include "base/search.h"
#include "network/components.h"
#include "routing/dense/forest.h"
#include "routing/proof/checker.h"

struct route_totals {
    uint64_t unreachable, other_unreachable, switch_unreachable;
    uint32_t max_hops, last_vc;
    bool adaptive;
    uint64_t *loads;
    size_t loss_count;
    weft_loss losses[2 * KEPT_LOSSES];
};

struct route_check {
    const struct checker *checker;
    const weft_network *network;
    dependencies *covered, *rest;
    uint32_t *islands; /* routers joined by channels either way share a number */
    forest_map map;
    struct route_totals total;
};

struct check_worker {
    trace routes;
    forest plain;
    struct route_totals totals;
    pool memory;
};

void add_trace_dependencies(const trace *routes, size_t first, size_t end, dependencies *graph)
{
    for (size_t s = first; s < end; s++) {
        FOR_EACH_ARC (held, routes, s) {
            if (held->next == WEFT_NONE)
                continue;
            FOR_EACH_ARC (next, routes, held->next)
                dependencies_add(graph, held->hop, next->hop);
        }
    }
}

/* What add_trace_dependencies() and trace_carry_pairs() find in a trace, from a forest. */
static void add_forest(const struct route_check *check, const forest *routes, uint32_t address,
                       struct route_totals *totals)
{
    const weft_network *network = check->network;
    uint32_t vertex = network->addresses[address].vertex, longest = 0, last_vc = 0;
    uint32_t last_hop = !is_router(network, vertex);
    uint32_t covered = SENDS_FOR_ENDPOINT | (is_endpoint(network, vertex) ? SENDS_OTHER : 0);
    uint64_t weight = address < network->endpoint_limit ? PAIR_PARTS : 0;
    const struct forest_node *nodes = routes->nodes;
    const struct node_kind *kinds = check->map.kinds;
    uint64_t *loads = totals->loads;
    dependencies first = *check->covered, second = check->rest ? *check->rest : first;
    for (const uint32_t *slot = routes->order, *end = slot + routes->order_count; slot < end;
         slot++) {
        const struct forest_node node = nodes[*slot];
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
    totals->last_vc = MAX(totals->last_vc, last_vc);
    totals->max_hops = MAX(totals->max_hops, weight ? longest : 0);
}

static bool touches_island(const struct route_check *check, uint32_t source, uint32_t router)
{
    const weft_network *network = check->network;
    if (is_router(network, source))
        return check->islands[source] == check->islands[router];
    FOR_EACH_OUTPUT (c, network, source) {
        if (check->islands[network->channels[c].to] == check->islands[router])
            return true;
    }
    return false;
}

/* A failed switch strands its aggregation node, say. No table is to blame for that. */
static bool is_cut_off(const struct route_check *check, uint32_t source,
                       const struct address *address)
{
    const weft_network *network = check->network;
    uint32_t vertex = address->vertex;
    if (is_router(network, vertex))
        return !touches_island(check, source, vertex);
    for (uint32_t i = network->in_first[vertex]; i < network->in_first[vertex + 1]; i++) {
        const struct channel *c = &network->channels[network->in_channels[i]];
        if (delivers(c, address) && is_router(network, c->from) &&
            touches_island(check, source, c->from))
            return false;
    }
    return true;
}

static void add_losses(const struct route_check *check, const trace *routes, size_t index,
                       struct route_totals *totals)
{
    const weft_network *network = check->network;
    const struct address *address = &network->addresses[routes->address];
    const struct trace_start *start = &routes->starts.items[index];
    const struct trace_state *state = &routes->states.items[start->state];
    if (index < routes->endpoint_starts && routes->address < network->endpoint_limit)
        totals->unreachable += start->weight;
    else if (is_cut_off(check, state->vertex, address))
        return;
    else
        totals->other_unreachable += start->weight;
    if (index >= routes->endpoint_starts && !is_endpoint(network, address->vertex))
        totals->switch_unreachable += start->weight;
    for (uint32_t i = 0; i < start->sender_count && totals->loss_count < KEPT_LOSSES; i++) {
        uint32_t source = routes->sources->senders[start->first_sender + i].vertex;
        if (source != address->vertex)
            totals->losses[totals->loss_count++] =
                (weft_loss){source, address->vertex, routes->address, state->lost_at, state->cause};
    }
}

static weft_status start_worker(void *data, void *state, weft_error *error)
{
    const struct route_check *check = data;
    struct check_worker *worker = state;
    TRY(trace_prepare(&worker->routes, check->checker->function, error));
    worker->totals.loads = pool_new(&worker->memory, uint64_t, check->network->channel_count);
    return forest_prepare(&worker->plain, &check->map, &worker->memory, error);
}

static weft_status check_address(void *data, void *state, size_t address, weft_error *error)
{
    const struct route_check *check = data;
    struct check_worker *worker = state;
    const weft_network *network = check->network;
    trace *routes = &worker->routes;
    if (network->addresses[address].failed || address == check->checker->unchecked)
        return WEFT_OK;
    if (forest_follow(&worker->plain, &check->map, address)) {
        add_forest(check, &worker->plain, address, &worker->totals);
        return WEFT_OK;
    }
    TRY(trace_address(routes, address, error));
    size_t covered = trace_covered_states(routes);
    add_trace_dependencies(routes, 1, covered, check->covered);
    add_trace_dependencies(routes, covered, routes->states.count, check->rest);
    for (size_t i = 0; i < routes->starts.count; i++) {
        if (routes->states.items[routes->starts.items[i].state].lost_at != WEFT_NONE)
            add_losses(check, routes, i, &worker->totals);
    }
    if (address < network->endpoint_limit) {
        uint32_t longest = trace_carry_pairs(routes, PAIR_PARTS, worker->totals.loads);
        worker->totals.max_hops = MAX(worker->totals.max_hops, longest);
    }
    return WEFT_OK;
}

static gint compare_losses(gconstpointer left, gconstpointer right, gpointer data G_GNUC_UNUSED)
{
    const weft_loss *a = left, *b = right;
    return THREE_WAY(a->address, b->address);
}

/* One worker has all of an address's losses, so a stable sort gives the same list on any threads.
 */
static void finish_worker(void *data, void *state)
{
    struct route_check *check = data;
    struct check_worker *worker = state;
    struct route_totals *total = &check->total, *part = &worker->totals;
    total->unreachable += part->unreachable;
    total->other_unreachable += part->other_unreachable;
    total->switch_unreachable += part->switch_unreachable;
    total->max_hops = MAX(total->max_hops, part->max_hops);
    total->last_vc = MAX(total->last_vc, MAX(part->last_vc, worker->routes.last_vc));
    total->adaptive |= worker->routes.adaptive;
    for (uint32_t c = 0; part->loads && c < check->network->channel_count; c++)
        total->loads[c] += part->loads[c];
    memcpy(total->losses + total->loss_count, part->losses, part->loss_count * sizeof(weft_loss));
    total->loss_count += part->loss_count;
    g_qsort_with_data(total->losses, (gint)total->loss_count, sizeof(weft_loss), compare_losses,
                      NULL);
    total->loss_count = MIN(total->loss_count, KEPT_LOSSES);
    trace_clear(&worker->routes);
    pool_clear(&worker->memory);
}

static weft_status fill_verdict(const struct route_check *check, weft_error *error)
{
    const weft_network *network = check->network;
    routing_proof *proof = check->checker->proof;
    const struct route_totals *total = &check->total;
    weft_verdict *verdict = &proof->verdict;
    double *loads = pool_new(&proof->memory, double, network->channel_count);
    uint64_t endpoints = network->counts.endpoints;
    bool lacks_one = check->checker->unchecked < network->endpoint_limit;
    *verdict = (weft_verdict){
        .pairs = endpoints ? (endpoints - lacks_one) * (endpoints - 1) : 0,
        .unreachable = total->unreachable,
        .other_unreachable = total->other_unreachable,
        .switch_unreachable = total->switch_unreachable,
        .losses = pool_copy(&proof->memory, total->losses, total->loss_count, sizeof(weft_loss)),
        .loss_count = total->loss_count,
        .vcs = total->last_vc + 1,
        .adaptive = total->adaptive,
        .max_hops = total->max_hops,
    };
    if (proof->memory.failed)
        return weft_out_of_memory(error);
    sources_load_own_channels(network, &check->checker->function->sources, PAIR_PARTS,
                              total->loads);
    for (uint32_t c = 0; c < network->channel_count; c++)
        loads[c] = (double)total->loads[c] / PAIR_PARTS;
    verdict_set_loads(verdict, network, loads);
    return WEFT_OK;
}

weft_status follow_all_routes(const struct checker *checker, dependencies *covered,
                              dependencies *rest, weft_error *error)
{
    const routing_function *function = checker->function;
    const weft_network *network = function->network;
    g_auto(pool) scratch = {0};
    struct route_check check = {checker, network, covered, rest};
    check.islands = pool_new(&scratch, uint32_t, network->vertex_count);
    check.total.loads = pool_new(&scratch, uint64_t, network->channel_count);
    if (scratch.failed)
        return weft_out_of_memory(error);
    if (network->address_count > network->endpoint_limit)
        TRY(router_components(network, false, check.islands, error));
    struct parallel_job job = {
        "checking routes", network->address_count, &check,       sizeof(struct check_worker),
        start_worker,      check_address,          finish_worker};
    TRY(forest_map_create(function, &function->sources, &check.map, &scratch, error));
    TRY(parallel_run(&job, checker->context, error));
    return fill_verdict(&check, error);
}
