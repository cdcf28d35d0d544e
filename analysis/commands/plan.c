#include "analysis/sweep/plan.h"
#include "analysis/commands/commands.h"
#include "analysis/options/traffic.h"
#include "analysis/request/destination.h"
#include "analysis/sweep/cells.h"
#include "analysis/sweep/lists.h"

#include <string.h>

#define FIGURE_GROUP "plan"

static const struct option plan_options[] = {
    {"for", WEFT_OPTION_LIST, "NAME=LIST", "Put each value in turn wherever {NAME} stands"},
    {"both", WEFT_OPTION_LIST, "FLAG",
     "Run without and with this flag. Each option below takes a list: 2,4 or 2:8:2 or 2:64:x2"},
    {0},
};

/* One factor of the cross product. Neighbours with the same heading share a cell. */
struct plan_axis {
    char *heading;
    const struct option *option; /* NULL for the networks and for --for */
    char *placeholder;           /* "{NAME}" for --for, else NULL */
    GPtrArray *values;
    guint at;
};

struct planner {
    const weft_request *call;
    GPtrArray *axes;
    size_t most;
};

static void destroy_axis(void *data)
{
    struct plan_axis *axis = data;
    g_free(axis->heading);
    g_free(axis->placeholder);
    g_ptr_array_unref(axis->values);
    g_free(axis);
}

static struct plan_axis *add_axis(struct planner *planner, const char *heading,
                                  const struct option *option)
{
    struct plan_axis *axis = g_new(struct plan_axis, 1);
    *axis =
        (struct plan_axis){g_strdup(heading), option, NULL, g_ptr_array_new_with_free_func(g_free)};
    g_ptr_array_add(planner->axes, axis);
    return axis;
}

static weft_status add_variable(struct planner *planner, const char *word, weft_error *error)
{
    if (!g_regex_match_simple("^[A-Za-z_]\\w*=.", word, G_REGEX_RAW, 0))
        return weft_fail(error, WEFT_INVALID, "--for takes NAME=LIST, as in k=4,8; not '%s'", word);
    int length = (int)strcspn(word, "=");
    g_autofree char *heading = g_strdup_printf("note %.*s", length, word);
    for (guint i = 0; i < planner->axes->len; i++) {
        if (g_str_equal(((struct plan_axis *)planner->axes->pdata[i])->heading, heading))
            return weft_fail(error, WEFT_INVALID, "--for gives %.*s twice", length, word);
    }
    struct plan_axis *axis = add_axis(planner, heading, NULL);
    axis->placeholder = g_strdup_printf("{%.*s}", length, word);
    return expand_list(word + length + 1, true, planner->most, axis->values, error);
}

static weft_status add_loads(const struct planner *planner, const char *word, GPtrArray *values,
                             weft_error *error)
{
    g_autoptr(GArray) loads = g_array_new(false, false, sizeof(double));
    TRY(parse_loads(word, has_multicasts(planner->call), loads, error));
    for (guint i = 0; i < loads->len; i++)
        g_ptr_array_add(values, spell_number(g_array_index(loads, double, i)));
    return WEFT_OK;
}

static weft_status add_values(const struct planner *planner, const char *word,
                              struct plan_axis *axis, weft_error *error)
{
    if (g_str_equal(axis->option->name, "load") && !strchr(word, '{'))
        return add_loads(planner, word, axis->values, error);
    int name = axis->option->letter == 'D' && strchr(word, '=') ? (int)strcspn(word, "=") + 1 : 0;
    g_autoptr(GPtrArray) items = g_ptr_array_new_with_free_func(g_free);
    /* To --fail, 3:4 is a vertex and its port. */
    bool ranges = !g_str_equal(axis->option->name, "fail");
    TRY(expand_list(word + name, ranges, planner->most, items, error));
    for (guint i = 0; i < items->len; i++) {
        const char *item = items->pdata[i];
        g_autofree char *text = g_strdup_printf("%.*s%s", *item ? name : 0, word, item);
        TRY(expand_braces(text, planner->most, axis->values, error));
    }
    return WEFT_OK;
}

static weft_status add_option(struct planner *planner, const struct option *option,
                              weft_error *error)
{
    const char *const *both = option_list(planner->call, "both");
    const char *const *words = option_list(planner->call, option->name);
    const char *heading = option->letter == 'D' ? "D" : option->name;
    bool varies = both && g_strv_contains(both, option->name);
    if (varies || option_flag(planner->call, option->name)) {
        GPtrArray *values = add_axis(planner, heading, option)->values;
        if (varies)
            g_ptr_array_add(values, g_strdup("false"));
        g_ptr_array_add(values, g_strdup("true"));
    }
    struct plan_axis *axis = NULL;
    for (; words && *words; words++) {
        if (!axis || option->type == WEFT_OPTION_LIST)
            axis = add_axis(planner, heading, option);
        TRY(add_values(planner, *words, axis, error));
    }
    return WEFT_OK;
}

static weft_status check_flag(const char *name, weft_error *error)
{
    if (plan_option_named(name) && plan_option_named(name)->type == WEFT_OPTION_FLAG)
        return WEFT_OK;
    return weft_fail(error, WEFT_INVALID,
                     "--both takes one of simulate's flags, such as lookahead; not '%s'", name);
}

static bool is_used(const GPtrArray *axes, const char *placeholder)
{
    for (guint i = 0; i < axes->len; i++) {
        const GPtrArray *values = ((struct plan_axis *)axes->pdata[i])->values;
        for (guint v = 0; v < values->len; v++) {
            if (strstr(values->pdata[v], placeholder))
                return true;
        }
    }
    return false;
}

static weft_status check_variables(const GPtrArray *axes, weft_error *error)
{
    for (guint i = 0; i < axes->len; i++) {
        const char *placeholder = ((struct plan_axis *)axes->pdata[i])->placeholder;
        if (placeholder && !is_used(axes, placeholder))
            return weft_fail(error, WEFT_INVALID,
                             "--for would only repeat rows" REMEDY
                             "write %s, braces included, where its values go",
                             placeholder);
    }
    return WEFT_OK;
}

/* The load comes last, so that the rows of one curve are together. */
static weft_status add_axes(struct planner *planner, weft_error *error)
{
    const weft_request *call = planner->call;
    if (call->has_unnamed_network)
        return weft_fail(error, WEFT_INVALID,
                         "a plan names its networks, but this one was built in memory or opened "
                         "with options" REMEDY "export it, and give that file");
    struct plan_axis *networks = add_axis(planner, "network", NULL);
    for (char **network = call->arguments; *network; network++)
        TRY(expand_braces(*network, planner->most, networks->values, error));
    for (const char *const *word = option_list(call, "for"); word && *word; word++)
        TRY(add_variable(planner, *word, error));
    for (const char *const *word = option_list(call, "both"); word && *word; word++)
        TRY(check_flag(*word, error));
    for (int last = 0; last <= 1; last++) {
        for (size_t i = 0; plan_option(i); i++) {
            if (g_str_equal(plan_option(i)->name, "load") == last)
                TRY(add_option(planner, plan_option(i), error));
        }
    }
    return check_variables(planner->axes, error);
}

static weft_status append_value(const GPtrArray *axes, const struct plan_axis *axis, GString *cell,
                                weft_error *error)
{
    g_autoptr(GString) value = g_string_new(axis->values->pdata[axis->at]);
    for (guint i = 0; i < axes->len; i++) {
        const struct plan_axis *other = axes->pdata[i];
        if (other->placeholder)
            g_string_replace(value, other->placeholder, other->values->pdata[other->at], 0);
    }
    if (strpbrk(value->str, "{}"))
        return weft_fail(error, WEFT_INVALID,
                         "braces hold a list, as in {4,8}, or a name that --for sets" REMEDY
                         "see '%s'",
                         value->str);
    if (value->len && axis->option && axis->option->type != WEFT_OPTION_FLAG)
        TRY(option_check(axis->option, value->str, error));
    g_string_append_printf(cell, "%s%s", cell->len && value->len ? "; " : "", value->str);
    return WEFT_OK;
}

static weft_status append_line(const GPtrArray *axes, bool headings, GString *text,
                               weft_error *error)
{
    g_autoptr(GString) cell = g_string_new(NULL);
    for (guint i = 0; i < axes->len; i++) {
        const struct plan_axis *axis = axes->pdata[i];
        const struct plan_axis *next = i + 1 < axes->len ? axes->pdata[i + 1] : NULL;
        if (!headings)
            TRY(append_value(axes, axis, cell, error));
        if (next && g_str_equal(next->heading, axis->heading))
            continue;
        csv_append_cell(text, headings ? axis->heading : cell->str, next ? ',' : '\n');
        g_string_truncate(cell, 0);
    }
    return WEFT_OK;
}

/* Counts like an odometer. False once it has come round. */
static bool advance(const GPtrArray *axes)
{
    for (guint i = axes->len; i-- > 0;) {
        struct plan_axis *axis = axes->pdata[i];
        if (++axis->at < axis->values->len)
            return true;
        axis->at = 0;
    }
    return false;
}

static weft_status run_plan(weft_request *call, weft_error *error)
{
    g_autoptr(GPtrArray) axes = g_ptr_array_new_with_free_func(destroy_axis);
    struct planner planner = {call, axes, (size_t)MOST_RUNS * call->context.limit_scale};
    TRY(add_axes(&planner, error));
    double rows = 1;
    for (guint i = 0; i < axes->len; i++)
        rows *= ((struct plan_axis *)axes->pdata[i])->values->len;
    if (rows > (double)planner.most)
        return refuse_rows(planner.most, error);

    g_autoptr(GString) text = g_string_new(NULL);
    TRY(append_line(axes, true, text, error));
    do
        TRY(append_line(axes, false, text, error));
    while (advance(axes));
    FILE *stream;
    const char *path = option_text(call, "output");
    TRY(refuse_json_beside(call, "the plan", error));
    TRY(weft_output_open(call->output, path, &stream, error));
    fputs(text->str, stream);
    if (stream != output_standard_stream(call->output)) {
        REPORT_TEXT(call->report, path, "plan", "Plan", "The file that was written");
        REPORT_NUMBER(call->report, rows, "rows", "Rows", "How many rows it has");
    }
    return WEFT_OK;
}

const struct command plan_command = {
    .name = "plan",
    .arguments = "NET...",
    .least_arguments = 1,
    .most_arguments = G_MAXINT,
    .summary = "Write a plan for sweep, with every combination of some lists and ranges",
    .example = "'{mesh,torus}({k}, {k})' --for k=4,8 --vcs 2,4 --load 0.1:0.5:0.1 -o plan.csv",
    .options = {plan_options},
    .listed_options = plan_option,
    .run = run_plan,
};
