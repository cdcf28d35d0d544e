#include "analysis/page/reproduce.h"

#include <string.h>

/* Bytes that a page cannot show are spelt out, as $'\377'. */
char *shell_word(const char *word)
{
    if (*word && !word[strspn(word, G_CSET_a_2_z G_CSET_A_2_Z G_CSET_DIGITS "_-+=.,:/%@")] &&
        *word != '=')
        return g_strdup(word);
    bool printable = g_utf8_validate(word, -1, NULL);
    for (const char *at = word; printable && *at; at = g_utf8_next_char(at))
        printable = !g_unichar_iscntrl(g_utf8_get_char(at));
    if (printable)
        return g_shell_quote(word);
    g_autofree char *escaped = g_strescape(word, NULL);
    g_autoptr(GString) inner = g_string_new(escaped);
    g_string_replace(inner, "'", "\\'", 0);
    return g_strdup_printf("$'%s'", inner->str);
}

static void append_word(GString *line, const char *word)
{
    g_autofree char *quoted = shell_word(word);
    g_string_append_printf(line, " %s", quoted);
}

static void append_option(GString *line, const weft_request *call, const char *name)
{
    if (option_flag(call, name))
        g_string_append_printf(line, " --%s", name);
    for (const char *const *value = option_list(call, name); value && *value; value++) {
        g_string_append_printf(line, " --%s", name);
        append_word(line, *value);
    }
}

/* Options are matched by their lists, since --vcs means one thing to build and another to path. */
char *reproduce_options(const weft_request *call, const struct command *command)
{
    GString *line = g_string_new(NULL);
    for (size_t i = 0; i < G_N_ELEMENTS(command->options) && command->options[i]; i++) {
        if (!command_takes(call->command, command->options[i]))
            continue;
        for (const struct option *option = command->options[i]; option->name; option++) {
            if (!g_str_equal(option->name, "format") && !g_str_has_prefix(option->name, "plot"))
                append_option(line, call, option->name);
        }
    }
    append_option(line, call, "seed");
    append_option(line, call, "time-limit");
    append_option(line, call, "limit-scale");
    return g_string_free(line, false);
}

char *reproduce_command(const weft_request *call, const struct command *command,
                        const char *const *arguments, const char *ending)
{
    g_autofree char *options = reproduce_options(call, command);
    g_autoptr(GString) words = g_string_new(NULL);
    bool like_option = false;
    for (; *arguments; arguments++) {
        like_option |= **arguments == '-';
        append_word(words, *arguments);
    }
    if (like_option)
        return g_strconcat("weft ", command->name, options, ending, " --", words->str, NULL);
    return g_strconcat("weft ", command->name, words->str, options, ending, NULL);
}
