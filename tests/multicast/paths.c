/* The path schemes' figures and refusals. properties.c replays their tables. */
#include "tests/support/support.h"

#define WORKED_EXAMPLE                                                                             \
    "multicast", "mesh(6, 6)", "--source", "n[3,2]", "--to", "n[0,0]", "n[0,2]", "n[0,5]",         \
        "n[1,3]", "n[4,5]", "n[5,0]", "n[5,1]", "n[5,3]", "n[5,4]", "--scheme"

static void test_worked_example(void)
{
    static const struct {
        const char *scheme;
        unsigned worms, channels, longest, vcs, ejection;
    } rows[] = {
        {"unicast", 9, 35, 6, 1, 1},    {"dual-path", 2, 33, 18, 2, 2},
        {"multi-path", 4, 21, 6, 2, 2}, {"column-path", 6, 26, 6, 1, 2},
        {"tree", 1, 18, 6, 1, 1},
    };
    for (size_t i = 0; i < G_N_ELEMENTS(rows); i++) {
        json_t *result = WEFT_JSON(0, WORKED_EXAMPLE, rows[i].scheme);
        g_assert_cmpuint(json_array_size(json_at(result, "worms")), ==, rows[i].worms);
        g_assert_cmpuint(number_at(result, "channels"), ==, rows[i].channels);
        g_assert_cmpuint(number_at(result, "longest"), ==, rows[i].longest);
        g_assert_cmpuint(number_at(result, "steps"), ==, 1);
        g_assert_cmpuint(number_at(result, "startups"), ==, rows[i].worms);
        g_assert_cmpuint(number_at(result, "vcs"), ==, rows[i].vcs);
        g_assert_cmpuint(number_at(result, "ejection"), ==, rows[i].ejection);
    }
}

/* A broadcast uses a spanning tree: one channel for each other node. */
static void test_two_phase(void)
{
    json_t *result = WEFT_JSON(0, "multicast", "mesh(7, 5)", "--source", "n[2,3]", "--broadcast",
                               "--scheme", "two-phase");
    g_assert_cmpuint(number_at(result, "steps"), ==, 2);
    g_assert_cmpuint(number_at(result, "channels"), ==, 34);
    g_assert_cmpuint(number_at(result, "vcs"), ==, 1);
    g_assert_cmpuint(number_at(result, "ejection"), ==, 3);
    result = WEFT_JSON(0, WORKED_EXAMPLE, "two-phase", "--ejection", "2");
    g_assert_cmpuint(number_at(result, "vcs"), ==, 2);
    result = WEFT_JSON(0, WORKED_EXAMPLE, "two-phase", "--route", "adaptive");
    g_autofree char *assumes = json_dumps(json_at(result, "assumes"), 0);
    assert_contains(assumes, "keeps asking for its escape");
    WEFT_JSON(1, WORKED_EXAMPLE, "two-phase", "--ejection", "2", "--vcs", "1");
}

static unsigned ejection_channels_in_cycle(json_t *result)
{
    g_assert_true(json_is_false(json_at(result, "deadlock_free")));
    json_t *cycle = json_at(result, "cycle");
    g_assert_cmpuint(json_array_size(cycle), >=, 4);
    unsigned count = 0;
    for (size_t i = 0; i < json_array_size(cycle); i++)
        count += number_at(json_array_get(cycle, i), "port") == 0;
    return count;
}

static void test_counter_examples(void)
{
    json_t *result = WEFT_JSON(1, WORKED_EXAMPLE, "dual-path", "--ejection", "1");
    g_assert_cmpuint(ejection_channels_in_cycle(result), >, 0);
    result = WEFT_JSON(1, WORKED_EXAMPLE, "dual-path", "--vcs", "1");
    g_assert_cmpuint(ejection_channels_in_cycle(result), ==, 0);
}

static void test_unsuitable_networks(void)
{
    static const char *const networks[] = {"mesh(3, 3, 3)", "mesh(3, 3, hosts = 1)", "fat_tree(4)"};
    for (size_t i = 0; i < G_N_ELEMENTS(networks); i++) {
        struct outcome outcome =
            WEFT("multicast", networks[i], "--source", "0", "--to", "1", "--scheme", "dual-path");
        assert_exits(outcome, 2, "needs a 2-D mesh of nodes");
        assert_exits(outcome, 2, "--scheme path");
    }
    struct outcome outcome = WEFT(WORKED_EXAMPLE, "column-path", "--fail", "n[3,2]:1");
    assert_exits(outcome, 1, "but it has failed");
}

/* One worm serves any group on a two-way network. */
static void test_any_network(void)
{
    static const struct {
        const char *network, *option;
        unsigned most_startups;
    } rows[] = {
        {"fat_tree(8)", "--seed=1", 1},
        {"mesh(4, 4, hosts = 2)", "--seed=1", 1},
        {"mesh(5, 5)", "--route=adaptive", 1},
        {"hmdce(2, 2, 1, 0)", "--seed=1", 7},
    };
    for (size_t i = 0; i < G_N_ELEMENTS(rows); i++) {
        json_t *result = WEFT_JSON(0, "multicast", rows[i].network, rows[i].option, "--source=9",
                                   "--to", "0-7", "16-23", "--scheme=path", "-o", "paths.csv");
        g_assert_cmpuint(number_at(result, "startups"), <=, rows[i].most_startups);
        g_assert_cmpuint(number_at(result, "ejection"), ==, 1);
        g_assert_cmpstr(string_at(result, "switching"), ==, "wormhole");
        WEFT_JSON(0, "route", rows[i].network, rows[i].option, "-o", "routes.csv");
        WEFT_JSON(0, "verify", rows[i].network, "routes.csv", "paths.csv");
    }
}

/* The worms share no channel between routers, but each holds a host that the other needs. */
static void test_hosts_held_in_a_cycle(void)
{
    scratch_file("pair.weft", "network pair {\n switch s[2]\n host h[4]\n"
                              " for i in 0..<4 { h[i] -- s[i / 2] }\n s[0] -- s[1]\n}\n");
    WEFT_JSON(0, "route", "pair.weft", "-o", "routes.csv");
    static const char east[] =
        "group,step,worm,router,in_port,in_vc,out_port,out_vc,scheme,switching,ejection,ejection_"
        "classes\n"
        "east,1,0,h[0],0,0,1,1,path,wormhole,1,1\n"
        "east,1,0,s[0],1,1,2,1,,,,\neast,1,0,s[0],1,1,3,1,,,,\neast,1,0,s[1],3,1,2,1,,,,\n";
    scratch_file("worms.csv", east);
    WEFT_JSON(0, "verify", "pair.weft", "routes.csv", "worms.csv");
    g_autofree char *both = g_strconcat(
        east,
        "west,1,0,h[2],0,0,1,1,,,,\n"
        "west,1,0,s[1],1,1,2,1,,,,\nwest,1,0,s[1],1,1,3,1,,,,\nwest,1,0,s[0],3,1,2,1,,,,\n",
        NULL);
    scratch_file("worms.csv", both);
    g_autofree char *result =
        json_dumps(WEFT_JSON(1, "verify", "pair.weft", "routes.csv", "worms.csv"), 0);
    assert_contains(result, "hosts count as one");
}

int main(int count, char **words)
{
    test_init(&count, &words);
    g_test_add_func("/paths/worked-example", test_worked_example);
    g_test_add_func("/paths/two-phase", test_two_phase);
    g_test_add_func("/paths/counter-examples", test_counter_examples);
    g_test_add_func("/paths/unsuitable-networks", test_unsuitable_networks);
    g_test_add_func("/paths/any-network", test_any_network);
    g_test_add_func("/paths/hosts-held-in-a-cycle", test_hosts_held_in_a_cycle);
    return g_test_run();
}
