/* Networks within networks. */
#include "language/networks/elaboration.h"

enum {
    STEPS_PER_COPY = 64
};

struct copy_template {
    const struct closure *network;
    const char *path;
    uint32_t vertices_before;
};

void instantiate(compiler *c, const struct closure *network, const struct value *arguments,
                 struct instance *instance, const struct node *call)
{
    const struct node *blamed = call ? call : network->definition;
    if (instance->depth > MAX_COMPOSITION)
        fail_limit(c, blamed,
                   "networks are nested more than %d deep; does %s use itself without end?",
                   MAX_COMPOSITION, network->definition->name);
    if (!spend(c, blamed, STEPS_PER_COPY))
        return;
    instance->scope = scope_create(c, bind_parameters(c, network, arguments, blamed));

    struct instance *outer = c->instance;
    struct frame frame = {c->frame, .call = call};
    c->instance = instance;
    c->frame = call ? &frame : c->frame;
    for (const struct node *node = network->definition->body->list; node; node = node->next)
        execute(c, node, instance->scope);
    gather_technology(c, instance);
    c->frame = frame.outer;
    c->instance = outer;
}

/* Sets a copy's origin and cable. Copies would lie on top of one another, so their hints count only
 * if each has a position. */
static void read_placing(compiler *c, const struct node *use, struct scope *scope,
                         struct instance *copy)
{
    struct attribute given[2];
    read_attributes(c, use->body, scope, (const char *[]){"position", "cable", NULL}, given, NULL);
    struct attribute position = given[0], cable = given[1];
    copy->origin =
        position.node || use->name ? attribute_position(c, position) : c->instance->origin;
    if (use->right && cable.node)
        fail(c, cable.node, "the cable is given twice");
    else if (use->right)
        cable = (struct attribute){use->right, evaluate(c, use->right, scope)};
    if (cable.node && cable.value.kind != VALUE_CABLE)
        fail_type(c, cable.node, "a cable", cable.value);
    copy->cable = cable.node ? cable.value : c->instance->cable;
}

static const char *followed_by_dot(compiler *c, const char *prefix, const char *name)
{
    g_autofree char *text = g_strconcat(prefix, name, ".", NULL);
    return keep_text(c, text, strlen(text));
}

static void place_copy(compiler *c, struct array_member *member, void *data)
{
    const struct copy_template *placing = data;
    const struct node *use = member->declaration;
    const struct array *array = member->array;
    uint32_t rank = c->instance->rank + array->rank;
    int32_t *index = NEW_ARRAY(c, int32_t, rank);
    const struct value *arguments =
        read_arguments(c, placing->network, use->left->list, member->scope);
    if (failed(c))
        return;
    struct instance *copy = &array->copies[member->number];
    *copy = (struct instance){
        .prefix = followed_by_dot(c, "", member->name->str),
        .path = placing->path,
        .index = memcpy(index, member->index, rank * sizeof *index),
        .rank = rank,
        .depth = c->instance->depth + 1,
    };
    read_placing(c, use, member->scope, copy);
    instantiate(c, placing->network, arguments, copy, use->left);

    /* Where the copies are alike, the first tells whether all will fit. */
    uint64_t each = builder_vertex_count(c->made->builder) - placing->vertices_before;
    if (member->number == 0 && !array->binders)
        within_limit(c, use, LIMIT_VERTICES, placing->vertices_before + each * array->size);
}

/* Without a name, the other network's vertices, copies and routes become this one's own. */
static void merge_network(compiler *c, const struct node *use, const struct closure *network,
                          struct scope *scope)
{
    struct instance part = *c->instance;
    part.depth++;
    read_placing(c, use, scope, &part);
    const struct value *arguments = read_arguments(c, network, use->left->list, scope);
    if (arguments)
        instantiate(c, network, arguments, &part, use->left);
    if (failed(c))
        return;
    for (const struct binding *binding = part.scope->last; binding; binding = binding->previous) {
        enum node_kind origin = binding->origin->kind;
        if ((origin == NODE_VERTICES || origin == NODE_USE) && spend(c, use, 1))
            scope_define(c, c->instance->scope, binding->name, binding->value, use);
    }
}

void declare_copies(compiler *c, const struct node *node, struct scope *scope)
{
    if (node->text) {
        declare_file(c, node);
        return;
    }
    const struct closure *network = find_network(c, node->left, scope);
    if (!network)
        return;
    if (!node->name) {
        merge_network(c, node, network, scope);
        return;
    }
    struct array *array = shape_array(c, node, scope);
    array->copies = NEW_ARRAY(c, struct instance, array->size);
    struct copy_template placing = {network, followed_by_dot(c, c->instance->path, node->name),
                                    builder_vertex_count(c->made->builder)};
    if (!scope_find_here(c->instance->scope, node->name))
        for_each_member(c, node, array, scope, place_copy, &placing);
    struct value value = node->list ? (struct value){VALUE_ARRAY, .array = array}
                                    : (struct value){VALUE_COPY, .instance = array->copies};
    scope_define(c, c->instance->scope, node->name, value, node);
}
