#include "tests/support/walker.h"

#include <glib.h>
#include <jansson.h>
#include <stdlib.h>

enum {
    ANY = -1,
    VCS = 32,
};

struct row {
    long in_port, in_vc, first, last, stride, out_port, out_vc;
};

struct wire {
    struct place *to;
    long number, to_port, load;
    bool between_routers;
    double gbps, carried;
};

struct place {
    bool host;
    long endpoint;
    GArray *rows;
    GHashTable *wires; /* by port */
    long last_port;
};

struct walker {
    GHashTable *places;
    GPtrArray *endpoints;
    GHashTable *waits; /* held hop << 32 | next hop, stirred so that the low half hashes well */
    long hop_count;
    long *visits; /* by hop: the pair's number, negated once all ways on from it arrive */
    struct walk result;
};

static void free_place(void *data)
{
    struct place *place = data;
    g_array_unref(place->rows);
    g_hash_table_unref(place->wires);
    g_free(place);
}

static struct place *place_at(struct walker *w, const json_t *object, const char *key)
{
    return g_hash_table_lookup(w->places, json_string_value(json_object_get(object, key)));
}

static void read_network(struct walker *w, const json_t *network)
{
    size_t i;
    json_t *item;
    json_array_foreach (json_object_get(network, "vertices"), i, item) {
        json_t *endpoint = json_object_get(item, "endpoint");
        struct place *place = g_new0(struct place, 1);
        place->host = g_str_equal(json_string_value(json_object_get(item, "kind")), "host");
        place->endpoint = json_integer_value(endpoint);
        place->rows = g_array_new(false, false, sizeof(struct row));
        place->wires = g_hash_table_new_full(NULL, NULL, NULL, g_free);
        g_hash_table_insert(w->places, g_strdup(json_string_value(json_object_get(item, "name"))),
                            place);
        if (endpoint && !json_is_true(json_object_get(item, "service")))
            g_ptr_array_add(w->endpoints, place);
    }
    json_array_foreach (json_object_get(network, "channels"), i, item) {
        struct place *from = place_at(w, item, "from"), *to = place_at(w, item, "to");
        struct wire wire = {to, (long)i, json_integer_value(json_object_get(item, "to_port")), 0,
                            !from->host && !to->host};
        wire.gbps = json_number_value(json_object_get(item, "gbps"));
        from->last_port = json_integer_value(json_object_get(item, "from_port"));
        g_hash_table_insert(from->wires, GSIZE_TO_POINTER(from->last_port),
                            g_memdup2(&wire, sizeof wire));
        w->hop_count += VCS;
    }
}

/* The name may hold commas, so the eight numbers are taken from the right. */
static void read_row(struct walker *w, char *line)
{
    long fields[8];
    *strrchr(line, ',') = '\0'; /* made_for */
    for (int i = 7; i >= 0; i--) {
        char *comma = strrchr(line, ',');
        fields[i] = comma[1] == '*' ? ANY : strtol(comma + 1, NULL, 10);
        *comma = '\0';
    }
    if (*line == '"')
        *strrchr(line++, '"') = '\0';
    struct place *place = g_hash_table_lookup(w->places, line);
    g_assert_nonnull(place);
    struct row row = {fields[0], fields[1], fields[2], fields[3], fields[4], fields[5], fields[6]};
    g_array_append_val(place->rows, row);
}

static int score(const struct row *row, long port, long vc, long address)
{
    if (address < row->first || address > row->last || (address - row->first) % row->stride ||
        (row->in_port != ANY && row->in_port != port) || (row->in_vc != ANY && row->in_vc != vc))
        return 0;
    return 1 + 2 * (row->in_port != ANY) + (row->in_vc != ANY);
}

struct packet {
    const struct place *destination;
    long held, port, vc, hops;
    bool first_choice;
};

static bool forward(struct walker *w, const struct place *at, struct packet packet);

static bool cross(struct walker *w, const struct place *at, long port, struct packet packet)
{
    struct wire *wire = g_hash_table_lookup(at->wires, GSIZE_TO_POINTER(port));
    if (!wire)
        return false;
    g_assert_cmpint(packet.vc, <, VCS);
    long hop = wire->number * VCS + packet.vc;
    w->result.vcs = MAX(w->result.vcs, packet.vc + 1);
    if (packet.held != ANY)
        g_hash_table_add(w->waits,
                         GSIZE_TO_POINTER((gsize)packet.held << 32 | (hop ^ packet.held << 11)));
    if (labs(w->visits[hop]) == w->result.pairs)
        return w->visits[hop] < 0;
    w->visits[hop] = w->result.pairs;
    if (packet.first_choice && wire->between_routers) {
        wire->load++;
        packet.hops++;
        w->result.hops++;
        w->result.max_load = MAX(w->result.max_load, wire->load);
        w->result.max_hops = MAX(w->result.max_hops, packet.hops);
    }
    packet.held = hop;
    packet.port = wire->to_port;
    bool arrives =
        wire->to == packet.destination || (!wire->to->host && forward(w, wire->to, packet));
    w->visits[hop] *= arrives ? -1 : 1;
    return arrives;
}

static bool forward(struct walker *w, const struct place *at, struct packet packet)
{
    const struct row *rows = (const struct row *)at->rows->data;
    long address = packet.destination->endpoint, vc = packet.vc;
    int best = 0;
    for (guint i = 0; i < at->rows->len; i++)
        best = MAX(best, score(&rows[i], packet.port, vc, address));
    if (!best)
        return at->host && g_hash_table_size(at->wires) == 1 && cross(w, at, at->last_port, packet);
    bool arrives = true;
    for (guint i = 0; i < at->rows->len; i++) {
        if (score(&rows[i], packet.port, vc, address) != best)
            continue;
        packet.vc = rows[i].out_vc == ANY ? vc : rows[i].out_vc;
        arrives &= cross(w, at, rows[i].out_port, packet);
        packet.first_choice = false;
    }
    return arrives;
}

/* Keeps taking away the waits of hops that nothing waits for. A cycle is what remains. */
static bool is_acyclic(struct walker *w)
{
    g_autofree bool *wanted = g_new(bool, w->hop_count + 1);
    for (guint before = 0; before != g_hash_table_size(w->waits);) {
        GHashTableIter each;
        void *key;
        before = g_hash_table_size(w->waits);
        memset(wanted, 0, w->hop_count);
        for (g_hash_table_iter_init(&each, w->waits); g_hash_table_iter_next(&each, &key, NULL);)
            wanted[(guint32)((gsize)key ^ (gsize)key >> 32 << 11)] = true;
        for (g_hash_table_iter_init(&each, w->waits); g_hash_table_iter_next(&each, &key, NULL);) {
            if (!wanted[(gsize)key >> 32])
                g_hash_table_iter_remove(&each);
        }
    }
    return g_hash_table_size(w->waits) == 0;
}

static void read_files(struct walker *w, const char *network_json, const char *routes_csv)
{
    json_t *network = json_load_file(network_json, 0, NULL);
    g_assert_nonnull(network);
    read_network(w, network);
    json_decref(network);

    g_autofree char *text = NULL;
    g_assert_true(g_file_get_contents(routes_csv, &text, NULL, NULL));
    char *rest, *line = strtok_r(text, "\n", &rest);
    g_assert_cmpstr(line, ==,
                    "router,in_port,in_vc,first,last,stride,out_port,out_vc,escape,made_for");
    while ((line = strtok_r(NULL, "\n", &rest)))
        read_row(w, line);
}

struct walk walk_files(const char *network_json, const char *routes_csv)
{
    g_autoptr(GHashTable) places =
        g_hash_table_new_full(g_str_hash, g_str_equal, g_free, free_place);
    g_autoptr(GHashTable) waits = g_hash_table_new(NULL, NULL);
    g_autoptr(GPtrArray) endpoints = g_ptr_array_new();
    struct walker w = {places, endpoints, waits, .result.vcs = 1};
    read_files(&w, network_json, routes_csv);
    w.visits = g_new0(long, w.hop_count + 1);
    for (guint from = 0; from < endpoints->len; from++) {
        for (guint to = 0; to < endpoints->len; to++) {
            if (from == to)
                continue;
            w.result.pairs++;
            struct packet packet = {endpoints->pdata[to], ANY, .first_choice = true};
            w.result.lost += !forward(&w, endpoints->pdata[from], packet);
        }
    }
    g_free(w.visits);
    w.result.acyclic = is_acyclic(&w);
    return w.result;
}

static void carry(const struct place *at, struct packet packet, double rate);

static void carry_over(const struct place *at, long port, struct packet packet, double rate)
{
    struct wire *wire = g_hash_table_lookup(at->wires, GSIZE_TO_POINTER(port));
    g_assert_nonnull(wire);
    wire->carried += rate;
    packet.port = wire->to_port;
    if (wire->to != packet.destination)
        carry(wire->to, packet, rate);
}

/* Follows every path by itself, so the time grows with their number. */
static void carry(const struct place *at, struct packet packet, double rate)
{
    const struct row *rows = (const struct row *)at->rows->data;
    long address = packet.destination->endpoint, vc = packet.vc;
    int best = 0, ways = 0;
    for (guint i = 0; i < at->rows->len; i++) {
        int own = score(&rows[i], packet.port, vc, address);
        ways = own > best ? 1 : ways + (own == best);
        best = MAX(best, own);
    }
    if (!best) {
        g_assert_true(at->host && g_hash_table_size(at->wires) == 1);
        carry_over(at, at->last_port, packet, rate);
    }
    for (guint i = 0; best && i < at->rows->len; i++) {
        packet.vc = rows[i].out_vc == ANY ? vc : rows[i].out_vc;
        if (score(&rows[i], packet.port, vc, address) == best)
            carry_over(at, rows[i].out_port, packet, rate / ways);
    }
}

double carry_files(const char *network_json, const char *routes_csv,
                   double (*rate)(long from, long to))
{
    g_autoptr(GHashTable) places =
        g_hash_table_new_full(g_str_hash, g_str_equal, g_free, free_place);
    g_autoptr(GPtrArray) endpoints = g_ptr_array_new();
    read_files(&(struct walker){places, endpoints}, network_json, routes_csv);
    double most_sent = 0;
    for (guint i = 0; i < endpoints->len; i++) {
        const struct place *from = endpoints->pdata[i];
        double sent = 0;
        for (guint j = 0; j < endpoints->len; j++) {
            const struct place *to = endpoints->pdata[j];
            bool working = g_hash_table_size(from->wires) && g_hash_table_size(to->wires);
            double own = i != j && working ? rate(from->endpoint, to->endpoint) : 0;
            if (own > 0)
                carry(from, (struct packet){to}, own);
            sent += own;
        }
        most_sent = MAX(most_sent, sent);
    }
    double gbps = G_MAXDOUBLE;
    GHashTableIter each_place, each_wire;
    void *place, *value;
    for (g_hash_table_iter_init(&each_place, places);
         g_hash_table_iter_next(&each_place, NULL, &place);) {
        g_hash_table_iter_init(&each_wire, ((struct place *)place)->wires);
        while (g_hash_table_iter_next(&each_wire, NULL, &value)) {
            const struct wire *wire = value;
            if (wire->carried > 0)
                gbps = MIN(gbps, most_sent * wire->gbps / wire->carried);
        }
    }
    return gbps;
}
