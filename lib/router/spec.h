/* Filling in a router spec, once, for whatever is built from it. */
#ifndef WEFT_ROUTER_SPEC_H
#define WEFT_ROUTER_SPEC_H

#include "network/network.h"
#include "router/designs.h"

enum {
    MAX_FLITS = 1 << 20, /* in a buffer, a queue or a packet */
};

/** The multicast packets that routers must copy. */
enum copying {
    COPY_NOTHING,
    COPY_TREES,     /* under cut-through */
    COPY_ANY_WORMS, /* path worms, or trees under wormhole switching */
};

/** What the routing and the multicast plan ask of the routers. */
struct router_needs {
    unsigned classes;
    bool escapes; /* the table is proven by escape channels */
    enum copying copying;
    const char *switching;   /* that a proof assumes; else NULL */
    const char *replication; /* if the way of copying is not the design's to choose */
};

/** Checks the options, and fills in the rest from the network's technology. Fewer VCs than classes
 * are for the caller to refuse, since it knows whose classes they are. O(channels). */
weft_status router_spec_fill(const weft_network *network, const weft_router_options *options,
                             const struct router_needs *needs, weft_router_spec *spec,
                             weft_error *error);

bool spec_is_cut_through(const weft_router_spec *spec);

/** WEFT_INFEASIBLE if the routers have fewer VCs than the routing, or a multicast plan, has
 * classes. */
weft_status check_vc_classes(unsigned unicast_classes, const weft_router_spec *spec,
                             weft_error *error);

/** The first option that asks for more than the separable allocator at the links' speed, or NULL.
 */
const char *allocation_asked(const weft_router_options *options);

#endif
