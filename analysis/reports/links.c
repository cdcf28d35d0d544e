#include "analysis/reports/links.h"

#include "analysis/reports/json.h"
#include "analysis/reports/sheet.h"

#include <math.h>

struct link_summary {
    uint32_t channels, with_energy;
    double least_gbps, most_gbps;
};

/* NAN where no cable gives an energy, or nothing was delivered. */
struct energy {
    double watts, pj_per_bit;
};

static struct link_summary summarize(const struct simulation_report *report)
{
    struct link_summary links = {weft_network_counts(report->network)->channels, 0, NAN, NAN};
    for (uint32_t c = 0; c < links.channels; c++) {
        double gbps = weft_simulator_channel_gbps(report->simulator, c);
        links.least_gbps = fmin(links.least_gbps, gbps);
        links.most_gbps = fmax(links.most_gbps, gbps);
        links.with_energy += !isnan(weft_simulator_channel_pj_per_bit(report->simulator, c));
    }
    return links;
}

static json_t *json_budget(const weft_budget *budget)
{
    if (!budget)
        return json_null();
    return json_pack("{ss so so so so sI sb so so so}", "kind", budget->kind, "gbps",
                     json_figure(budget->gbps), "link_scale", json_figure(budget->link_scale),
                     "narrowest_gbps", json_figure(budget->narrowest_gbps), "widest_gbps",
                     json_figure(budget->widest_gbps), "channels", (json_int_t)budget->channels,
                     "exact", budget->exact, "lower_gbps", json_figure(budget->lower_gbps),
                     "boards", json_figure(budget->boards ? (double)budget->boards : NAN),
                     "grouping", json_text(budget->grouping.name));
}

void links_fill_json(const struct simulation_report *report, json_t *object)
{
    struct link_summary links = summarize(report);
    json_object_set_new(object, "links",
                        json_pack("{sI so so sI}", "channels", (json_int_t)links.channels,
                                  "least_gbps", json_figure(links.least_gbps), "most_gbps",
                                  json_figure(links.most_gbps), "channels_with_energy",
                                  (json_int_t)links.with_energy));
    json_object_set_new(object, "budget", json_budget(report->budget));
}

static char *describe_range(double least, double most)
{
    return least == most ? g_strdup_printf("%.6g", most)
                         : g_strdup_printf("%.6g to %.6g", least, most);
}

static void budget_append_text(const weft_budget *budget, double clock_ghz, GString *text)
{
    if (budget->boards)
        text_fact(text, "Budget",
                  "%.6g Gb/s out of a board, over %u channel%s on the busiest of %u (%s)",
                  budget->gbps, budget->channels, plural(budget->channels), budget->boards,
                  budget->grouping.summary);
    else
        text_fact(text, "Budget",
                  "%.6g Gb/s across the bisection, over %u channel%s between routers", budget->gbps,
                  budget->channels, plural(budget->channels));
    g_autofree char *gbps = describe_range(budget->narrowest_gbps, budget->widest_gbps);
    g_autofree char *bits =
        describe_range(budget->narrowest_gbps / clock_ghz, budget->widest_gbps / clock_ghz);
    text_fact(text, "", "links between routers are scaled by %.6g, to %s Gb/s (bits a cycle: %s)",
              budget->link_scale, gbps, bits);
    if (!budget->exact)
        text_fact(
            text, "",
            "the scale is an estimate, from the best cut found; the bisection is proven to be "
            "at least %.6g Gb/s",
            budget->lower_gbps);
}

void links_append_text(const struct simulation_report *report, GString *text)
{
    struct link_summary links = summarize(report);
    g_autofree char *gbps = describe_range(links.least_gbps, links.most_gbps);
    if (links.channels)
        text_fact(text, "Links", "%u channel%s of %s Gb/s", links.channels, plural(links.channels),
                  gbps);
    if (report->budget)
        budget_append_text(report->budget, report->setup->clock_ghz, text);
}

void energy_fill_json(const struct simulation_report *report, const weft_load_point *point,
                      json_t *object)
{
    struct energy energy = {point->link_watts, point->link_pj_per_bit};
    json_object_set_new(object, "link_watts", json_figure(energy.watts));
    json_object_set_new(object, "link_pj_per_bit", json_figure(energy.pj_per_bit));
}

void energy_append_text(const struct simulation_report *report, GString *text)
{
    struct link_summary links = summarize(report);
    if (!links.with_energy)
        return;
    g_string_append_printf(text, "\nEnergy of the links, on the %u of %u channels that give one:\n",
                           links.with_energy, links.channels);
    g_autoptr(sheet) table = sheet_create("r");
    sheet_row(table, "offered\twatts\tpJ a delivered bit");
    for (size_t i = 0; i < report->simulation->point_count; i++) {
        const weft_load_point *point = report->simulation->points[i];
        struct energy energy = {point->link_watts, point->link_pj_per_bit};
        sheet_row(table, "%.4g\t%.4g", point->offered, energy.watts);
        if (isnan(energy.pj_per_bit))
            sheet_cell(table, "-");
        else
            sheet_cell(table, "%.4g", energy.pj_per_bit);
    }
    sheet_append_to(table, text);
}
