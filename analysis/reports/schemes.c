#include "analysis/reports/schemes.h"

#include "analysis/options/multicast.h"
#include "analysis/options/router.h"
#include "analysis/options/traffic.h"
#include "analysis/reports/multicast.h"
#include "analysis/reports/router.h"
#include "analysis/reports/routing.h"
#include "analysis/reports/simulation.h"
#include "multicast/plan.h"

#include <math.h>

#define FIGURE_GROUP "multicast"

enum {
    /* In the network, and in the plan: up to here a simulation takes no time worth noticing. */
    CHEAP_CHANNELS = 10000
};

/* Every group sends once, together, in an otherwise empty network. */
typedef struct latency_trial {
    weft_router_options routers;
    weft_simulator *simulator;
    weft_simulation *simulation; /* NULL if it was not run, and then `refusal` says why */
    weft_error refusal;
    bool unfit; /* the routers that the options ask for break what the proof assumes */
} latency_trial;

static void latency_trial_clear(latency_trial *run)
{
    weft_simulation_destroy(run->simulation);
    weft_simulator_destroy(run->simulator);
}

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(latency_trial, latency_trial_clear)

/* A plan stands even if the simulator cannot take it. */
static weft_status note_refusal(const latency_trial *run, weft_status status, weft_error *error)
{
    return status == WEFT_SYSTEM || status == WEFT_INTERRUPTED ? error_pass_on(error, &run->refusal)
                                                               : WEFT_OK;
}

static weft_status run_trial(const weft_request *call, const weft_multicast *plan,
                             latency_trial *run, weft_error *error)
{
    /* The warnings are of steady loads, and there is none. */
    weft_context quiet = call->context;
    quiet.warn = NULL;
    TRY(read_router_options(call, &run->routers, error));
    run->routers.multicast = plan;
    weft_router_options routers = run->routers;
    routers.context = &quiet;
    weft_status status =
        weft_simulator_create(plan->table, &routers, &run->simulator, &run->refusal);
    bool sized = routers.buffer_flits || routers.packet_flits || routers.router ||
                 routers.queue_depth != SIZE_MAX;
    run->unfit = sized && (status == WEFT_INVALID || status == WEFT_UNSUPPORTED);
    if (status != WEFT_OK)
        return note_refusal(run, status, error);

    static const double no_load = 0;
    weft_simulation_options options = WEFT_SIMULATION_OPTIONS_INIT;
    options.context = &quiet;
    options.loads = &no_load;
    options.load_count = 1;
    options.warmup = 0;
    options.cycles = 1;
    TRY(read_multicast_costs(call, run->simulator, &options, error));
    status = weft_simulate(run->simulator, &options, &run->simulation, &run->refusal);
    if (status == WEFT_OK && run->simulation->points[0]->status == WEFT_DEADLOCK)
        return weft_fail(error, WEFT_SYSTEM, "internal error: a proven plan deadlocked");
    return note_refusal(run, status, error);
}

static void report_costs(weft_report *costs, const latency_trial *run)
{
    const weft_simulator_setup *setup = weft_simulator_get_setup(run->simulator);
    report_multicast_costs(costs, run->simulation, setup->clock_ghz);
    REPORT_NUMBER(costs, setup->router_cycles, "costs.router_cycles", "router",
                  "The time in a router", .unit = "cycle(s)");
    REPORT_NUMBER(costs, setup->packet_flits, "costs.packet", "message", "A message's length",
                  .unit = "flit(s)");
    report_name(report_clock(costs, setup), NULL, "clock");
}

static weft_status report_trial(weft_report *section, const weft_table *table,
                                const latency_trial *run, weft_error *error)
{
    const weft_latency *latency =
        run->simulation ? run->simulation->points[0]->multicast_latency : NULL;
    weft_report *mean = REPORT_NUMBER(
        section, latency ? latency->mean : NAN, "latency", "Latency",
        "Until the last member has the message, as a mean over the groups. All send once, "
        "together, in an otherwise empty network",
        "cycle(s)");
    if (!latency) {
        report_say(mean, "not simulated");
        REPORT_TEXT(section, run->refusal.message, "not_simulated", "",
                    "Only if `latency` is null: why", .detail = true);
        return WEFT_OK;
    }
    REPORT_NUMBER(section, latency->mean / weft_simulator_get_setup(run->simulator)->clock_ghz,
                  "latency_ns", "time", "The same as a time", "ns", .detail = true);
    REPORT_NUMBER(section, latency->most, "latency_max", "slowest", "That of the slowest group",
                  "cycle(s)", .detail = true)
        ->hidden = latency->packets == 1;
    report_costs(
        REPORT_SECTION(section, "costs", "Costs", "The [multicast costs], `clock_ghz` and these"),
        run);
    return report_clock_check(section, table, &run->routers, error);
}

weft_status time_plan(const weft_request *call, const weft_multicast *plan, weft_report *report,
                      weft_error *error)
{
    g_auto(latency_trial) run = {0};
    bool cheap = MAX(plan->verdict.channels, plan->network->counts.channels) <= CHEAP_CHANNELS;
    if ((report && cheap) || options_given(call, router_options) ||
        options_given(call, delay_options) || options_given(call, multicast_cost_options))
        TRY(run_trial(call, plan, &run, error));
    else
        error_set(&run.refusal, WEFT_LIMIT,
                  "it is large" REMEDY "--startup 500ns or --scheme all asks for it");
    if (run.unfit) {
        run.refusal.status = WEFT_INVALID;
        return error_pass_on(error, &run.refusal);
    }
    if (!report)
        return WEFT_OK;
    report_technology(report, weft_network_technology(plan->network));
    TRY(report_trial(report, plan->table, &run, error));
    if (run.simulation)
        report_remark(report_find(report, "latency"), ", simulated %s",
                      plan->verdict.groups == 1 ? "in an empty network"
                                                : "as the mean of all groups at once");
    return WEFT_OK;
}

struct scheme_comparison {
    weft_request *call;
    const weft_table *table;
    const weft_groups *groups;
    weft_report *costs, *schemes, *skipped;
};

static weft_status skip(struct scheme_comparison *all, const char *scheme, const char *reason)
{
    weft_report *row = report_row(all->skipped);
    REPORT_TEXT(row, scheme, "skipped[].scheme", "Scheme");
    REPORT_TEXT(row, reason, "skipped[].reason", "Reason", "Why it was left out");
    return WEFT_OK;
}

static weft_status add_plan(struct scheme_comparison *all, const weft_multicast *plan,
                            weft_error *error)
{
    g_auto(latency_trial) run = {0};
    TRY(run_trial(all->call, plan, &run, error));
    if (run.unfit)
        return skip(all, plan->verdict.scheme, run.refusal.message);
    weft_report *row = report_row(all->schemes);
    report_multicast(row, plan);
    TRY(report_trial(row, all->table, &run, error));
    report_show_only(row,
                     (const char *const[]){"scheme", "steps", "startups", "channels", "longest",
                                           "vcs", "latency", "latency_ns", "not_simulated", NULL});
    if (!run.simulation) {
        report_undefined_keys(row, (const char *const[]){"gates", NULL});
        return WEFT_OK;
    }
    TRY(report_router_price(row, all->table, &run.routers, error));
    report_find(row, "gates")->hidden = true;
    REPORT_NUMBER(row, weft_report_number(row, "gates.multicast_gates"), NULL, "Gates",
                  .standing = WEFT_STANDING_ESTIMATE);
    const char *replication = weft_simulator_get_setup(run.simulator)->replication;
    REPORT_TEXT(row, replication ? replication : "software", NULL, "Copied by");
    report_costs(all->costs, &run);
    report_find(all->costs, "header")->hidden = true;
    return report_clock_check(all->costs, all->table, &run.routers, error);
}

static weft_status add_scheme(struct scheme_comparison *all, const char *scheme, weft_error *error)
{
    weft_multicast_options options = multicast_options(all->call);
    options.scheme = scheme;
    options.tokens &= g_str_equal(scheme, "tree");
    g_autoptr(weft_multicast) plan = NULL;
    weft_status status = weft_multicast_plan(all->table, all->groups, &options, &plan, error);
    if (status != WEFT_OK && status != WEFT_UNSUPPORTED && status != WEFT_INFEASIBLE)
        return status;
    if (status == WEFT_OK && plan->verdict.safe)
        return add_plan(all, plan, error);
    return skip(all, scheme, plan ? plan->verdict.problem : error->message);
}

weft_status compare_schemes(weft_request *call, const weft_table *table, const weft_groups *groups,
                            weft_error *error)
{
    if (option_text(call, "format"))
        return weft_fail(error, WEFT_INVALID,
                         "--scheme all writes no tables" REMEDY
                         "name one scheme, or leave out --format");
    weft_report *report = call->report;
    call->report_to_output = true;
    REPORT_TEXT(report, "all", "scheme", NULL, "`all` where the schemes are compared");
    REPORT_TEXT(report, weft_table_engine(table), "engine", "Unicast engine");
    report_technology(report, weft_network_technology(groups->network));
    report_failed_endpoints(report, groups->network);
    report_vc_advice(report, table);
    struct scheme_comparison all = {call, table, groups,
                                    REPORT_SECTION(report, NULL, "Costs", .quiet = true)};
    all.schemes = REPORT_LIST(report, "schemes", "",
                              "With --scheme all: the keys of each plan and its latency, with the "
                              "`gates` of [multicast costs] in place of `worms`");
    weft_report *note = report_paragraph(
        report,
        "Each is proven deadlock-free with unicast. Latency is simulated: the mean cycles to "
        "the last member,\nall groups sending at once. Gates is an estimate of what multicast "
        "adds to all the routers.\nEvery proof assumes that endpoints always consume what "
        "arrives. --scheme NAME lists that scheme's\nother conditions.");
    all.skipped =
        REPORT_LIST(report, "skipped", "Left out",
                    "With --scheme all: those that do not apply or are unsafe", .quiet = true);
    for (size_t i = 0; weft_scheme_info(i).name; i++)
        TRY(add_scheme(&all, weft_scheme_info(i).name, error));
    note->hidden = call->answer_is_no = !weft_report_count(all.schemes);
    return WEFT_OK;
}
