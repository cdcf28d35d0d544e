#include "analysis/request/farm.h"

#include "base/c_locale.h"

#include <stdatomic.h>
#include <stdlib.h>

enum {
    PROGRESS_MICROSECONDS = 50000
};

struct task_state {
    const weft_context *outer;
    bool stopped;
    json_t *warnings;
};

static bool check_progress(void *data, const char *stage, double fraction)
{
    struct task_state *state = data;
    state->stopped = state->stopped || !context_progress(state->outer, stage, fraction);
    return !state->stopped;
}

static void keep_warning(void *data, const char *message)
{
    g_autofree char *valid = g_utf8_make_valid(message, -1);
    json_array_append_new(((struct task_state *)data)->warnings, json_string(valid));
}

json_t *error_to_json(const weft_error *error)
{
    return json_pack("{si ss sI sI ss ss ss}", "status", error->status, "file", error->file, "line",
                     (json_int_t)error->line, "column", (json_int_t)error->column, "cause",
                     error->cause, "remedy", error->remedy, "detail", error->detail);
}

void error_from_json(json_t *fields, weft_error *error)
{
    const char *file = "", *cause = "a worker's reply cannot be read", *remedy = "", *detail = "";
    json_int_t line = 0, column = 0;
    int status = WEFT_SYSTEM;
    json_unpack(fields, "{si ss sI sI ss ss ss}", "status", &status, "file", &file, "line", &line,
                "column", &column, "cause", &cause, "remedy", &remedy, "detail", &detail);
    error_set(error, status, "%s" REMEDY "%s\n%s", cause, remedy, detail);
    error_locate(error, file, line, column);
}

static void clear_slot(void *data)
{
    struct farm_slot *slot = data;
    if (slot->value)
        slot->destroy(slot->value);
    g_mutex_clear(&slot->lock);
}

static void release_slot(void *slot)
{
    g_rc_box_release_full(slot, clear_slot);
}

/* `before` has the slots of the task before, or is NULL. */
static GPtrArray *next_slots(const GPtrArray *before, const json_t *task)
{
    const json_t *keys = json_object_get(task, "slots");
    GPtrArray *slots = g_ptr_array_new_with_free_func(release_slot);
    for (size_t i = 0; i < json_array_size(keys); i++) {
        json_int_t key = json_integer_value(json_array_get(keys, i));
        struct farm_slot *slot = before && i < before->len ? before->pdata[i] : NULL;
        if (slot && slot->key == key) {
            g_rc_box_acquire(slot);
        } else {
            slot = g_rc_box_new0(struct farm_slot);
            g_mutex_init(&slot->lock);
            slot->key = key;
        }
        g_ptr_array_add(slots, slot);
    }
    return slots;
}

/* Does one task, for as long as `outer` says so. The reply has the task's index, its warnings, and
 * its result or its failure. */
static json_t *do_task(const weft_request *call, json_int_t index, const json_t *task,
                       GPtrArray *slots, const weft_context *outer)
{
    USE_C_LOCALE;
    struct task_state state = {outer, .warnings = json_array()};
    weft_request own = {call->command,           call->arguments,        call->argument_count,
                        call->networks,          .values = call->values, .slots = slots,
                        .context = call->context};
    own.context.threads = 1;
    own.context.progress = check_progress;
    own.context.warn = keep_warning;
    own.context.notice = NULL;
    own.context.read = NULL;
    own.context.data = &state;
    g_autoptr(json_t) result = NULL;
    weft_error error;
    weft_status status = call->command->work(&own, task, &result, &error);
    /* A search that is stopped gives its best so far, which is not the task's result. */
    if (state.stopped)
        status = weft_interrupted(&error);
    error.status = status;
    json_t *reply = status ? json_pack("{so}", "failure", error_to_json(&error))
                           : json_pack("{sO?}", "result", result);
    json_object_update_new(reply, json_pack("{sI so}", "index", index, "warnings", state.warnings));
    return reply;
}

char *weft_request_work(weft_request *request, const weft_context *context, const char *task)
{
    g_autoptr(json_t) message = json_loads(task, 0, NULL), reply = NULL;
    weft_error error;
    if (!request || !request->command->work ||
        (!request->relay && request_start(request, context, NULL) != WEFT_OK)) {
        error_set(&error, WEFT_INVALID, "every worker must be given the same command");
        reply = json_pack("{so}", "failure", error_to_json(&error));
    } else {
        GPtrArray *slots = next_slots(request->slots, json_object_get(message, "task"));
        g_clear_pointer(&request->slots, g_ptr_array_unref);
        request->slots = slots;
        reply = do_task(request, json_integer_value(json_object_get(message, "index")),
                        json_object_get(message, "task"), request->slots, context);
    }
    return json_dumps(reply, JSON_COMPACT);
}

/* The caller's side of one farm_run(). */
struct farm {
    const weft_request *call;
    const char *stage;
    const json_t *tasks;
    farm_collector *collect;
    void *data;
    size_t collected;
    bool collector_failed;
    weft_error failure; /* the first */

    /* For threads. These are not OpenMP's, so that to the library each is a caller like any other.
     */
    atomic_size_t next_task;
    GPtrArray *slots; /* for each task, its own. The caller's thread drops them at its reply */
    atomic_bool stopped;
    GAsyncQueue *replies; /* and, from each thread as it ends, the farm itself */
};

/* A result that was finished is collected even after a failure or Ctrl-C. */
static void accept_reply(struct farm *farm, json_t *reply)
{
    const json_t *warnings = json_object_get(reply, "warnings");
    for (size_t i = 0; i < json_array_size(warnings); i++)
        context_warn(&farm->call->context, "%s", json_string_value(json_array_get(warnings, i)));
    size_t index = json_integer_value(json_object_get(reply, "index"));
    if (farm->slots)
        g_ptr_array_set_size(farm->slots->pdata[index], 0);
    weft_error error = {WEFT_OK};
    json_t *result = json_object_get(reply, "result");
    if (!result) {
        error_from_json(json_object_get(reply, "failure"), &error);
    } else if (!farm->collector_failed) {
        error.status = farm->collect(farm->data, index, result, &error);
        farm->collector_failed = error.status != WEFT_OK;
        farm->collected++;
    }
    if (error.status != WEFT_OK && farm->failure.status == WEFT_OK)
        farm->failure = error;
    json_decref(reply);
}

/* Shows progress. False once the workers should stop. */
static bool goes_on(struct farm *farm)
{
    double fraction = (double)farm->collected / (double)MAX(json_array_size(farm->tasks), 1);
    if (farm->failure.status == WEFT_OK &&
        !context_progress(&farm->call->context, farm->stage, fraction))
        error_set(&farm->failure, WEFT_INTERRUPTED, "interrupted");
    return farm->failure.status == WEFT_OK;
}

static void *serve(void *data)
{
    struct farm *farm = data;
    const weft_context outer = {.progress = weft_progress_until_set, .data = &farm->stopped};
    for (size_t index; !farm->stopped && (index = farm->next_task++) < farm->slots->len;)
        g_async_queue_push(farm->replies, do_task(farm->call, (json_int_t)index,
                                                  json_array_get(farm->tasks, index),
                                                  farm->slots->pdata[index], &outer));
    g_async_queue_push(farm->replies, farm);
    return NULL;
}

static void run_on_threads(struct farm *farm)
{
    g_autoptr(GAsyncQueue) replies = farm->replies = g_async_queue_new();
    g_autoptr(GPtrArray) slots = farm->slots =
        g_ptr_array_new_with_free_func((GDestroyNotify)g_ptr_array_unref);
    for (size_t i = 0; i < json_array_size(farm->tasks); i++)
        g_ptr_array_add(slots,
                        next_slots(i ? slots->pdata[i - 1] : NULL, json_array_get(farm->tasks, i)));
    unsigned wanted = farm->call->context.threads;
    wanted = MIN(wanted ? wanted : g_get_num_processors(), json_array_size(farm->tasks));
    g_autoptr(GPtrArray) threads = g_ptr_array_new();
    while (threads->len < wanted && goes_on(farm)) {
        g_autoptr(GError) failure = NULL;
        GThread *thread = g_thread_try_new("worker", serve, farm, &failure);
        if (thread)
            g_ptr_array_add(threads, thread);
        else
            error_set(&farm->failure, WEFT_SYSTEM, "%s" REMEDY "try fewer --threads",
                      failure->message);
    }
    for (unsigned working = threads->len; working;) {
        if (!goes_on(farm))
            farm->stopped = true;
        void *reply = g_async_queue_timeout_pop(replies, PROGRESS_MICROSECONDS);
        if (reply == farm)
            working--;
        else if (reply)
            accept_reply(farm, reply);
    }
    for (unsigned i = 0; i < threads->len; i++)
        g_thread_join(threads->pdata[i]);
}

static void send_task(const struct farm *farm, size_t worker, size_t index)
{
    g_autoptr(json_t) message = json_pack("{sI sO}", "index", (json_int_t)index, "task",
                                          json_array_get(farm->tasks, index));
    g_autofree char *text = json_dumps(message, JSON_COMPACT);
    farm->call->workers->send(farm->call->workers->data, worker, text ? text : "");
}

static void run_on_workers(struct farm *farm, const weft_workers *workers)
{
    size_t count = json_array_size(farm->tasks), sent = 0, answered = 0, worker;
    for (; sent < MIN(workers->count, count); sent++)
        send_task(farm, sent, sent);
    while (answered < sent) {
        if (!goes_on(farm) && !atomic_exchange(&farm->stopped, true))
            workers->cancel(workers->data);
        g_autofree char *reply = workers->receive(workers->data, &worker);
        if (!reply)
            continue;
        answered++;
        if (!farm->stopped && sent < count)
            send_task(farm, worker, sent++);
        accept_reply(farm, json_loads(reply, 0, NULL));
    }
}

weft_status farm_run(const weft_request *call, const char *stage, const json_t *tasks,
                     farm_collector *collect, void *data, weft_error *error)
{
    struct farm farm = {call, stage, tasks, collect, data};
    if (call->workers && call->workers->count)
        run_on_workers(&farm, call->workers);
    else
        run_on_threads(&farm);
    return farm.failure.status == WEFT_OK ? WEFT_OK : error_pass_on(error, &farm.failure);
}
