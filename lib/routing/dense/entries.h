/* Moving entries between two tables for one network, which number their rules differently. */
#ifndef WEFT_ROUTING_DENSE_ENTRIES_H
#define WEFT_ROUTING_DENSE_ENTRIES_H

#include "routing/dense/dense.h"

/** A copy with no verdict. O(addresses * routers). */
weft_status table_copy(const weft_table *table, const weft_context *context, weft_table **copy,
                       weft_error *error);

/** Gives `address` the entries that `source`, which may be the same table, has for `original`. */
weft_status table_copy_address(weft_table *table, uint32_t address, const weft_table *source,
                               uint32_t original, weft_error *error);

/** The same for one vertex that has rules. */
weft_status table_copy_entry(weft_table *table, uint32_t address, const weft_table *source,
                             uint32_t original, uint32_t vertex, weft_error *error);

bool table_entries_differ(const weft_table *a, const weft_table *b, uint32_t address,
                          uint32_t vertex);

/** How many working vertices' entries for an address differ. `b` has all of `a`'s slots. */
uint32_t table_changes_for(const weft_table *a, const weft_table *b, uint32_t address);

/** Makes an entry offer, for each input, the choices of `other`'s entry as well as its own. */
weft_status table_merge_entry(weft_table *table, const weft_table *other, uint32_t address,
                              uint32_t vertex, weft_error *error);

/** Takes dead ports out of an entry, for each input that has a working alternative. */
weft_status table_prune_entry(weft_table *table, uint32_t address, uint32_t vertex,
                              weft_error *error);

#endif
