#include "analysis/overlays/kind.h"

weft_status find_endpoint(const weft_network *network, const char *name, uint32_t *vertex,
                          weft_error *error)
{
    TRY(weft_vertex_find(network, name, vertex, error));
    uint32_t endpoint = weft_vertex_endpoint(network, *vertex);
    if (endpoint == WEFT_NONE)
        return weft_fail(error, WEFT_INVALID, "%s is a switch" REMEDY "name a host or a node",
                         name);
    if (weft_endpoint_vertex(network, endpoint) == WEFT_NONE)
        return weft_fail(error, WEFT_INVALID, "%s has failed" REMEDY "name a working endpoint",
                         name);
    return WEFT_OK;
}

weft_status find_source(const struct subject *subject, uint32_t *source, weft_error *error)
{
    const char *name = option_text(subject->call, "source");
    if (name)
        return find_endpoint(subject->network, name, source, error);
    for (uint32_t e = 0; e < weft_network_counts(subject->network)->vertices; e++) {
        *source = weft_endpoint_vertex(subject->network, e);
        if (*source != WEFT_NONE)
            return WEFT_OK;
    }
    return weft_fail(error, WEFT_UNSUPPORTED, "the network has no endpoints");
}
