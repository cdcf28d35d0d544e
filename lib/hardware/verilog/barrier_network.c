/* Writes weft_barrier_network.v, which wires the stock units together. */
#include "base/error.h"
#include "hardware/circuits/barrier.h"

void barrier_write_ports(const weft_network *network, FILE *stream)
{
    size_t endpoints = network->endpoint_limit;
    fprintf(stream,
            ",\n    input  wire [%zu:0] barrier_write,\n"
            "    input  wire [%zu:0] barrier_address,\n"
            "    input  wire [%zu:0] barrier_write_data,\n"
            "    output wire [%zu:0] barrier_read_data,\n"
            "    input  wire barrier_mask_write,\n"
            "    input  wire [%u:0] barrier_mask_address,\n"
            "    input  wire [31:0] barrier_mask_data",
            endpoints - 1, 2 * endpoints - 1, 32 * endpoints - 1, 32 * endpoints - 1,
            barrier_address_bits(network) - 1);
}

void barrier_write_connections(FILE *stream)
{
    fputs(",\n"
          "        .barrier_write(barrier_write), .barrier_address(barrier_address),\n"
          "        .barrier_write_data(barrier_write_data), "
          ".barrier_read_data(barrier_read_data),\n"
          "        .barrier_mask_write(barrier_mask_write), "
          ".barrier_mask_address(barrier_mask_address),\n"
          "        .barrier_mask_data(barrier_mask_data)",
          stream);
}

void barrier_write_instance(FILE *stream)
{
    fputs("\n    weft_barrier_network barrier (\n        .clock(clock), .reset(reset)", stream);
    barrier_write_connections(stream);
    fputs(");\n", stream);
}

static bool takes_part(const weft_network *network, uint32_t vertex)
{
    return is_router(network, vertex) || is_endpoint(network, vertex);
}

static bool has_wires(const weft_network *network, uint32_t channel)
{
    if (channel == WEFT_NONE)
        return false;
    const struct channel *ends = &network->channels[channel];
    return takes_part(network, ends->from) && takes_part(network, ends->to);
}

/* A host arrives on all its links, and the routers' masks choose one. */
static void write_link(const weft_network *network, uint32_t channel, uint32_t stages, FILE *stream)
{
    uint32_t from = network->channels[channel].from;
    unsigned port = network->channels[channel].from_port;
    char sent[96];
    if (is_router(network, from))
        snprintf(sent, sizeof sent, "{release_%u[%u], arrive_%u[%u]}", from, port, from, port);
    else
        snprintf(sent, sizeof sent, "{1'b0, enters_%u}", from);
    if (!stages) {
        fprintf(stream, "    wire [1:0] channel_%u = %s;\n", channel, sent);
        return;
    }
    fprintf(stream,
            "    wire [1:0] channel_%u;\n"
            "    weft_barrier_link #(.STAGES(%u)) link_%u (\n"
            "        .clock(clock), .reset(reset), .in(%s), .out(channel_%u));\n",
            channel, stages, channel, sent, channel);
}

static void write_wires(const weft_network *network, const uint32_t *stages, FILE *stream)
{
    fputs("    // What each vertex sends.\n", stream);
    for (uint32_t vertex = 0; vertex < network->vertex_count; vertex++) {
        if (is_router(network, vertex))
            fprintf(stream, "    wire [%u:0] arrive_%u, release_%u;\n",
                    network->vertices[vertex].ports, vertex, vertex);
        if (is_endpoint(network, vertex))
            fprintf(stream, "    wire enters_%u;\n", vertex);
    }
    fputs("\n    // The far end of each channel: {release, arrive}.\n", stream);
    for (uint32_t channel = 0; channel < network->channel_count; channel++) {
        if (has_wires(network, channel))
            write_link(network, channel, stages[channel], stream);
    }
}

/* One bit of each channel that enters a vertex, from its highest port down to port 1. */
static void write_heard(const weft_network *network, uint32_t vertex, unsigned bit, FILE *stream)
{
    for (unsigned port = network->vertices[vertex].ports; port; port--) {
        uint32_t channel = channel_into_port(network, vertex, port);
        if (has_wires(network, channel))
            fprintf(stream, "channel_%u[%u]", channel, bit);
        else
            fputs("1'b0", stream);
        fputs(port % 8 ? ", " : ",\n            ", stream);
    }
}

static void write_unit(const struct barrier_masks *masks, uint32_t vertex, FILE *stream)
{
    const weft_network *network = masks->plan->network;
    unsigned ports = network->vertices[vertex].ports + 1;
    fprintf(stream, "    weft_barrier_unit #(\n        .PORTS(%u), .WORD_BITS(%u)", ports,
            masks->word_bits);
    for (enum barrier_mask mask = 0; mask < BARRIER_MASKS; mask++) {
        const uint32_t *words = masks->words + barrier_mask_address(masks, vertex, mask);
        fprintf(stream, ",\n        .%s(%u'b", barrier_mask_names[mask], ports);
        for (unsigned port = ports; port--;)
            fputc('0' + (words[port / 32] >> port % 32 & 1), stream);
        fputc(')', stream);
    }
    fprintf(stream,
            "\n    ) unit_%u (\n        .clock(clock), .reset(reset),\n        .in_arrive({",
            vertex);
    write_heard(network, vertex, 0, stream);
    if (is_endpoint(network, vertex))
        fprintf(stream, "enters_%u", vertex);
    else
        fputs("1'b0", stream);
    fputs("}),\n        .in_release({", stream);
    write_heard(network, vertex, 1, stream);
    fprintf(stream,
            "1'b0}),\n        .out_arrive(arrive_%u), .out_release(release_%u),\n"
            "        .mask_write(barrier_mask_write && mask_vertex == %u), "
            ".mask_select(mask_select),\n"
            "        .mask_word(mask_word), .mask_data(barrier_mask_data));\n"
            "    wire unused_ports_%u = &{1'b0, arrive_%u, release_%u};\n",
            vertex, vertex, vertex, vertex, vertex, vertex);
}

static void write_registers(const struct barrier_masks *masks, uint32_t vertex, FILE *stream)
{
    const weft_network *network = masks->plan->network;
    size_t endpoint = network->vertices[vertex].endpoint;
    fprintf(stream,
            "    weft_barrier_registers #(.MEMBER(1'b%d)) registers_%zu (\n"
            "        .clock(clock), .reset(reset),\n"
            "        .write(barrier_write[%zu]), .address(barrier_address[%zu +: 2]),\n"
            "        .write_data(barrier_write_data[%zu +: 32]), "
            ".read_data(barrier_read_data[%zu +: 32]),\n"
            "        .arrive(enters_%u), .released(",
            masks->is_member[endpoint], endpoint, endpoint, 2 * endpoint, 32 * endpoint,
            32 * endpoint, vertex);
    if (is_router(network, vertex)) {
        fprintf(stream, "release_%u[0]));\n", vertex);
        return;
    }
    fputs("|{", stream);
    write_heard(network, vertex, 1, stream);
    fprintf(stream, "1'b0}));\n    wire unused_arrivals_%u = &{", vertex);
    write_heard(network, vertex, 0, stream);
    fprintf(stream, "enters_%u};\n", vertex);
}

static void write_failed_endpoint(size_t endpoint, FILE *stream)
{
    fprintf(stream,
            "\n    // Endpoint %zu has failed.\n"
            "    assign barrier_read_data[%zu +: 32] = 0;\n"
            "    wire unused_endpoint_%zu = &{1'b0, barrier_write[%zu], barrier_address[%zu +: 2],"
            "\n        barrier_write_data[%zu +: 32]};\n",
            endpoint, 32 * endpoint, endpoint, endpoint, 2 * endpoint, 32 * endpoint);
}

static void write_module(const struct barrier_masks *masks, const uint32_t *stages, FILE *stream)
{
    const weft_network *network = masks->plan->network;
    fputs("`default_nettype none\n\nmodule weft_barrier_network (\n"
          "    input  wire clock,\n    input  wire reset",
          stream);
    barrier_write_ports(network, stream);
    fprintf(stream,
            "\n);\n    wire [%u:0] mask_vertex;\n    wire [1:0] mask_select;\n"
            "    wire [%u:0] mask_word;\n"
            "    assign {mask_vertex, mask_select, mask_word} = barrier_mask_address;\n\n",
            index_bits(network->vertex_count) - 1, masks->word_bits - 1);
    write_wires(network, stages, stream);
    for (uint32_t vertex = 0; vertex < network->vertex_count; vertex++) {
        if (!takes_part(network, vertex))
            continue;
        fputs("\n    // ", stream);
        verilog_quote(stream, weft_vertex_name(network, vertex));
        fputc('\n', stream);
        if (is_router(network, vertex))
            write_unit(masks, vertex, stream);
        if (is_endpoint(network, vertex))
            write_registers(masks, vertex, stream);
    }
    for (uint32_t endpoint = 0; endpoint < network->endpoint_limit; endpoint++) {
        if (!is_endpoint(network, network->addresses[endpoint].vertex))
            write_failed_endpoint(endpoint, stream);
    }
    fputs("endmodule\n\n`default_nettype wire\n", stream);
}

static bool has_stages(const weft_network *network, const uint32_t *stages)
{
    for (uint32_t channel = 0; channel < network->channel_count; channel++) {
        if (stages[channel] && has_wires(network, channel))
            return true;
    }
    return false;
}

static weft_status check_plan(const struct verilog *job, weft_error *error)
{
    const weft_collective *plan = job->options.barrier;
    if (plan->network != job->circuit.network)
        return weft_fail(error, WEFT_INVALID, "the barrier was planned for another network");
    if (plan->operation != BARRIER)
        return weft_fail(error, WEFT_UNSUPPORTED,
                         "the barrier unit carries no data, so plan a barrier and not the %s",
                         plan->summary.operation);
    if (job->options.only != WEFT_NONE)
        return weft_fail(error, WEFT_INVALID,
                         "a barrier needs the whole network, and not only one router");
    return WEFT_OK;
}

weft_status barrier_write(const struct verilog *job, weft_error *error)
{
    struct barrier_masks masks;
    FILE *stream;
    TRY(check_plan(job, error));
    TRY(barrier_masks_init(&masks, job->options.barrier, job->memory, error));
    /* A module that nothing uses would be a second top. */
    const char *link = has_stages(job->circuit.network, job->stages) ? "weft_barrier_link.v" : NULL;
    const char *const modules[] = {"weft_barrier_unit.v", "weft_barrier_registers.v", link, NULL};
    TRY(verilog_copy(job, modules, error));
    TRY(verilog_open(job, "weft_barrier_network.v", &stream, error));
    write_module(&masks, job->stages, stream);
    TRY(barrier_write_driver(job, &masks, error));
    return barrier_write_bench(job, &masks, error);
}
