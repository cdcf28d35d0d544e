/* Multicast groups, as the shapes and lines that each one's tree touches. */
#include "analysis/page/page.h"

#include "network/network.h"

struct group_lister {
    const weft_network *network;
    const weft_drawing *drawing;
    const weft_multicast *plan;
    size_t worm; /* the first of the next group */
    /* By shape: its working endpoints, and those of them that are in the present group. */
    uint32_t *endpoints, *members;
    /* The last group, from 1, that had each channel, each line, and a channel inside each shape. */
    uint32_t *channel_seen, *line_seen, *shape_seen;
};

static bool is_first_sight(uint32_t *seen, uint32_t index, uint32_t group)
{
    if (index == WEFT_NONE || seen[index] == group + 1)
        return false;
    seen[index] = group + 1;
    return true;
}

static void list_members(struct group_lister *lister, const weft_group *group, json_t *listed)
{
    const uint32_t *shapes = lister->drawing->vertex_shapes;
    for (size_t i = 0; i < group->member_count; i++) {
        if (shapes[group->members[i]] != WEFT_NONE)
            lister->members[shapes[group->members[i]]]++;
    }
    for (size_t i = 0; i < group->member_count; i++) {
        uint32_t shape = shapes[group->members[i]];
        if (shape == WEFT_NONE || !lister->members[shape])
            continue;
        const char *key = lister->members[shape] < lister->endpoints[shape] ? "partly" : "wholly";
        json_array_append_new(json_object_get(listed, key), json_integer(shape));
        lister->members[shape] = 0;
    }
    if (group->source == WEFT_NONE)
        return;
    json_object_set_new(listed, "source",
                        page_string(weft_vertex_name(lister->network, group->source)));
    if (shapes[group->source] != WEFT_NONE)
        json_object_set_new(listed, "sourceShape", json_integer(shapes[group->source]));
}

static void list_channels(struct group_lister *lister, uint32_t group, json_t *listed)
{
    const weft_drawing *drawing = lister->drawing;
    json_int_t channels = 0;
    for (const weft_worm *worm;
         (worm = weft_multicast_worm(lister->plan, lister->worm)) && worm->group == group;
         lister->worm++) {
        for (size_t i = 0; i < worm->hop_count; i++) {
            uint32_t c = worm->hops[i].hop.channel, line = drawing->channel_lines[c];
            uint32_t shape = drawing->vertex_shapes[lister->network->channels[c].from];
            channels += is_first_sight(lister->channel_seen, c, group);
            if (is_first_sight(lister->line_seen, line, group))
                json_array_append_new(json_object_get(listed, "lines"), json_integer(line));
            if (shape == drawing->vertex_shapes[lister->network->channels[c].to] &&
                is_first_sight(lister->shape_seen, shape, group))
                json_array_append_new(json_object_get(listed, "inner"), json_integer(shape));
        }
    }
    json_object_set_new(listed, "channels", json_integer(channels));
}

json_t *page_groups(const struct page_subject *subject)
{
    json_t *groups = json_array();
    if (!subject->plan || !weft_multicast_get_verdict(subject->plan)->safe)
        return groups;
    const weft_network *network = subject->network;
    const weft_drawing *drawing = subject->drawing;
    g_autofree uint32_t *endpoints = g_new0(uint32_t, drawing->shapes + 1);
    g_autofree uint32_t *members = g_new0(uint32_t, drawing->shapes + 1);
    g_autofree uint32_t *channel_seen = g_new0(uint32_t, network->channel_count + 1);
    g_autofree uint32_t *line_seen = g_new0(uint32_t, drawing->lines + 1);
    g_autofree uint32_t *shape_seen = g_new0(uint32_t, drawing->shapes + 1);
    for (uint32_t v = 0; v < network->vertex_count; v++) {
        if (drawing->vertex_shapes[v] != WEFT_NONE)
            endpoints[drawing->vertex_shapes[v]] += is_endpoint(network, v);
    }
    struct group_lister lister = {network, drawing,      subject->plan, 0,         endpoints,
                                  members, channel_seen, line_seen,     shape_seen};
    const weft_group *group;
    for (uint32_t g = 0; (group = weft_groups_at(subject->groups, g)); g++) {
        json_t *listed = json_pack("{so sI ss s[] s[] s[] s[]}", "name", page_string(group->name),
                                   "members", (json_int_t)group->member_count, "scheme",
                                   weft_multicast_get_verdict(subject->plan)->scheme, "wholly",
                                   "partly", "lines", "inner");
        list_members(&lister, group, listed);
        list_channels(&lister, g, listed);
        json_array_append_new(groups, listed);
    }
    return groups;
}
