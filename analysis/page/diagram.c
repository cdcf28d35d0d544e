/* The diagram's markup, and the data that diagram.js brings it to life with. */
#include "analysis/commands/commands.h"
#include "analysis/page/page.h"
#include "analysis/page/reproduce.h"
#include "analysis/page/routes.h"
#include "report/numbers.h"
#include "report/render/html.h"

#include <math.h>
#include <string.h>

/* A data block for the script, in base 64, in which nothing can end the element. */
static void append_data(GString *html, const char *class_name, GBytes *bytes)
{
    g_autofree char *text = g_base64_encode(g_bytes_get_data(bytes, NULL), g_bytes_get_size(bytes));
    g_string_append_printf(html, "<script type=\"text/plain\" class=\"%s\">%s</script>\n",
                           class_name, text);
}

json_t *page_string(const char *text)
{
    g_autofree char *valid = g_utf8_make_valid(text, -1);
    return json_string(valid);
}

static json_t *real_list(const double *values, uint32_t count)
{
    json_t *list = json_array();
    for (uint32_t i = 0; i < count; i++)
        json_array_append_new(list, json_real(values[i]));
    return list;
}

/* Sets the highest value of the channels of each line, and of those inside each shape. */
static void set_values(json_t *view, const struct page_subject *subject, const overlay *shown)
{
    const weft_drawing *drawing = subject->drawing;
    g_autofree double *lines = g_new0(double, drawing->lines + 1);
    g_autofree double *inner = g_new0(double, drawing->shapes + 1);
    for (uint32_t c = 0; c < weft_network_counts(subject->network)->channels; c++) {
        weft_channel channel = weft_network_channel(subject->network, c);
        uint32_t line = drawing->channel_lines[c], shape = drawing->vertex_shapes[channel.from];
        if (line != WEFT_NONE)
            lines[line] = fmax(lines[line], shown->values[c]);
        else if (shape != WEFT_NONE && shape == drawing->vertex_shapes[channel.to])
            inner[shape] = fmax(inner[shape], shown->values[c]);
    }
    json_object_set_new(view, "lines", real_list(lines, drawing->lines));
    json_object_set_new(view, "inner", real_list(inner, drawing->shapes));
}

/* By shape, the highest mark of its vertices; negative if some of them have none. */
static json_t *shape_marks(const struct page_subject *subject, const overlay *shown)
{
    const weft_drawing *drawing = subject->drawing;
    g_autofree uint8_t *highest = g_new0(uint8_t, drawing->shapes + 1);
    g_autofree bool *partly = g_new0(bool, drawing->shapes + 1);
    for (uint32_t v = 0; v < weft_network_counts(subject->network)->vertices; v++) {
        uint32_t shape = drawing->vertex_shapes[v];
        if (shape == WEFT_NONE)
            continue;
        highest[shape] = MAX(highest[shape], shown->marks[v]);
        partly[shape] |= !shown->marks[v];
    }
    json_t *marks = json_array();
    for (uint32_t s = 0; s < drawing->shapes; s++)
        json_array_append_new(marks, json_integer(partly[s] ? -highest[s] : highest[s]));
    return marks;
}

static weft_status add_overlay(const weft_request *call, const struct page_subject *subject,
                               const char *name, const char *title, json_t *overlays,
                               weft_error *error)
{
    g_auto(overlay) shown = {0};
    TRY(overlay_named(call, subject->network, name, &subject->known, &shown, error));
    json_t *legend = json_array();
    for (char **text = shown.vertex_legend; *text; text++)
        json_array_append_new(legend, page_string(*text));
    json_t *view = json_pack("{ss ss sb so so so}", "name", name, "title", title, "graded",
                             shown.graded, "shapes", shape_marks(subject, &shown), "lineLegend",
                             page_string(shown.channel_legend), "shapeLegend", legend);
    set_values(view, subject, &shown);
    json_array_append_new(overlays, view);
    return WEFT_OK;
}

static weft_status add_overlays(const weft_request *call, const struct page_subject *subject,
                                json_t *overlays, weft_error *error)
{
    const struct overlay_results *known = &subject->known;
    if (known->cut)
        TRY(add_overlay(call, subject, "cut", "Bisection cut", overlays, error));
    if (known->loads)
        TRY(add_overlay(call, subject, "load", "Channel load", overlays, error));
    if (known->table && weft_table_verdict(known->table)->cycle_length)
        TRY(add_overlay(call, subject, "cycle", "Deadlock cycle", overlays, error));
    return WEFT_OK;
}

/* The words of `weft path` that the script puts two names between. */
static json_t *path_words(const weft_request *call, const char *network)
{
    g_autofree char *options = reproduce_options(call, &path_command);
    g_autofree char *word = shell_word(network);
    return json_pack("{ss ss sb}", "network", word, "options", options, "dashed", *network == '-');
}

static weft_status append_settings(GString *html, const weft_request *call,
                                   const struct page_subject *subject, weft_error *error)
{
    const weft_counts *counts = weft_network_counts(subject->network);
    g_autoptr(json_t) settings = json_pack(
        "{s[] so so sI sI}", "overlays", "groups", page_groups(subject), "path",
        path_words(call, subject->argument), "failedChannels", (json_int_t)counts->failed_channels,
        "failedVertices", (json_int_t)counts->failed_vertices);
    TRY(add_overlays(call, subject, json_object_get(settings, "overlays"), error));
    g_autofree char *text = json_dumps(settings, JSON_COMPACT | JSON_REAL_PRECISION(8));
    g_autoptr(GBytes) bytes = text ? deflated(text, strlen(text)) : NULL;
    if (!bytes)
        return weft_out_of_memory(error);
    append_data(html, "settings", bytes);
    return WEFT_OK;
}

/* Comments, and titles that would show Graphviz's own names for things as tooltips. */
static bool is_aside(const char *line)
{
    return (g_str_has_prefix(line, "<!--") && g_str_has_suffix(line, "-->")) ||
           (g_str_has_prefix(line, "<title>") && g_str_has_suffix(line, "</title>"));
}

/* Ids become data, because a comparison has several diagrams with the same ones. Graphviz writes a
 * '<' in text as an entity, so the patterns match only its own markup. */
static void append_picture(GString *html, const char *svg)
{
    const char *start = strstr(svg, "<svg"), *height = strstr(svg, "height=\"");
    double points = height ? g_ascii_strtod(height + strlen("height=\""), NULL) : 0;
    g_string_append_printf(html,
                           "<div class=\"picture\" tabindex=\"0\" role=\"group\" aria-label=\"The "
                           "network's diagram\" style=\"--height:%.0fpt\">\n",
                           1.25 * points);
    g_auto(GStrv) lines = g_strsplit(start ? start : "", "\n", -1);
    for (char **line = lines; *line; line++) {
        if (g_str_has_prefix(*line, "<g id=\""))
            g_string_append_printf(html, "<g data-%s", *line + strlen("<g "));
        else if (!is_aside(*line))
            g_string_append_printf(html, "%s\n", *line);
    }
    g_string_append(
        html,
        "<div class=\"pins\"></div>"
        "<div class=\"zoom\" hidden><button data-zoom=\"in\" aria-label=\"Zoom in\">+</button>"
        "<button data-zoom=\"out\" aria-label=\"Zoom out\">−</button>"
        "<button data-zoom=\"fit\">Fit</button></div>\n"
        "<div class=\"picker\" role=\"dialog\" aria-label=\"Choose an endpoint\" hidden>"
        "<input type=\"search\" aria-label=\"Filter by name\"><p></p><div></div></div></div>\n");
}

static void append_limit(GString *html, const weft_request *call,
                         const struct page_subject *subject, const packed_routes *routes)
{
    if (!subject->known.table) {
        html_element(html, "p class=\"note\"", "There are no routes to show: it was not routed.");
        return;
    }
    if (routes->bytes && routes->step == 1)
        return;
    g_autofree char *some = g_strdup_printf(
        "To stay small, this page has the routes to only %s of the %s endpoints: "
        "those whose number is a multiple of %u. For the others, run:",
        AMOUNT(routes->destinations, NULL), AMOUNT(routes->endpoints, NULL), routes->step);
    html_element(html, "p class=\"warning\"",
                 routes->bytes
                     ? some
                     : "This network is too large for its routes to be in the page. For one, run:");
    g_autofree char *line = reproduce_command(
        call, &path_command, (const char *[]){subject->argument, "FROM", "TO", NULL}, "");
    html_element(html, "pre class=\"command\"", line);
}

static weft_status append_sidebar(GString *html, const struct page_subject *subject, bool has_names,
                                  weft_error *error)
{
    g_string_append(html, "<aside>");
    if (has_names)
        g_string_append(
            html, "<div class=\"search\" hidden><input type=\"search\" name=\"search\" "
                  "autocomplete=\"off\" spellcheck=\"false\" aria-label=\"Find by name\" "
                  "placeholder=\"Find a host or switch\"><div aria-live=\"polite\"></div></div>\n");
    else
        html_element(html, "p class=\"note\"",
                     "This network is too large for the page to search it or open its folds.");
    TRY(append_link_lists(html, subject, error));
    g_string_append(html, "</aside>\n");
    return WEFT_OK;
}

static const char finder_markup[] =
    "<div class=\"finder\" hidden><div class=\"ends\">"
    "<label><i class=\"mark2\"></i>From <input name=\"from\" autocomplete=\"off\" "
    "spellcheck=\"false\" placeholder=\"name or number\"></label>"
    "<label><i class=\"mark1\"></i>To <input name=\"to\" autocomplete=\"off\" "
    "spellcheck=\"false\" placeholder=\"name or number\"></label>"
    "<button name=\"swap\">Swap</button><button name=\"clear\">Clear</button></div>"
    "<div class=\"route\" aria-live=\"polite\"></div></div>\n";

weft_status append_diagram(GString *html, const weft_request *call,
                           const struct page_subject *given, weft_error *error)
{
    struct page_subject subject = *given;
    const weft_table *table = subject.known.table;
    g_autoptr(weft_loads) loads = NULL;
    if (table)
        TRY(overlay_measure_loads(call, subject.network, table, &loads, error));
    subject.known.loads = loads;
    g_autoptr(GBytes) network = NULL;
    TRY(network_pack(subject.network, subject.drawing, loads, &network, error));
    packed_routes routes = {0};
    if (network && table)
        TRY(routes_pack(subject.network, table, &routes, error));
    g_autoptr(GBytes) bytes = routes.bytes;

    g_string_append(html, "<div class=\"diagram\"><div class=\"views\" role=\"group\" "
                          "aria-label=\"Overlay\" hidden></div>\n<div class=\"stage\"><div>");
    append_picture(html, subject.svg);
    g_string_append(html, "<div class=\"key\"></div></div>\n");
    TRY(append_sidebar(html, &subject, network, error));
    g_string_append(html, "</div><noscript><p class=\"note\">Zooming, searching, overlays and "
                          "routes need JavaScript.</p></noscript>\n"
                          "<div class=\"opened\" role=\"region\" aria-label=\"What is opened\" "
                          "hidden></div>\n");
    if (network)
        append_data(html, "network", network);
    if (bytes)
        append_data(g_string_append(html, finder_markup), "routes", bytes);
    append_limit(html, call, &subject, &routes);
    TRY(append_settings(html, call, &subject, error));
    g_string_append(html, "</div>\n");
    return WEFT_OK;
}
