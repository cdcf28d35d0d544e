#include "multicast/needs.h"

#include "base/error.h"
#include "multicast/plan.h"

weft_status router_needs_of(const weft_table *table, const weft_multicast *plan,
                            struct router_needs *needs, weft_error *error)
{
    *needs = (struct router_needs){unicast_vcs(table), table->proof.escape_ranks != NULL};
    if (!plan)
        return WEFT_OK;
    if (plan->table != table)
        return weft_fail(error, WEFT_INVALID, "the multicast plan was made for another table");
    needs->classes = MAX(needs->classes, plan->verdict.vcs);
    needs->switching = plan->verdict.switching;
    if (plan->scheme->kind == UNICAST_WORMS)
        return WEFT_OK;
    needs->replication = plan->scheme->kind == PATH_WORMS ? "forward-and-absorb"
                         : plan->tokens                   ? "token-serialised"
                         : !plan->cut_through             ? "unprotected-wormhole"
                                                          : NULL;
    needs->copying = needs->replication ? COPY_ANY_WORMS : COPY_TREES;
    return WEFT_OK;
}
