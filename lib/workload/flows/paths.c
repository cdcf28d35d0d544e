#include "workload/flows/paths.h"

#include "base/context.h"
#include "base/error.h"
#include "network/cable.h"
#include "router/links.h"
#include "router/technologies.h"
#include "routing/table.h"

enum {
    LOOKUP_WORK = 16,     /* of reading a table, which mostly waits for memory */
    COSTLY_SEARCH = 256,  /* channels looked at */
    MOST_KNOWN = 1 << 20, /* pairs; they may have eight times as many shares */
};

struct known_path {
    uint64_t pair;
    uint32_t first, count;
};

static weft_status find_delays(flow_paths *paths, const struct workload_options *options,
                               weft_error *error)
{
    const weft_network *network = paths->network;
    weft_router_options defaults = WEFT_ROUTER_OPTIONS_INIT;
    weft_router_spec spec;
    TRY(router_spec_fill(network, &defaults, &(struct router_needs){0}, &spec, error));
    struct software_costs costs = software_costs_ns(&spec);
    paths->overhead_seconds = options->overhead_seconds >= 0 ? options->overhead_seconds
                                                             : (costs.send + costs.receive) / 1e9;
    bool left_out = false;
    for (uint32_t c = 0; c < network->channel_count; c++) {
        double ns = cable_delay_ns(&network->cables[network->channels[c].cable]);
        if (network->technology != WEFT_IDEAL) {
            unsigned router = is_router(network, network->channels[c].to) ? spec.router_cycles : 0;
            ns = (link_of_channel(network, &spec, c).delay + router) / spec.clock_ghz;
        } else if (paths->overhead_seconds == 0) {
            left_out |= ns > 0;
            ns = 0;
        }
        paths->channel_seconds[c] = ns / 1e9;
    }
    if (left_out && !options->times_only)
        context_warn(options->context, "with no overhead an ideal network has no delays at all, "
                                       "so those of its cables are left out");
    return WEFT_OK;
}

static guint hash_pair(const void *known)
{
    return (guint)random_next(&(struct random){((const struct known_path *)known)->pair});
}

weft_status flow_paths_prepare(flow_paths *paths, const weft_network *network,
                               const weft_table *table, const struct workload_options *options,
                               weft_error *error)
{
    paths->network = network;
    paths->multipath = options->multipath;
    paths->seed = options->seed;
    paths->channel_seconds = pool_new(&paths->memory, double, network->channel_count);
    paths->parts = pool_new(&paths->memory, uint64_t, network->channel_count);
    if (paths->memory.failed)
        return weft_out_of_memory(error);
    TRY(find_delays(paths, options, error));
    if (options->multipath != MULTIPATH_TABLE) {
        paths->known = g_hash_table_new_full(hash_pair, g_int64_equal, g_free, NULL);
        return path_search_prepare(&paths->search, network, error);
    }
    paths->table = table;
    return table->proof.verdict.adaptive ? trace_prepare(&paths->routes, table->function, error)
                                         : WEFT_OK;
}

void flow_paths_clear(flow_paths *paths)
{
    g_free(paths->hops.items);
    g_free(paths->known_shares.items);
    g_clear_pointer(&paths->known, g_hash_table_unref);
    trace_clear(&paths->routes);
    path_search_clear(&paths->search);
    pool_clear(&paths->memory);
}

static weft_status fixed_route(flow_paths *paths, uint32_t source, uint32_t destination,
                               share_list *shares, weft_error *error)
{
    const struct vertex *vertices = paths->network->vertices;
    size_t count = 1;
    do {
        if (!vector_reserve(&paths->hops, count))
            return weft_out_of_memory(error);
        TRY(weft_table_path(paths->table, vertices[source].endpoint, vertices[destination].endpoint,
                            paths->hops.items, paths->hops.capacity, &count, error));
    } while (count > paths->hops.capacity);
    if (!vector_reserve(shares, count))
        return weft_out_of_memory(error);
    for (size_t i = 0; i < count; i++)
        shares->items[shares->count++] = (struct path_share){paths->hops.items[i].channel, 1};
    paths->work += LOOKUP_WORK * count;
    return WEFT_OK;
}

static weft_status adaptive_route(flow_paths *paths, uint32_t source, uint32_t destination,
                                  share_list *shares, weft_error *error)
{
    const uint64_t whole = UINT64_C(1) << 60;
    trace *routes = &paths->routes;
    trace_restart(routes, paths->network->vertices[destination].endpoint);
    trace_add_flow(routes, source, 0, 0, whole);
    if (routes->exhausted || !vector_reserve(shares, routes->arcs.count))
        return weft_out_of_memory(error);
    uint32_t lost_at = routes->states.items[ARRIVED + 1].lost_at;
    if (lost_at != WEFT_NONE)
        return weft_fail(error, WEFT_INFEASIBLE, "a route goes wrong at %s",
                         weft_vertex_name(paths->network, lost_at));
    trace_carry(routes, paths->parts);
    for (size_t i = 0; i < routes->arcs.count; i++) {
        uint32_t channel = routes->arcs.items[i].hop.channel;
        if (paths->parts[channel])
            shares->items[shares->count++] =
                (struct path_share){channel, (double)paths->parts[channel] / (double)whole};
        paths->parts[channel] = 0;
    }
    paths->work += LOOKUP_WORK * routes->arcs.count;
    return WEFT_OK;
}

static bool append_shares(share_list *list, const struct path_share *shares, size_t count)
{
    if (!vector_reserve(list, count))
        return false;
    memcpy(list->items + list->count, shares, count * sizeof *shares);
    list->count += count;
    return true;
}

static weft_status shortest_route(flow_paths *paths, uint32_t source, uint32_t destination,
                                  uint32_t label, share_list *shares, weft_error *error)
{
    bool hashed = paths->multipath == MULTIPATH_ECMP, lasting = !hashed || label == 0;
    struct known_path path = {(uint64_t)source << 32 | destination, paths->known_shares.count};
    const struct known_path *known = lasting ? g_hash_table_lookup(paths->known, &path) : NULL;
    if (known)
        return append_shares(shares, paths->known_shares.items + known->first, known->count)
                   ? WEFT_OK
                   : weft_out_of_memory(error);
    struct random random = random_stream(random_stream(paths->seed, path.pair).state, label);
    size_t first = shares->count;
    paths->search.work = 0;
    if (!shortest_paths(&paths->search, source, destination, hashed ? &random : NULL, shares))
        return weft_out_of_memory(error);
    paths->work += paths->search.work;
    path.count = shares->count - first;
    if (!path.count)
        return weft_fail(error, WEFT_INFEASIBLE, "no path joins them");
    if (lasting && paths->search.work >= COSTLY_SEARCH && path.first < 8 * MOST_KNOWN &&
        g_hash_table_size(paths->known) < MOST_KNOWN &&
        append_shares(&paths->known_shares, shares->items + first, path.count))
        g_hash_table_add(paths->known, g_memdup2(&path, sizeof path));
    return WEFT_OK;
}

weft_status flow_path(flow_paths *paths, uint32_t source, uint32_t destination, uint32_t label,
                      share_list *shares, weft_error *error)
{
    if (source == destination)
        return WEFT_OK;
    weft_status status;
    if (!paths->table)
        status = shortest_route(paths, source, destination, label, shares, error);
    else if (paths->table->proof.verdict.adaptive)
        status = adaptive_route(paths, source, destination, shares, error);
    else
        status = fixed_route(paths, source, destination, shares, error);
    if (status == WEFT_INFEASIBLE) {
        error_prefix(error, "%s cannot send to %s: ", weft_vertex_name(paths->network, source),
                     weft_vertex_name(paths->network, destination));
        error_set_remedy(error, "place the job on endpoints that can reach each other");
    }
    return status;
}
