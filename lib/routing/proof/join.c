#include "routing/proof/join.h"

#include "base/error.h"

static void add_waits_at(const struct joint *joint, weft_hop held, unsigned offset,
                         dependencies *graph)
{
    const weft_network *network = graph->network;
    unsigned vcs = joint->first->vcs;
    FOR_EACH_OUTPUT (channel, network, network->channels[held.channel].to) {
        for (unsigned vc = 0; vc < vcs; vc++) {
            if (joint->starts[channel * vcs + vc])
                dependencies_add(graph, held, (weft_hop){channel, vc + offset});
        }
    }
}

weft_status joint_graph(const struct joint *joint, unsigned offset, const weft_context *context,
                        dependencies **graph, weft_error *error)
{
    const weft_network *network = joint->first->network;
    unsigned vcs = joint->first->vcs;
    if (joint->vcs + offset > MAX_VCS)
        return weft_fail(error, WEFT_LIMIT, "the two legs need more than %d VC classes", MAX_VCS);
    TRY(dependencies_create(network, vcs + offset, joint->first, context, graph, error));
    for (uint32_t hop = 0; hop < network->channel_count * vcs; hop++) {
        uint32_t position = 0, next;
        while ((next = dependencies_next(joint->second, hop, &position)) != WEFT_NONE)
            dependencies_add(*graph, (weft_hop){hop / vcs, hop % vcs + offset},
                             (weft_hop){next / vcs, next % vcs + offset});
        if (joint->ends[hop])
            add_waits_at(joint, (weft_hop){hop / vcs, hop % vcs}, offset, *graph);
    }
    return WEFT_OK;
}

/* Every escape of the second leg outranks all those of the first. */
static weft_status stack_ranks(const struct joint *joint, routing_proof *joined, weft_error *error)
{
    const uint32_t *ranks = joint->proof->escape_ranks;
    unsigned vcs = joint->first->vcs, all = joined->dependencies->vcs;
    uint32_t channels = joint->first->network->channel_count, highest = 0;
    joined->escape_ranks = pool_new(&joined->memory, uint32_t, (size_t)channels * all);
    if (!joined->escape_ranks)
        return weft_out_of_memory(error);
    for (uint32_t hop = 0; hop < channels * vcs; hop++)
        highest = MAX(highest, ranks[hop]);
    for (uint32_t hop = 0; hop < channels * vcs; hop++) {
        uint32_t *first = &joined->escape_ranks[hop / vcs * all + hop % vcs];
        if (!ranks[hop])
            continue;
        first[0] = ranks[hop];
        first[joint->vcs] = ranks[hop] + highest;
    }
    return WEFT_OK;
}

weft_status proof_join(const struct joint *joint, const weft_context *context,
                       routing_proof *joined, unsigned *offset, weft_error *error)
{
    AUTO_VECTOR hop_list cycle = {0};
    for (*offset = proof_is_acyclic(joint->proof) ? 0 : joint->vcs;; ++*offset) {
        g_clear_pointer(&joined->dependencies, dependencies_destroy);
        TRY(joint_graph(joint, *offset, context, &joined->dependencies, error));
        TRY(dependencies_find_cycle(joined->dependencies, &cycle, error));
        if (!cycle.count || *offset == joint->vcs)
            break;
    }
    weft_verdict *verdict = &joined->verdict;
    *verdict = joint->proof->verdict;
    verdict->vcs = joint->vcs + *offset;
    if (cycle.count && verdict->deadlock_free == WEFT_PROVEN) {
        verdict->all_deadlock_free = verdict->deadlock_free = WEFT_UNPROVEN;
        verdict->method = "the dependencies of the two legs have a cycle";
        verdict->safe = false;
        return WEFT_OK;
    }
    /* A fabric's other routes are in neither graph, and may share classes with a second leg. */
    const weft_network *network = joint->first->network;
    if ((network->fabric_nodes || network->counts.service_hosts) &&
        verdict->all_deadlock_free == WEFT_PROVEN &&
        (*offset < joint->vcs || joint->first != joint->proof->dependencies))
        verdict->all_deadlock_free = WEFT_UNPROVEN;
    return joint->proof->escape_ranks ? stack_ranks(joint, joined, error) : WEFT_OK;
}
