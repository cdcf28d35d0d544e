/* Both forms of the routing circuits, run under Icarus and compared with weft_table_lookup(). */
#include "hardware/circuits/routing_circuit.h"
#include "hardware/circuits/routing_rows.h"
#include "tests/support/support.h"

#include <string.h>

enum {
    /* Verilator is slow, so larger subjects are linted only under -m thorough. */
    LINTED_COPIES = 24
};

struct subject {
    const char *network; /* a call, or a description */
    const char *route;
    const char *obstacle; /* part of why it cannot be compiled */
};

static const struct subject subjects[] = {
    {"butterfly(2)"},
    {"ccc(3)"},
    {"crossbar(5)"},
    {"de_bruijn(3, 2)"},
    {"dragonfly(1, 2, 2)"},
    {"dragonfly_plus(1, 3, 2, 1)"},
    {"fat_tree(4, 3)"},
    {"hmdce(2, 2, 1, 0)"},
    {"hypercube(3)", "adaptive"},
    {"hyperx(3, 2, hosts=2)"},
    {"jellyfish(10, 3, 1)", .obstacle = "does not come from a route"},
    {"kary_tree(3, 2)"},
    {"kautz(2, 3)"},
    {"leaf_spine(3, 2, 3)", "destination_digit"},
    {"mdce(3, 1, 0, 2)"},
    {"mdce(2)"},
    {"mesh(3, 5)"},
    {"mesh(3, 2, hosts=3)"},
    {"mesh(3, 3)", "odd_even", "no escape"},
    {"pgft([3, 2], [2, 3], [1, 1])"},
    {"pgft([3, 3], [1, 3], [1, 1])", "any_up", "no escape"},
    {"polar_fly(3, 0)"},
    {"rail_cluster(2, 3, 2, 2)"},
    {"ring(7)"},
    {"slim_fly(3, 0)"},
    {"torus(5, 3)"},
    {"torus(5)", "adaptive"},
    {"twisted_torus(5, 3)"},
    {"twisted_torus(2, 4, 4, along = [1, 2])"},
    /* Rows too long to list, with a stride of three. */
    {"network strided() { node v[2] { port across[3] }\n host h[150]\n"
     "for k in 0..<3 { v[0].across[k] -- v[1].across[k] }\n"
     "switch s[15] { port up }\n for i in 0..<150 { h[i] -- s[i / 10] }\n"
     "for i in 0..<15 { s[i].up -- v[1] }\n"
     "route r(at: v, to: h) { send at[0] ? 4 + to[0] / 10 : across[to[0] % 3] }\n"
     "route r(at: v, to: v) { send across[0] }\n"
     "route r(at: s, to: h) { send up }\n route r(at: s, to: v) { send up } }"},
    /* An array that is no grid, negative numbers and powers, and VCs that Weft has to assign. */
    {"network ragged() { node v[i in 0..<4, i + 1] { port on_[3] }\n"
     "fn next(i, j) = j < i ? v[i, j + 1] : v[(i + 1) % 4, 0]\n"
     "for i in 0..<4, j in 0..<i + 1, k in 0..<3 { v[i, j].on_[k] -> next(i, j).on_[k] }\n"
     "route r(at: v, to: v) { let d = at[0] - 2 * to[0]\n"
     "send on_[(d / 3 + (d ^ to[1]) + 7 / (2 * to[1] - 3) + (d >> 1) + max(d, -2) + "
     "(to[1] + 1) ** at[1] + d % (to[0] + 1) + (1 << to[1])) % 3] } }"},
};

struct bench {
    struct circuit circuit;
    const weft_network *network;
    uint32_t copies, *first_copy; /* by vertex */
    unsigned addresses, classes;  /* all that the wires can hold */
    unsigned *answers;            /* [address][class][copy][output, class] */
    bool *seen;                   /* [class][copy] */
    size_t compared;
};

static void write_probe(struct bench *b, const compiled_route *compiled, FILE *probe, FILE *driver)
{
    unsigned class_bits = index_bits(b->circuit.spec.classes),
             address_bits = b->circuit.address_bits;
    fprintf(probe, "module probe(input [%u:0] address, input [%u:0] in_class);\n", address_bits - 1,
            class_bits - 1);
    fprintf(driver,
            "module driver; reg [%u:0] a; reg [%u:0] c; integer i; probe p(a, c);\n"
            "initial for (i = 0; i < %u; i = i + 1) begin #1 {a, c} = i; #1;\n",
            address_bits - 1, class_bits - 1, b->addresses * b->classes);
    for (uint32_t v = 0; v < b->network->vertex_count; v++) {
        b->first_copy[v] = b->copies;
        for (uint32_t i = 0;
             has_routing_circuit(b->circuit.table, v) && i < circuit_copies(b->network, v); i++) {
            g_autofree char *name = g_strdup_printf("r%u", b->copies++);
            g_autofree char *out = g_strconcat(name, "_unused_out", NULL);
            g_autofree char *class = g_strconcat(name, "_unused_class", NULL);
            fprintf(probe, "wire [%u:0] %s; wire [%u:0] %s;\n",
                    index_bits(circuit_outputs(b->network, v)) - 1, out, class_bits - 1, class);
            struct routing_wires wires = {name, "address", "in_class", out, class};
            routing_circuit_instantiate(compiled, v, circuit_copy_port(b->network, v, i), &wires,
                                        probe);
            fprintf(driver, "$display(\"%%0d %%0d\", p.%s, p.%s);\n", out, class);
        }
    }
    fputs("endmodule\n", probe);
    fputs("end\nendmodule\n", driver);
}

static void run_circuits(struct bench *b)
{
    g_autoptr(compiled_route) compiled = NULL;
    assert_ok(choose_routing_form(&b->circuit, &compiled, &error));
    FILE *probe = fopen(scratch_path("probe.v"), "w"), *driver = fopen(scratch_path("tb.v"), "w");
    assert_ok(routing_circuits_write(&b->circuit, compiled, WEFT_NONE, probe, &error));
    write_probe(b, compiled, probe, driver);
    fclose(probe);
    fclose(driver);
    if (b->copies <= LINTED_COPIES || g_test_thorough())
        g_assert_cmpstr(RUN("verilator", "--lint-only", "-Wall", "probe.v").err, ==, "");
    g_assert_cmpstr(RUN("iverilog", "-g2005", "-o", "tb", "probe.v", "tb.v").err, ==, "");
    const char *text = RUN("vvp", "-n", "tb").out;
    size_t count = (size_t)2 * b->addresses * b->classes * b->copies;
    b->answers = g_new(unsigned, count);
    for (size_t i = 0; i < count; i++, text++) {
        g_assert_true(g_ascii_isdigit(*text)); /* never x, whatever the input */
        for (b->answers[i] = 0; g_ascii_isdigit(*text); text++)
            b->answers[i] = 10 * b->answers[i] + *text - '0';
    }
}

/* Checks the input, and every one that any of the table's alternatives leads to. */
static void follow(struct bench *b, uint32_t vertex, unsigned port, unsigned vc, uint32_t address)
{
    const weft_network *network = b->network;
    const unsigned *answer = NULL;
    if (has_routing_circuit(b->circuit.table, vertex)) {
        uint32_t copy = b->first_copy[vertex];
        while (circuit_copy_port(network, vertex, copy - b->first_copy[vertex]) != port)
            copy++;
        if (b->seen[vc * b->copies + copy])
            return;
        b->seen[vc * b->copies + copy] = true;
        answer = b->answers + 2 * (((size_t)address * b->classes + vc) * b->copies + copy);
        b->compared++;
    }
    if (vertex == network->addresses[address].vertex) {
        g_assert_true(!is_router(network, vertex) || (answer && answer[0] == 0));
        return;
    }
    weft_choice ways[8];
    size_t count = weft_table_lookup(b->circuit.table, vertex, port, vc, address, ways, 8);
    bool has_escape = false, found = !answer;
    for (size_t i = 0; i < count; i++)
        has_escape |= ways[i].escape;
    for (size_t i = 0; i < count; i++) {
        uint32_t c = channel_from_port(network, vertex, ways[i].port);
        found |= answer && ways[i].escape == has_escape && answer[1] == ways[i].vc &&
                 answer[0] == circuit_output_at(network, vertex, ways[i].port);
        if (is_router(network, network->channels[c].to))
            follow(b, network->channels[c].to, network->channels[c].to_port, ways[i].vc, address);
    }
    if (!found)
        g_error("%s: wrong at %s, port %u, class %u, for address %u", b->circuit.options.routing,
                weft_vertex_name(network, vertex), port, vc, address);
}

static void check_form(const weft_table *table, const char *form)
{
    weft_hardware_options options = WEFT_HARDWARE_OPTIONS_INIT;
    options.routing = form;
    struct bench b = {.network = table->network};
    assert_ok(circuit_init(&b.circuit, table, &options, &error));
    b.addresses = 1U << b.circuit.address_bits;
    b.classes = 1U << index_bits(b.circuit.spec.classes);
    b.first_copy = g_new(uint32_t, b.network->vertex_count);
    run_circuits(&b);
    b.seen = g_new(bool, (size_t)b.classes *b.copies);
    for (uint32_t a = 0; a < b.network->endpoint_limit; a++) {
        memset(b.seen, 0, (size_t)b.classes * b.copies);
        for (uint32_t v = 0; v < b.network->vertex_count; v++) {
            if (is_endpoint(b.network, v))
                follow(&b, v, 0, 0, a);
        }
    }
    g_assert_cmpuint(b.compared, >, b.network->endpoint_limit);
    g_free(b.first_copy);
    g_free(b.answers);
    g_free(b.seen);
}

static void test_subject(const void *data)
{
    const struct subject *subject = data;
    g_autoptr(weft_network) network = g_str_has_prefix(subject->network, "network ")
                                          ? compile_network(subject->network)
                                          : open_network(subject->network);
    weft_route_options options = WEFT_ROUTE_OPTIONS_INIT;
    options.route = subject->route;
    g_autoptr(weft_table) table = NULL;
    assert_ok(weft_route(network, &options, &table, &error));
    check_form(table, "table");
    if (!subject->obstacle) {
        check_form(table, "compiled");
        return;
    }
    weft_hardware_options hardware = WEFT_HARDWARE_OPTIONS_INIT;
    hardware.routing = "compiled";
    weft_gates *gates;
    assert_fails(weft_estimate_gates(table, &hardware, &gates, &error), WEFT_INFEASIBLE,
                 subject->obstacle);
}

static void test_changed_table_is_refused(void)
{
    g_autoptr(weft_network) network = open_network("mesh(3, 3)");
    g_autoptr(weft_table) table = NULL;
    assert_ok(weft_route(network, NULL, &table, &error));
    struct rule_case second_dimension_first = {WEFT_ANY, WEFT_ANY, {2, WEFT_ANY}};
    assert_ok(table_write(table, 0, 8, &second_dimension_first, 1, &error));
    weft_hardware_options options = WEFT_HARDWARE_OPTIONS_INIT;
    options.routing = "compiled";
    struct circuit circuit;
    compiled_route *compiled;
    assert_ok(circuit_init(&circuit, table, &options, &error));
    assert_fails(choose_routing_form(&circuit, &compiled, &error), WEFT_INFEASIBLE,
                 "does not fix the way");
}

static void test_both_forms_are_reported(void)
{
    json_t *small = WEFT_JSON(0, "gates", "mdce(2)"), *large = WEFT_JSON(0, "gates", "mdce(4)");
    g_assert_cmpstr(string_at(large, "routing.form"), ==, "compiled");
    json_t *uneven = WEFT_JSON(0, "gates", "leaf_spine(3, 2, 3)", "--routing", "compiled");
    g_assert_cmpstr(string_at(uneven, "engine"), ==, "described");
    g_assert_cmpfloat(number_at(large, "routing.compiled.gates"), <,
                      2 * number_at(small, "routing.compiled.gates"));
    g_assert_cmpfloat(number_at(large, "routing.table.gates"), >,
                      2 * number_at(small, "routing.table.gates"));
    json_t *table = WEFT_JSON(0, "gates", "mdce(2)", "--routing", "table");
    g_assert_cmpfloat(number_at(table, "routing.gates"), ==,
                      number_at(table, "routing.table.gates"));
    g_assert_cmpint(WEFT("gates", "mdce(2)", "--routing", "rom").status, ==, 2);
}

int main(int count, char **words)
{
    test_init(&count, &words);
    for (size_t i = 0; i < G_N_ELEMENTS(subjects); i++) {
        const char *name = subjects[i].network;
        name += g_str_has_prefix(name, "network ") ? strlen("network ") : 0;
        g_autofree char *path =
            g_strdup_printf("/routing-circuits/%zu-%.*s", i, (int)strcspn(name, "("), name);
        g_test_add_data_func(path, &subjects[i], test_subject);
    }
    g_test_add_func("/routing-circuits/changed-table", test_changed_table_is_refused);
    g_test_add_func("/routing-circuits/both-forms", test_both_forms_are_reported);
    return g_test_run();
}
