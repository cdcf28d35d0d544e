/* One job's time, and what explains it. */
#include "analysis/reports/workload.h"
#include "report/numbers.h"

#include <math.h>

#define FIGURE_GROUP "job"

static weft_report *say_time(weft_report *part)
{
    return isnan(part->number) ? part : report_say(part, "%s", AMOUNT(part->number, "s"));
}

static void report_cut(weft_report *section, const weft_network *network,
                       const struct bound_cut *cut, bool forces)
{
    weft_report *part = REPORT_SECTION(
        section, "cut", "cut",
        "A set of vertices whose border forces the least time or, if a chain of tasks does that, "
        "the time of the chain's longest transfer. Null if there is none",
        .detail = true, .quiet = true);
    if (!cut->channels) {
        report_undefined(part);
        return;
    }
    REPORT_TEXT(part, cut->inward ? "in" : "out", "cut.direction", NULL, "`in` or `out`");
    REPORT_NUMBER(part, cut->ranks, "cut.ranks", NULL, "The ranks inside it");
    weft_report *named = REPORT_LIST(part, "cut.endpoints", NULL, "The first few of those");
    for (uint32_t i = 0; i < MIN(cut->ranks, CUT_NAMES); i++)
        report_text(named, NULL, weft_vertex_name(network, cut->named[i]));
    REPORT_NUMBER(part, cut->channels, "cut.channels", NULL, "Those that cross it that way");
    REPORT_NUMBER(part, cut->gbps, "cut.gbps", NULL, "Their bandwidth", "Gb/s");
    REPORT_NUMBER(part, cut->bytes, "cut.bytes", NULL, "The data that must cross", "B");
    g_autoptr(GString) inside = g_string_new(cut->ranks ? weft_report_text(named, "0") : "no rank");
    if (cut->ranks > 1)
        g_string_append_printf(inside, " and %s", AMOUNT(cut->ranks - 1, "more rank(s)"));
    report_say(part, "%s%s must %s %s, over %s with %s", forces ? "" : "as a part of that, ",
               AMOUNT(cut->bytes, "B"), cut->inward ? "reach" : "leave", inside->str,
               AMOUNT(cut->channels, "channel(s)"), AMOUNT(cut->gbps, "Gb/s"));
}

static void report_bound(weft_report *section, const weft_network *network,
                         const struct time_bound *bound)
{
    static const char *const reasons[] = {[BOUND_CUT] = "cut", [BOUND_CHAIN] = "chain"};
    bool known = bound->reason != BOUND_NONE;
    weft_report *least = REPORT_NUMBER(
        section, known ? bound->seconds : NAN, "bound_seconds", "Least time",
        "A proven lower bound under any schedule and routing, even where switches copy and add "
        "data. Null if nothing forces any time",
        "s", 4, WEFT_STANDING_AT_LEAST, .quiet = true, .headline = true);
    report_remark(least, ", under any algorithm and routing");
    REPORT_TEXT(section, reasons[bound->reason], "bound_reason", NULL,
                "`cut`, or a `chain` of tasks that wait for each other");
    if (bound->reason == BOUND_CHAIN)
        report_evidence(section, "chain", "some tasks must follow one another, and take that long");
    report_cut(section, network, &bound->cut, bound->reason == BOUND_CUT);
    REPORT_FLAG(section, bound->tightest, "tightest_cut", NULL,
                "Whether it is proven that no cut gives more");
    weft_report *summed =
        REPORT_NUMBER(section, known ? bound->endpoint_sum_seconds : NAN,
                      "endpoint_sum_bound_seconds", "if ranks add",
                      "The bound where only ranks add data, as in every algorithm but `in-network`",
                      "s", 4, WEFT_STANDING_AT_LEAST, .detail = true);
    report_remark(summed, ", since switches then only carry the data")->hidden =
        !(bound->endpoint_sum_seconds > bound->seconds * 1.001);
}

static void append_factor(GString *text, double factor, const char *cause)
{
    if (factor >= 1.005)
        g_string_append_printf(text, "%s%s× for %s", text->len ? ", " : "",
                               amount_fixed(factor, 2).value, cause);
}

static void report_limit(weft_report *section, const workload_timing *timing, size_t index)
{
    const struct job_findings *found = &timing->findings[index];
    REPORT_INFO(section, likely_limit(timing, index), "limit", "Likely limit",
                "`network` if no factor is above 1.1; `computation` if that takes nearly all the "
                "time; `delay` if there is no bound. Else the greatest factor: `sharing`, "
                "`routing`, or the `algorithm` or `schedule`. It is `unknown` if the last of those "
                "was not told from the routing");
    weft_report *factors = REPORT_SECTION(
        section, "factors", "over the least",
        "The time is their product with the higher bound that holds for the algorithm",
        .detail = true);
    REPORT_NUMBER(factors, found->factors.sharing, "factors.sharing", NULL, "The slowdown");
    REPORT_NUMBER(
        factors, found->factors.routing, "factors.routing", NULL,
        "An estimate: the time alone over the time with spraying. For a lone job of plain "
        "messages, the time that the busiest channel needs over the bound. Null if it "
        "was not measured");
    REPORT_NUMBER(factors, found->factors.schedule, "factors.schedule", NULL,
                  "The rest: the algorithm, delays, and any slack in the bound");
    const char *rest = timing->result->jobs[index].algorithm ? "the algorithm" : "the schedule";
    g_autoptr(GString) text = g_string_new(NULL);
    g_autofree char *both = g_strconcat(rest, " and routing", NULL);
    append_factor(text, found->factors.schedule, isnan(found->factors.routing) ? both : rest);
    append_factor(text, found->factors.routing, "the routing");
    append_factor(text, found->factors.sharing, "the other jobs");
    report_say(factors, "%s", text->str)->hidden = !text->len;
    REPORT_NUMBER(section, found->sprayed_seconds, "sprayed_seconds", "if sprayed",
                  "An estimate of its time alone under `--multipath spray`, or null. A single "
                  "collective keeps its algorithm",
                  "s", 4, .detail = true, .quiet = true);
    if (found->too_large && (sole_collective(&timing->jobs.items[index]) ||
                             g_str_equal(likely_limit(timing, index).name, "unknown")))
        report_evidence(section, "", "--effort %.0f also times it by other %s",
                        ceil(effort_for_alternatives(timing, &timing->jobs.items[index])),
                        sole_collective(&timing->jobs.items[index]) ? "algorithms" : "paths");
}

/* As nccl-tests defines it. */
static double bus_factor(enum collective_operation operation, double ranks)
{
    if (operation == BROADCAST || operation == REDUCE)
        return 1;
    return (operation == ALLREDUCE ? 2 : 1) * (ranks - 1) / ranks;
}

static void report_bandwidths(weft_report *section, const struct job *job, double seconds)
{
    const struct task *task = sole_collective(job);
    double gbps = task && task->bytes > 0 ? 8e-9 * task->bytes * task->repeats / seconds : NAN;
    double bus = task ? gbps * bus_factor(task->operation, job->ranks) : NAN;
    REPORT_NUMBER(section, task ? task->bytes : NAN, "bytes", NULL,
                  "Of a single collective, as are the next two: its size", "B");
    report_remark(REPORT_NUMBER(section, gbps, "algorithm_gbps", "algorithm bandwidth",
                                "Its size over its time", "Gb/s", 4, .detail = true, .quiet = true),
                  ", or %s", AMOUNT(gbps / 8, "GB/s"));
    report_remark(REPORT_NUMBER(section, bus, "bus_gbps", "bus bandwidth",
                                "That times 2(n − 1)/n for an allreduce, 1 for a broadcast, and "
                                "(n − 1)/n for the others",
                                "Gb/s", 4, .detail = true, .quiet = true),
                  ", or %s", AMOUNT(bus / 8, "GB/s"));
}

static void report_exposed(weft_report *section, const struct job *job,
                           const struct job_times *times)
{
    bool shown = job->sizes || times->compute_seconds > 0;
    REPORT_NUMBER(section, times->compute_seconds, "compute_seconds", "computation",
                  "On the critical path. With the next two, it adds up to `seconds`", "s", 4,
                  .detail = true)
        ->hidden = !shown;
    REPORT_NUMBER(section, times->idle_seconds, "idle_seconds", "idle",
                  "The wait for the start time of the path's first task", "s", 4, .detail = true,
                  .quiet = true);
    weft_report *exposed = REPORT_SECTION(section, "exposed_seconds", "",
                                          "The communication on that path, which nothing hides");
    exposed->hidden = !shown;
    for (int kind = 0; kind < PARALLELISMS; kind++) {
        const char *name = task_activity(&(struct task){TASK_MESSAGE, .parallelism = kind});
        g_autofree char *label = g_strconcat("exposed ", name, NULL);
        double seconds = times->exposed_seconds[kind];
        weft_report *part =
            REPORT_NUMBER(exposed, seconds, "exposed_seconds.KIND", NULL,
                          "`tensor`, `pipeline`, `data` and `expert` parallelism, and `other`", "s",
                          4, .detail = true, .quiet = true);
        report_name(part, kind == PARALLEL_NONE ? "other" : name, label);
        if (seconds > 0)
            report_remark(part, ", %.1f%%", 100 * seconds / times->seconds);
    }
}

static int compare_times(const void *left, const void *right)
{
    double a = fmin(weft_report_number(*(weft_report *const *)left, "seconds"), INFINITY);
    double b = fmin(weft_report_number(*(weft_report *const *)right, "seconds"), INFINITY);
    return (a > b) - (a < b);
}

static void report_algorithms(weft_report *list, const struct algorithm_time *times)
{
    for (const struct algorithm_time *time = times; time && time->algorithm; time++) {
        weft_report *row = report_row(list);
        REPORT_TEXT(row, time->algorithm, "algorithms[].algorithm", "Algorithm", "Its name");
        say_time(REPORT_NUMBER(row, time->seconds, "algorithms[].seconds", "Time",
                               "Null if it was left out"));
        REPORT_TEXT(row, time->left_out, "algorithms[].left_out", NULL, "Why, or null");
    }
    g_ptr_array_sort(list->parts, compare_times);
}

/* People get a line in place of a table, to keep the result on one screen. */
static void show_algorithms(weft_report *section, const weft_report *list)
{
    g_autoptr(GString) text = g_string_new(NULL);
    size_t count = 0;
    FOR_EACH_PART (row, list) {
        if (weft_report_text(row, "left_out"))
            continue;
        g_string_append_printf(text, "%s%s %s",
                               !count      ? ""
                               : count % 3 ? ", "
                                           : ",\n",
                               weft_report_text(row, "algorithm"),
                               AMOUNT(weft_report_number(row, "seconds"), "s"));
        count++;
    }
    if (count)
        report_note(section, "Each algorithm", "%s", text->str);
}

static void report_sizes(weft_report *section, const struct job_findings *found)
{
    weft_report *list = REPORT_LIST(section, "sizes", "Alone, at other sizes",
                                    "Only with `--sizes` or its plot: a single collective alone");
    for (const struct size_time *size = found->sizes; size < found->sizes + found->size_count;
         size++) {
        weft_report *row = report_row(list);
        report_say(REPORT_NUMBER(row, size->bytes, "sizes[].bytes", "Size", "A power of ten"), "%s",
                   AMOUNT(size->bytes, "B"));
        say_time(REPORT_NUMBER(row, size->own.seconds, "sizes[].seconds", "Time",
                               "By the job's algorithm, or else the fastest at this size"));
        report_say(REPORT_NUMBER(row, size->bound_seconds, "sizes[].bound_seconds", "Least time",
                                 "As for the job"),
                   "%s",
                   amount_of(size->bound_seconds, size->bound_seconds,
                             &(struct figure){.unit = "s"}, WEFT_STANDING_AT_LEAST)
                       .text);
        REPORT_NUMBER(row, size->endpoint_sum_seconds, "sizes[].endpoint_sum_bound_seconds", NULL,
                      "As for the job");
        REPORT_TEXT(row, size->own.algorithm, "sizes[].algorithm", "Algorithm", "Which that was");
        report_algorithms(REPORT_LIST(row, "sizes[].algorithms", NULL, "As for the job"),
                          size->algorithms);
    }
}

void report_job(weft_report *section, const workload_timing *timing, size_t index)
{
    const struct job *job = &timing->jobs.items[index];
    const struct job_times *times = &timing->result->jobs[index];
    const struct job_findings *found = &timing->findings[index];
    REPORT_TEXT(section, job->name, "job", "Job", "As it was given", .apart = true);
    REPORT_NUMBER(section, job->ranks, "ranks", "ranks", "Its endpoints", .detail = true);
    REPORT_TEXT(section, job->sizes, "model", "model",
                "A training step's degrees and sizes, in words; else null", .detail = true,
                .quiet = true);
    report_remark(REPORT_TEXT(section, times->algorithm, "algorithm", "algorithm",
                              "That of its largest collective; null if it has none", .detail = true,
                              .quiet = true),
                  "%s", job->algorithm ? "" : ", the fastest that was tried");
    REPORT_NUMBER(section, times->seconds, "seconds", "Time", "When its last task ends", "s", 4,
                  .headline = true)
        ->standing = timing->result->estimate ? WEFT_STANDING_ESTIMATE : WEFT_STANDING_PLAIN;
    bool alone = timing->jobs.count == 1;
    REPORT_NUMBER(section, times->alone_seconds, "alone_seconds", "alone",
                  "The same without the other jobs, on the same endpoints", "s", 4, .detail = true)
        ->hidden = alone;
    REPORT_NUMBER(section, found->factors.sharing, "slowdown", "slowdown",
                  "`seconds` over `alone_seconds`", .digits = 3, .detail = true)
        ->hidden = alone;
    report_spread(REPORT_SECTION(section, "spread", "other hashes",
                                 "Under ECMP, the [spread] of `seconds`; else null", .detail = true,
                                 .quiet = true),
                  found->seed_seconds, timing->options.seeds);
    report_bandwidths(section, job, times->seconds);
    report_exposed(section, job, times);
    report_bound(section, timing->network, &found->bound);
    report_limit(section, timing, index);
    weft_report *algorithms = REPORT_LIST(
        section, "algorithms", NULL,
        "A single collective's time alone by each algorithm, the fastest first. It is empty if "
        "the job has too many ranks for `--effort`");
    report_algorithms(algorithms, found->algorithms);
    show_algorithms(section, algorithms);
    if (found->sizes)
        report_sizes(section, found);
}
