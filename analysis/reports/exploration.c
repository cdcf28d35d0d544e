#include "analysis/reports/exploration.h"

#include "analysis/reports/json.h"
#include "analysis/reports/sheet.h"
#include "report/numbers.h"

#include <math.h>

static json_t *design_json(const weft_design *design)
{
    json_t *object = json_pack("{ss ss sb sb sb sb sb}", "network", design->network, "family",
                               design->family, "pareto", design->pareto, "contested",
                               design->contested, "family_best", design->family_best, "has_nodes",
                               design->has_nodes, "lacks_prices", design->lacks_prices);
    json_object_set_new(object, "throughput_ceiling_gbps",
                        json_figure(design->throughput_upper_gbps));
    json_object_set_new(object, "ranking_price", json_figure(design->price));
    if (design->vcs)
        json_object_set_new(object, "vcs", json_integer(design->vcs));
    return object;
}

static size_t count_undecided(const weft_exploration *found)
{
    size_t count = 0;
    for (size_t i = 0; i < found->omission_count; i++)
        count += found->omissions[i]->undecided ? found->omissions[i]->count : 0;
    return count;
}

void exploration_to_json(const weft_exploration *found, json_t *object)
{
    json_t *designs = json_array(), *omitted = json_object(), *unmatched = json_array();
    json_t *binding = json_array();
    for (size_t i = 0; i < found->design_count; i++)
        json_array_append_new(designs, design_json(found->designs[i]));
    for (size_t i = 0; i < found->omission_count; i++)
        json_object_set_new(omitted, found->omissions[i]->reason.name,
                            json_integer((json_int_t)found->omissions[i]->count));
    for (const char *const *name = found->unmatched; *name; name++)
        json_array_append_new(unmatched, json_text(*name));
    for (size_t i = 0; i < found->relaxation_count; i++) {
        const weft_relaxation *relaxation = found->relaxations[i];
        json_array_append_new(binding, json_pack("{ss so ss}", "constraint", relaxation->constraint,
                                                 "nearest", json_figure(relaxation->value),
                                                 "network", relaxation->network));
    }
    json_object_set_new(object, "designs", designs);
    json_object_set_new(object, "proposed", json_integer((json_int_t)found->proposed));
    json_object_set_new(object, "omitted", omitted);
    json_object_set_new(object, "undecided", json_integer((json_int_t)count_undecided(found)));
    json_object_set_new(object, "unmatched", unmatched);
    json_object_set_new(object, "binding", binding);
    json_object_set_new(object, "binding_together", json_boolean(found->together));
}

/* To four digits, with an interval's ends rounded outward. */
static void throughput_cell(sheet *table, const weft_design *design)
{
    double lower = design->throughput_lower_gbps, upper = design->throughput_upper_gbps;
    double scale = pow(10, 3 - floor(log10(upper)));
    if (lower >= upper * (1 - 1e-6))
        sheet_cell(table, "%.8g", round(upper * scale) / scale);
    else
        sheet_cell(table, "%.8g to %.8g", floor(lower * scale) / scale,
                   ceil(upper * scale) / scale);
}

static void add_row(sheet *table, const weft_design *design)
{
    sheet_row(table, "%c%c", design->family_best ? '*' : ' ', design->contested ? '?' : ' ');
    sheet_cell(table, "%s%.12g", design->lacks_prices ? ">= " : "", design->price);
    throughput_cell(table, design);
    sheet_cell(table, "%u", design->diameter);
    sheet_cell(table, "%u", design->endpoints);
    sheet_cell(table, "%u", design->routers);
    if (!isnan(design->bisection_lower_gbps)) {
        g_autofree char *bisection =
            g_strdup(amount_of(design->bisection_lower_gbps, design->bisection_upper_gbps,
                               &(struct figure){.unit = "Gb/s"}, WEFT_STANDING_BOUNDS)
                         .text);
        sheet_cell(table, "%s", bisection);
    }
    if (design->vcs)
        sheet_cell(table, "%u", design->vcs);
    sheet_cell(table, "%s", design->network);
}

/* The designs from `first` up to `end` compare with one another. */
static void append_table(const weft_exploration *found, size_t first, size_t end, bool front,
                         GString *text)
{
    const weft_design *sample = found->designs[first];
    bool bisected = !isnan(sample->bisection_lower_gbps);
    g_autofree char *alignment =
        g_strconcat("lrrrrr", bisected ? "r" : "", sample->vcs ? "r" : "", "l", NULL);
    g_autoptr(sheet) table = sheet_create(alignment);
    sheet_row(table, "\tPrice\tGb/s each\tDiameter\tEndpoints\tRouters\t%s%sNetwork",
              bisected ? "Bisection\t" : "", sample->vcs ? "VCs\t" : "");
    size_t rows = 0;
    for (size_t i = first; i < end; i++) {
        if (found->designs[i]->pareto == front) {
            add_row(table, found->designs[i]);
            rows++;
        }
    }
    if (!rows)
        return;
    g_string_append_printf(text, "%s, with %s as endpoints%s\n",
                           front ? "Pareto front" : "Families' best off the front",
                           sample->has_nodes ? "nodes" : "hosts",
                           sample->lacks_prices ? " and some parts unpriced" : "");
    sheet_append_to(table, text);
    g_string_append_c(text, '\n');
}

static bool are_comparable(const weft_design *a, const weft_design *b)
{
    return a->has_nodes == b->has_nodes && a->lacks_prices == b->lacks_prices;
}

static void append_notes(const weft_exploration *found, GString *text)
{
    bool contested = false, nodes = false, hosts = false, unpriced = false, examples = false,
         chips = false;
    for (size_t i = 0; i < found->design_count; i++) {
        contested |= found->designs[i]->contested;
        nodes |= found->designs[i]->has_nodes;
        hosts |= !found->designs[i]->has_nodes;
        chips |= found->designs[i]->technology == WEFT_CHIP;
        unpriced |= found->designs[i]->lacks_prices;
        examples |= found->designs[i]->price_from_examples > 0;
    }
    text_fact(text, "*", "its family's highest proven throughput, at the least price");
    if (contested)
        text_fact(text, "?", "not proven to be dominated, but the throughput intervals allow it");
    text_fact(text, "Gb/s each",
              "throughput of an endpoint: uniform traffic, best possible routing");
    if (nodes && hosts)
        text_fact(text, "Nodes", "have a front of their own, since a node's own port is unlimited");
    if (unpriced)
        text_fact(text, ">=", "leaves out the routers or cables that have no price");
    if (isnan(found->designs[0]->bisection_lower_gbps))
        text_fact(text, "Bisection", "is shown with --min-bisection, even of 0, and in --json");
    if (examples)
        text_fact(text, "Prices", "use example figures; give your own with --catalogue");
    if (chips)
        text_fact(text, "Technology",
                  "a chip has no price; these rank it as if its parts were a cluster's");
}

static void append_omissions(const weft_exploration *found, bool undecided, GString *text)
{
    for (size_t i = 0; i < found->omission_count; i++) {
        const weft_omission *omission = found->omissions[i];
        g_autofree char *label =
            g_strdup_printf("  %zu %s", omission->count, undecided ? "undecided" : "left out");
        if (omission->undecided == undecided)
            text_fact(text, label, "%s", omission->reason.summary);
    }
}

void exploration_to_text(const weft_exploration *found, GString *text)
{
    for (size_t first = 0, end = 0; first < found->design_count; first = end) {
        while (end < found->design_count &&
               are_comparable(found->designs[first], found->designs[end]))
            end++;
        append_table(found, first, end, true, text);
        append_table(found, first, end, false, text);
    }
    if (found->design_count)
        append_notes(found, text);
    text_fact(text, "Proposed", "%zu design%s, of which %zu %s shown", found->proposed,
              plural(found->proposed), found->design_count,
              found->design_count == 1 ? "is" : "are");
    append_omissions(found, false, text);
    append_omissions(found, true, text);
    g_autofree char *unmatched = g_strjoinv(", ", (char **)found->unmatched);
    if (found->design_count && *unmatched)
        text_fact(text, "Nothing from", "%s", unmatched);
}

char *exploration_explain(const weft_exploration *found)
{
    size_t count = found->relaxation_count, undecided = count_undecided(found);
    GString *text = g_string_new(undecided ? "no design is proven to fit" : "no design fits");
    if (!count)
        g_string_append(text,
                        found->proposed
                            ? ", and no looser constraint would admit one of those proposed"
                            : ": --endpoints binds, since no radix brings a proposal that fits");
    for (size_t i = 0; i < count; i++)
        g_string_append_printf(text, "%s--%s",
                               i == 0          ? ": "
                               : i + 1 < count ? ", "
                                               : " and ",
                               found->relaxations[i]->constraint);
    if (count)
        g_string_append(text, count == 1        ? " binds"
                              : found->together ? " bind, and no one change is enough"
                                                : " conflict, and one change is enough");
    for (size_t i = 0; i < count; i++) {
        const weft_relaxation *relaxation = found->relaxations[i];
        char value[G_ASCII_DTOSTR_BUF_SIZE];
        /* The value must read back as it is, or it might fall just short. */
        g_ascii_formatd(value, sizeof value, "%.15g", relaxation->value);
        if (g_ascii_strtod(value, NULL) != relaxation->value)
            g_ascii_dtostr(value, sizeof value, relaxation->value);
        g_string_append_printf(text, "%s --%s %s", found->together && i ? "" : "\n ",
                               relaxation->constraint, value);
        if (!found->together || i + 1 == count)
            g_string_append_printf(text, " admits %s", relaxation->network);
    }
    return g_string_free(text, false);
}
