/* How a network was drawn, as JSON and text. */
#ifndef WEFT_ANALYSIS_REPORTS_DRAWING_H
#define WEFT_ANALYSIS_REPORTS_DRAWING_H

#include "analysis/request/request.h"

/** Adds `layout`, `folded`, `omitted` and `notes` to `object`. */
void drawing_to_json(const weft_drawing *drawing, json_t *object);

void drawing_to_text(const weft_drawing *drawing, const char *path, GString *text);

#endif
