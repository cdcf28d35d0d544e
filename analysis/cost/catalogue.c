#include "analysis/cost/catalogue.h"

#include "base/units.h"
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
    [MAX_GBPS] = {"max_gbps", true},
    [MEDIUM] = {"medium", true},
    [MAX_LENGTH] = {"max_length_m", true},
    [PRICE] = {"price"},
    [PORT_PRICE] = {"port_price", true},
    [WATTS] = {"watts", true},
    [PORT_WATTS] = {"port_watts", true},
    [EXAMPLE] = {"example", true},
};

static const char *find_word(const char *text, const char *const *words)
{
    while (*words && g_ascii_strcasecmp(*words, text) != 0)
        words++;
    return *words;
}

/* 24,000 and 24.000 are thousands in one country and fractions in the next. */
static bool has_doubtful_separator(const char *text)
{
    size_t whole = strspn(text, "0123456789");
    return whole >= 1 && whole <= 3 && *text != '0' && (text[whole] == ',' || text[whole] == '.') &&
           strspn(text + whole + 1, "0123456789") == 3 && g_ascii_tolower(text[whole + 4]) != 'e';
}

/** NAN for an empty cell. A decimal comma and a unit are allowed. */
static weft_status read_figure(const csv_reader *reader, enum column column,
                               enum dimension dimension, double *figure, weft_error *error)
{
    const char *text = csv_text(reader, column), *name = columns[column].name;
    *figure = NAN;
    if (!*text)
        return WEFT_OK;
    if (has_doubtful_separator(text))
        return csv_fail(reader, column, error,
                        "%s '%s' could be thousands or a fraction; leave out a thousands "
                        "separator, or add a 0 to a fraction",
                        name, text);
    g_autofree char *plain = g_strdelimit(g_strdup(text), ",", '.');
    char *end;
    *figure = g_ascii_strtod(plain, &end);
    bool is_number = end != plain && *figure >= 0 && *figure <= 1e15;
    end += strspn(end, " ");
    const struct unit *unit = unit_find(end, strlen(end));
    if (!is_number || (*end && (!unit || unit->dimension != dimension)))
        return csv_fail(reader, column, error, "%s should be %s from 0 to 1e15%s, not '%s'", name,
                        dimension_name(dimension),
                        dimension == DIMENSION_NONE ? ", in digits alone" : "", text);
    if (unit)
        *figure = unit_convert(unit, *figure);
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
        if ((unused >> c & 1) && *csv_text(reader, c))
            return csv_fail(reader, c, error, "a %s has no %s; leave this cell empty", kind,
                            columns[c].name);
    }
    return WEFT_OK;
}

static weft_status read_row(const csv_reader *reader, weft_catalogue *catalogue, weft_error *error)
{
    struct catalogue_row row = {0};
    TRY(read_words(reader, &row, error));
    TRY(check_unused_cells(reader, row.kind, error));
    TRY(read_figure(reader, MAX_PORTS, DIMENSION_NONE, &row.most_ports, error));
    TRY(read_figure(reader, MAX_GBPS, DIMENSION_BANDWIDTH, &row.most_gbps, error));
    TRY(read_figure(reader, MAX_LENGTH, DIMENSION_LENGTH, &row.most_length_m, error));
    TRY(read_figure(reader, PRICE, DIMENSION_NONE, &row.price, error));
    TRY(read_figure(reader, PORT_PRICE, DIMENSION_NONE, &row.port_price, error));
    TRY(read_figure(reader, WATTS, DIMENSION_POWER, &row.watts, error));
    TRY(read_figure(reader, PORT_WATTS, DIMENSION_POWER, &row.port_watts, error));
    if (*csv_text(reader, MEDIUM))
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
    for (bool found;;) {
        TRY(csv_next(reader, &found, error));
        if (!found)
            break;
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
