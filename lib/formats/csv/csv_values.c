/* Numbers and vertices in the cells of a CSV file. */
#include "formats/csv/csv.h"

#include <inttypes.h>
#include <string.h>

/* 3.0 and 3,00 are 3, but 3.000 may be three thousand. */
static bool parse_whole(const char *text, uint64_t *value)
{
    text += strspn(text, " '+");
    const char *digits = text;
    for (*value = 0; g_ascii_isdigit(*text); text++) {
        if (!g_uint64_checked_mul(value, *value, 10) ||
            !g_uint64_checked_add(value, *value, *text - '0'))
            return false;
    }
    if (text == digits)
        return false;
    if (*text == '.' || *text == ',') {
        size_t zeros = strspn(text + 1, "0");
        text += zeros == 3 && *value ? 0 : zeros + 1;
    }
    return !*text || !text[strspn(text, " ")];
}

weft_status csv_integer(const csv_reader *reader, size_t column, uint64_t least, uint64_t most,
                        uint64_t *value, weft_error *error)
{
    const char *text = csv_text(reader, column);
    if (parse_whole(text, value) && *value >= least && *value <= most)
        return WEFT_OK;
    return csv_fail(reader, column, error,
                    "%s must be a whole number from %" PRIu64 " to %" PRIu64
                    " in plain digits, not '%s'",
                    csv_column_name(reader, column), least, most, text);
}

weft_status csv_vertex(const csv_reader *reader, size_t column, const weft_network *network,
                       uint32_t *vertex, weft_error *error)
{
    const char *text = csv_text(reader, column);
    if (!*text)
        return csv_fail(reader, column, error, "%s is empty; name a vertex",
                        csv_column_name(reader, column));
    /* A data frame saves a column of numbers that has gaps with 7.0 for 7. */
    uint64_t number;
    char digits[sizeof "18446744073709551615"];
    if (strchr(text, '.') && weft_vertex_find(network, text, vertex, NULL) != WEFT_OK &&
        parse_whole(text, &number)) {
        g_snprintf(digits, sizeof digits, "%" PRIu64, number);
        text = digits;
    }
    weft_status status = weft_vertex_find(network, text, vertex, error);
    if (status != WEFT_OK)
        csv_locate(reader, column, error);
    return status;
}
