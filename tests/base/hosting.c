/* The library inside another program: its results do not depend on that program's locale, or on
 * what its other threads are asking for. */
#include "tests/support/support.h"

#include <locale.h>

static const char description[] =
    "cable fibre { bandwidth = 12.5 Gb/s, length = 2.5 m, price = 10.25 }\n"
    "network chorded(n: int = %u) {\n"
    "    node v[n] { price = 0.5 }\n"
    "    for i in 0..<n { v[i] -- v[(i + 1) %% n] : fibre }\n"
    "    for i in 0..<n / 3 { v[i] -- v[(3 * i + 5) %% n] : fibre }\n"
    "}\n";

/* One caller's work. All that it is told goes into the transcript. */
struct caller {
    const char *folder, *path;
    weft_context context;
    FILE *transcript;
    char *text;
};

static void note_figures(struct caller *caller, const double *figures, size_t count)
{
    char digits[G_ASCII_DTOSTR_BUF_SIZE];
    for (size_t i = 0; i < count; i++)
        fprintf(caller->transcript, "%s\n", g_ascii_dtostr(digits, sizeof digits, figures[i]));
}

#define NOTE(caller, ...)                                                                          \
    note_figures(caller, (double[]){__VA_ARGS__}, sizeof(double[]){__VA_ARGS__} / sizeof(double))

static void note_warning(void *caller, const char *message)
{
    fprintf(((struct caller *)caller)->transcript, "%s\n", message);
}

static void note_file(struct caller *caller, const char *path)
{
    g_autofree char *text = NULL;
    g_assert_true(g_file_get_contents(path, &text, NULL, NULL));
    fputs(text, caller->transcript);
}

static weft_network *open_as(struct caller *caller, const char *path)
{
    weft_open_options options = WEFT_OPEN_OPTIONS_INIT;
    options.context = &caller->context;
    weft_network *network;
    assert_ok(weft_network_open(path, &options, &network, &error));
    return network;
}

static void write_every_format(struct caller *caller, const weft_network *network)
{
    weft_write_options options = WEFT_WRITE_OPTIONS_INIT;
    options.context = &caller->context;
    for (size_t i = 0; (options.format = weft_writer_info(i).name); i++) {
        weft_error error;
        if (weft_network_write(network, &options, caller->transcript, &error) != WEFT_OK)
            note_warning(caller, error.message);
    }
}

static void read_back(struct caller *caller, const weft_network *network, const char *name)
{
    g_autofree char *path = g_build_filename(caller->folder, name, NULL);
    weft_write_options options = WEFT_WRITE_OPTIONS_INIT;
    options.format = weft_writer_for_path(path);
    weft_output *output = weft_output_create();
    FILE *stream;
    assert_ok(weft_output_open(output, path, &stream, &error));
    assert_ok(weft_network_write(network, &options, stream, &error));
    assert_ok(weft_output_commit(output, &error));
    weft_output_destroy(output);
    weft_network *copy = open_as(caller, path);
    assert_ok(weft_network_write(copy, NULL, caller->transcript, &error));
    weft_network_destroy(copy);
}

#define OPTIONS(type, initial, caller)                                                             \
    type options = initial;                                                                        \
    options.context = &(caller)->context

static void measure_distances(struct caller *caller, const weft_network *network)
{
    OPTIONS(weft_distance_options, WEFT_DISTANCE_OPTIONS_INIT, caller);
    weft_distances *distances;
    assert_ok(weft_measure_distances(network, &options, &distances, &error));
    NOTE(caller, distances->diameter);
    weft_distances_destroy(distances);
}

static void bisect(struct caller *caller, const weft_network *network)
{
    OPTIONS(weft_bisection_options, WEFT_BISECTION_OPTIONS_INIT, caller);
    options.certificate = caller->transcript;
    weft_bisection *bisection;
    assert_ok(weft_bisect(network, &options, &bisection, &error));
    NOTE(caller, bisection->lower_gbps, bisection->upper_gbps);
    weft_bisection_destroy(bisection);
}

static void bound_throughput(struct caller *caller, const weft_network *network)
{
    OPTIONS(weft_throughput_options, WEFT_THROUGHPUT_OPTIONS_INIT, caller);
    weft_throughput *throughput;
    assert_ok(weft_bound_throughput(network, &options, &throughput, &error));
    NOTE(caller, throughput->lower_gbps, throughput->upper_gbps);
    weft_throughput_destroy(throughput);
}

static void measure_resilience(struct caller *caller, const weft_network *network)
{
    OPTIONS(weft_resilience_options, WEFT_RESILIENCE_OPTIONS_INIT, caller);
    options.failures = (const char *[]){"12.5%", NULL};
    options.trials = 3;
    weft_resilience *resilience;
    assert_ok(weft_measure_resilience(network, &options, &resilience, &error));
    NOTE(caller, resilience->router_connectivity.lower, resilience->critical_link_count,
         resilience->levels[0]->failed_links, resilience->levels[0]->mean_distance);
    weft_resilience_destroy(resilience);
}

static void estimate_cost(struct caller *caller, const weft_network *network)
{
    weft_cost *cost;
    assert_ok(weft_estimate_cost(network, NULL, &cost, &error));
    NOTE(caller, cost->price->total, cost->watts->total);
    weft_cost_destroy(cost);
}

static void draw(struct caller *caller, const weft_network *network)
{
    OPTIONS(weft_draw_options, WEFT_DRAW_OPTIONS_INIT, caller);
    assert_ok(weft_draw(network, &options, caller->transcript, NULL, &error));
}

static void simulate(struct caller *caller, const weft_table *table)
{
    weft_simulator *simulator;
    assert_ok(weft_simulator_create(table, NULL, &simulator, &error));
    OPTIONS(weft_simulation_options, WEFT_SIMULATION_OPTIONS_INIT, caller);
    options.loads = (double[]){0.05, 0.15, 1.5};
    options.load_count = 3;
    options.warmup = options.cycles = 300;
    weft_simulation *simulation;
    assert_fails(weft_simulate(simulator, &options, &simulation, &error), WEFT_INVALID, "not 1.5");
    options.load_count = 2;
    assert_ok(weft_simulate(simulator, &options, &simulation, &error));
    NOTE(caller, simulation->points[0]->latency->mean, simulation->points[1]->accepted);
    weft_simulation_destroy(simulation);
    weft_simulator_destroy(simulator);
}

static void plan_groups(struct caller *caller, const weft_network *network, const weft_table *table)
{
    weft_groups *groups = weft_groups_create(network);
    assert_ok(weft_groups_add_random(groups, 3, 4, 1, &error));
    weft_multicast *multicast;
    assert_ok(weft_multicast_plan(table, groups, NULL, &multicast, &error));
    assert_ok(weft_multicast_write(multicast, NULL, caller->transcript, &error));
    weft_multicast_destroy(multicast);
    weft_groups_destroy(groups);
    weft_collective *barrier;
    assert_ok(weft_collective_plan(network, NULL, &barrier, &error));
    assert_ok(weft_collective_write(barrier, NULL, caller->transcript, &error));
    weft_collective_destroy(barrier);
}

static void make_hardware(struct caller *caller, const weft_table *table)
{
    weft_gates *gates;
    assert_ok(weft_estimate_gates(table, NULL, &gates, &error));
    NOTE(caller, (double)gates->network_gates);
    weft_gates_destroy(gates);
    assert_ok(weft_gate_model_write(NULL, caller->transcript, &error));

    g_autofree char *routes = g_build_filename(caller->folder, "routes.csv", NULL);
    g_autofree char *top = g_build_filename(caller->folder, "weft_network.v", NULL);
    weft_output *output = weft_output_create();
    assert_ok(weft_table_write(table, NULL, output, routes, &error));
    assert_ok(weft_rtl_write(table, NULL, caller->folder, output, &error));
    assert_ok(weft_output_commit(output, &error));
    weft_output_destroy(output);
    note_file(caller, routes);
    note_file(caller, top);
}

static void route(struct caller *caller, const weft_network *network)
{
    OPTIONS(weft_route_options, WEFT_ROUTE_OPTIONS_INIT, caller);
    weft_table *table;
    assert_ok(weft_route(network, &options, &table, &error));
    simulate(caller, table);
    plan_groups(caller, network, table);
    make_hardware(caller, table);
    weft_table_destroy(table);
}

static void *do_everything(void *data)
{
    static void (*const stages[])(struct caller *, const weft_network *) = {
        write_every_format, measure_distances, bisect, bound_throughput,
        measure_resilience, estimate_cost,     draw,   route,
    };
    static const char *const copies[] = {"copy.json", "copy.graphml", "copy.dot", "copy.edges"};
    struct caller *caller = data;
    size_t size;
    caller->transcript = open_memstream(&caller->text, &size);
    weft_network *network = open_as(caller, caller->path);
    for (size_t i = 0; i < G_N_ELEMENTS(copies); i++)
        read_back(caller, network, copies[i]);
    for (size_t i = 0; i < G_N_ELEMENTS(stages); i++)
        stages[i](caller, network);
    weft_network_destroy(network);
    g_assert_cmpint(fclose(caller->transcript), ==, 0);
    return NULL;
}

static struct caller *create_caller(unsigned number)
{
    g_autofree char *name = g_strdup_printf("%u/chorded.weft", number);
    g_autofree char *text = g_strdup_printf(description, 20 + 3 * number);
    struct caller *caller = g_new0(struct caller, 1);
    g_test_queue_free(caller);
    caller->path = scratch_file(name, text);
    *strchr(name, '/') = '\0';
    caller->folder = scratch_path(name);
    caller->context = (weft_context)WEFT_CONTEXT_INIT;
    caller->context.warn = note_warning;
    caller->context.data = caller;
    return caller;
}

static const char *take_transcript(struct caller *caller)
{
    g_test_queue_destroy(free, caller->text);
    return caller->text;
}

static void test_threads(void)
{
    enum {
        CALLERS = 4
    };
    struct caller *callers[CALLERS];
    GThread *threads[CALLERS];
    for (unsigned i = 0; i < CALLERS; i++)
        callers[i] = create_caller(i);
    /* Together first, so that whatever is set up on first use is raced for too. */
    for (unsigned i = 0; i < CALLERS; i++)
        threads[i] = g_thread_new("caller", do_everything, callers[i]);
    for (unsigned i = 0; i < CALLERS; i++)
        g_thread_join(threads[i]);
    for (unsigned i = 0; i < CALLERS; i++) {
        const char *together = take_transcript(callers[i]);
        do_everything(callers[i]);
        g_assert_cmpstr(together, ==, take_transcript(callers[i]));
    }
}

static bool refuse(G_GNUC_UNUSED void *data, G_GNUC_UNUSED const char *stage,
                   G_GNUC_UNUSED double fraction)
{
    return false;
}

static void test_callers_own_team(void)
{
    weft_context context = WEFT_CONTEXT_INIT;
    context.progress = refuse;
    weft_open_options options = WEFT_OPEN_OPTIONS_INIT;
    options.context = &context;
#pragma omp parallel num_threads(2)
    {
        weft_network *network;
        assert_fails(weft_network_open("mesh(200, 200)", &options, &network, &error),
                     WEFT_INTERRUPTED, "interrupted");
    }
}

static const char *read_foreign_files(struct caller *caller)
{
    static const char *const files[][2] = {
        {"a.gml", "graph [ node [ id 0 ] node [ id 1 ] edge [ source 0 target 1 gbps 2.5 ] ]"},
        {"a.dot", "graph { a -- b [gbps=2.5] }"},
        {"a.json",
         "{\"cables\": [{\"name\": \"c\", \"gbps\": 1.5}], \"vertices\": [{\"name\": \"a\", "
         "\"kind\": \"node\"}], \"channels\": [{\"from\": \"a\", \"from_port\": 1, "
         "\"to\": \"a\", \"to_port\": 2, \"gbps\": 3.5}]}"},
    };
    size_t size;
    caller->transcript = open_memstream(&caller->text, &size);
    for (size_t i = 0; i < G_N_ELEMENTS(files); i++) {
        weft_network *network = open_as(caller, scratch_file(files[i][0], files[i][1]));
        write_every_format(caller, network);
        weft_network_destroy(network);
    }
    g_assert_cmpint(fclose(caller->transcript), ==, 0);
    assert_contains(caller->text, "2.5 Gb/s");
    assert_contains(caller->text, "this channel has 3.5 Gb/s and its cable 1.5");
    return take_transcript(caller);
}

static void test_decimal_comma(void)
{
    struct caller *caller = create_caller(0);
    do_everything(caller);
    const char *plain = take_transcript(caller), *plain_foreign = read_foreign_files(caller);

    g_assert_cmpint(RUN("localedef", "-i", "de_DE", "-f", "ISO-8859-1", "./de_DE").status, ==, 0);
    g_setenv("LOCPATH", scratch_path("."), true);
    g_setenv("LC_ALL", "de_DE", true);
    g_assert_nonnull(setlocale(LC_ALL, ""));
    do_everything(caller);
    g_assert_cmpstr(take_transcript(caller), ==, plain);
    g_assert_cmpstr(read_foreign_files(caller), ==, plain_foreign);
    g_assert_cmpstr(localeconv()->decimal_point, ==, ",");
    g_unsetenv("LC_ALL");
    setlocale(LC_ALL, "C");
}

int main(int count, char **words)
{
    test_init(&count, &words);
    g_test_add_func("/hosting/threads", test_threads);
    g_test_add_func("/hosting/decimal-comma", test_decimal_comma);
    g_test_add_func("/hosting/callers-own-team", test_callers_own_team);
    return g_test_run();
}
