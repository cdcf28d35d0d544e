/* Every source of networks fills a builder, then freezes it. The builder copies what it is given.
 * Its errors name vertices and ports; the source adds the place in its file. */
#ifndef WEFT_NETWORK_BUILDER_H
#define WEFT_NETWORK_BUILDER_H

#include "network/network.h"

#include <math.h>

#define CABLE_INIT                                                                                 \
    {                                                                                              \
        .name = "default", .gbps = DEFAULT_GBPS, .latency_ns = NAN, .length_m = NAN, .price = NAN, \
        .watts = NAN, .conversion_ns = NAN, .pj_per_bit = NAN                                      \
    }

#define MODEL_INIT                                                                                 \
    {                                                                                              \
        .price = NAN, .watts = NAN                                                                 \
    }

typedef struct network_builder network_builder;

struct vertex_spec {
    const char *name;
    weft_kind kind;
    bool service, failed;
    uint32_t model;
    /* Ports 1 to `ports` exist whether or not they are connected. */
    uint32_t ports;
    /* The vertex's tuple in `array`; NULL if it is in none. */
    const int32_t *index;
    uint32_t array;
    const struct position *position;  /* optional */
    const struct fabric_node *fabric; /* on every vertex or on none */
    weft_role role;
};

struct link_spec {
    uint32_t from, to;
    /* 0 takes the vertex's next undeclared port that is free in both directions. */
    uint32_t from_port, to_port;
    uint32_t cable;
    bool one_way;
    /* Also implied by a failed vertex at either end. */
    bool failed;
};

/** Starts with cable 0 and model 0, the defaults. `context` must outlive the builder. */
network_builder *builder_create(const char *name, const weft_context *context);
void builder_destroy(network_builder *builder);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(network_builder, builder_destroy)

/** Each of these gives the new thing's number. Equal cables and models are not merged. */
weft_status builder_add_cable(network_builder *builder, const struct cable *cable, uint32_t *number,
                              weft_error *error);
weft_status builder_add_model(network_builder *builder, const struct model *model, uint32_t *number,
                              weft_error *error);
weft_status builder_add_array(network_builder *builder, const struct vertex_array *array,
                              uint32_t *number, weft_error *error);

/** Adds a cable unless an equal one was added so. A source uses this or builder_add_cable(). */
weft_status builder_intern_cable(network_builder *builder, const struct cable *cable,
                                 uint32_t *number, weft_error *error);

/** Endpoints are numbered in the order in which they are added. `number` may be NULL. */
weft_status builder_add_vertex(network_builder *builder, const struct vertex_spec *spec,
                               uint32_t *number, weft_error *error);

/** Refuses all that builder_add_vertex() would, but for a name that is taken. */
weft_status builder_check_vertex(const network_builder *builder, const struct vertex_spec *spec,
                                 weft_error *error);

/** WEFT_LIMIT if `more` ports would be too many. Vertices declare their ports long before links use
 * them, so this refuses most networks with too many channels at once. */
weft_status builder_check_ports(const network_builder *builder, uint64_t more, weft_error *error);

/** Fails if a direction of a port is taken, or a port is beyond its vertex's radix. */
weft_status builder_add_link(network_builder *builder, const struct link_spec *spec,
                             weft_error *error);

weft_status builder_add_fabric_port(network_builder *builder, const struct fabric_port *port,
                                    weft_error *error);

/** The vertex with this name, or WEFT_NONE. */
uint32_t builder_find(const network_builder *builder, const char *name);
uint32_t builder_vertex_count(const network_builder *builder);
struct model builder_model(const network_builder *builder, uint32_t number);

/** Makes the network, after which the builder can only be destroyed. The source may then set the
 * network's attachments. O(V + E). */
weft_status builder_freeze(network_builder *builder, weft_network **network, weft_error *error);

/** Adds everything in `network`, attachments too, to an empty builder. Vertices and channels whose
 * flag is set become failed, besides those that already are. */
weft_status builder_add_network(network_builder *builder, const weft_network *network,
                                const bool *fail_vertex, const bool *fail_channel,
                                weft_error *error);

/** Adds to an empty builder some working vertices and their working channels, none of which may
 * lead elsewhere. What a fabric says of them is left out. */
weft_status builder_add_part(network_builder *builder, const weft_network *network,
                             const uint32_t *members, uint32_t count, weft_error *error);

/** Lets `copy` use the description and routes of `original`. */
void network_share_attachments(weft_network *copy, const weft_network *original);

#endif
