#include "analysis/sweep/lists.h"

#include "analysis/options/ranges.h"
#include "analysis/sweep/cells.h"

#include <math.h>
#include <string.h>

weft_status refuse_rows(size_t most, weft_error *error)
{
    return weft_fail(error, WEFT_LIMIT,
                     "the plan would be over the limit of %zu rows" REMEDY
                     "take longer steps, or raise the limit N times with --limit-scale N",
                     most);
}

static weft_status add_value(char *value, size_t most, GPtrArray *values, weft_error *error)
{
    g_ptr_array_add(values, value);
    return values->len > most ? refuse_rows(most, error) : WEFT_OK;
}

static weft_status expand_range(const char *text, size_t most, GPtrArray *values, weft_error *error)
{
    struct value_range range;
    TRY(range_read(text, &range, error));
    for (size_t i = 0; !isnan(range_value(&range, i)); i++) {
        g_autofree char *number = spell_number(range_value(&range, i));
        TRY(add_value(g_strconcat(number, range.unit, NULL), most, values, error));
    }
    return WEFT_OK;
}

weft_status expand_list(const char *list, bool ranges, size_t most, GPtrArray *values,
                        weft_error *error)
{
    for (const char *c = list;; c++) {
        g_autoptr(GString) item = g_string_new(NULL);
        for (int depth = 0; *c && (*c != ',' || depth > 0); c++) {
            depth += !!strchr("([{", *c) - !!strchr(")]}", *c);
            c += c[0] == '\\' && c[1] == ',';
            g_string_append_c(item, *c);
        }
        const char *text = g_strstrip(item->str);
        if (ranges && g_ascii_isdigit(text[*text == '.']) && strchr(text, ':'))
            TRY(expand_range(text, most, values, error));
        else
            TRY(add_value(g_strdup(text), most, values, error));
        if (!*c)
            return WEFT_OK;
    }
}

weft_status expand_braces(const char *text, size_t most, GPtrArray *values, weft_error *error)
{
    g_autoptr(GRegex) braces =
        g_regex_new("\\{(?![A-Za-z_]\\w*\\})([^{}]*)\\}", G_REGEX_RAW, 0, NULL);
    g_autoptr(GMatchInfo) match = NULL;
    if (!g_regex_match(braces, text, 0, &match))
        return add_value(g_strdup(text), most, values, error);
    int start, end;
    g_match_info_fetch_pos(match, 0, &start, &end);
    g_autofree char *list = g_match_info_fetch(match, 1);
    g_autoptr(GPtrArray) choices = g_ptr_array_new_with_free_func(g_free);
    g_autoptr(GPtrArray) endings = g_ptr_array_new_with_free_func(g_free);
    TRY(expand_list(list, true, most, choices, error));
    TRY(expand_braces(text + end, most, endings, error));
    for (guint i = 0; i < choices->len; i++) {
        for (guint j = 0; j < endings->len; j++)
            TRY(add_value(g_strdup_printf("%.*s%s%s", start, text, (char *)choices->pdata[i],
                                          (char *)endings->pdata[j]),
                          most, values, error));
    }
    return WEFT_OK;
}
