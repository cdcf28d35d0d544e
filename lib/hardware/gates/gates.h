/* An estimate, laid open for synthesis and calibration. */
#ifndef WEFT_HARDWARE_GATES_GATES_H
#define WEFT_HARDWARE_GATES_GATES_H

#include "hardware/circuits/circuit.h"
#include "hardware/gates/router.h"

/** What stands behind each kind from weft_estimate_gates(). */
struct priced_kind {
    weft_router_kind kind;
    struct router_sizes sizes;
    weft_synthesis measured;
};

static inline const struct router_sizes *kind_sizes(const weft_router_kind *kind)
{
    return &((const struct priced_kind *)kind)->sizes;
}

/** What an estimate may leave out of weft_estimate_gates()'s. */
enum {
    WITHOUT_ROUTING = 1, /* the circuits that find the way, which alone need a table */
    WITHOUT_SRAM = 2,    /* every buffer is then flip-flops, as synthesis makes it */
};

weft_status gates_estimate(const struct circuit *circuit, unsigned without, weft_gates **gates,
                           weft_error *error);

#endif
