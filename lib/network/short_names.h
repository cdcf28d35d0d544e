/* Vertices' names without what firmware and drivers add to them. */
#ifndef WEFT_NETWORK_SHORT_NAMES_H
#define WEFT_NETWORK_SHORT_NAMES_H

#include "network/network.h"

/** "leaf1" for "MF0;leaf1:MQM8700/U1", and "node01" for "node01.example.org mlx5_0". Letter case
 * does not count in it. `plain`, which may be NULL, tells that there was nothing to take off. The
 * caller frees it. */
char *vertex_short_name(const weft_network *network, uint32_t vertex, bool *plain);

/** As weft_vertex_find(), and failing that the one vertex with this name or short name in any
 * letter case. The error lists those that share the name, or else the nearest. O(V), so it is for
 * names that people type and not for the rows of a file. */
weft_status vertex_find_typed(const weft_network *network, const char *name, uint32_t *vertex,
                              weft_error *error);

/** Sets the flags, which are by vertex, of all the adapters of the server with this short name.
 * Sets none, and returns false, unless their names agree in the host and domain and all differ in
 * the adapter: several servers may call themselves "localhost". O(V). */
bool flag_adapters(const weft_network *network, const char *name, bool *flags);

#endif
