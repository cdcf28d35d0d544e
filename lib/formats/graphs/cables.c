/* Cable lists: CSV with a row for each cable. */
#include "formats/csv/csv.h"
#include "formats/graphs/attributes.h"
#include "formats/graphs/edges.h"
#include "formats/writing.h"

#include <string.h>

/* The attributes of a link are the first columns. An end's columns are followed by the other's. */
enum column {
    FROM = LINK_ATTRIBUTES,
    TO,
    FROM_KIND,
    TO_KIND,
    FROM_ENDPOINT,
    TO_ENDPOINT,
    SPEED, /* the bandwidth, under a heading that names no unit */
    TYPE,  /* Gephi's column for the direction; other lists mean other things by it */
    LABEL, /* not read, but no misspelling of "cable" either */
    COLUMNS,
};

#define FROM_HEADINGS(thing)                                                                       \
    "from_" thing " source_" thing " src_" thing " local_" thing " a_" thing " " thing "_a " thing \
    "_1 "
#define TO_HEADINGS(thing)                                                                         \
    "to_" thing " target_" thing " destination_" thing " dest_" thing " dst_" thing                \
    " remote_" thing " peer_" thing " b_" thing " z_" thing " " thing "_b " thing "_z " thing      \
    "_2 "
#define HEADINGS_OF_END(end)                                                                       \
    end("device") end("node") end("name") end("switch") end("host") end("end") end("side")

static const struct csv_column columns[COLUMNS] = {
    [FROM] = {"from", false, HEADINGS_OF_END(FROM_HEADINGS) "source src"},
    [TO] = {"to", false, HEADINGS_OF_END(TO_HEADINGS) "target destination dest dst"},
    [LINK_FROM_PORT] = {"from_port", true, FROM_HEADINGS("port") FROM_HEADINGS("interface")},
    [LINK_TO_PORT] = {"to_port", true, TO_HEADINGS("port") TO_HEADINGS("interface")},
    [FROM_KIND] = {"from_kind", true, FROM_HEADINGS("kind") FROM_HEADINGS("type")},
    [TO_KIND] = {"to_kind", true, TO_HEADINGS("kind") TO_HEADINGS("type")},
    [FROM_ENDPOINT] = {"from_endpoint", true},
    [TO_ENDPOINT] = {"to_endpoint", true},
    [LINK_DIRECTION] = {"direction", true},
    [LINK_GBPS] = {"gbps", true, "gb/s speed_gbps speed_gb/s bandwidth_gbps bandwidth_gb/s"},
    [SPEED] = {"speed", true, "bandwidth rate link_speed capacity"},
    [LINK_CABLE] = {"cable", true, "cable_type"},
    [LINK_LENGTH] = {"length_m", true, "length cable_length cable_length_m"},
    [LINK_LATENCY] = {"latency_ns", true, "latency"},
    [LINK_MEDIUM] = {"medium", true, "media"},
    [LINK_PRICE] = {"price", true},
    [LINK_WATTS] = {"watts", true, "power power_w"},
    [LINK_LANES] = {"lanes", true},
    [LINK_LANE_GBPS] = {"lane_gbps", true, "lane_rate lane_rate_gbps"},
    [LINK_CONVERSION] = {"conversion_ns", true, "conversion"},
    [LINK_ENERGY] = {"pj_per_bit", true, "energy_per_bit pj/b pj/bit"},
    [LINK_GBPS_STATED] = {"gbps_stated", true},
    [TYPE] = {"type", true},
    [LABEL] = {"label", true},
};

typedef struct cable_reader {
    listing list;
    csv_reader *csv;
    /* The first row of each kind that deserves a warning. */
    const char *open_ended, *without_unit, *without_speed, *other_type;
} cable_reader;

static void cable_reader_clear(cable_reader *reader)
{
    listing_clear(&reader->list);
    csv_reader_destroy(reader->csv);
}
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(cable_reader, cable_reader_clear)

static void note_row(const cable_reader *reader, const char **first)
{
    *first = *first ? *first : csv_place(reader->csv);
}

static weft_status blame_cell(const cable_reader *reader, size_t column, weft_status status,
                              weft_error *error)
{
    if (status != WEFT_OK)
        csv_locate(reader->csv, column, error);
    return status;
}

static weft_status read_end(cable_reader *reader, size_t end, uint32_t *vertex, weft_error *error)
{
    const csv_reader *csv = reader->csv;
    g_autofree char *name = g_strstrip(g_strdup(csv_text(csv, FROM + end)));
    if (!*name)
        return csv_fail(csv, FROM + end, error, "%s is empty; name a vertex",
                        columns[FROM + end].name);
    TRY(listing_add_vertex(&reader->list, name, csv_place(csv), vertex, error));
    const char *values[VERTEX_ATTRIBUTES] = {
        csv_text(csv, FROM_KIND + end), csv_text(csv, FROM_ENDPOINT + end), "", "", "", ""};
    size_t culprit;
    weft_status status = attributes_read_vertex(&reader->list, *vertex, values, &culprit, error);
    return blame_cell(reader, (culprit == VERTEX_KIND ? FROM_KIND : FROM_ENDPOINT) + end, status,
                      error);
}

/* Where commas are decimal marks, and so do not part the cells, 1.600 may be sixteen hundred. */
static weft_status check_point(const csv_reader *csv, size_t column, weft_error *error)
{
    const char *text = csv_text(csv, column), *digits = "0123456789";
    size_t whole = strspn(text, digits);
    if (csv_separator(csv) == ';' && whole >= 1 && whole <= 3 && *text != '0' &&
        text[whole] == '.' && strspn(text + whole + 1, digits) == 3)
        return csv_fail(csv, column, error,
                        "the point in '%s' may mark thousands or decimals; leave it out, or "
                        "write another number of decimals",
                        text);
    return WEFT_OK;
}

static weft_status read_figures(cable_reader *reader, struct listed_link *link, weft_error *error)
{
    const size_t figures[] = {LINK_GBPS,  SPEED,          LINK_LENGTH,     LINK_LATENCY, LINK_PRICE,
                              LINK_WATTS, LINK_LANE_GBPS, LINK_CONVERSION, LINK_ENERGY};
    for (size_t i = 0; i < G_N_ELEMENTS(figures); i++)
        TRY(check_point(reader->csv, figures[i], error));
    const char *values[LINK_ATTRIBUTES] = {"", ""};
    for (size_t k = LINK_DIRECTION; k < LINK_ATTRIBUTES; k++)
        values[k] = csv_text(reader->csv, k);
    const char *type = csv_text(reader->csv, TYPE);
    bool directs = !g_ascii_strcasecmp(type, "directed") || !g_ascii_strcasecmp(type, "undirected");
    if (directs && !*values[LINK_DIRECTION])
        values[LINK_DIRECTION] = type;
    else if (*type)
        note_row(reader, &reader->other_type);
    size_t speed = *values[LINK_GBPS] ? LINK_GBPS : SPEED, culprit;
    const char *text = values[LINK_GBPS] = csv_text(reader->csv, speed);
    if (!*text && !*values[LINK_LANE_GBPS] &&
        (csv_has_column(reader->csv, LINK_GBPS) || csv_has_column(reader->csv, SPEED)))
        note_row(reader, &reader->without_speed);
    if (*text && speed == SPEED && !text[strspn(text, "0123456789., ")])
        note_row(reader, &reader->without_unit);
    weft_status status = attributes_read_link(&reader->list, values, link, &culprit, error);
    return blame_cell(reader, culprit == LINK_GBPS ? speed : culprit, status, error);
}

static weft_status read_row(cable_reader *reader, weft_error *error)
{
    struct listed_link link = {csv_place(reader->csv)};
    TRY(read_end(reader, 0, &link.from, error));
    if (!*csv_text(reader->csv, TO)) {
        if (!*csv_text(reader->csv, FROM_KIND) && !*csv_text(reader->csv, LINK_FROM_PORT))
            return csv_fail(reader->csv, TO, error,
                            "to is empty; name the other end, or put # before a note");
        note_row(reader, &reader->open_ended);
        return WEFT_OK;
    }
    TRY(read_end(reader, 1, &link.to, error));
    TRY(read_figures(reader, &link, error));
    return listing_add_cable(&reader->list, &link, csv_text(reader->csv, LINK_FROM_PORT),
                             csv_text(reader->csv, LINK_TO_PORT), error);
}

static void warn_of_rows(const cable_reader *reader)
{
    const struct {
        const char *row, *message;
    } warnings[] = {
        {reader->open_ended,
         "this row has no other end; reading such rows as vertices, not cables"},
        {reader->without_unit, "this speed has no unit; reading such speeds as Gb/s"},
        {reader->without_speed, "this row has no speed; taking 100 Gb/s for such rows"},
        {reader->other_type, "ignoring the column 'type'; head it 'cable' if it names cables"},
    };
    for (size_t i = 0; i < G_N_ELEMENTS(warnings); i++) {
        if (warnings[i].row)
            file_warn(reader->list.file, warnings[i].row, reader->list.context, "%s",
                      warnings[i].message);
    }
}

static bool recognise(const text_file *file)
{
    const char *header = csv_find_header(file, columns, COLUMNS);
    return header && !line_mimics_header(file, header);
}

static weft_status read_cables(const text_file *file, const weft_open_options *options,
                               weft_network **network, weft_error *error)
{
    if (!options->format && !recognise(file) && edges_start_at_once(file))
        return edges_format.read(file, options, network, error);
    g_auto(cable_reader) reader = {listing_start(file, options->context)};
    TRY(csv_reader_create(file, columns, COLUMNS, &reader.csv, error));
    g_autofree char *extra = csv_extra_headings(reader.csv);
    if (*extra)
        file_warn(file, csv_place(reader.csv), options->context, "ignoring the columns %s", extra);
    for (bool found;;) {
        TRY(csv_next(reader.csv, &found, error));
        if (!found)
            break;
        TRY(read_row(&reader, error));
    }
    TRY(listing_number_ports(&reader.list, error));
    warn_of_rows(&reader);
    TRY(listing_settle_repeats(&reader.list, error));
    return listing_make_network(&reader.list, ORDER_OF_NAMES, network, error);
}

static const size_t written_columns[] = {
    FROM,
    LINK_FROM_PORT,
    TO,
    LINK_TO_PORT,
    LINK_GBPS,
    LINK_CABLE,
    LINK_LENGTH,
    LINK_LATENCY,
    LINK_MEDIUM,
    LINK_PRICE,
    LINK_WATTS,
    LINK_DIRECTION,
    FROM_KIND,
    TO_KIND,
    FROM_ENDPOINT,
    TO_ENDPOINT,
    LINK_LANES,
    LINK_LANE_GBPS,
    LINK_CONVERSION,
    LINK_ENERGY,
    LINK_GBPS_STATED,
};

static void write_cells(FILE *stream, const char *const *cells)
{
    for (size_t i = 0; i < G_N_ELEMENTS(written_columns); i++) {
        if (cells[written_columns[i]])
            csv_write_text(stream, cells[written_columns[i]]);
        fputc(i + 1 < G_N_ELEMENTS(written_columns) ? ',' : '\n', stream);
    }
}

/* Without a channel, a row for a vertex that has no cable. */
static void write_row(FILE *stream, const weft_network *network, uint32_t from,
                      const struct channel *channel)
{
    const char *cells[COLUMNS] = {0};
    struct attribute_values link, ends[2];
    for (size_t end = 0; end < (channel ? 2 : 1); end++) {
        uint32_t vertex = end ? channel->to : from;
        attributes_of_vertex(network, vertex, &ends[end]);
        cells[FROM + end] = weft_vertex_name(network, vertex);
        cells[FROM_KIND + end] = ends[end].text[VERTEX_KIND];
        cells[FROM_ENDPOINT + end] = ends[end].text[VERTEX_ENDPOINT];
    }
    if (channel) {
        attributes_of_link(network, channel, &link);
        memcpy(cells, link.text, sizeof link.text);
    }
    write_cells(stream, cells);
}

static weft_status write_cables(const weft_network *network, const weft_write_options *options,
                                FILE *stream, weft_error *error)
{
    (void)error;
    warn_of_losses(network, options, LOSES_VERTEX_COSTS | LOSES_GUIDS | LOSES_TECHNOLOGY);
    const char *headings[COLUMNS];
    for (size_t c = 0; c < COLUMNS; c++)
        headings[c] = columns[c].name;
    write_cells(stream, headings);
    for (uint32_t v = 0; v < network->vertex_count; v++) {
        if (!network->vertices[v].failed && !out_degree(network, v) && !in_degree(network, v))
            write_row(stream, network, v, NULL);
        FOR_EACH_OUTPUT (c, network, v) {
            if (stands_for_cable(&network->channels[c]))
                write_row(stream, network, v, &network->channels[c]);
        }
    }
    return WEFT_OK;
}

const struct network_format cables_format = {
    .name = "cables",
    .summary = "A cable list in CSV, with a row for each cable",
    .extensions = {".csv"},
    .recognise = recognise,
    .read = read_cables,
    .write = write_cables,
};
