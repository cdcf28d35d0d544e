/* Link widths at which unlike networks use the same amount of wiring. */
#ifndef WEFT_BUDGET_H
#define WEFT_BUDGET_H

#include <weft/network.h>

typedef struct weft_budget_options {
    const weft_context *context;
    /** One of weft_budget_info(). NULL is "bisection". */
    const char *kind;
    /** Across the bisection, or out of any one board. 0 is what a square mesh of as many endpoints
     * has with default cables. */
    double gbps;
    /** The most endpoints on a board. 0 gives each router a board of its own. */
    size_t board_endpoints;
    /** If above 0, stands for the bandwidth of every cable, as in weft_simulator_options. */
    double link_gbps;
} weft_budget_options;

#define WEFT_BUDGET_OPTIONS_INIT                                                                   \
    {                                                                                              \
        .context = NULL                                                                            \
    }

typedef struct weft_budget {
    const char *kind;
    double gbps;
    /** The factor on every channel between two routers that spends the budget: the simulator's
     * `link_scale`. Links to hosts keep their width. */
    double link_scale;
    /** The least and the greatest bandwidth of those channels, once scaled. */
    double narrowest_gbps, widest_gbps;
    /** How many of them cross the cut, or leave the board that sets the scale. */
    uint32_t channels;
    /** The scaled network's bisection is proven to lie between this and `gbps`. Unless `exact`, the
     * scale is an estimate, and may be too small. Pins are counted exactly, on the boards found. */
    double lower_gbps;
    bool exact;
    /** For pins: the number of boards, and how routers were put on them. */
    uint32_t boards;
    weft_info grouping;
} weft_budget;

WEFT_API weft_info weft_budget_info(size_t index);

/** WEFT_UNSUPPORTED if no width of the links between routers meets the budget. Takes one
 * weft_bisect(), or a few where there are hosts; for pins, about O(E log V). */
WEFT_API weft_status weft_fit_budget(const weft_network *network,
                                     const weft_budget_options *options, weft_budget **budget,
                                     weft_error *error);

WEFT_API void weft_budget_destroy(weft_budget *budget);

#endif
