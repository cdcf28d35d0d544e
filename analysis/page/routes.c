/* A stream is a sequence of LEB128 numbers, in which a text is its length and its bytes. The
 * network's has:
 *
 *   vertices  their count; then name, kind, endpoint + 1, whether it has failed, whether it is a
 *             service host, shape + 1, and the port on which packets for it must arrive, or 0
 *   cables    their count; then the bandwidth of each, as text
 *   loaded    whether the channels have loads
 *   channels  the count of the working ones, and of all; then change in `from`, from_port, change
 *             in `to`, to_port, change in line, cable, whether it is one-way and, if it works and
 *             there are loads, its pairs and its use in thousandths
 *
 * The table's has:
 *
 *   step      see routes.h
 *   entries   vertex + 1 and, for each destination, its rule + 1 or 0, ...; 0
 *   rules     to the end: a count of cases; then in_port, in_vc, port and VC of each
 *
 * Neighbouring routers have much the same entries, which is what makes the stream compress. */
#include "analysis/page/routes.h"

#include "network/network.h"
#include "report/numbers.h"

#include <math.h>
#include <string.h>
#include <zlib.h>

enum {
    MOST_VERTICES = 150000,
    MOST_CHANNELS = 600000,
    MOST_ENTRIES = 16000000,
    MOST_PACKED_BYTES = 4000000,
};

struct route_packer {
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

static void put(GString *stream, uint64_t number)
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

static void put_text(GString *stream, const char *text)
{
    put(stream, strlen(text));
    g_string_append(stream, text);
}

static void put_vertices(GString *stream, const weft_network *network, const weft_drawing *drawing)
{
    put(stream, network->vertex_count);
    for (uint32_t v = 0; v < network->vertex_count; v++) {
        const struct vertex *vertex = &network->vertices[v];
        put_text(stream, weft_vertex_name(network, v));
        put(stream, vertex->kind);
        put(stream, (uint32_t)(vertex->endpoint + 1));
        put(stream, vertex->failed);
        put(stream, vertex->service);
        put(stream, (uint32_t)(drawing->vertex_shapes[v] + 1));
        put(stream, vertex->endpoint == WEFT_NONE ? 0 : network->addresses[vertex->endpoint].port);
    }
}

static void put_channels(GString *stream, const weft_network *network, const weft_drawing *drawing,
                         const weft_loads *loads)
{
    put(stream, network->cable_count);
    for (uint32_t i = 0; i < network->cable_count; i++)
        put_text(stream, AMOUNT(network->cables[i].gbps, "Gb/s"));
    put(stream, loads != NULL);
    put(stream, network->channel_count);
    put(stream, built_channel_count(network));
    for (uint32_t c = 0, from = 0, to = 0, line = 0; c < built_channel_count(network); c++) {
        const struct channel *channel = built_channel(network, c);
        put_change(stream, channel->from, &from);
        put(stream, channel->from_port);
        put_change(stream, channel->to, &to);
        put(stream, channel->to_port);
        put_change(stream, drawing->channel_lines[c] + 1, &line);
        put(stream, channel->cable);
        put(stream, channel->one_way);
        if (loads && c < network->channel_count) {
            put(stream, llround(loads->pairs[c]));
            put(stream, llround(1000 * loads->use[c]));
        }
    }
}

weft_status network_pack(const weft_network *network, const weft_drawing *drawing,
                         const weft_loads *loads, GBytes **packed, weft_error *error)
{
    *packed = NULL;
    if (network->vertex_count > MOST_VERTICES || network->channel_count > MOST_CHANNELS)
        return WEFT_OK;
    g_autoptr(GString) stream = g_string_new(NULL);
    put_vertices(stream, network, drawing);
    put_channels(stream, network, drawing, loads);
    *packed = deflated(stream->str, stream->len);
    return *packed ? WEFT_OK : weft_out_of_memory(error);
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

static weft_status put_table(GString *stream, const weft_table *table, const packed_routes *plan,
                             weft_error *error)
{
    g_autofree uint32_t *entries = g_new0(uint32_t, plan->destinations + 1);
    g_autoptr(GString) cases = g_string_new(NULL);
    g_autoptr(GString) rules = g_string_new(NULL);
    g_autoptr(GHashTable) rule_numbers = g_hash_table_new_full(
        (GHashFunc)g_string_hash, (GEqualFunc)g_string_equal, free_string, NULL);
    struct route_packer p = {plan,  stream, entries,      {.vertex = WEFT_NONE},
                             cases, 0,      rule_numbers, rules};
    put(stream, plan->step);
    TRY(weft_table_visit(table, take_row, &p, error));
    end_rule(&p);
    end_vertex(&p);
    put(stream, 0);
    g_string_append_len(stream, rules->str, (gssize)rules->len);
    return WEFT_OK;
}

weft_status routes_pack(const weft_network *network, const weft_table *table, packed_routes *packed,
                        weft_error *error)
{
    *packed = (packed_routes){0};
    uint64_t choosers = 0; /* the vertices that have entries */
    for (uint32_t v = 0; v < network->vertex_count; v++) {
        packed->endpoints += network->vertices[v].endpoint != WEFT_NONE;
        choosers += is_router(network, v) || out_degree(network, v) > 1;
    }
    g_autoptr(GString) stream = g_string_new(NULL);
    packed->step = choosers * packed->endpoints / (MOST_ENTRIES + 1) + 1;
    for (int tries = 0; tries < 3; tries++) {
        packed->destinations = (packed->endpoints + packed->step - 1) / packed->step;
        TRY(put_table(g_string_truncate(stream, 0), table, packed, error));
        packed->bytes = deflated(stream->str, stream->len);
        if (!packed->bytes)
            return weft_out_of_memory(error);
        size_t size = g_bytes_get_size(packed->bytes);
        if (size <= MOST_PACKED_BYTES)
            break;
        g_clear_pointer(&packed->bytes, g_bytes_unref);
        packed->step *= size / MOST_PACKED_BYTES + 1;
    }
    return WEFT_OK;
}
