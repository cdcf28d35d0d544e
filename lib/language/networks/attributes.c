/* The braces after a vertex, a cable, a link or a copy. */
#include "language/networks/elaboration.h"

struct brace_reader {
    compiler *c;
    struct scope *scope;
    const char *const *names;
    struct attribute *attributes;
    void (*add_port)(compiler *, const struct node *, struct scope *);
};

static void fail_unknown(const struct brace_reader *reading, const struct node *item)
{
    struct suggestion nearest = {.word = item->name};
    g_autoptr(GString) known = g_string_new("; choose from ");
    for (size_t i = 0; reading->names[i]; i++) {
        suggestion_offer(&nearest, reading->names[i]);
        g_string_append_printf(known, "%s%s", i ? ", " : "", reading->names[i]);
    }
    fail(reading->c, item, "unknown attribute '%s'%s", item->name,
         nearest.best ? did_you_mean(reading->c, nearest.best) : known->str);
}

struct value evaluate_word(compiler *c, const struct node *node, struct scope *scope)
{
    if (node->kind != NODE_NAME)
        return evaluate(c, node, scope);
    const struct binding *binding = scope_find(c, scope, node, VALUE_STRING);
    return binding ? binding->value : (struct value){VALUE_STRING, .text = node->name};
}

static void read_item(const struct brace_reader *reading, const struct node *item)
{
    compiler *c = reading->c;
    size_t i = 0;
    while (reading->names[i] && !g_str_equal(reading->names[i], item->name))
        i++;
    if (!reading->names[i])
        fail_unknown(reading, item);
    else if (reading->attributes[i].node)
        fail(c, item, "%s is given twice", item->name);
    else if (g_str_equal(item->name, "medium") || g_str_equal(item->name, "role"))
        reading->attributes[i] =
            (struct attribute){item->left, evaluate_word(c, item->left, reading->scope)};
    else
        reading->attributes[i] =
            (struct attribute){item->left, evaluate(c, item->left, reading->scope)};
}

static void read_node(const struct brace_reader *reading, const struct node *node)
{
    compiler *c = reading->c;
    if (!node || !enter(c, node))
        return;
    if (node->kind == NODE_BLOCK) {
        for (const struct node *item = node->list; item; item = item->next)
            read_node(reading, item);
    } else if (node->kind == NODE_IF) {
        bool holds = evaluate_condition(c, node->left, reading->scope).integer;
        read_node(reading, holds ? node->body : node->right);
    } else if (node->kind == NODE_ITEM) {
        read_item(reading, node);
    } else if (reading->add_port) {
        reading->add_port(c, node, reading->scope);
    } else {
        fail(c, node, "only a vertex has ports");
    }
    leave(c);
}

void read_attributes(compiler *c, const struct node *block, struct scope *scope,
                     const char *const *names, struct attribute *attributes,
                     void (*add_port)(compiler *, const struct node *, struct scope *))
{
    for (size_t i = 0; names[i]; i++)
        attributes[i] = (struct attribute){0};
    read_node(&(struct brace_reader){c, scope, names, attributes, add_port}, block);
}

double attribute_figure(compiler *c, struct attribute attribute, enum dimension dimension,
                        double otherwise)
{
    if (!attribute.node)
        return otherwise;
    double figure = expect_quantity(c, attribute.node, attribute.value, dimension);
    if (figure < 0)
        fail(c, attribute.node, "this cannot be negative");
    return figure;
}

struct position attribute_position(compiler *c, struct attribute attribute)
{
    struct value pair = attribute.value;
    if (attribute.node && (pair.kind != VALUE_TUPLE || pair.count != 2))
        fail_type(c, attribute.node, "a position, [x, y]", pair);
    if (!attribute.node || failed(c))
        return (struct position){NAN, NAN};
    struct position position = c->instance->origin;
    position.x += expect_quantity(c, attribute.node, pair.items[0], DIMENSION_NONE);
    position.y += expect_quantity(c, attribute.node, pair.items[1], DIMENSION_NONE);
    if (isinf(position.x) || isinf(position.y))
        fail(c, attribute.node, "this position is too far out");
    return position;
}
