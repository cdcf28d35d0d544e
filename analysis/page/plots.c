/* Each plot is an image of its own, so that its ids and styles cannot meet another's. */
#include "analysis/plots/plots.h"

#include "analysis/page/parts.h"

#include <string.h>

static const struct {
    const char *kind, *description;
    bool needs_several; /* networks */
} plots[] = {
    {"cost", "Cost against performance", true},
    {"distances", "Pairs of endpoints at each distance"},
    {"loads", "Channels with each load"},
    {"failures", "Decay as links fail"},
};

static void append_image(GString *html, const char *svg, const char *description)
{
    g_autofree char *text = g_base64_encode((const guchar *)svg, strlen(svg));
    g_string_append_printf(html, "<img alt=\"%s\" src=\"data:image/svg+xml;base64,%s\">\n",
                           description, text);
}

weft_status append_plots(GString *html, const weft_request *call, weft_error *error)
{
    g_autoptr(GString) images = g_string_new(NULL);
    g_autoptr(weft_report) result = legacy_tree(call->json);
    weft_status status = WEFT_OK;
    for (size_t i = 0; status == WEFT_OK && i < G_N_ELEMENTS(plots); i++) {
        g_autofree char *svg = NULL;
        if (!plots[i].needs_several || json_object_get(call->json, "networks"))
            status = plot_svg(call, result, plots[i].kind, &svg, error);
        if (svg)
            append_image(images, svg, plots[i].description);
    }
    if (images->len)
        g_string_append_printf(html, "<div class=\"plots\">\n%s</div>\n", images->str);
    else if (status == WEFT_OK)
        html_element(html, "p class=\"note\"", "These results have nothing to plot.");
    if (status != WEFT_SYSTEM && status != WEFT_INTERRUPTED)
        return status;
    g_autofree char *warning = g_strdup_printf("the page lacks plots: %s", error->message);
    call->context.warn(call->context.data, warning);
    html_element(html, "p class=\"warning\"",
                 status == WEFT_SYSTEM
                     ? "Plots are missing: gnuplot could not be run when this page was made."
                     : "Plots are missing: the command was interrupted.");
    return WEFT_OK;
}
