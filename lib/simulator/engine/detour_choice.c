/* UGAL, with what one router knows. The queue for an output is the flits that wait for it in this
 * router, and those whose credits are still out beyond what a busy link has on the wire. A route is
 * taken to meet its first queue again at every hop. */
#include "simulator/engine/detour_choice.h"

#include "routing/detours/detours.h"

enum {
    MOST_DRAWS = 4
};

static bool is_from_source(const weft_simulator *simulator, const struct input_port *input)
{
    return input->feeder >= simulator->router_outputs;
}

/* A source whose row names no class may send on any VC, and its packet is then of class 0. */
static struct journey journey_at(const weft_simulator *simulator, uint32_t input_vc,
                                 const struct packet *packet)
{
    const struct input_port *input = &simulator->inputs[input_vc >> simulator->vc_bits];
    bool any_vc = is_from_source(simulator, input) &&
                  !simulator->table->function->has_rules[simulator->outputs[input->feeder].vertex];
    unsigned offset = kind_offset(simulator, packet);
    return (struct journey){
        input->vertex,
        input->port,
        {packet->address, any_vc ? 0 : class_within_kind(simulator, input_vc, offset)},
        packet->detour,
        offset};
}

static struct ways ways_of(const weft_simulator *simulator, const struct journey *at)
{
    struct leg_choices leg = detour_choices(simulator->detours, at);
    return (struct ways){
        leg.ways.cases, at->vertex,         leg.ways.count, leg.vc, leg.offset + at->kind_offset,
        true,           at->kind_offset > 0};
}

struct ways detour_ways(const weft_simulator *simulator, uint32_t input_vc,
                        const struct packet *packet)
{
    struct journey at = journey_at(simulator, input_vc, packet);
    bool is_home = journey_is_over(simulator->network, &at);
    if (is_home || packet->address == packet->source)
        return (struct ways){&simulator->port_cases[is_home ? 0 : at.in_port],
                             at.vertex,
                             1,
                             .offset = at.kind_offset,
                             .frees_last_hop = true,
                             .is_raised_reply = at.kind_offset > 0};
    return ways_of(simulator, &at);
}

static uint64_t queue_at(const struct run *run, uint32_t output)
{
    const weft_simulator *simulator = run->simulator;
    const struct link_timing *timing = &simulator->outputs[output].timing;
    const struct transmitter *link = &run->transmitters[output];
    uint64_t unpaid = 0;
    FOR_EACH_VC (vc, simulator->all_vcs)
        unpaid += timing->buffer - run->credits[output << simulator->vc_bits | vc];
    uint64_t cycles =
        2 * simulator_flight(simulator, output) + simulator_extra_delay(simulator, output);
    uint64_t on_the_wire = cycles * CYCLE_TICKS / timing->period;
    return MAX(run->promised[output], link->flits) - link->flits + unpaid -
           MIN(unpaid, on_the_wire);
}

/* The shortest among the alternatives. */
static uint64_t first_queue(const struct run *run, const struct journey *at)
{
    struct ways ways = ways_of(run->simulator, at);
    uint64_t shortest = UINT64_MAX;
    for (uint32_t i = 0; i < ways.count; i++)
        shortest = MIN(shortest, queue_at(run, ways_at(run->simulator, &ways, i).output));
    return shortest;
}

static bool has_open_vc(const struct run *run, const struct journey *at)
{
    struct ways ways = ways_of(run->simulator, at);
    uint64_t open = 0;
    for (uint32_t i = 0; i < ways.count; i++) {
        struct way way = ways_at(run->simulator, &ways, i);
        open |= run_open_vcs(run, way.output, way.vcs, 1);
    }
    return open;
}

/* A journey of one leg is proven on the classes of either. It takes the second's only when it must,
 * since packets that are held up there block second legs, whose sources cannot see that. */
static struct detour_header choose_classes(const struct run *run, const struct journey *low,
                                           struct detour_header high)
{
    struct journey raised = *low;
    raised.detour = high;
    raised.detour.raised = true;
    return !has_open_vc(run, low) && has_open_vc(run, &raised) ? raised.detour : low->detour;
}

static struct detour_header go_directly(const struct run *run, const struct journey *direct)
{
    return choose_classes(run, direct, (struct detour_header){.leg = LEG_SECOND, .starts = true});
}

static uint32_t first_output(const weft_simulator *simulator, const struct journey *at)
{
    struct ways ways = ways_of(simulator, at);
    return ways_at(simulator, &ways, 0).output;
}

/* The router cannot tell a detour from the direct route if both start on one output. */
static struct journey draw_rival(struct run *run, const struct journey *direct)
{
    const weft_simulator *simulator = run->simulator;
    uint32_t output = first_output(simulator, direct);
    struct journey rival = *direct;
    for (int i = 0; i < MOST_DRAWS; i++) {
        rival.detour =
            detour_draw(simulator->detours, direct->vertex, direct->header.address, &run->random);
        if (rival.detour.taken && first_output(simulator, &rival) != output)
            break;
    }
    return rival;
}

/* In ticks, by the first of any alternatives. */
static uint64_t expected_delay(const struct run *run, struct journey at, uint64_t queue)
{
    const weft_simulator *simulator = run->simulator;
    uint64_t ticks = 0;
    while (!journey_is_over(simulator->network, &at)) {
        uint32_t channel = detour_take_hop(simulator->detours, &at).channel;
        const struct link_timing *timing =
            &simulator->outputs[simulator->channel_outputs[channel]].timing;
        if (joins_routers(simulator->network, channel))
            ticks += queue * timing->period +
                     (uint64_t)(timing->delay + simulator->setup.router_cycles) * CYCLE_TICKS;
    }
    return ticks;
}

/* One packet ahead is no sign of congestion. */
static struct detour_header choose_by_queues(struct run *run, const struct journey *direct,
                                             uint32_t flits)
{
    uint64_t queue = first_queue(run, direct);
    if (queue <= flits)
        return go_directly(run, direct);
    struct journey rival = draw_rival(run, direct);
    bool gains = rival.detour.taken && expected_delay(run, rival, first_queue(run, &rival)) <
                                           expected_delay(run, *direct, queue);
    return gains ? rival.detour : go_directly(run, direct);
}

static struct detour_header choose_route(struct run *run, const struct journey *direct,
                                         uint32_t flits)
{
    const struct detours *detours = run->simulator->detours;
    if (detours->policy == DETOUR_UGAL)
        return choose_by_queues(run, direct, flits);
    struct journey drawn = *direct;
    drawn.detour = detour_draw(detours, direct->vertex, direct->header.address, &run->random);
    return has_one_leg(detours, &drawn) ? choose_classes(run, &drawn, drawn.detour) : drawn.detour;
}

struct ways detour_ways_on_arrival(struct run *run, uint32_t input_vc, struct packet *packet)
{
    const weft_simulator *simulator = run->simulator;
    const struct input_port *input = &simulator->inputs[input_vc >> simulator->vc_bits];
    if (!is_from_source(simulator, input)) {
        detour_advance(simulator->detours, &packet->detour, input->vertex);
    } else if (packet->address != packet->source &&
               detours_apply(simulator->detours, input->vertex, packet->address)) {
        struct journey direct = journey_at(simulator, input_vc, packet);
        packet->detour = choose_route(run, &direct, packet->message.flits);
    }
    struct ways ways = detour_ways(simulator, input_vc, packet);
    /* A packet with alternatives waits for no one output, so more may leave than were promised. */
    if (ways.count == 1) {
        uint32_t output = ways_at(simulator, &ways, 0).output;
        run->promised[output] =
            MAX(run->promised[output], run->transmitters[output].flits) + packet->message.flits;
    }
    return ways;
}
