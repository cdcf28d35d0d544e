/* Bounds that do without routing from every source. They stand in where the even split is too
 * costly, or is stopped. */
#include "analysis/distance/distance.h"
#include "analysis/throughput/throughput.h"
#include "base/context.h"
#include "base/random.h"

#include <math.h>
#include <string.h>

/* In units of pass_work(): for the hubs if the even split is to follow, and if it is not. */
#define STOPGAP_HUB_WORK 1.5e8
#define HUB_WORK 2e9
/* Below this, the even split comes soon enough. */
#define LEAST_PASS_WORK 2e7
#define DISTANCE_WORK 4e9

enum {
    LEAST_HUBS = 4
};

/** Adds the loads of all the traffic going by way of `hub`, unless some of it cannot. */
static bool relay(struct flow_search *search, uint32_t hub)
{
    const struct flow_graph *graph = &search->graph;
    struct paths *paths = &search->paths;
    double *load = search->weights;
    memset(load, 0, graph->arc_count * sizeof *load);
    for (int inward = 1; inward >= 0; inward--) {
        paths_by_hops(paths, inward ? &graph->in : &graph->out, hub);
        memcpy(paths->wanted, inward ? graph->sent : graph->received,
               graph->vertex_count * sizeof(double));
        uint32_t apart = paths_stranded(paths);
        if (apart != WEFT_NONE) {
            search_check_stranded(search, inward ? apart : hub);
            return false;
        }
        paths_carry(paths, load);
    }
    for (uint32_t a = 0; a < graph->arc_count; a++)
        search->load[a] += load[a];
    return true;
}

/* Each of a sample of routers relays an equal part of all the traffic. That doubles the paths, and
 * the fewer the hubs, the sooner their own links fill. */
weft_status route_through_hubs(struct flow_search *search, weft_error *error)
{
    static const weft_info method = {"hubs", "detours through a sample of the routers"};
    const struct flow_graph *graph = &search->graph;
    if (pass_work(graph) <= LEAST_PASS_WORK)
        return WEFT_OK;
    g_autofree uint32_t *routers = g_try_new(uint32_t, graph->vertex_count);
    if (!routers)
        return weft_out_of_memory(error);
    uint32_t count = 0, used = 0;
    for (uint32_t v = 0; v < graph->vertex_count; v++) {
        if (graph->forwards[v])
            routers[count++] = v;
    }
    double work =
        search_affords_even_split(search) ? fmin(STOPGAP_HUB_WORK, pass_work(graph) / 8) : HUB_WORK;
    double affordable = work / (2 * pass_work(graph) / graph->source_count);
    uint32_t hubs = MIN(count, MAX(affordable, LEAST_HUBS));
    random_shuffle(&(struct random){context_seed(search->effort.context)}, routers, count, hubs);
    memset(search->load, 0, graph->arc_count * sizeof *search->load);
    for (uint32_t i = 0; i < hubs && search_continues(search, (double)i / hubs); i++)
        used += relay(search, routers[i]);
    if (!used)
        return WEFT_OK;
    for (uint32_t a = 0; a < graph->arc_count; a++)
        search->load[a] /= used;
    flow_graph_average(graph, search->load);
    search_offer_routing(search, search->load, &method);
    return WEFT_OK;
}

/* The distance kernel counts hops for hundreds of sources at once, though it cannot route. Listed
 * traffic is left out of the cost, which only weakens the bound. */
weft_status bound_by_distances(struct flow_search *search, weft_error *error)
{
    const struct flow_graph *graph = &search->graph;
    if (graph->pair_rate == 0 || search_affords_even_split(search))
        return WEFT_OK;
    weft_context context = search_context(search);
    struct distance_budget budget = {INFINITY, DISTANCE_WORK};
    uint32_t least_diameter;
    g_autoptr(weft_distances) distances = NULL;
    weft_status status =
        distances_within(graph->network, &context, budget, &least_diameter, &distances, error);
    if (!distances)
        return status == WEFT_INTERRUPTED ? WEFT_OK : status;
    double hops = 0;
    for (uint32_t d = 1; d <= distances->diameter; d++)
        hops += (double)distances->histogram[d] * d;
    for (uint32_t a = 0; a < graph->arc_count; a++)
        search->weights[a] =
            graph->forwards[graph->tail[a]] && graph->forwards[graph->out.items[a].to];
    search_offer_cost(search, search->weights, hops * graph->pair_rate, &distance_bound);
    if (distances->unreachable)
        search_check_stranded(search, graph->home[distances->unreachable_from]);
    return WEFT_OK;
}
