/* One renderer for each form of a report. render.c lists them. */
#ifndef WEFT_REPORT_RENDER_RENDER_H
#define WEFT_REPORT_RENDER_RENDER_H

#include "report/layout.h"

void render_text(const weft_report *report, FILE *stream);
void render_json(const weft_report *report, FILE *stream);
void render_csv(const weft_report *report, FILE *stream);
void render_markdown(const weft_report *report, FILE *stream);
void render_html(const weft_report *report, FILE *stream);
void render_html_fragment(const weft_report *report, FILE *stream);

/** The name of the form for files with the extension of `path`, or NULL. */
const char *report_format_for_path(const char *path);

#endif
