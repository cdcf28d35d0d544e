/* The form that a description's route is lowered to: integer terms, and guarded steps that name
 * ports. It has no loops, calls or tuples, so it can be run or turned into logic as it stands. */
#ifndef WEFT_ROUTING_PROGRAM_EXPRESSION_H
#define WEFT_ROUTING_PROGRAM_EXPRESSION_H

#include "routing/program/arithmetic.h"
#include "routing/program/program.h"

/** What a term depends on. */
enum {
    READS_AT = 1,
    READS_TO = 2,
    READS_VC = 4,
    READS_FROM = 8,
};

enum {
    /** Evaluation recurses this deep at most. */
    MAX_TERM_DEPTH = 4096
};

/** No two terms of a program are alike, and operands come before the terms that use them. */
struct term {
    enum operation operation;
    unsigned reads;
    uint32_t operands[3]; /* WEFT_NONE where there is none */
    uint32_t place;       /* to blame if it fails */
    /* The constant, which index of `at` or `to`, or where a lookup's tuple starts in `constants`.
     */
    int64_t value;
};

enum step_action {
    STEP_GROUP, /* the steps before `end` are skipped unless the guard holds */
    STEP_OFFER,
    STEP_SEND, /* offers, then stops */
    STEP_STOP,
    STEP_FAIL,
};

/** `guard`, `port` and `vc` are terms. Without a guard the step is always taken. */
struct route_step {
    enum step_action action;
    uint32_t guard, port, vc; /* WEFT_NONE where there is none */
    uint32_t end;
    uint32_t place;
    bool escape;
};

/** The steps from `first_step` on, for packets at one vertex array that are bound for another.
 * Every way through them ends in a step that stops. */
struct route_body {
    uint32_t to_array;
    uint32_t first_step;
    uint32_t next; /* another body for the same `at`, or WEFT_NONE */
};

/** A place in the description, and the parts of an error there that are known in advance. */
struct route_place {
    const char *file;
    uint32_t line, column;
    const char *cause, *remedy, *detail;
};

/** Fills in `error` for that place, with `reason` after any cause of its own. */
weft_status route_place_fail(const struct route_place *place, const char *reason,
                             weft_error *error);

struct route_program {
    struct route_traits traits;
    VECTOR(struct term) terms;
    VECTOR(int64_t) constants;
    VECTOR(struct route_step) steps;
    VECTOR(struct route_body) bodies;
    VECTOR(struct route_place) places;
    uint32_t *first_body; /* by the array of `at`; WEFT_NONE if it has none */
    pool memory;
};

/** Adds an empty route to a network that nothing else uses yet. NULL if memory ran out. */
route_program *route_program_add(weft_network *network, const char *name);

/** Drops the terms that no step needs, and fills in the traits. O(terms + steps). */
weft_status route_program_finish(route_program *program, weft_error *error);

#endif
