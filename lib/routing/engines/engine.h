/* What a routing engine is, and what the engines share. engine.c lists them. */
#ifndef WEFT_ROUTING_ENGINES_ENGINE_H
#define WEFT_ROUTING_ENGINES_ENGINE_H

#include "routing/program/program.h"
#include "routing/table.h"

struct engine {
    const char *name;
    const char *summary;
    bool automatic;  /* tried, in the list's order, when no engine is named */
    bool spends_vcs; /* a larger budget changes its routes */
    /** If there is this test, the engine is not even tried on a network that fails it. */
    bool (*is_meant_for)(const weft_network *network);
    /** Makes a table, checked or not, and sets its `reason` to what it did. An engine that does not
     * suit the network or the budget returns WEFT_INFEASIBLE with the cause as a clause. */
    weft_status (*route)(const weft_network *network, const weft_route_options *options,
                         weft_table **table, weft_error *error);
};

/** Refuses an engine or a route that does not exist, or the two where they do not go together. */
weft_status engine_check_options(const weft_network *network, const weft_route_options *options,
                                 weft_error *error);

/** WEFT_INFEASIBLE if every endpoint has failed: an empty table would pass every check. */
weft_status engine_check_endpoints(const weft_network *network, weft_error *error);

/** The description's route of this name; for NULL, its first. */
weft_status find_described_route(const weft_network *network, const char *name,
                                 const route_program **program, weft_error *error);

/** The steps of one round of the general engine, which grows a tree for each address. */
static inline double routing_work(const weft_network *network)
{
    return (double)network->address_count *
           (network->counts.router_channels + network->counts.routers);
}

/** The general engine where some channels between routers are one-way. */
weft_status route_one_way(const weft_network *network, const weft_route_options *options,
                          weft_table **table, weft_error *error);

/** Replaces a table that keeps every packet on VC 0 by one with the same paths and acyclic
 * dependencies, unless it has those already. WEFT_INFEASIBLE, with the table unchanged, if that
 * would take more than `most` VCs. Each VC costs one walk of all routes. */
weft_status assign_vcs(weft_table **table, unsigned most, const weft_context *context,
                       weft_error *error);

/** Says what more VC classes would carry on a network with faults: fills in the advice of a checked
 * table, if the `options` that made it ask for that. For a `repaired` table, a gain that comes only
 * from routing afresh does not count. */
weft_status advise_on_vcs(weft_table *table, const weft_route_options *options, bool repaired,
                          weft_error *error);

extern const struct engine described_engine, rails_engine, fat_tree_engine, general_engine,
    shortest_engine;

#endif
