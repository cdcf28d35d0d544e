/* Sorts a network's routers into kinds and adds up their prices. */
#include "hardware/gates/gates.h"

#include "base/context.h"
#include "base/error.h"
#include "base/search.h"
#include "hardware/gates/fitted_range.h"
#include "hardware/gates/routing_logic.h"
#include "hardware/gates/surroundings.h"
#include "router/technologies.h"

/* Whole numbers up to here are exact in a double, and so in every JSON reader. */
#define MOST_GATES 0x1p53

typedef struct estimate {
    weft_gates gates;
    weft_router_spec spec;
    pool memory;
    const weft_gate_model *model; /* only while it is being made */
} estimate;

void weft_gates_destroy(weft_gates *gates)
{
    if (gates)
        pool_clear(&((estimate *)gates)->memory);
    g_free(gates);
}

static void estimate_destroy(estimate *made)
{
    weft_gates_destroy(&made->gates);
}

G_DEFINE_AUTOPTR_CLEANUP_FUNC(estimate, estimate_destroy)

static void warn_of_narrow_flits(const struct circuit *circuit)
{
    double address_bits = ceil_log2(circuit->network->address_count);
    if (circuit->spec.flit_bits < address_bits)
        context_warn(circuit->options.context,
                     "an address of %.0f bits does not fit in a flit of %u; the estimate has no "
                     "logic for longer headers",
                     address_bits, circuit->spec.flit_bits);
}

static uint64_t input_flits(const struct circuit *circuit, uint32_t vertex)
{
    uint64_t flits = 0;
    for (uint32_t input = 0; input < circuit_inputs(circuit->network, vertex); input++)
        flits += circuit_buffer(circuit, vertex, false, true, input);
    return flits;
}

static void count_ports(const weft_network *network, struct port_count *ports)
{
    for (uint32_t v = 0; v < network->vertex_count; v++)
        ports[v] = (struct port_count){circuit_inputs(network, v), circuit_outputs(network, v)};
}

struct router {
    uint64_t kind; /* its ports, inputs and outputs, as digits */
    uint32_t vertex;
    struct port_count ports;
    const weft_routing_logic *logic;
    const struct link_hardware *surroundings;
    uint64_t input_flits; /* in one VC of every input */
};

/* Kinds from the most ports down, each with its largest routing logic first. */
static int compare_routers(const void *left, const void *right)
{
    const struct router *a = left, *b = right;
    ORDER_BY(b->kind, a->kind);
    ORDER_BY(b->logic->gates, a->logic->gates);
    return THREE_WAY(a->vertex, b->vertex);
}

static weft_status sort_routers(const struct circuit *circuit, bool has_routing, bool has_sram,
                                pool *scratch, struct router **routers, size_t *count,
                                weft_error *error)
{
    const weft_network *network = circuit->network;
    struct port_count *ports = pool_new(scratch, struct port_count, network->vertex_count);
    weft_routing_logic *logic = pool_new(scratch, weft_routing_logic, network->vertex_count);
    struct link_hardware *shares = pool_new(scratch, struct link_hardware, network->vertex_count);
    *routers = pool_new(scratch, struct router, network->counts.routers);
    if (scratch->failed)
        return weft_out_of_memory(error);
    count_ports(network, ports);
    if (has_routing)
        TRY(price_routing_logic(circuit->table, circuit->options.routing, logic, error));
    price_surroundings(circuit, logic, has_sram, shares);
    for (uint32_t v = 0; v < network->vertex_count; v++) {
        uint64_t in = ports[v].inputs, out = ports[v].outputs;
        if (circuit->design == &shuffle_hardware) {
            in = ports[v].inputs = shuffle_inputs(circuit);
            logic[v] = (weft_routing_logic){.form = "table",
                                            .not_compiled = "this design has no routing circuit"};
        }
        if (circuit_has_router(network, v))
            (*routers)[(*count)++] = (struct router){MAX(in, out) << 40 | in << 20 | out,
                                                     v,
                                                     ports[v],
                                                     &logic[v],
                                                     &shares[v],
                                                     input_flits(circuit, v)};
    }
    qsort(*routers, *count, sizeof **routers, compare_routers);
    return WEFT_OK;
}

/* Routers of a kind differ in their buffers, routing logic and surroundings, which are averaged. */
static void average_routers(const struct router *routers, struct priced_kind *priced)
{
    weft_router_kind *kind = &priced->kind;
    struct router_sizes *sizes = &priced->sizes;
    sizes->inputs = kind->inputs = routers->ports.inputs;
    sizes->outputs = kind->outputs = routers->ports.outputs;
    kind->ports = MAX(kind->inputs, kind->outputs);
    struct link_hardware *mean = &sizes->surroundings;
    uint64_t flits = 0;
    for (const struct router *router = routers; router < routers + kind->count; router++) {
        flits += router->input_flits;
        mean->port_sram_bits += router->surroundings->port_sram_bits / kind->count;
        sizes->routing_gates += (double)router->logic->gates / kind->count;
        sizes->routing_ns = fmax(sizes->routing_ns, router->logic->delay_ns);
        mean->port_gates += router->surroundings->port_gates / kind->count;
        mean->port_flip_flops += router->surroundings->port_flip_flops / kind->count;
        mean->link_stages += router->surroundings->link_stages / kind->count;
    }
    sizes->buffer_flits = (double)flits / ((double)kind->count * kind->inputs);
    double nearest = INFINITY;
    for (const struct router *router = routers; router < routers + kind->count; router++) {
        double gap = fabs(router->logic->gates - sizes->routing_gates);
        if (gap < nearest) {
            nearest = gap;
            kind->vertex = router->vertex;
        }
    }
}

static weft_status price_kind(estimate *made, const struct router *first,
                              struct priced_kind *priced, weft_error *error)
{
    weft_router_kind *kind = &priced->kind;
    const struct router_sizes *sizes = &priced->sizes;
    average_routers(first, priced);
    while (router_part_at(sizes, kind->part_count))
        kind->part_count++;
    weft_gate_part *parts = pool_new(&made->memory, weft_gate_part, kind->part_count);
    kind->parts = parts;
    kind->routing = pool_copy(&made->memory, first->logic, 1, sizeof *first->logic);
    if (made->memory.failed)
        return weft_out_of_memory(error);
    for (size_t i = 0; i < kind->part_count; i++) {
        const struct router_part *part = router_part_at(sizes, i);
        double gates = round(router_part_gates(part, sizes, made->model));
        if (made->gates.network_gates + gates * kind->count > MOST_GATES)
            return weft_fail(error, WEFT_LIMIT,
                             "these routers come to over 2^53 gates" REMEDY
                             "ask for smaller buffers");
        parts[i] = (weft_gate_part){part->name, (uint64_t)gates};
        kind->gates += parts[i].gates;
        kind->router_gates += part->is_beyond ? 0 : parts[i].gates;
        made->gates.network_gates += parts[i].gates * kind->count;
        if (g_str_equal(part->name, "multicast"))
            made->gates.multicast_gates += parts[i].gates * kind->count;
    }
    kind->buffer_bits = (uint64_t)round(router_buffer_bits(sizes));
    kind->delay_ns = round(router_delay_ns(sizes, made->model) * 100) / 100;
    if (!made->gates.kind_count || kind->routing->gates > made->gates.routing->gates)
        made->gates.routing = kind->routing;
    return WEFT_OK;
}

static weft_status price_kinds(estimate *made, const struct router_sizes *sizes,
                               const struct router *routers, size_t count, weft_error *error)
{
    static const weft_routing_logic no_logic = {.form = "table",
                                                .not_compiled = "there are no routers"};
    const weft_router_kind **kinds = pool_new(&made->memory, const weft_router_kind *, count);
    made->gates.kinds = kinds;
    made->gates.routing = &no_logic;
    for (size_t first = 0; first < count;) {
        struct priced_kind *priced = pool_new(&made->memory, struct priced_kind, 1);
        if (made->memory.failed)
            break;
        priced->sizes = *sizes;
        weft_router_kind *kind = &priced->kind;
        while (first + kind->count < count &&
               routers[first + kind->count].kind == routers[first].kind)
            kind->count++;
        TRY(price_kind(made, &routers[first], priced, error));
        kinds[made->gates.kind_count++] = kind;
        first += kind->count;
    }
    return made->memory.failed ? weft_out_of_memory(error) : WEFT_OK;
}

/* The same router as an input-queued one, with only the parts that every router has. */
static uint64_t plain_gates(const weft_router_kind *kind, const weft_gate_model *model)
{
    struct router_sizes plain = *kind_sizes(kind);
    if (plain.formulas && plain.formulas->stands_alone)
        return kind->gates;
    plain.formulas = NULL;
    double gates = 0;
    const struct router_part *part;
    for (size_t i = 0; (part = router_part_at(&plain, i)); i++)
        gates += part->applies ? 0 : round(router_part_gates(part, &plain, model));
    return (uint64_t)fmin(gates, floor(MOST_GATES / kind->count));
}

static weft_status add_totals(estimate *made, weft_error *error)
{
    weft_gates *gates = &made->gates;
    gates->part_count = gates->kind_count ? gates->kinds[0]->part_count : 0;
    weft_gate_part *parts = pool_new(&made->memory, weft_gate_part, gates->part_count);
    gates->parts = parts;
    if (made->memory.failed)
        return weft_out_of_memory(error);
    for (size_t k = 0; k < gates->kind_count; k++) {
        const weft_router_kind *kind = gates->kinds[k];
        for (size_t i = 0; i < gates->part_count; i++) {
            parts[i].name = kind->parts[i].name;
            parts[i].gates += kind->parts[i].gates * kind->count;
        }
        gates->plain_gates += plain_gates(kind, made->model) * kind->count;
        gates->buffer_bits += (uint64_t)round(router_buffer_bits(kind_sizes(kind)) * kind->count);
        gates->sram_bits += (uint64_t)round(router_sram_bits(kind_sizes(kind)) * kind->count);
        gates->delay_ns = fmax(gates->delay_ns, kind->delay_ns);
    }
    return WEFT_OK;
}

static weft_status check_range(estimate *made, weft_error *error)
{
    weft_gates *gates = &made->gates;
    g_autofree char *outside =
        gates->kind_count ? describe_outside(made->model, kind_sizes(gates->kinds[0]),
                                             kind_sizes(gates->kinds[gates->kind_count - 1]))
                          : g_strdup("a network without routers");
    gates->calibrated = !outside;
    gates->outside = pool_string(&made->memory, outside);
    return made->memory.failed ? weft_out_of_memory(error) : WEFT_OK;
}

/* Those that all the routers of a network have alike. */
static struct router_sizes common_sizes(const struct circuit *circuit, unsigned without)
{
    const weft_router_spec *spec = &circuit->spec;
    return (struct router_sizes){
        .vcs = spec->vcs,
        .classes = spec->classes,
        .flit_bits = spec->flit_bits,
        .has_sram = technology_of(spec)->separate_chips && !(without & WITHOUT_SRAM),
        .replication = circuit->replication,
        .groups = circuit->options.multicast_groups,
        .address_bits = circuit->address_bits,
        .ejection = circuit->options.ejection,
        .barrier = circuit->options.barrier,
        .formulas = circuit->design->formulas,
        .queue_depth = spec->queue_depth,
    };
}

weft_status gates_estimate(const struct circuit *circuit, unsigned without, weft_gates **gates,
                           weft_error *error)
{
    if (circuit->options.barrier)
        TRY(check_design_takes_barrier(circuit, error));
    g_autoptr(estimate) made = g_new0(estimate, 1);
    made->model = model_or_default(circuit->options.model);
    made->spec = circuit->spec;
    made->gates = (weft_gates){.spec = &made->spec,
                               .vcs = made->spec.vcs,
                               .classes = made->spec.classes,
                               .replication = made->spec.replication,
                               .multicast_groups = circuit->options.multicast_groups};
    g_auto(pool) scratch = {0};
    struct router *routers;
    size_t count = 0;
    struct router_sizes sizes = common_sizes(circuit, without);
    TRY(sort_routers(circuit, !(without & WITHOUT_ROUTING), sizes.has_sram, &scratch, &routers,
                     &count, error));
    TRY(price_kinds(made, &sizes, routers, count, error));
    TRY(add_totals(made, error));
    TRY(check_range(made, error));
    *gates = (weft_gates *)g_steal_pointer(&made);
    return WEFT_OK;
}

weft_status weft_estimate_gates(const weft_table *table, const weft_hardware_options *options,
                                weft_gates **gates, weft_error *error)
{
    struct circuit circuit;
    TRY(circuit_init(&circuit, table, options, error));
    warn_of_narrow_flits(&circuit);
    return gates_estimate(&circuit, 0, gates, error);
}

/* The allocators are quick to price, and mostly settle the matter. */
weft_status weft_check_clock(const weft_table *table, const weft_hardware_options *options,
                             double *ghz, weft_error *error)
{
    struct circuit circuit;
    *ghz = NAN;
    weft_status status = circuit_init(&circuit, table, options, error);
    for (int pass = 0; status == WEFT_OK && pass < 2 && isnan(*ghz); pass++) {
        g_autoptr(weft_gates) gates = NULL;
        status = gates_estimate(&circuit, pass ? 0 : WITHOUT_ROUTING, &gates, error);
        if (status == WEFT_OK && circuit.spec.clock_ghz * gates->delay_ns > 1)
            *ghz = 1 / gates->delay_ns;
    }
    return status == WEFT_SYSTEM ? status : WEFT_OK;
}
