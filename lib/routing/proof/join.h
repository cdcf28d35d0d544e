/* The proof for journeys of two legs, where a packet can hold the end of its first leg while it
 * waits for the start of the second. */
#ifndef WEFT_ROUTING_PROOF_JOIN_H
#define WEFT_ROUTING_PROOF_JOIN_H

#include "routing/proof/proof.h"

/** Both graphs have the classes of `proof->dependencies`, and hops are numbered as there. */
struct joint {
    const routing_proof *proof; /* of the routing that both legs follow */
    /* The dependencies within each leg. Where `proof` holds they must be acyclic, and where it
     * holds by escape channels they must be its own. */
    const dependencies *first, *second;
    unsigned vcs; /* the classes that either leg uses */
    /* By hop. At each router, every hop in that `ends` a first leg waits for every hop out that
     * `starts` a second. */
    const bool *ends, *starts;
};

/** The graph of both legs and of the waits between them, with the second leg's classes raised by
 * `offset`. Linear in its size. */
weft_status joint_graph(const struct joint *joint, unsigned offset, const weft_context *context,
                        dependencies **graph, weft_error *error);

/** Finds the lowest `offset` at which that graph is acyclic. At `joint->vcs` the legs share no
 * class and only the first waits for the second, so the whole is as safe as a leg; a routing that
 * is not proven, or is so by escape channels, gets that offset. `joined` starts as all zero, and
 * must be cleared even after a failure. Its verdict is `joint->proof`'s, whose arrays it borrows,
 * with the classes of both legs. Builds and searches a graph for each offset tried. */
weft_status proof_join(const struct joint *joint, const weft_context *context,
                       routing_proof *joined, unsigned *offset, weft_error *error);

#endif
