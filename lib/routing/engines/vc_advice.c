/* The advice is measured: the network is routed again with larger budgets, the largest first, since
 * if that gains little there is nothing to say. */
#include "base/error.h"
#include "network/faults.h"
#include "routing/engines/engine.h"
#include "routing/loads.h"

#include <math.h>

/* The last is the number of lanes that InfiniBand ports usually have. */
static const unsigned budgets[] = {2, 3, 4, 6, 8};

static const double worthwhile_gain = 1.25, nearly_the_most = 0.9;

/* For all the trials together, in units of routing_work(): about a second. */
static const double most_work = 8e6;

static bool is_only_link(const weft_network *network, uint32_t channel)
{
    uint32_t from = network->channels[channel].from;
    return !is_router(network, from) && out_degree(network, from) == 1;
}

/* `gbps` is 0 unless the budget gives a safe table. */
static weft_status try_budget(const weft_table *table, weft_route_options options, unsigned vcs,
                              double *gbps, weft_error *error)
{
    g_autoptr(weft_table) other = NULL;
    options.vcs = vcs;
    options.advise = false;
    *gbps = 0;
    weft_status status = weft_route(table->network, &options, &other, error);
    if (status != WEFT_OK || !other->proof.verdict.safe)
        return status == WEFT_INFEASIBLE || status == WEFT_LIMIT ? WEFT_OK : status;
    g_autoptr(weft_loads) loads = NULL;
    TRY(weft_measure_loads(other, &(weft_load_options){options.context, options.traffic}, &loads,
                           error));
    *gbps = loads->throughput_gbps;
    return WEFT_OK;
}

static bool may_gain(const weft_table *table)
{
    return table->proof.verdict.safe && table->proof.verdict.max_load > 0 &&
           table->proof.verdict.vcs < budgets[G_N_ELEMENTS(budgets) - 1];
}

weft_status advise_on_vcs(weft_table *table, const weft_route_options *options, bool repaired,
                          weft_error *error)
{
    if (!options->advise || !has_faults(table->network) || !may_gain(table))
        return WEFT_OK;
    g_autoptr(weft_loads) loads = NULL;
    TRY(weft_measure_loads(table, &(weft_load_options){options->context, options->traffic}, &loads,
                           error));
    /* No routing relieves a host's only link. */
    if (highest_load(table->network, loads->load, is_only_link) * loads->throughput_gbps >
        1 / worthwhile_gain)
        return WEFT_OK;
    double trials = floor(most_work / routing_work(table->network)) - repaired;
    if (trials < 1) {
        table->advice.skipped = true;
        return WEFT_OK;
    }
    weft_vc_advice advice = {.vcs = budgets[G_N_ELEMENTS(budgets) - 1],
                             .current_gbps = loads->throughput_gbps};
    TRY(try_budget(table, *options, advice.vcs, &advice.advised_gbps, error));
    double afresh_gbps = 0; /* what needs no further class */
    if (repaired && advice.advised_gbps >= worthwhile_gain * advice.current_gbps)
        TRY(try_budget(table, *options, table->proof.verdict.vcs, &afresh_gbps, error));
    double worthwhile = worthwhile_gain * MAX(advice.current_gbps, afresh_gbps);
    if (advice.advised_gbps < worthwhile)
        return WEFT_OK;
    double enough = MAX(nearly_the_most * advice.advised_gbps, worthwhile);
    for (size_t i = 0; budgets[i] < advice.vcs && trials > 1; i++) {
        if (budgets[i] <= table->proof.verdict.vcs)
            continue;
        double gbps;
        trials--;
        TRY(try_budget(table, *options, budgets[i], &gbps, error));
        if (gbps >= enough) {
            advice.vcs = budgets[i];
            advice.advised_gbps = gbps;
            break;
        }
    }
    table->advice = advice;
    return WEFT_OK;
}

const weft_vc_advice *weft_table_vc_advice(const weft_table *table)
{
    return &table->advice;
}
