/* iSLIP is McKeown's, and the wavefront is Tamir and Chi's wrapped one. Routers share no ports, so
 * the requests of a whole network are matched at once. */
#include "simulator/routers/allocators.h"

enum {
    MATCHED = 1 /* the rank of a bid that has won */
};

/** An input's request for an output, on behalf of the VC whose turn it is among those that want
 * that output. */
struct switch_request {
    uint32_t place; /* of the input, on the list `busy` */
    uint32_t turn, output;
    uint32_t rank; /* at an arbiter; or for a wavefront, the next on its diagonal, plus one */
};

struct wavefront {
    uint64_t step;  /* the last in which the router had requests, plus one */
    uint32_t first; /* the diagonal with priority in that step */
};

struct matcher {
    struct arbiter *grants, *accepts; /* by output, and by input */
    struct wavefront *wavefronts;     /* by vertex */

    /* Each region has its own of the rest. */
    uint64_t step;
    struct switch_request *requests;
    uint32_t *diagonals; /* the first request on each, plus one */
};

static uint32_t side_of(const struct port_range *ports)
{
    return MAX(ports->inputs, ports->outputs);
}

struct matcher *matcher_create(struct run *run, const struct matcher *whole)
{
    const weft_simulator *simulator = run->simulator;
    pool *memory = &run->memory;
    struct matcher *matcher = pool_new(memory, struct matcher, 1);
    if (!matcher)
        return NULL;
    uint32_t vertices = simulator->network->vertex_count, side = 0;
    *matcher = whole ? *whole
                     : (struct matcher){pool_new(memory, struct arbiter, simulator->router_outputs),
                                        pool_new(memory, struct arbiter, simulator->router_inputs),
                                        pool_new(memory, struct wavefront, vertices)};
    for (uint32_t v = 0; v < vertices; v++)
        side = MAX(side, side_of(&simulator->routers[v]));
    matcher->requests =
        pool_new(memory, struct switch_request, run->ports.inputs << simulator->vc_bits);
    matcher->diagonals = pool_new(memory, uint32_t, side);
    return memory->failed ? NULL : matcher;
}

static bool is_open(const struct routers *all, const struct switch_request *request)
{
    return all->switch_bids[request->place].rank == NO_BID &&
           !all->switch_arbiters[request->output].best;
}

static void match(struct routers *all, const struct switch_request *request)
{
    all->switch_bids[request->place] =
        (struct bid){all->busy[request->place], request->turn, MATCHED};
    all->switch_arbiters[request->output].best = MATCHED;
}

/* Lists the requests between ports that are still unmatched, and returns how many there are. */
static size_t list_requests(const struct run *run, struct routers *all, bool guesses)
{
    struct switch_request *end = all->matcher->requests;
    for (uint32_t place = 0; place < all->busy_count; place++) {
        uint32_t port = all->busy[place];
        const struct input_state *input = &all->inputs[port];
        struct switch_request *first = end;
        for (uint64_t vcs = guesses ? input->guesses : input->ready; vcs;) {
            unsigned own = round_robin(vcs, vc_of(input->last_turn + 1, all->vc_bits));
            vcs &= ~(UINT64_C(1) << own);
            uint32_t turn = all->turns[port << all->vc_bits | own];
            *end = (struct switch_request){place, turn, output_of(turn, all->vc_bits)};
            const struct switch_request *same = first;
            while (same->output != end->output)
                same++;
            end += same == end && is_open(all, end) && takes_bids(run, all, end->output);
        }
        if (end > first && !may_bid(run, all, port))
            end = first;
    }
    return end - all->matcher->requests;
}

/* Each output grants a request, and each input accepts a grant. Their arbiters move on only for a
 * match, and only if `moves`. Returns the number of requests that are still open. */
static size_t islip_iteration(struct routers *all, size_t count, bool moves)
{
    struct arbiter *grants = all->matcher->grants, *accepts = all->matcher->accepts;
    struct switch_request *first = all->matcher->requests, *end = first + count, *kept = first;
    for (struct switch_request *r = first; r < end; r++)
        r->rank = place_bid(&grants[r->output], all->busy[r->place], 0);
    for (struct switch_request *r = first; r < end; r++) {
        bool granted = grants[r->output].best == r->rank;
        r->rank = granted ? place_bid(&accepts[all->busy[r->place]], r->output, 0) : NO_BID;
    }
    for (const struct switch_request *r = first; r < end; r++) {
        uint32_t port = all->busy[r->place];
        grants[r->output].best = 0;
        if (accepts[port].best != r->rank)
            continue;
        match(all, r);
        accepts[port].best = 0;
        if (moves) {
            grants[r->output].next = port + 1;
            accepts[port].next = r->output + 1;
        }
    }
    for (const struct switch_request *r = first; r < end; r++) {
        if (is_open(all, r))
            *kept++ = *r;
    }
    return kept - first;
}

/* Input i and output o lie on diagonal i + o, round the end. The requests of one diagonal share no
 * port. Priority passes to the next diagonal with each step in which a router has requests. */
static uint32_t diagonals_before(const struct run *run, struct routers *all,
                                 const struct switch_request *request)
{
    uint32_t port = all->busy[request->place], vertex = run->simulator->inputs[port].vertex;
    const struct port_range *ports = &run->simulator->routers[vertex];
    struct wavefront *front = &all->matcher->wavefronts[vertex];
    uint32_t side = side_of(ports);
    if (front->step != all->matcher->step)
        *front =
            (struct wavefront){all->matcher->step, front->step ? (front->first + 1) % side : 0};
    return (port - ports->first_input + request->output - ports->first_output + side -
            front->first) %
           side;
}

static void sweep_diagonals(const struct run *run, struct routers *all, size_t count)
{
    struct switch_request *requests = all->matcher->requests;
    uint32_t *diagonals = all->matcher->diagonals, limit = 0;
    for (uint32_t i = 0; i < count; i++) {
        uint32_t diagonal = diagonals_before(run, all, &requests[i]);
        requests[i].rank = diagonals[diagonal];
        diagonals[diagonal] = i + 1;
        limit = MAX(limit, diagonal + 1);
    }
    for (uint32_t diagonal = 0; diagonal < limit; diagonal++) {
        for (uint32_t next = diagonals[diagonal]; next; next = requests[next - 1].rank) {
            if (is_open(all, &requests[next - 1]))
                match(all, &requests[next - 1]);
        }
        diagonals[diagonal] = 0;
    }
}

void matcher_allocate(const struct run *run, struct routers *all)
{
    const weft_router_spec *spec = &run->simulator->setup;
    all->matcher->step++;
    for (size_t place = 0; place < all->busy_count; place++)
        all->switch_bids[place] = (struct bid){.rank = NO_BID};
    for (unsigned guesses = 0; guesses <= spec->speculative; guesses++) {
        size_t count = list_requests(run, all, guesses);
        if (run->simulator->allocator == WAVEFRONT) {
            sweep_diagonals(run, all, count);
            continue;
        }
        for (unsigned i = 0; count && i < spec->iterations; i++)
            count = islip_iteration(all, count, i == 0);
    }
}
