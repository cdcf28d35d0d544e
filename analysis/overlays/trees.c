/* The overlays that show a group's tree. */
#include "analysis/options/members.h"
#include "analysis/options/multicast.h"
#include "analysis/overlays/kind.h"
#include "report/numbers.h"

static weft_status add_group(const struct overlay_input *input, weft_groups *groups,
                             weft_error *error)
{
    uint32_t source;
    TRY(find_source(input, &source, error));
    const char *const *names = option_list(input->call, "to");
    if (!names)
        return weft_groups_add_broadcast(groups, "broadcast", source, error);
    g_autoptr(GArray) members = g_array_new(false, false, sizeof(uint32_t));
    TRY(find_members(input->network, names, members, error));
    return weft_groups_add(groups, "group", source, &g_array_index(members, uint32_t, 0),
                           members->len, error);
}

/* --groups, or else the one group that --source and --to describe. */
static weft_status make_groups(const struct overlay_input *input, weft_groups **groups,
                               weft_error *error)
{
    if (option_text(input->call, "groups"))
        return open_groups(input->call, input->network, groups, error);
    *groups = weft_groups_create(input->network);
    return add_group(input, *groups, error);
}

static void mark_group(const struct overlay_input *input, const weft_groups *groups, size_t index,
                       overlay *shown)
{
    const weft_group *group = weft_groups_at(groups, index);
    for (size_t i = 0; i < group->member_count; i++)
        shown->marks[group->members[i]] = MEMBER;
    bool named = option_text(input->call, "groups");
    shown->vertex_legend[0] =
        g_strdup_printf("%s%s%s", AMOUNT((double)group->member_count, "member(s)"),
                        named ? " of the group " : "", named ? group->name : "");
    if (group->source == WEFT_NONE)
        return;
    shown->marks[group->source] = SOURCE;
    shown->vertex_legend[1] =
        g_strdup_printf("From %s", weft_vertex_name(input->network, group->source));
}

static weft_status mark_worms(const weft_multicast *plan, size_t group, overlay *shown,
                              weft_error *error)
{
    const weft_multicast_verdict *verdict = weft_multicast_get_verdict(plan);
    if (!verdict->safe)
        return weft_fail(error, WEFT_INFEASIBLE, "%s", verdict->problem);
    const weft_worm *worm;
    uint32_t channels = 0;
    for (size_t w = 0; (worm = weft_multicast_worm(plan, w)); w++) {
        for (size_t i = 0; worm->group == group && i < worm->hop_count; i++) {
            channels += !shown->values[worm->hops[i].hop.channel];
            shown->values[worm->hops[i].hop.channel] = 1;
        }
    }
    shown->channel_legend = g_strdup_printf("Multicast: %s (scheme: %s)",
                                            AMOUNT(channels, "channel(s)"), verdict->scheme);
    return WEFT_OK;
}

/* All the groups are planned, so that the tree is the one that `weft multicast` gives. */
static weft_status show_multicast(const struct overlay_input *input, overlay *shown,
                                  weft_error *error)
{
    const struct overlay_results *known = input->known;
    g_autoptr(weft_groups) made = NULL;
    if (!known->plan)
        TRY(make_groups(input, &made, error));
    const weft_groups *groups = made ? made : known->groups;
    size_t index;
    TRY(choose_group(input->call, groups, &index, error));
    weft_multicast_options options = WEFT_MULTICAST_OPTIONS_INIT;
    options.context = &input->call->context;
    options.scheme = option_text(input->call, "scheme");
    g_autoptr(weft_multicast) plan = NULL;
    if (!known->plan)
        TRY(weft_multicast_plan(input->table, groups, &options, &plan, error));
    mark_group(input, groups, index, shown);
    return mark_worms(plan ? plan : known->plan, index, shown, error);
}

/* Leaves `members` empty where every endpoint is meant. A group's source is one of them. */
static weft_status find_barrier_members(const struct overlay_input *input, GArray *members,
                                        weft_error *error)
{
    const char *const *names = option_list(input->call, "to");
    if (names)
        TRY(find_members(input->network, names, members, error));
    if (!option_text(input->call, "groups"))
        return WEFT_OK;
    g_autoptr(weft_groups) groups = NULL;
    TRY(open_groups(input->call, input->network, &groups, error));
    size_t index;
    TRY(choose_group(input->call, groups, &index, error));
    append_group_members(weft_groups_at(groups, index), members);
    return WEFT_OK;
}

static weft_status show_barrier(const struct overlay_input *input, overlay *shown,
                                weft_error *error)
{
    g_autoptr(GArray) members = g_array_new(false, false, sizeof(uint32_t));
    TRY(find_barrier_members(input, members, error));
    weft_collective_options options = WEFT_COLLECTIVE_OPTIONS_INIT;
    options.context = &input->call->context;
    options.members = members->len ? &g_array_index(members, uint32_t, 0) : NULL;
    options.member_count = members->len;
    g_autoptr(weft_collective) plan = NULL;
    TRY(weft_collective_plan(input->network, &options, &plan, error));
    const weft_collective_unit *unit;
    uint32_t channels = 0;
    for (size_t i = 0; (unit = weft_collective_unit_at(plan, WEFT_INWARD, i)); i++) {
        if (unit->is_member)
            shown->marks[unit->vertex] = MEMBER;
        if (unit->channel == WEFT_NONE)
            continue;
        channels += !shown->values[unit->channel];
        shown->values[unit->channel] = 1;
    }
    const weft_collective_summary *summary = weft_collective_get_summary(plan);
    shown->marks[summary->root] = SOURCE;
    shown->vertex_legend[0] = g_strdup(AMOUNT((double)summary->members, "member(s)"));
    shown->vertex_legend[1] =
        g_strdup_printf("The root, %s", weft_vertex_name(input->network, summary->root));
    shown->channel_legend = g_strdup_printf("The barrier's tree towards the root: %s, depth %u",
                                            AMOUNT(channels, "channel(s)"), summary->inward_depth);
    return WEFT_OK;
}

const struct overlay_kind multicast_overlay = {
    .info = {"multicast", "One group's tree; by default a broadcast"},
    .needs_routes = true,
    .options = {"source", "to", "scheme", "groups", "group"},
    .show = show_multicast,
};

const struct overlay_kind barrier_overlay = {
    .info = {"barrier", "A barrier's tree towards its root; by default of all endpoints"},
    .options = {"to", "groups", "group"},
    .show = show_barrier,
};
