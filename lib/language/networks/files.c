/* The statement `use old = "fabric.txt"`, which starts a network from a file. */
#include "language/networks/elaboration.h"
#include "network/extension.h"
#include "network/short_names.h"

#include <inttypes.h>

/* Declared models and arrays are numbered by their keys, so the file's take keys that none has. */
static void reserve_keys(compiler *c, name_table *keys, uint32_t count)
{
    for (uint32_t i = 0; i < count && !failed(c); i++) {
        g_autofree char *key = g_strdup_printf("file %u", i);
        if (names_add(keys, key) == WEFT_NONE)
            fail_memory(c);
    }
}

/* The file's ports go by number, so its vertices have the layout without attributes. The other
 * layouts only hold their models' places. */
static void reserve_numbers(compiler *c, const weft_network *base)
{
    struct elaboration *made = c->made;
    reserve_keys(c, &made->array_keys, base->array_count);
    reserve_keys(c, &made->model_keys, base->model_count - 1);
    bool stored = true;
    for (uint32_t m = 1; stored && m < base->model_count; m++)
        stored = vector_push(&made->layouts, (struct port_layout){MODEL_INIT});
    for (uint32_t v = 0; stored && v < base->vertex_count; v++)
        stored = vector_push(&made->models, 0);
    if (!stored)
        fail_memory(c);
}

void declare_file(compiler *c, const struct node *node)
{
    struct elaboration *made = c->made;
    if (!c->read)
        fail(c, node, "no network file can be read from here");
    else if (made->base)
        fail(c, node, "a network can use only one file, once, and it has %s", made->base->name);
    else if (made->array_keys.offsets.count)
        fail(c, node,
             "a file's vertices keep their numbers, so they come first" REMEDY
             "move this above the other vertices and copies");
    g_auto(text_file) file = {0};
    if (failed(c) || !read_named_file(c, node, &file))
        return;
    weft_error error;
    if (c->read(&file, c->context, &made->base, &error) != WEFT_OK) {
        error_add_detail(&error, "  used at %s:%u:%u", node->place.source->path, node->place.line,
                         node->place.column);
        fail_with(c, FAILURE_FATAL, &error);
        return;
    }
    made->base_use = node;
    if (succeeded(c, node, extension_start(made->builder, made->base, &c->error)))
        reserve_numbers(c, made->base);
    struct array *named = NEW(c, struct array);
    named->name = node->name;
    scope_define(c, c->instance->scope, node->name, (struct value){VALUE_FILE, .array = named},
                 node);
}

struct value vertex_of_file(compiler *c, const struct node *node, struct value file,
                            struct value parts)
{
    g_autoptr(GString) name = g_string_new(NULL);
    for (uint32_t i = 0; i < parts.count && !failed(c); i++) {
        struct value part = parts.items[i];
        if (part.kind == VALUE_INTEGER)
            g_string_append_printf(name, "%" PRId64, part.integer);
        else if (part.kind != VALUE_STRING)
            fail_type(c, node, "a vertex's name in quotes", part);
        else if (spend(c, node, strlen(part.text)))
            g_string_append(name, part.text);
    }
    const weft_network *base = c->made->base;
    uint32_t vertex = names_find(&base->names, name->str);
    if (vertex == WEFT_NONE && spend(c, node, base->vertex_count))
        succeeded(c, node, vertex_find_typed(base, name->str, &vertex, &c->error));
    return failed(c) ? NOTHING
                     : (struct value){VALUE_VERTEX, .vertex = vertex, .array = file.array};
}

void finish_extension(compiler *c)
{
    struct elaboration *made = c->made;
    if (failed(c) || !made->base)
        return;
    for (size_t i = 0; i < made->routes.count; i++) {
        if (!made->routes.items[i].depth)
            fail(c, made->routes.items[i].node,
                 "a route cannot speak of the vertices of %s" REMEDY
                 "leave it out, and an engine will route the whole",
                 made->base->name);
    }
    if (!failed(c))
        succeeded(c, made->base_use, extension_finish(made->builder, made->base, &c->error));
}
