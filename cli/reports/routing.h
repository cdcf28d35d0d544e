/* A table's verdict, for `route`, `verify`, `compare` and `build`. */
#ifndef WEFT_CLI_REPORTS_ROUTING_H
#define WEFT_CLI_REPORTS_ROUTING_H

#include "command.h"

/** `distances` may be NULL, which leaves out the figures that compare the routes with them. */
void routing_fill_json(json_t *object, const weft_network *network, const weft_table *table,
                       const weft_distances *distances);
void routing_append_text(GString *text, const weft_network *network, const weft_table *table,
                         const weft_distances *distances);

/** What more VC classes would carry. The text is empty where there is nothing to say. */
void vc_advice_fill_json(json_t *object, const weft_table *table);
void vc_advice_append_text(GString *text, const weft_table *table);

/** Both, in the command's result. */
void report_vc_advice(struct invocation *call, const weft_table *table);

/** The conditions of a proof, which end with NULL. Any text that says "proven" gives them. */
json_t *json_conditions(const char *const *conditions);
void text_conditions(GString *text, const char *const *conditions);

/** A hop as {from, from_port, to, to_port, vc}. */
json_t *json_hop(const weft_network *network, weft_hop hop);

/** Packets that wait for one another: hops, each with its packet's source and destination. */
json_t *json_cycle(const weft_network *network, const weft_wait *waits, size_t length);
void text_cycle(GString *text, const weft_network *network, const weft_wait *waits, size_t length);

#endif
