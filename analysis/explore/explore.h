/* The state of a design search. docs/methods/design-search.md gives the method. */
#ifndef WEFT_ANALYSIS_EXPLORE_H
#define WEFT_ANALYSIS_EXPLORE_H

#include "base/error.h"
#include "base/memory.h"

#include <math.h>
#include <weft/explore.h>

/** What is known of a design. Each is NAN until it has been measured. */
enum figure {
    FIGURE_ENDPOINTS,
    FIGURE_ROUTERS,
    FIGURE_NODES,
    FIGURE_PORTS,
    FIGURE_TECHNOLOGY,
    FIGURE_PRICE,      /* of the parts that have one */
    FIGURE_FULL_PRICE, /* the same, if all have */
    FIGURE_EXAMPLE_PRICE,
    FIGURE_UNREACHABLE,
    FIGURE_LEAST_DIAMETER,
    FIGURE_DIAMETER,
    FIGURE_CEILING, /* on throughput, from the links' total capacity */
    FIGURE_THROUGHPUT_LOWER,
    FIGURE_THROUGHPUT_UPPER,
    FIGURE_BISECTION_LOWER,
    FIGURE_BISECTION_UPPER,
    FIGURE_LEAST_VCS, /* no engine manages with fewer */
    FIGURE_VCS,
    FIGURE_COUNT,
};

/** What a task measures, besides counts and price. */
enum measurement {
    MEASURE_SCREEN = 1,      /* distances, if the design is of the right size and they are cheap */
    MEASURE_DISTANCES = 2,   /* whatever they cost */
    MEASURE_CONSTRAINTS = 4, /* bisection and VCs, as far as it takes to decide */
    MEASURE_SHORTFALL = 8,   /* and, where they are missed, by how much */
    MEASURE_THROUGHPUT = 16, /* if those two are met */
};

struct candidate {
    const char *network;
    size_t source, number; /* of its family or file, and in the order of proposal */
    const char *refusal;   /* why it cannot be built, or NULL */
    unsigned measured;
    double figures[FIGURE_COUNT];
};

struct design_source {
    const char *name;
    const char *path, *text; /* NULL for a family */
    const char *network;     /* NULL for a file's last */
    bool has_ranges;
};

typedef struct design_search {
    weft_explore_options options;
    VECTOR(struct design_source) sources;
    VECTOR(struct candidate) candidates; /* once screened, in order of price, then diameter */
    pool *memory;                        /* the result's */
} design_search;

/* constraints.c */

enum constraint_number {
    CONSTRAINT_ENDPOINTS,
    CONSTRAINT_RADIX,
    CONSTRAINT_PRICE,
    CONSTRAINT_DIAMETER,
    CONSTRAINT_BISECTION,
    CONSTRAINT_VCS,
    CONSTRAINT_COUNT,
};

/** A set of constraints has a bit for each. */
enum {
    SIZE_CONSTRAINTS = 1 << CONSTRAINT_ENDPOINTS | 1 << CONSTRAINT_RADIX,
    COSTLY_CONSTRAINTS = 1 << CONSTRAINT_BISECTION | 1 << CONSTRAINT_VCS,
};

struct constraint {
    const char *name;
    bool is_floor;
    enum figure safe, hopeful; /* the ends of what is known */
    weft_info missed, undecided;
};

extern const struct constraint constraints[CONSTRAINT_COUNT];

/** The constraints that are proven to be missed, and those that are not proven to be met. */
unsigned constraints_missed(const weft_explore_options *options, const double *figures);
unsigned constraints_unmet(const weft_explore_options *options, const double *figures);

/* candidates.c */

/** Reads the files, and checks the families' names. */
weft_status search_open_sources(design_search *search, weft_error *error);

/** Adds what the sources propose for this radix. */
weft_status search_propose(design_search *search, uint32_t radix, weft_error *error);

/** Measures the candidates that `chosen` points to, and adds to their figures. */
weft_status search_measure(design_search *search, const char *stage, const GPtrArray *chosen,
                           unsigned measurements, weft_error *error);

/** Screens the candidates that are new, and sorts them all. */
weft_status search_screen(design_search *search, weft_error *error);

#define FOR_EACH_CANDIDATE(name, search)                                                           \
    for (struct candidate * (name) = (search)->candidates.items;                                   \
         (name) && (name) < (search)->candidates.items + (search)->candidates.count; (name)++)

/** It was built, it is connected, and its diameter is known. */
static inline bool is_sound(const struct candidate *candidate)
{
    return !candidate->refusal && candidate->figures[FIGURE_UNREACHABLE] == 0;
}

/** It is of the right size, but the screen could not afford its distances. */
bool is_deferred(const design_search *search, const struct candidate *candidate);

/* front.c */

/** Proven to meet every constraint, and with its throughput bounded. */
bool candidate_fits(const design_search *search, const struct candidate *candidate);

/** Candidates are compared only within a league. */
unsigned candidate_league(const struct candidate *candidate);

enum {
    LEAGUE_LACKS_PRICES = 1,
    LEAGUE_HAS_NODES = 2,
    LEAGUE_COUNT = 4,
};

/** Analyses, in rounds, every candidate that may be on a front or its family's best. */
weft_status search_judge(design_search *search, weft_error *error);

/** For a candidate that fits. Its strings are the search's. */
weft_design candidate_design(const design_search *search, const struct candidate *candidate);

/* relax.c */

/** Finds what to ask for instead, where nothing fits. It may add candidates. */
weft_status search_relax(design_search *search, weft_exploration *result, weft_error *error);

#endif
