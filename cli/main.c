/* Finds the command, runs it, and turns its result into output and an exit status. */
#include "commands.h"
#include "destination.h"
#include "ending.h"
#include "farm.h"
#include "json.h"
#include "terminal.h"

#include "base/files/output.h"
#include <errno.h>
#include <unistd.h>

static void print_overview(FILE *stream)
{
    fputs("Usage: weft COMMAND [ARGUMENT...] [OPTION...]\n\n"
          "Design, analyse and route interconnection networks.\n\nCommands:\n",
          stream);
    for (const struct command *const *command = commands; *command; command++)
        fprintf(stream, "  %-11s %s\n", (*command)->name, (*command)->summary);
    fputs("\nNET is a call such as 'mesh(8, 8)', or a file. 'weft COMMAND --help' says more.\n\n"
          "Example:\n  weft build 'fat_tree(8)' -o out\n",
          stream);
}

static const struct command *find_command(const char *name)
{
    for (const struct command *const *command = commands; *command; command++) {
        if (g_str_equal((*command)->name, name))
            return *command;
    }
    return NULL;
}

static const char *report_path(const struct invocation *call)
{
    return call->report_to_output ? option_text(call, "output") : NULL;
}

/* A result for a file is committed with the other files. Standard output gets it after them. */
static weft_status deliver(struct invocation *call, const char *path, weft_error *error)
{
    bool as_json = option_flag(call, "json");
    if (as_json ? json_object_size(call->json) == 0 : call->text->len == 0)
        return weft_output_commit(call->output, error);
    if (!path || g_str_equal(path, "-"))
        TRY(weft_output_commit(call->output, error));
    FILE *stream;
    TRY(weft_output_open(call->output, path, &stream, error));
    if (as_json)
        json_print(call->json, stream);
    else
        fputs(call->text->str, stream);
    return weft_output_commit(call->output, error);
}

/* A refusal is an answer too: its result is printed, but its files are dropped. */
static weft_status deliver_refusal(struct invocation *call, weft_error *error)
{
    weft_output_discard(call->output);
    json_object_set_new(call->json, "error", json_text(error->message));
    TRY(deliver(call, report_path(call), error));
    return WEFT_INFEASIBLE;
}

/* What was reached before Ctrl-C is worth showing, but not worth an earlier file. */
static weft_status deliver_part(struct invocation *call, weft_error *error)
{
    weft_output_discard(call->output);
    const char *path = report_path(call);
    bool taken = path && g_file_test(path, G_FILE_TEST_IS_REGULAR);
    if (call->report_to_output)
        TRY(deliver(call, taken ? NULL : path, error));
    if (taken)
        return command_fail(error, WEFT_INTERRUPTED, "interrupted; %s is left as it was", path);
    return command_fail(error, WEFT_INTERRUPTED, "interrupted");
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
    return command_fail(error, WEFT_SYSTEM, "cannot write %s: %s", path, g_strerror(errno));
}

static weft_status flush_standard_output(weft_error *error)
{
    weft_output *output = weft_output_create();
    FILE *stream;
    weft_status status = weft_output_open(output, NULL, &stream, error);
    if (status == WEFT_OK)
        status = weft_output_commit(output, error);
    weft_output_destroy(output);
    return status;
}

static weft_status run(struct invocation *call, char **words, weft_error *error)
{
    bool help;
    TRY(invocation_parse(call, words, &help, error));
    if (help) {
        command_print_help(call->command);
        return WEFT_OK;
    }
    TRY(check_destination(option_text(call, "output"), error));
    TRY(reserve_outputs(call, error));
    terminal_attach(&call->context);
    weft_status status = call->command->run(call, error);
    terminal_clear();
    /* Ctrl-C breaks a write to a full pipe, and another write would wait for ever. */
    if ((ferror(stdout) || status == WEFT_SYSTEM) && ending_requested())
        return command_fail(error, WEFT_INTERRUPTED, "interrupted");
    if (ferror(stdout))
        return flush_standard_output(error);
    if (status == WEFT_SYSTEM)
        TRY(weft_output_check(call->output, error));
    if (status != WEFT_OK)
        return status == WEFT_INFEASIBLE ? deliver_refusal(call, error) : status;
    return ending_requested() ? deliver_part(call, error) : deliver(call, report_path(call), error);
}

/* Editors jump to a message that starts FILE:LINE:COLUMN:, so nothing may go before that. */
static void print_error(const weft_error *error)
{
    bool located = g_regex_match_simple("^[^\\n]*?:[0-9]+:[0-9]+: ", error->message, 0, 0);
    fprintf(stderr, "%s%s\n", located ? "" : "weft: ", error->message);
}

static enum exit_status run_command(const struct command *command, char **words)
{
    g_auto(invocation) call = invocation_create(command);
    weft_error error;
    weft_status status = run(&call, words, &error);
    if (status != WEFT_OK)
        print_error(&error);
    else
        status = call.failed_part;
    if (status == WEFT_OK || status == WEFT_INFEASIBLE)
        return status == WEFT_OK && !call.answer_is_no ? EXIT_YES : EXIT_NO;
    return status == WEFT_SYSTEM ? EXIT_SYSTEM : EXIT_BAD_INPUT;
}

static enum exit_status run_program(int count, char **words)
{
    if (count < 2) {
        print_overview(stderr);
        return EXIT_BAD_INPUT;
    }
    const char *name = words[1];
    bool help = g_strv_contains((const char *[]){"help", "--help", "-h", NULL}, name);
    if (help && count > 2)
        name = words[2];
    const struct command *command = find_command(name);
    if (command && !help)
        return run_command(command, words + 1);
    if (command) {
        command_print_help(command);
    } else if (help && count == 2) {
        print_overview(stdout);
    } else if (g_str_equal(name, "--version")) {
        printf("weft %s\n", weft_version());
    } else {
        fprintf(stderr, "weft: unknown command '%s'; 'weft --help' lists them\n", name);
        return EXIT_BAD_INPUT;
    }
    return EXIT_YES;
}

/* Help is printed directly, so nothing has checked yet that it arrived. */
static enum exit_status confirm_output(enum exit_status status)
{
    weft_error error;
    if (status != EXIT_YES || flush_standard_output(&error) == WEFT_OK)
        return status;
    print_error(&error);
    return EXIT_SYSTEM;
}

int main(int count, char **words)
{
    ending_prepare();
    bool leads = farm_join(count > 1 ? find_command(words[1]) : NULL, words + 1);
    enum exit_status status = leads ? confirm_output(run_program(count, words)) : EXIT_YES;
    farm_leave();
    ending_finish();
    return (int)status;
}
