/* The search for the bisection: methods take turns to narrow one interval. */
#ifndef WEFT_ANALYSIS_BISECTION_BISECTION_H
#define WEFT_ANALYSIS_BISECTION_BISECTION_H

#include "analysis/bisection/traffic.h"
#include "network/symmetry/orbits.h"

#include <weft/bisection.h>

/** The symmetry of the core. The average of a routing over a group of automorphisms is a routing
 * too. It treats all vertices of an orbit alike and loads all arcs of an orbit alike, so one vertex
 * of each orbit is enough to route from. */
struct core_symmetry {
    struct orbits orbits;

    /* Arcs fall into classes: their orbits, joined with their mates' if the graph is Eulerian. */
    uint32_t class_count;
    uint32_t *class_of;
    /* Twice what it costs to cut every link of a class. */
    int64_t *class_capacity;
};

/** A way to find cuts, or an argument that none is smaller than some value. */
struct bisection_method {
    weft_info info;
    /* The share of a time limit by which it must have ended. */
    double deadline;
    /* Left out at effort 0. */
    bool costly;
    /* Does nothing where it does not apply. */
    weft_status (*run)(struct bisector *search, weft_error *error);
};

/** Searches the core at random, for a bounded amount of work, and checks each automorphism against
 * every arc. */
extern const struct bisection_method symmetry_search;
extern const struct bisection_method endpoint_order_cut, coordinate_cuts, metis_cuts, shaken_cuts;
extern const struct bisection_method all_pairs_bound, sampled_pairs_bound, evened_pairs_bound;
extern const struct bisection_method worst_permutation_bound, packed_trees_bound;
extern const struct bisection_method spectral_bound, enumeration_bound, integer_program_bound;

/** What the lower bound rests on: traffic that has hubs, an eigenvalue above 0, or neither. */
struct cut_evidence {
    struct hub_traffic traffic;
    double eigenvalue;
    pool memory;
};

struct bisector {
    const weft_network *network;
    const weft_context *context;
    struct cut_model model;
    struct core_symmetry symmetry;
    pool *memory;

    /* In the model's units. `side` marks the cut that has capacity `upper`. */
    int64_t lower, upper;
    bool *side;
    const struct bisection_method *running, *lower_method, *upper_method;
    struct cut_evidence evidence;
    bool all_pairs_routed;

    struct effort effort;
    double budget_scale; /* the effort that was asked for */

    /* Scratch, for any method. */
    struct refiner *refiner;
    bool *guess, *core_guess; /* a split of the whole graph, and one of the core */
    struct link_class *link_classes;
};

/** Makes the model and the arrays, given `network` and `memory`. False if memory ran out. */
bool bisector_prepare(struct bisector *search);

/** Keeps a split of the whole graph if it is a bisection and the best so far. O(E). */
void bisector_offer_cut(struct bisector *search, const bool *side);

/** The same for a split of the core. Refining the whole graph parts pendants from their neighbours
 * where the balance needs it. */
void bisector_offer_core_split(struct bisector *search, const bool *core_side);

/** Records that no bisection is below `bound`. True if that is news: the evidence is then empty,
 * for the caller to fill in. */
bool bisector_offer_bound(struct bisector *search, int64_t bound);

/** Rounds up a bound whose relative error is below 2^-40, so that 16.0000000000001 gives 16. */
static inline int64_t bound_from_real(double bound)
{
    return (int64_t)ceil(MIN(bound, 0x1p62) * (1 - 0x1p-36));
}

/** Scales an amount of work by the effort asked for. */
double bisector_budget(const struct bisector *search, double work);

/** Reports progress. False if the bounds have met, time is up or the caller wants to stop. Only for
 * the caller's thread. */
bool bisector_continues(struct bisector *search, double fraction);

/** The same for a method that may do `budget` work, unless a time limit takes its place. */
bool bisector_affords(struct bisector *search, double work, double budget);

void certificate_write(const struct bisector *search, const weft_bisection *bisection,
                       FILE *stream);

#endif
