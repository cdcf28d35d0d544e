/* A 2-D mesh of nodes, as the path schemes see it. */
#ifndef WEFT_MULTICAST_SCHEMES_MESH_H
#define WEFT_MULTICAST_SCHEMES_MESH_H

#include "network/grid.h"

/** x is the first index. Both count from 0. */
struct mesh_point {
    int32_t x, y;
};

struct mesh {
    const weft_network *network;
    struct grid grid;
    int32_t width, height;
    uint32_t *vertices; /* [y][x], failed ones too */
};

/** WEFT_UNSUPPORTED, in a message about `scheme`, unless the network is a two-way 2-D grid of
 * nodes. Its sides may wrap round. O(V + E). */
weft_status mesh_recognise(const weft_network *network, const char *scheme, pool *owner,
                           struct mesh *mesh, weft_error *error);

static inline uint32_t mesh_vertex(const struct mesh *mesh, struct mesh_point at)
{
    return mesh->vertices[(size_t)at.y * mesh->width + at.x];
}

static inline struct mesh_point mesh_point(const struct mesh *mesh, uint32_t vertex)
{
    return (struct mesh_point){(int32_t)grid_coordinate(&mesh->grid, mesh->network, vertex, 0),
                               (int32_t)grid_coordinate(&mesh->grid, mesh->network, vertex, 1)};
}

/** The first working channel from one vertex to another, or WEFT_NONE. */
static inline uint32_t mesh_channel(const struct mesh *mesh, uint32_t from, uint32_t to)
{
    FOR_EACH_OUTPUT (channel, mesh->network, from) {
        if (mesh->network->channels[channel].to == to)
            return channel;
    }
    return WEFT_NONE;
}

#endif
