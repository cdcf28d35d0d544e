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

/* A node's own endpoint is left out: nothing waits for it to send, and it always receives. */
static void add_wait(dependencies *graph, const weft_collective_unit *held,
                     const weft_collective_unit *wanted)
{
    if (held->channel != WEFT_NONE && wanted->channel != WEFT_NONE)
        dependencies_add(graph, hop_of(held), hop_of(wanted));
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
    AUTO_VECTOR hop_list cycle = {0};
    TRY(dependencies_find_cycle(graph, &cycle, error));
    plan->summary.deadlock_free = cycle.count ? WEFT_REFUTED : WEFT_PROVEN;
    plan->summary.method = "acyclic waits between the buffers of both trees, on VCs of their own";
    plan->summary.assumes = assumptions;
    return WEFT_OK;
}
