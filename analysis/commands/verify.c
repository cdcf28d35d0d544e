#include "analysis/commands/commands.h"
#include "analysis/options/multicast.h"
#include "analysis/reports/analysis.h"
#include "analysis/reports/audit.h"
#include "analysis/reports/cabling.h"
#include "formats/tables/table_formats.h"

#define FIGURE_GROUP "verify"

static const struct option verify_options[] = {
    {"ignore-switch-routes", WEFT_OPTION_FLAG, NULL,
     "Pass tables that lack only routes among switches and service hosts"},
    {"multicast", WEFT_OPTION_TEXT, "FILE",
     "Check these multicast tables too: CSV, or OpenSM's mcfdbs"},
    {0},
};

static const struct option class_options[] = {
    {"vcs", WEFT_OPTION_INTEGER, "MAX",
     "With --protocol: the VC classes that the routers have (default: as many as it needs)", 1,
     256},
    {0},
};

static const struct option stated_router_options[] = {
    {"switching", WEFT_OPTION_TEXT, "NAME",
     "How multicast packets move on (default: as the tables say, or else cut-through)",
     .choices = weft_switching_info, FIELD(weft_multicast_audit_options, switching)},
    {"ejection", WEFT_OPTION_INTEGER, "N",
     "Channels from a wormhole router to its endpoint (default: as the tables say)", 1, 256,
     FIELD(weft_multicast_audit_options, ejection)},
    {0},
};

/* OpenSM's tree engines leave spines without routes to one another, which no job notices. */
static void judge_switch_routes(weft_request *call, const weft_verdict *verdict)
{
    if (verdict->safe || verdict->deadlock_free != WEFT_PROVEN || verdict->unreachable ||
        verdict->other_unreachable != verdict->switch_unreachable)
        return;
    call->answer_is_no = !option_flag(call, "ignore-switch-routes");
    report_paragraph(call->report,
                     "Every route to or from a host arrives and cannot deadlock. Only routes among "
                     "switches\nand service hosts are lost, which matters to a subnet manager or a "
                     "collective that\nruns on them.%s",
                     call->answer_is_no ? " --ignore-switch-routes accepts that." : "");
}

/* Leaves `paths` empty if there are no multicast tables to check. */
static weft_status find_multicast(const weft_request *call, GPtrArray *paths, weft_error *error)
{
    const char *named = option_text(call, "multicast");
    if (named && call->arguments[2])
        return weft_fail(error, WEFT_INVALID,
                         "name the multicast tables once: as an argument, or with --multicast");
    named = named ? named : call->arguments[2];
    const char *place = named ? named : call->arguments[1];
    if (g_file_test(place, G_FILE_TEST_IS_DIR))
        TRY(tables_find(place, true, paths, error));
    else if (named)
        g_ptr_array_add(paths, g_strdup(named));
    if (!paths->len && named)
        return weft_fail(error, WEFT_INVALID,
                         "%s has no multicast.csv, mcfdbs or opensm.mcfdbs" REMEDY "name the file",
                         named);
    if (!paths->len && (option_text(call, "groups") || options_given(call, stated_router_options)))
        return weft_fail(error, WEFT_INVALID,
                         "--groups, --switching and --ejection concern multicast tables" REMEDY
                         "name those with --multicast");
    return WEFT_OK;
}

/* Only a multicast.csv is known to belong with the groups.csv beside it. */
static char *find_groups(const weft_request *call, const char *path)
{
    g_autofree char *folder = g_path_get_dirname(path), *name = g_path_get_basename(path);
    if (option_text(call, "groups") || !g_str_equal(name, "multicast.csv"))
        return g_strdup(option_text(call, "groups"));
    g_autofree char *beside = g_build_filename(folder, "groups.csv", NULL);
    return g_file_test(beside, G_FILE_TEST_EXISTS) ? g_steal_pointer(&beside) : NULL;
}

/* `path` is that of the multicast tables, or NULL. */
static weft_status audit(weft_request *call, const weft_network *network, const weft_table *table,
                         const weft_traffic *traffic, const char *path, weft_error *error)
{
    TRY(audit_table(call, network, table, traffic, error));
    TRY(report_cabling(call->report, network, error));
    judge_switch_routes(call, weft_table_verdict(table));
    weft_report *section = REPORT_SECTION(
        call->report, "multicast", "Multicast",
        "Null without multicast tables. With them, the result's `safe`, `deadlock_free` and "
        "`cycle` cover both kinds of traffic, but its `unreachable` still concerns unicast alone",
        .quiet = true, .apart = true);
    if (!path) {
        report_undefined(section);
        return WEFT_OK;
    }

    g_autofree char *groups_path = find_groups(call, path);
    g_autoptr(weft_groups) groups = NULL;
    if (groups_path)
        TRY(weft_groups_open(network, groups_path, &call->context, &groups, error));
    weft_multicast_audit_options options = {&call->context, .groups = groups};
    options_fill(call, stated_router_options, &options);
    g_autoptr(weft_multicast_audit) audit = NULL;
    TRY(weft_multicast_audit_file(table, path, &options, &audit, error));
    report_multicast_audit(call->report, table, network, audit, path, groups_path);
    call->answer_is_no |= !audit->safe;
    return WEFT_OK;
}

/* One report is given in full: that of the first check to fail, or else that of the first. */
struct verification {
    weft_request *call;
    const weft_network *network;
    const weft_traffic *traffic;
    const GPtrArray *multicast; /* paths */
    weft_report *checks;
};

/* Multicast tables go with the unicast tables that are written with them, or failing those with
 * all. So do tables that the user named. */
static bool go_together(const struct verification *v, const char *unicast, const char *multicast)
{
    static const char *const partners[][2] = {
        {"multicast.csv", "routes.csv"}, {"mcfdbs", "fdbs"}, {"opensm.mcfdbs", "opensm-lfts.dump"}};
    if (option_text(v->call, "multicast") || v->call->arguments[2])
        return true;
    g_autofree char *name = g_path_get_basename(multicast);
    for (size_t i = 0; i < G_N_ELEMENTS(partners); i++) {
        g_autofree char *partner = g_build_filename(v->call->arguments[1], partners[i][1], NULL);
        if (g_str_equal(name, partners[i][0]) && g_file_test(partner, G_FILE_TEST_EXISTS))
            return g_str_equal(unicast, partner);
    }
    return true;
}

/* Only the first check's certificate is kept. */
static weft_status check_pair(struct verification *v, const weft_table *table, const char *unicast,
                              const char *multicast, weft_error *error)
{
    bool first = !weft_report_count(v->checks);
    g_autoptr(weft_report) report = report_create();
    g_autoptr(weft_output) dropped = weft_output_create();
    weft_request part = *v->call;
    part.answer_is_no = false;
    part.report = report;
    part.output = first ? v->call->output : dropped;
    weft_status status = audit(&part, v->network, table, v->traffic, multicast, error);
    bool passed = status == WEFT_OK && !part.answer_is_no;
    weft_report *row = report_row(v->checks);
    REPORT_TEXT(row, unicast, "tables[].file", "Tables", "The unicast tables");
    REPORT_TEXT(row, multicast, "tables[].multicast_file", "with", "The multicast tables, or null",
                .quiet = true);
    report_say(REPORT_FLAG(row, passed, "tables[].passed", "Result", "Whether they passed"), "%s",
               passed ? "passed" : "FAILED");
    if (first || (!passed && !v->call->answer_is_no)) {
        report_clear(v->call->report);
        report_move_parts(v->call->report, report);
    }
    v->call->answer_is_no |= !passed;
    return status;
}

static weft_status check_table(struct verification *v, const char *path, const char *folder,
                               weft_error *error)
{
    g_autoptr(weft_table) table = NULL;
    TRY(table_open_for_audit(v->network, path, folder, &v->call->context, &table, error));
    TRY(add_given_protocol(v->call, &table, error));
    size_t before = weft_report_count(v->checks);
    for (guint i = 0; i < v->multicast->len; i++) {
        if (go_together(v, path, v->multicast->pdata[i]))
            TRY(check_pair(v, table, path, v->multicast->pdata[i], error));
    }
    return weft_report_count(v->checks) > before ? WEFT_OK
                                                 : check_pair(v, table, path, NULL, error);
}

static weft_status run_verify(weft_request *call, weft_error *error)
{
    const char *place = call->arguments[1];
    g_autoptr(GPtrArray) unicast = g_ptr_array_new_with_free_func(g_free);
    g_autoptr(GPtrArray) multicast = g_ptr_array_new_with_free_func(g_free);
    g_autoptr(weft_network) network = NULL;
    call->report_to_output = true;
    if (options_given(call, class_options) && !options_given(call, protocol_options))
        return weft_fail(error, WEFT_INVALID,
                         "--vcs goes with --protocol" REMEDY
                         "without either, the report says how many classes the tables use");
    if (g_file_test(place, G_FILE_TEST_IS_DIR))
        TRY(tables_find(place, false, unicast, error));
    TRY(find_multicast(call, multicast, error));
    TRY(open_network(call, 0, &network, error));
    g_autoptr(weft_traffic) traffic = NULL;
    TRY(open_given_traffic(call, network, &traffic, error));

    g_autoptr(weft_report) last = report_create();
    struct verification v = {
        call, network, traffic, multicast,
        REPORT_LIST(last, "tables", "",
                    "Each check. The other keys are of the first to fail, or else of the first")};
    /* For a folder without tables, opening it says what was looked for. */
    weft_status status = unicast->len ? WEFT_OK : check_table(&v, place, NULL, error);
    for (guint i = 0; status == WEFT_OK && i < unicast->len; i++)
        status = check_table(&v, unicast->pdata[i], place, error);
    v.checks->hidden = weft_report_count(v.checks) < 2;
    report_move_parts(call->report, last);
    return status;
}

const struct command verify_command = {
    .name = "verify",
    .arguments = "NET TABLES [MULTICAST]",
    .least_arguments = 2,
    .most_arguments = 3,
    .summary = "Check routing tables for deadlock and for routes that do not arrive",
    .example = "'torus(8, 8)' routes.csv",
    .result = "[network], [routing], [proof], [audit] and [cable audit]",
    .options = {verify_options, stated_router_options, group_options, protocol_options,
                class_options, audit_options, throughput_options, network_options},
    .run = run_verify,
};
