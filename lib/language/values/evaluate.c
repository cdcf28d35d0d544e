/* Expressions. */
#include "language/compiler.h"

static struct value fail_unknown(compiler *c, const struct node *node, const struct scope *scope,
                                 bool called)
{
    struct suggestion nearest = {.word = node->name};
    scope_suggest(scope, called ? VALUE_FUNCTION : VALUE_NOTHING, &nearest);
    for (size_t i = 0; called && builtin_at(i); i++)
        suggestion_offer(&nearest, builtin_at(i)->name);
    if (c->lowering && (g_str_equal(node->name, "vc") || g_str_equal(node->name, "from")))
        return fail(c, node, "unknown name '%s'" REMEDY "add it to the route's parameters",
                    node->name);
    if (called && (scope_find(c, scope, node, VALUE_NETWORK) || language_family_text(node->name)))
        return fail(c, node, "'%s' is a network" REMEDY "place it with 'use'", node->name);
    return fail(c, node, "unknown %s '%s'%s", called ? "function" : "name", node->name,
                did_you_mean(c, nearest.best));
}

static struct value evaluate_name(compiler *c, const struct node *node, struct scope *scope)
{
    const struct binding *binding = scope_find(c, scope, node, VALUE_NOTHING);
    if (!binding)
        return fail_unknown(c, node, scope, false);
    if (binding->value.kind == VALUE_FAULT)
        return raise_failure(c, binding->value.integer);
    return binding->value;
}

struct value evaluate_list(compiler *c, const struct node *node, struct scope *scope)
{
    size_t count = list_length(node->list), i = 0;
    struct value *items = new_items(c, node, count);
    for (const struct node *item = node->list; items && item; item = item->next) {
        if (item->kind == NODE_ITEM && item->name)
            fail(c, item, "only a network takes arguments by name");
        items[i++] = evaluate(c, item->kind == NODE_ITEM ? item->left : item, scope);
    }
    return tuple_value(items, failed(c) ? 0 : count);
}

static struct value call_function(compiler *c, const struct node *node,
                                  const struct closure *function, struct value arguments)
{
    const struct node *definition = function->definition;
    size_t wanted = list_length(definition->list), i = 0;
    if (arguments.count != wanted)
        return fail(c, node, "%s takes %zu argument%s, not %u", definition->name, wanted,
                    wanted == 1 ? "" : "s", arguments.count);
    struct scope *inner = scope_create(c, function->scope);
    for (const struct node *parameter = definition->list; parameter; parameter = parameter->next)
        scope_define(c, inner, parameter->name, arguments.items[i++], parameter);
    struct frame frame = {c->frame, .call = node};
    c->frame = &frame;
    struct value result = evaluate(c, definition->body, inner);
    c->frame = frame.outer;
    return result;
}

static struct value call_builtin(compiler *c, const struct node *node, struct value arguments)
{
    const struct builtin *builtin = node->builtin;
    if (arguments.count < builtin->least || arguments.count > builtin->most)
        return fail(c, node, "%s is called as %s(%s), but has %u argument%s here", builtin->name,
                    builtin->name, builtin->parameters, arguments.count,
                    arguments.count == 1 ? "" : "s");
    return builtin->call(c, node, arguments.items, arguments.count);
}

/* A name that holds a number does not hide a function of that name. NULL stands for a built-in. */
static const struct closure *find_function(compiler *c, const struct node *call,
                                           struct scope *scope)
{
    if (call->left->kind == NODE_NAME) {
        const struct binding *binding = scope_find(c, scope, call->left, VALUE_FUNCTION);
        if (!binding && !call->builtin)
            fail_unknown(c, call->left, scope, true);
        return binding ? binding->value.closure : NULL;
    }
    struct value callee = evaluate(c, call->left, scope);
    if (callee.kind == VALUE_FUNCTION)
        return callee.closure;
    fail_type(c, call->left, "a function", callee);
    return NULL;
}

static struct value evaluate_call(compiler *c, const struct node *node, struct scope *scope)
{
    struct arena mark = c->values;
    const struct closure *function = find_function(c, node, scope);
    struct value arguments = evaluate_list(c, node, scope);
    if (failed(c))
        return NOTHING;
    struct value result =
        function ? call_function(c, node, function, arguments) : call_builtin(c, node, arguments);
    if (is_self_contained(result))
        arena_rewind(&c->values, &mark);
    return result;
}

static struct value evaluate_locals(compiler *c, const struct node *node, struct scope *scope)
{
    struct scope *inner = scope_create(c, scope);
    for (const struct node *let = node->list; let; let = let->next)
        execute(c, let, inner);
    return evaluate(c, node->left, inner);
}

static struct value evaluate_range(compiler *c, const struct node *node, struct scope *scope)
{
    struct value *ends = NEW_ARRAY(c, struct value, 2);
    ends[0] = integer_value(evaluate_integer(c, node->left, scope));
    ends[1] = integer_value(evaluate_integer(c, node->right, scope));
    return (struct value){VALUE_RANGE, .items = ends};
}

/* One side of ?:, && or ||. */
static struct value evaluate_branch(compiler *c, const struct node *node, bool taken,
                                    struct scope *scope, bool undecided)
{
    if (node->kind != NODE_CHOICE && taken == (node->kind == NODE_OR))
        return boolean_value(taken);
    const struct node *branch = node->kind == NODE_CHOICE && taken ? node->body : node->right;
    struct value value =
        undecided ? evaluate_or_defer(c, branch, scope) : evaluate(c, branch, scope);
    return node->kind == NODE_CHOICE || value.kind == VALUE_FAULT ? value
                                                                  : truth_of(c, branch, value);
}

static struct value evaluate_choice(compiler *c, const struct node *node, struct scope *scope)
{
    struct value condition = evaluate_condition(c, node->left, scope);
    if (condition.kind != VALUE_TERM)
        return evaluate_branch(c, node, condition.integer, scope, false);
    uint32_t outer = c->undecided;
    c->undecided = condition.term;
    struct value chosen = evaluate_branch(c, node, true, scope, true);
    struct value otherwise = evaluate_branch(c, node, false, scope, true);
    c->undecided = outer;
    return choose(c, node, condition, chosen, otherwise);
}

static struct value evaluate_arithmetic(compiler *c, const struct node *node, struct scope *scope)
{
    struct value left = evaluate(c, node->left, scope);
    return operate(c, node, node->operation, left, evaluate(c, node->right, scope));
}

static struct value evaluate_compound(compiler *c, const struct node *node, struct scope *scope)
{
    switch (node->kind) {
    case NODE_TUPLE:
        return evaluate_list(c, node, scope);
    case NODE_COMPREHENSION:
        return evaluate_comprehension(c, node, scope);
    case NODE_ARITHMETIC:
        return evaluate_arithmetic(c, node, scope);
    case NODE_RANGE:
        return evaluate_range(c, node, scope);
    case NODE_NEGATE:
        return negate(c, node, evaluate(c, node->left, scope));
    case NODE_NOT:
        return operate(c, node, OPERATION_EQUAL, evaluate_condition(c, node->left, scope),
                       boolean_value(false));
    case NODE_SUBSCRIPT:
        return evaluate_subscript(c, node, scope);
    case NODE_MEMBER:
        return evaluate_member(c, node, scope);
    case NODE_CALL:
        return evaluate_call(c, node, scope);
    case NODE_LOCALS:
        return evaluate_locals(c, node, scope);
    default:
        return evaluate_choice(c, node, scope);
    }
}

struct value evaluate(compiler *c, const struct node *node, struct scope *scope)
{
    if (!enter(c, node))
        return NOTHING;
    struct value value;
    if (node->kind == NODE_NAME)
        value = evaluate_name(c, node, scope);
    else if (node->kind == NODE_INTEGER)
        value = integer_value(node->integer);
    else if (node->kind == NODE_BOOLEAN)
        value = boolean_value(node->integer);
    else if (node->kind == NODE_REAL)
        value = real_value(node->real, node->dimension);
    else if (node->kind == NODE_STRING)
        value = (struct value){VALUE_STRING, .text = node->text};
    else
        value = evaluate_compound(c, node, scope);
    leave(c);
    return failed(c) ? NOTHING : value;
}

struct value evaluate_or_defer(compiler *c, const struct node *node, struct scope *scope)
{
    if (failed(c))
        return NOTHING;
    struct value value = evaluate(c, node, scope);
    if (!c->lowering || c->failure != FAILURE_OF_VALUE)
        return value;
    return (struct value){VALUE_FAULT, .integer = keep_failure(c)};
}

int64_t evaluate_integer(compiler *c, const struct node *node, struct scope *scope)
{
    return expect_integer(c, node, evaluate(c, node, scope));
}

struct value evaluate_condition(compiler *c, const struct node *node, struct scope *scope)
{
    return truth_of(c, node, evaluate(c, node, scope));
}
