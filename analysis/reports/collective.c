#include "analysis/reports/collective.h"

#include "analysis/reports/json.h"
#include "analysis/reports/legacy.h"
#include "analysis/reports/sheet.h"

#include <inttypes.h>

static json_t *unit_json(const struct collective_report *report,
                         weft_collective_direction direction, const weft_collective_unit *unit)
{
    const weft_collective_unit *parent =
        weft_collective_unit_at(report->plan, direction, unit->parent);
    json_t *ports = json_array();
    for (uint32_t i = 0; i < unit->child_count; i++) {
        const weft_collective_unit *child =
            weft_collective_unit_at(report->plan, direction, unit->children[i]);
        json_array_append_new(ports, json_integer(child->port_at_parent));
    }
    return json_pack("{so si so so so si so si}", "router",
                     json_vertex(report->network, unit->vertex), "unit", (int)unit->number,
                     "parent", parent ? json_vertex(report->network, parent->vertex) : json_null(),
                     "parent_unit", parent ? json_integer(parent->number) : json_null(),
                     "parent_port", parent ? json_integer(unit->port) : json_null(), "vc",
                     (int)unit->vc, "child_ports", ports, "depth", (int)unit->depth);
}

static json_t *tree_json(const struct collective_report *report,
                         weft_collective_direction direction)
{
    json_t *units = json_array();
    const weft_collective_unit *unit;
    for (size_t u = 0; (unit = weft_collective_unit_at(report->plan, direction, u)); u++) {
        if (!unit->is_member)
            json_array_append_new(units, unit_json(report, direction, unit));
    }
    return units;
}

static json_t *time_json(const struct collective_report *report, const weft_collective_time *time)
{
    json_t *object = json_pack("{so so}", "cycles", json_figure(time->cycles), "ns",
                               json_figure(time->cycles / report->setup->clock_ghz));
    if (time != report->timing->hardware)
        json_object_set_new(object, "algorithm", json_text(time->algorithm));
    if (time->left_out) {
        json_object_set_new(object, "left_out", json_text(time->left_out));
        return object;
    }
    json_object_set_new(object, "most_cycles", json_figure((double)time->most_cycles));
    if (time != report->timing->hardware)
        json_object_set_new(object, "messages", json_figure((double)time->messages));
    return object;
}

static json_t *hardware_json(const struct collective_report *report)
{
    const weft_collective_summary *summary = weft_collective_get_summary(report->plan);
    json_t *object = time_json(report, report->timing->hardware);
    json_object_update_new(
        object,
        json_pack("{si si si si ss so si si si}", "depth", (int)summary->depth, "least_depth",
                  (int)summary->least_depth, "inward_depth", (int)summary->inward_depth,
                  "outward_depth", (int)summary->outward_depth, "shape", summary->shape, "root",
                  json_vertex(report->network, summary->root), "routers", (int)summary->routers,
                  "most_children", (int)summary->most_children, "vcs", (int)summary->vcs));
    return object;
}

void collective_fill_json(json_t *object, const struct collective_report *report)
{
    const weft_collective_summary *summary = weft_collective_get_summary(report->plan);
    const weft_collective_timing_options *options = report->options;
    json_t *software = time_json(report, report->timing->software);
    json_t *algorithms = json_array(), *assumes = json_conditions(summary->assumes);
    for (const weft_collective_time *const *time = report->timing->algorithms; *time; time++)
        json_array_append_new(algorithms, time_json(report, *time));
    json_object_set_new(software, "algorithms", algorithms);
    json_t *source =
        summary->source == WEFT_NONE ? json_null() : json_vertex(report->network, summary->source);
    json_t *costs = json_pack("{so so so so so}", "call", json_figure(report->timing->call_ns),
                              "write", json_figure(report->timing->write_ns), "poll",
                              json_figure(report->timing->poll_ns), "startup",
                              json_figure(report->timing->send_ns), "receive",
                              json_figure(report->timing->receive_ns));
    json_object_update_new(
        object,
        json_pack("{so ss si so so so si si so so so so sb ss so so so}", "network",
                  json_text(weft_network_name(report->network)), "operation", summary->operation,
                  "members", (int)summary->members, "source", source, "engine",
                  json_text(weft_table_engine(report->table)), "clock_ghz",
                  json_figure(report->setup->clock_ghz), "flits", (int)options->flits, "repeat",
                  (int)options->repeat, "skew_ns", json_figure(options->skew_ns), "costs_ns", costs,
                  "hardware", hardware_json(report), "software", software, "deadlock_free",
                  summary->deadlock_free == WEFT_PROVEN, "method", summary->method, "assumes",
                  assumes, "inward", tree_json(report, WEFT_INWARD), "outward",
                  tree_json(report, WEFT_OUTWARD)));
    technology_fill_json(object, report->setup->technology);
    json_object_set_new(object, "flit_bits", json_integer(report->setup->flit_bits));
    json_object_set_new(object, "clock_above_ghz", json_figure(report->reached_ghz));
    failed_endpoints_fill_json(object, report->network);
    vc_advice_fill_json(object, report->table);
}

static void append_time(sheet *table, const struct collective_report *report,
                        const weft_collective_time *time)
{
    const weft_collective_timing *timing = report->timing;
    if (time->left_out) {
        sheet_row(table, "%s\t-\t-\t-\t-\tleft out: %s", time->algorithm, time->left_out);
        return;
    }
    sheet_row(table, "%s\t%.0f\t%" PRIu64 "\t%.0f", time->algorithm, time->cycles,
              time->most_cycles, time->cycles / report->setup->clock_ghz);
    if (time == timing->hardware)
        return;
    sheet_cell(table, "%" PRIu64, time->messages);
    if (time == timing->software)
        sheet_cell(table, "best software: %.2f times hardware's time",
                   time->cycles / timing->hardware->cycles);
}

static void append_plan(GString *text, const struct collective_report *report)
{
    const weft_collective_summary *summary = weft_collective_get_summary(report->plan);
    text_fact(text, "Network", "%s", weft_network_name(report->network));
    technology_append_text(text, report->setup->technology);
    text_fact(text, "Operation", "%s among %zu endpoint%s", summary->operation, summary->members,
              plural(summary->members));
    if (summary->source != WEFT_NONE)
        text_fact(text, "Source", "%s", weft_vertex_name(report->network, summary->source));
    text_fact(text, "Tree", "%s%s at %s, in %u router%s; at most %u %s of one, endpoints included",
              summary->shape, report->fan_in_limited ? " within the fan-in (a heuristic)" : "",
              weft_vertex_name(report->network, summary->root), summary->routers,
              plural(summary->routers), summary->most_children,
              summary->most_children == 1 ? "child" : "children");
    text_fact(text, "Depth", "%u (%u inward, %u outward); the least at this root is %u",
              summary->depth, summary->inward_depth, summary->outward_depth, summary->least_depth);
    text_fact(text, "Deadlock-free", "%s, with %u VC%s beside unicast's",
              summary->deadlock_free == WEFT_PROVEN ? "proven" : "no", summary->vcs,
              plural(summary->vcs));
    text_conditions(text, summary->assumes);
    failed_endpoints_append_text(text, report->network);
    vc_advice_append_text(text, report->table);
}

void collective_append_text(GString *text, const struct collective_report *report)
{
    const weft_collective_timing_options *options = report->options;
    append_plan(text, report);
    text_fact(text, "Costs",
              "call %g ns; write %g and poll %g; each message %g to start, %g to receive",
              report->timing->call_ns, report->timing->write_ns, report->timing->poll_ns,
              report->timing->send_ns, report->timing->receive_ns);
    text_fact(text, "Simulated",
              "%zu time%s, %zu flit%s of %u bits, skew up to %g ns, at %g GHz, routed by %s",
              options->repeat, plural(options->repeat), options->flits, plural(options->flits),
              report->setup->flit_bits, options->skew_ns, report->setup->clock_ghz,
              weft_table_engine(report->table));
    clock_check_append_text(text, report->reached_ghz);
    g_string_append(text, "\nFrom the last entry to the last exit:\n");
    g_autoptr(sheet) table = sheet_create("lrrrrl");
    sheet_row(table, "Method\tCycles\tLongest\tns\tMessages");
    append_time(table, report, report->timing->hardware);
    for (const weft_collective_time *const *time = report->timing->algorithms; *time; time++)
        append_time(table, report, *time);
    sheet_append_to(table, text);
}
