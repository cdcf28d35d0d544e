/* The proof of a protocol: the least offset of the replies' classes that leaves no cycle. */
#include "base/error.h"
#include "routing/detours/detours.h"
#include "routing/proof/join.h"
#include "routing/protocol/protocol.h"

static const char *const escape_conditions[] = {
    "a VC that is not the packet's escape is granted only when the buffer behind it is empty",
    "a blocked packet keeps asking for its escape",
    "requesters always consume replies, and a responder waits for nothing but sending its own",
    "an endpoint with both roles queues its replies apart from its requests",
    "the network carries nothing but those requests and replies",
    "each VC class has buffers of its own on every channel, those to and from endpoints included",
    "arbitration is fair",
    "every router holds exactly these tables",
    NULL,
};

static const char *const *const plain_conditions = escape_conditions + 2;

struct protocol_prover {
    const message_survey *direct;
    const message_survey *journeys; /* the same, with any detours */
    const weft_context *context;
    weft_table *table;
};

static unsigned classes_at(const struct protocol_prover *prover, unsigned offset)
{
    const struct message_routes *kinds = prover->journeys->kinds;
    return MAX(kinds[REQUESTS].vcs, offset + kinds[REPLIES].vcs);
}

/* A node's links to its own endpoint are no channels, and have a class for each kind unless the
 * offset is 0. Then a reply into a node that takes requests waits as they do, and the node's own
 * replies wait behind its requests. */
static void share_own_links(const message_survey *survey, bool *ends, bool *starts, bool *answers)
{
    const weft_network *network = survey->function->network;
    const struct message_routes *requests = &survey->kinds[REQUESTS];
    unsigned vcs = survey->kinds[REQUESTS].graph->vcs;
    for (uint32_t hop = 0; hop < network->channel_count * vcs; hop++) {
        uint32_t vertex = network->channels[hop / vcs].to;
        answers[vertex] |= requests->ends[hop] && is_router(network, vertex);
    }
    for (uint32_t hop = 0; hop < network->channel_count * vcs; hop++) {
        const struct channel *channel = &network->channels[hop / vcs];
        ends[hop] |= answers[channel->to] && survey->kinds[REPLIES].ends[hop];
        starts[hop] |= answers[channel->from] && requests->starts[hop];
    }
}

static weft_status find_cycle(const message_survey *survey, unsigned offset,
                              const weft_context *context, hop_list *cycle, weft_error *error)
{
    const struct message_routes *kinds = survey->kinds;
    const weft_network *network = survey->function->network;
    size_t hops = (size_t)network->channel_count * kinds[REQUESTS].graph->vcs;
    g_auto(pool) scratch = {0};
    bool *ends = pool_copy(&scratch, kinds[REQUESTS].ends, hops, sizeof *ends);
    bool *starts = pool_copy(&scratch, kinds[REPLIES].starts, hops, sizeof *starts);
    bool *answers = pool_new(&scratch, bool, network->vertex_count);
    if (scratch.failed)
        return weft_out_of_memory(error);
    if (!offset)
        share_own_links(survey, ends, starts, answers);
    struct joint joint = {
        NULL, kinds[REQUESTS].graph, kinds[REPLIES].graph, kinds[REPLIES].vcs, ends, starts};
    g_autoptr(dependencies) graph = NULL;
    TRY(joint_graph(&joint, offset, context, &graph, error));
    return dependencies_find_cycle(graph, cycle, error);
}

static bool goes_on(const struct message_routes *kind, unsigned offset, weft_hop held,
                    weft_hop next)
{
    return held.vc >= offset && next.vc >= offset &&
           dependencies_allow(kind->graph, (weft_hop){held.channel, held.vc - offset},
                              (weft_hop){next.channel, next.vc - offset});
}

static weft_wait describe_step(const message_survey *survey, unsigned offset, weft_hop held,
                               weft_hop next)
{
    weft_wait wait = {held, WEFT_NONE, WEFT_NONE, WEFT_REQUEST};
    if (goes_on(&survey->kinds[REQUESTS], 0, held, next))
        return wait;
    unsigned vcs = survey->kinds[REQUESTS].graph->vcs;
    wait.at_endpoint = !goes_on(&survey->kinds[REPLIES], offset, held, next);
    if (!wait.at_endpoint || held.vc >= vcs ||
        !survey->kinds[REQUESTS].ends[held.channel * vcs + held.vc])
        wait.message = WEFT_REPLY;
    return wait;
}

/* Every router can be its own packets' intermediate, so the direct routes are among the detours. */
static bool includes_direct_routes(const struct detours *detours)
{
    bool all = detours->island_count == 1 && !detours->summary.direct->proof.verdict.unreachable;
    for (uint32_t s = 0; all && s < detours->station_count; s++)
        all = detours->stations[s].chance > 0;
    return all;
}

/* Under detours, a cycle of the direct routes is shown if there is one, since only those can name
 * the packets that wait. */
static weft_status refute(const struct protocol_prover *prover, unsigned offset, weft_error *error)
{
    const struct detours *detours = prover->table->detours;
    const message_survey *survey = prover->direct;
    AUTO_VECTOR hop_list hops = {0};
    TRY(find_cycle(survey, offset, prover->context, &hops, error));
    if (!hops.count) {
        survey = prover->journeys;
        TRY(find_cycle(survey, offset, prover->context, &hops, error));
    }
    routing_proof *proof = &prover->table->proof;
    weft_wait *cycle = pool_new(&proof->memory, weft_wait, hops.count);
    if (proof->memory.failed)
        return weft_out_of_memory(error);
    for (size_t i = 0; i < hops.count; i++)
        cycle[i] = describe_step(survey, offset, hops.items[i], hops.items[(i + 1) % hops.count]);
    bool is_direct = survey == prover->direct, through_endpoint = false;
    if (is_direct)
        TRY(find_message_witnesses(survey, offset, cycle, hops.count, prover->context, error));
    for (size_t i = 0; i < hops.count; i++) {
        cycle[i].hop.vc += detours && is_direct ? detours->summary.vc_offset : 0;
        through_endpoint |= cycle[i].at_endpoint;
    }
    const weft_table *direct = detours ? detours->summary.direct : prover->table->base;
    bool certain = is_direct && !direct->proof.verdict.adaptive &&
                   (!detours || includes_direct_routes(detours));
    weft_verdict *verdict = &proof->verdict;
    verdict->cycle = cycle;
    verdict->cycle_length = hops.count;
    verdict->deadlock_free = certain ? WEFT_REFUTED : WEFT_UNPROVEN;
    verdict->method = !certain ? "the dependencies of requests and replies have a cycle, which "
                                 "packets may be able to leave"
                      : through_endpoint
                          ? "the dependencies have a cycle through an endpoint that must reply"
                          : "the dependencies of requests and replies have a cycle";
    return WEFT_OK;
}

/* Sets `offset` to the first at which the graph is acyclic. Failing that, it is the one that
 * separates the two kinds. */
static weft_status search_offsets(const struct protocol_prover *prover, unsigned *offset,
                                  bool *acyclic, weft_error *error)
{
    AUTO_VECTOR hop_list cycle = {0};
    for (*offset = 0;; ++*offset) {
        TRY(find_cycle(prover->journeys, *offset, prover->context, &cycle, error));
        *acyclic = !cycle.count;
        if (*acyclic || *offset == prover->journeys->kinds[REQUESTS].vcs)
            return WEFT_OK;
    }
}

/* On classes of their own, replies are as safe as the routing, and always drain. So responders go
 * on consuming requests, which is all that the routing's proof assumes of them. */
static void accept(weft_table *table, bool acyclic)
{
    weft_verdict *verdict = &table->proof.verdict;
    if (acyclic)
        table->proof.escape_ranks = NULL;
    verdict->deadlock_free = WEFT_PROVEN;
    verdict->cycle = NULL;
    verdict->cycle_length = 0;
    verdict->method = acyclic ? "the dependency graph of the channels and the responders is acyclic"
                              : "the routing is proven, and replies have classes of their own";
    verdict->assumes = table->proof.escape_ranks ? escape_conditions : plain_conditions;
}

weft_status protocol_prove(const message_survey *survey, size_t budget, const weft_context *context,
                           weft_table *table, weft_error *error)
{
    const weft_verdict *base = &table->base->proof.verdict;
    weft_protocol *protocol = table->protocol;
    g_auto(message_survey) detoured = {0};
    if (table->detours)
        TRY(survey_detoured_messages(survey, table->base, context, &detoured, error));
    struct protocol_prover prover = {survey, table->detours ? &detoured : survey, context, table};
    unsigned offset;
    bool acyclic;
    TRY(search_offsets(&prover, &offset, &acyclic, error));
    unsigned needed = classes_at(&prover, offset);
    if (budget && classes_at(&prover, 0) > budget)
        return weft_fail(error, WEFT_INFEASIBLE,
                         "the routes alone need %u VC classes, and --vcs allows %zu" REMEDY
                         "give --vcs %u, which leaves room for the replies",
                         classes_at(&prover, 0), budget, needed);
    bool provable = acyclic || base->deadlock_free == WEFT_PROVEN;
    bool fits = !budget || needed <= budget;
    if (!fits)
        offset = budget - prover.journeys->kinds[REPLIES].vcs;
    protocol->needed_vcs = provable ? needed : 0;
    protocol->reply_vc_offset = offset;
    protocol->separate = offset == prover.journeys->kinds[REQUESTS].vcs;
    table->proof.verdict.vcs = classes_at(&prover, offset);
    table->proof.escape_ranks = table->base->proof.escape_ranks;
    if (provable && fits) {
        accept(table, acyclic);
        return WEFT_OK;
    }
    return table->detours && fits ? WEFT_OK : refute(&prover, offset, error);
}
