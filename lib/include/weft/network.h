/* A network: vertices joined by one-way channels. It never changes once made, so any number of
 * threads may read it. */
#ifndef WEFT_NETWORK_H
#define WEFT_NETWORK_H

#include <weft/base.h>

typedef struct weft_network weft_network;

typedef enum weft_kind {
    WEFT_SWITCH, /**< Forwards. */
    WEFT_HOST,   /**< Sends and receives. */
    WEFT_NODE,   /**< Does both. */
} weft_kind;

/** An endpoint's part in a protocol of requests and replies; see protocol.h. */
typedef enum weft_role {
    WEFT_BOTH_ROLES,
    WEFT_REQUESTER,
    WEFT_RESPONDER,
} weft_role;

/** What a network is made of, which decides the defaults of its routers and costs. */
typedef enum weft_technology {
    WEFT_IDEAL,
    WEFT_CHIP,
    WEFT_CLUSTER,
} weft_technology;

typedef struct weft_channel {
    uint32_t from, to;
    uint32_t from_port, to_port;
    double gbps;
} weft_channel;

/** What a network has. Only `vertices` counts what has failed. */
typedef struct weft_counts {
    uint32_t vertices;
    uint32_t switches, hosts, nodes; /**< `hosts` leaves out the service hosts. */
    uint32_t service_hosts;
    uint32_t routers;   /**< Switches and nodes. */
    uint32_t endpoints; /**< Hosts and nodes. */
    uint32_t channels;
    uint32_t router_channels; /**< Those between two routers. */
    uint32_t radix;           /**< The most connected ports on one router, port 0 aside. */
    uint32_t failed_vertices, failed_channels;
    uint32_t failed_endpoints; /**< The hosts and nodes among `failed_vertices`. */
} weft_counts;

WEFT_API void weft_network_destroy(weft_network *network);

/** The call or the file's name that the network came from. */
WEFT_API const char *weft_network_name(const weft_network *network);

WEFT_API const weft_counts *weft_network_counts(const weft_network *network);

/** The one stated in the open options or the description. Otherwise a fabric dump or any cable of
 * 10 cm or more makes a cluster, any shorter length a chip, and no length at all an ideal network.
 */
WEFT_API weft_technology weft_network_technology(const weft_network *network);

/** Indexed by weft_technology. */
WEFT_API weft_info weft_technology_info(size_t index);

/** Channel `index`, below the count `channels`. They are in order of vertex, then port. */
WEFT_API weft_channel weft_network_channel(const weft_network *network, uint32_t index);

/** Finds the vertex with this name or, failing that, this endpoint number or GUID. */
WEFT_API weft_status weft_vertex_find(const weft_network *network, const char *name,
                                      uint32_t *vertex, weft_error *error);

WEFT_API const char *weft_vertex_name(const weft_network *network, uint32_t vertex);
WEFT_API weft_kind weft_vertex_kind(const weft_network *network, uint32_t vertex);
WEFT_API weft_role weft_vertex_role(const weft_network *network, uint32_t vertex);

/** Indexed by weft_role. */
WEFT_API weft_info weft_role_info(size_t index);

/** The vertex's endpoint number, or WEFT_NONE for a switch. Service hosts are numbered last. */
WEFT_API uint32_t weft_vertex_endpoint(const weft_network *network, uint32_t vertex);

/** The vertex of an endpoint or service host; WEFT_NONE if there is none or it has failed. */
WEFT_API uint32_t weft_endpoint_vertex(const weft_network *network, uint32_t endpoint);

typedef struct weft_fault_options {
    const weft_context *context;
    /** Vertices, and links as VERTEX:PORT. Ends with NULL. */
    const char *const *names;
    /** How many router-to-router links fail at random: a count, "15", or a share, "1%". */
    const char *random_links;
} weft_fault_options;

#define WEFT_FAULT_OPTIONS_INIT                                                                    \
    {                                                                                              \
        .context = NULL                                                                            \
    }

/** Copies a network with some of it failed. Vertices, endpoints and ports keep their numbers.
 * A host or node that is left with no working link fails too, and a warning names it. O(V + E). */
WEFT_API weft_status weft_network_fail(const weft_network *network,
                                       const weft_fault_options *options, weft_network **damaged,
                                       weft_error *error);

/** Copies a network, with a further address for each port of every host that has several. Tables
 * for the copy have a route to each port, so that a simulation can load them all. Sets `addressed`
 * to NULL if no host has several ports, if they have addresses already, as in a fabric, or if the
 * network's description has routes of its own, which then choose the ports. O(V + E). */
WEFT_API weft_status weft_network_address_ports(const weft_network *network,
                                                weft_network **addressed, weft_error *error);

typedef struct weft_fabric_options {
    const weft_context *context;
} weft_fabric_options;

#define WEFT_FABRIC_OPTIONS_INIT                                                                   \
    {                                                                                              \
        .context = NULL                                                                            \
    }

/** Copies a network as an InfiniBand fabric, in which every switch and every cabled port of a host
 * has a GUID and a LID. GUIDs rise with endpoint numbers, a host port's is its host's plus the port
 * number, and LIDs are counted out from 1 in GUID order. A network that is a fabric already keeps
 * its own, and gets LIDs only where they are missing or clash. Vertices, endpoints and ports keep
 * their numbers. Nodes, one-way links, more than 254 ports on a vertex and more than 49,151 LIDs
 * are WEFT_UNSUPPORTED. O(V log V + E). */
WEFT_API weft_status weft_network_as_fabric(const weft_network *network,
                                            const weft_fabric_options *options,
                                            weft_network **fabric, weft_error *error);

#endif
