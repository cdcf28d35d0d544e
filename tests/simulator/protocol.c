/* Requests and replies: the proof against a second checker and against the simulator, and the
 * simulator against closed forms. */
#include "routing/table.h"
#include "tests/simulator/protocol_checker.h"
#include "tests/support/support.h"

#include <math.h>

#define PROTOCOL "--protocol", "request-reply"
#define SHORT "--warmup", "500", "--cycles", "2000"

static const char *const routers[] = {"input-queued", "fully-buffered", "output-queued",
                                      "central-buffer"};

/* A tree or a one-way ring with a few more links, of nodes or of switches with hosts. */
static weft_network *random_network(GRand *random)
{
    int count = g_rand_int_range(random, 3, 7), hosts = g_rand_int_range(random, 0, 3) * 3;
    bool one_way = !g_rand_int_range(random, 0, 4);
    g_autoptr(GString) text = g_string_new(NULL);
    g_string_printf(text, "network sample() {\n%s r[%d]\n",
                    hosts && g_rand_boolean(random) ? "switch" : "node", count);
    if (hosts)
        g_string_append_printf(text, "host h[%d]\n", hosts);
    for (int r = !one_way; r < count; r++)
        g_string_append_printf(text, "r[%d] %s r[%d]\n", r, one_way ? "->" : "--",
                               one_way ? (r + 1) % count : g_rand_int_range(random, 0, r));
    for (int extra = g_rand_int_range(random, 0, 3); extra > 0; extra--) {
        int from = g_rand_int_range(random, 0, count);
        g_string_append_printf(text, "r[%d] -- r[%d]\n", from,
                               (from + g_rand_int_range(random, 1, count)) % count);
    }
    for (int h = 0; h < hosts + (hosts && g_rand_boolean(random)); h++)
        g_string_append_printf(text, "h[%d] -- r[%d]\n", h % hosts,
                               g_rand_int_range(random, 0, count));
    g_string_append(text, "}\n");
    return compile_network(text->str);
}

/* Most have few responders, so that classes can often be shared. */
static weft_network *marked_network(unsigned seed)
{
    static const char *const families[] = {"mesh(3, 3)", "ring(6)", "torus(4, 2)", "ring(5)"};
    g_autoptr(GRand) random = g_rand_new_with_seed(seed);
    weft_network *network =
        seed % 3 ? random_network(random) : open_network(families[seed / 3 % 4]);
    uint32_t count = network->counts.endpoints, responder = g_rand_int_range(random, 0, (int)count);
    for (uint32_t e = 0; seed % 7 && e < count; e++) {
        int draw = g_rand_int_range(random, 0, 12);
        network->vertices[weft_endpoint_vertex(network, e)].role =
            e == responder                             ? WEFT_RESPONDER
            : e == (responder + 1) % count || draw > 2 ? WEFT_REQUESTER
            : draw                                     ? WEFT_RESPONDER
                                                       : WEFT_BOTH_ROLES;
    }
    return network;
}

/* The simulator audits its flits and credits after each run. A deadlock must pass a responder. */
static bool deadlocks(const weft_table *table, unsigned seed, bool unsafe)
{
    weft_router_options options = WEFT_ROUTER_OPTIONS_INIT;
    options.router = routers[seed % G_N_ELEMENTS(routers)];
    options.vcs = weft_table_verdict(table)->vcs + seed / 4 % 2;
    options.buffer_flits = 2 + seed % 5;
    options.packet_flits = 1 + seed % 3;
    options.unsafe = unsafe;
    g_autoptr(weft_simulator) simulator = NULL;
    assert_ok(weft_simulator_create(table, &options, &simulator, &error));
    weft_simulation_options run = WEFT_SIMULATION_OPTIONS_INIT;
    run.loads = &(double){1};
    run.load_count = 1;
    run.warmup = 0;
    run.cycles = 600;
    run.exchanges = (weft_exchange_setup){1 + seed % 7, 0, seed % 2 * 5, 1};
    g_autoptr(weft_simulation) simulation = NULL;
    assert_ok(weft_simulate(simulator, &run, &simulation, &error));
    const weft_load_point *point = simulation->points[0];
    bool through_endpoint = false;
    for (size_t i = 0; i < point->cycle_length; i++) {
        weft_channel held = weft_network_channel(table->network, point->cycle[i].hop.channel);
        uint32_t next = point->cycle[(i + 1) % point->cycle_length].hop.channel;
        g_assert_cmpuint(held.to, ==, weft_network_channel(table->network, next).from);
        through_endpoint |= point->cycle[i].at_endpoint;
    }
    g_assert_cmpint(through_endpoint, ==, point->status == WEFT_DEADLOCK);
    g_assert_true(through_endpoint || point->round_trip->packets);
    return through_endpoint;
}

/* One class too few must be refuted, by a cycle that the checker has too. */
static bool check_refusal(const weft_network *network, const weft_table *base, unsigned vcs,
                          unsigned seed)
{
    g_autoptr(weft_table) table = NULL;
    assert_ok(weft_add_protocol(base, &(weft_protocol_options){.vcs = vcs}, &table, &error));
    const weft_verdict *verdict = weft_table_verdict(table);
    unsigned offset = weft_table_protocol(table)->reply_vc_offset;
    g_assert_cmpint(verdict->deadlock_free, ==, WEFT_REFUTED);
    g_assert_cmpuint(verdict->vcs, ==, vcs);
    g_assert_cmpuint(weft_table_protocol(table)->needed_vcs, ==, vcs + 1);
    g_assert_true(check_protocol(network, base, offset, verdict->cycle, verdict->cycle_length)
                      .has_cycle_given);
    return !offset && deadlocks(table, seed, true);
}

static void test_seeded(void)
{
    unsigned shared = 0, overlapping = 0, separate = 0, seen = 0;
    for (unsigned seed = 0; seed < 120; seed++) {
        g_autoptr(weft_network) network = marked_network(seed);
        g_autoptr(weft_table) base = NULL, table = NULL;
        assert_ok(weft_route(network, NULL, &base, &error));
        assert_ok(weft_add_protocol(base, NULL, &table, &error));
        const weft_verdict *verdict = weft_table_verdict(table);
        const weft_protocol *protocol = weft_table_protocol(table);
        unsigned offset = protocol->reply_vc_offset;
        struct protocol_check check = check_protocol(network, base, offset, NULL, 0);
        g_assert_true(verdict->safe && check.acyclic && !check.lost);
        g_assert_cmpuint(verdict->vcs, ==, check.vcs);
        g_assert_cmpuint(verdict->pairs, ==, check.pairs);
        for (unsigned lower = 0; lower < offset; lower++)
            g_assert_false(check_protocol(network, base, lower, NULL, 0).acyclic);
        g_assert_false(deadlocks(table, seed, false));
        if (offset && verdict->vcs > weft_table_verdict(base)->vcs)
            seen += check_refusal(network, base, verdict->vcs - 1, seed);
        ++*(!offset ? &shared : protocol->separate ? &separate : &overlapping);
    }
    g_test_message("%u shared, %u overlapping, %u separate, %u seen to deadlock", shared,
                   overlapping, separate, seen);
    g_assert_true(shared > 10 && overlapping > 0 && separate > 10 && seen > 10);
}

static void test_over_detours(void)
{
    for (unsigned seed = 0; seed < 32; seed++) {
        g_autoptr(weft_network) given = marked_network(seed), addressed = NULL;
        assert_ok(weft_network_address_ports(given, &addressed, &error));
        g_autoptr(weft_table) table = NULL;
        const char *detours[] = {NULL, "valiant", "ugal", "valiant", "ugal"};
        assert_ok(weft_route_with_protocol(addressed ? addressed : given, NULL, detours[seed % 5],
                                           NULL, &table, &error));
        g_assert_true(weft_table_verdict(table)->safe);
        g_assert_false(deadlocks(table, seed, false));
    }
    json_t *enough = WEFT_JSON(0, "route", "mesh(4, 4)", PROTOCOL, "--detour", "valiant");
    g_assert_cmpfloat(number_at(enough, "vcs"), ==, 4);
    json_t *few =
        WEFT_JSON(1, "simulate", "mesh(4, 4)", PROTOCOL, "--detour", "ugal", "--vcs", "3");
    assert_contains(string_at(few, "error"), "give --vcs 4");
    assert_contains(string_at(few, "error"), "and have 3");
    g_assert_cmpuint(json_array_size(json_at(few, "routing.cycle")), >, 0);
}

/* The prover joins sets of legs where the checker walks triples, so it may see waits that no
 * journey has. That must seldom cost a class. */
static void test_seeded_detours(void)
{
    unsigned checked = 0, shared = 0, not_least = 0;
    for (unsigned seed = 0; seed < 150; seed++) {
        g_autoptr(weft_network) network = marked_network(seed);
        g_autoptr(weft_table) table = NULL;
        assert_ok(weft_route_with_protocol(network, NULL, seed / 4 % 2 ? "ugal" : "valiant", NULL,
                                           &table, &error));
        const weft_protocol *protocol = weft_table_protocol(table);
        g_assert_true(weft_table_verdict(table)->safe);
        g_assert_true(protocol->separate || !deadlocks(table, seed, false));
        bool has_rules = false;
        for (uint32_t v = 0; v < network->vertex_count; v++)
            has_rules |= !is_router(network, v) && out_degree(network, v) > 1;
        if (has_rules)
            continue;
        unsigned offset = protocol->reply_vc_offset;
        struct protocol_check check = check_protocol(network, protocol->base, offset, NULL, 0);
        g_assert_true(check.acyclic && !check.lost);
        g_assert_cmpuint(check.vcs, <=, weft_table_verdict(table)->vcs);
        checked++;
        shared += !protocol->separate;
        not_least += offset && check_protocol(network, protocol->base, offset - 1, NULL, 0).acyclic;
    }
    g_test_message("%u checked, %u share classes, %u could share more", checked, shared, not_least);
    g_assert_true(shared > 20 && not_least * 20 < checked);
}

/* Second legs into the one memory and first legs out of it form no cycle. */
static void test_detours_to_one_memory(void)
{
    scratch_file("hub.weft", "network hub() {\n"
                             "    switch s[4]\n"
                             "    host cpu[3] { role = requester }\n"
                             "    host mem { role = responder }\n"
                             "    for i in 0..<3 { s[i] -- s[i + 1]; cpu[i] -- s[i] }\n"
                             "    mem -- s[3]\n"
                             "}\n");
    json_t *enough = WEFT_JSON(0, "route", "hub.weft", PROTOCOL, "--detour", "valiant");
    g_assert_cmpfloat(number_at(enough, "vcs"), ==, 3);
    json_t *few = WEFT_JSON(1, "route", "hub.weft", PROTOCOL, "--detour", "valiant", "--vcs", "2");
    g_assert_cmpfloat(number_at(few, "protocol.needed_vcs"), ==, 3);
    g_assert_cmpuint(json_array_size(json_at(few, "cycle")), >, 0);
}

/* Four memories on one leaf answer four processors on others. Uniform balancing, which is all
 * that replies would otherwise get, gives those processors the same spine. */
static void test_balanced_for_replies(void)
{
    const char *net = "leaf_spine(8, 4, 4)";
    scratch_file("reads.csv", "source,destination,rate\n4,0,1\n8,1,1\n12,2,1\n16,3,1\n");
    g_assert_cmpfloat(number_at(WEFT_JSON(0, "route", net, PROTOCOL, "--traffic", "reads.csv"),
                                "throughput_gbps"),
                      ==, 100);
}

static void test_over_escapes(void)
{
    json_t *result = WEFT_JSON(0, "simulate", "mesh(4, 4)", PROTOCOL, "--route", "adaptive",
                               "--load", "1", "--buffer", "2", "--responder-queue", "1", SHORT);
    g_assert_cmpfloat(number_at(result, "routing.vcs"), ==, 4);
    g_assert_cmpstr(string_at(result, "points.0.status"), ==, "saturated");
    assert_contains(string_at(result, "routing.assumes.0"), "escape");
}

static void assert_names_endpoint(json_t *cycle)
{
    size_t index, named = 0;
    json_t *step;
    json_array_foreach (cycle, index, step) {
        if (json_is_null(json_at(step, "endpoint")))
            continue;
        g_assert_cmpstr(string_at(step, "endpoint"), ==, string_at(step, "to"));
        named++;
    }
    g_assert_cmpuint(named, >, 0);
}

static void test_one_class_of_a_mesh(void)
{
    g_assert_cmpfloat(number_at(WEFT_JSON(0, "route", "mesh(4, 4)", PROTOCOL), "vcs"), ==, 2);
    json_t *routed = WEFT_JSON(1, "route", "mesh(4, 4)", PROTOCOL, "--vcs", "1");
    g_assert_true(json_is_false(json_at(routed, "deadlock_free")));
    assert_names_endpoint(json_at(routed, "cycle"));
    json_t *refused = WEFT_JSON(1, "simulate", "mesh(4, 4)", PROTOCOL, "--vcs", "1");
    assert_contains(string_at(refused, "error"), "give --vcs 2");
    assert_names_endpoint(json_at(refused, "routing.cycle"));
    for (size_t r = 0; r < G_N_ELEMENTS(routers); r++) {
        json_t *run = WEFT_JSON(1, "simulate", "mesh(4, 4)", PROTOCOL, "--vcs", "1", "--unsafe",
                                "--load", "0.8", "--router", routers[r]);
        g_assert_cmpstr(string_at(run, "points.0.status"), ==, "deadlock");
        assert_names_endpoint(json_at(run, "points.0.cycle"));
    }
}

/* Half of a budget goes to the replies. */
static void test_budget(void)
{
    json_t *torus = WEFT_JSON(0, "route", "torus(4, 4)", PROTOCOL, "--vcs", "2");
    g_assert_cmpfloat(number_at(torus, "vcs"), ==, 2);
    assert_exits(WEFT("route", "mesh(3, 3)", PROTOCOL, "--detour", "valiant", "--vcs", "1"), 1,
                 "give --vcs 4");
    assert_exits(WEFT("route", "mesh(3, 3)", "-o", "plain.csv"), 0, "");
    assert_exits(WEFT("verify", "mesh(3, 3)", "plain.csv", PROTOCOL, "--vcs", "2"), 0, "");
    assert_names_endpoint(json_at(
        WEFT_JSON(1, "verify", "mesh(3, 3)", "plain.csv", PROTOCOL, "--vcs", "1"), "cycle"));
}

/* Requests cross one switch and replies another, so no processor can reach a processor. */
static const char *two_crossbars(void)
{
    return scratch_file("bars.weft", "network bars() {\n"
                                     "    switch out\n"
                                     "    switch back\n"
                                     "    host cpu[3] { role = requester }\n"
                                     "    host gpu { role = requester }\n"
                                     "    host mem[2] { role = responder }\n"
                                     "    for i in 0..<3 { cpu[i] -> out; back -> cpu[i] }\n"
                                     "    gpu -> out; back -> gpu\n"
                                     "    for i in 0..<2 { out -> mem[i]; mem[i] -> back }\n"
                                     "}\n");
}

static void test_only_its_routes_count(void)
{
    g_assert_cmpfloat(number_at(WEFT_JSON(1, "route", two_crossbars()), "unreachable"), ==, 14);
    assert_exits(WEFT("export", two_crossbars(), "-o", "bars.json"), 0, "");
    json_t *result = WEFT_JSON(0, "route", "bars.json", PROTOCOL);
    g_assert_cmpfloat(number_at(result, "vcs"), ==, 1);
    g_assert_cmpfloat(number_at(result, "pairs"), ==, 2 * 4 * 2);
    g_assert_cmpfloat(number_at(result, "throughput_gbps"), ==, 100);
    assert_exits(WEFT("export", "bars.json", "-o", "bars.graphml"), 0, "requesters and responders");
}

/* A packet of f flits takes 5 R + 1 + f cycles through R input-queued routers. The other designs
 * are held to their own latency without a protocol. */
static void test_zero_load(void)
{
    scratch_file("one.csv", "cycle,source,destination\n7,0,15\n");
    for (size_t r = 0; r < G_N_ELEMENTS(routers); r++) {
        json_t *plain = WEFT_JSON(0, "simulate", "mesh(4, 4)", "--traffic", "one.csv", "--packet",
                                  "1", "--router", routers[r]);
        double head = number_at(plain, "points.0.latency");
        g_assert_true(r > 0 || head == 5 * 7 + 2);
        json_t *both =
            WEFT_JSON(0, "simulate", "mesh(4, 4)", PROTOCOL, "--traffic", "one.csv", "--packet",
                      "2", "--reply-packet", "5", "--service", "30", "--router", routers[r]);
        g_assert_cmpfloat(number_at(both, "points.0.latency"), ==, head + 1);
        g_assert_cmpfloat(number_at(both, "points.0.reply_latency"), ==, head + 4);
        g_assert_cmpfloat(number_at(both, "points.0.round_trip"), ==, 2 * head + 1 + 30 + 4);
    }
}

/* Every requester always has its limit outstanding. */
static void test_littles_law(void)
{
    const char *limits[] = {"1", "3", "8"};
    for (size_t i = 0; i < G_N_ELEMENTS(limits); i++) {
        json_t *result = WEFT_JSON(0, "simulate", "mesh(4, 4)", PROTOCOL, "--load", "1", "--packet",
                                   "2", "--outstanding", limits[i], "--service", "20", "--warmup",
                                   "500", "--cycles", "6000");
        double requests = number_at(result, "points.0.accepted") / 2;
        g_assert_cmpfloat_with_epsilon(requests * number_at(result, "points.0.round_trip") /
                                           g_ascii_strtod(limits[i], NULL),
                                       1, 0.01);
    }
}

#define SIMULATE_BARS(status, ...)                                                                 \
    WEFT_JSON(status, "simulate", two_crossbars(), PROTOCOL, __VA_ARGS__, SHORT)

/* Each memory answers half of four requesters, with five flits for one. */
static void test_bound_and_arrays(void)
{
    json_t *result = SIMULATE_BARS(0, "--packet", "1", "--reply-packet", "5");
    g_assert_cmpfloat_with_epsilon(number_at(result, "bound.load"), 0.1, 1e-12);
    g_assert_cmpfloat(number_at(result, "points.2.offered"), ==, 0.05);
    g_assert_cmpfloat(number_at(result, "traffic.senders"), ==, 4);
    json_t *point = json_at(result, "points.2"), *pairs = json_at(point, "round_trips");
    g_assert_cmpuint(json_array_size(pairs), ==, 2);
    g_assert_cmpstr(string_at(pairs, "1.requesters"), ==, "gpu");
    g_assert_cmpstr(string_at(pairs, "1.responders"), ==, "mem");
    double sum = number_at(pairs, "0.round_trip") * number_at(pairs, "0.replies") +
                 number_at(pairs, "1.round_trip") * number_at(pairs, "1.replies");
    g_assert_cmpfloat_with_epsilon(sum / number_at(point, "replies"),
                                   number_at(point, "round_trip"), 1e-6);

    /* Each request of the second row is a quarter as long, and its reply is not. */
    scratch_file("sized.csv", "source,destination,rate,flits\ngpu,mem[0],1,4\ngpu,mem[1],1,1\n");
    json_t *sized = SIMULATE_BARS(0, "--traffic", "sized.csv", "--load", "0.1");
    g_assert_cmpfloat_with_epsilon(number_at(sized, "bound.load"), 1 / (4 * (0.5 / 4 + 0.5)), 1e-9);
    json_t *two = WEFT_JSON(0, "simulate", "ring(3)", PROTOCOL, "--senders", "1", "--packet", "1",
                            "--reply-packet", "4", "--load", "0.1", SHORT);
    g_assert_cmpfloat_with_epsilon(number_at(two, "bound.load"), 0.25, 1e-12);
}

/* A memory with one place serves one request at a time. */
static void test_bounded_queue(void)
{
    json_t *result = SIMULATE_BARS(0, "--load", "0.3", "--packet", "1", "--service", "25",
                                   "--responder-queue", "1", "--traffic", "hotspot:mem[1]:1");
    g_assert_cmpstr(string_at(result, "points.0.status"), ==, "saturated");
    g_assert_cmpfloat_with_epsilon(number_at(result, "points.0.total_accepted"), 1.0 / 25, 1e-3);
}

static void test_tables_say_how(void)
{
    assert_exits(WEFT("route", "mesh(3, 3)", PROTOCOL, "-o", "both.csv"), 0, "");
    assert_contains(file_text(scratch_path("both.csv")), "made_for,reply_vc_offset\n");
    assert_contains(file_text(scratch_path("both.csv")), ",0,,1\n");
    assert_exits(WEFT("verify", "mesh(3, 3)", "both.csv", PROTOCOL), 0, "");
    assert_contains(WEFT("route", "mesh(3, 3)", PROTOCOL, "--format", "c").out,
                    "#define WEFT_ROUTES_REPLY_VC_OFFSET 1\n");
    assert_contains(WEFT("route", "mesh(3, 3)", PROTOCOL, "--format", "memh").out,
                    "REPLY_VC_OFFSET = 1\n");
    assert_exits(WEFT("route", "mesh(3, 3)", PROTOCOL, "--vcs", "1", "-o", "bad.csv"), 1,
                 "can deadlock");
}

static void test_refusals(void)
{
    const char *net = "mesh(3, 3)";
    assert_exits(WEFT("route", "fat_tree(4)", PROTOCOL, "--format", "opensm", "-o", "ib"), 2,
                 "InfiniBand");
    assert_exits(WEFT("route", net, PROTOCOL, "--certificate", "proof.csv"), 2, "--protocol");
    assert_exits(WEFT("route", net, "--protocol", "request"), 2, "request-reply");
    assert_exits(WEFT("simulate", net, PROTOCOL, "--router", "shuffle"), 2, "lockstep");
    assert_exits(WEFT("simulate", net, PROTOCOL, "--multicast-size", "3"), 2, "--protocol");
    assert_exits(WEFT("simulate", net, "--outstanding", "3"), 2, "add --protocol");
    scratch_file("wrong.csv", "source,destination,rate\nmem[0],gpu,1\n");
    assert_exits(WEFT("simulate", two_crossbars(), PROTOCOL, "--traffic", "wrong.csv"), 2,
                 "from mem[0] to gpu, but the first is no requester");
    scratch_file("a.weft", "network a() { switch s { role = responder } }");
    assert_exits(WEFT("analyze", "a.weft"), 2, "s is a switch and no endpoint");
    scratch_file("b.weft", "network b() { node n[2] { role = requestor } }");
    assert_exits(WEFT("analyze", "b.weft"), 2, "requester");
    scratch_file("c.weft", "network c() { node role[2] { role = requester }; role[0] -- role[1] }");
    assert_exits(WEFT("route", "c.weft", PROTOCOL), 1, "is a responder");

    g_autoptr(weft_network) network = open_network(net);
    g_autoptr(weft_table) table = NULL;
    g_autoptr(weft_gates) gates = NULL;
    assert_ok(weft_route_with_protocol(network, NULL, NULL, NULL, &table, &error));
    weft_router_options one_vc = WEFT_ROUTER_OPTIONS_INIT;
    one_vc.vcs = 1;
    assert_fails(weft_estimate_gates(table, &one_vc, &gates, &error), WEFT_INFEASIBLE, "replies");
}

/* Rows that differ only in their VCs must not share a table. */
static void test_sweep(void)
{
    scratch_file("plan.csv", "network,protocol,vcs,load,cycles,outstanding\n"
                             "ring(3),request-reply,2,0.1,500,4\n"
                             "ring(3),request-reply,1,0.1,500,4\n"
                             "ring(3),,1,0.1,500,\n");
    WEFT("sweep", "plan.csv", "-o", "results.csv");
    g_auto(GStrv) lines = g_strsplit(file_text(scratch_path("results.csv")), "\n", -1);
    assert_contains(lines[0], ",round_trip,");
    assert_contains(lines[1], "stable");
    assert_contains(lines[2], "need 2 VC classes");
    assert_contains(lines[3], "stable");
}

int main(int count, char **words)
{
    test_init(&count, &words);
    g_test_add_func("/protocol/seeded", test_seeded);
    g_test_add_func("/protocol/over-detours", test_over_detours);
    g_test_add_func("/protocol/seeded-detours", test_seeded_detours);
    g_test_add_func("/protocol/detours-to-one-memory", test_detours_to_one_memory);
    g_test_add_func("/protocol/balanced-for-replies", test_balanced_for_replies);
    g_test_add_func("/protocol/over-escapes", test_over_escapes);
    g_test_add_func("/protocol/one-class-of-a-mesh", test_one_class_of_a_mesh);
    g_test_add_func("/protocol/budget", test_budget);
    g_test_add_func("/protocol/only-its-routes-count", test_only_its_routes_count);
    g_test_add_func("/protocol/zero-load", test_zero_load);
    g_test_add_func("/protocol/littles-law", test_littles_law);
    g_test_add_func("/protocol/bound-and-arrays", test_bound_and_arrays);
    g_test_add_func("/protocol/bounded-queue", test_bounded_queue);
    g_test_add_func("/protocol/tables-say-how", test_tables_say_how);
    g_test_add_func("/protocol/refusals", test_refusals);
    g_test_add_func("/protocol/sweep", test_sweep);
    return g_test_run();
}
