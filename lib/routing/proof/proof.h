/* What the checker finds in a routing function: a proof of deadlock freedom or a counter-example,
 * and what all the routes add up to. */
#ifndef WEFT_ROUTING_PROOF_PROOF_H
#define WEFT_ROUTING_PROOF_PROOF_H

#include "routing/function.h"
#include "routing/proof/dependencies.h"

enum {
    KEPT_LOSSES = 100 /* the lost pairs that a verdict lists */
};

typedef struct routing_proof {
    weft_verdict verdict;
    /* Of the routes that `deadlock_free` covers. If that is proven they are acyclic: where the
     * proof is by escape channels, they are only those that lead into an escape. */
    dependencies *dependencies;
    /* By hop, numbered as in `dependencies`; 0 if no escape. NULL unless the proof is by them. */
    uint32_t *escape_ranks;
    pool memory; /* of those, and of the verdict's arrays */
} routing_proof;

/** Follows every route. Leaves out the address `unchecked`, whose rules are not known, unless that
 * is WEFT_NONE. `proof` starts as all zero, and must be cleared even after a failure.
 * O(addresses * vertices) for a deterministic function. */
weft_status routing_prove(const routing_function *function, uint32_t unchecked,
                          const weft_context *context, routing_proof *proof, weft_error *error);

/** Sets the loads, which are in pairs, and the mean hops and the highest load that follow from
 * them. The verdict has its pairs already. O(E). */
void verdict_set_loads(weft_verdict *verdict, const weft_network *network, const double *loads);

/** Leaves it all zero. */
void routing_proof_clear(routing_proof *proof);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(routing_proof, routing_proof_clear)

/** Whether the dependencies of all the covered routes are acyclic, with no need for escapes. */
static inline bool proof_is_acyclic(const routing_proof *proof)
{
    return proof->verdict.deadlock_free == WEFT_PROVEN && !proof->escape_ranks;
}

/** Whether no packet changes VC between two channels that join routers, as InfiniBand's lanes need.
 * Linear in the dependencies. */
bool proof_has_steady_vcs(const routing_proof *proof);

/** The certificate of a proof that holds: its hops, each after all that may wait for it. */
weft_status proof_order(const routing_proof *proof, hop_list *order, weft_error *error);

#endif
