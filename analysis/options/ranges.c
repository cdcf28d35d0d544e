#include "analysis/options/ranges.h"

#include <math.h>
#include <string.h>

static bool read_numbers(char **parts, struct value_range *range)
{
    double *numbers[] = {&range->first, &range->last, &range->step};
    bool bare[G_N_ELEMENTS(numbers)] = {false};
    for (size_t i = 0; i < G_N_ELEMENTS(numbers) && parts[i]; i++) {
        const char *text = g_strstrip(parts[i]);
        struct number number;
        range->multiplies = i == 2 && (*text == 'x' || *text == '*');
        if (strchr(text, ',') ||
            number_read(text + range->multiplies, NULL, &number, NULL) != WEFT_OK ||
            isnan(number.value) || strchr(number.unit, ':') ||
            (*number.unit && *range->unit && !g_str_equal(number.unit, range->unit)) ||
            g_strlcpy(range->unit, number.unit, *number.unit ? sizeof range->unit : 0) >=
                sizeof range->unit)
            return false;
        *numbers[i] = number.value;
        bare[i] = !*number.unit && !range->multiplies;
    }
    for (size_t i = 0; i < G_N_ELEMENTS(numbers); i++)
        *numbers[i] *= bare[i] && g_str_equal(range->unit, "%") ? 100 : 1;
    return true;
}

static double unbounded_value(const struct value_range *range, size_t index)
{
    return range->multiplies ? range->first * pow(range->step, (double)index)
                             : range->first + (double)index * range->step;
}

double range_value(const struct value_range *range, size_t index)
{
    double value = unbounded_value(range, index);
    return value > range->last + 1e-9 * MIN(range->step, range->last) ? NAN
                                                                      : MIN(value, range->last);
}

weft_status range_read(const char *text, struct value_range *range, weft_error *error)
{
    g_auto(GStrv) parts = g_strsplit(text, ":", 3);
    bool has_step = g_strv_length(parts) == 3;
    *range = (struct value_range){.last = NAN, .step = 1};
    if (!read_numbers(parts, range) || !(range->first <= range->last) ||
        unbounded_value(range, 1) <= range->first ||
        (!has_step && range->first != floor(range->first)))
        return weft_fail(error, WEFT_INVALID,
                         "a range is FIRST:LAST:STEP, rising, as in 0.1:0.5:0.05, 1%%:5%%:2%%, "
                         "2:64:x2 or, in ones, 2:8; not '%s'",
                         text);
    /* FIRST:STEP:LAST is common elsewhere, and would pass here for a range of one value. */
    if (has_step && isnan(range_value(range, 1)))
        return weft_fail(error, WEFT_INVALID,
                         "the step of '%s' is longer than the range; the order is FIRST:LAST:STEP",
                         text);
    return WEFT_OK;
}
