/* The parts of a simulated network that never change: its ports, and how they are joined.
 *
 * A link runs from an output to an input, and there is one for each channel and two for each node's
 * own endpoint. The routers' inputs come first, router by router in order of port, and then those
 * of the endpoints (sinks). The outputs are numbered likewise, those of the endpoints (sources)
 * last. */
#ifndef WEFT_SIMULATOR_SIMULATOR_H
#define WEFT_SIMULATOR_SIMULATOR_H

#include "base/bits.h"
#include "router/links.h"
#include "routing/table.h"

#include <weft/simulator.h>

enum {
    MAX_PHYSICAL_VCS = 64,       /* a port's VCs are the bits of a word */
    MAX_SIMULATED_VCS = 1 << 26, /* on all links together */
    /* In cycles. */
    MAX_LINK_DELAY = 1 << 18,
    MAX_LINK_PERIOD = 1 << 14,
};

/** A link's figures, within the limits above. */
struct link_timing {
    uint32_t delay, period, buffer;
};

struct input_port {
    uint32_t vertex;
    uint32_t feeder; /* the output at the other end */
    uint16_t port;
};

struct output_port {
    uint32_t vertex;
    uint32_t target;  /* the input at the other end */
    uint32_t channel; /* WEFT_NONE between a node and its own endpoint */
    struct link_timing timing;
};

/** The inputs and outputs of one vertex's router, or of its endpoint. */
struct port_range {
    uint32_t first_input, inputs;
    uint32_t first_output, outputs;
};

struct weft_simulator {
    const weft_network *network;
    const weft_table *table;
    const struct detours *detours;   /* the table's */
    const weft_multicast *plan;      /* NULL without multicast */
    const struct worm_tables *worms; /* NULL unless the routers copy its worms */
    const struct router_model *model;
    weft_router_spec setup;
    weft_storage storage, baseline_storage;
    enum selection selection;
    enum allocator allocator;
    unsigned steps; /* that the routers' stages take in SPEEDUP_PARTS cycles */
    bool cut_through;
    /* The table is proven by escape channels. So a packet must stay free to take one until it has a
     * VC, and may enter any other VC only when that is empty. */
    bool escapes;

    /* VC v of port p has the number p << vc_bits | v. */
    unsigned vc_bits;
    unsigned ejection; /* unless 0, the VCs from each node to its own endpoint */
    uint64_t all_vcs;
    /* Replies add this to the classes that the routing gives. The VCs of lower classes are the
     * requests' on a link where the routing names none. It is 0 without a protocol. */
    unsigned reply_offset;
    uint64_t request_vcs;
    uint64_t class_vcs[MAX_PHYSICAL_VCS]; /* by class */
    uint8_t class_of[MAX_PHYSICAL_VCS];   /* by VC */

    uint32_t link_count, router_inputs, router_outputs;
    struct input_port *inputs;
    struct output_port *outputs;
    struct port_range *routers, *endpoints; /* by vertex; empty where it has no such part */
    uint32_t *channel_outputs;              /* by channel */
    uint32_t *port_outputs;                 /* laid out as the network's port_channels */
    const struct rule_case *port_cases;
    uint32_t longest_flight; /* cycles; no flit or credit takes more */
};

/** Numbers the ports and joins them. Fails if a link is too long or too slow to simulate. */
weft_status simulator_wire(weft_simulator *simulator, weft_error *error);

/** Fails if the switching mode cannot carry a packet of this length. */
weft_status simulator_check_packet(const weft_simulator *simulator, uint32_t flits,
                                   weft_error *error);

static inline bool simulator_is_sped_up(const weft_simulator *simulator)
{
    return simulator->steps > SPEEDUP_PARTS;
}

/** Cycles from when an output sends a flit to when it is in the next buffer, at full rate: one to
 * cross a router's switch, the link's delay, and one to be written. A credit takes as long. */
static inline uint32_t simulator_flight(const weft_simulator *simulator, uint32_t output)
{
    return (output < simulator->router_outputs) + simulator->outputs[output].timing.delay + 1;
}

/** The cycles that `router_delay` adds to that for a flit, though not for a credit. */
static inline uint32_t simulator_extra_delay(const weft_simulator *simulator, uint32_t output)
{
    return output < simulator->router_outputs ? simulator->setup.router_delay : 0;
}

/** The channel on which a host sends to itself, to be turned back by the router at its end.
 * WEFT_NONE if it has none. */
uint32_t loopback_channel(const weft_network *network, uint32_t host);

static inline unsigned simulator_vcs(const weft_simulator *simulator, uint32_t output)
{
    bool ejects =
        output < simulator->router_outputs && simulator->outputs[output].channel == WEFT_NONE;
    return ejects && simulator->ejection ? simulator->ejection : simulator->setup.vcs;
}

/** Which of its port's VCs an input VC or an output VC is. */
static inline unsigned vc_in_port(const weft_simulator *simulator, uint32_t number)
{
    return number & ((1U << simulator->vc_bits) - 1);
}

/** The class of a packet in an input VC. What a node's own endpoint sends is of class 0. */
static inline unsigned simulator_class(const weft_simulator *simulator, uint32_t input_vc)
{
    return simulator->inputs[input_vc >> simulator->vc_bits].port
               ? simulator->class_of[vc_in_port(simulator, input_vc)]
               : 0;
}

/** The VCs of an endpoint's link on which the routing names no class, for a packet that adds
 * `offset` to its classes. */
static inline uint64_t simulator_end_vcs(const weft_simulator *simulator, unsigned offset)
{
    return offset < simulator->reply_offset ? simulator->request_vcs
                                            : simulator->all_vcs & ~simulator->request_vcs;
}

/** The output behind a port of a router or a host. Port 0 of a node leads to its endpoint. */
static inline uint32_t simulator_output(const weft_simulator *simulator, uint32_t vertex,
                                        unsigned port)
{
    return simulator->port_outputs[simulator->network->port_first[vertex] + port];
}

#endif
