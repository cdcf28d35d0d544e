/* Numbering a simulator's ports, and joining them by links. */
#include "base/error.h"
#include "network/cable.h"
#include "simulator/simulator.h"

#include <math.h>

static bool is_node(const weft_network *network, uint32_t vertex)
{
    return network->vertices[vertex].kind == WEFT_NODE && is_router(network, vertex);
}

static void take_ports(struct port_range *range, struct port_range *next, uint32_t inputs,
                       uint32_t outputs)
{
    *range = (struct port_range){next->first_input, inputs, next->first_output, outputs};
    next->first_input += inputs;
    next->first_output += outputs;
}

static void number_ports(weft_simulator *simulator)
{
    const weft_network *network = simulator->network;
    struct port_range next = {0};
    for (uint32_t v = 0; v < network->vertex_count; v++) {
        if (is_router(network, v))
            take_ports(&simulator->routers[v], &next, in_degree(network, v) + is_node(network, v),
                       out_degree(network, v) + is_node(network, v));
    }
    simulator->router_inputs = next.first_input;
    simulator->router_outputs = next.first_output;
    for (uint32_t v = 0; v < network->vertex_count; v++) {
        if (is_node(network, v))
            take_ports(&simulator->endpoints[v], &next, 1, 1);
        else if (!is_router(network, v))
            take_ports(&simulator->endpoints[v], &next, in_degree(network, v),
                       out_degree(network, v));
    }
}

/* The ports that a vertex's channels meet, which follow a node's port 0. */
static struct port_range channel_ports(const weft_simulator *simulator, uint32_t vertex)
{
    if (!is_router(simulator->network, vertex))
        return simulator->endpoints[vertex];
    struct port_range range = simulator->routers[vertex];
    range.first_input += is_node(simulator->network, vertex);
    range.first_output += is_node(simulator->network, vertex);
    return range;
}

static void join(weft_simulator *simulator, uint32_t output, uint32_t input,
                 const struct channel *ends, uint32_t channel, struct link_figures link)
{
    struct link_timing timing = {(uint32_t)link.delay, (uint32_t)link.period, link.buffer};
    simulator->outputs[output] = (struct output_port){ends->from, input, channel, timing};
    simulator->inputs[input] = (struct input_port){ends->to, output, ends->to_port};
    simulator->longest_flight =
        MAX(simulator->longest_flight, simulator_flight(simulator, output) +
                                           simulator_extra_delay(simulator, output) +
                                           (timing.period - 1) / CYCLE_TICKS + 1);
}

static weft_status check_channel(const weft_simulator *simulator, uint32_t channel,
                                 struct link_figures link, weft_error *error)
{
    const weft_router_spec *spec = &simulator->setup;
    if (link.delay <= MAX_LINK_DELAY && link.period / CYCLE_TICKS <= MAX_LINK_PERIOD)
        return WEFT_OK;
    struct cable cable = link_cable(simulator->network, spec, channel);
    weft_status status =
        link.delay > MAX_LINK_DELAY
            ? weft_fail(error, WEFT_LIMIT,
                        "takes %g ns, which is %g cycles at %g GHz, and the limit is %d" REMEDY
                        "shorten it, or slow the clock and widen the flits",
                        cable_delay_ns(&cable), link.delay, spec->clock_ghz, MAX_LINK_DELAY)
            : weft_fail(error, WEFT_LIMIT,
                        "has %g Gb/s, so a flit of %u bits takes %g cycles at %g GHz, and the "
                        "limit is %d" REMEDY "give it more bandwidth, or slow the clock",
                        cable.gbps, spec->flit_bits, link.period / CYCLE_TICKS, spec->clock_ghz,
                        MAX_LINK_PERIOD);
    return blame_channel(simulator->network, channel, status, error);
}

static weft_status join_inputs(weft_simulator *simulator, uint32_t vertex, weft_error *error)
{
    const weft_network *network = simulator->network;
    uint32_t input = channel_ports(simulator, vertex).first_input;
    for (uint32_t i = network->in_first[vertex]; i < network->in_first[vertex + 1]; i++) {
        uint32_t c = network->in_channels[i];
        const struct channel *channel = &network->channels[c];
        uint32_t output = channel_ports(simulator, channel->from).first_output + c -
                          network->out_first[channel->from];
        struct link_figures link = link_of_channel(network, &simulator->setup, c);
        TRY(check_channel(simulator, c, link, error));
        join(simulator, output, input++, channel, c, link);
        simulator->channel_outputs[c] = output;
        simulator->port_outputs[network->port_first[channel->from] + channel->from_port] = output;
    }
    return WEFT_OK;
}

static void join_own_endpoint(weft_simulator *simulator, uint32_t vertex)
{
    const struct port_range *router = &simulator->routers[vertex];
    const struct port_range *endpoint = &simulator->endpoints[vertex];
    const struct channel ends = {.from = vertex, .to = vertex};
    join(simulator, endpoint->first_output, router->first_input, &ends, WEFT_NONE,
         link_of_injection(&simulator->setup));
    join(simulator, router->first_output, endpoint->first_input, &ends, WEFT_NONE,
         link_of_ejection(&simulator->setup));
    simulator->port_outputs[simulator->network->port_first[vertex]] = router->first_output;
}

/* With a speed-up, as many flits or credits may queue for a link as its buffers hold. */
static weft_status allow_for_queues(weft_simulator *simulator, weft_error *error)
{
    double longest = 0;
    for (uint32_t output = 0; output < simulator->link_count; output++) {
        struct link_timing timing = simulator->outputs[output].timing;
        double flits = (double)simulator->setup.vcs * timing.buffer;
        longest = fmax(longest, ceil(flits * timing.period / CYCLE_TICKS));
    }
    if (longest > MAX_LINK_DELAY)
        return weft_fail(error, WEFT_LIMIT,
                         "with a speed-up a flit could queue at an output for %.0f cycles, and the "
                         "limit is %d" REMEDY "give a smaller --buffer or fewer --vcs",
                         longest, MAX_LINK_DELAY);
    simulator->longest_flight += (uint32_t)longest;
    return WEFT_OK;
}

weft_status simulator_wire(weft_simulator *simulator, weft_error *error)
{
    const weft_network *network = simulator->network;
    uint64_t links = network->channel_count;
    size_t ports = 0;
    unsigned last_port = 0;
    for (uint32_t v = 0; v < network->vertex_count; v++) {
        links += 2 * is_node(network, v);
        ports = MAX(ports, network->port_first[v] + network->vertices[v].ports + 1);
        last_port = MAX(last_port, network->vertices[v].ports);
    }
    if (links << simulator->vc_bits > MAX_SIMULATED_VCS)
        return weft_fail(error, WEFT_LIMIT,
                         "%u VCs on each of %" G_GUINT64_FORMAT
                         " links are more than the %d that a simulation can hold",
                         simulator->setup.vcs, links, MAX_SIMULATED_VCS);
    pool *memory = result_pool(simulator);
    simulator->link_count = links;
    simulator->inputs = pool_new(memory, struct input_port, links);
    simulator->outputs = pool_new(memory, struct output_port, links);
    simulator->routers = pool_new(memory, struct port_range, network->vertex_count);
    simulator->endpoints = pool_new(memory, struct port_range, network->vertex_count);
    simulator->channel_outputs = pool_new(memory, uint32_t, network->channel_count);
    simulator->port_outputs = pool_new(memory, uint32_t, ports);
    simulator->port_cases = port_cases(last_port, memory);
    if (memory->failed)
        return weft_out_of_memory(error);
    number_ports(simulator);
    for (uint32_t v = 0; v < network->vertex_count; v++) {
        TRY(join_inputs(simulator, v, error));
        if (is_node(network, v))
            join_own_endpoint(simulator, v);
    }
    return simulator_is_sped_up(simulator) ? allow_for_queues(simulator, error) : WEFT_OK;
}

uint32_t loopback_channel(const weft_network *network, uint32_t host)
{
    FOR_EACH_OUTPUT (c, network, host) {
        if (network->channels[c].reverse != WEFT_NONE &&
            is_router(network, network->channels[c].to))
            return c;
    }
    return WEFT_NONE;
}
