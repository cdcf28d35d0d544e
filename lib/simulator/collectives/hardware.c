/* A collective in the routers' combining units. Every edge of a tree is a circuit.
 *
 * A unit has two registers. It reads a flit from each input, in any order, and adds them in the
 * first. Once it has them all and the second is empty, the sum moves there, and is written to each
 * output, again in any order. A register that is emptied can be used from the next cycle. If
 * nothing is in its way, a word does all that in one cycle.
 *
 * The units know nothing of episodes: flits keep their order, so those of the next one wait behind.
 * The two trees' roots are one unit, and a member's port is a unit without inputs or without
 * outputs. */
#include "base/error.h"
#include "simulator/collectives/collective.h"
#include "simulator/engine/circuits.h"

/** It has its circuit's number. */
struct tree_edge {
    uint32_t from, to;                /* units */
    uint32_t next_input, next_output; /* of those units, or WEFT_NONE */
};

struct combining_unit {
    uint64_t sum;                       /* the outputs' circuits hold the second register */
    uint64_t free_at;                   /* the cycle from which that is empty */
    uint32_t first_input, first_output; /* or WEFT_NONE */
    uint32_t unread, unwritten;
    uint32_t rank; /* of a member's port; else WEFT_NONE */
    uint32_t word; /* of the payload, which that port moves next */
    bool is_held;  /* its sum is complete, and waits for the second register */
};

struct member_units {
    uint32_t sender, receiver; /* its units, or 0 for one that a broadcast lacks */
    uint32_t episode;
};

typedef struct hardware_collective {
    struct circuit_user circuits;
    struct episodes *episodes;
    struct combining_unit *units;
    struct tree_edge *edges;
    uint32_t *outputs; /* by edge: the simulator's */
    struct member_units *members;
    uint64_t *results; /* by rank and word */
} hardware_collective;

static uint32_t link_of(const weft_simulator *simulator, const weft_collective_unit *unit,
                        bool inward)
{
    if (unit->channel != WEFT_NONE)
        return simulator->channel_outputs[unit->channel];
    return inward ? simulator->endpoints[unit->vertex].first_output
                  : simulator_output(simulator, unit->vertex, 0);
}

static struct combining_unit new_unit(uint32_t rank)
{
    return (struct combining_unit){
        .first_input = WEFT_NONE, .first_output = WEFT_NONE, .rank = rank};
}

/* Edge e joins unit e + 1 to its parent. */
static void add_tree(hardware_collective *all, weft_collective_direction direction)
{
    const unit_tree *tree = &all->episodes->plan->trees[direction];
    bool inward = direction == WEFT_INWARD;
    uint32_t offset = all->circuits.count;
    for (size_t u = 1; u < tree->count; u++) {
        const weft_collective_unit *unit = &tree->items[u];
        uint32_t edge = all->circuits.count++, self = edge + 1;
        uint32_t parent = unit->parent ? offset + unit->parent : 0;
        uint32_t rank = unit->is_member ? all->episodes->ranks[unit->vertex] : WEFT_NONE;
        all->units[self] = new_unit(rank);
        if (unit->is_member)
            *(inward ? &all->members[rank].sender : &all->members[rank].receiver) = self;
        uint32_t from = inward ? self : parent, to = inward ? parent : self;
        all->edges[edge] =
            (struct tree_edge){from, to, all->units[to].first_input, all->units[from].first_output};
        all->units[to].first_input = all->units[from].first_output = edge;
        all->outputs[edge] = link_of(all->episodes->simulator, unit, inward);
    }
}

static void write_sum(hardware_collective *all, uint32_t number)
{
    struct run *run = all->episodes->run;
    struct combining_unit *unit = &all->units[number];
    unit->is_held = false;
    for (uint32_t e = unit->first_output; e != WEFT_NONE; e = all->edges[e].next_output) {
        unit->unwritten++;
        circuit_write(run, e, unit->sum);
    }
    if (unit->rank == WEFT_NONE)
        circuits_set_alarm(run, run->now + 1, number);
}

static void begin_word(hardware_collective *all, uint32_t number)
{
    struct combining_unit *unit = &all->units[number];
    if (unit->first_input == WEFT_NONE) {
        unit->sum = contribution(unit->rank, all->members[unit->rank].episode, unit->word);
        write_sum(all, number);
        return;
    }
    unit->sum = 0;
    for (uint32_t e = unit->first_input; e != WEFT_NONE; e = all->edges[e].next_input) {
        unit->unread++;
        circuit_read(all->episodes->run, e);
    }
}

static void wake(struct circuit_user *user, uint32_t number)
{
    hardware_collective *all = (hardware_collective *)user;
    if (all->units[number].is_held)
        write_sum(all, number);
    else
        begin_word(all, number);
}

static void begin_word_at(hardware_collective *all, uint32_t number, uint64_t cycle)
{
    cycle = MAX(cycle, all->units[number].free_at);
    if (cycle > all->episodes->run->now)
        circuits_set_alarm(all->episodes->run, cycle, number);
    else
        begin_word(all, number);
}

/* A broadcast's receiver writes nothing, and takes its flits once it has entered. */
static void enter(hardware_collective *all, uint32_t rank, uint64_t free)
{
    const struct member_units *member = &all->members[rank];
    uint64_t ready = episodes_enter(all->episodes, rank, member->episode, free);
    if (member->sender)
        begin_word_at(all, member->sender, ready + all->episodes->write);
    if (member->receiver)
        begin_word_at(all, member->receiver, member->sender ? 0 : ready);
}

/* A member's port has moved one more word. */
static void end_word(hardware_collective *all, uint32_t number)
{
    struct episodes *episodes = all->episodes;
    struct combining_unit *unit = &all->units[number];
    unit->free_at = episodes->run->now + 1;
    struct member_units *member = &all->members[unit->rank];
    bool has_result = !member->receiver || number == member->receiver;
    uint64_t *result = all->results + (size_t)unit->rank * episodes->flits;
    if (has_result)
        result[unit->word] = unit->sum;
    unit->word = (unit->word + 1) % episodes->flits;
    if (unit->word) {
        begin_word_at(all, number, 0);
    } else if (has_result) {
        uint64_t left = episodes->run->now + (member->receiver ? episodes->poll : 0);
        episodes_leave(episodes, unit->rank, member->episode, left, result);
        if (++member->episode < episodes->repeat)
            enter(all, unit->rank, left);
    }
}

static void has_read(struct circuit_user *user, uint32_t edge, uint64_t word)
{
    hardware_collective *all = (hardware_collective *)user;
    struct run *run = all->episodes->run;
    uint32_t number = all->edges[edge].to;
    struct combining_unit *unit = &all->units[number];
    unit->sum += word;
    if (--unit->unread)
        return;
    if (unit->rank != WEFT_NONE) {
        end_word(all, number);
    } else if (!unit->unwritten && unit->free_at <= run->now) {
        write_sum(all, number);
    } else {
        unit->is_held = true;
        if (!unit->unwritten)
            circuits_set_alarm(run, unit->free_at, number);
    }
}

static void has_written(struct circuit_user *user, uint32_t edge)
{
    hardware_collective *all = (hardware_collective *)user;
    uint32_t number = all->edges[edge].from;
    struct combining_unit *unit = &all->units[number];
    if (--unit->unwritten)
        return;
    unit->free_at = all->episodes->run->now + 1;
    if (unit->rank != WEFT_NONE)
        end_word(all, number);
    else if (unit->is_held)
        circuits_set_alarm(all->episodes->run, unit->free_at, number);
}

static bool take_nothing(struct workload *workload G_GNUC_UNUSED, uint32_t endpoint G_GNUC_UNUSED,
                         uint64_t now G_GNUC_UNUSED, struct message *message)
{
    message->created = NEVER;
    return false;
}

weft_status collective_run_hardware(struct episodes *episodes, weft_error *error)
{
    const unit_tree *trees = episodes->plan->trees;
    size_t units = trees[WEFT_INWARD].count + trees[WEFT_OUTWARD].count;
    if (units > MAX_SIMULATED_VCS)
        return weft_fail(error, WEFT_LIMIT, "%zu units are more than a simulation holds", units);
    g_auto(pool) memory = {0};
    uint32_t *outputs = pool_new(&memory, uint32_t, units);
    hardware_collective all = {
        .circuits = {has_read, has_written, wake, outputs,
                     .most_flits = (uint64_t)episodes->flits * episodes->repeat},
        .episodes = episodes,
        .units = pool_new(&memory, struct combining_unit, units),
        .edges = pool_new(&memory, struct tree_edge, units),
        .outputs = outputs,
        .members = pool_new(&memory, struct member_units, episodes->members),
        .results = pool_new(&memory, uint64_t, (size_t)episodes->members * episodes->flits),
    };
    if (memory.failed)
        return weft_out_of_memory(error);
    all.units[0] = new_unit(WEFT_NONE);
    add_tree(&all, WEFT_INWARD);
    add_tree(&all, WEFT_OUTWARD);
    struct workload workload = {take_nothing, .circuits = &all.circuits};
    g_auto(episode_run) running = {0};
    TRY(episodes_start(episodes, &workload, &running, error));
    for (uint32_t unit = 0; unit <= all.circuits.count; unit++) {
        if (all.units[unit].rank == WEFT_NONE)
            begin_word(&all, unit);
    }
    for (uint32_t rank = 0; rank < episodes->members; rank++)
        enter(&all, rank, episodes->start);
    return episodes_finish(episodes, &running, error);
}
