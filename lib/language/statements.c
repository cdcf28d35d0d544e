/* Statements, whether of a file, a network, a route or a comprehension. */
#include "language/routes/lowering.h"

enum {
    STEPS_PER_TURN = 4,
    LONGEST_MESSAGE = 1000,
};

struct comprehension {
    VECTOR(struct value) items;
    bool holds_arena; /* some item would not survive the end of its turn */
};

static bool execute_block(compiler *c, const struct node *block, struct scope *scope)
{
    struct scope *inner = block->flag ? scope_create(c, scope) : scope;
    for (const struct node *node = block->list; node && !failed(c); node = node->next) {
        if (execute(c, node, inner))
            return true;
    }
    return false;
}

static bool execute_for(compiler *c, const struct node *node, struct scope *scope)
{
    struct value sequence = evaluate(c, node->left, scope);
    if (!is_sequence(sequence)) {
        fail_type(c, node->left, "a range such as 0..<n, a grid or a tuple", sequence);
        return false;
    }
    /* A loop that cannot finish is refused before it starts; a route's may stop early. */
    uint64_t turns = sequence_length(sequence);
    if (!c->lowering && turns > c->step_limit / STEPS_PER_TURN)
        spend(c, node, c->step_limit);

    struct scope *inner = scope_create(c, scope);
    struct binding *variable = scope_define(c, inner, node->name, NOTHING, node);
    struct frame frame = {c->frame, variable};
    struct arena mark = c->values;
    bool stopped = false;
    for (uint64_t turn = 0; turn < turns && !stopped && spend(c, node, STEPS_PER_TURN); turn++) {
        variable->value = sequence_item(c, node, sequence, turn);
        c->frame = &frame;
        stopped = execute(c, node->body, inner);
        c->frame = frame.outer;
        if (!c->collector || !c->collector->holds_arena)
            arena_rewind(&c->values, &mark);
    }
    return stopped;
}

static bool execute_if(compiler *c, const struct node *node, struct scope *scope)
{
    struct value condition = evaluate_condition(c, node->left, scope);
    if (condition.kind == VALUE_TERM && node->kind == NODE_IF)
        return lower_if(c, node, scope, condition);
    const struct node *branch = expect_integer(c, node, condition) ? node->body : node->right;
    return branch && execute(c, branch, scope);
}

static void fail_requirement(compiler *c, const struct node *node, struct scope *scope)
{
    struct value parts = evaluate_list(c, node, scope);
    g_autoptr(GString) message = g_string_new(parts.count ? "" : "this requirement is not met");
    for (uint32_t i = 0; i < parts.count && message->len < LONGEST_MESSAGE; i++) {
        if (parts.items[i].kind == VALUE_STRING)
            g_string_append_printf(message, "%.*s", LONGEST_MESSAGE, parts.items[i].text);
        else
            append_value(message, parts.items[i], LONGEST_MESSAGE);
    }
    fail_value(c, node, "%s", message->str);
}

static void execute_require(compiler *c, const struct node *node, struct scope *scope)
{
    struct value condition = evaluate_condition(c, node->left, scope);
    struct value unmet = operate(c, node, OPERATION_EQUAL, condition, boolean_value(false));
    if (unmet.kind == VALUE_TERM) {
        size_t group = open_group(c, node, unmet);
        fail_requirement(c, node, scope);
        if (c->failure == FAILURE_OF_VALUE)
            defer_failure(c);
        close_group(c, group);
    } else if (unmet.integer) {
        fail_requirement(c, node, scope);
    }
}

static void execute_yield(compiler *c, const struct node *node, struct scope *scope)
{
    struct value item = evaluate(c, node->left, scope);
    struct comprehension *collector = c->collector;
    collector->holds_arena |= !is_self_contained(item);
    if (collector->items.count >= limit_value(c->context, LIMIT_VERTICES))
        new_items(c, node->left, collector->items.count + 1);
    else if (!vector_push(&collector->items, item))
        fail_memory(c);
}

struct value evaluate_comprehension(compiler *c, const struct node *node, struct scope *scope)
{
    struct comprehension collector = {0}, *outer = c->collector;
    c->collector = &collector;
    execute(c, node->body, scope);
    c->collector = outer;
    struct value *items = new_items(c, node, collector.items.count);
    for (size_t i = 0; items && i < collector.items.count; i++)
        items[i] = collector.items.items[i];
    g_free(collector.items.items);
    return tuple_value(items, collector.items.count);
}

static void define_closure(compiler *c, const struct node *node, struct scope *scope)
{
    struct closure *closure = NEW(c, struct closure);
    *closure = (struct closure){node, scope};
    enum value_kind kind = node->kind == NODE_NETWORK ? VALUE_NETWORK : VALUE_FUNCTION;
    scope_define(c, scope, node->name, (struct value){kind, .closure = closure}, node);
}

static void execute_let(compiler *c, const struct node *node, struct scope *scope)
{
    scope_define(c, scope, node->name, evaluate_or_defer(c, node->left, scope), node);
}

/* Either one that may end a route, or a plain one. */
static const struct {
    bool (*flow)(compiler *c, const struct node *node, struct scope *scope);
    void (*plain)(compiler *c, const struct node *node, struct scope *scope);
} executors[] = {
    [NODE_BLOCK] = {execute_block},
    [NODE_FOR] = {execute_for},
    [NODE_IF] = {execute_if},
    [NODE_FILTER] = {execute_if},
    [NODE_OFFER] = {lower_offer},
    [NODE_SEND] = {lower_offer},
    [NODE_LET] = {.plain = execute_let},
    [NODE_FUNCTION] = {.plain = define_closure},
    [NODE_NETWORK] = {.plain = define_closure},
    [NODE_REQUIRE] = {.plain = execute_require},
    [NODE_YIELD] = {.plain = execute_yield},
    [NODE_IMPORT] = {.plain = execute_import},
    [NODE_CABLE] = {.plain = declare_cable},
    [NODE_TECHNOLOGY] = {.plain = declare_technology},
    [NODE_VERTICES] = {.plain = declare_vertices},
    [NODE_USE] = {.plain = declare_copies},
    [NODE_LINK] = {.plain = declare_link},
    [NODE_ROUTE] = {.plain = declare_route},
    [NODE_DETOUR] = {.plain = declare_intermediate},
    [NODE_EXPLORE] = {0}, /* it has no part in building the network */
    [NODE_TRY] = {.plain = execute_try},
};

bool execute(compiler *c, const struct node *node, struct scope *scope)
{
    if (!enter(c, node))
        return false;
    bool stopped = false;
    if (executors[node->kind].flow)
        stopped = executors[node->kind].flow(c, node, scope);
    else if (executors[node->kind].plain)
        executors[node->kind].plain(c, node, scope);
    leave(c);
    return stopped;
}
