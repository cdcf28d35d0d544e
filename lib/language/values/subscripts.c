/* Reaching into tuples, arrays, copies and vertices. */
#include "language/routes/lowering.h"

#include <inttypes.h>

static const char *name_of(const struct node *node)
{
    return node->name ? node->name : "the tuple";
}

static struct value slice(compiler *c, const struct node *node, struct value tuple,
                          struct value range, const char *name)
{
    int64_t first = range.items[0].integer, end = range.items[1].integer;
    if (first < 0 || end > tuple.count || first > end)
        return fail_value(c, node,
                          "the slice %" PRId64 "..<%" PRId64 " is out of range: %s has %u item%s",
                          first, end, name, tuple.count, tuple.count == 1 ? "" : "s");
    return tuple_value(tuple.items + first, end - first);
}

/* Item `index`, a term, of a tuple: a lookup if it holds constants, else a choice among its items.
 */
static struct value pick(compiler *c, const struct node *node, struct value tuple,
                         struct value index)
{
    int64_t *constants = spend(c, node, tuple.count) ? NEW_ARRAY(c, int64_t, tuple.count) : NULL;
    bool all_constant = true;
    for (uint32_t i = 0; constants && i < tuple.count; i++) {
        if (!is_integer(tuple.items[i]))
            return fail_type(c, node, "an index", index);
        all_constant &= is_known_integer(tuple.items[i]);
        constants[i] = tuple.items[i].integer;
    }
    if (all_constant)
        return look_up(c, node, constants, tuple.count, index);
    struct value item = tuple.items[0];
    for (uint32_t i = 1; i < tuple.count; i++)
        item = choose(c, node, operate(c, node, OPERATION_EQUAL, index, integer_value(i)),
                      tuple.items[i], item);
    return item;
}

static struct value subscript_sequence(compiler *c, const struct node *node, struct value sequence,
                                       struct value index, const char *name)
{
    if (!is_sequence(sequence))
        return fail_type(c, node, "a tuple, an array or a group of ports to subscript", sequence);
    if (index.kind == VALUE_RANGE)
        return slice(c, node, expect_tuple(c, node, sequence), index, name);
    int64_t length = (int64_t)MIN(sequence_length(sequence), INT64_MAX);
    index = checked_index(c, node, index, integer_value(length), name);
    if (index.kind == VALUE_TERM)
        return pick(c, node, expect_tuple(c, node, sequence), index);
    return failed(c) ? NOTHING : sequence_item(c, node, sequence, index.integer);
}

static struct value subscript_array(compiler *c, const struct node *node, const struct array *array,
                                    struct value index)
{
    uint32_t number = array_member(c, node, array, index);
    if (array->copies)
        return (struct value){VALUE_COPY, .instance = &array->copies[number]};
    return (struct value){VALUE_VERTEX, .vertex = array->first_vertex + number, .array = array};
}

static struct value subscript_ports(compiler *c, const struct node *node, struct value ports,
                                    struct value index)
{
    const char *name = name_of(node->left);
    if (index.count != 1)
        return fail(c, node, "%s takes 1 index, not %u", name, index.count);
    if (ports.kind == VALUE_PORT_NUMBERS)
        return operate(c, node, OPERATION_ADD, ports.items[0],
                       checked_index(c, node->list, index.items[0], ports.items[1], name));
    int64_t number = expect_integer(c, node->list, index.items[0]);
    if (ports.group)
        number = ports.group->first + checked_index(c, node->list, integer_value(number),
                                                    integer_value(ports.group->count), name)
                                          .integer;
    else if (number < 1 || number > MAX_PORT)
        fail_value(c, node->list, "there is no port %" PRId64 "; ports run from 1 to %d", number,
                   MAX_PORT);
    return (struct value){VALUE_PORT, .vertex = ports.vertex, .integer = number};
}

struct value evaluate_subscript(compiler *c, const struct node *node, struct scope *scope)
{
    struct value whole = evaluate(c, node->left, scope);
    if (whole.kind == VALUE_FILE)
        return vertex_of_file(c, node, whole, evaluate_list(c, node, scope));
    if (whole.kind == VALUE_ARRAY || whole.kind == VALUE_PORT_GROUP ||
        whole.kind == VALUE_PORT_NUMBERS) {
        struct value written = evaluate_list(c, node, scope);
        struct value index = splice_values(c, node, written.items, written.count);
        if (failed(c))
            return NOTHING;
        return whole.kind == VALUE_ARRAY ? subscript_array(c, node, whole.array, index)
                                         : subscript_ports(c, node, whole, index);
    }
    if (!node->list)
        return fail(c, node, "the subscript is empty");
    for (const struct node *item = node->list; item && !failed(c); item = item->next) {
        struct value index = evaluate(c, item, scope);
        bool is_path = index.kind == VALUE_TUPLE;
        for (uint32_t i = 0; i < (is_path ? index.count : 1) && !failed(c); i++)
            whole = subscript_sequence(c, is_sequence(whole) ? item : node, whole,
                                       is_path ? index.items[i] : index, name_of(node->left));
    }
    return whole;
}

static struct value member_of_vertex(compiler *c, const struct node *node, struct value vertex)
{
    const struct port_layout *layout =
        &c->made->layouts.items[c->made->models.items[vertex.vertex]];
    const struct port_group *group = find_ports(c, layout, node->name);
    if (group && group->is_single)
        return (struct value){VALUE_PORT, .vertex = vertex.vertex, .integer = group->first};
    if (group || g_str_equal(node->name, "port"))
        return (struct value){VALUE_PORT_GROUP, .vertex = vertex.vertex, .group = group};
    struct suggestion nearest = {.word = node->name};
    for (uint32_t i = 0; i < layout->group_count; i++)
        suggestion_offer(&nearest, layout->groups[i].name);
    return fail(c, node, "%s has no port '%s'%s", vertex.array->name, node->name,
                did_you_mean(c, nearest.best));
}

static struct value member_of_copy(compiler *c, const struct node *node,
                                   const struct instance *copy)
{
    struct scope parameters = *copy->scope->outer, declarations = *copy->scope;
    parameters.outer = NULL;
    declarations.outer = &parameters;
    const struct binding *binding = scope_find(c, &declarations, node, VALUE_NOTHING);
    if (binding)
        return binding->value;
    struct suggestion nearest = {.word = node->name};
    scope_suggest(&declarations, VALUE_NOTHING, &nearest);
    return fail(c, node, "%.*s has nothing named '%s'%s", (int)strlen(copy->prefix) - 1,
                copy->prefix, node->name, did_you_mean(c, nearest.best));
}

struct value evaluate_member(compiler *c, const struct node *node, struct scope *scope)
{
    struct value owner = evaluate(c, node->left, scope);
    if (owner.kind == VALUE_VERTEX)
        return member_of_vertex(c, node, owner);
    if (owner.kind == VALUE_COPY)
        return member_of_copy(c, node, owner.instance);
    return fail_type(c, node->left, "a vertex or a copy before the dot", owner);
}
