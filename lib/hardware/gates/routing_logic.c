#include "hardware/gates/gates.h"

#include "base/error.h"
#include "hardware/gates/routing_gates.h"

#include <math.h>

enum {
    SAMPLED_VERTICES = 12, /* of each kind */
    SAMPLED_INPUTS = 6,    /* of each vertex */
    /* Once this many gates have been built, only the first vertex of each kind is worked out. */
    ENOUGH_GATES = 200000,
    /* Inputs on which a compiled route is compared with its table for an estimate. */
    COMPARED_INPUTS = 1 << 16,
};

/* From the ANDs of one copy to what Yosys makes of it in the OSU 0.18 µm library: `gates` times
 * ANDs to the `power`, and `level_ns` for each level beyond those that the first cell takes in.
 * tests/bench/routing_circuits.c measures the errors. */
struct logic_fit {
    double gates, power;
    double level_ns, free_levels;
};

static const struct logic_fit table_fit = {1.2, 0.83, 0.1, 1};
static const struct logic_fit compiled_fit = {0.6, 1, 0.086, 1.5};

/* Vertices of one array that have the same numbers of inputs and outputs. */
struct vertex_kind {
    uint64_t key;
    uint32_t count, seen;
    uint32_t latest; /* to have been worked out */
};

struct pricing {
    struct circuit circuit;
    const compiled_route *route;
    weft_routing_logic *logic;
    struct vertex_kind **kind_of; /* by vertex; NULL where all that are visited are worked out */
    uint64_t built;
    bool failed;
};

struct price {
    double gates, delay_ns;
};

static void add_copies(struct price *price, const struct logic_fit *fit, struct logic_size size,
                       double copies)
{
    price->gates += copies * fit->gates * pow(size.ands, fit->power);
    double delay = fit->level_ns * fmax(size.levels - fit->free_levels, size.levels > 0);
    price->delay_ns = fmax(price->delay_ns, delay);
}

static weft_routing_logic price_vertex(struct pricing *pricing, const struct cover *cover)
{
    const weft_network *network = pricing->circuit.network;
    const compiled_route *route = pricing->route;
    uint32_t copies = circuit_copies(network, cover->vertex);
    uint32_t sampled =
        MIN(copies, pricing->circuit.table->function->reads_port[cover->vertex] ||
                            (route && route->turns) ||
                            (route && pricing->circuit.table->program->traits.reads_port)
                        ? SAMPLED_INPUTS
                        : 1);
    g_auto(logic_graph) rows, formula;
    start_routing_graph(&rows, &pricing->circuit);
    start_routing_graph(&formula, &pricing->circuit);
    struct price table = {0}, compiled = {0};
    for (uint32_t i = 0; i < sampled; i++) {
        unsigned port = circuit_copy_port(network, cover->vertex, i * copies / sampled);
        double share = (double)copies / sampled;
        add_copies(&table, &table_fit, measure_cover(&rows, cover, port), share);
        if (route)
            add_copies(&compiled, &compiled_fit,
                       measure_compiled(&formula, route, cover->vertex, port), share);
    }
    pricing->failed |= rows.failed || formula.failed;
    pricing->built += sampled * (rows.gates.count + formula.gates.count);
    return (weft_routing_logic){.rows = cover->rows,
                                .table_gates = (uint64_t)round(table.gates),
                                .table_delay_ns = round(table.delay_ns * 100) / 100,
                                .compiled_gates = (uint64_t)round(compiled.gates),
                                .compiled_delay_ns = round(compiled.delay_ns * 100) / 100};
}

/* Multiples of the golden ratio fall in step with no dimension of a regular network. */
static bool is_sampled(const struct pricing *pricing, const struct vertex_kind *kind)
{
    uint32_t fraction = kind->seen * UINT32_C(0x9e3779b9);
    return !kind->seen || (pricing->built < ENOUGH_GATES &&
                           (uint64_t)fraction * kind->count >> 32 < SAMPLED_VERTICES);
}

static void visit_vertex(void *data, const struct cover *cover)
{
    struct pricing *pricing = data;
    if (!pricing->kind_of) {
        *pricing->logic = price_vertex(pricing, cover);
        return;
    }
    struct vertex_kind *kind = pricing->kind_of[cover->vertex];
    if (is_sampled(pricing, kind)) {
        kind->latest = cover->vertex;
        pricing->logic[cover->vertex] = price_vertex(pricing, cover);
    }
    kind->seen++;
    pricing->logic[cover->vertex] = pricing->logic[kind->latest];
    pricing->logic[cover->vertex].rows = cover->rows;
}

static void sort_into_kinds(struct pricing *pricing, pool *scratch)
{
    const weft_network *network = pricing->circuit.network;
    struct vertex_kind *kinds = pool_new(scratch, struct vertex_kind, network->vertex_count);
    pricing->kind_of = pool_new(scratch, struct vertex_kind *, network->vertex_count);
    g_autoptr(GHashTable) known = g_hash_table_new(g_int64_hash, g_int64_equal);
    for (uint32_t v = 0; !scratch->failed && v < network->vertex_count; v++) {
        kinds[v].key = (uint64_t)network->vertices[v].array << 32 |
                       (uint64_t)circuit_inputs(network, v) << 16 | circuit_outputs(network, v);
        if (!g_hash_table_contains(known, &kinds[v]))
            g_hash_table_add(known, &kinds[v]);
        pricing->kind_of[v] = g_hash_table_lookup(known, &kinds[v]);
        pricing->kind_of[v]->count++;
    }
}

/* Both forms, at every vertex or at `only`, which then goes to logic[0]. */
static weft_status price_forms(const weft_table *table, uint32_t only, weft_routing_logic *logic,
                               const char **obstacle, weft_error *error)
{
    const weft_network *network = table->network;
    struct pricing pricing = {
        .circuit = {.table = table,
                    .network = network,
                    .spec.classes = MAX(table->proof.verdict.vcs, 1),
                    .address_bits = index_bits(network->endpoint_limit)},
        .logic = logic,
    };
    g_autoptr(compiled_route) route = NULL;
    TRY(compiled_route_create(&pricing.circuit, COMPARED_INPUTS, &route, obstacle, error));
    pricing.route = route;
    g_auto(pool) scratch = {0};
    if (only == WEFT_NONE)
        sort_into_kinds(&pricing, &scratch);
    if (scratch.failed)
        return weft_out_of_memory(error);
    TRY(visit_covers(&pricing.circuit, only, visit_vertex, &pricing, error));
    return pricing.failed ? weft_out_of_memory(error) : WEFT_OK;
}

static void take_form(weft_routing_logic *logic, bool compiled, const char *obstacle)
{
    logic->form = compiled ? "compiled" : "table";
    logic->gates = compiled ? logic->compiled_gates : logic->table_gates;
    logic->delay_ns = compiled ? logic->compiled_delay_ns : logic->table_delay_ns;
    logic->not_compiled = obstacle;
}

weft_status price_routing_logic(const weft_table *table, const char *form,
                                weft_routing_logic *logic, weft_error *error)
{
    uint32_t count = table->network->vertex_count;
    if (form && !g_str_equal(form, "table") && !g_str_equal(form, "compiled"))
        return weft_fail(error, WEFT_INVALID, "the routing's form is table or compiled, not '%s'",
                         form);
    const char *obstacle;
    TRY(price_forms(table, WEFT_NONE, logic, &obstacle, error));
    int64_t saving = 0;
    for (uint32_t v = 0; v < count; v++)
        saving += (int64_t)logic[v].table_gates - (int64_t)logic[v].compiled_gates;
    bool compiled = form ? g_str_equal(form, "compiled") : !obstacle && saving > 0;
    if (compiled && obstacle)
        return refuse_to_compile(obstacle, error);
    for (uint32_t v = 0; v < count; v++)
        take_form(&logic[v], compiled, obstacle);
    return WEFT_OK;
}

weft_status price_vertex_routing(const weft_table *table, uint32_t vertex,
                                 weft_routing_logic *logic, weft_error *error)
{
    const char *obstacle;
    *logic = (weft_routing_logic){0};
    TRY(price_forms(table, vertex, logic, &obstacle, error));
    take_form(logic, !obstacle && logic->compiled_gates < logic->table_gates, obstacle);
    return WEFT_OK;
}
