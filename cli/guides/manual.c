/* The manual page's sections on options, commands and families, in the language of man(7). */
#include "guides.h"

/* troff would obey a backslash, and turn the others into typographer's marks. */
static void print_character(gunichar character)
{
    static const char *const escapes[128] = {
        ['\\'] = "\\e",  ['-'] = "\\-",   ['\''] = "\\(aq", ['"'] = "\\(dq",
        ['`'] = "\\(ga", ['^'] = "\\(ha", ['~'] = "\\(ti",
    };
    if (character >= G_N_ELEMENTS(escapes))
        printf("\\[u%04X]", character);
    else if (escapes[character])
        fputs(escapes[character], stdout);
    else
        putchar((int)character);
}

/* Prints a line of `markup`, with the next text, escaped, in place of each %. */
static void print_marked(const char *markup, const char *const *texts)
{
    for (; *markup; markup++) {
        if (*markup != '%') {
            putchar(*markup);
            continue;
        }
        for (const char *text = *texts++; text && *text; text = g_utf8_next_char(text))
            print_character(g_utf8_get_char(text));
    }
    putchar('\n');
}
#define PRINT(markup, ...) print_marked(markup, (const char *[]){__VA_ARGS__})

static void print_option(weft_option option)
{
    puts(".TP");
    if (option.letter)
        printf("\\fB\\-%c\\fR, ", option.letter);
    PRINT("\\fB\\-\\-%\\fR \\fI%\\fR\n\\&%", option.name, option.placeholder, option.help);
    if (!option.choices)
        return;
    puts(".RS\n.PD 0");
    for (size_t i = 0; option.choices(i).name; i++)
        PRINT(".TP 18\n\\fB%\\fR\n\\&%", option.choices(i).name, option.choices(i).summary);
    puts(".PD\n.RE");
}

static void print_command(weft_command command)
{
    PRINT(".SS \"weft % %\"\n\\&%.", command.name, command.arguments, command.summary);
    PRINT(".IP\n.EX\nweft % %\n.EE", command.name, command.example);
    for (size_t i = 0; weft_option_info(command.name, i).name; i++)
        print_option(weft_option_info(command.name, i));
}

void print_manual_tables(const GPtrArray *families)
{
    puts(".SH OPTIONS\nEvery command takes these.");
    g_autofree weft_option *common = command_line_options(NULL);
    for (const weft_option *option = common; option->name; option++)
        print_option(*option);

    puts(".SH COMMANDS");
    for (size_t i = 0; weft_command_info(i).name; i++)
        print_command(weft_command_info(i));

    puts(".SH FAMILIES\nEach is shown by a call.\n\\fBweft list\\fR \\fIFAMILY\\fR explains its "
         "parameters.");
    for (guint i = 0; i < families->len; i++) {
        const weft_family *family = families->pdata[i];
        PRINT(".TP\n\\fB%\\fR\n\\&%", family->example, family->summary);
    }
}
