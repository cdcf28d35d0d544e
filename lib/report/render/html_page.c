/* What stands round a report in HTML: a whole page, or an element for someone else's. */
#include "report/render/html.h"
#include "report/render/render.h"

static GString *append_files(GString *text, const struct embedded_file *files)
{
    for (; files && files->name; files++)
        g_string_append(text, (const char *)files->text);
    return text;
}

/* A content security policy knows a script by its hash. */
static char *script_source(const char *script)
{
    g_autoptr(GChecksum) checksum = g_checksum_new(G_CHECKSUM_SHA256);
    guint8 digest[32];
    gsize size = sizeof digest;
    g_checksum_update(checksum, (const guchar *)script, -1);
    g_checksum_get_digest(checksum, digest, &size);
    g_autofree char *hash = g_base64_encode(digest, size);
    return g_strdup_printf("'sha256-%s'", hash);
}

char *html_page(const struct html_page *page)
{
    GString *html = g_string_new(NULL);
    g_autoptr(GString) script = append_files(g_string_new("\n'use strict';\n"), page->scripts);
    g_autofree char *source = page->scripts ? script_source(script->str) : g_strdup("'none'");
    g_autofree char *title = g_strconcat(page->title, " · Weft", NULL);
    g_string_append_printf(
        html,
        "<!DOCTYPE html>\n<html lang=\"en\">\n<head>\n<meta charset=\"utf-8\">\n"
        "<meta http-equiv=\"Content-Security-Policy\" content=\"default-src 'none'; "
        "script-src %s; style-src 'unsafe-inline'; img-src data:; base-uri 'none'; "
        "form-action 'none'\">\n"
        "<meta name=\"viewport\" content=\"width=device-width, initial-scale=1\">\n",
        source);
    html_element(html, "title", title);
    append_files(g_string_append(html, "\n<style>\n"), html_styles);
    append_files(html, page->styles);
    g_string_append(html, "</style>\n</head>\n<body class=\"weft-report\">\n<header>");
    html_element(html, "p class=\"kind\"", page->kind);
    html_element(html, "h1", page->title);
    if (page->links)
        g_string_append_printf(html, "<nav>%s</nav>", page->links);
    g_string_append_printf(html,
                           "</header>\n<main>\n%s</main>\n<footer>Made by Weft %s. This file is "
                           "complete in itself and loads nothing.</footer>\n",
                           page->body, weft_version());
    if (page->scripts)
        g_string_append_printf(html, "<script>%s</script>\n", script->str);
    return g_string_free(g_string_append(html, "</body>\n</html>\n"), false);
}

static GString *every_figure(const weft_report *report)
{
    GString *html = g_string_new(NULL);
    html_cards(html, report);
    html_other_figures(html, report);
    return html;
}

void render_html(const weft_report *report, FILE *stream)
{
    if (report->page) {
        fputs(report->page, stream);
        return;
    }
    g_autoptr(GString) body = every_figure(report);
    const char *network = weft_report_text(report, "network");
    g_autofree char *page =
        html_page(&(struct html_page){"Report", network ? network : "Results", body->str});
    fputs(page, stream);
}

void render_html_fragment(const weft_report *report, FILE *stream)
{
    g_autoptr(GString) body = every_figure(report);
    fprintf(stream, "<div class=\"weft-report\"><style>\n%s</style>\n%s</div>\n",
            (const char *)html_styles[0].text, body->str);
}
