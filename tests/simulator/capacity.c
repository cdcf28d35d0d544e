/* What routes could carry of an offer, against known figures and brute force. */
#include "offers.h"

#include <math.h>

static double capacity_of(const scene *s, uint32_t *output)
{
    double load;
    assert_ok(offer_capacity(s->offer, NULL, &load, output, &error));
    return load;
}

static void test_known_capacities(void)
{
    const struct {
        const char *network, *pattern;
        weft_simulation_options settings;
        double load;
    } cases[] = {
        {"mesh(8, 8)", "transpose", {0}, 1. / 7},
        {"mesh(8, 8)", "uniform", {.self_traffic = true}, 0.5},
        {"mesh(8, 8)", "uniform", {0}, 63. / 128},
        {"mesh(8, 8)", "bitcomp", {0}, 0.25},
        {"torus(8, 8)", "tornado", {0}, 1. / 3},
        {"mesh(2, 2)", "hotspot::1", {0}, 1. / 3},
        {"crossbar(16)", "hotspot:3:0.25", {0}, 1 / 4.5},
        {"crossbar(16)", "uniform", {.self_traffic = true, .senders = 8}, 1},
    };
    for (size_t i = 0; i < G_N_ELEMENTS(cases); i++) {
        g_auto(scene) s = {cases[i].network, cases[i].pattern, .settings = cases[i].settings};
        assert_ok(scene_open(&s, &error));
        g_assert_cmpfloat_with_epsilon(capacity_of(&s, &(uint32_t){0}), cases[i].load, 1e-12);
    }
}

/** Follows every way that one flow may take. `loads` is by output. */
static void follow_flow(const scene *s, weft_hop from, uint32_t vertex, uint32_t destination,
                        double rate, double *loads)
{
    const weft_network *network = s->network;
    if (vertex == network->addresses[destination].vertex) {
        if (is_router(network, vertex))
            loads[simulator_output(s->simulator, vertex, 0)] += rate;
        return;
    }
    weft_choice choices[16];
    unsigned port = from.channel == WEFT_NONE ? 0 : network->channels[from.channel].to_port;
    size_t count = weft_table_lookup(s->table, vertex, port, from.vc, destination, choices, 16);
    for (size_t i = 0; i < count; i++) {
        weft_hop hop = {channel_from_port(network, vertex, choices[i].port), choices[i].vc};
        loads[s->simulator->channel_outputs[hop.channel]] += rate / (double)count;
        follow_flow(s, hop, network->channels[hop.channel].to, destination, rate / (double)count,
                    loads);
    }
}

static void assert_capacity(const scene *s, rate_matrix rates)
{
    const weft_simulator *simulator = s->simulator;
    const weft_network *network = s->network;
    g_autofree double *loads = g_new0(double, simulator->link_count);
    for (uint32_t from = 0; from < network->endpoint_limit; from++) {
        uint32_t vertex = network->addresses[from].vertex;
        uint32_t output = simulator->endpoints[vertex].first_output;
        if (is_router(network, vertex)) {
            loads[output] += row_sum(rates[from]);
        } else if (rates[from][from] > 0) {
            uint32_t back = network->channels[simulator->outputs[output].channel].reverse;
            loads[output] += rates[from][from];
            loads[simulator->channel_outputs[back]] += rates[from][from];
        }
        for (uint32_t to = 0; to < network->endpoint_limit; to++) {
            if (rates[from][to] > 0)
                follow_flow(s, (weft_hop){WEFT_NONE, 0}, vertex, to, rates[from][to], loads);
        }
    }
    uint32_t named;
    double capacity = capacity_of(s, &named);
    for (uint32_t o = 0; o < simulator->link_count; o++) {
        double use = capacity * loads[o] * simulator->outputs[o].timing.period / CYCLE_TICKS;
        g_assert_cmpfloat(use, <, 1 + 1e-5);
        g_assert_cmpfloat(use, >, o == named ? 1 - 1e-5 : -1);
    }
}

static const char dual_homed[] = "cable slow { bandwidth = 25 Gb/s }\n"
                                 "network dual {\n"
                                 "    switch s[2]\n"
                                 "    host h[6]\n"
                                 "    for i in 0..<6 { h[i] -- s[i % 2] }\n"
                                 "    h[0] -- s[1]\n"
                                 "    h[3] -- s[0]\n"
                                 "    s[0] -- s[1] : slow\n"
                                 "}\n";

static void test_capacity_by_brute_force(void)
{
    const struct {
        const char *name, *failed, *route;
        uint32_t endpoints;
    } networks[] = {
        {"mesh(4, 3)", .endpoints = 12},
        {"mesh(4, 3)", "5", .endpoints = 12},
        {"mesh(4, 4)", .route = "odd_even", .endpoints = 16},
        {"torus(5, 3, hosts = 2)", .endpoints = 30},
        {"de_bruijn(2, 4)", .endpoints = 16},
        {"fat_tree(4)", "1", .endpoints = 16},
        {"mesh(6, hosts = 3)", .endpoints = 18},
        {dual_homed, .endpoints = 6},
    };
    for (size_t i = 0; i < 12 * G_N_ELEMENTS(networks); i++) {
        size_t kind = i % 3;
        uint32_t count = networks[i / 12].endpoints;
        rate_matrix rates = {0};
        const char *patterns[] = {random_matrix(count, i, rates), "uniform", "hotspot:2:0.125"};
        g_auto(scene) s = {networks[i / 12].name, patterns[kind], networks[i / 12].failed,
                           networks[i / 12].route,
                           .settings = {.self_traffic = i % 2, .senders = i / 6 % 2 * (count - 2)}};
        assert_ok(scene_open(&s, &error));
        double others = s.network->counts.endpoints - !s.settings.self_traffic;
        for (uint32_t k = 0; kind && k < count * count; k++)
            rates[k / count][k % count] = 7 / others + (kind == 2 && k % count == 2);
        fit_rates(&s, rates);
        assert_capacity(&s, rates);
    }
}

int main(int count, char **words)
{
    test_init(&count, &words);
    g_test_add_func("/capacity/known", test_known_capacities);
    g_test_add_func("/capacity/by-brute-force", test_capacity_by_brute_force);
    return g_test_run();
}
