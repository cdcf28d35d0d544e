/* Choosing an engine, and saying why. */
#include "routing/engines/engine.h"

#include "base/error.h"
#include "base/lookup.h"
#include "network/faults.h"
#include "network/traffic/traffic.h"
#include "routing/engines/fat_tree.h"
#include "routing/loads.h"

static const struct engine *const engines[] = {
    &described_engine, &rails_engine, &fat_tree_engine, &general_engine, &shortest_engine,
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
    weft_route_options uniform = *options;
    uniform.traffic = NULL;
    TRY(weft_route(intact, &uniform, &table, error));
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
    g_string_append(preface, method);
    if (options->traffic)
        g_string_append_printf(preface, "; %s for the traffic '%s'",
                               made->program ? "not balanced" : "balanced", options->traffic->name);
    made->reason = g_strdup(preface->str);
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
        if (!engines[i]->automatic ||
            (engines[i]->is_meant_for && !engines[i]->is_meant_for(network)))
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

/* A table, and its highest loads for each Gb/s under the traffic that it is judged by. */
typedef struct contender {
    weft_table *table;
    size_t index; /* of its engine */
    double between_routers, at_hosts;
} contender;

static weft_status weigh(contender *c, const weft_route_options *options, weft_error *error)
{
    g_autoptr(weft_loads) measured = NULL;
    if (options->traffic)
        TRY(weft_measure_loads(c->table, &(weft_load_options){options->context, options->traffic},
                               &measured, error));
    const double *loads = measured ? measured->load : c->table->proof.verdict.loads;
    c->between_routers = highest_load(c->table->network, loads, joins_routers);
    c->at_hosts = highest_load(c->table->network, loads, has_host);
    return WEFT_OK;
}

static void contender_clear(contender *c)
{
    weft_table_destroy(c->table);
}

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(contender, contender_clear)

/* A family's route needs no table in hardware, so it stands while hosts' links fill first. */
static double load_to_beat(const contender *c)
{
    bool stands = c->table->program && c->between_routers <= worthwhile_gain * c->at_hosts;
    return stands ? 0 : c->between_routers;
}

/* A gain between routers is none if it is paid for on the links of hosts that have several. */
static bool is_better(const contender *rival, const contender *best)
{
    const weft_verdict *ours = &best->table->proof.verdict, *theirs = &rival->table->proof.verdict;
    return theirs->deadlock_free == WEFT_PROVEN && theirs->unreachable <= ours->unreachable &&
           theirs->other_unreachable <= ours->other_unreachable &&
           worthwhile_gain * rival->between_routers < load_to_beat(best) &&
           rival->at_hosts <= MAX(best->between_routers, best->at_hosts);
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

/* Runs a later engine, and keeps the better table. */
static weft_status try_rival(size_t index, const weft_route_options *options, contender *best,
                             weft_error *error)
{
    g_auto(contender) rival = {.index = index};
    weft_error refusal;
    const struct engine *engine = engines[index];
    weft_status status =
        run_engine(engine, best->table->network, options, "", &rival.table, &refusal);
    if (status == WEFT_INFEASIBLE || status == WEFT_LIMIT) {
        add_to_reason(best->table, "; '%s' could not be compared: %s", engine->name,
                      refusal.message);
        return WEFT_OK;
    }
    if (status != WEFT_OK)
        return error_pass_on(error, &refusal);
    TRY(weigh(&rival, options, error));
    if (!is_better(&rival, best)) {
        add_to_reason(best->table, "; '%s' was tried and gains too little", engine->name);
        return WEFT_OK;
    }
    add_to_reason(rival.table, "; '%s' would load the busiest channel %.2f times as much",
                  best->table->engine, best->between_routers / rival.between_routers);
    contender beaten = *best;
    *best = rival;
    rival = beaten;
    return WEFT_OK;
}

/* The user's own route is followed whatever it costs, and a family's is reported if it is unsafe.
 */
static bool may_be_replaced(const weft_table *table)
{
    return !table->program ||
           (route_program_traits(table->program)->of_family && table->proof.verdict.safe);
}

/* The later engines get their turn until a table is near the bound. */
static weft_status try_rivals(const weft_route_options *options, bool is_tree, double bound,
                              contender *best, weft_error *error)
{
    for (size_t i = best->index + 1; i < G_N_ELEMENTS(engines) && engines[i]->automatic; i++) {
        double load = load_to_beat(best);
        bool slow =
            engines[i] == &general_engine && routing_work(best->table->network) > large_work;
        if (load <= near_bound * bound)
            break;
        if (engines[i]->is_meant_for)
            continue;
        if (slow && load <= near_bound_if_large * bound)
            add_to_reason(best->table,
                          "; at %.2f times a lower bound on the load, '%s' was too slow to try",
                          load / bound, engines[i]->name);
        else if (is_tree || engines[i] != &fat_tree_engine)
            TRY(try_rival(i, options, best, error));
    }
    return WEFT_OK;
}

static uint32_t last_router(const weft_network *network, uint32_t address)
{
    const struct address *to = &network->addresses[address];
    for (uint32_t i = network->in_first[to->vertex]; i < network->in_first[to->vertex + 1]; i++) {
        if (delivers(&network->channels[network->in_channels[i]], to))
            return network->channels[network->in_channels[i]].from;
    }
    return to->vertex;
}

/* The fat-tree engine leaves links free for a fabric's further ports that share leaves with the own
 * addresses. The verdict does not count those, so a rival that fills the links would seem better.
 * `serves` is scratch by vertex, all false. */
static double room_for_further_ports(const weft_network *network, bool *serves)
{
    double beside = 0;
    for (uint32_t a = 0; network->fabric_nodes && a < network->address_count; a++) {
        if (a < network->endpoint_limit)
            serves[last_router(network, a)] = true;
        else if (is_further_port(network, a))
            beside += serves[last_router(network, a)];
    }
    return 1 + beside / MAX(network->endpoint_limit, 1);
}

/* Several engines suit a tree. On other networks a family's route has a rival only under traffic
 * that it was not made for, and the rival may use as many classes. */
static weft_status improve(weft_route_options options, contender *best, weft_error *error)
{
    const weft_network *network = best->table->network;
    const struct engine *engine = engines[best->index];
    if (engine == &general_engine || engine->is_meant_for || !may_be_replaced(best->table))
        return WEFT_OK;
    TRY(weigh(best, &options, error));
    if (!load_to_beat(best))
        return WEFT_OK;
    g_auto(pool) scratch = {0};
    struct tree_levels levels;
    TRY(tree_levels_find(network, &scratch, &levels, error));
    bool is_tree = levels.height && network_is_two_way(network);
    if (options.traffic) {
        options.vcs = options.vcs ? options.vcs : best->table->proof.verdict.vcs;
        return try_rivals(&options, is_tree, best->at_hosts, best, error);
    }
    double bound = 0;
    if (is_tree && !best->table->proof.verdict.unreachable)
        TRY(tree_load_bound(network, &levels, &bound, error));
    bool *serves = pool_new(&scratch, bool, network->vertex_count);
    if (!serves)
        return weft_out_of_memory(error);
    bound *= room_for_further_ports(network, serves);
    return is_tree ? try_rivals(&options, true, bound, best, error) : WEFT_OK;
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

/* A fabric that is made from a design has the same endpoints, so either's traffic serves both. */
static bool have_same_endpoints(const weft_network *a, const weft_network *b)
{
    bool same = a->endpoint_limit == b->endpoint_limit;
    for (uint32_t e = 0; same && e < a->endpoint_limit; e++)
        same = a->addresses[e].vertex == b->addresses[e].vertex &&
               a->addresses[e].failed == b->addresses[e].failed;
    return same;
}

static bool lists_any_pair(const weft_traffic *traffic)
{
    for (size_t i = 0; i < traffic->demands.count; i++) {
        if (traffic->demands.items[i].source != traffic->demands.items[i].destination)
            return true;
    }
    return false;
}

weft_status weft_route(const weft_network *network, const weft_route_options *options,
                       weft_table **table, weft_error *error)
{
    weft_route_options given = options ? *options : (weft_route_options)WEFT_ROUTE_OPTIONS_INIT;
    TRY(engine_check_endpoints(network, error));
    if (given.traffic && !have_same_endpoints(network, given.traffic->network))
        return weft_fail(error, WEFT_INVALID, "the traffic was opened for another network");
    weft_traffic traffic = given.traffic ? *given.traffic : (weft_traffic){0};
    traffic.network = network;
    given.traffic = lists_any_pair(&traffic) ? &traffic : NULL;
    g_auto(contender) best = {0};
    if (given.engine || given.route) {
        TRY(run_named(network, &given, &best.index, &best.table, error));
    } else {
        TRY(run_first_that_fits(network, &given, &best.index, &best.table, error));
        TRY(improve(given, &best, error));
    }
    if (engines[best.index]->spends_vcs)
        TRY(advise_on_vcs(best.table, &given, false, error));
    *table = g_steal_pointer(&best.table);
    return WEFT_OK;
}
