/* Choosing an engine, and saying why. */
#include "routing/engines/engine.h"

#include "base/error.h"
#include "base/lookup.h"
#include "network/faults.h"
#include "routing/engines/fat_tree.h"
#include "routing/loads.h"

static const struct engine *const engines[] = {
    &described_engine,
    &fat_tree_engine,
    &general_engine,
    &shortest_engine,
};

/* A tree's table stands if its busiest channel is this close to the lower bound. The second figure
 * is for where the general engine would take many seconds, as routing_work() tells. */
static const double near_bound = 1.1, near_bound_if_large = 1.5, large_work = 1e9;

/* An earlier engine's routes are more regular, so a later one must gain this much. */
static const double worthwhile_gain = 1.05;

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
    *classes = table->proof.verdict.vcs;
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
    if (!made->proof.dependencies)
        TRY(table_check(made, options->context, error));
    *table = g_steal_pointer(&made);
    return WEFT_OK;
}

static weft_status run_first_that_fits(const weft_network *network,
                                       const weft_route_options *options, size_t *index,
                                       weft_table **table, weft_error *error)
{
    g_autoptr(GString) passed_over = g_string_new(NULL);
    weft_error refusal = {WEFT_INFEASIBLE};
    weft_status status = WEFT_INFEASIBLE;
    for (size_t i = 0; i < G_N_ELEMENTS(engines) && status == WEFT_INFEASIBLE; i++) {
        if (!engines[i]->automatic)
            continue;
        *index = i;
        status = run_engine(engines[i], network, options, passed_over->str, table, &refusal);
        if (status == WEFT_INFEASIBLE)
            g_string_append_printf(passed_over, "%s; ", refusal.message);
    }
    if (status == WEFT_INFEASIBLE)
        return weft_fail(error, status, "no engine fits: %.*s", (int)passed_over->len - 2,
                         passed_over->str);
    if (status != WEFT_OK)
        error_pass_on(error, &refusal);
    return status;
}

static bool has_host(const weft_network *network, uint32_t channel)
{
    return !joins_routers(network, channel);
}

/* The most pairs for each Gb/s. */
static double worst_load(const weft_table *table, channel_filter *filter)
{
    return highest_load(table->network, table->proof.verdict.loads, filter);
}

/* A family's route needs no table in hardware, so it stands while hosts' links fill first. */
static double load_to_beat(const weft_table *table)
{
    double load = worst_load(table, joins_routers);
    return table->program && load <= worthwhile_gain * worst_load(table, has_host) ? 0 : load;
}

/* A gain between routers is none if it is paid for on the links of hosts that have several. */
static bool is_better(const weft_table *rival, const weft_table *table)
{
    const weft_verdict *ours = &table->proof.verdict, *theirs = &rival->proof.verdict;
    return theirs->deadlock_free == WEFT_PROVEN && theirs->unreachable <= ours->unreachable &&
           theirs->other_unreachable <= ours->other_unreachable &&
           worthwhile_gain * worst_load(rival, joins_routers) < load_to_beat(table) &&
           worst_load(rival, has_host) <= worst_load(table, NULL);
}

G_GNUC_PRINTF(2, 3) static void add_to_reason(weft_table *table, const char *format, ...)
{
    GString *reason = g_string_new(table->reason);
    va_list arguments;
    va_start(arguments, format);
    g_string_append_vprintf(reason, format, arguments);
    va_end(arguments);
    g_free(table->reason);
    table->reason = g_string_free(reason, false);
}

/* Runs a later engine, and leaves the better table in *table. */
static weft_status try_rival(size_t rival_index, const weft_route_options *options, size_t *index,
                             weft_table **table, weft_error *error)
{
    g_autoptr(weft_table) rival = NULL;
    weft_error refusal;
    const struct engine *engine = engines[rival_index];
    weft_status status = run_engine(engine, (*table)->network, options, "", &rival, &refusal);
    if (status == WEFT_INFEASIBLE || status == WEFT_LIMIT) {
        add_to_reason(*table, "; '%s' could not be compared: %s", engine->name, refusal.message);
        return WEFT_OK;
    }
    if (status != WEFT_OK)
        return error_pass_on(error, &refusal);
    if (!is_better(rival, *table)) {
        add_to_reason(*table, "; '%s' was tried and gains too little", engine->name);
        return WEFT_OK;
    }
    add_to_reason(rival, "; '%s' would load the busiest channel %.2f times as much",
                  (*table)->engine,
                  worst_load(*table, joins_routers) / worst_load(rival, joins_routers));
    weft_table_destroy(*table);
    *table = g_steal_pointer(&rival);
    *index = rival_index;
    return WEFT_OK;
}

/* The user's own route is followed whatever it costs, and a family's is reported if it is unsafe.
 */
static bool may_be_replaced(const weft_table *table)
{
    return !table->program ||
           (route_program_traits(table->program)->of_family && table->proof.verdict.safe);
}

/* Several engines suit a tree, so the later ones get their turn until a table is near the bound. */
static weft_status improve_on_tree(const weft_route_options *options, size_t *index,
                                   weft_table **table, weft_error *error)
{
    const weft_network *network = (*table)->network;
    if (engines[*index] == &general_engine || !may_be_replaced(*table) || !load_to_beat(*table))
        return WEFT_OK;
    g_auto(pool) scratch = {0};
    struct tree_levels levels;
    TRY(tree_levels_find(network, &scratch, &levels, error));
    if (!levels.height || !network_is_two_way(network))
        return WEFT_OK;
    double bound = 0;
    if (!(*table)->proof.verdict.unreachable)
        TRY(tree_load_bound(network, &levels, &bound, error));
    for (size_t i = *index + 1; i < G_N_ELEMENTS(engines) && engines[i]->automatic; i++) {
        double load = load_to_beat(*table);
        bool slow = engines[i] == &general_engine && routing_work(network) > large_work;
        if (load <= near_bound * bound)
            break;
        if (slow && load <= near_bound_if_large * bound)
            add_to_reason(*table,
                          "; at %.2f times a lower bound on the load, '%s' was too slow to try",
                          load / bound, engines[i]->name);
        else
            TRY(try_rival(i, options, index, table, error));
    }
    return WEFT_OK;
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

static weft_status run_named(const weft_network *network, const weft_route_options *options,
                             size_t *index, weft_table **table, weft_error *error)
{
    TRY(find_engine(options, index, error));
    weft_status status = run_engine(engines[*index], network, options, "", table, error);
    if (status == WEFT_INFEASIBLE)
        error_prefix(error, "the engine '%s' does not fit: ", engines[*index]->name);
    return status;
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
    weft_route_options given = options ? *options : (weft_route_options)WEFT_ROUTE_OPTIONS_INIT;
    TRY(engine_check_endpoints(network, error));
    g_autoptr(weft_table) made = NULL;
    size_t index = 0;
    if (given.engine || given.route) {
        TRY(run_named(network, &given, &index, &made, error));
    } else {
        TRY(run_first_that_fits(network, &given, &index, &made, error));
        TRY(improve_on_tree(&given, &index, &made, error));
    }
    if (engines[index]->spends_vcs)
        TRY(advise_on_vcs(made, &given, false, error));
    *table = g_steal_pointer(&made);
    return WEFT_OK;
}
