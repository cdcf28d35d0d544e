#ifndef WEFT_ANALYSIS_PAGE_DIAGRAM_H
#define WEFT_ANALYSIS_PAGE_DIAGRAM_H

#include "analysis/page/page.h"

/** Appends the diagram with its controls, overlays and routes. */
weft_status append_diagram(GString *html, const weft_request *call,
                           const struct page_subject *subject, weft_error *error);

#endif
