/* The table of kinds, and --plot. */
#include "analysis/plots/kind.h"
#include "analysis/request/destination.h"

#include "base/files/capture.h"
#include "base/lookup.h"

#include <math.h>
#include <string.h>

/* A command's default is the first of its kinds for which the result has data. */
static const struct plot_kind *const kinds[] = {
    &bandwidth_plot, &latency_plot, &accepted_plot, &cost_plot,     &distances_plot,
    &failures_plot,  &loads_plot,   &sizes_plot,    &timeline_plot, &links_plot,
};

static weft_info kind_info(size_t index)
{
    return index < G_N_ELEMENTS(kinds) ? kinds[index]->info : (weft_info){0};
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
    SERIES_NAME_OPTION,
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
    return offers(call, kind) && (!name || g_ascii_strcasecmp(name, kind->info.name) == 0);
}

/* Only a kind whose first command this is can be its default. */
bool plot_may_show(const weft_request *call, const char *kind)
{
    for (size_t i = 0; option_text(call, "plot") && i < G_N_ELEMENTS(kinds); i++) {
        if (g_str_equal(kinds[i]->info.name, kind) && is_chosen(call, kinds[i]))
            return option_text(call, "plot-kind") ||
                   g_str_equal(kinds[i]->commands[0], call->command->name);
    }
    return false;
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
            g_string_append_printf(offered, "%s%s", offered->len ? ", " : "", kinds[i]->info.name);
    }
    if (chosen)
        return weft_fail(error, WEFT_INVALID, "the %s plot needs %s", chosen->info.name,
                         chosen->needs);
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
    else if (options_given(call, plot_options))
        return weft_fail(error, WEFT_INVALID, "--%s needs --plot FILE",
                         options_given(call, plot_options));
    return plot_check_file(call, error);
}

bool all_share(const weft_report *networks, const char *path)
{
    const weft_report *first = weft_report_at(networks, 0);
    double number = weft_report_number(first, path);
    FOR_EACH_PART (other, networks) {
        double own = weft_report_number(other, path);
        if ((own != number && !(isnan(own) && isnan(number))) ||
            g_strcmp0(weft_report_text(first, path), weft_report_text(other, path)) != 0)
            return false;
    }
    return true;
}

static weft_report *create_borrowing_list(void)
{
    weft_report *list = report_add(NULL, NULL, WEFT_VALUE_LIST);
    g_ptr_array_set_free_func(list->parts, NULL);
    return list;
}

static int compare_numbers(const void *a, const void *b, void *key)
{
    double first = weft_report_number(*(weft_report *const *)a, key);
    double second = weft_report_number(*(weft_report *const *)b, key);
    return (first > second) - (first < second);
}

weft_report *sorted_by(const weft_report *list, const char *key)
{
    weft_report *sorted = create_borrowing_list();
    FOR_EACH_PART (item, list)
        g_ptr_array_add(sorted->parts, (void *)item);
    g_ptr_array_sort_with_data(sorted->parts, compare_numbers, (char *)key);
    return sorted;
}

/* NULL if no network has data. Those without are named in the plot's note. */
static plot_data *create_plot(const struct plot_kind *kind, const weft_report *result)
{
    const weft_report *all = weft_report_find(result, "networks");
    all = all ? all : weft_report_find(result, "designs");
    g_autoptr(weft_report) networks = create_borrowing_list();
    g_autoptr(GString) omissions = g_string_new(NULL);
    for (size_t i = 0; i < (all ? weft_report_count(all) : 1); i++) {
        const weft_report *network = all ? weft_report_at(all, i) : result;
        const char *name = weft_report_text(network, "network");
        if (kind->has_data(network))
            g_ptr_array_add(networks->parts, (void *)network);
        else if (name)
            g_string_append_printf(omissions, "%s%s", omissions->len ? "; " : "No data for ", name);
    }
    plot_data *plot = weft_report_count(networks) ? kind->create(networks) : NULL;
    if (plot && omissions->len)
        plot_add_note(plot, "%s.", omissions->str);
    return plot;
}

/* The result is worth keeping even so, and an earlier plot must not pass for this run's. */
static plot_data *create_apology(const weft_request *call, const char *reason)
{
    context_warn(&call->context, "the plot is empty: %s", reason);
    g_autofree char *title = g_strconcat("The plot is empty: ", reason, NULL);
    return plot_create(&(struct plot_settings){.title = title});
}

weft_status plot_write(const weft_request *call, const weft_report *result, weft_error *error)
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
    const char *const *names = option_list(call, "series-name");
    weft_error mismatch;
    if (plot && names && plot_rename(plot, names, &mismatch) != WEFT_OK)
        context_warn(&call->context, "--series-name is not used: %s", mismatch.message);
    plot = plot ? plot : create_apology(call, reason);
    FILE *stream;
    TRY(weft_output_open(call->output, path, &stream, error));
    weft_status status = plot_render(plot, format, &call->context, stream, error);
    if (status != WEFT_LIMIT)
        return status;
    g_autoptr(plot_data) apology = create_apology(call, error->message);
    return plot_render(apology, format, &call->context, stream, error);
}

weft_status plot_svg(const weft_request *call, const char *kind, char **svg, weft_error *error)
{
    size_t index;
    TRY(info_find(kind_info, "plot", kind, &index, error));
    g_autoptr(plot_data) plot = create_plot(kinds[index], call->report);
    if (!plot)
        return WEFT_OK;
    g_autofree char *text = NULL;
    weft_status status =
        CAPTURE(&text, error, plot_render(plot, "svg", &call->context, captured, error));
    *svg = status == WEFT_OK ? g_steal_pointer(&text) : NULL;
    if (status == WEFT_LIMIT)
        context_warn(&call->context, "there is no %s plot: %s", kind, error->message);
    return status == WEFT_LIMIT ? WEFT_OK : status;
}
