#include "tests/analysis/networks.h"

#include <string.h>

enum {
    MOST_VERTICES = 32,
};

static bool has(uint32_t set, uint32_t member)
{
    return set >> member & 1;
}

static uint32_t vertices_where(const weft_network *network,
                               bool (*test)(const weft_network *, uint32_t))
{
    uint32_t set = 0;
    for (uint32_t v = 0; v < network->vertex_count; v++)
        set |= (uint32_t)test(network, v) << v;
    return set;
}

static uint32_t link_of(const weft_network *network, uint32_t c)
{
    return network->channels[c].one_way ? c : MIN(c, network->channels[c].reverse);
}

static uint32_t reached_from(const weft_network *network, uint32_t source, uint32_t lost_router,
                             uint32_t lost_link)
{
    uint32_t reached = 1U << source, before = 0;
    while (reached != before) {
        before = reached;
        for (uint32_t c = 0; c < network->channel_count; c++) {
            uint32_t from = network->channels[c].from;
            if (has(reached, from) && (from == source || is_router(network, from)) &&
                from != lost_router && link_of(network, c) != lost_link)
                reached |= 1U << network->channels[c].to;
        }
    }
    return reached;
}

static bool is_critical(const weft_network *network, uint32_t router, uint32_t link)
{
    uint32_t others =
        vertices_where(network, is_endpoint) & ~(router == WEFT_NONE ? 0 : 1U << router);
    for (uint32_t s = 0; s < network->vertex_count; s++) {
        if (has(others, s) && (others & (reached_from(network, s, WEFT_NONE, WEFT_NONE) ^
                                         reached_from(network, s, router, link))))
            return true;
    }
    return false;
}

static weft_resilience *measure(const weft_network *network, const char *const *failures,
                                uint32_t trials)
{
    weft_resilience_options options = WEFT_RESILIENCE_OPTIONS_INIT;
    options.failures = failures ? failures : (const char *[]){NULL};
    options.trials = trials;
    weft_resilience *found;
    assert_ok(weft_measure_resilience(network, &options, &found, &error));
    return found;
}

/** Routers joined at random, and hosts with several links: few of its cuts are a single link. */
static weft_network *dense_network(struct random *random, uint32_t routers, uint32_t hosts)
{
    network_builder *builder = builder_create("dense", NULL);
    uint64_t one_way = random_below(random, 3), nodes = random_below(random, 3);
    for (uint32_t v = 0; v < routers + hosts; v++)
        add_vertex(builder, v >= routers                      ? WEFT_HOST
                            : random_below(random, 2) < nodes ? WEFT_NODE
                                                              : WEFT_SWITCH);
    uint32_t half = routers / 2, bridges = random_below(random, 5);
    for (uint32_t i = 0, links = routers * (1 + random_below(random, 5)); i < links + bridges;
         i++) {
        uint32_t a = random_below(random, half) + i % 2 * half;
        uint32_t b = random_below(random, half) + (i + (i >= links)) % 2 * half;
        if (a != b)
            add_link(builder, a, b, random_below(random, 2) < one_way);
    }
    for (uint32_t i = 0, links = hosts * (2 + random_below(random, 3)); i < links; i++)
        add_link(builder, routers + i % hosts, random_below(random, routers), false);
    return finish_network(builder);
}

static weft_network *any_network(struct random *random, uint32_t index, uint32_t most_routers)
{
    if (index % 2)
        return random_network(random, 2 + random_below(random, most_routers));
    return dense_network(random, 2 + 2 * random_below(random, most_routers / 2),
                         random_below(random, 5));
}

static void test_single_points(void)
{
    struct random random = {1};
    for (uint32_t i = 0; i < 600; i++) {
        g_autoptr(weft_network) network = any_network(&random, i, 16);
        if (network->counts.endpoints < 2)
            continue;
        g_autoptr(weft_resilience) found = measure(network, NULL, 0);
        g_assert_true(found->critical_complete);
        uint32_t routers = 0, links = 0;
        for (uint32_t v = 0; v < network->vertex_count; v++) {
            if (is_router(network, v) && is_critical(network, v, WEFT_NONE))
                g_assert_cmpuint(found->critical_routers[routers++], ==, v);
        }
        for (uint32_t c = 0; c < network->channel_count; c++) {
            if (link_of(network, c) == c && is_critical(network, WEFT_NONE, c))
                g_assert_cmpuint(found->critical_links[links++], ==, c);
        }
        g_assert_cmpuint(found->critical_router_count, ==, routers);
        g_assert_cmpuint(found->critical_link_count, ==, links);
    }
}

/** The least cut between two vertices, over every set of routers that may side with the first. */
static uint32_t least_cut(const weft_network *network, uint32_t from, uint32_t to)
{
    uint32_t routers = vertices_where(network, is_router), least = WEFT_NONE;
    uint32_t free = routers & ~(1U << from | 1U << to), set = 0;
    do {
        uint32_t side = set | 1U << from, other = (routers & ~side) | 1U << to, cut = 0;
        for (uint32_t c = 0; c < network->channel_count; c++)
            cut += has(side, network->channels[c].from) && has(other, network->channels[c].to);
        least = MIN(least, cut);
        set = (set - free) & free;
    } while (set);
    return least;
}

static void assert_connectivity(const weft_network *network, uint32_t among,
                                weft_connectivity found)
{
    uint32_t least = WEFT_NONE;
    for (uint32_t s = 0; s < network->vertex_count; s++) {
        for (uint32_t t = 0; t < network->vertex_count && has(among, s); t++) {
            uint32_t cut = t != s && has(among, t) ? least_cut(network, s, t) : WEFT_NONE;
            least = MIN(least, cut);
        }
    }
    g_assert_cmpuint(found.lower, ==, least);
    g_assert_cmpuint(found.upper, ==, least);
}

static void test_connectivity(void)
{
    struct random random = {2};
    for (uint32_t i = 0; i < 800; i++) {
        g_autoptr(weft_network) network = any_network(&random, i, 8);
        if (network->counts.endpoints < 2)
            continue;
        g_autoptr(weft_resilience) found = measure(network, NULL, 0);
        assert_connectivity(network, vertices_where(network, is_endpoint),
                            found->endpoint_connectivity);
        assert_connectivity(network, vertices_where(network, is_router),
                            found->router_connectivity);
    }
}

static void test_known_connectivity(void)
{
    const struct {
        const char *call;
        uint32_t endpoints, routers, critical_routers, critical_links;
    } cases[] = {
        {"mesh(9)", 1, 1, 7, 8},
        {"ring(5000)", 2, 2, 0, 0},
        {"torus(5, 6, 4)", 6, 6, 0, 0},
        {"hypercube(7)", 7, 7, 0, 0},
        {"fat_tree(8)", 1, 4, 32, 128},
        {"leaf_spine(6, 3, 2, links = 4)", 1, 12, 6, 12},
        {"crossbar(4)", 1, WEFT_NONE, 1, 4},
    };
    for (size_t i = 0; i < G_N_ELEMENTS(cases); i++) {
        g_autoptr(weft_network) network = open_network(cases[i].call);
        g_autoptr(weft_resilience) found = measure(network, NULL, 0);
        g_assert_cmpuint(found->endpoint_connectivity.lower, ==, cases[i].endpoints);
        g_assert_cmpuint(found->endpoint_connectivity.upper, ==, cases[i].endpoints);
        g_assert_cmpuint(found->router_connectivity.lower, ==, cases[i].routers);
        g_assert_cmpuint(found->router_connectivity.upper, ==, cases[i].routers);
        g_assert_cmpuint(found->critical_router_count, ==, cases[i].critical_routers);
        g_assert_cmpuint(found->critical_link_count, ==, cases[i].critical_links);
        g_assert_true(found->critical_complete);
    }
}

/* Whichever link of a ring fails, a line is left; whichever two, it is in pieces. */
static void test_ring_decays(void)
{
    g_autoptr(weft_network) network = open_network("ring(10)");
    g_autoptr(weft_resilience) found =
        measure(network, (const char *[]){"10%", "2", "100%", NULL}, 4);
    const weft_failure_level *line = found->levels[0], *pieces = found->levels[1];
    g_assert_cmpuint(line->failed_links, ==, 1);
    g_assert_cmpuint(line->connected_trials, ==, 4);
    g_assert_cmpfloat(line->mean_diameter, ==, 9);
    g_assert_cmpfloat_with_epsilon(line->mean_distance, 11.0 / 3, 1e-12);
    g_assert_true(line->bisection_lower_gbps <= 100 && line->bisection_upper_gbps >= 100);
    g_assert_cmpuint(pieces->trials, ==, 4);
    g_assert_cmpuint(pieces->connected_trials, ==, 0);
    g_assert_true(isnan(pieces->mean_diameter));
    g_assert_true(pieces->reachable_share >= 40.0 / 90 && pieces->reachable_share <= 72.0 / 90);
    g_assert_cmpfloat(found->levels[2]->reachable_share, ==, 0);
}

static bool count_down(void *data, G_GNUC_UNUSED const char *stage, G_GNUC_UNUSED double fraction)
{
    return --*(int *)data > 0;
}

static void test_interrupted(void)
{
    g_autoptr(weft_network) network = open_network("torus(5, 5)");
    for (int calls = 1; calls < 30; calls++) {
        int left = calls;
        weft_context context = WEFT_CONTEXT_INIT;
        context.progress = count_down;
        context.data = &left;
        weft_resilience_options options = WEFT_RESILIENCE_OPTIONS_INIT;
        options.context = &context;
        g_autoptr(weft_resilience) found = NULL;
        assert_ok(weft_measure_resilience(network, &options, &found, &error));
        g_assert_true(found->interrupted);
        g_assert_cmpuint(found->endpoint_connectivity.lower, <=, 4);
        g_assert_cmpuint(found->endpoint_connectivity.upper, ==, 4);
    }
}

/** Counts the walks of each length from `source`; the first to reach a vertex are its shortest. */
static void count_shortest(const weft_network *network, uint32_t source, double *shortest)
{
    double walks[MOST_VERTICES] = {0};
    walks[source] = 1;
    for (uint32_t length = 0; length < network->vertex_count; length++) {
        double longer[MOST_VERTICES] = {0};
        for (uint32_t c = 0; c < network->channel_count; c++) {
            if (!length || is_router(network, network->channels[c].from))
                longer[network->channels[c].to] += walks[network->channels[c].from];
        }
        for (uint32_t v = 0; v < network->vertex_count; v++)
            shortest[v] = shortest[v] ? shortest[v] : longer[v];
        memcpy(walks, longer, sizeof walks);
    }
}

static void test_diversity(void)
{
    struct random random = {3};
    for (uint32_t i = 0; i < 200; i++) {
        g_autoptr(weft_network) network = any_network(&random, i, 8);
        g_autoptr(weft_diversity) found = NULL;
        assert_ok(weft_measure_diversity(network, NULL, &found, &error));
        double pairs = 0, paths = 0, most = 0, disjoint = 0;
        for (uint32_t s = 0; s < network->vertex_count; s++) {
            double shortest[MOST_VERTICES] = {0};
            count_shortest(network, s, shortest);
            for (uint32_t t = 0; t < network->vertex_count && is_endpoint(network, s); t++) {
                if (t == s || !is_endpoint(network, t) || !shortest[t])
                    continue;
                pairs++;
                paths += shortest[t];
                most = MAX(most, shortest[t]);
                disjoint += least_cut(network, s, t);
            }
        }
        g_assert_false(found->shortest->sampled || found->disjoint->sampled);
        g_assert_cmpfloat(found->shortest->pairs, ==, pairs);
        g_assert_true(!pairs ||
                      (found->shortest->mean == paths / pairs && found->shortest->most == most));
        if (pairs && !network->counts.hosts)
            g_assert_cmpfloat(found->disjoint->mean, ==, disjoint / pairs);
    }
}

/* Opposite corners of a d-cube have d! shortest paths, and pods of a fat-tree (radix / 2)^2. */
static void test_known_diversity(void)
{
    json_t *cube = WEFT_JSON(0, "analyze", "hypercube(7)", "--only", "diversity");
    g_assert_cmpfloat(number_at(cube, "shortest_paths.max"), ==, 5040);
    g_assert_true(json_is_false(json_at(cube, "shortest_paths.sampled")));
    g_assert_cmpfloat(number_at(cube, "disjoint_paths.mean"), ==, 7);
    g_assert_true(json_is_true(json_at(cube, "disjoint_paths.sampled")));
    json_t *tree = WEFT_JSON(0, "analyze", "fat_tree(6)", "--only", "diversity");
    g_assert_cmpfloat(number_at(tree, "shortest_paths.max"), ==, 9);
    g_assert_cmpfloat(number_at(tree, "disjoint_paths.min"), ==, 3);
    g_assert_cmpfloat(number_at(tree, "disjoint_paths.pairs"), ==, 18 * 17);
}

/* No path leaves a component, so the pairs that have one are those of the components together. */
static void test_components(void)
{
    struct random random = {4};
    for (uint32_t i = 0; i < 200; i++) {
        g_autoptr(weft_network) network = any_network(&random, i, 20);
        g_autoptr(weft_components) components = NULL;
        g_autoptr(weft_distances) whole = NULL;
        assert_ok(weft_find_components(network, &components, &error));
        assert_ok(weft_measure_distances(network, NULL, &whole, &error));
        uint64_t joined = 0, endpoints = 0;
        for (uint32_t c = 0; c < components->count; c++) {
            g_autoptr(weft_network) part = NULL;
            g_autoptr(weft_distances) own = NULL;
            assert_ok(weft_component_network(network, components, c, NULL, &part, &error));
            assert_ok(weft_measure_distances(part, NULL, &own, &error));
            g_assert_cmpuint(part->counts.endpoints, ==, components->endpoints[c]);
            g_assert_true(c == 0 || components->endpoints[c] <= components->endpoints[c - 1]);
            joined += own->pairs - own->unreachable;
            endpoints += part->counts.endpoints;
        }
        g_assert_cmpuint(endpoints, ==, network->counts.endpoints);
        g_assert_cmpuint(joined, ==, whole->pairs - whole->unreachable);
    }
}

static void test_names_and_seeds_can_be_reused(void)
{
    json_t *line = WEFT_JSON(0, "analyze", "mesh(3)", "--only", "resilience");
    g_assert_cmpstr(string_at(line, "resilience.critical_routers.0"), ==, "n[1]");
    json_t *cut = WEFT_JSON(0, "analyze", "mesh(3)", "--only", "distance", "--fail",
                            string_at(line, "resilience.critical_links.0"));
    g_assert_cmpfloat(number_at(cut, "failed_endpoint_count"), ==, 1);

    json_t *trial = WEFT_JSON(0, "analyze", "torus(6, 6)", "--only", "resilience", "--trials", "1",
                              "--failures", "1, 15%", "--seed", "7");
    json_t *again = WEFT_JSON(0, "analyze", "torus(6, 6)", "--only", "distance", "--fail-links",
                              "15%", "--seed", "7");
    g_assert_cmpfloat(number_at(trial, "resilience.random_failures.1.mean_distance"), ==,
                      number_at(again, "mean_distance"));
    struct outcome mistake =
        WEFT("analyze", "ring(4)", "--only", "resilience", "--failures", "0.1");
    g_assert_cmpint(mistake.status, ==, 2);
    assert_contains(mistake.err, "such as 1%");
}

int main(int count, char **words)
{
    test_init(&count, &words);
    g_test_add_func("/resilience/single-points", test_single_points);
    g_test_add_func("/resilience/connectivity", test_connectivity);
    g_test_add_func("/resilience/known-connectivity", test_known_connectivity);
    g_test_add_func("/resilience/ring-decays", test_ring_decays);
    g_test_add_func("/resilience/interrupted", test_interrupted);
    g_test_add_func("/resilience/names-and-seeds", test_names_and_seeds_can_be_reused);
    g_test_add_func("/diversity/definition", test_diversity);
    g_test_add_func("/diversity/known", test_known_diversity);
    g_test_add_func("/components/add-up", test_components);
    return g_test_run();
}
