/* When packets are offered and to whom, against closed forms. */
#include "network/traffic/traffic.h"
#include "offers.h"

#include <math.h>

enum {
    DRAWS = 40000,
};

/** Within five standard deviations of the binomial mean. */
static void assert_count(double count, double trials, double chance)
{
    g_assert_cmpfloat_with_epsilon(count, trials * chance,
                                   5 * sqrt(trials * chance * (1 - chance)) + 1e-6);
}

static void assert_destinations(const scene *s, uint32_t source, const double *chances)
{
    g_autofree struct workload *workload = offer_workload(s->offer, 0.5, 7);
    double counts[MOST_ENDPOINTS] = {0};
    for (int i = 0; i < DRAWS; i++)
        counts[next_message(workload, source).destination]++;
    for (uint32_t e = 0; e < s->network->endpoint_limit; e++)
        assert_count(counts[e], DRAWS, chances[e]);
}

static void assert_silent(const scene *s, uint32_t endpoint)
{
    g_autofree struct workload *workload = offer_workload(s->offer, 1, 1);
    g_assert_cmpfloat(s->offer->shares[endpoint], ==, 0);
    g_assert_cmpuint(next_message(workload, endpoint).created, ==, NEVER);
}

static void test_bernoulli(void)
{
    g_auto(scene) s = {"crossbar(4)", .flits = 4};
    assert_ok(scene_open(&s, &error));
    const double loads[] = {1e-6, 0.1, 0.7, 1};
    for (size_t i = 0; i < G_N_ELEMENTS(loads); i++) {
        g_autofree struct workload *workload = offer_workload(s.offer, loads[i], i);
        double chance = loads[i] / 4, gaps[4] = {0};
        uint64_t last = next_message(workload, 1).created;
        for (int k = 0; k < DRAWS; k++) {
            struct message message = next_message(workload, 1);
            g_assert_cmpuint(message.flits, ==, 4);
            g_assert_cmpuint(message.created, >, last);
            gaps[MIN(message.created - last, 4) - 1]++;
            last = message.created;
        }
        assert_count(DRAWS, (double)last, chance);
        for (int gap = 0; gap < 3; gap++)
            assert_count(gaps[gap], DRAWS, chance * pow(1 - chance, gap));
    }
}

static void test_extreme_loads(void)
{
    for (int burst = 0; burst <= 5; burst += 5) {
        g_auto(scene) s = {"crossbar(4)", .settings.burst = burst};
        assert_ok(scene_open(&s, &error));
        g_autofree struct workload *full = offer_workload(s.offer, 1, 1);
        for (uint64_t cycle = 0; cycle < 1000; cycle++)
            g_assert_cmpuint(next_message(full, 2).created, ==, cycle);
        const double loads[] = {0, 1e-300, 5e-324};
        for (size_t i = 0; i < G_N_ELEMENTS(loads); i++) {
            g_autofree struct workload *idle = offer_workload(s.offer, loads[i], 1);
            g_assert_cmpuint(next_message(idle, 2).created, ==, NEVER);
        }
    }
}

/* Bursts that a pause of 0 joins show as one run, so the runs are longer than the bursts. */
static void test_bursts(void)
{
    const struct {
        const char *pattern;
        double setting, burst, load;
    } cases[] = {
        {"bursty", 0, 8, 0.1},  {"bursty", 3, 3, 0.5},       {"neighbor", 20, 20, 0.3},
        {"uniform", 1, 1, 0.4}, {"hotspot", 2.5, 2.5, 0.98},
    };
    for (size_t i = 0; i < G_N_ELEMENTS(cases); i++) {
        g_auto(scene) s = {"crossbar(4)", cases[i].pattern, .flits = 3,
                           .settings.burst = cases[i].setting};
        assert_ok(scene_open(&s, &error));
        g_autofree struct workload *workload = offer_workload(s.offer, cases[i].load, i);
        double packets = 10 * DRAWS, runs = 0;
        uint64_t last = next_message(workload, 1).created;
        for (int k = 0; k < packets; k++) {
            uint64_t created = next_message(workload, 1).created;
            g_assert_cmpuint(created, >=, last + 3);
            runs += created > last + 3;
            last = created;
        }
        double pause = cases[i].burst * 3 * (1 / cases[i].load - 1);
        assert_count(runs, packets, pause / (1 + pause) / cases[i].burst);
        g_assert_cmpfloat_with_epsilon(3 * packets / (double)last / cases[i].load, 1, 0.03);
    }
}

static void test_steady_from_the_start(void)
{
    for (int burst = 0; burst <= 6; burst += 6) {
        g_auto(scene) s = {"crossbar(2)", .flits = 2, .settings.burst = burst};
        assert_ok(scene_open(&s, &error));
        double created[6] = {0};
        for (uint64_t seed = 0; seed < DRAWS; seed++) {
            g_autofree struct workload *workload = offer_workload(s.offer, 0.4, seed);
            for (struct message message; workload->take(workload, 0, 5, &message);)
                created[message.created]++;
        }
        for (int cycle = 0; cycle < 6; cycle++)
            assert_count(created[cycle], DRAWS, 0.2);
    }
}

static void test_streams_are_apart(void)
{
    g_auto(scene) s = {"crossbar(8)", "hotspot"};
    assert_ok(scene_open(&s, &error));
    g_autofree struct workload *prompt = offer_workload(s.offer, 0.2, 5);
    g_autofree struct workload *late = offer_workload(s.offer, 0.2, 5);
    unsigned together = 0;
    for (int i = 0; i < 1000; i++) {
        struct message first = next_message(prompt, 3), second;
        together += next_message(prompt, 4).destination == first.destination;
        g_assert_true(late->take(late, 3, LAST_CYCLE, &second));
        g_assert_cmpuint(first.created, ==, second.created);
        g_assert_cmpuint(first.destination, ==, second.destination);
    }
    g_assert_cmpuint(together, <, 200);
}

static void test_uniform(void)
{
    g_auto(scene) others = {"crossbar(5)", .failed = "1", .settings.senders = 2};
    assert_ok(scene_open(&others, &error));
    assert_destinations(&others, 2, (double[]){1. / 3, 0, 0, 1. / 3, 1. / 3});
    assert_silent(&others, 1);
    assert_silent(&others, 3);
    g_auto(scene) all = {"crossbar(5)", .failed = "1", .settings.self_traffic = true};
    assert_ok(scene_open(&all, &error));
    assert_destinations(&all, 4, (double[]){0.25, 0, 0.25, 0.25, 0.25});
}

static void test_hotspot(void)
{
    g_auto(scene) s = {"crossbar(4)", "hotspot:2:0.4"};
    assert_ok(scene_open(&s, &error));
    assert_destinations(&s, 0, (double[]){0, 0.2, 0.6, 0.2});
    assert_destinations(&s, 2, (double[]){1. / 3, 1. / 3, 0, 1. / 3});
    g_assert_cmpfloat_with_epsilon(s.offer->shares[2], 0.6, 1e-12);
    g_auto(scene) self = {"mesh(2, 2)", "Hotspot:n[1,0]:40%", .settings.self_traffic = true};
    assert_ok(scene_open(&self, &error));
    assert_destinations(&self, 2, (double[]){0.15, 0.15, 0.55, 0.15});
    g_auto(scene) plain = {"crossbar(4)", "hotspot", .failed = "0"};
    assert_ok(scene_open(&plain, &error));
    assert_destinations(&plain, 3, (double[]){0, 0.55, 0.45, 0});
    g_auto(scene) incast = {"crossbar(4)", "hotspot::1"};
    assert_ok(scene_open(&incast, &error));
    assert_destinations(&incast, 1, (double[]){1, 0, 0, 0});
    assert_silent(&incast, 0);
}

/* The hot spot receives (N - 1) * fraction + 1 - fraction. A mesh's corner has two links for it. */
static void test_hotspot_throughput(void)
{
    const struct {
        const char *network;
        double gbps;
    } cases[] = {{"crossbar(16)", 100 / 4.5}, {"mesh(4, 4)", 200 / 4.5}};
    for (size_t i = 0; i < G_N_ELEMENTS(cases); i++) {
        json_t *result = WEFT_JSON(0, "analyze", cases[i].network, "--only", "throughput",
                                   "--traffic", "hotspot:0:0.25");
        double lower = number_at(result, "throughput.lower_gbps");
        g_assert_cmpfloat_with_epsilon(lower, cases[i].gbps, 1e-5);
        g_assert_cmpfloat(lower, <=, cases[i].gbps);
        g_assert_cmpfloat(number_at(result, "throughput.upper_gbps"), >=, cases[i].gbps);
    }
}

/* Dally and Towles's definitions, on the six bits or two octal digits of a number. */
static uint32_t textbook_destination(size_t pattern, uint32_t source)
{
    uint32_t high = source / 8, low = source % 8, reversed = 0;
    for (int bit = 0; bit < 6; bit++)
        reversed |= (source >> bit & 1) << (5 - bit);
    return (uint32_t[]){low * 8 + high,
                        63 - source,
                        reversed,
                        source * 2 % 64 + source / 32,
                        (high + 3) % 8 * 8 + (low + 3) % 8,
                        (high + 1) % 8 * 8 + (low + 1) % 8}[pattern];
}

static void test_permutations(void)
{
    const char *names[] = {"transpose", "bitcomp", "bitrev", "shuffle", "tornado", "neighbor"};
    for (size_t i = 0; i < 2 * G_N_ELEMENTS(names); i++) {
        bool self = i % 2;
        g_auto(scene) s = {self ? "mesh(8, 8)" : "torus(8, 8)", names[i / 2],
                           .settings.self_traffic = self};
        assert_ok(scene_open(&s, &error));
        g_autofree struct workload *workload = offer_workload(s.offer, 1, 1);
        for (uint32_t e = 0; e < 64; e++) {
            uint32_t expected = textbook_destination(i / 2, e);
            if (expected == e && !self)
                assert_silent(&s, e);
            else
                g_assert_cmpuint(next_message(workload, e).destination, ==, expected);
        }
    }
    g_assert_cmpstr(traffic_pattern_find("permutation")->info.name, ==, "random-permutation");
    g_assert_cmpstr(traffic_pattern_find("randperm")->info.name, ==, "random-permutation");
}

static void test_matrix(void)
{
    for (int self = 0; self < 2; self++) {
        rate_matrix rates = {0};
        g_auto(scene) s = {"crossbar(12)", random_matrix(12, self, rates),
                           .settings = {.self_traffic = self, .senders = 10}};
        assert_ok(scene_open(&s, &error));
        assert_contains(s.warnings, "only the first 10 endpoints send");
        g_assert_cmpint(strstr(s.warnings, "to itself left out") == NULL, ==, self);
        fit_rates(&s, rates);
        for (uint32_t e = 0; e < 10; e++) {
            double share = row_sum(rates[e]);
            g_assert_cmpfloat_with_epsilon(s.offer->shares[e], share, 1e-12);
            for (uint32_t to = 0; to < 12; to++)
                rates[e][to] /= share;
            assert_destinations(&s, e, rates[e]);
        }
        assert_silent(&s, 10);
    }
}

static const char one_way_hosts[] = "network loop {\n"
                                    "    switch s[2]\n"
                                    "    host h[2]\n"
                                    "    for i in 0..<2 { h[i] -> s[0] }\n"
                                    "    for i in 0..<2 { s[1] -> h[i] }\n"
                                    "    s[0] -> s[1]\n"
                                    "}\n";

static void test_refusals(void)
{
    const struct {
        const char *pattern;
        weft_simulation_options settings;
        const char *message;
    } cases[] = {
        {"uniform", {.senders = 17}, "17 senders among 16"},
        {"uniform", {.burst = 0.5}, "a burst has from 1"},
        {"uniform", {.burst = NAN}, "a burst has from 1"},
        {"transpose", {.senders = 1}, "try --self-traffic"},
        {"uniform:3", {0}, "takes no parameters"},
        {"hotspot:0:1.5", {0}, "at most 1, not '1.5'"},
        {"hotspot:0:", {0}, "at most 1, not ''"},
        {"hotspot:0.2", {0}, "hotspot:ENDPOINT:FRACTION"},
        {"hotspot:16:0.2", {0}, "hotspot:ENDPOINT:FRACTION"},
        {"hotpsot:1:0.2", {0}, "unknown traffic pattern 'hotpsot'"},
        {"graph", {0}, "name an edge list"},
    };
    for (size_t i = 0; i < G_N_ELEMENTS(cases); i++) {
        g_auto(scene) s = {"mesh(4, 4)", cases[i].pattern, .settings = cases[i].settings};
        assert_fails(scene_open(&s, &error), WEFT_INVALID, cases[i].message);
    }
    g_auto(scene) failed = {"crossbar(4)", "hotspot:1", "1"};
    assert_fails(scene_open(&failed, &error), WEFT_INVALID, "not a working endpoint");
    g_auto(scene) one_way = {one_way_hosts, .settings.self_traffic = true};
    assert_fails(scene_open(&one_way, &error), WEFT_UNSUPPORTED, "h[0] cannot send to itself");
}

int main(int count, char **words)
{
    test_init(&count, &words);
    g_test_add_func("/traffic/bernoulli", test_bernoulli);
    g_test_add_func("/traffic/extreme-loads", test_extreme_loads);
    g_test_add_func("/traffic/bursts", test_bursts);
    g_test_add_func("/traffic/steady-from-the-start", test_steady_from_the_start);
    g_test_add_func("/traffic/streams-are-apart", test_streams_are_apart);
    g_test_add_func("/traffic/uniform", test_uniform);
    g_test_add_func("/traffic/hotspot", test_hotspot);
    g_test_add_func("/traffic/hotspot-throughput", test_hotspot_throughput);
    g_test_add_func("/traffic/permutations", test_permutations);
    g_test_add_func("/traffic/matrix", test_matrix);
    g_test_add_func("/traffic/refusals", test_refusals);
    return g_test_run();
}
