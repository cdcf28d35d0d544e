/* Lowering one body of a route.
 *
 * The body is run with terms for its inputs. If it needs a term's value outright, to bound a loop
 * or a slice, the values are cut in two halves and each half is tried alone, and so on until the
 * term is a constant. A packet then finds its case, among K, in log K tests. */
#include "language/routes/lowering.h"
#include "routing/function.h"

enum {
    /* An input with more values than this is not split if the term itself has fewer. */
    FEW_VALUES = 16
};

/* The values that the inputs can have at some vertices of one array. */
struct input_ranges {
    struct vertex_set set;
    uint32_t rank;
    struct bounds *index, model;
    uint32_t ports;
};

struct lowered_body {
    const struct declared_route *route;
    struct input_ranges to;
    VECTOR(uint32_t) models; /* all that `at` can have, each once */
};

static struct bounds including(struct bounds bounds, int64_t value)
{
    return (struct bounds){MIN(bounds.low, value), MAX(bounds.high, value)};
}

static struct input_ranges reach_of(compiler *c, const struct node *node, struct vertex_set set)
{
    const weft_network *network = c->lowering->network;
    struct bounds none = {INT64_MAX, INT64_MIN};
    uint32_t rank = network->arrays[network->vertices[set.vertices[0]].array].rank;
    struct input_ranges reach = {set, rank, NEW_ARRAY(c, struct bounds, rank), none};
    if (!spend(c, node, set.count))
        return reach;
    for (uint32_t i = 0; i < rank; i++)
        reach.index[i] = none;
    for (size_t v = 0; v < set.count; v++) {
        const struct vertex *vertex = &network->vertices[set.vertices[v]];
        for (uint32_t i = 0; i < rank; i++)
            reach.index[i] = including(reach.index[i], vertex_index(network, set.vertices[v])[i]);
        reach.model = including(reach.model, vertex->model);
        reach.ports = MAX(reach.ports, vertex->ports);
    }
    return reach;
}

static struct value input(compiler *c, const struct node *node, enum operation operation,
                          unsigned index, struct bounds bounds)
{
    if (!spend(c, node, 1))
        return NOTHING;
    return value_for(c, node, term_input(&c->lowering->terms, operation, index, bounds));
}

static struct value index_input(compiler *c, const struct node *node, enum operation operation,
                                const struct input_ranges *reach)
{
    struct value *items = new_items(c, node, reach->rank);
    for (uint32_t i = 0; items && i < reach->rank; i++)
        items[i] = input(c, node, operation, i, reach->index[i]);
    return tuple_value(items, reach->rank);
}

/* A group's first port or its size. Where it is missing they are -1 and 0. */
static int64_t figure_of_model(compiler *c, uint32_t model, const char *name, bool size)
{
    const struct port_group *group = find_ports(c, &c->made->layouts.items[model], name);
    if (!group)
        return size ? 0 : -1;
    return size ? group->count : group->first;
}

/* The same for whichever vertex holds the packet. */
static struct value port_figure(compiler *c, const struct lowered_body *body,
                                const struct input_ranges *at, const char *name, bool size)
{
    const struct node *node = body->route->node;
    size_t count = bounds_span(at->model) + 1;
    int64_t *figures =
        spend(c, node, body->models.count + count) ? NEW_ARRAY(c, int64_t, count) : NULL;
    if (!figures)
        return NOTHING;
    /* Models in between belong to other arrays; giving them the same figure lets it fold. */
    int64_t lowest = figure_of_model(c, at->model.low, name, size);
    for (size_t i = 0; i < count; i++)
        figures[i] = lowest;
    for (size_t m = 0; m < body->models.count; m++) {
        uint32_t model = body->models.items[m];
        if (model > at->model.low && model <= at->model.high)
            figures[model - at->model.low] = figure_of_model(c, model, name, size);
    }
    struct value model = input(c, node, OPERATION_MODEL, 0, at->model);
    return look_up(c, node, figures, count,
                   operate(c, node, OPERATION_SUBTRACT, model, integer_value(at->model.low)));
}

static struct scope *bind_ports(compiler *c, const struct lowered_body *body,
                                const struct input_ranges *at)
{
    struct scope *scope = scope_create(c, body->route->scope);
    for (size_t m = 0; m < body->models.count; m++) {
        const struct port_layout *layout = &c->made->layouts.items[body->models.items[m]];
        for (uint32_t g = 0; g < layout->group_count && spend(c, body->route->node, 1); g++) {
            const struct port_group *group = &layout->groups[g];
            if (scope_find_here(scope, group->name))
                continue;
            struct value *figures = NEW_ARRAY(c, struct value, 2);
            figures[0] = port_figure(c, body, at, group->name, false);
            figures[1] = port_figure(c, body, at, group->name, true);
            struct value ports = {VALUE_PORT_NUMBERS, .items = figures};
            scope_define(c, scope, group->name, group->is_single ? figures[0] : ports,
                         body->route->node);
        }
    }
    return scope;
}

static struct scope *bind_inputs(compiler *c, const struct lowered_body *body,
                                 const struct input_ranges *at)
{
    struct scope *scope = scope_create(c, bind_ports(c, body, at));
    for (const struct node *node = body->route->node->list; node; node = node->next) {
        struct value value;
        if (g_str_equal(node->name, "at"))
            value = index_input(c, node, OPERATION_AT, at);
        else if (g_str_equal(node->name, "to"))
            value = index_input(c, node, OPERATION_TO, &body->to);
        else if (g_str_equal(node->name, "vc"))
            value = input(c, node, OPERATION_VC, 0, (struct bounds){0, MAX_VCS - 1});
        else
            value = input(c, node, OPERATION_FROM, 0, (struct bounds){0, at->ports});
        scope_define(c, scope, node->name, value, node);
    }
    return scope;
}

/* The term itself may be tested ahead of the body only if it cannot fail. */
static uint32_t term_to_split(const term_maker *terms, uint32_t wanted)
{
    const struct term_facts *facts = &terms->facts.items[wanted];
    if (facts->narrowest_input == WEFT_NONE)
        return WEFT_NONE;
    uint64_t input_span = bounds_span(terms->facts.items[facts->narrowest_input].bounds);
    bool itself =
        !facts->may_fail && input_span >= FEW_VALUES && bounds_span(facts->bounds) < input_span;
    return itself ? wanted : facts->narrowest_input;
}

/* Moves the vertices where the input is at most `middle` to the front, and counts them. */
static size_t partition(const weft_network *network, struct vertex_set set, struct term input,
                        int64_t middle)
{
    size_t low = 0;
    for (size_t i = 0; i < set.count; i++) {
        uint32_t vertex = set.vertices[i];
        int64_t value = input.operation == OPERATION_AT ? vertex_index(network, vertex)[input.value]
                                                        : (int64_t)network->vertices[vertex].model;
        if (value <= middle) {
            set.vertices[i] = set.vertices[low];
            set.vertices[low++] = vertex;
        }
    }
    return low;
}

static void lower_case(compiler *c, const struct lowered_body *body, const struct input_ranges *at);

static void lower_vertices(compiler *c, const struct lowered_body *body, struct vertex_set set)
{
    struct input_ranges at = reach_of(c, body->route->node, set);
    lower_case(c, body, &at);
}

static void lower_assuming(compiler *c, const struct lowered_body *body,
                           const struct input_ranges *at, uint32_t term, struct bounds bounds)
{
    term_maker *terms = &c->lowering->terms;
    struct bounds before = terms->facts.items[term].assumed;
    terms->facts.items[term].assumed = bounds;
    lower_case(c, body, at);
    terms->facts.items[term].assumed = before;
}

/* Each case ends in a step that stops, so the upper half needs no guard. */
static void split(compiler *c, const struct lowered_body *body, const struct input_ranges *at,
                  uint32_t term)
{
    const struct node *node = body->route->node;
    struct term cut = c->lowering->program->terms.items[term];
    struct bounds bounds = c->lowering->terms.facts.items[term].bounds;
    int64_t middle = bounds.low + (int64_t)(bounds_span(bounds) / 2);
    struct value value = {VALUE_TERM, .term = term};
    size_t group =
        open_group(c, node, operate(c, node, OPERATION_AT_MOST, value, integer_value(middle)));
    if (cut.operation == OPERATION_AT || cut.operation == OPERATION_MODEL) {
        size_t low = partition(c->lowering->network, at->set, cut, middle);
        lower_vertices(c, body, (struct vertex_set){at->set.vertices, low});
        close_group(c, group);
        lower_vertices(c, body, (struct vertex_set){at->set.vertices + low, at->set.count - low});
    } else {
        lower_assuming(c, body, at, term, (struct bounds){bounds.low, middle});
        close_group(c, group);
        lower_assuming(c, body, at, term, (struct bounds){middle + 1, bounds.high});
    }
}

static void lower_case(compiler *c, const struct lowered_body *body, const struct input_ranges *at)
{
    if (!enter(c, body->route->node))
        return;
    route_program *program = c->lowering->program;
    size_t first_step = program->steps.count;
    struct arena mark = c->values;
    lower_to_the_end(c, body->route->node, bind_inputs(c, body, at));
    arena_rewind(&c->values, &mark);
    if (c->failure == FAILURE_UNKNOWN_TERM) {
        uint32_t term = term_to_split(&c->lowering->terms, c->wanted);
        program->steps.count = first_step;
        if (term == WEFT_NONE) {
            defer_failure(c);
        } else {
            c->failure = FAILURE_NONE;
            split(c, body, at, term);
        }
    }
    leave(c);
}

static void find_models(compiler *c, struct lowered_body *body, struct vertex_set at)
{
    g_autoptr(GHashTable) seen = g_hash_table_new(NULL, NULL);
    uint32_t previous = WEFT_NONE;
    for (size_t i = 0; i < at.count && !failed(c); i++) {
        uint32_t model = c->lowering->network->vertices[at.vertices[i]].model;
        if (model != previous && g_hash_table_add(seen, GUINT_TO_POINTER(model + 1)) &&
            !vector_push(&body->models, model))
            fail_memory(c);
        previous = model;
    }
}

void lower_body(compiler *c, const struct declared_route *route, struct vertex_set at,
                struct vertex_set to)
{
    size_t first_step = c->lowering->program->steps.count;
    struct arena mark = c->values;
    struct lowered_body body = {route, reach_of(c, route->node, to)};
    find_models(c, &body, at);
    lower_vertices(c, &body, at);
    g_free(body.models.items);
    arena_rewind(&c->values, &mark);

    /* A route too large to lower is refused when it is used; the network itself is sound. */
    if (failed(c) && c->error.status == WEFT_LIMIT) {
        c->lowering->program->steps.count = first_step;
        defer_failure(c);
    }
}
