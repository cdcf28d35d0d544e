/* The headline figures: a card each, with its standing and its evidence. */
#include "analysis/page/parts.h"

#include <math.h>
#include <string.h>

enum {
    LABEL_WIDTH = 16 /* of text_fact() */
};

enum standing {
    EXACT,
    PROVEN,
    BOUNDS,
    AT_LEAST,
    ESTIMATE,
    REFUTED,
    UNPROVEN,
    UNDEFINED,
};

static const char *const badges[][2] = {
    [EXACT] = {"sure", "exact"},           [PROVEN] = {"sure", "proven"},
    [BOUNDS] = {"bound", "proven bounds"}, [AT_LEAST] = {"estimate", "partial estimate"},
    [ESTIMATE] = {"estimate", "estimate"}, [REFUTED] = {"bad", "fails"},
    [UNPROVEN] = {"bad", "unproven"},      [UNDEFINED] = {"none", "undefined"},
};

struct cards {
    GString *html;
    const json_t *result;
    char **lines;
};

static void open_card(const struct cards *c, const char *title, enum standing standing,
                      const char *value, const char *unit)
{
    g_string_append(c->html, "<div class=\"card\"><div class=\"title\">");
    html_element(c->html, "h3", title);
    g_string_append_printf(c->html, "<span class=\"badge %s\">%s</span></div><p class=\"value\">",
                           badges[standing][0], badges[standing][1]);
    html_text(c->html, standing == UNDEFINED ? "–" : value);
    g_string_append_c(c->html, ' ');
    html_element(c->html, "small", standing == UNDEFINED ? "" : unit);
    g_string_append(c->html, "</p><ul>");
}

static void close_card(const struct cards *c)
{
    g_string_append(c->html, "</ul></div>\n");
}

static void add_line(const struct cards *c, const char *label, const char *text)
{
    g_string_append(c->html, "<li>");
    if (*label)
        html_elementf(c->html, "b", "%c%s: ", g_ascii_toupper(*label), label + 1);
    html_text(c->html, text);
    g_string_append(c->html, "</li>");
}

static void add_fact_line(const struct cards *c, const char *line)
{
    size_t split = MIN(strlen(line), LABEL_WIDTH);
    split += strcspn(line + split, " ");
    g_autofree char *label = g_strndup(line, split);
    add_line(c, g_strstrip(label), line + split + strspn(line + split, " "));
}

static char **find_fact(const struct cards *c, const char *label)
{
    g_autofree char *start = g_strdup_printf("%-*s ", LABEL_WIDTH, label);
    for (char **line = c->lines; *line; line++) {
        if (g_str_has_prefix(*line, start))
            return line;
    }
    return NULL;
}

/* What a fact says after its label, or "". */
static const char *fact_value(const struct cards *c, const char *label)
{
    char **line = find_fact(c, label);
    return line ? *line + LABEL_WIDTH + 1 : "";
}

/* The indented lines under a fact. */
static void add_details(const struct cards *c, const char *label)
{
    for (char **line = find_fact(c, label); line && line[1] && *line[1] == ' '; line++)
        add_fact_line(c, line[1]);
}

static void add_fact(const struct cards *c, const char *label)
{
    char **line = find_fact(c, label);
    if (line)
        add_fact_line(c, *line);
}

/* Does not repeat those of the proof for unicast, which may be NULL. */
static void add_assumptions(const struct cards *c, const json_t *proof, const json_t *unicast)
{
    const json_t *assumes = json_object_get(proof, "assumes");
    const json_t *said = json_object_get(unicast, "assumes");
    g_autoptr(GString) all = g_string_new(NULL);
    size_t repeated = 0;
    for (size_t i = 0; i < json_array_size(assumes); i++) {
        const json_t *condition = json_array_get(assumes, i);
        bool is_new = true;
        for (size_t k = 0; k < json_array_size(said); k++)
            is_new &= !json_equal(condition, json_array_get(said, k));
        repeated += !is_new;
        if (is_new)
            g_string_append_printf(all, "%s%s", all->len ? "; " : "", json_string_value(condition));
    }
    if (repeated)
        g_string_append_printf(all, "%swhat the proof for unicast assumes", all->len ? "; " : "");
    if (all->len)
        add_line(c, "assumes", all->str);
}

static void distance_card(const struct cards *c)
{
    if (!json_object_get(c->result, "diameter"))
        return;
    double diameter = figure_in(c->result, "diameter");
    open_card(c, "Diameter", isnan(diameter) ? UNDEFINED : EXACT, grouped(diameter).text,
              diameter == 1 ? "hop between routers" : "hops between routers");
    add_line(c, "method", "a breadth-first search that covers every pair of endpoints");
    static const char *const labels[] = {"Distance", "Disconnected", "Mean distance",
                                         "Shortest paths", "Disjoint paths"};
    for (size_t i = 0; i < G_N_ELEMENTS(labels); i++)
        add_fact(c, labels[i]);
    close_card(c);
}

/* The fact reads "3.6 Tb/s, exact" or "345 to 350 Gb/s an endpoint, proven bounds". */
static void interval_card(const struct cards *c, const char *key, const char *label)
{
    const json_t *interval = json_object_get(c->result, key);
    if (!interval)
        return;
    const char *fact = fact_value(c, label), *unit = strstr(fact, "b/s");
    enum standing standing = json_is_true(json_object_get(interval, "exact")) ? EXACT : BOUNDS;
    size_t digits = unit && unit > fact + 2 ? (size_t)(unit - 2 - fact) : 0;
    size_t end = digits + strcspn(fact + digits, ",:");
    g_autofree char *value = g_strndup(fact, digits);
    g_autofree char *units = g_strndup(fact + digits, end - digits);
    open_card(c, label, digits ? standing : UNDEFINED, value, g_strchug(units));
    if (!digits || fact[end] == ':')
        add_line(c, "", fact);
    add_details(c, label);
    close_card(c);
}

static void price_card(const struct cards *c)
{
    const json_t *cost = json_object_get(c->result, "cost");
    if (!cost)
        return;
    if (json_object_get(cost, "chip")) {
        g_autofree char *area = g_strdup_printf("%.3g", figure_in(c->result, "area_mm2"));
        open_card(c, "Area", ESTIMATE, area, "mm²");
        add_line(c, "total", fact_value(c, "Area"));
        add_fact(c, "Price");
    } else {
        open_card(c, "Price", figure_in(cost, "parts_without_price") > 0 ? AT_LEAST : ESTIMATE,
                  grouped(figure_in(c->result, "price")).text, "");
        add_line(c, "total", fact_value(c, "Price"));
    }
    add_fact(c, "Technology");
    add_fact(c, "Power");
    add_details(c, "Power");
    close_card(c);
}

static enum standing standing_of_proof(const json_t *proof)
{
    const json_t *answer = json_object_get(proof, "deadlock_free");
    return json_is_true(answer) ? PROVEN : json_is_false(answer) ? REFUTED : UNPROVEN;
}

static void deadlock_card(const struct cards *c, const json_t *routing)
{
    enum standing standing = standing_of_proof(routing);
    double classes = figure_in(routing, "vcs");
    g_autofree char *unit =
        g_strdup_printf("on %.0f VC class%s", classes, classes == 1 ? "" : "es");
    open_card(c, "Deadlock-free", standing,
              standing == PROVEN    ? "Yes"
              : standing == REFUTED ? "No"
                                    : "Unknown",
              unit);
    add_line(c, standing == PROVEN ? "proof" : "finding", text_in(routing, "method"));
    add_details(c, "Deadlock-free");
    add_assumptions(c, routing, NULL);
    close_card(c);
}

static void routes_card(const struct cards *c, const json_t *routing)
{
    g_autofree char *mean = g_strdup_printf("%.3f", figure_in(routing, "mean_hops"));
    open_card(c, "Routes", figure_in(routing, "unreachable") > 0 ? REFUTED : EXACT, mean,
              "hops on average");
    g_autofree char *engine =
        g_strdup_printf("%s%s%s", text_in(routing, "engine"),
                        *text_in(routing, "reason") ? "; " : "", text_in(routing, "reason"));
    add_line(c, "engine", engine);
    add_fact(c, "Arrival");
    add_details(c, "Arrival");
    add_fact(c, "Hops");
    add_fact(c, "Worst channel");
    add_fact(c, "Failed endpoints");
    add_fact(c, "More classes");
    add_details(c, "More classes");
    close_card(c);
}

static void multicast_card(const struct cards *c)
{
    const json_t *multicast = json_object_get(c->result, "multicast");
    if (!multicast)
        return;
    enum standing standing =
        figure_in(multicast, "unreachable") > 0 ? REFUTED : standing_of_proof(multicast);
    open_card(c, "Multicast", standing, grouped(figure_in(multicast, "channels")).text, "channels");
    add_line(c, "plan", fact_value(c, "Multicast"));
    if (standing == PROVEN)
        add_line(c, "proof", text_in(multicast, "method"));
    else
        add_details(c, "Multicast");
    add_assumptions(c, multicast, json_object_get(c->result, "routing"));
    close_card(c);
}

/* To three significant digits, as in "601,000" and "1.23 billion". */
static char *rounded(double value)
{
    static const char *const scales[] = {"million", "billion", "trillion"};
    double unit = value < 1000 ? 1 : pow(10, floor(log10(value)) - 2);
    value = round(value / unit) * unit;
    for (size_t i = G_N_ELEMENTS(scales); i-- > 0;) {
        double scale = pow(1000, (double)i + 2);
        if (value >= scale)
            return g_strdup_printf("%g %s", value / scale, scales[i]);
    }
    return g_strdup(grouped(value).text);
}

static void gates_card(const struct cards *c, const json_t *gates)
{
    g_autofree char *count = rounded(figure_in(gates, "network_gates"));
    open_card(c, "Gates", ESTIMATE, count, "NAND2 equivalents");
    g_autofree char *method =
        g_strdup_printf("%s, from a model fitted to Yosys", text_in(gates, "method"));
    add_line(c, "method", method);
    add_details(c, "Gates");
    add_fact(c, "Router");
    close_card(c);
}

void append_figures(GString *html, const json_t *result, const char *facts)
{
    g_auto(GStrv) lines = g_strsplit(facts, "\n", -1);
    const struct cards c = {html, result, lines};
    const json_t *routing = json_object_get(result, "routing");
    const json_t *gates = json_object_get(result, "gates");
    g_string_append(html, "<div class=\"cards\">\n");
    interval_card(&c, "bisection", "Bisection");
    interval_card(&c, "throughput", "Throughput");
    distance_card(&c);
    if (json_is_object(routing)) {
        deadlock_card(&c, routing);
        routes_card(&c, routing);
    }
    multicast_card(&c);
    price_card(&c);
    if (json_is_object(gates))
        gates_card(&c, gates);
    g_string_append(html, "</div>\n");
}
