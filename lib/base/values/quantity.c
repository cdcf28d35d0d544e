#include "base/error.h"
#include "base/values/units.h"

#include <math.h>
#include <string.h>

enum {
    LONGEST_NUMBER = 400 /* characters; printf() writes the largest double in 316 */
};

/* Spreadsheets and word processors leave no-break spaces, which do not show. */
static const char *skip_space(const char *text)
{
    while (g_unichar_isspace(g_utf8_get_char_validated(text, -1)))
        text = g_utf8_next_char(text);
    return text;
}

static const char *skip_lead(const char *text)
{
    text = skip_space(text);
    return skip_space(text + (*text == '\''));
}

/* The end of `digits` and the groups of three that follow it, each after the same mark. */
static const char *skip_groups(const char *digits, size_t *groups)
{
    static const char *const marks[] = {",", ".", "'", "\u2019", "\u00a0", "\u202f"};
    const char *end = digits + strspn(digits, G_CSET_DIGITS);
    *groups = 0;
    if (end == digits || end > digits + 3 || *digits == '0')
        return end;
    for (size_t i = 0; *end && i < G_N_ELEMENTS(marks) && !*groups; i++) {
        size_t length = strlen(marks[i]);
        for (; strncmp(end, marks[i], length) == 0 && strspn(end + length, G_CSET_DIGITS) == 3;
             ++*groups)
            end += length + 3;
    }
    return end;
}

static size_t exponent_length(const char *text)
{
    if (g_ascii_tolower(*text) != 'e')
        return 0;
    size_t sign = text[1] == '+' || text[1] == '-', digits = strspn(text + 1 + sign, G_CSET_DIGITS);
    return digits ? 1 + sign + digits : 0;
}

static bool is_mark(char c)
{
    return c == '.' || c == ',';
}

/* What a lone mark before three digits does. */
static weft_status judge_mark(const char *text, char mark, const struct notation *notation,
                              bool has_currency, bool *is_decimal, weft_error *error)
{
    char usual = notation->separator == ';' ? '.' : ',';
    *is_decimal = mark == notation->decimal_mark ||
                  (mark == '.' && usual == ',' && !has_currency && !notation->doubts_point);
    if (*is_decimal || (has_currency && mark == usual))
        return WEFT_OK;
    return weft_fail(error, WEFT_INVALID,
                     "the %s in '%s' may mark thousands or decimals" REMEDY
                     "leave it out, or write another number of decimals",
                     mark == '.' ? "point" : "comma", text);
}

/* The length of a sign such as $ or US$, or of a code such as EUR. */
static size_t currency_length(const char *text)
{
    static const char *const codes[] = {"USD", "EUR", "GBP", "JPY", "CNY",
                                        "CHF", "CAD", "AUD", "INR"};
    for (size_t i = 0; i < G_N_ELEMENTS(codes); i++) {
        if (g_ascii_strncasecmp(text, codes[i], 3) == 0)
            return 3;
    }
    const char *sign = text;
    while (sign < text + 2 && g_ascii_isupper(*sign))
        sign++;
    if (g_unichar_type(g_utf8_get_char_validated(sign, -1)) != G_UNICODE_CURRENCY_SYMBOL)
        return 0;
    return g_utf8_next_char(sign) - text;
}

/* The number at `start`, which is within `text`. */
static weft_status scan(const char *text, const char *start, const struct notation *notation,
                        bool has_currency, struct number *number, weft_error *error)
{
    *number = (struct number){NAN, .unit = start};
    size_t groups;
    const char *digits = start + (*start == '+' || *start == '-');
    const char *point = skip_groups(digits, &groups),
               *mark = digits + strspn(digits, G_CSET_DIGITS);
    if (groups == 1 && is_mark(*mark) && !is_mark(*point)) {
        bool is_decimal = exponent_length(point);
        if (!is_decimal)
            TRY(judge_mark(text, *mark, notation ? notation : &(struct notation){0},
                           has_currency || currency_length(skip_space(point)), &is_decimal, error));
        point = is_decimal ? mark : point;
    }
    bool has_point = is_mark(*point) && (point == mark || *point != *mark);
    const char *end = has_point ? point + 1 + strspn(point + 1, G_CSET_DIGITS) : point;
    if (end == digits + has_point || (*point == ',' && end == point + 1))
        return WEFT_OK;
    end += exponent_length(end);
    if (end - start >= LONGEST_NUMBER)
        return WEFT_OK;
    char plain[LONGEST_NUMBER], *out = plain;
    for (const char *c = start; c < end; c++) {
        if (c < digits || c >= point || g_ascii_isdigit(*c))
            *out++ = *c == ',' ? '.' : *c;
    }
    *out = '\0';
    double value = g_ascii_strtod(plain, NULL);
    if (isfinite(value))
        *number = (struct number){value, has_point ? *point : '\0', skip_space(end)};
    return WEFT_OK;
}

weft_status number_read(const char *text, const struct notation *notation, struct number *number,
                        weft_error *error)
{
    return scan(text, skip_lead(text), notation, false, number, error);
}

/* A spreadsheet rounds to the digits that it shows, so 1.23E+03 may be 1234. It shows a bare 1E+05
 * only for that number, below twelve digits. */
static bool read_scientific(const char *digits, const char *point, uint64_t *value)
{
    size_t decimals = is_mark(*point) ? strspn(point + 1, G_CSET_DIGITS) : 0;
    const char *exponent = point + is_mark(*point) + decimals;
    struct number number;
    if (!exponent_length(exponent) || exponent[1] != '+' ||
        number_read(digits, NULL, &number, NULL) != WEFT_OK || *number.unit ||
        number.value != floor(number.value) || number.value >= (decimals ? 1e15 : 1e11))
        return false;
    *value = (uint64_t)number.value;
    return !decimals || g_ascii_strtoull(exponent + 2, NULL, 10) <= decimals;
}

bool number_read_whole(const char *text, uint64_t *value)
{
    const char *digits = text + strspn(text, " '+"), *end = digits;
    for (*value = 0; g_ascii_isdigit(*end); end++) {
        if (!g_uint64_checked_mul(value, *value, 10) ||
            !g_uint64_checked_add(value, *value, *end - '0'))
            return false;
    }
    if (end == digits || !*end)
        return end > digits;
    if (strchr(end, '+'))
        return read_scientific(digits, end, value);
    struct number number;
    return !*skip_space(is_mark(*end) ? end + 1 + strspn(end + 1, "0") : end) &&
           number_read(digits, &(struct notation){.doubts_point = true}, &number, NULL) == WEFT_OK;
}

static weft_status check_currency(const char *text, const char *currency, struct notation *notation,
                                  weft_error *error)
{
    if (!*notation->currency)
        g_strlcpy(notation->currency, currency, sizeof notation->currency);
    if (g_ascii_strcasecmp(notation->currency, currency) == 0)
        return WEFT_OK;
    return weft_fail(error, WEFT_INVALID,
                     "'%s' is in %s, and an earlier price is in %s" REMEDY "use one currency", text,
                     currency, notation->currency);
}

weft_status quantity_read(const char *name, const char *text, enum dimension dimension,
                          struct notation *notation, double *value, weft_error *error)
{
    const char *start = skip_lead(text);
    size_t before = dimension == DIMENSION_PRICE ? currency_length(start) : 0;
    struct number number;
    TRY(scan(text, skip_space(start + before), notation, before, &number, error));
    g_autofree char *unit = *number.unit ? g_strchomp(g_strdup(number.unit)) : NULL;
    bool valid =
        !unit || (dimension == DIMENSION_PRICE ? !before && currency_length(unit) == strlen(unit)
                                               : quantity_convert(unit, dimension, &number.value));
    bool is_signed = dimension == DIMENSION_NONE || dimension == DIMENSION_SHARE;
    if (!valid || !isfinite(number.value) || (number.value < 0 && !is_signed)) {
        const char *symbol = dimension_symbol(dimension);
        return weft_fail(error, WEFT_INVALID, "%s must be %s, such as '25%s%s', not '%s'", name,
                         dimension_name(dimension), *symbol ? " " : "", symbol, text);
    }
    if (dimension == DIMENSION_PRICE && notation && (before || unit)) {
        g_autofree char *sign = g_strndup(start, before);
        TRY(check_currency(text, before ? sign : unit, notation, error));
    }
    *value = number.value;
    return WEFT_OK;
}

double quantity_value(const char *text, enum dimension dimension)
{
    double value = NAN;
    if (!strchr(text, ','))
        quantity_read("", text, dimension, NULL, &value, NULL);
    return value;
}

bool quantity_is_absent(const char *text)
{
    if (!*text)
        return true;
    static const char *const words[] = {"n/a",     "na", "n.a.", "none",   "null",  "tbd",
                                        "unknown", "-",  "--",   "\u2013", "\u2014"};
    for (size_t i = 0; i < G_N_ELEMENTS(words) && !g_ascii_isdigit(*text); i++) {
        if ((*text | ' ') == (*words[i] | ' ') && g_ascii_strcasecmp(text, words[i]) == 0)
            return true;
    }
    return false;
}
