/* When a few ranks of each job were busy, and with what. */
#include "analysis/reports/workload.h"
#include "base/search.h"

#define FIGURE_GROUP "timed jobs"

enum {
    MOST_LANES = 16,
    FINEST_GAP = 2000, /* a gap below this part of the whole is closed */
};

struct span {
    const char *activity;
    double start, end;
};

static int compare_spans(const void *left, const void *right)
{
    const struct span *a = left, *b = right;
    ORDER_BY(strcmp(a->activity, b->activity), 0);
    return THREE_WAY(a->start, b->start);
}

static void add_span(GArray *spans, const struct job *job, const struct job_times *times,
                     uint32_t task)
{
    struct span span = {task_activity(&job->tasks[task]), times->starts[task], times->ends[task]};
    if (span.end > span.start)
        g_array_append_val(spans, span);
}

/* Spans of one activity that overlap or nearly touch become one. */
static void report_lane(weft_report *lanes, size_t job, const char *name, GArray *spans,
                        double seconds)
{
    weft_report *lane = report_row(lanes);
    REPORT_NUMBER(lane, job, "timeline[].job", NULL, "An index into `jobs`");
    REPORT_TEXT(lane, name, "timeline[].lane", NULL, "A rank's endpoint, or `critical path`");
    weft_report *list = REPORT_LIST(lane, "timeline[].spans", NULL, "When it was busy");
    g_array_sort(spans, compare_spans);
    for (guint i = 0; i < spans->len;) {
        struct span span = g_array_index(spans, struct span, i);
        for (i++; i < spans->len; i++) {
            const struct span *next = &g_array_index(spans, struct span, i);
            if (!g_str_equal(next->activity, span.activity) ||
                next->start > span.end + seconds / FINEST_GAP)
                break;
            span.end = MAX(span.end, next->end);
        }
        weft_report *row = report_row(list);
        REPORT_TEXT(row, span.activity, "timeline[].spans[].activity", NULL,
                    "`computation`, a parallelism, a collective, or `communication`");
        REPORT_NUMBER(row, span.start, "timeline[].spans[].start_seconds", NULL, "From", "s");
        REPORT_NUMBER(row, span.end, "timeline[].spans[].end_seconds", NULL, "Until", "s");
    }
    g_array_set_size(spans, 0);
}

/* A rank has the messages that it sends, its computations and its groups' collectives. */
static void gather_rank(GArray *spans, const struct job *job, const struct job_times *times,
                        uint32_t rank)
{
    g_autofree bool *is_member = g_new0(bool, job->group_count + 1);
    for (uint32_t g = 0; g < job->group_count; g++) {
        for (size_t i = job->groups.first[g]; i < job->groups.first[g + 1]; i++)
            is_member[g] |= job->groups.items[i] == rank;
    }
    for (uint32_t t = 0; t < job->task_count; t++) {
        const struct task *task = &job->tasks[t];
        if (task->kind == TASK_COLLECTIVE ? is_member[task->group] : task->source == rank)
            add_span(spans, job, times, t);
    }
}

/* Where some ranks compute, each of them stands for those that work in step with it. */
static GArray *ranks_to_show(const struct job *job)
{
    GArray *ranks = g_array_new(false, false, sizeof(uint32_t));
    g_autofree bool *computes = g_new0(bool, job->ranks + 1);
    bool any = false;
    for (const struct task *task = job->tasks; task < job->tasks + job->task_count; task++) {
        if (task->kind == TASK_COMPUTE && task->seconds > 0)
            any = computes[task->source] = true;
    }
    for (uint32_t r = 0; !sole_collective(job) && r < job->ranks; r++) {
        if (computes[r] || !any)
            g_array_append_val(ranks, r);
    }
    return ranks;
}

void report_timeline(weft_report *section, const workload_timing *timing)
{
    weft_report *lanes = REPORT_LIST(
        section, "timeline", NULL,
        "Only with its plot: each job's critical path, and up to 16 evenly spaced ranks in all");
    g_autoptr(GArray) spans = g_array_new(false, false, sizeof(struct span));
    for (size_t j = 0; j < timing->jobs.count; j++) {
        const struct job *job = &timing->jobs.items[j];
        const struct job_times *times = &timing->result->jobs[j];
        for (uint32_t i = 0; i < times->critical_count; i++)
            add_span(spans, job, times, times->critical_tasks[i]);
        report_lane(lanes, j, "critical path", spans, timing->result->seconds);
        g_autoptr(GArray) ranks = ranks_to_show(job);
        uint64_t shown = MIN(ranks->len, MOST_LANES / timing->jobs.count);
        for (uint64_t i = 0; i < shown; i++) {
            uint32_t rank = g_array_index(ranks, uint32_t, i * ranks->len / shown);
            gather_rank(spans, job, times, rank);
            report_lane(lanes, j, weft_vertex_name(timing->network, job->vertices[rank]), spans,
                        timing->result->seconds);
        }
    }
}
