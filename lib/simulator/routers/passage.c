#include "simulator/routers/passage.h"

static uint64_t bit(unsigned index)
{
    return UINT64_C(1) << index;
}

static bool make_lists(struct run *run, struct passages *passages)
{
    const weft_simulator *simulator = run->simulator;
    passages->inputs = agenda_create(&run->memory, simulator->router_inputs, run->ports.inputs);
    passages->outputs = agenda_create(&run->memory, simulator->router_outputs, run->ports.outputs);
    memset(&passages->all, 0, sizeof passages->all);
    return !run->memory.failed && vector_push(&passages->all, (struct passage){0});
}

void *passages_create(struct run *run, size_t size)
{
    const weft_simulator *simulator = run->simulator;
    size_t inputs = simulator->router_inputs, outputs = simulator->router_outputs;
    pool *memory = &run->memory;
    struct passages *passages = run->routers = pool_allocate(memory, 1, size);
    if (!passages)
        return NULL;
    passages->buffers = pool_new(memory, struct input_buffer, inputs << simulator->vc_bits);
    passages->awake = pool_new(memory, uint64_t, inputs);
    passages->lines = pool_new(memory, struct vc_waiters, line_count(run));
    passages->holders = pool_new(memory, uint32_t, outputs << simulator->vc_bits);
    passages->arbiters = pool_new(memory, struct output_arbiter, outputs);
    passages->size = size;
    return make_lists(run, passages) ? passages : NULL;
}

bool passages_divide(struct run *region)
{
    const struct passages *whole = region->whole->routers;
    region->routers = pool_copy(&region->memory, whole, 1, whole->size);
    return region->routers && make_lists(region, region->routers);
}

void passages_destroy(struct run *run)
{
    struct passages *passages = run->routers;
    vector_clear(&passages->all);
}

/* The input side */

void passages_wake(struct run *run, uint32_t input_vc)
{
    struct passages *passages = run->routers;
    unsigned vc_bits = run->simulator->vc_bits;
    if (passages->buffers[input_vc].queue.flits) {
        passages->awake[input_vc >> vc_bits] |= bit(vc_in_port(run->simulator, input_vc));
        agenda_add(&passages->inputs, input_vc >> vc_bits);
    }
}

void passages_receive(struct run *run, const arrivals *flits, const arrivals *credits)
{
    struct passages *passages = run->routers;
    for (size_t i = 0; i < flits->count; i++) {
        struct arrival flit = flits->items[i];
        struct queue *queue = &passages->buffers[flit.vc].queue;
        if (flit.packet != WEFT_NONE)
            queue_add_packet(queue, run->packets.items, flit.packet);
        if (!queue->flits++)
            passages_wake(run, flit.vc);
    }
    passages->flits += flits->count;
    for (size_t i = 0; i < credits->count; i++) {
        uint32_t output_vc = credits->items[i].vc, output = output_vc >> run->simulator->vc_bits;
        run->credits[output_vc]++;
        if (passages->arbiters[output].held | passages->arbiters[output].classes)
            agenda_add(&passages->outputs, output);
    }
}

void passages_serve_inputs(struct run *run, serve_input_function *serve)
{
    struct passages *passages = run->routers;
    uint32_t count = agenda_take(&passages->inputs);
    for (uint32_t i = 0; i < count; i++) {
        /* Each VC may begin a passage, and pointers to the others must stay good meanwhile. */
        if (!vector_reserve(&passages->all, MAX_PHYSICAL_VCS)) {
            run->out_of_memory = true;
            return;
        }
        uint32_t input = passages->inputs.due[i];
        serve(run, input);
        if (passages->awake[input])
            agenda_add(&passages->inputs, input);
    }
}

uint32_t passage_open(struct run *run, uint32_t input_vc, uint32_t packet, struct way way)
{
    struct passages *passages = run->routers;
    uint32_t number = passages->spare ? passages->spare : passages->all.count++;
    struct passage *passage = passage_at(passages, number);
    if (passages->spare)
        passages->spare = passage->next;
    *passage = (struct passage){.since = run->now,
                                .packet = packet,
                                .input_vc = input_vc,
                                .output = way.output,
                                .left = run->packets.items[packet].message.flits,
                                .class = way.class};
    passages->lines[line_number(run, passage)].vcs = way.vcs;
    return number;
}

uint32_t passage_begin(struct run *run, uint32_t input_vc)
{
    struct passages *passages = run->routers;
    struct input_buffer *buffer = &passages->buffers[input_vc];
    uint32_t packet = buffer->queue.front;
    struct ways ways = ways_on_arrival(run, input_vc, &run->packets.items[packet]);
    run_count_hop(run, input_vc >> run->simulator->vc_bits, packet);
    return buffer->passage = passage_open(run, input_vc, packet, ways_choose(run, &ways));
}

bool passage_take_flit(struct run *run, uint32_t input_vc)
{
    struct passages *passages = run->routers;
    struct input_buffer *buffer = &passages->buffers[input_vc];
    unsigned vc_bits = run->simulator->vc_bits, vc = vc_in_port(run->simulator, input_vc);
    run_send_credit(run, input_vc >> vc_bits, vc);
    if (!--buffer->queue.flits)
        passages_sleep(passages, input_vc >> vc_bits, vc);
    if (--buffer->queue.left)
        return false;
    buffer->passage = NO_PASSAGE;
    queue_next_packet(&buffer->queue, run->packets.items);
    return true;
}

/* The output side */

void passage_put_flit(struct passages *passages, uint32_t number)
{
    struct passage *passage = passage_at(passages, number);
    if (!passage->inside++)
        agenda_add(&passages->outputs, passage->output);
}

void passage_line_up(struct run *run, uint32_t number)
{
    struct passages *passages = run->routers;
    const struct passage *passage = passage_at(passages, number);
    list_append(passages, &passages->lines[line_number(run, passage)].waiting, number);
    passages->arbiters[passage->output].classes |= bit(passage->class);
    agenda_add(&passages->outputs, passage->output);
}

/* The output VC, as a set, that an earlier packet of the same input VC and class still holds. To
 * take another one meanwhile could be to overtake it. */
static uint64_t held_by_predecessor(const struct run *run, const struct passage *passage)
{
    const struct passages *passages = run->routers;
    FOR_EACH_VC (vc, passages->arbiters[passage->output].held) {
        const struct passage *other = passage_holding(run, passage->output, vc);
        if (other->input_vc == passage->input_vc && other->class == passage->class)
            return bit(vc);
    }
    return 0;
}

/* The held VCs that have both a flit and a credit. */
static uint64_t movable_vcs(const struct run *run, uint32_t output, uint64_t held)
{
    const uint32_t *credits = &run->credits[output << run->simulator->vc_bits];
    FOR_EACH_VC (vc, held) {
        if (!credits[vc] || !passage_holding(run, output, vc)->inside)
            held &= ~bit(vc);
    }
    return held;
}

static void grant_vc(struct run *run, struct vc_waiters *line, uint64_t open)
{
    struct passages *passages = run->routers;
    uint32_t number = list_take(passages, &line->waiting);
    const struct passage *passage = passage_at(passages, number);
    struct output_arbiter *arbiter = &passages->arbiters[passage->output];
    unsigned vc = round_robin(open, arbiter->next_vc);
    passages->holders[passage->output << run->simulator->vc_bits | vc] = number;
    run->transmitters[passage->output].free_vcs &= ~bit(vc);
    if (!line->waiting.first)
        arbiter->classes &= ~bit(passage->class);
    arbiter->held |= bit(vc);
    arbiter->sending = vc;
    arbiter->next_vc = (vc + 1) % MAX_PHYSICAL_VCS;
    arbiter->next_class = (passage->class + 1) % MAX_PHYSICAL_VCS;
}

/* Gives a VC to the first packet of a line, if it can use it at once; the classes take turns.
 * Returns the packet, or WEFT_NONE. */
static uint32_t start_packet(struct run *run, uint32_t output)
{
    struct passages *passages = run->routers;
    const struct output_arbiter *arbiter = &passages->arbiters[output];
    struct vc_waiters *lines = &passages->lines[(size_t)output * run->simulator->setup.classes];
    for (uint64_t classes = arbiter->classes; classes;) {
        unsigned class = round_robin(classes, arbiter->next_class);
        classes &= ~bit(class);
        const struct passage *first = passage_at(passages, lines[class].waiting.first);
        if (first->since + passages->head_delay > run->now) {
            agenda_add(&passages->outputs, output);
            continue;
        }
        uint32_t room = room_needed(run->simulator, &run->packets.items[first->packet]);
        uint64_t open = run_open_vcs(run, output, lines[class].vcs, MAX(room, 1));
        if (open && !held_by_predecessor(run, first)) {
            grant_vc(run, &lines[class], open);
            return first->packet;
        }
    }
    return WEFT_NONE;
}

static void send_flit(struct run *run, uint32_t output, uint32_t head,
                      flit_left_function *flit_left)
{
    struct passages *passages = run->routers;
    struct output_arbiter *arbiter = &passages->arbiters[output];
    unsigned vc = arbiter->sending;
    uint32_t number = passages->holders[output << run->simulator->vc_bits | vc];
    struct passage *passage = passage_at(passages, number);
    run_send_flit(run, output, vc, head);
    passages->flits--;
    passage->inside--;
    if (!--passage->left) {
        arbiter->held &= ~bit(vc);
        run->transmitters[output].free_vcs |= bit(vc);
    }
    flit_left(run, passage);
    if (!passage->left) {
        passage->next = passages->spare;
        passages->spare = number;
    }
}

/* A packet keeps the link for as long as it can use it, and a new one starts only when none of
 * those that have started can. Returns whether to come back in the next cycle. */
static bool serve_output(struct run *run, uint32_t output, flit_left_function *flit_left)
{
    struct passages *passages = run->routers;
    struct output_arbiter *arbiter = &passages->arbiters[output];
    if (run_link_is_free(run, output)) {
        uint64_t movable = movable_vcs(run, output, arbiter->held);
        uint32_t head = movable ? WEFT_NONE : start_packet(run, output);
        if (movable)
            arbiter->sending = round_robin(movable, arbiter->sending);
        else if (head == WEFT_NONE)
            return false;
        send_flit(run, output, head, flit_left);
    }
    return arbiter->held | arbiter->classes;
}

void passages_serve_outputs(struct run *run, flit_left_function *flit_left)
{
    struct passages *passages = run->routers;
    uint32_t count = agenda_take(&passages->outputs);
    for (uint32_t i = 0; i < count; i++) {
        uint32_t output = passages->outputs.due[i];
        if (serve_output(run, output, flit_left))
            agenda_add(&passages->outputs, output);
    }
}

/* What is inside */

/* In a deadlock a packet that holds a VC has flits at hand, so any VC that a packet is kept from,
 * held or not, is short of credits. */
uint32_t passage_obstacle(const struct run *run, const struct passage *passage)
{
    const struct passages *passages = run->routers;
    const struct vc_waiters *line = &passages->lines[line_number(run, passage)];
    uint64_t vcs = held_by_predecessor(run, passage);
    if (!vcs && line->waiting.first)
        vcs = held_by_predecessor(run, passage_at(passages, line->waiting.first));
    if (!vcs)
        vcs = passages->arbiters[passage->output].held & line->vcs;
    return run->transmitters[passage->output].target_vc | __builtin_ctzll(vcs ? vcs : line->vcs);
}

uint32_t passages_unpaid(const struct run *run, uint32_t input_vc)
{
    const struct passages *passages = run->routers;
    return passages->buffers[input_vc].queue.flits;
}

uint64_t passages_buffered(const struct run *run)
{
    const struct passages *passages = run->routers;
    return passages->flits;
}

weft_storage passages_storage(const weft_router_spec *setup, uint32_t inputs, uint32_t outputs)
{
    uint64_t input_vcs = (uint64_t)inputs * setup->vcs, output_vcs = (uint64_t)outputs * setup->vcs;
    return (weft_storage){
        .routing_bits = input_vcs * bits_for(outputs) + output_vcs * bits_for(input_vcs),
    };
}
