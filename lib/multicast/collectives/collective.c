/* Planning a collective: its members, its root, its two trees and their VCs. */
#include "base/adjacency.h"
#include "base/error.h"
#include "base/lookup.h"
#include "multicast/collectives/search.h"

#include <string.h>

static const weft_info operations[] = {
    [BARRIER] = {"barrier", "No member leaves until all have entered"},
    [BROADCAST] = {"broadcast", "Every member gets the source's data"},
    [ALLREDUCE] = {"allreduce", "Every member gets the sum of all members' data"},
};

static const struct tree_shape {
    weft_info info;
    shape_function *arrange; /* NULL for the tree as it was grown */
} shapes[] = {
    {{"least-depth", "Shortest paths, combining wherever they meet"}, NULL},
    {{"binary", "A binary tree of the members' routers, its edges on paths"}, shape_binary},
    {{"binomial", "A binomial tree of the members' routers, its edges on paths"}, shape_binomial},
};

weft_info weft_collective_operation_info(size_t index)
{
    return index < G_N_ELEMENTS(operations) ? operations[index] : (weft_info){0};
}

weft_info weft_collective_shape_info(size_t index)
{
    return index < G_N_ELEMENTS(shapes) ? shapes[index].info : (weft_info){0};
}

static weft_status check_vertex(const weft_network *network, uint32_t vertex, weft_error *error)
{
    if (vertex >= network->vertex_count)
        return weft_fail(error, WEFT_INVALID, "%s has no vertex %u", network->name, vertex);
    if (network->vertices[vertex].failed)
        return weft_fail(error, WEFT_INFEASIBLE, "'%s' has failed, so it cannot take part",
                         weft_vertex_name(network, vertex));
    return WEFT_OK;
}

static weft_status mark_member(const weft_network *network, uint32_t vertex, bool *marks,
                               weft_error *error)
{
    TRY(check_vertex(network, vertex, error));
    if (!is_endpoint(network, vertex))
        return weft_fail(error, WEFT_INVALID,
                         "'%s' is a %s, not an endpoint" REMEDY "name a host or a node",
                         weft_vertex_name(network, vertex),
                         network->vertices[vertex].service ? "service host" : "switch");
    marks[vertex] = true;
    return WEFT_OK;
}

static weft_status list_members(weft_collective *plan, const weft_collective_options *options,
                                weft_error *error)
{
    const weft_network *network = plan->network;
    g_auto(pool) scratch = {0};
    bool *marks = pool_new(&scratch, bool, network->vertex_count);
    plan->members = pool_new(&plan->memory, uint32_t, network->endpoint_limit);
    if (!marks || !plan->members)
        return weft_out_of_memory(error);
    for (size_t m = 0; options->members && m < options->member_count; m++)
        TRY(mark_member(network, options->members[m], marks, error));
    if (options->source != WEFT_NONE)
        TRY(mark_member(network, options->source, marks, error));
    for (uint32_t e = 0; e < network->endpoint_limit; e++) {
        uint32_t vertex = weft_endpoint_vertex(network, e);
        if (vertex != WEFT_NONE && (!options->members || marks[vertex]))
            plan->members[plan->summary.members++] = vertex;
    }
    if (!plan->summary.members)
        return weft_fail(error, WEFT_INVALID, "a collective needs at least one working endpoint");
    return WEFT_OK;
}

/* `tasks` is by direction. */
static weft_status choose_root(weft_collective *plan, const weft_collective_options *options,
                               const struct tree_task *tasks, weft_error *error)
{
    const weft_network *network = plan->network;
    g_auto(pool) scratch = {0};
    bool *candidates = NULL;
    uint32_t given = options->root != WEFT_NONE ? options->root : options->source;
    if (given != WEFT_NONE) {
        TRY(check_vertex(network, given, error));
        if (given == options->root && !is_router(network, given))
            return weft_fail(
                error, WEFT_INVALID,
                "'%s' is a host, which combines nothing; the root is a switch or a node",
                weft_vertex_name(network, given));
        if (!(candidates = pool_new(&scratch, bool, network->vertex_count)))
            return weft_out_of_memory(error);
        candidates[given] = true;
        FOR_EACH_OUTPUT (c, network, given)
            candidates[network->channels[c].to] |= !is_router(network, given);
    }
    bool outward = plan->operation == BROADCAST;
    return collective_find_root(&tasks[outward], &tasks[!outward], candidates, &plan->summary.root,
                                &plan->summary.least_depth, error);
}

static weft_status list_children(weft_collective *plan, unit_tree *tree, weft_error *error)
{
    adjacency children;
    BUILD_ADJACENCY (&children, tree->count, &plan->memory) {
        for (size_t u = 1; u < tree->count; u++)
            adjacency_add(&children, tree->items[u].parent, u);
    }
    if (plan->memory.failed)
        return weft_out_of_memory(error);
    for (size_t u = 0; u < tree->count; u++) {
        tree->items[u].children = children.items + children.first[u];
        tree->items[u].child_count = adjacency_count(&children, u);
    }
    return WEFT_OK;
}

static weft_status build_tree(weft_collective *plan, const struct tree_task *task, size_t fan_in,
                              shape_function *arrange, weft_error *error)
{
    unit_tree *tree = &plan->trees[task->direction];
    weft_collective_unit root = {plan->summary.root, .parent = WEFT_NONE, .channel = WEFT_NONE};
    tree->count = 0;
    if (!vector_push(tree, root))
        return weft_out_of_memory(error);
    TRY(collective_grow(task, fan_in, tree, error));
    TRY(list_children(plan, tree, error));
    if (!arrange)
        return WEFT_OK;
    TRY(collective_reshape(task, arrange, tree, error));
    return list_children(plan, tree, error);
}

static uint32_t nearest_member(const unit_tree *tree)
{
    const weft_collective_unit *nearest = NULL;
    for (size_t u = 0; u < tree->count; u++) {
        if (tree->items[u].is_member && (!nearest || tree->items[u].depth < nearest->depth))
            nearest = &tree->items[u];
    }
    return nearest ? nearest->vertex : WEFT_NONE;
}

/* A broadcast's inward tree is the path from its source, and its outward tree has the others. */
static weft_status build_trees(weft_collective *plan, const weft_collective_options *options,
                               shape_function *arrange, weft_error *error)
{
    weft_collective_summary *summary = &plan->summary;
    struct tree_task tasks[] = {
        {plan->network, options->context, WEFT_INWARD, plan->members, summary->members},
        {plan->network, options->context, WEFT_OUTWARD, plan->members, summary->members},
    };
    struct tree_task from_source = {plan->network, options->context, WEFT_INWARD, &summary->source,
                                    1};
    if (summary->source != WEFT_NONE)
        tasks[WEFT_INWARD] = from_source;
    TRY(choose_root(plan, options, tasks, error));
    if (plan->operation != BROADCAST) {
        TRY(build_tree(plan, &tasks[WEFT_INWARD], options->fan_in, arrange, error));
        return build_tree(plan, &tasks[WEFT_OUTWARD], options->fan_in, arrange, error);
    }
    TRY(build_tree(plan, &tasks[WEFT_INWARD], 0, NULL, error));
    summary->source = nearest_member(&plan->trees[WEFT_INWARD]);
    TRY(build_tree(plan, &from_source, 0, NULL, error));
    g_autofree uint32_t *others = g_try_new(uint32_t, summary->members);
    if (!others)
        return weft_out_of_memory(error);
    struct tree_task to_others = {plan->network, options->context, WEFT_OUTWARD, others};
    for (size_t m = 0; m < summary->members; m++) {
        if (plan->members[m] != summary->source)
            others[to_others.member_count++] = plan->members[m];
    }
    return build_tree(plan, &to_others, options->fan_in, arrange, error);
}

/* Numbers the units of each router and the edges on each channel, and fills in the summary. */
static weft_status number_units(weft_collective *plan, weft_error *error)
{
    weft_collective_summary *summary = &plan->summary;
    g_auto(pool) scratch = {0};
    uint32_t *edges = pool_new(&scratch, uint32_t, plan->network->channel_count);
    uint32_t(*units)[2] = pool_allocate(&scratch, plan->network->vertex_count, sizeof *units);
    if (scratch.failed)
        return weft_out_of_memory(error);
    summary->vcs = 1;
    for (unsigned direction = 0; direction < 2; direction++) {
        uint32_t *depth =
            direction == WEFT_INWARD ? &summary->inward_depth : &summary->outward_depth;
        for (size_t u = 0; u < plan->trees[direction].count; u++) {
            weft_collective_unit *unit = &plan->trees[direction].items[u];
            if (unit->channel != WEFT_NONE)
                unit->vc = edges[unit->channel]++;
            if (!unit->is_member) {
                summary->routers += !units[unit->vertex][0] && !units[unit->vertex][1];
                unit->number = units[unit->vertex][direction]++;
            }
            summary->vcs = MAX(summary->vcs, unit->vc + 1);
            summary->most_children = MAX(summary->most_children, unit->child_count);
            *depth = MAX(*depth, unit->depth);
        }
    }
    summary->depth = plan->operation == BROADCAST ? summary->outward_depth : summary->inward_depth;
    /* The root was measured against a broadcast's source too, which its outward tree leaves out. */
    summary->least_depth = MIN(summary->least_depth, summary->depth);
    return WEFT_OK;
}

weft_status weft_collective_plan(const weft_network *network, const weft_collective_options *given,
                                 weft_collective **plan, weft_error *error)
{
    weft_collective_options options =
        given ? *given : (weft_collective_options)WEFT_COLLECTIVE_OPTIONS_INIT;
    size_t operation = BARRIER, shape = 0;
    if (options.operation)
        TRY(info_find(weft_collective_operation_info, "operation", options.operation, &operation,
                      error));
    if (options.shape)
        TRY(info_find(weft_collective_shape_info, "shape", options.shape, &shape, error));
    if (options.source != WEFT_NONE && operation != BROADCAST)
        return weft_fail(error, WEFT_INVALID,
                         "only a broadcast has a source" REMEDY
                         "--root says where the others combine");
    if (options.fan_in && shapes[shape].arrange)
        return weft_fail(error, WEFT_INVALID,
                         "a %s tree has its own fan-in" REMEDY "leave out --fan-in",
                         shapes[shape].info.name);
    g_autoptr(weft_collective) made = g_new(weft_collective, 1);
    *made = (weft_collective){
        .network = network,
        .operation = operation,
        .summary = {operations[operation].name, shapes[shape].info.name, .source = options.source},
    };
    TRY(list_members(made, &options, error));
    TRY(build_trees(made, &options, shapes[shape].arrange, error));
    TRY(number_units(made, error));
    TRY(collective_prove(made, options.context, error));
    *plan = g_steal_pointer(&made);
    return WEFT_OK;
}

void weft_collective_destroy(weft_collective *plan)
{
    if (!plan)
        return;
    g_free(plan->trees[WEFT_INWARD].items);
    g_free(plan->trees[WEFT_OUTWARD].items);
    pool_clear(&plan->memory);
    g_free(plan);
}

const weft_collective_summary *weft_collective_get_summary(const weft_collective *plan)
{
    return &plan->summary;
}

const weft_collective_unit *weft_collective_unit_at(const weft_collective *plan,
                                                    weft_collective_direction direction,
                                                    size_t index)
{
    const unit_tree *tree = &plan->trees[direction == WEFT_OUTWARD];
    return index < tree->count ? &tree->items[index] : NULL;
}

size_t collective_mask_words(const weft_collective *plan)
{
    unsigned ports = 0;
    for (unsigned direction = 0; direction < 2; direction++) {
        for (size_t u = 0; u < plan->trees[direction].count; u++)
            ports =
                MAX(ports, plan->network->vertices[plan->trees[direction].items[u].vertex].ports);
    }
    return ports / 32 + 1;
}

static void set_port(uint32_t *mask, uint32_t port)
{
    mask[port / 32] |= UINT32_C(1) << port % 32;
}

void collective_masks(const weft_collective *plan, weft_collective_direction direction, size_t unit,
                      size_t words, uint32_t *parent, uint32_t *children)
{
    const weft_collective_unit *units = plan->trees[direction].items;
    memset(parent, 0, words * sizeof *parent);
    memset(children, 0, words * sizeof *children);
    if (units[unit].parent != WEFT_NONE)
        set_port(parent, units[unit].port);
    for (uint32_t i = 0; i < units[unit].child_count; i++)
        set_port(children, units[units[unit].children[i]].port_at_parent);
}
