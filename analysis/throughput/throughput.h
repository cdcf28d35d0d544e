/* The search for the throughput: methods take turns to narrow one interval.
 *
 * Any routing gives a lower bound. Any weights on the arcs give an upper bound: the traffic must
 * pay for its lightest paths out of the arcs' total of weight times capacity. */
#ifndef WEFT_ANALYSIS_THROUGHPUT_THROUGHPUT_H
#define WEFT_ANALYSIS_THROUGHPUT_THROUGHPUT_H

#include "analysis/throughput/paths.h"
#include "base/error.h"

#include <weft/throughput.h>

/** Ends this close, as a share of the upper, count as equal. */
#define EXACT_GAP 1e-7

/** How a cut changes as the vertices of one rank join its side. Index 1 is outward. */
struct cut_change {
    double capacity[2], traffic[2], endpoints;
};

struct flow_search {
    struct flow_graph graph;
    struct paths paths; /* for the caller's thread */
    pool *memory;

    /* In Gb/s, not yet rounded. `upper` starts at the pendants' limit, which `lower` ignores. */
    double lower, upper;
    const weft_info *lower_method, *upper_method;
    double *proof; /* by arc: the weights behind `upper` */
    uint32_t stranded_source, stranded_destination;

    /* The routing being improved, or NULL. Source i is in block i % block_count, and each block has
     * its own loads, by arc. */
    uint32_t block_count;
    double *block_loads;
    double *load, *weights, *cut_weights; /* scratch, by arc */
    uint32_t *rank;                       /* scratch, by vertex: the order of a sweep of cuts */
    struct cut_change *changes;           /* scratch, by rank */

    struct effort effort;
};

/** Does nothing where it does not apply. */
typedef weft_status flow_method(struct flow_search *search, weft_error *error);

flow_method cut_at_vertices, cut_along_grid, route_by_dimension, fold_by_symmetry;
flow_method bound_by_distances, route_through_hubs;
flow_method route_by_even_split, solve_flow_program, route_by_reweighting;

extern const weft_info distance_bound;

/** weft_bound_throughput() with a list of methods, which ends with NULL. */
weft_status throughput_by_methods(const weft_network *network,
                                  const weft_throughput_options *options,
                                  flow_method *const *methods, weft_throughput **throughput,
                                  weft_error *error);

/** Records a routing of all the traffic by its loads, and returns its congestion. */
double search_offer_routing(struct flow_search *search, const double *load,
                            const weft_info *method);

/** Records weights under which the traffic's lightest paths cost at least `cost`. */
void search_offer_cost(struct flow_search *search, const double *weights, double cost,
                       const weft_info *method);

/** The same, finding the cost by a search from every source. It first averages the weights. */
weft_status search_offer_weights(struct flow_search *search, double *weights,
                                 const weft_info *method, weft_error *error);

/** Tries the cuts round the vertices nearest to `root` under the weights. O(E log V + demands). */
void search_offer_balls(struct flow_search *search, const double *weights, uint32_t root);

/** Tries the cut between the vertices that are fewer hops from an arc's tail and those fewer from
 * its head. On a grid that is the cut across a side, found without coordinates. O(E + demands). */
void search_offer_divide(struct flow_search *search, uint32_t arc);

/** If some of the source's traffic has no path, records that and returns true. O(E). */
bool search_check_stranded(struct flow_search *search, uint32_t source);

/** Adds the blocks' loads up into `load`. */
void search_sum_blocks(struct flow_search *search);

/** The width of the interval, as a share of its upper end. */
double search_gap(const struct flow_search *search);

/** Reports progress. False if the bounds have met, time is up or the caller wants to stop. */
bool search_continues(struct flow_search *search, double fraction);

/** For work on threads that is to stop when search_continues() says so. */
weft_context search_context(struct flow_search *search);

/** Whether a search from every source is within the work allowed. O(E). */
bool search_affords_even_split(struct flow_search *search);

/** The most work of finding fewest hops from every source: about one unit an arc. */
static inline double pass_work(const struct flow_graph *graph)
{
    return graph->source_count * (graph->arc_count + 4.0 * graph->vertex_count);
}

#endif
