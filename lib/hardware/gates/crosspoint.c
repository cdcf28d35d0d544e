/* The area and delay of rtl/weft_crosspoint_router.v. */
#include "hardware/gates/router.h"

/* Levels of logic, tuned to Yosys: on any path, and for each doubling of an arbiter's requests. */
#define FIXED_LEVELS 7
#define ARBITER_LEVELS 3.5

/* A flit takes its next class with it to the crosspoint. */
static double row_bits(const struct router_sizes *router)
{
    return stored_bits(router) + ceil_log2(router->classes);
}

static double crosspoint_buffers(const struct router_sizes *router)
{
    return router->inputs * router->outputs * router->vcs;
}

static double buffer_bits(const struct router_sizes *router)
{
    return stored_bits(router) * (router->inputs * router->vcs * router->buffer_flits +
                                  crosspoint_buffers(router) * router->queue_depth);
}

static struct queue_size input_queue(const struct router_sizes *router)
{
    return (struct queue_size){router->buffer_flits, stored_bits(router), router->has_sram};
}

static struct queue_size crosspoint_queue(const struct router_sizes *router)
{
    return (struct queue_size){router->queue_depth, row_bits(router), router->has_sram};
}

static double sram_bits(const struct router_sizes *router)
{
    return router->inputs * router->vcs * queue_sram_bits(input_queue(router)) +
           crosspoint_buffers(router) * queue_sram_bits(crosspoint_queue(router));
}

/* A queue for each input VC, and the register that returns its credit. */
static struct area buffer_area(const struct router_sizes *router)
{
    double count = router->inputs * router->vcs;
    return (struct area){count * (queue_gates(input_queue(router)) + FLIP_FLOP + AND2),
                         count * (queue_flip_flops(input_queue(router)) + 1)};
}

/* A queue, the input's count of its credits, and a register each way between the two. */
static struct area crosspoint_area(const struct router_sizes *router)
{
    struct queue_size queue = crosspoint_queue(router);
    double count = crosspoint_buffers(router);
    return (struct area){
        count * (queue_gates(queue) + credit_gates(queue.depth) + 2 * (FLIP_FLOP + AND2)),
        count * (queue_flip_flops(queue) + credit_flip_flops(queue.depth) + 2)};
}

/* A row selects among its input's VCs, and a column among all its buffers. In SRAM, a
 * crosspoint's VCs share one memory, since the row writes one flit a cycle and the column reads
 * one. */
static struct area crossbar_area(const struct router_sizes *router)
{
    double buffers = router->inputs * (queue_sram_bits(crosspoint_queue(router)) ? 1 : router->vcs);
    double kept = router->inputs * row_bits(router) +
                  router->outputs * 2 * (stored_bits(router) + router->vcs);
    double selects = router->inputs * select_gates(router->vcs, row_bits(router)) +
                     router->outputs * select_gates(buffers, stored_bits(router));
    return (struct area){selects + kept * FLIP_FLOP, kept};
}

static double route_bits(const struct router_sizes *router)
{
    return 1 + ceil_log2(router->outputs) + ceil_log2(router->classes);
}

static double arbitration_flip_flops(const struct router_sizes *router)
{
    double vcs = router->vcs, buffers = router->inputs * vcs;
    double row = vcs * route_bits(router) + 2 * (vcs - 1);
    double column = buffers + router->classes * (buffers - 1) + vcs - 1 +
                    vcs * (1 + buffers + credit_flip_flops(router->buffer_flits));
    return router->inputs * row + router->outputs * column;
}

/* A row keeps each VC's route, and arbitrates for the routing logic and for the row. A column keeps
 * each output VC's holder and credits, and arbitrates in each class and for the link. */
static struct area arbitration_area(const struct router_sizes *router)
{
    double vcs = router->vcs, buffers = router->inputs * vcs;
    double input_vc = register_gates(route_bits(router)) + decoder_gates(router->outputs) +
                      select_gates(router->outputs, 1);
    double row = vcs * input_vc + 2 * arbiter_gates(vcs) + select_gates(vcs, router->address_bits);
    double output_vc =
        register_gates(1 + buffers) + credit_gates(router->buffer_flits) + select_gates(buffers, 1);
    double line = arbiter_gates(buffers) + buffers * AND2;
    double column = register_gates(buffers) + router->classes * line + vcs * output_vc +
                    arbiter_gates(vcs) + select_gates(vcs, buffers);
    return (struct area){router->inputs * row + router->outputs * column,
                         arbitration_flip_flops(router)};
}

/* A request passes an arbiter among a column's buffers. Its grant selects the flit, whose tail mark
 * steps the arbiter among the VCs. */
static double delay_ns(const struct router_sizes *router)
{
    double arbiters = log2(router->inputs * router->vcs) + log2(router->vcs);
    return (FIXED_LEVELS + ARBITER_LEVELS * arbiters + log2(router->queue_depth)) * LEVEL_NS;
}

static const struct router_part parts[] = {
    {"buffers", buffer_area},
    {"crosspoints", crosspoint_area},
    {"crossbar", crossbar_area, .logic = DATAPATH_LOGIC},
    {"allocators", arbitration_area, .logic = CONTROL_LOGIC},
};

const struct design_formulas crosspoint_formulas = {
    .parts = parts,
    .part_count = G_N_ELEMENTS(parts),
    .buffer_bits = buffer_bits,
    .sram_bits = sram_bits,
    .delay_ns = delay_ns,
};
