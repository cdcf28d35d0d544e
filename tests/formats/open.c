#include "files.h"
#include "formats/formats.h"
#include "network/network.h"

static const char pair[] = "# Two nodes.\nnetwork pair(size: int = 2) {\n"
                           "    node n[size]\n    n[0] -- n[1]\n}\n";

static size_t vertices_in(json_t *network)
{
    return json_array_size(json_at(network, "vertices"));
}

static void test_recognition(void)
{
    scratch_file("pair.txt", pair);
    scratch_file("fabric (1).txt", SMALL_DUMP);
    scratch_file("fabric.json", SMALL_DUMP);
    scratch_file("saved", WEFT("export", "ring(5)").out);
    scratch_file("ring", pair);
    g_assert_cmpuint(vertices_in(WEFT_JSON(0, "export", " ring (7)")), ==, 7);
    g_assert_cmpuint(vertices_in(WEFT_JSON(0, "export", "ring")), ==, 2);
    g_assert_cmpuint(vertices_in(WEFT_JSON(0, "export", "pair.txt", "-D", "size=3")), ==, 3);
    g_assert_cmpuint(vertices_in(WEFT_JSON(0, "export", "fabric (1).txt")), ==, 6);
    g_assert_cmpuint(vertices_in(WEFT_JSON(0, "export", "saved")), ==, 5);
    g_assert_cmpuint(vertices_in(WEFT_JSON(0, "export", "fabric.json", "--from", "ibnetdiscover")),
                     ==, 6);
}

static void assert_bad_input(struct outcome outcome, const char *part)
{
    g_assert_cmpint(outcome.status, ==, 2);
    assert_contains(outcome.err, part);
}

static void test_messages(void)
{
    scratch_file("dump", SMALL_DUMP);
    scratch_file("notes", "Buy cables.\n");
    scratch_file("empty.weft", "\n");
    scratch_file("network.json", WEFT("export", "dump").out);
    assert_bad_input(WEFT("export", "absent.weft"), "absent.weft: no such file");
    assert_bad_input(WEFT("export", "absent (2).txt"), "no such file");
    assert_bad_input(WEFT("export", "no/where"), "no/where: No such file");
    assert_bad_input(WEFT("export", "tours"), "torus");
    assert_bad_input(WEFT("export", "tours(4, 4)"), "torus");
    assert_bad_input(WEFT("export", "crossbar"), "ports");
    assert_bad_input(WEFT("export", "."), "did you mean ./network.json?");
    assert_bad_input(WEFT("export", "notes"), "notes:1:1: this does not look like a network");
    assert_bad_input(WEFT("export", "empty.weft"), "empty.weft:1:1: the file is empty");
    assert_bad_input(WEFT("export", "dump", "--from", "xls"), "ibnetdiscover");
    assert_bad_input(WEFT("export", "dump", "-D", "n=3"), "has no parameters");
    assert_bad_input(WEFT("export", "network.json", "-D", "n=3"), "has no parameters");
}

static void count_release(void *counter)
{
    ++**(int **)counter;
}

static void test_copy_releases_routes(void)
{
    int releases = 0, *counter = &releases;
    weft_network *given = open_network(scratch_file("ab.edges", "1 2\n")), *copy;
    given->routes =
        (struct attachment){g_atomic_rc_box_dup(sizeof counter, &counter), count_release};
    assert_ok(network_reopen(given, &(weft_open_options){.link_gbps = 25}, &copy, &error));
    g_assert_cmpfloat(channel_gbps(copy, 0), ==, 25);
    weft_network_destroy(given);
    g_assert_cmpint(releases, ==, 0);
    weft_network_destroy(copy);
    g_assert_cmpint(releases, ==, 1);
}

int main(int count, char **words)
{
    test_init(&count, &words);
    g_test_add_func("/open/recognition", test_recognition);
    g_test_add_func("/open/messages", test_messages);
    g_test_add_func("/open/copy-releases-routes", test_copy_releases_routes);
    return g_test_run();
}
