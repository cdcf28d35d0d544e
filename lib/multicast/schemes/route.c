#include "multicast/schemes/route.h"

#include "base/error.h"

weft_status route_between(const weft_table *table, uint32_t from, uint32_t to, hop_list *route,
                          weft_error *error)
{
    const struct vertex *vertices = table->network->vertices;
    route->count = 0;
    size_t count = 0;
    do {
        if (!vector_reserve(route, count))
            return weft_out_of_memory(error);
        if (weft_table_path(table, vertices[from].endpoint, vertices[to].endpoint, route->items,
                            route->capacity, &count, NULL) != WEFT_OK)
            return WEFT_OK;
    } while (count > route->capacity);
    route->count = count;
    return WEFT_OK;
}
