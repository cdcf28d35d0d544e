/* What g_autoptr() may own. The types are only named, so that no layer includes a higher one. */
#ifndef WEFT_BASE_OWNED_H
#define WEFT_BASE_OWNED_H

#include <glib.h>
#include <jansson.h>
#include <stdio.h>

#define OWNED(type)                                                                                \
    typedef struct type type;                                                                      \
    void type##_destroy(type *);                                                                   \
    G_DEFINE_AUTOPTR_CLEANUP_FUNC(type, type##_destroy)

G_DEFINE_AUTOPTR_CLEANUP_FUNC(FILE, fclose)
G_DEFINE_AUTOPTR_CLEANUP_FUNC(json_t, json_decref)
OWNED(weft_bisection)
OWNED(weft_budget)
OWNED(weft_catalogue)
OWNED(weft_change)
OWNED(weft_collective)
OWNED(weft_collective_timing)
OWNED(weft_components)
OWNED(weft_cost)
OWNED(weft_csv)
OWNED(weft_diff)
OWNED(weft_distances)
OWNED(weft_diversity)
OWNED(weft_drawing)
OWNED(weft_exploration)
OWNED(weft_family)
OWNED(weft_gate_model)
OWNED(weft_gates)
OWNED(weft_groups)
OWNED(weft_multicast)
OWNED(weft_multicast_audit)
OWNED(weft_network)
OWNED(weft_output)
OWNED(weft_report)
OWNED(weft_request)
OWNED(weft_resilience)
OWNED(weft_shifts)
OWNED(weft_simulation)
OWNED(weft_simulator)
OWNED(weft_table)
OWNED(weft_throughput)
OWNED(weft_traffic)

#endif
