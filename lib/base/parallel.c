#include "base/parallel.h"

#include "base/context.h"
#include "base/error.h"

struct parallel_team {
    const struct parallel_job *job;
    const weft_context *context;
    size_t next_item;
    bool stopped;
    GMutex lock;
    size_t failed_item;
    weft_error failure;
};

static weft_status work(struct parallel_team *shared, void *worker, size_t *item, weft_error *error)
{
    const struct parallel_job *job = shared->job;
    TRY(job->start(job->data, worker, error));
    while (!__atomic_load_n(&shared->stopped, __ATOMIC_RELAXED)) {
        *item = __atomic_fetch_add(&shared->next_item, 1, __ATOMIC_RELAXED);
        if (*item >= job->item_count)
            break;
        if (!context_progress(shared->context, job->stage, (double)*item / job->item_count))
            return weft_interrupted(error);
        TRY(job->step(job->data, worker, *item, error));
    }
    return WEFT_OK;
}

static void run_thread(struct parallel_team *shared)
{
    JOIN_TEAM;
    g_autofree void *worker = g_malloc0(shared->job->worker_size);
    size_t item = 0;
    weft_error error;
    weft_status status = work(shared, worker, &item, &error);
    g_mutex_lock(&shared->lock);
    if (status != WEFT_OK && item < shared->failed_item) {
        __atomic_store_n(&shared->stopped, true, __ATOMIC_RELAXED);
        shared->failed_item = item;
        shared->failure = error;
    }
    shared->job->finish(shared->job->data, worker);
    g_mutex_unlock(&shared->lock);
}

weft_status parallel_run(const struct parallel_job *job, const weft_context *context,
                         weft_error *error)
{
    struct parallel_team shared = {.job = job, .context = context, .failed_item = SIZE_MAX};
    g_mutex_init(&shared.lock);
#pragma omp parallel num_threads(context_threads(context))
    run_thread(&shared);
    g_mutex_clear(&shared.lock);
    return shared.stopped ? error_pass_on(error, &shared.failure) : WEFT_OK;
}
