/* Requests and replies over a table.
 *
 * They are the two legs of a journey that turns at a responder, so their graphs are joined as a
 * detour's are. Unlike a detour's, these graphs include hosts' channels, since a cycle may now pass
 * through a host. */
#ifndef WEFT_ROUTING_PROTOCOL_PROTOCOL_H
#define WEFT_ROUTING_PROTOCOL_PROTOCOL_H

#include "routing/protocol/messages.h"
#include "routing/table.h"

#include <weft/protocol.h>

/** The table without its protocol, if it has one. */
static inline const weft_table *table_without_protocol(const weft_table *table)
{
    return table->protocol ? table->base : table;
}

/** Chooses the replies' classes within a budget, unless that is 0, and gives the table's verdict,
 * which starts as a copy of its base's, the proof or the cycle. */
weft_status protocol_prove(const message_survey *survey, size_t budget, const weft_context *context,
                           weft_table *table, weft_error *error);

#endif
