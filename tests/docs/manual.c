/* The README, the manual and the studies: their commands run, their links lead somewhere, and the
 * options that they name exist. */
#include "tests/docs/page.h"

#define INDEX "docs/README.md"
#define COMMANDS "docs/reference/commands.md"
#define FLAG "(?<![\\w#-])(--[a-z][a-z0-9-]*)"

static void test_blocks(const void *name)
{
    const struct page *page = read_page(name);
    const char *hidden = matches("^(?: {4,}|\\t)(?:\\$ )?(weft .*)", page->prose->str)[0];
    /* That page indents each command's synopsis, which is not an example. */
    if (hidden && !g_str_equal(name, COMMANDS))
        g_error("%s: put `%s` in a sh or console block", (const char *)name, hidden);
    check_blocks(page);
}

/* GitHub's rule: lower case, hyphens for spaces, and no other punctuation. */
static char *anchor_of(const char *heading)
{
    GString *anchor = g_string_new("");
    for (const char *c = heading; *c; c++)
        if (g_ascii_isalnum(*c) || strchr(" -_", *c))
            g_string_append_c(anchor, *c == ' ' ? '-' : g_ascii_tolower(*c));
    return g_string_free(anchor, FALSE);
}

static bool has_anchor(const char *name, const char *wanted)
{
    const char *const *headings = matches("^#+ (.*)", read_page(name)->prose->str);
    for (; *headings; headings++) {
        g_autofree char *anchor = anchor_of(*headings);
        if (g_str_equal(anchor, wanted))
            return true;
    }
    return false;
}

static bool resolves(const char *name, const char *link)
{
    g_auto(GStrv) parts = g_strsplit(link, "#", 2);
    g_autofree char *folder = g_path_get_dirname(name);
    g_autofree char *target = *parts[0] ? g_build_filename(folder, parts[0], NULL) : g_strdup(name);
    return g_file_test(source_path(target), G_FILE_TEST_EXISTS) &&
           (!parts[1] || has_anchor(target, parts[1]));
}

static void report_fault(const char *name, const char *fault, const char *subject)
{
    g_test_message("%s: %s %s", name, fault, subject);
    g_test_fail();
}

static void test_links(const void *name)
{
    const char *const *links =
        matches("(?:\\]\\(|href=\"|src=\")(?!https?:)([^)\" ]+)[)\"]", read_page(name)->prose->str);
    for (; *links; links++)
        if (!resolves(name, *links))
            report_fault(name, "nothing is at", *links);
}

static void append_help(GString *text)
{
    const char *overview = WEFT("--help").out;
    g_string_append(text, overview);
    for (const char *const *command = matches("^  ([a-z]+)  +[A-Z]", overview); *command; command++)
        g_string_append(text, WEFT(*command, "--help").out);
}

static void append_lines(GString *text, const char *const *lines)
{
    for (; *lines; lines++)
        g_string_append_printf(text, "%s\n", *lines);
}

/* The options in a block that runs are checked by running it. */
static void test_flags(const void *name)
{
    const struct page *page = read_page(name);
    g_autoptr(GString) offered = g_string_new("");
    append_help(offered);
    append_lines(offered, matches("<!-- other flags: (.*) -->", page->prose->str));

    g_autoptr(GString) named = g_string_new(page->prose->str);
    for (guint i = 0; i < page->blocks->len; i++) {
        const struct block *block = page->blocks->pdata[i];
        if (block->skip)
            append_lines(named, matches("\\bweft ((?:.*\\\\\\n)*.*)", block->text->str));
    }
    const char *const *known = matches(FLAG, offered->str);
    for (const char *const *flag = matches(FLAG, named->str); *flag; flag++)
        if (!g_strv_contains(known, *flag))
            report_fault(name, "no command has", *flag);
}

static void test_listed(const void *name)
{
    const char *const *listed = matches("\\]\\(([^)]*)\\)", read_page(INDEX)->prose->str);
    if (!g_strv_contains(listed, (const char *)name + strlen("docs/")))
        report_fault(INDEX, "there is no link to", name);
}

static void test_every_command_is_listed(void)
{
    const char *page = read_page(COMMANDS)->prose->str;
    const char *const *headings = matches("^## weft ([a-z]+)$", page);
    const char *const *commands = matches("^  ([a-z]+)  +[A-Z]", WEFT("--help").out);
    g_assert_nonnull(commands[0]);
    for (; *commands; commands++)
        if (!g_strv_contains(headings, *commands))
            report_fault(COMMANDS, "there is no heading for", *commands);
}

static void test_api_page_matches_headers(void)
{
    const char *page = read_page("docs/reference/c-api.md")->prose->str;
    const char *headers = RUN("grep", "-rh", "", source_path("lib/include/weft")).out;
    const char *const *declared = matches("\\b((?:weft|WEFT)_\\w+)", headers);
    for (const char *const *name = matches("`((?:weft|WEFT)_\\w+)", page); *name; name++)
        if (!g_strv_contains(declared, *name))
            report_fault("docs/reference/c-api.md", "no header has", *name);

    const char *const *listed = matches("`(\\w+\\.h)`", page);
    const char *const *included = matches("^#include <weft/(?!base)(.*)>", headers);
    g_assert_nonnull(included[0]);
    for (; *included; included++)
        if (!g_strv_contains(listed, *included))
            report_fault("docs/reference/c-api.md", "the table lacks", *included);
}

static void test_code_names_real_pages(void)
{
    struct outcome found =
        RUN("grep", "-rE", "docs/[a-z/-]+\\.md", source_path("analysis"), source_path("cli"),
            source_path("examples"), source_path("lib"), source_path("tests"), source_path("dev"));
    g_assert_cmpint(found.status, ==, 0);
    for (const char *const *page = matches("(docs/[a-z/-]+\\.md)", found.out); *page; page++)
        if (!g_file_test(source_path(*page), G_FILE_TEST_EXISTS))
            report_fault("the code", "names the missing page", *page);
}

static void add_check(const char *name, const char *check, GTestDataFunc test)
{
    g_autofree char *stem = g_strndup(name, strlen(name) - strlen(".md"));
    g_autofree char *path = g_strdup_printf("/manual/%s/%s", stem, check);
    g_test_add_data_func_full(path, g_strdup(name), test, g_free);
}

static void add_page(const char *name)
{
    add_check(name, "blocks", test_blocks);
    add_check(name, "links", test_links);
    add_check(name, "flags", test_flags);
}

static void add_folder(const char *path, bool in_index)
{
    g_autofree char *whole = g_build_filename(g_getenv("WEFT_SOURCE"), path, NULL);
    g_autoptr(GDir) folder = g_dir_open(whole, 0, NULL);
    g_assert_nonnull(folder);
    for (const char *entry; (entry = g_dir_read_name(folder));) {
        g_autofree char *name = g_build_filename(path, entry, NULL);
        g_autofree char *inside = g_build_filename(whole, entry, NULL);
        if (g_file_test(inside, G_FILE_TEST_IS_DIR))
            add_folder(name, in_index);
        if (!g_str_has_suffix(name, ".md"))
            continue;
        add_page(name);
        if (in_index && !g_str_equal(name, INDEX))
            add_check(name, "listed", test_listed);
    }
}

int main(int count, char **words)
{
    test_init(&count, &words);
    add_page("README.md");
    add_folder("docs", true);
    add_folder("examples/studies", false);
    g_test_add_func("/manual/every-command", test_every_command_is_listed);
    g_test_add_func("/manual/c-api/names", test_api_page_matches_headers);
    g_test_add_func("/manual/named-in-code", test_code_names_real_pages);
    return g_test_run();
}
