#include "analysis/reports/gates.h"

#include "analysis/reports/json.h"
#include "analysis/reports/sheet.h"
#include "analysis/reports/technology.h"

#include <inttypes.h>

static void set_figure(json_t *object, const char *key, double value)
{
    json_object_set_new(object, key, json_figure(value));
}

static json_t *form_json(uint64_t gates, double delay_ns)
{
    json_t *object = json_object();
    set_figure(object, "gates", gates);
    set_figure(object, "delay_ns", delay_ns);
    return object;
}

static json_t *routing_json(const weft_routing_logic *logic)
{
    json_t *object = form_json(logic->gates, logic->delay_ns);
    json_object_set_new(object, "form", json_string(logic->form));
    set_figure(object, "rows", logic->rows);
    json_object_set_new(object, "table", form_json(logic->table_gates, logic->table_delay_ns));
    json_object_set_new(object, "compiled",
                        logic->not_compiled
                            ? json_null()
                            : form_json(logic->compiled_gates, logic->compiled_delay_ns));
    json_object_set_new(object, "not_compiled", json_text(logic->not_compiled));
    return object;
}

static json_t *parts_json(const weft_gate_part *parts, size_t count)
{
    json_t *object = json_object();
    for (size_t i = 0; i < count; i++)
        set_figure(object, parts[i].name, parts[i].gates);
    return object;
}

static json_t *measured_json(const weft_synthesis *measured)
{
    json_t *object = json_object();
    set_figure(object, "gates", measured->gates);
    set_figure(object, "delay_ns", measured->delay_ns);
    set_figure(object, "flip_flops", measured->flip_flops);
    set_figure(object, "luts", measured->luts);
    return object;
}

static json_t *kind_json(const weft_router_kind *kind)
{
    json_t *object = json_object();
    set_figure(object, "count", kind->count);
    set_figure(object, "ports", kind->ports);
    set_figure(object, "inputs", kind->inputs);
    set_figure(object, "outputs", kind->outputs);
    set_figure(object, "gates", kind->gates);
    json_object_set_new(object, "parts", parts_json(kind->parts, kind->part_count));
    set_figure(object, "router_gates", kind->router_gates);
    set_figure(object, "delay_ns", kind->delay_ns);
    set_figure(object, "buffer_bits", kind->buffer_bits);
    json_object_set_new(object, "routing", routing_json(kind->routing));
    if (kind->measured)
        json_object_set_new(object, "measured", measured_json(kind->measured));
    return object;
}

static const char *standing(const weft_gates *gates)
{
    return gates->calibrated ? "calibrated estimate" : "extrapolated estimate";
}

static bool is_design(const weft_router_spec *spec, const char *name)
{
    return g_str_equal(spec->router, name);
}

void spec_fill_json(json_t *object, const weft_router_spec *spec)
{
    technology_fill_json(object, spec->technology);
    json_object_set_new(object, "router", json_string(spec->router));
    if (spec->queue_unit)
        set_figure(object, "queue", spec->queue_depth);
    set_figure(object, "vcs", spec->vcs);
    set_figure(object, "classes", spec->classes);
    set_figure(object, "buffer", spec->buffer_flits);
    set_figure(object, "least_buffer", spec->least_buffer_flits);
    set_figure(object, "flit_bits", spec->flit_bits);
    set_figure(object, "packet", spec->packet_flits);
    set_figure(object, "clock_ghz", spec->clock_ghz);
    json_object_set_new(object, "replication", json_text(spec->replication));
}

void spec_append_text(GString *text, const weft_router_spec *spec)
{
    if (is_design(spec, "shuffle")) {
        text_fact(text, "Router", "shuffle, tuples of %u bits, lanes with queues of %u",
                  spec->flit_bits, spec->queue_depth);
        return;
    }
    g_autofree char *buffers = describe_buffers(spec);
    text_fact(text, "Router", "%s, %s, %u bits wide%s%s", spec->router, buffers, spec->flit_bits,
              spec->replication ? ", multicast by " : "",
              spec->replication ? spec->replication : "");
    design_reason_append_text(text, spec);
    if (is_design(spec, "fully-buffered"))
        text_fact(text, "Crosspoints", "a buffer of %u flit%s for each input, output and VC",
                  spec->queue_depth, plural(spec->queue_depth));
}

void gates_to_json(const weft_gates *gates, json_t *object)
{
    set_figure(object, "network_gates", gates->network_gates);
    json_object_set_new(object, "unit", json_string("NAND2 equivalents"));
    json_object_set_new(object, "method", json_string(standing(gates)));
    json_object_set_new(object, "calibrated", json_boolean(gates->calibrated));
    json_object_set_new(object, "outside", json_text(gates->outside));
    json_object_set_new(object, "parts", parts_json(gates->parts, gates->part_count));
    set_figure(object, "plain_gates", gates->plain_gates);
    set_figure(object, "buffer_bits", gates->buffer_bits);
    set_figure(object, "delay_ns", gates->delay_ns);
    set_figure(object, "sram_bits", gates->sram_bits);
    spec_fill_json(object, gates->spec);
    set_figure(object, "multicast_groups", gates->multicast_groups);
    set_figure(object, "multicast_gates", gates->multicast_gates);
    json_t *routers = json_array();
    for (size_t i = 0; i < gates->kind_count; i++)
        json_array_append_new(routers, kind_json(gates->kinds[i]));
    json_object_set_new(object, "routers", routers);
    json_object_set_new(object, "routing", routing_json(gates->routing));
}

void gates_to_text(const weft_gates *gates, GString *text)
{
    text_fact(text, "Gates", "%" PRIu64 " NAND2 equivalents (%s)", gates->network_gates,
              standing(gates));
    for (size_t i = 0; i < gates->part_count; i++) {
        if (g_str_equal(gates->parts[i].name, "links") && gates->parts[i].gates)
            text_fact(text, "  without links",
                      "%" PRIu64 "; the rest are registers that stand for the cables' delays",
                      gates->network_gates - gates->parts[i].gates);
    }
    if (gates->sram_bits)
        text_fact(text, "  and SRAM", "%.3g %s in all, for the buffers; it is not among the gates",
                  (double)gates->sram_bits / (gates->sram_bits < 8e9 ? 8e6 : 8e9),
                  gates->sram_bits < 8e9 ? "MB" : "GB");
    if (gates->outside)
        text_fact(text, "  outside range", "%s", gates->outside);
    if (gates->plain_gates != gates->network_gates)
        text_fact(text, "  extra cost",
                  "%+.1f%% over the %" PRIu64 " of plain input-queued routers",
                  percent_over(gates->network_gates, gates->plain_gates), gates->plain_gates);
    spec_append_text(text, gates->spec);
}

double percent_over(double estimated, double measured)
{
    return 100 * (estimated / measured - 1);
}

static void ports_cell(sheet *table, const weft_router_kind *kind)
{
    if (kind->inputs == kind->outputs)
        sheet_cell(table, "%u", kind->ports);
    else
        sheet_cell(table, "%u in, %u out", kind->inputs, kind->outputs);
}

static void append_kinds(const weft_gates *gates, GString *text)
{
    g_autoptr(sheet) table = sheet_create("r");
    sheet_row(table, "routers\tports\tgates each");
    for (size_t i = 0; i < gates->part_count; i++)
        sheet_cell(table, "%s", gates->parts[i].name);
    for (size_t k = 0; k < gates->kind_count; k++) {
        const weft_router_kind *kind = gates->kinds[k];
        sheet_row(table, "%u", kind->count);
        ports_cell(table, kind);
        sheet_cell(table, "%" PRIu64, kind->gates);
        for (size_t i = 0; i < kind->part_count; i++)
            sheet_cell(table, "%" PRIu64, kind->parts[i].gates);
    }
    sheet_row(table, "all\t\t%" PRIu64, gates->network_gates);
    for (size_t i = 0; i < gates->part_count; i++)
        sheet_cell(table, "%" PRIu64, gates->parts[i].gates);
    g_string_append_c(text, '\n');
    sheet_append_to(table, text);
}

static void append_routers_alone(const weft_gates *gates, GString *text)
{
    g_autoptr(sheet) table = sheet_create("r");
    sheet_row(table, "ports\tbuffer bits\tgates\tns%s",
              gates->kinds[0]->measured ? "\tYosys gates\terror\tYosys ns\terror\tLUTs\tflip-flops"
                                        : "");
    for (size_t k = 0; k < gates->kind_count; k++) {
        const weft_router_kind *kind = gates->kinds[k];
        const weft_synthesis *measured = kind->measured;
        sheet_row(table, "%u", kind->ports);
        sheet_cell(table, "%" PRIu64, kind->buffer_bits);
        sheet_cell(table, "%" PRIu64, kind->router_gates);
        sheet_cell(table, "%.2f", kind->delay_ns);
        if (!measured)
            continue;
        sheet_cell(table, "%" PRIu64, measured->gates);
        sheet_cell(table, "%+.1f%%", percent_over(kind->router_gates, measured->gates));
        sheet_cell(table, "%.2f", measured->delay_ns);
        sheet_cell(table, "%+.1f%%", percent_over(kind->delay_ns, measured->delay_ns));
        sheet_cell(table, "%" PRIu64, measured->luts);
        sheet_cell(table, "%" PRIu64, measured->flip_flops);
    }
    g_string_append(text, "\nEach router alone, without endpoint ports, links or barrier units:\n");
    sheet_append_to(table, text);
}

static void append_routing(const weft_routing_logic *logic, GString *text)
{
    text_fact(text, "Routing logic", "%s; in the router where that is largest", logic->form);
    text_fact(text, "  as a table", "%" PRIu64 " gates, %.2f ns (%" PRIu64 " row%s)",
              logic->table_gates, logic->table_delay_ns, logic->rows, plural(logic->rows));
    if (logic->not_compiled)
        text_fact(text, "  compiled", "none, since %s", logic->not_compiled);
    else
        text_fact(text, "  compiled", "%" PRIu64 " gates, %.2f ns", logic->compiled_gates,
                  logic->compiled_delay_ns);
}

void gate_parts_to_text(const weft_gates *gates, GString *text)
{
    if (!gates->kind_count)
        return;
    append_routing(gates->routing, text);
    text_fact(text, "Critical path", "%.2f ns", gates->delay_ns);
    text_fact(text, "Router buffers", "%" PRIu64 " bits", gates->buffer_bits);
    append_kinds(gates, text);
    append_routers_alone(gates, text);
    g_string_append(text, "\nPorts are the working ones, and a node's port to its own endpoint.\n");
}
