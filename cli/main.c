/* Makes a request of the command line, runs it, and shows its report. */
#include "command_line.h"
#include "ending.h"
#include "terminal.h"
#include "workers.h"

#include <glib.h>
#include <weft/output.h>

static enum exit_status exit_status_of(weft_status status)
{
    if (status == WEFT_OK || status == WEFT_INFEASIBLE)
        return status == WEFT_OK ? EXIT_YES : EXIT_NO;
    return status == WEFT_SYSTEM ? EXIT_SYSTEM : EXIT_BAD_INPUT;
}

/* Prints any report, and checks that all that was printed has arrived. */
static weft_status finish_standard_output(const weft_outcome *outcome, weft_error *error)
{
    weft_output *output = weft_output_create();
    FILE *stream;
    weft_status status = weft_output_open(output, NULL, &stream, error);
    if (status == WEFT_OK && outcome)
        weft_report_write(outcome->report, outcome->format, stream, NULL);
    if (status == WEFT_OK)
        status = weft_output_commit(output, error);
    weft_output_destroy(output);
    return status;
}

static weft_status run_request(weft_request *request)
{
    weft_context context = WEFT_CONTEXT_INIT;
    weft_outcome outcome;
    weft_error error;
    terminal_attach(&context);
    workers_attach(request);
    weft_request_write_only(request);
    weft_status status = weft_request_run(request, &context, &outcome, &error);
    terminal_clear();
    if (outcome.placement == WEFT_PLACE_ASIDE)
        weft_report_write(outcome.report, outcome.format, stderr, NULL);
    if (outcome.placement == WEFT_PLACE_OUTPUT && finish_standard_output(&outcome, &error))
        status = outcome.answer = error.status;
    if (status != WEFT_OK)
        terminal_print_error(&error);
    weft_report_destroy(outcome.report);
    return outcome.answer;
}

static weft_status run_command(char **words)
{
    weft_request *request;
    weft_error error;
    weft_status status = command_line_parse(words, &request, &error);
    if (status != WEFT_OK)
        terminal_print_error(&error);
    else if (request)
        status = run_request(request);
    else
        print_help(command_named(words[0]));
    weft_request_destroy(request);
    return status;
}

static weft_status run_program(int count, char **words)
{
    if (count < 2) {
        print_overview(stderr);
        return WEFT_INVALID;
    }
    bool help = g_strv_contains((const char *[]){"help", "--help", "-h", NULL}, words[1]);
    const char *name = help && count > 2 ? words[2] : words[1];
    weft_command command = command_named(name);
    if (command.name && !help)
        return run_command(words + 1);
    if (command.name) {
        print_help(command);
    } else if (help && count == 2) {
        print_overview(stdout);
    } else if (g_str_equal(name, "--version")) {
        printf("weft %s\n", weft_version());
    } else {
        fprintf(stderr, "weft: unknown command '%s'; 'weft --help' lists them\n", name);
        return WEFT_INVALID;
    }
    return WEFT_OK;
}

int main(int count, char **words)
{
    ending_prepare();
    weft_status status = workers_join(words + 1) ? run_program(count, words) : WEFT_OK;
    weft_error error;
    if (status == WEFT_OK && (status = finish_standard_output(NULL, &error)) != WEFT_OK)
        terminal_print_error(&error);
    workers_leave();
    ending_finish();
    return (int)exit_status_of(status);
}
