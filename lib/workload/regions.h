/* The parts of a network that hold together, found from its links: servers, the endpoints below
 * each tier of switches, and its halves. Schedules keep their traffic inside them, and
 * their borders are the cuts that bounds try first. */
#ifndef WEFT_WORKLOAD_REGIONS_H
#define WEFT_WORKLOAD_REGIONS_H

#include "network/grid.h"

/** A partition of the vertices. A region goes by the number of its lowest vertex. */
struct region_layer {
    uint32_t *region;           /* by vertex */
    double *in_gbps, *out_gbps; /* by region: across its border */
};

enum {
    LAYER_VERTICES,   /* each alone */
    LAYER_SERVERS,    /* joined by the channels of endpoints that also have a slower one */
    LAYER_FIRST_TIER, /* endpoints and their switches; each further layer adds a tier */
    MOST_LAYERS = 16,
};

struct region_map {
    const weft_network *network;
    struct grid grid;
    /* The layers from `nested` on are halves: across each dimension of a grid, or by METIS. */
    uint32_t layer_count, nested;
    struct region_layer layers[MOST_LAYERS];
};

/** Borrows the network. About O(V + E) for each layer. */
weft_status region_map_find(const weft_network *network, struct region_map **regions,
                            weft_error *error);

void region_map_destroy(struct region_map *regions);
typedef struct region_map region_map;
G_DEFINE_AUTOPTR_CLEANUP_FUNC(region_map, region_map_destroy)

/** The layer of servers alone, by vertex. False if memory runs out. */
bool servers_find(const weft_network *network, uint32_t *server_of);

#endif
