/* The input-queued router: a buffer for each input VC, and four stages of a cycle each.
 *
 * A head is routed, is given an output VC, and then like every other flit wins the switch and
 * crosses it. Both allocators are separable and input-first with one iteration: each input picks
 * one thing to bid for, each output grants one bid, and a round-robin arbiter moves on only when
 * its choice is granted. All bids of a cycle are made before any is granted. */
#include "simulator/engine/next_hop.h"
#include "simulator/engine/queue.h"
#include "simulator/routers/arbiter.h"
#include "simulator/routers/router.h"

struct input_vc {
    struct queue queue;
    uint64_t wanted;  /* the VCs of `output` that the front packet may take */
    uint32_t output;  /* where it is going */
    uint32_t next_vc; /* one past the output VC that it holds, or that the last packet held */
    uint32_t sleeper; /* the next on a list of heads that wait for a VC, plus one */
    bool active;      /* it holds an output VC */
    bool head;        /* its head has yet to leave */
    bool undecided;   /* it chooses among alternatives anew with each bid */
};

struct input_state {
    uint64_t ready;   /* VCs with a flit, an output VC and a credit */
    uint64_t guesses; /* VCs that bid for the switch before they have an output VC */
    uint32_t next_output;
    uint16_t next_vc;
    bool listed;
};

struct bid {
    uint32_t vc;     /* the input VC */
    uint32_t target; /* an output VC, or an output */
    uint32_t rank;
};

struct number_list {
    uint32_t *items;
    size_t count;
};

struct routers {
    struct input_vc *vcs;
    struct input_state *inputs;
    struct arbiter *vc_arbiters, *switch_arbiters; /* by output VC, and by output */
    uint32_t *owners;                              /* by output VC: an input VC plus one, or 0 */
    /* Heads that found no VC open, plus one: by output, and by vertex for the undecided. */
    uint32_t *sleepers, *undecided_sleepers;
    struct number_list
        heads[3];            /* input VCs that bid for an output VC now, in a cycle, and in two */
    struct number_list busy; /* inputs that bid for the switch */
    struct bid *vc_bids, *switch_bids;
    uint16_t vc_bits, vc_mask, routing_cycles;
    bool has_slow_links;
    bool rechooses; /* some heads may be undecided */
};

static bool create(struct run *run)
{
    const weft_simulator *simulator = run->simulator;
    pool *memory = &run->memory;
    struct routers *all = run->routers = pool_new(memory, struct routers, 1);
    if (!all)
        return false;
    uint32_t inputs = simulator->router_inputs, outputs = simulator->router_outputs;
    unsigned bits = all->vc_bits = simulator->vc_bits;
    all->vc_mask = (1U << bits) - 1;
    for (uint32_t output = 0; output < outputs; output++)
        all->has_slow_links |= simulator->outputs[output].timing.period != CYCLE_TICKS;
    all->routing_cycles = !simulator->setup.lookahead;
    all->rechooses = simulator->escapes || simulator->selection == SELECT_CREDITS;
    all->vcs = pool_new(memory, struct input_vc, inputs << bits);
    all->inputs = pool_new(memory, struct input_state, inputs);
    all->vc_arbiters = pool_new(memory, struct arbiter, outputs << bits);
    all->switch_arbiters = pool_new(memory, struct arbiter, outputs);
    all->owners = pool_new(memory, uint32_t, outputs << bits);
    all->sleepers = pool_new(memory, uint32_t, outputs);
    all->undecided_sleepers = pool_new(memory, uint32_t, simulator->network->vertex_count);
    for (size_t i = 0; i < G_N_ELEMENTS(all->heads); i++)
        all->heads[i].items = pool_new(memory, uint32_t, inputs << bits);
    all->busy.items = pool_new(memory, uint32_t, inputs + 1);
    all->vc_bids = pool_new(memory, struct bid, inputs << bits);
    all->switch_bids = pool_new(memory, struct bid, inputs);
    return !memory->failed;
}

static inline void append(struct number_list *list, uint32_t item)
{
    list->items[list->count++] = item;
}

static inline unsigned vc_of(const struct routers *all, uint32_t number)
{
    return number & all->vc_mask;
}

static inline uint64_t bit_of(const struct routers *all, uint32_t number)
{
    return (uint64_t)1 << vc_of(all, number);
}

static inline struct input_state *list_input(struct routers *all, uint32_t vc)
{
    struct input_state *input = &all->inputs[vc >> all->vc_bits];
    all->busy.items[all->busy.count] = vc >> all->vc_bits;
    all->busy.count += !input->listed;
    input->listed = true;
    return input;
}

static inline void make_ready(struct routers *all, uint32_t vc)
{
    list_input(all, vc)->ready |= bit_of(all, vc);
}

/* Routes the packet that has come to the front, which then bids for a VC `delay` cycles from now.
 */
static void route(struct run *run, struct routers *all, uint32_t vc, unsigned delay)
{
    struct input_vc *buffer = &all->vcs[vc];
    struct ways ways =
        ways_from_input(run->simulator, vc, &run->packets.items[buffer->queue.front]);
    buffer->head = true;
    buffer->undecided = ways_stay_open(run->simulator, &ways);
    if (!buffer->undecided) {
        struct way way = ways_choose(run, &ways);
        buffer->output = way.output;
        buffer->wanted = way.vcs;
    }
    append(&all->heads[delay], vc);
}

static void wake_list(struct routers *all, uint32_t *list, unsigned delay)
{
    for (uint32_t next = *list; next; next = all->vcs[next - 1].sleeper)
        append(&all->heads[delay], next - 1);
    *list = 0;
}

static inline void wake_heads(const struct run *run, struct routers *all, uint32_t output,
                              unsigned delay)
{
    wake_list(all, &all->sleepers[output], delay);
    if (all->rechooses)
        wake_list(all, &all->undecided_sleepers[run->simulator->outputs[output].vertex], delay);
}

static void take_credits(struct run *run, struct routers *all, const arrivals *credits)
{
    bool heads_need_room = run->simulator->cut_through || run->simulator->escapes;
    for (size_t i = 0; i < credits->count; i++) {
        uint32_t vc = credits->items[i].vc;
        if (run->credits[vc]++ && !heads_need_room)
            continue;
        uint32_t owner = all->owners[vc];
        if (owner && all->vcs[owner - 1].queue.flits)
            make_ready(all, owner - 1);
        else if (!owner && heads_need_room)
            wake_heads(run, all, vc >> all->vc_bits, 0);
    }
}

static void take_flits(struct run *run, struct routers *all, const arrivals *flits)
{
    for (size_t i = 0; i < flits->count; i++) {
        struct arrival flit = flits->items[i];
        struct input_vc *buffer = &all->vcs[flit.vc];
        if (flit.packet != WEFT_NONE &&
            queue_add_packet(&buffer->queue, run->packets.items, flit.packet))
            route(run, all, flit.vc, all->routing_cycles);
        if (!buffer->queue.flits++ && buffer->active && run->credits[buffer->next_vc - 1])
            make_ready(all, flit.vc);
    }
}

/* The VCs of the head's output that it could take now. */
static inline uint64_t open_vcs(struct run *run, uint32_t vc, struct input_vc *buffer)
{
    const struct packet *packet = &run->packets.items[buffer->queue.front];
    uint32_t room = room_needed(run->simulator, packet);
    if (G_LIKELY(!buffer->undecided))
        return run_open_vcs(run, buffer->output, buffer->wanted, room);
    struct ways ways = ways_from_input(run->simulator, vc, packet);
    struct way way = ways_choose_open(run, &ways, room);
    buffer->output = way.output;
    return way.vcs;
}

static void put_to_sleep(const struct run *run, struct routers *all, uint32_t vc)
{
    struct input_vc *buffer = &all->vcs[vc];
    uint32_t vertex = run->simulator->inputs[vc >> all->vc_bits].vertex;
    uint32_t *list =
        buffer->undecided ? &all->undecided_sleepers[vertex] : &all->sleepers[buffer->output];
    buffer->sleeper = *list;
    *list = vc + 1;
}

/* An input VC's arbiter goes round all the router's output VCs. Returns the number of bids. */
static uint32_t bid_for_vcs(struct run *run, struct routers *all)
{
    uint32_t count = 0;
    for (uint32_t i = 0; i < all->heads[0].count; i++) {
        uint32_t vc = all->heads[0].items[i];
        struct input_vc *buffer = &all->vcs[vc];
        uint64_t open = open_vcs(run, vc, buffer);
        if (!open) {
            put_to_sleep(run, all, vc);
            continue;
        }
        bool same_output = buffer->next_vc >> all->vc_bits == buffer->output;
        uint32_t target = buffer->output << all->vc_bits |
                          round_robin(open, same_output ? vc_of(all, buffer->next_vc) : 0);
        all->vc_bids[count++] =
            (struct bid){vc, target, place_bid(&all->vc_arbiters[target], vc, 0)};
        if (run->simulator->setup.speculative && run_open_vcs(run, buffer->output, open, 1))
            list_input(all, vc)->guesses |= bit_of(all, vc);
    }
    return count;
}

/* An input's arbiter goes round the outputs, and then round the VCs that want the same one. */
static inline uint32_t pick_vc(const struct run *run, const struct routers *all, uint32_t port,
                               uint64_t candidates)
{
    if (G_LIKELY(candidates && !(candidates & (candidates - 1)) && !all->has_slow_links))
        return port << all->vc_bits | __builtin_ctzll(candidates);
    const struct input_state *input = &all->inputs[port];
    uint64_t best = UINT64_MAX;
    uint32_t picked = WEFT_NONE;
    for (; candidates; candidates &= candidates - 1) {
        unsigned vc = __builtin_ctzll(candidates);
        uint32_t output = all->vcs[port << all->vc_bits | vc].output;
        uint64_t turn = input_turn(output, input->next_output, vc, input->next_vc);
        if (turn < best && run_link_is_free(run, output)) {
            best = turn;
            picked = port << all->vc_bits | vc;
        }
    }
    return picked;
}

/* Returns the number of bids. */
static uint32_t bid_for_switch(const struct run *run, struct routers *all)
{
    uint32_t count = 0;
    for (size_t i = 0; i < all->busy.count; i++) {
        uint32_t port = all->busy.items[i];
        struct input_state *input = &all->inputs[port];
        uint32_t vc = pick_vc(run, all, port, input->ready), bonus = CERTAIN;
        if (vc == WEFT_NONE) {
            vc = pick_vc(run, all, port, input->guesses);
            bonus = 0;
        }
        input->guesses = 0;
        if (vc == WEFT_NONE)
            continue;
        uint32_t output = all->vcs[vc].output;
        all->switch_bids[count++] =
            (struct bid){vc, output, place_bid(&all->switch_arbiters[output], port, bonus)};
    }
    return count;
}

static void grant_vcs(struct run *run, struct routers *all, uint32_t count)
{
    for (const struct bid *bid = all->vc_bids; bid < all->vc_bids + count; bid++) {
        if (!wins(&all->vc_arbiters[bid->target], bid->vc, bid->rank)) {
            append(&all->heads[1], bid->vc);
            continue;
        }
        struct input_vc *buffer = &all->vcs[bid->vc];
        buffer->active = true;
        buffer->next_vc = bid->target + 1;
        all->owners[bid->target] = bid->vc + 1;
        run->transmitters[buffer->output].free_vcs &= ~bit_of(all, bid->target);
        if (run->credits[bid->target])
            make_ready(all, bid->vc);
    }
}

static void release(struct run *run, struct routers *all, uint32_t vc)
{
    struct input_vc *buffer = &all->vcs[vc];
    buffer->active = false;
    all->owners[buffer->next_vc - 1] = 0;
    run->transmitters[buffer->output].free_vcs |= bit_of(all, buffer->next_vc - 1);
    wake_heads(run, all, buffer->output, 1);
    if (queue_next_packet(&buffer->queue, run->packets.items))
        route(run, all, vc, 1 + all->routing_cycles);
}

static inline void forward(struct run *run, struct routers *all, uint32_t vc)
{
    struct input_vc *buffer = &all->vcs[vc];
    uint32_t held = buffer->next_vc - 1;
    if (buffer->head)
        run_count_hop(run, vc >> all->vc_bits, buffer->queue.front);
    run_send_flit(run, buffer->output, vc_of(all, held),
                  buffer->head ? buffer->queue.front : WEFT_NONE);
    run_send_credit(run, vc >> all->vc_bits, vc_of(all, vc));
    buffer->head = false;
    buffer->queue.flits--;
    buffer->queue.left--;
    bool stops = !buffer->queue.flits | !buffer->queue.left | !run->credits[held];
    all->inputs[vc >> all->vc_bits].ready &= ~((uint64_t)stops << vc_of(all, vc));
    if (!buffer->queue.left)
        release(run, all, vc);
}

/* A guess that wins the switch but no VC with a credit wastes the cycle. */
static void grant_switch(struct run *run, struct routers *all, uint32_t count)
{
    for (const struct bid *bid = all->switch_bids; bid < all->switch_bids + count; bid++) {
        uint32_t port = bid->vc >> all->vc_bits;
        if (!wins(&all->switch_arbiters[bid->target], port, bid->rank))
            continue;
        struct input_state *input = &all->inputs[port];
        input->next_output = bid->target + 1;
        input->next_vc = vc_of(all, bid->vc) + 1;
        if (input->ready & bit_of(all, bid->vc))
            forward(run, all, bid->vc);
    }
}

static void drop_idle_inputs(struct routers *all)
{
    size_t kept = 0;
    for (size_t i = 0; i < all->busy.count; i++) {
        struct input_state *input = &all->inputs[all->busy.items[i]];
        all->busy.items[kept] = all->busy.items[i];
        input->listed = input->ready;
        kept += input->listed;
    }
    all->busy.count = kept;
}

static bool step(struct run *run, const arrivals *flits, const arrivals *credits)
{
    struct routers *all = run->routers;
    take_credits(run, all, credits);
    take_flits(run, all, flits);
    uint32_t vc_bids = bid_for_vcs(run, all), switch_bids = bid_for_switch(run, all);
    grant_vcs(run, all, vc_bids);
    grant_switch(run, all, switch_bids);
    drop_idle_inputs(all);
    uint32_t *spent = all->heads[0].items;
    all->heads[0] = all->heads[1];
    all->heads[1] = all->heads[2];
    all->heads[2] = (struct number_list){spent, 0};
    return all->heads[0].count || all->heads[1].count || all->busy.count;
}

static uint32_t unpaid(const struct run *run, uint32_t input_vc)
{
    const struct routers *all = run->routers;
    return all->vcs[input_vc].queue.flits;
}

static uint64_t buffered(const struct run *run)
{
    uint64_t flits = 0;
    for (uint32_t vc = 0; vc < run->simulator->router_inputs << run->simulator->vc_bits; vc++)
        flits += unpaid(run, vc);
    return flits;
}

static struct blockage blockage(const struct run *run, uint32_t input_vc)
{
    const struct routers *all = run->routers;
    const struct input_vc *buffer = &all->vcs[input_vc];
    struct way way = {buffer->output, .vcs = buffer->wanted};
    if (buffer->active) {
        way.vcs = bit_of(all, buffer->next_vc - 1);
    } else if (buffer->undecided) {
        struct ways ways =
            ways_from_input(run->simulator, input_vc, &run->packets.items[buffer->queue.front]);
        way = ways_at(run->simulator, &ways, 0);
    }
    unsigned vc = __builtin_ctzll(way.vcs);
    uint32_t owner = buffer->active ? 0 : all->owners[way.output << all->vc_bits | vc];
    return (struct blockage){buffer->queue.front,
                             owner ? owner - 1 : run->transmitters[way.output].target_vc | vc};
}

/* Each input VC keeps its packet's output port and output VC. */
static weft_storage storage(const weft_router_spec *setup, uint32_t inputs, uint32_t outputs)
{
    uint64_t vcs = (uint64_t)inputs * setup->vcs;
    return (weft_storage){.routing_bits = vcs * (bits_for(outputs) + bits_for(setup->vcs))};
}

const struct router_model input_queued_router = {
    .create = create,
    .step = step,
    .unpaid = unpaid,
    .buffered = buffered,
    .blockage = blockage,
    .storage = storage,
};
