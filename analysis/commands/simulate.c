#include "analysis/commands/commands.h"
#include "analysis/options/link.h"
#include "analysis/options/load.h"
#include "analysis/options/multicast.h"
#include "analysis/options/multicast_traffic.h"
#include "analysis/options/router.h"
#include "analysis/plots/plots.h"
#include "analysis/reports/gates.h"
#include "analysis/reports/json.h"
#include "analysis/reports/legacy.h"
#include "analysis/reports/multicast.h"
#include "analysis/reports/multicast_simulation.h"
#include "analysis/reports/sheet.h"
#include "analysis/reports/simulation.h"
#include "analysis/request/destination.h"

#include <inttypes.h>
#include <limits.h>
#include <math.h>

enum {
    MOST_VARIANTS = 256 /* of one network */
};

static const struct option simulate_options[] = {
    {"saturation", WEFT_OPTION_FLAG, NULL, "Search for the highest stable load"},
    {"channels", WEFT_OPTION_TEXT, "FILE", "Write every channel's use, as CSV"},
    {"packets", WEFT_OPTION_TEXT, "FILE",
     "Write when each packet was created and delivered, as CSV"},
    {0},
};

/* One NET. */
struct subject {
    weft_network *network;
    weft_traffic *traffic;
    weft_table *table;
    weft_groups *groups; /* NULL without multicasts */
    weft_multicast *plan;
};

/* A subject with one of the routers and one of the link rates. */
struct variant {
    const struct subject *subject;
    weft_budget *budget;
    weft_simulator_options options;
    weft_simulator *simulator;
};

/* All that one call simulates. */
typedef struct experiment {
    char **routers; /* NULL for the default */
    GArray *rates;  /* empty for the networks' own */
    GArray *subjects, *variants;
} experiment;

/* Each is NULL unless it was asked for. */
struct files {
    FILE *channels, *packets;
};

struct packet_log {
    FILE *stream;
    const char *network; /* as a cell, with its comma */
};

static void clear_subject(void *data)
{
    struct subject *subject = data;
    weft_multicast_destroy(subject->plan);
    weft_groups_destroy(subject->groups);
    weft_table_destroy(subject->table);
    weft_traffic_destroy(subject->traffic);
    weft_network_destroy(subject->network);
}

static void clear_variant(void *data)
{
    struct variant *variant = data;
    weft_simulator_destroy(variant->simulator);
    weft_budget_destroy(variant->budget);
}

static void clear_experiment(experiment *all)
{
    g_array_unref(all->variants);
    g_array_unref(all->subjects);
    g_array_unref(all->rates);
    g_strfreev(all->routers);
}

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(experiment, clear_experiment)

static experiment start_experiment(const weft_request *call)
{
    const char *routers = option_text(call, "router");
    experiment all = {
        .routers = routers ? g_strsplit(*routers ? routers : " ", ",", -1) : NULL,
        .rates = g_array_new(false, false, sizeof(double)),
        .subjects = g_array_new(false, true, sizeof(struct subject)),
        .variants = g_array_new(false, true, sizeof(struct variant)),
    };
    g_array_set_clear_func(all.subjects, clear_subject);
    g_array_set_clear_func(all.variants, clear_variant);
    g_array_set_size(all.subjects, call->argument_count);
    return all;
}

static struct variant *variant_at(const experiment *all, guint index)
{
    return &g_array_index(all->variants, struct variant, index);
}

/* A refusal says which network it is of, and has its `points` all the same. */
static void start_refusal(weft_request *call, const weft_network *network)
{
    json_object_set_new(call->json, "network", json_text(weft_network_name(network)));
    json_object_set_new(call->json, "points", json_array());
    text_fact(call->text, "Network", "%s", weft_network_name(network));
}

/* Tables from a file have the addresses that they were made with. */
static weft_status address_ports(const weft_request *call, struct subject *subject,
                                 weft_error *error)
{
    weft_network *addressed = NULL;
    if (!option_text(call, "tables"))
        TRY(weft_network_address_ports(subject->network, &addressed, error));
    if (addressed) {
        weft_network_destroy(subject->network);
        subject->network = addressed;
    }
    return WEFT_OK;
}

/* All are opened first, so that a mistake in the last does not wait for work on the others. */
static weft_status open_subjects(weft_request *call, struct subject *subjects, weft_error *error)
{
    for (int i = 0; i < call->argument_count; i++) {
        TRY(open_network(call, i, &subjects[i].network, error));
        TRY(address_ports(call, &subjects[i], error));
        TRY(open_traffic(call, subjects[i].network, &subjects[i].traffic, error));
        if (has_multicasts(call))
            TRY(open_traffic_groups(call, subjects[i].network, &subjects[i].groups, error));
    }
    for (int i = 0; i < call->argument_count; i++) {
        struct subject *subject = &subjects[i];
        weft_status status = open_table(call, subject->network, &subject->table, error);
        if (status == WEFT_OK && subject->groups)
            status = plan_for_routers(call, subject->table, subject->groups, &subject->plan, error);
        if (status == WEFT_INFEASIBLE)
            start_refusal(call, subject->network);
        TRY(status);
    }
    return WEFT_OK;
}

/* Networks change slowest, and link rates fastest. */
static weft_status list_variants(const weft_request *call, experiment *all,
                                 const weft_simulator_options *common, weft_error *error)
{
    guint routers = all->routers ? g_strv_length(all->routers) : 1, rates = MAX(all->rates->len, 1);
    if ((guint64)routers * rates > MOST_VARIANTS)
        return weft_fail(error, WEFT_LIMIT,
                         "--router and --link-gbps make more than %d combinations" REMEDY
                         "weft sweep runs larger plans",
                         MOST_VARIANTS);
    if (routers * rates > 1 && (option_text(call, "channels") || option_text(call, "packets")))
        return weft_fail(error, WEFT_INVALID,
                         "--channels and --packets take one router and one link rate");
    g_array_set_size(all->variants, all->subjects->len * routers * rates);
    for (guint i = 0; i < all->variants->len; i++) {
        struct variant *variant = variant_at(all, i);
        variant->subject = &g_array_index(all->subjects, struct subject, i / (routers * rates));
        variant->options = *common;
        variant->options.multicast = variant->subject->plan;
        if (all->routers)
            variant->options.router = g_strstrip(all->routers[i / rates % routers]);
        if (all->rates->len)
            variant->options.link_gbps = g_array_index(all->rates, double, i % rates);
        TRY(read_link_options(call, variant->subject->network, &variant->options, &variant->budget,
                              error));
    }
    return WEFT_OK;
}

/* A refusal shows the routing's verdict, which is the evidence for it. */
static weft_status explain_refusal(weft_request *call, const struct subject *subject,
                                   weft_status status)
{
    if (status != WEFT_INFEASIBLE)
        return status;
    json_object_clear(call->json);
    g_string_truncate(call->text, 0);
    start_refusal(call, subject->network);
    json_t *routing = json_object();
    routing_fill_json(routing, subject->network, subject->table, NULL);
    json_object_set_new(call->json, "routing", routing);
    /* If this fails, the lost routes are listed without their cause. */
    weft_distance_options options = WEFT_DISTANCE_OPTIONS_INIT;
    options.context = &call->context;
    g_autoptr(weft_distances) distances = NULL;
    if (weft_table_verdict(subject->table)->unreachable)
        weft_measure_distances(subject->network, &options, &distances, NULL);
    routing_append_text(call->text, subject->network, subject->table, distances);
    if (subject->plan) {
        json_t *multicast = json_object();
        multicast_fill_json(multicast, subject->plan, subject->network, subject->table);
        json_object_set_new(call->json, "multicast", multicast);
        multicast_append_text(call->text, subject->plan);
    }
    return status;
}

static weft_status create_simulator(weft_request *call, struct variant *variant,
                                    const weft_simulator_options *options, weft_error *error)
{
    const struct subject *subject = variant->subject;
    g_clear_pointer(&variant->simulator, weft_simulator_destroy);
    return explain_refusal(
        call, subject, weft_simulator_create(subject->table, options, &variant->simulator, error));
}

/* Loads mean the same in every variant only if all take their defaults from the fastest channel. */
static weft_status share_port_rate(weft_request *call, const experiment *all, weft_error *error)
{
    weft_context quiet = call->context;
    quiet.warn = NULL;
    double fastest_gbps = 0;
    for (guint i = 0; i < all->variants->len; i++) {
        struct variant *variant = variant_at(all, i);
        weft_simulator_options options = variant->options;
        options.context = &quiet;
        TRY(create_simulator(call, variant, &options, error));
        fastest_gbps =
            MAX(fastest_gbps, weft_simulator_get_setup(variant->simulator)->fastest_gbps);
    }
    for (guint i = 0; i < all->variants->len; i++)
        variant_at(all, i)->options.fastest_gbps = fastest_gbps;
    return WEFT_OK;
}

static weft_status open_files(weft_request *call, struct files *files, weft_error *error)
{
    const char *channels = option_text(call, "channels"), *packets = option_text(call, "packets");
    const char *report = option_text(call, "output");
    if ((channels && (!g_strcmp0(channels, packets) || !g_strcmp0(channels, report))) ||
        (packets && !g_strcmp0(packets, report)))
        return weft_fail(error, WEFT_INVALID,
                         "--channels, --packets and -o each need a file of their own");
    if (option_flag(call, "json") && is_standard_output(report) &&
        ((channels && is_standard_output(channels)) || (packets && is_standard_output(packets))))
        return weft_fail(error, WEFT_INVALID,
                         "--json and a list would both print" REMEDY "give the list a file");
    if (packets && option_flag(call, "saturation") && !option_text(call, "load"))
        return weft_fail(error, WEFT_INVALID,
                         "--packets leaves out the runs of a search" REMEDY "give --load too");
    if (channels) {
        TRY(weft_output_open(call->output, channels, &files->channels, error));
        write_channel_header(files->channels);
    }
    if (packets) {
        TRY(weft_output_open(call->output, packets, &files->packets, error));
        fputs("network,offered,message,source,destination,flits,hops,created,delivered\n",
              files->packets);
    }
    return WEFT_OK;
}

static void write_packet(void *data, const weft_delivery *packet)
{
    const struct packet_log *log = data;
    if (isnan(packet->load))
        fprintf(log->stream, "%s,%u,", log->network, packet->message);
    else
        fprintf(log->stream, "%s%.15g,,", log->network, packet->load);
    fprintf(log->stream, "%u,%u,%u,%u,%" PRIu64 ",%" PRIu64 "\n", packet->source,
            packet->destination, packet->flits, packet->hops, packet->created, packet->delivered);
}

static weft_status simulate(weft_request *call, const struct variant *variant,
                            weft_simulation_options options, struct files files, json_t *object,
                            weft_error *error)
{
    const struct subject *subject = variant->subject;
    g_autoptr(GString) name = g_string_new(NULL);
    text_csv_cell(name, weft_network_name(subject->network), ',');
    struct packet_log log = {files.packets, name->str};
    options.traffic = subject->traffic;
    options.deliver = files.packets ? write_packet : NULL;
    options.data = &log;
    if (subject->plan)
        TRY(read_multicast_costs(call, variant->simulator, &options, error));
    g_autoptr(weft_simulation) simulation = NULL;
    TRY(explain_refusal(call, subject,
                        weft_simulate(variant->simulator, &options, &simulation, error)));

    weft_distance_options measuring = WEFT_DISTANCE_OPTIONS_INIT;
    measuring.context = &call->context;
    g_autoptr(weft_distances) distances = NULL;
    TRY(weft_measure_distances(subject->network, &measuring, &distances, error));
    struct simulation_report report = {
        .network = subject->network,
        .table = subject->table,
        .distances = distances,
        .simulator = variant->simulator,
        .budget = variant->budget,
        .setup = weft_simulator_get_setup(variant->simulator),
        .options = &options,
        .simulation = simulation,
        .plan = subject->plan,
    };
    g_autoptr(weft_gates) gates = NULL;
    TRY(price_routers(subject->table, &variant->options, &gates, error));
    TRY(weft_check_clock(subject->table, &variant->options, &report.reached_ghz, error));
    report.gates = gates;
    simulation_to_json(&report, object);
    g_string_append(call->text, call->text->len ? "\n" : "");
    simulation_to_text(&report, call->text);
    if (files.channels)
        write_channel_rows(&report, files.channels);
    for (size_t i = 0; i < simulation->point_count; i++)
        call->answer_is_no |= simulation->points[i]->status == WEFT_DEADLOCK;
    return WEFT_OK;
}

static weft_status simulate_all(weft_request *call, const experiment *all,
                                const weft_simulation_options *options, weft_error *error)
{
    struct files files = {0};
    TRY(open_files(call, &files, error));
    if (all->variants->len == 1) {
        TRY(simulate(call, variant_at(all, 0), *options, files, call->json, error));
    } else {
        json_t *objects = json_array();
        json_object_set_new(call->json, "networks", objects);
        for (guint i = 0; i < all->variants->len; i++) {
            const struct variant *variant = variant_at(all, i);
            json_t *object = json_object();
            json_array_append_new(objects, object);
            TRY(simulate(call, variant, *options, files, object, error));
            if (all->rates->len > 1)
                json_object_set_new(object, "link_gbps", json_figure(variant->options.link_gbps));
        }
    }
    return plot_write(call, call->json, error);
}

static weft_status run_simulate(weft_request *call, weft_error *error)
{
    call->report_to_output = true;
    g_autoptr(GArray) loads = g_array_new(false, false, sizeof(double));
    weft_simulation_options options;
    TRY(check_multicast_options(call, error));
    TRY(read_load_options(call, loads, &options, error));
    options.find_saturation = option_flag(call, "saturation");
    weft_simulator_options common;
    TRY(read_router_options(call, &common, error));
    g_auto(experiment) all = start_experiment(call);
    size_t rate_count;
    const double *rates = option_reals(call, "link-gbps", &rate_count);
    g_array_append_vals(all.rates, rates, rate_count);
    TRY(plot_check(call, error));

    TRY(open_subjects(call, (void *)all.subjects->data, error));
    TRY(list_variants(call, &all, &common, error));
    if (all.variants->len > 1)
        TRY(share_port_rate(call, &all, error));
    for (guint i = 0; i < all.variants->len; i++)
        TRY(create_simulator(call, variant_at(&all, i), &variant_at(&all, i)->options, error));
    return simulate_all(call, &all, &options, error);
}

const struct command simulate_command = {
    .name = "simulate",
    .arguments = "NET...",
    .least_arguments = 1,
    .most_arguments = INT_MAX,
    .summary = "Measure latency and throughput under load, flit by flit",
    .example = "'mesh(8, 8)' --load 0.1,0.2,0.3",
    .options = {load_options, simulate_options, router_options, vc_options, delay_options,
                pipeline_options, link_options, group_options, multicast_traffic_options,
                scheme_options, multicast_cost_options, engine_options, table_options, plot_options,
                network_options},
    .run = run_simulate,
};
