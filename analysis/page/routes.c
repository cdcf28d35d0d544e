/* The stream is a sequence of LEB128 numbers, in which a text is its length and its bytes:
 *
 *   vertices  their count; then name, kind, endpoint + 1, whether it has failed, shape + 1
 *   channels  their count; then change in `from`, from_port, change in `to`, to_port, and change
 *             in line
 *   step      see routes.h
 *   refusals  vertex + 1 and a port of it that does not take its address, ...; 0
 *   entries   vertex + 1 and, for each destination, its rule + 1 or 0, ...; 0
 *   rules     to the end: a count of cases; then in_port, in_vc, port and VC of each
 *
 * Neighbouring routers have much the same entries, which is what makes the stream compress. */
#include "analysis/page/routes.h"

#include <string.h>
#include <zlib.h>

enum {
    MOST_VERTICES = 150000,
    MOST_CHANNELS = 600000,
    MOST_ENTRIES = 16000000,
    MOST_PACKED_BYTES = 4000000,
};

struct route_packer {
    const weft_network *network;
    const weft_table *table;
    const packed_routes *plan;
    GString *stream;

    uint32_t *entries; /* of the current vertex, by destination */
    weft_row row;      /* the last one seen; rows with its vertex and addresses are one rule */
    GString *cases;
    uint32_t case_count;
    GHashTable *rule_numbers;
    GString *rules;
};

/* On irregular tables, level 4 takes a sixth of the default's time for a few percent more bytes. */
GBytes *deflated(const void *data, size_t size)
{
    uLongf length = compressBound(size);
    g_autofree Bytef *packed = g_try_malloc(length);
    if (!packed || compress2(packed, &length, data, size, 4) != Z_OK)
        return NULL;
    return g_bytes_new(packed, length);
}

static void put(GString *stream, uint32_t number)
{
    for (; number >= 0x80; number >>= 7)
        g_string_append_c(stream, (char)(number | 0x80));
    g_string_append_c(stream, (char)number);
}

/* The sign goes into the lowest bit. */
static void put_change(GString *stream, uint32_t number, uint32_t *previous)
{
    put(stream, number >= *previous ? 2 * (number - *previous) : 2 * (*previous - number) - 1);
    *previous = number;
}

/* Only then does the empty route to itself not arrive. This holds for service hosts too. */
static bool has_failed(const weft_table *table, uint32_t endpoint)
{
    size_t count;
    return weft_table_path(table, endpoint, endpoint, NULL, 0, &count, NULL) != WEFT_OK;
}

static void put_vertices(const struct route_packer *p, const weft_drawing *drawing)
{
    uint32_t count = weft_network_counts(p->network)->vertices;
    put(p->stream, count);
    for (uint32_t v = 0; v < count; v++) {
        const char *name = weft_vertex_name(p->network, v);
        uint32_t endpoint = weft_vertex_endpoint(p->network, v);
        put(p->stream, strlen(name));
        g_string_append(p->stream, name);
        put(p->stream, weft_vertex_kind(p->network, v));
        put(p->stream, endpoint + 1);
        put(p->stream, endpoint != WEFT_NONE && has_failed(p->table, endpoint));
        put(p->stream, drawing->vertex_shapes[v] + 1);
    }
}

static void put_channels(const struct route_packer *p, const weft_drawing *drawing)
{
    uint32_t count = weft_network_counts(p->network)->channels, from = 0, to = 0, line = 0;
    put(p->stream, count);
    for (uint32_t c = 0; c < count; c++) {
        weft_channel channel = weft_network_channel(p->network, c);
        put_change(p->stream, channel.from, &from);
        put(p->stream, channel.from_port);
        put_change(p->stream, channel.to, &to);
        put(p->stream, channel.to_port);
        put_change(p->stream, drawing->channel_lines[c] + 1, &line);
    }
}

/* The channels on which some route reaches a host and yet does not arrive. */
static void find_refusals(const struct route_packer *p, uint32_t vertex, GArray *hops,
                          bool *refused)
{
    uint32_t destination = weft_vertex_endpoint(p->network, vertex);
    for (uint32_t source = 0; source < p->plan->endpoints; source++) {
        size_t count;
        if (weft_table_path(p->table, source, destination, NULL, 0, &count, NULL) == WEFT_OK ||
            !count)
            continue;
        g_array_set_size(hops, count);
        weft_hop *route = &g_array_index(hops, weft_hop, 0);
        weft_table_path(p->table, source, destination, route, count, &count, NULL);
        uint32_t last = route[count - 1].channel;
        refused[last] |= weft_network_channel(p->network, last).to == vertex;
    }
}

/* In a fabric an address belongs to one port of its host. That matters only to a host with several,
 * and only if some routes are lost. */
static void put_refusals(const struct route_packer *p)
{
    const weft_verdict *verdict = weft_table_verdict(p->table);
    const weft_counts *counts = weft_network_counts(p->network);
    if (!verdict->unreachable && !verdict->other_unreachable)
        return;
    g_autofree uint32_t *inputs = g_new0(uint32_t, counts->vertices + 1);
    g_autofree bool *refused = g_new0(bool, counts->channels + 1);
    g_autoptr(GArray) hops = g_array_new(false, false, sizeof(weft_hop));
    for (uint32_t c = 0; c < counts->channels; c++)
        inputs[weft_network_channel(p->network, c).to]++;
    for (uint32_t v = 0; v < counts->vertices; v++) {
        if (inputs[v] > 1 && weft_vertex_kind(p->network, v) == WEFT_HOST &&
            weft_vertex_endpoint(p->network, v) % p->plan->step == 0)
            find_refusals(p, v, hops, refused);
    }
    for (uint32_t c = 0; c < counts->channels; c++) {
        if (!refused[c])
            continue;
        put(p->stream, weft_network_channel(p->network, c).to + 1);
        put(p->stream, weft_network_channel(p->network, c).to_port);
    }
}

static uint32_t intern_rule(struct route_packer *p)
{
    uint32_t number = GPOINTER_TO_UINT(g_hash_table_lookup(p->rule_numbers, p->cases));
    if (number)
        return number;
    number = g_hash_table_size(p->rule_numbers) + 1;
    g_hash_table_insert(p->rule_numbers, g_string_new_len(p->cases->str, (gssize)p->cases->len),
                        GUINT_TO_POINTER(number));
    put(p->rules, p->case_count);
    g_string_append_len(p->rules, p->cases->str, (gssize)p->cases->len);
    return number;
}

static void end_rule(struct route_packer *p)
{
    uint32_t rule = 0, step = p->plan->step;
    for (size_t a = p->row.first; p->case_count && a <= p->row.last && a < p->plan->endpoints;
         a += p->row.stride) {
        if ((uint32_t)a % step)
            continue;
        rule = rule ? rule : intern_rule(p);
        p->entries[a / step] = rule;
    }
    p->case_count = 0;
    g_string_truncate(p->cases, 0);
}

static void end_vertex(struct route_packer *p)
{
    if (p->row.vertex == WEFT_NONE)
        return;
    put(p->stream, p->row.vertex + 1);
    for (uint32_t d = 0; d < p->plan->destinations; d++) {
        put(p->stream, p->entries[d]);
        p->entries[d] = 0;
    }
}

static void take_row(void *data, const weft_row *row)
{
    struct route_packer *p = data;
    if (row->vertex != p->row.vertex || row->first != p->row.first)
        end_rule(p);
    if (row->vertex != p->row.vertex)
        end_vertex(p);
    p->row = *row;
    p->case_count++;
    put(p->cases, row->in_port);
    put(p->cases, row->in_vc);
    put(p->cases, row->out.port);
    put(p->cases, row->out.vc);
}

static void free_string(void *string)
{
    g_string_free(string, true);
}

static weft_status put_table(struct route_packer *p, weft_error *error)
{
    g_autofree uint32_t *entries = g_new0(uint32_t, p->plan->destinations + 1);
    g_autoptr(GString) cases = g_string_new(NULL);
    g_autoptr(GString) rules = g_string_new(NULL);
    g_autoptr(GHashTable) rule_numbers = g_hash_table_new_full(
        (GHashFunc)g_string_hash, (GEqualFunc)g_string_equal, free_string, NULL);
    struct route_packer filling = *p;
    filling.entries = entries;
    filling.cases = cases;
    filling.rules = rules;
    filling.rule_numbers = rule_numbers;
    filling.row.vertex = WEFT_NONE;
    TRY(weft_table_visit(p->table, take_row, &filling, error));
    end_rule(&filling);
    end_vertex(&filling);
    put(p->stream, 0);
    g_string_append_len(p->stream, rules->str, (gssize)rules->len);
    return WEFT_OK;
}

static weft_status pack_once(struct route_packer *p, size_t network_bytes, packed_routes *packed,
                             weft_error *error)
{
    packed->destinations = (packed->endpoints + packed->step - 1) / packed->step;
    g_string_truncate(p->stream, network_bytes);
    put(p->stream, packed->step);
    put_refusals(p);
    put(p->stream, 0);
    TRY(put_table(p, error));
    packed->bytes = deflated(p->stream->str, p->stream->len);
    return packed->bytes ? WEFT_OK : weft_out_of_memory(error);
}

/* Routers, and hosts with several ways out. */
static uint64_t count_choosers(const weft_network *network)
{
    const weft_counts *counts = weft_network_counts(network);
    uint64_t choosers = counts->routers;
    for (uint32_t c = 1, counted = WEFT_NONE; c < counts->channels; c++) {
        uint32_t from = weft_network_channel(network, c).from;
        if (from == counted || from != weft_network_channel(network, c - 1).from)
            continue;
        choosers += weft_vertex_kind(network, from) == WEFT_HOST;
        counted = from;
    }
    return choosers;
}

weft_status routes_pack(const weft_network *network, const weft_table *table,
                        const weft_drawing *drawing, packed_routes *packed, weft_error *error)
{
    const weft_counts *counts = weft_network_counts(network);
    *packed = (packed_routes){0};
    if (counts->vertices > MOST_VERTICES || counts->channels > MOST_CHANNELS)
        return WEFT_OK;
    for (uint32_t v = 0; v < counts->vertices; v++)
        packed->endpoints += weft_vertex_endpoint(network, v) != WEFT_NONE;
    g_autoptr(GString) stream = g_string_new(NULL);
    struct route_packer p = {network, table, packed, stream};
    put_vertices(&p, drawing);
    put_channels(&p, drawing);
    size_t network_bytes = stream->len;

    packed->step = count_choosers(network) * packed->endpoints / (MOST_ENTRIES + 1) + 1;
    for (int tries = 0; tries < 3; tries++) {
        TRY(pack_once(&p, network_bytes, packed, error));
        size_t size = g_bytes_get_size(packed->bytes);
        if (size <= MOST_PACKED_BYTES)
            break;
        g_clear_pointer(&packed->bytes, g_bytes_unref);
        packed->step *= size / MOST_PACKED_BYTES + 1;
    }
    return WEFT_OK;
}
