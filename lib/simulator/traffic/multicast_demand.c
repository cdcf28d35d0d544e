#include "simulator/traffic/multicast_demand.h"

#include "base/error.h"
#include "base/search.h"
#include "router/technologies.h"
#include "simulator/engine/worms.h"
#include "simulator/traffic/arrival.h"

enum {
    GROUP_ID_BITS = 16,
    MOST_SOFTWARE_CYCLES = 1000000000,
};

static uint32_t endpoint_of(const weft_multicast *plan, uint32_t vertex)
{
    return plan->network->vertices[vertex].endpoint;
}

static weft_status check_plan(const weft_multicast *plan, weft_error *error)
{
    if (!plan)
        return weft_fail(error, WEFT_INVALID, "multicasts need a simulator that has a plan");
    if (!plan->worms.count && plan->problem) {
        error_pass_on(error, plan->problem);
        error_prefix(error, "the plan does not reach every member: ");
        return WEFT_INFEASIBLE;
    }
    if (!plan->worms.count)
        return weft_fail(error, WEFT_INVALID, "no group has a member to send to");
    return WEFT_OK;
}

static weft_status choose_costs(multicast_demand *made, const weft_simulation_options *options,
                                weft_error *error)
{
    double ghz = made->simulator->setup.clock_ghz;
    struct software_costs costs = software_costs_ns(&made->simulator->setup);
    uint32_t endpoints = made->simulator->network->counts.endpoints;
    made->rate = options->multicast_rate;
    made->startup = options->startup != WEFT_DEFAULT_CYCLES
                        ? options->startup
                        : (uint64_t)whole_cycles(costs.send, ghz);
    made->receive = options->receive != WEFT_DEFAULT_CYCLES
                        ? options->receive
                        : (uint64_t)whole_cycles(costs.receive, ghz);
    if (!(made->rate >= 0 && made->rate <= endpoints))
        return weft_fail(error, WEFT_INVALID,
                         "%u endpoints can start at most as many multicasts a cycle, not %g",
                         endpoints, made->rate);
    if (MAX(made->startup, made->receive) > MOST_SOFTWARE_CYCLES)
        return weft_fail(error, WEFT_LIMIT, "a start-up or a receive takes at most 10^9 cycles");
    if (options->header_flits != SIZE_MAX && options->header_flits > MAX_FLITS)
        return weft_fail(error, WEFT_LIMIT, "a header has at most %d flits", MAX_FLITS);
    return WEFT_OK;
}

/* The flits beyond the first, which a unicast packet spends on its header too. */
static uint32_t header_flits(const weft_simulator *simulator, const weft_worm *worm)
{
    const weft_multicast *plan = simulator->plan;
    if (plan->scheme->kind == UNICAST_WORMS)
        return 0;
    uint64_t bits = 0;
    if (plan->scheme->kind == TREE_WORMS)
        bits = MAX(GROUP_ID_BITS, g_bit_storage(plan->verdict.groups - 1));
    for (size_t i = 0; plan->scheme->kind == PATH_WORMS && i < worm->hop_count; i++)
        bits += worm->hops[i].delivers ? g_bit_storage(plan->network->endpoint_limit - 1) : 0;
    return (MAX(bits, 1) - 1) / simulator->setup.flit_bits;
}

static weft_status size_worms(multicast_demand *made, size_t header, weft_error *error)
{
    const weft_simulator *simulator = made->simulator;
    uint32_t packet = simulator->setup.packet_flits;
    for (size_t w = 0; w < simulator->plan->worms.count; w++) {
        const weft_worm *worm = &simulator->plan->worms.items[w];
        made->flits[w] = packet + (header == SIZE_MAX ? header_flits(simulator, worm) : header);
        made->longest = MAX(made->longest, made->flits[w]);
    }
    weft_status status = simulator_check_packet(simulator, made->longest, error);
    if (status != WEFT_OK)
        error_prefix(error, "a header adds %u to a packet's %u flits: ", made->longest - packet,
                     packet);
    return status;
}

/* Sorted, these list a group's endpoints in order, each with its worms and then NO_WORM. */
typedef VECTOR(uint64_t) duties;
#define NO_WORM UINT32_MAX

static weft_status add_duty(const weft_multicast *plan, duties *list, uint32_t vertex,
                            uint32_t worm, weft_error *error)
{
    uint64_t endpoint = endpoint_of(plan, vertex);
    if (endpoint >= plan->network->endpoint_limit)
        return weft_fail(error, WEFT_UNSUPPORTED,
                         "'%s' is in a group, but only endpoints are simulated",
                         weft_vertex_name(plan->network, vertex));
    return vector_push(list, endpoint << 32 | worm) ? WEFT_OK : weft_out_of_memory(error);
}

/* The group's worms are those from `first` to before `last`. */
static weft_status list_duties(const weft_multicast *plan, uint32_t first, uint32_t last,
                               duties *list, weft_error *error)
{
    const weft_group *group = worm_group(plan, &plan->worms.items[first]);
    bool shared = any_member_sends(plan, group);
    for (size_t m = 0; m < group->member_count; m++)
        TRY(add_duty(plan, list, group->members[m], shared ? first : NO_WORM, error));
    for (uint32_t w = first; !shared && w < last; w++)
        TRY(add_duty(plan, list, plan->worms.items[w].source, w, error));
    if (list->count)
        qsort(list->items, list->count, sizeof *list->items, compare_uint64);
    return WEFT_OK;
}

static weft_status list_stops(multicast_demand *made, weft_error *error)
{
    const weft_multicast *plan = made->simulator->plan;
    AUTO_VECTOR duties list = {0};
    size_t stops = 0;
    for (uint32_t g = 0, w = 0, listed = 0; g < plan->verdict.groups; g++) {
        uint32_t first = w;
        while (w < plan->worms.count && plan->worms.items[w].group == g)
            w++;
        list.count = 0;
        if (w > first)
            TRY(list_duties(plan, first, w, &list, error));
        for (size_t i = 0; i < list.count; i++) {
            uint32_t endpoint = list.items[i] >> 32, worm = (uint32_t)list.items[i];
            if (i == 0 || endpoint != list.items[i - 1] >> 32)
                made->stops[stops++] = (struct group_stop){endpoint, listed, 0};
            if (worm == NO_WORM)
                continue;
            made->worm_order[listed++] = worm;
            made->stops[stops - 1].worms++;
        }
        made->first_stop[g + 1] = stops;
        made->most_stops = MAX(made->most_stops, stops - made->first_stop[g]);
        made->groups += w > first;
    }
    return WEFT_OK;
}

static void add_sendable_groups(multicast_demand *made)
{
    const weft_multicast *plan = made->simulator->plan;
    for (size_t w = 0; w < plan->worms.count; w++) {
        const weft_worm *worm = &plan->worms.items[w];
        const weft_group *group = worm_group(plan, worm);
        bool all = made->rate > 0 && any_member_sends(plan, group);
        uint32_t source = is_shared(group) ? worm->source : group->source;
        size_t senders = all ? group->member_count : 1;
        for (size_t i = 0; worm->number == 0 && i < senders; i++)
            adjacency_add(
                &made->sendable, endpoint_of(plan, all ? group->members[i] : source),
                (struct sendable_group){worm->group, 1.0 / made->groups / (double)senders});
    }
}

static weft_status list_sendable_groups(multicast_demand *made, pool *owner, weft_error *error)
{
    uint32_t endpoints = made->simulator->network->endpoint_limit;
    BUILD_ADJACENCY (&made->sendable, endpoints, owner)
        add_sendable_groups(made);
    if (owner->failed)
        return weft_out_of_memory(error);
    for (uint32_t e = 0; e < endpoints; e++) {
        double total = 0;
        made->senders += adjacency_count(&made->sendable, e) > 0;
        FOR_EACH_ADJACENT (group, &made->sendable, e)
            group->weight = total += group->weight;
    }
    return WEFT_OK;
}

/* Multicasts that are sent as unicast packets take the table's routes. */
static weft_status check_worms_arrive(const weft_simulator *simulator, weft_error *error)
{
    const weft_multicast *plan = simulator->plan;
    AUTO_VECTOR demand_list pairs = {0};
    for (size_t w = 0; plan->scheme->kind == UNICAST_WORMS && w < plan->worms.count; w++) {
        const weft_worm *worm = &plan->worms.items[w];
        if (!vector_push(&pairs, (struct demand){worm->source, worm_destination(plan, worm)}))
            return weft_out_of_memory(error);
    }
    return require_demands_arrive(simulator, &pairs, error);
}

weft_status multicast_demand_build(multicast_demand *made, const weft_simulator *simulator,
                                   const weft_simulation_options *options, pool *owner,
                                   weft_error *error)
{
    const weft_multicast *plan = simulator->plan;
    *made = (multicast_demand){simulator};
    TRY(check_plan(plan, error));
    TRY(choose_costs(made, options, error));
    size_t most_duties = plan->worms.count;
    for (size_t g = 0; g < plan->verdict.groups; g++)
        most_duties += plan->groups->list.items[g].member_count;
    made->stops = pool_new(owner, struct group_stop, most_duties);
    made->worm_order = pool_new(owner, uint32_t, most_duties);
    made->first_stop = pool_new(owner, size_t, plan->verdict.groups + 1);
    made->flits = pool_new(owner, uint32_t, plan->worms.count);
    if (owner->failed)
        return weft_out_of_memory(error);
    TRY(size_worms(made, options->header_flits, error));
    TRY(list_stops(made, error));
    TRY(list_sendable_groups(made, owner, error));
    return check_worms_arrive(simulator, error);
}

const struct group_stop *multicast_demand_stop(const multicast_demand *all, uint32_t group,
                                               uint32_t endpoint)
{
    size_t first = all->first_stop[group];
    return bsearch(&endpoint, all->stops + first, all->first_stop[group + 1] - first,
                   sizeof *all->stops, compare_uint32);
}

double multicast_demand_cycles(const multicast_demand *all, double crossing)
{
    const weft_multicast_verdict *verdict = &all->simulator->plan->verdict;
    double path = (double)verdict->longest * (all->simulator->setup.router_cycles + 1);
    return (double)verdict->startups * (double)MAX(all->startup, all->longest) +
           (verdict->steps - 1.0) * (double)all->receive + MAX(verdict->steps * crossing, path);
}
