/* Measuring Verilog with Yosys. */
#ifndef WEFT_HARDWARE_GATES_SYNTHESIS_H
#define WEFT_HARDWARE_GATES_SYNTHESIS_H

#include <glib.h>
#include <weft/base.h>

#define DEFAULT_LIBERTY "/usr/share/qflow/tech/osu018/osu018_stdcells.lib"

/** A library of cells, and a temporary folder to run Yosys in. */
typedef struct synthesiser synthesiser;

/** `liberty` is a Liberty file, or NULL for the OSU 0.18 µm one. A missing Yosys or OSU library is
 * WEFT_SYSTEM, and the message names its Debian package. Takes about half a second. */
weft_status synthesiser_create(const char *liberty, const weft_context *context, synthesiser **made,
                               weft_error *error);

/** Removes the temporary folder with all that is in it. */
void synthesiser_destroy(synthesiser *tool);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(synthesiser, synthesiser_destroy)

/** A path in the temporary folder that nothing has yet, for a design's files. Free it. */
char *synthesiser_new_path(synthesiser *tool);

/** The area of the library's plain flip-flop, over that of its NAND2. */
double synthesiser_flip_flop_gates(const synthesiser *tool);

struct synthesis_job {
    const char *folder; /* every *.v directly in it is read */
    const char *top;
    /* A miswired design shrinks to almost nothing, so fewer flip-flops than these is an error. */
    uint64_t buffer_bits;
    bool fpga;
    /* What is reported as progress meanwhile. NULL is "synthesis". */
    const char *stage;
    double fraction;
};

struct synthesis {
    double gates; /* area over that of the library's smallest NAND2 */
    double delay_ns;
    uint64_t flip_flops;
    uint64_t luts; /* of six inputs, beside the same flip-flops; 0 without `fpga` */
};

/** Flattens the design and maps it for area. Roughly a second for a thousand gates. */
weft_status synthesise(synthesiser *tool, const struct synthesis_job *job, struct synthesis *result,
                       weft_error *error);

#endif
