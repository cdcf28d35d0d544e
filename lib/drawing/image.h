/* The images that Graphviz and gnuplot render. */
#ifndef WEFT_DRAWING_IMAGE_H
#define WEFT_DRAWING_IMAGE_H

#include "base/files/helper.h"

/** Gives `script` to a program, as helper_run() does, and writes the image that it prints, but for
 * a PDF's date. One that is not a whole file in `format`, "svg", "png" or "pdf", is WEFT_SYSTEM. */
weft_status render_image(const char *package, const char *const *command, const char *script,
                         const char *format, const weft_context *context, FILE *stream,
                         weft_error *error);

#endif
