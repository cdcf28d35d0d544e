/* Multicast in software: ordinary packets, each to one member on the table's route. A member that
 * passes the message on has absorbed all of it first, so the table's own proof covers them. */
#include "base/error.h"
#include "multicast/proofs/assumptions.h"
#include "multicast/schemes/chain.h"
#include "multicast/schemes/route.h"
#include "multicast/schemes/tree.h"

/* A stretch of the chain, from `first` to before `end`, and the place in it that has the message.
 */
struct chain_stretch {
    uint32_t first, end, holder;
    uint32_t step; /* in which the holder next sends */
};

typedef struct software_planner {
    weft_multicast *plan;
    const weft_group *group;
    uint32_t index;          /* of the group */
    ranked_vertices members; /* that the source can reach, ranked by their routes' length */
    hop_list route;
    worm_hops hops;
    struct chain_order order;
    vertex_list chain;
    VECTOR(struct chain_stretch) stretches;
    pool memory;
} software_planner;

static void software_planner_clear(software_planner *s)
{
    g_free(s->members.items);
    g_free(s->route.items);
    g_free(s->hops.items);
    g_free(s->chain.items);
    g_free(s->stretches.items);
    pool_clear(&s->memory);
}

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(software_planner, software_planner_clear)

/* Adds nothing, and leaves the route empty, if it does not arrive. */
static weft_status send(software_planner *s, uint32_t step, uint32_t from, uint32_t to,
                        weft_error *error)
{
    TRY(route_between(s->plan->table, from, to, &s->route, error));
    s->hops.count = 0;
    for (uint32_t i = 0; i < s->route.count; i++) {
        weft_worm_hop hop = {s->route.items[i], i ? i - 1 : WEFT_NONE, i + 1 == s->route.count};
        if (!vector_push(&s->hops, hop))
            return weft_out_of_memory(error);
    }
    return plan_add_worm(s->plan, s->index, step, from, &s->hops, error);
}

/* The farthest member is served first, so that its flight overlaps the other start-ups. */
static weft_status send_to_each(software_planner *s, weft_error *error)
{
    for (size_t i = s->members.count; i-- > 0;)
        TRY(send(s, 1, s->group->source, s->members.items[i].vertex, error));
    return WEFT_OK;
}

/* The holder keeps its half of the stretch, and sends to the nearest place of the other half. */
static weft_status halve(software_planner *s, struct chain_stretch whole, weft_error *error)
{
    uint32_t middle = whole.first + (whole.end - whole.first + 1) / 2;
    bool upward = whole.holder < middle;
    struct chain_stretch lower = {whole.first, middle, upward ? whole.holder : middle - 1,
                                  whole.step + 1};
    struct chain_stretch upper = {middle, whole.end, upward ? middle : whole.holder,
                                  whole.step + 1};
    struct chain_stretch kept = upward ? lower : upper, given = upward ? upper : lower;
    TRY(send(s, whole.step, s->chain.items[kept.holder], s->chain.items[given.holder], error));
    for (uint32_t i = given.first; !s->route.count && i < given.end; i++)
        plan_miss(s->plan, s->group, s->chain.items[i]);
    if (!vector_push(&s->stretches, kept) || (s->route.count && !vector_push(&s->stretches, given)))
        return weft_out_of_memory(error);
    return WEFT_OK;
}

static weft_status send_by_halves(software_planner *s, weft_error *error)
{
    uint32_t source = s->group->source;
    s->chain.count = s->stretches.count = 0;
    if (!vector_reserve(&s->chain, s->members.count + 1))
        return weft_out_of_memory(error);
    s->chain.items[s->chain.count++] = source;
    for (size_t i = 0; i < s->members.count; i++)
        s->chain.items[s->chain.count++] = s->members.items[i].vertex;
    TRY(chain_sort(&s->order, source, &s->chain, error));
    struct chain_stretch all = {.end = s->chain.count, .step = 1};
    while (s->chain.items[all.holder] != source)
        all.holder++;
    if (!vector_push(&s->stretches, all))
        return weft_out_of_memory(error);
    for (size_t i = 0; i < s->stretches.count; i++) {
        if (s->stretches.items[i].end - s->stretches.items[i].first > 1)
            TRY(halve(s, s->stretches.items[i], error));
    }
    return WEFT_OK;
}

static weft_status plan_packets(weft_multicast *plan, weft_error *error)
{
    g_auto(software_planner) s = {plan};
    bool by_halves = plan->scheme == &binomial_scheme;
    if (by_halves)
        TRY(chain_order_find(plan->table, &s.memory, &s.order, error));
    for (; (s.group = weft_groups_at(plan->groups, s.index)); s.index++) {
        TRY(plan_progress(plan, s.index, error));
        if (is_shared(s.group))
            return weft_fail(error, WEFT_UNSUPPORTED,
                             "%s plans for one sender, and group '%s' is shared" REMEDY
                             "give the group a source, or try --scheme tree",
                             plan->scheme->name, s.group->name);
        TRY(list_reachable_members(plan, s.group, &s.route, &s.members, error));
        TRY(by_halves ? send_by_halves(&s, error) : send_to_each(&s, error));
    }
    return WEFT_OK;
}

/* A route between two service hosts is outside unicast's proof, and has to be proven with it. */
static weft_status prove_packets(weft_multicast *plan, weft_error *error)
{
    struct copy_rules rules = plan_rules(plan);
    rules.all_unicast = true;
    for (size_t w = 0; w < plan->worms.count; w++) {
        const weft_worm *worm = &plan->worms.items[w];
        uint32_t to = plan->network->channels[worm->hops[worm->hop_count - 1].hop.channel].to;
        rules.all_unicast &= route_is_covered(plan->network, worm->source, to);
    }
    struct multicast_proof proof = {0};
    TRY(multicast_prove(plan->table, &rules, false, plan->options.context, &plan->memory, &proof,
                        error));
    if (!rules.all_unicast)
        TRY(assumptions_add(&plan->verdict.assumes, "no other groups are in use", &plan->memory,
                            error));
    plan_conclude(plan, &proof);
    return WEFT_OK;
}

static const char *const software_assumptions[] = {
    "every worm is an ordinary packet, routed by the unicast tables",
    "endpoints always consume what arrives, even while they have packets to send",
    "each VC class has buffers of its own on every channel",
    "arbitration is fair",
    NULL,
};

const struct multicast_scheme unicast_scheme = {
    .name = "unicast",
    .summary = "In software: the source sends a packet to each member",
    .kind = UNICAST_WORMS,
    .switching = "wormhole",
    .ejection = 1,
    .assumes = software_assumptions,
    .plan = plan_packets,
    .prove = prove_packets,
};

const struct multicast_scheme binomial_scheme = {
    .name = "binomial",
    .summary = "In software: in each step, everyone who has the message passes it on",
    .kind = UNICAST_WORMS,
    .switching = "wormhole",
    .ejection = 1,
    .assumes = software_assumptions,
    .plan = plan_packets,
    .prove = prove_packets,
};
