/* The validate, decode and filter switch, whose outputs (lanes) take several packets in a cycle.
 *
 * Each input shows at most one flit a cycle. The heads that a lane takes in one cycle fill one
 * entry of its queue, which has room for their bodies too. Without queues, each input VC has a
 * register of one flit from which the lanes read.
 *
 * The inputs that endpoints feed go in lockstep: their heads form a batch, and the next one does
 * not form until every lane has taken its part. Nothing in the network waits for those inputs, so
 * this is safe. The inputs that other routers feed stall VC by VC. */
#include "simulator/routers/passage.h"

enum {
    /* To validate and decode a head. These are pipelined, so they count from its arrival. */
    DECODE_CYCLES = 2, /* of the design's four */
};

/** The queue of one lane for one class. */
struct lane {
    uint64_t filled; /* the cycle of the newest entry, which takes packets until that cycle ends */
    uint32_t entries;
    uint32_t newest; /* entries are numbered as they come */
    struct passage_list stalled;
};

struct shuffle_batch {
    uint64_t formed;  /* the cycle */
    uint64_t next_at; /* the first cycle in which another may form, once this one is taken */
    uint32_t untaken; /* packets */
    struct passage_list stalled;
};

struct shuffle {
    struct passages passages;
    struct lane *lanes;            /* by line */
    struct shuffle_batch *batches; /* by vertex */
    bool *register_is_full;        /* by input VC */
    VECTOR(uint64_t) decoded;      /* by packet: the cycle from which its head may go on */
};

static bool create(struct run *run)
{
    const weft_simulator *simulator = run->simulator;
    struct shuffle *routers = passages_create(run, sizeof *routers);
    if (!routers)
        return false;
    size_t input_vcs = (size_t)simulator->router_inputs << simulator->vc_bits;
    routers->lanes = pool_new(&run->memory, struct lane, line_count(run));
    routers->batches =
        pool_new(&run->memory, struct shuffle_batch, simulator->network->vertex_count);
    routers->register_is_full = pool_new(&run->memory, bool, input_vcs);
    return !run->memory.failed;
}

static void destroy(struct run *run)
{
    struct shuffle *routers = run->routers;
    vector_clear(&routers->decoded);
    passages_destroy(run);
}

static bool has_queues(const struct run *run)
{
    return run->simulator->setup.queue_depth;
}

static struct lane *lane_of(const struct run *run, const struct passage *passage)
{
    const struct shuffle *routers = run->routers;
    return &routers->lanes[line_number(run, passage)];
}

/* NULL for an input that another router feeds. */
static struct shuffle_batch *batch_of(const struct run *run, uint32_t input_vc)
{
    const struct shuffle *routers = run->routers;
    const weft_simulator *simulator = run->simulator;
    const struct input_port *input = &simulator->inputs[input_vc >> simulator->vc_bits];
    return input->feeder < simulator->router_outputs ? NULL : &routers->batches[input->vertex];
}

static void park(struct passages *passages, struct passage_list *stalled, uint32_t number)
{
    passage_at(passages, number)->parked = true;
    list_append(passages, stalled, number);
}

static void wake_all(struct run *run, struct passage_list *stalled)
{
    struct passages *passages = run->routers;
    while (stalled->first) {
        struct passage *passage = passage_at(passages, list_take(passages, stalled));
        passage->parked = false;
        passages_wake(run, passage->input_vc);
    }
}

static void leave_batch(struct run *run, struct shuffle_batch *batch)
{
    if (--batch->untaken)
        return;
    batch->next_at = run->now + 1;
    wake_all(run, &batch->stalled);
}

/* Whether a head that is not yet in a batch has to wait for the next one. */
static bool misses_batch(struct run *run, uint32_t number)
{
    struct passages *passages = run->routers;
    struct shuffle_batch *batch = batch_of(run, passage_at(passages, number)->input_vc);
    if (!batch || batch->formed == run->now)
        return false;
    if (batch->untaken)
        park(passages, &batch->stalled, number);
    return batch->untaken || batch->next_at > run->now;
}

/* Whether a head has to wait for an entry. */
static bool misses_lane(struct run *run, uint32_t number)
{
    struct lane *lane = lane_of(run, passage_at(run->routers, number));
    if (!has_queues(run) || lane->filled == run->now ||
        lane->entries < run->simulator->setup.queue_depth)
        return false;
    park(run->routers, &lane->stalled, number);
    return true;
}

/* The passage at the front of an input VC, if it can show a flit in this cycle. A head in lockstep
 * joins the batch whether or not its lane has room. */
static uint32_t find_bidder(struct run *run, uint32_t input, unsigned vc)
{
    struct shuffle *routers = run->routers;
    uint32_t input_vc = input << run->simulator->vc_bits | vc;
    const struct input_buffer *buffer = &routers->passages.buffers[input_vc];
    if (routers->register_is_full[input_vc]) {
        passages_sleep(&routers->passages, input, vc);
        return NO_PASSAGE;
    }
    if (!buffer->passage && routers->decoded.items[buffer->queue.front] > run->now)
        return NO_PASSAGE;
    uint32_t number = buffer->passage ? buffer->passage : passage_begin(run, input_vc);
    const struct passage *passage = passage_at(&routers->passages, number);
    if (passage->admitted)
        return number;
    bool joins_batch = batch_of(run, input_vc) && !passage->in_batch;
    if (!(joins_batch ? misses_batch(run, number) : misses_lane(run, number)))
        return number;
    if (passage->parked)
        passages_sleep(&routers->passages, input, vc);
    return NO_PASSAGE;
}

static void join_batch(struct run *run, struct shuffle_batch *batch, struct passage *passage)
{
    passage->in_batch = true;
    batch->formed = run->now;
    batch->untaken++;
}

/* Returns whether the lane took the head. */
static bool admit(struct run *run, uint32_t number)
{
    struct passage *passage = passage_at(run->routers, number);
    struct shuffle_batch *batch = batch_of(run, passage->input_vc);
    if (batch && !passage->in_batch)
        join_batch(run, batch, passage);
    if (misses_lane(run, number))
        return false;
    passage->admitted = true;
    if (has_queues(run)) {
        struct lane *lane = lane_of(run, passage);
        if (lane->filled != run->now) {
            lane->filled = run->now;
            lane->entries++;
            lane->newest++;
        }
        passage->entry = lane->newest;
        if (batch)
            leave_batch(run, batch);
    }
    passage_line_up(run, number);
    return true;
}

/* The oldest packet that can move does, so none is passed over for ever. */
static void serve_input(struct run *run, uint32_t input)
{
    struct shuffle *routers = run->routers;
    struct passages *passages = &routers->passages;
    uint32_t oldest = NO_PASSAGE;
    FOR_EACH_VC (vc, passages->awake[input]) {
        uint32_t number = find_bidder(run, input, vc);
        if (number &&
            (!oldest || passage_at(passages, number)->since < passage_at(passages, oldest)->since))
            oldest = number;
    }
    if (!oldest || !run_claim_input(run, input))
        return;
    const struct passage *passage = passage_at(passages, oldest);
    if (!passage->admitted && !admit(run, oldest)) {
        passages_sleep(passages, input, vc_in_port(run->simulator, passage->input_vc));
        return;
    }
    routers->register_is_full[passage->input_vc] = !has_queues(run);
    passage_take_flit(run, passage->input_vc);
    passage_put_flit(passages, oldest);
}

/* Whether others remain of the entry whose packet has just left. They have VCs, or are next. */
static bool entry_remains(const struct run *run, const struct passage *passage)
{
    const struct passages *passages = run->routers;
    FOR_EACH_VC (vc, passages->arbiters[passage->output].held) {
        const struct passage *other = passage_holding(run, passage->output, vc);
        if (other->class == passage->class && other->entry == passage->entry)
            return true;
    }
    uint32_t next = passages->lines[line_number(run, passage)].waiting.first;
    return next && passage_at(passages, next)->entry == passage->entry;
}

static void flit_left(struct run *run, const struct passage *passage)
{
    struct shuffle *routers = run->routers;
    if (!has_queues(run)) {
        routers->register_is_full[passage->input_vc] = false;
        passages_wake(run, passage->input_vc);
        if (!passage->left && passage->in_batch)
            leave_batch(run, batch_of(run, passage->input_vc));
    } else if (!passage->left && !entry_remains(run, passage)) {
        struct lane *lane = lane_of(run, passage);
        lane->entries--;
        wake_all(run, &lane->stalled);
    }
}

static bool step(struct run *run, const arrivals *flits, const arrivals *credits)
{
    struct shuffle *routers = run->routers;
    if (!vector_reserve(&routers->decoded, run->packets.count)) {
        run->out_of_memory = true;
        return false;
    }
    passages_receive(run, flits, credits);
    for (size_t i = 0; i < flits->count; i++) {
        if (flits->items[i].packet != WEFT_NONE)
            routers->decoded.items[flits->items[i].packet] = run->now + DECODE_CYCLES;
    }
    passages_serve_inputs(run, serve_input);
    passages_serve_outputs(run, flit_left);
    return passages_are_busy(&routers->passages);
}

/* Without queues a packet may wait for one that has left the input buffer and is in the register,
 * or in the batch. That one has an output VC or is in a line. */
static const struct passage *find_culprit(const struct run *run, uint32_t input_vc)
{
    const struct shuffle *routers = run->routers;
    const struct passages *passages = &routers->passages;
    const struct shuffle_batch *batch = batch_of(run, input_vc);
    const struct passage *own = front_passage(run, input_vc);
    bool in_register = routers->register_is_full[input_vc];
    if (!in_register && (!batch || own->in_batch))
        return own;
    for (size_t number = 1; number < passages->all.count; number++) {
        const struct passage *other = passage_at(passages, number);
        bool holds_batch = other->in_batch && !(has_queues(run) && other->admitted);
        if (other->left && (in_register ? other->input_vc == input_vc
                                        : holds_batch && batch_of(run, other->input_vc) == batch))
            return other;
    }
    return own;
}

static struct blockage blockage(const struct run *run, uint32_t input_vc)
{
    const struct passages *passages = run->routers;
    return (struct blockage){passages->buffers[input_vc].queue.front,
                             passage_obstacle(run, find_culprit(run, input_vc))};
}

static weft_storage storage(const weft_router_spec *setup, uint32_t inputs, uint32_t outputs)
{
    weft_storage storage = passages_storage(setup, inputs, outputs);
    uint64_t entries = (uint64_t)outputs * setup->classes * setup->queue_depth;
    uint64_t flits_an_input = entries ? entries * setup->packet_flits : setup->vcs;
    storage.buffer_bits += inputs * flits_an_input * setup->flit_bits;
    return storage;
}

const struct router_model shuffle_router = {
    .create = create,
    .divide = passages_divide,
    .destroy = destroy,
    .step = step,
    .unpaid = passages_unpaid,
    .buffered = passages_buffered,
    .blockage = blockage,
    .storage = storage,
};
