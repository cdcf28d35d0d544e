/* The compiled form of a routing circuit, as Verilog. */
#include "hardware/circuits/routing_compiled.h"
#include "hardware/circuits/routing_rows.h"

static void write_numbering(FILE *stream, const compiled_route *route, uint32_t vertex)
{
    const weft_network *network = route->circuit->network;
    const struct formula *formula = formula_at(route, vertex);
    unsigned bits = index_bits(circuit_outputs(network, vertex));
    unsigned port_bits = term_bits(formula, formula->port);
    uint32_t offset = port_offset(network, vertex);
    if (offset != WEFT_NONE) {
        if (port_bits < bits)
            fprintf(stream, "        out = {%u'd0, port}", bits - port_bits);
        else
            fprintf(stream, "        out = port[%u:0]", bits - 1);
        if (offset % (1U << bits))
            fprintf(stream, " - %u'd%u", bits, offset % (1U << bits));
        fputs(";\n", stream);
        return;
    }
    fputs("        case (port)\n", stream);
    FOR_EACH_OUTPUT (c, network, vertex) {
        unsigned port = network->channels[c].from_port;
        if (!(port >> port_bits))
            fprintf(stream, "%12s%u'd%u: out = %u'd%u;\n", "", port_bits, port, bits,
                    circuit_output_at(network, vertex, port));
    }
    fprintf(stream, "%12sdefault: out = %u'd0;\n        endcase\n", "", bits);
}

static void write_turns(FILE *stream, const compiled_route *route, uint32_t vertex,
                        unsigned in_port)
{
    unsigned outputs = circuit_outputs(route->circuit->network, vertex), written = 0;
    unsigned classes = route->circuit->spec.classes, bits = index_bits(classes);
    const uint16_t *turns = turns_from(route, vertex, in_port);
    for (unsigned i = 0; outputs && i < classes * outputs; i++) {
        if (!turns[i] || turns[i] - 1U == i / outputs)
            continue;
        if (!written++)
            fprintf(stream, "        if (IN_PORT == %u)\n%12scase ({in_class, out})\n", in_port,
                    "");
        fprintf(stream, "%16s{%u'd%u, %u'd%u}: out_class = %u'd%u;\n", "", bits, i / outputs,
                index_bits(outputs), i % outputs, bits, turns[i] - 1);
    }
    if (written)
        fprintf(stream, "%16sdefault: ;\n%12sendcase\n", "", "");
}

static void write_vertex(FILE *stream, const compiled_route *route, uint32_t vertex)
{
    const struct circuit *circuit = route->circuit;
    const weft_network *network = circuit->network;
    const struct formula *formula = formula_at(route, vertex);
    unsigned bits = index_bits(circuit_outputs(network, vertex));
    unsigned class_bits = index_bits(circuit->spec.classes);
    write_circuit_header(stream, circuit, "compiled", vertex);
    if (formula) {
        fprintf(stream, "    wire [%u:0] port;\n    wire [%u:0] vc;\n",
                term_bits(formula, formula->port) - 1, class_bits - 1);
        formula_instantiate(stream, formula, network, vertex);
        fputs("\n    always @* begin\n        out_class = vc;\n", stream);
        write_numbering(stream, route, vertex);
    } else {
        fprintf(stream, "    always @* begin\n        {out, out_class} = {%u'd0, in_class};\n",
                bits);
    }
    fputs("        case (address)\n", stream);
    FOR_EACH_ADJACENT (delivery, &route->deliveries, vertex) {
        fprintf(stream, "%12s%u'd%u: {out, out_class} = {%u'd%u, ", "", circuit->address_bits,
                delivery->address, bits, delivery->output);
        if (delivery->address == network->vertices[vertex].endpoint)
            fprintf(stream, "%u'd0};\n", class_bits);
        else
            fputs("in_class};\n", stream);
    }
    fprintf(stream, "%12sdefault: ;\n        endcase\n", "");
    for (uint32_t i = 0; route->turns && i < circuit_copies(network, vertex); i++)
        write_turns(stream, route, vertex, circuit_copy_port(network, vertex, i));
    fputs("    end\nendmodule\n", stream);
}

void compiled_route_write(FILE *stream, const compiled_route *route, uint32_t only)
{
    const weft_network *network = route->circuit->network;
    for (uint32_t a = 0; a < network->array_count; a++) {
        bool needed = false;
        for (uint32_t v = 0; route->formulas[a] && !needed && v < network->vertex_count; v++)
            needed = network->vertices[v].array == a && (only == WEFT_NONE || v == only) &&
                     has_routing_circuit(route->circuit->table, v);
        if (needed)
            formula_write(stream, route->formulas[a], route->circuit);
    }
    for (uint32_t v = 0; v < network->vertex_count; v++) {
        if ((only == WEFT_NONE || v == only) && has_routing_circuit(route->circuit->table, v))
            write_vertex(stream, route, v);
    }
}
