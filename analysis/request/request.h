/* What a command is, and what it is given to run with. */
#ifndef WEFT_ANALYSIS_REQUEST_REQUEST_H
#define WEFT_ANALYSIS_REQUEST_REQUEST_H

#include "analysis/request/options.h"
#include "base/context.h"
#include "base/files/output.h"
#include "formats/csv/csv_table.h"
#include "report/plot/plot.h"
#include "report/report.h"

#include <weft/weft.h>

struct command {
    const char *name, *arguments;        /* as in weft_command */
    int least_arguments, most_arguments; /* the second only if it is more */
    const char *summary, *example, *result;
    const struct option *options[24]; /* besides those that every command takes */
    /** Further options, until NULL, whose values are taken unchecked and may be repeated. Optional.
     */
    const struct option *(*listed_options)(size_t index);
    weft_status (*run)(weft_request *call, weft_error *error);
    /** Does one task of farm_run(), on any thread or in another process. Its `call` has the same
     * options, a context for one thread, and no output. Optional. */
    weft_status (*work)(const weft_request *call, const json_t *task, json_t **result,
                        weft_error *error);
};

struct weft_request {
    const struct command *command;
    char **arguments; /* ends with NULL */
    int argument_count;
    GPtrArray *networks; /* by argument: the network that was given in place of a name, or NULL */
    bool has_unnamed_network; /* one of those cannot be opened again from its argument */
    GPtrArray *values;        /* of the options that were given */
    const weft_workers *workers;
    GPtrArray *slots; /* of a farm's task, or in a worker of its last one; see farm.h */

    weft_context context;
    struct relay *relay; /* to the caller's context */
    /** Files opened here are committed after the command has returned WEFT_OK. */
    weft_output *output;

    weft_report *report;
    weft_network *opened;  /* for the outcome */
    const char *format;    /* of the report. A command may choose another */
    bool write_only;       /* nobody will read its parts */
    bool report_to_output; /* -o names the report's file, and not the data's */
    bool report_aside;     /* it is still to be shown if data takes standard output */
    bool answer_is_no;     /* as it also is after WEFT_INFEASIBLE */
    /** A failure of one part of the work, which leaves the result alone. */
    weft_status failed_part;
};

weft_request *request_create(const struct command *command);

/** Checks the number of arguments, and makes the request's context from `context` and the options.
 * The command may then be run. */
weft_status request_start(weft_request *call, const weft_context *context, weft_error *error);

/** Whether the caller has asked for the work to stop. */
bool request_interrupted(const weft_request *call);

extern const struct option network_options[];   /* --from, -D, --technology, --fail, ... */
extern const struct option bandwidth_options[]; /* --link-gbps, where it is one number */
extern const struct option engine_options[];    /* --engine, --route */
extern const struct option detour_options[], protocol_options[]; /* --detour */
extern const struct option table_options[];                      /* --tables */
extern const struct option budget_options[]; /* --vcs, where it is a budget of classes */

/** Opens an argument as network_options say, faults included. */
weft_status open_network(const weft_request *call, int argument, weft_network **network,
                         weft_error *error);

/** Opens an argument with these options alone. */
weft_status open_argument(const weft_request *call, int argument, const weft_open_options *options,
                          weft_network **network, weft_error *error);

/** What engine_options and budget_options say, where the command takes them. */
weft_route_options route_options(const weft_request *call);

/** Routes with route_options(), or reads --tables, and adds any --detour. */
weft_status open_table(const weft_request *call, const weft_network *network, weft_table **table,
                       weft_error *error);

/** With --protocol, replaces the table by one that adds it and owns the first. */
weft_status add_given_protocol(const weft_request *call, weft_table **table, weft_error *error);

#endif
