#include "analysis/page/page.h"

#include "analysis/commands/commands.h"
#include "analysis/page/reproduce.h"
#include "analysis/plots/plots.h"
#include "base/files/capture.h"
#include "language/language.h"
#include "report/render/html.h"

#include <string.h>

/* The build puts these into the library. */
extern const struct embedded_file page_styles[], page_scripts[];

static void add_link(GString *links, const char *id, const char *title)
{
    g_autofree char *tag = g_strdup_printf("a href=\"#%s\"", id);
    html_element(g_string_append_c(links, ' '), tag, title);
}

/* It ends the section before it, if there is one. `links` may be NULL. */
static void start_section(GString *html, GString *links, const char *id, const char *title)
{
    g_string_append_printf(html, "%s<section id=\"%s\">", html->len ? "</section>\n" : "", id);
    html_element(html, "h2", title);
    if (links)
        add_link(links, id, title);
}

/* Each plot is an image of its own, so that its ids and styles cannot meet another's. */
static weft_status append_plots(GString *html, const weft_request *call, weft_error *error)
{
    static const weft_info plots[] = {
        {"cost", "Cost against performance"},
        {"distances", "Pairs of endpoints at each distance"},
        {"loads", "Channels with each load"},
        {"failures", "Decay as links fail"},
    };
    g_autoptr(GString) images = g_string_new(NULL);
    weft_status status = WEFT_OK;
    /* The first needs several networks. */
    size_t first = !weft_report_find(call->report, "networks");
    for (size_t i = first; i < G_N_ELEMENTS(plots) && status == WEFT_OK; i++) {
        g_autofree char *svg = NULL;
        status = plot_svg(call, plots[i].name, &svg, error);
        g_autofree char *text = svg ? g_base64_encode((const guchar *)svg, strlen(svg)) : NULL;
        if (text)
            g_string_append_printf(images,
                                   "<img alt=\"%s\" src=\"data:image/svg+xml;base64,%s\">\n",
                                   plots[i].summary, text);
    }
    if (images->len)
        g_string_append_printf(html, "<div class=\"plots\">\n%s</div>\n", images->str);
    else if (status == WEFT_OK)
        html_element(html, "p class=\"note\"", "These results have nothing to plot.");
    if (status != WEFT_SYSTEM && status != WEFT_INTERRUPTED)
        return status;
    context_warn(&call->context, "the page lacks plots: %s", error->message);
    html_element(html, "p class=\"warning\"",
                 status == WEFT_SYSTEM
                     ? "Plots are missing: gnuplot could not be run when this page was made."
                     : "Plots are missing: the command was interrupted.");
    return WEFT_OK;
}

static void append_command(GString *html, const weft_request *call, const char *purpose,
                           const struct command *command, const char *ending)
{
    g_autofree char *line =
        reproduce_command(call, command, (const char *const *)call->arguments, ending);
    html_element(html, "p", purpose);
    html_element(html, "pre class=\"command\"", line);
}

/* What the `##` lines of the network's description say, if it has any. */
static weft_status append_structure(GString *html, const weft_network *network, weft_error *error)
{
    g_autoptr(weft_family) family = NULL;
    TRY(language_describe(network, &family, error));
    if (!family || !*family->summary)
        return WEFT_OK;
    html_element(g_string_append(html, "<div class=\"structure\"><p>"), "b", family->summary);
    html_element(g_string_append_c(html, ' '), "span", family->details);
    g_string_append(html, "</p>\n");
    if (family->parameter_count) {
        html_element(g_string_append(html, "<details><summary>Parameters: "), "span",
                     language_description(network)->arguments);
        g_string_append(html, "</summary><table class=\"facts\">\n");
        for (size_t i = 0; i < family->parameter_count; i++) {
            html_element(g_string_append(html, "<tr>"), "th", family->parameters[i]->name);
            html_element(html, "td", family->parameters[i]->help);
        }
        g_string_append(html, "</table></details>");
    }
    g_string_append(html, "</div>\n");
    return WEFT_OK;
}

/* The last section has the commands that reproduce the page. */
static void finish_page(const weft_request *call, const char *kind, const char *title,
                        GString *body, const GString *links)
{
    if (call->has_unnamed_network)
        html_element(body, "p class=\"note\"",
                     "A program made a network of this page in memory. Export it, and give that "
                     "file in place of NET.");
    html_element(body, "p class=\"note\"",
                 option_text(call, "time-limit")
                     ? "With --time-limit, how close the bounds come depends on the machine."
                     : "The same input gives the same figures on any number of threads.");
    g_string_append(body, "</section>\n");
    call->report->page = html_page(
        &(struct html_page){kind, title, body->str, links->str, page_styles, page_scripts});
}

weft_status page_draw(const weft_request *call, struct page_subject *subject, weft_error *error)
{
    weft_draw_options options = WEFT_DRAW_OPTIONS_INIT;
    options.context = &call->context;
    return CAPTURE(&subject->svg, error,
                   weft_draw(subject->network, &options, captured, &subject->drawing, error));
}

weft_status page_of_network(const weft_request *call, const struct page_subject *subject,
                            weft_error *error)
{
    g_autoptr(GString) html = g_string_new(NULL);
    g_autoptr(GString) links = g_string_new(NULL);
    start_section(html, links, "figures", "Main figures");
    html_cards(html, subject->result);
    start_section(html, links, "diagram", "Diagram");
    TRY(append_structure(html, subject->network, error));
    TRY(append_diagram(html, call, subject, error));
    start_section(html, links, "plots", "Plots");
    TRY(append_plots(html, call, error));
    start_section(html, links, "other-figures", "Other figures");
    html_other_figures(html, subject->result);

    start_section(html, links, "reproduce", "Reproduce");
    append_command(html, call, "This page, and the files beside it:", &build_command, " -o out");
    append_command(html, call,
                   "The analysis alone, with the bisection's proof to recheck:", &analyze_command,
                   " --certificate certificate.json");
    html_element(html, "p", "The routing's proof again, from the files:");
    html_element(html, "pre class=\"command\"", "weft verify out/network.json out/routes.csv");
    finish_page(call, "Network report", weft_network_name(subject->network), html, links);
    return WEFT_OK;
}

/* After Ctrl-C the section has the figures reached, and no diagram. */
weft_status page_add_network(const weft_request *call, const struct page_subject *subject,
                             unsigned index, GString *sections, weft_error *error)
{
    struct page_subject drawn = *subject;
    weft_status status =
        request_interrupted(call) ? WEFT_INTERRUPTED : page_draw(call, &drawn, error);
    g_autofree char *svg G_GNUC_UNUSED = drawn.svg;
    g_autoptr(weft_drawing) drawing G_GNUC_UNUSED = drawn.drawing;
    if (status != WEFT_OK && !request_interrupted(call))
        return status;
    g_autofree char *id = g_strdup_printf("network-%u", index + 1);
    start_section(sections, NULL, id, weft_network_name(subject->network));
    if (weft_report_text(subject->result, "error"))
        html_element(sections, "p class=\"warning\"", weft_report_text(subject->result, "error"));
    TRY(append_structure(sections, subject->network, error));
    if (status == WEFT_OK)
        TRY(append_diagram(sections, call, &drawn, error));
    html_cards(sections, subject->result);
    g_string_append(sections, "<details><summary>Other figures</summary>\n");
    html_other_figures(sections, subject->result);
    g_string_append(sections, "</details>\n");
    return WEFT_OK;
}

weft_status page_of_comparison(const weft_request *call, const char *sections, weft_error *error)
{
    g_autoptr(GString) html = g_string_new(NULL);
    g_autoptr(GString) links = g_string_new(NULL);
    start_section(html, links, "comparison", "Side by side");
    html_other_figures(html, call->report);
    start_section(html, links, "plots", "Plots");
    TRY(append_plots(html, call, error));
    g_string_append_printf(html, "</section>\n%s", sections);
    size_t count = 0;
    FOR_EACH_PART (network, weft_report_find(call->report, "networks")) {
        g_autofree char *id = g_strdup_printf("network-%zu", ++count);
        add_link(links, id, weft_report_text(network, "network"));
    }
    start_section(html, links, "reproduce", "Reproduce");
    append_command(html, call, "This page:", &compare_command, " -o comparison.html");
    g_autofree char *title = g_strdup_printf("%zu networks compared", count);
    finish_page(call, "Comparison", title, html, links);
    return WEFT_OK;
}
