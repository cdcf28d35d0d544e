/* Results as overlays on a diagram. */
#ifndef WEFT_ANALYSIS_OVERLAYS_OVERLAYS_H
#define WEFT_ANALYSIS_OVERLAYS_OVERLAYS_H

#include "analysis/request/request.h"
#include "routing/loads.h"

/** Plain values for weft_draw(). Start it as {0}. */
typedef struct overlay {
    const char *name;
    uint8_t *marks;
    double *values;
    char *vertex_legend[WEFT_DRAW_MARKS + 1];
    char *channel_legend;
    bool graded;
} overlay;

extern const struct option overlay_options[]; /* --show, --source, --to, --group, --scheme */

/** Results that the caller has already. An overlay computes what it needs and finds NULL here. */
struct overlay_results {
    const weft_bisection *cut;
    const weft_table *table;
    const weft_loads *loads;
};

/** The table's loads under --traffic. It leaves `loads` alone if no endpoint has another to send
 * to. */
weft_status overlay_measure_loads(const weft_request *call, const weft_network *network,
                                  const weft_table *table, weft_loads **loads, weft_error *error);

/** Computes one of the overlays that --show can name. `call` need not take overlay_options. */
weft_status overlay_named(const weft_request *call, const weft_network *network, const char *name,
                          const struct overlay_results *known, overlay *shown, weft_error *error);

/** Computes what --show names, if anything, and points `options` at it. */
weft_status overlay_compute(const weft_request *call, const weft_network *network, overlay *shown,
                            weft_draw_options *options, weft_error *error);

void overlay_clear(overlay *shown);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(overlay, overlay_clear)

#endif
