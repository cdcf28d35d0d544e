#include "analysis/options/workload.h"

#include "analysis/plots/plots.h"
#include "base/lookup.h"
#include "formats/workloads/open.h"
#include "routing/table.h"

enum {
    DEFAULT_SEEDS = 8
};

weft_info multipath_info(size_t index)
{
    static const weft_info infos[] = {
        [MULTIPATH_TABLE] = {"table", "The proven tables"},
        [MULTIPATH_ECMP] = {"ecmp", "One shortest path for each flow, by a hash of --seed"},
        [MULTIPATH_SPRAY] = {"spray", "All shortest paths evenly"},
    };
    return index < G_N_ELEMENTS(infos) ? infos[index] : (weft_info){0};
}

const struct option job_options[] = {
    {"job", WEFT_OPTION_LIST, "JOB", "Time this job, as 'weft workload' does; repeat it for more"},
    {0},
};

const struct option workload_options[] = {
    {"placement", WEFT_OPTION_TEXT, "HOW",
     "The jobs' endpoints: consecutive (default), random, or a file that lists them"},
    {"multipath", WEFT_OPTION_TEXT, "NAME", "The paths that messages take (default: table)",
     .choices = multipath_info},
    {"overhead", WEFT_OPTION_TEXT, "TIME",
     "Software's time for each message, as 2us (default: the technology's)", 0, 1e12,
     .dimension = DIMENSION_TIME, .example = "2us"},
    {"serial-compute", WEFT_OPTION_FLAG, NULL,
     "Run a trace's computations on each rank in turn, as ASTRA-sim does"},
    {"seeds", WEFT_OPTION_INTEGER, "N", "Under ECMP, try this many hashes (default 8)", 1, 10000},
    {0},
};

static weft_status check_paths(const weft_request *call, enum multipath multipath,
                               weft_error *error)
{
    if (option_integer(call, "seeds", 0) && multipath != MULTIPATH_ECMP)
        return weft_fail(error, WEFT_INVALID, "--seeds needs --multipath ecmp");
    /* A command that takes --job has other uses for a table. */
    if (multipath == MULTIPATH_TABLE || command_takes(call->command, job_options))
        return WEFT_OK;
    const struct option *groups[] = {engine_options, table_options, budget_options};
    for (size_t i = 0; i < G_N_ELEMENTS(groups); i++) {
        if (options_given(call, groups[i]))
            return weft_fail(error, WEFT_INVALID,
                             "--multipath %s follows no tables" REMEDY "leave out --%s",
                             multipath_info(multipath).name, options_given(call, groups[i]));
    }
    return WEFT_OK;
}

weft_status read_timing_options(const weft_request *call, struct timing_options *options,
                                weft_error *error)
{
    const char *given = options_given(call, workload_options);
    if (given && command_takes(call->command, job_options) && !option_list(call, "job"))
        return weft_fail(error, WEFT_INVALID, "--%s needs --job", given);
    size_t multipath = MULTIPATH_TABLE;
    if (option_text(call, "multipath"))
        TRY(info_find(multipath_info, "multipath", option_text(call, "multipath"), &multipath,
                      error));
    *options = (struct timing_options){
        .run = {&call->context, multipath, call->context.seed,
                option_real(call, "overhead", -1) / 1e9,
                .serial_compute = option_flag(call, "serial-compute")},
        .seeds = option_integer(call, "seeds", DEFAULT_SEEDS),
        .effort = option_real(call, "effort", 1),
        .sizes = option_flag(call, "sizes") || plot_may_show(call, "sizes"),
    };
    return check_paths(call, multipath, error);
}

weft_status open_jobs(const weft_request *call, const weft_network *network,
                      const char *const *words, workload_timing *timing, weft_error *error)
{
    timing->network = network;
    TRY(read_timing_options(call, &timing->options, error));
    return jobs_open(network, words, option_text(call, "placement"), &call->context, &timing->jobs,
                     error);
}

/* A search's designs have spare endpoints, which must not make their jobs larger. */
weft_status open_compared_jobs(const weft_request *call, const weft_network *network,
                               workload_timing *timing, weft_error *error)
{
    timing->network = network;
    TRY(read_timing_options(call, &timing->options, error));
    return jobs_open_to_compare(network, option_list(call, "job"), option_text(call, "placement"),
                                option_integer(call, "endpoints", SIZE_MAX), &call->context,
                                &timing->jobs, error);
}

weft_status check_given_jobs(const weft_request *call, const weft_network *const *networks,
                             size_t count, weft_error *error)
{
    TRY(read_timing_options(call, &(struct timing_options){0}, error));
    weft_request quiet = *call;
    quiet.context.warn = NULL;
    for (size_t i = 0; option_list(call, "job") && i < count; i++) {
        g_auto(workload_timing) timing = {0};
        weft_status status = open_compared_jobs(&quiet, networks[i], &timing, error);
        if (status != WEFT_INFEASIBLE)
            TRY(status);
    }
    return WEFT_OK;
}

weft_status time_jobs(const weft_request *call, const weft_table *table, workload_timing *timing,
                      weft_error *error)
{
    if (timing->options.run.multipath != MULTIPATH_TABLE)
        return workload_time(timing, error);
    /* A pair with no route matters only if a job uses it, and the run then names it. */
    weft_proof proof = weft_table_verdict(table)->deadlock_free;
    if (proof != WEFT_PROVEN && !option_flag(call, "unsafe"))
        return weft_fail(error, WEFT_INFEASIBLE,
                         "%s" REMEDY
                         "'weft route' says why, and 'weft workload --unsafe' runs all the same",
                         proof == WEFT_REFUTED ? "the routing can deadlock"
                                               : "the routing is not proven free of deadlock");
    timing->table = table;
    timing->network = table->network;
    return workload_time(timing, error);
}
