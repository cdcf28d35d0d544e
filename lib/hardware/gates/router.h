/* The area of an input-queued router with credit flow control, part by part. */
#ifndef WEFT_HARDWARE_GATES_ROUTER_H
#define WEFT_HARDWARE_GATES_ROUTER_H

#include "hardware/gates/cells.h"
#include "hardware/gates/model.h"
#include "router/designs.h"

/** A router's share of the hardware between the routers. */
struct link_hardware {
    double port_gates, port_flip_flops, port_sram_bits; /* of endpoints' ports */
    double link_stages;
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
    double routing_gates; /* see routing_logic.h */
    double routing_ns;
    struct link_hardware surroundings;
    const struct design_formulas *formulas; /* NULL for an input-queued router */
    double queue_depth;                     /* at a crosspoint, in a lane or a central buffer */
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

struct router_part {
    const char *name;
    double (*gates)(const struct router_sizes *router); /* in the cells of cells.h */
    bool (*applies)(const struct router_sizes *router); /* NULL if every router has it */
    enum area_term logic;                               /* the fitted factor for its logic */
    /* The flip-flops among its gates. If NULL, the factor applies to them too. */
    double (*flip_flops)(const struct router_sizes *router);
    bool as_given;  /* no factor applies */
    bool is_beyond; /* outside the router's own module */
};

/** Another design's parts, which take the place of the buffers, crossbar and allocators, and its
 * own forms of the functions below. */
struct design_formulas {
    const struct router_part *parts;
    size_t part_count;
    double (*buffer_bits)(const struct router_sizes *router);
    double (*sram_bits)(const struct router_sizes *router); /* NULL if it has none */
    double (*delay_ns)(const struct router_sizes *router);  /* in the default library */
    bool stands_alone; /* it has no routing logic, endpoint ports or links either */
};

extern const struct design_formulas crosspoint_formulas, shuffle_formulas;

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

double router_buffer_bits(const struct router_sizes *router);

/** Those of its queues and of its endpoints' that are SRAM. */
double router_sram_bits(const struct router_sizes *router);

#endif
