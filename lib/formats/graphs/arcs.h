/* What matrices and adjacency lists share. They list arcs, and a two-way link is an arc each way.
 */
#ifndef WEFT_FORMATS_ARCS_H
#define WEFT_FORMATS_ARCS_H

#include "formats/graphs/edges.h"

weft_status arcs_add(listing *list, uint32_t from, uint32_t to, const char *place,
                     weft_error *error);

/** Reads an entry of a matrix, and warns of the first that is neither 0 nor 1. */
weft_status arcs_read_entry(listing *list, struct span entry, bool *is_arc, weft_error *error);

/** Keeps one of the arcs from a vertex to another. O(E log E). */
void arcs_drop_repeats(listing *list);

/** Makes each two opposite arcs, and each loop, a two-way link. Returns the first arc in the file
 * that is left one-way, or NULL. O(E log E). */
const struct listed_link *arcs_join(listing *list);

void arcs_warn_of_one_way(const listing *list, const struct listed_link *lone);

/** Joins the arcs, with a warning if any is left one-way, and makes the network. */
weft_status arcs_make_network(listing *list, weft_network **network, weft_error *error);

/** Reads the file as METIS does: counts, then the neighbours of each vertex in
 * turn, with every link at both ends. The vertices are numbered from `first`. */
weft_status metis_read_lists(listing *list, uint32_t first, weft_error *error);

enum lists_fit {
    LISTS_DO_NOT_FIT,
    LISTS_FIT,
    LISTS_OR_EDGES_FIT, /* every line has two numbers, so this is an edge list too */
};

/** Whether metis_read_lists() accepts the file. */
enum lists_fit metis_lists_fit(const text_file *file, uint32_t first);

#endif
