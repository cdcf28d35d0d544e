/* Numbers and vertices in the cells of a CSV file. */
#include "base/values/spellings.h"
#include "formats/csv/csv_reader.h"
#include "network/network.h"

#include <inttypes.h>
#include <math.h>
#include <string.h>

static const char *column_name(const csv_reader *reader, size_t column)
{
    return reader->columns ? reader->columns[column].name : "this cell";
}

const char *csv_unit(const csv_reader *reader, size_t column)
{
    return reader->places[column].unit;
}

struct notation *csv_notation(csv_reader *reader)
{
    return &reader->notation;
}

/* A price that is in doubt may be settled by the header's currency. */
static bool is_bare(const csv_reader *reader, size_t column)
{
    const char *text = csv_text(reader, column);
    struct number number;
    if (number_read(text, &reader->notation, &number, NULL) != WEFT_OK)
        return reader->columns[column].dimension == DIMENSION_PRICE;
    return !isnan(number.value) && !*number.unit;
}

weft_status csv_quantity(csv_reader *reader, size_t column, const char *unit, double *value,
                         weft_error *error)
{
    const char *text = csv_text(reader, column);
    *value = NAN;
    if (quantity_is_absent(text))
        return WEFT_OK;
    unit = unit && *unit ? unit : csv_unit(reader, column);
    g_autofree char *whole =
        unit && is_bare(reader, column) ? g_strconcat(text, " ", unit, NULL) : NULL;
    weft_status status =
        quantity_read(column_name(reader, column), whole ? whole : text,
                      reader->columns[column].dimension, &reader->notation, value, error);
    return csv_blame(reader, column, status, error);
}

weft_status csv_integer(const csv_reader *reader, size_t column, uint64_t least, uint64_t most,
                        uint64_t *value, weft_error *error)
{
    const char *text = csv_text(reader, column);
    if (number_read_whole(text, value) && *value >= least && *value <= most)
        return WEFT_OK;
    return csv_fail(reader, column, error,
                    "%s must be a whole number from %" PRIu64 " to %" PRIu64
                    " in plain digits, not '%s'",
                    column_name(reader, column), least, most, text);
}

weft_status csv_vertex(const csv_reader *reader, size_t column, const weft_network *network,
                       uint32_t *vertex, weft_error *error)
{
    const char *text = csv_text(reader, column);
    if (!*text)
        return csv_fail(reader, column, error, "%s is empty" REMEDY "name a vertex",
                        column_name(reader, column));
    /* A data frame saves a column of numbers that has gaps with 7.0 for 7. */
    uint64_t number;
    g_autofree char *meant = names_respell(&network->names, text);
    if (!meant && strchr(text, '.') && weft_vertex_find(network, text, vertex, NULL) != WEFT_OK &&
        number_read_whole(text, &number))
        meant = g_strdup_printf("%" PRIu64, number);
    weft_status status = weft_vertex_find(network, meant ? meant : text, vertex, error);
    return csv_blame(reader, column, status, error);
}
