/* Running a request, and putting its files and its report in place. */
#include "analysis/request/destination.h"
#include "base/c_locale.h"

#include <errno.h>
#include <unistd.h>

#define FIGURE_GROUP "every command"

static const char *report_path(const weft_request *call)
{
    const char *path = option_text(call, "output");
    return call->report_to_output && !is_standard_output(path) ? path : NULL;
}

/* A report for a file is committed with the other files. The caller shows any other after that. */
static weft_status deliver(weft_request *call, const char *path, weft_outcome *outcome,
                           weft_error *error)
{
    bool displaced = output_used_standard_stream(call->output);
    if (path && weft_report_count(call->report)) {
        FILE *stream;
        TRY(weft_output_open(call->output, path, &stream, error));
        weft_report_write(call->report, call->format, stream, NULL);
    }
    TRY(weft_output_commit(call->output, error));
    if (!path && weft_report_count(call->report) && (call->report_aside || !displaced))
        outcome->placement = call->report_aside ? WEFT_PLACE_ASIDE : WEFT_PLACE_OUTPUT;
    outcome->format = call->format;
    outcome->report = g_steal_pointer(&call->report);
    return WEFT_OK;
}

/* A refusal is an answer too: its result is given, but its files are dropped. */
static weft_status deliver_refusal(weft_request *call, weft_outcome *outcome, weft_error *error)
{
    output_discard(call->output);
    /* People get the reason as the error, so for them it is no result by itself. */
    bool shown = report_is_for_programs(call) || weft_report_count(call->report);
    REPORT_TEXT(call->report, error->message, "error", NULL,
                "Only where the command refuses, with exit status 1: the reason");
    TRY(deliver(call, shown ? report_path(call) : NULL, outcome, error));
    outcome->placement = shown ? outcome->placement : WEFT_PLACE_NOWHERE;
    return WEFT_INFEASIBLE;
}

/* What was reached before Ctrl-C is worth showing, but not worth an earlier file. */
static weft_status deliver_part(weft_request *call, weft_outcome *outcome, weft_error *error)
{
    output_discard(call->output);
    const char *path = report_path(call);
    bool taken = path && g_file_test(path, G_FILE_TEST_IS_REGULAR);
    if (call->report_to_output)
        TRY(deliver(call, taken ? NULL : path, outcome, error));
    if (taken)
        return weft_fail(error, WEFT_INTERRUPTED, "interrupted; %s is left as it was", path);
    return weft_interrupted(error);
}

/* Names a folder that cannot be written to before the work is done, and not after. Whatever else is
 * wrong with the path shows when it is opened. */
static weft_status check_destination(const char *path, weft_error *error)
{
    if (!path || !*path || g_str_equal(path, "-") || g_file_test(path, G_FILE_TEST_IS_SYMLINK))
        return WEFT_OK;
    g_autofree char *nearest = g_strdup(path);
    while (access(nearest, F_OK) != 0 || g_file_test(nearest, G_FILE_TEST_IS_REGULAR)) {
        g_autofree char *inner = nearest;
        nearest = g_path_get_dirname(inner);
        if (g_str_equal(nearest, inner))
            break;
    }
    if (access(nearest, W_OK) == 0)
        return WEFT_OK;
    return weft_fail(error, WEFT_SYSTEM, "cannot write %s: %s", path, g_strerror(errno));
}

static weft_status run(weft_request *call, weft_outcome *outcome, weft_error *error)
{
    USE_C_LOCALE;
    TRY(check_destination(option_text(call, "output"), error));
    /* The run's output protects whatever the run reads. The files that the options name are
     * reserved, so that a clash is refused before the work, and not only when one is opened. */
    static const char *const files[] = {"output", "certificate", "channels", "packets", "plot"};
    call->context.output = call->output;
    for (size_t i = 0; i < G_N_ELEMENTS(files); i++)
        TRY(output_reserve(call->output, option_text(call, files[i]), error));
    weft_status status = call->command->run(call, error);
    /* Ctrl-C breaks a write to a full pipe, and another write would wait for ever. */
    bool broken = status == WEFT_SYSTEM || ferror(output_standard_stream(call->output));
    if (broken && request_interrupted(call))
        return weft_interrupted(error);
    if (broken)
        TRY(output_check(call->output, error));
    if (status != WEFT_OK)
        return status == WEFT_INFEASIBLE ? deliver_refusal(call, outcome, error) : status;
    if (request_interrupted(call))
        return deliver_part(call, outcome, error);
    return deliver(call, report_path(call), outcome, error);
}

weft_status weft_request_run(weft_request *request, const weft_context *context,
                             weft_outcome *outcome, weft_error *error)
{
    weft_error own;
    *outcome = (weft_outcome){0};
    error = error ? error : &own;
    weft_status status = request_start(request, context, error);
    if (status == WEFT_OK)
        status = run(request, outcome, error);
    if (status == WEFT_OK)
        outcome->network = g_steal_pointer(&request->opened);
    outcome->answer = status ? status : request->failed_part;
    if (outcome->answer == WEFT_OK && request->answer_is_no)
        outcome->answer = WEFT_INFEASIBLE;
    return status;
}
