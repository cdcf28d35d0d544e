#include "command_line.h"

#include <glib.h>

weft_command command_named(const char *name)
{
    size_t i = 0;
    while (weft_command_info(i).name && !g_str_equal(weft_command_info(i).name, name))
        i++;
    return weft_command_info(i);
}

static void add_options(GArray *options, const char *command)
{
    weft_option option;
    for (size_t i = 0; (option = weft_option_info(command, i)).name; i++) {
        bool known = false;
        for (guint k = 0; !command && k < options->len; k++)
            known |= g_str_equal(g_array_index(options, weft_option, k).name, option.name);
        if (!known)
            g_array_append_val(options, option);
    }
}

weft_option *command_line_options(const char *command)
{
    static const weft_option help = {"help", WEFT_OPTION_FLAG, NULL, "Show this help", NULL, 'h'};
    GArray *options = g_array_new(true, true, sizeof(weft_option));
    if (command)
        add_options(options, command);
    add_options(options, NULL);
    return (void *)g_array_free(g_array_append_val(options, help), false);
}

void print_overview(FILE *stream)
{
    fputs("Usage: weft COMMAND [ARGUMENT...] [OPTION...]\n\n"
          "Design, analyse and route interconnection networks.\n\nCommands:\n",
          stream);
    for (size_t i = 0; weft_command_info(i).name; i++)
        fprintf(stream, "  %-11s %s\n", weft_command_info(i).name, weft_command_info(i).summary);
    fputs("\nNET is a call such as 'mesh(8, 8)', or a file. 'weft COMMAND --help' says more.\n\n"
          "Example:\n  weft build 'fat_tree(8)' -o out\n",
          stream);
}

void print_help(weft_command command)
{
    printf("Usage: weft %s %s [OPTION...]\n\n%s.\n\nOptions:\n", command.name, command.arguments,
           command.summary);
    g_autofree weft_option *known = command_line_options(command.name);
    for (const weft_option *option = known; option->name; option++) {
        char letter[] = {'-', option->letter, ',', ' ', '\0'};
        g_autofree char *usage = g_strconcat(option->letter ? letter : "", "--", option->name, " ",
                                             option->placeholder, NULL);
        printf("  %-26s %s\n", usage, option->help);
        for (size_t j = 0; option->choices && option->choices(j).name; j++)
            printf("      %-22s   %s\n", option->choices(j).name, option->choices(j).summary);
    }
    printf("\nExample:\n  weft %s %s\n", command.name, command.example);
}

/* GOption does not know -Dname=value, which compilers have taught everyone to type. */
static char **split_definitions(char **words)
{
    g_autoptr(GStrvBuilder) builder = g_strv_builder_new();
    bool options_ended = false;
    for (; *words; words++) {
        options_ended |= g_str_equal(*words, "--");
        bool attached = !options_ended && g_str_has_prefix(*words, "-D") && (*words)[2];
        if (attached)
            g_strv_builder_add(builder, "-D");
        g_strv_builder_add(builder, *words + (attached ? 2 : 0));
    }
    return g_strv_builder_end(builder);
}

/* GOption only gathers the words, and the library checks them. */
struct gathered_option {
    const char *name;
    gboolean flag;
    char **words;
};

static void destroy_gathered(void *data)
{
    g_strfreev(((struct gathered_option *)data)->words);
    g_free(data);
}

static bool gather(char **words, GPtrArray *options, char ***arguments, GError **failure)
{
    g_autoptr(GOptionContext) parser = g_option_context_new(NULL);
    g_option_context_set_help_enabled(parser, false);
    g_autofree weft_option *known = command_line_options(words[0]);
    for (const weft_option *option = known; option->name; option++) {
        struct gathered_option *given = g_new0(struct gathered_option, 1);
        given->name = option->name;
        g_ptr_array_add(options, given);
        bool flag = option->type == WEFT_OPTION_FLAG;
        GOptionEntry entries[2] = {{option->name, option->letter,
                                    .arg = flag ? G_OPTION_ARG_NONE : G_OPTION_ARG_FILENAME_ARRAY,
                                    .arg_data = flag ? (void *)&given->flag : &given->words}};
        g_option_context_add_main_entries(parser, entries, NULL);
    }
    GOptionEntry rest[2] = {
        {G_OPTION_REMAINING, .arg = G_OPTION_ARG_FILENAME_ARRAY, .arg_data = arguments}};
    g_option_context_add_main_entries(parser, rest, NULL);
    g_auto(GStrv) split = split_definitions(words);
    return g_option_context_parse_strv(parser, &split, failure);
}

static weft_status fill(weft_request *request, const GPtrArray *options, char **arguments,
                        weft_error *error)
{
    weft_status status = WEFT_OK;
    for (guint i = 0; status == WEFT_OK && i < options->len; i++) {
        const struct gathered_option *given = options->pdata[i];
        if (given->flag)
            status = weft_request_set(request, given->name, NULL, error);
        for (char **word = given->words; status == WEFT_OK && word && *word; word++)
            status = weft_request_set(request, given->name, *word, error);
    }
    for (; arguments && *arguments; arguments++)
        weft_request_add_argument(request, *arguments);
    return status;
}

/* Of an option that the command lacks, the others that take it. */
static void name_other_commands(GString *cause, const char *word)
{
    g_autofree char *name = g_strndup(word, strcspn(word, "="));
    const char *lead = ", which goes with";
    for (size_t i = 0; weft_command_info(i).name; i++) {
        g_autofree weft_option *known = command_line_options(weft_command_info(i).name);
        for (const weft_option *option = known; option->name; option++) {
            if (!g_str_equal(option->name, name))
                continue;
            g_string_append_printf(cause, "%s '%s'", lead, weft_command_info(i).name);
            lead = ",";
        }
    }
}

weft_status command_line_parse(char **words, weft_request **request, weft_error *error)
{
    g_autoptr(GPtrArray) options = g_ptr_array_new_with_free_func(destroy_gathered);
    g_auto(GStrv) arguments = NULL;
    g_autoptr(GError) failure = NULL;
    *request = NULL;
    if (!gather(words, options, &arguments, &failure)) {
        g_autofree char *message = g_utf8_make_valid(failure->message, -1);
        g_autoptr(GString) cause = g_string_new(message);
        if (failure->code == G_OPTION_ERROR_UNKNOWN_OPTION && strstr(message, " --"))
            name_other_commands(cause, strstr(message, " --") + strlen(" --"));
        if (error) {
            *error = (weft_error){WEFT_INVALID};
            g_snprintf(error->message, sizeof error->message, "%s; see 'weft %s --help'",
                       cause->str, words[0]);
        }
        return WEFT_INVALID;
    }
    if (((struct gathered_option *)options->pdata[options->len - 1])->flag)
        return WEFT_OK;
    weft_status status = weft_request_create(words[0], request, error);
    if (status == WEFT_OK && (status = fill(*request, options, arguments, error)) != WEFT_OK)
        g_clear_pointer(request, weft_request_destroy);
    return status;
}
