#include "routing/plain_ports.h"

#include "routing/dense/dense.h"

void routing_plain_ports(const routing_function *function, struct port_query *queries, size_t count)
{
    const dense_table *table = function_as_dense(function);
    if (!table) {
        for (size_t i = 0; i < count; i++)
            queries[i].port = 0;
        return;
    }
    const dense_table own = *table; /* which no store in the loop can change */
    for (struct port_query *query = queries; query < queries + count; query++) {
        uint32_t slot = own.slot_of[query->vertex], entry = dense_entry(&own, query->address, slot);
        query->port = entry <= own.slots[slot].ports ? entry : 0;
    }
}
