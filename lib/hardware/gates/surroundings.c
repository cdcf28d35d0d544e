#include "hardware/gates/gates.h"

#include "router/technologies.h"

static double vcs_of_a_kind(const struct circuit *circuit)
{
    return (double)circuit->spec.vcs / circuit_kinds(circuit);
}

/* Each link has an output register, and each of its VCs a count of credits and a turn. */
static void add_source(const struct circuit *circuit, uint32_t vertex, uint32_t links,
                       struct link_hardware *share)
{
    if (!links)
        return;
    double vcs = vcs_of_a_kind(circuit), flit = circuit->flit_bits + 1.0;
    share->port_gates += flit * FLIP_FLOP + register_gates(1) + arbiter_gates(links * vcs);
    share->port_flip_flops += flit;
    for (uint32_t link = 0; link < links; link++) {
        double depth = circuit_buffer(circuit, vertex, true, false, link);
        share->port_gates += vcs * (credit_gates(depth) + register_gates(1) + FLIP_FLOP + 3 * AND2);
        share->port_flip_flops += vcs * (credit_flip_flops(depth) + 3);
    }
}

/* Each link has one queue, with room for all its VCs' flits. */
static void add_sink(const struct circuit *circuit, uint32_t vertex, uint32_t links, bool has_sram,
                     struct link_hardware *share)
{
    double vcs = circuit->spec.vcs, bits = circuit->flit_bits + 1.0 + ceil_log2(links * vcs);
    share->port_gates += arbiter_gates(links) + select_gates(links, bits);
    for (uint32_t link = 0; link < links; link++) {
        struct queue_size queue = {vcs * circuit_buffer(circuit, vertex, true, true, link), bits,
                                   has_sram};
        share->port_gates += queue_gates(queue) + vcs * (FLIP_FLOP + 2 * AND2);
        share->port_flip_flops += queue_flip_flops(queue) + vcs;
        share->port_sram_bits += queue_sram_bits(queue);
    }
}

/* weft_packet_sink has a queue for each VC, and remembers the one whose packet has begun. */
static void add_packet_sink(const struct circuit *circuit, uint32_t vertex, uint32_t links,
                            bool has_sram, struct link_hardware *share)
{
    double vcs = vcs_of_a_kind(circuit), bits = circuit->flit_bits + 1.0;
    share->port_gates += arbiter_gates(links * vcs) + select_gates(links * vcs, bits);
    for (uint32_t link = 0; link < links; link++) {
        struct queue_size queue = {circuit_buffer(circuit, vertex, true, true, link), bits,
                                   has_sram};
        share->port_gates += vcs * (queue_gates(queue) + 2 * FLIP_FLOP + MUX2 + 3 * AND2);
        share->port_flip_flops += vcs * (queue_flip_flops(queue) + 3);
        share->port_sram_bits += vcs * queue_sram_bits(queue);
    }
}

/* weft_framer has three flags, the head and its check. weft_deframer has a flag and the sender. */
static void add_framer(const struct circuit *circuit, bool sending, struct link_hardware *share)
{
    double bits = circuit->address_bits, kept = sending ? 3 : 1 + bits;
    share->port_gates += register_gates(kept) + 4 * AND2 + (sending ? bits * (MUX2 + 2 * AND2) : 0);
    share->port_flip_flops += kept;
}

/* A source and a sink for each kind of message that it sends or receives. Two sources share their
 * links through a multiplexer. */
static void add_endpoint(const struct circuit *circuit, uint32_t vertex, double routing_gates,
                         bool has_sram, struct link_hardware *share)
{
    const weft_network *network = circuit->network;
    bool host = !is_router(network, vertex);
    unsigned sources = 0;
    for (unsigned kind = 0; kind < circuit_kinds(circuit); kind++) {
        bool sends = circuit_has_port(circuit, vertex, kind, true);
        bool receives = circuit_has_port(circuit, vertex, kind, false);
        sources += sends;
        if (sends)
            add_source(circuit, vertex, host ? out_degree(network, vertex) : 1, share);
        if (receives)
            (circuit_has_planes(circuit) ? add_packet_sink : add_sink)(
                circuit, vertex, host ? in_degree(network, vertex) : 1, has_sram, share);
        if (sends && circuit->is_framed)
            add_framer(circuit, true, share);
        if (receives && circuit->is_framed)
            add_framer(circuit, false, share);
    }
    share->port_gates += host ? sources * routing_gates : 0;
    if (sources > 1)
        share->port_gates += (circuit->flit_bits + 1) * MUX2 + register_gates(1) + 8 * AND2;
}

/* weft_pacer counts in the largest part of a cycle that divides the period. */
static double pacer_states(double period)
{
    double unit = CYCLE_TICKS;
    while (fmod(period, unit) > 0)
        unit /= 2;
    return period / unit;
}

/* A pacer at the sender and one in the serialiser, and a shift register at each end. If the beats
 * fill the period, the first goes straight out and is not stored. */
static void add_serialiser(const struct circuit *circuit, struct link_figures link,
                           struct link_hardware *share)
{
    double width = circuit->flit_bits, vcs = circuit->spec.vcs;
    double lane = circuit_lane_bits(circuit, link), beats = ceil(width / lane);
    bool at_once = beats * CYCLE_TICKS == link.period;
    double shifted = at_once ? width - lane + (beats - 1) * lane : width + (beats - 1) * lane;
    double states = pacer_states(link.period);
    share->link_gates += shifted * FLIP_FLOP + width * (at_once ? MUX2 : 2 * MUX2) +
                         register_gates(vcs + 1) + 2 * vcs * AND2 +
                         2 * up_down_counter_gates(states);
    share->link_flip_flops += shifted + vcs + 1 + 2 * ceil_log2(states);
}

/* A stage holds a beat and a tail mark, and a valid bit and a credit for each VC, which are reset.
 * Between chips the delay is the cable's own. */
static void add_link(const struct circuit *circuit, struct link_figures link,
                     struct link_hardware *share)
{
    double stages = technology_of(&circuit->spec)->separate_chips ? 0 : link.delay - 1;
    double vcs = circuit->spec.vcs;
    double kept = stages * (circuit_lane_bits(circuit, link) + 1 + 2 * vcs);
    share->link_gates += kept * FLIP_FLOP + stages * 2 * vcs * AND2;
    share->link_flip_flops += kept;
    if (link_is_slow(link))
        add_serialiser(circuit, link, share);
}

/* The router that a vertex's hardware is counted with, or `otherwise`. */
static uint32_t owner_of(const weft_network *network, uint32_t vertex, uint32_t otherwise)
{
    if (circuit_has_router(network, vertex))
        return vertex;
    FOR_EACH_OUTPUT (channel, network, vertex) {
        if (circuit_has_router(network, network->channels[channel].to))
            return network->channels[channel].to;
    }
    for (uint32_t i = network->in_first[vertex]; i < network->in_first[vertex + 1]; i++) {
        uint32_t from = network->channels[network->in_channels[i]].from;
        if (circuit_has_router(network, from))
            return from;
    }
    return otherwise;
}

void price_surroundings(const struct circuit *circuit, const weft_routing_logic *logic,
                        bool has_sram, struct link_hardware *shares)
{
    const weft_network *network = circuit->network;
    uint32_t first = 0;
    while (first < network->vertex_count && !circuit_has_router(network, first))
        first++;
    for (uint32_t v = 0; first < network->vertex_count && v < network->vertex_count; v++) {
        struct link_hardware *share = &shares[owner_of(network, v, first)];
        FOR_EACH_OUTPUT (channel, network, v)
            add_link(circuit, link_of_channel(network, &circuit->spec, channel), share);
        if (is_endpoint(network, v))
            add_endpoint(circuit, v, (double)logic[v].gates, has_sram, share);
    }
}
