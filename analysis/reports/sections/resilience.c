#include "analysis/reports/sections/section.h"

#include <math.h>

enum {
    MOST_NAMES_SHOWN = 3
};

struct findings {
    weft_resilience *resilience;
    bool trials_chosen; /* by the user, and not by the work allowed */
};

/** The levels of every --failures, or NULL if there is none. */
static char **failure_levels(const weft_request *call)
{
    const char *const *lists = option_list(call, "failures");
    if (!lists)
        return NULL;
    g_autofree char *joined = g_strjoinv(",", (char **)lists);
    char **levels = g_strsplit(*joined ? joined : " ", ",", -1);
    for (char **level = levels; *level; level++)
        g_strstrip(*level);
    return levels;
}

static weft_status run_resilience(const weft_request *call, analysis *results, void **result,
                                  weft_error *error)
{
    if (weft_network_counts(results->network)->endpoints < 2)
        return WEFT_OK;
    g_auto(GStrv) levels = failure_levels(call);
    weft_resilience_options options = WEFT_RESILIENCE_OPTIONS_INIT;
    options.context = &call->context;
    options.failures = (const char *const *)levels;
    options.trials = option_integer(call, "trials", 0);
    struct findings found = {.trials_chosen = options.trials > 0};
    TRY(weft_measure_resilience(results->network, &options, &found.resilience, error));
    *result = g_memdup2(&found, sizeof found);
    return WEFT_OK;
}

/** As --fail takes it. */
static char *link_name(const weft_network *network, uint32_t link)
{
    weft_channel channel = weft_network_channel(network, link);
    return g_strdup_printf("%s:%u", weft_vertex_name(network, channel.from), channel.from_port);
}

static char *router_name(const weft_network *network, uint32_t router)
{
    return g_strdup(weft_vertex_name(network, router));
}

typedef char *namer(const weft_network *network, uint32_t part);

static json_t *names_json(const weft_network *network, const uint32_t *parts, uint32_t count,
                          namer *name_of)
{
    json_t *names = json_array();
    for (uint32_t i = 0; i < count; i++) {
        g_autofree char *name = name_of(network, parts[i]);
        json_array_append_new(names, json_text(name));
    }
    return names;
}

static json_t *connectivity_json(weft_connectivity bounds)
{
    if (bounds.upper == WEFT_NONE)
        return json_null();
    return json_pack("{sIsIsb}", "lower", (json_int_t)bounds.lower, "upper",
                     (json_int_t)bounds.upper, "exact", bounds.lower == bounds.upper);
}

static json_t *level_json(const weft_failure_level *level)
{
    json_t *entry = json_object(), *bisection = json_object();
    json_object_set_new(entry, "failures", json_text(level->failures));
    set_figure(entry, "failed_links", level->failed_links);
    set_figure(entry, "trials", level->trials);
    set_figure(entry, "connected_trials", level->connected_trials);
    set_figure(entry, "reachable_share", level->reachable_share);
    set_figure(entry, "reachable_share_error", level->reachable_share_error);
    set_figure(entry, "mean_diameter", level->mean_diameter);
    set_figure(entry, "mean_diameter_error", level->mean_diameter_error);
    set_figure(entry, "max_diameter",
               level->connected_trials ? (double)level->worst_diameter : NAN);
    set_figure(entry, "mean_distance", level->mean_distance);
    set_figure(bisection, "lower_gbps", level->bisection_lower_gbps);
    set_figure(bisection, "upper_gbps", level->bisection_upper_gbps);
    set_figure(bisection, "lower_error", level->bisection_lower_error);
    set_figure(bisection, "upper_error", level->bisection_upper_error);
    json_object_set_new(entry, "mean_bisection", bisection);
    return entry;
}

static void resilience_to_json(const analysis *results, const void *result, json_t *object)
{
    json_t *entry = result ? json_object() : json_null();
    json_object_set_new(object, "resilience", entry);
    if (!result)
        return;
    const weft_resilience *found = ((const struct findings *)result)->resilience;
    json_object_set_new(entry, "edge_connectivity",
                        connectivity_json(found->endpoint_connectivity));
    json_object_set_new(entry, "router_edge_connectivity",
                        connectivity_json(found->router_connectivity));
    json_object_set_new(entry, "critical_routers",
                        names_json(results->network, found->critical_routers,
                                   found->critical_router_count, router_name));
    json_object_set_new(
        entry, "critical_links",
        names_json(results->network, found->critical_links, found->critical_link_count, link_name));
    json_object_set_new(entry, "critical_complete", json_boolean(found->critical_complete));
    set_figure(entry, "router_links", found->router_links);
    json_t *levels = json_array();
    for (size_t l = 0; l < found->level_count; l++)
        json_array_append_new(levels, level_json(found->levels[l]));
    json_object_set_new(entry, "random_failures", levels);
    json_object_set_new(entry, "interrupted", json_boolean(found->interrupted));
}

static void connectivity_to_text(GString *text, const char *label, weft_connectivity bounds,
                                 const char *between)
{
    if (bounds.upper == WEFT_NONE)
        return;
    if (bounds.upper == 0)
        text_fact(text, label, "0: some %s have no path", between);
    else if (bounds.lower == bounds.upper)
        text_fact(text, label, "%u link%s must fail to part two %s", bounds.upper,
                  plural(bounds.upper), between);
    else
        text_fact(text, label,
                  "%u to %u links must fail to part two %s; --time-limit searches longer",
                  bounds.lower, bounds.upper, between);
}

static void names_to_text(GString *text, const char *label, const weft_network *network,
                          const uint32_t *parts, uint32_t count, namer *name_of)
{
    g_autoptr(GString) line = g_string_new(NULL);
    for (uint32_t i = 0; i < MIN(count, MOST_NAMES_SHOWN); i++) {
        g_autofree char *name = name_of(network, parts[i]);
        g_string_append_printf(line, "%s%s", i ? ", " : "", name);
    }
    if (count > MOST_NAMES_SHOWN)
        g_string_append_printf(line, " and %u more, which --json lists", count - MOST_NAMES_SHOWN);
    if (count)
        text_fact(text, label, "%s", line->str);
}

static bool joins_host(const weft_network *network, uint32_t link)
{
    weft_channel channel = weft_network_channel(network, link);
    return weft_vertex_kind(network, channel.from) == WEFT_HOST ||
           weft_vertex_kind(network, channel.to) == WEFT_HOST;
}

/* Hosts' links are listed apart, or they would bury the few between routers that matter most. */
static void critical_to_text(const weft_network *network, const weft_resilience *found,
                             GString *text)
{
    uint32_t routers = found->critical_router_count, links = found->critical_link_count;
    if (!found->critical_complete)
        text_fact(text, "Single failures",
                  "at least %u router%s and %u link%s can each part endpoints; the search ended "
                  "early, and --time-limit extends it",
                  routers, plural(routers), links, plural(links));
    else if (routers || links)
        text_fact(text, "Single failures", "%u router%s and %u link%s can each part endpoints",
                  routers, plural(routers), links, plural(links));
    else
        text_fact(text, "Single failures", "no one router or link can part endpoints");
    names_to_text(text, "  routers", network, found->critical_routers, routers, router_name);
    for (int of_hosts = 0; of_hosts < 2; of_hosts++) {
        uint32_t shown[MOST_NAMES_SHOWN], count = 0;
        for (uint32_t i = 0; i < links; i++) {
            if (joins_host(network, found->critical_links[i]) == of_hosts &&
                count++ < MOST_NAMES_SHOWN)
                shown[count - 1] = found->critical_links[i];
        }
        names_to_text(text, of_hosts ? "  host links" : "  router links", network, shown, count,
                      link_name);
    }
}

static void add_level(sheet *table, const weft_failure_level *level)
{
    /* Rounded down, so that 100% means every pair. */
    sheet_row(table, "\t%s\t%u\t%u of %u\t%g%%", level->failures, level->failed_links,
              level->connected_trials, level->trials, floor(level->reachable_share * 1e5) / 1e3);
    if (level->connected_trials)
        sheet_cell(table, "%.1f (%u)", level->mean_diameter, level->worst_diameter);
    else
        sheet_cell(table, "-");
    g_autofree char *bisection =
        bandwidth_text(level->bisection_lower_gbps, level->bisection_upper_gbps);
    sheet_cell(table, "%s", bisection);
}

static void trials_to_text(const struct findings *findings, GString *text)
{
    const weft_resilience *found = findings->resilience;
    const char *label = "Random failures";
    uint32_t trials = found->level_count ? found->levels[0]->trials : 0;
    if (!found->router_links)
        text_fact(text, label, "no link joins two routers");
    else if (found->interrupted)
        text_fact(text, label, "interrupted %s",
                  trials ? "after these trials" : "before any trial");
    else if (!trials)
        text_fact(text, label, "left out at this size; --trials N runs them");
    else if (trials < WEFT_DEFAULT_TRIALS && !findings->trials_chosen)
        text_fact(text, label, "only %u trial%s a level at this size; --trials N runs more", trials,
                  plural(trials));
    else
        text_fact(text, label, "%u trial%s a level, among the %u links between routers", trials,
                  plural(trials), found->router_links);
    if (!trials)
        return;
    g_autoptr(sheet) table = sheet_create("lrrrrrl");
    sheet_row(table, "\tfailed\tlinks\tconnected\tpairs joined\tdiameter (worst)\tmean bisection");
    for (size_t l = 0; l < found->level_count; l++)
        add_level(table, found->levels[l]);
    sheet_append_to(table, text);
}

static void resilience_to_text(const analysis *results, const void *result, GString *text)
{
    if (!result) {
        text_fact(text, "Resilience", "%s", too_few_endpoints);
        return;
    }
    const weft_resilience *found = ((const struct findings *)result)->resilience;
    const weft_counts *counts = weft_network_counts(results->network);
    connectivity_to_text(text, "Connectivity", found->endpoint_connectivity, "endpoints");
    if (counts->hosts || counts->switches)
        connectivity_to_text(text, "  of routers", found->router_connectivity, "routers");
    critical_to_text(results->network, found, text);
    trials_to_text(result, text);
}

static void destroy_resilience(void *result)
{
    weft_resilience_destroy(((struct findings *)result)->resilience);
    g_free(result);
}

const struct section resilience_section = {
    .name = "resilience",
    .summary = "Edge connectivity, single points of failure, and decay as links fail",
    .whole_only = true,
    .detailed = true,
    .run = run_resilience,
    .to_json = resilience_to_json,
    .to_text = resilience_to_text,
    .destroy = destroy_resilience,
};
