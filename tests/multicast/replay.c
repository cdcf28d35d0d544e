#include "tests/multicast/replay.h"

#include <csv.h>
#include <igraph.h>
#include <string.h>

enum {
    VCS = 32
};

struct replayer {
    const weft_network *network;
    GHashTable *rows;     /* "group|worm|router|in_port|in_vc" to an array of weft_choice */
    GHashTable *starts;   /* "group|router" to an array of struct start */
    GHashTable *used;     /* those of the keys that some packet matched */
    GHashTable *channels; /* vertex << 16 | port to the channel, plus one */
    GPtrArray *cells;
    igraph_vector_int_t waits;
    struct replay result;
    const struct ejection *ejection; /* NULL where no worm holds one */
};

struct start {
    unsigned step, worm;
};

struct packet {
    const weft_group *group;
    unsigned *copies; /* by vertex */
    bool *relays;     /* by vertex */
    unsigned *taken;  /* by hop: the last worm that took it, plus one */
    struct start worm;
    GArray *arrivals; /* of struct arrival */
    uint64_t hops;
};

struct arrival {
    uint32_t vertex;
    unsigned step;
};

static unsigned cell_number(const struct replayer *r, size_t column)
{
    guint64 number;
    g_assert_true(g_ascii_string_to_unsigned(r->cells->pdata[column], 10, 0, 65535, &number, NULL));
    return number;
}

static void end_cell(void *text, size_t length, void *data)
{
    g_ptr_array_add(((struct replayer *)data)->cells, g_strndup(text, length));
}

static void add_start(struct replayer *r)
{
    char *key = g_strdup_printf("%s|%s", (char *)r->cells->pdata[0], (char *)r->cells->pdata[3]);
    GArray *starts = g_hash_table_lookup(r->starts, key);
    starts = starts ? g_array_ref(starts) : g_array_new(false, false, sizeof(struct start));
    struct start start = {cell_number(r, 1), cell_number(r, 2)};
    g_array_append_val(starts, start);
    g_hash_table_insert(r->starts, key, starts);
}

static void end_row(int terminator G_GNUC_UNUSED, void *data)
{
    struct replayer *r = data;
    g_assert_cmpuint(r->cells->len, ==, 14);
    char *key = g_strdup_printf("%s|%u|%s|%u|%u", (char *)r->cells->pdata[0], cell_number(r, 2),
                                (char *)r->cells->pdata[3], cell_number(r, 4), cell_number(r, 5));
    GArray *outputs = g_hash_table_lookup(r->rows, key);
    if (!outputs && !cell_number(r, 4))
        add_start(r);
    outputs = outputs ? g_array_ref(outputs) : g_array_new(false, false, sizeof(weft_choice));
    weft_choice output = {cell_number(r, 6), cell_number(r, 7)};
    g_assert_cmpuint(output.vc, <, VCS);
    g_array_append_val(outputs, output);
    g_hash_table_insert(r->rows, key, outputs);
    g_ptr_array_set_size(r->cells, 0);
}

static void read_rows(struct replayer *r, const char *csv)
{
    const char *header = "group,step,worm,router,in_port,in_vc,out_port,out_vc,made_for,"
                         "token,scheme,switching,ejection,ejection_classes\n";
    g_assert_true(g_str_has_prefix(csv, header));
    csv += strlen(header);
    struct csv_parser parser;
    csv_init(&parser, CSV_STRICT);
    g_assert_cmpuint(csv_parse(&parser, csv, strlen(csv), end_cell, end_row, r), ==, strlen(csv));
    csv_fini(&parser, end_cell, end_row, r);
    csv_free(&parser);
}

static void *port_key(uint32_t vertex, unsigned port)
{
    return GSIZE_TO_POINTER((size_t)vertex << 16 | port);
}

/* Records that hop `held`, if not -1, waits for the one out of this port, and returns that. */
static long wait_for(struct replayer *r, long held, uint32_t vertex, weft_choice out)
{
    long channel = GPOINTER_TO_INT(g_hash_table_lookup(r->channels, port_key(vertex, out.port)));
    g_assert_cmpint(channel, >, 0);
    long next = (channel - 1) * VCS + out.vc;
    if (held >= 0) {
        igraph_vector_int_push_back(&r->waits, held);
        igraph_vector_int_push_back(&r->waits, next);
    }
    r->result.vcs = MAX(r->result.vcs, out.vc + 1U);
    return next;
}

/* Records that hop `held` waits for its ejection channel, and returns that; or else `held`. */
static long eject(struct replayer *r, long held, uint32_t vertex)
{
    if (!r->ejection || held < 0)
        return held;
    const struct ejection *e = r->ejection;
    unsigned class = e->classes ? e->classes[held / VCS] : 0;
    long channel = ((long)weft_network_counts(r->network)->channels + vertex) * VCS + class;
    igraph_vector_int_push_back(&r->waits, held);
    igraph_vector_int_push_back(&r->waits, channel);
    return channel;
}

static bool leads_to_host(const struct replayer *r, uint32_t vertex, unsigned port)
{
    int channel = GPOINTER_TO_INT(g_hash_table_lookup(r->channels, port_key(vertex, port)));
    g_assert_cmpint(channel, >, 0);
    return weft_vertex_kind(r->network, weft_network_channel(r->network, channel - 1).to) ==
           WEFT_HOST;
}

static void receive(struct packet *packet, uint32_t vertex)
{
    struct arrival arrival = {vertex, packet->worm.step};
    if (!packet->copies[vertex]++)
        g_array_append_val(packet->arrivals, arrival);
}

static void forward(struct replayer *r, struct packet *packet, uint32_t vertex, unsigned in_port,
                    long held, unsigned depth)
{
    r->result.longest = MAX(r->result.longest, depth);
    if (in_port && weft_vertex_kind(r->network, vertex) == WEFT_HOST) {
        receive(packet, vertex);
        return;
    }
    char *key = g_strdup_printf("%s|%u|%s|%u|%ld", packet->group->name, packet->worm.worm,
                                weft_vertex_name(r->network, vertex), in_port, MAX(held, 0) % VCS);
    const GArray *outputs = g_hash_table_lookup(r->rows, key);
    if (!outputs) {
        r->result.exact &= !in_port;
        g_free(key);
        return;
    }
    g_hash_table_add(r->used, key);
    for (guint i = 0; i < outputs->len; i++) {
        if (g_array_index(outputs, weft_choice, i).port)
            continue;
        receive(packet, vertex);
        held = eject(r, held, vertex);
    }
    /* Hosts first, in the file's order. Under wormhole switching each is held for the next. */
    unsigned onward = 0;
    for (guint i = 0; i < 2 * outputs->len; i++) {
        weft_choice out = g_array_index(outputs, weft_choice, i % outputs->len);
        if (!out.port || leads_to_host(r, vertex, out.port) != (i < outputs->len))
            continue;
        long next = wait_for(r, held, vertex, out);
        held = r->ejection ? next : held;
        onward += i >= outputs->len;
        bool again = packet->taken[next] == packet->worm.worm + 1;
        r->result.exact &= !again && (!r->ejection || onward <= 1);
        if (again)
            continue;
        packet->taken[next] = packet->worm.worm + 1;
        packet->hops++;
        weft_channel channel = weft_network_channel(r->network, next / VCS);
        forward(r, packet, channel.to, channel.to_port, next, depth + 1);
    }
}

/* A vertex that has the message starts its worms of the later steps. */
static void start_worms(struct replayer *r, struct packet *packet, struct arrival holder)
{
    g_autofree char *key =
        g_strdup_printf("%s|%s", packet->group->name, weft_vertex_name(r->network, holder.vertex));
    const GArray *starts = g_hash_table_lookup(r->starts, key);
    for (guint i = 0; starts && i < starts->len; i++) {
        packet->worm = g_array_index(starts, struct start, i);
        if (packet->worm.step <= holder.step)
            continue;
        packet->relays[holder.vertex] = true;
        forward(r, packet, holder.vertex, 0, -1, 0);
    }
}

static uint64_t send_from(struct replayer *r, const weft_group *group, uint32_t sender)
{
    const weft_counts *counts = weft_network_counts(r->network);
    g_autofree unsigned *copies = g_new0(unsigned, counts->vertices);
    g_autofree bool *relays = g_new0(bool, counts->vertices);
    g_autofree unsigned *taken = g_new0(unsigned, counts->channels *VCS + 1);
    g_autoptr(GArray) arrivals = g_array_new(false, false, sizeof(struct arrival));
    struct packet packet = {group, copies, relays, taken, .arrivals = arrivals};
    start_worms(r, &packet, (struct arrival){sender, 0});
    for (guint i = 0; i < arrivals->len; i++)
        start_worms(r, &packet, g_array_index(arrivals, struct arrival, i));
    /* From here, the flag is for all who should have one copy. */
    for (size_t i = 0; i < group->member_count; i++)
        relays[group->members[i]] = true;
    for (uint32_t v = 0; v < counts->vertices; v++)
        r->result.exact &= copies[v] == (relays[v] && v != sender);
    return packet.hops;
}

/* Follows every alternative, from each hop once. */
static void walk_unicast(struct replayer *r, const weft_table *table, uint32_t to, uint32_t vertex,
                         unsigned in_port, long held, bool *seen)
{
    weft_choice choices[64];
    size_t count = weft_table_lookup(table, vertex, in_port, MAX(held, 0) % VCS,
                                     weft_vertex_endpoint(r->network, to), choices, 64);
    g_assert_true(count >= 1 && count <= 64);
    for (size_t i = 0; i < count; i++) {
        long next = wait_for(r, held, vertex, choices[i]);
        weft_channel channel = weft_network_channel(r->network, next / VCS);
        if (channel.to == to)
            eject(r, next, to);
        if (seen[next] || channel.to == to)
            continue;
        seen[next] = true;
        walk_unicast(r, table, to, channel.to, channel.to_port, next, seen);
    }
}

static bool is_acyclic_with_unicast(struct replayer *r, const weft_table *table)
{
    const weft_counts *counts = weft_network_counts(r->network);
    for (uint32_t d = 0; d < counts->vertices; d++) {
        uint32_t to = weft_endpoint_vertex(r->network, d);
        g_autofree bool *seen = g_new0(bool, counts->channels *VCS + 1);
        for (uint32_t s = 0; to != WEFT_NONE && s < counts->vertices; s++) {
            if (s != d && weft_endpoint_vertex(r->network, s) != WEFT_NONE)
                walk_unicast(r, table, to, weft_endpoint_vertex(r->network, s), 0, -1, seen);
        }
    }
    igraph_t graph;
    igraph_bool_t acyclic;
    igraph_create(&graph, &r->waits, 0, IGRAPH_DIRECTED);
    igraph_is_dag(&graph, &acyclic);
    igraph_destroy(&graph);
    return acyclic;
}

struct replay replay(const weft_network *network, const weft_table *table,
                     const weft_groups *groups, const char *csv)
{
    return replay_ejecting(network, table, groups, csv, NULL);
}

struct replay replay_ejecting(const weft_network *network, const weft_table *table,
                              const weft_groups *groups, const char *csv,
                              const struct ejection *ejection)
{
    g_autoptr(GHashTable) starts =
        g_hash_table_new_full(g_str_hash, g_str_equal, g_free, (GDestroyNotify)g_array_unref);
    g_autoptr(GHashTable) rows =
        g_hash_table_new_full(g_str_hash, g_str_equal, g_free, (GDestroyNotify)g_array_unref);
    g_autoptr(GHashTable) used = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    g_autoptr(GHashTable) channels = g_hash_table_new(NULL, NULL);
    g_autoptr(GPtrArray) cells = g_ptr_array_new_with_free_func(g_free);
    struct replayer r = {
        network, rows, starts, used, channels, cells, .result = {.exact = true, .vcs = 1},
        ejection};
    igraph_vector_int_init(&r.waits, 0);
    for (uint32_t c = 0; c < weft_network_counts(network)->channels; c++) {
        weft_channel channel = weft_network_channel(network, c);
        g_hash_table_insert(channels, port_key(channel.from, channel.from_port),
                            GINT_TO_POINTER(c + 1));
    }
    read_rows(&r, csv);
    const weft_group *group;
    for (size_t g = 0; (group = weft_groups_at(groups, g)); g++) {
        bool shared = group->source == WEFT_NONE;
        r.result.channels += send_from(&r, group, shared ? group->members[0] : group->source);
        for (size_t i = 1; shared && i < group->member_count; i++)
            send_from(&r, group, group->members[i]);
    }
    r.result.exact &= g_hash_table_size(used) == g_hash_table_size(rows);
    r.result.acyclic = is_acyclic_with_unicast(&r, table);
    igraph_vector_int_destroy(&r.waits);
    return r.result;
}
