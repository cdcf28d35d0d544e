/* Pairing vertices by their place. Each paired neighbour of a vertex votes for whatever its partner
 * has on the same port, and two vertices pair if each is the other's favourite. The clearest cases
 * go first, so that a wrong cable is outvoted before it is believed. */
#include "analysis/diff/diff.h"
#include "base/adjacency.h"
#include "base/context.h"
#include "base/error.h"
#include "base/search.h"

enum {
    VOTE = 2, /* and one more if the port at the far end agrees too */
    REVIEWS = 2,
};

/* How clearly a vertex has found its partner. */
enum clarity {
    CLEAR,  /* by more than one vote */
    NARROW, /* by one vote or less */
    TIED,
    HOPELESS
};

/* A link as one of its vertices sees it. */
struct diff_end {
    uint32_t vertex, neighbour;
    uint32_t port, far_port;
};

/* By vertex: its distinct ends, in order of port and neighbour. */
typedef ADJACENCY(struct diff_end) end_lists;

/* A ring of designed vertices that holds each at most once. */
struct vertex_ring {
    uint32_t *items;
    bool *holds;
    size_t head, count, capacity;
};

struct wiring_match {
    struct diff_state *comparison;
    end_lists ends[SIDES];
    struct vertex_ring waiting[HOPELESS]; /* by the clarity that they are to be tried at */
    uint32_t *votes, *candidates;
};

struct vote_count {
    uint32_t favourite, votes, runner_up_votes, voters;
};

static int compare_ends(const void *left, const void *right)
{
    const struct diff_end *a = left, *b = right;
    ORDER_BY(a->vertex, b->vertex);
    ORDER_BY(a->port, b->port);
    ORDER_BY(a->neighbour, b->neighbour);
    return THREE_WAY(a->far_port, b->far_port);
}

static end_lists list_ends(const struct diff_side *side, pool *memory)
{
    const weft_network *network = side->network;
    g_auto(pool) scratch = {0};
    struct diff_end *all = pool_new(&scratch, struct diff_end, 2 * (size_t)network->channel_count);
    size_t count = 0;
    memory->failed |= scratch.failed;
    for (uint32_t i = 0; all && i < network->channel_count; i++) {
        const struct channel *c = &network->channels[i];
        struct diff_end end = {side->whole[c->from], side->whole[c->to],
                               compared_port(side, c->from, c->from_port),
                               compared_port(side, c->to, c->to_port)};
        all[count++] = end;
        if (c->reverse == WEFT_NONE)
            all[count++] = (struct diff_end){end.neighbour, end.vertex, end.far_port, end.port};
    }
    count = sort_distinct(all, count, sizeof *all, compare_ends);
    end_lists ends = {0};
    BUILD_ADJACENCY (&ends, network->vertex_count, memory) {
        for (size_t i = 0; i < count; i++)
            adjacency_add(&ends, all[i].vertex, all[i]);
    }
    return ends;
}

static int compare_port(const void *port, const void *end)
{
    return (int)*(const unsigned *)port - (int)((const struct diff_end *)end)->port;
}

/* The first end of the vertex whose port is not below `port`. */
static size_t find_port(const end_lists *ends, uint32_t vertex, unsigned port)
{
    size_t first = ends->first[vertex], count = ends->first[vertex + 1] - first;
    return first +
           lower_bound(&port, ends->items + first, count, sizeof *ends->items, compare_port);
}

static bool may_pair(const struct diff_side *sides, int side, uint32_t vertex, uint32_t candidate)
{
    const struct vertex *a = &sides[side].network->vertices[vertex];
    const struct vertex *b = &sides[!side].network->vertices[candidate];
    uint32_t partner = sides[!side].partner[candidate];
    return (partner == WEFT_NONE || partner == vertex) && a->kind == b->kind &&
           a->service == b->service;
}

/* `preferred` wins a tie. */
static struct vote_count take_poll(struct wiring_match *placer, int side, uint32_t vertex,
                                   uint32_t preferred)
{
    const struct diff_side *sides = placer->comparison->sides;
    const end_lists *theirs = &placer->ends[!side];
    struct vote_count poll = {WEFT_NONE};
    uint32_t candidates = 0;
    FOR_EACH_ADJACENT (end, &placer->ends[side], vertex) {
        uint32_t voter = sides[side].partner[end->neighbour];
        if (voter == WEFT_NONE)
            continue;
        poll.voters++;
        size_t last = find_port(theirs, voter, end->far_port + 1U);
        for (size_t i = find_port(theirs, voter, end->far_port); i < last; i++) {
            uint32_t candidate = theirs->items[i].neighbour;
            if (!may_pair(sides, side, vertex, candidate))
                continue;
            if (!placer->votes[candidate])
                placer->candidates[candidates++] = candidate;
            placer->votes[candidate] += VOTE + (theirs->items[i].far_port == end->port);
        }
    }
    for (uint32_t i = 0; i < candidates; i++) {
        uint32_t candidate = placer->candidates[i], votes = placer->votes[candidate];
        placer->votes[candidate] = 0;
        poll.runner_up_votes = MAX(poll.runner_up_votes, MIN(votes, poll.votes));
        if (votes > poll.votes || (votes == poll.votes && candidate == preferred)) {
            poll.favourite = candidate;
            poll.votes = votes;
        }
    }
    return poll;
}

static enum clarity find_partner(struct wiring_match *placer, uint32_t designed, uint32_t *found)
{
    struct vote_count ours = take_poll(placer, DESIGNED, designed, WEFT_NONE);
    *found = ours.favourite;
    if (*found == WEFT_NONE)
        return HOPELESS;
    struct vote_count theirs = take_poll(placer, FOUND, *found, designed);
    if (theirs.favourite != designed || 2 * ours.votes < VOTE * MIN(ours.voters, theirs.voters))
        return HOPELESS;
    uint32_t lead = MIN(ours.votes - ours.runner_up_votes, theirs.votes - theirs.runner_up_votes);
    return lead > VOTE + 1 ? CLEAR : lead ? NARROW : TIED;
}

static void enqueue(struct vertex_ring *waiting, uint32_t vertex)
{
    if (waiting->holds[vertex])
        return;
    waiting->holds[vertex] = true;
    waiting->items[(waiting->head + waiting->count++) % waiting->capacity] = vertex;
}

static uint32_t dequeue(struct vertex_ring *waiting, bool newest)
{
    waiting->count--;
    size_t place = newest ? waiting->head + waiting->count : waiting->head++;
    uint32_t vertex = waiting->items[place % waiting->capacity];
    waiting->holds[vertex] = false;
    return vertex;
}

static void wake_neighbours(struct wiring_match *placer, uint32_t designed)
{
    FOR_EACH_ADJACENT (end, &placer->ends[DESIGNED], designed) {
        if (placer->comparison->how[end->neighbour] == WEFT_UNPAIRED)
            enqueue(&placer->waiting[CLEAR], end->neighbour);
    }
}

/* Ties are broken newest first: guesses far apart could contradict each other. */
static weft_status spread(struct wiring_match *placer, weft_error *error)
{
    struct diff_state *comparison = placer->comparison;
    size_t count = placer->waiting[CLEAR].capacity, placed = 0;
    for (uint32_t v = 0; v < count; v++) {
        if (comparison->how[v] != WEFT_UNPAIRED)
            wake_neighbours(placer, v);
    }
    for (enum clarity accepted = CLEAR; accepted < HOPELESS;) {
        if (!placer->waiting[accepted].count) {
            accepted++;
            continue;
        }
        uint32_t found, designed = dequeue(&placer->waiting[accepted], accepted == TIED);
        if (comparison->how[designed] != WEFT_UNPAIRED)
            continue;
        if (!context_progress(comparison->context, "pairing", (double)placed / (double)count))
            return weft_interrupted(error);
        enum clarity clarity = find_partner(placer, designed, &found);
        if (clarity <= accepted) {
            pair_vertices(comparison, designed, found,
                          clarity == TIED ? WEFT_PAIRED_BY_GUESS : WEFT_PAIRED_BY_WIRING);
            wake_neighbours(placer, designed);
            placed++;
            accepted = CLEAR;
        } else if (clarity != HOPELESS) {
            enqueue(&placer->waiting[clarity], designed);
        }
    }
    return WEFT_OK;
}

/* Undoes the pairs that most of their neighbours, now known, do not vote for. */
static bool undo_doubtful(struct wiring_match *placer)
{
    struct diff_state *comparison = placer->comparison;
    struct diff_side *sides = comparison->sides;
    struct vertex_ring *doubtful = &placer->waiting[CLEAR];
    for (uint32_t v = 0; v < doubtful->capacity; v++) {
        if (comparison->how[v] < WEFT_PAIRED_BY_WIRING)
            continue;
        struct vote_count poll = take_poll(placer, DESIGNED, v, sides[DESIGNED].partner[v]);
        if (poll.favourite != sides[DESIGNED].partner[v] ||
            2 * poll.votes < (VOTE + 1) * poll.voters)
            enqueue(doubtful, v);
    }
    bool any = doubtful->count;
    while (doubtful->count) {
        uint32_t v = dequeue(doubtful, false);
        sides[FOUND].partner[sides[DESIGNED].partner[v]] = WEFT_NONE;
        sides[DESIGNED].partner[v] = WEFT_NONE;
        comparison->how[v] = WEFT_UNPAIRED;
    }
    return any;
}

weft_status pair_by_wiring(struct diff_state *comparison, weft_error *error)
{
    uint32_t count = comparison->sides[DESIGNED].network->vertex_count;
    uint32_t most = MAX(count, comparison->sides[FOUND].network->vertex_count);
    g_auto(pool) scratch = {0};
    struct wiring_match placer = {comparison, .votes = pool_new(&scratch, uint32_t, most),
                                  .candidates = pool_new(&scratch, uint32_t, most)};
    for (int side = 0; side < SIDES; side++)
        placer.ends[side] = list_ends(&comparison->sides[side], &scratch);
    for (int i = 0; i < HOPELESS; i++)
        placer.waiting[i] =
            (struct vertex_ring){pool_new(&scratch, uint32_t, count),
                                 pool_new(&scratch, bool, count), .capacity = count};
    if (scratch.failed)
        return weft_out_of_memory(error);
    TRY(spread(&placer, error));
    for (int i = 0; i < REVIEWS && undo_doubtful(&placer); i++)
        TRY(spread(&placer, error));
    return WEFT_OK;
}
