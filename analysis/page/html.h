/* Pieces of HTML. Whatever is not Weft's own markup goes through these, so that it stays text. */
#ifndef WEFT_ANALYSIS_PAGE_HTML_H
#define WEFT_ANALYSIS_PAGE_HTML_H

#include "analysis/request/request.h"

/** Appends text that is safe between tags and in a quoted attribute. NULL appends nothing. */
void html_text(GString *html, const char *plain);

/** Appends an element that holds text. `tag` may have attributes, as in "p class=note". */
void html_element(GString *html, const char *tag, const char *plain);

void html_elementf(GString *html, const char *tag, const char *format, ...) G_GNUC_PRINTF(3, 4);

/** A data block for the script: `bytes` in base 64, in which nothing can end the element. */
void html_data(GString *html, const char *class_name, GBytes *bytes);

/** `data` as a zlib stream, or NULL if memory runs out. */
GBytes *deflated(const void *data, size_t size);

struct digits {
    char text[48];
};

/** A number rounded to a whole one, with commas between its thousands. */
struct digits grouped(double value);

/** The number under a key, or NAN. */
double figure_in(const json_t *object, const char *key);

/** The string under a key, or "". */
const char *text_in(const json_t *object, const char *key);

#endif
