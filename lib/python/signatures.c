/* Run by the build: write-signatures functions|methods START prints the file START, and then a
 * Python signature and docstring for each command in the library's tables. It is in C so that the
 * build need not load the library into Python, which a sanitized one would not allow. */
#include <glib.h>
#include <string.h>
#include <weft/commands.h>

static bool is_one_of(const char *word, const char *words)
{
    g_auto(GStrv) list = g_strsplit(words, " ", -1);
    return g_strv_contains((const char *const *)list, word);
}

/* "flit-bits" is flit_bits, "TABLE.csv" is table, and "from" is from_. */
static char *identifier(const char *word)
{
    g_autofree char *name = g_strdelimit(g_ascii_strdown(word, strcspn(word, ".]")), "-", '_');
    bool reserved = is_one_of(name, "and as assert async await break class continue def del elif "
                                    "else except finally for from global if import in is lambda "
                                    "nonlocal not or pass raise return try while with yield");
    return g_strconcat(name, reserved ? "_" : "", NULL);
}

/* The command's own options, then the common ones that apply to it. */
static GArray *options_of(const char *command)
{
    GArray *options = g_array_new(false, false, sizeof(weft_option));
    g_autoptr(GHashTable) seen = g_hash_table_new(g_str_hash, g_str_equal);
    bool has_report = !g_str_equal(command, WEFT_OPEN_NETWORK);
    for (int common = 0; common <= 1; common++) {
        weft_option option;
        for (size_t i = 0; (option = weft_option_info(common ? NULL : command, i)).name; i++) {
            if (g_hash_table_add(seen, (char *)option.name) &&
                (has_report || !is_one_of(option.name, "output json report")))
                g_array_append_val(options, option);
        }
    }
    return options;
}

static bool has_option(const GArray *options, const char *name)
{
    for (guint i = 0; i < options->len; i++) {
        if (g_str_equal(g_array_index(options, weft_option, i).name, name))
            return true;
    }
    return false;
}

/* A command such as plan takes a list where others take one number. */
static const char *option_type(const char *command, weft_option option)
{
    if (option.type == WEFT_OPTION_FLAG || option.type == WEFT_OPTION_LIST)
        return option.type == WEFT_OPTION_FLAG ? "bool" : "Texts";
    weft_request *request;
    weft_request_create(command, &request, NULL);
    bool takes_text = weft_request_set(request, option.name, "1,2", NULL) == WEFT_OK;
    weft_request_destroy(request);
    if (takes_text)
        return is_one_of(option.placeholder, "FILE PATH DIR") ? "File" : "Text";
    return option.type == WEFT_OPTION_INTEGER ? "int" : "float";
}

static bool is_network(const char *word)
{
    return is_one_of(word, "NET NET... DESIGN DUMP");
}

/* Which of the arguments a method's own network is; or -1. */
static int network_place(char **words)
{
    for (int i = 0; words[i]; i++) {
        if (is_network(words[i]))
            return i;
    }
    return -1;
}

/* The arguments are as help shows them, in which an option such as "-o DIR" may come last. */
static void add_arguments(GString *text, char **words, int own, const GArray *options)
{
    g_autofree char *rest = NULL;
    size_t start = text->len;
    g_string_append(text, own >= 0 ? "    self,\n" : "");
    for (int i = 0; words[i] && *words[i] != '-'; i++) {
        bool optional = *words[i] == '[';
        g_autofree char *name = identifier(strchr(words[i], '|') ? "what" : words[i] + optional);
        const char *type = is_network(words[i]) ? "Net" : "Word";
        if (strstr(words[i], "...") && !rest)
            rest = g_strdup_printf("%ss: %s", name, type);
        else if (i != own)
            g_string_append_printf(text, "    %s%s: %s%s,\n", name,
                                   has_option(options, name) ? "_" : "", type,
                                   optional ? " = None" : "");
    }
    g_string_append_printf(text, "%s    *%s,\n", text->len > start ? "    /,\n" : "",
                           rest ? rest : "");
}

static void add_docstring(GString *text, weft_command command, const GArray *options)
{
    g_autoptr(GString) doc = g_string_new(NULL);
    g_string_printf(doc, "%s.\n\n", command.summary);
    if (command.example)
        g_string_append_printf(doc, "    This is: weft %s %s\n\n", command.name, command.arguments);
    for (guint i = 0; i < options->len; i++) {
        weft_option option = g_array_index(options, weft_option, i);
        g_autofree char *name = identifier(option.name);
        g_string_append_printf(doc, "    %s=%s\n        %s\n", name,
                               option.placeholder ? option.placeholder : "True", option.help);
        for (size_t j = 0; option.choices && option.choices(j).name; j++)
            g_string_append_printf(doc, "            %s: %s\n", option.choices(j).name,
                                   option.choices(j).summary);
    }
    g_string_replace(doc, "\\", "\\\\", 0);
    g_string_replace(doc, "\"", "\\\"", 0);
    g_string_append_printf(text, "    \"\"\"%s    \"\"\"", doc->str);
}

/* From after the arguments to the end. */
static void print_definition(GString *text, weft_command command, const GArray *options,
                             const char *result, bool indented)
{
    for (guint i = 0; i < options->len; i++) {
        weft_option option = g_array_index(options, weft_option, i);
        g_autofree char *name = identifier(option.name);
        g_string_append_printf(text, "    %s: %s%s,\n", name, option_type(command.name, option),
                               option.type == WEFT_OPTION_FLAG ? " = False" : " | None = None");
    }
    g_string_append_printf(text, ") -> %s:\n", result);
    add_docstring(text, command, options);
    g_auto(GStrv) lines = g_strsplit(text->str, "\n", -1);
    for (char **line = lines; *line; line++)
        printf("%s%s\n", indented && **line ? "    " : "", *line);
}

static void print_command(weft_command command, bool as_method)
{
    g_auto(GStrv) words = g_strsplit(command.arguments, " ", -1);
    g_autoptr(GArray) options = options_of(command.name);
    g_autofree char *name = identifier(command.name);
    g_autoptr(GString) text = g_string_new(NULL);
    int own = as_method ? network_place(words) : -1;
    if (as_method && own < 0)
        return;
    /* "from weft import *" must not replace one of Python's own functions. */
    if (!as_method && !g_str_equal(name, "list"))
        printf("\n\n__all__.append(\"%s\")\n", name);
    g_string_printf(text, "\n%s@_command(\"%s\", %d)\ndef %s(\n", as_method ? "" : "\n",
                    command.name, MAX(own, 0), name);
    add_arguments(text, words, own, options);
    print_definition(text, command, options, "Result", as_method);
}

static void print_constructor(void)
{
    g_autoptr(GArray) options = options_of(WEFT_OPEN_NETWORK);
    g_autoptr(GString) text =
        g_string_new("\n@_opening\ndef __init__(\n    self,\n    net: Net,\n    /,\n    *,\n");
    print_definition(text, (weft_command){WEFT_OPEN_NETWORK, .summary = "Open a call or a file"},
                     options, "None", true);
}

int main(int count, char **words)
{
    g_autofree char *start = NULL;
    if (count != 3 || !g_file_get_contents(words[2], &start, NULL, NULL)) {
        fputs("write-signatures: give 'functions' or 'methods', and a file\n", stderr);
        return 1;
    }
    bool methods = g_str_equal(words[1], "methods");
    fputs(start, stdout);
    if (methods)
        print_constructor();
    for (size_t i = 0; weft_command_info(i).name; i++)
        print_command(weft_command_info(i), methods);
    return fflush(stdout) != 0 || ferror(stdout);
}
