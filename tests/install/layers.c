/* The structure of the sources, read from their includes. */
#include "tests/support/support.h"

#include <string.h>

enum {
    OUTSIDE = 11 /* the rank of those that use only the public headers */
};

/* A layer may include only itself and those with a lower rank. */
static const struct layer {
    const char *folder;
    int rank;
} layers[] = {
    {"lib/include/", 0},      {"lib/base/", 1},     {"lib/solvers/", 2},  {"lib/network/", 3},
    {"lib/drawing/", 4},      {"lib/routing/", 4},  {"lib/router/", 5},   {"lib/language/", 6},
    {"lib/multicast/", 6},    {"lib/workload/", 7}, {"lib/hardware/", 8}, {"lib/formats/", 8},
    {"lib/simulator/", 8},    {"lib/report/", 9},   {"analysis/", 10},    {"cli/", OUTSIDE},
    {"lib/python/", OUTSIDE},
};

/* From each source's path to an array of the project's headers that it includes. */
static GHashTable *includes;

static const struct layer *layer_of(const char *path)
{
    for (size_t i = 0; i < G_N_ELEMENTS(layers); i++) {
        if (g_str_has_prefix(path, layers[i].folder))
            return &layers[i];
    }
    g_error("%s is in no layer; add its folder to this test and to the architecture", path);
}

/* As the compiler looks for it. NULL for the system's headers. */
static char *find_header(const char *folder, const char *name)
{
    const char *const bases[] = {folder, ".", "lib", "lib/include"};
    for (size_t i = 0; i < G_N_ELEMENTS(bases); i++) {
        g_autofree char *joined = g_build_filename(bases[i], name, NULL);
        g_autofree char *rooted = g_canonicalize_filename(joined, "/");
        if (g_file_test(source_path(rooted + 1), G_FILE_TEST_IS_REGULAR))
            return g_strdup(rooted + 1);
    }
    return NULL;
}

static GPtrArray *read_includes(const char *folder, const char *path)
{
    GPtrArray *headers = g_ptr_array_new_with_free_func(g_free);
    g_autoptr(GRegex) regex =
        g_regex_new("^ *# *include *([\"<])([^\">]+)", G_REGEX_MULTILINE, 0, NULL);
    g_autoptr(GMatchInfo) match = NULL;
    for (g_regex_match(regex, file_text(source_path(path)), 0, &match); g_match_info_matches(match);
         g_match_info_next(match, NULL)) {
        g_autofree char *opening = g_match_info_fetch(match, 1);
        g_autofree char *name = g_match_info_fetch(match, 2);
        char *header = find_header(*opening == '"' ? folder : ".", name);
        if (header)
            g_ptr_array_add(headers, header);
        else if (*opening == '"')
            g_error("%s includes %s, which is not among the sources", path, name);
    }
    return headers;
}

static void read_folder(const char *folder)
{
    g_autoptr(GDir) listing = g_dir_open(source_path(folder), 0, NULL);
    g_assert_nonnull(listing);
    for (const char *name; (name = g_dir_read_name(listing));) {
        g_autofree char *path = g_build_filename(folder, name, NULL);
        if (g_file_test(source_path(path), G_FILE_TEST_IS_DIR))
            read_folder(path);
        else if (g_str_has_suffix(name, ".c") || g_str_has_suffix(name, ".h"))
            g_hash_table_insert(includes, g_strdup(path), read_includes(folder, path));
    }
}

static void forbid(bool (*is_wrong)(const char *path, const char *header), const char *complaint)
{
    GHashTableIter each;
    void *path, *value;
    for (g_hash_table_iter_init(&each, includes); g_hash_table_iter_next(&each, &path, &value);) {
        const GPtrArray *headers = value;
        for (guint i = 0; i < headers->len; i++) {
            if (!is_wrong(path, headers->pdata[i]))
                continue;
            g_printerr("%s includes %s, %s\n", (char *)path, (char *)headers->pdata[i], complaint);
            g_test_fail();
        }
    }
}

static bool points_upward(const char *path, const char *header)
{
    const struct layer *from = layer_of(path), *to = layer_of(header);
    return from != to && from->rank <= to->rank;
}

static void test_includes_point_downward(void)
{
    g_assert_true(points_upward("lib/routing/table.c", "lib/simulator/simulator.h"));
    forbid(points_upward, "which is not in a lower layer");
}

static bool is_private_to_library(const char *path, const char *header)
{
    const struct layer *from = layer_of(path), *to = layer_of(header);
    return from->rank == OUTSIDE && to != from && to->rank;
}

static void test_program_sees_public_headers(void)
{
    g_assert_true(g_hash_table_contains(includes, "cli/main.c"));
    forbid(is_private_to_library, "which is not public");
}

/* Directly, or through other headers. */
static bool shows_entries(const char *header)
{
    const GPtrArray *inner = g_hash_table_lookup(includes, header);
    bool shows = g_str_has_prefix(header, "lib/routing/dense/");
    for (guint i = 0; !shows && g_str_has_prefix(header, "lib/routing/") && i < inner->len; i++)
        shows = shows_entries(inner->pdata[i]);
    return shows;
}

static bool sees_entries_from_outside(const char *path, const char *header)
{
    return !g_str_has_prefix(path, "lib/routing/") && shows_entries(header);
}

static void test_entries_are_private(void)
{
    g_assert_nonnull(strstr(file_text(source_path("lib/routing/dense/dense.h")), "*entries;"));
    g_assert_true(shows_entries("lib/routing/engines/search.h"));
    forbid(sees_entries_from_outside, "which shows a table's entries; use routing/function.h");
}

int main(int count, char **words)
{
    test_init(&count, &words);
    includes =
        g_hash_table_new_full(g_str_hash, g_str_equal, g_free, (GDestroyNotify)g_ptr_array_unref);
    read_folder("lib");
    read_folder("analysis");
    read_folder("cli");
    g_test_add_func("/layers/downward", test_includes_point_downward);
    g_test_add_func("/layers/program", test_program_sees_public_headers);
    g_test_add_func("/layers/entries", test_entries_are_private);
    return g_test_run();
}
