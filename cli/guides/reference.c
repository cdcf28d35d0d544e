/* The manual's reference of commands, options and keys, in Markdown. */
#include "guides.h"

#include <string.h>

static bool has_keys(const char *group)
{
    for (size_t i = 0; weft_key_info(i).path; i++) {
        if (g_str_equal(weft_key_info(i).group, group))
            return true;
    }
    return false;
}

/* [name] becomes a link to that group's keys. The manual's test finds any that leads nowhere. */
static gboolean link_group(const GMatchInfo *match, GString *text, G_GNUC_UNUSED void *data)
{
    g_autofree char *name = g_match_info_fetch(match, 1);
    g_autofree char *anchor = g_strdelimit(g_strdup(name), " ", '-');
    g_string_append_printf(text, "[%s](#%s%s)", name, command_named(name).name ? "weft-" : "",
                           anchor);
    return false;
}

static void print_cell(const char *text, bool has_links)
{
    g_autoptr(GRegex) group = g_regex_new("(?<![\\w`])\\[([a-z][a-z -]+)\\]", 0, 0, NULL);
    g_autofree char *linked =
        has_links ? g_regex_replace_eval(group, text, -1, 0, 0, link_group, NULL, NULL) : NULL;
    for (const char *at = linked ? linked : text; *at; at++) {
        if (*at == '|')
            putchar('\\');
        putchar(*at);
    }
}

/* Each list of choices stands once, at the first option that has it. */
static void print_choices(weft_option option, const char *place, GHashTable *listed)
{
    g_autofree char *here = g_strdup_printf("`%s--%s`", place, option.name);
    const char *first = g_hash_table_lookup(listed, (void *)option.choices);
    if (first) {
        printf("<br>The choices of %s", first);
        return;
    }
    for (size_t i = 0; option.choices(i).name; i++) {
        printf("<br>`%s`: ", option.choices(i).name);
        print_cell(option.choices(i).summary, false);
    }
    g_hash_table_insert(listed, (void *)option.choices, g_steal_pointer(&here));
}

static void print_option(weft_option option, const char *place, GHashTable *listed)
{
    fputs("| ", stdout);
    if (option.letter)
        printf("`-%c`, ", option.letter);
    printf("`--%s%s", option.name, option.placeholder ? " " : "");
    print_cell(option.placeholder ? option.placeholder : "", false);
    fputs("` | ", stdout);
    print_cell(option.help, false);
    if (option.choices)
        print_choices(option, place, listed);
    puts(" |");
}

/* An option that an earlier command has too is only named, with a link to that one. */
static void print_options(const char *command, GHashTable *owners, GHashTable *listed)
{
    g_autofree char *place = command ? g_strconcat(command, " ", NULL) : g_strdup("");
    g_autoptr(GString) shared = g_string_new(NULL);
    const char *last_owner = NULL;
    bool any = false;
    weft_option option;
    for (size_t i = 0; (option = weft_option_info(command, i)).name; i++) {
        const char *owner = g_hash_table_lookup(owners, option.help);
        if (!owner) {
            if (!any)
                puts("\n| Option | Meaning |\n|---|---|");
            any = true;
            print_option(option, place, listed);
            g_hash_table_insert(owners, (void *)option.help, (void *)command);
        } else if (owner == last_owner) {
            g_string_append_printf(shared, ", `--%s`", option.name);
        } else {
            g_string_append_printf(shared, "\n- As for [%s](#weft-%s): `--%s`", owner, owner,
                                   option.name);
            last_owner = owner;
        }
    }
    if (shared->len)
        puts(shared->str);
}

static void print_keys(const char *group)
{
    puts("\n| Key | Meaning | Unit |\n|---|---|---|");
    weft_key key;
    for (size_t i = 0; (key = weft_key_info(i)).path; i++) {
        if (!g_str_equal(key.group, group))
            continue;
        g_autofree char *label = g_strdup(key.label ? key.label : "");
        g_autoptr(GString) unit = g_string_new(key.unit);
        g_string_replace(unit, "(", "", 0);
        g_string_replace(unit, ")", "", 0);
        *label = g_ascii_toupper(*label);
        printf("| `%s` | ", key.path);
        print_cell(key.meaning ? key.meaning : label, true);
        printf(" | %s |\n", *unit->str == '%' ? "a share, where 1 is all" : unit->str);
    }
}

static void print_command(weft_command command, GHashTable *owners, GHashTable *listed)
{
    printf("\n## weft %s\n\n%s.\n\n    weft %s %s\n\nFor example, `weft %s %s`.\n", command.name,
           command.summary, command.name, command.arguments, command.name, command.example);
    print_options(command.name, owners, listed);
    if (command.result) {
        fputs("\nIts result has the keys of ", stdout);
        print_cell(command.result, true);
        puts(has_keys(command.name) ? ". It also has these." : ".");
    } else if (has_keys(command.name)) {
        puts("\nIts result has these keys.");
    }
    if (has_keys(command.name))
        print_keys(command.name);
}

void print_reference_tables(void)
{
    g_autoptr(GHashTable) owners = g_hash_table_new(g_str_hash, g_str_equal);
    g_autoptr(GHashTable) listed = g_hash_table_new_full(NULL, NULL, NULL, g_free);
    weft_command command;
    puts("| Command | Does |\n|---|---|");
    for (size_t i = 0; (command = weft_command_info(i)).name; i++)
        printf("| [`%s`](#weft-%s) | %s |\n", command.name, command.name, command.summary);
    puts("\n## Options of every command");
    print_options(NULL, owners, listed);
    for (size_t i = 0; (command = weft_command_info(i)).name; i++)
        print_command(command, owners, listed);
    puts("\n## Keys that several results have");
    weft_key key;
    for (size_t i = 0; (key = weft_key_info(i)).path; i++) {
        if (command_named(key.group).name ||
            (i && g_str_equal(weft_key_info(i - 1).group, key.group)))
            continue;
        printf("\n### %c%s\n", g_ascii_toupper(*key.group), key.group + 1);
        print_keys(key.group);
    }
}
