/* The gate model against Yosys, on designs that it was not fitted to: the tables of errors in
 * docs/performance.md. Names as arguments choose among "routers", "networks", "designs", "barrier"
 * and "fit". */
#include "hardware/gates/gates.h"
#include "routing/table.h"
#include "tests/bench/measure.h"

#include <glib/gstdio.h>
#include <math.h>

struct trial {
    const char *call;
    size_t vcs, buffer_flits, flit_bits;
};

/* Of each network, the router with the most ports. */
static const struct trial routers[] = {
    {"crossbar(3)", 2, 16, 16}, {"crossbar(3)", 3, 2, 128},
    {"crossbar(4)", 1, 5, 96},  {"mesh(4, 4)", 1, 4, 32},
    {"mesh(4, 4)", 2, 4, 32},   {"torus(4, 4)", 4, 3, 16},
    {"crossbar(6)", 1, 12, 16}, {"mesh(3, 3, 3)", 3, 2, 20},
    {"fat_tree(8)", 2, 3, 24},  {"crossbar(12)", 2, 2, 16},
    {"crossbar(16)", 1, 4, 16}, {"crossbar(4)", 4, 8, 64},
    {"crossbar(16)", 2, 2, 32}, {0},
};

static const struct trial networks[] = {
    {"crossbar(3)", 1, 2, 16}, {"crossbar(4)", 2, 4, 32},     {"crossbar(8)", 1, 4, 32},
    {"mesh(2, 2)", 1, 4, 32},  {"mesh(2, 2)", 2, 2, 16},      {"ring(5)", 2, 2, 16},
    {"mesh(3, 3)", 1, 2, 16},  {"kary_tree(2, 2)", 1, 3, 24}, {0},
};

static bool measure_design(synthesiser *tool, const struct trial *design, bool whole)
{
    g_autoptr(weft_network) network = open_network(design->call);
    g_autoptr(weft_table) table = NULL;
    assert_ok(weft_route(network, NULL, &table, &error));
    weft_hardware_options options = WEFT_HARDWARE_OPTIONS_INIT;
    options.vcs = design->vcs;
    options.buffer_flits = design->buffer_flits;
    options.flit_bits = design->flit_bits;
    g_autoptr(weft_gates) gates = NULL;
    assert_ok(weft_estimate_gates(table, &options, &gates, &error));
    const weft_router_kind *kind = gates->kinds[0];
    struct synthesis_job job = {.buffer_bits = whole ? gates->buffer_bits : kind->buffer_bits};
    struct synthesis measured;
    assert_ok(measure_hardware(tool, table, &options, whole ? WEFT_NONE : kind->vertex, job,
                               &measured, &error));
    double area = whole ? gates->network_gates : kind->router_gates;
    double delay = whole ? gates->delay_ns : kind->delay_ns;
    double area_error = area / measured.gates - 1, delay_error = delay / measured.delay_ns - 1;
    printf("| `%s` | %u | %zu | %zu | %zu | %.0f | %.0f | %+.1f%% | %.2f | %.2f | %+.1f%% |\n",
           design->call, kind->ports, design->vcs, design->buffer_flits, design->flit_bits,
           measured.gates, area, 100 * area_error, measured.delay_ns, delay, 100 * delay_error);
    fflush(stdout);
    return fabs(area_error) <= 0.1 && fabs(delay_error) <= 0.2;
}

static bool measure_designs(const struct trial *designs, bool whole)
{
    g_autoptr(synthesiser) tool = NULL;
    assert_ok(synthesiser_create(NULL, NULL, &tool, &error));
    printf("\n| %s | Ports | VCs | Buffer | Bits | Yosys gates | Estimate | Error | Yosys ns "
           "| Estimate | Error |\n|---|---|---|---|---|---|---|---|---|---|---|\n",
           whole ? "Whole network" : "Router of");
    bool within = true;
    for (; designs->call; designs++)
        within &= measure_design(tool, designs, whole);
    return within;
}

/* These borrow the input-queued router's constants. */
static void measure_other_designs(void)
{
    static const char *const rows[][3] = {
        {"crossbar(3)", "fully-buffered", "--vcs 1 --buffer 2 --queue 2 --flit-bits 16"},
        {"crossbar(3)", "fully-buffered", "--vcs 2 --buffer 4 --queue 2 --flit-bits 16"},
        {"crossbar(4)", "fully-buffered", "--vcs 1 --buffer 4 --queue 4 --flit-bits 24"},
        {"crossbar(3)", "fully-buffered", "--vcs 3 --buffer 2 --queue 3 --flit-bits 16"},
        {"crossbar(5)", "fully-buffered", "--vcs 2 --buffer 2 --queue 2 --flit-bits 16"},
        {"ring(6)", "fully-buffered", "--vcs 2 --buffer 3 --queue 2 --flit-bits 32"},
        {"crossbar(4)", "shuffle", "--senders 2 --queue 2 --flit-bits 16"},
        {"crossbar(4)", "shuffle", "--senders 4 --queue 4 --flit-bits 16"},
        {"crossbar(3)", "shuffle", "--senders 3 --queue 3 --flit-bits 24"},
        {"crossbar(8)", "shuffle", "--senders 8 --queue 0 --flit-bits 16"},
    };
    puts("\n| Network | `--router` | Options | Yosys gates | Error | Yosys ns | Error |\n"
         "|---|---|---|---|---|---|---|");
    for (size_t i = 0; i < G_N_ELEMENTS(rows); i++) {
        g_autofree char *line = g_strjoin(" ", "gates", rows[i][0], "--synthesize --router",
                                          rows[i][1], rows[i][2], NULL);
        g_auto(GStrv) words = g_strsplit(line, " ", -1);
        g_autoptr(json_t) result = measure_weft(&(struct run){0}, (const char *const *)words);
        json_t *kind = json_at(result, "routers.0");
        double gates = number_at(kind, "measured.gates"), ns = number_at(kind, "measured.delay_ns");
        printf("| `%s` | `%s` | `%s` | %.0f | %+.1f%% | %.2f | %+.1f%% |\n", rows[i][0], rows[i][1],
               rows[i][2], gates, 100 * (number_at(kind, "router_gates") / gates - 1), ns,
               100 * (number_at(kind, "delay_ns") / ns - 1));
    }
}

static void measure_barrier_units(void)
{
    static const unsigned sizes[] = {3, 5, 8, 16, 36};
    g_autoptr(synthesiser) tool = NULL;
    assert_ok(synthesiser_create(NULL, NULL, &tool, &error));
    g_autofree char *stock = NULL,
                    *source = g_build_filename(g_getenv("WEFT_SOURCE"),
                                               "lib/hardware/rtl/weft_barrier_unit.v", NULL);
    g_assert_true(g_file_get_contents(source, &stock, NULL, NULL));
    puts("\n| Ports | Yosys gates | Estimate | Error | Yosys ns |\n|---|---|---|---|---|");
    for (size_t i = 0; i < G_N_ELEMENTS(sizes); i++) {
        g_autofree char *folder = synthesiser_new_path(tool);
        g_autofree char *path = g_build_filename(folder, "unit.v", NULL);
        g_autofree char *size = g_strdup_printf("parameter PORTS = %u", sizes[i]);
        g_autoptr(GString) text = g_string_new(stock);
        g_assert_cmpuint(g_string_replace(text, "parameter PORTS = 5", size, 0), ==, 1);
        g_assert_true(g_mkdir(folder, 0700) == 0 && g_file_set_contents(path, text->str, -1, NULL));
        struct synthesis measured;
        assert_ok(synthesise(tool, (&(struct synthesis_job){folder, "weft_barrier_unit"}),
                             &measured, &error));
        double estimate =
            barrier_area(&(struct router_sizes){.inputs = sizes[i], .outputs = sizes[i]}).gates;
        printf("| %u | %.0f | %.0f | %+.1f%% | %.2f |\n", sizes[i], measured.gates, estimate,
               100 * (estimate / measured.gates - 1), measured.delay_ns);
    }
}

/* Any change to the Verilog moves ABC's results a little, so the models are compared by what they
 * predict for the routers of the fit. */
static bool check_fit(void)
{
    g_autoptr(weft_gate_model) model = NULL;
    assert_ok(weft_gate_model_fit(NULL, &model, &error));
    assert_ok(weft_gate_model_write(model, stdout, &error));
    double area = 0, delay = 0;
    const weft_gate_sample *sample;
    for (size_t i = 0; (sample = weft_gate_model_sample(model, i)); i++) {
        g_autofree char *call = g_strdup_printf("crossbar(%u)", sample->ports);
        g_autoptr(weft_network) network = open_network(call);
        g_autoptr(weft_table) table = NULL;
        assert_ok(weft_route(network, NULL, &table, &error));
        weft_hardware_options options = WEFT_HARDWARE_OPTIONS_INIT;
        options.vcs = sample->vcs;
        options.buffer_flits = sample->buffer_flits;
        options.flit_bits = sample->flit_bits;
        g_autoptr(weft_gates) gates = NULL;
        assert_ok(weft_estimate_gates(table, &options, &gates, &error));
        const weft_router_kind *kind = gates->kinds[0];
        area = fmax(area, fabs((double)kind->router_gates / sample->estimated_gates - 1));
        delay = fmax(delay, fabs(kind->delay_ns / sample->estimated_ns - 1));
    }
    printf(
        "The built-in model differs from this one by up to %.1f%% in gates and %.1f%% in delay\n",
        100 * area, 100 * delay);
    return area <= 0.02 && delay <= 0.05;
}

static bool wanted(int count, char **words, const char *name)
{
    return count < 2 || g_strv_contains((const char *const *)words + 1, name);
}

int main(int count, char **words)
{
    bool good = true;
    if (wanted(count, words, "networks"))
        good &= measure_designs(networks, true);
    if (wanted(count, words, "routers"))
        good &= measure_designs(routers, false);
    if (wanted(count, words, "designs"))
        measure_other_designs();
    if (wanted(count, words, "barrier"))
        measure_barrier_units();
    if (wanted(count, words, "fit"))
        good &= check_fit();
    return !good;
}
