/* Turning a route's statements into the steps and terms of routing/program/expression.h. */
#ifndef WEFT_LANGUAGE_ROUTES_LOWERING_H
#define WEFT_LANGUAGE_ROUTES_LOWERING_H

#include "language/networks/elaboration.h"
#include "routing/program/terms.h"

struct route_lowering {
    const weft_network *network;
    route_program *program;
    term_maker terms;
    GHashTable *places; /* from a node to its number among the program's places, plus one */
};

/* steps.c */

uint32_t place_of(compiler *c, const struct node *node);

/** The term for an integer, a term or a fault. */
uint32_t term_for(compiler *c, const struct node *node, struct value value);

/** The value for a term just made: an integer, if it is a constant. */
struct value value_for(compiler *c, const struct node *node, uint32_t term);

/** `index`, checked against `count`; either may be a term. */
struct value checked_index(compiler *c, const struct node *node, struct value index,
                           struct value count, const char *what);

/** Item `index`, which has been checked, of a list of integers. */
struct value look_up(compiler *c, const struct node *node, const int64_t *items, size_t count,
                     struct value index);

/** Starts steps that are taken only if `guard`, a term, holds. Its result is for close_group(). */
size_t open_group(compiler *c, const struct node *node, struct value guard);
void close_group(compiler *c, size_t group);

/** Turns the compiler's failure into a step that reports it, and goes on. */
void defer_failure(compiler *c);

/** Runs statements of a route to their end, which is a step that stops. */
void lower_to_the_end(compiler *c, const struct node *route, struct scope *scope);

/* Each of these returns true if it ends the route for every packet that gets to it. */
bool lower_if(compiler *c, const struct node *node, struct scope *scope, struct value condition);
bool lower_offer(compiler *c, const struct node *node, struct scope *scope);

/* cases.c */

/** Some vertices of one array. */
struct vertex_set {
    uint32_t *vertices;
    size_t count;
};

/** Appends the steps of one body. It reorders the vertices of `at`. */
void lower_body(compiler *c, const struct declared_route *route, struct vertex_set at,
                struct vertex_set to);

#endif
