/* Where the gates go: by part, and by kind of router. */
#include "analysis/page/parts.h"

static void append_shares(GString *html, json_t *parts, double total)
{
    g_string_append(html, "<table class=\"shares\"><thead><tr><th>Part<th>Gates<th>Share<td>"
                          "</thead><tbody>\n");
    const char *name;
    json_t *gates;
    json_object_foreach (parts, name, gates) {
        double percent = total > 0 ? 100 * json_number_value(gates) / total : 0;
        g_string_append(html, "<tr>");
        html_element(html, "th scope=\"row\"", name);
        g_string_append_printf(html,
                               "<td>%s<td>%.1f%%<td class=\"bar\"><i style=\"width:%.1f%%\"></i>\n",
                               grouped(json_number_value(gates)).text, percent, percent);
    }
    g_string_append_printf(html, "</tbody><tfoot><tr><th>All<td>%s<td><td></tfoot></table>\n",
                           grouped(total).text);
}

static void append_kinds(GString *html, json_t *parts, const json_t *kinds)
{
    const char *name;
    json_t *unused;
    g_string_append(html, "<div class=\"scroll\"><table><caption>Each kind of router</caption>"
                          "<thead><tr><th>Ports<th>Routers<th>Gates each");
    json_object_foreach (parts, name, unused)
        html_element(html, "th", name);
    g_string_append(html, "<th>Delay</thead><tbody>\n");
    for (size_t k = 0; k < json_array_size(kinds); k++) {
        const json_t *kind = json_array_get(kinds, k);
        double inputs = figure_in(kind, "inputs"), outputs = figure_in(kind, "outputs");
        g_string_append(html, "<tr>");
        if (inputs == outputs)
            html_elementf(html, "th scope=\"row\"", "%.0f", figure_in(kind, "ports"));
        else
            html_elementf(html, "th scope=\"row\"", "%.0f in, %.0f out", inputs, outputs);
        html_element(html, "td", grouped(figure_in(kind, "count")).text);
        html_element(html, "td", grouped(figure_in(kind, "gates")).text);
        json_object_foreach (parts, name, unused)
            html_element(html, "td", grouped(figure_in(json_object_get(kind, "parts"), name)).text);
        g_string_append_printf(html, "<td>%.2f ns\n", figure_in(kind, "delay_ns"));
    }
    g_string_append(html, "</tbody></table></div>\n");
}

void append_gates(GString *html, const json_t *gates)
{
    json_t *parts = json_object_get(gates, "parts");
    html_elementf(html, "p class=\"note\"", "In %s: %s.%s", text_in(gates, "unit"),
                  text_in(gates, "method"),
                  figure_in(parts, "links") > 0
                      ? " The links are registers that stand for the cables' delays."
                      : "");
    append_shares(html, parts, figure_in(gates, "network_gates"));
    if (json_array_size(json_object_get(gates, "routers")))
        append_kinds(html, parts, json_object_get(gates, "routers"));
}
