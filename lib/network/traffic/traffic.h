/* Traffic laid open, and the table of named patterns. formats/ reads files into the same form. */
#ifndef WEFT_NETWORK_TRAFFIC_TRAFFIC_H
#define WEFT_NETWORK_TRAFFIC_TRAFFIC_H

#include "network/network.h"

#include <weft/traffic.h>

struct demand {
    uint32_t source, destination; /* vertices, both working endpoints */
    double rate;                  /* positive */
};

typedef VECTOR(struct demand) demand_list;

/** A row of a matrix that gives its packets a length. */
struct sized_demand {
    struct demand demand; /* its rate counts flits, in the file's own unit */
    uint32_t flits;       /* 0 if the row gives none */
};

/** No packet is created later. A simulator counts parts of a cycle in 64 bits. */
#define LAST_CYCLE UINT64_C(100000000000000)

enum {
    MAX_TRACE_FLITS = 1 << 20
};

/** A row of a trace. */
struct timed_packet {
    uint64_t cycle;
    uint32_t source, destination; /* vertices, both working endpoints */
    uint32_t flits;               /* 0 if the file gives none */
    uint32_t row;                 /* its place in the file, from 0 */
};

struct weft_traffic {
    const weft_network *network;
    char *name;
    /* What every endpoint sends evenly to all the others, on top of what is listed. */
    double spread;
    /* In order of source and destination, each pair once, and scaled so that the most which one
     * endpoint sends to others is 1. What an endpoint sends to itself is listed too. */
    demand_list demands;
    bool has_hotspot;
    double matrix_peak; /* what a file's rates were divided by; 0 for a pattern */

    /* The rest is timing and order, which only a simulation sees. */
    double burst;                      /* the mean packets in a burst; 0 if there are no bursts */
    VECTOR(struct sized_demand) sized; /* in order of source; empty without a column of lengths */
    VECTOR(struct timed_packet) trace; /* in order of source, cycle and row */
    VECTOR(uint32_t) updates;          /* by edge of a graph: its destination's working owner */
};

/** What a permutation is made from. Endpoints go by number, the failed ones included, so that a
 * fault does not change where the others send. */
struct permutation {
    const weft_network *network;
    const weft_context *context;
    uint32_t count;
    uint32_t *destination; /* to be filled; it starts as the identity */
    pool *scratch;
};

typedef weft_status permuter(struct permutation *permutation, weft_error *error);

struct traffic_pattern {
    weft_info info;
    const char *aliases[2]; /* other usual names */
    double burst;
    /* A pattern with neither function is uniform. Where one does not apply, it gives
     * WEFT_UNSUPPORTED and the reason. `parameters` is what follows "NAME:", or "". */
    permuter *permute;
    weft_status (*fill)(weft_traffic *traffic, const char *parameters, weft_error *error);
};

permuter permute_transpose, permute_bit_complement, permute_bit_reversal, permute_shuffle,
    permute_tornado, permute_neighbour, permute_at_random, permute_longest_matching;
weft_status fill_hotspot(weft_traffic *traffic, const char *parameters, weft_error *error);

/** The pattern with this name or alias, in any letter case; or NULL. */
const struct traffic_pattern *traffic_pattern_find(const char *name);

/** Traffic with no demands yet. */
weft_traffic *traffic_create(const weft_network *network, const char *name);

weft_status traffic_fill(weft_traffic *traffic, const struct traffic_pattern *pattern,
                         const char *parameters, const weft_context *context, weft_error *error);

/** Appends a demand, or adds it to its pair's if a source's demands all come in a row. `latest` is
 * scratch by vertex, zeroed before the first. False if memory ran out. O(1). */
bool demands_add(demand_list *demands, struct demand demand, size_t *latest);

/** Deals a graph's updates in turn to the first `senders` working endpoints, and appends how many
 * each then has for each owner. False if memory ran out. O(V + updates). */
bool traffic_deal_updates(const weft_traffic *traffic, size_t senders, demand_list *demands);

/** Sorts the demands and the sized rows, adds up those of one pair and scales them. Returns the
 * divisor, which is 0 if no endpoint sends to another. */
double traffic_normalise(weft_traffic *traffic);

#endif
