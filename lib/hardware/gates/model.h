/* The constants that fit the structural formulas to a library of cells. */
#ifndef WEFT_HARDWARE_GATES_MODEL_H
#define WEFT_HARDWARE_GATES_MODEL_H

#include <glib.h>
#include <weft/hardware.h>

/** What synthesis makes of a formula's logic: a factor for each sort, since each shares and
 * buffers its gates differently. Flip-flops are counted apart. */
enum area_term {
    STORAGE_LOGIC,
    DATAPATH_LOGIC,
    CONTROL_LOGIC,
    AREA_TERMS,
};

/** The critical path is a sum of these, in nanoseconds each: see router_delay_terms(). */
enum delay_term {
    FIXED_DELAY,
    PORT_DELAY,
    VC_DELAY,
    BUFFER_DELAY,
    DELAY_TERMS,
};

enum fitted_range {
    PORT_RANGE,
    VC_RANGE,
    BUFFER_RANGE,
    FLIT_RANGE,
    FITTED_RANGES,
};

struct weft_gate_model {
    char *liberty; /* the library's file; NULL is the default one */
    double flip_flop_gates;
    double area[AREA_TERMS];
    double delay_ns[DELAY_TERMS];
    /* The extremes among the designs that it was fitted to. */
    double least[FITTED_RANGES], most[FITTED_RANGES];
    /* Those designs, if it has just been fitted. */
    weft_gate_sample *samples;
    size_t sample_count;
};

/** `model`, or for NULL the one for the default library. */
const weft_gate_model *model_or_default(const weft_gate_model *model);

#endif
