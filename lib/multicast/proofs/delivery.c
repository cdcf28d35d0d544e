/* Following every sender's packet through multicast tables, as routers would.
 *
 * A rule is followed at most twice for a packet, which is enough to show that those beyond it get
 * a second copy, and ends any loop. */
#include "base/context.h"
#include "base/error.h"
#include "multicast/proofs/audit.h"
#include "multicast/schemes/route.h"

enum {
    KEPT_FAULTS = 100
};

/* A packet on a hop, or at the start of a worm. */
struct packet_copy {
    weft_hop hop;
    uint32_t vertex, worm, step;
    uint32_t parent; /* in the queue */
    size_t rule;     /* that made it */
};

struct rule_use {
    uint64_t packet;
    uint8_t times;
    bool blamed, reached;
};

/* What sends and receives: a vertex, or under masks a host's port, which is numbered as the
 * vertices' count plus the channel out of it. */
struct copy_terminal {
    uint64_t packet;
    uint32_t copies;
    uint32_t member_of; /* the group plus one */
    bool relays;
};

typedef VECTOR(uint32_t) terminal_list;

typedef struct delivery_walk {
    struct table_audit *audit;
    const weft_network *network;
    const struct copy_rule *rules;
    bool masks;

    uint32_t group, sender;
    size_t first, end; /* the group's rules */
    uint64_t packet;   /* counts from 1 */
    bool mutual;       /* every port that the packet came in on is in its switch's mask */
    bool inputs_only;  /* the packet is known to arrive, so only new inputs matter */
    bool failed;
    struct rule_use *uses;
    struct copy_terminal *terminals;
    uint32_t *last_group; /* by channel: the last whose masks it has led to, plus one */
    hop_list route;
    terminal_list members, senders, reached;
    VECTOR(struct packet_copy) queue;
    pool memory;
} delivery_walk;

static void delivery_walk_clear(delivery_walk *w)
{
    g_free(w->members.items);
    g_free(w->senders.items);
    g_free(w->reached.items);
    g_free(w->queue.items);
    g_free(w->route.items);
    pool_clear(&w->memory);
}

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(delivery_walk, delivery_walk_clear)

static const struct channel *terminal_channel(const delivery_walk *w, uint32_t terminal)
{
    uint32_t vertices = w->network->vertex_count;
    return terminal < vertices ? NULL : &w->network->channels[terminal - vertices];
}

static uint32_t terminal_vertex(const delivery_walk *w, uint32_t terminal)
{
    return terminal_channel(w, terminal) ? terminal_channel(w, terminal)->from : terminal;
}

/* The terminal that a rule delivers to, or WEFT_NONE. */
static uint32_t terminal_after(const delivery_walk *w, const struct copy_rule *rule)
{
    if (!rule->out_port)
        return rule->vertex;
    uint32_t channel = channel_from_port(w->network, rule->vertex, rule->out_port);
    if (channel == WEFT_NONE || is_router(w->network, w->network->channels[channel].to))
        return WEFT_NONE;
    const struct channel *c = &w->network->channels[channel];
    return w->masks && c->reverse != WEFT_NONE ? w->network->vertex_count + c->reverse : c->to;
}

static void add_fault(delivery_walk *w, weft_copy_cause cause, uint32_t at, uint32_t port)
{
    struct table_audit *audit = w->audit;
    weft_copy_fault fault = {names_at(&audit->copies.names, w->group),
                             w->sender == WEFT_NONE ? WEFT_NONE : terminal_vertex(w, w->sender), at,
                             port, cause};
    audit->result.fault_total++;
    audit->result.unreachable += cause == WEFT_COPY_MISSING;
    if (audit->faults.count < KEPT_FAULTS)
        w->failed |= !vector_push(&audit->faults, fault);
}

static void blame_terminal(delivery_walk *w, weft_copy_cause cause, uint32_t terminal)
{
    const struct channel *channel = terminal_channel(w, terminal);
    add_fault(w, cause, terminal_vertex(w, terminal), channel ? channel->from_port : WEFT_NONE);
}

/* A rule is blamed once, however many senders come to it. */
static void blame_rule(delivery_walk *w, weft_copy_cause cause, size_t index)
{
    if (!w->uses[index].blamed)
        add_fault(w, cause, w->rules[index].vertex, w->rules[index].out_port);
    w->uses[index].blamed = true;
}

/* The first of the group's rules that is not before `key`. */
static size_t find_rule(const delivery_walk *w, const struct copy_rule *key)
{
    if (w->first == w->end)
        return w->end;
    return w->first + lower_bound(key, w->rules + w->first, w->end - w->first, sizeof *key,
                                  compare_rule_inputs);
}

static bool is_start(const struct copy_rule *rule)
{
    return !rule->in_port && !rule->in_vc;
}

/* Starts the vertex's worms of the steps after `step`, and returns whether it has any. */
static bool start_worms(delivery_walk *w, uint32_t vertex, uint32_t step)
{
    uint32_t last = WEFT_NONE;
    for (size_t i = find_rule(w, &(struct copy_rule){w->group, .vertex = vertex});
         i < w->end && w->rules[i].vertex == vertex && is_start(&w->rules[i]); i++) {
        const struct copy_rule *rule = &w->rules[i];
        if (rule->step <= step || rule->worm == last)
            continue;
        last = rule->worm;
        struct packet_copy start = {{WEFT_NONE}, vertex,    rule->worm,
                                    rule->step,  WEFT_NONE, SIZE_MAX};
        w->failed |= !vector_push(&w->queue, start);
    }
    return last != WEFT_NONE;
}

static void deliver(delivery_walk *w, uint32_t terminal, uint32_t step)
{
    struct copy_terminal *t = &w->terminals[terminal];
    if (t->packet != w->packet) {
        t->packet = w->packet;
        t->copies = 0;
        t->relays = !w->masks && terminal != w->sender && start_worms(w, terminal, step);
        w->failed |= !vector_push(&w->reached, terminal);
    }
    t->copies++;
}

static bool descends_from(const delivery_walk *w, uint32_t at, size_t rule)
{
    while (at != WEFT_NONE && w->queue.items[at].rule != rule)
        at = w->queue.items[at].parent;
    return at != WEFT_NONE;
}

/* Whether the copy at place `at` in the queue, and then `last` if that is a hop, is the table's
 * route from the start of its worm to `to`. */
static bool is_unicast_route(delivery_walk *w, uint32_t at, weft_hop last, uint32_t to)
{
    const struct packet_copy *queue = w->queue.items;
    uint32_t start = at, length = last.channel != WEFT_NONE;
    for (; queue[start].parent != WEFT_NONE; start = queue[start].parent)
        length++;
    w->failed |=
        route_between(w->audit->table, queue[start].vertex, to, &w->route, NULL) != WEFT_OK;
    if (w->route.count != length || !route_is_covered(w->network, queue[start].vertex, to))
        return false;
    bool same = last.channel == WEFT_NONE || same_hop(last, w->route.items[--length]);
    for (; at != start; at = queue[at].parent)
        same &= same_hop(queue[at].hop, w->route.items[--length]);
    return same;
}

/* Applies a rule to the copy at place `at` in the queue. */
static void follow_rule(delivery_walk *w, uint32_t at, size_t index)
{
    const struct copy_rule *rule = &w->rules[index];
    struct packet_copy copy = w->queue.items[at];
    weft_hop next = {WEFT_NONE};
    if (rule->out_port)
        next = (weft_hop){channel_from_port(w->network, copy.vertex, rule->out_port), rule->out_vc};
    if (rule->out_port && next.channel == WEFT_NONE) {
        blame_rule(w, WEFT_COPY_DEAD_PORT, index);
        return;
    }

    struct rule_use *use = &w->uses[index];
    use->times = use->packet == w->packet ? use->times : 0;
    use->packet = w->packet;
    if (use->times >= (w->inputs_only ? 1 : 2))
        return;
    uint32_t terminal = terminal_after(w, rule);
    if (terminal != WEFT_NONE && w->audit->all_unicast)
        w->audit->all_unicast = is_unicast_route(w, at, next, terminal);
    if (use->times++ && descends_from(w, at, index))
        blame_rule(w, WEFT_COPY_LOOP, index);
    else if (terminal != WEFT_NONE)
        deliver(w, terminal, copy.step);
    else
        w->failed |= !vector_push(&w->queue,
                                  (struct packet_copy){next, w->network->channels[next.channel].to,
                                                       copy.worm, copy.step, at, index});
}

static bool is_new_input(delivery_walk *w, uint32_t channel, size_t first)
{
    bool seen = w->masks ? channel != WEFT_NONE && w->last_group[channel] == w->group + 1
                         : w->uses[first].reached;
    w->uses[first].reached = true;
    if (channel != WEFT_NONE)
        w->last_group[channel] = w->group + 1;
    return !seen;
}

static void forward(delivery_walk *w, uint32_t at)
{
    struct packet_copy copy = w->queue.items[at];
    unsigned in_port =
        copy.hop.channel == WEFT_NONE ? 0 : w->network->channels[copy.hop.channel].to_port;
    struct copy_rule key = {w->group,   0, copy.worm, copy.vertex, w->masks ? WEFT_ANY : in_port,
                            copy.hop.vc};
    size_t first = find_rule(w, &key), end = first;
    bool has_input = false;
    for (; end < w->end && compare_rule_inputs(&w->rules[end], &key) == 0; end++) {
        if (w->masks && w->rules[end].out_port == in_port)
            has_input = true;
        else
            follow_rule(w, at, end);
    }
    w->mutual &= has_input;
    w->audit->all_unicast &= end == first + 1;
    struct reached_input input = {w->group, copy.worm, in_port, first, end};
    if (first < end && is_new_input(w, copy.hop.channel, first))
        w->failed |= !vector_push(&w->audit->reached, input);
}

static void send_packet(delivery_walk *w)
{
    const struct channel *port = terminal_channel(w, w->sender);
    struct packet_copy start = {{WEFT_NONE}, w->sender, 0, 1, WEFT_NONE, SIZE_MAX};
    if (port) {
        start.hop.channel = port - w->network->channels;
        start.vertex = port->to;
    }
    w->queue.count = w->reached.count = 0;
    if (w->masks)
        w->failed |= !vector_push(&w->queue, start);
    else
        start_worms(w, w->sender, 0);
    for (uint32_t at = 0; at < w->queue.count; at++)
        forward(w, at);
}

static void count_copies(delivery_walk *w)
{
    for (size_t i = 0; i < w->members.count; i++) {
        uint32_t member = w->members.items[i];
        if (member != w->sender && w->terminals[member].packet != w->packet)
            blame_terminal(w, WEFT_COPY_MISSING, member);
    }
    for (size_t i = 0; i < w->reached.count; i++) {
        uint32_t terminal = w->reached.items[i];
        const struct copy_terminal *t = &w->terminals[terminal];
        if (terminal == w->sender || (t->member_of != w->group + 1 && !t->relays))
            blame_terminal(w, WEFT_COPY_STRAY, terminal);
        else if (t->copies > 1)
            blame_terminal(w, WEFT_COPY_REPEATED, terminal);
    }
}

static void add_member(delivery_walk *w, uint32_t terminal, bool sends)
{
    if (terminal == WEFT_NONE || w->terminals[terminal].member_of == w->group + 1)
        return;
    w->terminals[terminal].member_of = w->group + 1;
    w->failed |= !vector_push(&w->members, terminal);
    w->failed |= sends && !vector_push(&w->senders, terminal);
}

/* Whoever a rule delivers to is a member. Under masks they all send; else those do that start a
 * worm in step 1. */
static void infer_members(delivery_walk *w)
{
    uint32_t last = WEFT_NONE;
    for (const struct copy_rule *rule = w->rules + w->first; rule < w->rules + w->end; rule++) {
        add_member(w, terminal_after(w, rule), w->masks);
        if (is_start(rule) && rule->step == 1 && rule->vertex != last)
            w->failed |= !vector_push(&w->senders, last = rule->vertex);
    }
    w->sender = WEFT_NONE;
    for (size_t i = 0; !w->senders.count && i < w->members.count; i++)
        blame_terminal(w, WEFT_COPY_MISSING, w->members.items[i]);
}

static void list_members(delivery_walk *w, const weft_group *group)
{
    for (size_t i = 0; i < group->member_count; i++)
        add_member(w, group->members[i], is_shared(group));
    if (!is_shared(group))
        w->failed |= !vector_push(&w->senders, group->source);
}

/* Masks name ports and groups name hosts, each of which should have some port in the masks. A
 * vertex's `copies` is 1 if it is listed, and 2 once it is found. */
static void compare_members(delivery_walk *w, const weft_group *group)
{
    size_t count = participant_count(group);
    w->packet++;
    for (size_t i = 0; i < count; i++) {
        uint32_t vertex = participant_at(group, i);
        w->terminals[vertex].packet = w->packet;
        w->terminals[vertex].copies = 1;
    }
    for (size_t i = 0; i < w->members.count; i++) {
        struct copy_terminal *host = &w->terminals[terminal_vertex(w, w->members.items[i])];
        host->copies = 2;
        if (host->packet != w->packet)
            blame_terminal(w, WEFT_COPY_STRAY, w->members.items[i]);
    }
    for (size_t i = 0; count > 1 && i < count; i++) {
        uint32_t vertex = participant_at(group, i);
        if (w->terminals[vertex].copies == 1)
            blame_terminal(w, WEFT_COPY_MISSING, vertex);
    }
}

/* Masks that carry one packet without fault, and have both ends of every link that it took, form a
 * tree of two-way links, which serves every other sender as well. */
static weft_status walk_group(delivery_walk *w, weft_error *error)
{
    weft_multicast_audit *result = &w->audit->result;
    const weft_group *listed = w->audit->listed[w->group];
    w->members.count = w->senders.count = 0;
    if (listed && !w->masks)
        list_members(w, listed);
    else
        infer_members(w);
    if (listed && w->masks)
        compare_members(w, listed);
    uint64_t earlier_faults = result->fault_total;
    w->mutual = w->masks;
    w->inputs_only = false;
    for (size_t i = 0; i < w->senders.count && !w->failed; i++) {
        double done = (w->group + (double)i / w->senders.count) / result->groups;
        if (!context_progress(w->audit->context, "checking multicast", done))
            return weft_interrupted(error);
        w->sender = w->senders.items[i];
        w->packet += !w->inputs_only;
        result->senders++;
        send_packet(w);
        if (!w->inputs_only)
            count_copies(w);
        w->inputs_only |= w->mutual && result->fault_total == earlier_faults;
    }
    return w->failed ? weft_out_of_memory(error) : WEFT_OK;
}

weft_status audit_deliveries(struct table_audit *audit, weft_error *error)
{
    const weft_network *network = audit->table->network;
    size_t count = audit->copies.rules.count;
    g_auto(delivery_walk) w = {audit, network, audit->copies.rules.items, audit->copies.masks};
    w.uses = pool_new(&w.memory, struct rule_use, count);
    w.terminals = pool_new(&w.memory, struct copy_terminal,
                           (size_t)network->vertex_count + network->channel_count);
    w.last_group = pool_new(&w.memory, uint32_t, network->channel_count);
    if (w.memory.failed)
        return weft_out_of_memory(error);
    for (; w.group < audit->result.groups; w.group++) {
        for (w.first = w.end; w.end < count && w.rules[w.end].group == w.group;)
            w.end++;
        TRY(walk_group(&w, error));
    }
    audit->all_unicast &= !audit->result.fault_total;
    return WEFT_OK;
}
