/* The ideal router: any number of flits cross its switch in a cycle, so packets contend only for
 * links. Each output has a queue for each VC class, which they join in order of arrival.
 *
 * A packet is admitted with room for all its flits, or else those behind it could fill the queue
 * and keep its tail out. One that is longer than the queue takes the whole of it. */
#include "simulator/routers/passage.h"

struct output_queue {
    uint32_t reserved;           /* flits */
    struct passage_list stalled; /* still in their input buffers, for want of room */
};

struct output_queued {
    struct passages passages;
    struct output_queue *queues; /* by line */
};

static bool create(struct run *run)
{
    struct output_queued *routers = passages_create(run, sizeof *routers);
    if (!routers)
        return false;
    routers->passages.head_delay = run->simulator->setup.router_cycles - 2;
    routers->queues = pool_new(&run->memory, struct output_queue, line_count(run));
    return routers->queues;
}

static struct output_queue *queue_of(const struct run *run, const struct passage *passage)
{
    const struct output_queued *routers = run->routers;
    return &routers->queues[line_number(run, passage)];
}

/* Admits the packets that have waited longest, for as long as they fit. */
static void admit_stalled(struct run *run, struct output_queue *queue)
{
    struct passages *passages = run->routers;
    uint32_t depth = run->simulator->setup.queue_depth;
    while (queue->stalled.first) {
        struct passage *passage = passage_at(passages, queue->stalled.first);
        if (queue->reserved + MIN(passage->left, depth) > depth)
            return;
        uint32_t number = list_take(passages, &queue->stalled);
        queue->reserved += MIN(passage->left, depth);
        passage->admitted = true;
        passage_take_flit(run, passage->input_vc);
        passage_put_flit(passages, number);
        passage_line_up(run, number);
        passages_wake(run, passage->input_vc);
    }
}

/* Moves what it can of the front packet. Returns whether the VC must now wait for room. */
static bool serve_vc(struct run *run, uint32_t input_vc)
{
    struct passages *passages = run->routers;
    const struct input_buffer *buffer = &passages->buffers[input_vc];
    uint32_t number = buffer->passage;
    if (!number) {
        number = passage_begin(run, input_vc);
        struct output_queue *queue = queue_of(run, passage_at(passages, number));
        list_append(passages, &queue->stalled, number);
        admit_stalled(run, queue);
    }
    const struct passage *passage = passage_at(passages, number);
    while (buffer->passage && buffer->queue.flits) {
        if (!passage->admitted || passage->inside == run->simulator->setup.queue_depth)
            return true;
        passage_take_flit(run, input_vc);
        passage_put_flit(passages, number);
    }
    return false;
}

static void serve_input(struct run *run, uint32_t input)
{
    struct passages *passages = run->routers;
    FOR_EACH_VC (vc, passages->awake[input]) {
        if (serve_vc(run, input << run->simulator->vc_bits | vc))
            passages_sleep(passages, input, vc);
    }
}

static void flit_left(struct run *run, const struct passage *passage)
{
    if (passage->left >= run->simulator->setup.queue_depth) {
        passages_wake(run, passage->input_vc);
        return;
    }
    struct output_queue *queue = queue_of(run, passage);
    queue->reserved--;
    admit_stalled(run, queue);
}

static bool step(struct run *run, const arrivals *flits, const arrivals *credits)
{
    passages_receive(run, flits, credits);
    passages_serve_inputs(run, serve_input);
    passages_serve_outputs(run, flit_left);
    return passages_are_busy(run->routers);
}

static struct blockage blockage(const struct run *run, uint32_t input_vc)
{
    const struct passage *passage = front_passage(run, input_vc);
    return (struct blockage){passage->packet, passage_obstacle(run, passage)};
}

static weft_storage storage(const weft_router_spec *setup, uint32_t inputs, uint32_t outputs)
{
    weft_storage storage = passages_storage(setup, inputs, outputs);
    uint64_t queues = (uint64_t)outputs * setup->classes;
    storage.buffer_bits += queues * setup->queue_depth * setup->flit_bits;
    return storage;
}

const struct router_model output_queued_router = {
    .create = create,
    .divide = passages_divide,
    .destroy = passages_destroy,
    .step = step,
    .unpaid = passages_unpaid,
    .buffered = passages_buffered,
    .blockage = blockage,
    .storage = storage,
};
