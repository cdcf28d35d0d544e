#include "network/network.h"

#include "base/error.h"
#include "base/lookup.h"
#include "base/search.h"

#include <stdlib.h>

static void release(struct attachment *attachment)
{
    if (attachment->data)
        g_atomic_rc_box_release_full(attachment->data, attachment->clear);
}

weft_network *network_hold(const weft_network *network)
{
    g_atomic_int_inc(&((weft_network *)network)->further_holders);
    return (weft_network *)network;
}

void weft_network_destroy(weft_network *network)
{
    if (!network || g_atomic_int_add(&network->further_holders, -1) > 0)
        return;
    release(&network->marks);
    release(&network->routes);
    release(&network->description);
    names_clear(&network->names);
    pool_clear(&network->memory);
    g_free(network);
}

const char *weft_network_name(const weft_network *network)
{
    return network->name;
}

const weft_counts *weft_network_counts(const weft_network *network)
{
    return &network->counts;
}

weft_channel weft_network_channel(const weft_network *network, uint32_t index)
{
    const struct channel *c = &network->channels[index];
    return (weft_channel){c->from, c->to, c->from_port, c->to_port, channel_gbps(network, index)};
}

const char *weft_vertex_name(const weft_network *network, uint32_t vertex)
{
    return names_at(&network->names, vertex);
}

weft_info weft_role_info(size_t index)
{
    static const weft_info roles[] = {
        [WEFT_BOTH_ROLES] = {"both", "Sends requests, and answers those of others"},
        [WEFT_REQUESTER] = {"requester", "Sends requests, and takes their replies"},
        [WEFT_RESPONDER] = {"responder", "Answers each request with a reply"},
    };
    return index < G_N_ELEMENTS(roles) ? roles[index] : (weft_info){0};
}

weft_role weft_vertex_role(const weft_network *network, uint32_t vertex)
{
    return network->vertices[vertex].role;
}

bool network_has_roles(const weft_network *network)
{
    for (uint32_t v = 0; v < network->vertex_count; v++) {
        if (is_requester(network, v) != is_responder(network, v))
            return true;
    }
    return false;
}

weft_kind weft_vertex_kind(const weft_network *network, uint32_t vertex)
{
    return network->vertices[vertex].kind;
}

uint32_t weft_vertex_endpoint(const weft_network *network, uint32_t vertex)
{
    return network->vertices[vertex].endpoint;
}

uint32_t weft_endpoint_vertex(const weft_network *network, uint32_t endpoint)
{
    if (endpoint >= network->endpoint_limit)
        return WEFT_NONE;
    uint32_t vertex = network->addresses[endpoint].vertex;
    return network->vertices[vertex].failed ? WEFT_NONE : vertex;
}

struct input_key {
    const struct channel *channels;
    unsigned port;
};

static int compare_input(const void *key, const void *channel)
{
    const struct input_key *input = key;
    return (int)input->port - (int)input->channels[*(const uint32_t *)channel].to_port;
}

uint32_t channel_into_port(const weft_network *network, uint32_t vertex, unsigned port)
{
    uint32_t first = network->in_first[vertex], count = network->in_first[vertex + 1] - first;
    const uint32_t *found =
        bsearch(&(struct input_key){network->channels, port}, network->in_channels + first, count,
                sizeof *found, compare_input);
    return found ? *found : WEFT_NONE;
}

int fabric_port_compare(const void *left, const void *right)
{
    const struct fabric_port *a = left, *b = right;
    ORDER_BY(a->vertex, b->vertex);
    return THREE_WAY(a->port, b->port);
}

uint32_t fabric_port_place(const weft_network *network, uint32_t vertex, unsigned port)
{
    struct fabric_port key = {.vertex = vertex, .port = port};
    return lower_bound(&key, network->fabric_ports, network->fabric_port_count, sizeof key,
                       fabric_port_compare);
}

bool network_is_two_way(const weft_network *network)
{
    for (uint32_t c = 0; c < network->channel_count; c++) {
        if (network->channels[c].reverse == WEFT_NONE)
            return false;
    }
    return true;
}

/* People type n[3, 4] for n[3,4]. */
static uint32_t find_without_spaces(const weft_network *network, const char *name)
{
    g_auto(GStrv) parts = g_strsplit(name, " ", -1);
    g_autofree char *joined = g_strjoinv("", parts);
    return names_find(&network->names, joined);
}

/* Where vertices are named by numbers, a number that names none is a slip, not an endpoint. */
static uint32_t find_by_number(const weft_network *network, const char *name)
{
    guint64 number, other;
    if (!network->endpoint_limit ||
        !g_ascii_string_to_unsigned(name, 10, 0, network->endpoint_limit - 1, &number, NULL))
        return WEFT_NONE;
    uint32_t vertex = network->addresses[number].vertex;
    bool numeric = g_ascii_string_to_unsigned(weft_vertex_name(network, vertex), 10, 0, G_MAXUINT64,
                                              &other, NULL);
    return numeric ? WEFT_NONE : vertex;
}

static uint32_t find_by_guid(const weft_network *network, const char *name)
{
    guint64 guid;
    if (!network->fabric_nodes || g_ascii_strncasecmp(name, "0x", 2) != 0 ||
        !g_ascii_string_to_unsigned(name + 2, 16, 0, G_MAXUINT64, &guid, NULL))
        return WEFT_NONE;
    for (uint32_t v = 0; v < network->vertex_count; v++) {
        if (network->fabric_nodes[v].guid == guid)
            return v;
    }
    for (uint32_t p = 0; p < network->fabric_port_count; p++) {
        if (network->fabric_ports[p].guid == guid)
            return network->fabric_ports[p].vertex;
    }
    return WEFT_NONE;
}

static weft_status no_such_vertex(const weft_network *network, const char *name, weft_error *error)
{
    struct suggestion nearest = {.word = name};
    for (uint32_t v = 0; v < network->vertex_count; v++)
        suggestion_offer(&nearest, weft_vertex_name(network, v));
    if (nearest.best)
        return weft_fail(error, WEFT_INVALID, "%s has no vertex '%s'" REMEDY "did you mean '%s'?",
                         network->name, name, nearest.best);
    return weft_fail(error, WEFT_INVALID, "%s has no vertex '%s'; its first is named '%s'",
                     network->name, name, weft_vertex_name(network, 0));
}

weft_status weft_vertex_find(const weft_network *network, const char *name, uint32_t *vertex,
                             weft_error *error)
{
    *vertex = names_find(&network->names, name);
    if (*vertex == WEFT_NONE)
        *vertex = find_without_spaces(network, name);
    if (*vertex == WEFT_NONE)
        *vertex = find_by_number(network, name);
    if (*vertex == WEFT_NONE)
        *vertex = find_by_guid(network, name);
    if (*vertex != WEFT_NONE)
        return WEFT_OK;
    return error ? no_such_vertex(network, name, error) : WEFT_INVALID;
}
