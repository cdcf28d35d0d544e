/* Loading files and families, and keeping their text with the network. */
#include "base/files/text.h"
#include "language/compiler.h"

#include <weft/families.h>

struct kept_description {
    struct description description;
    pool memory;
};

struct source_file *passing_source(compiler *c, const char *path, const char *text)
{
    struct source_file *source = allocate(c, &c->lasting, sizeof *source);
    const char *bad;
    if (!g_utf8_validate(text, -1, &bad)) {
        size_t line, column;
        text_locate(text, bad, &line, &column);
        weft_error error;
        (void)weft_fail_at(&error, path, line, column, "byte 0x%02x is not UTF-8 text",
                           (unsigned char)*bad);
        fail_with(c, FAILURE_FATAL, &error);
    }
    source->path = keep_text(c, path, strlen(path));
    source->text = failed(c) ? "" : keep_text(c, text, strlen(text));
    return source;
}

/* A file's declarations run apart from whatever network is being built. */
static void run_source(compiler *c, struct source_file *source)
{
    const struct node *file = parse_file(c, source);
    struct scope *scope = scope_create(c, scope_create(c, NULL));
    struct instance *instance = c->instance;
    c->instance = NULL;
    for (const struct node *node = file->list; !failed(c) && node; node = node->next) {
        execute(c, node, scope);
        if (node->kind == NODE_NETWORK)
            source->last_network = node;
    }
    c->instance = instance;
    source->scope = scope;
}

const struct source_file *load_source(compiler *c, const char *name, const char *path,
                                      const char *text)
{
    struct source_file *source = passing_source(c, path, text);
    g_autofree char *valid_name = g_utf8_make_valid(name, -1);
    source->name = keep_text(c, valid_name, strlen(valid_name));
    source->is_family = g_str_has_prefix(name, "<") && g_str_has_suffix(name, ">");
    weft_error error;
    if (version_mark_check(path, text, &error) != WEFT_OK)
        fail_with(c, FAILURE_FATAL, &error);
    if (!vector_push(&c->sources, source))
        fail_memory(c);
    if (failed(c))
        return NULL;
    g_hash_table_insert(c->sources_by_name, (char *)source->name, source);
    run_source(c, source);
    return failed(c) ? NULL : source;
}

static const char *stored_text(compiler *c, const char *name)
{
    c->steps += c->stored->source_count;
    for (size_t i = 0; i < c->stored->source_count; i++) {
        if (g_str_equal(c->stored->sources[i].name, name))
            return c->stored->sources[i].text;
    }
    return NULL;
}

const struct source_file *load_family(compiler *c, const char *family)
{
    g_autofree char *name = g_strdup_printf("<%s>", family);
    const struct source_file *known = g_hash_table_lookup(c->sources_by_name, name);
    if (known)
        return known;
    const char *text = c->stored ? stored_text(c, name) : language_family_text(family);
    return text ? load_source(c, name, name, text) : NULL;
}

/* The imported file's path from the main file's folder, with . and .. resolved where they can be.
 * An absolute path is kept under a folder named "root:". */
static char *name_of_import(const char *importer, const char *path)
{
    g_autofree char *folder =
        g_path_is_absolute(path) ? g_strdup("root:") : g_path_get_dirname(importer);
    g_autofree char *joined = g_strconcat(folder, "/", path, NULL);
    g_auto(GStrv) parts = g_strsplit(joined, "/", -1);
    g_autoptr(GPtrArray) kept = g_ptr_array_new();
    for (char **part = parts; *part; part++) {
        if (g_str_equal(*part, "..") && kept->len && !g_str_equal(kept->pdata[kept->len - 1], ".."))
            g_ptr_array_remove_index(kept, kept->len - 1);
        else if (**part && !g_str_equal(*part, "."))
            g_ptr_array_add(kept, *part);
    }
    g_ptr_array_add(kept, NULL);
    return g_strjoinv("/", (char **)kept->pdata);
}

bool read_named_file(compiler *c, const struct node *node, text_file *file)
{
    g_autofree char *folder = g_path_get_dirname(node->place.source->path);
    bool as_written = g_path_is_absolute(node->text) || g_str_equal(folder, ".");
    g_autofree char *path =
        as_written ? g_strdup(node->text) : g_build_filename(folder, node->text, NULL);
    weft_status status =
        text_file_read(keep_text(c, path, strlen(path)), c->context, file, &c->error);
    if (status != WEFT_OK)
        error_prefix(&c->error, "cannot import ");
    return succeeded(c, node, status);
}

static const struct source_file *load_file(compiler *c, const struct node *node)
{
    g_autofree char *name = name_of_import(node->place.source->name, node->text);
    const struct source_file *known = g_hash_table_lookup(c->sources_by_name, name);
    if (known)
        return known;
    g_auto(text_file) file = {0};
    if (!c->stored)
        return read_named_file(c, node, &file) ? load_source(c, name, file.path, file.text) : NULL;
    const char *text = stored_text(c, name);
    if (text)
        return load_source(c, name, name, text);
    fail(c, node, "the stored description lacks the file %s", name);
    return NULL;
}

static void suggest_families(struct suggestion *nearest)
{
    for (size_t i = 0; weft_family_name(i); i++)
        suggestion_offer(nearest, weft_family_name(i));
}

static void copy_names(compiler *c, const struct node *import, const struct scope *from,
                       const struct scope *hidden_by, struct scope *imports)
{
    for (const struct binding *binding = from->last; binding && spend(c, import, 1);
         binding = binding->previous) {
        if (hidden_by && scope_find_here(hidden_by, binding->name))
            continue;
        struct binding *earlier = scope_find_here(imports, binding->name);
        if (!earlier)
            scope_define(c, imports, binding->name, binding->value, binding->origin);
        else if (earlier->origin != binding->origin)
            earlier->value.kind = VALUE_AMBIGUOUS;
    }
}

void execute_import(compiler *c, const struct node *node, struct scope *scope)
{
    if (c->import_depth >= MAX_COMPOSITION) {
        fail_limit(c, node, "imports are nested more than %d deep", MAX_COMPOSITION);
        return;
    }
    c->import_depth++;
    const struct source_file *source = node->name ? load_family(c, node->name) : load_file(c, node);
    c->import_depth--;
    if (!source && node->name) {
        struct suggestion nearest = {.word = node->name};
        suggest_families(&nearest);
        fail(c, node, "unknown family '%s'%s", node->name,
             nearest.best ? did_you_mean(c, nearest.best) : REMEDY "a file's name goes in quotes");
    } else if (source && !source->scope) {
        fail(c, node, "the imports form a cycle: %s leads back to this file", source->path);
    } else if (source) {
        copy_names(c, node, source->scope, NULL, scope->outer);
        copy_names(c, node, source->scope->outer, source->scope, scope->outer);
    }
}

const struct closure *find_network(compiler *c, const struct node *call, const struct scope *scope)
{
    const struct node *callee = call->left;
    const struct binding *binding = scope_find(c, scope, callee, VALUE_NETWORK);
    const struct source_file *family = binding || failed(c) ? NULL : load_family(c, callee->name);
    if (family)
        binding = scope_find(c, family->scope, callee, VALUE_NETWORK);
    if (binding)
        return binding->value.closure;
    struct suggestion nearest = {.word = callee->name};
    scope_suggest(scope, VALUE_NETWORK, &nearest);
    suggest_families(&nearest);
    fail(c, callee, "unknown %s '%s'%s", scope ? "network" : "family", callee->name,
         nearest.best ? did_you_mean(c, nearest.best) : REMEDY "'weft list' shows the families");
    return NULL;
}

const struct closure *network_of_source(compiler *c, const struct source_file *source,
                                        const char *name)
{
    if (!source)
        return NULL;
    if (!name && source->last_network)
        name = source->last_network->name;
    const struct binding *binding = name ? scope_find_here(source->scope, name) : NULL;
    if (binding && binding->value.kind == VALUE_NETWORK)
        return binding->value.closure;
    struct source_place start = {source, source->text, 1, 1};
    if (name && source->last_network)
        fail_at(c, &start, "there is no network '%s' here; the last is '%s'", name,
                source->last_network->name);
    else
        fail_at(c, &start, "there is no network here; one is declared as network %s(...) { ... }",
                name ? name : "NAME");
    return NULL;
}

static void kept_description_clear(void *data)
{
    pool_clear(&((struct kept_description *)data)->memory);
}

void attach_description(compiler *c, weft_network *network, const char *root, const char *arguments)
{
    struct kept_description *kept = g_atomic_rc_box_new0(struct kept_description);
    network->description = (struct attachment){kept, kept_description_clear};
    pool *memory = &kept->memory;
    struct description_source *sources =
        pool_new(memory, struct description_source, c->sources.count);
    for (size_t i = 0; sources && i < c->sources.count; i++) {
        sources[i].name = pool_string(memory, c->sources.items[i]->name);
        sources[i].text = pool_string(memory, c->sources.items[i]->text);
    }
    kept->description.network = pool_string(memory, root);
    kept->description.arguments = pool_string(memory, arguments);
    kept->description.source_count = c->sources.count;
    kept->description.sources = sources;
    if (memory->failed)
        fail_memory(c);
}

const struct description *language_description(const weft_network *network)
{
    const struct kept_description *kept = network->description.data;
    return kept ? &kept->description : NULL;
}
