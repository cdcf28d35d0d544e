/* The input-queued router: a buffer for each input VC, and four stages of a cycle each.
 *
 * A head is routed, is given an output VC, and then like every other flit wins the switch and
 * crosses it. Both allocators are separable and input-first with one iteration: each input picks
 * one thing to bid for, each output grants one bid, and a round-robin arbiter moves on only when
 * its choice is granted. All bids of a cycle are made before any is granted. */
#include "simulator/routers/input_queued.h"

#include "simulator/engine/next_hop.h"

/* Each pass is a function of its own, so that its loop has all the registers. */
#define PASS static __attribute__((noinline))

/* A list has room for one more than it can hold, since an item is written before it is counted. */
static bool make_lists(struct run *run, struct routers *all)
{
    pool *memory = &run->memory;
    uint32_t inputs = run->ports.inputs + 1;
    for (size_t i = 0; i < G_N_ELEMENTS(all->heads); i++)
        all->heads[i].items = pool_new(memory, struct vc_request, inputs << all->vc_bits);
    all->busy = pool_new(memory, uint32_t, inputs);
    all->vc_bids = pool_new(memory, struct bid, inputs << all->vc_bits);
    all->switch_bids = pool_new(memory, struct bid, inputs);
    all->ends = pool_new(memory, struct arrival, inputs);
    return !memory->failed;
}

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
    all->backlogs = pool_new(memory, struct vc_backlog, inputs << bits);
    all->inputs = pool_new(memory, struct input_state, inputs);
    all->output_vcs = pool_new(memory, struct output_vc, outputs << bits);
    all->outputs = pool_new(memory, struct output_state, outputs);
    all->undecided_sleepers = pool_new(memory, uint32_t, simulator->network->vertex_count);
    return make_lists(run, all);
}

static bool divide(struct run *region)
{
    region->routers = pool_copy(&region->memory, region->whole->routers, 1, sizeof(struct routers));
    return region->routers && make_lists(region, region->routers);
}

static inline void append(struct request_list *list, struct vc_request request)
{
    list->items[list->count++] = request;
}

static inline unsigned vc_of(const struct routers *all, uint32_t number)
{
    return number & all->vc_mask;
}

static inline uint64_t bit_of(const struct routers *all, uint32_t number)
{
    return (uint64_t)1 << vc_of(all, number);
}

/* Call it before an input's masks change. It is put on the list if `listed`, unless it is there. */
static inline void list_input(struct routers *all, uint32_t port, bool listed)
{
    const struct input_state *input = &all->inputs[port];
    all->busy[all->busy_count] = port;
    all->busy_count += listed & !(input->ready | input->guesses);
}

/* An input VC now has both an output VC and a credit. */
static inline void enable(struct routers *all, uint32_t vc)
{
    struct input_state *input = &all->inputs[vc >> all->vc_bits];
    bool has_flits = all->vcs[vc].flits;
    list_input(all, vc >> all->vc_bits, has_flits);
    input->enabled |= bit_of(all, vc);
    input->ready |= (uint64_t)has_flits << vc_of(all, vc);
}

/* Routes a packet that has come to the front, which then bids for a VC `delay` cycles from now. */
static inline void route(struct run *run, struct routers *all, uint32_t vc, uint32_t number,
                         unsigned delay)
{
    struct packet *packet = &run->packets.items[number];
    all->vcs[vc].head = number;
    all->vcs[vc].left = packet->message.flits;
    struct ways ways = ways_from_input(run->simulator, vc, packet);
    struct way way = {0};
    if (!ways_stay_open(run->simulator, &ways))
        way = ways_choose(run, &ways);
    append(&all->heads[delay], (struct vc_request){way.vcs, vc, way.output});
}

static void wake_list(struct routers *all, uint32_t *list, unsigned delay)
{
    for (uint32_t next = *list; next; next = all->backlogs[next - 1].sleeper)
        append(&all->heads[delay], all->backlogs[next - 1].request);
    *list = 0;
}

static inline void wake_heads(const struct run *run, struct routers *all, uint32_t output,
                              unsigned delay)
{
    if (all->outputs[output].sleepers)
        wake_list(all, &all->outputs[output].sleepers, delay);
    if (all->rechooses)
        wake_list(all, &all->undecided_sleepers[run->simulator->outputs[output].vertex], delay);
}

PASS void take_credits(struct run *run, struct routers *all, const arrivals *credits)
{
    bool heads_need_room = run->simulator->cut_through || run->simulator->escapes;
    uint32_t *counts = run->credits, least_unwatched = heads_need_room ? UINT32_MAX : 1;
    const struct arrival *items = credits->items;
    for (size_t i = 0, count = credits->count; i < count; i++) {
        uint32_t vc = items[i].vc;
        if (G_LIKELY(counts[vc]++ >= least_unwatched))
            continue;
        uint32_t owner = all->output_vcs[vc].owner;
        if (owner)
            enable(all, owner - 1);
        else if (heads_need_room)
            wake_heads(run, all, vc >> all->vc_bits, 0);
    }
}

/* Returns the number of heads among them, which it lists in `ends`. */
PASS size_t take_flits(struct routers *all, const arrivals *flits)
{
    struct input_vc *vcs = all->vcs;
    struct input_state *inputs = all->inputs;
    uint32_t *busy = all->busy + all->busy_count, bits = all->vc_bits, mask = all->vc_mask;
    struct arrival *head = all->ends;
    const struct arrival *items = flits->items;
    for (size_t i = 0, count = flits->count; i < count; i++) {
        struct arrival flit = items[i];
        *head = flit;
        head += flit.packet != WEFT_NONE;
        vcs[flit.vc].flits++;
        struct input_state *input = &inputs[flit.vc >> bits];
        uint64_t before = input->ready, more = input->enabled & (uint64_t)1 << (flit.vc & mask);
        input->ready = before | more;
        *busy = flit.vc >> bits;
        busy += !before & (more != 0);
    }
    all->busy_count = busy - all->busy;
    return head - all->ends;
}

PASS void take_heads(struct run *run, struct routers *all, size_t count)
{
    for (size_t i = 0; i < count; i++) {
        struct arrival head = all->ends[i];
        if (G_LIKELY(!all->vcs[head.vc].left)) {
            route(run, all, head.vc, head.packet, all->routing_cycles);
            continue;
        }
        struct vc_backlog *backlog = &all->backlogs[head.vc];
        *(backlog->waiting++ ? &run->packets.items[backlog->last].next : &backlog->first) =
            head.packet;
        backlog->last = head.packet;
    }
}

/* The VCs that a head could take now. One that is undecided is given their output. */
static inline uint64_t open_vcs(struct run *run, const struct routers *all,
                                struct vc_request *request)
{
    const struct packet *packet = &run->packets.items[all->vcs[request->vc].head];
    uint32_t room = room_needed(run->simulator, packet);
    if (G_LIKELY(request->wanted))
        return run_open_vcs(run, request->output, request->wanted, room);
    struct ways ways = ways_from_input(run->simulator, request->vc, packet);
    struct way way = ways_choose_open(run, &ways, room);
    request->output = way.output;
    return way.vcs;
}

static void put_to_sleep(const struct run *run, struct routers *all, struct vc_request request)
{
    uint32_t vertex = run->simulator->inputs[request.vc >> all->vc_bits].vertex;
    uint32_t *list =
        request.wanted ? &all->outputs[request.output].sleepers : &all->undecided_sleepers[vertex];
    all->backlogs[request.vc].request = request;
    all->backlogs[request.vc].sleeper = *list;
    *list = request.vc + 1;
}

static void guess(struct routers *all, struct vc_request request)
{
    list_input(all, request.vc >> all->vc_bits, true);
    all->inputs[request.vc >> all->vc_bits].guesses |= bit_of(all, request.vc);
    all->backlogs[request.vc].request = request;
}

/* An input VC's arbiter goes round all the router's output VCs. Leaves on the list only the heads
 * that bid, each in the place of its bid. */
PASS void bid_for_vcs(struct run *run, struct routers *all)
{
    struct vc_request *requests = all->heads[0].items;
    size_t bids = 0;
    for (size_t i = 0, count = all->heads[0].count; i < count; i++) {
        struct vc_request request = requests[i];
        uint64_t open = open_vcs(run, all, &request);
        if (G_UNLIKELY(!open)) {
            put_to_sleep(run, all, request);
            continue;
        }
        uint32_t next = all->vcs[request.vc].next_vc;
        unsigned start = vc_of(all, next) & -(unsigned)(next >> all->vc_bits == request.output);
        uint32_t target = request.output << all->vc_bits | round_robin(open, start);
        uint32_t rank = place_bid(&all->output_vcs[target].arbiter, request.vc, 0);
        all->vc_bids[bids] = (struct bid){request.vc, target, rank};
        requests[bids++] = request;
        if (run->simulator->setup.speculative && run_open_vcs(run, request.output, open, 1))
            guess(all, request);
    }
    all->heads[0].count = bids;
}

PASS void grant_vcs(struct run *run, struct routers *all)
{
    for (size_t i = 0, count = all->heads[0].count; i < count; i++) {
        struct bid bid = all->vc_bids[i];
        struct output_vc *target = &all->output_vcs[bid.target];
        if (G_UNLIKELY(!wins(&target->arbiter, bid.vc, bid.rank))) {
            append(&all->heads[1], all->heads[0].items[i]);
            continue;
        }
        all->vcs[bid.vc].next_vc = bid.target + 1;
        target->owner = bid.vc + 1;
        target->packet = all->vcs[bid.vc].head;
        run_count_hop(run, bid.vc >> all->vc_bits, target->packet);
        run->transmitters[bid.target >> all->vc_bits].free_vcs &= ~bit_of(all, bid.target);
        if (G_LIKELY(run->credits[bid.target]))
            enable(all, bid.vc);
    }
}

/* An input's arbiter goes round the outputs, and then round the VCs that want the same one. Returns
 * WEFT_NONE if no candidate's link is free. */
static inline uint32_t pick_vc(const struct run *run, const struct routers *all, uint32_t port,
                               uint64_t candidates, bool guesses)
{
    const struct input_state *input = &all->inputs[port];
    uint64_t best = UINT64_MAX;
    FOR_EACH_VC (vc, candidates) {
        uint32_t output = output_wanted(all, port << all->vc_bits | vc, guesses);
        uint64_t turn = input_turn(output, input->next_output, vc, input->next_vc) << 8 | vc;
        if (!all->has_slow_links || run_link_is_free(run, output))
            best = MIN(best, turn);
    }
    return best == UINT64_MAX ? WEFT_NONE : port << all->vc_bits | (uint8_t)best;
}

/* Returns whether the input has a bid. */
PASS bool choose_bid(const struct run *run, struct routers *all, uint32_t port, struct bid *bid)
{
    uint32_t vc = pick_vc(run, all, port, all->inputs[port].ready, false);
    bool guesses = vc == WEFT_NONE;
    if (guesses)
        vc = pick_vc(run, all, port, all->inputs[port].guesses, true);
    if (vc == WEFT_NONE)
        return false;
    uint32_t output = output_wanted(all, vc, guesses);
    *bid = (struct bid){vc, output,
                        place_bid(&all->outputs[output].arbiter, port, guesses ? 0 : CERTAIN)};
    return true;
}

/* Leaves the winners in `switch_bids`, and returns how many there are. */
PASS size_t allocate_switch(const struct run *run, struct routers *all)
{
    const struct input_vc *vcs = all->vcs;
    const struct input_state *inputs = all->inputs;
    struct output_state *outputs = all->outputs;
    struct bid *end = all->switch_bids, *winner = end;
    uint32_t bits = all->vc_bits;
    uint64_t any_is_a_choice = all->has_slow_links ? UINT64_MAX : 0;
    for (const uint32_t *at = all->busy, *last = at + all->busy_count; at < last; at++) {
        uint32_t port = *at;
        uint64_t ready = inputs[port].ready;
        if (G_UNLIKELY(!ready || ready & ((ready - 1) | any_is_a_choice))) {
            end += choose_bid(run, all, port, end);
            continue;
        }
        uint32_t vc = port << bits | __builtin_ctzll(ready), output = (vcs[vc].next_vc - 1) >> bits;
        *end++ = (struct bid){vc, output, place_bid(&outputs[output].arbiter, port, CERTAIN)};
    }
    for (const struct bid *bid = winner; bid < end; bid++) {
        bool won = outputs[bid->target].arbiter.best == bid->rank;
        *winner = *bid;
        winner += won;
    }
    return winner - all->switch_bids;
}

/* Sends the winners' flits. A guess that won the switch but no VC with a credit wastes the cycle.
 * Returns the number of tails among them, which it lists in `ends`. */
PASS size_t cross_switch(struct run *run, struct routers *all, size_t count)
{
    uint32_t bits = all->vc_bits, mask = all->vc_mask;
    struct arrival *tail = all->ends;
    for (const struct bid *bid = all->switch_bids, *end = bid + count; bid < end; bid++) {
        uint32_t vc = bid->vc, output = bid->target, port = vc >> bits, own = vc & mask;
        struct input_state *input = &all->inputs[port];
        all->outputs[output].arbiter = (struct arbiter){port + 1, 0};
        input->next_output = output + 1;
        input->next_vc = own + 1;
        if (G_UNLIKELY(!(input->ready >> own & 1)))
            continue;
        struct input_vc *buffer = &all->vcs[vc];
        uint32_t held = buffer->next_vc - 1, head = buffer->head;
        uint32_t flits = --buffer->flits, left = --buffer->left, credits = --run->credits[held];
        buffer->head = WEFT_NONE;
        tail->vc = vc;
        tail += !left;
        input->enabled &= ~((uint64_t)(!left | !credits) << own);
        input->ready &= input->enabled & ~((uint64_t)!flits << own);
        run_transmit(run, output, held & mask, head);
        run_send_credit(run, port, own);
    }
    return tail - all->ends;
}

PASS void release_vcs(struct run *run, struct routers *all, size_t count)
{
    for (size_t i = 0; i < count; i++) {
        uint32_t vc = all->ends[i].vc, held = all->vcs[vc].next_vc - 1;
        all->output_vcs[held].owner = 0;
        run->transmitters[held >> all->vc_bits].free_vcs |= bit_of(all, held);
        wake_heads(run, all, held >> all->vc_bits, 1);
        if (G_LIKELY(!all->vcs[vc].flits))
            continue;
        struct vc_backlog *backlog = &all->backlogs[vc];
        uint32_t next = backlog->first;
        backlog->waiting--;
        backlog->first = run->packets.items[next].next;
        route(run, all, vc, next, 1 + all->routing_cycles);
    }
}

PASS void drop_idle_inputs(struct routers *all)
{
    struct input_state *inputs = all->inputs;
    uint32_t *kept = all->busy;
    for (const uint32_t *at = kept, *last = at + all->busy_count; at < last; at++) {
        struct input_state *input = &inputs[*at];
        input->guesses = 0;
        *kept = *at;
        kept += input->ready != 0;
    }
    all->busy_count = kept - all->busy;
}

static bool step(struct run *run, const arrivals *flits, const arrivals *credits)
{
    struct routers *all = run->routers;
    take_credits(run, all, credits);
    take_heads(run, all, take_flits(all, flits));
    bid_for_vcs(run, all);
    size_t winners = allocate_switch(run, all);
    grant_vcs(run, all);
    release_vcs(run, all, cross_switch(run, all, winners));
    drop_idle_inputs(all);
    struct vc_request *spent = all->heads[0].items;
    all->heads[0] = all->heads[1];
    all->heads[1] = all->heads[2];
    all->heads[2] = (struct request_list){spent, 0};
    return all->heads[0].count || all->heads[1].count || all->busy_count;
}

static uint32_t unpaid(const struct run *run, uint32_t input_vc)
{
    const struct routers *all = run->routers;
    return all->vcs[input_vc].flits;
}

static uint64_t buffered(const struct run *run)
{
    unsigned bits = run->simulator->vc_bits;
    uint64_t flits = 0;
    for (uint32_t i = 0; i < run->ports.inputs << bits; i++)
        flits += unpaid(run, (run->ports.first_input << bits) + i);
    return flits;
}

/* In a deadlock, a head that holds no output VC is asleep. */
static struct blockage blockage(const struct run *run, uint32_t input_vc)
{
    const struct routers *all = run->routers;
    const struct input_vc *buffer = &all->vcs[input_vc];
    uint32_t held = buffer->next_vc - 1;
    if (buffer->next_vc && all->output_vcs[held].owner == input_vc + 1)
        return (struct blockage){all->output_vcs[held].packet,
                                 run->transmitters[held >> all->vc_bits].target_vc |
                                     vc_of(all, held)};
    const struct vc_request *request = &all->backlogs[input_vc].request;
    struct way way = {request->output, .vcs = request->wanted};
    if (!request->wanted) {
        struct ways ways =
            ways_from_input(run->simulator, input_vc, &run->packets.items[buffer->head]);
        way = ways_at(run->simulator, &ways, 0);
    }
    unsigned vc = __builtin_ctzll(way.vcs);
    uint32_t owner = all->output_vcs[way.output << all->vc_bits | vc].owner;
    return (struct blockage){buffer->head,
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
    .divide = divide,
    .step = step,
    .unpaid = unpaid,
    .buffered = buffered,
    .blockage = blockage,
    .storage = storage,
};
