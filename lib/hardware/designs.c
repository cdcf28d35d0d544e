/* The circuits of those designs of router that can be built. */
#include "base/error.h"
#include "hardware/circuits/circuit.h"
#include "hardware/gates/router.h"

static bool is_one_switch(const weft_network *network)
{
    if (network->counts.routers != 1 || network->vertex_count != network->endpoint_limit + 1)
        return false;
    for (uint32_t v = 0; v < network->vertex_count; v++) {
        uint32_t links = is_router(network, v) ? network->endpoint_limit : 1;
        if (in_degree(network, v) != links || out_degree(network, v) != links)
            return false;
    }
    return true;
}

size_t shuffle_inputs(const struct circuit *circuit)
{
    return circuit->options.senders ? circuit->options.senders : circuit->network->endpoint_limit;
}

static weft_status check_shuffle(const struct circuit *circuit, weft_error *error)
{
    const weft_network *network = circuit->network;
    if (!is_one_switch(network))
        return weft_fail(error, WEFT_UNSUPPORTED,
                         "the shuffle unit is one switch with a working link to each host, which "
                         "%s is not" REMEDY "try 'crossbar(16)', or --router fully-buffered",
                         network->name);
    if (circuit->options.senders > network->endpoint_limit)
        return weft_fail(error, WEFT_INVALID,
                         "%s has %u endpoints, fewer than the %zu senders" REMEDY "lower --senders",
                         network->name, network->endpoint_limit, circuit->options.senders);
    if (circuit->options.barrier)
        return weft_fail(error, WEFT_UNSUPPORTED, "a shuffle unit has no place for a barrier");
    return WEFT_OK;
}

const struct hardware_design input_queued_hardware = {
    .module = "weft_router",
    .files = (const char *const[]){"weft_router.v", "weft_input_port.v", "weft_input_vc.v",
                                   "weft_flit_buffer.v", "weft_output_port.v", "weft_arbiter.v",
                                   "weft_select.v", "weft_credits.v", "weft_pointer.v", NULL},
    .formulas = &input_queued_formulas,
};

const struct hardware_design crosspoint_hardware = {
    .module = "weft_crosspoint_router",
    .files = (const char *const[]){"weft_crosspoint_router.v", "weft_crosspoint_row.v",
                                   "weft_crosspoint_column.v", "weft_fifo.v", "weft_arbiter.v",
                                   "weft_select.v", "weft_credits.v", "weft_pointer.v", NULL},
    .formulas = &crosspoint_formulas,
};

const struct hardware_design shuffle_hardware = {
    .module = "weft_shuffle",
    .files = (const char *const[]){"weft_shuffle.v", "weft_shuffle_lane.v", "weft_fifo.v",
                                   "weft_select.v", "weft_credits.v", "weft_pointer.v", NULL},
    .formulas = &shuffle_formulas,
};

static const struct hardware_design *const designs[DESIGN_COUNT] = {
    [INPUT_QUEUED] = &input_queued_hardware,
    [FULLY_BUFFERED] = &crosspoint_hardware,
    [SHUFFLE] = &shuffle_hardware,
};

weft_info weft_hardware_router_info(size_t index)
{
    for (size_t design = 0; design < DESIGN_COUNT; design++) {
        if (designs[design] && !index--)
            return weft_router_info(design);
    }
    return (weft_info){0};
}

/* A central buffer is priced as a way of copying in the input-queued router. */
weft_status choose_hardware_design(struct circuit *circuit, weft_error *error)
{
    const weft_router_spec *spec = &circuit->spec;
    bool central = spec->design == CENTRAL_BUFFER && spec->replication;
    circuit->design = designs[central ? INPUT_QUEUED : spec->design];
    if (!circuit->design)
        return weft_fail(error, WEFT_UNSUPPORTED,
                         "%s routers can only be simulated" REMEDY
                         "choose input-queued, fully-buffered or shuffle ones",
                         spec->router);
    return circuit->design == &shuffle_hardware ? check_shuffle(circuit, error) : WEFT_OK;
}
