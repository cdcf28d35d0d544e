/* An option's descriptor says what kind of value its cell holds, and the value parser reads it. */
#include "analysis/sweep/cells.h"

#include "analysis/commands/commands.h"

#include <math.h>
#include <string.h>

const char *const unplanned_options[] = {"channels",   "packets",     "plot",   "plot-kind",
                                         "output",     "json",        "report", "threads",
                                         "time-limit", "limit-scale", NULL};

/* For asking what shape a number has, whether or not its value is in doubt. */
static const struct notation either_mark = {.decimal_mark = ','};

const struct option *plan_option(size_t index)
{
    const struct option *option;
    for (size_t i = 0; (option = command_option(&simulate_command, i)); i++) {
        if (!g_strv_contains(unplanned_options, option->name) && index-- == 0)
            return option;
    }
    return index == 0 ? option_in(common_options, "seed") : NULL;
}

const struct option *plan_option_named(const char *name)
{
    size_t i = 0;
    while (plan_option(i) && !g_str_equal(plan_option(i)->name, name))
        i++;
    return plan_option(i);
}

char *spell_number(double value)
{
    bool whole = value == floor(value) && fabs(value) < 0x1p53;
    char text[G_ASCII_DTOSTR_BUF_SIZE];
    return g_strdup(g_ascii_formatd(text, sizeof text, whole ? "%.0f" : "%.14g", value));
}

/* NAN unless the text is one number with no unit. */
static double bare_number(const char *text)
{
    struct number number;
    return number_read(text, &either_mark, &number, NULL) == WEFT_OK && !*number.unit ? number.value
                                                                                      : NAN;
}

static bool is_in_doubt(const char *cell, bool doubts_point)
{
    return number_read(cell, &(struct notation){.doubts_point = doubts_point}, &(struct number){0},
                       NULL) != WEFT_OK;
}

static char *spell_flag(const char *cell)
{
    static const char *const words[][5] = {{"false", "no", "n", "off"}, {"true", "yes", "y", "on"}};
    g_autofree char *lower = g_ascii_strdown(cell, -1);
    for (int set = 0; set <= 1; set++) {
        if (g_strv_contains(words[set], lower) || bare_number(cell) == set)
            return g_strdup(words[set][0]);
    }
    return NULL;
}

/* NULL if it is not one number, or is in doubt. A seed may have more digits than a double. */
static char *spell_bare_number(const weft_csv *csv, size_t row, size_t column, bool whole)
{
    const char *cell = weft_csv_cell(csv, row, column);
    double value;
    if (!cell[strspn(cell, G_CSET_DIGITS)])
        return g_strdup(cell);
    if (weft_csv_number(csv, row, column, &value, NULL) != WEFT_OK ||
        (whole && is_in_doubt(cell, true)))
        return NULL;
    return spell_number(value);
}

/* Quantities, alone, in a range or separated by semicolons. A comma in one of them is a decimal
 * mark if that leaves only digits and a word, as in 1,5GHz. Any other separates them, as in
 * 0.1,0.2. */
static char *spell_quantities(const char *cell)
{
    char *word = g_strdup(cell);
    for (char *item = word; *item; item += *item != '\0') {
        size_t length = strcspn(item, ";:");
        g_autofree char *text = g_strndup(item, length);
        struct number number;
        if (number_read(text, &either_mark, &number, NULL) == WEFT_OK &&
            number.decimal_mark == ',' && text + strspn(text, G_CSET_DIGITS ", ") >= number.unit &&
            !strpbrk(number.unit, ".,/"))
            *strchr(item, ',') = '.';
        item += length;
    }
    return g_strdelimit(word, ";", ',');
}

/* 1,500MHz may be thousands. 50,100.5 is a list, and where commas separate the cells 5,10% may be a
 * list, which only loads may be. */
static char *spell_measure(const weft_csv *csv, size_t row, size_t column,
                           const struct option *option)
{
    const char *cell = weft_csv_cell(csv, row, column);
    const char *mark = strpbrk(cell, ".,");
    if (!isnan(bare_number(cell)) && !(mark && strpbrk(mark + 1, ".,")))
        return spell_bare_number(csv, row, column, false);
    bool doubtful = g_str_has_suffix(cell, "%")
                        ? weft_csv_number(csv, row, column, &(double){0}, NULL) != WEFT_OK
                        : is_in_doubt(cell, false);
    return doubtful && strchr(cell, ',') && !g_str_equal(option->name, "load")
               ? NULL
               : spell_quantities(cell);
}

weft_status read_cell(const weft_csv *csv, size_t row, size_t column, const struct option *option,
                      char **word, weft_error *error)
{
    const char *cell = weft_csv_cell(csv, row, column);
    bool flag = option->type == WEFT_OPTION_FLAG, whole = option->type == WEFT_OPTION_INTEGER;
    if (flag)
        *word = spell_flag(cell);
    else if (whole || option->type == WEFT_OPTION_REAL)
        *word = spell_bare_number(csv, row, column, whole);
    else if (option->dimension && g_ascii_isdigit(cell[*cell == '\'']))
        *word = spell_measure(csv, row, column, option);
    else
        *word = g_strdup(cell);
    if (!*word)
        return weft_fail(error, WEFT_INVALID, "%s takes %s, not '%s'", option->name,
                         flag ? "true or false" : "one number, with no mark between thousands",
                         cell);
    return option_check(option, *word, error);
}
