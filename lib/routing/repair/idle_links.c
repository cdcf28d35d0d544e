/* Bringing idle links into use in an adaptive table. Each becomes one more alternative wherever it
 * starts a shortest path, so no route is taken away. */
#include "base/context.h"
#include "base/error.h"
#include "routing/path.h"
#include "routing/repair/stages.h"

/* For each input, the port gets the VC of an alternative that is no escape. In a table that is
 * proven by its escapes, it is added only beside one. */
static weft_status add_alternative(weft_table *table, uint32_t address, const struct channel *way,
                                   bool needs_escape, weft_error *error)
{
    const struct rule *rule = dense_rule_at(table_dense(table), way->from, address);
    AUTO_VECTOR case_list cases = {0};
    if (!vector_reserve(&cases, 2 * (size_t)rule->count + 1) || !cases.items)
        return weft_out_of_memory(error);
    const struct rule_case *end = rule->cases + rule->count;
    for (const struct rule_case *first = rule->cases, *c = first; first < end; first = c) {
        const struct rule_case *model = first;
        bool has_escape = false, has_port = false;
        for (; c < end && case_input(c) == case_input(first); c++) {
            cases.items[cases.count++] = *c;
            model = model->out.escape ? c : model;
            has_escape |= c->out.escape;
            has_port |= c->out.port == way->from_port;
        }
        if (!has_port && (!needs_escape || (has_escape && !model->out.escape)))
            cases.items[cases.count++] =
                (struct rule_case){model->in_port, model->in_vc, {way->from_port, model->out.vc}};
    }
    return table_write(table, way->from, address, cases.items, cases.count, error);
}

static bool is_idle(const weft_table *table, uint32_t channel)
{
    const double *loads = table->proof.verdict.loads;
    uint32_t back = table->network->channels[channel].reverse;
    return joins_routers(table->network, channel) && loads[channel] == 0 &&
           (back == WEFT_NONE || loads[back] == 0);
}

static weft_status offer_idle_links(const weft_table *table, const weft_context *context,
                                    weft_table **wider, weft_error *error)
{
    const weft_network *network = table->network;
    g_auto(pool) scratch = {0};
    uint32_t *idle = pool_new(&scratch, uint32_t, network->channel_count), idle_count = 0;
    uint32_t *distances = pool_new(&scratch, uint32_t, network->vertex_count);
    uint32_t *queue = pool_new(&scratch, uint32_t, network->vertex_count);
    if (scratch.failed)
        return weft_out_of_memory(error);
    for (uint32_t c = 0; c < network->channel_count; c++) {
        if (is_idle(table, c))
            idle[idle_count++] = c;
    }
    if (!idle_count)
        return WEFT_OK;
    TRY(table_copy(table, context, wider, error));
    for (uint32_t a = 0; a < network->endpoint_limit; a++) {
        if (!context_progress(context, "using idle links", (double)a / network->endpoint_limit))
            return weft_interrupted(error);
        if (network->addresses[a].failed)
            continue;
        distances_to_address(network, &network->addresses[a], distances, queue);
        for (uint32_t i = 0; i < idle_count; i++) {
            const struct channel *way = &network->channels[idle[i]];
            if (distances[way->to] < distances[way->from])
                TRY(add_alternative(*wider, a, way, table->proof.escape_ranks, error));
        }
    }
    return table_check(*wider, context, error);
}

/* If the alternatives are not safe all together, one advancing stage takes those that are. */
weft_status use_idle_links(const weft_table *table, const weft_context *context, weft_table **wider,
                           weft_error *error)
{
    g_autoptr(weft_table) all = NULL;
    TRY(offer_idle_links(table, context, &all, error));
    if (!all)
        return WEFT_OK;
    g_auto(stage_planner) plan = {table->network, context, table, all};
    if (!is_as_safe(all, table) && proof_is_acyclic(&table->proof))
        TRY(plan_one_advance(&plan, error));
    weft_table **found = plan.stage_count ? &plan.stages[0] : &all;
    bool revives = false;
    for (uint32_t c = 0; c < table->network->channel_count; c++)
        revives |= is_idle(table, c) && !is_idle(*found, c);
    if (revives && is_as_safe(*found, table))
        *wider = g_steal_pointer(found);
    return WEFT_OK;
}
