/* What a tree needs before it is placed: its pods, short names, and folding. */
#include "drawing/layouts/pods.h"

#include <string.h>

enum {
    MAX_UNFOLDED_ROUTERS = 256,
    MAX_UNFOLDED_LINES = 1200,
    MAX_SINGLED_OUT = 16,
    /* Names are left whole in a level of no more routers than this. */
    MAX_FULLY_NAMED = 10,
};

static bool is_separator(char character)
{
    return character && strchr(" -_.,:;/[]()", character);
}

void affixes_add(struct affixes *common, const char *name)
{
    size_t length = strlen(name);
    if (!common->count++)
        *common = (struct affixes){name, length, length, 1};
    const char *first = common->first, *first_end = first + strlen(first);
    size_t prefix = 0, suffix = 0;
    while (prefix < common->prefix && name[prefix] == first[prefix])
        prefix++;
    while (prefix && !is_separator(first[prefix - 1]))
        prefix--;
    while (suffix < MIN(common->suffix, length) &&
           name[length - 1 - suffix] == *(first_end - 1 - suffix))
        suffix++;
    while (suffix && !is_separator(*(first_end - suffix)))
        suffix--;
    common->prefix = prefix;
    common->suffix = suffix;
}

struct affixes level_affixes(const picture *drawn, uint32_t level)
{
    struct affixes common = {0};
    for (uint32_t v = 0; v < drawn->network->vertex_count; v++) {
        if (drawn->levels.of[v] == level && !drawn->network->vertices[v].service)
            affixes_add(&common, weft_vertex_name(drawn->network, v));
    }
    if (common.count <= MAX_FULLY_NAMED || !level)
        common.prefix = common.suffix = 0;
    return common;
}

static void shorten_names(picture *drawn, uint32_t level)
{
    struct affixes common = level_affixes(drawn, level);
    size_t cut = common.prefix + common.suffix;
    for (uint32_t v = 0; cut && v < drawn->network->vertex_count; v++) {
        const char *name = weft_vertex_name(drawn->network, v);
        if (drawn->levels.of[v] != level || drawn->stand_in[v] != v || strlen(name) <= cut)
            continue;
        g_autofree char *rest = g_strndup(name + common.prefix, strlen(name) - cut);
        drawn->titles[v] = pool_string(&drawn->memory, rest);
    }
}

/* The routers that a route passes, and those that have failed, stay out of a fold if they are few.
 */
static void single_out(const picture *drawn, bool *apart)
{
    const weft_network *network = drawn->network;
    const double *values = drawn->options->graded ? NULL : drawn->options->channel_values;
    for (uint32_t c = 0; values && c < network->channel_count; c++) {
        if (values[c] > 0)
            apart[network->channels[c].from] = apart[network->channels[c].to] = true;
    }
    uint32_t count = 0;
    for (uint32_t v = 0; v < network->vertex_count; v++)
        count += apart[v] && !is_host(drawn, v);
    for (uint32_t v = 0; v < network->vertex_count; v++)
        apart[v] =
            (apart[v] && count <= MAX_SINGLED_OUT) ||
            (network->vertices[v].failed && network->counts.failed_vertices <= MAX_SINGLED_OUT);
}

/* One shape takes the place of the routers of one level in one pod. At the top there are no pods,
 * and it stands for the routers that serve the same ones below. */
static void fold_levels(picture *drawn)
{
    uint32_t count = drawn->network->vertex_count, height = drawn->levels.height, shapes = 0;
    uint32_t *pod = pool_new(&drawn->memory, uint32_t, count);
    uint32_t *first = pool_new(&drawn->memory, uint32_t, count); /* plus one */
    uint32_t *stand_in = pool_copy(&drawn->memory, drawn->stand_in, count, sizeof *stand_in);
    bool *apart = pool_new(&drawn->memory, bool, count);
    if (drawn->memory.failed)
        return;
    single_out(drawn, apart);
    for (uint32_t level = 1; level <= height; level++) {
        bool is_top = level == height && height > 2;
        if (tree_band(drawn, is_top ? height - 1 : 1, MAX(level, 2), pod) > 32 && is_top)
            tree_band(drawn, 1, height, pod);
        memset(first, 0, count * sizeof *first);
        for (uint32_t v = 0; v < count; v++) {
            if (drawn->levels.of[v] != level || apart[v])
                continue;
            if (!first[pod[v]])
                first[pod[v]] = v + 1;
            stand_in[v] = first[pod[v]] - 1;
        }
    }
    for (uint32_t v = 0; v < count; v++)
        shapes += stand_in[v] == v && drawn->anchor[v] == WEFT_NONE;
    drawn->reduced = shapes <= MAX_SHAPES;
    if (drawn->reduced) {
        memcpy(drawn->stand_in, stand_in, count * sizeof *stand_in);
        picture_note(drawn, "The switches of each level of a pod are folded into one box%s.",
                     height > 2 ? ", and so are top switches that serve the same ones" : "");
    }
}

/* Two levels fold into little more than two boxes, so they are left whole for longer. */
void tree_reduce(picture *drawn)
{
    bool has_pods = drawn->levels.height > 2;
    if (picture_is_crowded(drawn, has_pods ? MAX_UNFOLDED_ROUTERS : MAX_SHAPES,
                           has_pods ? MAX_UNFOLDED_LINES : MAX_LINES))
        fold_levels(drawn);
    for (uint32_t level = 1; !drawn->reduced && level <= MIN(drawn->levels.height, MAX_TIERS);
         level++)
        shorten_names(drawn, level);
}
