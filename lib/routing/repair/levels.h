/* InfiniBand's lanes. A sender gives a packet a service level, which selects its lane on every
 * link, and keeps that level whatever the switches are told until it fetches a new path record. So
 * a table for a fabric is two things, ports and levels, and each can change without the other.
 *
 * In a table's *levelled* form, an entry has one port, names a VC only for the packets that start
 * at its switch, and has port 0 where there is no route but a sender has a level. Any mixture of
 * levelled tables with the same levels then has exactly the routes that the fabric can have. */
#ifndef WEFT_ROUTING_REPAIR_LEVELS_H
#define WEFT_ROUTING_REPAIR_LEVELS_H

#include "routing/table.h"

/** The level of the host on a port of a switch, or for port 0 that of the switch itself. */
unsigned sender_level(const weft_table *table, uint32_t vertex, unsigned in_port, uint32_t address);

/** Whether a checked table is for a fabric, and switches could hold it: the port depends only on
 * the address, and a packet keeps its lane. At most one walk of all routes. */
weft_status suits_switches(const weft_table *table, bool *suits, weft_error *error);

/** The levelled entry that has this port, or no route for 0, and the levels of `levels`. */
weft_status intern_levelled(weft_table *table, uint32_t vertex, uint32_t address, unsigned port,
                            const weft_table *levels, uint32_t *entry, weft_error *error);

/** The checked, levelled table with the ports of one and the levels of another.
 * O(addresses * channels). */
weft_status table_with_levels(const weft_table *ports, const weft_table *levels,
                              const weft_context *context, weft_table **table, weft_error *error);

/** The levelled forms of two tables. Both are NULL unless both suit switches, and one has several
 * lanes. */
weft_status level_both(const weft_table *from, const weft_table *to, const weft_context *context,
                       weft_table **levelled_from, weft_table **levelled_to, weft_error *error);

/** Whether `to` gives some sender, for which it has a route, another level than `from` does. */
bool levels_change(const weft_table *from, const weft_table *to);

/** Ports on which the senders can go from the levels of `from` to those of `to`, in any order and
 * at any time, with no cycle. They are those of `to` or else `from` if possible, and otherwise
 * routes that are acyclic on one lane. `before` and `after` have them with each of the levels. */
weft_status find_bridge(const weft_table *from, const weft_table *to, bool covers_rest,
                        const weft_context *context, weft_table **before, weft_table **after,
                        weft_error *error);

#endif
