#include "simulator/engine/circuits.h"

#include "base/heap.h"
#include "simulator/routers/arbiter.h"

struct circuit {
    uint64_t word;          /* to be written */
    uint64_t written, read; /* flits, which count round the buffer */
    uint64_t *buffer;
    uint32_t depth;
    uint32_t flits; /* in the buffer, and ready to leave it */
    uint32_t rank;  /* of its bid, or 0 */
    bool reads, writes;
};

struct shared_input {
    struct arbiter arbiter;
    uint64_t circuit_until, packet_until; /* the cycle after the last in which each had it */
};

struct shared_output {
    struct arbiter arbiter;
    uint64_t packets_next; /* the flits of packets at which it is their turn, plus one */
};

struct circuit_list {
    uint32_t *items;
    uint32_t count;
};

struct circuits {
    struct circuit_user *user;
    struct circuit *all;
    uint32_t first_vc; /* the place of circuit 0 in run->credits */
    struct shared_input *inputs;
    struct shared_output *outputs;
    struct circuit_list readers, writers; /* those that lack only their port */
    VECTOR(struct heap_entry) alarms;
};

/* Those of a router's cycles that come before its switch is allocated. */
static uint32_t cycles_in_buffer(const weft_simulator *simulator)
{
    const weft_router_spec *spec = &simulator->setup;
    return spec->router_cycles - spec->router_delay + simulator_is_sped_up(simulator) - 2;
}

/* A flit joins an output's queue only while that is shorter than the longest flight, which allows
 * for all the packets that can join it later. */
uint32_t circuits_longest_flight(const weft_simulator *simulator)
{
    return simulator->longest_flight * (simulator_is_sped_up(simulator) ? 3 : 1) +
           cycles_in_buffer(simulator);
}

bool circuits_create(struct run *run)
{
    const weft_simulator *simulator = run->simulator;
    struct circuit_user *user = run->workload->circuits;
    pool *memory = &run->memory;
    struct circuits *set = run->circuits = pool_new(memory, struct circuits, 1);
    if (!set)
        return false;
    *set = (struct circuits){
        .user = user,
        .all = pool_new(memory, struct circuit, user->count),
        .first_vc = simulator->link_count << simulator->vc_bits,
        .inputs = pool_new(memory, struct shared_input, simulator->link_count),
        .outputs = pool_new(memory, struct shared_output, simulator->link_count),
        .readers = {pool_new(memory, uint32_t, user->count)},
        .writers = {pool_new(memory, uint32_t, user->count)},
    };
    for (uint32_t c = 0; c < user->count && !memory->failed; c++) {
        uint32_t buffer = simulator->outputs[user->outputs[c]].timing.buffer;
        set->all[c].depth = MIN(buffer, user->most_flits);
        set->all[c].buffer = pool_new(memory, uint64_t, set->all[c].depth);
        run->credits[set->first_vc + c] = buffer;
        run->transmitters[user->outputs[c]].is_timed = true;
    }
    return !memory->failed;
}

void circuits_destroy(struct run *run)
{
    if (run->circuits)
        g_free(run->circuits->alarms.items);
}

static void list_if(struct circuit_list *list, uint32_t circuit, bool listed)
{
    if (listed)
        list->items[list->count++] = circuit;
}

void circuit_read(struct run *run, uint32_t circuit)
{
    struct circuits *set = run->circuits;
    set->all[circuit].reads = true;
    list_if(&set->readers, circuit, set->all[circuit].flits);
}

void circuit_write(struct run *run, uint32_t circuit, uint64_t word)
{
    struct circuits *set = run->circuits;
    set->all[circuit].writes = true;
    set->all[circuit].word = word;
    list_if(&set->writers, circuit, run->credits[set->first_vc + circuit]);
}

void circuits_set_alarm(struct run *run, uint64_t cycle, uint32_t subject)
{
    struct circuits *set = run->circuits;
    if (vector_reserve(&set->alarms, 1))
        heap_push(&(struct heap){set->alarms.items, set->alarms.count++}, (double)cycle, subject);
    else
        run->out_of_memory = true;
}

uint64_t circuits_next_cycle(const struct run *run)
{
    const struct circuits *set = run->circuits;
    if (set && (set->readers.count || set->writers.count))
        return run->now;
    return set && set->alarms.count ? (uint64_t)set->alarms.items[0].key : NEVER;
}

/* The input side */

bool circuits_leave_input(const struct run *run, uint32_t input)
{
    struct shared_input *port = &run->circuits->inputs[input];
    if (port->circuit_until > run->now)
        return false;
    port->packet_until = run->now + 1;
    return true;
}

static uint32_t input_of(const struct run *run, uint32_t circuit)
{
    return run->simulator->outputs[run->circuits->user->outputs[circuit]].target;
}

static bool input_is_open(const struct run *run, const struct shared_input *port, bool early)
{
    return MAX(port->circuit_until, port->packet_until) <= run->now &&
           (!early || port->packet_until > port->circuit_until);
}

static void take_flit(struct run *run, uint32_t number)
{
    struct circuits *set = run->circuits;
    struct circuit *circuit = &set->all[number];
    uint32_t input = input_of(run, number);
    const struct receiver *link = &run->receivers[input];
    set->inputs[input].circuit_until = run->now + 1;
    circuit->reads = false;
    circuit->flits--;
    run_post(run, wheel_list(link->list / WHEEL_STRIDE, CIRCUIT_CREDITS),
             (struct arrival){set->first_vc + number, WEFT_NONE});
    set->user->has_read(set->user, number, circuit->buffer[circuit->read++ % circuit->depth]);
}

static void serve_inputs(struct run *run, bool early)
{
    struct circuits *set = run->circuits;
    uint32_t *readers = set->readers.items, count = set->readers.count;
    for (uint32_t i = 0; i < count; i++) {
        struct shared_input *port = &set->inputs[input_of(run, readers[i])];
        set->all[readers[i]].rank =
            input_is_open(run, port, early) ? place_bid(&port->arbiter, readers[i], 0) : 0;
    }
    set->readers.count = 0;
    for (uint32_t i = 0; i < count; i++) {
        uint32_t number = readers[i], rank = set->all[number].rank;
        bool won = rank && wins(&set->inputs[input_of(run, number)].arbiter, number, rank);
        list_if(&set->readers, number, !won);
        if (won)
            take_flit(run, number);
    }
}

/* The output side */

static bool output_is_open(const struct run *run, uint32_t output, bool early)
{
    const weft_simulator *simulator = run->simulator;
    if (simulator_is_sped_up(simulator) && output < simulator->router_outputs)
        return !early && run->idle_at[output] >> TICK_BITS < run->now + simulator->longest_flight;
    uint64_t packets_next = run->circuits->outputs[output].packets_next;
    return run_link_is_free(run, output) &&
           (!early || packets_next != run->transmitters[output].flits + 1);
}

/* The word goes straight into the slot that its credit stands for. */
static void send_flit(struct run *run, uint32_t number)
{
    struct circuits *set = run->circuits;
    struct circuit *circuit = &set->all[number];
    uint32_t output = set->user->outputs[number];
    const struct transmitter *link = &run->transmitters[output];
    uint32_t wait = link->kind == ROUTER_FLITS ? cycles_in_buffer(run->simulator) : 0;
    set->outputs[output].packets_next = link->flits + 1;
    circuit->writes = false;
    circuit->buffer[circuit->written++ % circuit->depth] = circuit->word;
    run->credits[set->first_vc + number]--;
    run_post(run,
             link->list - link->kind + run_occupy_link(run, output, 0) +
                 wheel_list(wait, CIRCUIT_FLITS),
             (struct arrival){set->first_vc + number, WEFT_NONE});
    set->user->has_written(set->user, number);
}

static void serve_outputs(struct run *run, bool early)
{
    struct circuits *set = run->circuits;
    const uint32_t *outputs = set->user->outputs;
    uint32_t *writers = set->writers.items, count = set->writers.count;
    for (uint32_t i = 0; i < count; i++) {
        uint32_t number = writers[i], output = outputs[number];
        set->all[number].rank = output_is_open(run, output, early)
                                    ? place_bid(&set->outputs[output].arbiter, number, 0)
                                    : 0;
    }
    set->writers.count = 0;
    for (uint32_t i = 0; i < count; i++) {
        uint32_t number = writers[i], rank = set->all[number].rank;
        bool won = rank && wins(&set->outputs[outputs[number]].arbiter, number, rank);
        list_if(&set->writers, number, !won);
        if (won)
            send_flit(run, number);
    }
}

void circuits_before_packets(struct run *run, const arrivals *flits, const arrivals *credits)
{
    struct circuits *set = run->circuits;
    FOR_EACH_ARRIVAL (flit, flits) {
        struct circuit *circuit = &set->all[flit->vc - set->first_vc];
        list_if(&set->readers, flit->vc - set->first_vc, !circuit->flits++ && circuit->reads);
    }
    FOR_EACH_ARRIVAL (credit, credits) {
        uint32_t number = credit->vc - set->first_vc;
        list_if(&set->writers, number, !run->credits[credit->vc]++ && set->all[number].writes);
    }
    while (set->alarms.count && set->alarms.items[0].key <= (double)run->now)
        set->user->wake(set->user,
                        heap_pop(&(struct heap){set->alarms.items, set->alarms.count--}).item);
    serve_inputs(run, true);
    serve_outputs(run, true);
}

void circuits_after_packets(struct run *run)
{
    serve_inputs(run, false);
    serve_outputs(run, false);
}

bool circuits_balance(const struct run *run, const uint32_t *in_flight)
{
    const struct circuits *set = run->circuits;
    for (uint32_t c = 0; set && c < set->user->count; c++) {
        uint32_t vc = set->first_vc + c;
        if ((uint64_t)run->credits[vc] + set->all[c].flits + in_flight[vc] !=
            run->simulator->outputs[set->user->outputs[c]].timing.buffer)
            return false;
    }
    return true;
}
