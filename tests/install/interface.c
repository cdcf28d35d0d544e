/* What programs linked to libweft rely on: its symbols. */
#include "tests/install/script.h"

static const char *declarations(void)
{
    return script_output("cd \"$WEFT_SOURCE/lib/include\"; cat weft/*.h | $WEFT_CC -E -P -I. -");
}

/** What the first group matches, each time. */
static GPtrArray *find_all(const char *pattern, const char *text)
{
    GPtrArray *found = g_ptr_array_new_with_free_func(g_free);
    g_autoptr(GRegex) regex = g_regex_new(pattern, 0, 0, NULL);
    g_autoptr(GMatchInfo) match = NULL;
    for (g_regex_match(regex, text, 0, &match); g_match_info_matches(match);
         g_match_info_next(match, NULL))
        g_ptr_array_add(found, g_match_info_fetch(match, 1));
    g_assert_cmpuint(found->len, >, 0);
    return found;
}

static void expect_all_in(GPtrArray *names, GPtrArray *others, const char *complaint)
{
    for (guint i = 0; i < names->len; i++) {
        if (!g_ptr_array_find_with_equal_func(others, names->pdata[i], g_str_equal, NULL)) {
            g_printerr("%s %s\n", (char *)names->pdata[i], complaint);
            g_test_fail();
        }
    }
}

static void test_symbols(void)
{
    const char *symbols =
        script_output("nm -D --extern-only --defined-only \"$WEFT_BUILD/lib/libweft.so\"");
    g_autoptr(GPtrArray) exported = find_all(" [^A] (\\w+)", symbols);
    g_autoptr(GPtrArray) versioned = find_all(" T (\\w+)@@WEFT_", symbols);
    g_autoptr(GPtrArray) listed = find_all("(\\w+);", file_text(source_path("lib/weft.map")));
    g_autoptr(GPtrArray) declared =
        find_all("\"default\"\\)\\)\\)[^(;]*?(\\w+)\\(", declarations());
    expect_all_in(declared, listed, "is declared with WEFT_API; add it to lib/weft.map");
    expect_all_in(listed, declared, "is in lib/weft.map, but no header has it with WEFT_API");
    expect_all_in(listed, versioned, "is in lib/weft.map, but libweft lacks it");
    expect_all_in(exported, listed, "is exported, but is not in lib/weft.map");
}

int main(int count, char **words)
{
    test_init(&count, &words);
    g_test_add_func("/interface/symbols", test_symbols);
    return g_test_run();
}
