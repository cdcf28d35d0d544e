#include "analysis/options/router.h"
#include "analysis/reports/sections/section.h"

#include <math.h>

enum {
    MOST_ITEMS_SHOWN = 12
};

static weft_status run_cost(const weft_request *call, analysis *results, void **result,
                            weft_error *error)
{
    g_autoptr(weft_catalogue) catalogue = NULL;
    if (option_text(call, "catalogue"))
        TRY(weft_catalogue_open(option_text(call, "catalogue"), &call->context, &catalogue, error));
    weft_cost_options options = WEFT_COST_OPTIONS_INIT;
    options.context = &call->context;
    options.catalogue = catalogue;
    weft_router_options routers;
    TRY(read_router_options(call, &routers, error));
    options.routers = &routers;
    weft_cost *cost;
    TRY(weft_estimate_cost(results->network, &options, &cost, error));
    *result = cost;
    if (cost->price->unknown) {
        g_autofree char *detail = g_strdup_printf(
            "the total leaves out %u; add rows that fit to the catalogue", cost->price->unknown);
        section_warn(call, results, "has parts without a price", detail);
    }
    return WEFT_OK;
}

static json_t *source_json(weft_cost_source source)
{
    static const char *const names[] = {[WEFT_COST_DESCRIPTION] = "description",
                                        [WEFT_COST_CATALOGUE] = "catalogue",
                                        [WEFT_COST_EXAMPLE] = "example"};
    return json_text(names[source]);
}

static bool is_cable(const weft_cost_item *item)
{
    return g_str_equal(item->kind, "cable");
}

static json_t *item_json(const weft_cost_item *item)
{
    json_t *entry = json_object();
    json_object_set_new(entry, "kind", json_text(item->kind));
    json_object_set_new(entry, "name", json_text(item->name));
    set_figure(entry, "count", item->count);
    set_figure(entry, "gbps", item->gbps);
    if (is_cable(item)) {
        json_object_set_new(entry, "medium", json_text(item->medium));
        set_figure(entry, "length_m", item->length_m);
    } else {
        set_figure(entry, "ports", item->ports);
    }
    set_figure(entry, "unit_price", item->price);
    json_object_set_new(entry, "price_source", source_json(item->price_source));
    set_figure(entry, "unit_watts", item->watts);
    json_object_set_new(entry, "watts_source", source_json(item->watts_source));
    return entry;
}

static json_t *chip_json(const weft_chip_cost *chip)
{
    json_t *entry = json_object();
    set_figure(entry, "gates", (double)chip->gates);
    set_figure(entry, "clock_ghz", chip->clock_ghz);
    set_figure(entry, "router_mm2", chip->router_mm2);
    set_figure(entry, "wire_mm2", chip->wire_mm2);
    return entry;
}

static void cost_to_json(G_GNUC_UNUSED const analysis *results, const void *result, json_t *object)
{
    const weft_cost *cost = result;
    json_t *entry = json_object(), *items = json_array();
    set_figure(object, "price", cost->price->total);
    set_figure(object, "watts", cost->watts->total);
    if (cost->chip) {
        set_figure(object, "area_mm2", cost->chip->router_mm2 + cost->chip->wire_mm2);
        json_object_set_new(entry, "chip", chip_json(cost->chip));
    }
    json_object_set_new(object, "cost", entry);
    set_figure(entry, "switches", cost->switches);
    set_figure(entry, "cables", cost->cables);
    set_figure(entry, "price_from_examples", cost->price->from_examples);
    set_figure(entry, "watts_from_examples", cost->watts->from_examples);
    set_figure(entry, "parts_without_price", cost->price->unknown);
    set_figure(entry, "parts_without_watts", cost->watts->unknown);
    for (size_t i = 0; i < cost->item_count; i++)
        json_array_append_new(items, item_json(cost->items[i]));
    json_object_set_new(entry, "items", items);
}

/* A chip's figures are rough products of examples, and the others sums of what was given. */
static int digits_of(const weft_cost *cost)
{
    return cost->chip && cost->watts->total < 1000 ? 3 : 12;
}

static void total_to_text(GString *text, const char *label, const weft_cost_total *total,
                          const char *unit, int digits)
{
    g_autoptr(GString) line = g_string_new(total->unknown ? "at least " : "");
    g_string_append_printf(line, "%.*g%s", digits, total->total, unit);
    if (total->from_examples > 0 && total->from_examples == total->total)
        g_string_append(line, ", all of it from example figures");
    else if (total->from_examples > 0)
        g_string_append_printf(line, ", of which %.*g%s from example figures", digits,
                               total->from_examples, unit);
    if (total->unknown)
        g_string_append_printf(line, "; no figure for %u part%s", total->unknown,
                               plural(total->unknown));
    text_fact(text, label, "%s", line->str);
}

static void append_figure(GString *line, double figure, const char *unit, int digits,
                          weft_cost_source source, const char *otherwise)
{
    if (source == WEFT_COST_UNKNOWN)
        g_string_append(line, otherwise);
    else
        g_string_append_printf(line, "%.*g%s%s", digits, figure, unit,
                               source == WEFT_COST_EXAMPLE ? " (example)" : "");
}

static void item_to_text(const weft_cost *cost, const weft_cost_item *item, GString *text)
{
    g_autoptr(GString) line = g_string_new(NULL);
    if (item->name)
        g_string_append_printf(line, "%s, ", item->name);
    if (!is_cable(item))
        g_string_append_printf(line, "%u port%s, ", item->ports, plural(item->ports));
    g_string_append_printf(line, "%g Gb/s", item->gbps);
    if (item->medium)
        g_string_append_printf(line, ", %s", item->medium);
    if (!isnan(item->length_m))
        g_string_append_printf(line, ", %g m", item->length_m);
    g_string_append(line, ": each ");
    if (!isnan(cost->price->total)) {
        append_figure(line, item->price, "", 12, item->price_source, "no price");
        g_string_append(line, ", ");
    }
    append_figure(line, item->watts, " W", digits_of(cost), item->watts_source, "no power figure");
    bool takes_es = item->count != 1 && g_str_equal(item->kind, "switch");
    g_autofree char *label = g_strdup_printf("  %u %s%s", item->count, item->kind,
                                             takes_es ? "es" : plural(item->count));
    text_fact(text, label, "%s", line->str);
}

static void cost_to_text(G_GNUC_UNUSED const analysis *results, const void *result, GString *text)
{
    const weft_cost *cost = result;
    const weft_chip_cost *chip = cost->chip;
    if (!isnan(cost->price->total))
        total_to_text(text, "Price", cost->price, "", 12);
    if (chip)
        text_fact(text, "Area",
                  "%.3g mm² of routers and %.3g mm² of wires, estimated for an example 45 nm "
                  "process",
                  chip->router_mm2, chip->wire_mm2);
    total_to_text(text, "Power", cost->watts, " W", digits_of(cost));
    if (chip)
        text_fact(text, "", "an estimate at full load and %.4g GHz", chip->clock_ghz);
    size_t listed = 0;
    for (size_t i = 0; i < cost->item_count; i++) {
        const weft_cost_item *item = cost->items[i];
        bool counts = !g_str_equal(item->kind, "host") || item->price_source || item->watts_source;
        if (counts && listed++ < MOST_ITEMS_SHOWN)
            item_to_text(cost, item, text);
    }
    if (listed > MOST_ITEMS_SHOWN)
        text_fact(text, "", "and %zu more, which --json lists", listed - MOST_ITEMS_SHOWN);
    if (cost->price->from_examples > 0 || (!chip && cost->watts->from_examples > 0))
        text_fact(text, "",
                  "to use your own figures, edit what 'weft catalogue' prints and give it "
                  "to --catalogue");
}

static void destroy_cost(void *result)
{
    weft_cost_destroy(result);
}

const struct section cost_section = {
    .name = "cost",
    .summary = "Switches and cables, with their price and power, or a chip's area and power",
    .whole_only = true,
    .runs_first = true,
    .run = run_cost,
    .to_json = cost_to_json,
    .to_text = cost_to_text,
    .destroy = destroy_cost,
};
