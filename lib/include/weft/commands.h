/* The commands of the weft program, as calls. A request names a command, and takes its arguments
 * and options as the command line spells them. Running it writes the command's files and gives its
 * report. */
#ifndef WEFT_COMMANDS_H
#define WEFT_COMMANDS_H

#include <weft/network.h>
#include <weft/report.h>

typedef struct weft_command {
    const char *name;
    const char *arguments; /**< As help shows them: "NET A B". */
    const char *summary;
    const char *example; /**< The arguments of a real call. */
    /** What its result holds besides the keys of its own group; see weft_key. May be NULL. */
    const char *result;
} weft_command;

/** `name` is NULL past the end. */
WEFT_API weft_command weft_command_info(size_t index);

typedef enum weft_option_type {
    WEFT_OPTION_FLAG,
    WEFT_OPTION_TEXT,
    WEFT_OPTION_LIST, /**< A text that may be given several times. */
    WEFT_OPTION_INTEGER,
    WEFT_OPTION_REAL,
} weft_option_type;

typedef struct weft_option {
    const char *name;
    weft_option_type type;
    const char *placeholder; /**< For its value, in help. NULL for a flag. */
    const char *help;
    weft_info (*choices)(size_t index); /**< May be NULL. */
    char letter;                        /**< Its short form, or 0. */
} weft_option;

/** A command's own options, or with NULL those that every command takes too. `name` is NULL past
 * the end. */
WEFT_API weft_option weft_option_info(const char *command, size_t index);

typedef struct weft_request weft_request;

/** Goes wherever a command's name does. It only opens NET, with the options that commands have for
 * that, and gives the outcome's `network`. */
#define WEFT_OPEN_NETWORK "Network"

WEFT_API weft_status weft_request_create(const char *command, weft_request **request,
                                         weft_error *error);
WEFT_API void weft_request_destroy(weft_request *request);

/** Adds the next argument, such as "mesh(8, 8)". */
WEFT_API void weft_request_add_argument(weft_request *request, const char *text);

/** Adds a network as the next argument, where the command takes NET. The request keeps its own hold
 * on the network. `net` is an argument that opens the same network with no options, for plans and
 * commands that the result quotes. It is NULL if there is none, as for a builder's network. */
WEFT_API void weft_request_add_network(weft_request *request, const weft_network *network,
                                       const char *net);

/** Gives an option, by its name without dashes, a value. That is NULL for a flag. WEFT_INVALID if
 * the command has no such option, or if the value is not of its kind or out of its range. */
WEFT_API weft_status weft_request_set(weft_request *request, const char *option, const char *value,
                                      weft_error *error);

/** Sends to `stream` the data, such as a table, that would go to standard output. */
WEFT_API void weft_request_redirect(weft_request *request, FILE *stream);

/** Promises that the report will only be written, in the outcome's format. Long lists that this
 * format leaves out are then not made. */
WEFT_API void weft_request_write_only(weft_request *request);

/** Where a program should show a report. */
typedef enum weft_placement {
    WEFT_PLACE_NOWHERE, /**< It is in the file of the option "output", or data took its place. */
    WEFT_PLACE_OUTPUT,
    WEFT_PLACE_ASIDE, /**< Data took standard output, so it goes with the warnings. */
} weft_placement;

typedef struct weft_outcome {
    /** The caller's to destroy. It is there after WEFT_OK; after WEFT_INFEASIBLE, with the key
     * "error"; and after WEFT_INTERRUPTED if the figures reached by then hold. Else it is NULL. */
    weft_report *report;
    /** WEFT_OK for yes, and WEFT_INFEASIBLE for no, as with a deadlock. Any other is the failure of
     * one part of the work, such as a row of a sweep. */
    weft_status answer;
    /** The one of weft_report_format_info() that the options ask for. */
    const char *format;
    weft_placement placement;
    /** The caller's to destroy. NULL except after WEFT_OPEN_NETWORK has given WEFT_OK. */
    weft_network *network;
} weft_outcome;

/** Runs a request, once. Its files appear together, and only if it gives WEFT_OK. The options
 * "seed", "threads", "time-limit" and "limit-scale" take the place of those in `context`. */
WEFT_API weft_status weft_request_run(weft_request *request, const weft_context *context,
                                      weft_outcome *outcome, weft_error *error);

/** A context's `progress`, for a caller that only needs to stop the work, and whose own callbacks
 * would be slow. The context's `data` points to a bool, which any thread may set to stop it. */
WEFT_API bool weft_progress_until_set(void *stop, const char *stage, double fraction);

/** Other processes that do a request's independent tasks, such as the runs of a sweep, in place of
 * threads. These functions are called only on the thread that runs the request. */
typedef struct weft_workers {
    size_t count;
    /** Hands a task to an idle worker, which passes it to weft_request_work(). */
    void (*send)(void *data, size_t worker, const char *task);
    /** Some worker's reply, to be freed with free(); or, after a short wait, NULL. */
    char *(*receive)(void *data, size_t *worker);
    /** Asks all to stop the tasks in hand. Each still replies. */
    void (*cancel)(void *data);
    void *data;
} weft_workers;

/** `workers` must outlive the request. */
WEFT_API void weft_request_set_workers(weft_request *request, const weft_workers *workers);

/** Does a task of a request that was made in the same way as this one. The reply also carries any
 * failure and warnings. The caller frees it with free(). */
WEFT_API char *weft_request_work(weft_request *request, const weft_context *context,
                                 const char *task);

#endif
