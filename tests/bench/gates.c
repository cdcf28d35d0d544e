/* The gate model against Yosys, on designs that it was not fitted to: the table of errors in
 * docs/performance.md. Names as arguments choose among "routers", "networks" and "fit". */
#include "hardware/gates/gates.h"
#include "hardware/gates/measure.h"
#include "routing/table.h"
#include "tests/bench/measure.h"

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
    if (wanted(count, words, "fit"))
        good &= check_fit();
    return !good;
}
