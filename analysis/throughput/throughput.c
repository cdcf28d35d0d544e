#include "analysis/throughput/throughput.h"

#include "base/context.h"

#include <float.h>
#include <math.h>
#include <string.h>

/* Cheapest first. Each is tried until the bounds meet. */
static flow_method *const default_methods[] = {
    cut_at_vertices,      cut_along_grid,
    route_by_dimension,   fold_by_symmetry,
    bound_by_distances,   route_through_hubs,
    route_by_even_split,  solve_flow_program,
    route_by_reweighting, NULL,
};

static const weft_info trivial = {"trivial", "no routing was found in the time or work allowed"};
static const weft_info host_links = {"host-links", "the links of a host are full"};
static const weft_info one_router = {"direct", "all traffic stays within one router"};
static const weft_info no_path = {"disconnected", "some of the traffic has no path"};

double search_offer_routing(struct flow_search *search, const double *load, const weft_info *method)
{
    double congestion = 0;
    for (uint32_t a = 0; a < search->graph.arc_count; a++)
        congestion = MAX(congestion, load[a] / search->graph.capacity[a]);
    if (1 / congestion > search->lower) {
        search->lower = 1 / congestion;
        search->lower_method = method;
    }
    return congestion;
}

void search_offer_cost(struct flow_search *search, const double *weights, double cost,
                       const weft_info *method)
{
    double supply = 0;
    for (uint32_t a = 0; a < search->graph.arc_count; a++)
        supply += weights[a] * search->graph.capacity[a];
    /* A later argument that only matches an earlier, simpler one does not replace it. */
    if (cost <= 0 || supply / cost >= search->upper * (1 - EXACT_GAP / 100))
        return;
    search->upper = supply / cost;
    search->upper_method = method;
    memcpy(search->proof, weights, search->graph.arc_count * sizeof *weights);
}

static void name_stranded_pair(struct flow_search *search, uint32_t from, uint32_t to)
{
    const struct flow_graph *graph = &search->graph;
    search->stranded_source = flow_graph_endpoint(graph, from);
    search->stranded_destination = flow_graph_endpoint(graph, to);
    for (size_t i = 0; i < graph->traffic->demands.count; i++) {
        const struct demand *demand = &graph->traffic->demands.items[i];
        if (graph->home[demand->source] == from && graph->home[demand->destination] == to) {
            search->stranded_source = demand->source;
            search->stranded_destination = demand->destination;
            return;
        }
    }
}

bool search_check_stranded(struct flow_search *search, uint32_t source)
{
    if (search->graph.orbits.generator_count)
        source = search->graph.orbits.vertices.lowest[source];
    paths_by_hops(&search->paths, &search->graph.out, source);
    flow_graph_demands(&search->graph, source, search->paths.wanted);
    uint32_t destination = paths_stranded(&search->paths);
    if (destination == WEFT_NONE)
        return false;
    name_stranded_pair(search, source, destination);
    search->lower = search->upper = 0;
    search->lower_method = search->upper_method = &no_path;
    return true;
}

double search_gap(const struct flow_search *search)
{
    return search->lower >= search->upper ? 0 : 1 - search->lower / search->upper;
}

bool search_continues(struct flow_search *search, double fraction)
{
    return effort_continues(&search->effort, fraction) && search_gap(search) > EXACT_GAP / 10;
}

static bool report_progress(void *search, G_GNUC_UNUSED const char *stage, double fraction)
{
    return search_continues(search, fraction);
}

weft_context search_context(struct flow_search *search)
{
    weft_context context = WEFT_CONTEXT_INIT;
    context.threads = pass_work(&search->graph) < 1e6 ? 1 : context_threads(search->effort.context);
    context.progress = report_progress;
    context.data = search;
    return context;
}

static bool start_search(struct flow_search *search, const weft_network *network,
                         const weft_traffic *traffic)
{
    struct flow_graph *graph = &search->graph;
    if (!flow_graph_init(graph, network, traffic, search->memory))
        return false;
    paths_init(&search->paths, graph, search->memory);
    search->proof = pool_new(search->memory, double, graph->arc_count);
    search->load = pool_new(search->memory, double, graph->arc_count);
    search->weights = pool_new(search->memory, double, graph->arc_count);
    search->cut_weights = pool_new(search->memory, double, graph->arc_count);
    search->rank = pool_new(search->memory, uint32_t, graph->vertex_count);
    search->changes = pool_new(search->memory, struct cut_change, network->vertex_count + 1);
    search->stranded_source = search->stranded_destination = WEFT_NONE;
    search->lower = graph->source_count ? 0 : INFINITY;
    search->lower_method = graph->source_count ? &trivial : &one_router;
    search->upper = INFINITY;
    search->upper_method = &host_links;
    for (uint32_t c = 0; c < network->channel_count; c++)
        search->upper = MIN(search->upper, graph->pendant_gbps[c]);
    return !search->memory->failed;
}

/* Every figure is made of sums and products of positive terms, so its relative error is at most the
 * length of the longest chain of operations times the precision. The constant covers the mixing of
 * routings, which route_by_reweighting() does a bounded number of times. */
static double rounding_error(const struct flow_graph *graph)
{
    double terms = 6.0 * graph->network->channel_count + 4.0 * graph->network->vertex_count +
                   2.0 * graph->traffic->demands.count;
    return (terms + 65536) * DBL_EPSILON;
}

/** To ten digits, by floor() or ceil(). */
static double round_outward(double value, double (*direction)(double))
{
    if (value <= 0 || isinf(value))
        return value;
    double scale = pow(10, 9 - floor(log10(value)));
    return direction(value * scale) / scale;
}

static void round_interval(const struct flow_search *search, weft_throughput *result)
{
    double error = rounding_error(&search->graph);
    double lower = search->lower * (1 - error), upper = search->upper * (1 + error);
    /* A host that sends or receives at the full rate is held to its bandwidth as it stands. */
    const weft_traffic *traffic = search->graph.traffic;
    bool whole_rates = !traffic->matrix_peak && !traffic->has_hotspot;
    if (search->upper_method == &host_links && whole_rates) {
        result->upper_gbps = search->upper;
        result->lower_gbps = lower >= search->upper ? search->upper : round_outward(lower, floor);
    } else {
        result->upper_gbps = round_outward(upper, ceil);
        result->lower_gbps = round_outward(MIN(lower, search->upper * (1 - error)), floor);
    }
    result->exact = result->lower_gbps >= result->upper_gbps * (1 - EXACT_GAP);
}

static void share_out_bottleneck(const struct flow_search *search, double *share)
{
    const struct flow_graph *graph = &search->graph;
    uint32_t count = graph->network->channel_count;
    double total = 0;
    for (uint32_t c = 0; search->upper > 0 && c < count; c++) {
        double weight = graph->arc_of[c] == WEFT_NONE ? 0 : search->proof[graph->arc_of[c]];
        if (search->upper_method == &host_links)
            weight = graph->pendant_gbps[c] <= search->upper * (1 + EXACT_GAP / 100);
        share[c] = weight * channel_gbps(graph->network, c);
        total += share[c];
    }
    for (uint32_t c = 0; total > 0 && c < count; c++)
        share[c] /= total;
}

static weft_status describe(const struct flow_search *search, weft_throughput **throughput,
                            weft_error *error)
{
    if (search->upper_method != &host_links && search->lower > search->upper * (1 + EXACT_GAP))
        return weft_fail(error, WEFT_SYSTEM, "internal error: the %s routing exceeds the %s bound",
                         search->lower_method->name, search->upper_method->name);
    size_t channels = search->graph.network->channel_count;
    weft_throughput *result = g_try_malloc0(sizeof *result + channels * sizeof(double));
    if (!result)
        return weft_out_of_memory(error);
    double *share = (double *)(result + 1);
    *result = (weft_throughput){
        .interrupted = search->effort.interrupted,
        .lower_method = *search->lower_method,
        .upper_method = *search->upper_method,
        .stranded_source = search->stranded_source,
        .stranded_destination = search->stranded_destination,
        .bottleneck_share = share,
    };
    round_interval(search, result);
    share_out_bottleneck(search, share);
    *throughput = result;
    return WEFT_OK;
}

static bool sends_to_others(const weft_traffic *traffic)
{
    for (size_t i = 0; i < traffic->demands.count; i++) {
        if (traffic->demands.items[i].source != traffic->demands.items[i].destination)
            return true;
    }
    return traffic->spread > 0;
}

weft_status throughput_by_methods(const weft_network *network,
                                  const weft_throughput_options *options,
                                  flow_method *const *methods, weft_throughput **throughput,
                                  weft_error *error)
{
    weft_throughput_options settings =
        options ? *options : (weft_throughput_options)WEFT_THROUGHPUT_OPTIONS_INIT;
    *throughput = NULL;
    if (network->counts.endpoints < 2)
        return weft_fail(error, WEFT_UNSUPPORTED, "throughput needs at least two endpoints");
    const weft_traffic uniform = {.network = network, .spread = 1};
    const weft_traffic *traffic = settings.traffic ? settings.traffic : &uniform;
    if (traffic->network != network)
        return weft_fail(error, WEFT_INVALID, "the traffic was opened for another network");
    if (!sends_to_others(traffic))
        return weft_fail(error, WEFT_UNSUPPORTED, "under %s traffic, no endpoint sends to another",
                         traffic->name);

    g_auto(pool) memory = {0};
    struct flow_search search = {.memory = &memory,
                                 .effort = effort_start(settings.context, "throughput")};
    if (!start_search(&search, network, traffic))
        return weft_out_of_memory(error);
    /* The first always runs, so that there is a bound to show however soon the search stops. */
    for (size_t i = 0; methods[i] && (i == 0 || search_continues(&search, 0)); i++)
        TRY(methods[i](&search, error));
    return describe(&search, throughput, error);
}

weft_status weft_bound_throughput(const weft_network *network,
                                  const weft_throughput_options *options,
                                  weft_throughput **throughput, weft_error *error)
{
    return throughput_by_methods(network, options, default_methods, throughput, error);
}

void weft_throughput_destroy(weft_throughput *throughput)
{
    g_free(throughput);
}
