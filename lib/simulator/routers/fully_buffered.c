/* A crossbar with a buffer for each input, output and VC, so that inputs and outputs arbitrate
 * without regard to each other.
 *
 * Its five stages are routing, input arbitration, the row to the crosspoint, output arbitration
 * with the choice of a VC, and the column. A crosspoint buffer takes flits from one input VC only,
 * in order, so for deadlock it is just more of that VC's buffer.
 *
 * A multicast packet crosses the row once, and each of its branches' crosspoints keeps a copy. It
 * starts only when all of them have room for the whole of it, so no branch waits for another. */
#include "base/error.h"
#include "simulator/engine/worms.h"
#include "simulator/routers/passage.h"

#include <inttypes.h>

enum {
    /* From input arbitration to output arbitration; a credit takes as long to go back. */
    ROW_CYCLES = 2,
    /* In all the routers together. Their records then take 1 GiB. */
    MAX_CROSSPOINT_BUFFERS = 1 << 27,
};

struct crosspoint {
    uint32_t unpaid; /* flits whose credits the input lacks */
    uint32_t last;   /* the passage that came last, until it leaves */
};

struct crossbar_row {
    uint32_t origin; /* where the crosspoints of output 0 would be, if it were this router's */
    uint8_t sending; /* the VC whose turn it is */
};

/** The packet at the front of an input VC. Inputs are served in order, so these are read in order,
 * which passages are not. */
struct row_packet {
    uint32_t crosspoint; /* of its passage */
    bool has_started;
};

struct row_flit {
    uint32_t passage;
    bool is_head;
};

struct row_credit {
    uint32_t crosspoint, input_vc;
};

/** What was put on the rows in one cycle. */
struct row_traffic {
    VECTOR(struct row_flit) flits;
    VECTOR(struct row_credit) credits;
};

/** The passages of a multicast packet at the front of an input VC; else empty. */
typedef VECTOR(uint32_t) branch_list;

struct fully_buffered {
    struct passages passages;
    struct crosspoint *crosspoints;
    struct crossbar_row *rows;              /* by input */
    struct row_packet *packets;             /* by input VC */
    struct row_traffic traffic[ROW_CYCLES]; /* by cycle */
    branch_list *branches;                  /* by input VC; NULL without multicast */
};

static weft_status check_size(const weft_simulator *simulator, weft_error *error)
{
    uint64_t count = 0;
    for (uint32_t v = 0; v < simulator->network->vertex_count; v++) {
        const struct port_range *ports = &simulator->routers[v];
        count += (uint64_t)ports->inputs * ports->outputs * simulator->setup.vcs;
    }
    if (count > MAX_CROSSPOINT_BUFFERS)
        return weft_fail(error, WEFT_LIMIT,
                         "fully-buffered routers would have %" PRIu64
                         " crosspoint buffers here, over the limit of %d" REMEDY
                         "give fewer --vcs, or try --router output-queued",
                         count, MAX_CROSSPOINT_BUFFERS);
    return WEFT_OK;
}

static bool create(struct run *run)
{
    const weft_simulator *simulator = run->simulator;
    struct fully_buffered *routers = passages_create(run, sizeof *routers);
    if (!routers)
        return false;
    routers->rows = pool_new(&run->memory, struct crossbar_row, simulator->router_inputs);
    if (!routers->rows)
        return false;
    size_t count = 0, vcs = simulator->setup.vcs;
    for (uint32_t input = 0; input < simulator->router_inputs; input++) {
        const struct port_range *ports = &simulator->routers[simulator->inputs[input].vertex];
        routers->rows[input].origin = count - ports->first_output * vcs;
        count += ports->outputs * vcs;
    }
    routers->crosspoints = pool_new(&run->memory, struct crosspoint, count);
    routers->packets =
        pool_new(&run->memory, struct row_packet, simulator->router_inputs << simulator->vc_bits);
    if (simulator->worms)
        routers->branches =
            pool_new(&run->memory, branch_list, simulator->router_inputs << simulator->vc_bits);
    return !run->memory.failed;
}

static void destroy(struct run *run)
{
    struct fully_buffered *routers = run->routers;
    for (unsigned i = 0; i < ROW_CYCLES; i++) {
        vector_clear(&routers->traffic[i].flits);
        vector_clear(&routers->traffic[i].credits);
    }
    for (uint32_t vc = 0;
         routers->branches && vc < run->simulator->router_inputs << run->simulator->vc_bits; vc++)
        vector_clear(&routers->branches[vc]);
    passages_destroy(run);
}

static inline struct crosspoint *crosspoint_of(const struct run *run, const struct passage *passage)
{
    const struct fully_buffered *routers = run->routers;
    return &routers->crosspoints[passage->crosspoint];
}

/* Returns the passage's number. */
static uint32_t assign_crosspoint(struct run *run, uint32_t number)
{
    const struct fully_buffered *routers = run->routers;
    const weft_simulator *simulator = run->simulator;
    struct passage *passage = passage_at(&routers->passages, number);
    passage->crosspoint = routers->rows[passage->input_vc >> simulator->vc_bits].origin +
                          passage->output * simulator->setup.vcs +
                          vc_in_port(simulator, passage->input_vc);
    return number;
}

/* The packet itself takes the last branch, so that it outlasts the making of its copies. */
static void begin_branches(struct run *run, uint32_t input_vc)
{
    struct fully_buffered *routers = run->routers;
    struct input_buffer *buffer = &routers->passages.buffers[input_vc];
    branch_list *branches = &routers->branches[input_vc];
    uint32_t original = buffer->queue.front, count;
    const struct worm_row *rows =
        worm_rows(run->simulator, input_vc, &run->packets.items[original], &count);
    run->out_of_memory |= !vector_reserve(branches, count) ||
                          !vector_reserve(&routers->passages.all, count + MAX_PHYSICAL_VCS);
    run_count_hop(run, input_vc >> run->simulator->vc_bits, original);
    for (uint32_t i = 0; i < count && !run->out_of_memory; i++) {
        uint32_t copy =
            i + 1 < count ? run_add_packet(run, run->packets.items[original]) : original;
        if (copy != WEFT_NONE)
            branches->items[branches->count++] = buffer->passage = assign_crosspoint(
                run, passage_open(run, input_vc, copy, worm_way(run->simulator, &rows[i])));
    }
}

static inline bool is_multicast(const struct fully_buffered *routers, uint32_t input_vc)
{
    return G_UNLIKELY(routers->branches) && routers->branches[input_vc].count;
}

/* The branch of the front packet whose crosspoint lacks room for it; or NULL. */
static const struct passage *find_stalled_branch(const struct run *run, uint32_t input_vc)
{
    const struct fully_buffered *routers = run->routers;
    const branch_list *branches = &routers->branches[input_vc];
    for (size_t i = 0; !routers->packets[input_vc].has_started && i < branches->count; i++) {
        const struct passage *branch = passage_at(&routers->passages, branches->items[i]);
        if (crosspoint_of(run, branch)->unpaid + branch->left > run->simulator->setup.queue_depth)
            return branch;
    }
    return NULL;
}

static inline bool has_room(const struct run *run, uint32_t input_vc)
{
    const struct fully_buffered *routers = run->routers;
    return is_multicast(routers, input_vc)
               ? !find_stalled_branch(run, input_vc)
               : routers->crosspoints[routers->packets[input_vc].crosspoint].unpaid <
                     run->simulator->setup.queue_depth;
}

static __attribute__((noinline)) void route_head(struct run *run, uint32_t input_vc)
{
    struct fully_buffered *routers = run->routers;
    uint32_t packet = routers->passages.buffers[input_vc].queue.front;
    if (routers->branches && run->packets.items[packet].message.worm)
        begin_branches(run, input_vc);
    else
        assign_crosspoint(run, passage_begin(run, input_vc));
    if (run->out_of_memory)
        return;
    uint32_t crosspoint = front_passage(run, input_vc)->crosspoint;
    routers->packets[input_vc] = (struct row_packet){crosspoint};
    __builtin_prefetch(&routers->crosspoints[crosspoint]);
}

/* Routes the heads that have come to the front. Returns the other VCs whose crosspoints have room.
 */
static uint64_t find_bidders(struct run *run, uint32_t input)
{
    struct fully_buffered *routers = run->routers;
    uint64_t bidders = 0;
    FOR_EACH_VC (vc, routers->passages.awake[input]) {
        uint32_t input_vc = input << run->simulator->vc_bits | vc;
        if (!routers->passages.buffers[input_vc].passage)
            route_head(run, input_vc);
        else if (has_room(run, input_vc))
            bidders |= UINT64_C(1) << vc;
        else
            passages_sleep(&routers->passages, input, vc);
    }
    return bidders;
}

static inline void put_on_row(struct run *run, uint32_t input_vc, uint32_t number,
                              uint32_t crosspoint)
{
    struct fully_buffered *routers = run->routers;
    struct row_flit flit = {number, !routers->packets[input_vc].has_started};
    if (!vector_push(&routers->traffic[run->now % ROW_CYCLES].flits, flit))
        run->out_of_memory = true;
    routers->crosspoints[crosspoint].unpaid++;
}

/* The flit goes to the last branch as any packet's does; these are the others. */
static void put_copies_on_row(struct run *run, uint32_t input_vc)
{
    struct fully_buffered *routers = run->routers;
    branch_list *branches = &routers->branches[input_vc];
    for (size_t i = 0; i + 1 < branches->count; i++)
        put_on_row(run, input_vc, branches->items[i],
                   passage_at(&routers->passages, branches->items[i])->crosspoint);
    routers->passages.flits += branches->count - 1;
    run->flits_copied += branches->count - 1;
    if (routers->passages.buffers[input_vc].queue.left == 1)
        branches->count = 0;
}

/* Whether an input's only awake VC is in the middle of a unicast packet, which has room. */
static inline bool simply_goes_on(const struct run *run, uint32_t input, uint64_t awake)
{
    const struct fully_buffered *routers = run->routers;
    if (!awake || awake & (awake - 1) || routers->branches)
        return false;
    uint32_t input_vc = input << run->simulator->vc_bits | __builtin_ctzll(awake);
    return routers->passages.buffers[input_vc].passage && has_room(run, input_vc);
}

/* A row carries a flit a cycle. A packet keeps it until it ends or stalls. */
static inline __attribute__((always_inline)) void serve_input(struct run *run, uint32_t input)
{
    struct fully_buffered *routers = run->routers;
    uint64_t bidders = routers->passages.awake[input];
    if (G_UNLIKELY(!simply_goes_on(run, input, bidders))) {
        bidders = find_bidders(run, input);
        if (!bidders || run->out_of_memory)
            return;
        bidders = UINT64_C(1) << round_robin(bidders, routers->rows[input].sending);
    }
    if (!run_claim_input(run, input))
        return;
    unsigned vc = __builtin_ctzll(bidders);
    uint32_t input_vc = input << run->simulator->vc_bits | vc;
    if (is_multicast(routers, input_vc))
        put_copies_on_row(run, input_vc);
    struct row_packet *packet = &routers->packets[input_vc];
    put_on_row(run, input_vc, routers->passages.buffers[input_vc].passage, packet->crosspoint);
    packet->has_started = true;
    bool ended = passage_take_flit(run, input_vc);
    routers->rows[input].sending = (vc + ended) % MAX_PHYSICAL_VCS;
}

/* Only the packet at the front of a crosspoint buffer bids for the output. */
static void enter_crosspoint(struct run *run, uint32_t number)
{
    struct passages *passages = run->routers;
    struct crosspoint *crosspoint = crosspoint_of(run, passage_at(passages, number));
    if (crosspoint->last)
        passage_at(passages, crosspoint->last)->follower = number;
    else
        passage_line_up(run, number);
    crosspoint->last = number;
}

static inline void flit_left(struct run *run, const struct passage *passage)
{
    struct fully_buffered *routers = run->routers;
    struct row_traffic *traffic = &routers->traffic[run->now % ROW_CYCLES];
    if (!vector_push(&traffic->credits,
                     (struct row_credit){passage->crosspoint, passage->input_vc}))
        run->out_of_memory = true;
    if (passage->left)
        return;
    if (passage->follower)
        passage_line_up(run, passage->follower);
    else
        crosspoint_of(run, passage)->last = NO_PASSAGE;
}

static void finish_crossing(struct run *run, struct row_traffic *traffic)
{
    const struct fully_buffered *routers = run->routers;
    for (size_t i = 0; i < traffic->flits.count; i++) {
        struct row_flit flit = traffic->flits.items[i];
        passage_put_flit(run->routers, flit.passage);
        if (flit.is_head)
            enter_crosspoint(run, flit.passage);
    }
    for (size_t i = 0; i < traffic->credits.count; i++) {
        struct row_credit credit = traffic->credits.items[i];
        if (routers->crosspoints[credit.crosspoint].unpaid-- == run->simulator->setup.queue_depth ||
            is_multicast(routers, credit.input_vc))
            passages_wake(run, credit.input_vc);
    }
    traffic->flits.count = traffic->credits.count = 0;
}

static bool step(struct run *run, const arrivals *flits, const arrivals *credits)
{
    struct fully_buffered *routers = run->routers;
    finish_crossing(run, &routers->traffic[run->now % ROW_CYCLES]);
    passages_receive(run, flits, credits);
    passages_serve_inputs(run, serve_input);
    passages_serve_outputs(run, flit_left);
    bool busy = passages_are_busy(&routers->passages);
    for (unsigned i = 0; i < ROW_CYCLES; i++)
        busy |= routers->traffic[i].flits.count || routers->traffic[i].credits.count;
    return busy;
}

/* The packet that leads the crosspoint buffer may be bound for another class than this one. */
static const struct passage *find_leader(const struct run *run, const struct passage *passage)
{
    const struct passages *passages = run->routers;
    unsigned classes = run->simulator->setup.classes;
    const struct vc_waiters *lines = &passages->lines[(size_t)passage->output * classes];
    for (unsigned c = 0; c < classes; c++) {
        for (uint32_t n = lines[c].waiting.first; n; n = passage_at(passages, n)->next) {
            if (passage_at(passages, n)->input_vc == passage->input_vc)
                return passage_at(passages, n);
        }
    }
    FOR_EACH_VC (vc, passages->arbiters[passage->output].held) {
        if (passage_holding(run, passage->output, vc)->input_vc == passage->input_vc)
            return passage_holding(run, passage->output, vc);
    }
    return passage;
}

static struct blockage blockage(const struct run *run, uint32_t input_vc)
{
    const struct passage *stalled =
        is_multicast(run->routers, input_vc) ? find_stalled_branch(run, input_vc) : NULL;
    const struct passage *passage = stalled ? stalled : front_passage(run, input_vc);
    return (struct blockage){passage->packet, passage_obstacle(run, find_leader(run, passage))};
}

static weft_storage storage(const weft_router_spec *setup, uint32_t inputs, uint32_t outputs)
{
    weft_storage storage = passages_storage(setup, inputs, outputs);
    uint64_t crosspoints = (uint64_t)inputs * outputs * setup->vcs;
    storage.buffer_bits += crosspoints * setup->queue_depth * setup->flit_bits;
    return storage;
}

const struct router_model fully_buffered_router = {
    .check_size = check_size,
    .create = create,
    .divide = passages_divide,
    .destroy = destroy,
    .step = step,
    .unpaid = passages_unpaid,
    .buffered = passages_buffered,
    .blockage = blockage,
    .storage = storage,
};
