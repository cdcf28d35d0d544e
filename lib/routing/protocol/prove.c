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
    const message_survey *survey;
    const weft_context *context;
    weft_table *table;
    unsigned vcs[MESSAGE_KINDS]; /* the classes that each kind uses, detours included */
};

static unsigned classes_at(const struct protocol_prover *prover, unsigned offset)
{
    return MAX(prover->vcs[REQUESTS], offset + prover->vcs[REPLIES]);
}

/* A node's links to its own endpoint are no channels, and have a class for each kind unless the
 * offset is 0. Then a reply into a node that takes requests waits as they do, and the node's own
 * replies wait behind its requests. */
static void share_own_links(const message_survey *survey, bool *ends, bool *starts, bool *answers)
{
    const weft_network *network = survey->function->network;
    const struct message_routes *requests = &survey->kinds[REQUESTS];
    unsigned vcs = survey->function->vc_limit;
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

static weft_status find_cycle(const struct protocol_prover *prover, unsigned offset,
                              hop_list *cycle, weft_error *error)
{
    const struct message_routes *kinds = prover->survey->kinds;
    const weft_network *network = prover->table->network;
    size_t hops = (size_t)network->channel_count * prover->survey->function->vc_limit;
    g_auto(pool) scratch = {0};
    bool *ends = pool_copy(&scratch, kinds[REQUESTS].ends, hops, sizeof *ends);
    bool *starts = pool_copy(&scratch, kinds[REPLIES].starts, hops, sizeof *starts);
    bool *answers = pool_new(&scratch, bool, network->vertex_count);
    if (scratch.failed)
        return weft_out_of_memory(error);
    if (!offset)
        share_own_links(prover->survey, ends, starts, answers);
    struct joint joint = {
        NULL, kinds[REQUESTS].graph, kinds[REPLIES].graph, kinds[REPLIES].vcs, ends, starts};
    g_autoptr(dependencies) graph = NULL;
    TRY(joint_graph(&joint, offset, prover->context, &graph, error));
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
    unsigned vcs = survey->function->vc_limit;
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

/* The cycle may be empty under detours, where only the direct routes were searched. */
static weft_status refute(const struct protocol_prover *prover, unsigned offset,
                          const hop_list *hops, weft_error *error)
{
    const struct detours *detours = prover->table->detours;
    routing_proof *proof = &prover->table->proof;
    weft_wait *cycle = pool_new(&proof->memory, weft_wait, hops->count);
    if (proof->memory.failed)
        return weft_out_of_memory(error);
    for (size_t i = 0; i < hops->count; i++)
        cycle[i] = describe_step(prover->survey, offset, hops->items[i],
                                 hops->items[(i + 1) % hops->count]);
    TRY(find_message_witnesses(prover->survey, offset, cycle, hops->count, prover->context, error));
    bool through_endpoint = false;
    for (size_t i = 0; i < hops->count; i++) {
        cycle[i].hop.vc += detours ? detours->summary.vc_offset : 0;
        through_endpoint |= cycle[i].at_endpoint;
    }
    const weft_table *direct = detours ? detours->summary.direct : prover->table->base;
    bool certain = hops->count && !direct->proof.verdict.adaptive &&
                   (!detours || includes_direct_routes(detours));
    weft_verdict *verdict = &proof->verdict;
    verdict->cycle = hops->count ? cycle : NULL;
    verdict->cycle_length = hops->count;
    verdict->deadlock_free = certain ? WEFT_REFUTED : WEFT_UNPROVEN;
    verdict->method = !hops->count ? "detours are proven only with replies on classes of their own"
                      : !certain   ? "the dependencies of requests and replies have a cycle, which "
                                     "packets may be able to leave"
                      : through_endpoint
                          ? "the dependencies have a cycle through an endpoint that must reply"
                          : "the dependencies of requests and replies have a cycle";
    return WEFT_OK;
}

/* Sets `offset` to the first at which the graph is acyclic. Failing that, and under detours, it is
 * the one that parts the two kinds. */
static weft_status search_offsets(const struct protocol_prover *prover, unsigned *offset,
                                  bool *acyclic, weft_error *error)
{
    AUTO_VECTOR hop_list cycle = {0};
    *acyclic = false;
    for (*offset = 0; !prover->table->detours && *offset <= prover->vcs[REQUESTS]; ++*offset) {
        TRY(find_cycle(prover, *offset, &cycle, error));
        *acyclic = !cycle.count;
        if (*acyclic)
            return WEFT_OK;
    }
    *offset = prover->vcs[REQUESTS];
    return WEFT_OK;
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
    struct protocol_prover prover = {survey, context, table};
    for (unsigned k = 0; k < MESSAGE_KINDS; k++)
        prover.vcs[k] = table->detours ? base->vcs : survey->kinds[k].vcs;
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
        offset = table->detours ? 0 : budget - prover.vcs[REPLIES];
    protocol->needed_vcs = provable ? needed : 0;
    protocol->reply_vc_offset = offset;
    protocol->separate = offset == prover.vcs[REQUESTS];
    table->proof.verdict.vcs = classes_at(&prover, offset);
    table->proof.escape_ranks = table->base->proof.escape_ranks;
    if (provable && fits) {
        accept(table, acyclic);
        return WEFT_OK;
    }
    if (table->detours && offset)
        return WEFT_OK;
    AUTO_VECTOR hop_list cycle = {0};
    TRY(find_cycle(&prover, offset, &cycle, error));
    return refute(&prover, offset, &cycle, error);
}
