/* The VC class and the ejection classes of a path scheme. The prover is given a rule for every turn
 * that the scheme can take, so its verdict holds for every source and set at once. */
#include "base/error.h"
#include "multicast/schemes/paths.h"

/* Each turn is a worm of its own, since none branches, and so is each end. A start waits for
 * nothing, so one stands for them all. */
static weft_status visit_turns(const void *source, copy_rule_visitor *visit, void *data,
                               weft_error *error G_GNUC_UNUSED)
{
    const path_planner *planner = source;
    const weft_network *network = planner->plan->network;
    uint32_t worm = 0, vc = planner->vc;
    for (uint32_t in = 0; in < network->channel_count; in++) {
        const struct channel *c = &network->channels[in];
        if (!planner->carries_worms[in])
            continue;
        if (!worm)
            visit(data,
                  &(struct copy_rule){0, 1, worm++, c->from, 0, 0, c->from_port, vc, WEFT_NONE});
        visit(data,
              &(struct copy_rule){0, 1, worm++, c->to, c->to_port, vc, 0, WEFT_ANY, WEFT_NONE});
        FOR_EACH_OUTPUT (out, network, c->to) {
            enum path_turn turn =
                planner->path->turns[planner->bearings[in]][planner->bearings[out]];
            if (turn == NEVER || !planner->carries_worms[out])
                continue;
            struct copy_rule rule = {0, 1, worm++, c->to, c->to_port, vc, 0, WEFT_ANY, WEFT_NONE};
            if (turn == DELIVER)
                visit(data, &rule);
            rule.out_port = network->channels[out].from_port;
            rule.out_vc = vc;
            visit(data, &rule);
        }
    }
    return WEFT_OK;
}

static bool holds_ejection(const struct multicast_proof *proof)
{
    for (size_t i = 0; i < proof->cycle_length; i++) {
        if (proof->cycle[i].hop.channel == WEFT_NONE)
            return true;
    }
    return false;
}

static void refuse(const path_planner *planner, const struct multicast_proof *proof)
{
    weft_multicast *plan = planner->plan;
    const char *name = plan->scheme->name;
    unsigned ejection = plan->verdict.ejection, vcs = unicast_vcs(plan->table) + 1;
    const char *ending = ejection == 1 ? "" : "s";
    if (proof->deadlock_free == WEFT_UNPROVEN)
        plan_refuse(plan,
                    "%s is not proven safe on a VC class that adaptive unicast uses" REMEDY
                    "allow it one of its own with --vcs %u",
                    name, vcs);
    else if (planner->vc + 1 == vcs)
        plan_refuse(plan,
                    "%s can deadlock with %u ejection channel%s, which a worm holds while it waits "
                    "for its next hop" REMEDY "give it --ejection %u",
                    name, ejection, ending, plan->scheme->ejection);
    else if (holds_ejection(proof))
        plan_refuse(
            plan,
            "%s can deadlock with %u ejection channel%s on a VC class that unicast uses" REMEDY
            "allow more with --ejection, or a class of its own with --vcs %u",
            name, ejection, ending, vcs);
    else
        plan_refuse(plan,
                    "%s can deadlock with unicast on a VC class that they share" REMEDY
                    "allow it one of its own with --vcs %u",
                    name, vcs);
}

weft_status choose_path_classes(path_planner *planner, weft_error *error)
{
    weft_multicast *plan = planner->plan;
    size_t most = planner->path->most_ejection;
    most = plan->options.ejection ? MIN(most, plan->options.ejection) : most;
    struct ejection_layout layouts[MOST_BEARINGS];
    for (unsigned i = 0; i < most; i++)
        TRY(path_layout(planner, i + 1, &plan->memory, &layouts[i], error));

    /* A router that absorbs holds its ejection channel whatever the switching. */
    struct copy_rules rules = {visit_turns, planner, .wormhole = true, .layouts = layouts,
                               .layout_count = most};
    struct multicast_proof proof = {0};
    for (planner->vc = 0;; planner->vc++) {
        rules.vcs = plan->verdict.vcs = MAX(unicast_vcs(plan->table), planner->vc + 1);
        TRY(multicast_prove(plan->table, &rules, false, plan->options.context, &plan->memory,
                            &proof, error));
        if (proof.deadlock_free == WEFT_PROVEN || planner->vc == plan_last_vc(plan))
            break;
    }
    size_t usual = proof.cycle_length ? MIN(most, plan->scheme->ejection) : 1;
    plan->ejection = proof.layout ? *proof.layout : layouts[usual - 1];
    plan->verdict.ejection = MAX(plan->options.ejection, plan->ejection.classes);
    if (proof.deadlock_free != WEFT_PROVEN)
        refuse(planner, &proof);
    plan_conclude(plan, &proof);
    if (proof.deadlock_free == WEFT_PROVEN)
        plan->verdict.method = "the dependencies of unicast and of every turn that the scheme can "
                               "take, with ejection channels, are acyclic";
    return WEFT_OK;
}
