/* The tables of weft.bash, as assignments to its arrays. */
#include "guides.h"

static void print_spelling(const weft_command *command, const weft_option *option,
                           const char *spelling)
{
    printf("_weft_options[%s]+=' %s'\n", command->name, spelling);
    if (option->type == WEFT_OPTION_FLAG)
        return;
    g_autoptr(GString) values = g_string_new(option->placeholder);
    for (size_t i = 0; option->choices && option->choices(i).name; i++)
        g_string_append_printf(values, " %s", option->choices(i).name);
    g_autofree char *quoted = g_shell_quote(values->str);
    printf("_weft_values[%s%s]=%s\n", command->name, spelling, quoted);
}

static void print_command(const weft_command *command)
{
    g_autofree char *arguments = g_shell_quote(command->arguments);
    printf("_weft_arguments[%s]=%s\n", command->name, arguments);
    g_autofree weft_option *options = command_line_options(command->name);
    for (const weft_option *option = options; option->name; option++) {
        g_autofree char *spelling = g_strconcat("--", option->name, NULL);
        print_spelling(command, option, spelling);
        if (option->letter)
            print_spelling(command, option, (char[]){'-', option->letter, '\0'});
    }
}

void print_completion_tables(const GPtrArray *families)
{
    for (size_t i = 0; weft_command_info(i).name; i++)
        print_command((weft_command[]){weft_command_info(i)});
    for (guint i = 0; i < families->len; i++) {
        const weft_family *family = families->pdata[i];
        g_autofree char *call = g_shell_quote(family->example);
        printf("_weft_calls[%s]=%s\n", family->name, call);
    }
}
