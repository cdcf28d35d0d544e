#include "analysis/options/multicast.h"

const struct option group_options[] = {
    {"groups", WEFT_OPTION_TEXT, "FILE", "Multicast groups, as CSV: group,source,member"},
    {0},
};

const struct option scheme_options[] = {
    {"scheme", WEFT_OPTION_TEXT, "NAME",
     "How to send (default tree; weft multicast also takes all)", .choices = weft_scheme_info},
    {"ejection", WEFT_OPTION_INTEGER, "N", "Channels from a router to its own endpoint", 1, 256, FIELD(weft_multicast_options, ejection)},
    {"tokens", WEFT_OPTION_FLAG, NULL, "Serialise a tree's branchings, for wormhole switching", FIELD(weft_multicast_options, tokens)},
    {0},
};

const struct option proof_options[] = {
    {"switching", WEFT_OPTION_TEXT, "NAME", "When a packet may move on (default: the scheme's own)",
     .choices = weft_switching_info},
    {"vcs", WEFT_OPTION_INTEGER, "MAX", "Use at most this many VC classes, unicast's included", 1,
     256},
    {0},
};

weft_status open_groups(const weft_request *call, const weft_network *network, weft_groups **groups,
                        weft_error *error)
{
    const char *path = option_text(call, "groups");
    if (path)
        return weft_groups_open(network, path, &call->context, groups, error);
    uint32_t source = WEFT_NONE;
    for (uint32_t e = 0; e < weft_network_counts(network)->vertices && source == WEFT_NONE; e++)
        source = weft_endpoint_vertex(network, e);
    g_autoptr(weft_groups) made = weft_groups_create(network);
    if (source != WEFT_NONE)
        TRY(weft_groups_add_broadcast(made, "broadcast", source, error));
    *groups = g_steal_pointer(&made);
    return WEFT_OK;
}

weft_multicast_options multicast_options(const weft_request *call)
{
    weft_multicast_options options = WEFT_MULTICAST_OPTIONS_INIT;
    options.context = &call->context;
    options_fill(call, scheme_options, &options);
    /* Other groups have options of these names too. */
    options.scheme = option_text(call, "scheme");
    options.switching = option_text(call, "switching");
    options.vcs = option_integer(call, "vcs", 0);
    return options;
}

weft_status plan_multicast(const weft_request *call, const weft_table *table,
                           const weft_groups *groups, weft_multicast **plan, weft_error *error)
{
    weft_multicast_options options = multicast_options(call);
    return weft_multicast_plan(table, groups, &options, plan, error);
}

weft_status choose_group(const weft_request *call, const weft_groups *groups, size_t *index,
                         weft_error *error)
{
    const char *name = option_text(call, "group");
    for (*index = 0; weft_groups_at(groups, *index); ++*index) {
        if (!name || g_str_equal(name, weft_groups_at(groups, *index)->name))
            return WEFT_OK;
    }
    if (!*index)
        return weft_fail(error, WEFT_INVALID, "%s has no group", option_text(call, "groups"));
    return weft_fail(error, WEFT_INVALID, "%s has no group '%s'; its first is '%s'",
                     option_text(call, "groups"), name, weft_groups_at(groups, 0)->name);
}

void append_group_members(const weft_group *group, GArray *members)
{
    g_array_append_vals(members, group->members, group->member_count);
    if (group->source != WEFT_NONE)
        g_array_append_val(members, group->source);
}
