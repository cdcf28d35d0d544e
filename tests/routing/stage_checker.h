/* Judges a sequence of CSV tables from the files alone. Of the library it uses only the network's
 * wiring. It follows each pair of endpoints on its own, so it suits small networks. */
#ifndef WEFT_TESTS_ROUTING_STAGE_CHECKER_H
#define WEFT_TESTS_ROUTING_STAGE_CHECKER_H

#include "tests/support/support.h"

struct stage_findings {
    /* Bit i: routers that hold either of tables i and i + 1 can form a loop or a cycle. */
    uint32_t unsafe_steps;
    /* Pairs that arrive on the first table, and can be lost in some step. */
    unsigned interrupted;
    unsigned lost_at_end;
};

struct stage_findings check_stages(const weft_network *network, const char *const *paths,
                                   size_t count);

#endif
