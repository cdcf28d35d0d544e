#include "hardware/gates/barrier.h"

#include "hardware/gates/cells.h"

/* Two mask bits at each input and each output, an arrival at each input, and the two pulses. */
double barrier_flip_flops(const struct router_sizes *router)
{
    return 3 * router->inputs + 2 * router->outputs + 2;
}

double barrier_gates(const struct router_sizes *router)
{
    double mask_bit = MUX2 + INVERTER + NAND2; /* a write enable and a reset */
    double arrival = 2 * AND2 + NAND2, release = AND2;
    double input = 2 * mask_bit + arrival + release;
    double output = 2 * mask_bit + 2 * AND2;
    double control = decoder_gates(4) + 6 * AND2;
    return barrier_flip_flops(router) * FLIP_FLOP + router->inputs * input +
           router->outputs * output + control;
}
