/* Links of many rates and lengths, against closed forms. */
#include "simulator/engine/run.h"
#include "tests/support/support.h"

#include <math.h>

/* Endpoint 0 sends `packets` to the last endpoint, all created in cycle 0. */
struct stream {
    struct workload workload;
    uint32_t destination, flits;
    uint64_t packets, last_arrival;
};

static bool take(struct workload *workload, uint32_t endpoint, uint64_t now,
                 struct message *message)
{
    (void)now;
    struct stream *stream = (struct stream *)workload;
    bool sends = endpoint == 0 && stream->packets;
    *message = (struct message){sends ? 0 : NEVER, stream->destination, stream->flits};
    stream->packets -= sends;
    return sends;
}

static void deliver(struct workload *workload, const struct packet *packet, uint64_t now)
{
    (void)packet;
    ((struct stream *)workload)->last_arrival = now;
}

static void keep_warning(void *data, const char *message)
{
    g_string_append_printf(data, "%s\n", message);
}

/* A row of nodes, with a link of each of these attributes. */
static weft_network *row_of(const char *const *links)
{
    g_autoptr(GString) text = g_string_new(NULL);
    guint count = g_strv_length((char **)links);
    g_string_printf(
        text, "technology = ideal\ncable c { bandwidth = 100 Gb/s }\nnetwork row() {\nnode n[%u]\n",
        count + 1);
    for (guint i = 0; i < count; i++)
        g_string_append_printf(text, "n[%u] -- n[%u] : c { %s }\n", i, i + 1, links[i]);
    return compile_network(g_string_append(text, "}\n")->str);
}
#define ROW(...) row_of((const char *[]){__VA_ARGS__, NULL})

/* A port carries 64 Gb/s, and a cycle is 1 ns. */
static weft_simulator_options at_one_ghz(size_t buffer)
{
    weft_simulator_options options = WEFT_SIMULATOR_OPTIONS_INIT;
    options.clock_ghz = 1;
    options.buffer_flits = buffer;
    return options;
}

static weft_status try_to_create(weft_network *given, weft_simulator_options options,
                                 GString *warnings, weft_error *failure)
{
    g_autoptr(weft_network) network = given;
    g_autoptr(weft_table) table = NULL;
    assert_ok(weft_route(network, NULL, &table, &error));
    weft_context context = WEFT_CONTEXT_INIT;
    context.warn = warnings ? keep_warning : NULL;
    context.data = warnings;
    options.context = &context;
    g_autoptr(weft_simulator) simulator = NULL;
    return weft_simulator_create(table, &options, &simulator, failure);
}

/* The cycle in which the last tail arrives. */
static uint64_t time_stream(const weft_network *network, weft_simulator_options options,
                            uint64_t packets, uint32_t flits)
{
    g_autoptr(weft_table) table = NULL;
    assert_ok(weft_route(network, NULL, &table, &error));
    g_autoptr(weft_simulator) simulator = NULL;
    assert_ok(weft_simulator_create(table, &options, &simulator, &error));
    struct stream stream = {{take, deliver}, network->counts.endpoints - 1, flits, packets};
    g_autoptr(simulator_run) run = NULL;
    assert_ok(run_create(simulator, &stream.workload, flits, 1, &run, &error));
    run_wake(run, 0, 0);
    g_assert_cmpint(run_advance(run, 100000000), ==, RUN_FINISHED);
    g_assert_cmpuint(run->flits_delivered, ==, packets * flits);
    assert_ok(run_audit(run, &error));
    return stream.last_arrival;
}

static uint64_t latency(weft_network *given, weft_simulator_options options, uint32_t flits)
{
    g_autoptr(weft_network) network = given;
    return time_stream(network, options, 1, flits);
}

/* Flits a cycle, from how much longer a longer stream takes. */
static double rate(weft_network *given, weft_simulator_options options, uint32_t packets,
                   uint32_t flits)
{
    g_autoptr(weft_network) network = given;
    uint64_t once = time_stream(network, options, packets, flits);
    uint64_t twice = time_stream(network, options, (uint64_t)2 * packets, flits);
    return (double)packets * flits / (double)(twice - once);
}

/* Creation, injection, four cycles in each router, the links, ejection, and the rest of the flits.
 */
static uint64_t zero_load(unsigned routers, unsigned link_cycles, unsigned flits)
{
    return 1 + 1 + 4 * routers + link_cycles + 1 + (flits - 1);
}

static void test_delays(void)
{
    static const struct {
        const char *cable;
        unsigned cycles;
    } cases[] = {
        {"price = 1", 1},
        {"latency = 0 ns", 1},
        {"latency = 7 ns", 7},
        {"latency = 7.01 ns", 8},
        {"length = 30 m", 150},
        {"length = 0.6 m", 3},
        {"length = 30 m, latency = 20 ns", 20},
        {"length = 30 m, conversion = 10 ns", 160},
        {"latency = 2.5 ns, conversion = 2.5 ns", 5},
        {"conversion = 10 ns", 10},
    };
    for (size_t i = 0; i < G_N_ELEMENTS(cases); i++)
        g_assert_cmpuint(latency(ROW(cases[i].cable), at_one_ghz(8), 4), ==,
                         zero_load(2, cases[i].cycles, 4));
    g_assert_cmpuint(latency(ROW("length = 1 m", "length = 1 km", "price = 1"), at_one_ghz(8), 1),
                     ==, zero_load(4, 5 + 5000 + 1, 1));
}

static void test_default_clock(void)
{
    weft_simulator_options options = WEFT_SIMULATOR_OPTIONS_INIT;
    /* 400 Gb/s in flits of 64 bits is 6.25 GHz. */
    g_assert_cmpuint(latency(ROW("lanes = 8, lane_rate = 50 Gb/s, latency = 16 ns"), options, 4),
                     ==, zero_load(2, 100, 4));
}

static void test_options_stand_for_cables(void)
{
    weft_simulator_options options = at_one_ghz(8);
    options.link_length_m = 4;
    options.link_conversion_ns = 3;
    g_assert_cmpuint(latency(ROW("latency = 900 ns", "price = 1"), options, 4), ==,
                     zero_load(3, 2 * 23, 4));
    options = at_one_ghz(64);
    options.link_gbps = 32;
    options.link_scale = 0.5;
    g_assert_cmpfloat_with_epsilon(rate(ROW("bandwidth = 1 Gb/s"), options, 100, 16), 0.25, 1e-3);
}

/* The tail leaves a link of period p after flits * p cycles, not after `flits`. */
static void test_serialisation(void)
{
    static const double periods[] = {1, 1.25, 2, 2.5, 4, 16};
    for (size_t i = 0; i < G_N_ELEMENTS(periods); i++) {
        g_autofree char *cable = g_strdup_printf("bandwidth = %g Gb/s", 64 / periods[i]);
        g_assert_cmpuint(latency(ROW(cable), at_one_ghz(8), 1), ==,
                         zero_load(2, (unsigned)ceil(periods[i]), 1));
        /* The tail needs no route and no VC, so it makes up two cycles if the head is gone. */
        unsigned head = (unsigned)ceil(periods[i]) + 7, tail = (unsigned)ceil(8 * periods[i]) - 2;
        g_assert_cmpuint(latency(ROW(cable), at_one_ghz(8), 8), ==,
                         zero_load(2, MAX(head, tail), 1));
    }
}

static void test_fractional_rates(void)
{
    static const double rates[] = {64, 63, 53.125, 48, 40, 33, 25, 10, 1};
    for (size_t i = 0; i < G_N_ELEMENTS(rates); i++) {
        g_autofree char *cable = g_strdup_printf("bandwidth = %g Gb/s", rates[i]);
        g_assert_cmpfloat_with_epsilon(rate(ROW(cable), at_one_ghz(32), 200, 16) * 64 / rates[i], 1,
                                       2e-3);
    }
}

static void test_narrowest_link_rules(void)
{
    const char *wide = "bandwidth = 64 Gb/s", *middle = "bandwidth = 40 Gb/s, length = 1 m";
    const char *narrow = "lanes = 3, lane_rate = 8 Gb/s";
    weft_simulator_options options = at_one_ghz(32);
    g_assert_cmpfloat_with_epsilon(rate(ROW(wide, middle, narrow), options, 200, 16), 0.375, 1e-3);
    g_assert_cmpfloat_with_epsilon(rate(ROW(narrow, wide, middle), options, 200, 16), 0.375, 1e-3);
    g_assert_cmpfloat_with_epsilon(rate(ROW(middle, narrow, wide), options, 200, 16), 0.375, 1e-3);
}

/* A flit and its credit each take the link's 50 cycles and two more. */
static void test_credit_round_trip(void)
{
    const char *cable = "bandwidth = 64 Gb/s, length = 10 m";
    const unsigned trip = 2 * (50 + 2), buffers[] = {8, 26, 52, trip - 1, trip, 2 * trip};
    for (size_t i = 0; i < G_N_ELEMENTS(buffers); i++) {
        weft_simulator_options options = at_one_ghz(buffers[i]);
        g_autoptr(weft_network) network = ROW(cable);
        uint32_t flits = 40 * buffers[i];
        uint64_t extra =
            time_stream(network, options, 1, 2 * flits) - time_stream(network, options, 1, flits);
        g_assert_cmpuint(extra, ==, (uint64_t)40 * MAX(trip, buffers[i]));

        g_autoptr(GString) warnings = g_string_new(NULL);
        assert_ok(try_to_create(ROW(cable), options, warnings, &error));
        if (buffers[i] < trip)
            assert_contains(warnings->str, "--buffer 104");
        else
            g_assert_cmpstr(warnings->str, ==, "");
    }
}

static void test_ports_cap_fast_links(void)
{
    g_autoptr(GString) warnings = g_string_new(NULL);
    const char *fast = "bandwidth = 400 Gb/s";
    assert_ok(
        try_to_create(ROW(fast, fast, "bandwidth = 64 Gb/s"), at_one_ghz(8), warnings, &error));
    assert_contains(warnings->str, "4 of 6 channels are faster than a port");
    g_assert_true(strchr(warnings->str, '\n') == strrchr(warnings->str, '\n'));
    g_assert_cmpfloat_with_epsilon(rate(ROW(fast), at_one_ghz(32), 100, 16), 1, 2e-3);
}

static void test_refusals(void)
{
    weft_simulator_options options = at_one_ghz(8);
    assert_fails(try_to_create(ROW("latency = 1 ms"), options, NULL, &error), WEFT_LIMIT,
                 "from n[1] to n[0] takes 1e+06 ns");
    assert_fails(try_to_create(ROW("bandwidth = 1 Mb/s"), options, NULL, &error), WEFT_LIMIT,
                 "takes 64000 cycles");
    double *figures[] = {&options.clock_ghz,          &options.link_scale,
                         &options.link_gbps,          &options.link_length_m,
                         &options.link_conversion_ns, &options.link_pj_per_bit};
    const double hostile[] = {NAN, INFINITY, -2, 1e300};
    for (size_t f = 0; f < G_N_ELEMENTS(figures); f++) {
        for (size_t h = 0; h < G_N_ELEMENTS(hostile); h++) {
            options = at_one_ghz(8);
            *figures[f] = hostile[h];
            assert_fails(try_to_create(ROW("price = 1"), options, NULL, &error), WEFT_INVALID,
                         "must be from");
        }
    }
    options = at_one_ghz(8);
    options.link_scale = 1e-13;
    assert_fails(try_to_create(ROW("price = 1"), options, NULL, &error), WEFT_INVALID,
                 "link scale");
    options.link_scale = 1e9;
    assert_fails(try_to_create(ROW("price = 1"), options, NULL, &error), WEFT_INVALID,
                 "once scaled");
}

/* Between leaves a bit crosses two fibres of 5 pJ, and the copper counts for nothing. */
static void test_energy(void)
{
    json_t *result = WEFT_JSON(0, "simulate", source_path("examples/photonic.weft"), "-Dhosts=1",
                               "-Dreach=1m", "--technology=ideal", "--load", "0.25");
    g_assert_cmpfloat(number_at(result, "links.channels_with_energy"), ==, 2 * 8 * 4);
    g_assert_cmpfloat_with_epsilon(number_at(result, "points.0.link_pj_per_bit"), 10, 0.05);
    g_assert_cmpfloat_with_epsilon(number_at(result, "points.0.link_watts"),
                                   8 * 0.25 * 400e9 * 10e-12, 0.3);
    result = WEFT_JSON(0, "simulate", "ring(4)", "--load", "0.1", "--cycles", "500");
    g_assert_true(json_is_null(json_at(result, "points.0.link_watts")));
}

static void test_sweep_of_bandwidth(void)
{
    static const char *const rates[] = {"16", "40"};
    for (size_t i = 0; i < G_N_ELEMENTS(rates); i++) {
        json_t *result =
            WEFT_JSON(0, "simulate", "crossbar(2)", "--clock", "1GHz", "--link-gbps", rates[i],
                      "--link-length", "1", "--link-energy", "3", "--buffer", "32", "--load", "1");
        double gbps = g_ascii_strtod(rates[i], NULL);
        g_assert_cmpfloat_with_epsilon(number_at(result, "points.0.accepted_gbps"), gbps, 0.1);
        g_assert_cmpfloat_with_epsilon(number_at(result, "bound.load"), gbps / 64, 1e-3);
        g_assert_cmpfloat_with_epsilon(number_at(result, "points.0.link_pj_per_bit"), 6, 0.05);
    }
}

int main(int count, char **words)
{
    test_init(&count, &words);
    g_test_add_func("/links/delays", test_delays);
    g_test_add_func("/links/default-clock", test_default_clock);
    g_test_add_func("/links/options-stand-for-cables", test_options_stand_for_cables);
    g_test_add_func("/links/serialisation", test_serialisation);
    g_test_add_func("/links/fractional-rates", test_fractional_rates);
    g_test_add_func("/links/narrowest-link-rules", test_narrowest_link_rules);
    g_test_add_func("/links/credit-round-trip", test_credit_round_trip);
    g_test_add_func("/links/ports-cap-fast-links", test_ports_cap_fast_links);
    g_test_add_func("/links/refusals", test_refusals);
    g_test_add_func("/links/energy", test_energy);
    g_test_add_func("/links/sweep-of-bandwidth", test_sweep_of_bandwidth);
    return g_test_run();
}
