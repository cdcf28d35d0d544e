#include "analysis/commands/commands.h"
#include "analysis/plots/table.h"
#include "analysis/request/destination.h"
#include "analysis/request/farm.h"
#include "analysis/sweep/journal.h"
#include "analysis/sweep/results.h"
#include "analysis/sweep/run.h"
#include "analysis/sweep/sharing.h"

#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>

#define FIGURE_GROUP "sweep"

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
    /* Once the runs are over. */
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
            json_loads(((struct planned_run *)planned->runs->pdata[r])->words, 0, NULL);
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
        context_warn(&call->context,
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
    struct planned_run *run = sweep->pending->pdata[index];
    run->failure = json_incref(json_object_get(record, "fields"));
    json_object_del(record, "fields");
    g_autofree char *text = json_dumps(record, JSON_COMPACT);
    if (!text)
        return weft_out_of_memory(error);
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
    for (guint i = 0; i < runs->len; i++) {
        if (!((struct planned_run *)runs->pdata[i])->record)
            g_ptr_array_add(sweep->pending, runs->pdata[i]);
    }
    g_autoptr(json_t) tasks = sharing_order(sweep->pending);
    sweep->reused = runs->len - sweep->pending->len;
    weft_status status = farm_run(call, "Simulating", tasks, keep_run, sweep, error);
    if (status == WEFT_OK)
        status = results_write(sweep->planned, sweep->path, error);
    else if (status == WEFT_INTERRUPTED && sweep->saved->stream && sweep->done)
        results_write(sweep->planned, sweep->path, &(weft_error){0});
    if (status != WEFT_OK && sweep->saved->stream)
        error_set_remedy(
            error, "%s%s%zu of %u runs are done, and the same command goes on from there",
            error->remedy, *error->remedy ? "; " : "", sweep->reused + sweep->done, runs->len);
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
static void review_row(struct sweep *sweep, size_t index)
{
    const plan *planned = sweep->planned;
    const struct plan_row *row = planned->rows->pdata[index];
    bool failed = row->mistake, deadlocked = false;
    sweep->worst = MAX(sweep->worst, failed ? WEFT_INVALID : WEFT_OK);
    weft_error remark;
    for (guint r = 0; r < row->runs->len; r++) {
        const struct planned_run *run = row->runs->pdata[r];
        g_autoptr(json_t) record = json_loads(run->record, 0, NULL);
        const json_t *warnings = json_object_get(record, "warnings");
        for (size_t i = 0; i < json_array_size(warnings); i++) {
            const char *warning = json_string_value(json_array_get(warnings, i));
            if (!warning || !g_hash_table_add(sweep->warnings, g_strdup(warning)))
                continue;
            error_set(&remark, WEFT_OK, "warning: %s", warning);
            plan_remark(planned, index, &remark);
        }
        const char *failure = json_string_value(json_object_get(record, "error"));
        if (failure && !failed) {
            error_set(&remark, record_status(record), "%s", failure);
            if (run->failure)
                error_from_json(run->failure, &remark);
            plan_remark(planned, index, &remark);
        }
        failed |= failure != NULL;
        deadlocked |= has_deadlock(record);
        sweep->worst = MAX(sweep->worst, record_status(record));
    }
    if (deadlocked) {
        error_set(&remark, WEFT_INFEASIBLE, "the network deadlocked");
        plan_remark(planned, index, &remark);
    }
    sweep->failed += failed;
    sweep->deadlocked += deadlocked;
}

static void report_sweep(weft_report *report, const struct sweep *sweep)
{
    REPORT_NUMBER(report, sweep->planned->rows->len, "rows", "Rows", "Of the plan");
    REPORT_NUMBER(report, sweep->failed, "failed", "failed",
                  "Rows with a mistake, or with a run that failed", .detail = true);
    REPORT_NUMBER(report, sweep->deadlocked, "deadlocked", "deadlocked",
                  "Rows with a run that deadlocked", .detail = true);
    REPORT_NUMBER(report, sweep->done, "simulated", "Simulated",
                  "Runs that were done now. A row has a run for each load", "run(s)");
    REPORT_NUMBER(report, sweep->saved->outdated, "outdated", "outdated",
                  "Those of them whose saved result no longer held",
                  "run(s), saved before an input file or Weft changed", .detail = true,
                  .quiet = true);
    REPORT_NUMBER(report, sweep->reused, "reused", "Reused",
                  "Runs that were taken from the journal", "run(s)");
    REPORT_TEXT(report, sweep->path, "results", "Results",
                "The CSV file, which has a line for each of [simulate]'s `points`");
}

static weft_status plot_results(weft_request *call, const char *results, weft_error *error)
{
    weft_context context = call->context;
    context.output = NULL; /* The results are this run's own output. */
    g_autoptr(weft_csv) csv = NULL;
    TRY(weft_csv_open(results, NULL, &context, &csv, error));
    return table_plot_write(call, csv, results, option_text(call, "plot"), error);
}

static weft_status run_sweep(weft_request *call, weft_error *error)
{
    g_auto(plan) planned = {0};
    g_auto(journal) saved = {0};
    g_autoptr(GPtrArray) pending = g_ptr_array_new();
    struct sweep sweep = {&planned, &saved, option_text(call, "output"), pending};
    TRY(refuse_json_beside(call, "the results", error));
    if (option_text(call, "plot") && is_standard_output(sweep.path))
        return weft_fail(error, WEFT_INVALID,
                         "--plot is drawn from the results" REMEDY "give -o FILE");
    TRY(plot_check_file(call, error));
    TRY(plan_read(call, &planned, error));
    TRY(protect_named_files(call, &planned, error));
    TRY(open_results(call, &sweep, error));
    for (guint i = 0; i < planned.rows->len; i++) {
        const struct plan_row *row = planned.rows->pdata[i];
        if (row->mistake) {
            error_from_json(row->mistake, error);
            plan_remark(&planned, i, error);
        }
    }
    TRY(do_pending_runs(call, &sweep, error));

    g_autoptr(GHashTable) warnings = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    sweep.warnings = warnings;
    for (guint i = 0; i < planned.rows->len; i++)
        review_row(&sweep, i);
    call->failed_part = sweep.worst;
    call->answer_is_no = sweep.deadlocked;
    if (option_text(call, "plot"))
        TRY(plot_results(call, sweep.path, error));
    if (!is_standard_output(sweep.path))
        report_sweep(call->report, &sweep);
    return WEFT_OK;
}

const struct command sweep_command = {
    .name = "sweep",
    .arguments = "PLAN.csv",
    .least_arguments = 1,
    .summary = "Run a plan of simulations on every core, saving as it goes",
    .example = "examples/plan.csv -o results.csv",
    .options = {single_plot_options},
    .run = run_sweep,
    .work = perform_run,
};
