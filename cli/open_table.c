/* The options that choose a routing. */
#include "command.h"

const struct option engine_options[] = {
    {"engine", OPTION_TEXT, "NAME", "Route with this engine", .choices = weft_engine_info},
    {"route", OPTION_TEXT, "NAME", "Use this one of the description's routes"},
    {0},
};

const struct option table_options[] = {
    {"tables", OPTION_TEXT, "FILE", "Use these routing tables"},
    {0},
};

static weft_route_options route_options(const struct invocation *call, size_t vcs)
{
    weft_route_options options = WEFT_ROUTE_OPTIONS_INIT;
    options.context = &call->context;
    options.engine = option_text(call, "engine");
    options.route = option_text(call, "route");
    options.vcs = vcs;
    options.physical_vcs = option_integer(call, "vcs", 0);
    options.advise = true;
    return options;
}

weft_status open_table(const struct invocation *call, const weft_network *network, size_t vcs,
                       weft_table **table, weft_error *error)
{
    weft_route_options options = route_options(call, vcs);
    const char *path = option_text(call, "tables");
    /* Only a description's route can be compiled, so no better engine may take its place. */
    if (!path && !options.engine && g_strcmp0(option_text(call, "routing"), "compiled") == 0)
        options.engine = "described";
    if (!path)
        return weft_route(network, &options, table, error);
    if (options.engine || options.route)
        return command_fail(error, WEFT_INVALID, "--tables cannot go with --engine or --route");
    return weft_table_open(network, path, &call->context, table, error);
}

weft_status reroute_table(const struct invocation *call, const weft_network *network, size_t vcs,
                          weft_table **previous, weft_table **table, weft_error *error)
{
    weft_route_options options = route_options(call, vcs);
    TRY(weft_table_open(network, option_text(call, "previous"), &call->context, previous, error));
    return weft_reroute(*previous, &options, table, error);
}
