#include "simulator/routers/passage.h"

static uint64_t bit(unsigned index)
{
    return UINT64_C(1) << index;
}

static bool make_lists(struct run *run, struct passages *passages)
{
    passages->inputs = agenda_create(&run->memory, run->ports.first_input, run->ports.inputs);
    passages->outputs = agenda_create(&run->memory, run->ports.first_output, run->ports.outputs);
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

/* A credit matters to its output only if it is the VC's first, or if packets need room. */
void passages_receive(struct run *run, const arrivals *flits, const arrivals *credits)
{
    struct passages *passages = run->routers;
    unsigned bits = run->simulator->vc_bits, mask = (1U << bits) - 1;
    FOR_EACH_ARRIVAL (flit, flits) {
        uint32_t vc = flit->vc;
        struct queue *queue = &passages->buffers[vc].queue;
        if (G_UNLIKELY(flit->packet != WEFT_NONE))
            queue_add_packet(queue, run->packets.items, flit->packet);
        bool is_first = !queue->flits++;
        passages->awake[vc >> bits] |= (uint64_t)is_first << (vc & mask);
        agenda_add_if(&passages->inputs, vc >> bits, is_first);
    }
    passages->flits += flits->count;
    uint32_t *counts = run->credits, most_watched = run->simulator->cut_through ? UINT32_MAX : 1;
    FOR_EACH_ARRIVAL (credit, credits) {
        if (++counts[credit->vc] > most_watched)
            continue;
        const struct output_arbiter *arbiter = &passages->arbiters[credit->vc >> bits];
        agenda_add_if(&passages->outputs, credit->vc >> bits, arbiter->held | arbiter->classes);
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

/* The output side */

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

bool passages_choose_vc(struct run *run, uint32_t output, uint32_t *head)
{
    struct passages *passages = run->routers;
    struct output_arbiter *arbiter = &passages->arbiters[output];
    uint64_t movable = movable_vcs(run, output, arbiter->held);
    *head = movable || !arbiter->classes ? WEFT_NONE : start_packet(run, output);
    if (movable)
        arbiter->sending = round_robin(movable, arbiter->sending);
    else if (*head == WEFT_NONE)
        return false;
    arbiter->sender = passages->holders[output << run->simulator->vc_bits | arbiter->sending];
    return true;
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
