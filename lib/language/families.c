/* What a family's description says of itself. */
#include "base/embedded.h"
#include "language/compiler.h"

#include <weft/families.h>

#define EXAMPLE_MARK "Example:"

/* The descriptions in topologies/, which the build embeds. */
extern const struct embedded_file embedded_families[];

const char *weft_family_name(size_t index)
{
    for (size_t i = 0; i < index; i++) {
        if (!embedded_families[i].name)
            return NULL;
    }
    return embedded_families[index].name;
}

const char *language_family_text(const char *name)
{
    for (const struct embedded_file *family = embedded_families; family->name; family++) {
        if (g_str_equal(family->name, name))
            return (const char *)family->text;
    }
    return NULL;
}

/* The text of the ## lines that start at `help`, which may be NULL. Ends with NULL. */
static GPtrArray *help_lines(const char *help)
{
    GPtrArray *lines = g_ptr_array_new_with_free_func(g_free);
    while (help && g_str_has_prefix(help, "##")) {
        size_t length = strcspn(help, "\n");
        g_ptr_array_add(lines, g_strstrip(g_strndup(help + 2, length - 2)));
        help += length + (help[length] == '\n');
        help += strspn(help, " \t");
    }
    g_ptr_array_add(lines, NULL);
    return lines;
}

/* The first line is the summary, one may give the example, and the others are the details. */
static void read_help(weft_family *family, const char *help)
{
    g_autoptr(GPtrArray) lines = help_lines(help);
    g_autoptr(GString) details = g_string_new(NULL);
    family->summary = family->example = "";
    for (guint i = 0; i + 1 < lines->len; i++) {
        char *line = lines->pdata[i];
        if (i == 0)
            family->summary = pool_string(result_pool(family), line);
        else if (g_str_has_prefix(line, EXAMPLE_MARK))
            family->example =
                pool_string(result_pool(family), g_strchug(line + strlen(EXAMPLE_MARK)));
        else
            g_string_append_printf(details, "%s\n", line);
    }
    family->details = pool_string(result_pool(family), g_strstrip(details->str));
}

static weft_parameter describe_parameter(pool *memory, const struct node *node)
{
    g_autoptr(GPtrArray) lines = help_lines(node->help);
    g_autofree char *help = g_strjoinv(" ", (char **)lines->pdata);
    const char *several = node->is_variadic ? "..." : node->is_list ? "[]" : "";
    g_autofree char *type = g_strconcat(node->type->name, several, NULL);
    return (weft_parameter){.name = pool_string(memory, node->name),
                            .type = pool_string(memory, type),
                            .default_value = pool_string(memory, node->text),
                            .help = pool_string(memory, help)};
}

static void describe(weft_family *family, const struct node *network)
{
    family->name = pool_string(result_pool(family), network->name);
    read_help(family, network->help);
    const weft_parameter **parameters =
        pool_new(result_pool(family), const weft_parameter *, MAX_PARAMETERS);
    for (const struct node *node = network->list; parameters && node; node = node->next) {
        weft_parameter parameter = describe_parameter(result_pool(family), node);
        parameters[family->parameter_count++] =
            pool_copy(result_pool(family), &parameter, 1, sizeof parameter);
    }
    family->parameters = parameters;
}

weft_info language_family_info(size_t index)
{
    return (weft_info){weft_family_name(index)};
}

/* `text` must outlive the result. */
static weft_status describe_text(const char *name, const char *text, weft_family **family,
                                 weft_error *error)
{
    g_autoptr(compiler) c = compiler_create(name, NULL);
    const struct node *file = parse_file(c, passing_source(c, name, text));
    TRY(compiler_status(c, error));

    g_autoptr(weft_family) described = result_new(weft_family);
    described->source = text;
    for (const struct node *node = file->list; node; node = node->next) {
        if (node->kind == NODE_NETWORK && g_str_equal(node->name, name))
            describe(described, node);
    }
    if (result_pool(described)->failed)
        return weft_out_of_memory(error);
    *family = described->name ? g_steal_pointer(&described) : NULL;
    return WEFT_OK;
}

weft_status weft_family_describe(const char *name, weft_family **family, weft_error *error)
{
    *family = NULL;
    size_t index;
    TRY(info_find(language_family_info, "family", name, &index, error));
    return describe_text(embedded_families[index].name, (const char *)embedded_families[index].text,
                         family, error);
}

weft_status language_describe(const weft_network *network, weft_family **family, weft_error *error)
{
    *family = NULL;
    const struct description *description = language_description(network);
    if (!description)
        return WEFT_OK;
    return describe_text(description->network, description->sources[0].text, family, error);
}

void weft_family_destroy(weft_family *family)
{
    result_destroy(family);
}
