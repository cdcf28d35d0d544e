/* The routing function of a network that is between two tables: every router may use either entry.
 */
#ifndef WEFT_ROUTING_REPAIR_MIXTURE_H
#define WEFT_ROUTING_REPAIR_MIXTURE_H

#include "routing/proof/checker.h"
#include "routing/table.h"

/** It asks the two functions each time, so it follows changes to their entries. Unlike other
 * functions it belongs to one thread, its choices last only until the next are asked for, and it
 * has no ranges. A table that has no entry offers port 0, which is dead. */
typedef struct mixture {
    routing_function function;
    const routing_function *from, *to;
    /* Either entry's port may meet either entry's VC, as when InfiniBand's senders take new levels
     * while the switches take new ports. */
    bool lanes_apart;
    VECTOR(struct rule_case) ways;
    bool exhausted; /* memory ran out, so some choices were missing */
} mixture;

weft_status mixture_prepare(mixture *mixed, const routing_function *from,
                            const routing_function *to, bool lanes_apart, weft_error *error);

void mixture_clear(mixture *mixed);

/** Looks for forwarding loops and dependency cycles in a mixture, address by address. */
typedef struct mixture_check {
    mixture mixed;
    trace routes;            /* of the last address followed */
    dependencies *graph;     /* the caller creates it, with the addresses that do not change */
    bool covers_rest;        /* routes among switches and service hosts count too */
    VECTOR(uint32_t) places; /* by state: where it is in the trace's order */
    hop_list hazard;         /* the first loop that was found */
    uint32_t loop_address;   /* WEFT_NONE until then */
} mixture_check;

weft_status mixture_check_prepare(mixture_check *check, const weft_table *from,
                                  const weft_table *to, bool lanes_apart, weft_error *error);

/** Traces an address, adds its dependencies to the graph, and looks for a loop. */
weft_status mixture_check_address(mixture_check *check, uint32_t address, weft_error *error);

void mixture_check_clear(mixture_check *check);

#endif
