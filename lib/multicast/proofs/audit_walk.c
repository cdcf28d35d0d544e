/* Following every sender's packet through multicast tables, as routers would.
 *
 * An entry is followed at most twice for a packet, which is enough to show that those beyond it get
 * a second copy, and ends any loop. */
#include "base/context.h"
#include "base/error.h"
#include "base/search.h"
#include "multicast/proofs/audit.h"

enum {
    KEPT_FAULTS = 100
};

/* A packet on a hop, or at the start of a worm. */
struct copy {
    weft_hop hop;
    uint32_t vertex, worm, step;
    uint32_t parent; /* in the queue */
    size_t entry;    /* that made it */
};

struct entry_use {
    uint64_t packet;
    uint8_t times;
    bool blamed;
};

/* What sends and receives: a vertex, or under masks a host's port, which is numbered as the
 * vertices' count plus the channel out of it. */
struct terminal {
    uint64_t packet;
    uint32_t copies;
    uint32_t member_of; /* the group plus one */
    bool relays;
};

typedef VECTOR(uint32_t) terminal_list;

typedef struct walker {
    struct audit *audit;
    const weft_network *network;
    const struct copy_entry *entries;
    bool masks;
    wait_visitor *visit;
    void *data;

    uint32_t group, sender;
    size_t first, end; /* the group's entries */
    uint64_t packet;   /* counts from 1 */
    bool mutual;       /* every port that the packet came in on is in its switch's mask */
    bool waits_only;   /* the packet is known to arrive, so only new hops matter */
    bool failed;
    struct entry_use *uses;
    struct terminal *terminals;
    terminal_list members, senders, reached;
    VECTOR(struct copy) queue;
    pool memory;
} walker;

static void walker_clear(walker *w)
{
    g_free(w->members.items);
    g_free(w->senders.items);
    g_free(w->reached.items);
    g_free(w->queue.items);
    pool_clear(&w->memory);
}

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(walker, walker_clear)

static const struct channel *terminal_channel(const walker *w, uint32_t terminal)
{
    uint32_t vertices = w->network->vertex_count;
    return terminal < vertices ? NULL : &w->network->channels[terminal - vertices];
}

static uint32_t terminal_vertex(const walker *w, uint32_t terminal)
{
    return terminal_channel(w, terminal) ? terminal_channel(w, terminal)->from : terminal;
}

/* The terminal that an entry delivers to, or WEFT_NONE. */
static uint32_t terminal_after(const walker *w, const struct copy_entry *entry)
{
    if (!entry->out_port)
        return entry->vertex;
    uint32_t channel = channel_from_port(w->network, entry->vertex, entry->out_port);
    if (channel == WEFT_NONE || is_router(w->network, w->network->channels[channel].to))
        return WEFT_NONE;
    const struct channel *c = &w->network->channels[channel];
    return w->masks && c->reverse != WEFT_NONE ? w->network->vertex_count + c->reverse : c->to;
}

static void add_fault(walker *w, weft_copy_cause cause, uint32_t at, uint32_t port)
{
    struct audit *audit = w->audit;
    weft_copy_fault fault = {names_at(&audit->copies.names, w->group),
                             w->sender == WEFT_NONE ? WEFT_NONE : terminal_vertex(w, w->sender), at,
                             port, cause};
    audit->result.fault_total++;
    audit->result.unreachable += cause == WEFT_COPY_MISSING;
    if (audit->faults.count < KEPT_FAULTS)
        w->failed |= !vector_push(&audit->faults, fault);
}

static void blame_terminal(walker *w, weft_copy_cause cause, uint32_t terminal)
{
    const struct channel *channel = terminal_channel(w, terminal);
    add_fault(w, cause, terminal_vertex(w, terminal), channel ? channel->from_port : WEFT_NONE);
}

/* An entry is blamed once, however many senders come to it. */
static void blame_entry(walker *w, weft_copy_cause cause, size_t index)
{
    if (!w->uses[index].blamed)
        add_fault(w, cause, w->entries[index].vertex, w->entries[index].out_port);
    w->uses[index].blamed = true;
}

/* The first of the group's entries that is not before `key`. */
static size_t find_entry(const walker *w, const struct copy_entry *key)
{
    if (w->first == w->end)
        return w->end;
    return w->first + lower_bound(key, w->entries + w->first, w->end - w->first, sizeof *key,
                                  compare_entry_inputs);
}

static bool is_start(const struct copy_entry *entry)
{
    return !entry->in_port && !entry->in_vc;
}

/* Starts the vertex's worms of the steps after `step`, and returns whether it has any. */
static bool start_worms(walker *w, uint32_t vertex, uint32_t step)
{
    uint32_t last = WEFT_NONE;
    for (size_t i = find_entry(w, &(struct copy_entry){w->group, .vertex = vertex});
         i < w->end && w->entries[i].vertex == vertex && is_start(&w->entries[i]); i++) {
        const struct copy_entry *entry = &w->entries[i];
        if (entry->step <= step || entry->worm == last)
            continue;
        last = entry->worm;
        struct copy start = {{WEFT_NONE}, vertex, entry->worm, entry->step, WEFT_NONE, SIZE_MAX};
        w->failed |= !vector_push(&w->queue, start);
    }
    return last != WEFT_NONE;
}

static void deliver(walker *w, uint32_t terminal, uint32_t step)
{
    struct terminal *t = &w->terminals[terminal];
    if (t->packet != w->packet) {
        t->packet = w->packet;
        t->copies = 0;
        t->relays = !w->masks && terminal != w->sender && start_worms(w, terminal, step);
        w->failed |= !vector_push(&w->reached, terminal);
    }
    t->copies++;
}

static bool descends_from(const walker *w, uint32_t at, size_t entry)
{
    while (at != WEFT_NONE && w->queue.items[at].entry != entry)
        at = w->queue.items[at].parent;
    return at != WEFT_NONE;
}

/* Applies an entry to the copy at place `at` in the queue. */
static void follow_entry(walker *w, uint32_t at, size_t index, bool delivers)
{
    const struct copy_entry *entry = &w->entries[index];
    struct copy copy = w->queue.items[at];
    weft_hop next = {WEFT_NONE};
    if (entry->out_port)
        next =
            (weft_hop){channel_from_port(w->network, copy.vertex, entry->out_port), entry->out_vc};
    if (entry->out_port && next.channel == WEFT_NONE) {
        blame_entry(w, WEFT_COPY_DEAD_PORT, index);
        return;
    }
    w->visit(w->data, &(struct copy_wait){w->group, copy.hop, next, delivers});

    struct entry_use *use = &w->uses[index];
    use->times = use->packet == w->packet ? use->times : 0;
    use->packet = w->packet;
    if (use->times >= (w->waits_only ? 1 : 2))
        return;
    uint32_t terminal = terminal_after(w, entry);
    if (use->times++ && descends_from(w, at, index))
        blame_entry(w, WEFT_COPY_LOOP, index);
    else if (terminal != WEFT_NONE)
        deliver(w, terminal, copy.step);
    else
        w->failed |=
            !vector_push(&w->queue, (struct copy){next, w->network->channels[next.channel].to,
                                                  copy.worm, copy.step, at, index});
}

static void forward(walker *w, uint32_t at)
{
    struct copy copy = w->queue.items[at];
    unsigned in_port =
        copy.hop.channel == WEFT_NONE ? 0 : w->network->channels[copy.hop.channel].to_port;
    struct copy_entry key = {w->group,   0, copy.worm, copy.vertex, w->masks ? WEFT_ANY : in_port,
                             copy.hop.vc};
    size_t first = find_entry(w, &key), end = first;
    bool delivers = false, has_input = false;
    unsigned channels = 0;
    for (; end < w->end && compare_entry_inputs(&w->entries[end], &key) == 0; end++) {
        const struct copy_entry *entry = &w->entries[end];
        if (w->masks && entry->out_port == in_port)
            has_input = true;
        else if (!entry->out_port)
            delivers = true;
        else if (channels++ && !w->audit->fork.step)
            w->audit->fork = *entry;
    }
    w->mutual &= has_input;
    for (size_t i = first; i < end; i++) {
        if (!w->masks || w->entries[i].out_port != in_port)
            follow_entry(w, at, i, delivers);
    }
}

static void send_packet(walker *w)
{
    const struct channel *port = terminal_channel(w, w->sender);
    struct copy start = {{WEFT_NONE}, w->sender, 0, 1, WEFT_NONE, SIZE_MAX};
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

static void count_copies(walker *w)
{
    for (size_t i = 0; i < w->members.count; i++) {
        uint32_t member = w->members.items[i];
        if (member != w->sender && w->terminals[member].packet != w->packet)
            blame_terminal(w, WEFT_COPY_MISSING, member);
    }
    for (size_t i = 0; i < w->reached.count; i++) {
        uint32_t terminal = w->reached.items[i];
        const struct terminal *t = &w->terminals[terminal];
        if (terminal == w->sender || (t->member_of != w->group + 1 && !t->relays))
            blame_terminal(w, WEFT_COPY_STRAY, terminal);
        else if (t->copies > 1)
            blame_terminal(w, WEFT_COPY_REPEATED, terminal);
    }
}

static void add_member(walker *w, uint32_t terminal, bool sends)
{
    if (terminal == WEFT_NONE || w->terminals[terminal].member_of == w->group + 1)
        return;
    w->terminals[terminal].member_of = w->group + 1;
    w->failed |= !vector_push(&w->members, terminal);
    w->failed |= sends && !vector_push(&w->senders, terminal);
}

/* Whoever an entry delivers to is a member. Under masks they all send; else those do that start a
 * worm in step 1. */
static void infer_members(walker *w)
{
    uint32_t last = WEFT_NONE;
    for (const struct copy_entry *entry = w->entries + w->first; entry < w->entries + w->end;
         entry++) {
        add_member(w, terminal_after(w, entry), w->masks);
        if (is_start(entry) && entry->step == 1 && entry->vertex != last)
            w->failed |= !vector_push(&w->senders, last = entry->vertex);
    }
    w->sender = WEFT_NONE;
    for (size_t i = 0; !w->senders.count && i < w->members.count; i++)
        blame_terminal(w, WEFT_COPY_MISSING, w->members.items[i]);
}

static void list_members(walker *w, const weft_group *group)
{
    for (size_t i = 0; i < group->member_count; i++)
        add_member(w, group->members[i], is_shared(group));
    if (!is_shared(group))
        w->failed |= !vector_push(&w->senders, group->source);
}

/* Masks name ports and groups name hosts, each of which should have some port in the masks. A
 * vertex's `copies` is 1 if it is listed, and 2 once it is found. */
static void compare_members(walker *w, const weft_group *group)
{
    size_t count = participant_count(group);
    w->packet++;
    for (size_t i = 0; i < count; i++) {
        uint32_t vertex = participant_at(group, i);
        w->terminals[vertex].packet = w->packet;
        w->terminals[vertex].copies = 1;
    }
    for (size_t i = 0; i < w->members.count; i++) {
        struct terminal *host = &w->terminals[terminal_vertex(w, w->members.items[i])];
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
static weft_status walk_group(walker *w, weft_error *error)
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
    w->waits_only = false;
    for (size_t i = 0; i < w->senders.count && !w->failed; i++) {
        double done = (w->group + (double)i / w->senders.count) / result->groups;
        if (!context_progress(w->audit->context, "checking multicast", done))
            return weft_interrupted(error);
        w->sender = w->senders.items[i];
        w->packet += !w->waits_only;
        result->senders++;
        send_packet(w);
        if (!w->waits_only)
            count_copies(w);
        w->waits_only |= w->mutual && result->fault_total == earlier_faults;
    }
    return w->failed ? weft_out_of_memory(error) : WEFT_OK;
}

weft_status audit_walk(struct audit *audit, wait_visitor *visit, void *data, weft_error *error)
{
    const weft_network *network = audit->table->network;
    size_t count = audit->copies.entries.count;
    g_auto(walker) w = {audit, network, audit->copies.entries.items, audit->copies.masks,
                        visit, data};
    w.uses = pool_new(&w.memory, struct entry_use, count);
    w.terminals = pool_new(&w.memory, struct terminal,
                           (size_t)network->vertex_count + network->channel_count);
    if (w.memory.failed)
        return weft_out_of_memory(error);
    audit->result.senders = audit->result.fault_total = audit->result.unreachable = 0;
    audit->faults.count = 0;
    for (; w.group < audit->result.groups; w.group++) {
        for (w.first = w.end; w.end < count && w.entries[w.end].group == w.group;)
            w.end++;
        TRY(walk_group(&w, error));
    }
    return WEFT_OK;
}
