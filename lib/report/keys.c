/* The table of every figure, which the linker gathers from the uses of FIGURE(). A figure's place
 * there names it to other processes. */
#include "report/report.h"

#include <string.h>

extern const struct figure *first_figure[] __asm__("__start_weft_figures");
extern const struct figure *last_figure[] __asm__("__stop_weft_figures");

static int compare_figures(const void *left, const void *right)
{
    const struct figure *a = *(const struct figure *const *)left;
    const struct figure *b = *(const struct figure *const *)right;
    int order = strcmp(a->group, b->group);
    order = order ? order : strcmp(a->file, b->file);
    order = order ? order : a->line - b->line;
    return order ? order : strcmp(a->key, b->key);
}

static bool is_within(const struct figure *inner, const struct figure *outer)
{
    size_t length = strlen(outer->key);
    return !strncmp(inner->key, outer->key, length) && strspn(inner->key + length, ".[") &&
           g_str_equal(inner->group, outer->group);
}

/* Lists the figures that stand directly within `outer`, or with NULL within none, each followed by
 * its own. O(n²) in all. */
static void list_within(const struct figure *outer, const GPtrArray *all, GPtrArray *listed)
{
    const struct figure **figures = (void *)all->pdata;
    for (guint i = 0; i < all->len; i++) {
        bool direct = !outer || is_within(figures[i], outer);
        for (guint j = 0; direct && j < all->len; j++)
            direct = !is_within(figures[i], figures[j]) || (outer && !is_within(figures[j], outer));
        if (direct) {
            g_ptr_array_add(listed, all->pdata[i]);
            list_within(figures[i], all, listed);
        }
    }
}

static void *list_keyed_figures(G_GNUC_UNUSED void *nothing)
{
    g_autoptr(GPtrArray) all = g_ptr_array_new();
    for (const struct figure **figure = first_figure; figure != last_figure; figure++) {
        if ((*figure)->key)
            g_ptr_array_add(all, (void *)*figure);
    }
    g_ptr_array_sort(all, compare_figures);
    GPtrArray *listed = g_ptr_array_new();
    list_within(NULL, all, listed);
    return listed;
}

weft_key weft_key_info(size_t index)
{
    static GOnce once = G_ONCE_INIT;
    const GPtrArray *figures = g_once(&once, list_keyed_figures, NULL);
    if (index >= figures->len)
        return (weft_key){0};
    const struct figure *figure = figures->pdata[index];
    return (weft_key){figure->group, figure->key, figure->label, figure->unit, figure->meaning};
}

/* -1 for a list's item, which has no figure of its own. */
static json_int_t place_of(const struct figure *figure)
{
    for (const struct figure **at = first_figure; figure->group && at != last_figure; at++) {
        if (*at == figure)
            return at - first_figure;
    }
    return -1;
}

json_t *report_pack(const weft_report *section)
{
    json_t *packed = json_array();
    FOR_EACH_PART (part, section) {
        if (section->kind == WEFT_VALUE_SECTION && !weft_report_key(part))
            continue;
        json_array_append_new(packed,
                              json_pack("[I s? i i b o]", place_of(part->figure), part->key,
                                        part->kind, part->standing, part->is_interval,
                                        part->parts ? report_pack(part) : report_to_json(part)));
    }
    return packed;
}

void report_unpack(weft_report *section, const json_t *packed)
{
    g_autoptr(weft_report) parts = report_add(NULL, NULL, WEFT_VALUE_LIST);
    for (size_t i = 0; i < json_array_size(packed); i++) {
        json_int_t place = -1;
        json_t *key = NULL, *value = NULL;
        int kind = WEFT_VALUE_NONE, standing = WEFT_STANDING_PLAIN, is_interval = false;
        json_unpack(json_array_get(packed, i), "[I o i i b o]", &place, &key, &kind, &standing,
                    &is_interval, &value);
        bool known = place >= 0 && place < last_figure - first_figure;
        weft_report *part = report_add(parts, known ? first_figure[place] : NULL, kind);
        report_name(part, json_string_value(key), NULL);
        part->standing = standing;
        part->is_interval = is_interval;
        part->number = json_is_true(value) ? 1 : json_number_value(value);
        part->text = g_strdup(json_string_value(value));
        if (part->parts)
            report_unpack(part, value);
    }
    report_move_parts(section, parts);
}
