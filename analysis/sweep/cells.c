#include "analysis/sweep/cells.h"

#include "analysis/commands/commands.h"

#include "base/values/quantity.h"
#include <math.h>
#include <string.h>

const char *const unplanned_options[] = {"channels",   "packets",     "plot",   "plot-kind",
                                         "output",     "json",        "report", "threads",
                                         "time-limit", "limit-scale", NULL};

const struct option *plan_option(size_t index)
{
    for (size_t i = 0; i < G_N_ELEMENTS(simulate_command.options); i++) {
        const struct option *option = simulate_command.options[i];
        for (; option && option->name; option++) {
            if (!g_strv_contains(unplanned_options, option->name) && index-- == 0)
                return option;
        }
    }
    return index == 0 ? option_in(common_options, "seed") : NULL;
}

char *spell_number(double value)
{
    bool whole = value == floor(value) && fabs(value) < 0x1p53;
    char text[G_ASCII_DTOSTR_BUF_SIZE];
    return g_strdup(g_ascii_formatd(text, sizeof text, whole ? "%.0f" : "%.14g", value));
}

static bool matches(const char *text, const char *pattern)
{
    return g_regex_match_simple(pattern, text, 0, 0);
}

static weft_status read_flag(const char *cell, const struct option *option, char **word,
                             weft_error *error)
{
    bool set = matches(cell, "(?i)^(true|yes|y|on|1([.,]0+)?)$");
    if (!set && !matches(cell, "(?i)^(false|no|n|off|0([.,]0+)?)$"))
        return weft_fail(error, WEFT_INVALID, "%s takes true or false, not '%s'", option->name,
                         cell);
    *word = g_strdup(set ? "true" : "false");
    return WEFT_OK;
}

static weft_status refuse_number(const struct option *option, const char *cell, weft_error *error)
{
    return weft_fail(error, WEFT_INVALID,
                     "%s takes one number, with no mark between thousands, not '%s'", option->name,
                     cell);
}

static bool is_in_doubt(const char *cell, bool doubts_point)
{
    struct notation notation = {.doubts_point = doubts_point};
    return number_read(cell, &notation, &(struct number){0}, NULL) != WEFT_OK;
}

static weft_status read_number(const weft_csv *csv, size_t row, size_t column,
                               const struct option *option, char **word, weft_error *error)
{
    const char *cell = weft_csv_cell(csv, row, column);
    bool whole = option->type == WEFT_OPTION_INTEGER;
    double value;
    /* A seed may have more digits than a double. */
    if (!cell[strspn(cell, "0123456789")]) {
        *word = g_strdup(cell);
    } else if (weft_csv_number(csv, row, column, &value, NULL) == WEFT_OK &&
               !(whole && is_in_doubt(cell, true))) {
        *word = spell_number(value);
    } else {
        return refuse_number(option, cell, error);
    }
    return WEFT_OK;
}

/* 1,500MHz may be thousands, and where commas part the cells 5,10% may be a list. A load of 0,1
 * is one load, and read_number() refuses a doubtful one such as 1,2. */
static bool has_doubtful_comma(const weft_csv *csv, size_t row, size_t column,
                               const struct option *option)
{
    const char *cell = weft_csv_cell(csv, row, column);
    double share;
    if (g_str_equal(option->name, "load") || !strchr(cell, ','))
        return false;
    if (g_str_has_suffix(cell, "%"))
        return weft_csv_number(csv, row, column, &share, NULL) != WEFT_OK;
    return g_ascii_isalpha(cell[strlen(cell) - 1]) && is_in_doubt(cell, false);
}

/* Quantities such as 1,5GHz, alone or in a list parted by semicolons or in a range. */
static char *respell_quantities(const char *cell)
{
    g_autoptr(GRegex) comma =
        g_regex_new("(?:^|[;:])\\s*\\d+\\K,(?=\\d+\\s*[%\\pL]*\\s*(?:[;:]|$))", 0, 0, NULL);
    return g_strdelimit(g_regex_replace_literal(comma, cell, -1, 0, ".", 0, NULL), ";", ',');
}

weft_status read_cell(const weft_csv *csv, size_t row, size_t column, const struct option *option,
                      char **word, weft_error *error)
{
    const char *cell = weft_csv_cell(csv, row, column);
    if (option->type == WEFT_OPTION_FLAG)
        return read_flag(cell, option, word, error);
    bool text = option->type == WEFT_OPTION_TEXT;
    bool quantity = text && !option->choices && !g_str_equal(option->placeholder, "FILE") &&
                    g_ascii_isdigit(cell[*cell == '\'']);
    if (quantity && has_doubtful_comma(csv, row, column, option))
        return refuse_number(option, cell, error);
    if (quantity && !matches(cell, "^'?\\d+([.,]\\d+)?([eE][-+]?\\d+)?$"))
        *word = respell_quantities(cell);
    else if (!quantity && (text || option->type == WEFT_OPTION_LIST))
        *word = g_strdup(cell);
    else
        TRY(read_number(csv, row, column, option, word, error));
    return option_check(option, *word, error);
}
