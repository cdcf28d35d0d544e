/* AXI-Stream ports, and ports for requests and replies, in Verilog. */
#include "tests/hardware/icarus.h"

#include <string.h>

#define AXI " --port axi-stream --buffer 2 --flit-bits 8"
#define READS " --protocol request-reply --buffer 2 --flit-bits 8"

static void write_soc(void)
{
    scratch_file("soc.weft", "cable slow { bandwidth = 5 Gb/s }\n"
                             "network soc() {\n"
                             "    switch r[2]\n"
                             "    host cpu[2] { role = requester }\n"
                             "    host mem { role = responder }\n"
                             "    host dma\n"
                             "    r[0] -- r[1]; cpu[0] -- r[0]; cpu[1] -- r[1]; mem -- r[0]\n"
                             "    dma -- r[1] : slow\n"
                             "}\n");
}

static const struct design {
    const char *name, *line, *printed;
    bool lint;
} designs[] = {
    {"ring", "'ring(4)' --vcs 2" AXI, "32 packets were delivered"},
    {"planes", "'crossbar(3)' --vcs 3" AXI, "2 with a bad address"},
    {"damaged", "'mesh(2, 2)' --fail 'n[1,0]' --vcs 1 --router fully-buffered" AXI, "18 packets",
     true},
    {"two-links", "twice.weft --vcs 2 --clock 1GHz" AXI, "4 packets"},
    {"replies", "'ring(4)' --vcs 4" READS, "64 packets"},
    {"framed-replies", "soc.weft --vcs 4 --clock 1GHz --port axi-stream" READS, "24 packets", true},
};

static void test_design(const void *data)
{
    const struct design *design = data;
    scratch_file("twice.weft", "cable slow { bandwidth = 3 Gb/s }\n"
                               "network twice() { host h[2]; switch s[2]\n"
                               "for i in 0..<2, j in 0..<2 { h[i] -- s[j] : slow } }");
    write_soc();
    write_rtl(design->line);
    const char *printed = run_bench("+rounds=2");
    assert_bench_passes(printed);
    assert_contains(printed, design->printed);
    if (design->lint)
        assert_lint_clean(NULL);
}

static void test_faults(void)
{
    static const struct {
        const char *file, *old, *replacement, *reason;
    } faults[] = {
        /* A pair's frames take any VC. */
        {"weft_source.v", "route_next_class == CLASS[CLASS_BITS-1:0]", "1", "out of order"},
        {"weft_packet_sink.v", "(|taken && rx_last)", "|taken", "received"},
        {"weft_framer.v", "error || !is_routed", "0", "error flag"},
        {"weft_framer.v", "DESTINATIONS[tdest]", "1", "deadlock"},
        {"weft_deframer.v", "started && rx_valid", "started && rx_valid && tready", "deadlock"},
    };
    for (size_t i = 0; i < G_N_ELEMENTS(faults); i++) {
        write_rtl("'crossbar(3)' --vcs 2" AXI);
        edit_rtl(faults[i].file, faults[i].old, faults[i].replacement);
        assert_bench_fails(run_bench("+rounds=6"), faults[i].reason);
    }
}

static void test_outstanding(void)
{
    write_soc();
    write_rtl("soc.weft --vcs 2 --protocol request-reply --buffer 8 --flit-bits 8 --clock 500MHz");
    const char *printed = run_bench("+rounds=16");
    assert_bench_passes(printed);
    assert_contains(printed, "up to 16 requests");
    const char *named = file_text(scratch_path("rtl/weft_named_network.v"));
    assert_contains(named, "mem_reply_tx_valid");
    g_assert_null(strstr(named, "mem_tx_valid"));
}

/* A reply that waits behind its endpoint's own request closes a cycle. */
static void test_replies_held_up(void)
{
    write_rtl("'mesh(2)' --vcs 2" READS);
    assert_bench_passes(run_bench("+rounds=16"));
    edit_rtl("weft_dual_source.v", "!(wants[0] && replied)", "!tx_valid[0]");
    edit_rtl("weft_dual_source.v", "!(wants[1] && !replied)", "1");
    assert_bench_fails(run_bench("+rounds=16"), "deadlock");
}

static void test_names(void)
{
    scratch_file("names.edges", "\"cpu[0]\" \"cpu.0\"\n\"cpu.0\" 7\n7 \"*/ `\"\n");
    write_rtl("names.edges --barrier --vcs 1" AXI);
    const char *named = file_text(scratch_path("rtl/weft_named_network.v"));
    assert_contains(named, "input  wire [1:0] cpu_0_s_axis_tdest,");
    assert_contains(named, "output wire [1:0] cpu_0_e3_m_axis_tid,");
    assert_contains(named, " e7_s_axis_tvalid,");
    assert_lint_clean(NULL);
    assert_contains(run_verilog("rtl/*.v rtl/test/weft_barrier_tb.v", NULL), "PASS");
    WEFT_JSON(0, "rtl", "mesh(2)", "-o", "rtl");
    g_assert_false(g_file_test(scratch_path("rtl/weft_named_network.v"), G_FILE_TEST_EXISTS));
}

static void test_refusals(void)
{
    static const char *const refused[][3] = {
        {"mesh(2)", "--flit-bits=12", "whole bytes"},
        {"mesh(5, 5)", "--flit-bits=8", "two addresses of 5 bits"},
        {"ring(5)", "--vcs=3", "--vcs 2 or 4"},
        {"crossbar(4)", "--router=shuffle", "the shuffle unit"},
        {"mesh(2)", "--only=n[0]", "lone router"},
    };
    for (size_t i = 0; i < G_N_ELEMENTS(refused); i++)
        assert_rtl_refused(
            WEFT("rtl", refused[i][0], refused[i][1], "--port=axi-stream", "-o", "rtl"), 2,
            refused[i][2]);
    assert_exits(WEFT("gates", "mesh(2)", "--port=axi-stream", "--multicast-groups=1"), 2,
                 "does not go with multicast");
    assert_rtl_refused(
        WEFT("rtl", "mesh(2, 2)", "--protocol=request-reply", "--vcs=1", "-o", "rtl"), 1,
        "give --vcs 2");
}

/* Two routers of two inputs have 4 VCs of 8 flits, each with 8 more bits for tkeep. */
static void test_gates(void)
{
    double bits = number_at(WEFT_JSON(0, "gates", "mesh(2)", "--port=axi-stream"), "buffer_bits");
    g_assert_cmpfloat(bits, ==, 2 * 2 * 4 * 8 * (64 + 8 + 1));
    /* Only one of four endpoints needs queues for both kinds, so the others have half as many. */
    write_soc();
    const char *ports = "parts.endpoint ports";
    double share = number_at(WEFT_JSON(0, "gates", "soc.weft", "--protocol=request-reply"), ports) /
                   number_at(WEFT_JSON(0, "gates", "soc.weft"), ports);
    g_assert_cmpfloat_with_epsilon(share, 5.0 / 8, 0.05);
}

int main(int count, char **words)
{
    test_init(&count, &words);
    for (size_t i = 0; i < G_N_ELEMENTS(designs); i++) {
        g_autofree char *path = g_strconcat("/ports/bench/", designs[i].name, NULL);
        g_test_add_data_func(path, &designs[i], test_design);
    }
    g_test_add_func("/ports/faults", test_faults);
    g_test_add_func("/ports/outstanding", test_outstanding);
    g_test_add_func("/ports/replies-held-up", test_replies_held_up);
    g_test_add_func("/ports/names", test_names);
    g_test_add_func("/ports/refusals", test_refusals);
    g_test_add_func("/ports/gates", test_gates);
    return g_test_run();
}
