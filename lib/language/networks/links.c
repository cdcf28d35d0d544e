/* Cables and links. */
#include "language/networks/elaboration.h"
#include "network/cable.h"
#include "network/extension.h"

enum {
    STEPS_PER_CABLE = 32
};

enum cable_attribute {
    BANDWIDTH,
    LATENCY,
    LENGTH,
    MEDIUM,
    PRICE,
    POWER,
    LANES,
    LANE_RATE,
    CONVERSION,
    ENERGY,
    CABLE_ATTRIBUTES,
};

static const char *const attribute_names[] = {
    [BANDWIDTH] = "bandwidth",
    [LATENCY] = "latency",
    [LENGTH] = "length",
    [MEDIUM] = "medium",
    [PRICE] = "price",
    [POWER] = "power",
    [LANES] = "lanes",
    [LANE_RATE] = "lane_rate",
    [CONVERSION] = "conversion",
    [ENERGY] = "energy",
    NULL,
};

static const struct cable default_cable = CABLE_INIT;

static const char *read_medium(compiler *c, struct attribute attribute, const char *otherwise)
{
    if (!attribute.node)
        return otherwise;
    if (attribute.value.kind == VALUE_STRING)
        return attribute.value.text;
    fail_type(c, attribute.node, "a word such as photonic", attribute.value);
    return NULL;
}

static uint32_t read_lanes(compiler *c, struct attribute attribute)
{
    double lanes = attribute_figure(c, attribute, DIMENSION_NONE, 0);
    if (!attribute.node || (lanes >= 1 && lanes <= MAX_LANES && lanes == floor(lanes)))
        return (uint32_t)lanes;
    fail(c, attribute.node, "lanes must be a whole number from 1 to %d", MAX_LANES);
    return 0;
}

/* Returns the place to blame for a bad bandwidth. */
static const struct node *read_width(compiler *c, const struct node *node,
                                     const struct attribute *given, struct cable *cable)
{
    struct cable_width width;
    width.gbps = attribute_figure(c, given[BANDWIDTH], DIMENSION_BANDWIDTH, NAN);
    width.lane_gbps = attribute_figure(c, given[LANE_RATE], DIMENSION_BANDWIDTH, NAN);
    width.lanes = read_lanes(c, given[LANES]);
    const enum cable_attribute culprits[] = {LANES, LANE_RATE, BANDWIDTH};
    for (size_t i = 0; i < G_N_ELEMENTS(culprits); i++)
        node = given[culprits[i]].node ? given[culprits[i]].node : node;
    if (!failed(c))
        succeeded(c, node, cable_set_width(cable, width, &c->error));
    return node;
}

/* `base`, changed by the attributes of `node`. */
static struct value make_cable(compiler *c, const struct node *node, struct scope *scope,
                               struct cable base)
{
    struct attribute given[CABLE_ATTRIBUTES];
    read_attributes(c, node->body, scope, attribute_names, given, NULL);
    const struct node *blamed = read_width(c, node, given, &base);
    base.latency_ns = attribute_figure(c, given[LATENCY], DIMENSION_TIME, base.latency_ns);
    base.length_m = attribute_figure(c, given[LENGTH], DIMENSION_LENGTH, base.length_m);
    base.price = attribute_figure(c, given[PRICE], DIMENSION_NONE, base.price);
    base.watts = attribute_figure(c, given[POWER], DIMENSION_POWER, base.watts);
    base.conversion_ns = attribute_figure(c, given[CONVERSION], DIMENSION_TIME, base.conversion_ns);
    base.pj_per_bit = attribute_figure(c, given[ENERGY], DIMENSION_ENERGY, base.pj_per_bit);
    base.medium = read_medium(c, given[MEDIUM], base.medium);
    struct cable *cable = NEW(c, struct cable);
    *cable = base;
    struct value made = {VALUE_CABLE, .cable = cable};
    if (spend(c, blamed,
              STEPS_PER_CABLE + strlen(base.name) + (base.medium ? strlen(base.medium) : 0)))
        succeeded(c, blamed, builder_intern_cable(c->made->builder, cable, &made.count, &c->error));
    return failed(c) ? NOTHING : made;
}

void declare_cable(compiler *c, const struct node *node, struct scope *scope)
{
    struct cable base = default_cable;
    base.name = node->name;
    struct scope *owner = c->instance && !node->flag ? c->instance->scope : scope;
    scope_define(c, owner, node->name, make_cable(c, node, scope, base), node);
}

static uint32_t cable_of_link(compiler *c, const struct node *link, struct scope *scope)
{
    struct value cable = {VALUE_CABLE, .cable = &default_cable};
    if (link->list)
        cable = evaluate(c, link->list, scope);
    else if (c->instance->cable.kind == VALUE_CABLE)
        cable = c->instance->cable;
    if (link->list && cable.kind != VALUE_CABLE)
        return fail_type(c, link->list, "a cable", cable).count;
    return link->body ? make_cable(c, link, scope, *cable.cable).count : cable.count;
}

static void read_end(compiler *c, const struct node *node, struct scope *scope, uint32_t *vertex,
                     uint32_t *port)
{
    struct value end = evaluate(c, node, scope);
    if (end.kind != VALUE_VERTEX && end.kind != VALUE_PORT)
        fail_type(c, node, "a vertex or a port", end);
    *vertex = end.vertex;
    *port = end.kind == VALUE_PORT ? end.integer : 0;
}

void declare_link(compiler *c, const struct node *node, struct scope *scope)
{
    struct arena mark = c->values;
    struct link_spec spec = {.one_way = node->flag};
    read_end(c, node->left, scope, &spec.from, &spec.from_port);
    read_end(c, node->right, scope, &spec.to, &spec.to_port);
    spec.cable = cable_of_link(c, node, scope);
    if (!failed(c))
        succeeded(c, node, builder_add_link(c->made->builder, &spec, &c->error));
    if (!failed(c) && c->made->base)
        succeeded(c, node, extension_check_link(c->made->builder, c->made->base, &spec, &c->error));
    c->idle_since = c->steps;
    arena_rewind(&c->values, &mark);
}
