/* The proof that multicast and unicast cannot deadlock together.
 *
 * Under cut-through switching a blocked packet lies whole in one buffer and its branches advance
 * independently. It then waits only as its rows say, so there is no deadlock if those dependencies
 * and unicast's form no cycle. */
#include "base/context.h"
#include "base/error.h"
#include "multicast/plan.h"
#include "multicast/proofs/assumptions.h"
#include "routing/proof/dependencies.h"

struct recorder {
    const weft_network *network;
    dependencies *graph;
};

static void record_row(void *data, const weft_multicast_row *row)
{
    const struct recorder *recorder = data;
    if (!row->in_port || !row->out_port)
        return;
    weft_hop held = {channel_into_port(recorder->network, row->vertex, row->in_port), row->in_vc};
    weft_hop next = {channel_from_port(recorder->network, row->vertex, row->out_port), row->out_vc};
    dependencies_add(recorder->graph, held, next);
}

static weft_status find_cycle(const weft_multicast *plan, const weft_context *context,
                              hop_list *cycle, weft_error *error)
{
    if (!context_progress(context, "proving multicast", 0))
        return weft_interrupted(error);
    g_autoptr(dependencies) graph = NULL;
    TRY(dependencies_create(plan->network, plan->verdict.vcs, plan->table->dependencies, context,
                            &graph, error));
    TRY(weft_multicast_visit(plan, record_row, &(struct recorder){plan->network, graph}, error));
    return dependencies_find_cycle(graph, cycle, error);
}

/* Returns whether there is any shared tree. */
static bool move_shared_trees(weft_multicast *plan, unsigned vc)
{
    for (size_t w = 0; w < plan->worms.count; w++) {
        const weft_worm *worm = &plan->worms.items[w];
        if (!is_shared(worm_group(plan, worm)))
            continue;
        weft_worm_hop *hops = (weft_worm_hop *)worm->hops;
        for (size_t i = 0; i < worm->hop_count; i++)
            hops[i].hop.vc = vc;
        plan->verdict.shared_vc = vc;
        plan->verdict.vcs = MAX(plan->verdict.vcs, vc + 1);
    }
    return plan->verdict.shared_vc != WEFT_NONE;
}

/* On a class of their own, any shared trees are safe. On one of unicast's, only these are known to
 * be. */
static weft_status assume_no_other_shared_groups(weft_multicast *plan, weft_error *error)
{
    return assumptions_add(
        &plan->verdict.assumes,
        "no other groups are in use, since shared trees share a VC class with unicast",
        &plan->memory, error);
}

static weft_status refuse_cycle(weft_multicast *plan, const hop_list *cycle, weft_error *error)
{
    const struct channel *channel = &plan->network->channels[cycle->items[0].channel];
    plan_refuse(plan,
                "multicast and unicast together have a cycle of %zu dependencies, through port %u "
                "of '%s' on VC %u; try another --engine",
                cycle->count, channel->from_port, weft_vertex_name(plan->network, channel->from),
                cycle->items[0].vc);
    AUTO_VECTOR resource_list resources = {0};
    for (size_t i = 0; i < cycle->count; i++) {
        if (!vector_push(&resources, hop_resource(plan->network, cycle->items[i])))
            return weft_out_of_memory(error);
    }
    return plan_refute(plan, resources.items, resources.count, error);
}

weft_status plan_prove(weft_multicast *plan, const weft_context *context, weft_error *error)
{
    AUTO_VECTOR hop_list cycle = {0};
    unsigned further_vc = unicast_vcs(plan->table);
    for (unsigned vc = 0; vc <= plan_last_vc(plan); vc++) {
        bool shared = move_shared_trees(plan, vc);
        TRY(find_cycle(plan, context, &cycle, error));
        if (!cycle.count || !shared)
            break;
    }
    plan->verdict.method = "the channel dependencies of multicast and unicast together are acyclic";
    plan->verdict.deadlock_free = WEFT_PROVEN;
    if (cycle.count)
        TRY(refuse_cycle(plan, &cycle, error));
    if (plan->verdict.shared_vc < further_vc)
        TRY(assume_no_other_shared_groups(plan, error));
    return WEFT_OK;
}
