/* A collective in the routers' combining units, flit by flit.
 *
 * Every edge of a tree is a wire: a VC with a buffer and credits, on a link that it may share. A
 * unit notes which of its inputs hold a flit. Once all do and every output has a credit, it takes a
 * flit from each input and sends their sum on each output, once a cycle at most. The units know
 * nothing of episodes: flits keep their order, so those of the next one wait behind. The two trees'
 * roots are one unit. */
#include "base/error.h"
#include "base/heap.h"
#include "simulator/collectives/collective.h"

enum event {
    FLIT_ARRIVES,   /* of a wire */
    CREDIT_ARRIVES, /* of a wire */
    UNIT_WAKES,
    EVENT_KINDS,
};

enum {
    EVENTS_BETWEEN_REPORTS = 1 << 16
};

struct wire {
    uint32_t from, to;                /* units */
    uint32_t next_input, next_output; /* of those units */
    uint32_t link;                    /* the simulator's output */
    uint32_t credits, arrived;
    uint64_t sent, taken; /* flits, which count round the buffer */
};

struct combining_unit {
    uint32_t first_input, first_output;
    uint32_t lacking; /* inputs without a flit, and outputs without a credit */
    uint32_t rank;    /* of a member's port; else WEFT_NONE */
    uint64_t free_at;
    uint64_t alarm; /* one more than the cycle of the last wake that was posted */
    uint64_t moved; /* flits */
};

struct member_units {
    uint32_t sender, receiver; /* its units, either of which a broadcast may lack */
    uint32_t episode;
};

/* Wire 0 is never used, and ends a list. */
typedef struct hardware_collective {
    struct episodes *episodes;
    struct combining_unit *units;
    struct wire *wires;
    struct member_units *members;
    uint32_t unit_count, wire_count, depth;
    uint64_t *buffers; /* by wire and slot */
    uint64_t *results; /* by rank and word */
    uint64_t *idle_at; /* ticks, by link */
    uint64_t now;
    VECTOR(struct heap_entry) events;
    pool memory;
} hardware_collective;

static void hardware_collective_clear(hardware_collective *all)
{
    g_free(all->events.items);
    pool_clear(&all->memory);
}

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(hardware_collective, hardware_collective_clear)

static void post(hardware_collective *all, uint64_t cycle, enum event kind, uint32_t subject)
{
    if (vector_reserve(&all->events, 1))
        heap_push(&(struct heap){all->events.items, all->events.count++}, (double)cycle,
                  subject * EVENT_KINDS + kind);
    else
        all->memory.failed = true;
}

static void add_wire(hardware_collective *all, uint32_t from, uint32_t to, uint32_t link)
{
    uint32_t wire = ++all->wire_count;
    uint32_t credits = MIN(all->episodes->simulator->outputs[link].timing.buffer, all->depth);
    all->wires[wire] = (struct wire){
        from, to, all->units[to].first_input, all->units[from].first_output, link, credits};
    all->units[to].first_input = all->units[from].first_output = wire;
    all->units[to].lacking++;
}

static uint32_t link_of(const weft_simulator *simulator, const weft_collective_unit *unit,
                        bool inward)
{
    if (unit->channel != WEFT_NONE)
        return simulator->channel_outputs[unit->channel];
    return inward ? simulator->endpoints[unit->vertex].first_output
                  : simulator_output(simulator, unit->vertex, 0);
}

static void add_tree(hardware_collective *all, weft_collective_direction direction)
{
    const unit_tree *tree = &all->episodes->plan->trees[direction];
    bool inward = direction == WEFT_INWARD;
    uint32_t offset = all->unit_count - 1;
    for (size_t u = 1; u < tree->count; u++) {
        const weft_collective_unit *unit = &tree->items[u];
        uint32_t self = all->unit_count++, parent = unit->parent ? offset + unit->parent : 0;
        uint32_t rank = unit->is_member ? all->episodes->ranks[unit->vertex] : WEFT_NONE;
        all->units[self].rank = rank;
        if (unit->is_member)
            *(inward ? &all->members[rank].sender : &all->members[rank].receiver) = self;
        add_wire(all, inward ? self : parent, inward ? parent : self,
                 link_of(all->episodes->simulator, unit, inward));
    }
}

static void send_flit(hardware_collective *all, uint32_t number, uint64_t word)
{
    const weft_simulator *simulator = all->episodes->simulator;
    struct wire *wire = &all->wires[number];
    struct link_timing timing = simulator->outputs[wire->link].timing;
    uint64_t *idle_at = &all->idle_at[wire->link];
    *idle_at = MAX(*idle_at, all->now << TICK_BITS) + timing.period;
    unsigned inside = wire->link < simulator->router_outputs ? simulator->setup.router_cycles : 1;
    all->buffers[(size_t)number * all->depth + wire->sent++ % all->depth] = word;
    all->units[wire->from].lacking += --wire->credits == 0;
    post(all, ((*idle_at - 1) >> TICK_BITS) + inside + timing.delay, FLIT_ARRIVES, number);
}

static uint64_t take_flit(hardware_collective *all, uint32_t number)
{
    struct wire *wire = &all->wires[number];
    all->units[wire->to].lacking += --wire->arrived == 0;
    post(all, all->now + simulator_flight(all->episodes->simulator, wire->link), CREDIT_ARRIVES,
         number);
    return all->buffers[(size_t)number * all->depth + wire->taken++ % all->depth];
}

static void wake(hardware_collective *all, uint32_t unit, uint64_t cycle)
{
    if (all->units[unit].alarm != cycle + 1)
        post(all, cycle, UNIT_WAKES, unit);
    all->units[unit].alarm = cycle + 1;
}

/* A broadcast's receiver writes nothing, and takes its flits once it has entered. */
static void enter(hardware_collective *all, uint32_t rank, uint64_t free)
{
    struct member_units *member = &all->members[rank];
    uint32_t unit = member->sender ? member->sender : member->receiver;
    uint64_t ready = episodes_enter(all->episodes, rank, member->episode, free) +
                     (member->sender ? all->episodes->write : 0);
    all->units[unit].free_at = MAX(all->units[unit].free_at, ready);
    wake(all, unit, all->units[unit].free_at);
}

/* A member's port has moved one more word. */
static void note_word(hardware_collective *all, uint32_t unit, uint64_t word)
{
    struct episodes *episodes = all->episodes;
    uint32_t rank = all->units[unit].rank;
    struct member_units *member = &all->members[rank];
    if (member->receiver && unit != member->receiver)
        return;
    uint64_t *result = all->results + (size_t)rank * episodes->flits;
    result[(all->units[unit].moved - 1) % episodes->flits] = word;
    if (all->units[unit].moved % episodes->flits)
        return;
    uint64_t left = all->now + (member->receiver ? episodes->poll : 0);
    episodes_leave(episodes, rank, member->episode, left, result);
    if (++member->episode < episodes->repeat)
        enter(all, rank, left);
}

static void step_unit(hardware_collective *all, uint32_t number)
{
    struct combining_unit *unit = &all->units[number];
    uint32_t flits = all->episodes->flits;
    const struct member_units *member = unit->rank == WEFT_NONE ? NULL : &all->members[unit->rank];
    bool sends = member && member->sender == number;
    if (unit->lacking || (sends && (member->episode == all->episodes->repeat ||
                                    unit->moved == (member->episode + UINT64_C(1)) * flits)))
        return;
    if (unit->free_at <= all->now) {
        uint64_t word = sends ? contribution(unit->rank, member->episode, unit->moved % flits) : 0;
        for (uint32_t w = unit->first_input; w; w = all->wires[w].next_input)
            word += take_flit(all, w);
        for (uint32_t w = unit->first_output; w; w = all->wires[w].next_output)
            send_flit(all, w, word);
        unit->moved++;
        unit->free_at = all->now + 1;
        if (member)
            note_word(all, number, word);
    }
    if (!unit->lacking)
        wake(all, number, unit->free_at);
}

static void handle(hardware_collective *all, struct heap_entry event)
{
    uint32_t subject = event.item / EVENT_KINDS;
    all->now = (uint64_t)event.key;
    if (event.item % EVENT_KINDS == FLIT_ARRIVES) {
        struct wire *wire = &all->wires[subject];
        all->units[subject = wire->to].lacking -= wire->arrived++ == 0;
    } else if (event.item % EVENT_KINDS == CREDIT_ARRIVES) {
        struct wire *wire = &all->wires[subject];
        all->units[subject = wire->from].lacking -= wire->credits++ == 0;
    }
    step_unit(all, subject);
}

weft_status collective_run_hardware(struct episodes *episodes, weft_error *error)
{
    const unit_tree *trees = episodes->plan->trees;
    size_t units = trees[WEFT_INWARD].count + trees[WEFT_OUTWARD].count;
    if (units > UINT32_MAX / EVENT_KINDS)
        return weft_fail(error, WEFT_LIMIT, "%zu units are more than a simulation holds", units);
    g_auto(hardware_collective) all = {episodes, .unit_count = 1};
    all.depth =
        MIN(episodes->simulator->setup.buffer_flits, (uint64_t)episodes->flits * episodes->repeat);
    all.units = pool_new(&all.memory, struct combining_unit, units);
    all.wires = pool_new(&all.memory, struct wire, units);
    all.members = pool_new(&all.memory, struct member_units, episodes->members);
    all.buffers = pool_new(&all.memory, uint64_t, units * all.depth);
    all.results = pool_new(&all.memory, uint64_t, (size_t)episodes->members * episodes->flits);
    all.idle_at = pool_new(&all.memory, uint64_t, episodes->simulator->link_count);
    if (all.memory.failed)
        return weft_out_of_memory(error);
    all.units[0].rank = WEFT_NONE;
    add_tree(&all, WEFT_INWARD);
    add_tree(&all, WEFT_OUTWARD);
    for (uint32_t rank = 0; rank < episodes->members; rank++)
        enter(&all, rank, 0);
    for (uint64_t count = 1; all.events.count && !all.memory.failed; count++) {
        handle(&all, heap_pop(&(struct heap){all.events.items, all.events.count--}));
        if (count % EVENTS_BETWEEN_REPORTS == 0 && !episodes_progress(episodes))
            return weft_interrupted(error);
    }
    return all.memory.failed ? weft_out_of_memory(error) : WEFT_OK;
}
