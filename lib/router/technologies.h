/* The figures of each technology. docs/reference/technologies.md says where they come from. */
#ifndef WEFT_ROUTER_TECHNOLOGIES_H
#define WEFT_ROUTER_TECHNOLOGIES_H

#include "router/designs.h"

/** What software pays to use the network. */
struct software_costs {
    double call;          /* to enter a collective */
    double write, poll;   /* to give a word to a combining unit, and to see its result */
    double send, receive; /* for each message */
};

/** A switch chip, whose figures are in bits and nanoseconds whatever its links. */
struct switch_figures {
    enum design design;
    unsigned vcs_per_class, queue_packets; /* of that design */
    unsigned flit_bits, packet_bits;
    double delay_ns; /* from port to port */
};

struct technology {
    /* NULL for the router of the textbooks, whose figures are in flits and cycles. */
    const struct switch_figures *switch_chip;
    struct software_costs costs;
    bool costs_in_cycles; /* else in nanoseconds */
    /* The routers are separate chips: a cable's delay takes no registers, and large buffers are
     * SRAM. */
    bool separate_chips;
};

static inline const struct technology *technology_of(const weft_router_spec *spec)
{
    extern const struct technology technologies[];
    return &technologies[spec->technology];
}

/** The technology's costs, in nanoseconds at the spec's clock. */
struct software_costs software_costs_ns(const weft_router_spec *spec);

#endif
