/* The table form of a routing circuit, as Verilog. */
#include "hardware/circuits/routing_rows.h"
#include "hardware/verilog/verilog.h"

enum {
    PATTERNS_ON_A_LINE = 5
};

static void write_way(FILE *stream, const struct cover *cover, struct choices ways,
                      uint32_t address)
{
    const struct circuit *circuit = cover->circuit;
    weft_choice way = way_for(circuit, cover->vertex, ways, address);
    fprintf(stream, "{out, out_class} = {%u'd%u, ",
            index_bits(circuit_outputs(circuit->network, cover->vertex)), way.port);
    if (way.vc == WEFT_ANY)
        fputs("in_class};\n", stream);
    else
        fprintf(stream, "%u'd%u};\n", index_bits(circuit->spec.classes), way.vc);
}

static void write_ways(FILE *stream, const struct cover *cover, struct choices ways)
{
    if (ways.count == 1) {
        write_way(stream, cover, ways, 0);
        return;
    }
    unsigned bits = MAX(cover->circuit->address_bits, g_bit_storage(ways.count)) + 1;
    fprintf(stream, "case ({%u'd0, address} %% %u'd%u)\n", bits - cover->circuit->address_bits,
            bits, ways.count);
    for (size_t i = 0; i < ways.count; i++) {
        if (i + 1 < ways.count)
            fprintf(stream, "%20s%u'd%zu: ", "", bits, i);
        else
            fprintf(stream, "%20sdefault: ", "");
        write_way(stream, cover, ways, i);
    }
    fprintf(stream, "%16sendcase\n", "");
}

/* A rule's cases are in order of input, WEFT_ANY last, which is also their order of precedence. */
static void write_rule(FILE *stream, const struct cover *cover, const struct rule *rule)
{
    const struct circuit *circuit = cover->circuit;
    fprintf(stream, "%16s", "");
    for (uint32_t i = 0; i < rule->count; i++) {
        const struct rule_case *one = &rule->cases[i];
        bool by_port = one->in_port != WEFT_ANY, by_class = one->in_vc != WEFT_ANY;
        if ((!by_port && !by_class) || (by_class && one->in_vc >= circuit->spec.classes) ||
            (i && one[-1].in_port == one->in_port && one[-1].in_vc == one->in_vc))
            continue;
        fputs("if (", stream);
        if (by_port)
            fprintf(stream, "IN_PORT == %u%s", one->in_port, by_class ? " && " : "");
        if (by_class)
            fprintf(stream, "in_class == %u'd%u", index_bits(circuit->spec.classes), one->in_vc);
        fputs(") ", stream);
        write_ways(stream, cover, circuit_ways(rule_choices(rule, one->in_port, one->in_vc)));
        fprintf(stream, "%16selse ", "");
    }
    write_ways(stream, cover, circuit_ways(rule_choices(rule, WEFT_ANY, WEFT_ANY)));
}

static void write_pattern(FILE *stream, struct pattern pattern, unsigned bits)
{
    if (!pattern.free) {
        fprintf(stream, "%u'd%u", bits, pattern.value);
        return;
    }
    fprintf(stream, "%u'b", bits);
    while (bits-- > 0)
        fputc(pattern.free >> bits & 1 ? '?' : '0' + (int)(pattern.value >> bits & 1), stream);
}

static void write_patterns(FILE *stream, const struct cover *cover)
{
    const struct pattern *patterns = cover->patterns.items;
    fputs("        (* parallel_case *)\n        casez (address)\n", stream);
    for (size_t i = 0, listed = 0; i < cover->patterns.count; i++) {
        if (listed % PATTERNS_ON_A_LINE)
            fputs(", ", stream);
        else
            fprintf(stream, "%s%12s", listed ? ",\n" : "", "");
        write_pattern(stream, patterns[i], cover->circuit->address_bits);
        listed++;
        if (i + 1 == cover->patterns.count || patterns[i + 1].rule != patterns[i].rule) {
            fputs(":\n", stream);
            write_rule(stream, cover, patterns[i].rule);
            listed = 0;
        }
    }
    fprintf(stream, "%12sdefault:\n", "");
    write_rule(stream, cover, cover->usual);
    fputs("        endcase\n", stream);
}

static void write_progression(FILE *stream, const struct cover *cover, struct progression row)
{
    unsigned bits = cover->circuit->address_bits;
    fprintf(stream, "        if (address %% %u'd%u == %u'd%u", bits, row.stride, bits,
            row.first % row.stride);
    if (row.first >= row.stride)
        fprintf(stream, " && address >= %u'd%u", bits, row.first);
    if ((uint64_t)row.last + row.stride < cover->circuit->network->endpoint_limit)
        fprintf(stream, " && address <= %u'd%u", bits, row.last);
    fputs(")\n", stream);
    write_rule(stream, cover, row.rule);
}

void write_circuit_header(FILE *stream, const struct circuit *circuit, const char *form,
                          uint32_t vertex)
{
    unsigned class_bits = index_bits(circuit->spec.classes);
    fputs("\n// The way on from ", stream);
    verilog_quote(stream, weft_vertex_name(circuit->network, vertex));
    fprintf(stream,
            "\nmodule weft_%s_%u #(\n"
            "    parameter IN_PORT = 0\n"
            ") (\n"
            "    input  wire [%u:0] address,\n"
            "    input  wire [%u:0] in_class,\n"
            "    output reg  [%u:0] out,\n"
            "    output reg  [%u:0] out_class\n"
            ");\n",
            form, vertex, circuit->address_bits - 1, class_bits - 1,
            index_bits(circuit_outputs(circuit->network, vertex)) - 1, class_bits - 1);
}

void write_cover(void *stream, const struct cover *cover)
{
    write_circuit_header(stream, cover->circuit, "table", cover->vertex);
    fputs("    always @* begin\n", stream);
    write_patterns(stream, cover);
    for (size_t i = 0; i < cover->progressions.count; i++)
        write_progression(stream, cover, cover->progressions.items[i]);
    fputs("    end\nendmodule\n", stream);
}
