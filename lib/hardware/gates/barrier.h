/* The area of rtl/weft_barrier_unit.v. */
#ifndef WEFT_HARDWARE_GATES_BARRIER_H
#define WEFT_HARDWARE_GATES_BARRIER_H

#include "hardware/gates/router.h"

/** In the cells of cells.h, flip-flops included. An endpoint's registers are not the router's. */
double barrier_gates(const struct router_sizes *router);

double barrier_flip_flops(const struct router_sizes *router);

#endif
