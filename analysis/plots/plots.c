/* The table of kinds, and --plot. */
#include "analysis/plots/kind.h"
#include "analysis/request/destination.h"

#include <stdlib.h>
#include <string.h>

/* A command's default is the first of its kinds for which the result has data. */
static const struct plot_kind *const kinds[] = {
    &bandwidth_plot, &latency_plot,  &accepted_plot, &cost_plot,
    &distances_plot, &failures_plot, &loads_plot,
};

static weft_info kind_info(size_t index)
{
    return index < G_N_ELEMENTS(kinds) ? (weft_info){kinds[index]->name, kinds[index]->summary}
                                       : (weft_info){0};
}

#define PLOT_OPTION                                                                                \
    {                                                                                              \
        "plot", WEFT_OPTION_TEXT, "FILE",                                                          \
            "Plot the result: .svg, .png, .pdf, or .gp for the script"                             \
    }

const struct option plot_options[] = {
    PLOT_OPTION,
    {"plot-kind", WEFT_OPTION_TEXT, "KIND", "What to plot (default: the first that applies)",
     .choices = kind_info},
    {0},
};

const struct option single_plot_options[] = {PLOT_OPTION, {0}};

weft_status plot_format(const char *path, const char **format, weft_error *error)
{
    const char *dot = is_standard_output(path) ? ".svg" : strrchr(path, '.');
    for (size_t i = 0; (*format = plot_format_info(i).name); i++) {
        if (dot && g_ascii_strcasecmp(dot + 1, *format) == 0)
            return WEFT_OK;
    }
    return weft_fail(error, WEFT_INVALID,
                     "a plot's file must end in .svg, .png, .pdf or .gp, which '%s' does not",
                     path);
}

static bool offers(const weft_request *call, const struct plot_kind *kind)
{
    return g_strv_contains(kind->commands, call->command->name);
}

static bool is_chosen(const weft_request *call, const struct plot_kind *kind)
{
    const char *name = option_text(call, "plot-kind");
    return offers(call, kind) && (!name || g_ascii_strcasecmp(name, kind->name) == 0);
}

static bool runs_section(const weft_request *call, const char *section)
{
    const char *const *only = option_list(call, "only");
    if (!only || !section)
        return true;
    g_autofree char *joined = g_strjoinv(",", (char **)only);
    g_autofree char *lower = g_ascii_strdown(joined, -1);
    return strstr(lower, section) != NULL;
}

/* As far as the options tell. */
static bool is_possible(const weft_request *call, const struct plot_kind *kind)
{
    const char *values = kind->option ? option_text(call, kind->option) : ",";
    return values && strchr(values, ',') && runs_section(call, kind->sections[0]) &&
           runs_section(call, kind->sections[1]);
}

static weft_status check_kind(const weft_request *call, weft_error *error)
{
    g_autoptr(GString) offered = g_string_new(NULL);
    const struct plot_kind *chosen = NULL;
    for (size_t i = 0; i < G_N_ELEMENTS(kinds); i++) {
        if (is_chosen(call, kinds[i]) && is_possible(call, kinds[i]))
            return WEFT_OK;
        if (is_chosen(call, kinds[i]) && !chosen)
            chosen = kinds[i];
        if (offers(call, kinds[i]))
            g_string_append_printf(offered, "%s%s", offered->len ? ", " : "", kinds[i]->name);
    }
    if (chosen)
        return weft_fail(error, WEFT_INVALID, "the %s plot needs %s", chosen->name, chosen->needs);
    return weft_fail(error, WEFT_INVALID, "%s has no plot '%s'; it has %s", call->command->name,
                     option_text(call, "plot-kind"), offered->str);
}

/* It writes an empty plot, and discards it. */
weft_status plot_check_file(const weft_request *call, weft_error *error)
{
    const char *path = option_text(call, "plot"), *format;
    if (!path)
        return WEFT_OK;
    if (is_standard_output(path))
        return weft_fail(error, WEFT_INVALID, "--plot needs a file, such as plot.svg");
    TRY(plot_format(path, &format, error));
    g_autoptr(weft_output) trial = weft_output_create();
    g_autoptr(plot_data) empty = plot_create(NULL);
    FILE *stream;
    TRY(weft_output_open(trial, path, &stream, error));
    return plot_render(empty, format, &call->context, stream, error);
}

weft_status plot_check(const weft_request *call, weft_error *error)
{
    if (option_text(call, "plot"))
        TRY(check_kind(call, error));
    else if (option_text(call, "plot-kind"))
        return weft_fail(error, WEFT_INVALID, "--plot-kind needs --plot FILE");
    return plot_check_file(call, error);
}

/* NULL if no network has data. Those without are named in the plot's note. */
static plot_data *create_plot(const struct plot_kind *kind, const json_t *result)
{
    const json_t *all = json_object_get(result, "networks");
    all = all ? all : json_object_get(result, "designs");
    g_autoptr(json_t) networks = json_array();
    g_autoptr(GString) omissions = g_string_new(NULL);
    for (size_t i = 0; i < (all ? json_array_size(all) : 1); i++) {
        const json_t *network = all ? json_array_get(all, i) : result;
        const char *name = plot_text(network, "network");
        if (kind->has_data(network))
            json_array_append(networks, (json_t *)network);
        else if (name)
            g_string_append_printf(omissions, "%s%s", omissions->len ? "; " : "No data for ", name);
    }
    if (omissions->len)
        g_string_append_c(omissions, '.');
    return json_array_size(networks) ? kind->create(networks, omissions->str) : NULL;
}

/* The result is worth keeping even so, and an earlier plot must not pass for this run's. */
static plot_data *create_apology(const weft_request *call, const char *reason)
{
    g_autofree char *message = g_strconcat("the plot is empty: ", reason, NULL);
    call->context.warn(call->context.data, message);
    struct plot_settings options = {0};
    message[0] = g_ascii_toupper(message[0]);
    options.title = message;
    return plot_create(&options);
}

weft_status plot_write(const weft_request *call, const json_t *result, weft_error *error)
{
    const char *path = option_text(call, "plot"), *format;
    if (!path || request_interrupted(call))
        return WEFT_OK;
    TRY(plot_format(path, &format, error));
    g_autoptr(plot_data) plot = NULL;
    g_autofree char *reason = NULL;
    for (size_t i = 0; i < G_N_ELEMENTS(kinds) && !plot; i++) {
        if (!is_chosen(call, kinds[i]) || !is_possible(call, kinds[i]))
            continue;
        plot = create_plot(kinds[i], result);
        reason = reason ? reason : g_strconcat("it needs ", kinds[i]->needs, NULL);
    }
    plot = plot ? plot : create_apology(call, reason);
    FILE *stream;
    TRY(weft_output_open(call->output, path, &stream, error));
    weft_status status = plot_render(plot, format, &call->context, stream, error);
    if (status != WEFT_LIMIT)
        return status;
    g_autoptr(plot_data) apology = create_apology(call, error->message);
    return plot_render(apology, format, &call->context, stream, error);
}

weft_status plot_svg(const weft_request *call, const json_t *result, const char *kind, char **svg,
                     weft_error *error)
{
    *svg = NULL;
    g_autoptr(plot_data) plot = NULL;
    for (size_t i = 0; i < G_N_ELEMENTS(kinds) && !plot; i++)
        plot = g_str_equal(kinds[i]->name, kind) ? create_plot(kinds[i], result) : NULL;
    if (!plot)
        return WEFT_OK;
    char *text = NULL;
    size_t size;
    FILE *stream = open_memstream(&text, &size);
    if (!stream)
        return weft_fail(error, WEFT_SYSTEM, "out of memory");
    weft_status status = plot_render(plot, "svg", &call->context, stream, error);
    if (fclose(stream) == 0 && status == WEFT_OK)
        *svg = g_strdup(strstr(text, "<svg"));
    free(text);
    if (status != WEFT_LIMIT)
        return status;
    g_autofree char *warning = g_strdup_printf("there is no %s plot: %s", kind, error->message);
    call->context.warn(call->context.data, warning);
    return WEFT_OK;
}
