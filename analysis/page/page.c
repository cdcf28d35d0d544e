/* The order of a page's sections, and the frame round them. */
#include "analysis/page/page.h"

#include "analysis/commands/commands.h"
#include "analysis/page/assets.h"
#include "analysis/page/parts.h"
#include "analysis/page/reproduce.h"
#include "analysis/reports/sheet.h"

#include <stdlib.h>
#include <string.h>

static char *joined(const struct embedded_file *files, const char *first)
{
    GString *text = g_string_new(first);
    for (; files->name; files++)
        g_string_append(text, (const char *)files->text);
    return g_string_free(text, false);
}

static char *page_script(void)
{
    return joined(page_scripts, "\n'use strict';\n");
}

/* The policy lets the page load nothing, and run no script but its own, known by its hash. */
static void open_page(GString *html, const char *kind, const char *title)
{
    g_autofree char *script = page_script();
    g_autoptr(GChecksum) checksum = g_checksum_new(G_CHECKSUM_SHA256);
    guint8 digest[32];
    gsize size = sizeof digest;
    g_checksum_update(checksum, (const guchar *)script, -1);
    g_checksum_get_digest(checksum, digest, &size);
    g_autofree char *hash = g_base64_encode(digest, size);
    g_autofree char *style = joined(page_styles, "\n");
    g_string_append_printf(
        html,
        "<!DOCTYPE html>\n<html lang=\"en\">\n<head>\n<meta charset=\"utf-8\">\n"
        "<meta http-equiv=\"Content-Security-Policy\" content=\"default-src 'none'; "
        "script-src 'sha256-%s'; style-src 'unsafe-inline'; img-src data:; base-uri 'none'; "
        "form-action 'none'\">\n"
        "<meta name=\"viewport\" content=\"width=device-width, initial-scale=1\">\n",
        hash);
    html_elementf(html, "title", "%s · Weft", title);
    g_string_append_printf(html, "\n<style>%s</style>\n</head>\n<body>\n<header>", style);
    html_element(html, "p class=\"kind\"", kind);
    html_element(html, "h1", title);
}

static void close_page(GString *html)
{
    g_autofree char *script = page_script();
    g_string_append_printf(html,
                           "</main>\n<footer>Made by Weft %s. This file is complete in itself and "
                           "loads nothing.</footer>\n<script>%s</script>\n</body>\n</html>\n",
                           weft_version(), script);
}

static void open_section(GString *html, const char *id, const char *title)
{
    g_string_append_printf(html, "<section id=\"%s\">", id);
    html_element(html, "h2", title);
    g_string_append_c(html, '\n');
}

static void close_section(GString *html)
{
    g_string_append(html, "</section>\n");
}

static void append_counts(GString *html, const weft_network *network)
{
    const weft_counts *counts = weft_network_counts(network);
    g_string_append_printf(html,
                           "<p class=\"counts\"><span><b>%s</b> endpoint%s</span> <span><b>%s</b> "
                           "router%s</span> <span>radix <b>%u</b></span> <span><b>%s</b> channel%s"
                           "</span>",
                           grouped(counts->endpoints).text, plural(counts->endpoints),
                           grouped(counts->routers).text, plural(counts->routers), counts->radix,
                           grouped(counts->channels).text, plural(counts->channels));
    if (counts->failed_endpoints)
        g_string_append_printf(html, " <span><b>%s</b> failed endpoint%s</span>",
                               grouped(counts->failed_endpoints).text,
                               plural(counts->failed_endpoints));
    if (counts->failed_channels)
        g_string_append_printf(html, " <span><b>%s</b> failed channel%s</span>",
                               grouped(counts->failed_channels).text,
                               plural(counts->failed_channels));
    g_string_append(html, "</p>\n");
}

static void append_facts(GString *html, const char *facts)
{
    g_string_append(html, "<details><summary>Every figure, as text</summary>");
    html_element(html, "pre class=\"facts\"", facts);
    g_string_append(html, "</details>\n");
}

static void append_command(GString *html, const weft_request *call, const char *purpose,
                           const struct command *command, const char *ending)
{
    g_autofree char *line =
        reproduce_command(call, command, (const char *const *)call->arguments, ending);
    html_element(html, "p", purpose);
    html_element(html, "pre class=\"command\"", line);
    g_string_append_c(html, '\n');
}

static void append_repeatability(GString *html, const weft_request *call)
{
    html_element(html, "p class=\"note\"",
                 option_text(call, "time-limit")
                     ? "With --time-limit, how close the bounds come depends on the machine."
                     : "The same input gives the same figures on any number of threads.");
}

weft_status page_draw(const weft_request *call, const weft_network *network, char **svg,
                      weft_drawing **drawing, weft_error *error)
{
    weft_draw_options options = WEFT_DRAW_OPTIONS_INIT;
    options.context = &call->context;
    size_t size;
    FILE *stream = open_memstream(svg, &size);
    if (!stream)
        return weft_fail(error, WEFT_SYSTEM, "out of memory");
    weft_status status = weft_draw(network, &options, stream, drawing, error);
    if (fclose(stream) != 0 && status == WEFT_OK)
        return weft_fail(error, WEFT_SYSTEM, "out of memory");
    return status;
}

weft_status page_of_network(const weft_request *call, const page_network *subject, GString *html,
                            weft_error *error)
{
    open_page(html, "Network report", weft_network_name(subject->network));
    append_counts(html, subject->network);
    g_string_append(html, "<nav><a href=\"#figures\">Figures</a> <a href=\"#diagram\">Diagram</a> "
                          "<a href=\"#plots\">Plots</a> <a href=\"#gates\">Gates</a> "
                          "<a href=\"#reproduce\">Reproduce</a></nav></header>\n<main>\n");
    open_section(html, "figures", "Figures, and what backs them");
    append_figures(html, subject->result, subject->facts);
    append_facts(html, subject->facts);
    close_section(html);

    open_section(html, "diagram", "Diagram");
    TRY(append_diagram(html, call, subject, error));
    close_section(html);

    open_section(html, "plots", "Plots");
    TRY(append_plots(html, call, error));
    close_section(html);

    open_section(html, "gates", "Gates");
    append_gates(html, json_object_get(subject->result, "gates"));
    close_section(html);

    open_section(html, "reproduce", "Reproduce");
    append_command(html, call, "This page, and the files beside it:", &build_command, " -o out");
    append_command(html, call,
                   "The analysis alone, with the bisection's proof to recheck:", &analyze_command,
                   " --certificate certificate.json");
    html_element(html, "p", "The routing's proof again, from the files:");
    html_element(html, "pre class=\"command\"", "weft verify out/network.json out/routes.csv");
    append_repeatability(html, call);
    close_section(html);
    close_page(html);
    return WEFT_OK;
}

weft_status page_add_section(const weft_request *call, const page_network *subject, unsigned index,
                             GString *sections, weft_error *error)
{
    g_autofree char *id = g_strdup_printf("network-%u", index + 1);
    const json_t *gates = json_object_get(subject->result, "gates");
    open_section(sections, id, weft_network_name(subject->network));
    append_counts(sections, subject->network);
    if (*text_in(subject->result, "error"))
        html_element(sections, "p class=\"warning\"", text_in(subject->result, "error"));
    if (subject->svg)
        TRY(append_diagram(sections, call, subject, error));
    append_figures(sections, subject->result, subject->facts);
    append_facts(sections, subject->facts);
    if (json_is_object(gates)) {
        html_element(sections, "h3", "Gates");
        append_gates(sections, gates);
    }
    close_section(sections);
    return WEFT_OK;
}

weft_status page_of_comparison(const weft_request *call, const char *table, const char *sections,
                               GString *html, weft_error *error)
{
    const json_t *networks = json_object_get(call->json, "networks");
    g_autofree char *title = g_strdup_printf("%zu networks compared", json_array_size(networks));
    open_page(html, "Comparison", title);
    g_string_append(html, "<nav><a href=\"#table\">Table</a> <a href=\"#plots\">Plots</a> ");
    for (size_t i = 0; i < json_array_size(networks); i++) {
        g_autofree char *link = g_strdup_printf("a href=\"#network-%zu\"", i + 1);
        html_element(html, link, text_in(json_array_get(networks, i), "network"));
        g_string_append_c(html, ' ');
    }
    g_string_append(html, "<a href=\"#reproduce\">Reproduce</a></nav></header>\n<main>\n");
    open_section(html, "table", "Side by side");
    g_string_append(html, table);
    close_section(html);

    open_section(html, "plots", "Plots");
    TRY(append_plots(html, call, error));
    close_section(html);

    g_string_append(html, sections);
    open_section(html, "reproduce", "Reproduce");
    append_command(html, call, "This page:", &compare_command, " -o comparison.html");
    append_repeatability(html, call);
    close_section(html);
    close_page(html);
    return WEFT_OK;
}
