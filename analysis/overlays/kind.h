/* What each kind of overlay is made from. */
#ifndef WEFT_ANALYSIS_OVERLAYS_KIND_H
#define WEFT_ANALYSIS_OVERLAYS_KIND_H

#include "analysis/overlays/overlays.h"

enum mark {
    MEMBER = 1,
    SOURCE,
};

/* What an overlay is computed from. `table` is NULL for one that needs no routing. */
struct subject {
    const weft_request *call;
    const weft_network *network;
    const weft_table *table;
    const struct overlay_results *known;
};

struct overlay_kind {
    weft_info info;
    const char *options[10]; /* those that it reads */
    weft_status (*show)(const struct subject *subject, overlay *shown, weft_error *error);
};

#define ROUTING "engine", "route", "tables", "vcs"

extern const struct overlay_kind cut_overlay, load_overlay, route_overlay, multicast_overlay,
    barrier_overlay, cycle_overlay;

/** A working host or node. */
weft_status find_endpoint(const weft_network *network, const char *name, uint32_t *vertex,
                          weft_error *error);

/** --source, or else the first working endpoint. */
weft_status find_source(const struct subject *subject, uint32_t *source, weft_error *error);

#endif
