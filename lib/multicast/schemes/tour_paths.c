/* Path worms on any network. A worm takes the table's route to its first stop, and from there
 * follows the tour on a VC class of its own. A stop is a router at which it leaves copies, for the
 * router's own endpoint or for hosts.
 *
 * Waits lead from the table's routes to the tour and never back, and along the tour only to later
 * times. So any groups are safe together, with one ejection channel. */
#include "base/error.h"
#include "base/search.h"
#include "multicast/proofs/assumptions.h"
#include "multicast/schemes/paths.h"
#include "multicast/schemes/route.h"
#include "multicast/schemes/tour.h"

struct tour_member {
    uint32_t time, router; /* of its stop */
    uint32_t vertex;
    uint32_t channel; /* to a host from its stop; WEFT_NONE for a node */
};

struct tour_stop {
    uint32_t first, end;   /* its members */
    uint32_t leg, leg_end; /* the channels from the stop before; none if it is a worm's first */
    uint32_t next;         /* the worm's next stop, or WEFT_NONE */
};

/* The search for a leg runs backwards. From `router`, `channel` leads to step `onward`. */
struct leg_step {
    uint32_t router, channel, onward;
    uint32_t before; /* a worm must come to the router before this time */
};

typedef struct tour_planner {
    weft_multicast *plan;
    struct tour tour;
    unsigned vc; /* of the tour */

    uint32_t group, source;
    VECTOR(struct tour_member) members;
    VECTOR(struct tour_stop) stops;
    VECTOR(uint32_t) legs;
    VECTOR(struct leg_step) steps;
    uint32_t *ending; /* by router: the stop there, plus one, while a worm ends at it */
    uint32_t *latest; /* by router: the greatest `before` of this search, or 0 */
    hop_list route;
    worm_hops hops;
    bool uncovered; /* some worm starts on a route that unicast's proof leaves out */
    pool memory;
} tour_planner;

static void tour_planner_clear(tour_planner *p)
{
    g_free(p->members.items);
    g_free(p->stops.items);
    g_free(p->legs.items);
    g_free(p->steps.items);
    g_free(p->route.items);
    g_free(p->hops.items);
    pool_clear(&p->memory);
}

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(tour_planner, tour_planner_clear)

/* Appends a hop after hop `after`, and returns its index. */
static uint32_t add_hop(tour_planner *p, weft_hop hop, uint32_t after, bool delivers)
{
    p->plan->verdict.vcs = MAX(p->plan->verdict.vcs, hop.vc + 1U);
    p->memory.failed |= !vector_push(&p->hops, (weft_worm_hop){hop, after, delivers});
    return p->hops.count - 1;
}

static weft_status end_worm(tour_planner *p, weft_error *error)
{
    if (p->memory.failed)
        return weft_out_of_memory(error);
    TRY(plan_add_worm(p->plan, p->group, 1, p->source, &p->hops, error));
    p->hops.count = 0;
    return WEFT_OK;
}

static int compare_members(const void *left, const void *right)
{
    const struct tour_member *a = left, *b = right;
    ORDER_BY(a->time, b->time);
    return THREE_WAY(a->vertex, b->vertex);
}

/* A host's stop is the last router on its route. One that is cabled to a source host has none, and
 * gets a worm to itself. */
static weft_status list_members(tour_planner *p, const weft_group *group, weft_error *error)
{
    const weft_network *network = p->plan->network;
    p->members.count = 0;
    for (size_t i = 0; i < group->member_count; i++) {
        uint32_t member = group->members[i];
        TRY(route_between(p->plan->table, p->source, member, &p->route, error));
        if (!p->route.count) {
            plan_miss(p->plan, group, member);
            continue;
        }
        bool host = !is_router(network, member);
        uint32_t last = p->route.items[p->route.count - 1].channel;
        uint32_t router = host ? network->channels[last].from : member;
        struct tour_member listed = {p->tour.entered[router], router, member,
                                     host ? last : WEFT_NONE};
        if (!is_router(network, router)) {
            add_hop(p, (weft_hop){last, p->vc}, WEFT_NONE, true);
            TRY(end_worm(p, error));
        } else if (!vector_push(&p->members, listed)) {
            return weft_out_of_memory(error);
        }
    }
    if (p->members.count)
        qsort(p->members.items, p->members.count, sizeof *p->members.items, compare_members);
    return WEFT_OK;
}

/* Breadth-first, from a stop back to the nearest router at which a worm ends, by channels no
 * earlier than `earliest`. Returns that step, or WEFT_NONE. A router is searched again only if a
 * worm may come to it later than was known. */
static uint32_t search_leg(tour_planner *p, const struct tour_member *stop, uint32_t earliest)
{
    const weft_network *network = p->plan->network;
    p->steps.count = 0;
    p->memory.failed |= !vector_push(
        &p->steps, (struct leg_step){stop->router, WEFT_NONE, WEFT_NONE, stop->time + 1});
    for (uint32_t at = 0; at < p->steps.count; at++) {
        struct leg_step step = p->steps.items[at];
        if (p->ending[step.router])
            return at;
        for (uint32_t i = 0; i < in_degree(network, step.router); i++) {
            uint32_t channel = network->in_channels[network->in_first[step.router] + i];
            uint32_t from = network->channels[channel].from, time = tour_time(&p->tour, channel);
            if (!is_router(network, from) || time < earliest || time >= step.before ||
                time <= p->latest[from])
                continue;
            p->latest[from] = time;
            p->memory.failed |= !vector_push(&p->steps, (struct leg_step){from, channel, at, time});
        }
    }
    return WEFT_NONE;
}

/* Extends a worm to the last stop, if any can reach it. */
static void join_stop(tour_planner *p, uint32_t earliest)
{
    uint32_t index = p->stops.count - 1;
    struct tour_stop *stop = &p->stops.items[index];
    const struct tour_member *member = &p->members.items[stop->first];
    uint32_t at = search_leg(p, member, earliest);
    stop->leg = p->legs.count;
    if (at != WEFT_NONE) {
        uint32_t *ending = &p->ending[p->steps.items[at].router];
        p->stops.items[*ending - 1].next = index;
        *ending = 0;
        for (; at; at = p->steps.items[at].onward)
            p->memory.failed |= !vector_push(&p->legs, p->steps.items[at].channel);
    }
    stop->leg_end = p->legs.count;
    p->ending[member->router] = index + 1;
    for (size_t i = 0; i < p->steps.count; i++)
        p->latest[p->steps.items[i].router] = 0;
}

static weft_status list_stops(tour_planner *p, weft_error *error)
{
    const struct tour_member *members = p->members.items;
    uint32_t oldest = 0; /* the first stop at which a worm ends */
    p->stops.count = p->legs.count = 0;
    for (uint32_t first = 0, end = 0; first < p->members.count; first = end) {
        while (end < p->members.count && members[end].router == members[first].router)
            end++;
        if (!vector_push(&p->stops, (struct tour_stop){first, end, .next = WEFT_NONE}))
            return weft_out_of_memory(error);
        while (p->stops.items[oldest].next != WEFT_NONE)
            oldest++;
        join_stop(p, members[p->stops.items[oldest].first].time);
    }
    for (size_t i = 0; i < p->members.count; i++)
        p->ending[members[i].router] = 0;
    return p->memory.failed ? weft_out_of_memory(error) : WEFT_OK;
}

/* The hops to a worm's first stop. A proof by escape channels covers no worms on unicast's classes,
 * so there they take classes above the tour's: the next whenever they cease to advance, which
 * leaves no cycle within one. */
static weft_status approach(tour_planner *p, const struct tour_member *member, weft_error *error)
{
    const weft_table *table = p->plan->table;
    TRY(route_between(table, p->source, member->vertex, &p->route, error));
    p->uncovered |= !route_is_covered(table->network, p->source, member->vertex);
    unsigned vc = p->vc + 1;
    bool advanced = false;
    for (uint32_t i = 0; i + (member->channel != WEFT_NONE) < p->route.count; i++) {
        weft_hop hop = p->route.items[i];
        bool advances =
            joins_routers(table->network, hop.channel) && tour_advances(&p->tour, hop.channel);
        vc += advanced && !advances;
        advanced = advances;
        if (table->proof.escape_ranks)
            hop.vc = vc;
        add_hop(p, hop, i ? i - 1 : WEFT_NONE, false);
    }
    return WEFT_OK;
}

static weft_status send_worm(tour_planner *p, uint32_t first, weft_error *error)
{
    TRY(approach(p, &p->members.items[p->stops.items[first].first], error));
    uint32_t last = p->hops.count ? p->hops.count - 1 : WEFT_NONE;
    for (uint32_t s = first; s != WEFT_NONE; s = p->stops.items[s].next) {
        const struct tour_stop *stop = &p->stops.items[s];
        for (uint32_t i = stop->leg; i < stop->leg_end; i++)
            last = add_hop(p, (weft_hop){p->legs.items[i], p->vc}, last, false);
        for (uint32_t i = stop->first; i < stop->end && !p->memory.failed; i++) {
            uint32_t channel = p->members.items[i].channel;
            if (channel == WEFT_NONE)
                p->hops.items[last].delivers = true;
            else
                add_hop(p, (weft_hop){channel, p->vc}, last, true);
        }
    }
    return end_worm(p, error);
}

static weft_status plan_tours(weft_multicast *plan, weft_error *error)
{
    const weft_network *network = plan->network;
    g_auto(tour_planner) p = {plan, .vc = unicast_vcs(plan->table)};
    TRY(tour_find(network, &p.memory, &p.tour, error));
    TRY(single_class_layout(network, &plan->memory, &plan->ejection, error));
    p.ending = pool_new(&p.memory, uint32_t, network->vertex_count);
    p.latest = pool_new(&p.memory, uint32_t, network->vertex_count);
    if (p.memory.failed)
        return weft_out_of_memory(error);
    for (const weft_group *group; (group = weft_groups_at(plan->groups, p.group)); p.group++) {
        TRY(plan_progress(plan, p.group, error));
        TRY(path_require_source(plan, group, error));
        p.source = group->source;
        TRY(list_members(&p, group, error));
        TRY(list_stops(&p, error));
        for (uint32_t s = 0; s < p.stops.count; s++) {
            if (p.stops.items[s].leg == p.stops.items[s].leg_end)
                TRY(send_worm(&p, s, error));
        }
    }
    if (p.uncovered)
        TRY(assumptions_add(&plan->verdict.assumes, "no other groups are in use", &plan->memory,
                            error));
    return WEFT_OK;
}

/* A router that absorbs holds its ejection channel whatever the switching. */
static weft_status prove_tours(weft_multicast *plan, weft_error *error)
{
    struct copy_rules rules = plan_rules(plan);
    rules.wormhole = rules.absorbs_for_hosts = true;
    rules.layouts = &plan->ejection;
    rules.layout_count = 1;
    struct multicast_proof proof = {0};
    TRY(multicast_prove(plan->table, &rules, false, plan->options.context, &plan->memory, &proof,
                        error));
    plan_conclude(plan, &proof);
    if (proof.deadlock_free == WEFT_PROVEN)
        plan->verdict.method =
            "the dependencies of unicast and of the worms, with ejection channels, are acyclic";
    return WEFT_OK;
}

static const char *const tour_assumptions[] = {
    EJECTION_COMES_FIRST,
    "between the two, it takes the channels to that router's hosts one by one, in order of port",
    "endpoints always consume what arrives, on every VC and also while they wait to send",
    "each VC class has buffers of its own on every channel",
    "arbitration is fair",
    NULL,
};

const struct multicast_scheme tour_scheme = {
    .name = "path",
    .summary = "Worms that never branch between routers, on any network, under wormhole switching",
    .kind = PATH_WORMS,
    .switching = "wormhole",
    .ejection = 1,
    .assumes = tour_assumptions,
    .plan = plan_tours,
    .prove = prove_tours,
};
