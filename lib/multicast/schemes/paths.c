#include "multicast/schemes/paths.h"

#include "base/error.h"
#include "base/search.h"

const char *const path_assumptions[] = {
    EJECTION_COMES_FIRST,
    "every packet, unicast too, takes only an ejection channel of the class of its last hop",
    "endpoints always consume what arrives, also while they wait to send",
    "each VC class has buffers of its own on every channel",
    "arbitration is fair",
    NULL,
};

static bool holds_message(const path_planner *planner, uint32_t vertex)
{
    return planner->holds[vertex] == planner->group + 1;
}

void worm_begin(path_planner *planner, struct mesh_point start)
{
    planner->start = planner->at = start;
    planner->hops.count = 0;
    planner->cut_off = !holds_message(planner, mesh_vertex(&planner->mesh, start));
}

/* The proof is of the scheme's turns, so it covers a worm only if that keeps to them. */
static void assert_turns_are_proven(const path_planner *planner)
{
    const weft_worm_hop *hops = planner->hops.items;
    for (size_t i = 1; i < planner->hops.count; i++) {
        unsigned in = planner->bearings[hops[i - 1].hop.channel];
        unsigned out = planner->bearings[hops[i].hop.channel];
        g_assert(planner->path->turns[in][out] >= (hops[i - 1].delivers ? DELIVER : PASS));
    }
}

void worm_move(path_planner *planner, struct mesh_point neighbour)
{
    weft_multicast *plan = planner->plan;
    uint32_t from = mesh_vertex(&planner->mesh, planner->at);
    uint32_t to = mesh_vertex(&planner->mesh, neighbour);
    planner->at = neighbour;
    if (planner->cut_off)
        return;
    uint32_t channel = mesh_channel(&planner->mesh, from, to);
    if (channel == WEFT_NONE || !planner->carries_worms[channel]) {
        planner->cut_off = true;
        plan_refuse(plan,
                    "%s needs the link from '%s' to '%s' for group '%s', but it has failed" REMEDY
                    "try --scheme path or --scheme tree",
                    plan->scheme->name, weft_vertex_name(plan->network, from),
                    weft_vertex_name(plan->network, to),
                    weft_groups_at(plan->groups, planner->group)->name);
        return;
    }
    uint32_t count = planner->hops.count++;
    planner->hops.items[count] =
        (weft_worm_hop){{channel, planner->vc}, count ? count - 1 : WEFT_NONE};
}

void worm_deliver(path_planner *planner)
{
    if (planner->cut_off)
        return;
    planner->hops.items[planner->hops.count - 1].delivers = true;
    planner->holds[mesh_vertex(&planner->mesh, planner->at)] = planner->group + 1;
}

weft_status worm_end(path_planner *planner, uint32_t step, weft_error *error)
{
    worm_hops *hops = &planner->hops;
    while (hops->count && !hops->items[hops->count - 1].delivers)
        hops->count--;
    assert_turns_are_proven(planner);
    return plan_add_worm(planner->plan, planner->group, step,
                         mesh_vertex(&planner->mesh, planner->start), hops, error);
}

static int compare_stops(const void *left, const void *right)
{
    const struct path_stop *a = left, *b = right;
    return THREE_WAY(a->key, b->key);
}

static void list_stops(path_planner *planner, const weft_group *group)
{
    planner->stop_count = 0;
    for (size_t i = 0; i < group->member_count; i++) {
        if (planner->plan->network->vertices[group->members[i]].failed) {
            plan_miss(planner->plan, group, group->members[i]);
            continue;
        }
        struct mesh_point at = mesh_point(&planner->mesh, group->members[i]);
        planner->stops[planner->stop_count++] =
            (struct path_stop){planner->path->key(&planner->mesh, at), at};
    }
    qsort(planner->stops, planner->stop_count, sizeof *planner->stops, compare_stops);
}

weft_status path_require_source(const weft_multicast *plan, const weft_group *group,
                                weft_error *error)
{
    if (is_shared(group))
        return weft_fail(error, WEFT_UNSUPPORTED,
                         "%s needs a source, but group '%s' is shared" REMEDY
                         "make a group for each source, or try --scheme tree",
                         plan->scheme->name, group->name);
    return WEFT_OK;
}

static weft_status plan_group(path_planner *planner, uint32_t index, weft_error *error)
{
    const weft_group *group = weft_groups_at(planner->plan->groups, index);
    TRY(path_require_source(planner->plan, group, error));
    planner->group = index;
    planner->source = mesh_point(&planner->mesh, group->source);
    if (!planner->plan->network->vertices[group->source].failed)
        planner->holds[group->source] = index + 1;
    list_stops(planner, group);
    TRY(planner->path->send(planner, error));
    for (size_t i = 0; i < planner->stop_count; i++) {
        uint32_t member = mesh_vertex(&planner->mesh, planner->stops[i].at);
        if (!holds_message(planner, member))
            plan_miss(planner->plan, group, member);
    }
    return WEFT_OK;
}

weft_status path_find_bearings(path_planner *planner, const weft_network *network,
                               const struct multicast_scheme *scheme, pool *owner,
                               weft_error *error)
{
    planner->path = scheme->path;
    TRY(mesh_recognise(network, scheme->name, owner, &planner->mesh, error));
    planner->bearings = pool_new(owner, uint8_t, network->channel_count);
    if (!planner->bearings)
        return weft_out_of_memory(error);
    for (uint32_t c = 0; c < network->channel_count; c++)
        planner->bearings[c] = scheme->path->bearing(&planner->mesh, network->channels[c].from,
                                                     network->channels[c].to);
    return WEFT_OK;
}

weft_status path_layout(const path_planner *planner, unsigned classes, pool *owner,
                        struct ejection_layout *layout, weft_error *error)
{
    uint32_t count = planner->mesh.network->channel_count;
    uint8_t *class_of = pool_new(owner, uint8_t, count);
    if (!class_of)
        return weft_out_of_memory(error);
    for (uint32_t c = 0; c < count; c++)
        class_of[c] = planner->path->ejection[classes - 1][planner->bearings[c]];
    *layout = (struct ejection_layout){classes, class_of};
    return WEFT_OK;
}

weft_status single_class_layout(const weft_network *network, pool *owner,
                                struct ejection_layout *layout, weft_error *error)
{
    *layout = (struct ejection_layout){1, pool_new(owner, uint8_t, network->channel_count)};
    return owner->failed ? weft_out_of_memory(error) : WEFT_OK;
}

weft_status plan_paths(weft_multicast *plan, weft_error *error)
{
    const weft_network *network = plan->network;
    g_auto(pool) scratch = {0};
    path_planner planner = {plan};
    TRY(path_find_bearings(&planner, network, plan->scheme, &scratch, error));
    planner.stops = pool_new(&scratch, struct path_stop, network->vertex_count);
    planner.holds = pool_new(&scratch, uint32_t, network->vertex_count);
    planner.hops.items = pool_new(&scratch, weft_worm_hop, network->vertex_count);
    planner.carries_worms = pool_new(&scratch, bool, network->channel_count);
    if (scratch.failed)
        return weft_out_of_memory(error);
    for (uint32_t c = 0; c < network->channel_count; c++) {
        uint32_t from = network->channels[c].from, to = network->channels[c].to;
        planner.carries_worms[c] = mesh_channel(&planner.mesh, from, to) == c &&
                                   !grid_link_wraps(&planner.mesh.grid, network, from, to);
    }
    TRY(choose_path_classes(&planner, error));
    for (uint32_t group = 0; group < plan->groups->list.count; group++) {
        TRY(plan_progress(plan, group, error));
        TRY(plan_group(&planner, group, error));
    }
    return WEFT_OK;
}
