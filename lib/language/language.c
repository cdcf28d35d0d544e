/* From a call, a file or a stored description to a network. */
#include "base/error.h"
#include "language/networks/elaboration.h"

/* One compilation: the compiler, and the network that it is filling. */
typedef struct compilation {
    compiler *c;
    struct elaboration made;
    const char *const *parameters;
} compilation;

static void compilation_start(compilation *work, const char *name, const char *const *parameters,
                              const weft_context *context)
{
    work->c = compiler_create(context);
    work->c->made = &work->made;
    work->parameters = parameters;
    work->made.builder = builder_create(name, context);
    if (!vector_push(&work->made.layouts, (struct port_layout){MODEL_INIT}))
        fail_memory(work->c);
}

static void compilation_clear(compilation *work)
{
    struct elaboration *made = &work->made;
    builder_destroy(made->builder);
    names_clear(&made->array_keys);
    names_clear(&made->model_keys);
    g_free(made->layouts.items);
    g_free(made->models.items);
    g_free(made->groups.items);
    g_free(made->routes.items);
    compiler_destroy(work->c);
}
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(compilation, compilation_clear)

/* `given` are the arguments as written, and `call` is where, if the user wrote a call. */
static weft_status build(compilation *work, const struct closure *root, const struct node *given,
                         const struct node *call, weft_network **network, weft_error *error)
{
    compiler *c = work->c;
    bool sees_file = !call || !root->definition->place.source->is_family;
    struct value *arguments = read_arguments(c, root, given, sees_file ? root->scope : NULL);
    for (size_t i = 0; work->parameters && work->parameters[i] && !failed(c); i++)
        override_argument(c, root, work->parameters[i], arguments);
    TRY(compiler_status(c, error));

    struct instance whole = {.prefix = "", .path = ""};
    instantiate(c, root, arguments, &whole, call);
    TRY(compiler_status(c, error));
    g_autoptr(weft_network) frozen = NULL;
    if (!succeeded(c, call ? call : root->definition,
                   builder_freeze(work->made.builder, &frozen, &c->error)))
        return compiler_status(c, error);
    g_clear_pointer(&work->made.builder, builder_destroy);
    settle_technology(c, call ? call : root->definition, frozen);
    TRY(compiler_status(c, error));

    g_autofree char *text = format_arguments(root, arguments);
    attach_description(c, frozen, root->definition->name, text);
    lower_routes(c, frozen);
    TRY(compiler_status(c, error));
    *network = g_steal_pointer(&frozen);
    return WEFT_OK;
}

/* A call that -D has changed is named by what it came to. */
static weft_status rename_after_arguments(const char *prefix, weft_network **network,
                                          weft_error *error)
{
    const struct description *description = language_description(*network);
    g_autofree char *name =
        g_strdup_printf("%s%s(%s)", prefix, description->network, description->arguments);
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
    g_auto(compilation) work = {0};
    compilation_start(&work, name, parameters, context);
    compiler *c = work.c;
    const struct node *node = parse_whole_call(c, passing_source(c, "<call>", call));
    const struct closure *root = failed(c) ? NULL : find_network(c, node, NULL);
    if (!root)
        return compiler_status(c, error);
    TRY(build(&work, root, node->list, node, network, error));
    return parameters && parameters[0] ? rename_after_arguments("", network, error) : WEFT_OK;
}

weft_status language_compile_file(const char *path, const char *text, const char *const *parameters,
                                  const weft_context *context, weft_network **network,
                                  weft_error *error)
{
    *network = NULL;
    g_autofree char *name = g_path_get_basename(path);
    g_auto(compilation) work = {0};
    compilation_start(&work, name, parameters, context);
    const struct closure *root =
        network_of_source(work.c, load_source(work.c, name, path, text), NULL);
    return root ? build(&work, root, NULL, NULL, network, error) : compiler_status(work.c, error);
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
                                       const char *const *parameters, const weft_context *context,
                                       weft_network **network, weft_error *error)
{
    *network = NULL;
    g_autofree char *file = g_path_get_basename(path);
    g_autofree char *valid_path = g_utf8_make_valid(path, -1);
    g_autofree char *prefix = g_strconcat(valid_path, ":", NULL);
    g_autofree char *name = g_strdelimit(g_strconcat(prefix, call, NULL), "\t\r\n", ' ');
    g_auto(compilation) work = {0};
    compilation_start(&work, name, parameters, context);
    compiler *c = work.c;
    const struct source_file *source = load_source(c, file, path, text);
    const struct node *node = parse_whole_call(c, passing_source(c, "<call>", call));
    const struct closure *root = failed(c) ? NULL : network_of_source(c, source, node->left->name);
    if (!root)
        return compiler_status(c, error);
    TRY(build(&work, root, node->list, node, network, error));
    return parameters && parameters[0] ? rename_after_arguments(prefix, network, error) : WEFT_OK;
}

weft_status language_compile_stored(const struct description *description, const char *name,
                                    const char *const *parameters, const weft_context *context,
                                    weft_network **network, weft_error *error)
{
    *network = NULL;
    if (!description->source_count)
        return weft_fail(error, WEFT_INVALID, "the stored description has no sources");
    g_auto(compilation) work = {0};
    compilation_start(&work, name, parameters, context);
    compiler *c = work.c;
    c->stored = description;
    const struct description_source *first = description->sources;
    const struct closure *root =
        network_of_source(c, load_source(c, first->name, first->name, first->text),
                          intern_word(c, description->network, strlen(description->network)));
    const struct node *given =
        parse_whole_arguments(c, passing_source(c, "<arguments>", description->arguments));
    if (!root || failed(c))
        return compiler_status(c, error);
    return build(&work, root, given, NULL, network, error);
}

weft_status language_propose(const struct proposal_request *request, proposals *found,
                             weft_error *error)
{
    *found = (proposals){.calls = g_ptr_array_new_with_free_func(g_free)};
    g_auto(compilation) work = {0};
    compilation_start(&work, "", NULL, request->context);
    compiler *c = work.c;
    g_autofree char *file = request->path ? g_path_get_basename(request->path) : NULL;
    const struct source_file *source = file ? load_source(c, file, request->path, request->text)
                                            : load_family(c, request->network);
    const char *name = request->network;
    const struct closure *network =
        network_of_source(c, source, name ? intern_word(c, name, strlen(name)) : NULL);
    if (network)
        propose_calls(c, network, request->endpoints, request->radix, found);
    return compiler_status(c, error);
}
