/* The general engine where some channels between routers are one-way. Shortest paths are best if
 * the budget can make them safe. Otherwise routes go by phases, for which two VCs always suffice.
 */
#include "base/context.h"
#include "base/error.h"
#include "network/faults.h"
#include "routing/engines/balance.h"
#include "routing/engines/engine.h"
#include "routing/engines/phases.h"

/* The way on from a node of the last tree; port 0 if there is none. */
static weft_choice way_from(const search_graph *graph, uint32_t node)
{
    uint32_t via = graph->nodes[node].via, phases = graph->rules.phase_count;
    unsigned vc = node % phases / PHASES_IN_A_VC;
    unsigned next = via == WEFT_NONE ? vc : graph->arcs[via].to % phases / PHASES_IN_A_VC;
    return (weft_choice){node_port(graph, node), next == vc ? WEFT_ANY : next};
}

static bool needs_case(weft_choice way, weft_choice usual)
{
    return way.port && (way.port != usual.port || way.vc != usual.vc);
}

/* `node` is a slot's in a VC's first phase. The two phases share no channel, so a packet's input
 * port tells that it is in the second. */
static bool add_vc_cases(const search_graph *graph, uint32_t node, case_list *cases)
{
    unsigned phase = node % graph->rules.phase_count, vc = phase / PHASES_IN_A_VC;
    weft_choice usual = vc ? way_from(graph, node - phase) : (weft_choice){0};
    weft_choice first = way_from(graph, node), second = way_from(graph, node + 1);
    bool ok = !needs_case(first, usual) ||
              vector_push(cases, (struct rule_case){WEFT_ANY, vc ? vc : WEFT_ANY, first});
    if (!needs_case(second, first))
        return ok;
    unsigned in_vc = graph->rules.phase_count == PHASES_IN_A_VC ? WEFT_ANY : vc;
    for (uint32_t a = graph->first_arc[node + 1]; ok && a < graph->first_arc[node + 2]; a++) {
        unsigned in_port = graph->table->network->channels[graph->arcs[a].channel].to_port;
        if (graph->nodes[graph->arcs[a].from].via == a)
            ok = vector_push(cases, (struct rule_case){in_port, in_vc, second});
    }
    return ok;
}

static weft_status store_phases(dense_table *table, search_graph *graph, uint32_t address,
                                weft_error *error)
{
    unsigned phases = graph->rules.phase_count;
    AUTO_VECTOR case_list cases = {0};
    for (uint32_t slot = 0; slot < table->slot_count; slot++) {
        cases.count = 0;
        for (unsigned phase = 0; phase < phases; phase += PHASES_IN_A_VC) {
            if (!add_vc_cases(graph, slot * phases + phase, &cases))
                return weft_out_of_memory(error);
        }
        TRY(dense_write(table, table->slots[slot].vertex, address, cases.items, cases.count,
                        error));
    }
    return WEFT_OK;
}

static weft_status route_by_phases(const weft_network *network, const weft_route_options *options,
                                   weft_table **table, weft_error *error)
{
    g_autofree uint16_t *phases = g_try_new0(uint16_t, network->channel_count);
    if (!phases)
        return weft_out_of_memory(error);
    unsigned vcs = MIN(options->vcs, MAX_PHASES / PHASES_IN_A_VC);
    TRY(plan_phases(network, context_seed(options->context), &vcs, phases, error));
    struct balance_job job = {
        {vcs * PHASES_IN_A_VC, phases}, options->traffic, .store = store_phases};
    TRY(balance_routes(network, &job, options->context, table, error));
    (*table)->reason = g_strdup_printf(
        "balances routes that lead toward a root, then away from it%s",
        has_faults(network) ? "" : " (a larger --vcs gives shorter and more even ones)");
    return WEFT_OK;
}

weft_status route_one_way(const weft_network *network, const weft_route_options *options,
                          weft_table **table, weft_error *error)
{
    struct balance_job job = {.traffic = options->traffic, .shortest = true};
    TRY(balance_routes(network, &job, options->context, table, error));
    weft_status status =
        assign_vcs(table, CLAMP(options->vcs, 1, MAX_VCS), options->context, error);
    if (status == WEFT_OK)
        (*table)->reason = g_strdup("balances shortest paths, and changes VC to break each cycle");
    if (status != WEFT_INFEASIBLE)
        return status;
    g_clear_pointer(table, weft_table_destroy);
    return route_by_phases(network, options, table, error);
}
