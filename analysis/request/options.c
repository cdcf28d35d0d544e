#include "analysis/request/request.h"

#include "base/lookup.h"
#include "base/values/units.h"

#include <math.h>

const struct option common_options[] = {
    {"output", WEFT_OPTION_TEXT, "PATH", "Where to write", .letter = 'o'},
    {"json", WEFT_OPTION_FLAG, NULL, "Print the result as one JSON object"},
    {"report", WEFT_OPTION_TEXT, "FORMAT", "Print the result in this format (default text)",
     .choices = weft_report_format_info},
    {"seed", WEFT_OPTION_INTEGER, "N", "Seed for every random choice (default 1)", 0, 0x1p64,
     FIELD(weft_context, seed)},
    {"threads", WEFT_OPTION_INTEGER, "N", "Threads to use (default: every core)", 1, 1024,
     FIELD(weft_context, threads)},
    {"time-limit", WEFT_OPTION_REAL, "SECONDS",
     "Search for this long, not for a fixed amount of work", 0.001, 1e9,
     FIELD(weft_context, time_limit)},
    {"limit-scale", WEFT_OPTION_INTEGER, "N", "Raise the limits on input size N times", 1, 1e6,
     FIELD(weft_context, limit_scale)},
    {0},
};

struct option_value {
    const struct option *option;
    GPtrArray *words; /* ends with NULL; NULL for a flag */
    guint64 integer;
    double real;
    GArray *reals; /* of quantities */
};

static void destroy_value(void *data)
{
    struct option_value *value = data;
    g_clear_pointer(&value->words, g_ptr_array_unref);
    g_clear_pointer(&value->reals, g_array_unref);
    g_free(value);
}

GPtrArray *option_values_create(void)
{
    return g_ptr_array_new_with_free_func(destroy_value);
}

const struct option *option_in(const struct option *group, const char *name)
{
    while (group->name && !g_str_equal(group->name, name))
        group++;
    return group->name ? group : NULL;
}

const struct option *command_option(const struct command *command, size_t index)
{
    for (size_t i = 0; i < G_N_ELEMENTS(command->options) && command->options[i]; i++) {
        for (const struct option *option = command->options[i]; option->name; option++) {
            if (index-- == 0)
                return option;
        }
    }
    return command->listed_options ? command->listed_options(index) : NULL;
}

bool command_takes(const struct command *command, const struct option *group)
{
    for (size_t i = 0; i < G_N_ELEMENTS(command->options); i++) {
        if (command->options[i] == group)
            return true;
    }
    return false;
}

static weft_status convert_quantities(struct option_value *value, const char *word,
                                      weft_error *error)
{
    const struct option *option = value->option;
    g_autoptr(GArray) reals = g_array_new(false, false, sizeof(double));
    g_auto(GStrv) items = g_strsplit(*word ? word : " ", ",", option->several ? -1 : 1);
    for (char **item = items; *item; item++) {
        double real = quantity_value(*item, option->dimension);
        if (!(real >= option->least && real <= option->most))
            return weft_fail(
                error, WEFT_INVALID, "--%s takes %s from %.15g to %.15g %s, such as %s, not '%s'",
                option->name, dimension_name(option->dimension), option->least, option->most,
                dimension_symbol(option->dimension), option->example, word);
        g_array_append_val(reals, real);
    }
    value->real = g_array_index(reals, double, 0);
    value->reals = g_steal_pointer(&reals);
    return WEFT_OK;
}

/* A whole number is decimal, even with a leading zero. */
static weft_status convert(struct option_value *value, const char *word, weft_error *error)
{
    const struct option *option = value->option;
    char *end = NULL;
    if (option->dimension && option->most > 0)
        return convert_quantities(value, word, error);
    if (option->type != WEFT_OPTION_REAL && option->type != WEFT_OPTION_INTEGER)
        return WEFT_OK;
    if (option->type == WEFT_OPTION_REAL)
        value->real = g_ascii_strtod(word, &end);
    else if (g_ascii_string_to_unsigned(word, 10, 0, G_MAXUINT64, &value->integer, NULL))
        value->real = (double)value->integer;
    else
        value->real = NAN;
    if ((!end || (end != word && !*end)) && value->real >= option->least &&
        value->real <= option->most)
        return WEFT_OK;
    return weft_fail(error, WEFT_INVALID, "--%s takes a %snumber from %.15g to %.15g, not '%s'",
                     option->name, end ? "" : "whole ", option->least, option->most, word);
}

weft_status option_check(const struct option *option, const char *word, weft_error *error)
{
    struct option_value value = {option};
    TRY(convert(&value, word, error));
    g_clear_pointer(&value.reals, g_array_unref);
    return WEFT_OK;
}

static struct option_value *find_value(const weft_request *call, const char *name)
{
    for (guint i = 0; i < call->values->len; i++) {
        struct option_value *value = call->values->pdata[i];
        if (g_str_equal(value->option->name, name))
            return value;
    }
    return NULL;
}

static weft_status find_option(const struct command *command, const char *name,
                               const struct option **option, bool *listed, weft_error *error)
{
    struct suggestion nearest = {.word = name};
    *listed = false;
    for (size_t i = 0; command->listed_options && (*option = command->listed_options(i)); i++) {
        if ((*listed = g_str_equal((*option)->name, name)))
            return WEFT_OK;
    }
    for (size_t i = 0; (*option = command_option(command, i)); i++) {
        if (g_str_equal((*option)->name, name))
            return WEFT_OK;
        suggestion_offer(&nearest, (*option)->name);
    }
    if ((*option = option_in(common_options, name)))
        return WEFT_OK;
    error_set(error, WEFT_INVALID, "%s has no option '%s'", command->name, name);
    if (nearest.best)
        error_set_remedy(error, "did you mean '%s'?", nearest.best);
    return WEFT_INVALID;
}

weft_status weft_request_set(weft_request *request, const char *option, const char *value,
                             weft_error *error)
{
    struct option_value fresh = {0}, *given = find_value(request, option);
    bool listed;
    TRY(find_option(request->command, option, &fresh.option, &listed, error));
    if ((fresh.option->type == WEFT_OPTION_FLAG) != !value)
        return weft_fail(error, WEFT_INVALID, "--%s %s", option,
                         value ? "takes no value" : "needs a value");
    if (given && value && !listed && fresh.option->type != WEFT_OPTION_LIST)
        return weft_fail(error, WEFT_INVALID, "--%s is given more than once", option);
    if (value && !listed)
        TRY(convert(&fresh, value, error));
    if (!given) {
        g_ptr_array_add(request->values, given = g_memdup2(&fresh, sizeof fresh));
        if (value)
            g_ptr_array_add(given->words = g_ptr_array_new_with_free_func(g_free), NULL);
    }
    if (value)
        g_ptr_array_insert(given->words, (int)given->words->len - 1, g_strdup(value));
    return WEFT_OK;
}

static void store(const struct option_value *value, void *field)
{
    switch (value->option->field_type) {
    case FIELD_BOOL:
        *(bool *)field = true;
        break;
    case FIELD_TEXT:
        *(const char **)field = value->words->pdata[0];
        break;
    case FIELD_LIST:
        *(const char *const **)field = (const char *const *)value->words->pdata;
        break;
    case FIELD_32_BITS:
        *(uint32_t *)field = (uint32_t)value->integer;
        break;
    case FIELD_64_BITS:
        *(uint64_t *)field = value->integer;
        break;
    case FIELD_REAL:
        *(double *)field = value->real;
        break;
    case NO_FIELD:
        break;
    }
}

void options_fill(const weft_request *call, const struct option *group, void *target)
{
    for (const struct option *option = group; option->name; option++) {
        const struct option_value *value = find_value(call, option->name);
        if (value && value->option == option)
            store(value, (char *)target + option->offset);
    }
}

const char *options_given(const weft_request *call, const struct option *group)
{
    for (const struct option *option = group; option->name; option++) {
        const struct option_value *value = find_value(call, option->name);
        if (value && value->option == option)
            return option->name;
    }
    return NULL;
}

bool option_flag(const weft_request *call, const char *name)
{
    const struct option_value *value = find_value(call, name);
    return value && !value->words;
}

const char *const *option_list(const weft_request *call, const char *name)
{
    const struct option_value *value = find_value(call, name);
    return value && value->words ? (const char *const *)value->words->pdata : NULL;
}

GStrv option_items(const weft_request *call, const char *name)
{
    const char *const *words = option_list(call, name);
    if (!words)
        return NULL;
    g_autofree char *joined = g_strjoinv(",", (char **)words);
    char **items = g_strsplit(*joined ? joined : " ", ",", -1);
    for (char **item = items; *item; item++)
        g_strstrip(*item);
    return items;
}

const char *option_text(const weft_request *call, const char *name)
{
    const char *const *words = option_list(call, name);
    return words ? words[0] : NULL;
}

uint64_t option_integer(const weft_request *call, const char *name, uint64_t otherwise)
{
    const struct option_value *value = find_value(call, name);
    return value ? value->integer : otherwise;
}

double option_real(const weft_request *call, const char *name, double otherwise)
{
    const struct option_value *value = find_value(call, name);
    return value ? value->real : otherwise;
}

const double *option_reals(const weft_request *call, const char *name, size_t *count)
{
    const struct option_value *value = find_value(call, name);
    *count = value ? value->reals->len : 0;
    return value ? &g_array_index(value->reals, double, 0) : NULL;
}
