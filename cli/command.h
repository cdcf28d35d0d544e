/* What a command is, and what it is given to run with. */
#ifndef WEFT_CLI_COMMAND_H
#define WEFT_CLI_COMMAND_H

#include "base/error.h"
#include "base/owned.h"
#include "formats/csv/csv_table.h"
#include "report/plot/plot.h"
#include <weft/weft.h>

enum option_type {
    OPTION_FLAG,
    OPTION_TEXT,
    OPTION_LIST, /* may be repeated */
    OPTION_INTEGER,
    OPTION_REAL,
};

/** A list of options ends with an entry that has no name. */
struct option {
    const char *name;
    enum option_type type;
    const char *placeholder;
    const char *help;
    double least, most;           /* of a number */
    weft_info (*choices)(size_t); /* listed by --help */
    char letter;
};

/** Options that several commands take. */
extern const struct option network_options[];   /* --from, -D, --technology, --fail, ... */
extern const struct option bandwidth_options[]; /* --link-gbps, where it is one number */
extern const struct option engine_options[];    /* --engine, --route */
extern const struct option table_options[];     /* --tables */

struct invocation;

struct command {
    const char *name;
    const char *arguments; /* as --help shows them: "NET A B" */
    int least_arguments, most_arguments;
    const char *summary;
    const char *example;              /* the arguments of a real call */
    const struct option *options[16]; /* besides those that every command takes */
    /** Further options, until NULL, whose values are taken unchecked and may be repeated. Optional.
     */
    const struct option *(*listed_options)(size_t index);
    weft_status (*run)(struct invocation *call, weft_error *error);
    /** Does one task of farm_run(), on any thread or in another process. Its `call` has the same
     * options, a context for one thread, and no output. Optional. */
    weft_status (*work)(const struct invocation *call, const json_t *task, json_t **result,
                        weft_error *error);
};

struct invocation {
    const struct command *command;
    char **arguments; /* ends with NULL */
    int argument_count;
    weft_context context;
    /** Files opened here are committed after the command has returned WEFT_OK. */
    weft_output *output;

    /** The result, in both forms. One of them is printed once the files are in place: to the file
     * named by -o where the command sets `report_to_output`, else to standard output. A command
     * that writes data to standard output leaves both empty. */
    json_t *json;
    GString *text;
    bool report_to_output;
    /** Makes the exit status 1. So does WEFT_INFEASIBLE, after which the result is printed too. */
    bool answer_is_no;
    /** A failure of one part of the work, which sets the exit status and leaves the result alone.
     */
    weft_status failed_part;

    GPtrArray *values;
};

struct invocation invocation_create(const struct command *command);
void invocation_clear(struct invocation *call);
typedef struct invocation invocation;
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(invocation, invocation_clear)

/** Reads the command line, and from it the context's settings. `help` is set, and nothing else
 * checked, if --help was given. */
weft_status invocation_parse(struct invocation *call, char **words, bool *help, weft_error *error);
void command_print_help(const struct command *command);

/** Every `struct option` that the command takes, in the order of its help. The caller's to free. */
GPtrArray *command_options(const struct command *command);

/** Whether this group of options is among the command's. */
bool command_takes(const struct command *command, const struct option *group);

/** Whether the command line would take `word` as this option's value. */
weft_status option_check(const struct option *option, const char *word, weft_error *error);

/** One of the options that every command takes. */
const struct option *common_option(const char *name);

/** An option that was not given, or that the command does not take, is false, NULL or `otherwise`.
 */
bool option_flag(const struct invocation *call, const char *name);
const char *option_text(const struct invocation *call, const char *name);
const char *const *option_list(const struct invocation *call, const char *name);
uint64_t option_integer(const struct invocation *call, const char *name, uint64_t otherwise);
double option_real(const struct invocation *call, const char *name, double otherwise);

/** Fills in `error` and yields `status`. */
#define command_fail(error, failure, ...) (error_set(error, failure, __VA_ARGS__), (error)->status)

/** Opens NET as network_options say, faults included. */
weft_status open_network(const struct invocation *call, const char *name, weft_network **network,
                         weft_error *error);

/** Routes as engine_options say, within `vcs` classes (0 for no budget), or reads --tables. */
weft_status open_table(const struct invocation *call, const weft_network *network, size_t vcs,
                       weft_table **table, weft_error *error);

/** Reads --previous, and repairs it within `vcs` classes. */
weft_status reroute_table(const struct invocation *call, const weft_network *network, size_t vcs,
                          weft_table **previous, weft_table **table, weft_error *error);

#endif
