/* A network as it would be built: the sizes that the Verilog writers and the gate model share.
 *
 * A vertex's hardware has only its working channels. Its inputs and its outputs are each numbered
 * from 0 in order of port, a node's own endpoint first. */
#ifndef WEFT_HARDWARE_CIRCUITS_CIRCUIT_H
#define WEFT_HARDWARE_CIRCUITS_CIRCUIT_H

#include "hardware/designs.h"
#include "router/links.h"
#include "routing/table.h"

#include <weft/hardware.h>

struct circuit {
    const weft_table *table; /* NULL where only sizes are wanted */
    const weft_network *network;
    weft_router_options options; /* with a plan's groups and ejection channels filled in */
    weft_router_spec spec;
    const struct replication *replication; /* NULL without multicast; see router.h */
    /* A head flit carries its destination's endpoint number in this many of its lowest bits. */
    unsigned address_bits;
    const struct weft_multicast *plan; /* or NULL; see worm_circuit.h */
    size_t room; /* under cut-through, the flits that a VC must have room for; else 0 */
    const struct hardware_design *design;
};

/** Fails as weft_estimate_gates() does. */
weft_status circuit_init(struct circuit *circuit, const weft_table *table,
                         const weft_hardware_options *options, weft_error *error);

/** The same for Verilog, which has multicast only in the input-queued router. */
weft_status circuit_init_for_verilog(struct circuit *circuit, const weft_table *table,
                                     const weft_hardware_options *options, weft_error *error);

/** For a network without routes, which are taken to need one VC class. */
weft_status circuit_init_unrouted(struct circuit *circuit, const weft_network *network,
                                  const weft_hardware_options *options, weft_error *error);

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

/** The flits in each VC's buffer at the far end of one of a router's inputs or outputs. With
 * `endpoint`, of an endpoint's, of which a node has one each way. */
unsigned circuit_buffer(const struct circuit *circuit, uint32_t vertex, bool endpoint, bool inward,
                        uint32_t index);

/** The register stages on a channel, beyond the one in the router or source that drives it: its
 * delay in cycles, less one. Credits pass through as many. O(channels) to make; free it
 * with g_free(). */
weft_status circuit_link_stages(const struct circuit *circuit, uint32_t **stages,
                                weft_error *error);

#endif
