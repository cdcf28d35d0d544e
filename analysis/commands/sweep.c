#include "analysis/commands/commands.h"
#include "analysis/plots/table.h"
#include "analysis/reports/json.h"
#include "analysis/reports/sheet.h"
#include "analysis/request/destination.h"
#include "analysis/request/farm.h"
#include "analysis/sweep/journal.h"
#include "analysis/sweep/results.h"
#include "analysis/sweep/run.h"

#include "base/files/output.h"
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>

enum {
    /* The results so far are written again once this many times the cost of doing so has passed. */
    REWRITE_INTERVAL = 100
};

struct sweep {
    plan *planned;
    journal *saved;
    const char *path; /* of the results */
    GPtrArray *pending;
    size_t reused, done;
    gint64 next_rewrite;
};

struct tally {
    size_t failed, deadlocked; /* rows */
    weft_status worst;
    GHashTable *warnings; /* those shown */
};

/* The runs may be done in other processes, or not at all if they were saved, and the results are
 * written while they go on. So the files that the plan names are protected before any run starts.
 */
static weft_status protect_named_files(const weft_request *call, const plan *planned,
                                       weft_error *error)
{
    g_autoptr(GHashTable) seen = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    for (guint r = 0; r < planned->runs->len; r++) {
        g_autoptr(json_t) words =
            json_loads(((struct run *)planned->runs->pdata[r])->words, 0, NULL);
        for (size_t i = 0; i < json_array_size(words); i++) {
            const char *word = json_string_value(json_array_get(words, i));
            const char *value = g_str_has_prefix(word, "--") ? strchr(word, '=') : NULL;
            if (g_hash_table_add(seen, g_strdup(word)))
                TRY(output_protect(call->output, value ? value + 1 : word, error));
        }
    }
    return WEFT_OK;
}

static weft_status open_results(const weft_request *call, struct sweep *sweep, weft_error *error)
{
    const char *path = sweep->path;
    struct stat results;
    bool exists = path && stat(path, &results) == 0;
    if (path && (!*path || g_str_has_suffix(path, "/") || (exists && S_ISDIR(results.st_mode))))
        return weft_fail(error, WEFT_INVALID, "cannot write '%s': give a file's name", path);
    if (is_standard_output(path) || (exists && !S_ISREG(results.st_mode))) {
        call->context.warn(call->context.data,
                           "without -o FILE nothing is saved, and the sweep cannot be resumed");
        return WEFT_OK;
    }
    TRY(results_check_path(path, error));
    /* Every name for the results must lead to one journal, whose lock guards them. */
    g_autofree char *target =
        g_file_test(path, G_FILE_TEST_IS_SYMLINK) ? realpath(path, NULL) : NULL;
    return journal_open(sweep->saved, target ? target : path, sweep->planned, &call->context,
                        error);
}

static weft_status keep_run(void *data, size_t index, json_t *record, weft_error *error)
{
    struct sweep *sweep = data;
    struct run *run = sweep->pending->pdata[index];
    g_autofree char *text = json_dumps(record, JSON_COMPACT);
    if (!text)
        return weft_fail(error, WEFT_SYSTEM, "out of memory");
    if (record_status(record) == WEFT_OK || record_status(record) == WEFT_INFEASIBLE)
        TRY(journal_append(sweep->saved, text, error));
    run->record = g_steal_pointer(&text);
    gint64 start = g_get_monotonic_time();
    if (++sweep->done == sweep->pending->len || !sweep->saved->stream ||
        start < sweep->next_rewrite)
        return WEFT_OK;
    TRY(results_write(sweep->planned, sweep->path, error));
    sweep->next_rewrite = start + REWRITE_INTERVAL * (g_get_monotonic_time() - start);
    return WEFT_OK;
}

static weft_status do_pending_runs(const weft_request *call, struct sweep *sweep, weft_error *error)
{
    const GPtrArray *runs = sweep->planned->runs;
    json_t *tasks = json_array();
    for (guint i = 0; i < runs->len; i++) {
        struct run *run = runs->pdata[i];
        if (run->record)
            continue;
        g_ptr_array_add(sweep->pending, run);
        json_array_append_new(tasks, json_string(run->words));
    }
    sweep->reused = runs->len - sweep->pending->len;
    weft_status status = farm_run(call, "Simulating", tasks, keep_run, sweep, error);
    json_decref(tasks);
    if (status == WEFT_OK)
        status = results_write(sweep->planned, sweep->path, error);
    else if (status == WEFT_INTERRUPTED && sweep->saved->stream && sweep->done)
        results_write(sweep->planned, sweep->path, &(weft_error){0});
    if (status != WEFT_OK && sweep->saved->stream) {
        g_autofree char *advice =
            g_strdup_printf("; %zu of %u runs are done, and the same command goes on from there",
                            sweep->reused + sweep->done, runs->len);
        g_strlcat(error->message, advice, sizeof error->message);
    }
    return status;
}

static bool has_deadlock(const json_t *record)
{
    const json_t *points = json_object_get(record, "points");
    for (size_t i = 0; i < json_array_size(points); i++) {
        const json_t *status = json_object_get(json_array_get(points, i), "status");
        if (!g_strcmp0(json_string_value(status), "deadlock"))
            return true;
    }
    return false;
}

/* Shows the row's first failure, and each warning at the first row that has it. */
static void review_row(const plan *planned, size_t index, struct tally *tally)
{
    const struct plan_row *row = planned->rows->pdata[index];
    bool failed = row->mistake, deadlocked = false;
    tally->worst = MAX(tally->worst, failed ? WEFT_INVALID : WEFT_OK);
    for (guint r = 0; r < row->runs->len; r++) {
        json_t *record = json_loads(((struct run *)row->runs->pdata[r])->record, 0, NULL);
        const json_t *warnings = json_object_get(record, "warnings");
        for (size_t i = 0; i < json_array_size(warnings); i++) {
            const char *warning = json_string_value(json_array_get(warnings, i));
            if (warning && g_hash_table_add(tally->warnings, g_strdup(warning)))
                plan_remark(planned, index, WEFT_OK, warning);
        }
        const char *failure = json_string_value(json_object_get(record, "error"));
        if (failure && !failed)
            plan_remark(planned, index, record_status(record), failure);
        failed |= failure != NULL;
        deadlocked |= has_deadlock(record);
        tally->worst = MAX(tally->worst, record_status(record));
        json_decref(record);
    }
    if (deadlocked)
        plan_remark(planned, index, WEFT_INFEASIBLE, "the network deadlocked");
    tally->failed += failed;
    tally->deadlocked += deadlocked;
}

static void summarize(weft_request *call, const struct sweep *sweep, const struct tally *tally)
{
    const plan *planned = sweep->planned;
    json_object_update_new(
        call->json,
        json_pack("{so sI sI sI sI sI sI}", "results", json_text(sweep->path), "rows",
                  (json_int_t)planned->rows->len, "failed", (json_int_t)tally->failed, "deadlocked",
                  (json_int_t)tally->deadlocked, "simulated", (json_int_t)sweep->done, "reused",
                  (json_int_t)sweep->reused, "outdated", (json_int_t)sweep->saved->outdated));
    text_fact(call->text, "Rows", "%u, of which %zu failed and %zu deadlocked", planned->rows->len,
              tally->failed, tally->deadlocked);
    text_fact(call->text, "Runs", "%zu simulated, %zu reused", sweep->done, sweep->reused);
    if (sweep->saved->outdated)
        text_fact(call->text, "  outdated", "%zu, saved before an input file or Weft changed",
                  sweep->saved->outdated);
    text_fact(call->text, "Results", "%s", sweep->path);
}

static weft_status check_plot(const weft_request *call, weft_error *error)
{
    const char *results = option_text(call, "output"), *plot = option_text(call, "plot");
    if (plot && is_standard_output(results))
        return weft_fail(error, WEFT_INVALID,
                         "--plot is drawn from the results" REMEDY "give -o FILE");
    return plot_check_file(call, error);
}

static weft_status plot_results(weft_request *call, const char *results, weft_error *error)
{
    weft_csv_options options = WEFT_CSV_OPTIONS_INIT;
    weft_context context = call->context;
    context.output = NULL; /* The results are this run's own output. */
    options.context = &context;
    g_autoptr(weft_csv) csv = NULL;
    TRY(weft_csv_open(results, &options, &csv, error));
    return table_plot_write(call, csv, results, option_text(call, "plot"), error);
}

static weft_status run_sweep(weft_request *call, weft_error *error)
{
    g_auto(plan) planned = {0};
    g_auto(journal) saved = {0};
    g_autoptr(GPtrArray) pending = g_ptr_array_new();
    struct sweep sweep = {&planned, &saved, option_text(call, "output"), pending};
    if (is_standard_output(option_text(call, "output")))
        TRY(refuse_json_beside(call, "the results", error));
    TRY(check_plot(call, error));
    TRY(plan_read(call, &planned, error));
    TRY(protect_named_files(call, &planned, error));
    TRY(open_results(call, &sweep, error));
    for (guint i = 0; i < planned.rows->len; i++) {
        const struct plan_row *row = planned.rows->pdata[i];
        if (row->mistake)
            plan_remark(&planned, i, WEFT_INVALID, row->mistake);
    }
    TRY(do_pending_runs(call, &sweep, error));

    g_autoptr(GHashTable) warnings = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    struct tally tally = {.warnings = warnings};
    for (guint i = 0; i < planned.rows->len; i++)
        review_row(&planned, i, &tally);
    call->failed_part = tally.worst;
    call->answer_is_no = tally.deadlocked;
    if (option_text(call, "plot"))
        TRY(plot_results(call, sweep.path, error));
    if (!is_standard_output(sweep.path))
        summarize(call, &sweep, &tally);
    return WEFT_OK;
}

const struct command sweep_command = {
    .name = "sweep",
    .arguments = "PLAN.csv",
    .least_arguments = 1,
    .most_arguments = 1,
    .summary = "Run a plan of simulations on every core, saving as it goes",
    .example = "examples/plan.csv -o results.csv",
    .options = {single_plot_options},
    .run = run_sweep,
    .work = perform_run,
};
