/* A network as plain Verilog-2005, with a test bench. */
#ifndef WEFT_RTL_H
#define WEFT_RTL_H

#include <weft/collective.h>
#include <weft/hardware.h>
#include <weft/multicast.h>
#include <weft/output.h>

typedef struct weft_rtl_options {
    const weft_context *context;
    const weft_hardware_options *hardware;
    /** The one router to write, without the network around it; or WEFT_NONE. It gets a test bench
     * only with the default port and no protocol. */
    uint32_t only;
    /** Accepts a table that is not proven safe. */
    bool unsafe;
    /** A safe plan of the same table, or NULL. Its worm i gets the address that is i past the last
     * endpoint's, failed ones counted. Trees need cut-through, and a buffer that holds a packet. */
    const weft_multicast *multicast;
    /** Adds barrier units, which start with this plan's trees, a C header for their driver, and
     * test/weft_barrier_tb.v. WEFT_UNSUPPORTED if a tree passes through a router twice. */
    const weft_collective *barrier;
} weft_rtl_options;

#define WEFT_RTL_OPTIONS_INIT                                                                      \
    {                                                                                              \
        .only = WEFT_NONE                                                                          \
    }

/** Opens files in `folder`, which appear when `output` is committed. The top module is
 * `weft_network`, and test/weft_network_tb.v prints PASS or FAIL. WEFT_INFEASIBLE with an unsafe
 * table, or fewer VCs than classes. O(addresses * routers). */
WEFT_API weft_status weft_rtl_write(const weft_table *table, const weft_rtl_options *options,
                                    const char *folder, weft_output *output, weft_error *error);

/** The routers that weft_rtl_write() makes of these options. Fails as it does. O(channels). */
WEFT_API weft_status weft_rtl_get_spec(const weft_table *table, const weft_rtl_options *options,
                                       weft_router_spec *spec, weft_error *error);

#endif
