/* One vertex's router as a module: the stock router, with its sizes and routing circuits. */
#include "hardware/circuits/worm_circuit.h"

static void write_ports(const struct circuit *circuit, const char *side, uint32_t count,
                        FILE *stream)
{
    bool in = g_str_equal(side, "in");
    const char *forward = in ? "input " : "output", *back = in ? "output" : "input ";
    size_t vcs = count * circuit->spec.vcs;
    fprintf(stream, "    %s wire [%zu:0] %s_valid,\n", forward, vcs - 1, side);
    fprintf(stream, "    %s wire [%u:0] %s_tail,\n", forward, count - 1, side);
    fprintf(stream, "    %s wire [%u:0] %s_data,\n", forward, count * circuit->flit_bits - 1, side);
    fprintf(stream, "    %s wire [%zu:0] %s_credit%s\n", back, vcs - 1, side, in ? "," : "");
}

static void describe_ports(const weft_network *network, uint32_t vertex, FILE *stream)
{
    bool own = has_own_endpoint(network, vertex);
    fputs("\n// The router of ", stream);
    verilog_quote(stream, weft_vertex_name(network, vertex));
    fputs(".\n// Its inputs, from the lowest bits up, are ports", stream);
    for (uint32_t input = 0; input < circuit_inputs(network, vertex); input++)
        fprintf(stream, " %u", circuit_input_port(network, vertex, input));
    fprintf(stream, ";\n// its outputs are ports%s", own ? " 0" : "");
    FOR_EACH_OUTPUT (channel, network, vertex)
        fprintf(stream, " %u", network->channels[channel].from_port);
    fputs(".\n", stream);
}

static char *slice(const char *name, uint32_t index, unsigned bits)
{
    return g_strdup_printf("%s[%u +: %u]", name, index * bits, bits);
}

/* Puts a weft_plane between the router's classes and these, which become the routing circuit's. */
static void write_plane(const struct circuit *circuit, uint32_t input, char **in_class,
                        char **out_class, FILE *stream)
{
    g_autofree char *from = *in_class, *to = *out_class;
    *in_class = g_strdup_printf("inner_class_%u", input);
    *out_class = g_strdup_printf("inner_next_class_%u", input);
    fprintf(stream,
            "    wire [%u:0] %s, %s;\n"
            "    weft_plane #(.CLASSES(%u), .ROUTE_CLASSES(%u)) plane_%u (\n"
            "        .in_class(%s), .route_in_class(%s),\n"
            "        .route_out_class(%s), .out_class(%s));\n",
            index_bits(circuit->route_classes) - 1, *in_class, *out_class, circuit_classes(circuit),
            circuit->route_classes, input, from, *in_class, *out_class, to);
}

static void write_routing(const struct verilog *job, uint32_t vertex, FILE *stream)
{
    const struct circuit *circuit = &job->circuit;
    uint32_t inputs = circuit_inputs(circuit->network, vertex);
    unsigned port_bits = index_bits(circuit_outputs(circuit->network, vertex));
    unsigned class_bits = index_bits(circuit_classes(circuit));
    fprintf(stream,
            "    wire [%u:0] route_address;\n    wire [%u:0] route_class, route_next_class;\n"
            "    wire [%u:0] route_output;\n\n",
            inputs * circuit->address_bits - 1, inputs * class_bits - 1, inputs * port_bits - 1);
    for (uint32_t input = 0; input < inputs; input++) {
        g_autofree char *name = g_strdup_printf("route_%u", input);
        g_autofree char *address =
            g_strdup_printf("route_address[%u +: %u]", input * circuit->address_bits,
                            endpoint_bits(circuit->network));
        g_autofree char *in_class = slice("route_class", input, class_bits);
        g_autofree char *output = slice("route_output", input, port_bits);
        g_autofree char *out_class = slice("route_next_class", input, class_bits);
        if (circuit->planes > 1)
            write_plane(circuit, input, &in_class, &out_class, stream);
        routing_circuit_instantiate(
            job->compiled, vertex, circuit_input_port(circuit->network, vertex, input),
            &(struct routing_wires){name, address, in_class, output, out_class}, stream);
    }
}

void verilog_write_depths(const struct circuit *circuit, const char *name, uint32_t vertex,
                          bool endpoint, bool inward, uint32_t links, FILE *stream)
{
    if (circuit->spec.least_buffer_flits == circuit->spec.buffer_flits)
        return;
    fprintf(stream, ",\n        .%s({", name);
    while (links-- > 0)
        fprintf(stream, "32'd%u%s", circuit_buffer(circuit, vertex, endpoint, inward, links),
                links ? ", " : "})");
}

void verilog_write_periods(const struct circuit *circuit, const char *name, uint32_t vertex,
                           bool endpoint, uint32_t links, FILE *stream)
{
    bool any_slow = false;
    for (uint32_t i = 0; i < links; i++)
        any_slow |= link_is_slow(circuit_link(circuit, vertex, endpoint, false, i));
    if (!any_slow)
        return;
    fprintf(stream, ",\n        .%s({", name);
    while (links-- > 0)
        fprintf(stream, "32'd%.0f%s", circuit_link(circuit, vertex, endpoint, false, links).period,
                links ? ", " : "})");
}

void verilog_write_router(const struct verilog *job, uint32_t vertex, FILE *stream)
{
    const struct circuit *circuit = &job->circuit;
    const weft_network *network = circuit->network;
    uint32_t inputs = circuit_inputs(network, vertex), outputs = circuit_outputs(network, vertex);
    describe_ports(network, vertex, stream);
    fprintf(stream, "module weft_router_%u (\n    input  wire clock,\n    input  wire reset,\n",
            vertex);
    write_ports(circuit, "in", inputs, stream);
    write_ports(circuit, "out", outputs, stream);
    fputs(");\n    // Nets of its own, because Icarus takes quadratic time over the loads of one.\n"
          "    wire own_clock = clock, own_reset = reset;\n",
          stream);
    write_routing(job, vertex, stream);
    if (circuit->plan)
        worm_circuits_write_tables(job, vertex, stream);
    fprintf(stream,
            "\n    %s #(\n"
            "        .INPUTS(%u), .OUTPUTS(%u), .VCS(%u), .CLASSES(%u), .DEPTH(%u), .WIDTH(%u),\n"
            "        .ADDRESS_BITS(%u), .LOCAL(%d)",
            circuit->plan ? "weft_multicast_router" : circuit->design->module, inputs, outputs,
            circuit->spec.vcs, circuit_classes(circuit), circuit->spec.buffer_flits,
            circuit->flit_bits, circuit->address_bits,
            has_own_endpoint(network, vertex) && !circuit_has_planes(circuit));
    verilog_write_depths(circuit, "IN_DEPTHS", vertex, false, true, inputs, stream);
    verilog_write_depths(circuit, "OUT_DEPTHS", vertex, false, false, outputs, stream);
    verilog_write_periods(circuit, "OUT_PERIODS", vertex, false, outputs, stream);
    if (circuit->plan)
        worm_circuits_write_parameters(job, vertex, stream);
    if (circuit->design == &crosspoint_hardware)
        fprintf(stream, ", .CROSSPOINT_DEPTH(%u)", circuit->spec.queue_depth);
    fputs("\n    ) router (\n", stream);
    if (circuit->plan)
        fputs("        .worm_outputs(worm_outputs), .worm_classes(worm_classes),\n", stream);
    fputs("        .clock(own_clock), .reset(own_reset),\n"
          "        .in_valid(in_valid), .in_tail(in_tail), .in_data(in_data), "
          ".in_credit(in_credit),\n"
          "        .out_valid(out_valid), .out_tail(out_tail), .out_data(out_data),\n"
          "        .out_credit(out_credit), .route_address(route_address), "
          ".route_class(route_class),\n"
          "        .route_output(route_output), .route_next_class(route_next_class));\n"
          "endmodule\n",
          stream);
}
