/* Transitions, judged from their files by a checker of their own; their balance; their files. */
#include "tests/routing/compare.h"
#include "tests/routing/sender_checker.h"
#include "tests/routing/stage_checker.h"

#include <glib/gstdio.h>
#include <string.h>

enum {
    MOST_STAGES = 16
};

/* How many transitions of each kind were checked. */
struct coverage {
    unsigned staged, interrupting, unsafe_at_once;
};

static void write_table(const weft_table *table, const char *name)
{
    weft_table_write_options options = WEFT_TABLE_WRITE_OPTIONS_INIT;
    options.unsafe = true;
    g_autoptr(weft_output) output = weft_output_create();
    assert_ok(weft_table_write(table, &options, output, scratch_path(name), &error));
    assert_ok(weft_output_commit(output, &error));
}

static weft_network *fail_one(const weft_network *network, const char *name)
{
    weft_fault_options options = WEFT_FAULT_OPTIONS_INIT;
    options.names = (const char *[]){name, NULL};
    weft_network *damaged;
    assert_ok(weft_network_fail(network, &options, &damaged, &error));
    return damaged;
}

/* From old.csv to a table. Returns the pairs interrupted. */
static uint64_t check_way(const weft_table *previous, const weft_table *table,
                          struct coverage *seen)
{
    weft_transition *transition;
    assert_ok(weft_plan_transition(previous, table, NULL, &transition, &error));
    size_t count = transition->stage_count;
    g_assert_cmpuint(count, <=, MOST_STAGES);
    weft_table_write_options options = WEFT_TABLE_WRITE_OPTIONS_INIT;
    options.unsafe = table->proof.verdict.unreachable;
    g_autoptr(weft_output) output = weft_output_create();
    const char *path = scratch_path("new.csv");
    assert_ok(weft_transition_write(transition, &options, output, path, &error));
    assert_ok(weft_output_commit(output, &error));
    g_auto(GStrv) paths = g_new0(char *, count + 2);
    paths[0] = g_strdup(scratch_path("old.csv"));
    for (size_t i = 0; i < count; i++)
        paths[i + 1] = weft_transition_path(transition, i, NULL, path);
    struct stage_findings found = check_stages(table->network, (const char **)paths, count + 1);
    g_assert_cmpuint(found.unsafe_steps, ==, !transition->starts_safe);
    g_assert_cmpuint(found.interrupted, ==, transition->interrupted_pairs);
    g_assert_cmpuint(found.lost_at_end, ==, table->proof.verdict.unreachable);
    seen->staged += count > 1;
    seen->interrupting += found.interrupted > 0;
    if (count > 1 && transition->starts_safe && !seen->unsafe_at_once)
        seen->unsafe_at_once +=
            check_stages(table->network, (const char *[]){paths[0], path}, 2).unsafe_steps;
    weft_transition_destroy(transition);
    return found.interrupted;
}

static weft_table *repair_old(const weft_network *network, weft_table **previous)
{
    weft_table *table;
    assert_ok(weft_table_open(network, scratch_path("old.csv"), NULL, previous, &error));
    assert_ok(weft_reroute(*previous, NULL, &table, &error));
    return table;
}

static void test_every_stage_is_safe(void)
{
    static const struct {
        const char *network, *engine;
        size_t vcs;
    } cases[] = {
        {"fat_tree(4)"},
        {"leaf_spine(5, 3, 2)"},
        {"torus(5, 5)"},
        {"torus(4, 5, hosts = 1)", "general"},
        {"torus(5, 5)", "shortest"},
        {"mesh(5, 5)"},
        {"dragonfly(1, 4, 1)"},
        {"dragonfly(1, 3, 2)", "general", 2},
        {"jellyfish(24, 4, 1)"},
        {"jellyfish(20, 3, 1)", "general", 3},
        {"kautz(3, 2)"},
    };
    struct coverage seen = {0};
    for (size_t i = 0; i < G_N_ELEMENTS(cases); i++) {
        g_autoptr(weft_network) network = open_network(cases[i].network);
        g_autoptr(weft_table) original = route_with(network, cases[i].engine, cases[i].vcs);
        write_table(original, "old.csv");
        for (uint32_t seed = 0; seed < 4; seed++) {
            g_test_message("%s, seed %u", cases[i].network, seed);
            uint32_t router = (seed * 7 + 3) % network->vertex_count;
            while (!is_router(network, router))
                router = (router + 5) % network->vertex_count;
            g_autoptr(weft_network) damaged =
                seed < 2 ? damage(network, seed ? "4" : "1", i)
                         : fail_one(network, weft_vertex_name(network, router));
            g_autoptr(weft_table) previous = NULL, table = repair_old(damaged, &previous);
            check_way(previous, table, &seen);
            g_autoptr(weft_table) other = seed % 2 ? route_with(damaged, "general", 0) : NULL;
            if (other)
                check_way(previous, other, &seen);
        }
    }
    g_assert_cmpuint(seen.staged, >, 30);
    g_assert_cmpuint(seen.interrupting, >, 5);
    g_assert_cmpuint(seen.unsafe_at_once, >, 0);
}

static double throughput_of(const weft_table *table)
{
    weft_loads *loads;
    assert_ok(weft_measure_loads(table, NULL, &loads, &error));
    double gbps = loads->throughput_gbps;
    weft_loads_destroy(loads);
    return gbps;
}

/* One of each kind of link and switch. The benchmark `transition` takes them all. */
static void test_tree_keeps_its_balance(void)
{
    static const char *const faults[] = {"s[0,3,0]:5", "s[1,0,1]:6", "s[0,9,0]", "s[1,2,1]",
                                         "s[2,0,5]"};
    g_autoptr(weft_network) network = open_network("fat_tree(8)");
    g_autoptr(weft_table) original = route_with(network, NULL, 0);
    write_table(original, "old.csv");
    for (size_t i = 0; i < G_N_ELEMENTS(faults); i++) {
        g_autoptr(weft_network) damaged = fail_one(network, faults[i]);
        g_autoptr(weft_table) previous = NULL, table = repair_old(damaged, &previous);
        g_autoptr(weft_table) fresh = route_with(damaged, NULL, 0);
        g_assert_cmpuint(check_way(previous, table, &(struct coverage){0}), ==, 0);
        g_assert_cmpfloat(throughput_of(table), >=, 0.9 * throughput_of(fresh));
    }
}

static void test_mended_link_is_used(void)
{
    static const char *const names[] = {"fat_tree(4)", "torus(5, 5)", "dragonfly(1, 4, 1)",
                                        "jellyfish(24, 4, 1)"};
    for (size_t i = 0; i < G_N_ELEMENTS(names); i++) {
        g_autoptr(weft_network) network = open_network(names[i]);
        g_autoptr(weft_network) damaged = damage(network, "1", i);
        g_autoptr(weft_table) original = route_with(damaged, NULL, 0);
        write_table(original, "old.csv");
        g_autoptr(weft_table) previous = NULL, table = repair_old(network, &previous);
        g_assert_cmpuint(check_way(previous, table, &(struct coverage){0}), ==, 0);
        const struct channel *cut = damaged->failed_channels;
        uint32_t channel = channel_from_port(network, cut->from, cut->from_port);
        g_assert_cmpfloat(previous->proof.verdict.loads[channel], ==, 0);
        g_assert_cmpfloat(table->proof.verdict.loads[channel], >, 0);
    }
}

static void assert_link_returns(const weft_network *network, const weft_table *previous,
                                uint32_t channel)
{
    g_autoptr(weft_table) table = NULL;
    assert_ok(weft_reroute(previous, NULL, &table, &error));
    g_assert_true(previous->proof.verdict.adaptive && table->proof.verdict.safe);
    g_assert_cmpfloat(previous->proof.verdict.loads[channel], ==, 0);
    g_assert_cmpfloat(table->proof.verdict.loads[channel], >, 0);
    g_assert_cmpfloat(table->proof.verdict.loads[network->channels[channel].reverse], >, 0);
    if (!previous->proof.escape_ranks) {
        g_assert_cmpuint(check_way(previous, table, &(struct coverage){0}), ==, 0);
        return;
    }
    weft_transition *transition;
    assert_ok(weft_plan_transition(previous, table, NULL, &transition, &error));
    g_assert_cmpuint(transition->stage_count, ==, 1);
    g_assert_cmpuint(transition->interrupted_pairs, ==, 0);
    weft_transition_destroy(transition);
}

static void test_mended_link_is_an_alternative(void)
{
    static const char *const cases[][2] = {
        {"fat_tree(4)", "any_up"}, {"mesh(4, 4)", "west_first"}, {"torus(4, 4)", "adaptive"}};
    for (size_t i = 0; i < G_N_ELEMENTS(cases); i++) {
        g_autoptr(weft_network) network = open_network(cases[i][0]);
        g_autoptr(weft_network) damaged = damage(network, "1", i);
        g_autoptr(weft_table) original = NULL, broken = NULL, previous = NULL;
        assert_ok(
            weft_route(network, &(weft_route_options){.route = cases[i][1]}, &original, &error));
        write_table(original, "old.csv");
        g_autoptr(weft_table) repaired = repair_old(damaged, &broken);
        write_table(repaired, "old.csv");
        assert_ok(weft_table_open(network, scratch_path("old.csv"), NULL, &previous, &error));
        const struct channel *cut = damaged->failed_channels;
        assert_link_returns(network, previous,
                            channel_from_port(network, cut->from, cut->from_port));
    }
}

/* Five routers, all joined, whose entries name only a one-way ring. The escapes have a dateline. */
static void test_mended_link_beside_escapes(void)
{
    g_autoptr(weft_network) network = open_network("hyperx(5)");
    g_autoptr(weft_table) previous = NULL;
    assert_ok(table_create(network, NULL, NULL, &previous, &error));
    uint32_t between[5][5] = {0};
    for (uint32_t c = 0; c < network->channel_count; c++)
        between[network->channels[c].from][network->channels[c].to] = c;
    for (uint32_t pair = 0; pair < 5 * 5; pair++) {
        uint32_t from = pair / 5, to = pair % 5;
        if (from == to)
            continue;
        uint16_t port = network->channels[between[from][(from + 1) % 5]].from_port;
        struct rule_case cases[] = {{WEFT_ANY, WEFT_ANY, {port, to > from, true}},
                                    {WEFT_ANY, WEFT_ANY, {port, 2}}};
        assert_ok(table_write(previous, from, to, cases, 2, &error));
    }
    assert_ok(table_check(previous, NULL, &error));
    g_assert_nonnull(previous->proof.escape_ranks);
    assert_link_returns(network, previous, between[0][2]);
}

/* A proof by escape channels covers a part of its table, but no mixture with another. */
static void test_escape_channels(void)
{
    g_autoptr(weft_network) network = open_network("torus(4, 4)");
    g_autoptr(weft_table) plain = route_with(network, NULL, 0), adaptive = NULL;
    assert_ok(weft_route(network, &(weft_route_options){.route = "adaptive"}, &adaptive, &error));
    g_assert_nonnull(adaptive->proof.escape_ranks);
    weft_transition *there, *same;
    assert_ok(weft_plan_transition(plain, adaptive, NULL, &there, &error));
    assert_ok(weft_plan_transition(adaptive, adaptive, NULL, &same, &error));
    g_assert_cmpuint(same->stage_count, ==, 1);
    g_assert_cmpuint(there->stage_count, ==, 2);
    for (uint32_t pair = 0; pair < 16 * 16; pair++) {
        weft_choice way;
        size_t kept = weft_table_lookup(there->stages[0], pair / 16, 0, 0, pair % 16, &way, 1);
        g_assert_true(!kept ||
                      weft_table_lookup(adaptive, pair / 16, 0, 0, pair % 16, &way, 1) == 1);
    }
    weft_transition_destroy(there);
    weft_transition_destroy(same);
}

static bool exists(const char *name)
{
    return g_file_test(scratch_path(name), G_FILE_TEST_EXISTS);
}

#define RING "route", "ring(6)", "--vcs", "1"
#define REPAIR RING, "--fail-links", "1", "--previous", "old.csv"

static void test_command(void)
{
    WEFT_JSON(0, RING, "-o", "old.csv");
    json_t *result = WEFT_JSON(0, REPAIR, "-o", "new.csv");
    g_assert_true(json_is_false(json_at(result, "transition.safe")));
    g_assert_cmpuint(json_array_size(json_at(result, "transition.stages")), ==, 2);
    g_assert_cmpstr(string_at(result, "transition.stages.0"), ==, "new.csv.stages/01.csv");
    g_assert_cmpstr(string_at(result, "transition.stages.1"), ==, "new.csv");
    assert_contains(string_at(result, "advice"), "\n  new.csv.stages/01.csv\n  new.csv\n");
    g_assert_cmpfloat(number_at(result, "transition.balance.0.unreachable"), >, 0);
    g_assert_cmpfloat_with_epsilon(number_at(result, "transition.balance.1.throughput_gbps"),
                                   number_at(result, "throughput_gbps"), 1e-6);
    g_assert_cmpuint(json_array_size(json_at(WEFT_JSON(0, REPAIR), "transition.stages")), ==, 0);
    assert_exits(WEFT(REPAIR, "--format", "csv"), 0, "only the last of 2 stages");
    WEFT_JSON(0, REPAIR, "-o", "new.h");
    assert_contains(file_text(scratch_path("new.h.stages/01.h")), "only in its turn");
    g_assert_cmpstr(string_at(WEFT_JSON(0, REPAIR, "--afresh"), "engine"), ==, "general");
    assert_exits(WEFT(RING, "--afresh"), 2, "goes with --previous");

    WEFT_JSON(0, "route", "torus(5, 5, hosts = 1)", "--format", "opensm", "-o", "ib");
    json_t *unsafe =
        WEFT_JSON(1, "route", "torus(5, 5, hosts = 1)", "--previous", "ib", "--afresh", "--engine",
                  "shortest", "--unsafe", "--format", "opensm", "-o", "bad");
    g_assert_cmpfloat(number_at(unsafe, "transition.stage_count"), ==, 0);
    g_assert_null(json_object_get(unsafe, "advice"));
}

/* With `refreshed` the senders do as the result asks. */
static struct sender_findings follow_senders(const weft_network *damaged, const char *first,
                                             json_t *result, bool refreshed)
{
    g_autoptr(weft_network) fabric = NULL;
    assert_ok(weft_network_as_fabric(damaged, NULL, &fabric, &error));
    json_t *stages = json_at(result, "transition.stages");
    size_t count = json_array_size(stages) + 1;
    g_autofree const char **folders = g_new(const char *, count);
    for (size_t i = 0; i < count; i++)
        folders[i] = scratch_path(i ? json_string_value(json_array_get(stages, i - 1)) : first);
    double refresh = json_number_value(json_at(result, "transition.refresh_after"));
    return check_senders(fabric, folders, count, refreshed ? (size_t)refresh : 0);
}

#define LANES(network) "route", network, "--format", "opensm"

static void test_senders_keep_their_levels(void)
{
    static const char *const names[] = {"torus(4, 4, hosts = 1)", "jellyfish(16, 3, 1)"};
    for (size_t i = 0; i < G_N_ELEMENTS(names); i++) {
        g_autoptr(weft_network) whole = open_network(names[i]);
        g_assert_cmpfloat(number_at(WEFT_JSON(0, LANES(names[i]), "--vcs=3", "-o", "ib"), "vcs"), >,
                          1);
        json_t *result = WEFT_JSON(0, LANES(names[i]), "--previous=ib", "-o", "new");
        g_assert_cmpfloat(number_at(result, "changed"), ==, 0);
        for (unsigned seed = 1; seed <= 3; seed++) {
            char number[] = {(char)('0' + seed), '\0'};
            g_autoptr(weft_network) damaged = damage(whole, number, seed);
            result = WEFT_JSON(0, LANES(names[i]), "--fail-links", number, "--seed", number,
                               "--previous=ib", "-o", "new");
            assert_contains(string_at(result, "advice"), "keeps its service level");
            struct sender_findings found = follow_senders(damaged, "ib", result, false);
            g_assert_cmpuint(found.unsafe_steps, ==, 0);
            g_assert_cmpuint(found.relevelled, ==, 0);
        }
    }
}

/* Senders still have their levels where the stage that is loaded gives them no route. */
static void test_repair_from_a_stage(void)
{
#define TORUS LANES("torus(4, 4, hosts = 1)")
    g_autoptr(weft_network) whole = open_network("torus(4, 4, hosts = 1)");
    WEFT_JSON(0, TORUS, "--vcs=3", "-o", "ib");
    g_autoptr(GRegex) entries = g_regex_new("^0x\\w+ 002 .*\n", G_REGEX_MULTILINE, 0, NULL);
    g_autofree char *fewer =
        g_regex_replace(entries, file_text(scratch_path("ib/lfts")), -1, 0, "", 0, NULL);
    scratch_file("ib/lfts", fewer);
    json_t *result = WEFT_JSON(0, TORUS, "--previous=ib", "-o", "next");
    g_assert_cmpfloat(number_at(result, "transition.balance.0.unreachable"), >, 0);
    struct sender_findings found = follow_senders(whole, "ib", result, false);
    g_assert_cmpuint(found.unsafe_steps, ==, 0);
    g_assert_cmpuint(found.relevelled, ==, 0);
}

static void test_levels_change_in_a_step(void)
{
    static const char *const cases[][3] = {{"--vcs=3", "--vcs=3", "--afresh"},
                                           {"--vcs=1", "--vcs=3", "--afresh"},
                                           {"--vcs=3", "--vcs=2", "--unsafe"},
                                           {"--vcs=3", "--vcs=1", "--unsafe"}};
    g_autoptr(weft_network) whole = open_network("torus(4, 4, hosts = 1)");
    g_autoptr(weft_network) damaged = damage(whole, "1", 1);
    unsigned unsafe_without_it = 0;
    for (size_t i = 0; i < G_N_ELEMENTS(cases); i++) {
        WEFT_JSON(0, TORUS, cases[i][0], "-o", "ib");
        json_t *result = WEFT_JSON(0, TORUS, "--fail-links=1", "--seed=1", "--previous=ib", "-o",
                                   "new", cases[i][1], cases[i][2]);
        g_autofree char *step = g_strdup_printf("\n%.0f. Have every sender fetch its path records",
                                                number_at(result, "transition.refresh_after") + 1);
        assert_contains(string_at(result, "advice"), step);
        struct sender_findings found = follow_senders(damaged, "ib", result, true);
        g_assert_cmpuint(found.unsafe_steps, ==, 0);
        g_assert_cmpuint(found.relevelled, >, 0);
        unsafe_without_it += follow_senders(damaged, "ib", result, false).unsafe_steps;
    }
    g_assert_cmpuint(unsafe_without_it, >, 0);
}

/* Here the repair and the fresh routes give the same senders different lanes. */
static void test_fewer_lanes_fit(void)
{
    WEFT_JSON(0, LANES("jellyfish(16, 3, 1)"), "--vcs=3", "-o", "ib");
    json_t *result = WEFT_JSON(0, LANES("jellyfish(16, 3, 1)"), "--fail-links=2", "--seed=2",
                               "--previous=ib", "--vcs=2", "-o", "new");
    g_assert_cmpfloat(number_at(result, "vcs"), ==, 2);
}

static void test_fresh_routes_are_shown(void)
{
#define GRID "route", "torus(8, 8)", "--vcs=1"
#define DAMAGED GRID, "--fail-links=2", "--seed=2", "--previous=old.csv"
    WEFT_JSON(0, GRID, "-o", "old.csv");
    json_t *repair = WEFT_JSON(0, DAMAGED), *fresh = WEFT_JSON(0, DAMAGED, "--afresh");
    g_assert_cmpstr(string_at(repair, "transition.balance.2.tables"), ==, "fresh");
    g_assert_cmpfloat_with_epsilon(number_at(repair, "transition.balance.2.throughput_gbps"),
                                   number_at(fresh, "throughput_gbps"), 1e-6);
    g_assert_cmpfloat(number_at(repair, "transition.interrupted_pairs"), <,
                      number_at(fresh, "transition.interrupted_pairs"));
    assert_contains(WEFT(DAMAGED).out, "--afresh --vcs 1");
}

static void test_edited_stages_are_kept(void)
{
    WEFT_JSON(0, RING, "-o", "old.csv");
    static const char *const names[] = {"new.csv.stages/01.csv", "new.csv.stages/order.txt"};
    for (size_t i = 0; i < G_N_ELEMENTS(names); i++) {
        WEFT_JSON(0, REPAIR, "-o", "new.csv");
        const char *written = file_text(scratch_path(names[i]));
        g_autofree char *edited = g_strconcat(written, "# mine\n", NULL);
        const char *path = scratch_file(names[i], edited);
        assert_exits(WEFT(REPAIR, "-o", "new.csv"), 2, "changed since Weft wrote it");
        assert_exits(WEFT(RING, "-o", "new.csv"), 2, "changed since Weft wrote it");
        g_assert_cmpstr(file_text(path), ==, edited);
        scratch_file(names[i], written);
    }
}

static void test_other_files_are_kept(void)
{
    WEFT_JSON(0, RING, "-o", "old.csv");
    const char *mine = scratch_file("new.csv.stages/01.csv", "mine\n");
    assert_exits(WEFT(REPAIR, "-o", "new.csv"), 2, "Weft did not write");
    g_assert_cmpstr(file_text(mine), ==, "mine\n");
    g_assert_false(exists("new.csv"));
    g_assert_cmpint(g_rename(mine, scratch_path("new.csv.stages/07.csv")), ==, 0);
    WEFT_JSON(0, REPAIR, "-o", "new.csv");
    WEFT_JSON(0, REPAIR, "-o", "new.csv");
    WEFT_JSON(0, RING, "-o", "new.csv");
    g_assert_false(exists("new.csv.stages/01.csv") || exists("new.csv.stages/order.txt"));
    g_assert_true(exists("new.csv.stages/07.csv"));

    const char *old = file_text(scratch_path("old.csv"));
    WEFT_JSON(0, REPAIR, "-o", "new.csv");
    scratch_file("new.csv.stages/01.csv", old);
    assert_exits(
        WEFT(RING, "--fail-links", "1", "--previous", "new.csv.stages/01.csv", "-o", "new.csv"), 2,
        "an input of this run");

#define TREE "route", "fat_tree(4)", "--format", "opensm"
    WEFT_JSON(0, TREE, "-o", "ib");
    WEFT_JSON(0, TREE, "--fail-links", "2", "--previous", "ib", "-o", "next");
    g_assert_true(exists("next/stages/01/lfts"));
    const char *lids = file_text(scratch_path("next/stages/01/guid2lid"));
    const char *second = strstr(lids, "\n\n") + 2;
    g_autofree char *reordered = g_strdup_printf("%s%.*s", second, (int)(second - lids), lids);
    scratch_file("next/stages/01/guid2lid", reordered);
    scratch_file("next/stages/01/mcfdbs", "mine\n");
    json_t *same = WEFT_JSON(0, TREE, "--previous", "ib", "-o", "next");
    g_assert_cmpstr(string_at(same, "transition.stages.0"), ==, "next");
    g_assert_false(exists("next/stages/01/lfts"));
    g_assert_true(exists("next/stages/01/mcfdbs"));
}

int main(int count, char **words)
{
    test_init(&count, &words);
    g_test_add_func("/stages/safe", test_every_stage_is_safe);
    g_test_add_func("/stages/tree-balance", test_tree_keeps_its_balance);
    g_test_add_func("/stages/mended-link", test_mended_link_is_used);
    g_test_add_func("/stages/escape-channels", test_escape_channels);
    g_test_add_func("/stages/command", test_command);
    g_test_add_func("/stages/mended-alternative", test_mended_link_is_an_alternative);
    g_test_add_func("/stages/mended-beside-escapes", test_mended_link_beside_escapes);
    g_test_add_func("/stages/levels-kept", test_senders_keep_their_levels);
    g_test_add_func("/stages/from-a-stage", test_repair_from_a_stage);
    g_test_add_func("/stages/levels-changed", test_levels_change_in_a_step);
    g_test_add_func("/stages/fewer-lanes", test_fewer_lanes_fit);
    g_test_add_func("/stages/fresh-routes", test_fresh_routes_are_shown);
    g_test_add_func("/stages/edited-files", test_edited_stages_are_kept);
    g_test_add_func("/stages/other-files", test_other_files_are_kept);
    return g_test_run();
}
