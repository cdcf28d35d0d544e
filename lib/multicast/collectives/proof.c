/* Deadlock freedom of a collective.
 *
 * Its VCs are its own, so it neither waits for unicast nor holds it up. A flit in an inward buffer
 * waits for the buffer above, or at the root for those of the outward tree; a flit in an outward
 * buffer waits for those below. It also waits for its siblings' flits, but a sibling's buffer that
 * lacks one is empty and so blocks nothing. The buffers are taken here as the units name them, by
 * channel and VC: two edges on one would close a cycle on a one-way ring. */
#include "base/error.h"
#include "multicast/collectives/collective.h"
#include "routing/proof/dependencies.h"

static const char *const assumptions[] = {
    "the collective has its VCs to itself, with a buffer for each, and links serve VCs fairly",
    "every member enters the same operations in the same order",
    "endpoints always consume what arrives",
    NULL,
};

static weft_hop hop_of(const weft_collective_unit *unit)
{
    return (weft_hop){unit->channel, unit->vc};
}

/* Members are left out: nothing waits for them to send, and they always receive. The root has
 * no buffer of its own. */
static void add_wait(dependencies *graph, const weft_collective_unit *held,
                     const weft_collective_unit *wanted)
{
    if (!held->is_member && !wanted->is_member && held->parent != WEFT_NONE &&
        wanted->parent != WEFT_NONE)
        dependencies_add(graph, hop_of(held), hop_of(wanted));
}

static weft_status find_cycle(const weft_collective *plan, const dependencies *graph,
                              wait_cycle *cycle, weft_error *error)
{
    g_autofree uint32_t *hops = g_try_new(uint32_t, plan->trees[0].count + plan->trees[1].count);
    struct wait_graph waits = dependencies_as_waits(graph);
    waits.waiting = hops;
    for (const unit_tree *tree = plan->trees; hops && tree < plan->trees + 2; tree++) {
        for (const weft_collective_unit *unit = tree->items + 1; unit < tree->items + tree->count;
             unit++) {
            if (!unit->is_member)
                hops[waits.waiting_count++] = unit->channel * graph->vcs + unit->vc;
        }
    }
    return hops ? cycle_find(&waits, cycle, error) : weft_out_of_memory(error);
}

weft_status collective_prove(weft_collective *plan, const weft_context *context, weft_error *error)
{
    g_autoptr(dependencies) graph = NULL;
    TRY(dependencies_create(plan->network, plan->summary.vcs, NULL, context, &graph, error));
    const weft_collective_unit *inward = plan->trees[WEFT_INWARD].items;
    const weft_collective_unit *outward = plan->trees[WEFT_OUTWARD].items;
    for (size_t u = 1; u < plan->trees[WEFT_INWARD].count; u++) {
        add_wait(graph, &inward[u], &inward[inward[u].parent]);
        bool enters_root = !inward[u].parent && !inward[u].is_member;
        for (uint32_t i = 0; enters_root && i < outward->child_count; i++)
            add_wait(graph, &inward[u], &outward[outward->children[i]]);
    }
    for (size_t u = 1; u < plan->trees[WEFT_OUTWARD].count; u++)
        add_wait(graph, &outward[outward[u].parent], &outward[u]);
    AUTO_VECTOR wait_cycle cycle = {0};
    TRY(find_cycle(plan, graph, &cycle, error));
    plan->summary.deadlock_free = cycle.count ? WEFT_REFUTED : WEFT_PROVEN;
    plan->summary.method = "acyclic waits between the buffers of both trees, on VCs of their own";
    plan->summary.assumes = assumptions;
    return WEFT_OK;
}
