/* The adapter to GLPK: minimises a linear cost over columns of which some may be integers. */
#ifndef WEFT_SOLVERS_LINEAR_PROGRAM_H
#define WEFT_SOLVERS_LINEAR_PROGRAM_H

#include "base/memory.h"

#include <weft/base.h>

/** A bound may be infinite. */
struct linear_column {
    double least, most, cost;
    bool integer;
};

struct linear_row {
    double least, most;
};

struct linear_term {
    uint32_t row, column;
    double factor;
};

/** Start it as {0}. If memory runs out while it is filled, solving it reports that. */
typedef struct linear_program {
    VECTOR(struct linear_column) columns;
    VECTOR(struct linear_row) rows;
    VECTOR(struct linear_term) terms;
    bool failed;
} linear_program;

void linear_clear(linear_program *program);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(linear_program, linear_clear)

/** Each gives the new thing's number, counting from 0. */
uint32_t linear_add_column(linear_program *program, struct linear_column column);
uint32_t linear_add_row(linear_program *program, double least, double most);

/** Terms with the same row and column add up. */
void linear_add_term(linear_program *program, uint32_t row, uint32_t column, double factor);

struct linear_search {
    /** Asked often, with the simplex steps and branches taken so far. False stops. */
    bool (*may_continue)(void *data, uint64_t steps);
    void *data;

    /** The search ended by itself: `values` is optimal, or there is no solution. */
    bool complete;
    bool found;
    double *values; /* the caller's, by column; filled if `found` */
    /** Asks for the simplex method alone, which ignores `integer`. The caller's, by row: how fast
     * the least cost rises with the row's bound. */
    double *prices;
    /** With `prices`: finishes in rational arithmetic, which is slow but has no tolerances. Each
     * number of the program is read to about nine digits. */
    bool rational;
};

/** Solves in floating point, with GLPK's tolerances. Sorts the program's terms. */
weft_status linear_minimise(linear_program *program, struct linear_search *search,
                            weft_error *error);

#endif
