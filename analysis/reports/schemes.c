#include "analysis/reports/schemes.h"

#include "analysis/options/multicast.h"
#include "analysis/options/multicast_traffic.h"
#include "analysis/options/router.h"
#include "analysis/reports/json.h"
#include "analysis/reports/legacy.h"
#include "analysis/reports/multicast.h"
#include "analysis/reports/sheet.h"
#include "analysis/reports/simulation.h"

#include <inttypes.h>
#include <math.h>

enum {
    /* In the network, and in the plan: up to here a simulation takes no time worth noticing. */
    CHEAP_CHANNELS = 10000
};

/* Every group sends once, together, in an otherwise empty network. */
typedef struct trial {
    weft_router_options routers;
    weft_simulator *simulator;
    weft_simulation *simulation; /* NULL if it was not run, and then `refusal` says why */
    weft_report *price;
    double reached_ghz; /* from weft_check_clock() */
    weft_error refusal;
    bool unfit; /* the routers that the options ask for break what the proof assumes */
} trial;

static void trial_clear(trial *run)
{
    weft_report_destroy(run->price);
    weft_simulation_destroy(run->simulation);
    weft_simulator_destroy(run->simulator);
}

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(trial, trial_clear)

static bool is_asked_for(const weft_request *call)
{
    const struct option *lists[] = {router_options, delay_options, multicast_cost_options};
    for (size_t i = 0; i < G_N_ELEMENTS(lists); i++) {
        for (const struct option *option = lists[i]; option->name; option++) {
            if (option_text(call, option->name))
                return true;
        }
    }
    return false;
}

/* A plan stands even if the simulator cannot take it. */
static weft_status note_refusal(const trial *run, weft_status status, weft_error *error)
{
    if (status != WEFT_SYSTEM && status != WEFT_INTERRUPTED)
        return WEFT_OK;
    *error = run->refusal;
    return status;
}

static weft_status run_trial(const weft_request *call, const weft_table *table,
                             const weft_multicast *plan, trial *run, weft_error *error)
{
    /* The warnings are of steady loads, and there is none. */
    weft_context quiet = call->context;
    quiet.warn = NULL;
    TRY(read_router_options(call, &run->routers, error));
    run->routers.multicast = plan;
    weft_router_options routers = run->routers;
    routers.context = &quiet;
    weft_status status = weft_simulator_create(table, &routers, &run->simulator, &run->refusal);
    bool sized = routers.buffer_flits || routers.packet_flits || routers.router ||
                 routers.queue_depth != SIZE_MAX;
    run->unfit = sized && (status == WEFT_INVALID || status == WEFT_UNSUPPORTED);
    if (status != WEFT_OK)
        return note_refusal(run, status, error);

    TRY(weft_check_clock(table, &routers, &run->reached_ghz, error));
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

static void trial_fill_json(const trial *run, json_t *object)
{
    if (!run->simulation) {
        json_object_set_new(object, "latency", json_null());
        json_object_set_new(object, "not_simulated", json_text(run->refusal.message));
        return;
    }
    const weft_latency *latency = run->simulation->points[0]->multicast_latency;
    const weft_simulator_setup *setup = weft_simulator_get_setup(run->simulator);
    json_t *costs =
        json_pack("{si si so}", "packet", (int)setup->packet_flits, "router_cycles",
                  (int)setup->router_cycles, "clock_ghz", json_figure(setup->clock_ghz));
    LEGACY(costs, NULL, report_multicast_costs, run->simulation, setup->clock_ghz);
    json_object_set_new(object, "latency", json_figure(latency->mean));
    json_object_set_new(object, "latency_ns", json_figure(latency->mean / setup->clock_ghz));
    json_object_set_new(object, "latency_max", json_figure(latency->most));
    json_object_set_new(object, "costs", costs);
    json_object_set_new(object, "clock_above_ghz", json_figure(run->reached_ghz));
}

static void append_costs(const trial *run, const char *label, GString *text)
{
    const weft_simulator_setup *setup = weft_simulator_get_setup(run->simulator);
    text_fact(text, label,
              "start-up %" PRIu64 " cycles, receive %" PRIu64 ", router %u; %u-flit message; %.6g "
              "GHz",
              run->simulation->startup, run->simulation->receive, setup->router_cycles,
              setup->packet_flits, setup->clock_ghz);
    clock_check_append_text(text, run->reached_ghz);
}

static weft_status require_fit(const trial *run, weft_error *error)
{
    return run->unfit ? weft_fail(error, WEFT_INVALID, "%s", run->refusal.message) : WEFT_OK;
}

weft_status check_timing_options(const weft_request *call, const weft_table *table,
                                 const weft_multicast *plan, weft_error *error)
{
    g_auto(trial) run = {0};
    if (is_asked_for(call))
        TRY(run_trial(call, table, plan, &run, error));
    return require_fit(&run, error);
}

weft_status report_latency(weft_request *call, const weft_network *network, const weft_table *table,
                           const weft_multicast *plan, weft_error *error)
{
    g_auto(trial) run = {.refusal.message =
                             "it is large; --startup 500ns or --scheme all asks for it"};
    uint64_t channels = weft_multicast_get_verdict(plan)->channels;
    if (is_asked_for(call) ||
        MAX(channels, weft_network_counts(network)->channels) <= CHEAP_CHANNELS)
        TRY(run_trial(call, table, plan, &run, error));
    TRY(require_fit(&run, error));
    technology_fill_json(call->json, weft_network_technology(network));
    trial_fill_json(&run, call->json);
    GString *text = call->text;
    technology_append_text(text, weft_network_technology(network));
    if (!run.simulation) {
        text_fact(text, "Latency", "not simulated: %s", run.refusal.message);
        return WEFT_OK;
    }
    const weft_latency *latency = run.simulation->points[0]->multicast_latency;
    text_fact(text, "Latency", "%.10g cycles (%.1f ns), simulated %s", round(latency->mean),
              latency->mean / weft_simulator_get_setup(run.simulator)->clock_ghz,
              latency->packets == 1 ? "in an empty network" : "as the mean of all groups at once");
    append_costs(&run, "", text);
    return WEFT_OK;
}

struct comparison {
    weft_request *call;
    const weft_network *network;
    const weft_table *table;
    const weft_groups *groups;
    json_t *schemes, *skipped;
    sheet *rows;
    GString *costs, *notes;
};

static void add_row(sheet *rows, const weft_multicast_verdict *verdict, const trial *run)
{
    sheet_row(rows, "%s\t%u\t%u\t%" PRIu64 "\t%u\t%u", verdict->scheme, verdict->steps,
              verdict->startups, verdict->channels, verdict->longest, verdict->vcs);
    if (!run->simulation)
        return;
    const weft_simulator_setup *setup = weft_simulator_get_setup(run->simulator);
    double cycles = run->simulation->points[0]->multicast_latency->mean;
    sheet_cell(rows, "%.0f", cycles);
    sheet_cell(rows, "%.1f", cycles / setup->clock_ghz);
    sheet_cell(rows, "%.0f", fmax(weft_report_number(run->price, "gates.multicast_gates"), 0));
    sheet_cell(rows, "%s", setup->replication ? setup->replication : "software");
}

static weft_status skip(struct comparison *all, const char *scheme, const char *reason)
{
    json_array_append_new(all->skipped,
                          json_pack("{ss so}", "scheme", scheme, "reason", json_text(reason)));
    text_fact(all->notes, scheme, "left out: %s", reason);
    return WEFT_OK;
}

static weft_status add_plan(struct comparison *all, const weft_multicast *plan, weft_error *error)
{
    const weft_multicast_verdict *verdict = weft_multicast_get_verdict(plan);
    g_auto(trial) run = {0};
    TRY(run_trial(all->call, all->table, plan, &run, error));
    if (run.unfit)
        return skip(all, verdict->scheme, run.refusal.message);
    if (run.simulation) {
        TRY(report_router_price(run.price = report_create(), all->table, &run.routers, error));
        append_costs(&run, "Costs", g_string_truncate(all->costs, 0));
    } else {
        text_fact(all->notes, verdict->scheme, "not simulated: %s", run.refusal.message);
    }
    json_t *object = json_object();
    json_array_append_new(all->schemes, object);
    multicast_fill_json(object, plan, all->network, all->table);
    trial_fill_json(&run, object);
    json_object_set_new(object, "gates", report_to_json(weft_report_find(run.price, "gates")));
    add_row(all->rows, verdict, &run);
    return WEFT_OK;
}

static weft_status add_scheme(struct comparison *all, const char *scheme, weft_error *error)
{
    weft_multicast_options options = multicast_options(all->call);
    options.scheme = scheme;
    options.tokens &= g_str_equal(scheme, "tree");
    g_autoptr(weft_multicast) plan = NULL;
    weft_status status = weft_multicast_plan(all->table, all->groups, &options, &plan, error);
    if (status != WEFT_OK && status != WEFT_UNSUPPORTED && status != WEFT_INFEASIBLE)
        return status;
    if (status == WEFT_OK && weft_multicast_get_verdict(plan)->safe)
        return add_plan(all, plan, error);
    return skip(all, scheme, plan ? weft_multicast_get_verdict(plan)->problem : error->message);
}

weft_status compare_schemes(weft_request *call, const weft_network *network,
                            const weft_table *table, const weft_groups *groups, weft_error *error)
{
    if (option_text(call, "format"))
        return weft_fail(error, WEFT_INVALID,
                         "--scheme all writes no tables" REMEDY
                         "name one scheme, or leave out --format");
    call->report_to_output = true;
    g_autoptr(sheet) rows = sheet_create("lrrrrrrrrl");
    g_autoptr(GString) costs = g_string_new(NULL), notes = g_string_new(NULL);
    struct comparison all = {call,         network, table, groups, json_array(),
                             json_array(), rows,    costs, notes};
    json_object_set_new(call->json, "scheme", json_string("all"));
    json_object_set_new(call->json, "engine", json_text(weft_table_engine(table)));
    json_object_set_new(call->json, "schemes", all.schemes);
    json_object_set_new(call->json, "skipped", all.skipped);
    sheet_row(rows,
              "Scheme\tSteps\tStart-ups\tChannels\tLongest\tVCs\tLatency\tns\tGates\tCopied by");
    for (size_t i = 0; weft_scheme_info(i).name; i++)
        TRY(add_scheme(&all, weft_scheme_info(i).name, error));

    call->answer_is_no = !json_array_size(all.schemes);
    technology_fill_json(call->json, weft_network_technology(network));
    technology_append_text(call->text, weft_network_technology(network));
    text_fact(call->text, "Unicast engine", "%s", weft_table_engine(table));
    legacy_failed_endpoints(call, network);
    legacy_vc_advice(call, table);
    if (!call->answer_is_no) {
        g_string_append_printf(call->text, "%s\n", costs->str);
        sheet_append_to(rows, call->text);
        g_string_append(call->text,
                        "\nEach is proven deadlock-free with unicast. Latency is simulated: the "
                        "mean cycles to the last member,\nall groups sending at once. Gates is an "
                        "estimate of what multicast adds to all the routers.\n"
                        "Every proof assumes that endpoints always consume what arrives. --scheme "
                        "NAME lists that scheme's\nother conditions.\n");
    }
    g_string_append_printf(call->text, "%s%s", notes->len ? "\n" : "", notes->str);
    return WEFT_OK;
}
