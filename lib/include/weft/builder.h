/* Making a network in memory, and reading any network back in the same terms.
 *
 *     weft_builder_create(NULL, &builder, &error);
 *     weft_builder_add_vertex(builder, &(weft_vertex){"a", WEFT_NODE}, &a, &error);
 *     weft_builder_add_vertex(builder, &(weft_vertex){"b", WEFT_NODE}, &b, &error);
 *     weft_builder_add_link(builder, &(weft_link){a, b}, &error);
 *     weft_builder_finish(builder, &network, &error);
 *     weft_builder_destroy(builder);
 *
 * The builder copies what it is given. Every text must be UTF-8, without control characters. A
 * vertex or link that is refused as bad input leaves the builder as it was. */
#ifndef WEFT_BUILDER_H
#define WEFT_BUILDER_H

#include <math.h>
#include <weft/network.h>

typedef struct weft_builder weft_builder;

typedef struct weft_builder_options {
    const weft_context *context;
    /** What weft_network_name() will give. NULL is "network". */
    const char *name;
    /** One of weft_technology_info(). NULL goes by the lengths of the cables. */
    const char *technology;
} weft_builder_options;

#define WEFT_BUILDER_OPTIONS_INIT                                                                  \
    {                                                                                              \
        .context = NULL                                                                            \
    }

/** Everything after `kind` may be left zero. */
typedef struct weft_vertex {
    const char *name;
    weft_kind kind;
    /** A host that is routed to but is no endpoint, such as a management server. */
    bool service;
    /** Then none of its links work. */
    bool failed;
    /** The array that it belongs to, or NULL, and its `rank` indices there. Routers that fill one
     * array and are linked as a mesh or torus are analysed and drawn as one. Vertices of different
     * ranks are in different arrays. */
    const char *array;
    uint32_t rank;
    const int32_t *indices;
    /** Where to draw it. */
    bool has_position;
    double x, y;
    /** Only an endpoint can have one role alone. */
    weft_role role;
} weft_vertex;

/** A figure that is not given, which differs from 0. */
#define WEFT_NOT_GIVEN (-(double)INFINITY)

/** Start from WEFT_CABLE_INIT. A figure that is given must be finite and not negative. */
typedef struct weft_cable {
    const char *name;   /**< NULL names it by its bandwidth. */
    const char *medium; /**< Such as "copper", or NULL. */
    double gbps;        /**< In each direction. 100 if not given. */
    double length_m;
    double latency_ns; /**< 5 for each metre if not given. */
    double price, watts;
    double conversion_ns; /**< To light and back, both ends together. */
    double pj_per_bit;
    uint32_t lanes; /**< They share `gbps` evenly. 0 if not given. */
} weft_cable;

#define WEFT_CABLE_INIT                                                                            \
    {                                                                                              \
        NULL, NULL, WEFT_NOT_GIVEN, WEFT_NOT_GIVEN, WEFT_NOT_GIVEN, WEFT_NOT_GIVEN,                \
            WEFT_NOT_GIVEN, WEFT_NOT_GIVEN, WEFT_NOT_GIVEN, 0                                      \
    }

/** Everything after `to` may be left zero. */
typedef struct weft_link {
    uint32_t from, to;
    /** From 1. With 0, the link takes a port above all that any link names at that vertex. */
    uint32_t from_port, to_port;
    bool one_way;
    const weft_cable *cable; /**< NULL gives no figures. */
} weft_link;

/** The context is copied, but what it points to must outlive the builder. */
WEFT_API weft_status weft_builder_create(const weft_builder_options *options,
                                         weft_builder **builder, weft_error *error);
WEFT_API void weft_builder_destroy(weft_builder *builder);

/** Vertices are numbered from 0 in the order in which they are added, and so are the endpoints
 * among them. `number` may be NULL. O(1). */
WEFT_API weft_status weft_builder_add_vertex(weft_builder *builder, const weft_vertex *vertex,
                                             uint32_t *number, weft_error *error);

/** The vertex with exactly this name, or WEFT_NONE. O(1). */
WEFT_API uint32_t weft_builder_find(const weft_builder *builder, const char *name);

/** A link that is added twice is two parallel links. O(1). */
WEFT_API weft_status weft_builder_add_link(weft_builder *builder, const weft_link *link,
                                           weft_error *error);

/** Makes the network, or fails if two links take the same direction of a port. Either way, the
 * builder can then only be destroyed. O(V + E). */
WEFT_API weft_status weft_builder_finish(weft_builder *builder, weft_network **network,
                                         weft_error *error);

/** Like strcmp(), in the order in which the vertices of an edge list are numbered: names that start
 * with a digit come first, and n2 comes before n10. */
WEFT_API int weft_compare_names(const char *a, const char *b);

/** Vertex `index`, below the count `vertices`. Its texts and indices are the network's. */
WEFT_API weft_vertex weft_network_vertex(const weft_network *network, uint32_t index);

/** The figures that were given for a channel's cable. Its texts are the network's. */
WEFT_API weft_cable weft_channel_cable(const weft_network *network, uint32_t channel);

/** The channel back between the same two ports, or WEFT_NONE. */
WEFT_API uint32_t weft_channel_reverse(const weft_network *network, uint32_t channel);

/** Whether it is a link by itself, and not half of a two-way link. */
WEFT_API bool weft_channel_is_one_way(const weft_network *network, uint32_t channel);

#endif
