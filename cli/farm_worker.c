#include "farm_worker.h"

#include "json.h"

struct worker {
    bool (*goes_on)(void *data);
    void *data;
    bool stopped;
    json_t *warnings;
};

static bool check_progress(void *data, const char *stage, double fraction)
{
    (void)stage;
    (void)fraction;
    struct worker *worker = data;
    worker->stopped = worker->stopped || !worker->goes_on(worker->data);
    return !worker->stopped;
}

static void keep_warning(void *data, const char *message)
{
    json_array_append_new(((struct worker *)data)->warnings, json_text(message));
}

json_t *farm_work(const struct invocation *call, size_t index, const json_t *task,
                  bool (*goes_on)(void *data), void *data)
{
    struct worker worker = {goes_on, data, .warnings = json_array()};
    struct invocation own = {
        .command = call->command,
        .arguments = call->arguments,
        .argument_count = call->argument_count,
        .context = call->context,
        .values = call->values,
    };
    own.context.threads = 1;
    own.context.progress = check_progress;
    own.context.warn = keep_warning;
    own.context.data = &worker;
    json_t *result = NULL;
    weft_error error;
    weft_status status = call->command->work(&own, task, &result, &error);
    /* A search that is stopped gives its best so far, which is not the task's result. */
    if (worker.stopped)
        status = command_fail(&error, WEFT_INTERRUPTED, "interrupted");
    return json_pack("{sI si so so? so}", "index", (json_int_t)index, "status", status, "message",
                     json_text(status == WEFT_OK ? NULL : error.message), "result", result,
                     "warnings", worker.warnings);
}

void harvest_accept(struct harvest *harvest, json_t *reply)
{
    const weft_context *context = &harvest->call->context;
    const json_t *warnings = json_object_get(reply, "warnings");
    for (size_t i = 0; context->warn && i < json_array_size(warnings); i++)
        context->warn(context->data, json_string_value(json_array_get(warnings, i)));
    weft_error error;
    weft_status status = json_integer_value(json_object_get(reply, "status"));
    if (status != WEFT_OK) {
        g_strlcpy(error.message, json_string_value(json_object_get(reply, "message")),
                  sizeof error.message);
    } else if (!harvest->collector_failed) {
        size_t index = json_integer_value(json_object_get(reply, "index"));
        status = harvest->collect(harvest->data, index, json_object_get(reply, "result"), &error);
        harvest->collector_failed = status != WEFT_OK;
        harvest->collected++;
    }
    if (status != WEFT_OK && harvest->failure.status == WEFT_OK)
        error_set(&harvest->failure, status, "%s", error.message);
    json_decref(reply);
}

bool harvest_goes_on(struct harvest *harvest)
{
    const weft_context *context = &harvest->call->context;
    double fraction = (double)harvest->collected / (double)MAX(harvest->task_count, 1);
    if (harvest->failure.status == WEFT_OK && context->progress &&
        !context->progress(context->data, harvest->stage, fraction))
        error_set(&harvest->failure, WEFT_INTERRUPTED, "interrupted");
    return harvest->failure.status == WEFT_OK;
}

weft_status harvest_status(const struct harvest *harvest, weft_error *error)
{
    if (harvest->failure.status != WEFT_OK)
        *error = harvest->failure;
    return harvest->failure.status;
}

/* These are not OpenMP's threads, so that to the library each is a caller like any other. */
struct team {
    const struct invocation *call;
    const json_t *tasks;
    size_t next_task;
    int stopped;
    GAsyncQueue *replies; /* and, from each thread as it ends, the team itself */
};

enum {
    PROGRESS_MICROSECONDS = 50000
};

static bool team_goes_on(void *data)
{
    return !g_atomic_int_get(&((struct team *)data)->stopped);
}

static void *serve_team(void *data)
{
    struct team *team = data;
    while (team_goes_on(team)) {
        size_t index = __atomic_fetch_add(&team->next_task, 1, __ATOMIC_RELAXED);
        const json_t *task = json_array_get(team->tasks, index);
        if (!task)
            break;
        g_async_queue_push(team->replies, farm_work(team->call, index, task, team_goes_on, team));
    }
    g_async_queue_push(team->replies, team);
    return NULL;
}

void harvest_from_threads(struct harvest *harvest, const json_t *tasks)
{
    g_autoptr(GAsyncQueue) replies = g_async_queue_new();
    struct team team = {harvest->call, tasks, .replies = replies};
    unsigned wanted = harvest->call->context.threads;
    wanted = MIN(wanted ? wanted : g_get_num_processors(), harvest->task_count);
    g_autoptr(GPtrArray) threads = g_ptr_array_new();
    while (threads->len < wanted && harvest_goes_on(harvest)) {
        g_autoptr(GError) failure = NULL;
        GThread *thread = g_thread_try_new("worker", serve_team, &team, &failure);
        if (thread)
            g_ptr_array_add(threads, thread);
        else
            error_set(&harvest->failure, WEFT_SYSTEM, "%s" REMEDY "try fewer --threads",
                      failure->message);
    }
    for (unsigned working = threads->len; working;) {
        if (!harvest_goes_on(harvest))
            g_atomic_int_set(&team.stopped, true);
        void *reply = g_async_queue_timeout_pop(replies, PROGRESS_MICROSECONDS);
        if (reply == &team)
            working--;
        else if (reply)
            harvest_accept(harvest, reply);
    }
    for (unsigned i = 0; i < threads->len; i++)
        g_thread_join(threads->pdata[i]);
}
