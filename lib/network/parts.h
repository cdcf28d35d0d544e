/* What builder.c gathers and freeze.c turns into a network. */
#ifndef WEFT_NETWORK_PARTS_H
#define WEFT_NETWORK_PARTS_H

#include "network/builder.h"

/* Which ports are taken: a bit for each, in a word for each direction. */
struct port_use {
    uint64_t low[2];     /* ports below 64 */
    uint64_t (*high)[2]; /* each further 64 */
    uint32_t high_count, next_free;
};

struct network_builder {
    const weft_context *context;
    weft_network *network; /* holds the names and strings from the start */
    bool has_technology;   /* else freezing infers the network's */
    VECTOR(struct vertex) vertices;
    VECTOR(struct port_use) port_uses;
    uint64_t port_count; /* of all vertices, idle or not */
    VECTOR(struct channel) channels, failed_channels;
    VECTOR(struct cable) cables;
    name_table cable_keys; /* of builder_intern_cable() */
    VECTOR(struct model) models;
    VECTOR(struct vertex_array) arrays;
    VECTOR(int32_t) indices;
    VECTOR(struct position) positions;
    VECTOR(struct fabric_node) fabric_nodes;
    VECTOR(struct fabric_port) fabric_ports;
};

/** Numbers the endpoints and lists the addresses of a network whose channels are indexed. */
weft_status assign_addresses(weft_network *network, weft_error *error);

#endif
