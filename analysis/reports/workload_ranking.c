/* The same jobs on several networks. */
#include "analysis/options/workload.h"
#include "analysis/reports/workload.h"
#include "base/search.h"
#include "report/numbers.h"

#include <math.h>

#define FIGURE_GROUP "ranking"

static weft_status time_given_jobs(const weft_request *call, weft_report *section,
                                   const weft_network *network, const weft_table *table,
                                   const char *unrouted, weft_error *error)
{
    g_autoptr(weft_table) own = NULL;
    g_auto(workload_timing) timing = {0};
    TRY(open_compared_jobs(call, network, &timing, error));
    if (!table && timing.options.run.multipath == MULTIPATH_TABLE) {
        if (unrouted)
            return weft_fail(error, WEFT_INFEASIBLE, "%s", unrouted);
        TRY(open_table(call, network, &own, error));
    }
    TRY(time_jobs(call, own ? own : table, &timing, error));
    return report_workload(section, &timing, error);
}

weft_status report_given_jobs(const weft_request *call, weft_report *section,
                              const weft_network *network, const weft_table *table,
                              const char *unrouted, weft_error *error)
{
    if (!option_list(call, "job"))
        return WEFT_OK;
    weft_report *workload =
        REPORT_SECTION(section, "workload", NULL,
                       "In each network or design: its [timed jobs], or null if they cannot run");
    weft_error refusal;
    weft_status status = time_given_jobs(call, workload, network, table, unrouted, &refusal);
    if (status == WEFT_OK)
        return WEFT_OK;
    report_undefined(workload);
    if (status != WEFT_INFEASIBLE && status != WEFT_UNSUPPORTED && status != WEFT_LIMIT)
        return error_pass_on(error, &refusal);
    REPORT_TEXT(section, refusal.message, "workload_error", NULL,
                "Only where `workload` is null: the reason, such as too few endpoints");
    return WEFT_OK;
}

static double seconds_of(const weft_report *network)
{
    return fmin(weft_report_number(network, "workload.seconds"), INFINITY);
}

int compare_workload_times(const void *left, const void *right)
{
    return THREE_WAY(seconds_of(*(weft_report *const *)left),
                     seconds_of(*(weft_report *const *)right));
}

/* The job that ends last. */
static const weft_report *last_job(const weft_report *network)
{
    FOR_EACH_PART (job, weft_report_find(network, "workload.jobs")) {
        if (weft_report_number(job, "seconds") == seconds_of(network))
            return job;
    }
    return NULL;
}

static double total_ranks(const weft_report *network)
{
    double ranks = 0;
    FOR_EACH_PART (job, weft_report_find(network, "workload.jobs"))
        ranks += weft_report_number(job, "ranks");
    return ranks;
}

static void report_place(weft_report *row, weft_report *network, double place)
{
    const weft_report *job = last_job(network);
    bool routers_add = !g_strcmp0(weft_report_text(job, "algorithm"), "in-network");
    double bound =
        weft_report_number(job, routers_add ? "bound_seconds" : "endpoint_sum_bound_seconds");
    REPORT_NUMBER(report_find(network, "workload"), place, "workload.rank", NULL,
                  "Its place, from 1. Equal times share one");
    REPORT_NUMBER(row, place, "ranking[].rank", "Place", "The same");
    report_say(REPORT_NUMBER(row, seconds_of(network), "ranking[].seconds", "Time",
                             "When its last job ends"),
               "%s%s", weft_report_text(network, "workload.estimate") ? "about " : "",
               AMOUNT(seconds_of(network), "s"));
    report_note(
        row, "Least time", "%s",
        isnan(bound)
            ? "-"
            : amount_of(bound, bound, &(struct figure){.unit = "s"}, WEFT_STANDING_AT_LEAST).text);
    REPORT_NUMBER(row, total_ranks(network), NULL, "Ranks");
    REPORT_TEXT(row, weft_report_text(job, "algorithm"), NULL, "Algorithm", .quiet = true);
    REPORT_TEXT(row, weft_report_text(job, "limit"), NULL, "Likely limit");
    REPORT_NUMBER(row, weft_report_number(network, "price"), NULL, "Price", .digits = 3,
                  .quiet = true);
    REPORT_TEXT(row, weft_report_text(network, "network"), "ranking[].network", "Network",
                "Its name");
}

void report_workload_ranking(weft_report *report, const weft_report *networks, bool random_faults)
{
    g_autoptr(GPtrArray) sorted = g_ptr_array_new();
    FOR_EACH_PART (network, networks)
        g_ptr_array_add(sorted, (void *)network);
    g_ptr_array_sort(sorted, compare_workload_times);
    weft_report *table =
        REPORT_LIST(report, "ranking", "Ranked by the time of the jobs",
                    "The networks on which they ran, the fastest first", .quiet = true);
    bool same_ranks = true, nodes = false, hosts = false;
    for (guint i = 0, first_equal = 0; i < sorted->len; i++) {
        weft_report *network = sorted->pdata[i];
        if (weft_report_text(network, "workload_error"))
            report_note(report, "Not timed", "%s: %s", weft_report_text(network, "network"),
                        weft_report_text(network, "workload_error"));
        if (isinf(seconds_of(network)))
            continue;
        if (seconds_of(network) > seconds_of(sorted->pdata[first_equal]) * (1 + 1e-9))
            first_equal = i;
        report_place(report_row(table), network, first_equal + 1);
        same_ranks &= total_ranks(network) == total_ranks(sorted->pdata[0]);
        nodes |= weft_report_number(network, "nodes") > 0;
        hosts |= weft_report_number(network, "hosts") > 0;
    }
    if (random_faults && nodes && hosts)
        report_note(
            report, "Unequal faults",
            "--fail-links takes a node's own links too, and never a host's; --fail chooses");
    if (!same_ranks)
        report_note(report, "Unequal jobs",
                    "they fill each network, so their sizes differ; say how many ranks they have");
    if (weft_report_count(table))
        report_note(report, "Times leave out", "%s",
                    weft_report_text(sorted->pdata[0], "workload.leaves_out"));
}
