/* Networks for the tests of schedules and their bounds. */
#ifndef WEFT_TESTS_WORKLOAD_NETWORKS_H
#define WEFT_TESTS_WORKLOAD_NETWORKS_H

#include "base/random.h"
#include "tests/support/support.h"

/** Servers of 8 GPUs, each GPU with 300 GB/s to its server's switch, and 25 GB/s to one switch that
 * all servers share. */
static inline weft_network *gpu_servers(unsigned servers)
{
    g_autofree char *text =
        g_strdup_printf("cable fast { bandwidth = 2400 Gb/s }\n"
                        "cable slow { bandwidth = 200 Gb/s }\n"
                        "network servers(n: int = %u) {\n"
                        "    host gpu[n, 8]\n"
                        "    switch inner[n]\n"
                        "    for s in 0..<n, g in 0..<8 { gpu[s, g] -- inner[s] : fast }\n"
                        "    if n > 1 {\n"
                        "        switch common\n"
                        "        for s in 0..<n, g in 0..<8 { gpu[s, g] -- common : slow }\n"
                        "    }\n"
                        "}\n",
                        servers);
    return compile_network(text);
}

/** A one-way ring of nodes and switches with chords, and hosts that have one or two ports. Links
 * have mixed speeds. At least 3 vertices are endpoints. */
static inline weft_network *random_network(struct random *random, unsigned routers, unsigned hosts)
{
    g_autoptr(GString) text =
        g_string_new("cable c0 { bandwidth = 10 Gb/s }\ncable c1 { bandwidth = 25 Gb/s }\n"
                     "cable c2 { bandwidth = 100 Gb/s }\nnetwork mixed() {\n");
    for (unsigned r = 0; r < routers; r++)
        g_string_append_printf(text, "%s r%u\n",
                               r + hosts < 3 || random_below(random, 2) ? "node" : "switch", r);
    for (unsigned i = 0; i < 2 * routers; i++) {
        unsigned step = i < routers ? 1 : 1 + random_below(random, routers - 1);
        const char *link = random_below(random, 2) ? "--" : "->";
        g_string_append_printf(text, "r%u %s r%u : c%u\n", i % routers, link, (i + step) % routers,
                               (unsigned)random_below(random, 3));
    }
    for (unsigned h = 0; h < hosts; h++) {
        g_string_append_printf(text, "host h%u\n", h);
        for (unsigned ports = 1 + random_below(random, 2); ports; ports--) {
            unsigned router = random_below(random, routers);
            g_string_append_printf(text, "h%u -- r%u : c%u\n", h, router,
                                   (unsigned)random_below(random, 3));
        }
    }
    g_string_append(text, "}\n");
    return compile_network(text->str);
}

/** Lists the working endpoints in a random order, or without `random` in their own. */
static inline uint32_t list_endpoints(const weft_network *network, struct random *random,
                                      uint32_t *vertices)
{
    uint32_t count = 0;
    for (uint32_t v = 0; v < network->vertex_count; v++) {
        if (!is_endpoint(network, v))
            continue;
        uint32_t other = random ? random_below(random, count + 1) : count;
        vertices[count] = other < count ? vertices[other] : v;
        vertices[other] = v;
        count++;
    }
    return count;
}

#endif
