/* Does with a page's blocks what a reader would. docs/architecture.md gives the conventions. */
#include "tests/docs/page.h"
#include "tests/hardware/cells.h"

#ifdef __SANITIZE_ADDRESS__
#define SANITIZERS " -fsanitize=address,undefined"
#else
#define SANITIZERS ""
#endif

/* The files and the library that a reader has after installing Weft from a checkout. */
static void furnish_folder(void)
{
    g_assert_cmpint(RUN("cp", "-R", source_path("examples"), ".").status, ==, 0);
    g_assert_cmpint(RUN("mkdir", "-p", "docs/gallery").status, ==, 0);
    g_autofree char *package =
        g_strdup_printf("libdir=%s/lib\nName: weft\nDescription: Weft as built\nVersion: 0\n"
                        "Cflags: -I\"%s\"\n"
                        "Libs: -L\"${libdir}\" -Wl,-rpath,\"${libdir}\" -lweft" SANITIZERS "\n",
                        g_getenv("WEFT_BUILD"), source_path("lib/include"));
    scratch_file("weft.pc", package);
}

/* Every command must exit with 0, or with N if its line ends in "# exits N". */
static struct outcome run_commands(const struct block *block, const char *commands)
{
    static const char shell[] = "PATH=$(dirname \"$WEFT_PROGRAM\"):$PATH\n"
                                "export PKG_CONFIG_PATH=$PWD${PKG_CONFIG_PATH:+:$PKG_CONFIG_PATH}\n"
                                "set -e -o pipefail; eval \"$1\"";
    g_autoptr(GRegex) expected = g_regex_new(" +# exits ([1-9])\\b.*", 0, 0, NULL);
    g_autofree char *script =
        g_regex_replace(expected, commands, -1, 0, " && exit 99 || [ $? = \\1 ]", 0, NULL);
    struct outcome outcome = RUN("bash", "-c", shell, "bash", script);
    if (outcome.status != 0)
        g_error("%s: an unexpected exit status from:\n%s\n%s%s", block->place, commands,
                outcome.out, outcome.err);
    return outcome;
}

/* A line "..." stands for any lines, and " ..." for the rest of its line. */
static bool shows(const char *shown, const char *printed)
{
    g_autoptr(GString) pattern = g_string_new("\\A");
    for (const char *const *line = matches("^(.*)\\n", shown); *line; line++) {
        bool cut = g_str_has_suffix(*line, " ...");
        g_autofree char *literal =
            g_regex_escape_string(*line, (int)(strlen(*line) - (cut ? strlen(" ...") : 0)));
        if (g_str_equal(*line, "..."))
            g_string_append(pattern, "(?:.*\\n)*?");
        else
            g_string_append_printf(pattern, "%s%s\\n", literal, cut ? ".*" : " *");
    }
    g_string_append(pattern, "\\z");
    return g_regex_match_simple(pattern->str, printed, 0, 0);
}

/* On a terminal, warnings come before the result and a refusal after it. */
static void check_exchange(const struct block *block, const char *exchange)
{
    const char *command = matches("\\A((?:.*\\\\\\n)*.*\\n)", exchange)[0];
    const char *shown = exchange + strlen(command);
    struct outcome outcome = run_commands(block, command);
    g_autofree char *warned = g_strconcat(outcome.err, outcome.out, NULL);
    g_autofree char *refused = g_strconcat(outcome.out, outcome.err, NULL);
    if (!shows(shown, warned) && !shows(shown, refused))
        g_error("%s: %sis shown to print:\n%s\nbut prints:\n%s", block->place, command, shown,
                warned);
}

static void check_console(const struct block *block)
{
    if (!g_str_has_prefix(block->text->str, "$ "))
        g_error("%s: a console block starts with \"$ \"", block->place);
    const char *const *exchanges = matches("^\\$ (.*\\n(?:(?!\\$ ).*\\n)*)", block->text->str);
    for (; *exchanges; exchanges++)
        check_exchange(block, *exchanges);
}

static void check_script(const struct block *block)
{
    run_commands(block, block->text->str);
}

static void check_description(const struct block *block)
{
    bool whole = matches("^(network) ", block->text->str)[0];
    g_autofree char *text =
        g_strconcat(block->text->str, whole ? "" : "network rest() { node n }\n", NULL);
    scratch_file("block.weft", text);
    run_commands(block, "weft export block.weft");
}

static void check_c(const struct block *block)
{
    scratch_file("block.c", block->text->str);
    run_commands(block, "cc -std=c11 -D_GNU_SOURCE -Wall -Werror -fsyntax-only block.c "
                        "-I\"$WEFT_SOURCE/lib\" $(pkg-config --cflags weft glib-2.0 jansson)");
}

static void check_inert(const struct block *block)
{
    const char *command = matches("^ *(?:\\$ )?(weft .*)", block->text->str)[0];
    if (command)
        g_error("%s: put `%s` in a sh or console block", block->place, command);
}

static void check_block(const struct block *block)
{
    static const struct {
        const char *language;
        void (*check)(const struct block *block);
    } checks[] = {
        {"sh", check_script},
        {"console", check_console},
        {"weft", check_description},
        {"c", check_c},
    };
    for (size_t i = 0; i < G_N_ELEMENTS(checks); i++) {
        if (g_str_equal(block->language, checks[i].language)) {
            checks[i].check(block);
            return;
        }
    }
    check_inert(block);
}

void check_blocks(const struct page *page)
{
    furnish_folder();
    for (guint i = 0; i < page->blocks->len; i++) {
        const struct block *block = page->blocks->pdata[i];
        if (block->file)
            scratch_file(block->file, block->text->str);
        if (block->from)
            assert_contains_at(block->place, file_text(source_path(block->from)), block->text->str);
        else if (!block->skip && !lacks_cells_for(block->text->str))
            check_block(block);
    }
}
