/* A table: the handle of a routing function, its proof, and where it came from. */
#ifndef WEFT_ROUTING_TABLE_H
#define WEFT_ROUTING_TABLE_H

#include "routing/proof/proof.h"

struct weft_table {
    routing_function *function;
    routing_proof proof; /* all zero until table_check() */

    const weft_network *network;
    weft_network *own_network;  /* `network`, where a reader had to make it; else NULL */
    const weft_network *design; /* the caller's network, if `network` is a fabric made from it */

    const char *engine;
    char *reason;
    const struct route_program *program; /* the description's route that it follows, or NULL */
    /* By vertex, an order of the routers in which every route on VC 0 goes up and then down, with
     * an earlier neighbour for all but the first of each island. NULL if the engine has none. */
    uint32_t *ranks;
    weft_vc_advice advice;
    bool is_stage; /* of a transition, and not its last */

    /* A table may add to another, whose `function` it then borrows. Its own proof covers the whole,
     * so `function` alone does not tell its routes. */
    const weft_table *base;
    weft_table *own_base;    /* `base`, where the caller never had it; else NULL */
    struct detours *detours; /* see detours/detours.h; NULL without them */
    /* See protocol/protocol.h; NULL without one. The detours are then those of `base`. */
    struct weft_protocol *protocol;
};

/** WEFT_UNSUPPORTED for a table that adds to another. `what` starts the message, as in "Verilog
 * cannot". */
weft_status table_require_plain(const weft_table *table, const char *what, weft_error *error);

/** Proves or refutes the table's function. Whoever fills a table ends with this. */
weft_status table_check(weft_table *table, const weft_context *context, weft_error *error);

/* Filling a table that stores a rule for each vertex and address. */

/** One with no routes. For `also` see routing_function_init(). `context` gives the limits on its
 * size, and must last for as long as it is written to. */
weft_status table_create(const weft_network *network, const bool *also, const weft_context *context,
                         weft_table **table, weft_error *error);

/** Replaces the rule for an address at a vertex that has rules. Sorts `cases`. No other thread may
 * use the table meanwhile. */
weft_status table_write(weft_table *table, uint32_t vertex, uint32_t address,
                        struct rule_case *cases, size_t count, weft_error *error);

/** Makes a table of rows in any order, which may overlap. Sorts `rows`. Their addresses are below
 * `address_count`, and stand for the network's `address_map[address]`, or for nothing if that is
 * WEFT_NONE. Linear in the entries that the rows cover and the size of the table. */
weft_status table_from_rows(const weft_network *network, weft_row *rows, size_t row_count,
                            const uint32_t *address_map, uint32_t address_count,
                            const weft_context *context, weft_table **table, weft_error *error);

/** A checked copy for the table's `design`, which has the same vertices as the fabric made from it,
 * but only its first addresses. */
weft_status table_for_design(const weft_table *table, const weft_context *context,
                             weft_table **narrowed, weft_error *error);

#endif
