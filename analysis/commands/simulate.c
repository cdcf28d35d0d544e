#include "analysis/commands/commands.h"
#include "analysis/options/multicast.h"
#include "analysis/options/router.h"
#include "analysis/options/traffic.h"
#include "analysis/plots/plots.h"
#include "analysis/reports/multicast.h"
#include "analysis/reports/routing.h"
#include "analysis/reports/simulation.h"
#include "analysis/request/destination.h"
#include "simulator/measurement/knee.h"

#include <inttypes.h>
#include <math.h>

#define FIGURE_GROUP "simulate"

enum {
    MOST_VARIANTS = 256 /* of one network */
};

static const struct option list_options[] = {
    {"channels", WEFT_OPTION_TEXT, "FILE", "Write every channel's use, as CSV"},
    {"packets", WEFT_OPTION_TEXT, "FILE",
     "Write when each packet was created and delivered, as CSV"},
    {0},
};

/* All that one call simulates. */
typedef struct simulate_job {
    simulation_choices chosen;
    int network_count;
    weft_network **networks;
    weft_table **tables;
    scenario *scenarios;
    size_t variant_count;
    variant *variants;
    FILE *channels, *packets; /* each NULL unless it was asked for */
    GString *network_cell;    /* of the variant in hand, with its comma */
} simulate_job;

static void simulate_job_clear(simulate_job *job)
{
    for (size_t i = 0; i < job->variant_count; i++)
        variant_clear(&job->variants[i]);
    for (int i = 0; i < job->network_count; i++) {
        scenario_clear(&job->scenarios[i]);
        weft_table_destroy(job->tables[i]);
        weft_network_destroy(job->networks[i]);
    }
    g_free(job->variants);
    g_free(job->scenarios);
    g_free(job->tables);
    g_free(job->networks);
    simulation_choices_clear(&job->chosen);
}

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(simulate_job, simulate_job_clear)

/* A refusal says which network it is of, and has its `points` all the same. With `evidence` it also
 * shows the verdicts of the routing and the plan. */
static weft_status explain_refusal(weft_request *call, const scenario *scene, bool evidence,
                                   weft_status status)
{
    if (status != WEFT_INFEASIBLE)
        return status;
    report_clear(call->report);
    report_network_name(call->report, scene->network);
    report_load_points(call->report, NULL);
    if (!evidence)
        return status;
    /* If this fails, the lost routes are listed without their cause. */
    g_autoptr(weft_distances) distances = NULL;
    if (weft_table_verdict(scene->table)->unreachable)
        weft_measure_distances(scene->network, &(weft_distance_options){&call->context}, &distances,
                               NULL);
    report_routing_section(call->report, scene, distances);
    if (scene->plan)
        report_multicast_section(call->report, scene->plan);
    return status;
}

/* All are opened first, so that a mistake in the last does not wait for work on the others. */
static weft_status open_scenarios(weft_request *call, simulate_job *job, weft_error *error)
{
    job->network_count = call->argument_count;
    job->networks = g_new0(weft_network *, job->network_count);
    job->tables = g_new0(weft_table *, job->network_count);
    job->scenarios = g_new0(scenario, job->network_count);
    for (int i = 0; i < job->network_count; i++) {
        TRY(open_simulated_network(call, i, &job->networks[i], error));
        job->scenarios[i].network = job->networks[i];
        TRY(scenario_open_traffic(call, &job->scenarios[i], error));
    }
    for (int i = 0; i < job->network_count; i++) {
        scenario *scene = &job->scenarios[i];
        TRY(explain_refusal(call, scene, false,
                            open_table(call, scene->network, &job->tables[i], error)));
        scene->table = job->tables[i];
        TRY(explain_refusal(call, scene, false, scenario_plan_multicasts(call, scene, error)));
    }
    return WEFT_OK;
}

static weft_status list_variants(const weft_request *call, simulate_job *job, weft_error *error)
{
    size_t each = job->chosen.variant_count;
    if (each > MOST_VARIANTS)
        return weft_fail(error, WEFT_LIMIT,
                         "--router and --link-gbps make more than %d combinations" REMEDY
                         "weft sweep runs larger plans",
                         MOST_VARIANTS);
    if (each > 1 && options_given(call, list_options))
        return weft_fail(error, WEFT_INVALID,
                         "--channels and --packets take one router and one link rate");
    job->variant_count = job->network_count * each;
    job->variants = g_new0(variant, job->variant_count);
    for (size_t i = 0; i < job->variant_count; i++)
        TRY(variant_init(call, &job->chosen, &job->scenarios[i / each], i % each, &job->variants[i],
                         error));
    return WEFT_OK;
}

/* Raises `fastest_gbps` to the fastest channel of any. */
static weft_status create_simulators(weft_request *call, const simulate_job *job,
                                     const weft_context *context, double *fastest_gbps,
                                     weft_error *error)
{
    double shared_gbps = *fastest_gbps;
    for (variant *run = job->variants; run < job->variants + job->variant_count; run++) {
        run->routers.fastest_gbps = shared_gbps;
        weft_router_options routers = run->routers;
        routers.context = context;
        g_clear_pointer(&run->simulator, weft_simulator_destroy);
        TRY(explain_refusal(
            call, run->scenario, true,
            weft_simulator_create(run->scenario->table, &routers, &run->simulator, error)));
        *fastest_gbps = MAX(*fastest_gbps, weft_simulator_get_setup(run->simulator)->fastest_gbps);
    }
    return WEFT_OK;
}

static weft_status open_lists(weft_request *call, simulate_job *job, weft_error *error)
{
    const char *channels = option_text(call, "channels"), *packets = option_text(call, "packets");
    const char *report = option_text(call, "output");
    if ((channels && (!g_strcmp0(channels, packets) || !g_strcmp0(channels, report))) ||
        (packets && !g_strcmp0(packets, report)))
        return weft_fail(error, WEFT_INVALID,
                         "--channels, --packets and -o each need a file of their own");
    if (report_is_for_programs(call) && is_standard_output(report) &&
        ((channels && is_standard_output(channels)) || (packets && is_standard_output(packets))))
        return weft_fail(error, WEFT_INVALID,
                         "%s and a list would both print" REMEDY "give the list a file",
                         option_flag(call, "json") ? "--json" : "--report");
    if (packets && job->chosen.options.find_saturation && !job->chosen.loads->len)
        return weft_fail(error, WEFT_INVALID,
                         "--packets leaves out the runs of a search" REMEDY "give --load too");
    if (channels) {
        TRY(weft_output_open(call->output, channels, &job->channels, error));
        fputs("network,offered,from,from_port,to,to_port,gbps,flits,use\n", job->channels);
    }
    if (packets) {
        TRY(weft_output_open(call->output, packets, &job->packets, error));
        fprintf(job->packets,
                "network,offered,message,source,destination,flits,hops,created,delivered%s\n",
                option_text(call, "protocol") ? ",kind" : "");
    }
    return WEFT_OK;
}

static void write_packet(void *data, const weft_delivery *packet)
{
    const simulate_job *job = data;
    if (isnan(packet->load))
        fprintf(job->packets, "%s,%u,", job->network_cell->str, packet->message);
    else
        fprintf(job->packets, "%s%.15g,,", job->network_cell->str, packet->load);
    fprintf(job->packets, "%u,%u,%u,%u,%" PRIu64 ",%" PRIu64 "%s\n", packet->source,
            packet->destination, packet->flits, packet->hops, packet->created, packet->delivered,
            !weft_table_protocol(job->tables[0]) ? ""
            : packet->is_reply                   ? ",reply"
                                                 : ",request");
}

static void write_channels(const simulate_job *job, const variant *run,
                           const weft_load_point *point)
{
    const weft_network *network = run->scenario->network;
    g_autoptr(GString) row = g_string_new(NULL);
    for (uint32_t c = 0; c < network->channel_count; c++) {
        const struct channel *channel = &network->channels[c];
        g_string_printf(row, "%s%.15g,", job->network_cell->str, point->offered);
        csv_append_cell(row, weft_vertex_name(network, channel->from), ',');
        g_string_append_printf(row, "%u,", channel->from_port);
        csv_append_cell(row, weft_vertex_name(network, channel->to), ',');
        fprintf(job->channels, "%s%u,%.15g,%" PRIu64 ",%.6g\n", row->str, channel->to_port,
                weft_simulator_channel_gbps(run->simulator, c), point->channel_flits[c],
                point->channel_use[c]);
    }
}

static weft_status simulate(weft_request *call, simulate_job *job, variant *run,
                            weft_report *section, weft_error *error)
{
    g_autoptr(GString) name = job->network_cell = g_string_new(NULL);
    csv_append_cell(name, weft_network_name(run->scenario->network), ',');
    run->options.deliver = job->packets ? write_packet : NULL;
    run->options.data = job;
    TRY(explain_refusal(call, run->scenario, true, variant_simulate(call, run, error)));
    if (option_text(call, "plot") && !run->options.load_count && !run->options.find_saturation &&
        !run->options.multicast && !run->simulation->is_trace)
        TRY(simulation_approach_knee(run->simulator, &run->options, run->simulation, error));
    TRY(report_simulation(section, run, error));
    if (job->chosen.link_gbps_count > 1)
        REPORT_NUMBER(section, run->routers.link_gbps, "networks[].link_gbps", NULL,
                      "Which of several bandwidths it has", "Gb/s");
    for (size_t i = 0; i < run->simulation->point_count; i++) {
        if (job->channels)
            write_channels(job, run, run->simulation->points[i]);
        call->answer_is_no |= run->simulation->points[i]->status == WEFT_DEADLOCK;
    }
    g_clear_pointer(&run->simulation, weft_simulation_destroy);
    return WEFT_OK;
}

static weft_status run_simulate(weft_request *call, weft_error *error)
{
    call->report_to_output = true;
    g_auto(simulate_job) job = {0};
    TRY(read_simulation_choices(call, &job.chosen, error));
    TRY(plot_check(call, error));
    TRY(open_scenarios(call, &job, error));
    TRY(list_variants(call, &job, error));

    /* A load means the same in every variant only if all take their defaults from the fastest
     * channel of any, which a first pass finds. */
    weft_context quiet = context_aside(&call->context);
    double fastest_gbps = 0;
    weft_report *several = NULL;
    if (job.variant_count > 1) {
        TRY(create_simulators(call, &job, &quiet, &fastest_gbps, error));
        several = REPORT_LIST(call->report, "networks", "",
                              "With several networks, routers or bandwidths, in place of all other "
                              "keys: a result for each combination. Networks change slowest, and "
                              "bandwidths fastest",
                              .unrolled = true);
    }
    TRY(create_simulators(call, &job, &call->context, &fastest_gbps, error));
    TRY(open_lists(call, &job, error));
    for (size_t i = 0; i < job.variant_count; i++)
        TRY(simulate(call, &job, &job.variants[i], several ? report_row(several) : call->report,
                     error));
    return plot_write(call, call->report, error);
}

const struct command simulate_command = {
    .name = "simulate",
    .arguments = "NET...",
    .least_arguments = 1,
    .most_arguments = G_MAXINT,
    .summary = "Measure latency and throughput under load, flit by flit",
    .example = "'mesh(8, 8)' --load 0.1,0.2,0.3",
    .result = "[network]",
    .options = {load_options,
                search_options,
                list_options,
                router_options,
                vc_options,
                delay_options,
                pipeline_options,
                allocator_options,
                link_options,
                group_options,
                multicast_traffic_options,
                scheme_options,
                multicast_cost_options,
                engine_options,
                detour_options,
                protocol_options,
                exchange_options,
                table_options,
                plot_options,
                network_options},
    .run = run_simulate,
};
