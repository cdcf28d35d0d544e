/* The few endpoints, if any, that hold the throughput of uniform traffic down for all the rest. */
#ifndef WEFT_ANALYSIS_DIAGNOSIS_LIMITERS_H
#define WEFT_ANALYSIS_DIAGNOSIS_LIMITERS_H

#include "routing/loads.h"

#include <weft/throughput.h>

enum {
    MOST_LIMITERS = 100
};

/** At most a tenth of the endpoints, without whose traffic the rest get at least a quarter more. */
struct limiters {
    uint32_t count; /* 0 if none were found, and then the rest means nothing */
    uint32_t vertices[MOST_LIMITERS];
    double others_gbps;
    bool exact; /* else `others_gbps` is a lower bound */
};

/** On a table, whose `loads` are of uniform traffic. O(E) if no few endpoints are behind its
 * busiest channel, and else a walk of those endpoints' routes. */
weft_status limiters_of_table(const weft_table *table, const weft_loads *loads,
                              const weft_context *context, struct limiters *found,
                              weft_error *error);

/** Under the best routing, where `bounds` are of uniform traffic. O(E) if no few endpoints are
 * behind its bottleneck, and else up to two further searches for bounds. */
weft_status limiters_of_network(const weft_network *network, const weft_throughput *bounds,
                                const weft_context *context, struct limiters *found,
                                weft_error *error);

#endif
