#include "analysis/reports/drawing.h"

#define FIGURE_GROUP "drawing"

void report_drawing(weft_report *section, const weft_drawing *drawing)
{
    REPORT_TEXT(section, drawing->layout, "layout", "Layout", "How the diagram is arranged");
    REPORT_NUMBER(section, drawing->folded, "folded", NULL,
                  "Vertices that are drawn inside another's shape");
    REPORT_NUMBER(section, drawing->omitted, "omitted", NULL, "Vertices that are not drawn");
    weft_report *notes =
        REPORT_LIST(section, "notes", "", "What the diagram's caption says of those",
                    .detail = true, .unrolled = true);
    for (const char *const *note = drawing->notes; *note; note++)
        report_text(notes, NULL, *note);
}
