/* A multicast plan's rows and addresses, as Verilog. */
#include "base/error.h"
#include "hardware/circuits/worm_circuit.h"

/* One case, from the rows that share the input of `row`. Returns the row after them. */
static const weft_multicast_row *write_case(const struct circuit *circuit,
                                            const weft_multicast_row *row,
                                            const weft_multicast_row *end, FILE *stream)
{
    unsigned class_bits = index_bits(circuit->spec.classes);
    uint32_t outputs = circuit_outputs(circuit->network, row->vertex);
    g_autofree char *mask = g_strnfill(outputs, '0');
    g_autofree char *classes = g_strnfill((size_t)outputs * class_bits, '0');
    const weft_multicast_row *first = row;
    for (; row < end && worm_rows_share_input(first, row); row++) {
        size_t place = outputs - circuit_output_at(circuit->network, row->vertex, row->out_port);
        mask[place - 1] = '1';
        for (unsigned bit = 0; row->out_port && bit < class_bits; bit++)
            classes[place * class_bits - 1 - bit] = row->out_vc >> bit & 1 ? '1' : '0';
    }
    fprintf(stream, "            {%u'd%zu, %u'd%u}: worms_at_%u = {%u'b%s, %u'b%s};\n",
            circuit->address_bits, worm_address(circuit->plan, first->worm), class_bits,
            first->in_vc, first->in_port, outputs, mask, outputs * class_bits, classes);
    return row;
}

void worm_circuits_write_tables(const struct verilog *job, uint32_t vertex, FILE *stream)
{
    const struct circuit *circuit = &job->circuit;
    const weft_multicast_row *row = job->worm_rows.items + job->worm_rows.first[vertex];
    const weft_multicast_row *end = job->worm_rows.items + job->worm_rows.first[vertex + 1];
    size_t inputs = circuit_inputs(circuit->network, vertex);
    size_t outputs = circuit_outputs(circuit->network, vertex);
    size_t address = circuit->address_bits, class = index_bits(circuit->spec.classes);
    fprintf(stream,
            "\n    // By port: from a worm's address and class to its outputs, and the class on "
            "each.\n    wire [%zu:0] worm_outputs;\n    wire [%zu:0] worm_classes;\n",
            inputs * outputs - 1, inputs * outputs * class - 1);
    for (size_t input = 0; input < inputs; input++) {
        unsigned port = circuit_input_port(circuit->network, vertex, input);
        fprintf(stream,
                "    function [%zu:0] worms_at_%u(input [%zu:0] key);\n        case (key)\n",
                outputs * (1 + class) - 1, port, address + class - 1);
        while (row < end && row->in_port == port)
            row = write_case(circuit, row, end, stream);
        fprintf(stream,
                "            default: worms_at_%u = 0;\n        endcase\n    endfunction\n"
                "    assign {worm_outputs[%zu +: %zu], worm_classes[%zu +: %zu]} =\n"
                "        worms_at_%u({route_address[%zu +: %zu], route_class[%zu +: %zu]});\n",
                port, input * outputs, outputs, input * outputs * class, outputs * class, port,
                input * address, address, input * class, class);
    }
}

/* The VCs of output 0 for a packet at one input. A node's packet to itself takes class 0. */
static void write_ejection(const struct circuit *circuit, uint32_t vertex, uint32_t input,
                           FILE *stream)
{
    const weft_multicast *plan = circuit->plan;
    const weft_network *network = circuit->network;
    unsigned class = 0;
    if (input) {
        size_t channel = network->in_channels[network->in_first[vertex] + input - 1];
        class = plan->ejection.class_of[channel];
    }
    fprintf(stream, "%u'b", circuit->spec.vcs);
    for (size_t i = circuit->spec.vcs; i-- > 0;)
        putc(i < plan->verdict.ejection && i % plan->ejection.classes == class ? '1' : '0', stream);
}

void worm_circuits_write_parameters(const struct verilog *job, uint32_t vertex, FILE *stream)
{
    const struct circuit *circuit = &job->circuit;
    bool absorbs = circuit->plan->ejection.classes && has_own_endpoint(circuit->network, vertex);
    fprintf(stream, ", .FIRST_WORM(%u), .PACKET(%zu), .ABSORB(%d)",
            circuit->network->endpoint_limit, circuit->room, absorbs);
    if (!absorbs)
        return;
    fputs(", .EJECTION({", stream);
    for (uint32_t input = circuit_inputs(circuit->network, vertex); input-- > 0;) {
        fputs("\n            ", stream);
        for (unsigned vc = circuit->spec.vcs; vc-- > 0;) {
            write_ejection(circuit, vertex, input, stream);
            fputs(vc ? ", " : input ? "," : "})", stream);
        }
    }
}

void worm_circuits_write_host(const struct verilog *job, uint32_t vertex, FILE *stream)
{
    const struct circuit *circuit = &job->circuit;
    uint32_t e = circuit->network->vertices[vertex].endpoint;
    unsigned address = circuit->address_bits, class = index_bits(circuit->spec.classes);
    unsigned output = index_bits(out_degree(circuit->network, vertex));
    fprintf(stream,
            "    wire [%u:0] way%u_output; wire [%u:0] way%u_class;\n"
            "    assign {way%u_output, way%u_class} =\n",
            output - 1, e, class - 1, e, e, e);
    FOR_EACH_ADJACENT (row, &job->worm_rows, vertex) {
        fprintf(stream, "        tx_data[%zu +: %u] == %u'd%zu ? {%u'd%u, %u'd%u} :\n",
                (size_t)e * circuit->spec.flit_bits, address, address,
                worm_address(circuit->plan, row->worm), output,
                circuit_output_at(circuit->network, vertex, row->out_port), class, row->out_vc);
    }
    fprintf(stream, "        {route%u_output, route%u_class};\n", e, e);
}

/* For the endpoints. */

static void write_address(const struct circuit *circuit, const weft_worm *worm, FILE *stream)
{
    const weft_group *group = worm_group(circuit->plan, worm);
    fprintf(stream, "localparam [%u:0] WEFT_WORM_%u_%u = %zu;  // group ",
            circuit->address_bits - 1, worm->group, worm->number,
            worm_address(circuit->plan, worm));
    verilog_quote(stream, group->name);
    if (is_shared(group))
        fputs(", from any member\n", stream);
    else
        fprintf(stream, ", step %u, from endpoint %u\n", worm->step,
                circuit->network->vertices[worm->source].endpoint);
}

weft_status verilog_write_worms(const struct verilog *job, weft_error *error)
{
    const weft_multicast *plan = job->circuit.plan;
    static const char *const modules[] = {
        "weft_multicast_router.v", "weft_multicast_input.v",
        "weft_multicast_vc.v",     "weft_replay_buffer.v",
        "weft_output_port.v",      "weft_arbiter.v",
        "weft_select.v",           "weft_room.v",
        "weft_credits.v",          NULL,
    };
    FILE *stream;
    TRY(verilog_copy(job, modules, error));
    TRY(verilog_open(job, "weft_worms.vh", &stream, error));
    fputs("// The address of each worm, by the numbers of its group and of the worm in that.\n",
          stream);
    for (size_t w = 0; w < plan->worms.count; w++)
        write_address(&job->circuit, &plan->worms.items[w], stream);
    return WEFT_OK;
}
