/* weft workload: runs jobs together on a network, and times them. */
#include "analysis/options/workload.h"
#include "analysis/commands/commands.h"
#include "analysis/plots/plots.h"
#include "analysis/reports/workload.h"
#include "analysis/request/destination.h"
#include "base/c_locale.h"
#include "formats/csv/csv.h"

static const struct option own_options[] = {
    {"flows", WEFT_OPTION_TEXT, "FILE",
     "Write when each flow or other task starts and ends, as CSV"},
    {"sizes", WEFT_OPTION_FLAG, NULL, "Also time each collective alone, from 1 kB to 1 GB or more"},
    {"effort", WEFT_OPTION_REAL, "X",
     "Time other algorithms and paths on jobs X times as large; 0 for none", 0, 1e6},
    {"unsafe", WEFT_OPTION_FLAG, NULL, "Run even on tables that are not proven free of deadlock"},
    {0},
};

static weft_status open_flows(weft_request *call, FILE **stream, weft_error *error)
{
    const char *path = option_text(call, "flows"), *report = option_text(call, "output");
    if (!path)
        return WEFT_OK;
    if (!g_strcmp0(path, report))
        return weft_fail(error, WEFT_INVALID, "--flows and -o each need a file of their own");
    if (report_is_for_programs(call) && is_standard_output(report) && is_standard_output(path))
        return weft_fail(error, WEFT_INVALID,
                         "%s and --flows would both print" REMEDY "give --flows a file",
                         option_flag(call, "json") ? "--json" : "--report");
    return weft_output_open(call->output, path, stream, error);
}

/* A task that only joins others has no row. Several jobs may use the same ids, so they get a
 * further column. */
static void write_flows(const workload_timing *timing, FILE *stream)
{
    USE_C_LOCALE;
    bool several = timing->jobs.count > 1;
    fputs(several ? "id,start_ns,end_ns,job\n" : "id,start_ns,end_ns\n", stream);
    for (size_t j = 0; j < timing->jobs.count; j++) {
        const struct job *job = &timing->jobs.items[j];
        const struct job_times *times = &timing->result->jobs[j];
        for (uint32_t t = 0; t < job->task_count; t++) {
            const struct task *task = &job->tasks[t];
            if (job->ids ? !job->ids[t] : task->kind == TASK_COMPUTE && task->seconds == 0)
                continue;
            if (job->ids)
                csv_write_text(stream, job->ids[t]);
            else
                fprintf(stream, "%s-%u", task_activity(task), t);
            fprintf(stream, ",%.15g,%.15g", 1e9 * times->starts[t], 1e9 * times->ends[t]);
            if (several)
                fprintf(stream, ",%zu", j);
            fputc('\n', stream);
        }
    }
}

static weft_status run(weft_request *call, weft_error *error)
{
    g_autoptr(weft_network) network = NULL;
    g_autoptr(weft_table) table = NULL;
    g_auto(workload_timing) timing = {0};
    FILE *flows = NULL;
    call->report_to_output = true;
    TRY(plot_check(call, error));
    TRY(open_flows(call, &flows, error));
    TRY(open_network(call, 0, &network, error));
    TRY(open_jobs(call, network, (const char *const *)call->arguments + 1, &timing, error));
    report_network_name(call->report, network);
    report_technology(call->report, network->technology);
    report_failed_endpoints(call->report, network);
    if (timing.options.run.multipath == MULTIPATH_TABLE)
        TRY(open_table(call, network, &table, error));
    TRY(time_jobs(call, table, &timing, error));
    TRY(report_workload(call->report, &timing, error));
    if (plot_may_show(call, "timeline"))
        report_timeline(call->report, &timing);
    if (flows)
        write_flows(&timing, flows);
    return plot_write(call, call->report, error);
}

const struct command workload_command = {
    .name = "workload",
    .arguments = "NET JOB...",
    .least_arguments = 2,
    .most_arguments = G_MAXINT,
    .summary = "Time collectives, training steps and traces on a network",
    .example = "'gpu_cluster(4)' 'allreduce(1 GB)'",
    .result = "[network] and [timed jobs]",
    .options = {workload_options, own_options, plot_options, budget_options, engine_options,
                table_options, bandwidth_options, network_options},
    .run = run,
};
