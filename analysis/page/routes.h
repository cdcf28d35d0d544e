/* A network and its routing table, packed for network.js and routes.js to read. */
#ifndef WEFT_ANALYSIS_PAGE_ROUTES_H
#define WEFT_ANALYSIS_PAGE_ROUTES_H

#include "analysis/request/request.h"
#include "routing/loads.h"

/** Gives a zlib stream, or NULL if the network is too large for a page. `loads` may be NULL. */
weft_status network_pack(const weft_network *network, const weft_drawing *drawing,
                         const weft_loads *loads, GBytes **packed, weft_error *error);

typedef struct packed_routes {
    /** A zlib stream; NULL if too few destinations would fit. */
    GBytes *bytes;
    /** It has the routes from every endpoint to those whose number is a multiple of this. */
    uint32_t step;
    uint32_t endpoints, destinations;
} packed_routes;

/** Packs as many destinations as fit in 4 MB. One pass over the table, and one more each time that
 * the result turns out too large. */
weft_status routes_pack(const weft_network *network, const weft_table *table, packed_routes *packed,
                        weft_error *error);

/** `data` as a zlib stream, or NULL if memory runs out. */
GBytes *deflated(const void *data, size_t size);

#endif
