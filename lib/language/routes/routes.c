/* Gathering a network's route blocks into programs. */
#include "base/adjacency.h"
#include "base/search.h"
#include "language/routes/lowering.h"

#include <stdlib.h>

/* All the routes together may take this share of the step limit, and this much for each vertex. */
enum {
    SHARE_OF_STEPS = 32,
    STEPS_PER_VERTEX = 64,
};

static const struct node *parameter_named(const struct node *route, const char *name)
{
    const struct node *parameter = route->list;
    while (parameter && !g_str_equal(parameter->name, name))
        parameter = parameter->next;
    return parameter;
}

static void check_parameters(compiler *c, const struct node *route)
{
    for (const struct node *parameter = route->list; parameter; parameter = parameter->next) {
        const char *name = parameter->name;
        bool is_vertex = g_str_equal(name, "at") || g_str_equal(name, "to");
        if (!is_vertex && !g_str_equal(name, "vc") && !g_str_equal(name, "from"))
            fail(c, parameter, "a route takes at, to, vc and from, but not '%s'", name);
        else if (is_vertex && !parameter->text)
            fail(c, parameter, "'%s' needs a vertex array, as in %s: leaf", name, name);
        else if (!is_vertex && parameter->text)
            fail(c, parameter, "'%s' is an integer, and takes no type", name);
    }
    if (!parameter_named(route, "at") || !parameter_named(route, "to"))
        fail(c, route, "a route needs both at and to, as in (at: leaf, to: gpu)");
}

/* A named copy's routes know nothing of the network round it, so they are left out. */
void declare_route(compiler *c, const struct node *node, struct scope *scope)
{
    check_parameters(c, node);
    if (!*c->instance->path &&
        !vector_push(&c->made->routes, (struct declared_route){node, scope, c->instance->depth,
                                                               c->made->routes.count}))
        fail_memory(c);
}

static adjacency group_by_array(compiler *c, const weft_network *network, pool *memory)
{
    adjacency groups = {0};
    BUILD_ADJACENCY (&groups, network->array_count, memory) {
        for (uint32_t v = 0; v < network->vertex_count; v++)
            adjacency_add(&groups, network->vertices[v].array, v);
    }
    if (memory->failed)
        fail_memory(c);
    return groups;
}

static struct vertex_set members_of(adjacency groups, uint32_t array)
{
    return (struct vertex_set){groups.items + groups.first[array], adjacency_count(&groups, array)};
}

/* The arrays that a parameter names, one for each rank, and how many they are. */
static size_t arrays_of(compiler *c, const struct node *parameter, uint32_t *arrays)
{
    size_t count = 0;
    for (uint32_t rank = 0; rank <= MAX_RANK; rank++) {
        arrays[count] = find_array(c->made, parameter->text, rank);
        count += arrays[count] != WEFT_NONE;
    }
    if (count)
        return count;
    const weft_network *network = c->lowering->network;
    struct suggestion nearest = {.word = parameter->text};
    for (uint32_t a = 0; a < network->array_count; a++)
        suggestion_offer(&nearest, network->arrays[a].name);
    fail(c, parameter->left, "there is no vertex array '%s'%s", parameter->text,
         did_you_mean(c, nearest.best));
    return 0;
}

/* Whether no earlier block has this body. One from a network that was merged in gives way. */
static bool claim_body(compiler *c, const struct declared_route *route, GHashTable *depths,
                       uint32_t at, uint32_t to)
{
    char *key = g_strdup_printf("%u %u", at, to);
    guint earlier = GPOINTER_TO_UINT(g_hash_table_lookup(depths, key));
    g_hash_table_insert(depths, key, GUINT_TO_POINTER(route->depth + 1));
    if (earlier == route->depth + 1)
        fail(c, route->node, "route %s already has a body for these arrays", route->node->name);
    return !earlier;
}

static void lower_block_of(compiler *c, const struct declared_route *route, adjacency groups,
                           GHashTable *depths)
{
    route_program *program = c->lowering->program;
    uint32_t ats[MAX_RANK + 2], tos[MAX_RANK + 2];
    size_t at_count = arrays_of(c, parameter_named(route->node, "at"), ats);
    size_t to_count = arrays_of(c, parameter_named(route->node, "to"), tos);
    for (size_t pair = 0; pair < at_count * to_count && !failed(c); pair++) {
        uint32_t at = ats[pair / to_count], to = tos[pair % to_count];
        struct vertex_set holders = members_of(groups, at), targets = members_of(groups, to);
        if (!holders.count || !targets.count || !claim_body(c, route, depths, at, to))
            continue;
        struct route_body body = {to, program->steps.count, program->first_body[at]};
        program->first_body[at] = program->bodies.count;
        if (!vector_push(&program->bodies, body))
            fail_memory(c);
        lower_body(c, route, holders, targets);
    }
}

static void lower_program(compiler *c, weft_network *network, adjacency groups,
                          const struct declared_route *blocks, size_t count)
{
    route_program *program = route_program_add(network, blocks->node->name);
    if (!program) {
        fail_memory(c);
        return;
    }
    program->traits.of_family = blocks->node->place.source->is_family;
    g_autoptr(GHashTable) depths = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    g_autoptr(GHashTable) places = g_hash_table_new(NULL, NULL);
    struct route_lowering lowering = {network, program, {.program = program}, places};
    c->lowering = &lowering;
    place_of(c, blocks->node);
    for (size_t i = 0; i < count && !failed(c); i++)
        lower_block_of(c, &blocks[i], groups, depths);
    c->lowering = NULL;
    term_maker_clear(&lowering.terms);
    if (!failed(c))
        succeeded(c, blocks->node, route_program_finish(program, &c->error));
}

static int compare_by_depth(const void *left, const void *right)
{
    const struct declared_route *a = left, *b = right;
    ORDER_BY(a->depth, b->depth);
    return (int)a->number - (int)b->number;
}

static int compare_by_route(const void *left, const void *right)
{
    const struct declared_route *a = left, *b = right;
    ORDER_BY(a->number, b->number);
    ORDER_BY(a->depth, b->depth);
    return (int)a->node->place.line - (int)b->node->place.line;
}

/* The network's own routes come before those merged in, and the blocks of one route together. */
static void order_routes(compiler *c, struct declared_route *routes, size_t count)
{
    g_auto(name_table) names = {0};
    qsort(routes, count, sizeof *routes, compare_by_depth);
    for (size_t i = 0; i < count; i++) {
        routes[i].number = names_add(&names, routes[i].node->name);
        if (routes[i].number == WEFT_NONE)
            fail_memory(c);
        spend(c, routes[i].node, c->made->array_keys.offsets.count);
    }
    qsort(routes, count, sizeof *routes, compare_by_route);
}

void lower_routes(compiler *c, weft_network *network)
{
    struct declared_route *routes = c->made->routes.items;
    size_t count = c->made->routes.count;
    if (!count)
        return;
    g_auto(pool) scratch = {0};
    adjacency groups = group_by_array(c, network, &scratch);
    order_routes(c, routes, count);
    c->steps = c->next_check = c->idle_since = 0;
    c->step_limit = limit_value(c->context, LIMIT_STEPS) / SHARE_OF_STEPS +
                    (uint64_t)STEPS_PER_VERTEX * network->vertex_count;
    for (size_t first = 0, end = 0; first < count && !failed(c); first = end) {
        while (end < count && routes[end].number == routes[first].number)
            end++;
        lower_program(c, network, groups, routes + first, end - first);
    }
}
