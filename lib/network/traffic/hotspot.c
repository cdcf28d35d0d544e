/* hotspot[:ENDPOINT[:FRACTION]]: every endpoint sends a fraction to one, and spreads the rest. */
#include "base/error.h"
#include "network/traffic/traffic.h"

#include "base/values/quantity.h"
#include <string.h>

#define DEFAULT_FRACTION 0.1
#define FORM "write hotspot:ENDPOINT:FRACTION, as in hotspot:0:0.25"

/** With no name, the first endpoint that works. */
static weft_status find_hot_spot(const weft_network *network, const char *name, uint32_t *hot,
                                 weft_error *error)
{
    if (!*name) {
        const struct address *address = network->addresses;
        while (address->failed)
            address++;
        *hot = address->vertex;
        return WEFT_OK;
    }
    if (weft_vertex_find(network, name, hot, error) != WEFT_OK) {
        error_add_detail(error, FORM);
        return WEFT_INVALID;
    }
    if (!is_endpoint(network, *hot))
        return weft_fail(error, WEFT_INVALID,
                         "the hot spot '%s' is not a working endpoint" REMEDY
                         "name a host or a node",
                         weft_vertex_name(network, *hot));
    return WEFT_OK;
}

weft_status fill_hotspot(weft_traffic *traffic, const char *parameters, weft_error *error)
{
    const weft_network *network = traffic->network;
    g_autofree char *name = g_strdup(parameters);
    char *colon = strrchr(name, ':');
    double fraction = DEFAULT_FRACTION;
    uint32_t hot;
    /* A name may have a colon of its own. */
    if (colon && weft_vertex_find(network, name, &hot, NULL) != WEFT_OK) {
        *colon = '\0';
        fraction = quantity_value(colon + 1, DIMENSION_SHARE);
        if (!(fraction >= 1e-30 && fraction <= 1))
            return weft_fail(error, WEFT_INVALID,
                             "a hot spot's fraction is above 0 and at most 1, not '%s'; " FORM,
                             colon + 1);
    }
    TRY(find_hot_spot(network, name, &hot, error));
    traffic->has_hotspot = true;
    traffic->spread = 1 - fraction;
    for (uint32_t v = 0; v < network->vertex_count; v++) {
        if (is_endpoint(network, v) &&
            !vector_push(&traffic->demands, (struct demand){v, hot, fraction}))
            return weft_out_of_memory(error);
    }
    return WEFT_OK;
}
