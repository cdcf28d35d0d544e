/* Running a network's explore blocks, which propose calls of it. */
#include "language/networks/elaboration.h"

enum {
    MAX_PROPOSALS = 10000
};

struct proposer {
    const struct closure *network;
    GPtrArray *calls;
    GHashTable *seen;
};

static void append_separated(GString *call, const char *name, const char *value)
{
    const char *separator = call->str[call->len - 1] == '(' ? "" : ", ";
    g_string_append_printf(call, "%s%s%s%s", separator, name ? name : "", name ? " = " : "", value);
}

/* A family is called as its examples are: without defaults, and naming only what is optional. A
 * file's parameters are less familiar, so each is named. */
static char *format_call(const struct node *network, const struct value *arguments)
{
    GString *call = g_string_new(network->name);
    g_string_append_c(call, '(');
    bool brief = network->place.source->is_family, in_order = brief;
    for (const struct node *parameter = network->list; parameter;
         parameter = parameter->next, arguments++) {
        bool given = arguments->kind != VALUE_NOTHING;
        in_order &= given && !parameter->left;
        g_autoptr(GString) value = g_string_new(NULL);
        if (given)
            append_value(value, *arguments, SIZE_MAX);
        if (in_order && parameter->is_variadic && arguments->count)
            g_string_erase(g_string_truncate(value, value->len - 1), 0, 1);
        if (given && !(brief && parameter->left && g_str_equal(parameter->text, value->str)))
            append_separated(call, in_order ? NULL : parameter->name, value->str);
        in_order &= !parameter->is_variadic;
    }
    return g_string_free(g_string_append_c(call, ')'), false);
}

void execute_try(compiler *c, const struct node *node, struct scope *scope)
{
    struct proposer *proposer = c->proposer;
    const struct value *arguments = read_arguments(c, proposer->network, node->list, scope);
    if (arguments)
        bind_parameters(c, proposer->network, arguments, node);
    if (!arguments || failed(c))
        return;
    g_autofree char *call = format_call(proposer->network->definition, arguments);
    if (!spend(c, node, strlen(call)) || g_hash_table_contains(proposer->seen, call))
        return;
    if (proposer->calls->len >= MAX_PROPOSALS) {
        fail_limit(c, node,
                   "a network may propose at most %d calls" REMEDY "try only those near the target",
                   MAX_PROPOSALS);
        return;
    }
    g_hash_table_add(proposer->seen, call);
    g_ptr_array_add(proposer->calls, g_steal_pointer(&call));
}

/* The block chooses the network's parameters, so it sees the file's names and not the network's. */
static void run_block(compiler *c, const struct node *block, int64_t endpoints, int64_t radix)
{
    struct scope *scope = scope_create(c, c->proposer->network->scope);
    const struct node *first = block->list, *second = first->next;
    scope_define(c, scope, first->name, integer_value(endpoints), first);
    scope_define(c, scope, second->name, integer_value(radix), second);
    execute(c, block->body, scope);
}

weft_status language_propose(const struct proposal_request *request, proposals *found,
                             weft_error *error)
{
    *found = (proposals){.calls = g_ptr_array_new_with_free_func(g_free)};
    g_autoptr(compiler) c = compiler_create("", request->context);
    g_autofree char *file = request->path ? g_path_get_basename(request->path) : NULL;
    const struct source_file *source = file ? load_source(c, file, request->path, request->text)
                                            : load_family(c, request->network);
    const char *name = request->network;
    const struct closure *network =
        network_of_source(c, source, name ? intern_word(c, name, strlen(name)) : NULL);
    if (!network)
        return compiler_status(c, error);
    g_autoptr(GHashTable) seen = g_hash_table_new(g_str_hash, g_str_equal);
    struct proposer proposer = {network, found->calls, seen};
    c->proposer = &proposer;
    for (const struct node *node = network->definition->body->list; node; node = node->next) {
        if (node->kind != NODE_EXPLORE)
            continue;
        found->has_ranges = true;
        run_block(c, node, request->endpoints, request->radix);
    }
    if (!found->has_ranges)
        g_ptr_array_add(found->calls, g_strconcat(network->definition->name, "()", NULL));
    return compiler_status(c, error);
}
