/* Pieces of HTML, each appended to `html`. Whatever is not Weft's own markup goes through these, so
 * that it stays text. */
#ifndef WEFT_REPORT_RENDER_HTML_H
#define WEFT_REPORT_RENDER_HTML_H

#include "base/embedded.h"
#include "report/report.h"

/** An element that holds text. `tag` may have attributes, as in "p class=note". */
void html_element(GString *html, const char *tag, const char *plain);

/** A card for each headline figure, with its standing and its evidence. */
void html_cards(GString *html, const weft_report *report);

/** Whatever people get of a report and html_cards() leaves out. */
void html_other_figures(GString *html, const weft_report *report);

struct html_page {
    const char *kind, *title; /* plain text */
    const char *body;
    const char *links;                            /* to its sections; optional */
    const struct embedded_file *styles, *scripts; /* optional */
};

/** A whole page, which loads nothing and runs no script but its own. The caller frees it. */
char *html_page(const struct html_page *page);

/** report.css, whose rules reach only into `.weft-report`, and then page.css. */
extern const struct embedded_file html_styles[];

#endif
