/* What a network's routers would cost in silicon. */
#ifndef WEFT_HARDWARE_H
#define WEFT_HARDWARE_H

#include <stdio.h>
#include <weft/router.h>

/** The constants that fit the estimates to one library of cells. */
typedef struct weft_gate_model weft_gate_model;

typedef weft_router_options weft_hardware_options;
#define WEFT_HARDWARE_OPTIONS_INIT WEFT_ROUTER_OPTIONS_INIT

/** The designs of router that can be built. */
WEFT_API weft_info weft_hardware_router_info(size_t index);

/** The ports that endpoints can have. */
WEFT_API weft_info weft_port_info(size_t index);

/** The ways in which a router can copy multicast packets. */
WEFT_API weft_info weft_replication_info(size_t index);

/** One router's routing function, which has a copy at each input. */
typedef struct weft_routing_logic {
    /** "table" or "compiled": the form that `gates` and `delay_ns` are of. */
    const char *form;
    uint64_t rows;
    uint64_t gates;
    double delay_ns;
    /** The same router's circuits in each form. */
    uint64_t table_gates, compiled_gates;
    double table_delay_ns, compiled_delay_ns;
    /** Why there is no compiled form, as a phrase; NULL if there is one. */
    const char *not_compiled;
} weft_routing_logic;

typedef struct weft_gate_part {
    const char *name;
    uint64_t gates;
} weft_gate_part;

/** What Yosys made of one router. */
typedef struct weft_synthesis {
    uint64_t gates;
    double delay_ns;
    uint64_t flip_flops;
    /** For an FPGA: six-input look-up tables, beside the same flip-flops and no RAM. */
    uint64_t luts;
} weft_synthesis;

/** Routers with the same numbers of inputs and outputs, priced as one design. */
typedef struct weft_router_kind {
    uint32_t count;
    /** Working channels in and out, and one more of each for a node's own endpoint.
     * `ports` is the larger. */
    uint32_t ports, inputs, outputs;
    /** The mean for one router, with its share of the endpoints' ports and the links: the sum of
     * `parts`, which are named alike in every kind. */
    uint64_t gates;
    const weft_gate_part *parts;
    size_t part_count;
    /** Bits in one router's flit buffers. */
    uint64_t buffer_bits;
    /** The largest among these routers. */
    const weft_routing_logic *routing;
    /** `gates` without that share. */
    uint64_t router_gates;
    /** The critical path of the slowest. */
    double delay_ns;
    /** The router whose routing logic is nearest the mean. */
    uint32_t vertex;
    /** That router, after weft_synthesize_gates(); else NULL. */
    const weft_synthesis *measured;
} weft_router_kind;

/** Areas are in NAND2 equivalents, and delays those of the model's library. */
typedef struct weft_gates {
    /** Whether the design lies within the range that the model was fitted to. See `outside`. */
    bool calibrated;
    /** Physical VCs on a port, and the classes that they are shared among. */
    unsigned vcs, classes;
    /** The sum over the kinds of count times gates. */
    uint64_t network_gates;
    /** From the most ports to the fewest. */
    const weft_router_kind *const *kinds;
    size_t kind_count;
    /** The largest of any router. */
    const weft_routing_logic *routing;
    /** The design priced for multicast, and its share of `network_gates`; NULL and 0 without. */
    const char *replication;
    uint64_t multicast_gates;
    /** How the design leaves the calibrated range, in words; NULL if it does not. */
    const char *outside;
    /** The network's totals: of each part, of its routers' buffers, and its longest path. */
    const weft_gate_part *parts;
    size_t part_count;
    uint64_t buffer_bits;
    double delay_ns;
    /** `network_gates` with input-queued routers and neither multicast nor barrier units. */
    uint64_t plain_gates;
    /** The routers that were priced, and the multicast groups that they have room for. */
    const weft_router_spec *spec;
    size_t multicast_groups;
    /** In a cluster, the bits of the buffers that are SRAM, which `network_gates` leaves out. */
    uint64_t sram_bits;
} weft_gates;

/** Estimates what synthesis makes of weft_rtl_write()'s network, from a structural model. Fewer VCs
 * than classes, or multicast with a buffer shorter than a packet, is WEFT_INFEASIBLE. The result
 * borrows nothing. O(addresses * routers). */
WEFT_API weft_status weft_estimate_gates(const weft_table *table,
                                         const weft_hardware_options *options, weft_gates **gates,
                                         weft_error *error);

/** The same estimate, with one router of each kind also synthesised by Yosys: about a second for a
 * thousand gates. `liberty` is a Liberty file, or NULL for the model's own. WEFT_SYSTEM if Yosys or
 * the default library is missing. */
WEFT_API weft_status weft_synthesize_gates(const weft_table *table,
                                           const weft_hardware_options *options,
                                           const char *liberty, weft_gates **gates,
                                           weft_error *error);

/** If the spec's clock is above what weft_estimate_gates() says these routers reach, sets `ghz` to
 * a clock that they do not exceed. Otherwise, and for a design that it cannot price, NAN.
 * O(channels) unless the clock is slow enough for the routing logic to decide. */
WEFT_API weft_status weft_check_clock(const weft_table *table, const weft_hardware_options *options,
                                      double *ghz, weft_error *error);

WEFT_API void weft_gates_destroy(weft_gates *gates);

typedef struct weft_calibration_options {
    const weft_context *context;
    /** A Liberty file. NULL is the OSU 0.18 µm library, from Debian's qflow-tech-osu018. */
    const char *liberty;
    /** Fits to a few small routers, in seconds and not minutes, and so for a narrow range. */
    bool quick;
} weft_calibration_options;

#define WEFT_CALIBRATION_OPTIONS_INIT                                                              \
    {                                                                                              \
        .context = NULL                                                                            \
    }

/** Synthesises a fixed list of routers with Yosys, and fits a model to them by least squares of
 * the relative errors. Takes some minutes. WEFT_SYSTEM if Yosys is missing. */
WEFT_API weft_status weft_gate_model_fit(const weft_calibration_options *options,
                                         weft_gate_model **model, weft_error *error);

/** A router that a model was fitted to. */
typedef struct weft_gate_sample {
    unsigned ports, vcs, buffer_flits, flit_bits;
    uint64_t estimated_gates, measured_gates;
    double estimated_ns, measured_ns;
} weft_gate_sample;

/** NULL past the last. Only a model from weft_gate_model_fit() has any. */
WEFT_API const weft_gate_sample *weft_gate_model_sample(const weft_gate_model *model, size_t index);

/** Writes JSON, which later versions will read. NULL is the built-in model. */
WEFT_API weft_status weft_gate_model_write(const weft_gate_model *model, FILE *stream,
                                           weft_error *error);

WEFT_API weft_status weft_gate_model_read(const char *path, const weft_context *context,
                                          weft_gate_model **model, weft_error *error);

WEFT_API void weft_gate_model_destroy(weft_gate_model *model);

#endif
