/* The input-queued router: a buffer for each input VC, and four stages of a cycle each.
 *
 * A head is routed, is given an output VC, and then like every other flit wins the switch and
 * crosses it. Both allocators are separable and input-first with one iteration: each input picks
 * one thing to bid for, each output grants one bid, and a round-robin arbiter moves on only when
 * its choice is granted. All bids of a cycle are made before any is granted. */
#include "simulator/engine/next_hop.h"
#include "simulator/routers/allocators.h"

/* The passes are compiled once for each common number of VC bits, which they get as `bits`, and
 * once more for everything else. */
#define PASS static inline __attribute__((always_inline))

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
    all->winners = pool_new(memory, struct switch_grant, inputs);
    all->queries = pool_new(memory, struct port_query, inputs);
    all->changed = pool_new(memory, uint32_t, inputs);
    all->ends = pool_new(memory, struct arrival, inputs);
    if (run->simulator->allocator != SEPARABLE)
        all->matcher = matcher_create(run, all->matcher);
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
    bool sped_up = simulator_is_sped_up(simulator);
    for (uint32_t output = 0; output < outputs && !sped_up; output++)
        all->waits_for_links |= run->transmitters[output].is_timed;
    all->is_plain = !all->waits_for_links && !sped_up && !simulator->setup.speculative &&
                    simulator->allocator == SEPARABLE && !run->circuits;
    all->follows_table = !simulator->detours && !simulator->reply_offset;
    all->routing_cycles = !simulator->setup.lookahead;
    all->rechooses = simulator->escapes || simulator->selection == SELECT_CREDITS;
    all->vcs = run_array(run, inputs << bits, sizeof *all->vcs);
    all->turns = run_array(run, inputs << bits, sizeof *all->turns);
    all->backlogs = run_array(run, inputs << bits, sizeof *all->backlogs);
    all->inputs = run_array(run, inputs, sizeof *all->inputs);
    all->output_vcs = run_array(run, outputs << bits, sizeof *all->output_vcs);
    all->switch_arbiters = pool_new(memory, struct arbiter, outputs);
    all->sleepers = pool_new(memory, uint32_t, outputs);
    all->undecided_sleepers = pool_new(memory, uint32_t, simulator->network->vertex_count);
    all->credit_cycles = sped_up ? pool_new(memory, uint64_t, inputs) : NULL;
    if (!make_lists(run, all))
        return false;
    for (uint32_t vc = 0; vc < inputs << bits; vc++)
        all->vcs[vc].held = WEFT_NONE;
    for (uint32_t input = 0; input < inputs; input++)
        all->inputs[input].last_turn = turn_of(WEFT_NONE, vc_of(WEFT_NONE, bits), bits);
    return true;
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

static inline uint64_t bit_of(uint32_t number, unsigned bits)
{
    return (uint64_t)1 << vc_of(number, bits);
}

/* Call it before an input's masks change. It is put on the list unless it is there. */
static inline void list_input(struct routers *all, uint32_t port)
{
    const struct input_state *input = &all->inputs[port];
    all->busy[all->busy_count] = port;
    all->busy_count += !(input->ready | input->guesses);
}

/* An input VC now has both an output VC and a credit. */
static inline void enable(struct routers *all, uint32_t vc, bool has_flits, unsigned bits)
{
    all->inputs[vc >> bits].enabled |= bit_of(vc, bits);
    if (has_flits) {
        list_input(all, vc >> bits);
        all->inputs[vc >> bits].ready |= bit_of(vc, bits);
    }
}

/* Routes a packet that has come to the front, which then bids for a VC from that list. */
static void route(struct run *run, struct input_vc *buffer, uint32_t vc, uint32_t number,
                  struct request_list *list)
{
    struct packet *packet = &run->packets.items[number];
    buffer->head = number;
    buffer->left = packet->message.flits;
    struct ways ways = ways_on_arrival(run, vc, packet);
    struct way way = {0};
    if (!ways_stay_open(run->simulator, &ways))
        way = ways_choose(run, &ways);
    append(list, (struct vc_request){way.vcs, vc, way.output});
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
    if (G_UNLIKELY(all->sleepers[output]))
        wake_list(all, &all->sleepers[output], delay);
    if (G_UNLIKELY(all->rechooses))
        wake_list(all, &all->undecided_sleepers[run->simulator->outputs[output].vertex], delay);
}

PASS void take_credits(struct run *run, struct routers *all, const arrivals *credits, unsigned bits)
{
    bool heads_need_room = run->simulator->cut_through || run->simulator->escapes;
    uint32_t *counts = run->credits, most_watched = heads_need_room ? UINT32_MAX : 1;
    FOR_EACH_ARRIVAL (credit, credits) {
        uint32_t vc = credit->vc;
        if (G_LIKELY(++counts[vc] > most_watched))
            continue;
        uint32_t owner = all->output_vcs[vc].owner;
        if (owner)
            enable(all, owner - 1, all->vcs[owner - 1].flits, bits);
        else if (heads_need_room)
            wake_heads(run, all, vc >> bits, 0);
    }
}

/* Returns the number of heads among them, which it lists in `ends`. Only a flit that finds its
 * buffer empty can make a VC ready, and then not if it is a head; that is seldom. */
PASS size_t take_flits(struct routers *all, const arrivals *flits, unsigned bits)
{
    struct input_vc *vcs = all->vcs;
    struct arrival *ends = all->ends;
    uint32_t *refilled = all->changed;
    size_t heads = 0, count = 0;
    FOR_EACH_ARRIVAL (flit, flits) {
        size_t vc = flit->vc;
        uint32_t is_head = flit->packet < WEFT_NONE;
        ends[heads] = *flit;
        heads += is_head;
        refilled[count] = vc;
        count += (vcs[vc].flits++ | is_head) < 1;
    }
    for (size_t i = 0; i < count; i++) {
        struct input_state *input = &all->inputs[refilled[i] >> bits];
        uint64_t more = input->enabled & bit_of(refilled[i], bits);
        all->busy[all->busy_count] = refilled[i] >> bits;
        all->busy_count += !input->ready & (more != 0);
        input->ready |= more;
    }
    return heads;
}

static void queue_behind(struct run *run, struct routers *all, struct arrival head)
{
    struct vc_backlog *backlog = &all->backlogs[head.vc];
    *(backlog->waiting++ ? &run->packets.items[backlog->last].next : &backlog->first) = head.packet;
    backlog->last = head.packet;
}

/* Most heads have arrived, or leave by a port in the class that they came in. Those are routed here
 * without a call, just as route() would. */
PASS void take_heads(struct run *run, struct routers *all, size_t count, unsigned bits)
{
    const weft_simulator *simulator = run->simulator;
    const struct packet *packets = run->packets.items;
    const struct input_port *inputs = simulator->inputs;
    const struct address *addresses = simulator->network->addresses;
    struct port_query *query = all->queries;
    const struct arrival *head = all->ends, *end = head + count;
    for (size_t i = 0; i < count; i++) {
        query[i].vertex = inputs[head[i].vc >> bits].vertex;
        query[i].address = packets[head[i].packet].address;
    }
    routing_plain_ports(simulator->table->function, query, count);
    struct request_list *list = &all->heads[all->routing_cycles];
    for (; head < end; head++, query++) {
        struct input_vc *buffer = &all->vcs[head->vc];
        const struct packet *packet = &packets[head->packet];
        uint64_t onward = -(uint64_t)(addresses[query->address].vertex != query->vertex);
        if (G_UNLIKELY(buffer->left)) {
            queue_behind(run, all, *head);
        } else if (G_UNLIKELY(onward & (!query->port | (query->address == packet->source))) ||
                   G_UNLIKELY(!all->follows_table)) {
            route(run, buffer, head->vc, head->packet, list);
        } else {
            unsigned class =
                simulator->class_of[vc_of(head->vc, bits) & -(inputs[head->vc >> bits].port != 0)];
            uint64_t wanted = simulator->all_vcs & (simulator->class_vcs[class] | ~onward);
            buffer->head = head->packet;
            buffer->left = packet->message.flits;
            append(list, (struct vc_request){
                             wanted, head->vc,
                             simulator_output(simulator, query->vertex, query->port & onward)});
        }
    }
}

/* The VCs that a head could take now. One that is undecided is given their output. */
static uint64_t open_vcs(struct run *run, const struct routers *all, struct vc_request *request)
{
    const struct packet *packet = &run->packets.items[all->vcs[request->vc].head];
    uint32_t room = room_needed(run->simulator, packet);
    if (request->wanted)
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
        request.wanted ? &all->sleepers[request.output] : &all->undecided_sleepers[vertex];
    all->backlogs[request.vc].request = request;
    all->backlogs[request.vc].sleeper = *list;
    *list = request.vc + 1;
}

static void guess(struct routers *all, struct vc_request request)
{
    unsigned bits = all->vc_bits;
    list_input(all, request.vc >> bits);
    all->inputs[request.vc >> bits].guesses |= bit_of(request.vc, bits);
    all->turns[request.vc] = turn_of(request.output, vc_of(request.vc, bits), bits);
}

/* An input VC's arbiter goes round all the router's output VCs. */
PASS void bid_for_vcs(struct run *run, struct routers *all, unsigned bits, bool plain)
{
    struct vc_request *request = all->heads[0].items, *end = request + all->heads[0].count;
    bool any_free_will_do = !all->rechooses && !run->simulator->cut_through;
    for (struct bid *bid = all->vc_bids; request < end; request++, bid++) {
        uint64_t open = G_LIKELY(any_free_will_do)
                            ? request->wanted & run->transmitters[request->output].free_vcs
                            : open_vcs(run, all, request);
        if (G_UNLIKELY(!open)) {
            put_to_sleep(run, all, *request);
            *bid = (struct bid){.rank = NO_BID};
            continue;
        }
        uint32_t vc = request->vc, first = request->output << bits;
        uint32_t start = all->vcs[vc].held + 1 - first;
        uint32_t target = first | round_robin(open, start & -(uint32_t)(start < 1U << bits));
        *bid = (struct bid){vc, target, place_bid(&all->output_vcs[target].arbiter, vc, 0)};
        if (!plain && run->simulator->setup.speculative &&
            run_open_vcs(run, first >> bits, open, 1))
            guess(all, *request);
    }
}

PASS void grant_vcs(struct run *run, struct routers *all, unsigned bits)
{
    uint32_t first_source_vc = run->simulator->router_outputs << bits;
    for (const struct bid *bid = all->vc_bids, *end = bid + all->heads[0].count; bid < end; bid++) {
        size_t vc = bid->bidder, held = bid->target;
        if (G_UNLIKELY(bid->rank == NO_BID))
            continue;
        struct output_vc *target = &all->output_vcs[held];
        if (G_UNLIKELY(!wins(&target->arbiter, vc, bid->rank))) {
            append(&all->heads[1], all->heads[0].items[bid - all->vc_bids]);
            continue;
        }
        uint32_t packet = all->vcs[vc].head;
        all->vcs[vc].held = held;
        all->turns[vc] = turn_of(held >> bits, vc_of(vc, bits), bits);
        target->owner = vc + 1;
        target->packet = packet;
        run->packets.items[packet].hops += run->receivers[vc >> bits].feeder_vc < first_source_vc;
        run->transmitters[held >> bits].free_vcs ^= bit_of(held, bits);
        if (G_LIKELY(run->credits[held]))
            enable(all, vc, true, bits);
    }
}

/* How long a turn must wait after the last: the least is next. */
static inline uint32_t wait_of(uint32_t turn, uint32_t last, unsigned bits)
{
    return (turn - last - (1U << bits) - 1) & ~(1U << bits);
}

static inline uint32_t earlier_turn(uint32_t one, uint32_t other, uint32_t last, unsigned bits)
{
    return wait_of(one, last, bits) < wait_of(other, last, bits) ? one : other;
}

/* The first turn among some VCs of an input whose outputs take bids, or WEFT_NONE. */
static uint32_t first_turn(const struct run *run, const struct routers *all, uint32_t port,
                           uint64_t vcs)
{
    uint32_t best = WEFT_NONE, bits = all->vc_bits, last = all->inputs[port].last_turn;
    FOR_EACH_VC (vc, vcs) {
        uint32_t turn = all->turns[port << bits | vc];
        if (takes_bids(run, all, output_of(turn, bits)))
            best = best == WEFT_NONE ? turn : earlier_turn(turn, best, last, bits);
    }
    return best;
}

/* The separable allocator. */
static void bid_for_switch(const struct run *run, struct routers *all)
{
    for (size_t i = 0; i < all->busy_count; i++) {
        uint32_t port = all->busy[i], turn = first_turn(run, all, port, all->inputs[port].ready);
        uint32_t bonus = turn == WEFT_NONE ? 0 : CERTAIN;
        if (!bonus)
            turn = first_turn(run, all, port, all->inputs[port].guesses);
        all->switch_bids[i] = (struct bid){.rank = NO_BID};
        if (turn == WEFT_NONE || !may_bid(run, all, port))
            continue;
        struct arbiter *arbiter = &all->switch_arbiters[output_of(turn, all->vc_bits)];
        all->switch_bids[i] = (struct bid){port, turn, place_bid(arbiter, port, bonus)};
    }
}

/* The same where every busy input can bid. Each takes its lowest VC that is ready, and those that
 * have more think again. The bids are placed in a loop of their own, since a load from an arbiter
 * must wait until the addresses of the earlier stores are known. */
PASS void bid_plainly_for_switch(struct routers *all, unsigned bits)
{
    const struct input_state *inputs = all->inputs;
    const uint32_t *busy = all->busy, *turns = all->turns;
    struct bid *bids = all->switch_bids, *end = bids + all->busy_count, *bid = bids;
    uint32_t *choosers = all->changed;
    size_t count = 0;
    for (size_t i = 0; bid < end; i++, bid++) {
        size_t port = bid->bidder = busy[i];
        uint64_t ready = inputs[port].ready;
        choosers[count] = i;
        count += (ready & (ready - 1)) > 0;
        bid->target = turns[(port << bits) + (unsigned)__builtin_ctzll(ready)];
    }
    for (size_t i = 0; i < count; i++) {
        bid = &bids[choosers[i]];
        const struct input_state *input = &inputs[bid->bidder];
        uint64_t others = input->ready & (input->ready - 1);
        uint32_t turn = bid->target;
        do
            turn = earlier_turn(turn, turns[(bid->bidder << bits) + __builtin_ctzll(others)],
                                input->last_turn, bits);
        while (G_UNLIKELY(others &= others - 1));
        bid->target = turn;
    }
    struct arbiter *arbiters = all->switch_arbiters;
    for (bid = bids; bid < end; bid++) {
        struct arbiter *arbiter = &arbiters[output_of(bid->target, bits)];
        uint32_t rank = arbiter->next - 1 - bid->bidder; /* as in place_bid(), without a bonus */
        arbiter->best = MAX(arbiter->best, rank);
        bid->rank = rank;
    }
}

/* Lists the bids that won in `winners`, and returns how many there are. */
PASS size_t find_winners(struct routers *all, unsigned bits, bool plain)
{
    const struct arbiter *arbiters = all->switch_arbiters;
    struct switch_grant *winners = all->winners;
    size_t count = 0;
    for (const struct bid *bid = all->switch_bids, *end = bid + all->busy_count; bid < end; bid++) {
        if (!plain && bid->rank == NO_BID)
            continue;
        memcpy(&winners[count], bid, sizeof *winners);
        count += bid->rank == arbiters[output_of(bid->target, bits)].best;
    }
    return count;
}

/* With a speed-up, flits and credits queue for their links, which carry one a cycle. A flit that
 * wins the switch in a cycle's last step crosses it in the next cycle. */
static void send_queued(struct run *run, struct routers *all, uint32_t vc, uint32_t packet)
{
    uint32_t held = all->vcs[vc].held, port = vc >> all->vc_bits;
    struct transmitter *link = &run->transmitters[held >> all->vc_bits];
    link->flits++;
    run_post(run, link->list + run_occupy_link(run, held >> all->vc_bits, all->steps_left == 0),
             (struct arrival){link->target_vc | vc_of(held, all->vc_bits), packet});
    uint64_t cycle = MAX(all->credit_cycles[port], run->now);
    all->credit_cycles[port] = cycle + 1;
    const struct receiver *back = &run->receivers[port];
    run_post(run, back->list + (cycle - run->now) * WHEEL_STRIDE,
             (struct arrival){back->feeder_vc | vc_of(vc, all->vc_bits), WEFT_NONE});
}

/* Sends the winners' flits. A guess that won the switch but no VC with a credit wastes the cycle.
 * Returns the number of VCs whose packet has no further flit there, which it lists in `changed`. */
PASS size_t cross_switch(struct run *run, struct routers *all, size_t count, unsigned bits,
                         bool plain)
{
    uint32_t *spent = all->changed;
    size_t spent_count = 0;
    for (const struct switch_grant *won = all->winners, *end = won + count; won < end; won++) {
        size_t port = won->input, output = output_of(won->turn, bits), own = vc_of(won->turn, bits);
        size_t vc = (port << bits) + own;
        struct input_state *input = &all->inputs[port];
        input->last_turn = won->turn;
        all->switch_arbiters[output] = (struct arbiter){port + 1, 0};
        if (!plain && !(input->ready >> own & 1))
            continue;
        struct input_vc *buffer = &all->vcs[vc];
        uint32_t held = buffer->held, head = buffer->head;
        uint32_t flits = --buffer->flits, left = --buffer->left;
        buffer->head = WEFT_NONE;
        spent[spent_count] = vc;
        spent_count += (uint64_t)flits * left < 1;
        if (G_UNLIKELY(!--run->credits[held]))
            input->ready &= input->enabled &= ~(UINT64_C(1) << own);
        if (!plain && all->credit_cycles) {
            send_queued(run, all, vc, head);
            continue;
        }
        run_send_credit(run, port, own);
        struct transmitter *link = &run->transmitters[output];
        uint32_t later = plain || !link->is_timed ? 0 : run_occupy_link(run, output, 0);
        link->flits++;
        run_post(run, link->list + later,
                 (struct arrival){link->target_vc | vc_of(held, bits), head});
    }
    return spent_count;
}

PASS void drop_idle_inputs(struct routers *all, bool plain)
{
    struct input_state *inputs = all->inputs;
    uint32_t *busy = all->busy;
    size_t kept = 0;
    for (const uint32_t *at = busy, *end = at + all->busy_count; at < end; at++) {
        struct input_state *input = &inputs[busy[kept] = *at];
        if (!plain)
            input->guesses = 0;
        kept += input->ready > 0;
    }
    all->busy_count = kept;
}

/* A VC that has sent its tail frees its output VC, and turns to the next packet. */
PASS void release_vcs(struct run *run, struct routers *all, size_t count, unsigned bits)
{
    for (const uint32_t *spent = all->changed, *end = spent + count; spent < end; spent++) {
        size_t vc = *spent, held = all->vcs[vc].held;
        all->inputs[vc >> bits].ready &= ~bit_of(vc, bits);
        if (G_UNLIKELY(all->vcs[vc].left))
            continue;
        all->inputs[vc >> bits].enabled &= ~bit_of(vc, bits);
        all->output_vcs[held].owner = 0;
        run->transmitters[held >> bits].free_vcs |= bit_of(held, bits);
        wake_heads(run, all, held >> bits, 1);
        if (G_LIKELY(!all->vcs[vc].flits))
            continue;
        struct vc_backlog *backlog = &all->backlogs[vc];
        uint32_t next = backlog->first;
        backlog->waiting--;
        backlog->first = run->packets.items[next].next;
        route(run, &all->vcs[vc], vc, next, &all->heads[1 + all->routing_cycles]);
    }
}

/* Every stage takes one step. */
PASS void advance_stages(struct run *run, struct routers *all, unsigned bits, bool plain)
{
    bid_for_vcs(run, all, bits, plain);
    if (plain)
        bid_plainly_for_switch(all, bits);
    else if (all->matcher)
        matcher_allocate(run, all);
    else
        bid_for_switch(run, all);
    size_t winners = find_winners(all, bits, plain);
    grant_vcs(run, all, bits);
    release_vcs(run, all, cross_switch(run, all, winners, bits, plain), bits);
    drop_idle_inputs(all, plain);
    struct vc_request *spent = all->heads[0].items;
    all->heads[0] = all->heads[1];
    all->heads[1] = all->heads[2];
    all->heads[2] = (struct request_list){spent, 0};
}

/* A fractional speed-up has a further step in some cycles. */
static unsigned steps_in_cycle(const struct run *run)
{
    unsigned rate = run->simulator->steps, phase = run->now % SPEEDUP_PARTS;
    return (phase + 1) * rate / SPEEDUP_PARTS - phase * rate / SPEEDUP_PARTS;
}

PASS void simulate(struct run *run, const arrivals *flits, const arrivals *credits, unsigned bits,
                   bool plain)
{
    struct routers *all = run->routers;
    take_credits(run, all, credits, bits);
    take_heads(run, all, take_flits(all, flits, bits), bits);
    if (plain) {
        advance_stages(run, all, bits, true);
        return;
    }
    for (all->steps_left = steps_in_cycle(run); all->steps_left--;)
        advance_stages(run, all, bits, false);
}

static bool step(struct run *run, const arrivals *flits, const arrivals *credits)
{
    const struct routers *all = run->routers;
    if (all->is_plain && all->vc_bits == 1)
        simulate(run, flits, credits, 1, true);
    else if (all->is_plain && all->vc_bits == 2)
        simulate(run, flits, credits, 2, true);
    else if (all->is_plain)
        simulate(run, flits, credits, all->vc_bits, true);
    else
        simulate(run, flits, credits, all->vc_bits, false);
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
    uint32_t held = buffer->held;
    if (held != WEFT_NONE && all->output_vcs[held].owner == input_vc + 1)
        return (struct blockage){all->output_vcs[held].packet,
                                 run->transmitters[held >> all->vc_bits].target_vc |
                                     vc_of(held, all->vc_bits)};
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
