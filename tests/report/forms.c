/* Every form of a report holds the same figures, and users' text stays text in each. */
#include "report/report.h"
#include "tests/support/support.h"

#include <csv.h>
#include <stdlib.h>
#include <string.h>

#define FIGURE_GROUP "test"

static char *rendered(const weft_report *report, const char *format)
{
    char *text;
    size_t size;
    FILE *stream = open_memstream(&text, &size);
    assert_ok(weft_report_write(report, format, stream, &error));
    fclose(stream);
    g_test_queue_destroy(free, text);
    return text;
}

static void keep_cell(void *text, size_t length, void *cells)
{
    g_ptr_array_add(cells, g_strndup(text ? text : "", length));
}

/* By libcsv itself, which takes no apostrophe off. */
static GPtrArray *cells_of(const char *csv)
{
    GPtrArray *cells = g_ptr_array_new_with_free_func(g_free);
    struct csv_parser parser;
    csv_init(&parser, CSV_STRICT | CSV_STRICT_FINI);
    g_assert_cmpuint(csv_parse(&parser, csv, strlen(csv), keep_cell, NULL, cells), ==, strlen(csv));
    g_assert_cmpint(csv_fini(&parser, keep_cell, NULL, cells), ==, 0);
    csv_free(&parser);
    return cells;
}

static const char odd_name[] = "=1+1,\"a\" | <b>*c*</b> [d](e) \033[2J";

/* The name is a value, an item, a cell, a heading, a remark and a paragraph. */
static weft_report *odd_report(void)
{
    weft_report *report = report_create();
    report_remark(REPORT_TEXT(report, odd_name, "name", "Name"), " %s", odd_name);
    report_text(REPORT_LIST(report, "names", "Names"), NULL, odd_name);
    weft_report *row = report_row(REPORT_LIST(report, "rows", "Rows"));
    REPORT_TEXT(row, odd_name, "rows[].name", "name");
    report_name(REPORT_NUMBER(row, -1, "rows[].count", "count"), NULL, odd_name)->rank = RANK_BEST;
    report_paragraph(report, "%s", odd_name);
    return report;
}

/* Each of the six copies is written as `escaped`, and no trace of the name is left elsewhere. */
static void assert_escaped(const char *format, const char *escaped)
{
    g_autoptr(weft_report) report = odd_report();
    g_autoptr(GString) text = g_string_new(rendered(report, format));
    g_assert_cmpuint(g_string_replace(text, escaped, "", 0), ==, 6);
    g_assert_null(strstr(text->str, "1+1"));
    g_assert_null(strchr(text->str, '\033'));
}

static void test_users_text(void)
{
    assert_escaped("text", "=1+1,\"a\" | <b>*c*</b> [d](e)  [2J");
    assert_escaped("markdown", "=1+1,\"a\" \\| \\<b\\>\\*c\\*\\</b\\> \\[d\\](e)  \\[2J");
    assert_escaped("html", "=1+1,&quot;a&quot; | &lt;b&gt;*c*&lt;/b&gt;");

    g_autoptr(weft_report) report = odd_report();
    g_autoptr(GPtrArray) cells = cells_of(rendered(report, "csv"));
    g_assert_cmpuint(cells->len, ==, 5 * 5);
    unsigned copies = 0;
    for (guint i = 0; i < cells->len; i++) {
        const char *cell = cells->pdata[i];
        g_assert_cmpint(*cell, !=, '=');
        copies += *cell == '\'' && g_str_equal(cell + 1, odd_name);
    }
    g_assert_cmpuint(copies, ==, 4);
    g_assert_cmpstr(cells->pdata[4 * 5 + 1], ==, "-1");
}

static size_t count_values(json_t *value)
{
    size_t count = !json_is_object(value) && !json_is_array(value);
    for (size_t i = 0; i < json_array_size(value); i++)
        count += count_values(json_array_get(value, i));
    for (void *at = json_object_iter(value); at; at = json_object_iter_next(value, at))
        count += count_values(json_object_iter_value(at));
    return count;
}

static void assert_same_values(json_t *json, struct outcome csv)
{
    g_autoptr(GPtrArray) cells = cells_of(csv.out);
    g_autoptr(GHashTable) keys = g_hash_table_new(g_str_hash, g_str_equal);
    g_assert_cmpuint(cells->len, ==, 5 * (count_values(json) + 1));
    for (guint i = 5; i < cells->len; i += 5) {
        g_assert_true(g_hash_table_add(keys, cells->pdata[i]));
        json_t *value = json_at(json, cells->pdata[i]);
        const char *cell = cells->pdata[i + 1];
        if (json_is_number(value))
            g_assert_cmpfloat(g_ascii_strtod(cell, NULL), ==, json_number_value(value));
        else if (json_is_string(value))
            g_assert_cmpstr(cell, ==, json_string_value(value));
        else
            g_assert_cmpstr(cell, ==,
                            json_is_null(value)   ? ""
                            : json_is_true(value) ? "true"
                                                  : "false");
    }
}

#define ASSERT_CSV_IS_JSON(status, ...)                                                            \
    assert_same_values(WEFT_JSON(status, __VA_ARGS__), WEFT(__VA_ARGS__, "--report", "csv"))

static void test_csv_has_every_value(void)
{
    ASSERT_CSV_IS_JSON(0, "analyze", "mesh(5)", "--fail", "n[2]");
    ASSERT_CSV_IS_JSON(0, "route", "torus(4, 4)");
    ASSERT_CSV_IS_JSON(0, "compare", "ring(4)", "mesh(2, 3)");
    ASSERT_CSV_IS_JSON(0, "explore", "--endpoints", "8", "--radix", "4", "--families", "mesh");
    ASSERT_CSV_IS_JSON(1, "diff", "torus(3, 3)", "mesh(3, 3)");
}

static void test_packing(void)
{
    g_autoptr(weft_report) report = odd_report();
    report_exact(REPORT_INTERVAL(report, 0.1, 1.0 / 3, "cut", "Cut", NULL, "Gb/s"), false);
    REPORT_TEXT(report, NULL, "nothing", "Nothing");
    report_name(REPORT_FLAG(report, true, "any", "Any"), "chosen", NULL);
    g_autoptr(json_t) packed = report_pack(report);
    g_autofree char *message = json_dumps(packed, JSON_COMPACT);
    g_autoptr(json_t) received = json_loads(message, 0, NULL);
    g_autoptr(weft_report) copy = report_create();
    report_unpack(copy, received);
    g_assert_cmpstr(rendered(copy, "json"), ==, rendered(report, "json"));
    g_assert_cmpfloat(weft_report_number(copy, "cut.upper_gbps"), ==, 1.0 / 3);
    assert_contains(rendered(copy, "csv"), "\ncut.lower_gbps,0.1,Gb/s,proven bounds,Cut\n");
}

/* A column that only a later row has still takes its place among the others. */
static void test_columns(void)
{
    g_autoptr(weft_report) report = report_create();
    weft_report *list = REPORT_LIST(report, "parts", "");
    for (int i = 0; i < 2; i++) {
        weft_report *row = report_row(list);
        REPORT_NUMBER(row, 1000 * i + 1, "parts[].a", "a");
        REPORT_NUMBER(row, i, "parts[].b", "b", .quiet = true);
        REPORT_TEXT(row, "x", "parts[].c", "c");
    }
    g_assert_cmpstr(rendered(report, "text"), ==, "    a  b  c\n    1  -  x\n1,001  1  x\n");
}

/* The reference is in this order, and falls back on a label where there is no meaning. */
static void test_keys(void)
{
    g_autoptr(GHashTable) outers = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    g_assert_nonnull(weft_command_info(0).name); /* This links in every command's figures. */
    weft_key key;
    for (size_t i = 0; (key = weft_key_info(i)).path; i++) {
        if (g_str_equal(key.group, FIGURE_GROUP))
            continue;
        g_autofree char *path = g_strconcat(key.group, ": ", key.path, NULL);
        if (!key.meaning && !(key.label && *key.label))
            g_error("%s has no meaning", path);
        if (g_hash_table_contains(outers, path))
            g_error("%s comes after a key within it", path);
        for (const char *at = path; (at = strpbrk(at + 1, ".["));)
            g_hash_table_add(outers, g_strndup(path, at - path));
    }
    g_assert_true(g_hash_table_contains(outers, "list: families[].parameters"));
}

static void test_diameter_is_exact(void)
{
    assert_contains(WEFT("analyze", "ring(9)", "--only=distance", "--report=csv").out,
                    "\ndiameter,4,,exact,Diameter\n");
    assert_contains(WEFT("analyze", "ring(9)", "--only=distance").out, "Diameter         4\n");
}

int main(int count, char **words)
{
    test_init(&count, &words);
    g_test_add_func("/forms/users-text", test_users_text);
    g_test_add_func("/forms/csv-has-every-value", test_csv_has_every_value);
    g_test_add_func("/forms/packing", test_packing);
    g_test_add_func("/forms/columns", test_columns);
    g_test_add_func("/forms/keys", test_keys);
    g_test_add_func("/forms/diameter-is-exact", test_diameter_is_exact);
    return g_test_run();
}
