#include "analysis/cost/chip.h"

#include "base/error.h"
#include "hardware/gates/gates.h"
#include "network/faults.h"

/* Round examples for a 45 nm process; docs/reference/technologies.md says what they rest on. */
#define GATE_UM2 0.8
#define GATE_FJ_PER_CYCLE 0.2
#define GATE_LEAKAGE_NW 20
#define WIRE_PITCH_UM 0.3
#define WIRE_PJ_PER_BIT_MM 0.1
#define WIRE_MM 1 /* of a link without a length */

static double wire_mm(const struct cable *cable)
{
    return isnan(cable->length_m) ? WIRE_MM : cable->length_m * 1000;
}

double chip_wire_pj_per_bit(const struct cable *cable)
{
    return WIRE_PJ_PER_BIT_MM * wire_mm(cable);
}

static double gates_of_router(const weft_gates *gates, const weft_network *network, uint32_t vertex)
{
    for (size_t k = 0; k < gates->kind_count && circuit_has_router(network, vertex); k++) {
        const weft_router_kind *kind = gates->kinds[k];
        if (kind->inputs == circuit_inputs(network, vertex) &&
            kind->outputs == circuit_outputs(network, vertex))
            return (double)kind->gates;
    }
    return 0;
}

weft_status chip_price_routers(const weft_network *network, const weft_router_options *routers,
                               weft_chip_cost *chip, double *watts, weft_error *error)
{
    g_autoptr(weft_network) intact = NULL;
    if (has_faults(network)) {
        TRY(network_without_faults(network, routers ? routers->context : NULL, &intact, error));
        network = intact;
    }
    struct circuit circuit = {.network = network};
    g_autoptr(weft_gates) gates = NULL;
    TRY(circuit_fill(&circuit, routers, error));
    TRY(gates_estimate(&circuit, WITHOUT_ROUTING, &gates, error));
    const weft_router_spec *spec = gates->spec;
    double gate_watts = GATE_FJ_PER_CYCLE * 1e-6 * spec->clock_ghz + GATE_LEAKAGE_NW * 1e-9;
    *chip = (weft_chip_cost){.gates = gates->network_gates,
                             .clock_ghz = spec->clock_ghz,
                             .unstated_gbps = spec->unstated_gbps,
                             .router_mm2 = (double)gates->network_gates * GATE_UM2 * 1e-6};
    for (uint32_t v = 0; v < network->vertex_count; v++)
        watts[v] = gates_of_router(gates, network, v) * gate_watts;
    for (uint32_t c = 0; c < network->channel_count; c++) {
        struct cable cable = link_cable(network, spec, c);
        double wires = fmin(ceil(cable.gbps / spec->clock_ghz * (1 - 1e-12)), spec->flit_bits);
        chip->wire_mm2 += wires * WIRE_PITCH_UM * 1e-3 * wire_mm(&cable);
    }
    return WEFT_OK;
}
