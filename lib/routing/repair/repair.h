/* Repairing a copy of a table, address by address, so that every route that can arrive does and the
 * dependencies stay acyclic. */
#ifndef WEFT_ROUTING_REPAIR_REPAIR_H
#define WEFT_ROUTING_REPAIR_REPAIR_H

#include "routing/proof/dependencies.h"
#include "routing/repair/transition.h"
#include "routing/table.h"

typedef VECTOR(uint32_t) address_queue;

struct repair_plan {
    unsigned vcs;
    bool steady_vcs;  /* no packet may change VC after its first router */
    bool covers_rest; /* routes among switches and service hosts must be acyclic too */
    bool only_adds;   /* entries that exist may not change */
    /** NULL, or an acyclic graph that the result will resemble. With `keeps_guide`, the result
     * must be acyclic together with it. */
    const dependencies *guide;
    bool keeps_guide;
    /** NULL, or a table whose dependencies are all in a kept guide. An address that cannot be
     * repaired takes its entries. */
    const weft_table *reserve;
    /** NULL, or the table whose service levels the senders keep. The given one is then levelled. */
    const weft_table *levels;
    /** NULL, or by vertex, the routers through which working routes give way to urgent addresses.
     * Others then do not. A repair with urgent addresses adds those at which a sender is stuck. */
    bool *yields;
    const weft_verdict *before; /* the loads of the routes that still arrive */
    const weft_context *context;
};

/** The addresses in `urgent` are repaired first, even at the cost of working routes. Those
 * that cannot be repaired are appended to it, and then `repaired` is NULL. Walks all routes once,
 * and searches once for each place at which an address's routes fail. */
weft_status repair_table(const weft_table *given, const struct repair_plan *plan,
                         address_queue *urgent, weft_table **repaired, weft_error *error);

/** Given entries for the endpoints' addresses, adds whatever other entries a fabric needs, within
 * the table's VCs, and checks the result. It first tries those of `donor`, unless that is NULL.
 * WEFT_INFEASIBLE if it finds no way to, with a message that lacks its subject. */
weft_status complete_fabric_table(weft_table **table, const weft_table *donor,
                                  const weft_context *context, weft_error *error);

/** All the dependencies of a checked table, in a graph of `vcs` classes. With `covers_rest` they
 * include those of the routes among switches and service hosts. At most one walk of all routes. */
weft_status table_dependencies(const weft_table *table, unsigned vcs, bool covers_rest,
                               const weft_context *context, dependencies **graph,
                               weft_error *error);

/** Replaces the result's table, a repair of `previous`, if another is better balanced or interrupts
 * fewer pairs. That is the result's fresh one only if `fresh_will_do`. `unchanged` says that the
 * repair equals `previous`. */
weft_status choose_balanced(const weft_table *previous, bool unchanged, bool fresh_will_do,
                            const weft_route_options *options, rerouting *result,
                            weft_error *error);

/** Whether a checked table has every guarantee of the one that it was made from. */
bool is_as_safe(const weft_table *changed, const weft_table *table);

/** A checked copy of a proven, adaptive table, with alternatives that use its idle links; or NULL
 * if it has none, or none can safely be used. A search of the network for each address. */
weft_status use_idle_links(const weft_table *table, const weft_context *context, weft_table **wider,
                           weft_error *error);

/** A checked copy of a deterministic table with an acyclic proof, in which routes are moved off
 * the busiest channels and onto idle ones. Its dependencies are acyclic together with the table's,
 * and with those of `previous` that are. Takes a fixed amount of work at most. */
weft_status even_out(const weft_table *table, const weft_table *previous,
                     const weft_context *context, weft_table **evened, weft_error *error);

#endif
