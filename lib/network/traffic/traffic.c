#include "network/traffic/traffic.h"

#include "base/error.h"
#include "base/search.h"

#include <stdlib.h>

static const struct traffic_pattern patterns[] = {
    {{"uniform", "Each endpoint sends evenly to all the others"}},
    {{"transpose", "Swaps the two halves of the coordinates, or of the bits"},
     .permute = permute_transpose},
    {{"bit-complement", "Mirrors every coordinate, or inverts every bit"},
     {"bitcomp"},
     .permute = permute_bit_complement},
    {{"bit-reversal", "Reverses the bits of the endpoint's number"},
     {"bitrev", "bit-reverse"},
     .permute = permute_bit_reversal},
    {{"shuffle", "Rotates the bits left by one"}, .permute = permute_shuffle},
    {{"tornado", "Goes just under half way round in every dimension"}, .permute = permute_tornado},
    {{"neighbour", "Goes one step on in every dimension"},
     {"neighbor"},
     .permute = permute_neighbour},
    {{"random-permutation", "One permutation, drawn from the seed"},
     {"randperm", "permutation"},
     .permute = permute_at_random},
    {{"longest-matching", "The permutation of greatest total distance: near the worst case"},
     {"worst"},
     .permute = permute_longest_matching},
    {{"hotspot", "Uniform, but a tenth goes to endpoint 0; or hotspot:ENDPOINT:FRACTION"},
     {"hot-spot"},
     .fill = fill_hotspot},
    {{"bursty", "Uniform, in bursts of 8 packets on average"}, .burst = 8},
};

weft_info weft_traffic_info(size_t index)
{
    return index < G_N_ELEMENTS(patterns) ? patterns[index].info : (weft_info){0};
}

const struct traffic_pattern *traffic_pattern_find(const char *name)
{
    g_autofree char *word = g_strdelimit(g_ascii_strdown(name, -1), "_ ", '-');
    for (size_t i = 0; i < G_N_ELEMENTS(patterns); i++) {
        const struct traffic_pattern *pattern = &patterns[i];
        if (g_str_equal(word, pattern->info.name) || g_strcmp0(word, pattern->aliases[0]) == 0 ||
            g_strcmp0(word, pattern->aliases[1]) == 0)
            return pattern;
    }
    return NULL;
}

weft_traffic *traffic_create(const weft_network *network, const char *name)
{
    weft_traffic *traffic = g_new(weft_traffic, 1);
    *traffic = (weft_traffic){.network = network, .name = g_strdup(name)};
    return traffic;
}

static int compare_demands(const void *left, const void *right)
{
    const struct demand *a = left, *b = right;
    ORDER_BY(a->source, b->source);
    ORDER_BY(a->destination, b->destination);
    return THREE_WAY(a->rate, b->rate);
}

static int compare_sized(const void *left, const void *right)
{
    const struct sized_demand *a = left, *b = right;
    int order = compare_demands(&a->demand, &b->demand);
    return order ? order : THREE_WAY(a->flits, b->flits);
}

double traffic_normalise(weft_traffic *traffic)
{
    struct demand *demands = traffic->demands.items;
    if (!demands)
        return 0;
    qsort(demands, traffic->demands.count, sizeof *demands, compare_demands);
    if (traffic->sized.count)
        qsort(traffic->sized.items, traffic->sized.count, sizeof *traffic->sized.items,
              compare_sized);
    size_t kept = 0;
    double peak = 0, sent = 0;
    for (size_t i = 0; i < traffic->demands.count; i++) {
        struct demand demand = demands[i];
        bool same_source = kept && demands[kept - 1].source == demand.source;
        sent = (same_source ? sent : 0) + (demand.source == demand.destination ? 0 : demand.rate);
        peak = MAX(peak, sent);
        if (same_source && demands[kept - 1].destination == demand.destination)
            demands[kept - 1].rate += demand.rate;
        else
            demands[kept++] = demand;
    }
    traffic->demands.count = kept;
    for (size_t i = 0; peak > 0 && i < kept; i++)
        demands[i].rate /= peak;
    return peak;
}

static weft_status list_permutation(weft_traffic *traffic, const struct traffic_pattern *pattern,
                                    const weft_context *context, weft_error *error)
{
    const weft_network *network = traffic->network;
    g_auto(pool) scratch = {0};
    uint32_t *destination = pool_new(&scratch, uint32_t, network->endpoint_limit);
    if (!destination)
        return weft_out_of_memory(error);
    for (uint32_t e = 0; e < network->endpoint_limit; e++)
        destination[e] = e;
    struct permutation permutation = {network, context, network->endpoint_limit, destination,
                                      &scratch};
    TRY(pattern->permute(&permutation, error));
    for (uint32_t e = 0; e < network->endpoint_limit; e++) {
        struct demand demand = {weft_endpoint_vertex(network, e),
                                weft_endpoint_vertex(network, destination[e]), 1};
        if (demand.source != WEFT_NONE && demand.destination != WEFT_NONE &&
            !vector_push(&traffic->demands, demand))
            return weft_out_of_memory(error);
    }
    if (traffic_normalise(traffic) == 0)
        return weft_fail(error, WEFT_UNSUPPORTED, "no endpoint would send to another");
    return WEFT_OK;
}

weft_status traffic_fill(weft_traffic *traffic, const struct traffic_pattern *pattern,
                         const char *parameters, const weft_context *context, weft_error *error)
{
    if (*parameters && !pattern->fill)
        return weft_fail(error, WEFT_INVALID,
                         "%s traffic takes no parameters" REMEDY "leave out ':%s'",
                         pattern->info.name, parameters);
    traffic->burst = pattern->burst;
    weft_status status = WEFT_OK;
    if (traffic->network->counts.endpoints < 2)
        status = weft_fail(error, WEFT_UNSUPPORTED, "it needs at least two endpoints");
    else if (pattern->permute)
        status = list_permutation(traffic, pattern, context, error);
    else if (pattern->fill)
        status = pattern->fill(traffic, parameters, error);
    else
        traffic->spread = 1;
    if (status == WEFT_UNSUPPORTED)
        error_prefix(error, "%s traffic does not apply to %s: ", pattern->info.name,
                     traffic->network->name);
    return status;
}

bool demands_add(demand_list *demands, struct demand demand, size_t *latest)
{
    size_t place = latest[demand.destination];
    if (place && demands->items[place - 1].source == demand.source) {
        demands->items[place - 1].rate += demand.rate;
        return true;
    }
    latest[demand.destination] = demands->count + 1;
    return vector_push(demands, demand);
}

bool traffic_deal_updates(const weft_traffic *traffic, size_t senders, demand_list *demands)
{
    const weft_network *network = traffic->network;
    g_autofree size_t *latest = g_try_new0(size_t, network->vertex_count);
    bool ok = latest;
    for (size_t e = 0, seat = 0; seat < senders; e++) {
        if (network->addresses[e].failed)
            continue;
        for (size_t i = seat++; ok && i < traffic->updates.count; i += senders) {
            struct demand demand = {network->addresses[e].vertex, traffic->updates.items[i], 1};
            ok = demands_add(demands, demand, latest);
        }
    }
    return ok;
}

void weft_traffic_destroy(weft_traffic *traffic)
{
    if (!traffic)
        return;
    g_free(traffic->demands.items);
    g_free(traffic->sized.items);
    g_free(traffic->trace.items);
    g_free(traffic->updates.items);
    g_free(traffic->name);
    g_free(traffic);
}

const char *weft_traffic_name(const weft_traffic *traffic)
{
    return traffic->name;
}

const char *weft_traffic_unit(const weft_traffic *traffic)
{
    if (traffic->trace.count)
        return traffic->trace.items[0].flits ? "flits" : "packets";
    return traffic->updates.count ? "updates" : NULL;
}

double weft_traffic_matrix_peak(const weft_traffic *traffic)
{
    return traffic->matrix_peak;
}
