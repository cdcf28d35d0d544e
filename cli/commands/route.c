#include "commands.h"
#include "destination.h"
#include "fabric_tables.h"
#include "json.h"
#include "multicast_options.h"
#include "plots.h"
#include "reports/audit.h"
#include "reports/change.h"
#include "reports/multicast.h"

#include <string.h>

static const struct option route_options[] = {
    {"vcs", OPTION_INTEGER, "MAX",
     "Use at most this many VC classes (default: the fewest, before any faults)", 1, 256},
    {"previous", OPTION_TEXT, "TABLES", "Repair these tables, changing as few entries as it can"},
    {"format", OPTION_TEXT, "FORMAT", "Write the tables (default: by the ending of -o)",
     .choices = weft_table_writer_info},
    {"unsafe", OPTION_FLAG, NULL, "Write them even if they fail the check"},
    {0},
};

/* Where no engine fits, a script still finds the keys that it reads, with nothing to tell. */
static weft_status find_table(struct invocation *call, const weft_network *network,
                              const char *format, weft_table **previous, weft_table **table,
                              weft_error *error)
{
    static const char *const keys[] = {"engine",   "vcs",      "deadlock_free", "mean_hops",
                                       "max_hops", "max_load", "load_bound"};
    weft_status status =
        option_text(call, "previous")
            ? reroute_table(call, network, option_integer(call, "vcs", 0), previous, table, error)
            : open_table_for_format(call, network, format, table, error);
    for (size_t i = 0; status == WEFT_INFEASIBLE && i < G_N_ELEMENTS(keys); i++)
        json_object_set_new(call->json, keys[i], json_null());
    return status;
}

/* A repair keeps the previous routes whatever the engine, so the usual remedy would not help. */
static weft_status check_repair_fits(const weft_table *table, const char *format, weft_error *error)
{
    weft_status status = weft_table_fits_format(table, format, error);
    char *remedy = status == WEFT_INFEASIBLE ? strrchr(error->message, ';') : NULL;
    if (remedy)
        g_strlcpy(remedy, "; route afresh without --previous",
                  sizeof error->message - (size_t)(remedy - error->message));
    return status;
}

static void report_groups(struct invocation *call, const weft_network *network,
                          const weft_table *table, const weft_multicast *plan)
{
    json_t *object = json_object();
    multicast_fill_json(object, plan, network, table);
    json_object_set_new(call->json, "multicast", object);
    g_string_append_c(call->text, '\n');
    multicast_append_text(call->text, plan);
}

/* The result does not name its network, and the plot's title should. */
static weft_status plot_loads(const struct invocation *call, const weft_network *network,
                              weft_error *error)
{
    json_t *named = json_pack("{so sO}", "network", json_text(weft_network_name(network)),
                              "routing", call->json);
    weft_status status = plot_write(call, named, error);
    json_decref(named);
    return status;
}

static weft_status run_route(struct invocation *call, weft_error *error)
{
    weft_table_write_options writing = WEFT_TABLE_WRITE_OPTIONS_INIT;
    writing.context = &call->context;
    writing.format = table_format(call);
    writing.unsafe = option_flag(call, "unsafe");
    const char *path = option_text(call, "output");
    bool tables_printed = tables_are_printed(call);
    if (tables_printed && weft_table_format_needs_fabric(writing.format))
        return command_fail(error, WEFT_INVALID,
                            "this format is several files" REMEDY "give them a folder with -o");
    if (tables_printed)
        TRY(refuse_json_beside(call, "the tables", error));
    if (option_text(call, "groups") &&
        (!writing.format || g_ascii_strcasecmp(writing.format, "ibdmchk") != 0))
        return command_fail(
            error, WEFT_INVALID,
            "--groups goes with --format ibdmchk, since OpenSM loads no multicast tables" REMEDY
            "weft multicast writes the other formats");
    call->report_to_output = !writing.format;
    TRY(plot_check(call, error));

    g_autoptr(weft_network) network = NULL;
    g_autoptr(weft_table) previous = NULL;
    g_autoptr(weft_table) table = NULL;
    g_autoptr(weft_groups) groups = NULL;
    g_autoptr(weft_multicast) plan = NULL;
    TRY(open_network_for_format(call, writing.format, &network, error));
    TRY(find_table(call, network, writing.format, &previous, &table, error));
    if (option_text(call, "groups"))
        TRY(plan_fabric_groups(call, network, &table, &groups, &plan, error));
    writing.multicast = plan;
    TRY(audit_table(call, network, table, error));
    if (plan)
        report_groups(call, network, table, plan);
    if (previous)
        TRY(report_change(call, network, previous, table, error));
    if (tables_printed) {
        fputs(call->text->str, stderr);
        g_string_truncate(call->text, 0);
    }
    if (writing.format && previous)
        TRY(check_repair_fits(table, writing.format, error));
    if (writing.format)
        TRY(write_with_advice(call, table, writing, path, error));
    return plot_loads(call, network, error);
}

const struct command route_command = {
    .name = "route",
    .arguments = "NET",
    .least_arguments = 1,
    .most_arguments = 1,
    .summary = "Compute routing tables, and prove them free of deadlock",
    .example = "'torus(8, 8)' --format csv -o routes.csv",
    .options = {route_options, group_options, audit_options, engine_options, single_plot_options,
                network_options},
    .run = run_route,
};
