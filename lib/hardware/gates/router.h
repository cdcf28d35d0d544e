/* The area of a router with credit flow control, part by part. */
#ifndef WEFT_HARDWARE_GATES_ROUTER_H
#define WEFT_HARDWARE_GATES_ROUTER_H

#include "hardware/gates/cells.h"
#include "hardware/gates/model.h"
#include "router/designs.h"

/** A router's share of the hardware between the routers. */
struct link_hardware {
    double port_gates, port_flip_flops, port_sram_bits; /* of endpoints' ports */
    double link_gates, link_flip_flops;
};

/** Counts, held as reals so that their products cannot wrap round. */
struct router_sizes {
    double inputs, outputs;
    double vcs, classes;
    double buffer_flits; /* the mean over the inputs */
    double flit_bits;
    bool has_sram;
    const struct replication *replication; /* NULL without multicast */
    double groups, address_bits, ejection;
    double routing_gates; /* see gates.h */
    double routing_ns;
    struct link_hardware surroundings;
    const struct design_formulas *formulas;
    double queue_depth; /* at a crosspoint, in a lane or a central buffer */
    bool barrier;
};

/** A flit's data and its tail mark. */
static inline double stored_bits(const struct router_sizes *router)
{
    return router->flit_bits + 1;
}

/** A way to copy multicast packets. */
struct replication {
    weft_info info;
    double (*gates)(const struct router_sizes *router);
    bool has_table;     /* of groups */
    bool holds_packets; /* an input buffer must have room for a whole one */
    enum design design; /* the one that it is for */
    bool has_verilog;   /* against which the formula has been checked */
};

weft_status replication_find(const char *name, const struct replication **found, weft_error *error);

/** Fails unless the sizes suit it. */
weft_status replication_check(const struct replication *replication,
                              const weft_router_options *options, const weft_router_spec *spec,
                              weft_error *error);

/** In the cells of cells.h. */
struct area {
    double gates;
    double flip_flops; /* among those gates; any that are left out are fitted as logic is */
};

struct router_part {
    const char *name;
    struct area (*area)(const struct router_sizes *router);
    bool (*applies)(const struct router_sizes *router); /* NULL if every router has it */
    enum area_term logic;                               /* the fitted factor for its logic */
    bool as_given;                                      /* no factor applies */
    bool is_beyond;                                     /* outside the router's own module */
};

/** A design's own parts, such as its buffers, crossbar and allocators, and its figures. */
struct design_formulas {
    const struct router_part *parts;
    size_t part_count;
    double (*buffer_bits)(const struct router_sizes *router);
    double (*sram_bits)(const struct router_sizes *router); /* NULL if it has none */
    /* In the default library. NULL for the design that the model's delays are fitted to. */
    double (*delay_ns)(const struct router_sizes *router);
    bool stands_alone; /* it has no routing logic, endpoint ports or links */
};

extern const struct design_formulas input_queued_formulas, crosspoint_formulas, shuffle_formulas;

/** Of rtl/weft_barrier_unit.v. An endpoint's registers are not the router's. */
struct area barrier_area(const struct router_sizes *router);

/** The design's parts in order; NULL past the last. */
const struct router_part *router_part_at(const struct router_sizes *router, size_t index);

/** The part's formula with the model's constants applied. */
double router_part_gates(const struct router_part *part, const struct router_sizes *router,
                         const weft_gate_model *model);

/** The sum over the parts within the router's own module. */
double router_gates(const struct router_sizes *router, const weft_gate_model *model);

/** What each of the model's delays is multiplied by, on the path through the allocators. */
void router_delay_terms(const struct router_sizes *router, double *terms);

/** The critical path: through the allocators, or through the routing logic if that is longer. */
double router_delay_ns(const struct router_sizes *router, const weft_gate_model *model);

#endif
