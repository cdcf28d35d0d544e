/* Faults, for the rest of the library. */
#ifndef WEFT_NETWORK_FAULTS_H
#define WEFT_NETWORK_FAULTS_H

#include "network/builder.h"

static inline bool has_faults(const weft_network *network)
{
    return network->counts.failed_vertices || network->counts.failed_channels;
}

/** Fails the hosts and nodes that faults have left with no working link, and names them in a
 * warning. A host that one-way links join to switches also fails if it has lost every link in one
 * direction. Neither can cut off another, so a second call finds nothing. A source of networks with
 * faults calls this just before it freezes them. O(V + E). */
weft_status builder_fail_cut_off(network_builder *builder, weft_error *error);

/** As weft_network_fail(), but endpoints that are cut off stay, as pairs with no path. */
weft_status network_fail_keeping_endpoints(const weft_network *network,
                                           const weft_fault_options *options,
                                           weft_network **damaged, weft_error *error);

/** Copies a network as it was before any fault. O(V + E). */
weft_status network_without_faults(const weft_network *network, const weft_context *context,
                                   weft_network **intact, weft_error *error);

#endif
