/* What each kind of overlay is made from. */
#ifndef WEFT_ANALYSIS_OVERLAYS_KIND_H
#define WEFT_ANALYSIS_OVERLAYS_KIND_H

#include "analysis/overlays/overlays.h"

enum overlay_mark {
    MEMBER = 1,
    SOURCE,
};

/* What an overlay is computed from. `table` is NULL for one that needs no routing. */
struct overlay_input {
    const weft_request *call;
    const weft_network *network;
    const weft_table *table;
    const struct overlay_results *known;
};

struct overlay_kind {
    weft_info info;
    bool needs_routes;
    const char *options[6]; /* those of overlay_options that it reads */
    weft_status (*show)(const struct overlay_input *input, overlay *shown, weft_error *error);
};

extern const struct overlay_kind cut_overlay, load_overlay, route_overlay, multicast_overlay,
    barrier_overlay, cycle_overlay;

/** A working host or node. */
weft_status find_endpoint(const weft_network *network, const char *name, uint32_t *vertex,
                          weft_error *error);

/** --source, or else the first working endpoint. */
weft_status find_source(const struct overlay_input *input, uint32_t *source, weft_error *error);

#endif
