/* The module weft_network: routers, endpoints and the links between them.
 *
 * The wires of channel 7 are channel7_valid and so on, and after its delay stages delayed7_valid.
 * A slow one has narrower wires in between: serial7_valid, and after the stages far7_valid.
 * Those between node 3 and its own endpoint are inject3_valid and eject3_valid. */
#include "base/error.h"
#include "hardware/circuits/barrier.h"
#include "hardware/circuits/worm_circuit.h"
#include "hardware/verilog/ports.h"

struct top {
    const struct verilog *job;
    const weft_network *network;
    const weft_router_spec *spec;
    unsigned stream_bits;
    FILE *stream;
};

struct link_name {
    const char *prefix;
    uint32_t number;
};

/** The links on one side of a router or an endpoint, in order of port. */
struct vertex_side {
    uint32_t vertex;
    bool inward;
    const char *own; /* the prefix of a link to or from a node's own endpoint, which comes first */
    bool channels;
};

static const char *const signals[] = {"valid", "tail", "data", "credit"};

unsigned verilog_stream_bits(const struct circuit *circuit)
{
    const weft_network *network = circuit->network;
    uint32_t links = 1;
    for (uint32_t v = 0; v < network->vertex_count; v++) {
        if (is_endpoint(network, v) && !is_router(network, v))
            links = MAX(links, in_degree(network, v));
    }
    return index_bits(links * circuit->spec.vcs);
}

static uint32_t side_count(const struct top *top, struct vertex_side side)
{
    uint32_t degree = (side.inward ? in_degree : out_degree)(top->network, side.vertex);
    return (side.own != NULL) + (side.channels ? degree : 0);
}

static bool is_delayed(const struct top *top, uint32_t channel)
{
    return top->job->stages[channel] ||
           link_is_slow(link_of_channel(top->network, top->spec, channel));
}

static struct link_name side_link(const struct top *top, struct vertex_side side, uint32_t index)
{
    const weft_network *network = top->network;
    if (side.own && index-- == 0)
        return (struct link_name){side.own, side.vertex};
    if (!side.inward)
        return (struct link_name){"channel", network->out_first[side.vertex] + index};
    uint32_t channel = network->in_channels[network->in_first[side.vertex] + index];
    return (struct link_name){is_delayed(top, channel) ? "delayed" : "channel", channel};
}

static void declare_wires(const struct top *top, struct link_name link, unsigned width)
{
    const char *name = link.prefix;
    uint32_t n = link.number;
    fprintf(top->stream,
            "    wire [%u:0] %s%u_valid, %s%u_credit; wire %s%u_tail; wire [%u:0] %s%u_data;\n",
            top->spec->vcs - 1, name, n, name, n, name, n, width - 1, name, n);
}

static void declare(const struct top *top, struct link_name link)
{
    declare_wires(top, link, top->job->circuit.flit_bits);
}

static void connect(const struct top *top, struct vertex_side side)
{
    for (size_t s = 0; s < G_N_ELEMENTS(signals); s++) {
        fprintf(top->stream, ",\n        .%s_%s({", side.inward ? "in" : "out", signals[s]);
        for (uint32_t i = side_count(top, side); i-- > 0;) {
            struct link_name link = side_link(top, side, i);
            fprintf(top->stream, "%s%u_%s%s", link.prefix, link.number, signals[s],
                    i ? ", " : "})");
        }
    }
}

/* The ends of channels at a vertex that has no hardware. */
static void tie_off(const struct top *top, struct vertex_side side)
{
    for (uint32_t i = 0; i < side_count(top, side); i++) {
        struct link_name link = side_link(top, side, i);
        g_autofree char *name = g_strdup_printf("%s%u", link.prefix, link.number);
        if (side.inward)
            fprintf(top->stream,
                    "    assign %s_credit = 0;\n"
                    "    wire unused_%s = ^{%s_valid, %s_tail, %s_data};\n",
                    name, name, name, name, name);
        else
            fprintf(top->stream,
                    "    assign {%s_valid, %s_tail, %s_data} = 0;\n"
                    "    wire unused_%s_credit = ^%s_credit;\n",
                    name, name, name, name, name);
    }
}

static void write_stages(const struct top *top, uint32_t c, unsigned width, const char *from,
                         const char *to)
{
    fprintf(top->stream,
            "    weft_link #(.STAGES(%u), .VCS(%u), .WIDTH(%u)) link%u (.clock(clock), "
            ".reset(reset)",
            top->job->stages[c], top->spec->vcs, width, c);
    for (size_t s = 0; s < G_N_ELEMENTS(signals); s++)
        fprintf(top->stream, ",\n        .in_%s(%s%u_%s), .out_%s(%s%u_%s)", signals[s], from, c,
                signals[s], signals[s], to, c, signals[s]);
    fputs(");\n", top->stream);
}

static void write_slow_channel(const struct top *top, uint32_t c, struct link_figures link)
{
    unsigned lane = circuit_lane_bits(&top->job->circuit, link),
             width = top->job->circuit.flit_bits;
    const char *far = top->job->stages[c] ? "far" : "serial";
    declare_wires(top, (struct link_name){"serial", c}, lane);
    fprintf(top->stream,
            "    weft_serialiser #(.PERIOD(%.0f), .VCS(%u), .WIDTH(%u), .LANE(%u)) serialiser%u (\n"
            "        .clock(clock), .reset(reset)",
            link.period, top->spec->vcs, width, lane, c);
    for (size_t s = 0; !g_str_equal(signals[s], "credit"); s++)
        fprintf(top->stream, ",\n        .in_%s(channel%u_%s), .out_%s(serial%u_%s)", signals[s], c,
                signals[s], signals[s], c, signals[s]);
    fprintf(top->stream, ");\n    assign channel%u_credit = serial%u_credit;\n", c, c);
    if (top->job->stages[c]) {
        declare_wires(top, (struct link_name){far, c}, lane);
        write_stages(top, c, lane, "serial", far);
    }
    fprintf(top->stream,
            "    weft_deserialiser #(.WIDTH(%u), .LANE(%u)) deserialiser%u (\n"
            "        .clock(clock), .in_data(%s%u_data), .out_data(delayed%u_data));\n"
            "    assign delayed%u_valid = %s%u_valid, delayed%u_tail = %s%u_tail;\n"
            "    assign %s%u_credit = delayed%u_credit;\n",
            width, lane, c, far, c, c, c, far, c, c, far, c, far, c, c);
}

static void write_channel(const struct top *top, uint32_t c)
{
    declare(top, (struct link_name){"channel", c});
    if (!is_delayed(top, c))
        return;
    declare(top, (struct link_name){"delayed", c});
    struct link_figures link = link_of_channel(top->network, top->spec, c);
    if (link_is_slow(link))
        write_slow_channel(top, c, link);
    else
        write_stages(top, c, top->job->circuit.flit_bits, "channel", "delayed");
}

/* The wires route7_output and route7_class, for the head that endpoint 7 offers. */
static void write_route(const struct top *top, uint32_t e, unsigned kind, struct vertex_side side,
                        unsigned classes)
{
    const struct circuit *circuit = &top->job->circuit;
    bool routes = !side.own && circuit->table->function->has_rules[side.vertex];
    g_autofree char *name = g_strdup_printf("%sroute%u", ports_prefix(kind), e);
    g_autofree char *output = g_strconcat(name, "_output", NULL);
    g_autofree char *out_class = g_strconcat(name, "_class", NULL);
    const char *value = routes ? "" : " = 0";
    fprintf(top->stream, "    wire [%u:0] %s%s; wire [%u:0] %s%s;\n",
            index_bits(side_count(top, side)) - 1, output, value, index_bits(classes) - 1,
            out_class, value);
    if (!routes)
        return;
    g_autofree char *address =
        g_strdup_printf("%stx_data[%zu +: %u]", ports_prefix(kind), (size_t)e * circuit->flit_bits,
                        endpoint_bits(top->network));
    g_autofree char *in_class = g_strdup_printf("%u'd0", index_bits(classes));
    routing_circuit_instantiate(top->job->compiled, side.vertex, 0,
                                &(struct routing_wires){name, address, in_class, output, out_class},
                                top->stream);
}

/* Those, and first7_class, which is the class among those of the packet's kind. */
static void write_first_plane(const struct top *top, uint32_t e, unsigned kind,
                              struct vertex_side side)
{
    const struct circuit *circuit = &top->job->circuit;
    const char *prefix = ports_prefix(kind);
    unsigned planes = circuit->planes / circuit_kinds(circuit);
    write_route(top, e, kind, side, circuit->route_classes);
    fprintf(
        top->stream,
        "    wire [%u:0] %sfirst%u_class;\n"
        "    weft_first_plane #(.PLANES(%u), .ROUTE_CLASSES(%u), .ADDRESS_BITS(%u), .SELF(%u))\n"
        "        %sfirst%u (.address(%stx_data[%zu +: %u]), .route_class(%sroute%u_class), "
        ".out_class(%sfirst%u_class));\n",
        index_bits((uint64_t)planes * circuit->route_classes) - 1, prefix, e, planes,
        circuit->route_classes, circuit->address_bits, e, prefix, e, prefix,
        (size_t)e * circuit->flit_bits, circuit->address_bits, prefix, e, prefix, e);
}

static void write_source(const struct top *top, uint32_t e, struct vertex_side side)
{
    const struct circuit *circuit = &top->job->circuit;
    uint32_t links = side_count(top, side);
    bool has_planes = circuit_has_planes(circuit), worms = circuit->plan && !side.own;
    unsigned classes = side.own && !has_planes ? 1 : circuit_classes(circuit);
    if (has_planes)
        write_first_plane(top, e, REQUESTS, side);
    else
        write_route(top, e, REQUESTS, side, classes);
    if (worms)
        worm_circuits_write_host(top->job, side.vertex, top->stream);
    const char *way = worms ? "way" : "route";
    fprintf(top->stream,
            "    weft_source #(.LINKS(%u), .VCS(%u), .CLASSES(%u), .DEPTH(%u), .WIDTH(%u), "
            ".PACKET(%zu)",
            links, top->spec->vcs, classes, top->spec->buffer_flits, circuit->flit_bits,
            circuit->room);
    verilog_write_depths(circuit, "DEPTHS", side.vertex, true, false, links, top->stream);
    verilog_write_periods(circuit, "PERIODS", side.vertex, true, links, top->stream);
    fprintf(top->stream,
            ") source%u (\n        .clock(clock), .reset(reset),\n"
            "        .route_output(%s%u_output), .route_next_class(%s%u_class)",
            e, way, e, has_planes ? "first" : way, e);
}

static void write_dual_parameters(const struct top *top, struct vertex_side side)
{
    const struct circuit *circuit = &top->job->circuit;
    fprintf(top->stream, ", .KINDS(2'b%d%d), .ROUTE_CLASSES(%u)",
            circuit_has_port(circuit, side.vertex, REPLIES, !side.inward),
            circuit_has_port(circuit, side.vertex, REQUESTS, !side.inward), circuit->route_classes);
}

static void write_dual_source(const struct top *top, uint32_t e, struct vertex_side side)
{
    const struct circuit *circuit = &top->job->circuit;
    uint32_t links = side_count(top, side);
    write_first_plane(top, e, REQUESTS, side);
    write_first_plane(top, e, REPLIES, side);
    fprintf(top->stream,
            "    weft_dual_source #(.LINKS(%u), .VCS(%u), .CLASSES(%u), .DEPTH(%u), .WIDTH(%u),\n"
            "        .PERIOD(%.0f)",
            links, top->spec->vcs, circuit_classes(circuit) / 2, top->spec->buffer_flits,
            circuit->flit_bits, circuit_slowest_period(circuit, side.vertex, links));
    write_dual_parameters(top, side);
    verilog_write_depths(circuit, "DEPTHS", side.vertex, true, false, links, top->stream);
    fprintf(top->stream,
            ") source%u (\n        .clock(clock), .reset(reset),\n"
            "        .route_output({reply_route%u_output, route%u_output}),\n"
            "        .route_next_class({reply_first%u_class, first%u_class})",
            e, e, e, e, e);
}

static const char *sink_module(const struct circuit *circuit)
{
    if (circuit->with_protocol)
        return "weft_dual_sink";
    return circuit->is_framed ? "weft_packet_sink" : "weft_sink";
}

static void write_sink(const struct top *top, uint32_t e, struct vertex_side side)
{
    const struct circuit *circuit = &top->job->circuit;
    uint32_t links = side_count(top, side);
    fprintf(top->stream, "    %s #(.LINKS(%u), .VCS(%u), .DEPTH(%u), .WIDTH(%u)",
            sink_module(circuit), links, top->spec->vcs, top->spec->buffer_flits,
            circuit->flit_bits);
    if (circuit->with_protocol)
        write_dual_parameters(top, side);
    if (!circuit_has_planes(circuit))
        fprintf(top->stream, ", .STREAM_BITS(%u)", top->stream_bits);
    verilog_write_depths(circuit, "DEPTHS", side.vertex, true, true, links, top->stream);
    fprintf(top->stream, ") sink%u (\n        .clock(clock), .reset(reset)", e);
    if (!circuit_has_planes(circuit))
        fprintf(top->stream, ", .rx_stream(rx_stream[%u +: %u])", e * top->stream_bits,
                top->stream_bits);
}

/* Its source or its sink. The functions above leave the instance open. */
static void write_endpoint_side(const struct top *top, uint32_t e, struct vertex_side side)
{
    const struct circuit *circuit = &top->job->circuit;
    if (!side_count(top, side)) {
        ports_tie_off(circuit, e, !side.inward, top->stream);
        if (side.inward && !circuit_has_planes(circuit))
            fprintf(top->stream, "    assign rx_stream[%u +: %u] = 0;\n", e * top->stream_bits,
                    top->stream_bits);
        return;
    }
    if (side.inward)
        write_sink(top, e, side);
    else
        (circuit->with_protocol ? write_dual_source : write_source)(top, e, side);
    ports_connect(circuit, e, !side.inward, top->stream);
    connect(top, side);
    fputs(");\n", top->stream);
}

static void write_vertex(const struct top *top, uint32_t v)
{
    const weft_network *network = top->network;
    uint32_t endpoint = network->vertices[v].endpoint;
    bool node = is_router(network, v) && has_own_endpoint(network, v);
    bool host = is_endpoint(network, v) && !node;
    struct vertex_side in = {v, true, node ? "inject" : NULL, true};
    struct vertex_side out = {v, false, node ? "eject" : NULL, true};
    fputs("\n    // ", top->stream);
    verilog_quote(top->stream, weft_vertex_name(network, v));
    if (endpoint < network->endpoint_limit)
        fprintf(top->stream, ", endpoint %u", endpoint);
    fputs(network->vertices[v].failed ? ", has failed\n" : "\n", top->stream);
    if (node) {
        declare(top, (struct link_name){"inject", v});
        declare(top, (struct link_name){"eject", v});
    }
    if (circuit_has_router(network, v)) {
        fprintf(top->stream, "    weft_router_%u router%u (.clock(clock), .reset(reset)", v, v);
        connect(top, in);
        connect(top, out);
        fputs(");\n", top->stream);
    } else if (!host) {
        tie_off(top, in);
        tie_off(top, out);
    }
    if (endpoint < network->endpoint_limit) {
        write_endpoint_side(top, endpoint, (struct vertex_side){v, false, in.own, host});
        write_endpoint_side(top, endpoint, (struct vertex_side){v, true, out.own, host});
        if (top->job->circuit.is_framed)
            ports_write_framers(&top->job->circuit, endpoint, top->stream);
    }
}

weft_status verilog_write_top(const struct verilog *job, weft_error *error)
{
    const struct circuit *circuit = &job->circuit;
    struct top top = {job, circuit->network, &circuit->spec, verilog_stream_bits(circuit)};
    TRY(verilog_open(job, "weft_network.v", &top.stream, error));
    ports_write_top(job, top.stream);
    for (uint32_t c = 0; c < top.network->channel_count; c++)
        write_channel(&top, c);
    for (uint32_t v = 0; v < top.network->vertex_count; v++)
        write_vertex(&top, v);
    if (job->options.barrier)
        barrier_write_instance(top.stream);
    fputs("endmodule\n\n`default_nettype wire\n", top.stream);
    if (job->most_pause)
        TRY(verilog_copy(job, (const char *[]){"weft_serialiser.v", "weft_deserialiser.v", NULL},
                         error));
    if (circuit->is_framed)
        TRY(verilog_copy(job, (const char *[]){"weft_framer.v", "weft_deframer.v", NULL}, error));
    if (circuit_has_planes(circuit))
        TRY(verilog_copy(job, (const char *[]){"weft_first_plane.v", NULL}, error));
    if (circuit->with_protocol)
        TRY(verilog_copy(job, (const char *[]){"weft_dual_source.v", "weft_dual_sink.v", NULL},
                         error));
    const char *link = job->most_stages ? "weft_link.v" : NULL;
    const char *const modules[] = {"weft_source.v",
                                   circuit_has_planes(circuit) ? "weft_packet_sink.v"
                                                               : "weft_sink.v",
                                   "weft_fifo.v",
                                   "weft_arbiter.v",
                                   "weft_select.v",
                                   "weft_credits.v",
                                   "weft_pointer.v",
                                   link,
                                   NULL};
    return verilog_copy(job, modules, error);
}
