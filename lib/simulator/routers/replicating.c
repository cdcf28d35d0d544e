/* The input-queued router, able to copy a packet to several outputs. It has the same stages and
 * arbiters, and treats unicast alike to the cycle.
 *
 * Each branch bids for its own VC and its own output. An input reads one flit a cycle, and the
 * crossbar can give that to any number of outputs. */
#include "simulator/engine/worms.h"
#include "simulator/routers/fork.h"

#define FOR_EACH_FORK(fork, all, vertex)                                                           \
    for (struct fork * (fork) = (all)->first[vertex]; (fork); (fork) = (fork)->next)

#define FOR_EACH_BRANCH(branch, fork)                                                              \
    for (struct branch * (branch) = (fork)->branches;                                              \
         (branch) < (fork)->branches + (fork)->branch_count; (branch)++)

static uint64_t open_vcs(struct run *run, const struct fork *fork, struct branch *branch)
{
    const struct packet *packet = &run->packets.items[fork->packet];
    uint32_t room = room_needed(run->simulator, packet);
    if (!branch->undecided)
        return run_open_vcs(run, branch->output, branch->wanted, room);
    struct ways ways = ways_from_input(run->simulator, fork->input_vc, packet);
    struct way way = ways_choose_open(run, &ways, room);
    branch->output = way.output;
    return way.vcs;
}

static void bid_for_vc(struct run *run, const struct fork *fork, struct branch *branch)
{
    struct forks *all = run->routers;
    unsigned bits = run->simulator->vc_bits;
    uint64_t open = open_vcs(run, fork, branch);
    if (!open)
        return;
    uint32_t next = all->buffers[fork->input_vc].next_vc;
    branch->vc =
        branch->output << bits |
        round_robin(open, next >> bits == branch->output ? vc_in_port(run->simulator, next) : 0);
    branch->vc_rank = place_bid(&all->vc_arbiters[branch->vc], fork->input_vc, 0);
    branch->guesses =
        run->simulator->setup.speculative && run_open_vcs(run, branch->output, open, 1);
}

/* A path worm takes its outputs one by one, with the next hop last, as its proof assumes. */
static void bid_for_vcs(struct run *run, struct fork *fork)
{
    const weft_multicast *plan = run->simulator->plan;
    FOR_EACH_BRANCH (branch, fork) {
        if (branch->holds || branch->sent)
            continue;
        bid_for_vc(run, fork, branch);
        if (plan && plan->scheme->kind == PATH_WORMS)
            return;
    }
}

static bool could_send(const struct run *run, const struct fork *fork, const struct branch *branch)
{
    return (branch->guesses || (branch->holds && run->credits[branch->vc])) &&
           branch_has_flit(run, fork, branch);
}

/* Returns whether some branch could send, were its link free. */
static bool offer_to_input(const struct run *run, struct fork *fork)
{
    const struct forks *all = run->routers;
    unsigned bits = run->simulator->vc_bits;
    struct fork_input *input = &all->inputs[fork->input_vc >> bits];
    bool any = false;
    FOR_EACH_BRANCH (branch, fork) {
        if (!could_send(run, fork, branch))
            continue;
        any = true;
        uint64_t turn = (uint64_t)branch->guesses << 63 |
                        input_turn(branch->output, input->next_output,
                                   vc_in_port(run->simulator, fork->input_vc), input->next_vc);
        if (!fork->central && run_link_is_free(run, branch->output) &&
            (!input->chosen || turn < input->turn))
            *input =
                (struct fork_input){input->next_output, input->next_vc, fork, branch->sent, turn};
    }
    return any;
}

/* Each output reads the central buffer for itself. */
static void bid_for_switch(const struct run *run, struct fork *fork)
{
    const struct forks *all = run->routers;
    uint32_t port = fork->input_vc >> run->simulator->vc_bits;
    const struct fork_input *input = &all->inputs[port];
    if (!fork->central && (input->chosen != fork || !run_claim_input(run, port)))
        return;
    FOR_EACH_BRANCH (branch, fork) {
        if ((fork->central || branch->sent == input->flit) && could_send(run, fork, branch) &&
            run_link_is_free(run, branch->output))
            branch->switch_rank = place_bid(&all->switch_arbiters[branch->output], port,
                                            branch->guesses ? 0 : CERTAIN);
    }
}

static void grant_vc(struct run *run, struct fork *fork, struct branch *branch)
{
    struct forks *all = run->routers;
    if (!wins(&all->vc_arbiters[branch->vc], fork->input_vc, branch->vc_rank))
        return;
    branch->holds = true;
    all->owners[branch->vc] = fork;
    all->buffers[fork->input_vc].next_vc = branch->vc + 1;
    run->transmitters[branch->output].free_vcs &=
        ~((uint64_t)1 << vc_in_port(run->simulator, branch->vc));
}

static void grant_switch(struct run *run, struct fork *fork, struct branch *branch)
{
    struct forks *all = run->routers;
    unsigned bits = run->simulator->vc_bits;
    if (!wins(&all->switch_arbiters[branch->output], fork->input_vc >> bits, branch->switch_rank))
        return;
    if (!fork->central) {
        all->inputs[fork->input_vc >> bits].next_output = branch->output + 1;
        all->inputs[fork->input_vc >> bits].next_vc =
            vc_in_port(run->simulator, fork->input_vc) + 1;
    }
    if (branch->holds && run->credits[branch->vc])
        branch_send(run, fork, branch);
}

/* Returns whether any branch had bid. */
static bool grant(struct run *run, struct fork *fork)
{
    struct forks *all = run->routers;
    bool any = false;
    all->inputs[fork->input_vc >> run->simulator->vc_bits].chosen = NULL;
    FOR_EACH_BRANCH (branch, fork) {
        if (branch->vc_rank)
            grant_vc(run, fork, branch);
        if (branch->switch_rank)
            grant_switch(run, fork, branch);
        any |= branch->vc_rank || branch->switch_rank;
        branch->vc_rank = branch->switch_rank = 0;
        branch->guesses = false;
    }
    return any;
}

/* Returns false if the router can do nothing until a flit, a credit or a token comes. */
static bool serve_router(struct run *run, uint32_t vertex)
{
    struct forks *all = run->routers;
    bool busy = false;
    FOR_EACH_FORK (fork, all, vertex) {
        if (fork->ready_at <= run->now)
            bid_for_vcs(run, fork);
        else
            busy |= fork->ready_at != NEVER;
        busy |= offer_to_input(run, fork);
    }
    FOR_EACH_FORK (fork, all, vertex)
        bid_for_switch(run, fork);
    FOR_EACH_FORK (fork, all, vertex)
        busy |= grant(run, fork);
    return forks_settle(run, vertex) || busy;
}

static void receive(struct run *run, const arrivals *flits, const arrivals *credits)
{
    const weft_simulator *simulator = run->simulator;
    struct forks *all = run->routers;
    for (size_t i = 0; i < credits->count; i++) {
        uint32_t vc = credits->items[i].vc;
        run->credits[vc]++;
        agenda_add(&all->routers, simulator->outputs[vc >> simulator->vc_bits].vertex);
    }
    for (size_t i = 0; i < flits->count; i++) {
        struct arrival flit = flits->items[i];
        struct queue *queue = &all->buffers[flit.vc].queue;
        if (flit.packet != WEFT_NONE && queue_add_packet(queue, run->packets.items, flit.packet))
            fork_begin(run, flit.vc, run->now);
        queue->flits++;
        agenda_add(&all->routers, simulator->inputs[flit.vc >> simulator->vc_bits].vertex);
    }
}

static bool step(struct run *run, const arrivals *flits, const arrivals *credits)
{
    struct forks *all = run->routers;
    receive(run, flits, credits);
    uint32_t count = agenda_take(&all->routers);
    for (uint32_t i = 0; i < count && !run->out_of_memory; i++) {
        if (serve_router(run, all->routers.due[i]))
            agenda_add(&all->routers, all->routers.due[i]);
    }
    forks_grant_tokens(run);
    return all->routers.any;
}

/* Each input VC keeps, for every output, whether it is owed the packet and on which VC. */
static weft_storage storage(const weft_router_spec *setup, uint32_t inputs, uint32_t outputs)
{
    uint64_t vcs = (uint64_t)inputs * setup->vcs;
    return (weft_storage){(uint64_t)setup->queue_depth * setup->flit_bits,
                          vcs * outputs * (1 + bits_for(setup->vcs))};
}

const struct router_model replicating_router = {
    .create = forks_create,
    .destroy = forks_destroy,
    .step = step,
    .unpaid = forks_unpaid,
    .buffered = forks_buffered,
    .blockage = forks_blockage,
    .storage = storage,
};
