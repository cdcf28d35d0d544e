/* A second opinion on requests and replies. It looks up single entries of a table, walks every pair
 * by itself, and has a vertex of its graph for each responder and each link of a node's endpoint.
 */
#ifndef WEFT_TESTS_PROTOCOL_CHECKER_H
#define WEFT_TESTS_PROTOCOL_CHECKER_H

#include <weft/weft.h>

struct protocol_check {
    bool acyclic;
    unsigned vcs;
    uint64_t pairs, lost;
    bool has_cycle_given; /* each of its steps waits for the next, as the step says */
};

/** With `offset` added to the classes of replies. `cycle` may be NULL. If the table has detours, it
 * walks every triple; each router must then be an intermediate by itself, each host have one port,
 * and every route arrive. */
struct protocol_check check_protocol(const weft_network *network, const weft_table *table,
                                     unsigned offset, const weft_wait *cycle, size_t length);

#endif
