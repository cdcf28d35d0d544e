#include "fabric_tables.h"

#include "json.h"
#include "sheet.h"

#include <stdlib.h>
#include <string.h>

enum {
    DATA_LANES = 15
};

weft_status open_network_for_format(const struct invocation *call, const char *format,
                                    weft_network **network, weft_error *error)
{
    if (!weft_table_format_needs_fabric(format))
        return open_network(call, call->arguments[0], network, error);
    g_autoptr(weft_network) design = NULL;
    weft_fabric_options options = WEFT_FABRIC_OPTIONS_INIT;
    options.context = &call->context;
    TRY(open_network(call, call->arguments[0], &design, error));
    return weft_network_as_fabric(design, &options, network, error);
}

/* Where InfiniBand cannot express a description's route, an example is the more useful thing to
 * hear. */
static weft_status explain_misfit(const struct invocation *call, const char *format,
                                  weft_error *error)
{
    const char *engine = option_text(call, "engine");
    g_autoptr(weft_network) design = NULL;
    g_autoptr(weft_table) table = NULL;
    weft_error cause;
    bool described =
        option_text(call, "route") || (engine && g_ascii_strcasecmp(engine, "described") == 0);
    if (!described)
        return WEFT_INFEASIBLE;
    if (open_network(call, call->arguments[0], &design, &cause) == WEFT_OK &&
        open_table(call, design, 0, &table, &cause) == WEFT_OK &&
        weft_table_fits_format(table, format, &cause) == WEFT_INFEASIBLE)
        *error = cause;
    else
        g_strlcat(error->message, "; leave the choice of engine to Weft", sizeof error->message);
    return WEFT_INFEASIBLE;
}

static void report_budget(struct invocation *call, size_t vcs, const weft_error *refusal)
{
    const char *remedy = strrchr(refusal->message, ';');
    g_autofree char *reason =
        g_strndup(refusal->message, remedy ? remedy - refusal->message : G_MAXSHORT);
    text_fact(call->text, "VC budget", "lowered to %zu: %s", vcs, reason);
    json_object_set_new(call->json, "lowered_vcs",
                        json_pack("{si so}", "to", (int)vcs, "reason", json_text(reason)));
}

weft_status open_table_for_format(struct invocation *call, const weft_network *network,
                                  const char *format, weft_table **table, weft_error *error)
{
    /* The lanes that the standard allows, those that hardware has, and the one that always fits. */
    static const size_t budgets[] = {DATA_LANES, 8, 1};
    weft_status status = open_table(call, network, option_integer(call, "vcs", 0), table, error);
    if (!weft_table_format_needs_fabric(format))
        return status;
    if (status != WEFT_OK)
        return status == WEFT_INFEASIBLE ? explain_misfit(call, format, error) : status;
    if (option_text(call, "engine") || option_text(call, "route"))
        return WEFT_OK;
    weft_error refusal;
    size_t lowered = 0;
    for (size_t i = 0; i < G_N_ELEMENTS(budgets); i++) {
        if (weft_table_verdict(*table)->vcs <= budgets[i])
            continue;
        if (weft_table_fits_format(*table, format, &refusal) != WEFT_INFEASIBLE)
            break;
        lowered = budgets[i];
        g_clear_pointer(table, weft_table_destroy);
        TRY(open_table(call, network, lowered, table, error));
    }
    if (lowered)
        report_budget(call, lowered, &refusal);
    return WEFT_OK;
}

static weft_status refuse_rooted_groups(const weft_groups *groups, weft_error *error)
{
    const weft_group *group;
    for (size_t g = 0; (group = weft_groups_at(groups, g)); g++) {
        if (group->source != WEFT_NONE)
            return command_fail(error, WEFT_INFEASIBLE,
                                "group '%s' has a source, but an InfiniBand multicast entry is a "
                                "port mask on which any member may send" REMEDY
                                "leave its source empty, and list the sender as a member",
                                group->name);
    }
    return WEFT_OK;
}

static weft_status plan_on_lanes(const struct invocation *call, const weft_table *table,
                                 const weft_groups *groups, weft_multicast **plan,
                                 weft_error *error)
{
    weft_multicast_options options = WEFT_MULTICAST_OPTIONS_INIT;
    options.context = &call->context;
    options.vcs = MAX(weft_table_verdict(table)->vcs, 1);
    return weft_multicast_plan(table, groups, &options, plan, error);
}

static bool fits_first_lane(const weft_multicast *plan)
{
    const weft_multicast_verdict *verdict = weft_multicast_get_verdict(plan);
    return verdict->deadlock_free == WEFT_PROVEN &&
           (verdict->shared_vc == 0 || verdict->shared_vc == WEFT_NONE);
}

weft_status plan_fabric_groups(struct invocation *call, const weft_network *network,
                               weft_table **table, weft_groups **groups, weft_multicast **plan,
                               weft_error *error)
{
    TRY(weft_groups_open(network, option_text(call, "groups"), &call->context, groups, error));
    TRY(refuse_rooted_groups(*groups, error));
    TRY(plan_on_lanes(call, *table, *groups, plan, error));
    if (fits_first_lane(*plan) || option_text(call, "engine") || option_text(call, "route") ||
        option_text(call, "previous"))
        return WEFT_OK;
    text_fact(call->text, "Passed over", "%s, which could deadlock with the groups on VL 0",
              weft_table_engine(*table));
    json_object_set_new(call->json, "passed_over", json_text(weft_table_engine(*table)));
    weft_route_options options = WEFT_ROUTE_OPTIONS_INIT;
    options.context = &call->context;
    options.engine = "general";
    options.advise = true;
    options.vcs = MIN(option_integer(call, "vcs", 0), DATA_LANES);
    g_clear_pointer(plan, weft_multicast_destroy);
    g_clear_pointer(table, weft_table_destroy);
    TRY(weft_route(network, &options, table, error));
    return plan_on_lanes(call, *table, *groups, plan, error);
}

weft_status write_with_advice(struct invocation *call, const weft_table *table,
                              weft_table_write_options options, const char *path, weft_error *error)
{
    char *advice = NULL;
    size_t length = 0;
    options.advice = open_memstream(&advice, &length);
    if (!options.advice)
        return command_fail(error, WEFT_SYSTEM, "out of memory");
    weft_status status = weft_table_write(table, &options, call->output, path, error);
    if (fclose(options.advice) == 0 && length) {
        g_string_append_printf(call->text, "\n%s", advice);
        json_object_set_new(call->json, "advice", json_text(advice));
    }
    free(advice);
    return status;
}
