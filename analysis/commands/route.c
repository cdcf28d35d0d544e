#include "analysis/commands/commands.h"
#include "analysis/options/multicast.h"
#include "analysis/plots/plots.h"
#include "analysis/reports/analysis.h"
#include "analysis/reports/audit.h"
#include "analysis/reports/cabling.h"
#include "analysis/reports/multicast.h"
#include "analysis/request/destination.h"
#include "base/context.h"
#include "formats/tables/table_formats.h"
#include "report/numbers.h"
#include "routing/loads.h"
#include "routing/repair/transition.h"

#include <math.h>

#define FIGURE_GROUP "route"

/* The share of fresh routes' throughput below which the report points to them. */
static const double worth_telling = 0.97;

static const struct option own_options[] = {
    {"previous", WEFT_OPTION_TEXT, "TABLES",
     "Repair these tables, and write stages that lead safely from them to the new ones"},
    {"afresh", WEFT_OPTION_FLAG, NULL,
     "With --previous: change to fresh routes, even if that interrupts more pairs"},
    {"traffic", WEFT_OPTION_TEXT, "PATTERN|FILE",
     "The traffic to balance for, and for throughput: a CSV matrix, or",
     .choices = weft_traffic_info},
    {"format", WEFT_OPTION_TEXT, "FORMAT", "Write the tables (default: by the ending of -o)",
     .choices = weft_table_writer_info},
    {0},
};

typedef struct route_job {
    weft_request *call;
    weft_route_options options;
    weft_table_write_options writing;
    weft_network *design, *fabric; /* the second only for InfiniBand's formats */
    const weft_network *network;   /* whichever is routed */
    weft_traffic *traffic;         /* NULL without --traffic */
    weft_table *previous, *table;
    weft_transition *transition; /* NULL unless there is a safe way from `previous` */
    weft_table *fresh;           /* NULL, or what a repair was compared with */
    unsigned fresh_vcs;
    weft_groups *groups;
    weft_multicast *plan;
} route_job;

static void route_job_clear(route_job *job)
{
    weft_multicast_destroy(job->plan);
    weft_groups_destroy(job->groups);
    weft_transition_destroy(job->transition);
    weft_table_destroy(job->fresh);
    weft_table_destroy(job->table);
    weft_table_destroy(job->previous);
    weft_traffic_destroy(job->traffic);
    weft_network_destroy(job->fabric);
    weft_network_destroy(job->design);
}

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(route_job, route_job_clear)

/* Where InfiniBand cannot express a description's route, an example is the more useful thing to
 * hear. */
static void explain_misfit(const route_job *job, weft_error *error)
{
    const char *engine = job->options.engine;
    if (!job->options.route && !(engine && g_ascii_strcasecmp(engine, "described") == 0))
        return;
    g_autoptr(weft_table) table = NULL;
    weft_error misfit;
    if (weft_route(job->design, &job->options, &table, NULL) == WEFT_OK &&
        weft_table_fits_format(table, job->writing.format, &misfit) == WEFT_INFEASIBLE)
        *error = misfit;
    else
        error_set_remedy(error, "leave the choice of engine to Weft");
}

static weft_status repair_previous(route_job *job, weft_error *error)
{
    g_auto(rerouting) found = {0};
    TRY(plan_rerouting(job->previous, &job->options, &found, error));
    job->table = g_steal_pointer(&found.table);
    job->transition = g_steal_pointer(&found.transition);
    job->fresh = g_steal_pointer(&found.fresh);
    job->fresh_vcs = found.fresh_vcs;
    return WEFT_OK;
}

static weft_status find_table(route_job *job, weft_error *error)
{
    const char *previous = option_text(job->call, "previous");
    const char *detour = option_text(job->call, "detour");
    const char *protocol = option_text(job->call, "protocol");
    if (protocol)
        return weft_route_with_protocol(job->network, &job->options, detour, protocol, &job->table,
                                        error);
    if (detour)
        return weft_route_with_detours(job->network, &job->options, detour, &job->table, error);
    if (previous)
        TRY(table_open_for_repair(job->network, previous, &job->call->context, &job->previous,
                                  error));
    if (previous && !option_flag(job->call, "afresh"))
        return repair_previous(job, error);
    weft_lane_fit fit;
    weft_status status =
        weft_route_for_format(previous ? job->previous->network : job->network, &job->options,
                              job->writing.format, &job->table, &fit, error);
    if (status == WEFT_INFEASIBLE && job->fabric)
        explain_misfit(job, error);
    if (status == WEFT_OK && previous)
        job->table->design = job->previous->design;
    if (status != WEFT_OK || !fit.lowered_vcs)
        return status;
    weft_report *lowered = REPORT_SECTION(job->call->report, "lowered_vcs", "VC budget",
                                          "Only if the tables did not fit InfiniBand's lanes");
    report_say(lowered, "lowered to %zu: %s", fit.lowered_vcs, fit.reason);
    REPORT_NUMBER(lowered, fit.lowered_vcs, "lowered_vcs.to", NULL, "The budget that was used");
    REPORT_TEXT(lowered, fit.reason, "lowered_vcs.reason", NULL, "Why more did not fit");
    return WEFT_OK;
}

static weft_status plan_on_lanes(route_job *job, weft_error *error)
{
    weft_multicast_options options = {&job->call->context,
                                      .vcs = MAX(weft_table_verdict(job->table)->vcs, 1)};
    return weft_multicast_plan(job->table, job->groups, &options, &job->plan, error);
}

/* InfiniBand carries groups as shared trees on VL 0. With no engine named, the general engine's
 * tables take the place of any that those do not fit. */
static weft_status plan_groups(route_job *job, const char *path, weft_error *error)
{
    TRY(weft_groups_open(job->network, path, &job->call->context, &job->groups, error));
    const weft_group *group;
    for (size_t g = 0; (group = weft_groups_at(job->groups, g)); g++) {
        if (group->source != WEFT_NONE)
            return weft_fail(error, WEFT_INFEASIBLE,
                             "group '%s' has a source, but an InfiniBand multicast entry is a port "
                             "mask on which any member may send" REMEDY
                             "leave its source empty, and list the sender as a member",
                             group->name);
    }
    TRY(plan_on_lanes(job, error));
    const weft_multicast_verdict *verdict = weft_multicast_get_verdict(job->plan);
    bool fits = verdict->deadlock_free == WEFT_PROVEN &&
                (verdict->shared_vc == 0 || verdict->shared_vc == WEFT_NONE);
    if (fits || job->options.engine || job->options.route || job->previous)
        return WEFT_OK;
    report_remark(REPORT_TEXT(job->call->report, weft_table_engine(job->table), "passed_over",
                              "Passed over", "With --groups: an engine that they ruled out"),
                  ", which could deadlock with the groups on VL 0");
    job->options.engine = "general";
    job->options.vcs = MIN(job->options.vcs, WEFT_DATA_LANES);
    g_clear_pointer(&job->plan, weft_multicast_destroy);
    g_clear_pointer(&job->table, weft_table_destroy);
    TRY(weft_route(job->network, &job->options, &job->table, error));
    return plan_on_lanes(job, error);
}

static void report_one_step(weft_report *transition, const weft_network *network,
                            const weft_change *change)
{
    bool loops = change->loop_address != WEFT_NONE;
    if (loops)
        report_note(transition, "in one step",
                    "unsafe: old and new entries for address %u can form a loop",
                    change->loop_address);
    else if (!change->safe)
        report_note(transition, "in one step",
                    "unsafe: old and new entries can form a dependency cycle");
    REPORT_FLAG(transition, change->safe, "transition.safe", NULL,
                "Whether routers could take the final entries in one step, in any order. It does "
                "not affect the exit status");
    weft_report *loop = REPORT_LIST(transition, "transition.loop", NULL,
                                    "If not, any forwarding loop, as each [channel] of it");
    REPORT_NUMBER(transition, loops ? (double)change->loop_address : NAN, "transition.loop_address",
                  NULL, "The address whose packets could take that loop");
    weft_report *cycle = REPORT_LIST(transition, "transition.cycle", NULL,
                                     "Or else each [channel] of a dependency cycle");
    for (size_t i = 0; i < change->hazard_length; i++)
        report_hop(report_row(loops ? loop : cycle), network, change->hazard[i]);
}

/* Whether -o names a place beside which the stages can go. */
static bool writes_stages(const route_job *job)
{
    if (!job->transition || !job->writing.format)
        return false;
    g_autofree char *first = weft_transition_path(job->transition, 0, job->writing.format,
                                                  option_text(job->call, "output"));
    return first;
}

static void report_stages(const route_job *job, weft_report *section)
{
    const weft_transition *transition = job->transition;
    size_t count = transition ? transition->stage_count : 0;
    if (!transition)
        report_say(section, "none is safe, since the new tables are not; do not load them");
    else if (count == 1)
        report_say(section, "safe: routers may take the new entries in any order");
    else
        report_say(section,
                   "safe in %zu stages; within each, routers may be updated in any order%s", count,
                   writes_stages(job) ? "" : ". -o FILE writes them");
    REPORT_NUMBER(section, count, "transition.stage_count", NULL,
                  "The tables to load, the final one included. 0 if that is not proven free of "
                  "deadlock");
    weft_report *stages = REPORT_LIST(
        section, "transition.stages", NULL,
        "Their paths in order, in the format of -o. The last is -o itself. Empty without -o");
    for (size_t i = 0; i < count && writes_stages(job); i++) {
        g_autofree char *path = weft_transition_path(transition, i, job->writing.format,
                                                     option_text(job->call, "output"));
        report_text(stages, NULL, path);
    }
    REPORT_NUMBER(section, transition ? (double)transition->interrupted_pairs : NAN,
                  "transition.interrupted_pairs", "interrupted",
                  "Pairs that still arrived on the previous tables, and may lose packets during "
                  "some stage",
                  .unit = "pair(s)");
    REPORT_NUMBER(section, transition ? (double)transition->interrupted_others : NAN,
                  "transition.interrupted_others", "other routes",
                  "The same for a fabric's other routes, such as those to and from switches",
                  .quiet = true);
    size_t refresh = transition ? transition->refresh_after : 0;
    REPORT_NUMBER(section, refresh ? (double)refresh : NAN, "transition.refresh_after", NULL,
                  "If InfiniBand's service levels change: the stage, from 1, after which every "
                  "sender must fetch its path records again");
    if (refresh)
        report_note(section, "service levels",
                    "change in stage %zu; every sender must then fetch its path records again",
                    refresh);
    REPORT_FLAG(section, transition && transition->starts_safe, "transition.starts_safe", NULL,
                "False if the previous tables could themselves loop or deadlock. The first stage "
                "then adds no such hazard, and the proof holds once it is loaded");
    if (transition && !transition->starts_safe)
        report_note(section, "previous tables",
                    "not proven safe themselves; the proof holds once the first stage is loaded");
}

/* The previous tables are measured on the network as it is now. */
static weft_status report_balance(const route_job *job, weft_report *section, weft_error *error)
{
    const weft_table *tables[] = {job->previous, job->table, job->fresh};
    static const char *const names[] = {"previous", "new", "fresh"};
    double worst[G_N_ELEMENTS(tables)] = {0};
    const weft_network *network = job->table->network;
    weft_report *rows =
        REPORT_LIST(section, "transition.balance", "Before and after",
                    "The previous tables on the network as it is now, the new ones, "
                    "and any fresh routes that were passed over");
    for (size_t i = 0; i < G_N_ELEMENTS(tables) && tables[i] && network->counts.endpoints > 1;
         i++) {
        g_autoptr(weft_loads) loads = NULL;
        TRY(weft_measure_loads(tables[i], &(weft_load_options){&job->call->context, job->traffic},
                               &loads, error));
        worst[i] = highest_load(network, loads->load, NULL);
        const weft_verdict *verdict = weft_table_verdict(tables[i]);
        weft_report *row = report_row(rows);
        REPORT_TEXT(row, names[i], "transition.balance[].tables", "Tables",
                    "`previous`, `new` or `fresh`");
        REPORT_NUMBER(row, (double)verdict->unreachable, "transition.balance[].unreachable",
                      "Pairs lost", "Pairs that do not arrive");
        REPORT_NUMBER(row, worst[i] > 0 ? 1 / worst[i] : NAN,
                      "transition.balance[].throughput_gbps", "Throughput",
                      "The throughput of the pairs that do arrive", .unit = "Gb/s");
        REPORT_NUMBER(row, verdict->max_load, "transition.balance[].max_load", "Worst link's pairs",
                      "The most pairs on a channel between routers");
    }
    if (worst[2] > 0 && worst[2] < worth_telling * worst[1])
        report_note(section, "fresh routes",
                    "the new tables carry %.0f%% as much; --afresh --vcs %u changes to them, "
                    "whatever that interrupts",
                    100 * worst[2] / worst[1], job->fresh_vcs);
    return WEFT_OK;
}

static weft_status report_change(route_job *job, weft_error *error)
{
    weft_report *report = job->call->report;
    g_autoptr(weft_change) change = NULL;
    TRY(weft_measure_change(job->previous, job->table, &job->call->context, &change, error));
    report_remark(REPORT_NUMBER(report, (double)change->changed, "changed", "Changed",
                                "With --previous: the entries that differ", .apart = true),
                  " of %s entries", AMOUNT((double)change->entries, NULL));
    REPORT_NUMBER(report, (double)change->changed_bound, "changed_bound", "lower bound",
                  "A lower bound on `changed`. Weft counts broken routes that have no router in "
                  "common; each needs at least one new entry. The true minimum is often higher",
                  .detail = true);
    REPORT_NUMBER(report, (double)change->entries, "entries", NULL,
                  "An entry is what one working router, or host with several ports, does with one "
                  "working address");
    if (!job->transition && weft_table_verdict(job->table)->deadlock_free == WEFT_PROVEN)
        TRY(weft_plan_transition(job->previous, job->table, &job->call->context, &job->transition,
                                 error));
    weft_report *section = REPORT_SECTION(report, "transition", "Transition",
                                          "With --previous: from those tables to the new ones");
    report_stages(job, section);
    report_one_step(section, job->network, change);
    return report_balance(job, section, error);
}

static weft_status write_tables(route_job *job, weft_error *error)
{
    weft_request *call = job->call;
    /* A repair keeps the previous routes whatever the engine, so the usual remedy would not help.
     */
    weft_status status =
        job->previous ? weft_table_fits_format(job->table, job->writing.format, error) : WEFT_OK;
    if (status == WEFT_INFEASIBLE)
        error_set_remedy(error, "add --afresh, or route without --previous");
    TRY(status);
    g_autofree char *advice = NULL;
    size_t length = 0;
    job->writing.multicast = job->plan;
    job->writing.advice = open_memstream(&advice, &length);
    if (!job->writing.advice)
        return weft_out_of_memory(error);
    const char *path = option_text(call, "output");
    bool staged = writes_stages(job);
    status = staged
                 ? weft_transition_write(job->transition, &job->writing, call->output, path, error)
                 : weft_table_write(job->table, &job->writing, call->output, path, error);
    if (status == WEFT_OK && !staged && job->transition && job->transition->stage_count > 1)
        context_warn(&call->context,
                     "these are only the last of %zu stages, and must not be loaded alone on a "
                     "network in use; -o FILE writes them all",
                     job->transition->stage_count);
    if (fclose(job->writing.advice) == 0 && length && (staged || !job->previous))
        REPORT_TEXT(call->report, advice, "advice", "",
                    "How to load InfiniBand's tables, or stages", .apart = true)
            ->verbatim = true;
    return status;
}

/* The library refuses these too, but only after the routing. */
static weft_status check_additions(const weft_request *call, const char *format, weft_error *error)
{
    if (option_text(call, "detour") &&
        (format || option_text(call, "previous") || option_text(call, "certificate")))
        return weft_fail(
            error, WEFT_UNSUPPORTED,
            "%s cannot hold detours, whose intermediate is drawn for each packet" REMEDY
            "leave out --detour; 'weft simulate --tables FILE --detour %s' adds them",
            option_text(call, "certificate") ? "a certificate" : "a file of tables",
            option_text(call, "detour"));
    if (option_text(call, "protocol") &&
        (option_text(call, "previous") || weft_table_format_needs_fabric(format)))
        return weft_fail(error, WEFT_UNSUPPORTED,
                         "%s cannot keep requests and replies apart" REMEDY
                         "leave out --protocol, or %s",
                         option_text(call, "previous") ? "a repair" : "InfiniBand's tables",
                         option_text(call, "previous") ? "--previous" : "write csv, c or memh");
    return WEFT_OK;
}

static weft_status check_options(weft_request *call, const char *format, weft_error *error)
{
    call->report_to_output = !format;
    if (option_flag(call, "afresh") && !option_text(call, "previous"))
        return weft_fail(error, WEFT_INVALID,
                         "--afresh goes with --previous" REMEDY "without either, routes are fresh");
    TRY(check_additions(call, format, error));
    call->report_aside = tables_are_printed(call);
    if (call->report_aside && weft_table_format_needs_fabric(format))
        return weft_fail(error, WEFT_INVALID,
                         "this format is several files" REMEDY "give them a folder with -o");
    if (call->report_aside)
        TRY(refuse_json_beside(call, "the tables", error));
    if (option_text(call, "groups") && (!format || g_ascii_strcasecmp(format, "ibdmchk") != 0))
        return weft_fail(error, WEFT_INVALID,
                         "--groups goes with --format ibdmchk, since OpenSM loads no multicast "
                         "tables" REMEDY "weft multicast writes the other formats");
    return plot_check(call, error);
}

static weft_status run_route(weft_request *call, weft_error *error)
{
    g_auto(route_job) job = {call, route_options(call), table_writing(call)};
    TRY(check_options(call, job.writing.format, error));
    TRY(open_network(call, 0, &job.design, error));
    if (weft_table_format_needs_fabric(job.writing.format))
        TRY(weft_network_as_fabric(job.design, &(weft_fabric_options){&call->context}, &job.fabric,
                                   error));
    job.network = job.fabric ? job.fabric : job.design;
    TRY(open_given_traffic(call, job.network, &job.traffic, error));
    job.options.traffic = job.traffic;
    weft_status status = find_table(&job, error);
    if (status == WEFT_INFEASIBLE)
        report_undefined_keys(call->report,
                              (const char *[]){"engine", "vcs", "deadlock_free", "mean_hops",
                                               "max_hops", "max_load", "load_bound",
                                               "throughput_gbps", NULL});
    TRY(status);
    if (option_text(call, "groups"))
        TRY(plan_groups(&job, option_text(call, "groups"), error));
    TRY(audit_table(call, job.network, job.table, job.traffic, error));
    TRY(report_cabling(call->report, job.design, error));
    if (job.plan)
        report_multicast_section(call->report, job.plan);
    if (job.previous)
        TRY(report_change(&job, error));
    if (job.writing.format)
        TRY(write_tables(&job, error));
    return plot_write(call, call->report, error);
}

const struct command route_command = {
    .name = "route",
    .arguments = "NET",
    .least_arguments = 1,
    .summary = "Compute routing tables, and prove them free of deadlock",
    .example = "'torus(8, 8)' --format csv -o routes.csv",
    .result = "[network], [routing], [proof], [audit] and [cable audit]",
    .options = {budget_options, own_options, unsafe_options, group_options, audit_options,
                engine_options, detour_options, protocol_options, single_plot_options,
                network_options},
    .run = run_route,
};
