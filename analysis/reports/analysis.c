#include "analysis/reports/sections/section.h"

#include <math.h>

static const struct section *const sections[] = {
    /* clang-format off */
    &counts_section,
    &distance_section,
    &diversity_section,
    &bisection_section,
    &throughput_section,
    &resilience_section,
    &cost_section,
    &components_section,
    /* clang-format on */
};
G_STATIC_ASSERT(G_N_ELEMENTS(sections) <= MAX_SECTIONS);

const char too_few_endpoints[] = "undefined: it needs at least two endpoints";

void set_figure(json_t *object, const char *key, double value)
{
    json_object_set_new(object, key, json_figure(value));
}

void section_warn(const weft_request *call, const analysis *results, const char *what,
                  const char *detail)
{
    g_autofree char *message =
        g_strdup_printf("%s %s: %s", weft_network_name(results->network), what, detail);
    call->context.warn(call->context.data, message);
}

char *bandwidth_text(double lower_gbps, double upper_gbps)
{
    double scale = upper_gbps >= 1000 ? 1000 : 1;
    const char *unit = upper_gbps >= 1000 ? "Tb/s" : "Gb/s";
    if (lower_gbps == upper_gbps)
        return g_strdup_printf("%.9g %s", upper_gbps / scale, unit);
    /* The slack keeps a figure that is already short, such as 0.3, as it is. */
    double lower = floor(lower_gbps * 1e6 + 1e-3) / 1e6,
           upper = ceil(upper_gbps * 1e6 - 1e-3) / 1e6;
    return g_strdup_printf("%.15g to %.15g %s", lower / scale, upper / scale, unit);
}

static weft_info section_info(size_t index)
{
    return index < G_N_ELEMENTS(sections)
               ? (weft_info){sections[index]->name, sections[index]->summary}
               : (weft_info){0};
}

const struct option analysis_options[] = {
    {"only", WEFT_OPTION_LIST, "NAME,...", "Run just these analyses", .choices = section_info},
    {0},
};

const struct option trial_and_cost_options[] = {
    {"failures", WEFT_OPTION_LIST, "N%,...", "Links to fail in the trials (default 1%,5%,10%,20%)"},
    {"trials", WEFT_OPTION_INTEGER, "N", "Trials for each of those (default 10, fewer if large)", 1,
     1e6},
    {"catalogue", WEFT_OPTION_TEXT, "FILE", "Prices and powers, in place of the built-in examples"},
    {0},
};

static weft_status choose_section(const char *name, unsigned *chosen, weft_error *error)
{
    g_autoptr(GString) names = g_string_new(NULL);
    for (size_t i = 0; i < G_N_ELEMENTS(sections); i++) {
        if (g_ascii_strcasecmp(name, sections[i]->name) == 0) {
            *chosen |= 1U << i;
            return WEFT_OK;
        }
        g_string_append_printf(names, "%s%s", i ? ", " : "", sections[i]->name);
    }
    return weft_fail(error, WEFT_INVALID, "unknown analysis '%s'" REMEDY "--only takes %s", name,
                     names->str);
}

static weft_status choose_sections(const char *const *lists, unsigned *chosen, weft_error *error)
{
    for (size_t i = 0; i < G_N_ELEMENTS(sections); i++)
        *chosen |= (unsigned)(!lists || sections[i]->always) << i;
    for (; lists && *lists; lists++) {
        g_auto(GStrv) names = g_strsplit(*lists, ",", -1);
        if (!*names)
            return choose_section("", chosen, error);
        for (char **name = names; *name; name++)
            TRY(choose_section(g_strstrip(*name), chosen, error));
    }
    return WEFT_OK;
}

static bool has_section(unsigned set, size_t section)
{
    return set >> section & 1;
}

static weft_status run_section(const weft_request *call, analysis *results, size_t index,
                               weft_error *error)
{
    const struct section *section = sections[index];
    weft_status status = WEFT_OK;
    if (section->run && request_interrupted(call))
        status = WEFT_INTERRUPTED;
    else if (section->run)
        status = section->run(call, results, &results->of_section[index], error);
    if (status == WEFT_OK)
        results->finished |= 1U << index;
    results->interrupted = request_interrupted(call);
    return status == WEFT_INTERRUPTED ? WEFT_OK : status;
}

static weft_status run_sections(const weft_request *call, analysis *results, weft_error *error)
{
    for (int first = 1; first >= 0; first--) {
        for (size_t i = 0; i < G_N_ELEMENTS(sections); i++) {
            if (has_section(results->chosen, i) && sections[i]->runs_first == first)
                TRY(run_section(call, results, i, error));
        }
    }
    return WEFT_OK;
}

weft_status analysis_run(const weft_request *call, const weft_network *network, analysis *results,
                         weft_error *error)
{
    return analysis_run_only(call, network, option_list(call, "only"), results, error);
}

weft_status analysis_run_only(const weft_request *call, const weft_network *network,
                              const char *const *only, analysis *results, weft_error *error)
{
    results->network = network;
    TRY(choose_sections(only, &results->chosen, error));
    bool needs_pairs = false;
    for (size_t i = 0; i < G_N_ELEMENTS(sections); i++)
        needs_pairs |=
            has_section(results->chosen, i) && !sections[i]->always && sections[i] != &cost_section;
    if (needs_pairs && weft_network_counts(network)->endpoints < 2)
        section_warn(call, results, "has fewer than two endpoints",
                     "its distances, bisection and throughput are undefined");
    return run_sections(call, results, error);
}

/* The options are left out because they speak of the whole: its vertices, and files to write. */
weft_status analysis_run_component(const weft_request *call, const analysis *whole,
                                   const weft_network *component, analysis *results,
                                   weft_error *error)
{
    g_autoptr(GPtrArray) no_options = g_ptr_array_new();
    weft_request plain = *call;
    plain.values = no_options;
    results->network = component;
    for (size_t i = 0; i < G_N_ELEMENTS(sections); i++)
        results->chosen |= sections[i]->whole_only ? 0 : whole->chosen & 1U << i;
    return run_sections(&plain, results, error);
}

static bool is_unfinished(const analysis *results, size_t section)
{
    return has_section(results->chosen & ~results->finished, section) && !sections[section]->always;
}

void analysis_to_json(const analysis *results, json_t *object)
{
    json_t *unfinished = json_array();
    for (size_t i = 0; i < G_N_ELEMENTS(sections); i++) {
        if (has_section(results->finished, i))
            sections[i]->to_json(results, results->of_section[i], object);
        if (is_unfinished(results, i))
            json_array_append_new(unfinished, json_string(sections[i]->name));
    }
    if (results->interrupted) {
        json_object_set_new(object, "interrupted", json_true());
        json_object_set(object, "unfinished", unfinished);
    }
    json_decref(unfinished);
}

void analysis_to_text(const analysis *results, GString *text)
{
    g_autoptr(GString) unfinished = g_string_new(NULL);
    for (size_t i = 0; i < G_N_ELEMENTS(sections); i++) {
        if (has_section(results->finished, i))
            sections[i]->to_text(results, results->of_section[i], text);
        if (is_unfinished(results, i))
            g_string_append_printf(unfinished, "%s%s",
                                   unfinished->len ? ", " : "; unfinished: ", sections[i]->name);
    }
    if (results->interrupted)
        text_fact(text, "Interrupted", "the figures and bounds above hold%s", unfinished->str);
}

void analysis_summarise(const analysis *results, GString *text)
{
    g_autoptr(GString) whole = g_string_new(NULL);
    for (size_t i = 0; i < G_N_ELEMENTS(sections); i++) {
        if (has_section(results->finished, i) && !sections[i]->detailed)
            sections[i]->to_text(results, results->of_section[i], whole);
    }
    g_auto(GStrv) lines = g_strsplit(whole->str, "\n", -1);
    for (char **line = lines; *line; line++) {
        if (**line && **line != ' ')
            g_string_append_printf(text, "%s\n", *line);
    }
}

void analysis_clear(analysis *results)
{
    for (size_t i = 0; i < G_N_ELEMENTS(sections); i++) {
        if (results->of_section[i])
            sections[i]->destroy(results->of_section[i]);
    }
    *results = (analysis){0};
}
