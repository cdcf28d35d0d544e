/* The frames round a tree's pods, and the headings beside its levels. */
#include "drawing/layouts/pods.h"

#include <math.h>
#include <string.h>

enum {
    MARGIN = 6,
    MAX_AFFIX = 24,
};

struct pod {
    struct box box;
    struct affixes leaves;
};

/* What the names of its leaves start with, if that tells every pod from the others. */
static bool pods_have_names(const struct pod *pods, uint32_t count)
{
    g_autoptr(GHashTable) seen = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    for (uint32_t p = 0; p < count; p++) {
        const struct affixes *leaves = &pods[p].leaves;
        if (!leaves->prefix || leaves->prefix > MAX_AFFIX ||
            !g_hash_table_add(seen, g_strndup(leaves->first, leaves->prefix)))
            return false;
    }
    return true;
}

static char *pod_name(const struct affixes *leaves)
{
    g_autofree char *start = g_strndup(leaves->first, leaves->prefix);
    char *dot = strrchr(start, '.');
    if (dot)
        return g_strndup(start, dot - start);
    return g_strconcat(start, g_str_has_suffix(start, ",") ? "*]" : "*", NULL);
}

static void frame_pods(picture *drawn, const uint32_t *pod, uint32_t count, double points)
{
    struct pod *pods = pool_new(&drawn->memory, struct pod, count);
    if (!pods)
        return;
    struct box all = EMPTY_BOX;
    for (uint32_t p = 0; p < count; p++)
        pods[p].box = EMPTY_BOX;
    for (size_t s = 0; s < drawn->shapes.count; s++) {
        const struct shape *shape = &drawn->shapes.items[s];
        if (pod[s] == WEFT_NONE)
            continue;
        struct point size = {shape->width + 2 * MARGIN, shape->height + 2 * MARGIN};
        box_include(&pods[pod[s]].box, shape->centre, size);
        box_include(&all, shape->centre, size);
    }
    for (uint32_t v = 0; v < drawn->network->vertex_count; v++) {
        uint32_t s = drawn->shape_of[v];
        if (drawn->levels.of[v] == 1 && s != WEFT_NONE && pod[s] != WEFT_NONE)
            affixes_add(&pods[pod[s]].leaves, weft_vertex_name(drawn->network, v));
    }
    bool named = pods_have_names(pods, count);
    for (uint32_t p = 0; p < count; p++) {
        struct box box = pods[p].box;
        struct point size = {box.right - box.left, all.top - all.bottom};
        struct point centre = {box.left + size.x / 2, all.bottom + size.y / 2};
        picture_annotate(drawn, (struct annotation){.centre = centre, .size = size});
        g_autofree char *name = named ? pod_name(&pods[p].leaves) : g_strdup_printf("Pod %u", p);
        const char *longest = named ? name : count > 10 ? "Pod 00" : "Pod 0";
        double fitting = fmin(points, points * (size.x + MARGIN) / text_size(longest, points).x);
        centre.y = all.bottom - points;
        picture_annotate(drawn,
                         (struct annotation){name, centre, text_size(name, fitting), fitting});
    }
}

/* As in "Level 2", "32 switches" and "s[1,*]", where a label gives what the star stands for. */
static char *level_heading(const picture *drawn, uint32_t level, bool shortened)
{
    struct affixes names = level_affixes(drawn, level);
    if (!level)
        return g_strdup_printf("%u %s", names.count, names.count == 1 ? "endpoint" : "endpoints");
    GString *text = g_string_new(NULL);
    g_string_printf(text, "Level %u\n%u %s", level, names.count,
                    names.count == 1 ? "switch" : "switches");
    if (shortened && names.prefix + names.suffix && names.prefix + names.suffix <= 2 * MAX_AFFIX)
        g_string_append_printf(text, "\n%.*s*%s", (int)names.prefix, names.first,
                               names.first + strlen(names.first) - names.suffix);
    return g_string_free(text, false);
}

static void head_level(picture *drawn, uint32_t level, double right, double points)
{
    double y = INFINITY;
    bool shortened = false;
    for (size_t s = 0; s < drawn->shapes.count; s++) {
        const struct shape *shape = &drawn->shapes.items[s];
        if (drawn->levels.of[shape->vertex] != level)
            continue;
        y = fmin(y, shape->centre.y);
        shortened |= drawn->titles[shape->vertex] != NULL;
    }
    if (isinf(y))
        return;
    g_autofree char *text = level_heading(drawn, level, shortened);
    struct point size = text_size(text, points), centre = {right - size.x / 2 - points, y};
    if (!level)
        centre.y -= points / 2;
    picture_annotate(drawn, (struct annotation){text, centre, size, points});
}

void tree_annotate(picture *drawn, const uint32_t *pod, uint32_t pods)
{
    struct box box = picture_bounds(drawn);
    double points = CLAMP((box.right - box.left) / 110, FONT_POINTS + 1, 26);
    frame_pods(drawn, pod, pods, points);
    for (uint32_t level = 0; level <= MIN(drawn->levels.height, MAX_TIERS); level++)
        head_level(drawn, level, box.left - MARGIN, points);
}
