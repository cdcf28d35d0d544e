#include "simulator/routers/fork.h"

#include "simulator/engine/worms.h"

bool forks_create(struct run *run)
{
    const weft_simulator *simulator = run->simulator;
    pool *memory = &run->memory;
    struct forks *all = run->routers = pool_new(memory, struct forks, 1);
    if (!all)
        return false;
    uint32_t vertices = simulator->network->vertex_count;
    uint32_t inputs = simulator->router_inputs, outputs = simulator->router_outputs;
    all->first = pool_new(memory, struct fork *, vertices);
    all->central_flits = pool_new(memory, uint32_t, vertices);
    all->buffers = pool_new(memory, struct fork_buffer, inputs << simulator->vc_bits);
    all->inputs = pool_new(memory, struct fork_input, inputs);
    all->vc_arbiters = pool_new(memory, struct arbiter, outputs << simulator->vc_bits);
    all->switch_arbiters = pool_new(memory, struct arbiter, outputs);
    all->owners = pool_new(memory, struct fork *, outputs << simulator->vc_bits);
    all->routers = agenda_create(memory, 0, vertices);
    all->tokens.forest = simulator->plan ? simulator->plan->tokens : NULL;
    if (all->tokens.forest)
        all->tokens.states = pool_new(memory, struct token_state, all->tokens.forest->count);
    return !memory->failed;
}

void forks_destroy(struct run *run)
{
    struct forks *all = run->routers;
    for (uint32_t v = 0; all->first && v < run->simulator->network->vertex_count; v++) {
        while (all->first[v]) {
            struct fork *fork = all->first[v];
            all->first[v] = fork->next;
            g_free(fork);
        }
    }
    g_free(all->tokens.waiting.items);
}

static uint32_t vertex_of(const struct run *run, uint32_t input_vc)
{
    return run->simulator->inputs[input_vc >> run->simulator->vc_bits].vertex;
}

static struct branch branch_along(const struct run *run, uint32_t input_vc, struct way way)
{
    bool ejects = run->simulator->plan && run->simulator->outputs[way.output].channel == WEFT_NONE;
    return (struct branch){ejects ? ejection_vcs(run->simulator, input_vc) : way.vcs, way.output};
}

static struct branch unicast_branch(struct run *run, uint32_t input_vc, struct packet *packet)
{
    const weft_simulator *simulator = run->simulator;
    struct ways ways = ways_on_arrival(run, input_vc, packet);
    if (ways_stay_open(simulator, &ways))
        return (struct branch){.undecided = true};
    return branch_along(run, input_vc, ways_choose(run, &ways));
}

/* A packet that finds no room in the central buffer is copied from where it is. */
static void reserve_central_buffer(struct run *run, struct fork *fork)
{
    struct forks *all = run->routers;
    uint32_t *reserved = &all->central_flits[vertex_of(run, fork->input_vc)];
    fork->central =
        fork->branch_count > 1 && *reserved + fork->flits <= run->simulator->setup.queue_depth;
    if (fork->central) {
        *reserved += fork->flits;
        fork->ready_at++;
    }
}

static void ask_for_token(struct run *run, struct fork *fork, const struct packet *packet)
{
    struct forks *all = run->routers;
    const struct tokens *tokens = all->tokens.forest;
    uint32_t worm = packet->message.worm - 1;
    if (!tokens || !packet->message.worm || tokens->of_worm[worm] == WEFT_NONE)
        return;
    if (packet->has_token) {
        fork->token = tokens->of_worm[worm];
    } else if (tokens->taken_at[worm] == vertex_of(run, fork->input_vc)) {
        fork->token = tokens->of_worm[worm];
        fork->ready_at = NEVER;
        run->out_of_memory |=
            !vector_push(&all->tokens.waiting, (struct token_request){fork->token, fork->input_vc});
        all->tokens.changed = true;
    }
}

void fork_begin(struct run *run, uint32_t input_vc, uint64_t start)
{
    const weft_simulator *simulator = run->simulator;
    struct forks *all = run->routers;
    struct fork_buffer *buffer = &all->buffers[input_vc];
    struct packet *packet = &run->packets.items[buffer->queue.front];
    uint32_t count = 1, vertex = vertex_of(run, input_vc);
    const struct worm_row *rows =
        packet->message.worm ? worm_rows(simulator, input_vc, packet, &count) : NULL;
    struct fork *fork = buffer->fork = g_try_malloc(sizeof *fork + count * sizeof *fork->branches);
    if (!fork) {
        run->out_of_memory = true;
        return;
    }
    *fork = (struct fork){.ready_at = start + !simulator->setup.lookahead,
                          .packet = buffer->queue.front,
                          .input_vc = input_vc,
                          .flits = packet->message.flits,
                          .token = WEFT_NONE,
                          .branch_count = count};
    for (uint32_t i = 0; i < count; i++)
        fork->branches[i] = rows ? branch_along(run, input_vc, worm_way(simulator, &rows[i]))
                                 : unicast_branch(run, input_vc, packet);
    run_count_hop(run, input_vc >> simulator->vc_bits, fork->packet);
    reserve_central_buffer(run, fork);
    ask_for_token(run, fork, packet);
    struct fork **end = &all->first[vertex];
    while (*end)
        end = &(*end)->next;
    *end = fork;
    agenda_add(&all->routers, vertex);
}

/* The token comes a cycle after the head is routed, or after the last holder has let it go. */
static void grant_token(void *data, uint32_t input_vc)
{
    struct run *run = data;
    struct forks *all = run->routers;
    all->buffers[input_vc].fork->ready_at = run->now + 1 + !run->simulator->setup.lookahead;
    agenda_add(&all->routers, vertex_of(run, input_vc));
}

void forks_grant_tokens(struct run *run)
{
    struct forks *all = run->routers;
    if (all->tokens.changed)
        tokens_hand_out(&all->tokens, grant_token, run);
}

/* Under cut-through each branch has a read pointer of its own. Under wormhole switching only the
 * front flit can be read, so the branches move together. */
bool branch_has_flit(const struct run *run, const struct fork *fork, const struct branch *branch)
{
    const struct forks *all = run->routers;
    if (fork->central)
        return branch->sent < fork->taken;
    uint32_t readable = all->buffers[fork->input_vc].queue.flits;
    return branch->sent - fork->taken < (run->simulator->cut_through ? readable : MIN(readable, 1));
}

static uint32_t head_for(struct run *run, const struct fork *fork, const struct branch *branch)
{
    struct forks *all = run->routers;
    struct packet copy = run->packets.items[fork->packet];
    if (!copy.message.worm)
        return fork->packet;
    copy.has_token = fork->token != WEFT_NONE;
    if (copy.has_token && run->transmitters[branch->output].kind == ROUTER_FLITS)
        all->tokens.states[fork->token].users++;
    return run_add_packet(run, copy);
}

void branch_send(struct run *run, struct fork *fork, struct branch *branch)
{
    struct forks *all = run->routers;
    unsigned vc = vc_in_port(run->simulator, branch->vc);
    run_send_flit(run, branch->output, vc, branch->sent ? WEFT_NONE : head_for(run, fork, branch));
    run->flits_copied++;
    if (++branch->sent < fork->flits)
        return;
    branch->holds = false;
    all->owners[branch->vc] = NULL;
    run->transmitters[branch->output].free_vcs |= (uint64_t)1 << vc;
}

static void take_flit(struct run *run, struct fork *fork)
{
    struct forks *all = run->routers;
    struct fork_buffer *buffer = &all->buffers[fork->input_vc];
    run_send_credit(run, fork->input_vc >> run->simulator->vc_bits,
                    vc_in_port(run->simulator, fork->input_vc));
    fork->taken++;
    buffer->queue.flits--;
    if (--buffer->queue.left)
        return;
    buffer->fork = NULL;
    if (queue_next_packet(&buffer->queue, run->packets.items))
        fork_begin(run, fork->input_vc, run->now + 1);
}

static bool settle(struct run *run, struct fork *fork)
{
    const struct forks *all = run->routers;
    uint32_t freed = fork->flits;
    for (uint32_t i = 0; i < fork->branch_count; i++)
        freed = MIN(freed, fork->branches[i].sent);
    run->flits_copied -= freed - fork->freed;
    fork->freed = freed;
    bool moves = fork->central ? fork->taken < fork->flits && fork->ready_at <= run->now + 1 &&
                                     all->buffers[fork->input_vc].queue.flits
                               : fork->taken < freed;
    if (moves)
        take_flit(run, fork);
    return moves;
}

static void end_fork(struct run *run, struct fork *fork)
{
    struct forks *all = run->routers;
    if (fork->central)
        all->central_flits[vertex_of(run, fork->input_vc)] -= fork->flits;
    if (fork->token != WEFT_NONE)
        token_leave(&all->tokens, fork->token);
    if (run->packets.items[fork->packet].message.worm)
        run_free_packet(run, fork->packet);
    g_free(fork);
}

bool forks_settle(struct run *run, uint32_t vertex)
{
    struct forks *all = run->routers;
    bool moved = false;
    for (struct fork **link = &all->first[vertex]; *link;) {
        struct fork *fork = *link;
        moved |= settle(run, fork);
        if (fork->freed < fork->flits) {
            link = &fork->next;
        } else {
            *link = fork->next;
            end_fork(run, fork);
        }
    }
    return moved;
}

uint32_t forks_unpaid(const struct run *run, uint32_t input_vc)
{
    const struct forks *all = run->routers;
    return all->buffers[input_vc].queue.flits;
}

uint64_t forks_buffered(const struct run *run)
{
    const struct forks *all = run->routers;
    uint64_t flits = 0;
    for (uint32_t vc = 0; vc < run->simulator->router_inputs << run->simulator->vc_bits; vc++)
        flits += all->buffers[vc].queue.flits;
    for (uint32_t v = 0; v < run->simulator->network->vertex_count; v++) {
        for (const struct fork *fork = all->first[v]; fork; fork = fork->next)
            flits += fork->taken - fork->freed;
    }
    return flits;
}

/* In a deadlock no token will come free, so any worm that holds one will do. */
static uint32_t a_token_holder(const struct run *run, uint32_t otherwise)
{
    const struct forks *all = run->routers;
    for (uint32_t v = 0; v < run->simulator->network->vertex_count; v++) {
        for (const struct fork *fork = all->first[v]; fork; fork = fork->next) {
            if (fork->token != WEFT_NONE && fork->ready_at != NEVER)
                return fork->input_vc;
        }
    }
    return otherwise;
}

static uint32_t branch_obstacle(const struct run *run, const struct fork *fork,
                                const struct branch *branch)
{
    const weft_simulator *simulator = run->simulator;
    const struct forks *all = run->routers;
    if (branch->holds && !branch_has_flit(run, fork, branch)) {
        uint32_t feeder = run->receivers[fork->input_vc >> simulator->vc_bits].feeder_vc;
        return all->owners[feeder | vc_in_port(simulator, fork->input_vc)]->input_vc;
    }
    struct way way = {branch->output, .vcs = branch->wanted};
    if (branch->holds) {
        way.vcs = (uint64_t)1 << vc_in_port(simulator, branch->vc);
    } else if (branch->undecided) {
        struct ways ways =
            ways_from_input(simulator, fork->input_vc, &run->packets.items[fork->packet]);
        way = ways_at(simulator, &ways, 0);
    }
    unsigned vc = __builtin_ctzll(way.vcs);
    const struct fork *owner = all->owners[way.output << simulator->vc_bits | vc];
    return owner && !branch->holds ? owner->input_vc : run->transmitters[way.output].target_vc | vc;
}

/* A fork waits for the first of the branches that are furthest behind. */
struct blockage forks_blockage(const struct run *run, uint32_t input_vc)
{
    const struct forks *all = run->routers;
    const struct fork *fork = all->buffers[input_vc].fork;
    if (fork->ready_at == NEVER)
        return (struct blockage){fork->packet, a_token_holder(run, input_vc)};
    const struct branch *branch = fork->branches;
    while (branch->sent > fork->freed)
        branch++;
    return (struct blockage){fork->packet, branch_obstacle(run, fork, branch)};
}
