#include "analysis/cost/catalogue.h"

#include "formats/csv/csv.h"

#include <math.h>
#include <string.h>

enum column {
    KIND,
    MAX_PORTS,
    MAX_GBPS,
    MEDIUM,
    MAX_LENGTH,
    PRICE,
    PORT_PRICE,
    WATTS,
    PORT_WATTS,
    EXAMPLE,
};

static const struct csv_column columns[] = {
    [KIND] = {"kind"},
    [MAX_PORTS] = {"max_ports", true},
    [MAX_GBPS] = {"max_gbps", true, "max_speed_gbps max_bandwidth_gbps", DIMENSION_BANDWIDTH},
    [MEDIUM] = {"medium", true},
    [MAX_LENGTH] = {"max_length_m", true, .dimension = DIMENSION_LENGTH},
    [PRICE] = {"price", .dimension = DIMENSION_PRICE},
    [PORT_PRICE] = {"port_price", true, .dimension = DIMENSION_PRICE},
    [WATTS] = {"watts", true, "power_watts", DIMENSION_POWER},
    [PORT_WATTS] = {"port_watts", true, "port_power_watts", DIMENSION_POWER},
    [EXAMPLE] = {"example", true},
};

static const char *find_word(const char *text, const char *const *words)
{
    while (*words && g_ascii_strcasecmp(*words, text) != 0)
        words++;
    return *words;
}

static weft_status read_figure(csv_reader *reader, enum column column, double *figure,
                               weft_error *error)
{
    TRY(csv_quantity(reader, column, NULL, figure, error));
    if (*figure < 0 || *figure > 1e15)
        return csv_fail(reader, column, error, "%s must be from 0 to 1e15, not '%s'",
                        columns[column].name, csv_text(reader, column));
    return WEFT_OK;
}

static weft_status read_words(const csv_reader *reader, struct catalogue_row *row,
                              weft_error *error)
{
    const char *kind = csv_text(reader, KIND), *example = csv_text(reader, EXAMPLE);
    row->kind = find_word(kind, (const char *[]){"switch", "node", "host", "cable", NULL});
    if (!row->kind)
        return csv_fail(reader, KIND, error, "kind should be switch, node, host or cable, not '%s'",
                        kind);
    row->example = find_word(example, (const char *[]){"yes", "true", NULL});
    if (!row->example && !find_word(example, (const char *[]){"no", "false", "", NULL}))
        return csv_fail(reader, EXAMPLE, error, "example should be yes or no, not '%s'", example);
    return WEFT_OK;
}

static weft_status check_unused_cells(const csv_reader *reader, const char *kind, weft_error *error)
{
    unsigned unused = g_str_equal(kind, "cable")
                          ? 1U << MAX_PORTS | 1U << PORT_PRICE | 1U << PORT_WATTS
                          : 1U << MEDIUM | 1U << MAX_LENGTH;
    for (size_t c = 0; c < G_N_ELEMENTS(columns); c++) {
        if ((unused >> c & 1) && !quantity_is_absent(csv_text(reader, c)))
            return csv_fail(reader, c, error, "a %s has no %s" REMEDY "leave this cell empty", kind,
                            columns[c].name);
    }
    return WEFT_OK;
}

static weft_status read_row(csv_reader *reader, weft_catalogue *catalogue, weft_error *error)
{
    struct catalogue_row row = {0};
    TRY(read_words(reader, &row, error));
    TRY(check_unused_cells(reader, row.kind, error));
    TRY(read_figure(reader, MAX_PORTS, &row.most_ports, error));
    TRY(read_figure(reader, MAX_GBPS, &row.most_gbps, error));
    TRY(read_figure(reader, MAX_LENGTH, &row.most_length_m, error));
    TRY(read_figure(reader, PRICE, &row.price, error));
    TRY(read_figure(reader, PORT_PRICE, &row.port_price, error));
    TRY(read_figure(reader, WATTS, &row.watts, error));
    TRY(read_figure(reader, PORT_WATTS, &row.port_watts, error));
    if (!quantity_is_absent(csv_text(reader, MEDIUM)))
        row.medium = pool_string(&catalogue->memory, csv_text(reader, MEDIUM));
    if (catalogue->memory.failed || !vector_push(&catalogue->rows, row))
        return weft_out_of_memory(error);
    return WEFT_OK;
}

static weft_status parse(const text_file *file, weft_catalogue **catalogue, weft_error *error)
{
    g_autoptr(weft_catalogue) made = g_new0(weft_catalogue, 1);
    g_autoptr(csv_reader) reader = NULL;
    TRY(csv_reader_create(file, columns, G_N_ELEMENTS(columns), &reader, error));
    /* People type these, and 24.000 is as likely a price as 24,000. */
    csv_notation(reader)->doubts_point = true;
    for (bool found;;) {
        TRY(csv_next(reader, &found, error));
        if (!found)
            break;
        if (!csv_says_total(reader))
            TRY(read_row(reader, made, error));
    }
    *catalogue = g_steal_pointer(&made);
    return WEFT_OK;
}

weft_status weft_catalogue_open(const char *path, const weft_context *context,
                                weft_catalogue **catalogue, weft_error *error)
{
    g_auto(text_file) file = {0};
    *catalogue = NULL;
    TRY(text_file_read(path, context, &file, error));
    return parse(&file, catalogue, error);
}

/* The built-in catalogue. The figures are round numbers of a plausible size, from no price list. */
const char *weft_example_catalogue(void)
{
    return "# EXAMPLE figures and not quotations. Put in your own and set 'example' to no.\n"
           "# A part takes the first row that fits it. An empty limit fits anything.\n"
           "# A vertex costs price + port_price * ports and draws watts + port_watts * ports.\n"
           "kind,max_ports,max_gbps,medium,max_length_m,price,port_price,watts,port_watts,example\n"
           "switch,,25,,,500,50,30,1,yes\n"
           "switch,,100,,,1000,200,50,3,yes\n"
           "switch,,200,,,1500,300,60,5,yes\n"
           "switch,,400,,,2000,400,80,9,yes\n"
           "switch,,800,,,3000,700,100,15,yes\n"
           "switch,,1600,,,4000,1200,120,25,yes\n"
           "cable,,25,copper,3,30,,0,,yes\n"
           "cable,,100,copper,3,80,,0,,yes\n"
           "cable,,200,copper,3,120,,0,,yes\n"
           "cable,,400,copper,3,200,,0,,yes\n"
           "cable,,800,copper,3,300,,0,,yes\n"
           "cable,,25,,,150,,2,,yes\n"
           "cable,,100,,,400,,5,,yes\n"
           "cable,,200,,,700,,9,,yes\n"
           "cable,,400,,,1200,,16,,yes\n"
           "cable,,800,,,2000,,30,,yes\n"
           "cable,,1600,,,3500,,50,,yes\n";
}

weft_status catalogue_of_examples(weft_catalogue **catalogue, weft_error *error)
{
    g_autofree char *text = g_strdup(weft_example_catalogue());
    return parse(&(text_file){"the built-in catalogue", text, strlen(text)}, catalogue, error);
}

void weft_catalogue_destroy(weft_catalogue *catalogue)
{
    if (!catalogue)
        return;
    g_free(catalogue->rows.items);
    pool_clear(&catalogue->memory);
    g_free(catalogue);
}

/* A comparison with NAN is false, so a limit or a length that is not given rules nothing out. */
static bool fits(const struct catalogue_row *row, const weft_cost_item *item)
{
    bool as_switch = g_str_equal(item->kind, "node") && g_str_equal(row->kind, "switch");
    if (!as_switch && !g_str_equal(row->kind, item->kind))
        return false;
    if (row->medium && item->medium && g_ascii_strcasecmp(row->medium, item->medium) != 0)
        return false;
    return !(item->ports > row->most_ports || item->gbps > row->most_gbps ||
             item->length_m > row->most_length_m);
}

const struct catalogue_row *catalogue_find(const weft_catalogue *catalogue,
                                           const weft_cost_item *item)
{
    for (size_t i = 0; i < catalogue->rows.count; i++) {
        if (fits(&catalogue->rows.items[i], item))
            return &catalogue->rows.items[i];
    }
    return NULL;
}
