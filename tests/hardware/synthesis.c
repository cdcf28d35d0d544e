/* The gate model against Yosys, on small designs that it was not fitted to. */
#include "hardware/gates/gates.h"
#include "routing/table.h"
#include "support/support.h"
#include "tests/hardware/cells.h"

#include <glib/gstdio.h>

static void assert_near(double estimated, double measured, double tolerance)
{
    g_assert_cmpfloat_with_epsilon(estimated / measured, 1, tolerance);
}

static void test_whole_network(void)
{
    if (lacks_default_cells())
        return;
    g_autoptr(weft_network) network = open_network("crossbar(3)");
    g_autoptr(weft_table) table = NULL;
    assert_ok(weft_route(network, NULL, &table, &error));
    weft_hardware_options options = WEFT_HARDWARE_OPTIONS_INIT;
    options.vcs = 1;
    options.buffer_flits = 2;
    options.flit_bits = 16;
    g_autoptr(weft_gates) gates = NULL;
    assert_ok(weft_estimate_gates(table, &options, &gates, &error));
    g_autoptr(synthesiser) tool = NULL;
    assert_ok(synthesiser_create(NULL, NULL, &tool, &error));
    struct synthesis_job job = {.buffer_bits = gates->buffer_bits};
    struct synthesis measured;
    assert_ok(measure_hardware(tool, table, &options, WEFT_NONE, job, &measured, &error));
    assert_near(gates->network_gates, measured.gates, 0.1);
    assert_near(gates->delay_ns, measured.delay_ns, 0.2);
}

/* The default library with a flip-flop of twice the area, and no INVX1, under an awkward name. */
static const char *other_library(void)
{
    g_autoptr(GString) cells = g_string_new(file_text(DEFAULT_LIBERTY));
    g_assert_cmpuint(g_string_replace(cells, "area : 96;", "area : 192;", 0), >, 0);
    g_assert_cmpuint(g_string_replace(cells, "INVX1", "FLIP", 0), >, 0);
    return scratch_file("it's \"new\"; really.lib", cells->str);
}

static void test_refit_to_another_library(void)
{
    if (lacks_default_cells())
        return;
    const char *scratch = scratch_path("temporary");
    g_assert_cmpint(g_mkdir(scratch, 0700), ==, 0);
    g_autofree char *setting = g_strconcat("TMPDIR=", scratch, NULL);
    outcome_json(RUN("env", setting, g_getenv("WEFT_PROGRAM"), "calibrate", "--quick", "--liberty",
                     other_library(), "-o", "model.json", "--json"),
                 0);
    g_assert_cmpint(g_rmdir(scratch), ==, 0);
    g_assert_cmpfloat(number_at(file_json(scratch_path("model.json")), "flip_flop_gates"), ==, 8);

#define DESIGN "crossbar(3)", "--vcs=1", "--buffer=3", "--flit-bits=6"
    json_t *report = WEFT_JSON(0, "gates", DESIGN, "--model=model.json", "--synthesize");
    json_t *kind = json_at(report, "routers.0");
    double gates = number_at(kind, "measured.gates");
    assert_near(number_at(kind, "router_gates"), gates, 0.1);
    assert_near(number_at(kind, "delay_ns"), number_at(kind, "measured.delay_ns"), 0.2);
    g_assert_cmpfloat(number_at(WEFT_JSON(0, "gates", DESIGN), "routers.0.router_gates"), <,
                      0.8 * gates);
    g_assert_cmpfloat(number_at(kind, "measured.flip_flops"), >, 3 * 3 * 7);
    /* Each data bit passes a table in its buffer, or one in the crossbar. */
    g_assert_cmpfloat(number_at(kind, "measured.luts"), >, 3 * 6);
    g_assert_cmpfloat(number_at(kind, "measured.luts"), <, gates / 2);
}

#define AXES "index_1(\"0.01, 0.1, 1\"); index_2(\"0.001, 0.1, 1\");\n"
#define TABLE "(t) { " AXES "values(\"0.1, 0.2, 1.1\", \"0.2, 0.3, 1.2\", \"0.3, 0.4, 1.3\"); }\n"
#define INPUT(pin) "pin(" pin ") { direction: input; capacitance: 0.01; }\n"
#define ARC(pin, sense)                                                                            \
    "timing() { related_pin: \"" pin "\"; timing_sense: " sense "_unate;\n"                        \
    "cell_rise" TABLE "cell_fall" TABLE "rise_transition" TABLE "fall_transition" TABLE "}\n"

/* This needs no package of cells, and its inverter's name has to be found out from Yosys. */
static const char *own_library(void)
{
    /* clang-format off */
    return scratch_file("own.lib",
        "library(own) { time_unit: \"1ns\"; capacitive_load_unit(1, pf);\n"
        "lu_table_template(t) { variable_1: input_net_transition;\n"
        "  variable_2: total_output_net_capacitance; " AXES "}\n"
        "cell(SAME) { area: 3;\n" INPUT("A")
        "  pin(Y) { direction: output; function: \"A\";\n" ARC("A", "positive") "} }\n"
        "cell(FLIP) { area: 1;\n" INPUT("A")
        "  pin(Y) { direction: output; function: \"!A\";\n" ARC("A", "negative") "} }\n"
        "cell(BOTH) { area: 2;\n" INPUT("A") INPUT("B")
        "  pin(Y) { direction: output; function: \"!(A*B)\";\n"
        ARC("A", "negative") ARC("B", "negative") "} }\n"
        "cell(HOLD) { area: 10; ff(S, T) { clocked_on: \"C\"; next_state: \"D\"; }\n"
        INPUT("C") INPUT("D") "  pin(Q) { direction: output; function: \"S\"; } }\n}\n");
    /* clang-format on */
}

static void test_own_library(void)
{
    scratch_file("a.v", "module a(input c, d, e, output reg q);\n"
                        "always @(posedge c) q <= ~(d & e); endmodule\n");
    g_autoptr(synthesiser) tool = NULL;
    assert_ok(synthesiser_create(own_library(), NULL, &tool, &error));
    struct synthesis_job job = {scratch_path("."), "a", .buffer_bits = 1};
    struct synthesis measured;
    assert_ok(synthesise(tool, &job, &measured, &error));
    g_assert_cmpfloat(synthesiser_flip_flop_gates(tool), ==, 5);
    g_assert_cmpfloat(measured.gates, ==, 1 + 5);
    g_assert_cmpfloat(measured.delay_ns, >, 0);
}

static void test_liberty_option(void)
{
#define SMALL "crossbar(2)", "--vcs=1", "--buffer=2", "--flit-bits=2", "--liberty", own_library()
    json_t *by_gates = WEFT_JSON(0, "gates", SMALL, "--synthesize");
    json_t *by_rtl = WEFT_JSON(0, "rtl", SMALL, "--synthesize", "-o", "rtl");
    g_assert_cmpfloat(number_at(by_rtl, "gates.routers.0.measured.gates"), ==,
                      number_at(by_gates, "routers.0.measured.gates"));
    assert_exits(WEFT("gates", SMALL), 2, "--liberty goes with --synthesize");
    assert_exits(WEFT("rtl", SMALL, "-o", "rtl"), 2, "--liberty goes with --synthesize");
}

/* Nothing reads `lost`, so Yosys removes it. */
static void test_lost_buffers_are_noticed(void)
{
    if (lacks_default_cells())
        return;
    scratch_file("a.v", "module a(input c, d, output reg q); reg lost;\n"
                        "always @(posedge c) begin q <= d; lost <= q; end endmodule\n");
    g_autoptr(synthesiser) tool = NULL;
    assert_ok(synthesiser_create(NULL, NULL, &tool, &error));
    struct synthesis_job job = {scratch_path("."), "a", .buffer_bits = 2};
    struct synthesis measured;
    assert_fails(synthesise(tool, &job, &measured, &error), WEFT_SYSTEM, "left 1 flip-flops");
}

static void test_without_yosys(void)
{
    if (lacks_default_cells())
        return;
    const char *weft = g_getenv("WEFT_PROGRAM");
    g_assert_cmpint(RUN("env", "PATH=/nowhere", weft, "gates", "ring(3)").status, ==, 0);
    struct outcome outcome = RUN("env", "PATH=/nowhere", weft, "gates", "ring(3)", "--synthesize");
    assert_exits(outcome, 3, "install the package yosys");
}

static void assert_model_refused(const char *text, const char *message)
{
    scratch_file("bad.json", text);
    struct outcome outcome = WEFT("gates", "ring(3)", "--model", "bad.json");
    assert_exits(outcome, 2, message);
}

/* A file of version 1 must stay readable. With no logic, only the flip-flops are left. */
static void test_model_files(void)
{
    static const char model[] =
        "{\"format\": \"weft-gate-model\",\n\"version\": 1, \"liberty\": null,\n"
        "\"flip_flop_gates\": 1, \"storage_logic\": 0, \"datapath_logic\": 0,\n"
        "\"control_logic\": 0, \"fixed_ns\": 7, \"port_ns\": 0, \"vc_ns\": 0, \"buffer_ns\": 0,\n"
        "\"least_ports\": 3, \"most_ports\": 3, \"least_vcs\": 1, \"most_vcs\": 4,\n"
        "\"least_buffer\": 2, \"most_buffer\": 8, \"least_flit_bits\": 8, \"most_flit_bits\": 64}";
    json_t *report = WEFT_JSON(0, "gates", "ring(3)", "--model", scratch_file("m.json", model));
    assert_near(number_at(report, "parts.buffers"), number_at(report, "buffer_bits"), 0.1);
    g_assert_cmpfloat(number_at(report, "delay_ns"), ==, 7);

    static const char *const faults[][3] = {
        {"\"version\": 1", "\"version\": 2", "bad.json:2:1: \"version\" is later"},
        {"gate-model", "network", "bad.json:1:2: \"format\""},
        {"gates\": 1", "gates\": -1", "bad.json:3:1: \"flip_flop_gates\" must be"},
        {"\"vc_ns\": 0, ", "", "\"vc_ns\" must be"},
        {"64}", "64", "bad.json:6:"},
    };
    for (size_t i = 0; i < G_N_ELEMENTS(faults); i++) {
        g_autoptr(GString) text = g_string_new(model);
        g_string_replace(text, faults[i][0], faults[i][1], 1);
        assert_model_refused(text->str, faults[i][2]);
    }
    struct outcome outcome = WEFT("calibrate", "--liberty", "m.json", "-o", "out.json");
    assert_exits(outcome, 2, "m.json: not a Liberty library");
}

int main(int count, char **words)
{
    test_init(&count, &words);
    g_test_add_func("/synthesis/whole-network", test_whole_network);
    g_test_add_func("/synthesis/refit-to-another-library", test_refit_to_another_library);
    g_test_add_func("/synthesis/own-library", test_own_library);
    g_test_add_func("/synthesis/liberty-option", test_liberty_option);
    g_test_add_func("/synthesis/lost-buffers-are-noticed", test_lost_buffers_are_noticed);
    g_test_add_func("/synthesis/without-yosys", test_without_yosys);
    g_test_add_func("/synthesis/model-files", test_model_files);
    return g_test_run();
}
