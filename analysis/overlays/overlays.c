#include "analysis/overlays/overlays.h"

#include "analysis/options/multicast.h"
#include "analysis/options/workload.h"
#include "analysis/reports/analysis.h"
#include "base/lookup.h"
#include "network/network.h"
#include "network/short_names.h"
#include "report/numbers.h"

enum overlay_mark {
    MEMBER = 1,
    SOURCE,
};

/* What an overlay is computed from. `table` is NULL for one that needs no routing. */
struct overlay_input {
    const weft_request *call;
    const weft_network *network;
    const weft_table *table;
    const struct overlay_results *known;
};

/* A working host or node. */
static weft_status find_endpoint(const weft_network *network, const char *name, uint32_t *vertex,
                                 weft_error *error)
{
    TRY(vertex_find_typed(network, name, vertex, error));
    if (weft_vertex_endpoint(network, *vertex) == WEFT_NONE)
        return weft_fail(error, WEFT_INVALID, "%s is a switch" REMEDY "name a host or a node",
                         name);
    if (!is_endpoint(network, *vertex))
        return weft_fail(error, WEFT_INVALID, "%s has failed" REMEDY "name a working endpoint",
                         name);
    return WEFT_OK;
}

/* --source, or else the first working endpoint. */
static weft_status find_source(const struct overlay_input *input, uint32_t *source,
                               weft_error *error)
{
    const char *name = option_text(input->call, "source");
    if (name)
        return find_endpoint(input->network, name, source, error);
    for (uint32_t e = 0; e < weft_network_counts(input->network)->vertices; e++) {
        *source = weft_endpoint_vertex(input->network, e);
        if (*source != WEFT_NONE)
            return WEFT_OK;
    }
    return weft_fail(error, WEFT_UNSUPPORTED, "the network has no endpoints");
}

static weft_status show_cut(const struct overlay_input *input, overlay *shown, weft_error *error)
{
    weft_bisection_options options = WEFT_BISECTION_OPTIONS_INIT;
    options.context = &input->call->context;
    g_autoptr(weft_bisection) found = NULL;
    const weft_bisection *cut = input->known->cut;
    if (!cut) {
        TRY(weft_bisect(input->network, &options, &found, error));
        cut = found;
    }
    const weft_counts *counts = weft_network_counts(input->network);
    for (uint32_t v = 0; v < counts->vertices; v++)
        shown->marks[v] = cut->side[v] ? MEMBER : 0;
    const struct channel *channels = input->network->channels;
    for (uint32_t c = 0; c < counts->channels; c++)
        shown->values[c] = cut->side[channels[c].from] && !cut->side[channels[c].to];
    shown->vertex_legend[0] = g_strdup_printf("One side, with %u of %u endpoints",
                                              cut->side_endpoints, counts->endpoints);
    shown->channel_legend = g_strdup_printf(
        "%s: %s, %.10g Gb/s", cut->exact ? "A least bisection" : "The least bisection found",
        AMOUNT(cut->cut_channels, "channel(s)"), cut->upper_gbps);
    return WEFT_OK;
}

weft_status overlay_measure_loads(const weft_request *call, const weft_network *network,
                                  const weft_table *table, weft_loads **loads, weft_error *error)
{
    if (weft_network_counts(network)->endpoints < 2)
        return WEFT_OK;
    g_autoptr(weft_traffic) traffic = NULL;
    TRY(open_given_traffic(call, network, &traffic, error));
    return weft_measure_loads(table, &(weft_load_options){&call->context, traffic}, loads, error);
}

static weft_status show_load(const struct overlay_input *input, overlay *shown, weft_error *error)
{
    g_autoptr(weft_loads) measured = NULL;
    if (!input->known->loads)
        TRY(overlay_measure_loads(input->call, input->network, input->table, &measured, error));
    const weft_loads *loads = measured ? measured : input->known->loads;
    for (uint32_t c = 0; loads && c < weft_network_counts(input->network)->channels; c++)
        shown->values[c] = 100 * loads->use[c];
    shown->graded = true;
    shown->channel_legend = g_strdup_printf(
        "Load over bandwidth on each line's busiest channel, in %% of the highest (engine: %s)",
        weft_table_engine(input->table));
    return WEFT_OK;
}

static weft_status show_workload(const struct overlay_input *input, overlay *shown,
                                 weft_error *error)
{
    const char *const *words = option_list(input->call, "job");
    if (!words)
        return weft_fail(error, WEFT_INVALID, "--show workload needs --job");
    g_autoptr(weft_table) table = NULL;
    g_auto(workload_timing) timing = {0};
    TRY(open_jobs(input->call, input->network, words, &timing, error));
    if (timing.options.run.multipath == MULTIPATH_TABLE)
        TRY(open_table(input->call, input->network, &table, error));
    timing.options.effort = 0;
    timing.options.seeds = 1;
    TRY(time_jobs(input->call, table, &timing, error));
    g_autofree double *uses = channel_uses(&timing);
    for (uint32_t c = 0; c < input->network->channel_count; c++)
        shown->values[c] = 100 * uses[c];
    shown->graded = true;
    shown->channel_legend =
        g_strdup_printf("Mean use of each line's busiest channel, in %%, over the jobs' %s",
                        AMOUNT(timing.result->seconds, "s"));
    return WEFT_OK;
}

/* --to, or else the endpoint with the longest route from the source. */
static weft_status find_destination(const struct overlay_input *input, uint32_t source,
                                    uint32_t *destination, weft_error *error)
{
    const weft_network *network = input->network;
    const char *const *names = option_list(input->call, "to");
    if (names && names[1])
        return weft_fail(error, WEFT_INVALID, "--show route takes one --to");
    if (names)
        return find_endpoint(network, names[0], destination, error);
    *destination = source;
    size_t longest = 0, count;
    for (uint32_t e = 0; e < weft_network_counts(network)->vertices; e++) {
        if (weft_endpoint_vertex(network, e) != WEFT_NONE &&
            weft_table_path(input->table, weft_vertex_endpoint(network, source), e, NULL, 0, &count,
                            NULL) == WEFT_OK &&
            count > longest) {
            longest = count;
            *destination = weft_endpoint_vertex(network, e);
        }
    }
    return WEFT_OK;
}

static weft_status show_route(const struct overlay_input *input, overlay *shown, weft_error *error)
{
    const weft_network *network = input->network;
    uint32_t source, destination;
    TRY(find_source(input, &source, error));
    TRY(find_destination(input, source, &destination, error));
    uint32_t from = weft_vertex_endpoint(network, source);
    uint32_t to = weft_vertex_endpoint(network, destination);
    size_t count;
    TRY(weft_table_path(input->table, from, to, NULL, 0, &count, error));
    g_autofree weft_hop *hops = g_new(weft_hop, count);
    TRY(weft_table_path(input->table, from, to, hops, count, &count, error));
    for (size_t i = 0; i < count; i++)
        shown->values[hops[i].channel] = 1;
    shown->marks[destination] = MEMBER;
    shown->marks[source] = SOURCE;
    shown->vertex_legend[0] = g_strdup_printf("To %s", weft_vertex_name(network, destination));
    shown->vertex_legend[1] = g_strdup_printf("From %s", weft_vertex_name(network, source));
    shown->channel_legend =
        g_strdup_printf("The route: %s (engine: %s)", AMOUNT((double)count, "channel(s)"),
                        weft_table_engine(input->table));
    return WEFT_OK;
}

static weft_status show_cycle(const struct overlay_input *input, overlay *shown, weft_error *error)
{
    (void)error;
    const weft_verdict *verdict = weft_table_verdict(input->table);
    if (!verdict->cycle_length) {
        shown->channel_legend = g_strdup(verdict->deadlock_free == WEFT_PROVEN
                                             ? "No cycle to show: the routing is deadlock-free"
                                             : "No cycle to show, but no proof either");
        return WEFT_OK;
    }
    for (size_t i = 0; i < verdict->cycle_length; i++) {
        uint32_t channel = verdict->cycle[i].hop.channel;
        shown->values[channel] = 1;
        shown->marks[weft_network_channel(input->network, channel).to] = MEMBER;
    }
    shown->vertex_legend[0] = g_strdup("Routers on the cycle");
    shown->channel_legend =
        g_strdup_printf("A cycle of %zu channel dependencies", verdict->cycle_length);
    return WEFT_OK;
}

/* --groups, or else the one group that --source and --to describe. */
static weft_status make_groups(const struct overlay_input *input, weft_groups **groups,
                               weft_error *error)
{
    if (option_text(input->call, "groups"))
        return open_groups(input->call, input->network, groups, error);
    *groups = weft_groups_create(input->network);
    uint32_t source;
    TRY(find_source(input, &source, error));
    const char *const *names = option_list(input->call, "to");
    if (!names)
        return weft_groups_add_broadcast(*groups, "broadcast", source, error);
    g_autoptr(GArray) members = g_array_new(false, false, sizeof(uint32_t));
    TRY(find_members(input->network, names, members, error));
    return weft_groups_add(*groups, "group", source, &g_array_index(members, uint32_t, 0),
                           members->len, error);
}

static void mark_group(const struct overlay_input *input, const weft_groups *groups, size_t index,
                       overlay *shown)
{
    const weft_group *group = weft_groups_at(groups, index);
    for (size_t i = 0; i < group->member_count; i++)
        shown->marks[group->members[i]] = MEMBER;
    bool named = option_text(input->call, "groups");
    shown->vertex_legend[0] =
        g_strdup_printf("%s%s%s", AMOUNT((double)group->member_count, "member(s)"),
                        named ? " of the group " : "", named ? group->name : "");
    if (group->source == WEFT_NONE)
        return;
    shown->marks[group->source] = SOURCE;
    shown->vertex_legend[1] =
        g_strdup_printf("From %s", weft_vertex_name(input->network, group->source));
}

static weft_status mark_worms(const weft_multicast *plan, size_t group, overlay *shown,
                              weft_error *error)
{
    const weft_multicast_verdict *verdict = weft_multicast_get_verdict(plan);
    if (!verdict->safe)
        return weft_fail(error, WEFT_INFEASIBLE, "%s", verdict->problem);
    const weft_worm *worm;
    uint32_t channels = 0;
    for (size_t w = 0; (worm = weft_multicast_worm(plan, w)); w++) {
        for (size_t i = 0; worm->group == group && i < worm->hop_count; i++) {
            channels += !shown->values[worm->hops[i].hop.channel];
            shown->values[worm->hops[i].hop.channel] = 1;
        }
    }
    shown->channel_legend = g_strdup_printf("Multicast: %s (scheme: %s)",
                                            AMOUNT(channels, "channel(s)"), verdict->scheme);
    return WEFT_OK;
}

/* All the groups are planned, so that the tree is the one that `weft multicast` gives. */
static weft_status show_multicast(const struct overlay_input *input, overlay *shown,
                                  weft_error *error)
{
    g_autoptr(weft_groups) groups = NULL;
    TRY(make_groups(input, &groups, error));
    size_t index;
    TRY(choose_group(input->call, groups, &index, error));
    weft_multicast_options options = WEFT_MULTICAST_OPTIONS_INIT;
    options.context = &input->call->context;
    options.scheme = option_text(input->call, "scheme");
    g_autoptr(weft_multicast) plan = NULL;
    TRY(weft_multicast_plan(input->table, groups, &options, &plan, error));
    mark_group(input, groups, index, shown);
    return mark_worms(plan, index, shown, error);
}

/* Leaves `members` empty where every endpoint is meant. A group's source is one of them. */
static weft_status find_barrier_members(const struct overlay_input *input, GArray *members,
                                        weft_error *error)
{
    const char *const *names = option_list(input->call, "to");
    if (names)
        TRY(find_members(input->network, names, members, error));
    if (!option_text(input->call, "groups"))
        return WEFT_OK;
    g_autoptr(weft_groups) groups = NULL;
    TRY(open_groups(input->call, input->network, &groups, error));
    size_t index;
    TRY(choose_group(input->call, groups, &index, error));
    append_group_members(weft_groups_at(groups, index), members);
    return WEFT_OK;
}

static weft_status show_barrier(const struct overlay_input *input, overlay *shown,
                                weft_error *error)
{
    g_autoptr(GArray) members = g_array_new(false, false, sizeof(uint32_t));
    TRY(find_barrier_members(input, members, error));
    weft_collective_options options = WEFT_COLLECTIVE_OPTIONS_INIT;
    options.context = &input->call->context;
    options.members = members->len ? &g_array_index(members, uint32_t, 0) : NULL;
    options.member_count = members->len;
    g_autoptr(weft_collective) plan = NULL;
    TRY(weft_collective_plan(input->network, &options, &plan, error));
    const weft_collective_unit *unit;
    uint32_t channels = 0;
    for (size_t i = 0; (unit = weft_collective_unit_at(plan, WEFT_INWARD, i)); i++) {
        if (unit->is_member)
            shown->marks[unit->vertex] = MEMBER;
        if (unit->channel == WEFT_NONE)
            continue;
        channels += !shown->values[unit->channel];
        shown->values[unit->channel] = 1;
    }
    const weft_collective_summary *summary = weft_collective_get_summary(plan);
    shown->marks[summary->root] = SOURCE;
    shown->vertex_legend[0] = g_strdup(AMOUNT((double)summary->members, "member(s)"));
    shown->vertex_legend[1] =
        g_strdup_printf("The root, %s", weft_vertex_name(input->network, summary->root));
    shown->channel_legend = g_strdup_printf("The barrier's tree towards the root: %s, depth %u",
                                            AMOUNT(channels, "channel(s)"), summary->inward_depth);
    return WEFT_OK;
}

static const struct overlay_kind {
    weft_info info;
    weft_status (*show)(const struct overlay_input *input, overlay *shown, weft_error *error);
    bool needs_routes;
    const char *options[6]; /* those of overlay_options that it reads */
} kinds[] = {
    {{"cut", "The best bisection found"}, show_cut},
    {{"load", "Each channel's load over its bandwidth"}, show_load, .needs_routes = true},
    {{"workload", "Each channel's mean use while --job runs"}, show_workload, .options = {"job"}},
    {{"route", "One route; by default the source's longest"},
     show_route,
     .needs_routes = true,
     .options = {"source", "to"}},
    {{"multicast", "One group's tree; by default a broadcast"},
     show_multicast,
     .needs_routes = true,
     .options = {"source", "to", "scheme", "groups", "group"}},
    {{"barrier", "A barrier's tree towards its root; by default of all endpoints"},
     show_barrier,
     .options = {"to", "groups", "group"}},
    {{"cycle", "The dependency cycle of a routing that can deadlock"},
     show_cycle,
     .needs_routes = true},
};

static weft_info overlay_info(size_t index)
{
    return index < G_N_ELEMENTS(kinds) ? kinds[index].info : (weft_info){0};
}

const struct option overlay_options[] = {
    {"show", WEFT_OPTION_TEXT, "WHAT", "Lay a result over the diagram", .choices = overlay_info},
    {"source", WEFT_OPTION_TEXT, "VERTEX", "Where the route or tree starts (default: endpoint 0)"},
    {"to", WEFT_OPTION_LIST, "VERTEX",
     "Where it ends; for a tree, repeat it or give a range as 0-15"},
    GROUP_OPTION,
    SCHEME_OPTION,
    {0},
};

/* The routing options are harmless where no routing is shown; these would mislead. */
static weft_status refuse_unread(const weft_request *call, const struct overlay_kind *kind,
                                 weft_error *error)
{
    static const char *const names[] = {"source", "to", "scheme", "groups", "group", "job"};
    for (size_t i = 0; i < G_N_ELEMENTS(names); i++) {
        if (!option_text(call, names[i]) || (kind && g_strv_contains(kind->options, names[i])))
            continue;
        g_autoptr(GString) readers = g_string_new(NULL);
        for (size_t k = 0; k < G_N_ELEMENTS(kinds); k++) {
            if (g_strv_contains(kinds[k].options, names[i]))
                g_string_append_printf(readers, "%s%s", readers->len ? " or " : "",
                                       kinds[k].info.name);
        }
        return weft_fail(error, WEFT_INVALID, "--%s needs --show %s", names[i], readers->str);
    }
    TRY(check_given_jobs(call, NULL, 0, error));
    if (option_text(call, "group") && !option_text(call, "groups"))
        return weft_fail(error, WEFT_INVALID, "--group names a group in --groups FILE");
    if (option_text(call, "groups") && (option_text(call, "source") || option_text(call, "to")))
        return weft_fail(error, WEFT_INVALID, "give --groups, or --source and --to, not both");
    return WEFT_OK;
}

weft_status overlay_named(const weft_request *call, const weft_network *network, const char *name,
                          const struct overlay_results *known, overlay *shown, weft_error *error)
{
    size_t index;
    TRY(info_find(overlay_info, "overlay", name, &index, error));
    const struct overlay_kind *kind = &kinds[index];
    shown->name = kind->info.name;
    shown->marks = g_try_new0(uint8_t, weft_network_counts(network)->vertices + 1);
    shown->values = g_try_new0(double, weft_network_counts(network)->channels + 1);
    if (!shown->marks || !shown->values)
        return weft_out_of_memory(error);
    g_autoptr(weft_table) table = NULL;
    if (!known->table && kind->needs_routes)
        TRY(open_table(call, network, &table, error));
    struct overlay_input input = {call, network, table ? table : known->table, known};
    return kind->show(&input, shown, error);
}

weft_status overlay_compute(const weft_request *call, const weft_network *network, overlay *shown,
                            weft_draw_options *options, weft_error *error)
{
    const char *name = option_text(call, "show");
    if (!name)
        return refuse_unread(call, NULL, error);
    size_t index;
    TRY(info_find(overlay_info, "overlay", name, &index, error));
    TRY(refuse_unread(call, &kinds[index], error));
    TRY(overlay_named(call, network, name, &(struct overlay_results){0}, shown, error));
    options->vertex_marks = shown->marks;
    options->vertex_legend = (const char *const *)shown->vertex_legend;
    options->channel_values = shown->values;
    options->channel_legend = shown->channel_legend;
    options->graded = shown->graded;
    return WEFT_OK;
}

void overlay_clear(overlay *shown)
{
    g_free(shown->marks);
    g_free(shown->values);
    for (size_t i = 0; i < WEFT_DRAW_MARKS; i++)
        g_free(shown->vertex_legend[i]);
    g_free(shown->channel_legend);
}
