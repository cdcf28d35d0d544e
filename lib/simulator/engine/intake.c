#include "simulator/engine/intake.h"

#include "simulator/engine/endpoints.h"

struct sink_vc {
    struct queue queue;
    uint32_t next; /* among its endpoint's stalled VCs */
    bool stalled;
};

struct stalled_vcs {
    uint32_t first, last, count;
};

struct intake {
    struct sink_vc *vcs;         /* by input VC, from the first sink's */
    struct stalled_vcs *stalled; /* by endpoint */
};

static struct sink_vc *sink_vc_at(const struct run *run, uint32_t input_vc)
{
    return &run->intake->vcs[input_vc - (run->simulator->router_inputs << run->simulator->vc_bits)];
}

bool intake_create(struct run *run)
{
    const weft_simulator *simulator = run->simulator;
    run->intake = pool_new(&run->memory, struct intake, 1);
    if (!run->intake)
        return false;
    uint32_t sinks = simulator->link_count - simulator->router_inputs;
    run->intake->vcs = pool_new(&run->memory, struct sink_vc, sinks << simulator->vc_bits);
    run->intake->stalled =
        pool_new(&run->memory, struct stalled_vcs, simulator->network->endpoint_limit);
    return !run->memory.failed;
}

static void stall(const struct run *run, uint32_t endpoint, uint32_t input_vc)
{
    struct stalled_vcs *list = &run->intake->stalled[endpoint];
    *(list->count++ ? &sink_vc_at(run, list->last)->next : &list->first) = input_vc;
    list->last = input_vc;
    sink_vc_at(run, input_vc)->stalled = true;
}

static void drain(struct run *run, uint32_t input_vc)
{
    struct sink_vc *vc = sink_vc_at(run, input_vc);
    struct queue *queue = &vc->queue;
    while (queue->flits && !vc->stalled) {
        const struct packet *packet = &run->packets.items[queue->front];
        if (queue->left == 1 && !packet->is_reply &&
            !run->workload->has_room(run->workload, packet->message.destination)) {
            stall(run, packet->message.destination, input_vc);
            return;
        }
        struct arrival flit = {input_vc,
                               queue->left == packet->message.flits ? queue->front : WEFT_NONE};
        endpoints_consume(run, flit);
        queue->flits--;
        if (!--queue->left)
            queue_next_packet(queue, run->packets.items);
    }
}

void intake_receive(struct run *run, const arrivals *flits)
{
    FOR_EACH_ARRIVAL (flit, flits) {
        struct queue *queue = &sink_vc_at(run, flit->vc)->queue;
        if (flit->packet != WEFT_NONE)
            queue_add_packet(queue, run->packets.items, flit->packet);
        queue->flits++;
        drain(run, flit->vc);
    }
}

void intake_resume(struct run *run, uint32_t endpoint)
{
    struct stalled_vcs *list = &run->intake->stalled[endpoint];
    while (list->count && run->workload->has_room(run->workload, endpoint)) {
        uint32_t input_vc = list->first;
        list->first = sink_vc_at(run, input_vc)->next;
        list->count--;
        sink_vc_at(run, input_vc)->stalled = false;
        drain(run, input_vc);
    }
}

const struct queue *intake_buffer(const struct run *run, uint32_t input_vc)
{
    static const struct queue empty;
    return run->intake ? &sink_vc_at(run, input_vc)->queue : &empty;
}
