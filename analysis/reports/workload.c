/* What all the jobs of a run share. */
#include "analysis/reports/workload.h"

#include "analysis/options/workload.h"
#include "analysis/reports/loads.h"
#include "analysis/reports/routing.h"
#include "base/search.h"
#include "report/numbers.h"

#define FIGURE_GROUP "spread"

static int compare_seconds(const void *left, const void *right)
{
    return THREE_WAY(*(const double *)left, *(const double *)right);
}

void report_spread(weft_report *section, const double *seconds, unsigned count)
{
    if (!seconds) {
        report_undefined(section);
        return;
    }
    g_autofree double *sorted = g_memdup2(seconds, count * sizeof *seconds);
    qsort(sorted, count, sizeof *sorted, compare_seconds);
    double median = (sorted[(count - 1) / 2] + sorted[count / 2]) / 2;
    REPORT_NUMBER(section, count, "seeds", NULL,
                  "How many hashes were tried: `--seed` and those after it. Faults and placement "
                  "stay the same");
    REPORT_NUMBER(section, sorted[0], "least_seconds", NULL, "The shortest time", "s");
    REPORT_NUMBER(section, median, "median_seconds", NULL, "The median", "s");
    REPORT_NUMBER(section, sorted[count - 1], "most_seconds", NULL, "The longest", "s");
    weft_report *all = REPORT_LIST(section, "seconds", NULL, "The time under each seed", "s");
    for (unsigned i = 0; i < count; i++)
        report_number(all, NULL, seconds[i]);
    report_say(section, "%s to %s, with a median of %s, over %s", AMOUNT(sorted[0], "s"),
               AMOUNT(sorted[count - 1], "s"), AMOUNT(median, "s"), AMOUNT(count, "seed(s)"));
    section->hidden = count == 1;
}

#undef FIGURE_GROUP
#define FIGURE_GROUP "timed jobs"

static void report_deadlock(weft_report *section, const workload_timing *timing)
{
    static const char *const words[] = {
        [WEFT_UNPROVEN] = "not known: there are too many paths to check",
        [WEFT_PROVEN] = "yes, for these jobs' paths, even in a lossless fabric with one VC",
        [WEFT_REFUTED] = "NO: these paths could deadlock a lossless fabric with one VC",
    };
    const workload_result *result = timing->result;
    weft_proof proof =
        timing->table ? weft_table_verdict(timing->table)->deadlock_free : result->deadlock_free;
    weft_report *verdict = REPORT_VERDICT(
        section, proof, "deadlock_free", "deadlock-free",
        "Of the tables. Under ECMP or spraying, of the paths that these jobs took with this seed, "
        "in a lossless fabric with one VC. Null if that is not known",
        .detail = true);
    verdict->hidden = timing->table;
    if (!timing->table)
        report_say(verdict, "%s", words[proof]);
}

static void report_paths(weft_report *section, const workload_timing *timing)
{
    weft_info paths = multipath_info(timing->options.run.multipath);
    weft_report *name =
        REPORT_TEXT(section, paths.name, "multipath", "Paths", "As for --multipath");
    report_remark(name, ": %c%s", g_ascii_tolower(*paths.summary), paths.summary + 1)->hidden =
        timing->table;
    weft_report *routing =
        REPORT_SECTION(section, "routing", "",
                       "The `engine`, `safe` and `more_vcs` of the [routing]; null without tables");
    if (timing->table)
        report_routing_briefly(routing, timing->table);
    else
        report_undefined(routing)->hidden = true;
    report_deadlock(section, timing);
    REPORT_NUMBER(section, timing->result->overhead_seconds, "overhead_seconds", "Overhead",
                  "Software's time", "s a message");
}

static void report_waits(weft_report *section, const workload_timing *timing)
{
    weft_report *cycle = REPORT_LIST(
        section, "cycle", "Channels that could each wait for the next, and the last for the first",
        "Under ECMP or spraying, any counter-example. Each is a [channel]", .quiet = true,
        .most = 16);
    for (uint32_t i = 0; !timing->table && i < timing->result->cycle_length; i++)
        report_channel(report_row(cycle), timing->network, timing->result->cycle[i]);
}

weft_status report_workload(weft_report *section, const workload_timing *timing, weft_error *error)
{
    const workload_result *result = timing->result;
    bool several = timing->jobs.count > 1;
    report_paths(section, timing);
    weft_report *total = REPORT_NUMBER(section, result->seconds, "seconds", "All jobs end",
                                       "When the last job ends", "s", 4, .headline = true,
                                       .better = LESS_IS_BETTER, .row = "Time of the jobs");
    total->standing = result->estimate ? WEFT_STANDING_ESTIMATE : WEFT_STANDING_PLAIN;
    total->hidden = !several;
    weft_report *spread =
        REPORT_SECTION(section, "spread", "other hashes", "Under ECMP, its [spread]; else null",
                       .detail = true, .quiet = true);
    report_spread(spread, timing->seed_seconds, timing->options.seeds);
    spread->hidden |= !several;
    weft_report *jobs = REPORT_LIST(section, "jobs", "", "Each [job], in order", .unrolled = true);
    for (size_t j = 0; j < timing->jobs.count; j++)
        report_job(report_row(jobs), timing, j);

    g_autofree double *uses = channel_uses(timing);
    weft_report *heading =
        REPORT_TEXT(section, "mean use, until the last job ends", NULL, "Channels", .apart = true);
    TRY(report_busiest(section, timing->network,
                       &(struct channel_use){uses, .bytes = result->channel_bytes,
                                             .peaks = result->channel_peaks, .shown = true},
                       error));
    heading->hidden = !weft_report_find(section, "busiest_channels.0");
    REPORT_TEXT(section, result->estimate, "estimate", "Estimated",
                "Why the times are not exact even in the model, or null", .quiet = true);
    REPORT_TEXT(section, result->untried, "untried", "Not tried",
                "Algorithms that were too large to try for the fastest, or null", .quiet = true);
    REPORT_TEXT(section, "congestion control, queues and packet headers, so real jobs take longer",
                "leaves_out", "Leaves out", "What a model of fluid flows does not have");
    report_waits(section, timing);
    return WEFT_OK;
}
