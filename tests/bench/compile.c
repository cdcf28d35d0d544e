/* Compiling takes linear time, and a million-node torus under 1 GiB. Also times a lowered route. */
#include "routing/program/program.h"
#include "tests/bench/measure.h"

#include <stdio.h>
#include <sys/resource.h>

static double time_torus(const char *call, uint32_t nodes)
{
    double start = processor_seconds();
    g_autoptr(weft_network) network = open_network(call);
    double seconds = processor_seconds() - start;
    g_assert_cmpuint(weft_network_counts(network)->endpoints, ==, nodes);
    g_assert_cmpuint(weft_network_counts(network)->channels, ==, 6 * nodes);
    printf("%s: %u nodes in %.2f s\n", call, nodes, seconds);
    return seconds;
}

static void time_route(const char *call, uint32_t destinations)
{
    g_autoptr(weft_network) network = open_network(call);
    route_evaluator *evaluator;
    assert_ok(route_evaluator_create(route_program_at(network, 0), network, &evaluator, &error));
    double start = processor_seconds(), calls = 0;
    for (uint32_t endpoint = 0; endpoint < destinations; endpoint++) {
        uint32_t to = weft_endpoint_vertex(network, endpoint);
        for (uint32_t at = network->counts.hosts; at < network->vertex_count; at++, calls++) {
            const weft_choice *choices;
            size_t count;
            assert_ok(route_evaluate(evaluator, at, to, 0, 0, &choices, &count, &error));
        }
    }
    printf("%s: %.0f ns a routing decision\n", call, (processor_seconds() - start) / calls * 1e9);
    route_evaluator_destroy(evaluator);
}

int main(void)
{
    double tenth = time_torus("torus(10, 100, 100)", 100000);
    double ratio = time_torus("torus(100, 100, 100)", 1000000) / tenth;
    struct rusage usage;
    getrusage(RUSAGE_SELF, &usage);
    long mebibytes = usage.ru_maxrss / 1024;
    printf("ten times the nodes take %.1f times as long, and %ld MiB\n", ratio, mebibytes);
    time_route("fat_tree(64)", 2048);
    return mebibytes < 1024 && ratio < 20 ? 0 : 1;
}
