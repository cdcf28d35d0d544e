/* The command line: parsing, checking and help, all from the tables of options. */
#include "command.h"

#include <math.h>
#include <string.h>

static const struct option common_options[] = {
    {"output", OPTION_TEXT, "PATH", "Where to write", .letter = 'o'},
    {"json", OPTION_FLAG, NULL, "Print the result as one JSON object"},
    {"seed", OPTION_INTEGER, "N", "Seed for every random choice (default 1)", 0, 0x1p64},
    {"threads", OPTION_INTEGER, "N", "Threads to use (default: every core)", 1, 1024},
    {"time-limit", OPTION_REAL, "SECONDS", "Search for this long, not for a fixed amount of work",
     0.001, 1e9},
    {"limit-scale", OPTION_INTEGER, "N", "Raise the limits on input size N times", 1, 1e6},
    {"help", OPTION_FLAG, NULL, "Show this help", .letter = 'h'},
    {0},
};

/* GOption only gathers the words: its own numbers would read 010 as 8. */
struct value {
    const struct option *option;
    bool listed;
    gboolean flag;
    char **words;
    guint64 integer;
    double real;
};

static void destroy_value(void *data)
{
    struct value *value = data;
    g_strfreev(value->words);
    g_free(value);
}

const struct option *common_option(const char *name)
{
    const struct option *option = common_options;
    while (option->name && !g_str_equal(option->name, name))
        option++;
    return option->name ? option : NULL;
}

static void add_option(GOptionContext *parser, const struct option *option, bool listed,
                       GPtrArray *values)
{
    for (guint i = 0; i < values->len; i++) {
        if (((struct value *)values->pdata[i])->option == option)
            return;
    }
    struct value *value = g_new(struct value, 1);
    *value = (struct value){option, listed};
    g_ptr_array_add(values, value);
    bool flag = option->type == OPTION_FLAG;
    GOptionEntry entries[2] = {{
        .long_name = option->name,
        .short_name = option->letter,
        .arg = flag ? G_OPTION_ARG_NONE : G_OPTION_ARG_FILENAME_ARRAY,
        .arg_data = flag ? (void *)&value->flag : (void *)&value->words,
        .description = option->help,
        .arg_description = option->placeholder,
    }};
    g_option_context_add_main_entries(parser, entries, NULL);
}

static void add_options(GOptionContext *parser, const struct option *options, GPtrArray *values)
{
    for (const struct option *option = options; option->name; option++)
        add_option(parser, option, false, values);
}

static GOptionContext *create_parser(const struct command *command, GPtrArray *values)
{
    GOptionContext *parser = g_option_context_new(command->arguments);
    g_option_context_set_help_enabled(parser, false);
    for (size_t i = 0; i < G_N_ELEMENTS(command->options) && command->options[i]; i++)
        add_options(parser, command->options[i], values);
    for (size_t i = 0; command->listed_options && command->listed_options(i); i++)
        add_option(parser, command->listed_options(i), true, values);
    add_options(parser, common_options, values);
    return parser;
}

GPtrArray *command_options(const struct command *command)
{
    g_autoptr(GPtrArray) values = g_ptr_array_new_with_free_func(destroy_value);
    g_option_context_free(create_parser(command, values));
    GPtrArray *options = g_ptr_array_new();
    for (guint i = 0; i < values->len; i++)
        g_ptr_array_add(options, (void *)((struct value *)values->pdata[i])->option);
    return options;
}

bool command_takes(const struct command *command, const struct option *group)
{
    for (size_t i = 0; i < G_N_ELEMENTS(command->options); i++) {
        if (command->options[i] == group)
            return true;
    }
    return false;
}

void command_print_help(const struct command *command)
{
    g_autoptr(GPtrArray) options = command_options(command);
    printf("Usage: weft %s %s [OPTION...]\n\n%s.\n\nOptions:\n", command->name, command->arguments,
           command->summary);
    for (guint i = 0; i < options->len; i++) {
        const struct option *option = options->pdata[i];
        char letter[] = {'-', option->letter, ',', ' ', '\0'};
        g_autofree char *usage = g_strconcat(option->letter ? letter : "", "--", option->name, " ",
                                             option->placeholder, NULL);
        printf("  %-26s %s\n", usage, option->help);
        for (size_t j = 0; option->choices && option->choices(j).name; j++)
            printf("      %-22s   %s\n", option->choices(j).name, option->choices(j).summary);
    }
    printf("\nExample:\n  weft %s %s\n", command->name, command->example);
}

static weft_status convert(struct value *value, weft_error *error)
{
    const struct option *option = value->option;
    if (!value->words || value->listed || option->type == OPTION_LIST)
        return WEFT_OK;
    if (value->words[1])
        return command_fail(error, WEFT_INVALID, "--%s is given more than once", option->name);
    const char *word = value->words[0];
    char *end = NULL;
    if (option->type == OPTION_TEXT)
        return WEFT_OK;
    if (option->type == OPTION_REAL)
        value->real = g_ascii_strtod(word, &end);
    else if (g_ascii_string_to_unsigned(word, 10, 0, G_MAXUINT64, &value->integer, NULL))
        value->real = (double)value->integer;
    else
        value->real = NAN;
    if ((!end || (end != word && !*end)) && value->real >= option->least &&
        value->real <= option->most)
        return WEFT_OK;
    return command_fail(error, WEFT_INVALID, "--%s takes a %snumber from %.15g to %.15g, not '%s'",
                        option->name, end ? "" : "whole ", option->least, option->most, word);
}

weft_status option_check(const struct option *option, const char *word, weft_error *error)
{
    char *words[] = {(char *)word, NULL};
    return convert(&(struct value){option, .words = words}, error);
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

static weft_status check_arguments(const struct invocation *call, weft_error *error)
{
    const struct command *command = call->command;
    if (call->argument_count < command->least_arguments)
        return command_fail(error, WEFT_INVALID, "%s needs %s, as in: weft %s %s", command->name,
                            command->arguments, command->name, command->example);
    if (call->argument_count > command->most_arguments)
        return command_fail(
            error, WEFT_INVALID,
            "unexpected argument '%s'" REMEDY "put quotes round a call, as in: weft %s %s",
            call->arguments[command->most_arguments], command->name, command->example);
    return WEFT_OK;
}

struct invocation invocation_create(const struct command *command)
{
    return (struct invocation){
        .command = command,
        .context = WEFT_CONTEXT_INIT,
        .output = weft_output_create(),
        .json = json_object(),
        .text = g_string_new(NULL),
        .values = g_ptr_array_new_with_free_func(destroy_value),
    };
}

void invocation_clear(struct invocation *call)
{
    weft_output_destroy(call->output);
    json_decref(call->json);
    g_string_free(call->text, true);
    g_strfreev(call->arguments);
    g_ptr_array_unref(call->values);
}

weft_status invocation_parse(struct invocation *call, char **words, bool *help, weft_error *error)
{
    g_autoptr(GOptionContext) parser = create_parser(call->command, call->values);
    GOptionEntry rest[2] = {
        {G_OPTION_REMAINING, .arg = G_OPTION_ARG_FILENAME_ARRAY, .arg_data = &call->arguments}};
    g_option_context_add_main_entries(parser, rest, NULL);
    g_auto(GStrv) split = split_definitions(words);
    g_autoptr(GError) failure = NULL;
    if (!g_option_context_parse_strv(parser, &split, &failure))
        return command_fail(error, WEFT_INVALID, "%s" REMEDY "see 'weft %s --help'",
                            failure->message, call->command->name);
    if (!call->arguments)
        call->arguments = g_new0(char *, 1);
    call->argument_count = (int)g_strv_length(call->arguments);
    *help = option_flag(call, "help");
    if (*help)
        return WEFT_OK;
    for (guint i = 0; i < call->values->len; i++)
        TRY(convert(call->values->pdata[i], error));
    call->context.seed = option_integer(call, "seed", call->context.seed);
    call->context.threads = option_integer(call, "threads", 0);
    call->context.limit_scale = option_integer(call, "limit-scale", 1);
    call->context.time_limit = option_real(call, "time-limit", 0);
    return check_arguments(call, error);
}

static const struct value *find_value(const struct invocation *call, const char *name)
{
    static const struct value absent;
    for (guint i = 0; i < call->values->len; i++) {
        const struct value *value = call->values->pdata[i];
        if (g_str_equal(value->option->name, name))
            return value;
    }
    return &absent;
}

bool option_flag(const struct invocation *call, const char *name)
{
    return find_value(call, name)->flag;
}

const char *const *option_list(const struct invocation *call, const char *name)
{
    return (const char *const *)find_value(call, name)->words;
}

const char *option_text(const struct invocation *call, const char *name)
{
    const char *const *words = option_list(call, name);
    return words ? words[0] : NULL;
}

uint64_t option_integer(const struct invocation *call, const char *name, uint64_t otherwise)
{
    const struct value *value = find_value(call, name);
    return value->words ? value->integer : otherwise;
}

double option_real(const struct invocation *call, const char *name, double otherwise)
{
    const struct value *value = find_value(call, name);
    return value->words ? value->real : otherwise;
}
