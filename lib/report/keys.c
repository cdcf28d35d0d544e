/* The table of every key, which the linker gathers from the uses of FIGURE(). */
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

static void *list_keyed_figures(G_GNUC_UNUSED void *nothing)
{
    GPtrArray *figures = g_ptr_array_new();
    for (const struct figure **figure = first_figure; figure != last_figure; figure++) {
        if ((*figure)->key)
            g_ptr_array_add(figures, (void *)*figure);
    }
    g_ptr_array_sort(figures, compare_figures);
    return figures;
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
