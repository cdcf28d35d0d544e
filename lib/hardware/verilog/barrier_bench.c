/* Writes test/weft_barrier_tb.v: this network's facts, and then rtl/weft_barrier_tb.vh. */
#include "base/error.h"
#include "hardware/circuits/barrier.h"
#include "hardware/verilog/ports.h"

#include <inttypes.h>

/* The bench also loads a tree for every other member, to try the mask port. */
static weft_status plan_second_tree(const struct verilog *job, weft_collective **plan,
                                    weft_error *error)
{
    const weft_collective *first = job->options.barrier;
    weft_collective_options options = WEFT_COLLECTIVE_OPTIONS_INIT;
    options.context = job->options.context;
    options.member_count = (first->summary.members + 1) / 2;
    uint32_t *members = pool_new(job->memory, uint32_t, options.member_count);
    if (!members)
        return weft_out_of_memory(error);
    for (size_t i = 0; i < options.member_count; i++)
        members[i] = first->members[first->summary.members - 1 - 2 * i];
    options.members = members;
    return weft_collective_plan(first->network, &options, plan, error);
}

/* An upper bound on the cycles from the last entry to the last exit. */
static uint64_t round_trip(const struct verilog *job, const weft_collective *plan)
{
    return (plan->summary.inward_depth + plan->summary.outward_depth + 4) *
           (job->most_stages + 1ull);
}

/* Those of `masks`, or without it the working endpoints. In pieces, as tools limit a number's
 * length. */
static void write_endpoints(const char *name, const weft_network *network,
                            const struct barrier_masks *masks, FILE *stream)
{
    fprintf(stream, "    localparam [ENDPOINTS-1:0] %s = {\n        %u'b", name,
            (network->endpoint_limit - 1) % 64 + 1);
    for (uint32_t endpoint = network->endpoint_limit; endpoint--;) {
        bool set = masks ? masks->is_member[endpoint]
                         : is_endpoint(network, network->addresses[endpoint].vertex);
        fputc('0' + set, stream);
        if (endpoint % 64 == 0)
            fputs(endpoint ? ",\n        64'b" : "};\n", stream);
    }
}

static void write_second_tree(const struct barrier_masks *first, const struct barrier_masks *second,
                              FILE *stream)
{
    fputs("\n    reg mask_write = 0;\n    reg [MASK_ADDRESS_BITS-1:0] mask_address = 0;\n"
          "    reg [31:0] mask_data = 0;\n\n    task load_second_tree;\n        begin\n",
          stream);
    size_t end = barrier_mask_address(first, first->plan->network->vertex_count, 0);
    for (size_t address = 0; address < end; address++) {
        if (first->words[address] != second->words[address])
            fprintf(stream, "            store_mask(%zu, 32'h%x);\n", address,
                    second->words[address]);
    }
    fputs("        end\n    endtask\n\n", stream);
}

weft_status barrier_write_bench(const struct verilog *job, const struct barrier_masks *masks,
                                weft_error *error)
{
    const weft_network *network = job->circuit.network;
    g_autoptr(weft_collective) plan = NULL;
    struct barrier_masks second;
    FILE *stream;
    TRY(plan_second_tree(job, &plan, error));
    TRY(barrier_masks_init(&second, plan, job->memory, error));
    TRY(verilog_open(job, "test/weft_barrier_tb.v", &stream, error));
    fprintf(stream,
            "module weft_barrier_tb;\n"
            "    localparam ENDPOINTS = %u, MASK_ADDRESS_BITS = %u;\n"
            "    localparam ROUND_TRIP = %" PRIu64 ";  // no barrier takes more cycles\n",
            network->endpoint_limit, barrier_address_bits(network),
            MAX(round_trip(job, masks->plan), round_trip(job, plan)));
    for (const struct barrier_name *word = barrier_registers; word->name; word++)
        fprintf(stream, "    localparam [1:0] %s = %u;\n", word->name, word->number);
    for (const struct barrier_name *bit = barrier_bits; bit->name; bit++)
        fprintf(stream, "    localparam %s = 1 << %u;\n", bit->name, bit->number);
    fprintf(stream, "    localparam GENERATION_MASK = (1 << %d) - 1;\n", GENERATION_BITS);
    write_endpoints("WORKING", network, NULL, stream);
    write_endpoints("MEMBERS", network, masks, stream);
    write_endpoints("SECOND_MEMBERS", network, &second, stream);
    write_second_tree(masks, &second, stream);
    fputs("`define WEFT_IDLE_PORTS", stream);
    ports_write_idle(&job->circuit, stream);
    fputs(verilog_source("weft_barrier_tb"), stream);
    return WEFT_OK;
}
