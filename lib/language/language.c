/* From a call, a file or a stored description to a network. */
#include "language/networks/elaboration.h"

/* `given` are the arguments as written, and `call` is where, if the user wrote a call. */
static weft_status build(compiler *c, const struct closure *root, const struct node *given,
                         const struct node *call, const char *const *parameters,
                         weft_network **network, weft_error *error)
{
    if (!root || failed(c))
        return compiler_status(c, error);
    bool sees_file = !call || !root->definition->place.source->is_family;
    struct value *arguments = read_arguments(c, root, given, sees_file ? root->scope : NULL);
    for (size_t i = 0; parameters && parameters[i] && !failed(c); i++)
        override_argument(c, root, parameters[i], arguments);
    TRY(compiler_status(c, error));

    struct instance whole = {.prefix = "", .path = ""};
    instantiate(c, root, arguments, &whole, call);
    const struct node *blamed = call ? call : root->definition;
    finish_extension(c);
    g_autoptr(weft_network) frozen = NULL;
    if (failed(c) || !succeeded(c, blamed, builder_freeze(c->made->builder, &frozen, &c->error)))
        return compiler_status(c, error);
    g_clear_pointer(&c->made->builder, builder_destroy);
    settle_technology(c, blamed, frozen);
    settle_intermediates(c, frozen);
    TRY(compiler_status(c, error));

    g_autofree char *text = format_arguments(root, arguments);
    c->made->arguments = keep_text(c, text, strlen(text));
    if (!c->made->base) {
        attach_description(c, frozen, root->definition->name, text);
        lower_routes(c, frozen);
    }
    TRY(compiler_status(c, error));
    *network = g_steal_pointer(&frozen);
    return WEFT_OK;
}

/* `source` is NULL for a family. A call that -D has changed is named by what it came to. */
static weft_status build_call(compiler *c, const struct source_file *source, const char *prefix,
                              const char *call, const char *const *parameters,
                              weft_network **network, weft_error *error)
{
    const struct node *node = parse_whole_call(c, passing_source(c, "<call>", call));
    TRY(compiler_status(c, error));
    const struct closure *root =
        source ? network_of_source(c, source, node->left->name) : find_network(c, node, NULL);
    TRY(build(c, root, node->list, node, parameters, network, error));
    if (!parameters || !parameters[0])
        return WEFT_OK;
    g_autofree char *name =
        g_strdup_printf("%s%s(%s)", prefix, root->definition->name, c->made->arguments);
    (*network)->name = pool_string(&(*network)->memory, name);
    if ((*network)->name)
        return WEFT_OK;
    g_clear_pointer(network, weft_network_destroy);
    return weft_out_of_memory(error);
}

weft_status language_compile_call(const char *call, const char *const *parameters,
                                  const weft_context *context, weft_network **network,
                                  weft_error *error)
{
    *network = NULL;
    g_autofree char *name = g_strstrip(g_strdelimit(g_strdup(call), "\t\r\n", ' '));
    g_autoptr(compiler) c = compiler_create(name, context);
    return build_call(c, NULL, "", call, parameters, network, error);
}

weft_status language_compile_file(const char *path, const char *text, const char *const *parameters,
                                  network_reader *read, const weft_context *context,
                                  weft_network **network, weft_error *error)
{
    *network = NULL;
    g_autofree char *name = g_path_get_basename(path);
    g_autoptr(compiler) c = compiler_create(name, context);
    c->read = read;
    const struct closure *root = network_of_source(c, load_source(c, name, path, text), NULL);
    return build(c, root, NULL, NULL, parameters, network, error);
}

const char *language_call_in_file(const char *name)
{
    if (g_file_test(name, G_FILE_TEST_EXISTS))
        return NULL;
    for (const char *colon = strchr(name, ':'); colon; colon = strchr(colon + 1, ':')) {
        g_autofree char *path = g_strndup(name, colon - name);
        bool is_file = g_str_has_suffix(path, ".weft") || g_file_test(path, G_FILE_TEST_IS_REGULAR);
        if (is_file &&
            g_regex_match_simple("^ *[A-Za-z_]\\w*\\s*(\\(|$)", colon + 1, G_REGEX_RAW, 0))
            return colon + 1;
    }
    return NULL;
}

weft_status language_compile_file_call(const char *path, const char *text, const char *call,
                                       const char *const *parameters, network_reader *read,
                                       const weft_context *context, weft_network **network,
                                       weft_error *error)
{
    *network = NULL;
    g_autofree char *file = g_path_get_basename(path);
    g_autofree char *valid_path = g_utf8_make_valid(path, -1);
    g_autofree char *prefix = g_strconcat(valid_path, ":", NULL);
    g_autofree char *name = g_strdelimit(g_strconcat(prefix, call, NULL), "\t\r\n", ' ');
    g_autoptr(compiler) c = compiler_create(name, context);
    c->read = read;
    return build_call(c, load_source(c, file, path, text), prefix, call, parameters, network,
                      error);
}

weft_status language_compile_stored(const struct description *description, const char *name,
                                    const char *const *parameters, const weft_context *context,
                                    weft_network **network, weft_error *error)
{
    *network = NULL;
    if (!description->source_count)
        return weft_fail(error, WEFT_INVALID, "the stored description has no sources");
    g_autoptr(compiler) c = compiler_create(name, context);
    c->stored = description;
    const struct description_source *first = description->sources;
    const struct closure *root =
        network_of_source(c, load_source(c, first->name, first->name, first->text),
                          intern_word(c, description->network, strlen(description->network)));
    const struct node *given =
        parse_whole_arguments(c, passing_source(c, "<arguments>", description->arguments));
    return build(c, root, given, NULL, parameters, network, error);
}
