/* Making a request, and giving it a context. */
#include "analysis/request/request.h"

#include "base/c_locale.h"
#include "base/lookup.h"
#include "network/network.h"

/* Stands between a command and the caller's callbacks. It remembers a request to stop, and gives
 * the caller's own locale back for each call. */
struct relay {
    weft_context outer;
    locale_t locale;
    const weft_output *output;
    const char *stage;
    double fraction;
    bool stopped;
};

#define IN_CALLERS_LOCALE(relay, statement)                                                        \
    do {                                                                                           \
        locale_t own = uselocale((relay)->locale);                                                 \
        statement;                                                                                 \
        uselocale(own);                                                                            \
    } while (0)

static void ask_caller(struct relay *relay)
{
    if (!relay->stopped)
        IN_CALLERS_LOCALE(relay, relay->stopped = !context_progress(&relay->outer, relay->stage,
                                                                    relay->fraction));
}

/* Work whose output has nowhere to go stops too. */
static bool relay_progress(void *data, const char *stage, double fraction)
{
    struct relay *relay = data;
    relay->stage = stage == relay->stage ? stage : g_intern_string(stage);
    relay->fraction = fraction;
    ask_caller(relay);
    return !relay->stopped && !ferror_unlocked(output_standard_stream(relay->output));
}

static void relay_warning(void *data, const char *message)
{
    const struct relay *relay = data;
    IN_CALLERS_LOCALE(relay, context_warn(&relay->outer, "%s", message));
}

static void relay_notice(void *data, const weft_error *notice)
{
    const struct relay *relay = data;
    IN_CALLERS_LOCALE(relay, context_notice(&relay->outer, notice));
}

static void relay_read(void *data, const char *path, const void *bytes, size_t size)
{
    const struct relay *relay = data;
    IN_CALLERS_LOCALE(relay, relay->outer.read(relay->outer.data, path, bytes, size));
}

/* A task of a farm has no relay, and a callback of its own. */
bool request_interrupted(const weft_request *call)
{
    if (!call->relay)
        return !context_progress(&call->context, "", 0);
    ask_caller(call->relay);
    return call->relay->stopped;
}

bool weft_progress_until_set(void *stop, G_GNUC_UNUSED const char *stage,
                             G_GNUC_UNUSED double fraction)
{
    return !__atomic_load_n((bool *)stop, __ATOMIC_RELAXED);
}

weft_request *request_create(const struct command *command)
{
    weft_request *call = g_new(weft_request, 1);
    *call = (weft_request){
        .command = command,
        .arguments = g_new0(char *, 1),
        .networks = g_ptr_array_new_with_free_func((GDestroyNotify)weft_network_destroy),
        .values = option_values_create(),
        .output = weft_output_create(),
        .report = report_create(),
    };
    return call;
}

void weft_request_destroy(weft_request *request)
{
    if (!request)
        return;
    weft_report_destroy(request->report);
    weft_network_destroy(request->opened);
    weft_output_destroy(request->output);
    g_free(request->relay);
    g_clear_pointer(&request->slots, g_ptr_array_unref);
    g_ptr_array_unref(request->values);
    g_ptr_array_unref(request->networks);
    g_strfreev(request->arguments);
    g_free(request);
}

void weft_request_add_argument(weft_request *request, const char *text)
{
    request->arguments = g_renew(char *, request->arguments, request->argument_count + 2);
    request->arguments[request->argument_count++] = g_strdup(text);
    request->arguments[request->argument_count] = NULL;
    g_ptr_array_add(request->networks, NULL);
}

void weft_request_add_network(weft_request *request, const weft_network *network, const char *net)
{
    weft_request_add_argument(request, net ? net : "NET");
    request->has_unnamed_network |= !net;
    request->networks->pdata[request->argument_count - 1] = network_hold(network);
}

void weft_request_redirect(weft_request *request, FILE *stream)
{
    output_redirect(request->output, stream);
}

void weft_request_write_only(weft_request *request)
{
    request->write_only = true;
}

void weft_request_set_workers(weft_request *request, const weft_workers *workers)
{
    request->workers = workers;
}

static weft_status check_arguments(const weft_request *call, weft_error *error)
{
    const struct command *command = call->command;
    int most = MAX(command->least_arguments, command->most_arguments);
    if (call->argument_count < command->least_arguments)
        return weft_fail(error, WEFT_INVALID, "%s needs %s, as in: weft %s %s", command->name,
                         command->arguments, command->name, command->example);
    if (call->argument_count > most)
        return weft_fail(error, WEFT_INVALID,
                         "unexpected argument '%s'" REMEDY
                         "put quotes round a call, as in: weft %s %s",
                         call->arguments[most], command->name, command->example);
    return WEFT_OK;
}

static weft_status choose_format(weft_request *call, weft_error *error)
{
    const char *name = option_text(call, "report");
    bool json = option_flag(call, "json");
    const char *usual = json ? "json" : "text";
    size_t index;
    TRY(info_find(weft_report_format_info, "format", name ? name : usual, &index, error));
    call->format = weft_report_format_info(index).name;
    if (json && !g_str_equal(call->format, "json"))
        return weft_fail(error, WEFT_INVALID, "give either --json or --report %s", name);
    return WEFT_OK;
}

weft_status request_start(weft_request *call, const weft_context *context, weft_error *error)
{
    if (call->relay)
        return weft_fail(error, WEFT_INVALID, "this request has been run" REMEDY "make another");
    struct relay *relay = call->relay = g_new(struct relay, 1);
    call->context = context ? *context : (weft_context)WEFT_CONTEXT_INIT;
    *relay = (struct relay){call->context, uselocale(NULL), call->output, "Starting"};
    call->context.progress = relay_progress;
    call->context.warn = relay_warning;
    call->context.notice = relay_notice;
    call->context.read = relay->outer.read ? relay_read : NULL;
    call->context.data = relay;
    options_fill(call, common_options, &call->context);
    TRY(choose_format(call, error));
    return check_arguments(call, error);
}
