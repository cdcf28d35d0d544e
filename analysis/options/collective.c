#include "analysis/options/collective.h"

#include "analysis/options/multicast.h"

const struct option collective_options[] = {
    {"members", WEFT_OPTION_LIST, "V...",
     "The collective's members: names, endpoint numbers, or ranges as 0-15 (default: all)"},
    {"root", WEFT_OPTION_TEXT, "V", "The router at the top of its tree (default: one of least depth)"},
    {"shape", WEFT_OPTION_TEXT, "NAME", "The shape of its tree", .choices = weft_collective_shape_info,
     FIELD(weft_collective_options, shape)},
    {"fan-in", WEFT_OPTION_INTEGER, "N", "The most routers that are children of one router", 1,
     65535, FIELD(weft_collective_options, fan_in)},
    {0},
};

const struct option barrier_options[] = {
    {"barrier", WEFT_OPTION_FLAG, NULL, "Add barrier units, their registers and a C header"},
    {0},
};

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
        TRY(weft_vertex_find(network, option_text(call, "source"), &options.source, error));
    if (option_text(call, "root"))
        TRY(weft_vertex_find(network, option_text(call, "root"), &options.root, error));
    return weft_collective_plan(network, &options, plan, error);
}

weft_status read_barrier_options(const weft_request *call, const weft_network *network,
                                 weft_collective **plan, weft_error *error)
{
    TRY(check_further_members(call, "members", error));
    if (option_flag(call, "barrier"))
        return plan_collective(call, network, "barrier", NULL, plan, error);
    if (options_given(call, collective_options))
        return weft_fail(error, WEFT_INVALID,
                         "--members, --root, --shape and --fan-in need --barrier");
    return WEFT_OK;
}
