/* A network's parts, with their price and power. */
#ifndef WEFT_COST_H
#define WEFT_COST_H

#include <weft/router.h>

/** Prices and powers for the parts that a network gives none for. */
typedef struct weft_catalogue weft_catalogue;

/** The built-in catalogue as CSV, for a user to edit. Its figures are examples, not quotations. */
WEFT_API const char *weft_example_catalogue(void);

/** Reads a file in the form of weft_example_catalogue(). */
WEFT_API weft_status weft_catalogue_open(const char *path, const weft_context *context,
                                         weft_catalogue **catalogue, weft_error *error);

WEFT_API void weft_catalogue_destroy(weft_catalogue *catalogue);

typedef struct weft_cost_options {
    const weft_context *context;
    /** NULL for the built-in examples, which a chip does not use. */
    const weft_catalogue *catalogue;
    /** The routers of a chip; NULL for the defaults. */
    const weft_router_options *routers;
} weft_cost_options;

#define WEFT_COST_OPTIONS_INIT                                                                     \
    {                                                                                              \
        .context = NULL                                                                            \
    }

typedef enum weft_cost_source {
    WEFT_COST_UNKNOWN, /**< Nothing gives the figure, which is then NAN. */
    WEFT_COST_DESCRIPTION,
    WEFT_COST_CATALOGUE,
    WEFT_COST_EXAMPLE, /**< A row of the catalogue that is marked as one, or a chip's process. */
} weft_cost_source;

/** Parts that are alike. It borrows its strings from the network. */
typedef struct weft_cost_item {
    /** "switch", "node", "host" or "cable". */
    const char *kind;
    /** Of the vertices' array or of the cable; NULL if there is none. */
    const char *name;
    uint32_t count;
    /** A vertex's radix if it has one, else its highest port; 0 for a cable. */
    uint32_t ports;
    /** Of a vertex's fastest link. */
    double gbps;
    /** Of a cable; NULL and NAN where not given. */
    const char *medium;
    double length_m;
    /** Of one part. */
    double price, watts;
    weft_cost_source price_source, watts_source;
} weft_cost_item;

typedef struct weft_cost_total {
    /** The sum of the known figures, and how much of it comes from examples. The total is NAN for
     * the price of a chip of which no part has one. */
    double total, from_examples;
    /** Routers and cables that have no figure. A host without one is not part of the network's
     * cost, and is not counted here. */
    uint32_t unknown;
} weft_cost_total;

/** The routers and wires of a chip, in an example process, at full load. */
typedef struct weft_chip_cost {
    /** As weft_estimate_gates() counts them with one VC class, less the routing logic. */
    uint64_t gates;
    double clock_ghz;
    /** Of a wire without a stated bandwidth. */
    double unstated_gbps;
    /** Wires can run above the routers and the endpoints, so the two need not add up on the die. */
    double router_mm2, wire_mm2;
} weft_chip_cost;

/** What was built, failed parts included. A two-way link is one cable, and so is a one-way link. */
typedef struct weft_cost {
    const weft_cost_total *price, *watts;
    uint32_t switches, cables;
    size_t item_count;
    const weft_cost_item *const *items;
    /** NULL unless the network is a chip. */
    const weft_chip_cost *chip;
} weft_cost;

/** Takes each figure from the network or else from the first row of the catalogue that fits. On a
 * chip, the power of the rest is estimated from gates and wire lengths.
 * O(V log V + E + items * rows). */
WEFT_API weft_status weft_estimate_cost(const weft_network *network,
                                        const weft_cost_options *options, weft_cost **cost,
                                        weft_error *error);

WEFT_API void weft_cost_destroy(weft_cost *cost);

#endif
