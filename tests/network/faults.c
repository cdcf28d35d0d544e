#include "network/faults.h"

#include "tests/support/support.h"

static weft_status fail(const weft_network *network, const char *name, const char *links,
                        weft_network **damaged, weft_error *error)
{
    weft_context context = WEFT_CONTEXT_INIT;
    weft_fault_options options = WEFT_FAULT_OPTIONS_INIT;
    const char *names[] = {name, NULL};
    context.seed = 1234567;
    options.context = &context;
    options.names = names;
    options.random_links = links;
    return weft_network_fail(network, &options, damaged, error);
}

static uint32_t channels_lost(const char *call, const char *name, const char *links)
{
    g_autoptr(weft_network) network = open_network(call);
    g_autoptr(weft_network) damaged = NULL;
    assert_ok(fail(network, name, links, &damaged, &error));
    g_assert_cmpuint(damaged->channel_count + damaged->counts.failed_channels, ==,
                     network->channel_count);
    for (uint32_t v = 0; v < network->vertex_count; v++)
        g_assert_cmpuint(weft_vertex_endpoint(damaged, v), ==, weft_vertex_endpoint(network, v));
    for (uint32_t c = 0; c < damaged->channel_count; c++) {
        const struct channel *left = &damaged->channels[c];
        uint32_t before = channel_from_port(network, left->from, left->from_port);
        g_assert_cmpuint(network->channels[before].to, ==, left->to);
        g_assert_cmpuint(network->channels[before].to_port, ==, left->to_port);
    }
    return damaged->counts.failed_channels;
}

static void test_faults_renumber_nothing(void)
{
    g_assert_cmpuint(channels_lost("mesh(4, 4)", "n[1,1]", NULL), ==, 8);
    g_assert_cmpuint(channels_lost("mesh(4, 4)", "n[0, 0]", NULL), ==, 4);
    g_assert_cmpuint(channels_lost("mesh(4, 4)", "1", NULL), ==, 6);
    g_assert_cmpuint(channels_lost("mesh(4, 4)", "n[1,1]:2", NULL), ==, 2);
    g_assert_cmpuint(channels_lost("mesh(4, 4)", "n[1,1]:plus[0]", NULL), ==, 2);
    g_assert_cmpuint(channels_lost("mdce(3)", "0:1", NULL), ==, 1);
    g_assert_cmpuint(channels_lost("torus(8, 8, 8)", NULL, "1%"), ==, 2 * 15);
    g_assert_cmpuint(channels_lost("fat_tree(4)", NULL, "100%"), ==, 2 * 32);
    g_assert_cmpuint(channels_lost("mesh(4, 4)", "n[1,1]", "20"), ==, 2 * 24);
}

/* The seed's first three draws pick links 7, 8 and 9 of 10, as in tests/base/random.c. */
static void test_random_links_are_pinned(void)
{
    g_autoptr(weft_network) line = open_network("mesh(11)");
    g_autoptr(weft_network) damaged = NULL;
    assert_ok(fail(line, NULL, "3", &damaged, &error));
    for (uint32_t v = 0; v < 11; v++)
        g_assert_cmpuint(out_degree(damaged, v), ==, v > 7 ? 0 : v % 7 ? 2 : 1);
}

static uint32_t endpoints_lost(const char *description, const char *name)
{
    g_autoptr(weft_network) network = compile_network(description);
    g_autoptr(weft_network) damaged = NULL;
    assert_ok(fail(network, name, NULL, &damaged, &error));
    return damaged->counts.failed_endpoints;
}

static void test_cut_off_endpoints_fail(void)
{
    const char *rails = "network t() { switch s  switch t  host a  host b  host idle  "
                        "a -- s  a -- t  b -- s  s -- t }";
    g_assert_cmpuint(endpoints_lost(rails, "t"), ==, 0);
    g_assert_cmpuint(endpoints_lost(rails, "s"), ==, 1);
    g_assert_cmpuint(endpoints_lost(rails, "b:1"), ==, 1);
    const char *stages = "network t() { switch s  switch t  host a  host b  "
                         "a -> s  b -> s  s -> t  t -> a  t -> b }";
    g_assert_cmpuint(endpoints_lost(stages, "a:1"), ==, 1);
    const char *loop = "network t() { node n[4]  for i in 0..<4 { n[i] -> n[(i + 1) % 4] } }";
    g_assert_cmpuint(endpoints_lost(loop, "n[0]:1"), ==, 0);
    g_assert_cmpuint(endpoints_lost("network t() { use mesh(4) }", "n[1]"), ==, 2);
}

/* The first release saved a failed leaf's hosts as working. */
static void test_saved_cut_off_endpoints_fail(void)
{
    g_autoptr(weft_network) tree = open_network("leaf_spine(4, 2, 3)");
    g_autoptr(weft_network) damaged = NULL;
    weft_fault_options options = WEFT_FAULT_OPTIONS_INIT;
    options.names = (const char *[]){"leaf[1]", NULL};
    assert_ok(network_fail_keeping_endpoints(tree, &options, &damaged, &error));
    g_assert_cmpuint(damaged->counts.endpoints, ==, 12);
    FILE *stream = fopen(scratch_path("network.json"), "w");
    assert_ok(weft_network_write(damaged, NULL, stream, &error));
    g_assert_cmpint(fclose(stream), ==, 0);
    g_autoptr(weft_network) read = open_network(scratch_path("network.json"));
    g_assert_cmpuint(read->counts.endpoints, ==, 9);
    g_assert_nonnull(read->routes.data);

    g_autoptr(weft_network) intact = NULL;
    assert_ok(network_without_faults(read, NULL, &intact, &error));
    g_assert_cmpmem(&intact->counts, sizeof intact->counts, &tree->counts, sizeof tree->counts);
}

static void test_bad_faults(void)
{
    g_autoptr(weft_network) mesh = open_network("mesh(4, 4)");
    weft_network *none;
    assert_fails(fail(mesh, "m[1,1]", NULL, &none, &error), WEFT_INVALID, "did you mean 'n[1,1]'");
    assert_fails(fail(mesh, "n[3,3]:1", NULL, &none, &error), WEFT_INVALID, "no link");
    assert_fails(fail(mesh, "n[3,3]:0", NULL, &none, &error), WEFT_INVALID, "numbered from 1");
    assert_fails(fail(mesh, NULL, "25", &none, &error), WEFT_INVALID, "only 24");
    assert_fails(fail(mesh, NULL, "0.1", &none, &error), WEFT_INVALID, "neither");
    assert_fails(fail(mesh, NULL, "101%", &none, &error), WEFT_INVALID, "neither");
}

int main(int count, char **words)
{
    test_init(&count, &words);
    g_test_add_func("/faults/renumber-nothing", test_faults_renumber_nothing);
    g_test_add_func("/faults/pinned", test_random_links_are_pinned);
    g_test_add_func("/faults/cut-off", test_cut_off_endpoints_fail);
    g_test_add_func("/faults/saved-cut-off", test_saved_cut_off_endpoints_fail);
    g_test_add_func("/faults/bad", test_bad_faults);
    return g_test_run();
}
