#include "analysis/plots/kind.h"

#include <math.h>
#include <string.h>

const json_t *plot_member(const json_t *object, const char *path)
{
    for (const char *dot; (dot = strchr(path, '.')); path = dot + 1)
        object = json_object_getn(object, path, dot - path);
    return json_object_get(object, path);
}

const char *plot_text(const json_t *object, const char *path)
{
    return json_string_value(plot_member(object, path));
}

double plot_figure(const json_t *object, const char *path)
{
    const json_t *value = plot_member(object, path);
    return json_is_number(value) ? json_number_value(value) : NAN;
}

bool plot_shared(const json_t *networks, const char *path)
{
    const json_t *first = plot_member(json_array_get(networks, 0), path);
    for (size_t i = 1; i < json_array_size(networks); i++) {
        const json_t *other = plot_member(json_array_get(networks, i), path);
        if (other != first && !json_equal(first, other))
            return false;
    }
    return true;
}

static int compare_figures(const void *a, const void *b, void *key)
{
    double first = plot_figure(*(json_t *const *)a, key);
    double second = plot_figure(*(json_t *const *)b, key);
    return (first > second) - (first < second);
}

GPtrArray *plot_sorted(const json_t *array, const char *key)
{
    GPtrArray *sorted = g_ptr_array_new();
    for (size_t i = 0; i < json_array_size(array); i++)
        g_ptr_array_add(sorted, json_array_get(array, i));
    g_ptr_array_sort_with_data(sorted, compare_figures, (char *)key);
    return sorted;
}

void plot_group(json_t *groups, const char *name, json_t *member)
{
    if (!json_object_get(groups, name))
        json_object_set_new(groups, name, json_array());
    json_array_append(json_object_get(groups, name), member);
}

plot_data *plot_start(const json_t *networks, struct plot_settings options, const char *omissions)
{
    g_autofree char *note = g_strjoin(" ", options.note ? options.note : "", omissions, NULL);
    options.note = g_strstrip(note);
    if (!options.title && json_array_size(networks) == 1)
        options.title = plot_text(json_array_get(networks, 0), "network");
    return plot_create(&options);
}

void plot_start_series(plot_data *plot, const json_t *networks, size_t index, enum plot_style style)
{
    const char *name = plot_text(json_array_get(networks, index), "network");
    plot_add_series(plot, json_array_size(networks) > 1 ? name : NULL, style);
}
