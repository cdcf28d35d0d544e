#include "tests/routing/detour_checker.h"

#include <glib.h>

enum {
    MOST_VCS = 8,
    MOST_WAYS = 16,
};

struct triple_walk {
    const struct detour_rules *rules;
    struct detour_findings found;
    uint32_t hop_count;
    bool *waits;             /* by hop held, then hop wanted */
    uint32_t *vertices;      /* by endpoint */
    uint32_t *homes, *ports; /* by endpoint: its router, and the port that it sends into */
    uint32_t *entries;       /* by router: the port of one of its endpoints, or WEFT_NONE */
    uint32_t via, destination;
};

struct walked_packet {
    uint32_t vertex, in_port, vc, offset;
    uint32_t held, hops;
    bool on_first_leg;
    double rate;
};

static bool forwards(const weft_network *network, uint32_t vertex)
{
    return weft_vertex_kind(network, vertex) != WEFT_HOST;
}

static uint32_t group_of(const struct triple_walk *w, uint32_t router)
{
    return w->rules->group_of ? w->rules->group_of(router) : router;
}

static uint32_t channel_at(const weft_network *network, uint32_t vertex, unsigned port)
{
    for (uint32_t c = 0;; c++) {
        weft_channel channel = weft_network_channel(network, c);
        if (channel.from == vertex && channel.from_port == port)
            return c;
    }
}

static void walk_on(struct triple_walk *w, struct walked_packet at)
{
    const weft_network *network = w->rules->network;
    if (at.on_first_leg && w->entries[at.vertex] != WEFT_NONE &&
        group_of(w, at.vertex) == group_of(w, w->homes[w->via]))
        at = (struct walked_packet){
            at.vertex, w->entries[at.vertex], 0, w->rules->offset, at.held, at.hops, false,
            at.rate};
    if (!at.on_first_leg && at.vertex == w->vertices[w->destination]) {
        w->found.max_hops = MAX(w->found.max_hops, at.hops);
        return;
    }
    weft_choice ways[MOST_WAYS];
    size_t count = weft_table_lookup(w->rules->direct, at.vertex, at.in_port, at.vc,
                                     at.on_first_leg ? w->via : w->destination, ways, MOST_WAYS);
    g_assert_true(count > 0 && count <= MOST_WAYS);
    for (size_t i = 0; i < count; i++) {
        uint32_t c = channel_at(network, at.vertex, ways[i].port);
        weft_channel channel = weft_network_channel(network, c);
        uint32_t hop = c * MOST_VCS + ways[i].vc + at.offset;
        w->found.vcs = MAX(w->found.vcs, ways[i].vc + at.offset + 1);
        w->found.loads[c] += at.rate / (double)count;
        if (at.held != WEFT_NONE)
            w->waits[(size_t)at.held * w->hop_count + hop] = true;
        walk_on(w, (struct walked_packet){channel.to, channel.to_port, ways[i].vc, at.offset, hop,
                                          at.hops + forwards(network, channel.to), at.on_first_leg,
                                          at.rate / (double)count});
    }
}

static void walk_pair(struct triple_walk *w, uint32_t source, const GArray *vias)
{
    uint32_t home = w->homes[source], goal = w->homes[w->destination];
    if (home != w->vertices[source])
        w->found.loads[channel_at(w->rules->network, w->vertices[source], 1)]++;
    walk_on(w,
            (struct walked_packet){home, w->ports[source], 0, 0, WEFT_NONE, .rate = home == goal});
    for (guint i = 0; home != goal && i < vias->len; i++) {
        w->via = g_array_index(vias, uint32_t, i);
        uint32_t group = group_of(w, w->homes[w->via]);
        if (group != group_of(w, home) && group != group_of(w, goal))
            w->found.detoured += 1.0 / vias->len;
        walk_on(w, (struct walked_packet){home, w->entries[home], 0, 0, WEFT_NONE, 0, true,
                                          1.0 / vias->len});
    }
    if (home != goal)
        walk_on(w, (struct walked_packet){home, w->entries[home], 0, w->rules->offset, WEFT_NONE});
}

static bool can_be_sorted(const bool *waits, uint32_t count)
{
    g_autofree uint32_t *waiting = g_new0(uint32_t, count), *queue = g_new(uint32_t, count);
    uint32_t queued = 0;
    for (size_t cell = 0; cell < (size_t)count * count; cell++)
        waiting[cell % count] += waits[cell];
    for (uint32_t hop = 0; hop < count; hop++) {
        if (!waiting[hop])
            queue[queued++] = hop;
    }
    for (uint32_t head = 0; head < queued; head++) {
        for (uint32_t hop = 0; hop < count; hop++) {
            if (waits[(size_t)queue[head] * count + hop] && !--waiting[hop])
                queue[queued++] = hop;
        }
    }
    return queued == count;
}

static void find_homes(struct triple_walk *w)
{
    const weft_network *network = w->rules->network;
    const weft_counts *counts = weft_network_counts(network);
    for (uint32_t v = 0; v < counts->vertices; v++)
        w->entries[v] = weft_vertex_kind(network, v) == WEFT_NODE ? 0 : WEFT_NONE;
    for (uint32_t v = 0; v < counts->vertices; v++) {
        uint32_t endpoint = weft_vertex_endpoint(network, v);
        if (endpoint == WEFT_NONE)
            continue;
        w->vertices[endpoint] = w->homes[endpoint] = v;
        if (forwards(network, v))
            continue;
        weft_channel up = weft_network_channel(network, channel_at(network, v, 1));
        w->homes[endpoint] = up.to;
        w->ports[endpoint] = up.to_port;
        w->entries[up.to] = MIN(w->entries[up.to], up.to_port);
    }
}

struct detour_findings check_detours(const struct detour_rules *rules)
{
    const weft_counts *counts = weft_network_counts(rules->network);
    uint32_t hops = counts->channels * MOST_VCS, vertices = counts->vertices;
    g_autofree bool *waits = g_new0(bool, (size_t)hops *hops);
    g_autofree uint32_t *lists = g_new0(uint32_t, (size_t)4 * vertices);
    struct triple_walk w = {rules, {.loads = g_new0(double, counts->channels)}, hops, waits, lists};
    w.homes = w.vertices + vertices;
    w.ports = w.homes + vertices;
    w.entries = w.ports + vertices;
    find_homes(&w);
    g_autoptr(GArray) vias = g_array_new(false, false, sizeof(uint32_t));
    for (uint32_t e = 0; e < counts->endpoints; e++) {
        if (group_of(&w, w.homes[e]) != WEFT_NONE)
            g_array_append_val(vias, e);
    }
    for (uint32_t source = 0; source < counts->endpoints; source++) {
        for (w.destination = 0; w.destination < counts->endpoints; w.destination++) {
            if (w.destination != source &&
                (!rules->destinations || rules->destinations[source] == w.destination))
                walk_pair(&w, source, vias);
        }
    }
    w.found.acyclic = can_be_sorted(waits, hops);
    return w.found;
}
