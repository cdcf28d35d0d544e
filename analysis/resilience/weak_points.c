/* Single points of failure, from dominator trees.
 *
 * The tree from a terminal convicts whatever lies on all its paths to another. Taking every
 * terminal in turn would be exact and slow, so routers are tried as hubs too. If every terminal
 * reaches a hub and is reached from it, only the hub and what its two trees hold can part a pair;
 * all else is acquitted. The search ends when every suspect is convicted, which as a rule takes a
 * few trees. */
#include "analysis/resilience/resilience.h"
#include "base/error.h"

#include <string.h>

enum {
    /* So many terminals are tried whatever the effort, and have their routers tried as hubs. */
    FREE_TERMINALS = 2,
    HUB_TERMINALS = 8,
    HUBS_OF_A_TERMINAL = 4,
};

struct dominator_tree {
    uint32_t *parent, *children;
    uint32_t *order; /* children before parents */
    /* The descendants of v, itself included, have the places place[v]..<place[v] + size[v]. */
    uint32_t *size, *place, *next_place;
    uint32_t *targets; /* among those descendants */
    uint32_t count;
};

/* Routers and links are both parts: router r is part r, and link l part router_count + l. */
struct weak_search {
    const transit_graph *graph;
    digraph *solver;
    struct dominator_tree tree;
    uint32_t part_count;
    bool *convicted, *acquitted, *in_hub_trees, *tried_as_hub;
    bool parted, has_hub;
};

static void order_tree(struct dominator_tree *tree, uint32_t vertex_count, uint32_t root)
{
    memset(tree->children, 0, vertex_count * sizeof *tree->children);
    for (uint32_t v = 0; v < vertex_count; v++) {
        tree->size[v] = v == root || tree->parent[v] != WEFT_NONE;
        if (tree->parent[v] != WEFT_NONE)
            tree->children[tree->parent[v]]++;
    }
    tree->count = 0;
    for (uint32_t v = 0; v < vertex_count; v++) {
        if (tree->size[v] && !tree->children[v])
            tree->order[tree->count++] = v;
    }
    for (uint32_t i = 0; tree->order[i] != root; i++) {
        uint32_t v = tree->order[i], parent = tree->parent[v];
        tree->size[parent] += tree->size[v];
        tree->targets[parent] += tree->targets[v];
        if (--tree->children[parent] == 0)
            tree->order[tree->count++] = parent;
    }
    tree->place[root] = 0;
    tree->next_place[root] = 1;
    for (uint32_t i = tree->count - 1; i-- > 0;) {
        uint32_t v = tree->order[i];
        tree->place[v] = tree->next_place[tree->parent[v]];
        tree->next_place[tree->parent[v]] += tree->size[v];
        tree->next_place[v] = tree->place[v] + 1;
    }
}

/** The arc on which every path first comes to a vertex, or WEFT_NONE if there is a choice. */
static uint32_t only_way_in(const struct weak_search *work, uint32_t vertex, bool backward)
{
    const struct dominator_tree *tree = &work->tree;
    uint32_t only = WEFT_NONE;
    for (uint32_t i = 0; i < transit_degree(work->graph, vertex, !backward); i++) {
        uint32_t from = transit_neighbour(work->graph, vertex, i, !backward);
        if (!tree->size[from] || tree->place[from] - tree->place[vertex] < tree->size[vertex])
            continue;
        if (only != WEFT_NONE)
            return WEFT_NONE;
        only = transit_arc(work->graph, vertex, i, !backward);
    }
    return only;
}

static uint32_t far_end(struct terminal_ends terminal, bool backward)
{
    return backward ? terminal.sender : terminal.receiver;
}

/** Marks the parts that lie on all paths from `root` to some other terminal, and counts the
 * terminals that it misses. */
static weft_status mark_dominators(struct weak_search *work, struct terminal_ends root,
                                   bool backward, bool *marks, uint32_t *missed, weft_error *error)
{
    const transit_graph *graph = work->graph;
    struct dominator_tree *tree = &work->tree;
    uint32_t start = far_end(root, !backward);
    TRY(digraph_dominators(work->solver, start, backward, tree->parent, error));
    memset(tree->targets, 0, graph->vertex_count * sizeof *tree->targets);
    for (uint32_t t = 0; t < graph->terminal_count; t++) {
        uint32_t target = far_end(graph->terminals[t], backward);
        tree->targets[target] = target != far_end(root, backward);
        *missed += tree->targets[target] && tree->parent[target] == WEFT_NONE;
    }
    order_tree(tree, graph->vertex_count, start);
    for (uint32_t i = 0; i + 1 < tree->count; i++) {
        uint32_t v = tree->order[i];
        if (!tree->targets[v])
            continue;
        if (tree->parent[v] != start)
            marks[tree->parent[v]] = true;
        uint32_t arc = only_way_in(work, v, backward);
        if (arc != WEFT_NONE)
            marks[graph->router_count + graph->link[arc]] = true;
    }
    return WEFT_OK;
}

/* On a two-way graph the backward tree is the forward one's mirror image. */
static weft_status mark_both_ways(struct weak_search *work, struct terminal_ends root, bool *marks,
                                  uint32_t *missed, weft_error *error)
{
    *missed = 0;
    TRY(mark_dominators(work, root, false, marks, missed, error));
    return work->graph->two_way ? WEFT_OK : mark_dominators(work, root, true, marks, missed, error);
}

static weft_status try_hub(struct weak_search *work, uint32_t hub, bool is_terminal,
                           weft_error *error)
{
    uint32_t missed;
    work->tried_as_hub[hub] = true;
    memset(work->in_hub_trees, 0, work->part_count);
    TRY(mark_both_ways(work, (struct terminal_ends){hub, hub}, work->in_hub_trees, &missed, error));
    work->parted |= is_terminal && missed;
    work->has_hub |= !missed;
    for (uint32_t p = 0; p < work->part_count; p++) {
        work->convicted[p] |= is_terminal && work->in_hub_trees[p];
        work->acquitted[p] |= !missed && !work->in_hub_trees[p] && p != hub;
    }
    return WEFT_OK;
}

static bool is_settled(const struct weak_search *work)
{
    for (uint32_t p = 0; p < work->part_count; p++) {
        if (!work->convicted[p] && !work->acquitted[p])
            return false;
    }
    return work->parted || work->has_hub;
}

static weft_status try_terminal(struct weak_search *work, struct terminal_ends terminal,
                                bool with_hubs, weft_error *error)
{
    const transit_graph *graph = work->graph;
    if (terminal.sender == terminal.receiver)
        return try_hub(work, terminal.sender, true, error);
    uint32_t missed, degree = transit_degree(graph, terminal.sender, false);
    TRY(mark_both_ways(work, terminal, work->convicted, &missed, error));
    work->parted |= missed > 0;
    for (uint32_t i = 0; with_hubs && i < MIN(degree, HUBS_OF_A_TERMINAL); i++) {
        uint32_t hub = transit_neighbour(graph, terminal.sender, i, false);
        if (hub < graph->router_count && !work->tried_as_hub[hub] && !is_settled(work))
            TRY(try_hub(work, hub, false, error));
    }
    return WEFT_OK;
}

static bool prepare(struct weak_search *work, pool *memory)
{
    const transit_graph *graph = work->graph;
    struct dominator_tree *tree = &work->tree;
    uint32_t **by_vertex[] = {&tree->parent, &tree->children,   &tree->order,  &tree->size,
                              &tree->place,  &tree->next_place, &tree->targets};
    for (size_t i = 0; i < G_N_ELEMENTS(by_vertex); i++)
        *by_vertex[i] = pool_new(memory, uint32_t, graph->vertex_count);
    work->part_count = graph->router_count + graph->link_count;
    work->convicted = pool_new(memory, bool, work->part_count);
    work->acquitted = pool_new(memory, bool, work->part_count);
    work->in_hub_trees = pool_new(memory, bool, work->part_count);
    work->tried_as_hub = pool_new(memory, bool, graph->router_count);
    return !memory->failed;
}

static void record(const struct weak_search *work, struct weak_points *found)
{
    const transit_graph *graph = work->graph;
    found->parted |= work->parted;
    for (uint32_t r = 0; found->routers && r < graph->router_count; r++)
        found->routers[graph->origin[r]] = work->convicted[r];
    for (uint32_t l = 0; l < graph->link_count; l++) {
        found->any_link |= work->convicted[graph->router_count + l];
        if (found->links)
            found->links[graph->link_channel[l]] = work->convicted[graph->router_count + l];
    }
}

weft_status find_weak_points(const transit_graph *graph, struct effort *effort,
                             struct weak_points *found, weft_error *error)
{
    uint32_t count = graph->terminal_count;
    if (count < 2)
        return WEFT_OK;
    g_auto(pool) scratch = {0};
    g_autoptr(digraph) solver = NULL;
    TRY(digraph_create(graph->vertex_count, graph->arcs, graph->arc_count, &solver, error));
    struct weak_search work = {.graph = graph, .solver = solver};
    if (!prepare(&work, &scratch))
        return weft_out_of_memory(error);
    for (uint32_t i = 0; i < count && !is_settled(&work); i++) {
        bool allowed = effort_spend(effort, transit_size(graph) * (graph->two_way ? 1 : 2));
        if (effort->interrupted || (!allowed && i >= FREE_TERMINALS)) {
            found->complete = false;
            break;
        }
        /* From both ends of the list in turn, since neighbours in it often share their routers. */
        uint32_t next = i % 2 ? count - 1 - i / 2 : i / 2;
        TRY(try_terminal(&work, graph->terminals[next], i < HUB_TERMINALS, error));
    }
    record(&work, found);
    return WEFT_OK;
}
