#include "analysis/reports/exploration.h"

#include "report/numbers.h"

#include <math.h>

#define FIGURE_GROUP "explore"

static void report_design(weft_report *row, const weft_design *design)
{
    REPORT_TEXT(row, design->network, "designs[].network", NULL, "The call");
    REPORT_TEXT(row, design->family, "designs[].family", NULL,
                "The family or file that proposed it");
    REPORT_FLAG(row, design->pareto, "designs[].pareto", NULL, "Whether it is on its front");
    REPORT_FLAG(row, design->contested, "designs[].contested", NULL,
                "It is not proven to be dominated, but would be for some values within the "
                "intervals");
    REPORT_FLAG(row, design->family_best, "designs[].family_best", NULL,
                "It has its family's highest proven throughput, at the least price");
    REPORT_FLAG(row, design->has_nodes, "designs[].has_nodes", NULL,
                "Designs with nodes have a front of their own");
    REPORT_FLAG(row, design->lacks_prices, "designs[].lacks_prices", NULL,
                "So do those in which some router or cable has no price");
    REPORT_NUMBER(row, design->throughput_upper_gbps, "designs[].throughput_ceiling_gbps", NULL,
                  "The upper bound used for dominance. On a large network it can be below "
                  "`analyze`'s",
                  "Gb/s", .standing = WEFT_STANDING_AT_MOST);
    REPORT_NUMBER(row, design->price, "designs[].ranking_price", NULL,
                  "The price by which it is ranked. A chip has no `price`, so it is ranked as if "
                  "its parts were a cluster's");
    if (design->vcs)
        REPORT_NUMBER(row, design->vcs, "designs[].vcs", NULL,
                      "With `--max-vcs`: the classes of the routing found");
}

/* People get what the search itself measured, which needs no further analysis. */
static void show_design(weft_report *row, const weft_design *design)
{
    report_note(row, "", "%c%c", design->family_best ? '*' : ' ', design->contested ? '?' : ' ');
    weft_report *price = REPORT_NUMBER(row, design->price, NULL, "Price");
    if (design->lacks_prices)
        report_say(
            price, ">= %s",
            amount_of(design->price, design->price, price->figure, WEFT_STANDING_AT_LEAST).text);
    double lower = design->throughput_lower_gbps, upper = design->throughput_upper_gbps;
    report_exact(REPORT_INTERVAL(row, lower, upper, NULL, "Gb/s each", .digits = 4),
                 lower >= upper * (1 - 1e-6));
    REPORT_NUMBER(row, design->diameter, NULL, "Diameter");
    REPORT_NUMBER(row, design->endpoints, NULL, "Endpoints");
    REPORT_NUMBER(row, design->routers, NULL, "Routers");
    REPORT_INTERVAL(row, design->bisection_lower_gbps, design->bisection_upper_gbps, NULL,
                    "Bisection", NULL, "Gb/s")
        ->hidden = isnan(design->bisection_lower_gbps);
    REPORT_NUMBER(row, design->vcs, NULL, "VCs", .quiet = true);
    REPORT_TEXT(row, design->network, NULL, "Network");
}

/* The designs from `first` up to `end` compare with one another. */
static void show_table(weft_report *report, const weft_exploration *found, size_t first, size_t end,
                       bool front)
{
    weft_report *table = report_name(REPORT_LIST(report, .quiet = true), NULL,
                                     front ? "Pareto front" : "Families' best off the front");
    report_remark(table, ", with %s as endpoints%s",
                  found->designs[first]->has_nodes ? "nodes" : "hosts",
                  found->designs[first]->lacks_prices ? " and some parts unpriced" : "");
    for (size_t i = first; i < end; i++) {
        if (found->designs[i]->pareto == front)
            show_design(report_row(table), found->designs[i]);
    }
}

static bool are_comparable(const weft_design *a, const weft_design *b)
{
    return a->has_nodes == b->has_nodes && a->lacks_prices == b->lacks_prices;
}

static void explain_tables(weft_report *report, const weft_exploration *found)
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
    report_note(report, "*", "its family's highest proven throughput, at the least price");
    if (contested)
        report_note(report, "?",
                    "not proven to be dominated, but the throughput intervals allow it");
    report_note(report, "Gb/s each",
                "throughput of an endpoint: uniform traffic, best possible routing");
    if (nodes && hosts)
        report_note(report, "Nodes",
                    "have a front of their own, since a node's own port is unlimited");
    if (unpriced)
        report_note(report, ">=", "leaves out the routers or cables that have no price");
    if (isnan(found->designs[0]->bisection_lower_gbps))
        report_note(report, "Bisection", "is shown with --min-bisection, even of 0, and in --json");
    if (examples)
        report_note(report, "Prices", "use example figures; give your own with --catalogue");
    if (chips)
        report_note(report, "Technology",
                    "a chip has no price; these rank it as if its parts were a cluster's");
}

static size_t count_undecided(const weft_exploration *found)
{
    size_t count = 0;
    for (size_t i = 0; i < found->omission_count; i++)
        count += found->omissions[i]->undecided ? found->omissions[i]->count : 0;
    return count;
}

static void report_omissions(weft_report *report, const weft_exploration *found)
{
    report_remark(REPORT_NUMBER(report, (double)found->proposed, "proposed", "Proposed",
                                "The calls considered. Each is in `designs` or counted once in "
                                "`omitted`",
                                "design(s)"),
                  ", of which %zu %s shown", found->design_count,
                  found->design_count == 1 ? "is" : "are");
    weft_report *omitted = REPORT_SECTION(report, "omitted", "", "Counts by reason");
    for (int undecided = 0; undecided < 2; undecided++) {
        for (size_t i = 0; i < found->omission_count; i++) {
            const weft_omission *omission = found->omissions[i];
            if (omission->undecided != undecided)
                continue;
            weft_report *count = REPORT_NUMBER(
                omitted, (double)omission->count, "omitted.REASON", NULL,
                "`invalid`, `disconnected`, `endpoints`, `radix`, `price`, `diameter`, "
                "`bisection`, `vcs`, `pruned` or `dominated`; or the undecided `too-large`, "
                "`price-undecided`, `bisection-undecided` or `vcs-undecided`",
                .detail = true);
            g_autofree char *label = g_strconcat(AMOUNT(count->number, NULL),
                                                 undecided ? " undecided" : " left out", NULL);
            report_say(report_name(count, omission->reason.name, label), "%s",
                       omission->reason.summary);
        }
    }
    REPORT_NUMBER(report, (double)count_undecided(found), "undecided", NULL,
                  "The sum of those four");
    weft_report *unmatched = REPORT_LIST(report, "unmatched", "Nothing from",
                                         "The families and files of which nothing is proven to fit",
                                         .quiet = true, .most = UINT_MAX);
    unmatched->hidden = !found->design_count;
    for (const char *const *name = found->unmatched; *name; name++)
        report_text(unmatched, NULL, *name);
}

void report_exploration(weft_report *report, const weft_exploration *found)
{
    weft_report *designs = REPORT_LIST(
        report, "designs", NULL,
        "The fronts and the families' best. Each also has the [analysis] of "
        "`analyze --only distance,bisection,throughput,cost`, with the same values at the same "
        "`--effort` and `--seed`");
    for (size_t i = 0; i < found->design_count; i++)
        report_design(report_row(designs), found->designs[i]);
    for (size_t first = 0, end = 0; first < found->design_count; first = end) {
        while (end < found->design_count &&
               are_comparable(found->designs[first], found->designs[end]))
            end++;
        show_table(report, found, first, end, true);
        show_table(report, found, first, end, false);
    }
    if (found->design_count)
        explain_tables(report, found);
    report_omissions(report, found);
    weft_report *binding =
        REPORT_LIST(report, "binding", NULL, "When nothing fits: the constraints to loosen");
    for (size_t i = 0; i < found->relaxation_count; i++) {
        const weft_relaxation *relaxation = found->relaxations[i];
        weft_report *row = report_row(binding);
        REPORT_TEXT(row, relaxation->constraint, "binding[].constraint", NULL, "The option's name");
        REPORT_NUMBER(row, relaxation->value, "binding[].nearest", NULL,
                      "Its nearest value that admits a design");
        REPORT_TEXT(row, relaxation->network, "binding[].network", NULL, "That design");
    }
    REPORT_FLAG(report, found->together, "binding_together", NULL,
                "Whether all those changes are needed, and not just one");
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
