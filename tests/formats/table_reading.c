#include "random_rows.h"

static weft_network *open_dump(const char *text)
{
    return open_network(scratch_file("dump", text));
}

static void test_random_rows(void)
{
    g_autoptr(weft_network) network = open_dump(SMALL_DUMP);
    for (uint64_t seed = 1; seed <= 30; seed++) {
        weft_row rows[ROWS];
        g_autoptr(weft_table) table = open_rows(network, random_rows(network, seed, rows));
        g_autoptr(weft_table) again = open_rows(network, write_table(table, "csv", "again.csv"));
        for (uint32_t v = 0; v < network->vertex_count; v++) {
            FOR_EACH_QUERY(network)
            {
                uint64_t expected = meant(network, rows, v, port, vc, address);
                g_assert_cmphex(looked_up(table, v, port, vc, address), ==, expected);
                g_assert_cmphex(looked_up(again, v, port, vc, address), ==, expected);
            }
        }
    }
}

static void test_messages(void)
{
    g_autoptr(weft_network) network = open_network("mesh(2, 2)");
    const char *const cases[][2] = {
        {"\"n[0,7]\",*,*,1,1,1,1,*,0", "t.csv:2:1: "},
        {"n[0,0],*,*,1,4,1,1,*,0", "t.csv:2:14: there is no address 4"},
        {"n[0,0],*,*,2,1,1,1,*,0", "t.csv:2:14: last, 1, is below first, 2"},
        {"n[0,0],*,*,1,1,0,1,*,0", "t.csv:2:16: stride must be"},
        {"n[0,0],*,*,1,1,1,*,*,0", "t.csv:2:18: out_port must be"},
        {"n[0,0],,*,1,1,1,1,*,0", "t.csv:2:8: in_port must be * or a number"},
        {"n[0,0],*,*,1,1,1,1,256,0", "t.csv:2:20: out_vc must be * or a number from 0 to 255"},
        {"n[0,0],*,*,1,1,1,1,*,2", "t.csv:2:22: escape must be"},
        {"n[0,0],*,*,1,1,1,1", "out_vc must be"},
    };
    for (size_t i = 0; i < G_N_ELEMENTS(cases); i++) {
        g_autofree char *text = g_strconcat(HEADER, cases[i][0], NULL);
        weft_table *table;
        assert_fails(weft_table_open(network, scratch_file("t.csv", text), NULL, &table, &error),
                     WEFT_INVALID, cases[i][1]);
    }
}

static void test_bad_tables_are_results(void)
{
    g_autoptr(weft_network) network = open_network("mesh(2, 2)");
    const char *const texts[] = {HEADER, HEADER "n[0,0],*,*,0,3,1,99,*,0\n"};
    for (size_t i = 0; i < G_N_ELEMENTS(texts); i++) {
        g_autoptr(weft_table) table = open_rows(network, scratch_file("t.csv", texts[i]));
        g_assert_cmpstr(weft_table_engine(table), ==, "file");
        g_assert_cmpuint(weft_table_verdict(table)->unreachable, ==, 12);
    }
}

/* Writes the network's own table into the folder "out", as a build does. */
static const char *build(const weft_network *network)
{
    g_autoptr(weft_table) table = NULL;
    assert_ok(weft_route(network, NULL, &table, &error));
    const char *path = write_table(table, "csv", "out/routes.csv");
    scratch_file("out/network.json", exported(network));
    return path;
}

static const char *without_lines(const char *text, const char *pattern)
{
    g_autoptr(GRegex) regex = g_regex_new(pattern, 0, 0, NULL);
    char *rest = g_regex_replace_literal(regex, text, -1, 0, "", 0, NULL);
    g_test_queue_free(rest);
    return rest;
}

/* Losing the first adapter renumbers every address and takes the suffix off its twin's name. */
static void test_changed_fabric(void)
{
    g_autoptr(weft_network) before = open_dump(SMALL_DUMP);
    const char *path = build(before);
    const char *smaller = without_lines(SMALL_DUMP, ".*aa00000000001[01].*\n");
    g_autoptr(weft_network) after = open_dump(replaced(smaller, "\"east\"", "\"orient\""));
    g_assert_cmpuint(weft_endpoint_vertex(after, 0), ==, vertex_named(after, "twin"));
    g_autoptr(weft_table) table = open_rows(after, path);
    g_assert_cmpuint(weft_table_verdict(table)->pairs, ==, 2);
    g_assert_true(weft_table_verdict(table)->safe);

    g_autoptr(weft_network) swapped = open_dump(replaced(SMALL_DUMP, "00000000003", "00000000000"));
    g_assert_cmpuint(weft_endpoint_vertex(swapped, 0), ==, vertex_named(swapped, "store"));
    g_autoptr(weft_table) by_name = open_rows(swapped, scratch_path("out"));
    g_assert_true(weft_table_verdict(by_name)->safe);

    weft_table *refused;
    assert_fails(weft_table_open(before, build(after), NULL, &refused, &error), WEFT_INVALID,
                 "has no vertex 'twin 0x00aa000000000010'");
}

/* Round a ring, every pair goes one way; with n[0,0] failed, three of the six left passed it. */
static void test_changed_design(void)
{
    g_autoptr(weft_network) network = open_network("mesh(2, 2)");
    scratch_file("out/network.json", exported(network));
    g_autoptr(GString) text = g_string_new(HEADER);
    const uint32_t next[] = {1, 3, 0, 2};
    for (uint32_t c = 0; c < network->channel_count; c++) {
        const struct channel *channel = &network->channels[c];
        if (channel->to == next[channel->from])
            g_string_append_printf(text, "%s,*,*,0,3,1,%u,*,0\n",
                                   weft_vertex_name(network, channel->from), channel->from_port);
    }
    const char *path = scratch_file("out/routes.csv", text->str);
    weft_fault_options faults = WEFT_FAULT_OPTIONS_INIT;
    faults.names = (const char *[]){"n[0,0]", NULL};
    g_autoptr(weft_network) damaged = NULL;
    assert_ok(weft_network_fail(network, &faults, &damaged, &error));
    g_autoptr(weft_table) table = open_rows(damaged, path);
    g_assert_cmpuint(weft_table_verdict(table)->unreachable, ==, 3);

    const char *const others[][2] = {
        {"mesh(3, 3)", "has no vertex 'n[0,2]'"},
        {"mesh(1, 1)", "3 of its 4 vertices are missing"},
        {"mesh(2, 2, hosts = 1)", "does not match"},
    };
    for (size_t i = 0; i < G_N_ELEMENTS(others); i++) {
        g_autoptr(weft_network) other = open_network(others[i][0]);
        weft_table *refused;
        assert_fails(weft_table_open(other, path, NULL, &refused, &error), WEFT_INVALID,
                     others[i][1]);
    }
}

#define STAR(first, second)                                                                        \
    "network t() { switch s  host " first "  host " second "  host c  a -- s  b -- s  c -- s }"

/* The two networks have the same wiring, and number their hosts differently. */
static void write_stars(void)
{
    scratch_file("one.weft", STAR("a", "b"));
    scratch_file("other.weft", STAR("b", "a"));
    WEFT_JSON(0, "route", "one.weft", "-o", "one.csv");
}

static void test_stray_neighbours_are_ignored(void)
{
    write_stars();
    const char *const strays[] = {"other.weft", "mesh(4, 4)", "crossbar(3)"};
    for (size_t i = 0; i <= G_N_ELEMENTS(strays); i++) {
        if (i < G_N_ELEMENTS(strays))
            WEFT_JSON(0, "export", strays[i], "-o", "network.json");
        else
            scratch_file("network.json", "{\"some\": \"other program's\"");
        struct outcome outcome = WEFT("verify", "one.weft", "one.csv");
        g_assert_cmpint(outcome.status, ==, 0);
        g_assert_cmpstr(outcome.err, ==, "");
        g_assert_cmpint(
            number_at(WEFT_JSON(0, "verify", "one.weft", "one.csv", "--fail", "a"), "unreachable"),
            ==, 0);
        /* A further host leaves the first three addresses alone, and has no route to it. */
        scratch_file("more.weft", replaced(STAR("a", "b"), "c -- s", "c -- s  host d  d -- s"));
        g_assert_cmpint(number_at(WEFT_JSON(1, "verify", "more.weft", "one.csv"), "unreachable"),
                        ==, 3);
    }
}

static void test_other_addresses_need_the_own_network(void)
{
    write_stars();
    assert_exits(WEFT("verify", "other.weft", "one.csv"), 2, "made for another network");
    WEFT_JSON(0, "export", "other.weft", "-o", "network.json");
    assert_exits(WEFT("verify", "other.weft", "one.csv"), 2, "made for another network");
    WEFT_JSON(0, "export", "one.weft", "-o", "network.json");
    WEFT_JSON(0, "verify", "other.weft", "one.csv");

    /* With the cell emptied, a's packets go to b and b's to a. */
    scratch_file("bare.csv", without_lines(file_text(scratch_path("one.csv")), "weft-network.*"));
    g_assert_cmpint(number_at(WEFT_JSON(1, "verify", "other.weft", "bare.csv"), "unreachable"), ==,
                    4);
    /* Without the column, as Weft 0.1 wrote tables, the file beside it decides. */
    scratch_file("old.csv", without_lines(file_text(scratch_path("one.csv")), "(?m),[^,\n]*$"));
    WEFT_JSON(0, "verify", "other.weft", "old.csv");
}

static void test_mark_survives_a_spreadsheet(void)
{
    write_stars();
    g_auto(GStrv) lines = g_strsplit(file_text(scratch_path("one.csv")), "\n", -1);
    g_autoptr(GString) saved = g_string_new("\xef\xbb\xbfOur routes;;\r\n");
    guint count = g_strv_length(lines) - 1;
    for (guint i = 0; i < count; i++) {
        g_auto(GStrv) cells = g_strsplit(lines[i ? count - i : 0], ",", -1);
        for (guint c = g_strv_length(cells); c-- > 0;)
            g_string_append_printf(saved, "\"%s\"%s", cells[c], c ? ";" : ";;\r\n");
    }
    scratch_file("saved.csv", saved->str);
    WEFT_JSON(0, "export", "other.weft", "-o", "network.json");
    WEFT_JSON(0, "verify", "one.weft", "saved.csv");
    assert_exits(WEFT("verify", "other.weft", "saved.csv"), 2, "made for another network");

    WEFT_JSON(0, "route", "other.weft", "-o", "other.csv");
    scratch_file("joined.csv", RUN("cat", "one.csv", "other.csv").out);
    assert_exits(WEFT("verify", "one.weft", "joined.csv"), 2, "than the rows above");
}

static void test_marks_allow_for_upkeep(void)
{
    scratch_file("fabric.net", SMALL_DUMP);
    WEFT_JSON(0, "route", "fabric.net", "-o", "fabric.csv");
    scratch_file("new-card.net", replaced(SMALL_DUMP, "00000000003", "00000000004"));
    WEFT_JSON(0, "verify", "new-card.net", "fabric.csv");
    scratch_file("renamed.net", replaced(SMALL_DUMP, "twin", "pair"));
    WEFT_JSON(0, "verify", "renamed.net", "fabric.csv");

    WEFT_JSON(0, "route", "fat_tree(4)", "-o", "design.csv");
    WEFT_JSON(0, "export", "fat_tree(4)", "--format", "ibnetdiscover", "-o", "dump.net");
    g_assert_cmpint(number_at(WEFT_JSON(1, "verify", "dump.net", "design.csv"), "unreachable"), ==,
                    0);
    WEFT_JSON(0, "export", "fat_tree(4)", "--fail-links", "2", "-o", "worn.graphml");
    WEFT_JSON(0, "route", "worn.graphml", "--previous", "design.csv", "-o", "repaired.csv");
}

static void test_multicast_tables_are_marked(void)
{
    WEFT_JSON(0, "build", "mesh(3, 3)", "-o", "out");
    g_assert_cmpstr(WEFT("verify", "mesh(3, 3)", "out").err, ==, "");
    WEFT_JSON(0, "route", "torus(3, 3)", "-o", "torus.csv");
    assert_contains(WEFT("verify", "torus(3, 3)", "torus.csv", "out/multicast.csv").err,
                    "out/multicast.csv was made for another network");
}

int main(int count, char **words)
{
    test_init(&count, &words);
    g_test_add_func("/table-reading/random-rows", test_random_rows);
    g_test_add_func("/table-reading/messages", test_messages);
    g_test_add_func("/table-reading/bad-tables-are-results", test_bad_tables_are_results);
    g_test_add_func("/table-reading/changed-fabric", test_changed_fabric);
    g_test_add_func("/table-reading/changed-design", test_changed_design);
    g_test_add_func("/table-reading/stray-neighbours", test_stray_neighbours_are_ignored);
    g_test_add_func("/table-reading/other-addresses", test_other_addresses_need_the_own_network);
    g_test_add_func("/table-reading/spreadsheet", test_mark_survives_a_spreadsheet);
    g_test_add_func("/table-reading/upkeep", test_marks_allow_for_upkeep);
    g_test_add_func("/table-reading/multicast-mark", test_multicast_tables_are_marked);
    return g_test_run();
}
