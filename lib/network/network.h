/* The frozen network, laid open for the rest of the library. builder.h makes one. */
#ifndef WEFT_NETWORK_NETWORK_H
#define WEFT_NETWORK_NETWORK_H

#include "base/memory.h"
#include "base/names.h"

#include "base/owned.h"
#include <weft/network.h>

enum {
    MAX_PORT = 65534,
    DEFAULT_GBPS = 100,
};

/** A kind of cable. Figures that were not given are NAN, except for `gbps`. */
struct cable {
    const char *name;
    const char *medium; /* NULL if not given */
    double gbps;
    double latency_ns, length_m;
    double price, watts;
    double conversion_ns; /* to light and back: once for a channel, both ends together */
    double pj_per_bit;
    uint32_t lanes;   /* in each direction, sharing `gbps` evenly; 0 if not given */
    bool gbps_stated; /* else `gbps` is DEFAULT_GBPS */
};

/** A kind of vertex: what the members of an array have in common. */
struct model {
    uint32_t radix;      /* 0 if not given */
    double price, watts; /* NAN if not given */
    /* The names of ports 1 to named_ports, such as "plus[0]". */
    uint32_t named_ports;
    const char *const *port_names;
};

/** Vertices declared together. The name has no indices: pod[2].spine[5] is in "pod.spine". */
struct vertex_array {
    const char *name;
    uint32_t rank; /* indices of each member, those of enclosing copies first */
};

struct vertex {
    uint32_t endpoint; /* WEFT_NONE on a switch; service hosts come after all endpoints */
    uint32_t model;
    uint32_t array; /* WEFT_NONE if in none */
    uint32_t index; /* where its tuple starts in `indices` */
    uint16_t ports; /* the highest port number, declared or used */
    uint8_t kind;   /* a weft_kind */
    uint8_t role;   /* a weft_role */
    bool service;
    bool failed; /* then it has no channels, and counts nowhere */
};

struct channel {
    uint32_t from, to;
    uint32_t reverse; /* the channel back between the same two ports, or WEFT_NONE */
    uint32_t cable;
    uint16_t from_port, to_port;
    bool one_way; /* a cable of its own, not half of a two-way link */
};

/** A hint for drawing; NAN where none was given. */
struct position {
    double x, y;
};

/** What an InfiniBand fabric says of a vertex. */
struct fabric_node {
    uint64_t guid, system_guid;
    uint32_t vendor_id, device_id;
    const char *description;
};

/** A port with addresses of its own: port 0 of a switch, or a cabled port of a host. */
struct fabric_port {
    uint64_t guid;
    uint32_t vertex;
    uint16_t port;
    uint16_t lid; /* 0 if it has none */
    uint8_t lmc;
};

/** Something that tables route to. */
struct address {
    uint32_t vertex;
    uint32_t fabric_port; /* WEFT_NONE outside a fabric */
    uint16_t port;        /* the port it must arrive on, or 0 for any */
    uint8_t offset;       /* from the port's base LID */
    bool failed;
};

/** What a higher layer keeps with a network and with its damaged copies. `data` is a
 * g_atomic_rc_box, which `clear` empties when the last network lets go of it. */
struct attachment {
    void *data;
    GDestroyNotify clear;
};

struct weft_network {
    int further_holders; /* see network_hold() */
    const char *name;
    weft_counts counts;
    weft_technology technology;

    uint32_t vertex_count;
    struct vertex *vertices;
    name_table names; /* a name's number is its vertex */

    /* Working channels, in order of (from, from_port): out_first[v]..<out_first[v + 1] leave v. */
    uint32_t channel_count;
    struct channel *channels;
    uint32_t *out_first;
    /* in_channels[in_first[v]..<in_first[v + 1]] enter v, in order of port. */
    uint32_t *in_first, *in_channels;
    /* The channel that leaves port p of v is port_channels[port_first[v] + p]. */
    size_t *port_first;
    uint32_t *port_channels;
    struct channel *failed_channels; /* counts.failed_channels of them, in the same order */

    /* Addresses below endpoint_limit are the endpoints', failed ones too. */
    uint32_t endpoint_limit, address_count;
    struct address *addresses;

    uint32_t cable_count, model_count, array_count;
    struct cable *cables; /* cable 0 is the default */
    struct model *models; /* model 0 has no attributes */
    struct vertex_array *arrays;
    int32_t *indices;
    struct position *positions; /* by vertex; NULL if there are no hints */

    struct fabric_node *fabric_nodes; /* by vertex; NULL unless the network is a fabric */
    uint32_t fabric_port_count;
    struct fabric_port *fabric_ports; /* in order of (vertex, port) */

    struct attachment description; /* its source and arguments; see language/ */
    struct attachment routes;      /* its route blocks; see routing/program/program.h */
    struct attachment marks;       /* see marks.h */

    pool memory;
};

#define FOR_EACH_OUTPUT(channel, network, vertex)                                                  \
    for (uint32_t channel = (network)->out_first[vertex];                                          \
         (channel) < (network)->out_first[(vertex) + 1]; (channel)++)

static inline bool is_router(const weft_network *network, uint32_t vertex)
{
    return network->vertices[vertex].kind != WEFT_HOST && !network->vertices[vertex].failed;
}

/** A working host or node, and not a service host. */
static inline bool is_endpoint(const weft_network *network, uint32_t vertex)
{
    const struct vertex *v = &network->vertices[vertex];
    return v->kind != WEFT_SWITCH && !v->service && !v->failed;
}

static inline bool is_requester(const weft_network *network, uint32_t vertex)
{
    return is_endpoint(network, vertex) && network->vertices[vertex].role != WEFT_RESPONDER;
}

static inline bool is_responder(const weft_network *network, uint32_t vertex)
{
    return is_endpoint(network, vertex) && network->vertices[vertex].role != WEFT_REQUESTER;
}

static inline bool joins_routers(const weft_network *network, uint32_t channel)
{
    const struct channel *c = &network->channels[channel];
    return is_router(network, c->from) && is_router(network, c->to);
}

/** Whether the channel leaves the lower end of its link: true of one of two opposite channels. */
static inline bool leaves_lower_end(const struct channel *c)
{
    return c->from != c->to ? c->from < c->to : c->from_port <= c->to_port;
}

/** True of one channel of each cable. */
static inline bool stands_for_cable(const struct channel *channel)
{
    return channel->one_way || leaves_lower_end(channel);
}

static inline uint32_t out_degree(const weft_network *network, uint32_t vertex)
{
    return network->out_first[vertex + 1] - network->out_first[vertex];
}

static inline uint32_t in_degree(const weft_network *network, uint32_t vertex)
{
    return network->in_first[vertex + 1] - network->in_first[vertex];
}

/** The channels at a vertex, counted over its outputs and then its inputs. */
static inline uint32_t incident_count(const weft_network *network, uint32_t vertex)
{
    return out_degree(network, vertex) + in_degree(network, vertex);
}

static inline uint32_t incident_channel(const weft_network *network, uint32_t vertex,
                                        uint32_t index)
{
    uint32_t outputs = out_degree(network, vertex);
    return index < outputs ? network->out_first[vertex] + index
                           : network->in_channels[network->in_first[vertex] + index - outputs];
}

static inline uint32_t channel_other_end(const weft_network *network, uint32_t channel,
                                         uint32_t vertex)
{
    return network->channels[channel].from ^ network->channels[channel].to ^ vertex;
}

/** A working host, and not a service host, that has more than one way in or out. */
static inline bool has_several_ports(const weft_network *network, uint32_t vertex)
{
    return is_endpoint(network, vertex) && !is_router(network, vertex) &&
           (in_degree(network, vertex) > 1 || out_degree(network, vertex) > 1);
}

/** Whether hosts have an address on each port. They may then send from any port, whatever their
 * rows in a table say. */
static inline bool hosts_pick_ports(const weft_network *network)
{
    return network->fabric_nodes ||
           (network->address_count && network->addresses[network->address_count - 1].port);
}

static inline double channel_gbps(const weft_network *network, uint32_t channel)
{
    return network->cables[network->channels[channel].cable].gbps;
}

/** The channels as they were built: the working ones, then the failed ones. */
static inline uint32_t built_channel_count(const weft_network *network)
{
    return network->channel_count + network->counts.failed_channels;
}

static inline const struct channel *built_channel(const weft_network *network, uint32_t index)
{
    return index < network->channel_count
               ? &network->channels[index]
               : &network->failed_channels[index - network->channel_count];
}

/** The working channel that leaves a port, or WEFT_NONE. */
static inline uint32_t channel_from_port(const weft_network *network, uint32_t vertex,
                                         unsigned port)
{
    if (port > network->vertices[vertex].ports)
        return WEFT_NONE;
    return network->port_channels[network->port_first[vertex] + port];
}

/** The working channel that enters a port, or WEFT_NONE. O(log degree). */
uint32_t channel_into_port(const weft_network *network, uint32_t vertex, unsigned port);

/** For qsort(): by vertex, then port. */
int fabric_port_compare(const void *left, const void *right);

/** The place in `fabric_ports` of the first that is not before this one. O(log ports). */
uint32_t fabric_port_place(const weft_network *network, uint32_t vertex, unsigned port);

/** The index tuple of a vertex that is in an array. */
static inline const int32_t *vertex_index(const weft_network *network, uint32_t vertex)
{
    return network->indices + network->vertices[vertex].index;
}

/** "switch", "host" or "node". */
static inline const char *vertex_kind_name(weft_kind kind)
{
    return kind == WEFT_SWITCH ? "switch" : kind == WEFT_HOST ? "host" : "node";
}

/** Whether some working endpoint is only a requester, or only a responder. O(V). */
bool network_has_roles(const weft_network *network);

/** Whether every channel has a reverse. O(E). */
bool network_is_two_way(const weft_network *network);

/** The same network, which then takes one more weft_network_destroy() to free. Any thread may. */
weft_network *network_hold(const weft_network *network);

#endif
