#include "hardware/gates/router.h"

/* From the routing logic's result to a register: the bypass round the buffer, and a decoder. */
#define AFTER_ROUTING_NS (6 * LEVEL_NS)

static double buffer_bits(const struct router_sizes *router)
{
    bool central = router->replication && router->replication->design == CENTRAL_BUFFER;
    double flits = router->inputs * router->vcs * router->buffer_flits;
    return (flits + (central ? router->queue_depth : 0)) * stored_bits(router);
}

static double route_bits(const struct router_sizes *router)
{
    return ceil_log2(router->outputs) + ceil_log2(router->classes);
}

static struct queue_size input_queue(const struct router_sizes *router)
{
    return (struct queue_size){router->buffer_flits, stored_bits(router) + route_bits(router),
                               router->has_sram};
}

static double sram_bits(const struct router_sizes *router)
{
    return router->inputs * router->vcs * queue_sram_bits(input_queue(router));
}

/* weft_flit_buffer for each VC, whose slots also hold a route, and at each input the register that
 * feeds the routing logic. */
static struct area buffer_area(const struct router_sizes *router)
{
    double depth = router->buffer_flits, route = route_bits(router);
    double bypass = route * MUX2 + ceil_log2(depth) * XOR2 + decoder_gates(depth);
    double vc = queue_gates(input_queue(router)) + bypass + 2 * (FLIP_FLOP + AND2);
    double vc_flip_flops = queue_flip_flops(input_queue(router)) + 2;
    return (struct area){router->inputs * (router->vcs * vc + router->address_bits * FLIP_FLOP),
                         router->inputs * (router->vcs * vc_flip_flops + router->address_bits)};
}

/* Each input selects among its VCs, and each output among all the inputs. An output keeps the input
 * that won, and the flit as it crosses and as it leaves. */
static struct area crossbar_area(const struct router_sizes *router)
{
    double kept = router->outputs * (router->inputs + stored_bits(router) + 1 + 2 * router->vcs);
    double selects = router->inputs * select_gates(router->vcs, router->flit_bits) +
                     router->outputs * select_gates(router->inputs, router->flit_bits);
    return (struct area){selects + kept * FLIP_FLOP, kept};
}

/* Separable, input first: each input VC picks one free VC of its output, then each output VC picks
 * one input VC. */
static double vc_allocator_gates(const struct router_sizes *router)
{
    double input_vcs = router->inputs * router->vcs, output_vcs = router->outputs * router->vcs;
    double pick = select_gates(router->outputs, router->vcs) + arbiter_gates(router->vcs);
    double requests_and_grants = output_vcs * NAND2 + tree_gates(output_vcs);
    return input_vcs * (pick + requests_and_grants) + output_vcs * arbiter_gates(input_vcs);
}

/* Separable, input first: each input picks an output and a VC that has a credit there, then each
 * output one input. With one VC only its holder can ask, so there is nothing to arbitrate. */
static double switch_allocator_gates(const struct router_sizes *router)
{
    double outputs = router->outputs, vcs = router->vcs;
    double wishes = vcs * outputs * (AND2 + select_gates(vcs, 1));
    double input = wishes + tree_gates(outputs), output = select_gates(router->inputs, vcs + 1);
    if (vcs > 1) {
        input += outputs * tree_gates(vcs) + arbiter_gates(outputs) +
                 vcs * select_gates(outputs, 1) + arbiter_gates(vcs) + select_gates(vcs, vcs + 1);
        output += arbiter_gates(router->inputs);
    }
    return router->inputs * input + outputs * output;
}

/* An input VC's stage, its output, and the VCs that it may take and has taken there. */
static double input_vc_bits(const struct router_sizes *router)
{
    return 2 + router->outputs + router->vcs * ((router->vcs > 1) + (router->classes > 1));
}

static double allocator_flip_flops(const struct router_sizes *router)
{
    double inputs = router->inputs, outputs = router->outputs, vcs = router->vcs;
    double input_vc = input_vc_bits(router) + vcs - 1;
    double output_vc = credit_flip_flops(router->buffer_flits) + 2 + inputs * vcs - 1;
    double switch_turns = inputs * (outputs + vcs - 2) + outputs * (inputs - 1);
    return vcs * (inputs * input_vc + outputs * output_vc) + (vcs > 1 ? switch_turns : 0);
}

/* The two allocators and what they decide on: each input VC's state, and each output VC's credits
 * and busy flag. */
static struct area allocator_area(const struct router_sizes *router)
{
    double input_vc = register_gates(input_vc_bits(router)) + decoder_gates(router->outputs);
    double output_vc = credit_gates(router->buffer_flits) + register_gates(2);
    double state = router->vcs * (router->inputs * input_vc + router->outputs * output_vc);
    return (struct area){vc_allocator_gates(router) + switch_allocator_gates(router) + state,
                         allocator_flip_flops(router)};
}

static const struct router_part input_queued_parts[] = {
    {"buffers", buffer_area},
    {"crossbar", crossbar_area, .logic = DATAPATH_LOGIC},
    {"allocators", allocator_area, .logic = CONTROL_LOGIC},
};

const struct design_formulas input_queued_formulas = {
    input_queued_parts, G_N_ELEMENTS(input_queued_parts), buffer_bits, sram_bits};

/* The parts that the designs have in common. */

static struct area routing_area(const struct router_sizes *router)
{
    return (struct area){router->routing_gates};
}

static struct area multicast_area(const struct router_sizes *router)
{
    return (struct area){router->replication->gates(router)};
}

/* Two mask bits at each input and each output, an arrival at each input, and the two pulses. */
struct area barrier_area(const struct router_sizes *router)
{
    double kept = 3 * router->inputs + 2 * router->outputs + 2;
    double mask_bit = MUX2 + INVERTER + NAND2; /* a write enable and a reset */
    double arrival = 2 * AND2 + NAND2, release = AND2;
    double input = 2 * mask_bit + arrival + release;
    double output = 2 * mask_bit + 2 * AND2;
    double control = decoder_gates(4) + 6 * AND2;
    return (struct area){
        kept * FLIP_FLOP + router->inputs * input + router->outputs * output + control, kept};
}

static struct area port_area(const struct router_sizes *router)
{
    return (struct area){router->surroundings.port_gates, router->surroundings.port_flip_flops};
}

static struct area link_area(const struct router_sizes *router)
{
    return (struct area){router->surroundings.link_gates, router->surroundings.link_flip_flops};
}

static bool has_multicast(const struct router_sizes *router)
{
    return router->replication;
}

static bool has_barrier(const struct router_sizes *router)
{
    return router->barrier;
}

static const struct router_part parts[] = {
    {"routing", routing_area, .as_given = true},
    {"multicast", multicast_area, has_multicast},
    {"barrier", barrier_area, has_barrier, .as_given = true, .is_beyond = true},
    {"endpoint ports", port_area, .is_beyond = true},
    {"links", link_area, .is_beyond = true},
};

const struct router_part *router_part_at(const struct router_sizes *router, size_t index)
{
    const struct design_formulas *own = router->formulas;
    if (index < own->part_count)
        return &own->parts[index];
    index -= own->part_count;
    for (size_t i = 0; !own->stands_alone && i < G_N_ELEMENTS(parts); i++) {
        if ((!parts[i].applies || parts[i].applies(router)) && !index--)
            return &parts[i];
    }
    return NULL;
}

double router_part_gates(const struct router_part *part, const struct router_sizes *router,
                         const weft_gate_model *model)
{
    struct area area = part->area(router);
    double logic = area.gates - area.flip_flops * FLIP_FLOP;
    return area.flip_flops * model->flip_flop_gates +
           fmax(logic, 0) * (part->as_given ? 1 : model->area[part->logic]);
}

double router_gates(const struct router_sizes *router, const weft_gate_model *model)
{
    double gates = 0;
    const struct router_part *part;
    for (size_t i = 0; (part = router_part_at(router, i)); i++)
        gates += part->is_beyond ? 0 : router_part_gates(part, router, model);
    return gates;
}

/* With one VC a request passes one arbiter among the ports. With more it passes two, and one among
 * the VCs. The grant then steps a buffer's pointer and counters. */
void router_delay_terms(const struct router_sizes *router, double *terms)
{
    double ports = log2(fmax(router->inputs, router->outputs));
    terms[FIXED_DELAY] = 1;
    terms[PORT_DELAY] = router->vcs > 1 ? 2 * ports : ports;
    terms[VC_DELAY] = log2(router->vcs);
    terms[BUFFER_DELAY] = log2(router->buffer_flits);
}

static double allocation_ns(const struct router_sizes *router, const weft_gate_model *model)
{
    double terms[DELAY_TERMS], sum = 0;
    router_delay_terms(router, terms);
    for (size_t t = 0; t < DELAY_TERMS; t++)
        sum += terms[t] * model->delay_ns[t];
    return sum;
}

/* Routing logic is timed in the default library, and is taken to scale as the allocators do. */
double router_delay_ns(const struct router_sizes *router, const weft_gate_model *model)
{
    double allocation = allocation_ns(router, model);
    double scale = allocation / allocation_ns(router, model_or_default(NULL));
    if (router->formulas->delay_ns)
        allocation = router->formulas->delay_ns(router) * scale;
    return fmax(allocation, (router->routing_ns + AFTER_ROUTING_NS) * scale);
}
