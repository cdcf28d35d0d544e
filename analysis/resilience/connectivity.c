/* Edge connectivity, as an interval that maximum flows close. */
#include "analysis/resilience/resilience.h"
#include "base/error.h"
#include "base/search.h"

/** What single points of failure and the terminals' own links say. */
static weft_connectivity first_bounds(const transit_graph *graph, const struct weak_points *weak)
{
    if (graph->terminal_count < 2)
        return (weft_connectivity){WEFT_NONE, WEFT_NONE};
    if (weak->parted)
        return (weft_connectivity){0, 0};
    weft_connectivity bounds = {0, weak->any_link ? 1 : WEFT_NONE};
    if (weak->complete)
        bounds.lower = weak->any_link ? 1 : 2;
    for (uint32_t t = 0; t < graph->terminal_count; t++) {
        bounds.upper = MIN(bounds.upper, transit_degree(graph, graph->terminals[t].sender, false));
        bounds.upper = MIN(bounds.upper, transit_degree(graph, graph->terminals[t].receiver, true));
    }
    return bounds;
}

struct pair_flows {
    const transit_graph *graph;
    digraph *solver;
    struct effort *effort;
    weft_connectivity *bounds;
    bool ended; /* the bounds have met, or the effort has run out */
};

static weft_status try_pair(struct pair_flows *work, struct terminal_ends from,
                            struct terminal_ends to, weft_error *error)
{
    work->ended = work->ended || work->bounds->lower == work->bounds->upper ||
                  !effort_spend(work->effort, transit_size(work->graph));
    if (work->ended)
        return WEFT_OK;
    uint32_t paths;
    TRY(digraph_disjoint_paths(work->solver, from.sender, to.receiver, &paths, error));
    work->bounds->upper = MIN(work->bounds->upper, paths);
    return WEFT_OK;
}

/** Finds the least cut between any two ends, if the effort lasts. Where they all forward, a cut
 * parts two that are consecutive in a cycle through them; where the first does, it parts the first
 * from another; otherwise every pair must be tried. */
static weft_status close_by_flows(const transit_graph *graph, const struct terminal_ends *ends,
                                  uint32_t count, struct effort *effort, weft_connectivity *bounds,
                                  weft_error *error)
{
    g_autoptr(digraph) solver = NULL;
    TRY(digraph_create(graph->vertex_count, graph->arcs, graph->arc_count, &solver, error));
    struct pair_flows work = {graph, solver, effort, bounds};
    uint32_t forwarding = 0;
    while (forwarding < count && ends[forwarding].sender < graph->router_count)
        forwarding++;
    for (uint32_t s = 0; forwarding > 1 && s < forwarding; s++)
        TRY(try_pair(&work, ends[s], ends[(s + 1) % forwarding], error));
    for (uint32_t s = 0; s < (forwarding ? 1 : count) && !work.ended; s++) {
        for (uint32_t t = count - 1; t > s && t >= forwarding; t--) {
            TRY(try_pair(&work, ends[s], ends[t], error));
            if (!graph->two_way)
                TRY(try_pair(&work, ends[t], ends[s], error));
        }
    }
    if (!work.ended)
        bounds->lower = bounds->upper;
    return WEFT_OK;
}

/* A set dominates a router that is in it, or that has at least as many arcs to the set as to any
 * one neighbour, and likewise from it. A cut smaller than every degree has members of a dominating
 * set on both sides (Matula's argument, which this rule extends to parallel arcs), so flows are
 * needed only within the set. */
struct dominating_set {
    const transit_graph *graph;
    uint32_t *wanted[2]; /* by direction and router: the arcs that it still lacks */
    uint32_t *tally;
    bool *chosen;
    struct terminal_ends *members;
    uint32_t count;
};

static uint32_t largest_bundle(struct dominating_set *set, uint32_t router, bool backward)
{
    uint32_t degree = transit_degree(set->graph, router, backward), largest = 1;
    for (uint32_t i = 0; i < degree; i++) {
        uint32_t arcs = ++set->tally[transit_neighbour(set->graph, router, i, backward)];
        largest = MAX(largest, arcs);
    }
    for (uint32_t i = 0; i < degree; i++)
        set->tally[transit_neighbour(set->graph, router, i, backward)] = 0;
    return largest;
}

static uint32_t gain_of(const struct dominating_set *set, uint32_t router, bool backward)
{
    uint32_t gain = set->wanted[backward][router] > 0;
    for (uint32_t i = 0; i < transit_degree(set->graph, router, !backward); i++)
        gain += set->wanted[backward][transit_neighbour(set->graph, router, i, !backward)] > 0;
    return gain;
}

static void choose(struct dominating_set *set, uint32_t router)
{
    set->chosen[router] = true;
    set->members[set->count++] = (struct terminal_ends){router, router};
    for (int backward = 0; backward < 2; backward++) {
        uint32_t *wanted = set->wanted[backward];
        wanted[router] = 0;
        for (uint32_t i = 0; i < transit_degree(set->graph, router, !backward); i++) {
            uint32_t neighbour = transit_neighbour(set->graph, router, i, !backward);
            wanted[neighbour] -= wanted[neighbour] > 0;
        }
    }
}

static void dominate(struct dominating_set *set, uint32_t router, bool backward)
{
    while (set->wanted[backward][router]) {
        uint32_t best = router, most = gain_of(set, router, backward);
        for (uint32_t i = 0; i < transit_degree(set->graph, router, backward); i++) {
            uint32_t neighbour = transit_neighbour(set->graph, router, i, backward);
            uint32_t gain = set->chosen[neighbour] ? 0 : gain_of(set, neighbour, backward);
            if (gain > most) {
                best = neighbour;
                most = gain;
            }
        }
        choose(set, best);
    }
}

weft_status bound_router_connectivity(const transit_graph *graph, const struct weak_points *weak,
                                      struct effort *effort, weft_connectivity *bounds,
                                      weft_error *error)
{
    *bounds = first_bounds(graph, weak);
    if (bounds->lower == bounds->upper)
        return WEFT_OK;
    g_auto(pool) scratch = {0};
    uint32_t routers = graph->router_count;
    struct dominating_set set = {
        .graph = graph,
        .wanted = {pool_new(&scratch, uint32_t, routers), pool_new(&scratch, uint32_t, routers)},
        .tally = pool_new(&scratch, uint32_t, routers),
        .chosen = pool_new(&scratch, bool, routers),
        .members = pool_new(&scratch, struct terminal_ends, routers),
    };
    if (scratch.failed)
        return weft_out_of_memory(error);
    for (uint32_t i = 0; i < 2 * routers; i++)
        set.wanted[i % 2][i / 2] = largest_bundle(&set, i / 2, i % 2);
    for (uint32_t i = 0; i < 2 * routers; i++)
        dominate(&set, i / 2, i % 2);
    return close_by_flows(graph, set.members, set.count, effort, bounds, error);
}

/** The fewest links that any host has to routers, or from them. */
static uint32_t least_attachment(const transit_graph *graph)
{
    uint32_t least = WEFT_NONE;
    for (uint32_t v = graph->router_count; v < graph->vertex_count; v++) {
        bool backward = (v - graph->router_count) % 2;
        uint32_t links = 0;
        for (uint32_t i = 0; i < transit_degree(graph, v, backward); i++)
            links += transit_neighbour(graph, v, i, backward) < graph->router_count;
        least = MIN(least, links);
    }
    return least;
}

/* Nodes come first; hosts with the same neighbours on the same ports compare equal. */
static int compare_terminals(const void *left, const void *right, void *data)
{
    const transit_graph *graph = data;
    const struct terminal_ends *a = left, *b = right;
    if (a->sender < graph->router_count || b->sender < graph->router_count)
        return THREE_WAY(a->sender, b->sender);
    for (int backward = 0; backward < 2; backward++) {
        uint32_t u = backward ? a->receiver : a->sender, v = backward ? b->receiver : b->sender;
        ORDER_BY(transit_degree(graph, u, backward), transit_degree(graph, v, backward));
        for (uint32_t i = 0; i < transit_degree(graph, u, backward); i++)
            ORDER_BY(transit_neighbour(graph, u, i, backward),
                     transit_neighbour(graph, v, i, backward));
    }
    return 0;
}

/** Keeps two of each set of like hosts, which have between them every kind of pair. */
static uint32_t drop_like_hosts(const transit_graph *graph, struct terminal_ends *ends)
{
    uint32_t count = 0;
    g_qsort_with_data(ends, (int)graph->terminal_count, sizeof *ends, compare_terminals,
                      (void *)graph);
    for (uint32_t t = 0; t < graph->terminal_count; t++) {
        if (count < 2 || compare_terminals(&ends[count - 2], &ends[t], (void *)graph) != 0)
            ends[count++] = ends[t];
    }
    return count;
}

/* A cut that parts two endpoints either parts two routers or takes all of a host's links to them.
 */
weft_status bound_endpoint_connectivity(const transit_graph *graph, const struct weak_points *weak,
                                        weft_connectivity routers, struct effort *effort,
                                        weft_connectivity *bounds, weft_error *error)
{
    *bounds = first_bounds(graph, weak);
    bounds->lower = MAX(bounds->lower, MIN(routers.lower, least_attachment(graph)));
    bool only_nodes = graph->network->counts.nodes == graph->vertex_count;
    if (only_nodes)
        *bounds = routers;
    if (only_nodes || bounds->lower == bounds->upper)
        return WEFT_OK;
    g_auto(pool) scratch = {0};
    struct terminal_ends *ends =
        pool_copy(&scratch, graph->terminals, graph->terminal_count, sizeof *ends);
    if (!ends)
        return weft_out_of_memory(error);
    uint32_t count = drop_like_hosts(graph, ends);
    return close_by_flows(graph, ends, count, effort, bounds, error);
}
