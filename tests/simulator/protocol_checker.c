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
    const weft_table *table; /* without any detours */
    const weft_detours *detours;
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

static bool is_host(const struct checker *c, uint32_t vertex)
{
    return weft_vertex_kind(c->network, vertex) == WEFT_HOST;
}

/** A message on its way. */
struct place {
    uint32_t held, vertex;
    unsigned port, vc;
    uint32_t goal;   /* an endpoint's vertex: the destination, or the one that was drawn */
    unsigned raised; /* what the leg adds to the table's classes */
    bool on_first_leg;
};

static uint32_t router_of(const struct checker *c, uint32_t endpoint)
{
    return is_host(c, endpoint) ? weft_network_channel(c->network, channel_at(c, endpoint, 1)).to
                                : endpoint;
}

/* A leg starts as if the router's own endpoint had sent it, or else its first host. */
static struct place start_leg(const struct checker *c, uint32_t held, uint32_t router,
                              uint32_t goal, unsigned raised)
{
    struct place at = {held, router, UINT_MAX, 0, goal, raised};
    for (uint32_t i = 0; i < c->channels; i++) {
        weft_channel channel = weft_network_channel(c->network, i);
        if (channel.to == router && is_host(c, channel.from))
            at.port = MIN(at.port, channel.to_port);
    }
    if (weft_vertex_kind(c->network, router) == WEFT_NODE)
        at.port = 0;
    return at;
}

static void walk(struct checker *c, struct place at)
{
    if (at.on_first_leg && at.vertex == router_of(c, at.goal))
        at = start_leg(c, at.held, at.vertex, c->destination, c->detours->vc_offset);
    if (at.vertex == at.goal) {
        arrive(c, at.held);
        return;
    }
    weft_choice ways[MOST_CHOICES];
    size_t count = weft_table_lookup(c->table, at.vertex, at.port, at.vc,
                                     weft_vertex_endpoint(c->network, at.goal), ways, MOST_CHOICES);
    g_assert_cmpuint(count, <=, MOST_CHOICES);
    c->lost |= !count;
    for (size_t i = 0; i < count; i++) {
        uint32_t number = channel_at(c, at.vertex, ways[i].port);
        g_assert_cmpuint(number, !=, WEFT_NONE);
        weft_channel channel = weft_network_channel(c->network, number);
        /* Under detours, all of a kind's VCs into a host are one resource. */
        unsigned class =
            c->offset + (c->detours && is_host(c, channel.to) ? 0 : ways[i].vc + at.raised);
        g_assert_cmpuint(class, <, CLASSES);
        c->vcs = MAX(c->vcs, class + 1);
        add_wait(c, at.held, number * CLASSES + class);
        walk(c, (struct place){number * CLASSES + class, channel.to, channel.to_port, ways[i].vc,
                               at.goal, at.raised, at.on_first_leg});
    }
}

/* A journey of one leg may take the classes of either. */
static void walk_detours(struct checker *c, uint32_t held, uint32_t source)
{
    uint32_t first = router_of(c, source), last = router_of(c, c->destination);
    if (is_host(c, source))
        held = channel_at(c, source, 1) * CLASSES + c->offset;
    for (uint32_t e = 0; first != last && e < weft_network_counts(c->network)->endpoints; e++) {
        uint32_t via = weft_endpoint_vertex(c->network, e), turn = router_of(c, via);
        struct place at = start_leg(c, held, first, turn == first ? c->destination : via, 0);
        at.on_first_leg = turn != first;
        walk(c, at);
        at.raised = c->detours->vc_offset;
        if (turn == first || turn == last)
            walk(c, at);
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
    walk(c, (struct place){held, source, .goal = c->destination});
    if (c->detours)
        walk_detours(c, held, source);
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
    const weft_detours *detours = weft_table_detours(table);
    struct checker c = {network, detours ? detours->direct : table, detours, counts->channels,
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
