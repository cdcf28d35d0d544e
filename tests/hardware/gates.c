#include "routing/table.h"
#include "support/support.h"

static weft_gates *estimate(const char *call, const weft_hardware_options *options)
{
    g_autoptr(weft_network) network = open_network(call);
    g_autoptr(weft_table) table = NULL;
    assert_ok(weft_route(network, NULL, &table, &error));
    weft_gates *gates = NULL;
    assert_ok(weft_estimate_gates(table, options, &gates, &error));
    return gates;
}

static double part_of(const weft_gates *gates, const char *name)
{
    const weft_router_kind *kind = gates->kinds[0];
    for (size_t i = 0; i < kind->part_count; i++) {
        if (g_str_equal(kind->parts[i].name, name))
            return kind->parts[i].gates;
    }
    return 0;
}

static void test_kinds_of_a_mesh(void)
{
    json_t *report = WEFT_JSON(0, "gates", "mesh(8, 8)");
    static const int counts[] = {36, 24, 4};
    g_assert_cmpuint(json_array_size(json_at(report, "routers")), ==, 3);
    for (int i = 0; i < 3; i++) {
        json_t *kind = json_array_get(json_at(report, "routers"), i);
        g_assert_cmpfloat(number_at(kind, "count"), ==, counts[i]);
        g_assert_cmpfloat(number_at(kind, "ports"), ==, 5 - i);
        g_assert_cmpfloat(number_at(kind, "buffer_bits"), ==, (5 - i) * 4 * 8 * 65);
    }
}

static void test_range_is_stated(void)
{
    json_t *inside = WEFT_JSON(0, "gates", "mesh(8, 8)");
    g_assert_true(json_is_true(json_at(inside, "calibrated")));
    g_assert_true(json_is_null(json_at(inside, "outside")));
    static const char *const cases[][3] = {
        {"crossbar(17)", "--vcs=1", "17 ports"},
        {"mesh(4)", "--vcs=1", "2 ports"},
        {"crossbar(4)", "--vcs=5", "5 VCs"},
        {"crossbar(4)", "--buffer=1", "1 flits a buffer"},
        {"crossbar(4)", "--flit-bits=129", "129 bits"},
        {"crossbar(4)", "--multicast-groups=1", "multicast"},
    };
    for (size_t i = 0; i < G_N_ELEMENTS(cases); i++) {
        json_t *report = WEFT_JSON(0, "gates", cases[i][0], cases[i][1]);
        g_assert_true(json_is_false(json_at(report, "calibrated")));
        assert_contains(string_at(report, "outside"), cases[i][2]);
    }
    assert_contains(WEFT("gates", "crossbar(17)").out, "extrapolated estimate");
}

static void test_extra_cost(void)
{
    double plain = number_at(WEFT_JSON(0, "gates", "mesh(3, 3)"), "network_gates");
    static const char *const extras[] = {"--multicast-groups=4", "--router=fully-buffered"};
    for (size_t i = 0; i < G_N_ELEMENTS(extras); i++) {
        json_t *report = WEFT_JSON(0, "gates", "mesh(3, 3)", extras[i]);
        g_assert_cmpfloat(number_at(report, "plain_gates"), ==, plain);
        g_assert_cmpfloat(number_at(report, "network_gates"), >, plain);
        assert_contains(WEFT("gates", "mesh(3, 3)", extras[i]).out, "extra cost");
    }
}

/* At 64 bits and 100 Gb/s a cycle is 0.64 ns, so 3 ns take 5 cycles: 4 stages on each channel. */
static void test_link_stages(void)
{
    const char *pair = scratch_file("pair.weft", "cable slow { latency = 3 ns }\n"
                                                 "network pair() { node p[2]\n"
                                                 "p[0] -- p[1] : slow }");
    double flip_flops = 2 * 4 * (65 + 2 * 4);
    double gates = number_at(WEFT_JSON(0, "gates", pair), "parts.links");
    g_assert_cmpfloat(gates, >=, 4 * flip_flops);
    g_assert_cmpfloat(gates, <, 4.3 * flip_flops);
    g_assert_cmpfloat(number_at(WEFT_JSON(0, "gates", "mesh(2)"), "parts.links"), ==, 0);
    /* Too long to be written as Verilog, but `build` and `compare` still need a figure. */
    const char *far =
        scratch_file("far.weft", "technology = ideal\ncable far { length = 100000 m }\n"
                                 "network pair() { node p[2]\n p[0] -- p[1] : far }");
    g_assert_cmpfloat(number_at(WEFT_JSON(0, "gates", far), "parts.links"), >, 1e5 * gates);
}

/* At a quarter of the rate a flit is 4 beats of 16 bits, of which each end stores 3. */
static void test_serialisers(void)
{
    const char *pair = scratch_file("pair.weft", "cable slow { bandwidth = 16 Gb/s }\n"
                                                 "network pair() { node p[2]\n"
                                                 "p[0] -- p[1] : slow }");
    double stored = 2 * 2 * 3 * 16;
    double gates = number_at(WEFT_JSON(0, "gates", pair, "--clock=1GHz"), "parts.links");
    g_assert_cmpfloat(gates, >, 4 * stored);
    g_assert_cmpfloat(gates, <, 8 * stored);
    g_assert_cmpfloat(number_at(WEFT_JSON(0, "gates", pair, "--clock=250MHz"), "parts.links"), ==,
                      0);
}

static void test_sums(void)
{
    static const char *const calls[] = {"mesh(3, 5)",  "torus(4, 4)", "fat_tree(4)",
                                        "crossbar(7)", "mdce(2)",     "mesh(1)"};
    for (size_t i = 0; i < G_N_ELEMENTS(calls); i++) {
        json_t *report = WEFT_JSON(0, "gates", calls[i], "--multicast-groups", "3");
        json_t *kind, *part;
        double total = 0, routers = 0;
        size_t index;
        const char *name;
        json_array_foreach (json_at(report, "routers"), index, kind) {
            double gates = 0;
            json_object_foreach (json_at(kind, "parts"), name, part)
                gates += json_integer_value(part);
            g_assert_cmpfloat(gates, ==, number_at(kind, "gates"));
            total += gates * number_at(kind, "count");
            routers += number_at(kind, "count");
        }
        g_assert_cmpfloat(total, ==, number_at(report, "network_gates"));
        g_autoptr(weft_network) network = open_network(calls[i]);
        g_assert_cmpfloat(routers, ==, weft_network_counts(network)->routers);
    }
}

/* A stored bit needs a flip-flop, and is written and read through less than two more. */
static void test_parts_scale(void)
{
    weft_hardware_options options = WEFT_HARDWARE_OPTIONS_INIT;
    g_autoptr(weft_gates) base = estimate("crossbar(32)", &options);
    double bits = base->kinds[0]->buffer_bits;
    g_assert_cmpfloat(part_of(base, "buffers"), >, 4 * bits);
    g_assert_cmpfloat(part_of(base, "buffers"), <, 12 * bits);
    g_assert_cmpfloat(part_of(base, "multicast"), ==, 0);

    g_autoptr(weft_gates) wider = estimate("crossbar(64)", &options);
    g_assert_cmpfloat_with_epsilon(part_of(wider, "buffers") / part_of(base, "buffers"), 2, 0.05);
    g_assert_cmpfloat(part_of(wider, "crossbar") / part_of(base, "crossbar"), >, 3.5);

    options.buffer_flits = 2 * (size_t)base->spec->buffer_flits;
    g_autoptr(weft_gates) deeper = estimate("crossbar(32)", &options);
    g_assert_cmpfloat_with_epsilon(part_of(deeper, "buffers") / part_of(base, "buffers"), 2, 0.1);
    g_assert_cmpfloat(part_of(deeper, "crossbar"), ==, part_of(base, "crossbar"));

    options.multicast_groups = 1;
    g_autoptr(weft_gates) one_group = estimate("crossbar(32)", &options);
    options.multicast_groups = 101;
    g_autoptr(weft_gates) many = estimate("crossbar(32)", &options);
    /* A group is fixed logic: at least a gate for each of the half of the outputs that it takes. */
    g_assert_cmpfloat(part_of(many, "multicast") - part_of(one_group, "multicast"), >, 100 * 16);
}

/* Two switches with 64 hosts each and two links between them, which a table may use in blocks or
 * at random. */
static json_t *price_table(bool scattered)
{
    const char *network =
        scratch_file("pair.weft", "network pair() { switch s[2]\n host h[2, 64]\n"
                                  "for _ in 0..<2 { s[0] -- s[1] }\n"
                                  "for i in 0..<2, j in 0..<64 { h[i, j] -- s[i] } }\n");
    g_autoptr(GString) rows =
        g_string_new("router,in_port,in_vc,first,last,stride,out_port,out_vc,escape\n");
    g_autoptr(GRand) random = g_rand_new_with_seed(1);
    for (int s = 0; s < 2; s++) {
        for (int a = 0; a < 128; a++) {
            int across = scattered ? g_rand_int_range(random, 1, 3) : 1;
            g_string_append_printf(rows, "s[%d],*,*,%d,%d,1,%d,*,0\n", s, a, a,
                                   a / 64 == s ? 3 + a % 64 : across);
        }
    }
    return WEFT_JSON(0, "gates", network, "--tables", scratch_file("routes.csv", rows->str));
}

static void test_routing_follows_the_table(void)
{
    json_t *regular = price_table(false), *scattered = price_table(true);
    g_assert_cmpfloat(number_at(regular, "routing.rows"), ==, 65);
    g_assert_cmpfloat(number_at(scattered, "routing.rows"), >, 70);
    g_assert_cmpstr(string_at(scattered, "routing.form"), ==, "table");
    g_assert_cmpfloat(number_at(scattered, "routing.gates"), >,
                      number_at(regular, "routing.gates"));

    g_autoptr(weft_gates) small = estimate("mesh(8, 8)", NULL);
    g_autoptr(weft_gates) large = estimate("mesh(32, 32)", NULL);
    g_assert_cmpuint(large->routing->gates, >, small->routing->gates);
    g_assert_cmpfloat(large->routing->delay_ns, >, 0);
    g_autoptr(weft_gates) line = estimate("mesh(512)", NULL);
    g_assert_cmpuint(line->routing->gates, <, 512);
}

/* No routing of a one-way ring does with one class. */
/* Each address has a rule of its own at every other node, so no rule is more usual than another. */
static const char *routing_verilog(const weft_network *ring, bool backward)
{
    g_autoptr(weft_table) table = NULL;
    assert_ok(table_create(ring, NULL, NULL, &table, &error));
    for (uint32_t i = 0; i < 4 * 4; i++) {
        uint32_t vertex = i % 4, address = backward ? 3 - i / 4 : i / 4;
        struct rule_case onward = {WEFT_ANY, WEFT_ANY, {1, address}};
        if (vertex != address)
            assert_ok(table_write(table, vertex, address, &onward, 1, &error));
    }
    assert_ok(table_check(table, NULL, &error));
    weft_rtl_options options = WEFT_RTL_OPTIONS_INIT;
    options.unsafe = true;
    g_autoptr(weft_output) output = weft_output_create();
    assert_ok(weft_rtl_write(table, &options, scratch_path("rtl"), output, &error));
    assert_ok(weft_output_commit(output, &error));
    return file_text(scratch_path("rtl/weft_routing.v"));
}

/* Threads fill a table's addresses in any order. */
static void test_order_of_filling(void)
{
    g_autoptr(weft_network) ring = open_network("ring(4)");
    const char *forward = routing_verilog(ring, false);
    g_assert_cmpstr(routing_verilog(ring, true), ==, forward);
}

static void test_vcs(void)
{
    const char *ring = scratch_file("ring.weft", "network onward() { node p[5]\n"
                                                 "for i in 0..<5 { p[i] -> p[(i + 1) % 5] } }");
    g_assert_cmpfloat(number_at(WEFT_JSON(0, "gates", ring), "vcs"), ==, 4);
    g_assert_cmpfloat(number_at(WEFT_JSON(0, "gates", ring, "--vcs", "2"), "vcs"), ==, 2);
    json_t *refusal = WEFT_JSON(1, "gates", ring, "--vcs", "1");
    assert_contains(string_at(refusal, "error"), "weft route NET --vcs 1");
    g_assert_cmpint(WEFT("gates", "mesh(2, 2)", "--vcs", "0").status, ==, 2);

    weft_hardware_options options = WEFT_HARDWARE_OPTIONS_INIT;
    options.multicast_groups = 1;
    options.multicast_vcs = 6;
    g_autoptr(weft_gates) gates = estimate("mesh(2, 2)", &options);
    g_assert_cmpuint(gates->vcs, ==, 6);
}

static void test_multicast_needs_room_for_a_packet(void)
{
    g_assert_cmpint(WEFT("gates", "mesh(2, 2)", "--buffer", "3").status, ==, 0);
    struct outcome refused = WEFT("gates", "mesh(2, 2)", "--buffer=3", "--multicast-groups=1");
    assert_exits(refused, 1, "whole packet");
    g_assert_cmpint(
        WEFT("gates", "mesh(2, 2)", "--buffer=3", "--multicast-groups=1", "--packet=3").status, ==,
        0);
}

static void test_only_working_channels_count(void)
{
    json_t *report = WEFT_JSON(0, "gates", "torus(4, 4)", "--fail", "n[1,1]");
    g_assert_cmpuint(json_array_size(json_at(report, "routers")), ==, 2);
    g_assert_cmpfloat(number_at(report, "routers.0.count"), ==, 11);
    g_assert_cmpfloat(number_at(report, "routers.1.count"), ==, 4);
    g_assert_cmpfloat(number_at(report, "routers.1.ports"), ==, 4);
}

static void test_refusal_keeps_the_keys(void)
{
    json_t *refusals[] = {WEFT_JSON(1, "gates", "ring(5)", "--engine", "fat-tree"),
                          WEFT_JSON(1, "gates", "torus(4, 4)", "--vcs", "1")};
    for (size_t i = 0; i < G_N_ELEMENTS(refusals); i++) {
        g_assert_true(json_is_string(json_object_get(refusals[i], "error")));
        g_assert_true(json_is_null(json_object_get(refusals[i], "network_gates")));
        g_assert_true(json_is_null(json_object_get(refusals[i], "routing")));
        g_assert_true(json_is_array(json_object_get(refusals[i], "routers")));
    }
}

static void test_shuffle_has_no_routing_circuit(void)
{
    json_t *report = WEFT_JSON(0, "gates", "crossbar(4)", "--router", "shuffle");
    g_assert_cmpstr(json_string_value(json_at(report, "routing.form")), ==, "table");
    g_assert_cmpfloat(number_at(report, "routing.gates"), ==, 0);
    g_assert_true(json_is_null(json_at(report, "routing.compiled")));
}

static void test_only_the_separable_allocator(void)
{
    g_autoptr(weft_network) network = open_network("mesh(2, 2)");
    g_autoptr(weft_table) table = NULL;
    g_autoptr(weft_gates) gates = NULL;
    assert_ok(weft_route(network, NULL, &table, &error));
    weft_router_options options = WEFT_ROUTER_OPTIONS_INIT;
    options.allocator = "islip";
    assert_fails(weft_estimate_gates(table, &options, &gates, &error), WEFT_UNSUPPORTED,
                 "cannot be built or counted with --allocator");
    options.allocator = "separable";
    options.speedup = 2;
    assert_fails(weft_estimate_gates(table, &options, &gates, &error), WEFT_UNSUPPORTED,
                 "cannot be built or counted with --speedup");
    options.speedup = 1;
    assert_ok(weft_estimate_gates(table, &options, &gates, &error));
}

int main(int count, char **words)
{
    test_init(&count, &words);
    g_test_add_func("/gates/kinds-of-a-mesh", test_kinds_of_a_mesh);
    g_test_add_func("/gates/refusal-keeps-the-keys", test_refusal_keeps_the_keys);
    g_test_add_func("/gates/shuffle-has-no-routing-circuit", test_shuffle_has_no_routing_circuit);
    g_test_add_func("/gates/sums", test_sums);
    g_test_add_func("/gates/parts-scale", test_parts_scale);
    g_test_add_func("/gates/range-is-stated", test_range_is_stated);
    g_test_add_func("/gates/extra-cost", test_extra_cost);
    g_test_add_func("/gates/link-stages", test_link_stages);
    g_test_add_func("/gates/serialisers", test_serialisers);
    g_test_add_func("/gates/routing-follows-the-table", test_routing_follows_the_table);
    g_test_add_func("/gates/vcs", test_vcs);
    g_test_add_func("/gates/order-of-filling", test_order_of_filling);
    g_test_add_func("/gates/multicast-needs-room", test_multicast_needs_room_for_a_packet);
    g_test_add_func("/gates/only-working-channels-count", test_only_working_channels_count);
    g_test_add_func("/gates/allocators", test_only_the_separable_allocator);
    return g_test_run();
}
