/* Matching arguments to a network's parameters. */
#include "language/networks/elaboration.h"

static struct value convert_item(compiler *c, const struct node *blamed,
                                 const struct node *parameter, struct value value)
{
    const struct type *type = parameter->type;
    if (type->kind == VALUE_REAL && value.kind == VALUE_INTEGER)
        value = type->dimension ? value : real_value((double)value.integer, DIMENSION_NONE);
    if ((int)value.kind == type->kind &&
        (value.kind != VALUE_REAL || value.dimension == type->dimension))
        return value;
    struct value example = {type->kind, .dimension = type->dimension};
    g_autofree char *wanted = g_strdup_printf(
        "%s%s%s for %s'%s'", kind_name(example), type->dimension ? " in " : "",
        dimension_symbol(type->dimension), parameter->is_list ? "each of " : "", parameter->name);
    return fail_type(c, blamed, wanted, value);
}

static struct value convert(compiler *c, const struct node *blamed, const struct node *parameter,
                            struct value value)
{
    if (!parameter->is_list)
        return convert_item(c, blamed, parameter, value);
    if (!is_sequence(value) && !parameter->is_variadic) {
        g_autofree char *wanted = g_strdup_printf("a list in [ ] for '%s'", parameter->name);
        return fail_type(c, blamed, wanted, value);
    }
    struct value list = splice_values(c, blamed, &value, 1);
    struct value *items = new_items(c, blamed, list.count);
    for (uint32_t i = 0; items && i < list.count; i++)
        items[i] = convert_item(c, blamed, parameter, list.items[i]);
    return failed(c) ? NOTHING : tuple_value(items, list.count);
}

/* "its parameters are a, b" */
static char *list_parameters(const struct node *network)
{
    GString *text = g_string_new(network->list ? "its parameters are " : "it has no parameters");
    for (const struct node *parameter = network->list; parameter; parameter = parameter->next)
        g_string_append_printf(text, "%s%s", parameter->name, parameter->next ? ", " : "");
    return g_string_free(text, false);
}

static const struct node *find_parameter(compiler *c, const struct node *network,
                                         const struct node *argument, size_t *index)
{
    struct suggestion nearest = {.word = argument->name};
    *index = 0;
    for (const struct node *parameter = network->list; parameter; parameter = parameter->next) {
        if (parameter->name == argument->name)
            return parameter;
        ++*index;
    }
    for (const struct node *parameter = network->list; parameter; parameter = parameter->next)
        suggestion_offer(&nearest, parameter->name);
    g_autofree char *known = list_parameters(network);
    fail(c, argument, "%s has no parameter '%s'%s%s", network->name, argument->name,
         nearest.best ? did_you_mean(c, nearest.best) : "; ", nearest.best ? "" : known);
    return NULL;
}

/* One list from `first` and the unnamed arguments after it. Returns the argument after those. */
static const struct node *gather(compiler *c, const struct node *first,
                                 const struct node *parameter, struct scope *scope,
                                 struct value *list)
{
    size_t count = 1;
    for (const struct node *item = first->next; item && !item->name; item = item->next)
        count++;
    struct node variadic = *parameter;
    variadic.is_variadic = true;
    struct value *parts = new_items(c, first, count);
    for (size_t i = 0; parts && first && i < count; i++, first = first->next)
        parts[i] = convert(c, first->left, &variadic, evaluate(c, first->left, scope));
    *list = failed(c) ? NOTHING : splice_values(c, parameter, parts, count);
    return first;
}

static const struct node *read_unnamed(compiler *c, const struct node *network,
                                       const struct node *given, struct scope *scope,
                                       struct value *arguments)
{
    for (const struct node *parameter = network->list; given && !given->name && !failed(c);
         parameter = parameter->next, arguments++) {
        if (!parameter) {
            g_autofree char *known = list_parameters(network);
            fail(c, given, "too many arguments for %s; %s", network->name, known);
            return NULL;
        }
        if (parameter->is_variadic)
            return gather(c, given, parameter, scope, arguments);
        *arguments = convert(c, given->left, parameter, evaluate(c, given->left, scope));
        given = given->next;
    }
    return given;
}

struct value *read_arguments(compiler *c, const struct closure *network, const struct node *given,
                             struct scope *scope)
{
    const struct node *definition = network->definition;
    size_t index;
    struct value *arguments = new_items(c, definition, list_length(definition->list));
    if (!arguments)
        return NULL;
    given = read_unnamed(c, definition, given, scope, arguments);
    for (; given && !failed(c); given = given->next) {
        const struct node *parameter =
            given->name ? find_parameter(c, definition, given, &index) : NULL;
        if (!parameter)
            fail(c, given, "an argument without a name cannot follow one with a name");
        else if (arguments[index].kind != VALUE_NOTHING)
            fail(c, given, "%s is given twice", given->name);
        else
            arguments[index] = convert(c, given->left, parameter, evaluate(c, given->left, scope));
    }
    return failed(c) ? NULL : arguments;
}

/* A shell strips the quotes from a string, so there it needs none. */
static bool override_string(compiler *c, const struct node *network, const char *setting,
                            struct value *arguments)
{
    for (const struct node *parameter = network->list; parameter;
         parameter = parameter->next, arguments++) {
        size_t length = strlen(parameter->name);
        if (parameter->type->kind != VALUE_STRING || parameter->is_list ||
            !g_str_has_prefix(setting, parameter->name) || setting[length] != '=' ||
            setting[length + 1] == '"')
            continue;
        const char *text = setting + length + 1;
        *arguments = (struct value){VALUE_STRING, .text = keep_text(c, text, strlen(text))};
        return true;
    }
    return false;
}

void override_argument(compiler *c, const struct closure *network, const char *setting,
                       struct value *arguments)
{
    const struct source_file *source = passing_source(c, "<-D>", setting);
    if (failed(c) || override_string(c, network->definition, setting, arguments))
        return;
    const struct node *given = parse_whole_arguments(c, source);
    if (failed(c) || !given || !given->name) {
        fail_at(c, (&(struct source_place){source, source->text, 1, 1}), "expected NAME=VALUE");
        return;
    }
    size_t index;
    const struct node *parameter = find_parameter(c, network->definition, given, &index);
    if (!parameter)
        return;
    const struct node *rest = given->next;
    if (parameter->is_list)
        rest = gather(c, given, parameter, network->scope, &arguments[index]);
    else
        arguments[index] =
            convert(c, given->left, parameter, evaluate(c, given->left, network->scope));
    if (rest)
        fail(c, rest, "%s takes one value, and each parameter needs a -D of its own", given->name);
}

struct scope *bind_parameters(compiler *c, const struct closure *network,
                              const struct value *arguments, const struct node *blamed)
{
    const struct node *definition = network->definition;
    struct scope *scope = scope_create(c, network->scope);
    for (const struct node *parameter = definition->list; parameter; parameter = parameter->next) {
        struct value value = *arguments++;
        if (value.kind == VALUE_NOTHING && parameter->left)
            value = convert(c, parameter->left, parameter, evaluate(c, parameter->left, scope));
        else if (value.kind == VALUE_NOTHING && blamed == definition)
            fail(c, parameter, "%s needs a value for '%s'" REMEDY "give it as -D %s=VALUE",
                 definition->name, parameter->name, parameter->name);
        else if (value.kind == VALUE_NOTHING && parameter->is_variadic)
            value = tuple_value(NEW(c, struct value), 0);
        else if (value.kind == VALUE_NOTHING)
            fail(c, blamed, "%s needs a value for '%s'", definition->name, parameter->name);
        scope_define(c, scope, parameter->name, value, parameter);
    }
    return scope;
}

char *format_arguments(const struct closure *network, const struct value *arguments)
{
    GString *text = g_string_new(NULL);
    for (const struct node *parameter = network->definition->list; parameter;
         parameter = parameter->next, arguments++) {
        if (arguments->kind == VALUE_NOTHING)
            continue;
        g_string_append_printf(text, "%s%s = ", text->len ? ", " : "", parameter->name);
        append_value(text, *arguments, SIZE_MAX);
    }
    return g_string_free(text, false);
}
