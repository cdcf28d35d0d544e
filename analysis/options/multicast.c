#include "analysis/options/multicast.h"
#include "network/short_names.h"

const struct option group_options[] = {
    {"groups", WEFT_OPTION_TEXT, "FILE", "Multicast groups, as CSV: group,source,member"},
    {0},
};

const struct option scheme_options[] = {
    SCHEME_OPTION,
    {"ejection", WEFT_OPTION_INTEGER, "N", "Channels from a router to its own endpoint", 1, 256,
     FIELD(weft_multicast_options, ejection)},
    {"tokens", WEFT_OPTION_FLAG, NULL, "Serialise a tree's branchings, for wormhole switching",
     FIELD(weft_multicast_options, tokens)},
    {0},
};

const struct option collective_options[] = {
    {"members", WEFT_OPTION_LIST, "V...",
     "The collective's members: names, endpoint numbers, or ranges as 0-15 (default: all)"},
    {"root", WEFT_OPTION_TEXT, "V",
     "The router at the top of its tree (default: one of least depth)"},
    {"shape", WEFT_OPTION_TEXT, "NAME", "The shape of its tree",
     .choices = weft_collective_shape_info, FIELD(weft_collective_options, shape)},
    {"fan-in", WEFT_OPTION_INTEGER, "N", "The most routers that are children of one router", 1,
     65535, FIELD(weft_collective_options, fan_in)},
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
    weft_multicast_options options = {.context = &call->context};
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

static bool parse_range(const char *text, guint64 *first, guint64 *last)
{
    g_auto(GStrv) ends = g_strsplit(text, "-", 2);
    return g_strv_length(ends) == 2 &&
           g_ascii_string_to_unsigned(ends[0], 10, 0, UINT32_MAX, first, NULL) &&
           g_ascii_string_to_unsigned(ends[1], 10, *first, UINT32_MAX, last, NULL);
}

/* A name comes before a range that is spelt the same. */
weft_status find_members(const weft_network *network, const char *const *words, GArray *members,
                         weft_error *error)
{
    for (; *words; words++) {
        uint32_t vertex;
        guint64 first, last;
        weft_status status = vertex_find_typed(network, *words, &vertex, error);
        if (status == WEFT_OK) {
            g_array_append_val(members, vertex);
            continue;
        }
        if (g_regex_match_simple("(^[0-9-]+|]),", *words, 0, 0))
            return weft_fail(
                error, WEFT_INVALID,
                "there is no vertex '%s'" REMEDY "put spaces between members, not commas", *words);
        if (!parse_range(*words, &first, &last))
            return status;
        for (; first <= last; first++) {
            if ((vertex = weft_endpoint_vertex(network, first)) == WEFT_NONE)
                return weft_fail(error, WEFT_INVALID,
                                 "the range %s includes %u, which is not a working endpoint",
                                 *words, (unsigned)first);
            g_array_append_val(members, vertex);
        }
    }
    return WEFT_OK;
}

weft_status check_further_members(const weft_request *call, const char *option, weft_error *error)
{
    const char *further = call->arguments[call->command->least_arguments];
    if (further && !option_list(call, option))
        return weft_fail(error, WEFT_INVALID,
                         "unexpected argument '%s'" REMEDY
                         "put quotes round a call, and --%s before the members",
                         further, option);
    return WEFT_OK;
}

weft_status read_members(const weft_request *call, const char *option, const weft_network *network,
                         GArray *members, weft_error *error)
{
    if (!option_list(call, option))
        return WEFT_OK;
    TRY(find_members(network, option_list(call, option), members, error));
    char **further = call->arguments + call->command->least_arguments;
    return find_members(network, (const char *const *)further, members, error);
}

weft_status plan_collective(const weft_request *call, const weft_network *network,
                            const char *operation, const weft_group *group, weft_collective **plan,
                            weft_error *error)
{
    weft_collective_options options = WEFT_COLLECTIVE_OPTIONS_INIT;
    options.context = &call->context;
    options.operation = operation;
    options_fill(call, collective_options, &options);
    g_autoptr(GArray) members = g_array_new(false, false, sizeof(uint32_t));
    if (group)
        append_group_members(group, members);
    if (group && g_ascii_strcasecmp(operation, "broadcast") == 0)
        options.source = group->source;
    TRY(read_members(call, "members", network, members, error));
    options.members = members->len ? &g_array_index(members, uint32_t, 0) : NULL;
    options.member_count = members->len;
    if (option_text(call, "source"))
        TRY(vertex_find_typed(network, option_text(call, "source"), &options.source, error));
    if (option_text(call, "root"))
        TRY(vertex_find_typed(network, option_text(call, "root"), &options.root, error));
    return weft_collective_plan(network, &options, plan, error);
}
