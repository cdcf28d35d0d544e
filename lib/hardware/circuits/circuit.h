/* A network as it would be built: the sizes that the Verilog writers and the gate model share.
 *
 * A vertex's hardware has only its working channels. Its inputs and its outputs are each numbered
 * from 0 in order of port, a node's own endpoint first.
 *
 * Packets that must keep their order, and requests and replies, travel in planes. A plane is a copy
 * of the routing's VC classes that a packet never leaves, so the routing's proof holds for each. */
#ifndef WEFT_HARDWARE_CIRCUITS_CIRCUIT_H
#define WEFT_HARDWARE_CIRCUITS_CIRCUIT_H

#include "router/links.h"
#include "routing/protocol/messages.h"
#include "routing/table.h"

#include <weft/hardware.h>

struct circuit {
    const weft_table *table; /* NULL where only sizes are wanted */
    const weft_network *network;
    bool for_verilog;            /* which has multicast only in the input-queued router */
    weft_router_options options; /* with a plan's groups and ejection channels filled in */
    weft_router_spec spec;
    const struct replication *replication; /* NULL without multicast; see router.h */
    /* A head flit carries its destination's endpoint number in this many of its lowest bits. */
    unsigned address_bits;
    const struct weft_multicast *plan; /* or NULL; see worm_circuit.h */
    size_t room; /* under cut-through, the flits that a VC must have room for; else 0 */
    const struct hardware_design *design;
    bool is_framed;         /* its endpoints have AXI-Stream ports */
    unsigned flit_bits;     /* the spec's, and with those ports a bit of tkeep for each byte */
    unsigned route_classes; /* in one plane */
    unsigned planes;        /* which belong to the kinds of message in turn */
    /* NULL, or the table with a protocol whose routes are `table`. Set before circuit_fill(). */
    const weft_table *with_protocol;
};

/** A circuit that has yet to be filled in, of a table that may have a protocol but no detours. */
weft_status circuit_start(struct circuit *circuit, const weft_table *table, const char *refusal,
                          weft_error *error);

/** REQUESTS and REPLIES. Without a protocol every packet is of the first kind. */
static inline unsigned circuit_kinds(const struct circuit *circuit)
{
    return circuit->with_protocol ? 2 : 1;
}

/** Whether a vertex has a port at which it sends, or else receives, a kind of message. */
static inline bool circuit_has_port(const struct circuit *circuit, uint32_t vertex, unsigned kind,
                                    bool sending)
{
    if (!circuit->with_protocol)
        return is_endpoint(circuit->network, vertex);
    return (sending == (kind == REQUESTS) ? is_requester : is_responder)(circuit->network, vertex);
}

/** Endpoints then get whole packets, and a node's own links keep to the classes as others do. */
static inline bool circuit_has_planes(const struct circuit *circuit)
{
    return circuit->is_framed || circuit->with_protocol;
}

/** Those that the routers tell apart. */
static inline unsigned circuit_classes(const struct circuit *circuit)
{
    return circuit->planes * circuit->route_classes;
}

/** A design of router that can be built. designs.c lists them. */
struct hardware_design {
    const char *module;                     /* in rtl/ */
    const char *const *files;               /* that module's and those it needs, up to a NULL */
    const struct design_formulas *formulas; /* see router.h */
};

extern const struct hardware_design input_queued_hardware, crosspoint_hardware, shuffle_hardware;

/** Fills in all that follows the first three members. Without a table, the routes are taken to need
 * one VC class. Fails as weft_estimate_gates() does. */
weft_status circuit_fill(struct circuit *circuit, const weft_hardware_options *given,
                         weft_error *error);

static inline weft_status circuit_init(struct circuit *circuit, const weft_table *table,
                                       const weft_hardware_options *options, weft_error *error)
{
    *circuit = (struct circuit){table, table->network};
    return circuit_fill(circuit, options, error);
}

/** Sets the circuit's design, by its spec. */
weft_status choose_hardware_design(struct circuit *circuit, weft_error *error);

size_t shuffle_inputs(const struct circuit *circuit);

/** The width of a number below `count`, which Verilog does not let be 0. */
static inline unsigned index_bits(uint64_t count)
{
    return count > 1 ? g_bit_storage(count - 1) : 1;
}

static inline bool has_own_endpoint(const weft_network *network, uint32_t vertex)
{
    return network->vertices[vertex].kind == WEFT_NODE;
}

static inline uint32_t circuit_inputs(const weft_network *network, uint32_t vertex)
{
    return in_degree(network, vertex) + has_own_endpoint(network, vertex);
}

static inline uint32_t circuit_outputs(const weft_network *network, uint32_t vertex)
{
    return out_degree(network, vertex) + has_own_endpoint(network, vertex);
}

/** A switch that nothing can pass through is left out. */
static inline bool circuit_has_router(const weft_network *network, uint32_t vertex)
{
    return is_router(network, vertex) && circuit_inputs(network, vertex) &&
           circuit_outputs(network, vertex);
}

/** The port behind one of a vertex's inputs. */
static inline unsigned circuit_input_port(const weft_network *network, uint32_t vertex,
                                          uint32_t input)
{
    bool own = has_own_endpoint(network, vertex);
    if (own && !input)
        return 0;
    return network->channels[network->in_channels[network->in_first[vertex] + input - own]].to_port;
}

/** The output at a port that has a working channel, or at a node's port 0. */
static inline uint32_t circuit_output_at(const weft_network *network, uint32_t vertex,
                                         unsigned port)
{
    if (!port)
        return 0;
    return channel_from_port(network, vertex, port) - network->out_first[vertex] +
           has_own_endpoint(network, vertex);
}

/** The link at one of a router's inputs or outputs. With `endpoint`, at an endpoint's, of which a
 * node has one each way. */
struct link_figures circuit_link(const struct circuit *circuit, uint32_t vertex, bool endpoint,
                                 bool inward, uint32_t index);

/** The flits in each VC's buffer at the far end of that link. */
static inline unsigned circuit_buffer(const struct circuit *circuit, uint32_t vertex, bool endpoint,
                                      bool inward, uint32_t index)
{
    return circuit_link(circuit, vertex, endpoint, inward, index).buffer;
}

/** The longest period among an endpoint's `links` outward. Its two kinds of message keep to that.
 */
double circuit_slowest_period(const struct circuit *circuit, uint32_t vertex, uint32_t links);

/** Such a link has a serialiser. */
static inline bool link_is_slow(struct link_figures link)
{
    return link.period > CYCLE_TICKS;
}

/** A link's data wires: the fewest that carry a flit in the whole cycles of its period. */
unsigned circuit_lane_bits(const struct circuit *circuit, struct link_figures link);

#endif
