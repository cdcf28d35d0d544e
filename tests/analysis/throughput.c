#include "analysis/throughput/throughput.h"

#include "tests/analysis/networks.h"

#include <glpk.h>
#include <math.h>

enum {
    MOST_VERTICES = 14
};

typedef double rate_matrix[MOST_VERTICES][MOST_VERTICES];

static flow_method *const by_reweighting[] = {route_by_even_split, route_by_reweighting, NULL};
static flow_method *const by_solver[] = {solve_flow_program, NULL};

/** NULL methods are the default ones. */
static weft_throughput *measure(const weft_network *network, const weft_traffic *traffic,
                                const weft_context *context, flow_method *const *methods)
{
    weft_throughput_options options = WEFT_THROUGHPUT_OPTIONS_INIT;
    options.traffic = traffic;
    options.context = context;
    weft_throughput *result;
    assert_ok(methods ? throughput_by_methods(network, &options, methods, &result, &error)
                      : weft_bound_throughput(network, &options, &result, &error));
    return result;
}

static void assert_brackets(const weft_throughput *result, double truth, double gap)
{
    g_assert_cmpfloat(result->lower_gbps, <=, truth * (1 + 1e-11));
    g_assert_cmpfloat(result->upper_gbps, >=, truth * (1 - 1e-11));
    g_assert_cmpfloat(result->lower_gbps, >=, result->upper_gbps * (1 - gap));
}

/* Unlike the library's, this program maximises the rate, has a commodity for each destination and
 * works on the network's own channels. It is finished in rational arithmetic. */
static double exact_rate(const weft_network *network, rate_matrix rates)
{
    int vertices = network->vertex_count, channels = network->channel_count;
    glp_term_out(GLP_OFF);
    glp_prob *problem = glp_create_prob();
    glp_set_obj_dir(problem, GLP_MAX);
    glp_add_rows(problem, vertices * vertices + channels);
    for (int c = 0; c < channels; c++)
        glp_set_row_bnds(problem, 1 + vertices * vertices + c, GLP_UP, 0, channel_gbps(network, c));
    int rows[1 + MOST_VERTICES * MOST_VERTICES], count = 0;
    double factors[G_N_ELEMENTS(rows)];
    for (int t = 0; t < vertices; t++) {
        for (int v = 0; v < vertices; v++) {
            glp_set_row_bnds(problem, 1 + t * vertices + v, v == t ? GLP_FR : GLP_FX, 0, 0);
            rows[++count] = 1 + t * vertices + v;
            factors[count] = -rates[v][t];
        }
        for (int c = 0; c < channels; c++) {
            int from = network->channels[c].from, to = network->channels[c].to;
            if (from == t || (to != t && !is_router(network, to)))
                continue;
            int column = glp_add_cols(problem, 1), base = 1 + t * vertices;
            glp_set_col_bnds(problem, column, GLP_LO, 0, 0);
            glp_set_mat_col(problem, column, 3,
                            (int[]){0, base + from, base + to, 1 + vertices * vertices + c},
                            (double[]){0, 1, -1, 1});
        }
    }
    int rate = glp_add_cols(problem, 1);
    glp_set_col_bnds(problem, rate, GLP_LO, 0, 0);
    glp_set_obj_coef(problem, rate, 1);
    glp_set_mat_col(problem, rate, count, rows, factors);
    g_assert_cmpint(glp_simplex(problem, NULL), ==, 0);
    g_assert_cmpint(glp_exact(problem, NULL), ==, 0);
    g_assert_cmpint(glp_get_status(problem), ==, GLP_OPT);
    double best = glp_get_obj_val(problem);
    glp_delete_prob(problem);
    glp_free_env();
    return best;
}

/** Fills in whole rates and returns the most that one endpoint sends. With a `traffic` they are
 * random, and listed there too. */
static double draw_rates(const weft_network *network, struct random *random, weft_traffic *traffic,
                         rate_matrix rates)
{
    double peak = 0;
    for (uint32_t s = 0; s < network->vertex_count; s++) {
        double sent = 0;
        for (uint32_t t = 0; t < network->vertex_count; t++) {
            bool pair = s != t && is_endpoint(network, s) && is_endpoint(network, t);
            rates[s][t] = pair;
            if (pair && traffic)
                rates[s][t] = random_below(random, 4) ? 0 : 1 + random_below(random, 9);
            if (traffic && rates[s][t] > 0)
                g_assert_true(vector_push(&traffic->demands, (struct demand){s, t, rates[s][t]}));
            sent += rates[s][t];
        }
        peak = MAX(peak, sent);
    }
    if (traffic)
        traffic->matrix_peak = traffic_normalise(traffic);
    return peak;
}

/** The bound that the reported shares prove, by Floyd and Warshall. */
static double rate_from_shares(const weft_network *network, const double *share, rate_matrix rates)
{
    uint32_t count = network->vertex_count;
    rate_matrix distance;
    for (uint32_t i = 0; i < count * count; i++)
        distance[i / count][i % count] = INFINITY;
    for (uint32_t c = 0; c < network->channel_count; c++) {
        double *entry = &distance[network->channels[c].from][network->channels[c].to];
        *entry = MIN(*entry, share[c] / channel_gbps(network, c));
    }
    for (uint32_t via = 0; via < count; via++) {
        for (uint32_t i = 0; is_router(network, via) && i < count * count; i++) {
            uint32_t s = i / count, t = i % count;
            distance[s][t] = MIN(distance[s][t], distance[s][via] + distance[via][t]);
        }
    }
    double cost = 0;
    for (uint32_t i = 0; i < count * count; i++) {
        if (rates[i / count][i % count] > 0)
            cost += rates[i / count][i % count] * distance[i / count][i % count];
    }
    return 1 / cost;
}

static void assert_solves(const weft_network *network, const weft_throughput *result,
                          rate_matrix rates, double peak, double truth, double gap)
{
    /* GLPK's rational arithmetic reads 13.64 and pi to about nine digits. */
    assert_brackets(result, CLAMP(result->lower_gbps, truth * (1 - 1e-9), truth * (1 + 1e-9)), gap);
    if (truth == 0)
        g_assert_cmpfloat(rates[result->stranded_source][result->stranded_destination], >, 0);
    else
        g_assert_cmpfloat(peak * rate_from_shares(network, result->bottleneck_share, rates), <=,
                          result->upper_gbps * (1 + 1e-8));
}

static void test_against_the_program(void)
{
    const struct {
        flow_method *const *methods;
        double gap;
    } ways[] = {{NULL, EXACT_GAP}, {by_solver, EXACT_GAP}, {by_reweighting, 0.02}};
    unsigned connected = 0, reweighted = 0;
    for (uint64_t seed = 0; seed < 500; seed++) {
        struct random random = random_stream(3, seed);
        g_autoptr(weft_network) network = random_network(&random, 2 + seed % (MOST_VERTICES - 1));
        g_autoptr(weft_traffic) traffic = seed % 2 ? traffic_create(network, "random") : NULL;
        rate_matrix rates;
        double peak = draw_rates(network, &random, traffic, rates);
        if (peak == 0)
            continue;
        double truth = peak * exact_rate(network, rates);
        connected += truth > 0;
        for (size_t i = 0; i < G_N_ELEMENTS(ways); i++) {
            g_autoptr(weft_throughput) result = measure(network, traffic, NULL, ways[i].methods);
            assert_solves(network, result, rates, peak, truth, ways[i].gap);
            reweighted += g_str_equal(result->lower_method.name, "reweighted");
        }
    }
    g_assert_cmpuint(connected, >, 200);
    g_assert_cmpuint(reweighted, >, 50);
}

/* One source stands for its orbit, in a network that may be only nearly symmetric. */
static void test_symmetry_against_the_program(void)
{
    const struct {
        flow_method *const *methods;
        double gap;
    } ways[] = {
        {(flow_method *[]){fold_by_symmetry, solve_flow_program, NULL}, EXACT_GAP},
        {(flow_method *[]){fold_by_symmetry, route_by_even_split, route_by_reweighting, NULL},
         0.02},
    };
    unsigned connected = 0;
    for (uint64_t seed = 0; seed < 300; seed++) {
        struct random random = random_stream(4, seed);
        g_autoptr(weft_network) network = symmetric_network(&random, MOST_VERTICES);
        rate_matrix rates;
        double peak = draw_rates(network, &random, NULL, rates);
        double truth = peak * exact_rate(network, rates);
        connected += truth > 0;
        for (size_t i = 0; i < G_N_ELEMENTS(ways); i++) {
            g_autoptr(weft_throughput) result = measure(network, NULL, NULL, ways[i].methods);
            assert_solves(network, result, rates, peak, truth, ways[i].gap);
        }
    }
    g_assert_cmpuint(connected, >, 100);
}

/** The limit that a side k sets, by the cut that parts floor(k / 2) layers of the grid from the
 * rest. */
static double grid_rate(unsigned side, unsigned routers, unsigned hosts, bool wraps)
{
    double each = MAX(hosts, 1), layer = (double)routers / side;
    double pairs = floor(side / 2.0) * ceil(side / 2.0) * pow(layer * each, 2);
    double rate = 100 * layer * (wraps && side > 2 ? 2 : 1) * (routers * each - 1) / pairs;
    return hosts ? MIN(rate, 100) : rate;
}

static void assert_rate(double truth, flow_method *const *methods, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    g_autofree char *name = g_strdup_vprintf(format, arguments);
    va_end(arguments);
    g_test_message("%s", name);
    g_autoptr(weft_network) network = open_network(name);
    g_autoptr(weft_throughput) result = measure(network, NULL, NULL, methods);
    assert_brackets(result, truth, methods == by_reweighting ? 0.02 : EXACT_GAP);
}

static void test_grids(void)
{
    for (int wraps = 0; wraps < 2; wraps++) {
        const char *kind = wraps ? "torus" : "mesh";
        for (unsigned k = 2; k <= 32; k++) {
            assert_rate(grid_rate(k, k * k, 0, wraps), NULL, "%s(%u, %u)", kind, k, k);
            assert_rate(fmin(grid_rate(k, 2 * k, 3, wraps), grid_rate(2, 2 * k, 3, wraps)), NULL,
                        "%s(2, %u, hosts = 3)", kind, k);
        }
        for (unsigned k = 4; k <= 10; k++)
            assert_rate(grid_rate(k, k * k * (k - 1), 0, wraps), NULL, "%s(%u, %u, %u)", kind, k,
                        k - 1, k);
    }
    for (unsigned d = 1; d <= 10; d++)
        assert_rate(grid_rate(2, 1 << d, 0, false), NULL, "hypercube(%u)", d);
}

/* The same rates come out when nothing is known of coordinates. */
static void test_grids_as_plain_graphs(void)
{
    flow_method *const plain[] = {route_by_even_split, NULL};
    assert_rate(grid_rate(13, 13 * 8, 0, false), by_reweighting, "mesh(13, 8)");
    assert_rate(grid_rate(12, 12 * 7, 0, true), plain, "torus(7, 12)");
    assert_rate(grid_rate(11, 121, 0, false), by_reweighting, "mesh(11, 11)");
    assert_rate(grid_rate(5, 125, 2, false), by_reweighting, "mesh(5, 5, 5, hosts = 2)");

    /* Round a one-way ring of n, traffic goes n / 2 hops on average. */
    g_autoptr(weft_network) ring = plain_torus(40, 1, true);
    g_autoptr(weft_throughput) result = measure(ring, NULL, NULL, NULL);
    assert_brackets(result, 100.0 / 20, EXACT_GAP);
}

static void test_trees(void)
{
    assert_rate(100, NULL, "crossbar(64)");
    for (unsigned radix = 4; radix <= 16; radix += 2)
        assert_rate(100, NULL, "fat_tree(%u)", radix);
    for (unsigned leaves = 2; leaves <= 32; leaves += 5) {
        for (unsigned spines = 1; spines <= 32; spines *= 3) {
            double leaving = 32.0 * (leaves - 1) * 32 / (leaves * 32 - 1);
            assert_rate(MIN(100, 200 * spines / leaving), NULL, "leaf_spine(%u, %u, 32, 2)", leaves,
                        spines);
        }
    }
}

/* Symmetry makes it exact, the hubs' routing is real, and a break is found without a search from
 * every source. */
static void test_large_network(void)
{
    g_autoptr(weft_network) ring = plain_torus(14000, 1, false);
    g_autoptr(weft_throughput) folded = measure(ring, NULL, NULL, NULL);
    assert_brackets(folded, grid_rate(14000, 14000, 0, true), EXACT_GAP);
    assert_rate(100, NULL, "fat_tree(16, levels = 4)");

    flow_method *const by_hubs[] = {cut_at_vertices, route_through_hubs, NULL};
    g_autoptr(weft_throughput) result = measure(ring, NULL, NULL, by_hubs);
    g_assert_cmpstr(result->lower_method.name, ==, "hubs");
    assert_brackets(result, grid_rate(14000, 14000, 0, true), 1);
    g_assert_cmpfloat(result->lower_gbps, >, 0.4 * grid_rate(14000, 14000, 0, true));

    json_t *broken =
        WEFT_JSON(0, "analyze", "mesh(20000)", "--fail", "n[9000]", "--only", "throughput");
    g_assert_cmpfloat(number_at(broken, "throughput.upper_gbps"), ==, 0);
}

static bool count_down(void *calls, const char *stage, double fraction)
{
    (void)stage;
    g_assert_true(fraction >= 0 && fraction <= 1);
    return (*(int *)calls)-- > 0;
}

static void test_interrupted(void)
{
    g_autoptr(weft_network) network = open_network("mesh(11, 11)");
    for (int allowed = 0; allowed < 600; allowed = 2 * allowed + 1) {
        int calls = allowed;
        weft_context context = WEFT_CONTEXT_INIT;
        context.progress = count_down;
        context.data = &calls;
        flow_method *const methods[] = {cut_at_vertices, route_by_even_split, route_by_reweighting,
                                        NULL};
        g_autoptr(weft_throughput) result = measure(network, NULL, &context, methods);
        g_assert_true(result->interrupted);
        g_assert_true(isfinite(result->upper_gbps));
        assert_brackets(result, grid_rate(11, 121, 0, false), 1);
    }
}

static void test_threads(void)
{
    const char *outputs[2];
    for (int i = 0; i < 2; i++)
        outputs[i] = WEFT("analyze", "fat_tree(16)", "--fail-links", "5%", "--only", "throughput",
                          "--json", "--threads", i ? "3" : "1")
                         .out;
    assert_contains(outputs[0], "reweighted");
    g_assert_cmpstr(outputs[0], ==, outputs[1]);
}

static void test_command(void)
{
    json_t *result = json_at(WEFT_JSON(0, "analyze", "mesh(4)"), "throughput");
    g_assert_cmpfloat_with_epsilon(number_at(result, "lower_gbps"), 75, 1e-6);
    g_assert_true(json_is_true(json_at(result, "exact")));
    g_assert_cmpstr(string_at(result, "traffic"), ==, "uniform");
    g_assert_cmpstr(string_at(result, "bottlenecks.0.from"), ==, "n[1]");
    g_assert_cmpstr(string_at(result, "bottlenecks.0.to"), ==, "n[2]");

    result = WEFT_JSON(0, "compare", "crossbar(4)", "ring(4)", "--traffic", "neighbour");
    g_assert_cmpfloat(number_at(result, "networks.0.throughput.lower_gbps"), ==, 100);
    g_assert_cmpfloat_with_epsilon(number_at(result, "networks.1.throughput.upper_gbps"), 400.0 / 3,
                                   1e-6);

    struct outcome split = WEFT("analyze", "mesh(5)", "--fail", "n[2]", "--json");
    assert_contains(split.err, "throughput of 0: there is no path from n[0] to n[3]");
    g_assert_cmpfloat(number_at(outcome_json(split, 0), "throughput.upper_gbps"), ==, 0);
    g_assert_true(
        json_is_null(json_at(WEFT_JSON(0, "analyze", "mesh(1)"), "throughput.lower_gbps")));
}

static weft_network *wide_range_network(struct random *random, uint32_t count)
{
    static const double speeds[] = {0.001, 0.25, 10000, 10000.001};
    network_builder *builder = builder_create("wide", NULL);
    for (size_t i = 0; i < G_N_ELEMENTS(speeds); i++) {
        struct cable cable = CABLE_INIT;
        uint32_t number;
        cable.gbps = speeds[i];
        assert_ok(builder_add_cable(builder, &cable, &number, &error));
    }
    for (uint32_t v = 0; v < count; v++)
        add_vertex(builder, v > 1 && !random_below(random, 3) ? WEFT_SWITCH : WEFT_NODE);
    for (uint32_t i = 0; i < 2 * count; i++) {
        uint32_t from = i % count, step = i < count ? 1 : 1 + random_below(random, count - 1);
        struct link_spec link = {.from = from, .to = (from + step) % count};
        link.cable = 1 + random_below(random, G_N_ELEMENTS(speeds));
        assert_ok(builder_add_link(builder, &link, &error));
    }
    return finish_network(builder);
}

static void test_wide_range(void)
{
    struct random random = {7};
    for (int trial = 0; trial < 60; trial++) {
        g_autoptr(weft_network) network = wide_range_network(&random, 4 + trial % 5);
        rate_matrix rates;
        double peak = draw_rates(network, &random, NULL, rates);
        double truth = exact_rate(network, rates) * peak;
        g_autoptr(weft_throughput) result = measure(network, NULL, NULL, NULL);
        g_assert_true(result->exact);
        g_assert_cmpfloat_with_epsilon(result->lower_gbps / truth, 1, 2e-7);
    }
}

int main(int count, char **words)
{
    test_init(&count, &words);
    g_test_add_func("/throughput/against-the-program", test_against_the_program);
    g_test_add_func("/throughput/symmetry", test_symmetry_against_the_program);
    g_test_add_func("/throughput/wide-range", test_wide_range);
    g_test_add_func("/throughput/grids", test_grids);
    g_test_add_func("/throughput/grids-as-plain-graphs", test_grids_as_plain_graphs);
    g_test_add_func("/throughput/trees", test_trees);
    g_test_add_func("/throughput/large-network", test_large_network);
    g_test_add_func("/throughput/interrupted", test_interrupted);
    g_test_add_func("/throughput/threads", test_threads);
    g_test_add_func("/throughput/command", test_command);
    return g_test_run();
}
