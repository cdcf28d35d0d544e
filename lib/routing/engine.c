/* Choosing an engine, and saying why. */
#include "routing/engine.h"

#include "base/context.h"
#include "base/error.h"
#include "base/lookup.h"
#include "network/faults.h"
#include "routing/vc_advice.h"

static const struct engine *const engines[] = {
    &described_engine,
    &fat_tree_engine,
    &general_engine,
    &shortest_engine,
};

weft_info weft_engine_info(size_t index)
{
    if (index >= G_N_ELEMENTS(engines))
        return (weft_info){0};
    return (weft_info){engines[index]->name, engines[index]->summary};
}

/* The classes that the same options give the network without its faults. Only a description's route
 * or one-way links can need more than one, so most networks are not routed twice. */
static weft_status count_intact_classes(const weft_network *network,
                                        const weft_route_options *options, size_t *classes,
                                        weft_error *error)
{
    bool may_need_more = !options->engine && route_program_at(network, 0);
    for (uint32_t c = 0; c < built_channel_count(network); c++)
        may_need_more |= built_channel(network, c)->one_way;
    *classes = 1;
    if (!may_need_more)
        return WEFT_OK;
    g_autoptr(weft_network) intact = NULL;
    g_autoptr(weft_table) table = NULL;
    TRY(network_without_faults(network, options->context, &intact, error));
    TRY(weft_route(intact, options, &table, error));
    *classes = table->verdict.vcs;
    return WEFT_OK;
}

/* Routers that were built for the intact network have its classes, so faults need not cost them.
 * One class is left as no budget, since the faults may make a second necessary. */
static weft_status choose_budget(const struct engine *engine, const weft_network *network,
                                 weft_route_options *options, GString *reason, weft_error *error)
{
    if (options->vcs || !engine->spends_vcs || !has_faults(network) || options->physical_vcs == 1)
        return WEFT_OK;
    size_t classes;
    TRY(count_intact_classes(network, options, &classes, error));
    if (classes == 1)
        return WEFT_OK;
    bool capped = options->physical_vcs && options->physical_vcs < classes;
    options->vcs = capped ? options->physical_vcs : classes;
    g_string_append_printf(reason, "may use %zu VC classes, as %s; ", options->vcs,
                           capped ? "the routers have no more" : "the intact network does");
    return WEFT_OK;
}

static weft_status run_engine(const struct engine *engine, const weft_network *network,
                              const weft_route_options *options, const char *passed_over,
                              weft_table **table, weft_error *error)
{
    g_autoptr(weft_table) made = NULL;
    g_autoptr(GString) preface = g_string_new(passed_over);
    weft_route_options budgeted = *options;
    TRY(choose_budget(engine, network, &budgeted, preface, error));
    TRY(engine->route(network, &budgeted, &made, error));
    g_autofree char *method = made->reason;
    made->engine = engine->name;
    made->reason = g_strconcat(preface->str, method, NULL);
    if (!made->dependencies)
        TRY(table_check(made, options->context, error));
    if (engine->spends_vcs)
        TRY(advise_on_vcs(made, options, false, error));
    *table = g_steal_pointer(&made);
    return WEFT_OK;
}

static weft_status run_first_that_fits(const weft_network *network,
                                       const weft_route_options *options, weft_table **table,
                                       weft_error *error)
{
    g_autoptr(GString) passed_over = g_string_new(NULL);
    weft_error refusal = {WEFT_INFEASIBLE};
    weft_status status = WEFT_INFEASIBLE;
    for (size_t i = 0; i < G_N_ELEMENTS(engines) && status == WEFT_INFEASIBLE; i++) {
        if (!engines[i]->automatic)
            continue;
        status = run_engine(engines[i], network, options, passed_over->str, table, &refusal);
        if (status == WEFT_INFEASIBLE)
            g_string_append_printf(passed_over, "%s; ", refusal.message);
    }
    if (status == WEFT_INFEASIBLE)
        return weft_fail(error, status, "no engine fits: %.*s", (int)passed_over->len - 2,
                         passed_over->str);
    if (status != WEFT_OK && error)
        *error = refusal;
    return status;
}

static weft_status find_engine(const weft_route_options *options, size_t *index, weft_error *error)
{
    TRY(info_find(weft_engine_info, "engine",
                  options->engine ? options->engine : described_engine.name, index, error));
    if (options->route && engines[*index] != &described_engine)
        return weft_fail(error, WEFT_INVALID, "only the engine '%s' follows a named route",
                         described_engine.name);
    return WEFT_OK;
}

weft_status engine_check_options(const weft_network *network, const weft_route_options *options,
                                 weft_error *error)
{
    size_t index;
    const route_program *program;
    TRY(find_engine(options, &index, error));
    return options->route ? find_described_route(network, options->route, &program, error)
                          : WEFT_OK;
}

weft_status engine_check_endpoints(const weft_network *network, weft_error *error)
{
    if (network->counts.failed_endpoints && !network->counts.endpoints)
        return weft_fail(error, WEFT_INFEASIBLE, "the faults leave no working endpoint");
    return WEFT_OK;
}

weft_status weft_route(const weft_network *network, const weft_route_options *options,
                       weft_table **table, weft_error *error)
{
    weft_route_options given = WEFT_ROUTE_OPTIONS_INIT;
    options_merge(&given, sizeof given, options);
    TRY(engine_check_endpoints(network, error));
    if (!given.engine && !given.route)
        return run_first_that_fits(network, &given, table, error);
    size_t index;
    TRY(find_engine(&given, &index, error));
    weft_status status = run_engine(engines[index], network, &given, "", table, error);
    if (status == WEFT_INFEASIBLE)
        error_prefix(error, "the engine '%s' does not fit: ", engines[index]->name);
    return status;
}
