#include "tests/simulator/protocol_checker.h"

#include <glib.h>

enum {
    CLASSES = 8,
    MOST_CHOICES = 16,
};

/* What a vertex has besides its channels. A node's two links have a class for each kind. */
enum part {
    INJECTION,
    EJECTION = INJECTION + 2,
    RESPONDER = EJECTION + 2,
    PARTS,
};

struct checker {
    const weft_network *network;
    const weft_table *table;
    uint32_t channels, count;
    bool *waits; /* by holder, then what it waits for */
    unsigned vcs;
    /* The message in hand. */
    uint32_t destination;
    unsigned offset;
    bool is_request, lost;
};

static uint32_t part_of(const struct checker *c, uint32_t vertex, unsigned part)
{
    return c->channels * CLASSES + vertex * PARTS + part;
}

static bool *wait_of(const struct checker *c, uint32_t held, uint32_t next)
{
    return &c->waits[(size_t)held * c->count + next];
}

static void add_wait(struct checker *c, uint32_t held, uint32_t next)
{
    if (held != WEFT_NONE)
        *wait_of(c, held, next) = true;
}

static uint32_t channel_at(const struct checker *c, uint32_t vertex, unsigned port)
{
    for (uint32_t i = 0; i < c->channels; i++) {
        weft_channel channel = weft_network_channel(c->network, i);
        if (channel.from == vertex && channel.from_port == port)
            return i;
    }
    return WEFT_NONE;
}

static void arrive(struct checker *c, uint32_t held)
{
    if (weft_vertex_kind(c->network, c->destination) == WEFT_NODE) {
        uint32_t link = part_of(c, c->destination, EJECTION + (c->offset > 0));
        add_wait(c, held, link);
        held = link;
    }
    if (c->is_request)
        add_wait(c, held, part_of(c, c->destination, RESPONDER));
}

static void walk(struct checker *c, uint32_t held, uint32_t vertex, unsigned port, unsigned vc)
{
    if (vertex == c->destination) {
        arrive(c, held);
        return;
    }
    weft_choice ways[MOST_CHOICES];
    size_t count =
        weft_table_lookup(c->table, vertex, port, vc,
                          weft_vertex_endpoint(c->network, c->destination), ways, MOST_CHOICES);
    g_assert_cmpuint(count, <=, MOST_CHOICES);
    c->lost |= !count;
    for (size_t i = 0; i < count; i++) {
        uint32_t number = channel_at(c, vertex, ways[i].port), class = ways[i].vc + c->offset;
        g_assert_cmpuint(number, !=, WEFT_NONE);
        g_assert_cmpuint(class, <, CLASSES);
        weft_channel channel = weft_network_channel(c->network, number);
        c->vcs = MAX(c->vcs, class + 1);
        add_wait(c, held, number * CLASSES + class);
        walk(c, number * CLASSES + class, channel.to, channel.to_port, ways[i].vc);
    }
}

static void send_message(struct checker *c, uint32_t source, bool is_request, unsigned offset)
{
    uint32_t held = is_request ? WEFT_NONE : part_of(c, source, RESPONDER);
    c->is_request = is_request;
    c->offset = offset;
    if (weft_vertex_kind(c->network, source) == WEFT_NODE) {
        uint32_t link = part_of(c, source, INJECTION + (offset > 0));
        add_wait(c, held, link);
        held = link;
    }
    walk(c, held, source, 0, 0);
}

/* Removes whatever waits for nothing that is left, until nothing changes. */
static bool is_acyclic(const struct checker *c)
{
    g_autofree uint32_t *degrees = g_new0(uint32_t, c->count);
    g_autofree uint32_t *removed = g_new(uint32_t, c->count);
    uint32_t count = 0;
    for (uint32_t held = 0; held < c->count; held++) {
        for (uint32_t next = 0; next < c->count; next++)
            degrees[held] += *wait_of(c, held, next);
        if (!degrees[held])
            removed[count++] = held;
    }
    for (uint32_t i = 0; i < count; i++) {
        for (uint32_t held = 0; held < c->count; held++) {
            if (*wait_of(c, held, removed[i]) && !--degrees[held])
                removed[count++] = held;
        }
    }
    return count == c->count;
}

static bool waits_through(const struct checker *c, uint32_t held, uint32_t vertex, uint32_t next,
                          unsigned offset)
{
    uint32_t responder = part_of(c, vertex, RESPONDER);
    if (weft_vertex_kind(c->network, vertex) != WEFT_NODE)
        return *wait_of(c, held, responder) && *wait_of(c, responder, next);
    uint32_t in = part_of(c, vertex, EJECTION), out = part_of(c, vertex, INJECTION + (offset > 0));
    return *wait_of(c, held, in) && *wait_of(c, in, responder) && *wait_of(c, responder, out) &&
           *wait_of(c, out, next);
}

static bool has_cycle(const struct checker *c, const weft_wait *cycle, size_t length,
                      unsigned offset)
{
    bool all = length;
    for (size_t i = 0; i < length; i++) {
        weft_hop hop = cycle[i].hop, wanted = cycle[(i + 1) % length].hop;
        uint32_t held = hop.channel * CLASSES + hop.vc, next = wanted.channel * CLASSES + wanted.vc;
        uint32_t end = weft_network_channel(c->network, hop.channel).to;
        all &= cycle[i].at_endpoint
                   ? cycle[i].destination == end && waits_through(c, held, end, next, offset)
                   : *wait_of(c, held, next);
        weft_role forbidden = cycle[i].message == WEFT_REQUEST ? WEFT_RESPONDER : WEFT_REQUESTER;
        all &= weft_vertex_role(c->network, cycle[i].source) != forbidden;
    }
    return all;
}

static bool asks(const weft_network *network, uint32_t from, uint32_t to)
{
    return from != to && weft_vertex_role(network, from) != WEFT_RESPONDER &&
           weft_vertex_role(network, to) != WEFT_REQUESTER;
}

struct protocol_check check_protocol(const weft_network *network, const weft_table *table,
                                     unsigned offset, const weft_wait *cycle, size_t length)
{
    const weft_counts *counts = weft_network_counts(network);
    struct checker c = {network, table, counts->channels,
                        counts->channels * CLASSES + counts->vertices * PARTS};
    size_t cells = (size_t)c.count * c.count;
    g_autofree bool *waits = g_new0(bool, cells);
    c.waits = waits;
    struct protocol_check result = {0};
    for (uint32_t pair = 0; pair < counts->endpoints * counts->endpoints; pair++) {
        uint32_t source = weft_endpoint_vertex(network, pair / counts->endpoints);
        c.destination = weft_endpoint_vertex(network, pair % counts->endpoints);
        c.lost = false;
        bool request = asks(network, source, c.destination);
        bool reply = asks(network, c.destination, source);
        if (request)
            send_message(&c, source, true, 0);
        if (reply)
            send_message(&c, source, false, offset);
        result.pairs += request || reply;
        result.lost += c.lost;
    }
    result.acyclic = is_acyclic(&c);
    result.vcs = c.vcs;
    result.has_cycle_given = has_cycle(&c, cycle, length, offset);
    return result;
}
