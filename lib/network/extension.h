/* Adding vertices and links to a network that exists, the base. */
#ifndef WEFT_NETWORK_EXTENSION_H
#define WEFT_NETWORK_EXTENSION_H

#include "network/builder.h"

/** Adds the base to a builder that has only cables. Its vertices, models and arrays keep their
 * numbers; its description and routes are left out. A link that names no port of one of its
 * vertices then takes the lowest that is free and has no name. O(V + E). */
weft_status extension_start(network_builder *builder, const weft_network *base, weft_error *error);

/** Refuses a link, just added, that ends at a failed vertex or that a fabric cannot have. */
weft_status extension_check_link(const network_builder *builder, const weft_network *base,
                                 const struct link_spec *link, weft_error *error);

/** Call before freezing. If the base is a fabric, gives the new vertices and the newly cabled ports
 * of hosts GUIDs that it does not use, and the LIDs after its highest. O(V log V + E log V). */
weft_status extension_finish(network_builder *builder, const weft_network *base, weft_error *error);

#endif
