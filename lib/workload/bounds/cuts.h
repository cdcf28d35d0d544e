/* The least time of one collective, from the data that must cross a cut. */
#ifndef WEFT_WORKLOAD_BOUNDS_CUTS_H
#define WEFT_WORKLOAD_BOUNDS_CUTS_H

#include "workload/bound.h"

/** A cut and the time that it forces. */
struct forcing_cut {
    double seconds;
    /* A region's border, of which `cut` has only the direction, bandwidth and bytes until
     * cut_describe(). For any other cut `layer` is NULL, and `cut` is complete. */
    const struct region_layer *layer;
    uint32_t region;
    struct bound_cut cut;
};

/** What the bounds of one job's tasks share. */
struct cut_search {
    const struct region_map *regions;
    const weft_context *context;
    const uint32_t *ranks; /* the job's vertices */
    uint32_t rank_count;
    bool *relays;     /* by vertex: a router or a rank, either of which may pass data on */
    uint32_t *counts; /* scratch by region, all 0 between uses */
};

bool cut_search_init(struct cut_search *search, const struct region_map *regions,
                     const uint32_t *ranks, uint32_t rank_count, const weft_context *context,
                     pool *owner);

static inline double seconds_to_send(double bytes, double gbps)
{
    return bytes > 0 ? bytes * 8 / (gbps * 1e9) : 0;
}

/** Replaces `best` if these bytes take longer across a region's border, starting at this time. */
void cut_offer_border(const struct region_layer *layer, uint32_t region, bool inward, double bytes,
                      double start_seconds, struct forcing_cut *best);

/** Is told what must cross the border of a region of a layer. */
typedef void border_visitor(void *data, uint32_t layer, uint32_t region, bool inward, double bytes);

/** Visits both directions of each region that has members. O(members * layers). */
void cut_visit_borders(const struct cut_search *search, const struct collective_call *call,
                       border_visitor *visit, void *data);

/** Completes a border's `cut`. O(E + ranks). */
void cut_describe(const struct cut_search *search, struct forcing_cut *forcing);

struct collective_limits {
    struct forcing_cut forcing;
    bool tightest;
    double endpoint_sum_seconds;
};

weft_status cut_search_collective(const struct cut_search *search,
                                  const struct collective_call *call,
                                  struct collective_limits *limits, weft_error *error);

#endif
