/* The topology files of HPCC's ns-3 simulator and of SimAI: counts, the switches' numbers, and then
 * "from to rate delay error_rate" for each link. */
#include "formats/graphs/attributes.h"
#include "formats/graphs/edges.h"

enum link_field {
    FROM,
    TO,
    RATE,
    DELAY,
    ERROR_RATE,
    LINK_FIELDS
};

struct ns3_counts {
    uint32_t vertices, links;
    uint64_t switches;
};

/* HPCC has "nodes switches links", and SimAI "nodes gpus_per_server nvswitches switches links
 * gpu_type". */
static weft_status read_counts(const text_file *file, const char *line, struct ns3_counts *counts,
                               weft_error *error)
{
    uint32_t numbers[5];
    size_t count = 0;
    const char *at = line;
    while (count < G_N_ELEMENTS(numbers) && scan_decimal(&at, &numbers[count]))
        count++;
    if (count == 3 && row_ends(at))
        *counts = (struct ns3_counts){numbers[0], numbers[2], numbers[1]};
    else if (count == 5)
        *counts = (struct ns3_counts){numbers[0], numbers[4], (uint64_t)numbers[2] + numbers[3]};
    else
        return file_fail(file, line, error,
                         "expected the counts of nodes, switches and links, as in '66 1 65', or "
                         "SimAI's, as in '18 8 1 9 24 H100'");
    return WEFT_OK;
}

static weft_status find_vertex(const listing *list, struct span field, uint32_t *vertex,
                               weft_error *error)
{
    if (!field_is_number(field, vertex) || *vertex >= list->vertices.count)
        return listing_fail(list, field.text, error,
                            "expected the number of a node, which is below the first line's %zu",
                            list->vertices.count);
    return WEFT_OK;
}

/* Leaves `line` at the last line that has switches. */
static weft_status read_switches(listing *list, uint64_t count, const char **line,
                                 weft_error *error)
{
    for (size_t v = 0; v < list->vertices.count; v++)
        list->vertices.items[v].kind = WEFT_HOST;
    for (uint64_t listed = 0; listed < count;) {
        const char *at = *line = row_next(line_after(*line), &(struct text_row){0});
        struct span field;
        uint32_t vertex;
        for (; field_next(&at, ' ', &field) && listed < count; listed++) {
            TRY(find_vertex(list, field, &vertex, error));
            list->vertices.items[vertex].kind = WEFT_SWITCH;
        }
        if (!**line || field.length)
            return listing_fail(list, *line, error,
                                "expected the numbers of the first line's %" G_GUINT64_FORMAT
                                " switches, and no more",
                                count);
    }
    return WEFT_OK;
}

/* ns-3 takes a bare rate for bits a second, and a bare delay for seconds. */
static char *with_unit(struct span field, const char *unit)
{
    return g_strdup_printf("%.*s%s", (int)field.length, field.text,
                           isnan(field_value(field)) ? "" : unit);
}

static weft_status read_link(listing *list, const char *line, const char **lossy, weft_error *error)
{
    struct span fields[LINK_FIELDS];
    size_t count = 0, culprit;
    const char *at = line;
    while (count < LINK_FIELDS && field_next(&at, ' ', &fields[count]))
        count++;
    if (count < LINK_FIELDS || isnan(field_value(fields[ERROR_RATE])) || !row_ends(at))
        return listing_fail(list, line, error,
                            "expected two nodes, a rate, a delay and an error rate, as in "
                            "'0 2 100Gbps 1000ns 0'");
    struct listed_link link = {line};
    TRY(find_vertex(list, fields[FROM], &link.from, error));
    TRY(find_vertex(list, fields[TO], &link.to, error));
    g_autofree char *rate = with_unit(fields[RATE], "bps"), *delay = with_unit(fields[DELAY], "s");
    const char *values[LINK_ATTRIBUTES];
    for (size_t k = 0; k < LINK_ATTRIBUTES; k++)
        values[k] = k == LINK_GBPS ? rate : k == LINK_LATENCY ? delay : "";
    weft_status status = attributes_read_link(list, values, &link, &culprit, error);
    TRY(file_blame(list->file, fields[culprit == LINK_LATENCY ? DELAY : RATE].text, status, error));
    if (!*lossy && field_value(fields[ERROR_RATE]) != 0)
        *lossy = fields[ERROR_RATE].text;
    return listing_add_link(list, &link, error);
}

static weft_status read_links(listing *list, uint32_t count, const char *line, weft_error *error)
{
    struct text_row row;
    const char *lossy = NULL;
    for (uint32_t i = 0; i < count; i++) {
        line = row_next(line_after(line), &row);
        if (!*line)
            return listing_fail(list, line, error,
                                "the file is cut short: it has %u of its %u links", i, count);
        TRY(read_link(list, line, &lossy, error));
    }
    if (lossy)
        listing_warn(list, lossy, "ignoring error rates; links lose no packets");
    line = row_next(line_after(line), &row);
    if (*line && field_starts_with_digit(row.fields[0]))
        listing_warn(
            list, line,
            "ignoring the lines from here on, as ns-3 does, since the first line counts %u "
            "links",
            count);
    return WEFT_OK;
}

static weft_status read_ns3(const text_file *file, const weft_open_options *options,
                            weft_network **network, weft_error *error)
{
    struct ns3_counts counts;
    const char *line = row_next(file->text, &(struct text_row){0});
    TRY(read_counts(file, line, &counts, error));
    g_auto(listing) list = listing_start(file, options->context);
    TRY(listing_add_numbered(&list, 0, counts.vertices, line, error));
    TRY(read_switches(&list, counts.switches, &line, error));
    TRY(read_links(&list, counts.links, line, error));
    return listing_make_network(&list, ORDER_OF_FILE, network, error);
}

static bool recognise(const text_file *file)
{
    struct ns3_counts counts;
    return read_counts(file, row_next(file->text, &(struct text_row){0}), &counts, NULL) ==
               WEFT_OK &&
           file_matches(file, "^\\h*\\d+\\h+\\d+\\h+[\\d.]+[a-zA-Z]+/?s\\h+[\\d.e-]+[a-z]?s\\b");
}

const struct network_format ns3_format = {
    .name = "ns3",
    .summary = "A topology for HPCC's ns-3 simulator or for SimAI",
    .recognise = recognise,
    .read = read_ns3,
};
