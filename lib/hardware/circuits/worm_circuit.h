/* A multicast plan as hardware: the router that its proof assumes, and its rows as logic. */
#ifndef WEFT_HARDWARE_CIRCUITS_WORM_CIRCUIT_H
#define WEFT_HARDWARE_CIRCUITS_WORM_CIRCUIT_H

#include "hardware/verilog/verilog.h"
#include "multicast/plan.h"

static inline size_t worm_address(const weft_multicast *plan, const weft_worm *worm)
{
    return plan->network->endpoint_limit + (size_t)(worm - plan->worms.items);
}

/** Fails if the Verilog could not keep to the conditions of the plan's proof. */
weft_status check_plan_has_verilog(const weft_multicast *plan, weft_error *error);

/** Gives a circuit the ejection channels and addresses of the plan in its options. */
weft_status circuit_add_plan(struct circuit *circuit, weft_error *error);

/** Sets the job's `worm_rows`. */
weft_status list_worm_rows(struct verilog *job, weft_error *error);

/** Whether two rows are branches of one packet. */
bool worm_rows_share_input(const weft_multicast_row *a, const weft_multicast_row *b);

/** Inside a router's module: `worm_outputs` and `worm_classes`, from `route_address` and
 * `route_class`. */
void worm_circuits_write_tables(const struct verilog *job, uint32_t vertex, FILE *stream);

/** The parameters that weft_multicast_router has beyond weft_router's, each after a comma. */
void worm_circuits_write_parameters(const struct verilog *job, uint32_t vertex, FILE *stream);

/** In the top module, for the host that is endpoint 3: `way3_output` and `way3_class`, which are
 * those of a worm that it sends, or else `route3_output` and `route3_class`. */
void worm_circuits_write_host(const struct verilog *job, uint32_t vertex, FILE *stream);

/** The stock modules, and weft_worms.vh, which names the worms' addresses. */
weft_status verilog_write_worms(const struct verilog *job, weft_error *error);

#endif
