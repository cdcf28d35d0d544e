/* The test bench of a whole network. */
#include "base/error.h"
#include "hardware/verilog/test_bench.h"
#include "hardware/verilog/worm_bench.h"

#include <inttypes.h>

enum {
    /* Room for a trace, or for more rounds. */
    LEAST_CAPACITY = 1 << 16,
    /* More than a flit and its credit spend in any router. */
    ROUTER_CYCLES = 12,
    BITS_IN_A_WORD = 64,
};

static void write_mask(FILE *stream, const char *name, const struct circuit *circuit,
                       bool (*holds)(const struct circuit *circuit, uint32_t endpoint))
{
    fprintf(stream, "        .%s({", name);
    for (uint32_t left = circuit->network->endpoint_limit; left > 0;) {
        unsigned bits = (left - 1) % BITS_IN_A_WORD + 1;
        uint64_t word = 0;
        for (unsigned i = 0; i < bits; i++)
            word = word << 1 | holds(circuit, --left);
        fprintf(stream, "%u'h%" PRIx64 "%s", bits, word, left ? ",\n            " : "");
    }
    fputs("}),\n", stream);
}

static weft_status bound_crossing(const struct verilog *job, uint64_t *cycles, weft_error *error)
{
    const struct circuit *circuit = &job->circuit;
    g_autofree uint32_t *stages = NULL;
    TRY(circuit_link_stages(circuit, &stages, error));
    uint64_t longest = 0, total = 0,
             channels = circuit->table->proof.verdict.max_hops + UINT64_C(2);
    for (uint32_t c = 0; c < circuit->network->channel_count; c++) {
        longest = MAX(longest, stages[c]);
        total += stages[c];
    }
    *cycles = (channels + 1) * ROUTER_CYCLES + 2 * MIN(channels * longest, total);
    *cycles += worm_bench_crossing(job, ROUTER_CYCLES + 2 * longest);
    *cycles = MIN(*cycles, INT32_MAX / 8);
    return WEFT_OK;
}

weft_status verilog_write_network_bench(const struct verilog *job, weft_error *error)
{
    uint64_t endpoints = job->circuit.network->endpoint_limit, crossing;
    uint64_t packets = endpoints * endpoints + worm_bench_copies(job);
    TRY(bound_crossing(job, &crossing, error));
    FILE *stream;
    TRY(verilog_open(job, "test/weft_network_tb.v", &stream, error));
    fprintf(stream,
            "module weft_network_tb;\n"
            "    parameter CAPACITY = %" PRIu64 ";\n\n"
            "    weft_network_bench #(\n"
            "        .ENDPOINTS(%" PRIu64 "), .STREAM_BITS(%u), .CROSSING(%" PRIu64 "),\n",
            CLAMP(packets, LEAST_CAPACITY, INT32_MAX), endpoints,
            verilog_stream_bits(&job->circuit), crossing);
    write_mask(stream, "WORKING", &job->circuit, bench_is_working);
    write_mask(stream, "LOOPED", &job->circuit, bench_is_looped);
    TRY(worm_bench_write_parameters(job, stream, error));
    bench_write_sizes(stream, &job->circuit);
    fputs("    ) bench ();\nendmodule\n", stream);
    bench_append_modules(stream, "weft_network_bench");
    return WEFT_OK;
}
