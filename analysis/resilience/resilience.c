#include "analysis/resilience/resilience.h"

#include "base/error.h"

/* The first two are in units of transit_size(), and the last in steps of a search. */
#define TREE_BUDGET 4e6
#define FLOW_BUDGET 3e6
#define TRIAL_BUDGET 1.2e8

static const uint32_t *list_marked(const bool *marks, uint32_t size, uint32_t *count, pool *memory)
{
    uint32_t *list = pool_new(memory, uint32_t, size);
    for (uint32_t i = 0; list && i < size; i++) {
        if (marks[i])
            list[(*count)++] = i;
    }
    return list;
}

static weft_status find_critical(const weft_network *network, struct effort *effort,
                                 weft_resilience *result, struct weak_points *weak,
                                 weft_error *error)
{
    pool *memory = result_pool(result);
    *weak = (struct weak_points){pool_new(memory, bool, network->vertex_count),
                                 pool_new(memory, bool, network->channel_count), .complete = true};
    if (memory->failed)
        return weft_out_of_memory(error);
    g_autoptr(weft_components) components = NULL;
    TRY(weft_find_components(network, &components, error));
    weak->parted = components->count > 1;
    for (uint32_t i = 0; i < components->count; i++) {
        g_auto(transit_graph) graph = {0};
        uint32_t first = components->first[i], count = components->first[i + 1] - first;
        const uint32_t *members =
            count < network->vertex_count ? components->members + first : NULL;
        if (!transit_graph_init(&graph, network, members, count, false))
            return weft_out_of_memory(error);
        TRY(find_weak_points(&graph, effort, weak, error));
    }
    result->critical_complete = weak->complete;
    result->critical_routers =
        list_marked(weak->routers, network->vertex_count, &result->critical_router_count, memory);
    result->critical_links =
        list_marked(weak->links, network->channel_count, &result->critical_link_count, memory);
    return memory->failed ? weft_out_of_memory(error) : WEFT_OK;
}

static weft_status bound_connectivity(const weft_network *network, const struct weak_points *weak,
                                      struct effort *effort, weft_resilience *result,
                                      weft_error *error)
{
    g_auto(transit_graph) routers = {0};
    g_auto(transit_graph) whole = {0};
    if (!transit_graph_init(&routers, network, NULL, 0, true) ||
        !transit_graph_init(&whole, network, NULL, 0, false))
        return weft_out_of_memory(error);
    struct weak_points among_routers = {.complete = true};
    effort_next_stage(effort, "connectivity", FLOW_BUDGET, 0.5);
    if (network->counts.nodes == whole.vertex_count)
        among_routers = *weak;
    else
        TRY(find_weak_points(&routers, effort, &among_routers, error));
    TRY(bound_router_connectivity(&routers, &among_routers, effort, &result->router_connectivity,
                                  error));
    effort_next_stage(effort, "connectivity", FLOW_BUDGET, 0.7);
    return bound_endpoint_connectivity(&whole, weak, result->router_connectivity, effort,
                                       &result->endpoint_connectivity, error);
}

weft_status weft_measure_resilience(const weft_network *network,
                                    const weft_resilience_options *options,
                                    weft_resilience **resilience, weft_error *error)
{
    weft_resilience_options settings =
        options ? *options : (weft_resilience_options)WEFT_RESILIENCE_OPTIONS_INIT;
    *resilience = NULL;
    if (network->counts.endpoints < 2)
        return weft_fail(error, WEFT_UNSUPPORTED, "resilience needs at least two endpoints");
    TRY(check_failure_levels(network, settings.failures, settings.context, error));

    g_autoptr(weft_resilience) result = result_new(weft_resilience);
    struct effort effort = effort_start(settings.context, "resilience");
    struct weak_points weak;
    effort_next_stage(&effort, "single points of failure", TREE_BUDGET, 0.3);
    TRY(find_critical(network, &effort, result, &weak, error));
    TRY(bound_connectivity(network, &weak, &effort, result, error));
    effort_next_stage(&effort, "failure trials", TRIAL_BUDGET, 1);
    TRY(run_failure_trials(network, &settings, &effort, result, error));
    result->interrupted = effort.interrupted;
    *resilience = g_steal_pointer(&result);
    return WEFT_OK;
}

void weft_resilience_destroy(weft_resilience *resilience)
{
    result_destroy(resilience);
}
