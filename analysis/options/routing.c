/* The options that choose a routing. */
#include "analysis/request/request.h"
#include "routing/table.h"

const struct option engine_options[] = {
    {"engine", WEFT_OPTION_TEXT, "NAME", "Route with this engine", .choices = weft_engine_info,
     FIELD(weft_route_options, engine)},
    {"route", WEFT_OPTION_TEXT, "NAME", "Use this one of the description's routes",
     FIELD(weft_route_options, route)},
    {0},
};

const struct option budget_options[] = {
    {"vcs", WEFT_OPTION_INTEGER, "MAX",
     "Route on at most this many VC classes (default: the fewest, before any faults)", 1, 256,
     FIELD(weft_route_options, vcs)},
    {0},
};

const struct option detour_options[] = {
    {"detour", WEFT_OPTION_TEXT, "POLICY", "Let packets go by way of a random intermediate router",
     .choices = weft_detour_info},
    {0},
};

const struct option protocol_options[] = {
    {"protocol", WEFT_OPTION_TEXT, "NAME",
     "Prove the waits inside endpoints too, for this protocol", .choices = weft_protocol_info},
    {0},
};

const struct option table_options[] = {
    {"tables", WEFT_OPTION_TEXT, "FILE", "Use these routing tables"},
    {0},
};

weft_route_options route_options(const weft_request *call)
{
    weft_route_options options = {&call->context, .advise = true};
    options_fill(call, engine_options, &options);
    options_fill(call, budget_options, &options);
    options.physical_vcs = option_integer(call, "vcs", 0);
    return options;
}

static weft_status read_table(const weft_request *call, const weft_network *network,
                              weft_table **table, weft_error *error)
{
    const char *path = option_text(call, "tables"), *policy = option_text(call, "detour");
    if (!policy)
        return weft_table_open(network, path, &call->context, table, error);
    g_autoptr(weft_table) direct = NULL;
    TRY(weft_table_open(network, path, &call->context, &direct, error));
    TRY(weft_add_detours(direct,
                         &(weft_detour_options){&call->context, policy, route_options(call).vcs},
                         table, error));
    (*table)->own_base = g_steal_pointer(&direct);
    return WEFT_OK;
}

weft_status add_given_protocol(const weft_request *call, weft_table **table, weft_error *error)
{
    weft_protocol_options options = {&call->context, option_text(call, "protocol"),
                                     option_integer(call, "vcs", 0)};
    if (!options.protocol)
        return WEFT_OK;
    g_autoptr(weft_table) base = g_steal_pointer(table);
    TRY(weft_add_protocol(base, &options, table, error));
    (*table)->own_base = g_steal_pointer(&base);
    return WEFT_OK;
}

weft_status open_table(const weft_request *call, const weft_network *network, weft_table **table,
                       weft_error *error)
{
    weft_route_options options = route_options(call);
    const char *path = option_text(call, "tables");
    /* Only a description's route can be compiled, so no better engine may take its place. */
    if (!path && !options.engine && g_strcmp0(option_text(call, "routing"), "compiled") == 0)
        options.engine = "described";
    if (!path && option_text(call, "protocol"))
        return weft_route_with_protocol(network, &options, option_text(call, "detour"),
                                        option_text(call, "protocol"), table, error);
    if (!path && option_text(call, "detour"))
        return weft_route_with_detours(network, &options, option_text(call, "detour"), table,
                                       error);
    if (!path)
        return weft_route(network, &options, table, error);
    if (options.engine || options.route)
        return weft_fail(error, WEFT_INVALID, "--tables cannot go with --engine or --route");
    TRY(read_table(call, network, table, error));
    return add_given_protocol(call, table, error);
}
