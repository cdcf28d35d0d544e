/* The estimate of routing circuits beside what Yosys makes of them. Prints the tables in
 * docs/performance.md. Arguments, if any, are networks to measure instead. */
#include "hardware/circuits/routing_circuit.h"
#include "hardware/circuits/routing_rows.h"
#include "hardware/gates/gates.h"
#include "hardware/gates/synthesis.h"
#include "measure.h"

#include <glib/gstdio.h>

static const char *const networks[] = {
    /* Those that the constants were fitted to. */
    "mesh(4, 4)", "mesh(6, 5)", "mesh(16, 16)", "torus(4, 4)", "torus(5, 5)", "torus(8, 8)",
    "fat_tree(4, 3)", "fat_tree(6, 3)", "mdce(2)", "mdce(4)", "hmdce(2, 2)", "jellyfish(64, 4, 1)",
    "mdce(3)",
    /* Those that were left out. */
    "mesh(8, 8)", "torus(6, 4)", "fat_tree(8, 2)", "jellyfish(40, 4, 2)", "hmdce(3, 2, 1, 0)",
    "mdce(3, 1, 0)", NULL};

/* A router's copies side by side, each with inputs and outputs of its own. */
static void write_copies(const struct circuit *circuit, uint32_t vertex, FILE *stream)
{
    g_autoptr(compiled_route) compiled = NULL;
    assert_ok(choose_routing_form(circuit, &compiled, &error));
    assert_ok(routing_circuits_write(circuit, compiled, vertex, stream, &error));
    uint32_t copies = circuit_copies(circuit->network, vertex);
    unsigned widths[] = {circuit->address_bits, index_bits(circuit->spec.classes),
                         index_bits(circuit_outputs(circuit->network, vertex)),
                         index_bits(circuit->spec.classes)};
    fputs("module top(", stream);
    for (unsigned w = 0; w < 4; w++)
        fprintf(stream, "%s [%u:0] w%u%s", w < 2 ? "input" : "output", copies * widths[w] - 1, w,
                w < 3 ? ", " : ");\n");
    for (uint32_t i = 0; i < copies; i++) {
        char name[16], slices[4][32];
        g_snprintf(name, sizeof name, "r%u", i);
        for (unsigned w = 0; w < 4; w++)
            g_snprintf(slices[w], sizeof slices[w], "w%u[%u +: %u]", w, i * widths[w], widths[w]);
        struct routing_wires wires = {name, slices[0], slices[1], slices[2], slices[3]};
        routing_circuit_instantiate(compiled, vertex,
                                    circuit_copy_port(circuit->network, vertex, i), &wires, stream);
    }
    fputs("endmodule\n", stream);
}

static void measure_form(synthesiser *tool, const weft_table *table, uint32_t vertex,
                         const char *form, double gates, double delay_ns)
{
    weft_hardware_options options = WEFT_HARDWARE_OPTIONS_INIT;
    options.routing = form;
    struct circuit circuit;
    assert_ok(circuit_init(&circuit, table, &options, &error));
    g_autofree char *folder = synthesiser_new_path(tool);
    g_autofree char *path = g_build_filename(folder, "top.v", NULL);
    g_assert_cmpint(g_mkdir(folder, 0700), ==, 0);
    FILE *stream = fopen(path, "w");
    write_copies(&circuit, vertex, stream);
    fclose(stream);
    struct synthesis made;
    assert_ok(synthesise(tool, &(struct synthesis_job){folder, "top"}, &made, &error));
    printf(" %.0f (%+.0f%%) | %.2f (%+.0f%%) |", made.gates, 100 * (gates / made.gates - 1),
           made.delay_ns, 100 * (delay_ns / made.delay_ns - 1));
}

/* A router from within the network, where it has all its ports. */
static uint32_t typical_router(const weft_network *network)
{
    uint32_t count = network->vertex_count, best = count;
    for (uint32_t i = 0; i < count; i++) {
        uint32_t v = (count * 5 / 8 + i) % count;
        if (is_router(network, v) &&
            (best == count || in_degree(network, v) > in_degree(network, best)))
            best = v;
    }
    return best;
}

static void measure_network(synthesiser *tool, const char *name)
{
    g_autoptr(weft_network) network = open_network(name);
    g_autoptr(weft_table) table = NULL;
    assert_ok(weft_route(network, NULL, &table, &error));
    uint32_t vertex = typical_router(network);
    weft_routing_logic logic;
    assert_ok(price_vertex_routing(table, vertex, &logic, &error));
    printf("| `%s` | %u |", name, network->endpoint_limit);
    measure_form(tool, table, vertex, "table", logic.table_gates, logic.table_delay_ns);
    if (logic.not_compiled)
        printf(" | |");
    else
        measure_form(tool, table, vertex, "compiled", logic.compiled_gates,
                     logic.compiled_delay_ns);
    printf("\n");
    fflush(stdout);
}

int main(int count, char **words)
{
    g_autoptr(synthesiser) tool = NULL;
    assert_ok(synthesiser_create(NULL, NULL, &tool, &error));
    printf("| Network | Endpoints | Table, gates | ns | Compiled, gates | ns |\n"
           "|---|---|---|---|---|---|\n");
    for (const char *const *name = count > 1 ? (const char *const *)words + 1 : networks; *name;
         name++)
        measure_network(tool, *name);
    return 0;
}
