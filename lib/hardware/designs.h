/* The circuits of those designs of router that can be built. */
#ifndef WEFT_HARDWARE_DESIGNS_H
#define WEFT_HARDWARE_DESIGNS_H

#include <weft/hardware.h>

struct circuit;

struct hardware_design {
    const char *module;                     /* in rtl/ */
    const char *const *files;               /* that module's and those it needs, up to a NULL */
    const struct design_formulas *formulas; /* see router.h */
    /* Whether the network and the options suit it. May be NULL. */
    weft_status (*check)(const struct circuit *circuit, weft_error *error);
};

extern const struct hardware_design input_queued_hardware, crosspoint_hardware, shuffle_hardware;

/** Sets the circuit's design, by its spec. */
weft_status choose_hardware_design(struct circuit *circuit, weft_error *error);

size_t shuffle_inputs(const struct circuit *circuit);

weft_status check_design_takes_barrier(const struct circuit *circuit, weft_error *error);

#endif
