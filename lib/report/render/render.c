#include "report/render/render.h"

#include "base/c_locale.h"
#include "base/error.h"
#include "base/lookup.h"

#include <string.h>

static const struct {
    weft_info info;
    const char *extension;
    void (*render)(const weft_report *report, FILE *stream);
} renderers[] = {
    {{"text", "Aligned lines and tables"}, ".txt", render_text},
    {{"json", "One object, with every figure in full"}, ".json", render_json},
    {{"csv", "Plain numbers, for a spreadsheet"}, ".csv", render_csv},
    {{"markdown", "Lists and tables"}, ".md", render_markdown},
    {{"html", "One page"}, ".html", render_html},
    {{"html-fragment", "One element without scripts, for a notebook or another page"},
     "",
     render_html_fragment},
};

weft_info weft_report_format_info(size_t index)
{
    return index < G_N_ELEMENTS(renderers) ? renderers[index].info : (weft_info){0};
}

const char *report_format_for_path(const char *path)
{
    const char *extension = path ? strrchr(path, '.') : NULL;
    for (size_t i = 0; extension && i < G_N_ELEMENTS(renderers); i++) {
        if (!g_ascii_strcasecmp(extension, renderers[i].extension) ||
            !g_ascii_strcasecmp(extension + 1, renderers[i].info.name))
            return renderers[i].info.name;
    }
    return NULL;
}

weft_status weft_report_write(const weft_report *report, const char *format, FILE *stream,
                              weft_error *error)
{
    size_t index = 0;
    if (format)
        TRY(info_find(weft_report_format_info, "format", format, &index, error));
    USE_C_LOCALE;
    if (report)
        renderers[index].render(report, stream);
    return ferror(stream) ? weft_fail(error, WEFT_SYSTEM, "cannot write the report") : WEFT_OK;
}
