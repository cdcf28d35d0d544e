#include "report/render/render.h"

void render_html(const weft_report *report, FILE *stream)
{
    g_autoptr(GPtrArray) blocks = layout_report(report);
    for (guint i = 0; i < blocks->len; i++) {
        const struct block *block = blocks->pdata[i];
        g_autofree char *line =
            g_markup_printf_escaped("<p>%s %s</p>\n", block->label, block->text);
        fputs(line, stream);
    }
}
