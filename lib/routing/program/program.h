/* A description's route blocks, lowered to integer expressions. The table filler evaluates them. */
#ifndef WEFT_ROUTING_PROGRAM_PROGRAM_H
#define WEFT_ROUTING_PROGRAM_PROGRAM_H

#include "network/network.h"

#include <weft/routing.h>

typedef struct route_program route_program;

struct route_traits {
    const char *name;
    bool reads_vc, reads_port; /* whether any answer depends on the input */
    bool marks_escapes;        /* whether it says `escape` anywhere */
    bool assigns_vcs;          /* whether it says `on` anywhere; if not, Weft assigns them */
    bool of_family;            /* whether it comes with a built-in family, and not from the user */
};

/** The network's routes in order, the default first; NULL past the last. */
const route_program *route_program_at(const weft_network *network, size_t index);

const struct route_traits *route_program_traits(const route_program *program);

/** Scratch space for one thread. */
typedef struct route_evaluator route_evaluator;

weft_status route_evaluator_create(const route_program *program, const weft_network *network,
                                   route_evaluator **evaluator, weft_error *error);
void route_evaluator_destroy(route_evaluator *evaluator);

/** Whether the route has a body for the vertex `at`. */
bool route_program_covers(const route_program *program, const weft_network *network, uint32_t at);

/** The alternatives at vertex `at` for a packet to the endpoint vertex `to`, which is not `at`,
 * that came in on `in_port` and `in_vc`. They stay valid until the next call, and their `vc` is
 * WEFT_ANY where the route does not say `on`. The ports are among the vertex's own, but may have no
 * channel. A route that sends nowhere, or goes wrong in its arithmetic, is WEFT_INVALID, and the
 * message gives its place in the description, `at` and `to`. */
weft_status route_evaluate(route_evaluator *evaluator, uint32_t at, uint32_t to, unsigned in_port,
                           unsigned in_vc, const weft_choice **choices, size_t *count,
                           weft_error *error);

#endif
