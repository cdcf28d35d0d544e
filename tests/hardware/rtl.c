/* The input-queued network in Verilog: under its own test bench, and against the simulator. */
#include "tests/hardware/icarus.h"

#include <string.h>

#define SMALL " --buffer 2 --flit-bits 16"

static const char descriptions[] =
    "network dual_homed() {\n"
    "    host h[3]\n"
    "    switch s[2]\n"
    "    for i in 0..<3, j in 0..<2 { h[i] -- s[j] }\n"
    "}\n"
    "network served() {\n"
    "    host manager { service = true }\n"
    "    host h[3]\n"
    "    switch s[2]\n"
    "    switch spare\n"
    "    manager -- s[0]; manager -- s[1]\n"
    "    h[0] -- s[0]; h[1] -- s[1]; h[2] -- s[1]; s[0] -- s[1]\n"
    "}\n"
    "network back_to_back() { host h[2]; h[0] -- h[1] }\n"
    "network circle() { node n[3]; for i in 0..<3 { n[i] -> n[(i + 1) % 3] } }\n"
    "network alone() { node n }\n"
    "cable near { length = 1 m }\n"
    "cable far { length = 5 m }\n"
    "network uneven() {\n"
    "    host h[4]\n"
    "    switch s[2]\n"
    "    h[0] -- s[0]; h[1] -- s[0] : near; h[2] -- s[1] : near; h[3] -- s[1]\n"
    "    s[0] -- s[1] : far\n"
    "}\n"
    "cable third { bandwidth = 32 Gb/s, latency = 2 ns }\n"
    "cable odd { bandwidth = 37 Gb/s }\n"
    "cable nearly { bandwidth = 70 Gb/s, latency = 3 ns }\n"
    "cable trickle { bandwidth = 5 Gb/s }\n"
    "network slow() {\n"
    "    host h[4]\n"
    "    switch s[2]\n"
    "    h[0] -- s[0]; h[1] -- s[0] : odd; h[2] -- s[1] : third; h[3] -- s[1] : nearly\n"
    "    s[0] -- s[1] : odd\n"
    "}\n"
    "network slowest() { node n[2]; n[0] -- n[1] : trickle }\n"
    "cable d2d { bandwidth = 16 Gb/s, latency = 4 ns }\n"
    "network chiplets() {\n"
    "    use die[x in 0..<2] = mesh(2, 2)\n"
    "    die[0].n[1,0].plus[0] -- die[1].n[0,0].minus[0] : d2d\n"
    "}\n";

/* y has two LIDs, and the switches have addresses that no packet carries. */
static const char fabric[] = "Switch 4 \"S-00aa000000000001\" # \"a\" base port 0 lid 1 lmc 0\n"
                             "[1] \"H-00aa000000000010\"[1](aa000000000011) # \"x\" lid 3 4xQDR\n"
                             "[3] \"H-00aa000000000020\"[1](aa000000000021) # \"y\" lid 4 4xQDR\n\n"
                             "Ca 1 \"H-00aa000000000010\" # \"x\"\n"
                             "[1](aa000000000011) \"S-00aa000000000001\"[1] # lid 3 lmc 0 \"a\" "
                             "lid 1 4xQDR\n\n"
                             "Ca 1 \"H-00aa000000000020\" # \"y\"\n"
                             "[1](aa000000000021) \"S-00aa000000000001\"[3] # lid 4 lmc 1 \"a\" "
                             "lid 1 4xQDR\n";

static const char hostile[] = "\"*/ module\" \"`define A\"\n"
                              "\"`define A\" \"verilator lint_off\"\n"
                              "\"verilator lint_off\" \"synopsys translate_off %d é\"\n";

static void write_networks(void)
{
    static const char *const names[] = {"dual_homed", "served", "back_to_back", "circle",  "alone",
                                        "uneven",     "slow",   "slowest",      "chiplets"};
    scratch_file("all.weft", descriptions);
    for (size_t i = 0; i < G_N_ELEMENTS(names); i++) {
        g_autofree char *name = g_strconcat(names[i], ".weft", NULL);
        g_autofree char *text =
            g_strdup_printf("import \"all.weft\"\nnetwork top() { use %s() }\n", names[i]);
        scratch_file(name, text);
    }
    scratch_file("fabric.txt", fabric);
    scratch_file("hostile.edges", hostile);
    scratch_file("irregular.edges", "0 1\n1 2\n2 3\n3 4\n4 0\n1 3\n4 5\n");
}

static const struct design {
    const char *name, *line;
    unsigned pairs; /* ordered, with those of an endpoint that can send to itself */
    bool lint;
} designs[] = {
    {"mesh", "'mesh(2, 2)' --vcs 1" SMALL, 16},
    {"torus", "'torus(4)' --vcs 2" SMALL, 16},
    {"fat-tree", "'fat_tree(4, 2)' --vcs 1" SMALL, 64},
    {"mdce", "'mdce(2, 1, 0)' --vcs 3" SMALL, 64},
    {"hmdce", "'hmdce(2, 2, 0, 0)' --vcs 2" SMALL, 16},
    {"irregular", "irregular.edges --vcs 1" SMALL, 36},
    {"damaged", "'mesh(2, 2)' --fail 'n[1,0]' --vcs 1" SMALL, 9},
    {"dual-homed", "dual_homed.weft --vcs 2 --buffer 1 --flit-bits 2", 6, true},
    {"service-host", "served.weft --vcs 1 --buffer 3 --flit-bits 100", 9, true},
    {"fabric", "fabric.txt --vcs 1" SMALL, 4},
    {"adaptive", "'mesh(2, 2)' --route adaptive --vcs 2" SMALL, 16},
    {"one-way", "circle.weft --vcs 3 --buffer 3 --flit-bits 2", 9, true},
    {"long-cables", "uneven.weft --technology ideal --vcs 1 --buffer 16", 16},
    {"buffers-by-channel", "uneven.weft --technology ideal --vcs 1 --flit-bits 256", 16, true},
    {"cluster", "uneven.weft --flit-bits 256 --packet 2", 16, true},
    {"slow-links", "slow.weft --technology chip --clock 6GHz --vcs 2" SMALL, 16, true},
    {"slow-crosspoints", "slow.weft --router fully-buffered --clock 6GHz --vcs 1" SMALL, 16},
    {"one-wire", "slowest.weft --clock 8GHz --vcs 1 --buffer 2 --flit-bits 4", 4, true},
    {"hostile-names", "hostile.edges --vcs 1" SMALL, 16, true},
    {"one-endpoint", "alone.weft --vcs 1 --buffer 1 --flit-bits 1", 1},
    {"host-to-host", "back_to_back.weft --vcs 2" SMALL, 2, true},
};

static void test_design(const void *data)
{
    const struct design *design = data;
    unsigned rounds = MAX(32 / design->pairs, 1);
    g_autofree char *plusarg = g_strdup_printf("+rounds=%u", rounds);
    write_networks();
    write_rtl(design->line);
    const char *printed = run_bench(plusarg);
    assert_bench_passes(printed);
    g_assert_cmpint(g_ascii_strtoll(printed, NULL, 10), ==, design->pairs * rounds);
    if (design->lint)
        assert_lint_clean(NULL);
    if (design == designs)
        assert_lint_clean("weft_network");
}

static void test_one_router(void)
{
    static const char *const lines[] = {
        "'ring(4)' --only 'n[0]' --vcs 3" SMALL,
        "'mesh(2, 2, hosts = 1)' --route west_first --only 'n[0,0]' --vcs 1 --flit-bits 2",
    };
    for (size_t i = 0; i < G_N_ELEMENTS(lines); i++) {
        write_rtl(lines[i]);
        assert_bench_passes(run_bench(NULL));
    }
    assert_lint_clean(NULL);
    write_networks();
    write_rtl("slowest.weft --only 'n[0]' --clock 1GHz --vcs 1" SMALL);
    assert_bench_passes(run_bench(NULL));
    write_rtl("'mesh(3)' --only 'n[1]' --vcs 1 --routing table" SMALL);
    edit_rtl("weft_routing.v", "= {2'd1,", "= {2'd2,");
    assert_bench_fails(run_bench(NULL), "astray");
}

/* The wrong rows make n[0,0] and n[0,1] hand packets to each other for ever. */
static void test_corrupted_table(void)
{
    g_assert_cmpint(WEFT("route", "mesh(2, 2)", "-o", "good.csv").status, ==, 0);
    write_rtl("'mesh(2, 2)' --tables good.csv --vcs 1" SMALL);
    assert_bench_passes(run_bench("+rounds=1"));

    g_autoptr(GString) rows = g_string_new(file_text(scratch_path("good.csv")));
    g_assert_cmpuint(
        g_string_replace(rows, "\"n[0,1]\",*,*,2,3,1,1,", "\"n[0,1]\",*,*,2,3,1,4,", 1), ==, 1);
    g_assert_cmpuint(
        g_string_replace(rows, "\"n[0,0]\",*,*,2,3,1,1,", "\"n[0,0]\",*,*,2,3,1,2,", 1), ==, 1);
    scratch_file("loop.csv", rows->str);
    g_assert_cmpint(WEFT("rtl", "mesh(2, 2)", "--tables", "loop.csv", "-o", "no").status, ==, 1);
    write_rtl("'mesh(2, 2)' --tables loop.csv --unsafe --vcs 1" SMALL);
    assert_bench_fails(run_bench("+rounds=1"), "is missing");

    write_rtl("'crossbar(3)' --vcs 1 --routing table" SMALL);
    edit_rtl("weft_routing.v", "= {2'd1,", "= {2'd2,");
    assert_bench_fails(run_bench(NULL), "to 1 arrived astray at 2");
}

static void test_deadlock(void)
{
    write_rtl("'ring(8)' --engine shortest --unsafe --vcs 1" SMALL);
    assert_bench_fails(run_bench(NULL), "deadlock");
}

/* Each check of the bench notices a fault of its kind in the hardware. */
static void test_faults(void)
{
    static const struct {
        const char *file, *old, *replacement, *reason;
    } faults[] = {
        {"weft_source.v", "{LINKS{tx_data}}", "{LINKS{tx_data ^ {sending, 69'd0}}}", "is wrong"},
        {"weft_source.v", "{LINKS{tx_data}}", "{LINKS{tx_data ^ {!sending, 69'd0}}}",
         "nobody sent"},
        {"weft_source.v", "{LINKS{tx_data}}", "{LINKS{1'bx, tx_data[68:0]}}", "unknown bits"},
        {"weft_source.v", "{LINKS{tx_last}}", "{LINKS{1'b1}}", "with a wrong length"},
        {"weft_sink.v", "= fronts;", "= rx_ready ? fronts : ~fronts;",
         "changed before it was taken"},
        {"weft_source.v", "tx_ready = |choice", "tx_ready = 1'bz && |choice", "is unknown"},
    };
    for (size_t i = 0; i < G_N_ELEMENTS(faults); i++) {
        write_rtl("'mesh(2)' --vcs 1 --buffer 2 --flit-bits 70");
        edit_rtl(faults[i].file, faults[i].old, faults[i].replacement);
        assert_bench_fails(run_bench(NULL), faults[i].reason);
    }
}

static void test_trace_files(void)
{
#define HEADER "cycle,source,destination,flits\n"
    static const char *const refused[][2] = {
        {"source,destination,cycle,flits\n0,1,0,1\n", "line 1 of the trace must be cycle,"},
        {"", "line 1 "},
        {HEADER, "no packets"},
        {HEADER "0,0,1,1\n0,0,1\n", "line 3 of the trace must be four whole numbers"},
        {HEADER "0,0,1,1,1\n", "four whole numbers"},
        {HEADER "1.5,0,1,1\n", "four whole numbers"},
        {HEADER "1 000,0,1,1\n", "four whole numbers"},
        {HEADER "4294967296,0,1,1\n", "below 2^31"},
        {HEADER "0,0,2,1\n", "no pair"},
        {HEADER "0,0,1,0\n", "no flits"},
        {HEADER "0,0,1,1\n0,0,1,1\n0,0,1,1\n", "widen the flits"},
    };
    write_rtl("'mesh(2)' --vcs 1 --flit-bits 2");
    /* Through two routers, four flits take 5 * 2 + 5 cycles. */
    scratch_file("t.csv", "\xef\xbb\xbf\"cycle\", source,destination,flits\r\n"
                          "90, 1,0,1\r\n\r\n\"3\",0,1,4");
    const char *printed = run_bench("+trace=t.csv");
    assert_contains(printed, "created,delivered\n1,0,1,4,3,18\n0,1,0,1,90,102\n");
    assert_bench_passes(printed);
    for (size_t i = 0; i < G_N_ELEMENTS(refused); i++) {
        scratch_file("t.csv", refused[i][0]);
        assert_bench_fails(rerun_bench("+trace=t.csv"), refused[i][1]);
    }
    assert_bench_fails(rerun_bench("+trace=absent.csv"), "cannot be opened");
    assert_bench_fails(rerun_bench("+rounds=0"), "+rounds");
}

static const struct race {
    const char *name, *line;
    unsigned endpoints;
} races[] = {
    {"mesh", "'mesh(3, 2)' --vcs 2 --buffer 4", 6},
    {"mesh-one-vc", "'mesh(3)' --vcs 1 --buffer 1", 3},
    {"ring", "'ring(4)' --vcs 3 --buffer 3", 4},
    {"crossbar", "'crossbar(4)' --vcs 4 --buffer 8", 4},
    {"long-cables", "uneven.weft --technology ideal --vcs 2 --buffer 16", 4},
    {"buffers-by-channel", "uneven.weft --technology ideal --vcs 1", 4},
    {"slow-links", "slow.weft --technology chip --clock 1.5GHz --vcs 3 --buffer 2", 4},
    {"chiplets", "chiplets.weft --clock 1GHz --vcs 1", 8},
};

static void test_same_cycles(const void *data)
{
    const struct race *race = data;
    write_networks();
    struct agreement agreement = compare_with_simulator(race->line, race->endpoints, 60, 0.8);
    g_assert_cmpuint(agreement.differing, ==, 0);
    g_assert_cmpuint(agreement.delayed, >, agreement.packets / 4);
}

static bool exists(const char *name)
{
    return g_file_test(scratch_path(name), G_FILE_TEST_EXISTS);
}

static void test_folder_reused(void)
{
    write_rtl("'mesh(2, 2)' --barrier" SMALL);
    const char *own = scratch_file("rtl/weft_mine.v", "// mine\n");
    const char *edited = scratch_file("rtl/weft_input_vc.v", "// edited\n");
    g_assert_cmpint(WEFT("rtl", "mesh(2, 2)", "--flit-bits=1", "-o", "rtl").status, ==, 2);
    g_assert_true(exists("rtl/weft_router.v") && exists("rtl/weft_barrier.h"));
    WEFT_JSON(0, "rtl", "mesh(2, 2)", "--router=fully-buffered", "--vcs=1", "-o", "rtl");
    g_assert_false(exists("rtl/weft_router.v") || exists("rtl/weft_barrier.h"));
    g_assert_cmpstr(file_text(own), ==, "// mine\n");
    g_assert_cmpstr(file_text(edited), ==, "// edited\n");
    assert_lint_clean(NULL);
}

static void test_idle_options(void)
{
    assert_contains(WEFT("rtl", "mesh(2, 2)", "--ejection=3", "-o", "rtl").err, "--groups");
    assert_contains(WEFT("gates", "crossbar(4)", "--router=shuffle", "--routing=table").err,
                    "no routing circuit");
    assert_contains(WEFT("rtl", "mesh(2, 2)", "--synthesize", "--barrier", "-o", "rtl").err,
                    "does not go with");
}

static void test_size_limit(void)
{
    struct outcome outcome =
        WEFT("rtl", "mesh(2, 2)", "--buffer", "1000000", "--flit-bits", "4096", "-o", "rtl");
    assert_exits(outcome, 2, "the limit is 2^31");
    write_networks();
    assert_rtl_refused(WEFT("rtl", "slowest.weft", "--clock", "2000GHz", "-o", "rtl"), 2,
                       "25600 cycles for each flit");
}

int main(int count, char **words)
{
    test_init(&count, &words);
    for (size_t i = 0; i < G_N_ELEMENTS(designs); i++) {
        g_autofree char *path = g_strconcat("/rtl/bench/", designs[i].name, NULL);
        g_test_add_data_func(path, &designs[i], test_design);
    }
    g_test_add_func("/rtl/one-router", test_one_router);
    g_test_add_func("/rtl/corrupted-table", test_corrupted_table);
    g_test_add_func("/rtl/folder-reused", test_folder_reused);
    g_test_add_func("/rtl/idle-options", test_idle_options);
    g_test_add_func("/rtl/deadlock", test_deadlock);
    g_test_add_func("/rtl/faults", test_faults);
    g_test_add_func("/rtl/trace-files", test_trace_files);
    for (size_t i = 0; i < G_N_ELEMENTS(races); i++) {
        g_autofree char *path = g_strconcat("/rtl/same-cycles/", races[i].name, NULL);
        g_test_add_data_func(path, &races[i], test_same_cycles);
    }
    g_test_add_func("/rtl/size-limit", test_size_limit);
    return g_test_run();
}
