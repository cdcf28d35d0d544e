/* The proof of a path scheme, for every source and set at once: the waits of unicast and of all the
 * scheme's turns, with the ejection channels that worms hold on their way, form no cycle. */
#include "base/context.h"
#include "base/error.h"
#include "multicast/proofs/ejection_graph.h"
#include "multicast/schemes/paths.h"

static bool carries_worms(const path_planner *planner, uint32_t channel)
{
    const struct channel *c = &planner->plan->network->channels[channel];
    return mesh_channel(&planner->mesh, c->from, c->to) == channel;
}

static enum turn turn_between(const path_planner *planner, uint32_t in, uint32_t out)
{
    enum turn turn = planner->rules->turns[planner->bearings[in]][planner->bearings[out]];
    return turn && carries_worms(planner, in) && carries_worms(planner, out) ? turn : NEVER;
}

static weft_status add_turns(const path_planner *planner, ejection_graph *graph, weft_error *error)
{
    const weft_network *network = planner->plan->network;
    for (uint32_t in = 0; in < network->channel_count; in++) {
        FOR_EACH_OUTPUT (out, network, network->channels[in].to) {
            enum turn turn = turn_between(planner, in, out);
            weft_hop held = {in, planner->vc}, next = {out, planner->vc};
            if (turn != NEVER && !ejection_graph_add(graph, held, next, turn == DELIVER, 0))
                return weft_out_of_memory(error);
        }
    }
    return WEFT_OK;
}

/* Shares the plan's ejection classes among the hops. */
static void classify_hops(const path_planner *planner, uint8_t *class_of)
{
    const weft_multicast *plan = planner->plan;
    const uint8_t *by_bearing = planner->rules->ejection[plan->ejection_classes - 1];
    size_t vcs = plan->verdict.vcs;
    for (size_t hop = 0; hop < plan->network->channel_count * vcs; hop++)
        class_of[hop] = by_bearing[planner->bearings[hop / vcs]];
}

/* Tries ever more ejection classes, and leaves the last attempt in the plan. A cycle of hops alone
 * is looked for first, since no number would cure it. */
static weft_status try_ejection(const path_planner *planner, ejection_graph *graph,
                                weft_error *error)
{
    weft_multicast *plan = planner->plan;
    unsigned most = planner->rules->most_ejection;
    if (plan->options.ejection)
        most = MIN(most, plan->options.ejection);
    plan->ejection_classes = MIN(most, plan->scheme->ejection);
    TRY(ejection_graph_search(graph, 0, error));
    if (graph->cycle.count)
        return WEFT_OK;
    plan->ejection_classes = 0;
    do {
        plan->ejection_classes++;
        classify_hops(planner, graph->class_of);
        TRY(ejection_graph_search(graph, plan->ejection_classes, error));
    } while (graph->cycle.count && plan->ejection_classes < most);
    return WEFT_OK;
}

/* Tries the worms on the planner's class. */
static weft_status try_class(const path_planner *planner, const weft_context *context,
                             resource_list *cycle, weft_error *error)
{
    weft_multicast *plan = planner->plan;
    if (!context_progress(context, "proving multicast", 0))
        return weft_interrupted(error);
    plan->verdict.vcs = MAX(unicast_vcs(plan->table), planner->vc + 1);
    g_auto(ejection_graph) graph = {0};
    TRY(ejection_graph_init(&graph, plan->network, plan->verdict.vcs, plan->table->dependencies,
                            context, error));
    TRY(add_turns(planner, &graph, error));
    TRY(try_ejection(planner, &graph, error));
    cycle->count = 0;
    for (size_t i = 0; i < graph.cycle.count; i++) {
        if (!vector_push(cycle, ejection_graph_resource(&graph, i)))
            return weft_out_of_memory(error);
    }
    return WEFT_OK;
}

static weft_status assign_ejection(const path_planner *planner, weft_error *error)
{
    weft_multicast *plan = planner->plan;
    size_t count = (size_t)plan->network->channel_count * plan->verdict.vcs;
    uint8_t *classes = pool_new(&plan->memory, uint8_t, count);
    if (!classes)
        return weft_out_of_memory(error);
    classify_hops(planner, classes);
    plan->ejection_of = classes;
    plan->verdict.ejection = MAX(plan->options.ejection, plan->ejection_classes);
    return WEFT_OK;
}

static bool holds_ejection(const resource_list *cycle)
{
    for (size_t i = 0; i < cycle->count; i++) {
        if (cycle->items[i].hop.channel == WEFT_NONE)
            return true;
    }
    return false;
}

static weft_status refute(const path_planner *planner, const resource_list *cycle,
                          weft_error *error)
{
    weft_multicast *plan = planner->plan;
    const char *name = plan->scheme->name;
    unsigned ejection = plan->verdict.ejection, vcs = unicast_vcs(plan->table) + 1;
    const char *ending = ejection == 1 ? "" : "s";
    if (planner->vc + 1 == vcs)
        plan_refuse(plan,
                    "%s can deadlock with %u ejection channel%s, which a worm holds while it waits "
                    "for its next hop; give it --ejection %u",
                    name, ejection, ending, plan->scheme->ejection);
    else if (holds_ejection(cycle))
        plan_refuse(plan,
                    "%s can deadlock with %u ejection channel%s on a VC class that unicast uses; "
                    "allow more with --ejection, or a class of its own with --vcs %u",
                    name, ejection, ending, vcs);
    else
        plan_refuse(plan,
                    "%s can deadlock with unicast on a VC class that they share; allow it one of "
                    "its own with --vcs %u",
                    name, vcs);
    return plan_refute(plan, cycle->items, cycle->count, error);
}

/* A packet with a choice may be able to leave a cycle. And a proof by escape channels records only
 * some of unicast's waits, so it says nothing of worms among them. */
static bool is_undecided(const path_planner *planner, const resource_list *cycle)
{
    const weft_table *table = planner->plan->table;
    return planner->vc < unicast_vcs(table) &&
           (table->escape_ranks || (table->verdict.adaptive && cycle->count));
}

weft_status prove_paths(path_planner *planner, const weft_context *context, weft_error *error)
{
    weft_multicast *plan = planner->plan;
    AUTO_VECTOR resource_list cycle = {0};
    for (planner->vc = 0;; planner->vc++) {
        TRY(try_class(planner, context, &cycle, error));
        if (planner->vc == plan_last_vc(plan) || (!cycle.count && !is_undecided(planner, &cycle)))
            break;
    }
    TRY(assign_ejection(planner, error));
    if (is_undecided(planner, &cycle)) {
        plan->verdict.deadlock_free = WEFT_UNPROVEN;
        plan->verdict.method = "neither a proof nor a deadlock was found beside adaptive unicast";
        plan_refuse(plan,
                    "%s is not proven safe on a VC class that adaptive unicast uses; allow it one "
                    "of its own with --vcs %u",
                    plan->scheme->name, unicast_vcs(plan->table) + 1);
        return WEFT_OK;
    }
    if (cycle.count)
        return refute(planner, &cycle, error);
    plan->verdict.deadlock_free = WEFT_PROVEN;
    plan->verdict.method =
        "the dependencies of unicast and of every turn that the scheme can take, "
        "with ejection channels, are acyclic";
    return WEFT_OK;
}
