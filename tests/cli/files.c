/* No run loses a file, or leaves a folder that mixes two runs. */
#include "tests/support/support.h"

#include <string.h>
#include <unistd.h>

#define RING "'torus(6, hosts = 1)'"
#define GROUPS "group,source,member\nweights,0,1\n"

static struct outcome shell(const char *line)
{
    g_autofree char *script = g_strconcat("weft() { \"$WEFT_PROGRAM\" \"$@\"; }; ", line, NULL);
    return RUN("sh", "-ec", script);
}

static void prepare(const char *line)
{
    assert_exits(shell(line), 0, "");
}

/* Every name and every byte below a folder. */
static const char *contents(const char *folder)
{
    g_autofree char *line =
        g_strdup_printf("cd %s; find . | sort; find . -type f | sort | xargs cksum", folder);
    return shell(line).out;
}

static void assert_refused(const char *line, const char *cause)
{
    const char *before = contents(".");
    g_test_message("%s", line);
    assert_exits(shell(line), 2, cause);
    g_assert_cmpstr(contents("."), ==, before);
}

static void test_every_spelling_of_an_input(void)
{
    prepare("weft export 'ring(4)' -o net.json; mkdir sub; ln -s net.json soft; ln net.json hard;"
            "ln -s .. sub/up; ln -s new/../net.json dangling");
    static const char *const spellings[] = {
        "net.json", "./net.json", "sub/../net.json", "new/../net.json", "\"$PWD\"//net.json",
        "soft",     "hard",       "sub/up/net.json", "dangling"};
    for (size_t i = 0; i < G_N_ELEMENTS(spellings); i++) {
        g_autofree char *line = g_strconcat("weft route net.json -o ", spellings[i], NULL);
        assert_refused(line, "an input of this run");
    }
    assert_refused("weft route soft -o net.json", "an input of this run");
    assert_refused("weft route - -o net.json < net.json", "an input of this run");
}

static void test_every_kind_of_input(void)
{
    scratch_file("part.weft", "network part() { use ring(4) }");
    scratch_file("whole.weft", "import \"part.weft\"\nnetwork whole() { use part() }");
    scratch_file("g.csv", GROUPS);
    scratch_file("flows.csv", "source,destination,rate\n0,1,1\n");
    scratch_file("plan.csv", "network,load\nnet.svg,0.1\n");
    prepare("weft route 'ring(4)' -o t.csv; weft catalogue > prices.csv; mkdir d;"
            "weft export 'ring(4)' --format json -o net.svg; cp net.svg d/report.json;"
            "cp net.svg d/weft_network.v; weft route " RING " --format opensm -o ib");
    g_assert_cmpint(RUN("cp", source_path("tests/stored/0.1/gate-model.json"), "m.json").status, ==,
                    0);
    static const char *const lines[] = {
        "weft analyze whole.weft -o part.weft",
        "weft analyze 'whole.weft:whole()' -o whole.weft",
        "weft analyze 'ring(4)' --catalogue prices.csv -o prices.csv",
        "weft analyze part.weft --certificate part.weft",
        "weft compare 'ring(5)' part.weft -o part.weft",
        "weft diff 'ring(4)' part.weft -o part.weft",
        "weft export net.svg --format json -o net.svg",
        "weft draw net.svg -o net.svg",
        "weft route net.svg --plot net.svg",
        "weft route 'ring(4)' --previous t.csv -o t.csv",
        "weft route 'ring(4)' --previous t.csv --certificate t.csv",
        "weft verify 'ring(4)' t.csv -o t.csv",
        "weft multicast 'ring(4)' --groups g.csv -o g.csv",
        "weft simulate 'ring(4)' --tables t.csv --load 0.1 --channels t.csv",
        "weft simulate 'ring(4)' --traffic flows.csv --load 0.1 --packets flows.csv",
        "weft gates 'ring(4)' --model m.json -o m.json",
        "weft sweep plan.csv -o plan.csv",
        "weft sweep plan.csv -o net.svg",
        "weft sweep plan.csv -o results.csv --plot net.svg",
        "weft build d/report.json -o d",
        "weft rtl d/weft_network.v -o d",
    };
    for (size_t i = 0; i < G_N_ELEMENTS(lines); i++)
        assert_refused(lines[i], "an input of this run");
    assert_refused("weft route " RING " --previous ib --format opensm -o ib/",
                   "an input of this run");
    assert_refused("weft verify " RING " ib -o ib/guid2lid", "an input of this run");
}

static void test_outputs_do_not_collide(void)
{
    prepare("ln -s x.svg link.svg");
    static const char *const lines[] = {
        "weft route 'ring(4)' -o x --certificate ./x",
        "weft route 'ring(4)' -o x --certificate x/y",
        "weft route 'ring(4)' --certificate x.svg --plot link.svg",
        "weft simulate 'ring(4)' --load 0.1 --packets a/../x --channels x",
        "weft route 'crossbar(4)' --format opensm -o d --certificate d/lfts",
    };
    for (size_t i = 0; i < G_N_ELEMENTS(lines); i++)
        assert_refused(lines[i], "a file of their own");
    prepare("weft route 'ring(4)' -o /dev/null --certificate /dev/null");
}

static void test_users_groups_stay(void)
{
    /* Spelt as Weft spells it, so that nothing but the record tells whose it is. */
    const char *mine = "group,source,member\nweights,\"n[0]\",\"n[1]\"\n";
    const char *path = scratch_file("out/groups.csv", mine);
    scratch_file("g.csv", "group,source,member\nother,0,2\n");
    for (int round = 0; round < 2; round++) {
        assert_refused("weft build 'ring(4)' -o out", "--groups out/groups.csv");
        assert_refused("weft build 'ring(4)' --groups g.csv -o out", "left alone");
        prepare("weft build 'ring(4)' --groups ./out/groups.csv -o out; weft verify 'ring(4)' out");
        g_assert_cmpstr(file_text(path), ==, mine);
    }
}

static void test_own_groups_are_replaced_until_edited(void)
{
    scratch_file("g.csv", GROUPS);
    prepare("weft build 'ring(4)' --groups g.csv -o out;"
            "weft build 'ring(4)' --groups out/groups.csv -o out;"
            "weft build 'ring(5)' -o out; weft verify 'ring(5)' out;"
            "echo extra,1,2 >> out/groups.csv");
    assert_refused("weft build 'ring(5)' -o out", "left alone");
}

static void test_folder_is_rebuilt_from_itself(void)
{
    prepare("weft build 'ring(5)' -o out");
    const char *before = contents("out");
    assert_refused("weft build out/network.json --fail-links 1 -o out", "an input of this run");
    assert_refused("weft build out/network.json -D n=6 -o out", "an input of this run");
    prepare("weft build out/network.json --tables out/routes.csv -o out;"
            "weft build out/network.json --tables out -o out; weft build 'ring(5)' -o out");
    g_assert_cmpstr(contents("out"), ==, before);
}

static void assert_one_run_wins(const char *first, const char *second)
{
    g_autofree char *alone =
        g_strdup_printf("rm -rf a b d; mkdir d; weft %s -o a; weft %s -o b", first, second);
    g_autofree char *both = g_strdup_printf(
        "weft %s -o d & one=$!; weft %s -o d & two=$!; wait $one; wait $two", first, second);
    prepare(alone);
    prepare(both);
    g_assert_cmpstr(contents("d"), ==,
                    contents(g_str_equal(contents("d"), contents("a")) ? "a" : "b"));
}

static void test_runs_at_once(void)
{
    assert_one_run_wins("build 'ring(4)'", "build 'ring(5)'");
    assert_one_run_wins("rtl 'mesh(2, 2)' --barrier", "rtl 'mesh(2, 3)'");
}

static weft_output *stage(const char *name, const char *format, size_t vcs)
{
    g_autoptr(weft_network) design = open_network(name);
    g_autoptr(weft_network) fabric = NULL;
    g_autoptr(weft_table) table = NULL;
    if (format)
        assert_ok(weft_network_as_fabric(design, NULL, &fabric, &error));
    weft_route_options routing = WEFT_ROUTE_OPTIONS_INIT;
    routing.engine = "general";
    routing.vcs = vcs;
    assert_ok(weft_route(format ? fabric : design, &routing, &table, &error));
    weft_output *output = weft_output_create();
    weft_table_write_options writing = WEFT_TABLE_WRITE_OPTIONS_INIT;
    writing.format = format;
    if (format)
        assert_ok(weft_table_write(table, &writing, output, scratch_path("d"), &error));
    else
        assert_ok(weft_rtl_write(table, NULL, scratch_path("d"), output, &error));
    return output;
}

/* Another run finishes after this one has looked at the folder, and before it commits. */
static void test_run_that_is_overtaken(void)
{
    g_autoptr(weft_output) verilog = stage("mesh(2, 2)", NULL, 1);
    prepare(
        "weft rtl 'mesh(2, 3)' --barrier -o d; weft rtl 'mesh(2, 2)' --engine general -o alone");
    assert_ok(weft_output_commit(verilog, &error));
    g_assert_cmpstr(contents("d"), ==, contents("alone"));

    prepare("rm -r d");
    g_autoptr(weft_output) one_lane = stage("torus(5, 5, hosts = 1)", "opensm", 1);
    prepare("weft route 'torus(5, 5, hosts = 1)' --vcs 3 --format opensm -o d; grep lane1 "
            "d/qos-policy.conf");
    assert_ok(weft_output_commit(one_lane, &error));
    g_assert_null(strstr(file_text(scratch_path("d/qos-policy.conf")), "lane1"));

    prepare("rm -r d");
    g_autoptr(weft_output) late = stage("crossbar(4)", "ibdmchk", 1);
    prepare("weft build 'ring(4)' -o d");
    assert_fails(weft_output_commit(late, &error), WEFT_INVALID, "changed during this run");
}

static void test_other_networks_tables_are_not_joined(void)
{
    static const char *const runs[] = {"build", "route --format opensm", "route --format ibdmchk"};
    for (size_t i = 0; i < G_N_ELEMENTS(runs); i++) {
        g_autofree char *first = g_strdup_printf("rm -rf d; weft %s " RING " -o d", runs[i]);
        prepare(first);
        for (size_t step = 1; step < G_N_ELEMENTS(runs); step++) {
            const char *run = runs[(i + step) % G_N_ELEMENTS(runs)];
            g_autofree char *other = g_strdup_printf("weft %s 'mesh(6, hosts = 1)' -o d", run);
            g_autofree char *same = g_strdup_printf("weft %s " RING " -o d", run);
            assert_refused(other, "an earlier run");
            prepare(same);
        }
        g_assert_cmpuint(
            json_array_size(json_at(WEFT_JSON(0, "verify", "d/network.json", "d"), "tables")), ==,
            3);
    }
    scratch_file("site/qos-policy.conf", "qos-ulps\n  default : 1\nend-qos-ulps\n");
    assert_refused("weft route " RING " --format opensm -o site", "not a policy that Weft wrote");
}

static void assert_fails_on(const char *key, const char *name)
{
    json_t *result = WEFT_JSON(1, "verify", "d/network.json", "d");
    g_assert_true(json_is_false(json_at(result, "safe")));
    size_t index, failed = 0;
    json_t *check;
    json_array_foreach (json_at(result, "tables"), index, check) {
        if (json_is_true(json_at(check, "passed")))
            continue;
        g_assert_cmpstr(string_at(check, key), ==, name);
        failed++;
    }
    g_assert_cmpuint(failed, >, 0);
    g_assert_cmpint(unlink(scratch_path(name)), ==, 0);
    WEFT_JSON(0, "verify", "d/network.json", "d", "--certificate", "order.json");
}

static void test_verify_checks_every_table(void)
{
    scratch_file("d/notes.csv", "router,note\ns[0],Unicast lids are listed elsewhere\n");
    prepare("weft build " RING " --engine general -o d");
    static const char *const bad[][3] = {
        {"opensm", "bad/lfts", "d/lfts"},       {"opensm", "bad/lfts", "d/opensm-lfts.dump"},
        {"opensm", "bad/lfts", "d/tables.txt"}, {"ibdmchk", "bad/fdbs", "d/fdbs"},
        {"csv", "bad", "d/repaired.csv"},
    };
    for (size_t i = 0; i < G_N_ELEMENTS(bad); i++) {
        g_autofree char *line =
            g_strdup_printf("rm -rf bad; weft route " RING
                            " --engine shortest --unsafe --format %s -o bad || cp %s %s",
                            bad[i][0], bad[i][1], bad[i][2]);
        prepare(line);
        assert_fails_on("file", bad[i][2]);
    }
    scratch_file("d/more.csv", "group,step,worm,router,in_port,in_vc,out_port,out_vc\n"
                               "g,1,0,0,0,0,9,0\n");
    assert_fails_on("multicast_file", "d/more.csv");
    scratch_file(
        "d/mcfdbs",
        "Switch 0x0000002000000000\nLID    : Out Port(s)\n0xC000 : 0x001 0x002 0x003 0x009\n");
    assert_fails_on("multicast_file", "d/mcfdbs");
}

static void test_folder_of_different_tables(void)
{
    prepare("weft build " RING " --engine general -o d;"
            "weft route " RING " --engine general --format opensm -o d;"
            "weft route " RING " --engine general --format ibdmchk -o d;"
            "weft gates " RING " --tables d; weft route " RING " --previous d;"
            "cp d/routes.csv d/spare.csv");
    assert_exits(shell("weft gates " RING " --tables d"), 0, "and not spare.csv");
    assert_exits(shell("weft route " RING " --engine shortest --unsafe -o d/routes.csv"), 1, "");
    assert_refused("weft gates " RING " --tables d", "different tables in routes.csv and lfts");
    assert_refused("weft route " RING " --previous d", "different tables in routes.csv and lfts");
    prepare("weft gates " RING " --tables d/lfts");
}

int main(int count, char **words)
{
    test_init(&count, &words);
    g_test_add_func("/files/spellings", test_every_spelling_of_an_input);
    g_test_add_func("/files/inputs", test_every_kind_of_input);
    g_test_add_func("/files/collisions", test_outputs_do_not_collide);
    g_test_add_func("/files/users-groups", test_users_groups_stay);
    g_test_add_func("/files/own-groups", test_own_groups_are_replaced_until_edited);
    g_test_add_func("/files/rebuild", test_folder_is_rebuilt_from_itself);
    g_test_add_func("/files/at-once", test_runs_at_once);
    g_test_add_func("/files/overtaken", test_run_that_is_overtaken);
    g_test_add_func("/files/other-networks", test_other_networks_tables_are_not_joined);
    g_test_add_func("/files/verify", test_verify_checks_every_table);
    g_test_add_func("/files/different-tables", test_folder_of_different_tables);
    return g_test_run();
}
