#include "simulator/engine/next_hop.h"

#include "simulator/engine/detour_choice.h"

static struct ways look_up(const weft_table *table, uint32_t vertex, unsigned in_port,
                           unsigned class, unsigned offset, uint32_t address)
{
    struct choices ways =
        routing_choices(table->function, vertex, in_port, (struct packet_header){address, class});
    return (struct ways){ways.cases, vertex, ways.count, class, offset};
}

/* Tables do not say how a host reaches itself: its first router sends the packet straight back. */
static inline struct ways direct_ways(const weft_simulator *simulator, uint32_t input_vc,
                                      const struct packet *packet)
{
    const struct input_port *input = &simulator->inputs[input_vc >> simulator->vc_bits];
    unsigned offset = kind_offset(simulator, packet);
    unsigned class = class_within_kind(simulator, input_vc, offset);
    uint32_t address = packet->address;
    if (simulator->network->addresses[address].vertex == input->vertex)
        return (struct ways){simulator->port_cases, input->vertex, 1, 0, offset};
    if (address == packet->source)
        return (struct ways){&simulator->port_cases[input->port], input->vertex, 1, class, offset};
    return look_up(simulator->table, input->vertex, input->port, class, offset, address);
}

struct ways ways_from_input(const weft_simulator *simulator, uint32_t input_vc,
                            const struct packet *packet)
{
    if (G_UNLIKELY(simulator->detours))
        return detour_ways(simulator, input_vc, packet);
    return direct_ways(simulator, input_vc, packet);
}

struct ways ways_on_arrival(struct run *run, uint32_t input_vc, struct packet *packet)
{
    if (G_UNLIKELY(run->simulator->detours))
        return detour_ways_on_arrival(run, input_vc, packet);
    return direct_ways(run->simulator, input_vc, packet);
}

struct way ways_at(const weft_simulator *simulator, const struct ways *ways, uint32_t index)
{
    weft_choice choice = ways->cases[index].out;
    unsigned class = (choice.vc == WEFT_ANY ? ways->class : choice.vc) + ways->offset;
    uint32_t output = simulator_output(simulator, ways->vertex, choice.port);
    if (G_UNLIKELY(ways->frees_last_hop) &&
        simulator->outputs[output].target >= simulator->router_inputs) {
        class = ways->is_raised_reply ? simulator->reply_offset : 0;
        return (struct way){output, class, choice.escape, simulator_end_vcs(simulator, class)};
    }
    return (struct way){output, class, choice.escape,
                        choice.port ? simulator->class_vcs[class]
                                    : simulator_end_vcs(simulator, ways->offset)};
}

/* The way with the highest score so far, drawn evenly from those that tie. */
struct best_way {
    struct way best;
    uint64_t score;
    uint32_t ties;
};

static void consider(struct run *run, struct best_way *selected, struct way way, uint64_t class_vcs,
                     bool preferred)
{
    const weft_simulator *simulator = run->simulator;
    uint64_t score = (uint64_t)preferred << 32;
    FOR_EACH_VC (vc, simulator->selection == SELECT_CREDITS ? class_vcs : 0)
        score += run->credits[way.output << simulator->vc_bits | vc];
    if (!selected->ties || score > selected->score)
        *selected = (struct best_way){way, score, 1};
    else if (score == selected->score && random_below(&run->random, ++selected->ties) == 0)
        selected->best = way;
}

struct way ways_choose(struct run *run, const struct ways *ways)
{
    const weft_simulator *simulator = run->simulator;
    if (ways->count == 1 || simulator->selection == SELECT_RANDOM)
        return ways_at(simulator, ways,
                       ways->count == 1 ? 0 : random_below(&run->random, ways->count));
    struct best_way selected = {0};
    for (uint32_t i = 0; i < ways->count; i++) {
        struct way way = ways_at(simulator, ways, i);
        consider(run, &selected, way, way.vcs, true);
    }
    return selected.best;
}

/* Where no alternative is marked, the proof takes them all for escapes. */
static bool marks_escape(const struct ways *ways)
{
    for (uint32_t i = 0; i < ways->count; i++) {
        if (ways->cases[i].out.escape)
            return true;
    }
    return false;
}

struct way ways_choose_open(struct run *run, const struct ways *ways, uint32_t room)
{
    const weft_simulator *simulator = run->simulator;
    bool has_escape = simulator->escapes && marks_escape(ways);
    struct best_way selected = {0};
    for (uint32_t i = 0; i < ways->count; i++) {
        struct way way = ways_at(simulator, ways, i);
        uint64_t class_vcs = way.vcs;
        bool only_if_empty =
            has_escape && !way.escape && run->transmitters[way.output].kind == ROUTER_FLITS;
        way.vcs = run_open_vcs(run, way.output, class_vcs,
                               only_if_empty ? simulator->outputs[way.output].timing.buffer : room);
        if (way.vcs)
            consider(run, &selected, way, class_vcs, !way.escape);
    }
    return selected.best;
}

struct way way_from_ports(struct run *run, host_ports *ports, struct packet *packet)
{
    const weft_simulator *simulator = run->simulator;
    size_t count = host_ports_find(ports, packet->source, packet->message.destination);
    const struct port_route *route = ports->routes;
    double mark = count > 1 ? random_fraction(&run->random) : 0;
    for (; route + 1 < ports->routes + count && mark >= route->share; route++)
        mark -= route->share;
    packet->address = route->address;
    if (is_router(simulator->network, simulator->network->addresses[packet->source].vertex))
        return way_from_source(run, packet);
    unsigned class = route->first.vc + kind_offset(simulator, packet);
    return (struct way){simulator->channel_outputs[route->first.channel], class,
                        .vcs = simulator->class_vcs[class]};
}

struct way way_from_source(struct run *run, const struct packet *packet)
{
    const weft_simulator *simulator = run->simulator;
    const weft_network *network = simulator->network;
    uint32_t vertex = network->addresses[packet->source].vertex;
    unsigned offset = kind_offset(simulator, packet);
    struct way way = {simulator->endpoints[vertex].first_output,
                      .vcs = simulator->class_vcs[offset]};
    if (is_router(network, vertex) ||
        (simulator->detours && !simulator->table->function->has_rules[vertex])) {
        way.vcs = simulator_end_vcs(simulator, offset);
    } else if (packet->message.destination == packet->source) {
        way.output = simulator->channel_outputs[loopback_channel(network, vertex)];
    } else if (simulator->table->function->has_rules[vertex]) {
        struct ways ways =
            look_up(simulator->table, vertex, 0, 0, offset, packet->message.destination);
        if (ways.count)
            way = ways_choose(run, &ways);
    }
    return way;
}
