/* What simulate's options ask for, in the steps that the command and a sweep's runs share. */
#ifndef WEFT_ANALYSIS_OPTIONS_SCENARIO_H
#define WEFT_ANALYSIS_OPTIONS_SCENARIO_H

#include "analysis/request/request.h"

/** What the options say before any network is opened. */
typedef struct simulation_choices {
    weft_simulation_options options; /* but for the traffic and the multicasts */
    weft_router_options routers;
    GArray *loads;
    char **designs; /* that --router lists, or NULL */
    const double *link_gbps;
    size_t link_gbps_count;
    size_t variant_count; /* of each network: one for each design and bandwidth */
} simulation_choices;

/** A network and its table, which are borrowed, and what is sent over them. */
typedef struct scenario {
    const weft_network *network;
    const weft_table *table;
    weft_traffic *traffic;
    weft_groups *groups; /* NULL without multicasts */
    weft_multicast *plan;
} scenario;

/** A scenario with one design of router and one bandwidth of link. */
typedef struct variant {
    const scenario *scenario;
    weft_router_options routers;
    weft_budget *budget; /* NULL unless the links were fitted to one */
    weft_simulator *simulator;

    /* Once it has been simulated. */
    weft_simulation_options options;
    weft_simulation *simulation;
} variant;

weft_status read_simulation_choices(const weft_request *call, simulation_choices *chosen,
                                    weft_error *error);

/** As open_network(), with an address for each port of a host. */
weft_status open_simulated_network(const weft_request *call, int argument, weft_network **network,
                                   weft_error *error);

/** Opens the traffic and the groups, for which the scenario needs its network. */
weft_status scenario_open_traffic(const weft_request *call, scenario *scene, weft_error *error);

/** Plans any multicasts, for which the scenario needs its table too. */
weft_status scenario_plan_multicasts(const weft_request *call, scenario *scene, weft_error *error);

/** Sets all that weft_simulator_create() needs. As `index` rises, bandwidths change faster than
 * designs. */
weft_status variant_init(const weft_request *call, const simulation_choices *chosen,
                         const scenario *scene, size_t index, variant *made, weft_error *error);

/** Runs a variant that has its simulator. */
weft_status variant_simulate(const weft_request *call, variant *run, weft_error *error);

void simulation_choices_clear(simulation_choices *chosen);
void scenario_clear(scenario *scene);
void variant_clear(variant *run);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(simulation_choices, simulation_choices_clear)
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(scenario, scenario_clear)
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(variant, variant_clear)

#endif
