/* What holds for every router design, network and setting: nothing is lost, duplicated, misrouted
 * or reordered, and only unproven routes deadlock. */
#include "simulator/engine/host_ports.h"
#include "simulator/routers/router.h"
#include "tests/simulator/script.h"

enum {
    MESSAGES = 600,
    LAST_CYCLE = 1000000,
    AUDIT_CYCLES = 100, /* at most, between audits */
};

struct subject {
    const char *call; /* NULL for `uneven` */
    const char *route;
    const char *failed_links, *failed_vertex;
    bool fabric;
};

static const struct subject subjects[] = {
    {"butterfly(3)"},
    {"ccc(3)"},
    {"crossbar(5)"},
    {"de_bruijn(2, 4)"},
    {"dragonfly(2, 3, 1)"},
    {"dragonfly_plus(2, 2, 2, 1)"},
    {"fat_tree(4)"},
    {"hmdce(2, 2, 1, 0)"},
    {"hypercube(3)"},
    {"hyperx(3, 2, hosts = 2, links = [1, 2])"},
    {"jellyfish(10, 3, 1)"},
    {"kary_tree(2, 3)"},
    {"kautz(2, 3, hosts = 1)"},
    {"leaf_spine(3, 2, 3, 2)"},
    {"mdce(2)"},
    {"mesh(4, 3)"},
    {"pgft([2, 3], [2, 2], [2, 1])"},
    {"polar_fly(3, 1)"},
    {"rail_cluster(2, 3, 2, 2)"},
    {"gpu_cluster(6, 2, 4)"},
    {"ring(8)"},
    {"slim_fly(3, 0)"},
    {"torus(5, 4, hosts = 1)"},
    {"twisted_torus(6, 3)"},
    {"xpander(3, 3, 1)"},
    {"mesh(4, 4)", "west_first"},
    {"mesh(5, 4)", "odd_even"},
    {"torus(6, 4)", "either_way"},
    {"pgft([2, 3], [2, 2], [2, 1])", "any_up"},
    {"mesh(4, 4)", "adaptive"},
    {"torus(5, 4, hosts = 1)", "adaptive"},
    {"hypercube(4)", "adaptive"},
    {"torus(4, 4)", .failed_links = "3", .failed_vertex = "n[1,2]"},
    {"fat_tree(4)", .failed_links = "1", .failed_vertex = "host[3]"},
    {"fat_tree(4)", .fabric = true},
    {"rail_cluster(2, 3, 2, 2)", .fabric = true},
    {NULL},
};

/* Hosts and nodes together, on links of several rates and lengths, some of them one-way. */
static const char uneven[] =
    "cable slow { bandwidth = 30 Gb/s }\n"
    "cable far { bandwidth = 80 Gb/s, latency = 12 ns }\n"
    "network uneven() {\n"
    "    node n[6]\n"
    "    host h[3]\n"
    "    for i in 0..<6 { n[i] -- n[(i + 1) % 6] : far { latency = (1 + 3 * i) * 1 ns } }\n"
    "    n[0] -> n[3] : slow\n"
    "    n[4] -> n[1]\n"
    "    h[0] -- n[0] : slow\n"
    "    h[1] -- n[2] : far\n"
    "    h[2] -- n[2]\n"
    "}\n";

static weft_network *open_subject(const struct subject *subject)
{
    g_autoptr(weft_network) network =
        subject->call ? open_network(subject->call) : compile_network(uneven);
    weft_network *changed = NULL;
    if (subject->fabric) {
        assert_ok(weft_network_as_fabric(network, NULL, &changed, &error));
    } else if (subject->failed_links) {
        weft_fault_options faults = WEFT_FAULT_OPTIONS_INIT;
        faults.names = (const char *[]){subject->failed_vertex, NULL};
        faults.random_links = subject->failed_links;
        assert_ok(weft_network_fail(network, &faults, &changed, &error));
    }
    return changed ? changed : g_steal_pointer(&network);
}

static const struct router_design *design_named(const char *router)
{
    g_autoptr(weft_network) network = open_network("crossbar(2)");
    g_autoptr(weft_table) table = proven_table(network, NULL);
    g_autoptr(weft_simulator) simulator = NULL;
    weft_simulator_options options = WEFT_SIMULATOR_OPTIONS_INIT;
    options.router = router;
    assert_ok(weft_simulator_create(table, &options, &simulator, &error));
    return design_of(&simulator->setup);
}

static uint32_t draw(struct random *random, uint32_t least, uint32_t most)
{
    return least + random_below(random, most - least + 1);
}

static uint32_t draw_endpoint(struct random *random, const weft_network *network)
{
    for (;;) {
        uint32_t endpoint = random_below(random, network->endpoint_limit);
        if (weft_endpoint_vertex(network, endpoint) != WEFT_NONE)
            return endpoint;
    }
}

/* Most scripts offer everything at once, which is full load. Some also have a hot spot. */
static struct script *draw_script(struct random *random, const weft_network *network,
                                  uint32_t longest)
{
    struct script *script = script_create(network);
    uint32_t gap = draw(random, 0, 3) ? 0 : draw(random, 1, 4);
    uint32_t hot = draw(random, 0, 3) ? WEFT_NONE : draw_endpoint(random, network);
    for (uint64_t now = 0; script->entries->len < MESSAGES; now += draw(random, 0, gap)) {
        uint32_t source = draw_endpoint(random, network);
        uint32_t to =
            hot != WEFT_NONE && !draw(random, 0, 3) ? hot : draw_endpoint(random, network);
        if (to != source)
            script_add(script, now, source, to, draw(random, 1, longest));
    }
    return script;
}

/* Favours the fewest VCs and small buffers, where deadlock is likeliest. */
static void draw_options(struct random *random, const struct router_design *design,
                         const weft_table *table, uint32_t longest, weft_simulator_options *options)
{
    unsigned classes = weft_table_verdict(table)->vcs;
    bool cut_through = g_str_equal(options->switching, "cut-through");
    options->router = design->info.name;
    options->vcs = draw(random, 0, 1) ? classes : classes + draw(random, 1, 5);
    if (!draw(random, 0, 19))
        options->vcs = MAX_PHYSICAL_VCS;
    options->packet_flits = longest;
    options->buffer_flits = (cut_through ? longest : 1) + draw(random, 0, 1) * draw(random, 1, 9);
    if (design->queue_unit && draw(random, 0, 3))
        options->queue_depth = design->least_queue + draw(random, 0, 4);
    options->lookahead = design->shortens_pipeline && draw(random, 0, 1);
    options->speculative = design->shortens_pipeline && draw(random, 0, 1);
    if (!design->allocates_switch || draw(random, 0, 1))
        return;
    size_t allocator = draw(random, SEPARABLE, WAVEFRONT);
    options->allocator = weft_allocator_info(allocator).name;
    options->iterations = allocator == ISLIP ? draw(random, 1, 3) : 1;
    options->speedup = 1 + draw(random, 0, 1) * draw(random, 1, 8) / 4.0;
}

static enum run_end advance_with_audits(struct run *run, struct random *random)
{
    enum run_end end = RUN_PAUSED;
    for (uint64_t until = 0; end == RUN_PAUSED && until < LAST_CYCLE;) {
        until += draw(random, 1, AUDIT_CYCLES);
        end = run_advance(run, until);
        assert_ok(run_audit(run, &error));
    }
    return end;
}

static bool has_one_path(const weft_table *table)
{
    return !table->proof.verdict.adaptive && !host_ports_spread(table);
}

/* The adaptive routes here are all minimal, so any of a pair's paths is as long as the first. */
static void check_paths(const struct script *script, const struct run *run)
{
    const weft_table *table = run->simulator->table;
    const weft_network *network = table->network;
    g_autofree uint64_t *flits = g_new0(uint64_t, network->channel_count);
    for (uint32_t i = 0; i < script->entries->len; i++) {
        const struct entry *entry = script_entry(script, i);
        struct path path = table_path(table, entry->source, entry->message.destination);
        g_assert_cmpuint(entry->arrived, !=, NEVER);
        g_assert_cmpuint(entry->arrived, >, entry->message.created + path.length);
        g_assert_cmpuint(entry->hops, ==, path.router_hops);
        for (size_t h = 0; h < path.length; h++)
            flits[path.hops[h].channel] += entry->message.flits;
    }
    for (uint32_t c = 0; c < network->channel_count && has_one_path(table); c++)
        g_assert_cmpuint(run->transmitters[run->simulator->channel_outputs[c]].flits, ==, flits[c]);
}

/* By the links' own counts, each vertex has kept just what was addressed to it. */
static void check_balance(const struct script *script, const struct run *run)
{
    const weft_network *network = run->simulator->network;
    g_autofree uint64_t *gained = g_new0(uint64_t, network->vertex_count);
    g_autofree uint64_t *spent = g_new0(uint64_t, network->vertex_count);
    uint64_t total = 0;
    for (uint32_t i = 0; i < script->entries->len; i++) {
        const struct entry *entry = script_entry(script, i);
        gained[weft_endpoint_vertex(network, entry->source)] += entry->message.flits;
        spent[weft_endpoint_vertex(network, entry->message.destination)] += entry->message.flits;
        total += entry->message.flits;
    }
    for (uint32_t v = 0; v < network->vertex_count; v++) {
        if (!is_endpoint(network, v))
            continue;
        g_assert_cmpuint(run->delivered_from[network->vertices[v].endpoint], ==, gained[v]);
        g_assert_cmpuint(run->delivered_to[network->vertices[v].endpoint], ==, spent[v]);
    }
    for (uint32_t c = 0; c < network->channel_count; c++) {
        uint64_t flits = run->transmitters[run->simulator->channel_outputs[c]].flits;
        gained[network->channels[c].to] += flits;
        spent[network->channels[c].from] += flits;
    }
    for (uint32_t v = 0; v < network->vertex_count; v++)
        g_assert_cmpuint(gained[v], ==, spent[v]);
    g_assert_cmpuint(run->flits_sent, ==, total);
    g_assert_cmpuint(run->flits_delivered, ==, total);
}

/* Between a node and its own endpoint a packet may take any VC, whatever its class. */
static bool pairs_keep_to_one_vc(const weft_simulator *simulator)
{
    return has_one_path(simulator->table) &&
           simulator->setup.vcs ==
               (simulator->network->counts.nodes ? 1 : simulator->setup.classes);
}

static void check_order(const struct script *script, size_t endpoints)
{
    g_autofree uint64_t *latest = g_new0(uint64_t, endpoints * endpoints);
    for (uint32_t i = 0; i < script->entries->len; i++) {
        const struct entry *entry = script_entry(script, i);
        uint64_t *pair = &latest[entry->source * endpoints + entry->message.destination];
        g_assert_cmpuint(entry->arrived, >, *pair);
        *pair = entry->arrived;
    }
}

/* Returns whether the order could be checked. */
static bool check_trial(const struct router_design *design, const weft_table *table,
                        weft_simulator_options options, struct random *random)
{
    uint32_t longest = draw(random, 1, 9);
    draw_options(random, design, table, longest, &options);
    g_test_message("%s: %s, %s, %zu VCs of %zu, queues of %zd, %u flits, lookahead %d, "
                   "speculative %d",
                   table->network->name, options.switching, options.selection, options.vcs,
                   options.buffer_flits, (ssize_t)options.queue_depth, longest, options.lookahead,
                   options.speculative);
    g_autoptr(weft_simulator) simulator = NULL;
    if (table->proof.escape_ranks && !design->keeps_escapes) {
        g_assert_cmpint(weft_simulator_create(table, &options, &simulator, NULL), !=, WEFT_OK);
        return false;
    }
    assert_ok(weft_simulator_create(table, &options, &simulator, &error));
    g_autoptr(test_script) script = draw_script(random, table->network, longest);
    g_autoptr(simulator_run) run = script_start(script, simulator, random_next(random));
    g_assert_cmpint(advance_with_audits(run, random), ==, RUN_FINISHED);
    check_paths(script, run);
    check_balance(script, run);
    if (!pairs_keep_to_one_vc(simulator))
        return false;
    check_order(script, table->network->endpoint_limit);
    return true;
}

/* `-m slow` makes many more trials. */
static void test_proven_routes(const void *router)
{
    const struct router_design *design = design_named(router);
    unsigned ordered = 0;
    for (size_t i = 0; i < G_N_ELEMENTS(subjects); i++) {
        g_autoptr(weft_network) network = open_subject(&subjects[i]);
        g_autoptr(weft_table) table = proven_table(network, subjects[i].route);
        struct random random = random_stream(g_str_hash(router), i);
        weft_simulator_options options = WEFT_SIMULATOR_OPTIONS_INIT;
        for (int round = 0; round < (g_test_slow() ? 20 : 1); round++) {
            for (size_t s = 0; (options.switching = weft_switching_info(s).name); s++) {
                for (size_t c = 0; (options.selection = weft_selection_info(c).name); c++)
                    ordered += check_trial(design, table, options, &random);
            }
        }
    }
    g_assert_cmpuint(ordered, >=, 10);
}

/* A packet that queued behind another in an adaptive VC could no longer take its escape. Short
 * packets at full load soon close a cycle of those. */
static void test_escapes_stay_open(void)
{
    g_autoptr(weft_network) network = open_network("mesh(8, 8)");
    g_autoptr(weft_table) table = proven_table(network, "adaptive");
    weft_simulator_options options = WEFT_SIMULATOR_OPTIONS_INIT;
    options.vcs = options.buffer_flits = options.packet_flits = 2;
    struct random random = {1};
    for (size_t s = 0; (options.switching = weft_switching_info(s).name); s++) {
        g_autoptr(test_script) script = script_create(network);
        for (uint32_t i = 0; i < 64 * 150; i++)
            script_add(script, 0, i % 64, draw(&random, 0, 63), draw(&random, 1, 2));
        g_autoptr(weft_simulator) simulator = NULL;
        assert_ok(weft_simulator_create(table, &options, &simulator, &error));
        g_autoptr(simulator_run) run = script_start(script, simulator, 1);
        g_assert_cmpint(advance_with_audits(run, &random), ==, RUN_FINISHED);
        check_balance(script, run);
    }
}

static void test_every_family_is_a_subject(void)
{
    for (size_t f = 0; weft_family_name(f); f++) {
        g_autofree char *start = g_strconcat(weft_family_name(f), "(", NULL);
        bool found = false;
        for (size_t i = 0; i < G_N_ELEMENTS(subjects); i++)
            found = found || (subjects[i].call && g_str_has_prefix(subjects[i].call, start));
        if (!found)
            g_error("add a small %s...) to the subjects", start);
    }
}

static bool is_stuck_on(const struct script *script, const weft_table *table, weft_wait wait)
{
    uint32_t source = weft_vertex_endpoint(table->network, wait.source);
    uint32_t destination = weft_vertex_endpoint(table->network, wait.destination);
    bool unfinished = false, crosses = false;
    for (uint32_t i = 0; i < script->entries->len; i++) {
        const struct entry *entry = script_entry(script, i);
        unfinished = unfinished || (entry->source == source && entry->arrived == NEVER &&
                                    entry->message.destination == destination);
    }
    struct path path = table_path(table, source, destination);
    for (size_t h = 0; h < path.length; h++)
        crosses = crosses || path.hops[h].channel == wait.hop.channel;
    return unfinished && crosses;
}

static void check_cycle(const struct script *script, const struct run *run)
{
    const struct channel *channels = run->simulator->network->channels;
    g_autofree weft_wait *cycle = NULL;
    size_t length = 0;
    assert_ok(run_find_deadlock(run, &cycle, &length, &error));
    g_assert_cmpuint(length, ==, 8);
    for (size_t i = 0; i < length; i++) {
        const struct channel *next = &channels[cycle[(i + 1) % length].hop.channel];
        g_assert_cmpuint(channels[cycle[i].hop.channel].to, ==, next->from);
        g_assert_cmpuint(channels[cycle[i].hop.channel].from, !=, next->to);
        g_assert_cmpuint(cycle[i].hop.vc, ==, 0);
        g_assert_true(is_stuck_on(script, run->simulator->table, cycle[i]));
    }
}

/* Everyone sends two or three places on round the ring, as fast as it can. */
static void check_ring(const weft_table *table, const weft_simulator_options *options,
                       enum run_end expected)
{
    struct random random = {1};
    g_autoptr(test_script) script = script_create(table->network);
    for (uint32_t i = 0; i < 8 * 500; i++)
        script_add(script, 0, i % 8, (i + draw(&random, 2, 3)) % 8, draw(&random, 1, 4));
    g_autoptr(weft_simulator) simulator = NULL;
    assert_ok(weft_simulator_create(table, options, &simulator, &error));
    g_autoptr(simulator_run) run = script_start(script, simulator, 1);
    g_assert_cmpint(advance_with_audits(run, &random), ==, expected);
    if (expected == RUN_DEADLOCK)
        check_cycle(script, run);
}

static void test_ring_deadlock(const void *router)
{
    g_autoptr(weft_network) network = open_network("ring(8)");
    g_autoptr(weft_table) dateline = proven_table(network, NULL);
    g_autoptr(weft_table) shortest = NULL;
    weft_route_options routing = WEFT_ROUTE_OPTIONS_INIT;
    routing.engine = "shortest";
    assert_ok(weft_route(network, &routing, &shortest, &error));

    weft_simulator_options options = WEFT_SIMULATOR_OPTIONS_INIT;
    options.router = router;
    options.buffer_flits = options.packet_flits = 4;
    weft_simulator *refused = NULL;
    assert_fails(weft_simulator_create(shortest, &options, &refused, &error), WEFT_INFEASIBLE,
                 "deadlock");
    options.unsafe = true;
    for (size_t s = 0; (options.switching = weft_switching_info(s).name); s++) {
        options.vcs = 1;
        check_ring(shortest, &options, RUN_DEADLOCK);
        options.vcs = 2;
        check_ring(dateline, &options, RUN_FINISHED);
    }
}

int main(int count, char **words)
{
    test_init(&count, &words);
    g_test_add_func("/properties/every-family", test_every_family_is_a_subject);
    g_test_add_func("/properties/escapes-stay-open", test_escapes_stay_open);
    for (size_t i = 0; weft_router_info(i).name; i++) {
        const char *router = weft_router_info(i).name;
        g_autofree char *proven = g_strdup_printf("/properties/%s/proven-routes", router);
        g_autofree char *ring = g_strdup_printf("/properties/%s/ring-deadlock", router);
        g_test_add_data_func(proven, router, test_proven_routes);
        g_test_add_data_func(ring, router, test_ring_deadlock);
    }
    return g_test_run();
}
