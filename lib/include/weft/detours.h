/* Non-minimal routing on top of any table: a packet goes to a random intermediate router by the
 * table, and on from there by the table again. */
#ifndef WEFT_DETOURS_H
#define WEFT_DETOURS_H

#include <weft/routing.h>

/** The policies: "valiant", under which every packet draws an intermediate, and "ugal", under which
 * a packet's first router chooses between that and the direct route. */
WEFT_API weft_info weft_detour_info(size_t index);

typedef struct weft_detour_options {
    const weft_context *context;
    const char *policy; /**< One of weft_detour_info(). NULL is the first. */
    /** The most VC classes for both legs together, or 0 for as many as they need. */
    size_t vcs;
} weft_detour_options;

#define WEFT_DETOUR_OPTIONS_INIT                                                                   \
    {                                                                                              \
        .context = NULL                                                                            \
    }

/** A checked table that adds detours to `direct`, and borrows it. Its verdict, its loads and a
 * simulator follow the detours; its rows and paths are those of `direct`. Whatever needs the rows
 * to tell the whole routing refuses it with WEFT_UNSUPPORTED: files of tables, certificates,
 * repair, multicast, gates and Verilog. Too few `vcs` are WEFT_INFEASIBLE. O(addresses * routers)
 * for deterministic routes. */
WEFT_API weft_status weft_add_detours(const weft_table *direct, const weft_detour_options *options,
                                      weft_table **table, weft_error *error);

/** weft_route() and then weft_add_detours(), where the budget of `options` is for both legs. */
WEFT_API weft_status weft_route_with_detours(const weft_network *network,
                                             const weft_route_options *options, const char *policy,
                                             weft_table **table, weft_error *error);

typedef struct weft_detours {
    const char *policy;
    const weft_table *direct;
    /** The routers, or groups of them, that packets draw from. With none, all go directly. */
    uint32_t intermediates;
    /** Whether the network's description chose them. */
    bool described;
    /** What the second leg adds to the classes of `direct`. */
    unsigned vc_offset;
    /** A rate that Valiant's routing carries from every endpoint, under any traffic in which none
     * sends or receives more. It is a lower bound, and 0 unless every pair arrives. */
    double guaranteed_gbps;
} weft_detours;

/** NULL for a table without detours. */
WEFT_API const weft_detours *weft_table_detours(const weft_table *table);

#endif
