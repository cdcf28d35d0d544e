/* The one proof that multicast and unicast cannot deadlock together. */
#ifndef WEFT_MULTICAST_PROOFS_PROVER_H
#define WEFT_MULTICAST_PROOFS_PROVER_H

#include "multicast/rules.h"

#include <weft/multicast.h>

struct multicast_proof {
    weft_proof deadlock_free;
    const char *method; /* the argument, or what stands in its way */
    /** The last layout that was tried, which is the one that works if any does; NULL if the verdict
     * does not depend on one. */
    const struct ejection_layout *layout;
    /** A cycle of waits, which may come with an unproven verdict too; else NULL. */
    weft_resource *cycle;
    size_t cycle_length;
    /** If asked for, by step of the cycle: a group whose packet holds it and waits for the next, or
     * NULL where a unicast packet does. */
    const char **cycle_groups;
};

/** Judges the rules together with the table's routes, and allocates the proof from `owner`. Linear
 * in the rules and the network's turns, for each layout that is tried. Naming a cycle's groups
 * visits the rules once more. */
weft_status multicast_prove(const weft_table *table, const struct copy_rules *rules,
                            bool name_groups, const weft_context *context, pool *owner,
                            struct multicast_proof *proof, weft_error *error);

/** What a proof assumes of routers with tokens, ending with NULL. */
extern const char *const token_assumptions[];

#endif
