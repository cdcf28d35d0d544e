/* Packing spanning trees onto the routes, so that every channel is used in proportion to its
 * bandwidth. This is what meets the least time of an allgather where members have several links.
 *
 * Each member is the root of a few trees; with a root, that has them all. A tree is grown as in
 * Prim's algorithm, where a link costs the sum of its channels' prices, and a price is a high power
 * of the channel's load. Trees are then taken out and grown again, one at a time, which evens the
 * loads. A deep tree takes long to fill, so depth has a penalty, of which several are tried. */
#include "base/adjacency.h"
#include "base/context.h"
#include "base/error.h"
#include "base/heap.h"
#include "workload/schedules/pipeline.h"

#include <math.h>
#include <string.h>

/* Work is counted in links priced and channels searched. */
#define MOST_WORK_IN_A_PASS 1e8
#define TRIAL_WORK 8e6 /* of a job's first passes, unless the algorithm is named */
#define BUDGET 1.2e7   /* of a job: no further pass starts once this would be spent */

/* A link is taken although its price has risen by this much, as a logarithm, since it was chosen.
 */
#define STALE_PRICE 0.1

enum {
    PASSES = 3,
    TREES_WANTED = 256,
    MOST_TREES_EACH = 8,
    ROOTED_TREES = 24,
};

/* What each further level adds to the logarithm of a link's price. The first is breadth first. */
static const double depth_penalties[] = {1e4, 0.7, 0.1};

static uint32_t trees_wanted(const struct collective_call *call)
{
    return collective_has_root(call->operation)
               ? ROOTED_TREES
               : call->members * CLAMP(TREES_WANTED / MAX(call->members, 1), 1, MOST_TREES_EACH);
}

typedef VECTOR(struct member_link) link_vector;

struct neighbour_search {
    const weft_network *network;
    const uint32_t *vertices;
    uint32_t members;
    uint32_t *places;       /* by vertex: 1 + a member's place, or 0 */
    uint32_t *seen, *queue; /* `seen` holds 1 + the place of the last search to reach a vertex */
    double work, work_of_a_link, limit;
    link_vector *links; /* may be NULL */
};

static bool add_neighbour(struct neighbour_search *search, uint32_t from, uint32_t to)
{
    search->work += search->work_of_a_link;
    return !search->links || vector_push(search->links, (struct member_link){from, to});
}

/* The members that one reaches without passing through another. */
static bool search_from(struct neighbour_search *search, uint32_t place)
{
    const weft_network *network = search->network;
    uint32_t found = 1;
    search->seen[search->queue[0] = search->vertices[place]] = place + 1;
    for (uint32_t head = 0, count = 1;
         head < count && found < search->members && search->work <= search->limit; head++) {
        search->work += out_degree(network, search->queue[head]);
        FOR_EACH_OUTPUT (c, network, search->queue[head]) {
            uint32_t to = network->channels[c].to;
            if (search->seen[to] == place + 1)
                continue;
            search->seen[to] = place + 1;
            found += search->places[to] != 0;
            if (search->places[to] && !add_neighbour(search, place, search->places[to] - 1))
                return false;
            if (!search->places[to] && is_router(network, to))
                search->queue[count++] = to;
        }
    }
    return true;
}

/* Lists the pairs that trees may join, which among hosts is all of them. Returns the work of that
 * and of one pass, stopping once it is over the limit; or NAN if memory ran out. */
static double find_neighbours(const weft_network *network, const struct collective_call *call,
                              const uint32_t *vertices, double limit, link_vector *links)
{
    g_auto(pool) scratch = {0};
    struct neighbour_search search = {network, vertices, call->members, .limit = limit,
                                      .links = links};
    search.work_of_a_link = trees_wanted(call) * phase_count(call->operation);
    bool forwards = false;
    for (uint32_t place = 0; place < call->members; place++)
        forwards |= is_router(network, vertices[place]);
    if (forwards) {
        search.places = pool_new(&scratch, uint32_t, network->vertex_count);
        search.seen = pool_new(&scratch, uint32_t, network->vertex_count);
        search.queue = pool_new(&scratch, uint32_t, network->vertex_count);
    }
    bool fits = !scratch.failed;
    for (uint32_t place = 0; forwards && fits && place < call->members; place++)
        search.places[vertices[place]] = place + 1;
    for (uint32_t place = 0; fits && place < call->members && search.work <= limit; place++) {
        if (forwards)
            fits = search_from(&search, place);
        for (uint32_t to = 0; !forwards && fits && to < call->members; to++)
            fits = to == place || add_neighbour(&search, place, to);
    }
    return fits ? search.work : NAN;
}

/* Where each member has one way out, and all are as fast, a ring already uses all that they have.
 * If some are slower, trees can spare those the work of passing data on. */
bool forest_is_worth_trying(const struct schedule_setting *setting,
                            const struct collective_call *call)
{
    const weft_network *network = setting->regions->network;
    bool has_choice = false;
    double slowest = INFINITY, fastest = 0;
    for (uint32_t place = 0; place < call->members; place++) {
        has_choice |= out_degree(network, call->vertices[place]) > 1;
        FOR_EACH_OUTPUT (c, network, call->vertices[place]) {
            slowest = fmin(slowest, channel_gbps(network, c));
            fastest = fmax(fastest, channel_gbps(network, c));
        }
    }
    double limit = share_of(call, TRIAL_WORK);
    return (has_choice || slowest < fastest || call->members <= 32) &&
           !(find_neighbours(network, call, call->vertices, limit, NULL) > limit);
}

struct packing {
    const link_set *set;
    uint32_t members;
    /* By direction and place: the links by which a tree grows from that member. A tree reaches the
     * member by those of the other direction. */
    adjacency growing[2];
    double *weights, *loads, *prices; /* by channel; an edge adds the weight to the load */
    double penalty, work;

    /* The tree that is growing, by place. */
    uint32_t *depths; /* WEFT_NONE outside it */
    struct offer {
        double key;
        uint32_t link;
    } * offers;
    struct heap heap;
};

/* What one more edge adds to the sum of the loads' 16th powers, to first order. */
static void set_load(struct packing *packing, uint32_t channel, double load)
{
    double weight = packing->weights[channel], middle = load + weight / 2, power = middle;
    for (int i = 0; i < 4; i++)
        power *= power;
    packing->loads[channel] = load;
    packing->prices[channel] = power / middle * weight;
}

static void add_load(struct packing *packing, uint32_t link, double edges)
{
    struct member_link ends = packing->set->links.items[link];
    for (uint32_t h = 0; h < ends.hop_count; h++) {
        uint32_t channel = packing->set->hops.items[ends.first + h];
        set_load(packing, channel, packing->loads[channel] + edges * packing->weights[channel]);
    }
}

static uint32_t end_of(const struct packing *packing, uint32_t link, bool sender)
{
    return sender ? packing->set->links.items[link].from : packing->set->links.items[link].to;
}

static double key_of(struct packing *packing, uint32_t link, uint32_t parent)
{
    struct member_link ends = packing->set->links.items[link];
    double price = 0;
    for (uint32_t h = 0; h < ends.hop_count; h++)
        price += packing->prices[packing->set->hops.items[ends.first + h]];
    return log(fmin(price, G_MAXDOUBLE)) + packing->penalty * packing->depths[parent];
}

/* Finds the cheapest link from the tree to a member afresh. */
static void renew_offer(struct packing *packing, unsigned direction, uint32_t place)
{
    struct offer best = {INFINITY};
    packing->work += adjacency_count(&packing->growing[!direction], place);
    FOR_EACH_ADJACENT (link, &packing->growing[!direction], place) {
        uint32_t parent = end_of(packing, *link, direction == WEFT_OUTWARD);
        double key =
            packing->depths[parent] == WEFT_NONE ? INFINITY : key_of(packing, *link, parent);
        if (key < best.key)
            best = (struct offer){key, *link};
    }
    packing->offers[place] = best;
    heap_push(&packing->heap, best.key, place);
}

static void offer_links(struct packing *packing, unsigned direction, uint32_t parent)
{
    packing->work += adjacency_count(&packing->growing[direction], parent);
    FOR_EACH_ADJACENT (link, &packing->growing[direction], parent) {
        uint32_t place = end_of(packing, *link, direction == WEFT_INWARD);
        double key =
            packing->depths[place] == WEFT_NONE ? key_of(packing, *link, parent) : INFINITY;
        if (key < packing->offers[place].key) {
            packing->offers[place] = (struct offer){key, *link};
            heap_push(&packing->heap, key, place);
        }
    }
}

/* False if the links do not span the members. */
static bool grow_tree(struct packing *packing, unsigned direction, uint32_t root,
                      struct tree_edge *edges)
{
    for (uint32_t place = 0; place < packing->members; place++) {
        packing->depths[place] = place == root ? 0 : WEFT_NONE;
        packing->offers[place].key = INFINITY;
    }
    packing->heap.count = 0;
    offer_links(packing, direction, root);
    for (uint32_t count = 0; count + 1 < packing->members;) {
        if (!packing->heap.count)
            return false;
        struct heap_entry entry = heap_pop(&packing->heap);
        struct offer offer = packing->offers[entry.item];
        if (packing->depths[entry.item] != WEFT_NONE || entry.key != offer.key)
            continue;
        uint32_t parent = end_of(packing, offer.link, direction == WEFT_OUTWARD);
        if (key_of(packing, offer.link, parent) > offer.key + STALE_PRICE) {
            renew_offer(packing, direction, entry.item);
            continue;
        }
        packing->depths[entry.item] = packing->depths[parent] + 1;
        edges[count++] = (struct tree_edge){offer.link, packing->depths[entry.item]};
        add_load(packing, offer.link, 1);
        offer_links(packing, direction, entry.item);
    }
    return true;
}

/* Roots take turns, so that none gets the cheap links for all of its trees. */
static weft_status grow_all(struct packing *packing, const struct plan *plan, bool again,
                            struct spanning_trees *trees, weft_error *error)
{
    uint32_t members = packing->members, roots = collective_has_root(plan->operation) ? 1 : members;
    for (uint32_t turn = 0; turn < trees->count; turn++) {
        uint32_t root = turn % roots, tree = root * (trees->count / roots) + turn / roots;
        for (unsigned direction = 0; direction < 2; direction++) {
            if (!trees->edges[direction])
                continue;
            struct tree_edge *edges = trees->edges[direction] + (size_t)tree * (members - 1);
            for (uint32_t e = 0; again && e + 1 < members; e++)
                add_load(packing, edges[e].link, -1);
            if (!grow_tree(packing, direction, root, edges))
                return weft_fail(error, WEFT_INFEASIBLE,
                                 "the routes between neighbouring ranks do not join them all");
        }
        if (turn % 64 == 63 && !context_progress(packing->set->setting->context, "packing trees",
                                                 (double)turn / trees->count))
            return weft_interrupted(error);
    }
    return WEFT_OK;
}

static bool packing_init(struct packing *packing, const link_set *set, uint32_t members,
                         pool *owner)
{
    const weft_network *network = set->setting->regions->network;
    size_t channels = set->channels.count;
    *packing = (struct packing){
        set,
        members,
        .weights = pool_new(owner, double, channels),
        .loads = pool_new(owner, double, channels),
        .prices = pool_new(owner, double, channels),
        .depths = pool_new(owner, uint32_t, members),
        .offers = pool_new(owner, struct offer, members),
        .heap = {pool_new(owner, struct heap_entry, set->links.count + 1)},
    };
    for (unsigned direction = 0; direction < 2; direction++) {
        BUILD_ADJACENCY (&packing->growing[direction], members, owner) {
            for (uint32_t l = 0; l < set->links.count; l++)
                adjacency_add(&packing->growing[direction],
                              end_of(packing, l, direction == WEFT_OUTWARD), l);
        }
    }
    for (size_t c = 0; c < channels && !owner->failed; c++)
        packing->weights[c] = channel_gbps(network, set->channels.items[0]) /
                              channel_gbps(network, set->channels.items[c]);
    return !owner->failed;
}

/* A pair without a route is left out. */
static weft_status route_neighbours(const struct collective_call *call, link_set *set,
                                    weft_error *error)
{
    AUTO_VECTOR link_vector pairs = {0};
    double work = find_neighbours(set->setting->regions->network, call, set->vertices,
                                  MOST_WORK_IN_A_PASS, &pairs);
    if (isnan(work))
        return weft_out_of_memory(error);
    if (work > MOST_WORK_IN_A_PASS)
        return weft_fail(error, WEFT_LIMIT,
                         "%u ranks are too many to pack trees for on this network" REMEDY
                         "name hierarchical or double-ring",
                         call->members);
    for (size_t i = 0; i < pairs.count; i++) {
        if (link_set_add(set, pairs.items[i].from, pairs.items[i].to, NULL) == WEFT_SYSTEM)
            return weft_out_of_memory(error);
    }
    return WEFT_OK;
}

struct best_forest {
    struct spanning_trees trees;
    struct pipeline_choice choice;
};

static weft_status keep_if_faster(const struct plan *plan, const link_set *set,
                                  const struct spanning_trees *trees, struct best_forest *best,
                                  weft_error *error)
{
    struct pipeline_choice choice;
    weft_status status = pipeline_choose(plan, set, trees, &choice, error);
    if (status == WEFT_LIMIT && best->choice.chunks)
        return WEFT_OK; /* deeper trees than the best */
    TRY(status);
    if (best->choice.chunks && choice.seconds >= best->choice.seconds)
        return WEFT_OK;
    best->choice = choice;
    for (unsigned direction = 0; direction < 2; direction++) {
        if (trees->edges[direction] && best->trees.edges[direction])
            memcpy(best->trees.edges[direction], trees->edges[direction],
                   sizeof(struct tree_edge) * trees->count * (plan->schedule.members - 1));
    }
    return WEFT_OK;
}

weft_status plan_forest(const struct schedule_setting *setting, const struct collective_call *call,
                        struct plan *plan, weft_error *error)
{
    g_auto(pool) scratch = {0};
    g_auto(link_set) set = {setting, plan->order};
    TRY(route_neighbours(call, &set, error));
    struct packing packing;
    struct spanning_trees trees;
    struct best_forest best = {0};
    if (!packing_init(&packing, &set, call->members, &scratch) ||
        !trees_create(plan, trees_wanted(call), &scratch, &trees) ||
        !trees_create(plan, trees.count, &scratch, &best.trees))
        return weft_out_of_memory(error);
    /* Where every member reaches every other, breadth first is a direct exchange. */
    bool is_complete = set.links.count == (size_t)call->members * (call->members - 1);
    for (uint32_t pass = is_complete ? PASSES : 0, done = 0;
         pass < PASSES * G_N_ELEMENTS(depth_penalties); pass++, done++) {
        if (done && packing.work / done * (done + 1) > share_of(call, BUDGET))
            break;
        packing.penalty = depth_penalties[pass / PASSES];
        for (uint32_t c = 0; !done && c < set.channels.count; c++)
            set_load(&packing, c, 0);
        TRY(grow_all(&packing, plan, done, &trees, error));
        TRY(keep_if_faster(plan, &set, &trees, &best, error));
    }
    return pipeline_install(plan, &set, &best.trees, best.choice.chunks, error);
}
