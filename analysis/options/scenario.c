#include "analysis/options/scenario.h"

#include "analysis/options/multicast.h"
#include "analysis/options/router.h"
#include "analysis/options/traffic.h"

enum {
    MOST_DEFAULT_GROUPS = 1024
};

weft_status read_simulation_choices(const weft_request *call, simulation_choices *chosen,
                                    weft_error *error)
{
    TRY(check_multicast_options(call, error));
    if (options_given(call, exchange_options) && !options_given(call, protocol_options))
        return weft_fail(error, WEFT_INVALID,
                         "--%s concerns requests and replies" REMEDY "add --protocol request-reply",
                         options_given(call, exchange_options));
    chosen->loads = g_array_new(false, false, sizeof(double));
    if (option_text(call, "load"))
        TRY(parse_loads(option_text(call, "load"), has_multicasts(call), chosen->loads, error));
    chosen->options = (weft_simulation_options)WEFT_SIMULATION_OPTIONS_INIT;
    chosen->options.context = &call->context;
    chosen->options.loads = (const double *)(void *)chosen->loads->data;
    chosen->options.load_count = chosen->loads->len;
    options_fill(call, load_options, &chosen->options);
    options_fill(call, search_options, &chosen->options);
    options_fill(call, exchange_options, &chosen->options);
    TRY(read_router_options(call, &chosen->routers, error));
    chosen->designs = option_items(call, "router");
    chosen->link_gbps = option_reals(call, "link-gbps", &chosen->link_gbps_count);
    chosen->variant_count =
        (chosen->designs ? g_strv_length(chosen->designs) : 1) * MAX(chosen->link_gbps_count, 1);
    return WEFT_OK;
}

/* Tables from a file have the addresses that they were made with. */
weft_status open_simulated_network(const weft_request *call, int argument, weft_network **network,
                                   weft_error *error)
{
    g_autoptr(weft_network) given = NULL;
    weft_network *addressed = NULL;
    TRY(open_network(call, argument, &given, error));
    if (!option_text(call, "tables"))
        TRY(weft_network_address_ports(given, &addressed, error));
    *network = addressed ? addressed : g_steal_pointer(&given);
    return WEFT_OK;
}

weft_status scenario_open_traffic(const weft_request *call, scenario *scene, weft_error *error)
{
    const char *name = option_text(call, "traffic");
    TRY(weft_traffic_open(scene->network, name ? name : "uniform",
                          &(weft_traffic_options){&call->context}, &scene->traffic, error));
    if (!has_multicasts(call))
        return WEFT_OK;
    if (option_text(call, "groups"))
        return open_groups(call, scene->network, &scene->groups, error);
    size_t usual = MIN(weft_network_counts(scene->network)->endpoints, MOST_DEFAULT_GROUPS);
    scene->groups = weft_groups_create(scene->network);
    size_t least = option_integer(call, "multicast-size", 0);
    return weft_groups_add_mixed(scene->groups, option_integer(call, "multicast-groups", usual),
                                 least, option_integer(call, "multicast-largest", least),
                                 call->context.seed, error);
}

/* Too few physical VCs are refused, as for unicast. Only --unsafe makes them the plan's budget. */
weft_status scenario_plan_multicasts(const weft_request *call, scenario *scene, weft_error *error)
{
    if (!scene->groups)
        return WEFT_OK;
    weft_multicast_options options = multicast_options(call);
    size_t physical = option_integer(call, "vcs", SIZE_MAX);
    options.vcs = option_integer(call, "classes", 0);
    TRY(weft_multicast_plan(scene->table, scene->groups, &options, &scene->plan, error));
    if (options.vcs || !option_flag(call, "unsafe") ||
        physical < weft_table_verdict(scene->table)->vcs ||
        physical >= weft_multicast_get_verdict(scene->plan)->vcs)
        return WEFT_OK;
    g_clear_pointer(&scene->plan, weft_multicast_destroy);
    options.vcs = physical;
    return weft_multicast_plan(scene->table, scene->groups, &options, &scene->plan, error);
}

weft_status variant_init(const weft_request *call, const simulation_choices *chosen,
                         const scenario *scene, size_t index, variant *made, weft_error *error)
{
    size_t bandwidths = MAX(chosen->link_gbps_count, 1);
    *made = (variant){scene, chosen->routers, .options = chosen->options};
    made->options.traffic = scene->traffic;
    made->routers.multicast = scene->plan;
    if (chosen->designs)
        made->routers.router = chosen->designs[index / bandwidths];
    if (chosen->link_gbps)
        made->routers.link_gbps = chosen->link_gbps[index % bandwidths];
    return read_link_options(call, scene->network, &made->routers, &made->budget, error);
}

weft_status variant_simulate(const weft_request *call, variant *run, weft_error *error)
{
    if (run->scenario->plan)
        TRY(read_multicast_costs(call, run->simulator, &run->options, error));
    return weft_simulate(run->simulator, &run->options, &run->simulation, error);
}

void simulation_choices_clear(simulation_choices *chosen)
{
    g_clear_pointer(&chosen->loads, g_array_unref);
    g_strfreev(chosen->designs);
}

void scenario_clear(scenario *scene)
{
    weft_multicast_destroy(scene->plan);
    weft_groups_destroy(scene->groups);
    weft_traffic_destroy(scene->traffic);
}

void variant_clear(variant *run)
{
    weft_simulation_destroy(run->simulation);
    weft_simulator_destroy(run->simulator);
    weft_budget_destroy(run->budget);
}
