/* Sorts a network's routers into kinds and adds up their prices. */
#include "hardware/gates/gates.h"

#include "base/context.h"
#include "base/error.h"
#include "base/search.h"
#include "router/technologies.h"

/* Whole numbers up to here are exact in a double, and so in every JSON reader. */
#define MOST_GATES 0x1p53

void weft_gates_destroy(weft_gates *gates)
{
    result_destroy(gates);
}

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

struct counted_router {
    uint64_t kind; /* its ports, inputs and outputs, as digits */
    uint32_t vertex, inputs, outputs;
    const weft_routing_logic *logic;
    const struct link_hardware *surroundings;
    uint64_t input_flits; /* in one VC of every input */
};

/* Kinds from the most ports down, each with its largest routing logic first. */
static int compare_routers(const void *left, const void *right)
{
    const struct counted_router *a = left, *b = right;
    ORDER_BY(b->kind, a->kind);
    ORDER_BY(b->logic->gates, a->logic->gates);
    return THREE_WAY(a->vertex, b->vertex);
}

static weft_status sort_routers(const struct circuit *circuit, bool has_routing, bool has_sram,
                                pool *scratch, struct counted_router **routers, size_t *count,
                                weft_error *error)
{
    const weft_network *network = circuit->network;
    weft_routing_logic *logic = pool_new(scratch, weft_routing_logic, network->vertex_count);
    struct link_hardware *shares = pool_new(scratch, struct link_hardware, network->vertex_count);
    *routers = pool_new(scratch, struct counted_router, network->counts.routers);
    if (scratch->failed)
        return weft_out_of_memory(error);
    if (has_routing)
        TRY(price_routing_logic(circuit->table, circuit->options.routing, logic, error));
    price_surroundings(circuit, logic, has_sram, shares);
    for (uint32_t v = 0; v < network->vertex_count; v++) {
        uint64_t in = circuit_inputs(network, v), out = circuit_outputs(network, v);
        if (circuit->design == &shuffle_hardware) {
            in = shuffle_inputs(circuit);
            logic[v] = (weft_routing_logic){.form = "table",
                                            .not_compiled = "this design has no routing circuit"};
        }
        uint64_t kind = MAX(in, out) << 40 | in << 20 | out;
        if (circuit_has_router(network, v))
            (*routers)[(*count)++] = (struct counted_router){
                kind, v, in, out, &logic[v], &shares[v], input_flits(circuit, v)};
    }
    qsort(*routers, *count, sizeof **routers, compare_routers);
    return WEFT_OK;
}

/* Routers of a kind differ in their buffers, routing logic and surroundings, which are averaged. */
static void average_routers(const struct counted_router *routers, struct priced_kind *priced)
{
    weft_router_kind *kind = &priced->kind;
    struct router_sizes *sizes = &priced->sizes;
    sizes->inputs = kind->inputs = routers->inputs;
    sizes->outputs = kind->outputs = routers->outputs;
    kind->ports = MAX(kind->inputs, kind->outputs);
    struct link_hardware *mean = &sizes->surroundings;
    uint64_t flits = 0;
    for (const struct counted_router *router = routers; router < routers + kind->count; router++) {
        flits += router->input_flits;
        mean->port_sram_bits += router->surroundings->port_sram_bits / kind->count;
        sizes->routing_gates += (double)router->logic->gates / kind->count;
        sizes->routing_ns = fmax(sizes->routing_ns, router->logic->delay_ns);
        mean->port_gates += router->surroundings->port_gates / kind->count;
        mean->port_flip_flops += router->surroundings->port_flip_flops / kind->count;
        mean->link_gates += router->surroundings->link_gates / kind->count;
        mean->link_flip_flops += router->surroundings->link_flip_flops / kind->count;
    }
    sizes->buffer_flits = (double)flits / ((double)kind->count * kind->inputs);
    double nearest = INFINITY;
    for (const struct counted_router *router = routers; router < routers + kind->count; router++) {
        double gap = fabs(router->logic->gates - sizes->routing_gates);
        if (gap < nearest) {
            nearest = gap;
            kind->vertex = router->vertex;
        }
    }
    priced->routing = *routers->logic;
    kind->routing = &priced->routing;
}

/* The same router as an input-queued one, with only the parts that every router has. */
static uint64_t plain_gates(const weft_router_kind *kind, const weft_gate_model *model)
{
    struct router_sizes plain = *kind_sizes(kind);
    if (plain.formulas->stands_alone)
        return kind->gates;
    plain.formulas = &input_queued_formulas;
    double gates = 0;
    const struct router_part *part;
    for (size_t i = 0; (part = router_part_at(&plain, i)); i++)
        gates += part->applies ? 0 : round(router_part_gates(part, &plain, model));
    return (uint64_t)fmin(gates, floor(MOST_GATES / kind->count));
}

/* Adds to the totals too. `sums` are their parts. */
static weft_status price_kind(weft_gates *total, weft_gate_part *sums, const weft_gate_model *model,
                              struct priced_kind *priced, weft_error *error)
{
    weft_router_kind *kind = &priced->kind;
    const struct router_sizes *sizes = &priced->sizes;
    weft_gate_part *parts = pool_new(result_pool(total), weft_gate_part, total->part_count);
    kind->parts = parts;
    kind->part_count = total->part_count;
    if (!parts)
        return weft_out_of_memory(error);
    for (size_t i = 0; i < kind->part_count; i++) {
        const struct router_part *part = router_part_at(sizes, i);
        double gates = round(router_part_gates(part, sizes, model));
        if (total->network_gates + gates * kind->count > MOST_GATES)
            return weft_fail(error, WEFT_LIMIT,
                             "these routers come to over 2^53 gates" REMEDY
                             "ask for smaller buffers");
        parts[i] = (weft_gate_part){part->name, (uint64_t)gates};
        sums[i] = (weft_gate_part){part->name, sums[i].gates + parts[i].gates * kind->count};
        kind->gates += parts[i].gates;
        kind->router_gates += part->is_beyond ? 0 : parts[i].gates;
        total->network_gates += parts[i].gates * kind->count;
        if (g_str_equal(part->name, "multicast"))
            total->multicast_gates += parts[i].gates * kind->count;
    }
    const struct design_formulas *design = sizes->formulas;
    kind->buffer_bits = (uint64_t)round(design->buffer_bits(sizes));
    total->buffer_bits += (uint64_t)round(design->buffer_bits(sizes) * kind->count);
    if (design->sram_bits)
        total->sram_bits += (uint64_t)round(
            (sizes->surroundings.port_sram_bits + design->sram_bits(sizes)) * kind->count);
    total->plain_gates += plain_gates(kind, model) * kind->count;
    kind->delay_ns = round(router_delay_ns(sizes, model) * 100) / 100;
    total->delay_ns = fmax(total->delay_ns, kind->delay_ns);
    if (!total->kind_count || kind->routing->gates > total->routing->gates)
        total->routing = kind->routing;
    return WEFT_OK;
}

static weft_status price_kinds(weft_gates *total, const weft_gate_model *model,
                               const struct router_sizes *sizes,
                               const struct counted_router *routers, size_t count,
                               weft_error *error)
{
    static const weft_routing_logic no_logic = {.form = "table",
                                                .not_compiled = "there are no routers"};
    const weft_router_kind **kinds = pool_new(result_pool(total), const weft_router_kind *, count);
    while (count && router_part_at(sizes, total->part_count))
        total->part_count++;
    weft_gate_part *sums = pool_new(result_pool(total), weft_gate_part, total->part_count);
    total->parts = sums;
    total->kinds = kinds;
    total->routing = &no_logic;
    for (size_t first = 0; first < count;) {
        struct priced_kind *priced = pool_new(result_pool(total), struct priced_kind, 1);
        if (result_pool(total)->failed)
            return weft_out_of_memory(error);
        priced->sizes = *sizes;
        weft_router_kind *kind = &priced->kind;
        while (first + kind->count < count &&
               routers[first + kind->count].kind == routers[first].kind)
            kind->count++;
        average_routers(&routers[first], priced);
        TRY(price_kind(total, sums, model, priced, error));
        kinds[total->kind_count++] = kind;
        first += kind->count;
    }
    return WEFT_OK;
}

static void note_size(GString *text, const weft_gate_model *model, enum fitted_range range,
                      double size)
{
    static const char *const units[FITTED_RANGES] = {"ports", "VCs", "flits a buffer",
                                                     "bits a flit"};
    if (size < model->least[range] || size > model->most[range])
        g_string_append_printf(text, "%s%.0f %s (fitted: %.0f to %.0f)", text->len ? ", " : "",
                               size, units[range], model->least[range], model->most[range]);
}

/* A list of what lies outside the fit, or NULL. The fit covers the parts that every router has. */
static char *describe_outside(const weft_gate_model *model, const struct router_sizes *largest,
                              const struct router_sizes *smallest)
{
    GString *text = g_string_new(NULL);
    double most = fmax(largest->inputs, largest->outputs);
    double least = fmax(smallest->inputs, smallest->outputs);
    note_size(text, model, PORT_RANGE, most > model->most[PORT_RANGE] ? most : least);
    note_size(text, model, VC_RANGE, largest->vcs);
    note_size(text, model, BUFFER_RANGE, largest->buffer_flits);
    note_size(text, model, FLIT_RANGE, largest->flit_bits);
    if (largest->formulas != &input_queued_formulas)
        g_string_append_printf(text, "%sthis design of router (not fitted)", text->len ? ", " : "");
    const struct router_part *part;
    for (size_t i = 0; (part = router_part_at(largest, i)); i++) {
        if (part->applies)
            g_string_append_printf(text, "%s%s (not fitted)", text->len ? ", " : "", part->name);
    }
    if (largest->replication && !largest->replication->has_verilog)
        g_string_append_printf(text, ", %s (no Verilog, so an unchecked estimate)",
                               largest->replication->info.name);
    return g_string_free(text, !text->len);
}

/* Those that all the routers of a network have alike. */
static struct router_sizes common_sizes(const struct circuit *circuit, unsigned without)
{
    const weft_router_spec *spec = &circuit->spec;
    return (struct router_sizes){
        .vcs = spec->vcs,
        .classes = circuit_classes(circuit),
        .flit_bits = circuit->flit_bits,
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
    const weft_gate_model *model = model_or_default(circuit->options.model);
    g_autoptr(weft_gates) made = result_new(weft_gates);
    *made =
        (weft_gates){.spec = pool_copy(result_pool(made), &circuit->spec, 1, sizeof circuit->spec),
                     .vcs = circuit->spec.vcs,
                     .classes = circuit->spec.classes,
                     .replication = circuit->spec.replication,
                     .multicast_groups = circuit->options.multicast_groups};
    g_auto(pool) scratch = {0};
    struct counted_router *routers;
    size_t count = 0;
    struct router_sizes sizes = common_sizes(circuit, without);
    TRY(sort_routers(circuit, !(without & WITHOUT_ROUTING), sizes.has_sram, &scratch, &routers,
                     &count, error));
    TRY(price_kinds(made, model, &sizes, routers, count, error));
    g_autofree char *outside = count
                                   ? describe_outside(model, kind_sizes(made->kinds[0]),
                                                      kind_sizes(made->kinds[made->kind_count - 1]))
                                   : g_strdup("a network without routers");
    made->calibrated = !outside;
    made->outside = pool_string(result_pool(made), outside);
    if (result_pool(made)->failed)
        return weft_out_of_memory(error);
    *gates = g_steal_pointer(&made);
    return WEFT_OK;
}

weft_status weft_estimate_gates(const weft_table *table, const weft_hardware_options *options,
                                weft_gates **gates, weft_error *error)
{
    struct circuit circuit;
    TRY(circuit_start(&circuit, table, "the gate model cannot", error));
    TRY(circuit_fill(&circuit, options, error));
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
