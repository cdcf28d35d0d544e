/* What the tests of jobs share. */
#ifndef WEFT_TESTS_WORKLOAD_JOBS_H
#define WEFT_TESTS_WORKLOAD_JOBS_H

#include "formats/workloads/open.h"
#include "tests/support/support.h"

#include <math.h>

#define WORDS(...) ((const char *[]){__VA_ARGS__, NULL})

#define assert_near(value, expected)                                                               \
    g_assert_cmpfloat_with_epsilon(value, expected, 1e-12 + 1e-9 * fabs((double)(expected)))

static inline void note_warning(void *data, const char *message)
{
    g_strlcpy(data, message, 400);
}

/** Jobs with their network, and the latest warning. */
typedef struct opened {
    job_list list;
    struct job *jobs;
    weft_network *network;
    char warning[400];
} opened;

static inline void opened_clear(opened *result)
{
    job_list_clear(&result->list);
    weft_network_destroy(result->network);
}

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(opened, opened_clear)

/** Takes the network over. */
static inline weft_status try_jobs(weft_network *network, const char *placement,
                                   const char *const *words, opened *result, weft_error *error)
{
    *result = (opened){.network = network};
    weft_context context = {.seed = 1, .warn = note_warning, .data = result->warning};
    weft_status status = jobs_open(network, words, placement, &context, &result->list, error);
    result->jobs = result->list.items;
    return status;
}

static inline opened open_jobs(const char *network, const char *placement, const char *const *words)
{
    opened result;
    assert_ok(try_jobs(open_network(network), placement, words, &result, &error));
    return result;
}

static inline void assert_refused(const char *network, const char *placement,
                                  const char *const *words, const char *part)
{
    g_auto(opened) result = {0};
    assert_fails(try_jobs(open_network(network), placement, words, &result, &error), WEFT_INVALID,
                 part);
}

/** When the last task ends, if each takes `duration` and none slows another. */
static inline double longest_path(const struct job *job, double (*duration)(const struct task *))
{
    g_autofree double *starts = g_new0(double, job->task_count);
    double last = 0;
    for (bool changed = true; changed;) {
        changed = false;
        for (uint32_t t = 0; t < job->task_count; t++) {
            double end = starts[t] + duration(&job->tasks[t]);
            last = fmax(last, end);
            FOR_EACH_ADJACENT (waiter, &job->waiters, t) {
                changed |= end > starts[*waiter];
                starts[*waiter] = fmax(starts[*waiter], end);
            }
        }
    }
    return last;
}

#endif
