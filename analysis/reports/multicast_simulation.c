#include "analysis/reports/multicast_simulation.h"

#include "analysis/reports/json.h"
#include "analysis/reports/legacy.h"
#include "analysis/reports/sheet.h"

#include <inttypes.h>
#include <math.h>

weft_status price_routers(const weft_table *table, const weft_router_options *routers,
                          weft_gates **gates, weft_error *error)
{
    weft_router_options quiet = *routers;
    quiet.context = NULL;
    weft_status status =
        routers->multicast ? weft_estimate_gates(table, &quiet, gates, error) : WEFT_OK;
    return status == WEFT_UNSUPPORTED ? WEFT_OK : status;
}

static void set_figure(json_t *object, const char *key, double value)
{
    json_object_set_new(object, key, json_figure(value));
}

json_t *json_router_price(const weft_gates *gates)
{
    if (!gates)
        return json_null();
    json_t *object = json_pack("{so sb}", "replication", json_text(gates->replication),
                               "calibrated", gates->calibrated);
    set_figure(object, "network_gates", (double)gates->network_gates);
    set_figure(object, "multicast_gates", (double)gates->multicast_gates);
    return object;
}

void multicast_costs_fill_json(const weft_simulation *simulation, json_t *object)
{
    set_figure(object, "startup", (double)simulation->startup);
    set_figure(object, "receive", (double)simulation->receive);
    set_figure(object, "header", simulation->header_flits);
}

void multicasts_fill_json(const struct simulation_report *report, json_t *object)
{
    if (!report->plan)
        return;
    double rate = report->options->multicast_rate;
    json_t *multicast = json_object();
    multicast_fill_json(multicast, report->plan, report->network, report->table);
    set_figure(multicast, "rate", rate > 0 ? rate : NAN);
    multicast_costs_fill_json(report->simulation, multicast);
    json_object_set_new(multicast, "gates", json_router_price(report->gates));
    json_object_set_new(object, "multicast", multicast);
}

void multicast_point_fill_json(const struct simulation_report *report, const weft_load_point *point,
                               json_t *object)
{
    if (!report->plan)
        return;
    json_t *multicast = json_object(), *without = json_null();
    set_figure(multicast, "count", (double)point->multicast_latency->packets);
    set_figure(multicast, "accepted", point->multicast_accepted);
    latency_fill_json(multicast, point->multicast_latency, report->setup->clock_ghz);
    if (point->without_multicast) {
        without = json_pack("{ss}", "status", load_status_name(point->without_multicast->status));
        set_figure(without, "accepted", point->without_multicast->accepted);
        latency_fill_json(without, point->without_multicast->latency, report->setup->clock_ghz);
    }
    json_object_set_new(object, "multicast", multicast);
    json_object_set_new(object, "without_multicast", without);
}

static void append_routers(const struct simulation_report *report, GString *text)
{
    const weft_gates *gates = report->gates;
    const char *replication = report->setup->replication;
    text_fact(text, "  copied by", "%s", replication ? replication : "software alone");
    if (gates)
        text_fact(text, "  gates", "%" PRIu64 ", of which %" PRIu64 " for multicast (%s estimate)",
                  gates->network_gates, gates->multicast_gates,
                  gates->calibrated ? "calibrated" : "extrapolated");
}

void multicasts_append_setup(const struct simulation_report *report, GString *text)
{
    if (!report->plan)
        return;
    const weft_multicast_verdict *verdict = weft_multicast_get_verdict(report->plan);
    const weft_simulation *simulation = report->simulation;
    double ghz = report->setup->clock_ghz;
    text_fact(text, "Multicast", "%zu group%s by %s, on %u VC class%s with %u ejection channel%s",
              verdict->groups, plural(verdict->groups), verdict->scheme, verdict->vcs,
              verdict->vcs == 1 ? "" : "es", verdict->ejection, plural(verdict->ejection));
    if (!verdict->safe)
        text_fact(text, "  NOT SAFE", "%s", verdict->problem);
    if (report->options->multicast_rate > 0)
        text_fact(text, "  rate", "%g a cycle in all", report->options->multicast_rate);
    else
        text_fact(text, "  rate", "every group once, as the window opens");
    text_fact(text, "  software",
              "%" PRIu64 " cycles (%.4g ns) to start a worm, %" PRIu64 " (%.4g ns) to receive at a "
              "relay",
              simulation->startup, (double)simulation->startup / ghz, simulation->receive,
              (double)simulation->receive / ghz);
    if (simulation->header_flits)
        text_fact(text, "  header", "adds up to %u flit%s", simulation->header_flits,
                  plural(simulation->header_flits));
    append_routers(report, text);
}

static void add_figure(sheet *table, int decimals, double figure)
{
    if (isnan(figure))
        sheet_cell(table, "-");
    else
        sheet_cell(table, "%.*f", decimals, figure);
}

static void append_multicasts(const struct simulation_report *report, GString *text)
{
    g_autoptr(sheet) table = sheet_create("rlr");
    sheet_row(table, "offered\tstatus\tmean\t95%% +/-\tmedian\tp99\tmost\tmean ns\tmulticasts");
    for (size_t i = 0; i < report->simulation->point_count; i++) {
        const weft_load_point *point = report->simulation->points[i];
        const weft_latency *latency = point->multicast_latency;
        sheet_row(table, "%.4g\t%s", point->offered, load_status_name(point->status));
        add_figure(table, 2, latency->mean);
        add_figure(table, 2, latency->margin);
        add_figure(table, 0, latency->median);
        add_figure(table, 0, latency->p99);
        add_figure(table, 0, latency->most);
        add_figure(table, 1, latency->mean / report->setup->clock_ghz);
        sheet_cell(table, "%" PRIu64, latency->packets);
    }
    g_string_append(text, "\nMulticast latency, in cycles from creation to the last member's tail, "
                          "at each unicast load:\n");
    sheet_append_to(table, text);
}

static void append_effect(const weft_simulation *simulation, GString *text)
{
    g_autoptr(sheet) table = sheet_create("rrrrrrl");
    sheet_row(table, "offered\tmean without\twith\tchange\tp99 without\twith");
    bool any = false;
    for (size_t i = 0; i < simulation->point_count; i++) {
        const weft_load_point *with = simulation->points[i], *without = with->without_multicast;
        if (!without)
            continue;
        any = true;
        double change = with->latency->mean / without->latency->mean - 1;
        sheet_row(table, "%.4g", with->offered);
        add_figure(table, 2, without->latency->mean);
        add_figure(table, 2, with->latency->mean);
        if (with->status == WEFT_STABLE && without->status == WEFT_STABLE && !isnan(change))
            sheet_cell(table, "%+.1f%%", 100 * change);
        else
            sheet_cell(table, "-");
        add_figure(table, 0, without->latency->p99);
        add_figure(table, 0, with->latency->p99);
        if (without->status != WEFT_STABLE)
            sheet_cell(table, "%s without them too", load_status_name(without->status));
    }
    if (!any)
        return;
    g_string_append(text, "\nUnicast latency, without the multicasts and with them:\n");
    sheet_append_to(table, text);
}

void multicasts_append_latencies(const struct simulation_report *report, GString *text)
{
    if (!report->plan)
        return;
    append_multicasts(report, text);
    append_effect(report->simulation, text);
}
