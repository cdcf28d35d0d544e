/* The lists beside a diagram. Each entry is a button that says where in the diagram it leads. */
#include "analysis/page/page.h"

#include "analysis/diagnosis/causes.h"
#include "analysis/reports/network.h"
#include "network/network.h"
#include "report/numbers.h"
#include "report/render/html.h"

enum {
    BUSIEST_LISTED = 10,
    FAILURES_LISTED = 2000,
};

/* `kind` is "channel" or "vertex". The script reads WEFT_NONE as a number that nothing has. */
static void append_entry(GString *html, const char *kind, uint32_t index, uint32_t line,
                         uint32_t shape, const char *name, const char *detail)
{
    g_string_append_printf(html, "<li><button data-%s=\"%u\" data-line=\"%u\" data-shape=\"%u\">",
                           kind, index, line, shape);
    html_element(html, "span", name);
    html_element(g_string_append_c(html, ' '), "small", detail);
    g_string_append(html, "</button>\n");
}

static void append_channel(GString *html, const struct page_subject *subject, uint32_t index,
                           const char *arrow, const char *detail)
{
    const weft_network *network = subject->network;
    const struct channel *c = built_channel(network, index);
    g_autofree char *name =
        g_strdup_printf("%s:%u %s %s:%u", weft_vertex_name(network, c->from), c->from_port, arrow,
                        weft_vertex_name(network, c->to), c->to_port);
    append_entry(html, "channel", index, subject->drawing->channel_lines[index],
                 subject->drawing->vertex_shapes[c->from], name, detail);
}

/* The same as the report's `busiest_channels`. */
static weft_status append_busiest(GString *html, const struct page_subject *subject,
                                  weft_error *error)
{
    const weft_network *network = subject->network;
    const weft_loads *loads = subject->known.loads;
    uint32_t top[BUSIEST_LISTED + 1] = {0};
    uint32_t count =
        loads ? rank_channels(loads->use, network->channel_count, 0, top, BUSIEST_LISTED) : 0;
    count = MIN(count, BUSIEST_LISTED);
    if (!count)
        return WEFT_OK;
    weft_info causes[BUSIEST_LISTED];
    TRY(find_likely_causes(network, loads->use, top, count, causes, error));
    g_string_append(html, "<details class=\"busiest\" open><summary>Busiest links</summary><ol>\n");
    for (uint32_t i = 0; i < count; i++) {
        g_autofree char *detail =
            g_strdup_printf("%.0f%% of %s, %s. Likely cause: %s.", 100 * loads->use[top[i]],
                            AMOUNT(channel_gbps(network, top[i]), "Gb/s"),
                            AMOUNT(loads->pairs[top[i]], "pair(s)"), causes[i].summary);
        append_channel(html, subject, top[i], "→", detail);
    }
    g_string_append(html, "</ol></details>\n");
    return WEFT_OK;
}

static void append_failures(GString *html, const struct page_subject *subject)
{
    const weft_network *network = subject->network;
    g_autoptr(GString) list = g_string_new(NULL);
    uint32_t count = 0;
    for (uint32_t v = 0; v < network->vertex_count; v++) {
        if (network->vertices[v].failed && count++ < FAILURES_LISTED)
            append_entry(list, "vertex", v, WEFT_NONE, subject->drawing->vertex_shapes[v],
                         weft_vertex_name(network, v), vertex_kind_name(network->vertices[v].kind));
    }
    for (uint32_t c = network->channel_count; c < built_channel_count(network); c++) {
        const struct channel *channel = built_channel(network, c);
        if (stands_for_cable(channel) && count++ < FAILURES_LISTED)
            append_channel(list, subject, c, channel->one_way ? "→" : "↔",
                           AMOUNT(network->cables[channel->cable].gbps, "Gb/s"));
    }
    if (!count)
        return;
    g_string_append_printf(
        html, "<details class=\"failures\" open><summary>Failed (%s)</summary><ol>\n%s</ol>",
        AMOUNT(count, NULL), list->str);
    if (count > FAILURES_LISTED)
        g_string_append_printf(html, "<p class=\"note\">and %s more</p>",
                               AMOUNT(count - FAILURES_LISTED, NULL));
    g_string_append(html, "</details>\n");
}

weft_status append_link_lists(GString *html, const struct page_subject *subject, weft_error *error)
{
    append_failures(html, subject);
    return append_busiest(html, subject, error);
}
