/* The parts of a network's page. Each appends to `html`. */
#ifndef WEFT_ANALYSIS_PAGE_PARTS_H
#define WEFT_ANALYSIS_PAGE_PARTS_H

#include "analysis/page/html.h"
#include "analysis/page/page.h"

/** Cards with the headline figures of `result`. What backs each is taken from `facts`, the same
 * result as text_fact() wrote it, so that the page and the terminal use the same words. */
void append_figures(GString *html, const json_t *result, const char *facts);

/** The breakdown of what gates_to_json() wrote. */
void append_gates(GString *html, const json_t *gates);

/** The diagram with its controls, overlays and routes. */
weft_status append_diagram(GString *html, const weft_request *call, const page_network *subject,
                           weft_error *error);

/** Every plot that the command's result has data for, or a note on why they are missing. */
weft_status append_plots(GString *html, const weft_request *call, weft_error *error);

#endif
