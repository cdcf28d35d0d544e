/* How cables behave at a spec's clock and flit width. A link is a channel, or one direction between
 * a node's router and its own endpoint. */
#ifndef WEFT_ROUTER_LINKS_H
#define WEFT_ROUTER_LINKS_H

#include "router/spec.h"

enum {
    /* A flit's time on a link is counted in these parts of a cycle. */
    TICK_BITS = 16,
    CYCLE_TICKS = 1 << TICK_BITS,
};

/** Whole numbers, held as reals because no limit has been applied to them. */
struct link_figures {
    double delay;        /* cycles of flight, at least 1; credits take as long to come back */
    double period;       /* ticks from the start of one flit to the next, at least CYCLE_TICKS */
    unsigned round_trip; /* the most flits sent before the first one's credit is back */
    unsigned buffer;     /* flits for each VC at the far end */
};

/** A channel's cable, as the spec changes it. */
struct cable link_cable(const weft_network *network, const weft_router_spec *spec,
                        uint32_t channel);

struct link_figures link_of_channel(const weft_network *network, const weft_router_spec *spec,
                                    uint32_t channel);

/** From a node's endpoint to its router, and back. */
struct link_figures link_of_injection(const weft_router_spec *spec);
struct link_figures link_of_ejection(const weft_router_spec *spec);

/** A time in cycles, rounded up. An error in the last digits of the product adds none. */
double whole_cycles(double ns, double clock_ghz);

/** Puts "the channel from A to B " before the error's message, and returns its status. */
weft_status blame_channel(const weft_network *network, uint32_t channel, weft_status status,
                          weft_error *error);

#endif
