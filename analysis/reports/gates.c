#include "analysis/reports/gates.h"

#include "report/numbers.h"

#define FIGURE_GROUP "hardware"

void report_hardware(weft_report *section, const weft_router_spec *spec)
{
    report_router_spec(section, spec);
    REPORT_TEXT(section, spec->replication, "replication", "multicast by",
                "How the [router] copies multicast packets, or null", .detail = true,
                .quiet = true);
    REPORT_NUMBER(section, spec->classes, "classes", NULL, "The VC classes that share its VCs");
    report_clock(section, spec)->hidden = true;
}

#undef FIGURE_GROUP
#define FIGURE_GROUP "gate count"
#define ESTIMATED .standing = WEFT_STANDING_ESTIMATE

static const char routers_alone[] =
    "Each router alone, without endpoint ports, links or barrier units";

static weft_report *report_circuit(weft_report *circuit, uint64_t gates, double delay_ns)
{
    REPORT_NUMBER(circuit, (double)gates, "routing.gates", NULL,
                  "One copy of it; each input has one. `table` and `compiled` have this key too",
                  "NAND2 equivalents", ESTIMATED);
    REPORT_NUMBER(circuit, delay_ns, "routing.delay_ns", NULL, "Its delay, which they have too",
                  "ns", ESTIMATED);
    return report_say(circuit, "%s, %.2f ns", AMOUNT((double)gates, "gate(s)"), delay_ns);
}

static weft_report *report_routing_logic(weft_report *section, const weft_routing_logic *logic)
{
    weft_report *routing = REPORT_SECTION(section, "routing", "Routing logic",
                                          "The largest routing circuit of any router");
    report_circuit(routing, logic->gates, logic->delay_ns);
    report_say(routing, "%s; in the router where that is largest", logic->form);
    REPORT_TEXT(routing, logic->form, "routing.form", NULL, "`table` or `compiled`: the one used");
    REPORT_NUMBER(routing, (double)logic->rows, "routing.rows", NULL, "The rows of its table");
    weft_report *table =
        REPORT_SECTION(routing, "routing.table", "as a table", "The same logic as a table");
    report_circuit(table, logic->table_gates, logic->table_delay_ns);
    report_remark(table, " (%s)", AMOUNT((double)logic->rows, "row(s)"));
    weft_report *compiled = REPORT_SECTION(routing, "routing.compiled", "compiled",
                                           "From the description's route, or null");
    if (logic->not_compiled)
        report_say(report_undefined(compiled), "none, since %s", logic->not_compiled);
    else
        report_circuit(compiled, logic->compiled_gates, logic->compiled_delay_ns);
    REPORT_TEXT(routing, logic->not_compiled, "routing.not_compiled", NULL, "Why that is null");
    return routing;
}

static void report_parts(weft_report *section, const weft_gate_part *parts, size_t count)
{
    weft_report *all = REPORT_SECTION(section, "parts", "", "The gates, by part");
    for (size_t i = 0; i < count; i++)
        report_name(REPORT_NUMBER(all, (double)parts[i].gates, "parts.NAME", "",
                                  "The gates of one part, such as `buffers`. `links` are registers "
                                  "that stand for the cables' delays, and serialisers",
                                  ESTIMATED, .detail = true, .quiet = true, .share = true),
                    parts[i].name, parts[i].name);
}

static void report_synthesis(weft_report *row, const weft_router_kind *kind)
{
    const weft_synthesis *found = kind->measured;
    weft_report *measured = REPORT_SECTION(row, "routers[].measured", "",
                                           "With --synthesize: what Yosys made of one of them");
    REPORT_NUMBER(measured, (double)found->gates, "routers[].measured.gates", "Yosys gates",
                  "Its gates", .table = routers_alone);
    REPORT_DEVIATION(measured, kind->router_gates, found->gates, .table = routers_alone);
    REPORT_NUMBER(measured, found->delay_ns, "routers[].measured.delay_ns", "Yosys ns",
                  "Its critical path", .unit = "ns", .digits = 3, .table = routers_alone);
    REPORT_DEVIATION(measured, kind->delay_ns, found->delay_ns, .table = routers_alone);
    REPORT_NUMBER(measured, (double)found->luts, "routers[].measured.luts", "LUTs",
                  "For an FPGA: six-input look-up tables", .table = routers_alone);
    REPORT_NUMBER(measured, (double)found->flip_flops, "routers[].measured.flip_flops",
                  "flip-flops", .table = routers_alone);
}

static void report_kind(weft_report *row, const weft_router_kind *kind)
{
    weft_report *ports = REPORT_NUMBER(row, kind->ports, "routers[].ports", "ports",
                                       "The larger of `inputs` and `outputs`");
    if (kind->inputs != kind->outputs)
        report_say(ports, "%u in, %u out", kind->inputs, kind->outputs);
    REPORT_NUMBER(row, kind->inputs, "routers[].inputs", NULL, "Working ones, and a node's own");
    REPORT_NUMBER(row, kind->outputs, "routers[].outputs", NULL, "Counted as `inputs` are");
    REPORT_NUMBER(row, kind->count, "routers[].count", "routers", "The routers of this kind");
    REPORT_NUMBER(row, (double)kind->gates, "routers[].gates", "gates each",
                  "The mean for one, with its share of the endpoints' ports and the links. It has "
                  "`parts` and `routing` as the whole network does",
                  ESTIMATED);
    report_parts(row, kind->parts, kind->part_count);
    REPORT_NUMBER(row, (double)kind->buffer_bits, "routers[].buffer_bits", "buffer bits",
                  .table = routers_alone);
    REPORT_NUMBER(row, (double)kind->router_gates, "routers[].router_gates", "gates",
                  "`gates` without that share", ESTIMATED, .table = routers_alone);
    REPORT_NUMBER(row, kind->delay_ns, "routers[].delay_ns", "ns",
                  "The slowest one's critical path", "ns", ESTIMATED, .table = routers_alone);
    report_routing_logic(row, kind->routing)->hidden = true;
    if (kind->measured)
        report_synthesis(row, kind);
}

static void report_total(weft_report *section, const weft_gates *gates)
{
    double total = (double)gates->network_gates, plain = (double)gates->plain_gates;
    REPORT_NUMBER(section, total, "network_gates", "Gates",
                  "All routers, endpoint ports and links. The routers are described as [hardware]",
                  "NAND2 equivalents", ESTIMATED, .headline = true, .better = LESS_IS_BETTER,
                  .row = "Gates (estimate)", .tolerance = 0.1);
    REPORT_TEXT(section, "NAND2 equivalents", "unit", NULL, "Of every count of gates");
    report_remark(REPORT_TEXT(section,
                              gates->calibrated ? "calibrated estimate" : "extrapolated estimate",
                              "method", "method",
                              "`calibrated estimate` or `extrapolated estimate`", .detail = true),
                  ", from a model fitted to Yosys");
    REPORT_FLAG(section, gates->calibrated, "calibrated", NULL,
                "Whether the design lies within the range that the model was fitted to");
    REPORT_TEXT(section, gates->outside, "outside", "outside range", "If not, how it leaves that",
                .detail = true, .quiet = true);
    report_parts(section, gates->parts, gates->part_count);
    weft_report *links = report_find(section, "parts.links");
    if (links && links->number > 0)
        report_remark(links, ", in registers for the cables' delays and in serialisers");
    REPORT_NUMBER(section, (double)gates->sram_bits, "sram_bits", "and SRAM",
                  "In a cluster, the buffers", "bits of buffers, which are not among the gates",
                  .digits = 3, .detail = true, .quiet = true);
    weft_report *extra = REPORT_NUMBER(
        section, plain, "plain_gates", "extra cost",
        "`network_gates` with input-queued routers, and neither multicast nor barrier units",
        ESTIMATED, .detail = true);
    extra->hidden = plain == total;
    report_say(extra, "%+.1f%% over the %s of plain input-queued routers",
               100 * (total / plain - 1),
               amount_of(plain, plain, extra->figure, extra->standing).text);
    REPORT_NUMBER(section, (double)gates->multicast_gates, "multicast_gates", NULL,
                  "The share of `network_gates` that multicast takes", ESTIMATED);
    REPORT_NUMBER(section, gates->multicast_groups, "multicast_groups", NULL,
                  "The groups that a router has room for");
}

void report_gates(weft_report *section, const weft_gates *gates)
{
    if (!report_find(section, "technology"))
        report_technology(section, gates->spec->technology)->hidden = true;
    report_total(section, gates);
    report_hardware(section, gates->spec);
    report_routing_logic(section, gates->routing)->hidden = !gates->kind_count;
    REPORT_NUMBER(section, gates->delay_ns, "delay_ns", "Critical path", "Of the slowest router",
                  "ns", ESTIMATED, .quiet = true);
    REPORT_NUMBER(section, (double)gates->buffer_bits, "buffer_bits", "Router buffers",
                  .unit = "bits", .quiet = true);
    weft_report *kinds =
        REPORT_LIST(section, "routers",
                    "Routers by their working ports, with a node's port to its own endpoint",
                    "An entry for each number of inputs and outputs", .quiet = true);
    for (size_t i = 0; i < gates->kind_count; i++)
        report_kind(report_row(kinds), gates->kinds[i]);
}
