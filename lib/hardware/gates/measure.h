/* Synthesis of the Verilog that weft_rtl_write() gives. */
#ifndef WEFT_HARDWARE_GATES_MEASURE_H
#define WEFT_HARDWARE_GATES_MEASURE_H

#include "hardware/gates/synthesis.h"

#include <weft/rtl.h>

/** Measures one router, or for WEFT_NONE the flattened network. Fills in the job's folder and top.
 */
weft_status measure_hardware(synthesiser *tool, const weft_table *table,
                             const weft_hardware_options *options, uint32_t router,
                             struct synthesis_job job, struct synthesis *result, weft_error *error);

#endif
