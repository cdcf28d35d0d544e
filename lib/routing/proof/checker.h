/* The stages of the checker, which check.c runs in turn. */
#ifndef WEFT_ROUTING_PROOF_CHECKER_H
#define WEFT_ROUTING_PROOF_CHECKER_H

#include "routing/proof/proof.h"
#include "routing/trace.h"

struct checker {
    const routing_function *function;
    uint32_t unchecked; /* see routing_prove() */
    const weft_context *context;
    routing_proof *proof;
};

/** Fills in the verdict's pairs, losses, hops, loads and VCs. Adds the dependencies of routes that
 * start or end at an endpoint to `covered`, and those of the others to `rest`. */
weft_status follow_all_routes(const struct checker *checker, dependencies *covered,
                              dependencies *rest, weft_error *error);

/** Adds the dependencies of the hops that leave a trace's states from `first` to before `end`. */
void add_trace_dependencies(const trace *routes, size_t first, size_t end, dependencies *graph);

/* These two decide an adaptive function whose dependencies have a cycle, which its packets may be
 * able to leave. Both walk all routes up to a fixed number of times, and so may find nothing. */

/** Tries the escape-channel condition. If it holds, sets the proof's `escape_ranks`, and narrows
 * its `dependencies` to those that lead into an escape. Every route must arrive. */
weft_status prove_by_escape(const struct checker *checker, weft_error *error);

/** Looks for hops that can all be filled with packets whose every way on is among them. If it finds
 * some, sets the verdict's cycle to one through them. */
weft_status find_trap(const struct checker *checker, weft_error *error);

#endif
