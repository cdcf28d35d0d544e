#include "analysis/options/router.h"
#include "analysis/reports/sections/section.h"

enum {
    MOST_ITEMS_SHOWN = 12
};

const struct option catalogue_options[] = {
    {"catalogue", WEFT_OPTION_TEXT, "FILE", "Prices and powers, in place of the built-in examples"},
    {0},
};

weft_status open_catalogue(const weft_request *call, weft_catalogue **catalogue, weft_error *error)
{
    const char *path = option_text(call, "catalogue");
    return path ? weft_catalogue_open(path, &call->context, catalogue, error) : WEFT_OK;
}

/* Marks one part's price or power by where it comes from, and returns the name of that. */
static const char *mark_source(weft_report *figure, weft_cost_source source)
{
    static const char *const names[] = {[WEFT_COST_DESCRIPTION] = "description",
                                        [WEFT_COST_CATALOGUE] = "catalogue",
                                        [WEFT_COST_EXAMPLE] = "example"};
    if (source == WEFT_COST_UNKNOWN)
        report_say(figure, "no figure");
    else if (source == WEFT_COST_EXAMPLE)
        report_remark(figure, " (example)");
    return names[source];
}

static void report_item(weft_report *row, const weft_cost *cost, const weft_cost_item *item)
{
    row->hidden = g_str_equal(item->kind, "host") && !item->price_source && !item->watts_source;
    REPORT_NUMBER(row, item->count, "cost.items[].count", "count", "How many there are");
    REPORT_TEXT(row, item->kind, "cost.items[].kind", "kind",
                "`switch`, `node`, `host` or `cable`");
    REPORT_TEXT(row, item->name, "cost.items[].name", "name", "As the description declares it",
                .quiet = true);
    REPORT_NUMBER(row, item->gbps, "cost.items[].gbps", "speed",
                  "Of a cable, or of a vertex's fastest link", "Gb/s");
    if (g_str_equal(item->kind, "cable")) {
        REPORT_TEXT(row, item->medium, "cost.items[].medium", "medium", "A cable's medium",
                    .quiet = true);
        REPORT_NUMBER(row, item->length_m, "cost.items[].length_m", "length in m",
                      "A cable's length", "m", .quiet = true);
    } else {
        REPORT_NUMBER(row, item->ports, "cost.items[].ports", "ports", "A vertex's ports");
    }
    weft_report *price = REPORT_NUMBER(row, item->price, "cost.items[].unit_price", "price each",
                                       "The price of one");
    price->hidden = isnan(cost->price->total);
    REPORT_TEXT(row, mark_source(price, item->price_source), "cost.items[].price_source", NULL,
                "`description`, `catalogue`, `example` or null");
    weft_report *watts = REPORT_NUMBER(row, item->watts, "cost.items[].unit_watts", "W each",
                                       "The power of one", "W");
    watts->standing = cost->chip ? WEFT_STANDING_ESTIMATE : WEFT_STANDING_PLAIN;
    REPORT_TEXT(row, mark_source(watts, item->watts_source), "cost.items[].watts_source", NULL,
                "The same for its power");
}

static void report_parts(weft_report *section, const weft_cost *cost)
{
    report_say(section, "%s", AMOUNT(cost->cables, "cable(s)"));
    if (cost->switches)
        report_remark(section, " and %s", AMOUNT(cost->switches, "switch(es)"));
    REPORT_NUMBER(section, cost->switches, "cost.switches", NULL, "The switches that were built");
    REPORT_NUMBER(section, cost->cables, "cost.cables", NULL,
                  "A two-way link is one cable, and so is a one-way link. A service host's link "
                  "counts only if the description prices it",
                  .better = LESS_IS_BETTER, .row = "Cables");
    REPORT_NUMBER(section, cost->price->from_examples, "cost.price_from_examples", NULL,
                  "How much of the price comes from example figures");
    REPORT_NUMBER(section, cost->watts->from_examples, "cost.watts_from_examples", NULL,
                  "The same for the power", "W");
    REPORT_NUMBER(section, cost->price->unknown, "cost.parts_without_price", NULL,
                  "Routers and cables with no price. If there are any, `price` is a lower bound");
    REPORT_NUMBER(section, cost->watts->unknown, "cost.parts_without_watts", NULL,
                  "The same for the power");
    weft_report *items = REPORT_LIST(section, "cost.items", "", "Groups of parts that are alike",
                                     .most = MOST_ITEMS_SHOWN);
    for (size_t i = 0; i < cost->item_count; i++)
        report_item(report_row(items), cost, cost->items[i]);
}

static void explain_total(weft_report *part, const weft_cost_total *total)
{
    if (total->unknown)
        part->standing = WEFT_STANDING_AT_LEAST;
    if (total->from_examples > 0) {
        report_margins(report_qualify(part, " (example figures)"), 0, 0);
        if (total->from_examples == total->total)
            report_remark(part, ", all of it from example figures");
        else
            report_remark(part, ", of which %s from example figures",
                          AMOUNT(total->from_examples, part->figure->unit));
    }
    if (total->unknown)
        report_remark(part, "%s; no figure for %s", part->remark ? part->remark : "",
                      AMOUNT(total->unknown, "part(s)"));
}

static void report_chip(weft_report *report, weft_report *section, const weft_chip_cost *chip)
{
    report_evidence(report, "", "at full load and %s", AMOUNT(chip->clock_ghz, "GHz"));
    weft_report *area = REPORT_NUMBER(
        report, chip->router_mm2 + chip->wire_mm2, "area_mm2", "Area",
        "Only for a chip: its routers and wires", "mm²", .standing = WEFT_STANDING_ESTIMATE,
        .headline = true, .better = LESS_IS_BETTER, .row = "Area (estimate)", .tolerance = 0.1);
    report_remark(area, ": %s of routers and %s of wires, in an example 45 nm process",
                  amount_of(chip->router_mm2, chip->router_mm2, area->figure, area->standing).text,
                  amount_of(chip->wire_mm2, chip->wire_mm2, area->figure, area->standing).text);
    weft_report *parts = REPORT_SECTION(section, "cost.chip", NULL, "Only for a chip");
    REPORT_NUMBER(parts, (double)chip->gates, "cost.chip.gates", NULL, "Of all its routers",
                  "NAND2 equivalents", .standing = WEFT_STANDING_ESTIMATE);
    REPORT_NUMBER(parts, chip->clock_ghz, "cost.chip.clock_ghz", NULL,
                  "The clock that the power assumes", "GHz");
    REPORT_NUMBER(parts, chip->router_mm2, "cost.chip.router_mm2", NULL, "The routers' area", "mm²",
                  .standing = WEFT_STANDING_ESTIMATE);
    REPORT_NUMBER(parts, chip->wire_mm2, "cost.chip.wire_mm2", NULL, "The wires' area", "mm²",
                  .standing = WEFT_STANDING_ESTIMATE);
}

weft_status cost_section(const weft_request *call, analysis *results, weft_report *report,
                         weft_error *error)
{
    g_autoptr(weft_catalogue) catalogue = NULL;
    TRY(open_catalogue(call, &catalogue, error));
    weft_router_options routers;
    TRY(read_router_options(call, &routers, error));
    weft_cost_options options = {&call->context, .catalogue = catalogue, .routers = &routers};
    g_autoptr(weft_cost) cost = NULL;
    TRY(weft_estimate_cost(results->network, &options, &cost, error));
    if (cost->price->unknown)
        context_warn(&call->context,
                     "%s has parts without a price: the total leaves out %u; add rows that fit to "
                     "the catalogue",
                     results->network->name, cost->price->unknown);

    weft_report *section =
        REPORT_SECTION(report, "cost", "Parts", "What was built, so failed parts count");
    report_parts(section, cost);
    explain_total(REPORT_NUMBER(report, cost->price->total, "price", "Price",
                                "The total, in the catalogue's currency. Null for a chip",
                                .headline = true, .better = LESS_IS_BETTER),
                  cost->price);
    report_find(report, "price")->hidden = isnan(cost->price->total);
    weft_report *watts = REPORT_NUMBER(report, cost->watts->total, "watts", "Power", "The total",
                                       "W", .headline = true, .better = LESS_IS_BETTER);
    if (cost->chip && cost->watts->from_examples > 0)
        watts->standing = WEFT_STANDING_ESTIMATE;
    explain_total(watts, cost->watts);
    if (cost->chip)
        report_chip(report, section, cost->chip);
    if (cost->price->from_examples > 0 || (!cost->chip && cost->watts->from_examples > 0))
        report_evidence(report, "",
                        "to use your own figures, edit what 'weft catalogue' prints and give it to "
                        "--catalogue");
    return WEFT_OK;
}
