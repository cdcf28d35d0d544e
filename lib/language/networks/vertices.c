/* Declarations of switches, hosts and nodes. */
#include "base/lookup.h"
#include "language/networks/elaboration.h"

#include <inttypes.h>

enum {
    STEPS_PER_PORT_NAME = 32
};

enum vertex_attribute {
    RADIX,
    PRICE,
    POWER,
    POSITION,
    SERVICE,
    ROLE,
    VERTEX_ATTRIBUTES,
};

static const char *const attribute_names[] = {
    [RADIX] = "radix",
    [PRICE] = "price",
    [POWER] = "power",
    [POSITION] = "position",
    [SERVICE] = "service",
    [ROLE] = "role",
    NULL,
};

/* What one member has in common with the next, unless the extents name the indices. */
struct vertex_template {
    struct vertex_spec spec;
    struct position position;
};

const struct port_group *find_ports(compiler *c, const struct port_layout *layout, const char *name)
{
    c->steps += layout->group_count / 8;
    for (uint32_t i = 0; i < layout->group_count; i++) {
        if (layout->groups[i].name == name)
            return &layout->groups[i];
    }
    return NULL;
}

/* The ports declared so far on the vertex in hand. */
static struct port_layout layout_in_hand(const struct elaboration *made)
{
    struct port_layout layout = {MODEL_INIT, made->groups.items, made->groups.count};
    if (layout.group_count) {
        const struct port_group *last = &layout.groups[layout.group_count - 1];
        layout.model.named_ports = last->first + last->count - 1;
    }
    return layout;
}

static void add_port(compiler *c, const struct node *port, struct scope *scope)
{
    int64_t count = port->left ? evaluate_integer(c, port->left, scope) : 1;
    struct port_layout layout = layout_in_hand(c->made);
    struct port_group group = {port->name, layout.model.named_ports + 1, count, !port->left};
    if (find_ports(c, &layout, port->name))
        fail(c, port, "there is already a port named '%s'", port->name);
    else if (count < 0)
        fail(c, port, "a number of ports cannot be negative, but this is %" PRId64, count);
    else if (count > MAX_PORT - layout.model.named_ports)
        fail_limit(c, port, "no vertex can have more than %d ports", MAX_PORT);
    else if (!vector_push(&c->made->groups, group))
        fail_memory(c);
}

static void add_model(compiler *c, const struct node *node, struct port_layout layout)
{
    g_autoptr(GPtrArray) names = g_ptr_array_new_with_free_func(g_free);
    for (uint32_t g = 0; g < layout.group_count; g++) {
        const struct port_group *group = &layout.groups[g];
        for (uint32_t i = 0; i < group->count && spend(c, node, STEPS_PER_PORT_NAME); i++)
            g_ptr_array_add(names, group->is_single ? g_strdup(group->name)
                                                    : g_strdup_printf("%s[%u]", group->name, i));
    }
    struct port_group *groups = allocate(c, &c->lasting, layout.group_count * sizeof *groups);
    if (failed(c))
        return;
    for (uint32_t g = 0; g < layout.group_count; g++)
        groups[g] = layout.groups[g];
    layout.groups = groups;
    if (!vector_push(&c->made->layouts, layout))
        fail_memory(c);
    uint32_t number;
    layout.model.port_names = (const char *const *)names->pdata;
    succeeded(c, node, builder_add_model(c->made->builder, &layout.model, &number, &c->error));
}

static bool same_figure(double a, double b)
{
    return a == b || (isnan(a) && isnan(b));
}

static bool same_layout(const struct port_layout *a, const struct port_layout *b)
{
    bool same = a->group_count == b->group_count && a->model.radix == b->model.radix &&
                same_figure(a->model.price, b->model.price) &&
                same_figure(a->model.watts, b->model.watts);
    for (uint32_t g = 0; same && g < a->group_count; g++)
        same = a->groups[g].name == b->groups[g].name && a->groups[g].count == b->groups[g].count &&
               a->groups[g].is_single == b->groups[g].is_single;
    return same;
}

/* Equal vertices share a model. Model 0, which has no attributes, has no key. */
static uint32_t intern_model(compiler *c, const struct node *node, struct port_layout layout,
                             uint32_t likely)
{
    struct elaboration *made = c->made;
    if (same_layout(&layout, &made->layouts.items[likely]))
        return likely;
    if (same_layout(&layout, &made->layouts.items[0]))
        return 0;
    g_autoptr(GString) key = g_string_new(NULL);
    g_string_printf(key, "%u %a %a", layout.model.radix, layout.model.price, layout.model.watts);
    for (uint32_t g = 0; g < layout.group_count; g++)
        g_string_append_printf(key, " %s %u %d", layout.groups[g].name, layout.groups[g].count,
                               layout.groups[g].is_single);
    uint32_t number = names_add(&made->model_keys, key->str);
    if (number == WEFT_NONE)
        fail_memory(c);
    else if (spend(c, node, key->len) && number + 1 == made->layouts.count)
        add_model(c, node, layout);
    return failed(c) ? 0 : number + 1;
}

static uint32_t read_radix(compiler *c, struct attribute attribute)
{
    if (!attribute.node)
        return 0;
    int64_t radix = expect_integer(c, attribute.node, attribute.value);
    if (radix < 1 || radix > MAX_PORT)
        fail(c, attribute.node, "a radix is from 1 to %d, not %" PRId64, MAX_PORT, radix);
    return radix;
}

static weft_role read_role(compiler *c, struct attribute attribute)
{
    size_t role = WEFT_BOTH_ROLES;
    if (attribute.node && attribute.value.kind != VALUE_STRING)
        fail_type(c, attribute.node, "requester, responder or both", attribute.value);
    else if (attribute.node && !failed(c))
        succeeded(c, attribute.node,
                  info_find(weft_role_info, "role", attribute.value.text, &role, &c->error));
    return role;
}

static void read_vertex(compiler *c, const struct array_member *member,
                        struct vertex_template *declaring)
{
    struct attribute given[VERTEX_ATTRIBUTES];
    c->made->groups.count = 0;
    read_attributes(c, member->declaration->body, member->scope, attribute_names, given, add_port);
    struct port_layout layout = layout_in_hand(c->made);
    layout.model.radix = read_radix(c, given[RADIX]);
    layout.model.price = attribute_figure(c, given[PRICE], DIMENSION_NONE, NAN);
    layout.model.watts = attribute_figure(c, given[POWER], DIMENSION_POWER, NAN);
    declaring->position = attribute_position(c, given[POSITION]);

    struct vertex_spec *spec = &declaring->spec;
    spec->position = isnan(declaring->position.x) ? NULL : &declaring->position;
    spec->service =
        given[SERVICE].node && truth_of(c, given[SERVICE].node, given[SERVICE].value).integer;
    spec->role = read_role(c, given[ROLE]);
    spec->ports = layout.model.named_ports;
    if (!failed(c))
        spec->model = intern_model(c, member->declaration, layout, spec->model);
}

static void add_vertex(compiler *c, struct array_member *member, void *data)
{
    struct vertex_template *declaring = data;
    if (member->number == 0 || member->array->binders)
        read_vertex(c, member, declaring);
    if (member->number == 0 && !member->array->binders && !failed(c)) {
        uint64_t ports = (uint64_t)declaring->spec.ports * member->array->size;
        succeeded(c, member->declaration, builder_check_ports(c->made->builder, ports, &c->error));
    }
    if (failed(c))
        return;
    c->idle_since = c->steps;
    declaring->spec.name = member->name->str;
    declaring->spec.index = member->index;
    weft_status status = builder_add_vertex(c->made->builder, &declaring->spec, NULL, &c->error);
    if (succeeded(c, member->declaration, status) &&
        !vector_push(&c->made->models, declaring->spec.model))
        fail_memory(c);
}

/* Copies of one network may differ in rank, and then their arrays do. */
static char *array_key(const char *path, uint32_t rank)
{
    return g_strdup_printf("%u %s", rank, path);
}

uint32_t find_array(const struct elaboration *made, const char *path, uint32_t rank)
{
    g_autofree char *key = array_key(path, rank);
    return names_find(&made->array_keys, key);
}

static uint32_t intern_array(compiler *c, const struct node *node, uint32_t rank)
{
    g_autofree char *path = g_strconcat(c->instance->path, node->name, NULL);
    g_autofree char *key = array_key(path, rank);
    size_t known = c->made->array_keys.offsets.count;
    uint32_t number = names_add(&c->made->array_keys, key);
    struct vertex_array array = {path, rank};
    if (number == WEFT_NONE)
        fail_memory(c);
    else if (number == known)
        succeeded(c, node, builder_add_array(c->made->builder, &array, &number, &c->error));
    return number;
}

void declare_vertices(compiler *c, const struct node *node, struct scope *scope)
{
    struct array *array = shape_array(c, node, scope);
    uint32_t first = builder_vertex_count(c->made->builder);
    if (!within_limit(c, node, LIMIT_VERTICES, (uint64_t)first + array->size))
        return;
    array->first_vertex = first;
    struct value value = {node->list ? VALUE_ARRAY : VALUE_VERTEX, .vertex = first, .array = array};
    struct vertex_template declaring = {
        .spec = {.kind = node->integer,
                 .array = intern_array(c, node, c->instance->rank + array->rank)}};
    if (!scope_find_here(c->instance->scope, node->name))
        for_each_member(c, node, array, scope, add_vertex, &declaring);
    scope_define(c, c->instance->scope, node->name, value, node);
}
