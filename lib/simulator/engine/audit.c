/* Looking at a run from outside: whether its books balance, and why it has stopped. */
#include "base/error.h"
#include "simulator/engine/circuits.h"
#include "simulator/engine/endpoints.h"
#include "simulator/engine/intake.h"
#include "simulator/engine/regions.h"
#include "simulator/routers/router.h"

/* Adds what is on the wheel to the output VC whose credit it stands for. Returns the flits. */
static uint64_t count_in_flight(const struct run *run, uint32_t *slots)
{
    unsigned bits = run->simulator->vc_bits;
    uint64_t flits = 0;
    for (size_t at = 0; at <= run->wheel_mask; at++) {
        const arrivals *list = &run->wheel[at];
        unsigned kind = at % WHEEL_STRIDE;
        bool are_flits = kind == ROUTER_FLITS || kind == SINK_FLITS || kind == BORDER_FLITS;
        flits += are_flits ? list->count : 0;
        for (size_t i = 0; i < list->count; i++) {
            uint32_t vc = list->items[i].vc;
            slots[are_flits ? run->receivers[vc >> bits].feeder_vc + vc_in_port(run->simulator, vc)
                            : vc]++;
        }
    }
    return flits;
}

static uint64_t count_in_sinks(const struct run *run, uint32_t *slots)
{
    const weft_simulator *simulator = run->simulator;
    uint64_t flits = 0;
    for (uint32_t vc = simulator->router_inputs << simulator->vc_bits;
         run->intake && vc < simulator->link_count << simulator->vc_bits; vc++) {
        uint32_t held = intake_buffer(run, vc)->flits;
        slots[run->receivers[vc >> simulator->vc_bits].feeder_vc + vc_in_port(simulator, vc)] +=
            held;
        flits += held;
    }
    return flits;
}

weft_status run_audit(const struct run *run, weft_error *error)
{
    const weft_simulator *simulator = run->simulator;
    g_autofree uint32_t *slots = g_try_new0(uint32_t, run_credit_count(run) + 1);
    if (!slots)
        return weft_out_of_memory(error);
    division_settle(run);
    uint64_t found = run->flits_delivered + count_in_sinks(run, slots);
    const struct run *region;
    for (uint32_t r = 0; (region = run_region(run, r)); r++) {
        if (region->out_of_memory)
            return weft_out_of_memory(error);
        found += count_in_flight(region, slots) + simulator->model->buffered(region);
    }
    if (found != run->flits_sent + run->flits_copied)
        return weft_fail(error, WEFT_SYSTEM,
                         "the simulator sent %" G_GUINT64_FORMAT
                         " flits and can account for %" G_GUINT64_FORMAT
                         ", which is a fault in Weft",
                         run->flits_sent + run->flits_copied, found);
    if (!circuits_balance(run, slots))
        return weft_fail(error, WEFT_SYSTEM,
                         "the credits of a collective do not add up, which is a fault in Weft");
    for (uint32_t output = 0; output < simulator->link_count; output++) {
        const struct transmitter *link = &run->transmitters[output];
        for (unsigned vc = 0; vc < simulator_vcs(simulator, output); vc++) {
            uint32_t at = output << simulator->vc_bits | vc;
            uint64_t total = (uint64_t)slots[at] + run->credits[at];
            if (link->kind == ROUTER_FLITS)
                total += simulator->model->unpaid(run, link->target_vc | vc);
            if (total != simulator->outputs[output].timing.buffer)
                return weft_fail(
                    error, WEFT_SYSTEM,
                    "the simulator's credits at %s do not add up, which is a fault in Weft",
                    weft_vertex_name(simulator->network, simulator->outputs[output].vertex));
        }
    }
    return WEFT_OK;
}

static bool is_at_sink(const weft_simulator *simulator, uint32_t input_vc)
{
    return input_vc >> simulator->vc_bits >= simulator->router_inputs;
}

static uint32_t first_blocked_vc(const struct run *run)
{
    const weft_simulator *simulator = run->simulator;
    for (uint32_t input = 0; input < simulator->link_count; input++) {
        for (unsigned vc = 0; vc < simulator->setup.vcs; vc++) {
            uint32_t at = input << simulator->vc_bits | vc;
            if (is_at_sink(simulator, at) ? intake_buffer(run, at)->flits
                                          : simulator->model->unpaid(run, at))
                return at;
        }
    }
    return WEFT_NONE;
}

static const struct run *region_of_vc(const struct run *run, uint32_t vc)
{
    return run_region_of(run, run->simulator->inputs[vc >> run->simulator->vc_bits].vertex);
}

static struct blockage blockage_at(const struct run *run, uint32_t vc)
{
    if (!is_at_sink(run->simulator, vc))
        return run->simulator->model->blockage(region_of_vc(run, vc), vc);
    const struct queue *buffer = intake_buffer(run, vc);
    if (!buffer->flits)
        return (struct blockage){WEFT_NONE, WEFT_NONE};
    uint32_t responder = run->packets.items[buffer->front].message.destination;
    return (struct blockage){buffer->front, endpoints_reply_obstacle(run, responder)};
}

/* Whether `next` is at the far end of a channel from the vertex of `vc`. */
static bool leaves_vertex(const weft_simulator *simulator, uint32_t vc, uint32_t next)
{
    const struct output_port *feeder =
        &simulator->outputs[simulator->inputs[next >> simulator->vc_bits].feeder];
    return feeder->channel != WEFT_NONE &&
           (simulator->worms ||
            feeder->vertex == simulator->inputs[vc >> simulator->vc_bits].vertex);
}

/* Whether the waits from a VC on a cycle pass through a sink before they leave its vertex. */
static bool waits_at_endpoint(const struct run *run, uint32_t vc)
{
    const weft_simulator *simulator = run->simulator;
    while (run->intake && !is_at_sink(simulator, vc)) {
        uint32_t next = blockage_at(run, vc).vc;
        if (leaves_vertex(simulator, vc, next))
            return false;
        vc = next;
    }
    return run->intake;
}

static weft_wait describe_wait(const struct run *run, uint32_t vc)
{
    const weft_simulator *simulator = run->simulator;
    const struct address *addresses = simulator->network->addresses;
    const struct packet *packet =
        &region_of_vc(run, vc)->packets.items[blockage_at(run, vc).packet];
    uint32_t feeder = simulator->inputs[vc >> simulator->vc_bits].feeder;
    return (weft_wait){{simulator->outputs[feeder].channel, vc_in_port(simulator, vc)},
                       addresses[packet->source].vertex,
                       packet->message.worm ? WEFT_NONE
                                            : addresses[packet->message.destination].vertex,
                       !run->intake       ? WEFT_NO_PROTOCOL
                       : packet->is_reply ? WEFT_REPLY
                                          : WEFT_REQUEST,
                       waits_at_endpoint(run, vc)};
}

/* Every blocked VC waits for another, so following them leads into a cycle. Where the wait is for a
 * packet in the same router, that packet's own wait stands for both, and the steps form a chain.
 * Worms also wait for their own branches, so with them every step is listed. */
weft_status run_find_deadlock(const struct run *run, weft_wait **cycle, size_t *length,
                              weft_error *error)
{
    const weft_simulator *simulator = run->simulator;
    g_autofree bool *seen = g_try_new0(bool, (simulator->link_count << simulator->vc_bits) + 1);
    if (!seen)
        return weft_out_of_memory(error);
    uint32_t start = first_blocked_vc(run);
    for (; start != WEFT_NONE && !seen[start]; start = blockage_at(run, start).vc)
        seen[start] = true;
    AUTO_VECTOR VECTOR(weft_wait) waits = {0};
    for (uint32_t vc = start; start != WEFT_NONE && seen[vc];) {
        seen[vc] = false;
        uint32_t next = blockage_at(run, vc).vc;
        if (leaves_vertex(simulator, vc, next) && !vector_push(&waits, describe_wait(run, next)))
            return weft_out_of_memory(error);
        vc = next;
    }
    if (!waits.count && !simulator->worms)
        return weft_fail(
            error, WEFT_SYSTEM,
            "the simulator stopped without a cycle of waits, which is a fault in Weft");
    *length = waits.count;
    *cycle = g_steal_pointer(&waits.items);
    return WEFT_OK;
}
