/* The test bench of a whole network. */
#include "base/error.h"
#include "hardware/circuits/worm_circuit.h"
#include "hardware/verilog/ports.h"
#include "hardware/verilog/test_bench.h"

#include <inttypes.h>

enum {
    /* Room for a trace, or for more rounds. */
    LEAST_CAPACITY = 1 << 16,
    /* More than a flit and its credit spend in any router. */
    ROUTER_CYCLES = 12,
    /* Worms are few beside the pairs, and would otherwise seldom meet. */
    WORM_REPEATS = 4,
    /* From a branch's tail to the next branch's head. */
    BRANCH_CYCLES = 4,
};

static void write_mask(FILE *stream, const char *name, const struct circuit *circuit,
                       bool (*holds)(const struct circuit *circuit, uint32_t endpoint))
{
    fprintf(stream, "        .%s(", name);
    bench_write_endpoints(stream, circuit, circuit->network->endpoint_limit, holds);
    fputs("),\n", stream);
}

/* Who gets a worm is found from the groups and the worms' hops, and not from the rows that the
 * routers were made of. */

static void mark_senders(const weft_multicast *plan, const weft_worm *worm, char *bits)
{
    const weft_group *group = worm_group(plan, worm);
    bits[plan->network->vertices[worm->source].endpoint] = '1';
    for (size_t i = 0; is_shared(group) && i < group->member_count; i++)
        bits[plan->network->vertices[group->members[i]].endpoint] = '1';
}

/* A tree must reach exactly its group's members. A path worm reaches some of them, and relays. */
static void mark_receivers(const weft_multicast *plan, const weft_worm *worm, char *bits)
{
    const weft_network *network = plan->network;
    const weft_group *group = worm_group(plan, worm);
    bool tree = plan->scheme->kind == TREE_WORMS;
    for (size_t i = 0; tree && i < group->member_count; i++)
        bits[network->vertices[group->members[i]].endpoint] = '1';
    for (size_t i = 0; !tree && i < worm->hop_count; i++) {
        if (worm->hops[i].delivers)
            bits[network->vertices[network->channels[worm->hops[i].hop.channel].to].endpoint] = '1';
    }
}

/* O(worms * endpoints). */
static void write_worm_masks(const weft_multicast *plan, const char *name,
                             void (*mark)(const weft_multicast *, const weft_worm *, char *),
                             char *bits, FILE *stream)
{
    uint32_t endpoints = plan->network->endpoint_limit;
    fprintf(stream, "        .%s({", name);
    for (size_t w = plan->worms.count; w-- > 0;) {
        memset(bits, '0', endpoints);
        mark(plan, &plan->worms.items[w], bits);
        for (uint32_t e = endpoints; e-- > 0;) {
            if (e == endpoints - 1 || (e + 1) % BITS_IN_A_WORD == 0)
                fprintf(stream, "\n            %u'b", e % BITS_IN_A_WORD + 1);
            putc(bits[e], stream);
            if (e % BITS_IN_A_WORD == 0)
                fputs(e || w ? "," : "}),\n", stream);
        }
    }
}

/* A bound on the packets in one round: every pair's, and the copies of worms. */
static uint64_t bound_packets(const struct circuit *circuit)
{
    const weft_multicast *plan = circuit->plan;
    uint64_t endpoints = circuit->network->endpoint_limit, copies = 0;
    for (size_t w = 0; plan && w < plan->worms.count; w++) {
        const weft_worm *worm = &plan->worms.items[w];
        const weft_group *group = worm_group(plan, worm);
        copies += is_shared(group) ? group->member_count * group->member_count : worm->hop_count;
    }
    return endpoints * endpoints + copies * WORM_REPEATS;
}

/* A bound on the cycles of the slowest unicast, and of what a lone worm can take beyond those. */
static uint64_t bound_crossing(const struct verilog *job)
{
    const struct circuit *circuit = &job->circuit;
    uint64_t channels = circuit->table->proof.verdict.max_hops + UINT64_C(2);
    uint64_t longest = job->most_stages + job->most_pause, total = 0, branches = 0;
    for (uint32_t c = 0; c < circuit->network->channel_count; c++)
        total += job->stages[c] + job->most_pause;
    for (uint32_t v = 0; v < circuit->network->vertex_count; v++)
        branches = MAX(branches, circuit_outputs(circuit->network, v));
    uint64_t cycles = (channels + 1) * ROUTER_CYCLES + 2 * MIN(channels * longest, total);
    if (circuit->plan)
        cycles += circuit->plan->verdict.longest *
                  (ROUTER_CYCLES + 2 * longest +
                   branches * (circuit->room * (job->most_pause + 1) + BRANCH_CYCLES));
    return MIN(cycles, INT32_MAX / 8);
}

weft_status verilog_write_network_bench(const struct verilog *job, weft_error *error)
{
    const weft_multicast *plan = job->circuit.plan;
    uint64_t endpoints = job->circuit.network->endpoint_limit,
             packets = bound_packets(&job->circuit);
    char *bits = pool_new(job->memory, char, endpoints);
    if (!bits)
        return weft_out_of_memory(error);
    FILE *stream;
    TRY(verilog_open(job, "test/weft_network_tb.v", &stream, error));
    fprintf(stream,
            "module weft_network_tb;\n"
            "    parameter CAPACITY = %" PRIu64 ";\n\n"
            "    weft_network_bench #(\n"
            "        .ENDPOINTS(%" PRIu64 "), .STREAM_BITS(%u), .CROSSING(%" PRIu64 "),\n",
            CLAMP(packets, LEAST_CAPACITY, INT32_MAX), endpoints,
            verilog_stream_bits(&job->circuit), bound_crossing(job));
    write_mask(stream, "WORKING", &job->circuit, bench_is_working);
    write_mask(stream, "LOOPED", &job->circuit, bench_is_looped);
    if (plan) {
        fprintf(stream, "        .WORMS(%zu), .REPEATS(%d),\n", plan->worms.count, WORM_REPEATS);
        write_worm_masks(plan, "SENDERS", mark_senders, bits, stream);
        write_worm_masks(plan, "RECEIVERS", mark_receivers, bits, stream);
    }
    bench_write_sizes(stream, &job->circuit);
    fputs("    ) bench ();\nendmodule\n", stream);
    bench_append_modules(stream, "weft_network_bench");
    return WEFT_OK;
}

weft_status verilog_write_port_bench(const struct verilog *job, weft_error *error)
{
    const struct circuit *circuit = &job->circuit;
    FILE *stream;
    TRY(verilog_open(job, "test/weft_network_tb.v", &stream, error));
    fputs("module weft_network_tb;\n", stream);
    ports_write_tested(circuit, stream);
    fputs("    weft_port_bench #(\n", stream);
    write_mask(stream, "SENDERS", circuit, bench_is_requester);
    write_mask(stream, "RECEIVERS", circuit, bench_is_responder);
    fprintf(stream, "        .FRAMED(%d), .KINDS(%u),\n", circuit->is_framed,
            circuit_kinds(circuit));
    write_mask(stream, "LOOPED", circuit, bench_is_looped);
    fprintf(stream,
            "        .ENDPOINTS(%u), .WIDTH(%u), .ADDRESS_BITS(%u), .DEPTH(%u), .CROSSING(%" PRIu64
            ")\n    ) bench (\n",
            circuit->network->endpoint_limit, circuit->spec.flit_bits, circuit->address_bits,
            circuit->spec.buffer_flits, bound_crossing(job));
    ports_connect_bench(stream);
    fprintf(stream, ");\nendmodule\n\n%s", verilog_source("weft_port_bench"));
    return WEFT_OK;
}
