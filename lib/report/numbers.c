#include "report/numbers.h"

#include <math.h>
#include <string.h>

enum {
    PLAIN_DIGITS = 4,
    ESTIMATE_DIGITS = 3,
    EXACT_DIGITS = 6,
    MOST_DECIMALS = 6,
};

/* From here up a number is written with an exponent. */
#define TOO_LONG 1e18

/* Each unit is a thousand times the one before. */
static const char *const *find_ladder(const char *unit, size_t *step)
{
    static const char *const ladders[][6] = {
        {"Gb/s", "Tb/s", "Pb/s"},      {"ns", "µs", "ms", "s"},
        {"mW", "W", "kW", "MW"},       {"bits", "kbit", "Mbit", "Gbit", "Tbit"},
        {"B", "kB", "MB", "GB", "TB"}, {"mm²"},
    };
    size_t length = strcspn(unit, " ");
    for (size_t i = 0; i < G_N_ELEMENTS(ladders); i++) {
        for (*step = 0; ladders[i][*step]; ++*step) {
            if (strlen(ladders[i][*step]) == length && !strncmp(unit, ladders[i][*step], length))
                return ladders[i];
        }
    }
    return NULL;
}

const char *unit_symbol(const char *unit)
{
    size_t step;
    const char *const *ladder = unit ? find_ladder(unit, &step) : NULL;
    return ladder ? ladder[step] : NULL;
}

struct amount amount_unit(const char *unit, bool one)
{
    g_autoptr(GString) text = g_string_new(unit);
    g_string_replace(text, "(s)", one ? "" : "s", 0);
    g_string_replace(text, "(es)", one ? "" : "es", 0);
    struct amount amount = {0};
    g_strlcpy(amount.unit, text->str, sizeof amount.unit);
    return amount;
}

struct amount amount_fixed(double value, int decimals)
{
    char format[16], plain[G_ASCII_DTOSTR_BUF_SIZE];
    bool fits = fabs(value) < TOO_LONG && decimals <= 12;
    g_snprintf(format, sizeof format, fits ? "%%.%df" : "%%g", MAX(decimals, 0));
    g_ascii_formatd(plain, sizeof plain, format, value);
    struct amount amount = {0};
    size_t sign = *plain == '-', whole = fits ? sign + strspn(plain + sign, G_CSET_DIGITS) : 0;
    for (size_t from = 0, to = 0; plain[from]; from++) {
        if (from > sign && from < whole && (whole - from) % 3 == 0)
            amount.value[to++] = ',';
        amount.value[to++] = plain[from];
    }
    return amount;
}

/* `direction` is -1 to round down, 1 to round up and 0 for the nearest. Digits before the point
 * become zeros only if `coarse`. The slack keeps a figure that is short, such as 0.3, as it is. */
static void append_rounded(GString *text, double value, int digits, int direction, bool coarse)
{
    int decimals = value != 0 && isfinite(value) ? digits - 1 - (int)floor(log10(fabs(value))) : 0;
    decimals = CLAMP(decimals, coarse || fabs(value) >= TOO_LONG ? -300 : 0, 300);
    double scaled = value * pow(10, decimals);
    if (!direction || fabs(scaled - round(scaled)) <= 1e-13 * fabs(scaled))
        scaled = round(scaled);
    scaled = direction < 0 ? floor(scaled) : ceil(scaled);
    for (; decimals > 0 && fmod(scaled, 10) == 0; decimals--)
        scaled /= 10;
    value = scaled / pow(10, decimals) + 0.0;
    char tiny[G_ASCII_DTOSTR_BUF_SIZE];
    if (decimals > MOST_DECIMALS && fabs(value) < 1e-4)
        g_string_append(text, g_ascii_formatd(tiny, sizeof tiny, "%g", value));
    else
        g_string_append(text, amount_fixed(value, decimals).value);
}

static int digits_of(const struct figure *figure, weft_standing standing)
{
    if (figure->digits)
        return figure->digits;
    if (standing == WEFT_STANDING_ESTIMATE)
        return ESTIMATE_DIGITS;
    return standing == WEFT_STANDING_EXACT ? EXACT_DIGITS : PLAIN_DIGITS;
}

/* Rewrites `unit` to suit the size, and returns what to divide by. `word` is "million" or the like.
 */
static double choose_scale(double size, bool coarse, GString *unit, const char **word)
{
    static const char *const words[] = {" million", " billion", " trillion"};
    size_t step;
    const char *const *ladder = find_ladder(unit->str, &step);
    double scale = *unit->str == '%' ? 0.01 : 1;
    if (ladder) {
        g_string_erase(unit, 0, (gssize)strlen(ladder[step]));
        for (; size / scale >= 1000 && ladder[step + 1]; step++)
            scale *= 1000;
        for (; size > 0 && size / scale < 1 && step; step--)
            scale /= 1000;
        g_string_prepend(unit, ladder[step]);
    }
    for (size_t i = 0; coarse && !ladder && *unit->str != '%' && i < G_N_ELEMENTS(words); i++) {
        if (size >= 0.9995 * pow(1000, (double)i + 2)) {
            scale = pow(1000, (double)i + 2);
            *word = words[i];
        }
    }
    return scale;
}

struct amount amount_of(double lower, double upper, const struct figure *figure,
                        weft_standing standing)
{
    return amount_in_unit_of(fmax(fabs(lower), fabs(upper)), lower, upper, figure, standing);
}

struct amount amount_in_unit_of(double size, double lower, double upper,
                                const struct figure *figure, weft_standing standing)
{
    g_autoptr(GString) value = g_string_new(NULL);
    g_autoptr(GString) unit = g_string_new(figure->unit);
    const char *word = "";
    bool coarse = standing == WEFT_STANDING_ESTIMATE || figure->digits;
    int digits = digits_of(figure, standing);
    double scale = choose_scale(size, coarse, unit, &word);
    if (lower < upper && standing != WEFT_STANDING_EXACT) {
        append_rounded(value, lower / scale, digits, -1, coarse);
        g_string_append(value, " to ");
        append_rounded(value, upper / scale, digits, 1, coarse);
    } else {
        int direction = standing == WEFT_STANDING_AT_LEAST ? -1 : standing == WEFT_STANDING_AT_MOST;
        append_rounded(value, upper / scale, digits, direction, coarse);
    }
    g_string_append(value, word);
    struct amount amount = amount_unit(unit->str, g_str_equal(value->str, "1"));
    g_strlcpy(amount.value, value->str, sizeof amount.value);
    g_snprintf(amount.text, sizeof amount.text, "%s%s%s", value->str,
               *amount.unit && *amount.unit != '%' ? " " : "", amount.unit);
    return amount;
}
