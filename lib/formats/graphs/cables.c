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
    LENGTH_UNIT,
    SPEED_UNIT,
    FROM_TERMINATION, /* NetBox's kind of port */
    TO_TERMINATION,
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
    [FROM] = {"from", false,
              HEADINGS_OF_END(FROM_HEADINGS) "source src start_device fields:start_device "
                                             "side_a_device termination_a_device"},
    [TO] = {"to", false,
            HEADINGS_OF_END(TO_HEADINGS) "target destination dest dst end_device side_b_device "
                                         "termination_b_device"},
    [LINK_FROM_PORT] = {"from_port", true,
                        FROM_HEADINGS("port") FROM_HEADINGS(
                            "interface") "start_port side_a_name termination_a termination_a_name"},
    [LINK_TO_PORT] = {"to_port", true,
                      TO_HEADINGS("port") TO_HEADINGS(
                          "interface") "end_port side_b_name termination_b termination_b_name"},
    [FROM_KIND] = {"from_kind", true,
                   FROM_HEADINGS("kind") FROM_HEADINGS("type") FROM_HEADINGS("role")
                       FROM_HEADINGS("function")},
    [TO_KIND] = {"to_kind", true,
                 TO_HEADINGS("kind") TO_HEADINGS("type") TO_HEADINGS("role")
                     TO_HEADINGS("function")},
    [FROM_ENDPOINT] = {"from_endpoint", true},
    [TO_ENDPOINT] = {"to_endpoint", true},
    [LINK_DIRECTION] = {"direction", true},
    [LINK_GBPS] = {"gbps", true, "speed_gbps bandwidth_gbps", DIMENSION_BANDWIDTH},
    [SPEED] = {"speed", true, "bandwidth rate link_speed capacity", DIMENSION_BANDWIDTH,
               "bw throughput link_bandwidth link_bw link_capacity link_rate data_rate line_rate "
               "bit_rate "
               "port_speed cable_speed"},
    [LINK_CABLE] = {"cable", true, "cable_type"},
    [LINK_LENGTH] = {"length_m", true, "length cable_length cable_length_m", DIMENSION_LENGTH,
                     "distance link_length"},
    [LINK_LATENCY] = {"latency_ns", true, "latency", DIMENSION_TIME,
                      "delay link_delay link_latency"},
    [LINK_MEDIUM] = {"medium", true, "media"},
    [LINK_PRICE] = {"price", true, NULL, DIMENSION_PRICE, "cost unit_cost unit_price"},
    [LINK_WATTS] = {"watts", true, "power", DIMENSION_POWER},
    [LINK_LANES] = {"lanes", true},
    [LINK_LANE_GBPS] = {"lane_gbps", true, "lane_rate", DIMENSION_BANDWIDTH},
    [LINK_CONVERSION] = {"conversion_ns", true, "conversion", DIMENSION_TIME},
    [LINK_ENERGY] = {"pj_per_bit", true, "energy_per_bit pj/b", DIMENSION_ENERGY},
    [LINK_GBPS_STATED] = {"gbps_stated", true},
    [TYPE] = {"type", true},
    [LENGTH_UNIT] = {"length_unit", true, "length_units"},
    [SPEED_UNIT] = {"speed_unit", true, "speed_units bandwidth_unit"},
    [FROM_TERMINATION] = {"side_a_type", true, "termination_a_type"},
    [TO_TERMINATION] = {"side_b_type", true, "termination_b_type"},
    [LABEL] = {"label", true},
};

struct cable_reader {
    listing *list;
    csv_reader *csv;
    /* The first row of each kind that deserves a warning. */
    const char *open_ended, *without_unit, *without_speed, *other_type;
    const char *totals, *not_data;
    const char *speed_unit;  /* of bare speeds, where the file gives none; NULL for Gb/s */
    double slowest, fastest; /* of the bare speeds so far */
    bool has_other_role;     /* than router */
};

static void note_row(const struct cable_reader *reader, const char **first)
{
    *first = *first ? *first : csv_place(reader->csv);
}

/* The cell, or "" for n/a and the like. */
static const char *given(const csv_reader *csv, size_t column)
{
    return quantity_is_absent(csv_text(csv, column)) ? "" : csv_text(csv, column);
}

/* NA and None are left alone, since places have such names. NaN is a data frame's gap. */
static bool has_end(const csv_reader *csv, size_t end)
{
    const char *name = csv_text(csv, FROM + end);
    if (g_str_equal(name, "NaN") && !*given(csv, FROM_KIND + end))
        return false;
    return *name && (!quantity_is_absent(name) || (g_ascii_isalpha(*name) && !strchr(name, '/')) ||
                     *given(csv, FROM_KIND + end));
}

static weft_status read_end(struct cable_reader *reader, size_t end, uint32_t *vertex,
                            weft_error *error)
{
    const csv_reader *csv = reader->csv;
    g_autofree char *name = csv_trimmed(csv, FROM + end);
    if (!*name || !has_end(csv, end))
        return csv_fail(csv, FROM + end, error, "%s is empty" REMEDY "name a vertex",
                        columns[FROM + end].name);
    TRY(listing_mention(reader->list, name, csv_place(csv), vertex, error));
    const char *kind = given(csv, FROM_KIND + end);
    const char *role =
        strcasestr(csv_heading(csv, FROM_KIND + end), "kind") ? NULL : role_kind(kind);
    reader->list->has_roles |= role && !strcasestr(csv_heading(csv, FROM_KIND + end), "type");
    reader->has_other_role |= *kind && g_ascii_strcasecmp(kind, "router") != 0;
    const char *values[VERTEX_ATTRIBUTES] = {
        role ? role : kind, given(csv, FROM_ENDPOINT + end), "", "", "", ""};
    size_t culprit;
    weft_status status = attributes_read_vertex(reader->list, *vertex, values, &culprit, error);
    return csv_blame(reader->csv, (culprit == VERTEX_KIND ? FROM_KIND : FROM_ENDPOINT) + end,
                     status, error);
}

/* UFM writes port 21 as "Port 21". */
static const char *port_label(const csv_reader *csv, size_t column)
{
    const char *label = given(csv, column);
    uint64_t number;
    bool has_word = g_ascii_strncasecmp(label, "port ", 5) == 0;
    return has_word && number_read_whole(label + 5, &number) ? label + 5 : label;
}

/* A speed with no unit in its cell, its row or its heading; else NAN. */
static double bare_speed(csv_reader *csv)
{
    struct number number;
    if (*given(csv, LINK_GBPS) || csv_unit(csv, SPEED) || *given(csv, SPEED_UNIT) ||
        number_read(csv_text(csv, SPEED), csv_notation(csv), &number, NULL) != WEFT_OK)
        return NAN;
    return *number.unit ? NAN : number.value;
}

static bool is_last_row(const csv_reader *csv)
{
    const char *rest = strchrnul(csv_place(csv), '\n');
    return !rest[strspn(rest, " \t\n,;")];
}

/* A last row of figures with no ends or ports needs no label. */
static bool says_total(const csv_reader *csv)
{
    return csv_says_total(csv) ||
           (!*csv_text(csv, FROM) && !*csv_text(csv, TO) && !*csv_text(csv, LINK_FROM_PORT) &&
            !*csv_text(csv, LINK_TO_PORT) && is_last_row(csv));
}

static bool is_sonic(const csv_reader *csv)
{
    return g_str_equal(csv_heading(csv, SPEED), "BandWidth") &&
           g_str_equal(csv_heading(csv, TO), "EndDevice");
}

/* No cable carries 10,000 Gb/s, and switches report their ports in Mb/s, as SONiC's lists always
 * do. All the bare speeds of a file have one unit, so this reads only as far as one settles it. */
static weft_status find_speed_unit(struct cable_reader *reader, weft_error *error)
{
    g_autoptr(csv_reader) csv = NULL;
    TRY(csv_reader_create(reader->list->file, columns, COLUMNS, &csv, error));
    for (bool found = true; found && !reader->speed_unit;) {
        TRY(csv_next(csv, &found, error));
        double speed = found && !says_total(csv) ? bare_speed(csv) : NAN;
        if (speed < 1e3 && !is_sonic(csv))
            break;
        reader->speed_unit = speed >= (is_sonic(csv) ? 1e3 : 1e4) ? "Mb/s" : NULL;
    }
    return WEFT_OK;
}

static weft_status note_bare_speed(struct cable_reader *reader, double speed, weft_error *error)
{
    if (!reader->without_unit)
        TRY(find_speed_unit(reader, error));
    reader->slowest = reader->without_unit ? fmin(reader->slowest, speed) : speed;
    reader->fastest = fmax(reader->fastest, speed);
    note_row(reader, &reader->without_unit);
    bool is_mixed = reader->slowest < 1e3 && reader->fastest >= 1e4;
    if ((is_mixed || reader->fastest >= 1e6) && !is_sonic(reader->csv))
        return csv_fail(reader->csv, SPEED, error,
                        "cannot tell the unit of speeds from %.15g to %.15g" REMEDY
                        "put it in the heading, as in 'Speed (Mb/s)'",
                        reader->slowest, reader->fastest);
    return WEFT_OK;
}

/* A quantity is handed on as a plain number, and InfiniBand's name for a speed as it is. */
static weft_status read_quantity(struct cable_reader *reader, size_t column, size_t attribute,
                                 struct attribute_values *values, weft_error *error)
{
    const char *text = values->text[attribute] = given(reader->csv, column), *unit = NULL;
    if (!*text || !columns[column].dimension)
        return WEFT_OK;
    if (attribute == LINK_LENGTH || attribute == LINK_GBPS)
        unit = given(reader->csv, attribute == LINK_LENGTH ? LENGTH_UNIT : SPEED_UNIT);
    double speed = column == SPEED ? bare_speed(reader->csv) : NAN;
    if (!isnan(speed)) {
        TRY(note_bare_speed(reader, speed, error));
        unit = reader->speed_unit;
    }
    double value;
    weft_status status = csv_quantity(reader->csv, column, unit, &value, error);
    if (status == WEFT_OK)
        values->text[attribute] = figure_text(value, values->numbers[attribute]);
    bool is_name = attribute == LINK_GBPS && strcasestr(text, "DR") && attribute_is_bandwidth(text);
    return is_name ? WEFT_OK : status;
}

static weft_status read_figures(struct cable_reader *reader, struct listed_link *link,
                                weft_error *error)
{
    struct attribute_values read = {.text = {"", ""}};
    const char **values = read.text;
    size_t speed = *given(reader->csv, LINK_GBPS) ? LINK_GBPS : SPEED, culprit;
    for (size_t k = LINK_DIRECTION; k < LINK_ATTRIBUTES; k++)
        TRY(read_quantity(reader, k == LINK_GBPS ? speed : k, k, &read, error));
    values[LINK_CABLE] = csv_text(reader->csv, LINK_CABLE);
    const char *type = csv_text(reader->csv, TYPE);
    bool directs = !g_ascii_strcasecmp(type, "directed") || !g_ascii_strcasecmp(type, "undirected");
    if (directs && !*values[LINK_DIRECTION])
        values[LINK_DIRECTION] = type;
    else if (*type)
        note_row(reader, &reader->other_type);
    if (!*values[LINK_GBPS] && !*values[LINK_LANE_GBPS] &&
        (csv_has_column(reader->csv, LINK_GBPS) || csv_has_column(reader->csv, SPEED)))
        note_row(reader, &reader->without_speed);
    weft_status status = attributes_read_link(reader->list, values, link, &culprit, error);
    return csv_blame(reader->csv, culprit == LINK_GBPS ? speed : culprit, status, error);
}

/* NetBox lists power and console cables among the others. */
static bool carries_data(const csv_reader *csv)
{
    const char *end = csv_text(csv, FROM_TERMINATION);
    return !strcasestr(end, "power") && !strcasestr(end, "console") &&
           !(strcasestr(csv_heading(csv, LINK_FROM_PORT), "termination") &&
             g_ascii_strcasecmp(csv_text(csv, TYPE), "power") == 0);
}

/* NetBox's lists do not say where a patch panel leads, nor which leg of a breakout goes where. */
static weft_status check_termination(const csv_reader *csv, size_t end, weft_error *error)
{
    const char *type = csv_text(csv, FROM_TERMINATION + end);
    if (strcasestr(type, "front") || strcasestr(type, "rear"))
        return csv_fail(
            csv, FROM_TERMINATION + end, error,
            "this cable ends at a patch panel, and the list does not say where that leads" REMEDY
            "give one row from interface to interface");
    if (strcasestr(csv_heading(csv, LINK_FROM_PORT + end), "termination") &&
        strchr(csv_text(csv, LINK_FROM_PORT + end), ','))
        return csv_fail(csv, LINK_FROM_PORT + end, error,
                        "this cable ends at several ports" REMEDY "give each link a row");
    return WEFT_OK;
}

/* A row that starts with Total is a cable only if both of its ends are named, and one of them is in
 * an earlier row or another row follows. */
static bool is_total(const struct cable_reader *reader)
{
    const csv_reader *csv = reader->csv;
    if (!says_total(csv) || *csv_text(csv, FROM_KIND))
        return false;
    return !has_end(csv, 0) || !has_end(csv, 1) ||
           (is_last_row(csv) &&
            names_find(&reader->list->names, csv_text(csv, FROM)) == WEFT_NONE &&
            names_find(&reader->list->names, csv_text(csv, TO)) == WEFT_NONE);
}

static weft_status read_row(struct cable_reader *reader, weft_error *error)
{
    struct listed_link link = {csv_place(reader->csv)};
    if (is_total(reader) || !carries_data(reader->csv)) {
        note_row(reader, is_total(reader) ? &reader->totals : &reader->not_data);
        return WEFT_OK;
    }
    TRY(check_termination(reader->csv, 0, error));
    TRY(check_termination(reader->csv, 1, error));
    TRY(read_end(reader, 0, &link.from, error));
    if (!has_end(reader->csv, 1)) {
        if (!*csv_text(reader->csv, FROM_KIND) && !*csv_text(reader->csv, LINK_FROM_PORT))
            return csv_fail(reader->csv, TO, error,
                            "to is empty" REMEDY "name the other end, or put # before a note");
        note_row(reader, &reader->open_ended);
        return WEFT_OK;
    }
    TRY(read_end(reader, 1, &link.to, error));
    TRY(read_figures(reader, &link, error));
    return listing_add_cable(reader->list, &link, port_label(reader->csv, LINK_FROM_PORT),
                             port_label(reader->csv, LINK_TO_PORT), error);
}

/* A network of nothing but routers is a direct one, whose routers are its endpoints too. */
static void settle_routers(struct cable_reader *reader)
{
    struct listed_vertex *vertices = reader->list->vertices.items;
    bool only_routers = !reader->has_other_role;
    for (size_t v = 0; only_routers && v < reader->list->vertices.count; v++)
        only_routers = vertices[v].has_kind;
    for (size_t v = 0; only_routers && v < reader->list->vertices.count; v++)
        vertices[v].kind = WEFT_NODE;
}

static void warn_of_rows(const struct cable_reader *reader)
{
    const struct {
        const char *row, *message;
    } warnings[] = {
        {reader->open_ended,
         "this row has no other end; reading such rows as vertices, not cables"},
        {reader->without_unit, reader->speed_unit
                                   ? "this speed has no unit; reading such speeds as Mb/s"
                                   : "this speed has no unit; reading such speeds as Gb/s"},
        {reader->totals, "skipping this row of totals"},
        {reader->not_data, "this is a power or console cable; skipping such rows"},
        {reader->without_speed, "this row has no speed; taking 100 Gb/s for such rows"},
        {reader->other_type, "ignoring the column 'type'; head it 'cable' if it names cables"},
    };
    for (size_t i = 0; i < G_N_ELEMENTS(warnings); i++) {
        if (warnings[i].row)
            listing_warn(reader->list, warnings[i].row, "%s", warnings[i].message);
    }
}

static bool recognise(const text_file *file)
{
    const char *header = csv_find_header(file, columns, COLUMNS);
    /* UFM's header starts with a #. Other such lines are an edge list's comments. */
    if (header && *header == '#')
        return g_ascii_strncasecmp(header, "#StartDevice", strlen("#StartDevice")) == 0 ||
               g_str_has_prefix(header, "#Fields:");
    return header && !line_mimics_header(file, header);
}

static weft_status read_cables(const text_file *file, const weft_open_options *options,
                               weft_network **network, weft_error *error)
{
    if (!options->format && !recognise(file) && edges_start_at_once(file))
        return edges_format.read(file, options, network, error);
    g_auto(listing) list = listing_start(file, options->context);
    g_autoptr(csv_reader) csv = NULL;
    TRY(csv_reader_create(file, columns, COLUMNS, &csv, error));
    struct cable_reader reader = {&list, csv};
    g_autofree char *extra = csv_extra_headings(csv);
    if (*extra)
        file_warn(file, csv_place(csv), options->context, "ignoring the columns %s", extra);
    for (bool found;;) {
        TRY(csv_next(csv, &found, error));
        if (!found)
            break;
        TRY(read_row(&reader, error));
    }
    TRY(listing_number_ports(&list, error));
    settle_routers(&reader);
    warn_of_rows(&reader);
    TRY(listing_settle_repeats(&list, error));
    return listing_make_network(&list, ORDER_OF_NAMES, network, error);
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
        if (cells[written_columns[i]] && *cells[written_columns[i]])
            csv_write_text(stream, cells[written_columns[i]]);
        fputc_unlocked(i + 1 < G_N_ELEMENTS(written_columns) ? ',' : '\n', stream);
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
