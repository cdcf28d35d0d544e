/* Extending a table for endpoints to all of a fabric's addresses and senders. */
#include "base/context.h"
#include "base/error.h"
#include "routing/dense/entries.h"
#include "routing/repair/repair.h"

enum {
    ATTEMPTS = 6 /* the first half also keep the routes among switches acyclic */
};

/* An endpoint whose routes lead to the address, or past it; or WEFT_NONE. */
static uint32_t model_for(const weft_network *network, const struct address *address)
{
    uint32_t own = network->vertices[address->vertex].endpoint;
    if (own < network->endpoint_limit)
        return network->addresses[own].port == address->port ? own : WEFT_NONE;
    FOR_EACH_OUTPUT (c, network, address->vertex) {
        uint32_t host = network->channels[c].to;
        if (is_endpoint(network, host) && in_degree(network, host) == 1)
            return network->vertices[host].endpoint;
    }
    return WEFT_NONE;
}

/* The start of an endpoint's routes adds no dependency, and keeps to the design. */
static weft_status follow_models(weft_table *table, weft_error *error)
{
    const weft_network *network = table->network;
    for (uint32_t a = network->endpoint_limit; a < network->address_count; a++) {
        const struct address *address = &network->addresses[a];
        uint32_t model = address->failed ? WEFT_NONE : model_for(network, address);
        if (model == WEFT_NONE)
            continue;
        TRY(table_copy_address(table, a, table, model, error));
        if (table->function->has_rules[address->vertex])
            TRY(table_write(table, address->vertex, a, NULL, 0, error));
    }
    return WEFT_OK;
}

static weft_status fill_gaps(weft_table *table, const weft_table *donor, uint32_t address,
                             weft_error *error)
{
    const dense_table *dense = table_dense(table);
    for (uint32_t slot = 0; slot < dense->slot_count; slot++) {
        uint32_t vertex = dense->slots[slot].vertex;
        if (!dense_entry(dense, address, slot) && donor->function->has_rules[vertex])
            TRY(table_merge_entry(table, donor, address, vertex, error));
    }
    return WEFT_OK;
}

/* Replaces `table` only if the mixture is proven. That takes a walk of the routes, where a repair
 * takes a search for each pair of switches without hosts. */
static weft_status borrow_entries(weft_table **table, const weft_table *donor,
                                  const weft_context *context, bool *done, weft_error *error)
{
    const weft_network *network = donor->network;
    g_autoptr(weft_table) made = NULL;
    TRY(table_copy(*table, context, &made, error));
    for (uint32_t a = 0; a < network->address_count; a++) {
        if (!context_progress(context, "routing", (double)a / network->address_count))
            return weft_interrupted(error);
        TRY(a < network->endpoint_limit ? fill_gaps(made, donor, a, error)
                                        : table_copy_address(made, a, donor, a, error));
    }
    TRY(table_check(made, context, error));
    *done = made->proof.verdict.safe && made->proof.verdict.all_deadlock_free == WEFT_PROVEN;
    if (*done) {
        weft_table_destroy(*table);
        *table = g_steal_pointer(&made);
    }
    return WEFT_OK;
}

weft_status complete_fabric_table(weft_table **table, const weft_table *donor,
                                  const weft_context *context, weft_error *error)
{
    weft_table *given = *table;
    TRY(table_check(given, context, error));
    if (given->proof.verdict.unreachable || given->proof.verdict.deadlock_free != WEFT_PROVEN)
        return weft_fail(error, WEFT_INFEASIBLE, "is not safe among this fabric's endpoints");
    if (given->proof.verdict.adaptive || !proof_has_steady_vcs(&given->proof))
        return weft_fail(error, WEFT_INFEASIBLE, "%s, which InfiniBand cannot express",
                         given->proof.verdict.adaptive ? "is adaptive" : "changes VC on the way");
    bool done = false;
    if (donor)
        TRY(borrow_entries(table, donor, context, &done, error));
    if (done)
        return WEFT_OK;
    struct repair_plan plan = {.vcs = given->function->vc_limit,
                               .steady_vcs = true,
                               .only_adds = true,
                               .guide = given->proof.dependencies,
                               .keeps_guide = true,
                               .before = &given->proof.verdict,
                               .context = context};
    TRY(follow_models(given, error));
    AUTO_VECTOR address_queue urgent = {0};
    for (unsigned attempt = 0; attempt < ATTEMPTS; attempt++) {
        g_autoptr(weft_table) made = NULL;
        plan.covers_rest = attempt < ATTEMPTS / 2;
        TRY(repair_table(given, &plan, &urgent, &made, error));
        if (!made)
            continue;
        TRY(table_check(made, context, error));
        if (made->proof.verdict.safe) {
            weft_table_destroy(given);
            *table = g_steal_pointer(&made);
            return WEFT_OK;
        }
    }
    return weft_fail(error, WEFT_INFEASIBLE, "could not be extended to the fabric's switches");
}
