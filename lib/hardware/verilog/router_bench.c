/* The test bench of a lone router: the turns that the table's routes take through it. */
#include "base/context.h"
#include "base/error.h"
#include "hardware/circuits/worm_circuit.h"
#include "hardware/verilog/test_bench.h"

#include <inttypes.h>

enum {
    /* Each address is tried once, and this many on each turn. */
    ADDRESSES_A_TURN = 16
};

struct bench_turn {
    uint32_t input, in_class, address, output, out_class;
};

typedef struct turn_sample {
    const struct circuit *circuit;
    uint32_t vertex;
    uint32_t *seen;     /* [channel][class]: one more than the last address to pass */
    uint32_t *input_of; /* by channel */
    GHashTable *uses;   /* by turn, its address aside */
    VECTOR(struct bench_turn) turns;
    uint32_t last_address;
    bool exhausted;
} turn_sample;

static void turn_sample_clear(turn_sample *s)
{
    g_hash_table_unref(s->uses);
    g_free(s->turns.items);
}
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(turn_sample, turn_sample_clear)

static void note_turn(struct turn_sample *s, weft_hop in, uint32_t address, weft_hop out)
{
    const weft_network *network = s->circuit->network;
    struct bench_turn turn = {
        in.channel == WEFT_NONE ? 0 : s->input_of[in.channel], in.vc, 0,
        out.channel == WEFT_NONE
            ? 0
            : circuit_output_at(network, s->vertex, network->channels[out.channel].from_port),
        out.vc};
    GBytes *key = g_bytes_new(&turn, sizeof turn);
    unsigned uses = GPOINTER_TO_UINT(g_hash_table_lookup(s->uses, key));
    g_hash_table_insert(s->uses, key, GUINT_TO_POINTER(uses + 1));
    turn.address = address;
    if (uses < ADDRESSES_A_TURN || s->last_address != address)
        s->exhausted |= !vector_push(&s->turns, turn);
    s->last_address = address;
}

/* Stops where an earlier route to this address has been. */
static void follow_route(struct turn_sample *s, uint32_t source, uint32_t address)
{
    const struct circuit *circuit = s->circuit;
    const weft_network *network = circuit->network;
    uint32_t vertex = network->addresses[source].vertex, goal = network->addresses[address].vertex;
    weft_hop in = {WEFT_NONE, 0};
    while (is_router(network, vertex) || in.channel == WEFT_NONE) {
        bool arrived = vertex == goal && is_router(network, vertex);
        weft_hop out =
            arrived ? (weft_hop){WEFT_NONE, 0} : bench_hop_after(s->circuit, vertex, in, address);
        if (vertex == s->vertex && (arrived || out.channel != WEFT_NONE))
            note_turn(s, in, address, out);
        if (out.channel == WEFT_NONE || out.vc >= circuit->spec.classes)
            return;
        uint32_t *seen = &s->seen[(size_t)out.channel * circuit->spec.classes + out.vc];
        if (*seen == address + 1)
            return;
        *seen = address + 1;
        vertex = network->channels[out.channel].to;
        in = out;
    }
}

/* O(endpoints * channels * classes). */
static weft_status find_turns(struct turn_sample *s, const weft_context *context, weft_error *error)
{
    const weft_network *network = s->circuit->network;
    uint32_t input = has_own_endpoint(network, s->vertex);
    for (uint32_t i = network->in_first[s->vertex]; i < network->in_first[s->vertex + 1]; i++)
        s->input_of[network->in_channels[i]] = input++;
    for (uint32_t address = 0; address < network->endpoint_limit && !s->exhausted; address++) {
        if (!context_progress(context, "test bench", (double)address / network->endpoint_limit))
            return weft_interrupted(error);
        for (uint32_t source = 0; source < network->endpoint_limit; source++) {
            if (bench_is_working(s->circuit, source) && bench_is_working(s->circuit, address) &&
                (source != address || bench_is_looped(s->circuit, source)))
                follow_route(s, source, address);
        }
    }
    return s->exhausted ? weft_out_of_memory(error) : WEFT_OK;
}

static void write_worm_turns(const struct verilog *job, FILE *stream)
{
    const weft_network *network = job->circuit.network;
    uint32_t vertex = job->options.only, input = 0;
    FOR_EACH_ADJACENT (row, &job->worm_rows, vertex) {
        while (circuit_input_port(network, vertex, input) != row->in_port)
            input++;
        if (row > job->worm_rows.items && worm_rows_share_input(row - 1, row))
            fputs("            bench.also(", stream);
        else
            fprintf(stream, "            bench.turn(%u, %u, %zu, ", input, row->in_vc,
                    worm_address(job->circuit.plan, row->worm));
        fprintf(stream, "%u, %u);\n", circuit_output_at(network, vertex, row->out_port),
                row->out_port ? row->out_vc : 0);
    }
}

static void write_turns(FILE *stream, const struct verilog *job, const struct turn_sample *s)
{
    fprintf(stream,
            "    initial begin\n"
            "        bench.clear;\n"
            "        while (bench.board.planned < %d) begin\n"
            "            // Input and class, address, output and class.\n",
            s->turns.count ? 256 : 0);
    for (size_t i = 0; i < s->turns.count; i++) {
        struct bench_turn t = s->turns.items[i];
        fprintf(stream, "            bench.turn(%u, %u, %u, %u, %u);\n", t.input, t.in_class,
                t.address, t.output, t.out_class);
    }
    if (job->circuit.plan)
        write_worm_turns(job, stream);
    fputs("        end\n        bench.board.run;\n    end\nendmodule\n", stream);
}

static void write_router_top(FILE *stream, const struct verilog *job, const struct turn_sample *s)
{
    static const char ports[] =
        "        .clock(clock), .reset(reset),\n"
        "        .in_valid(in_valid), .in_tail(in_tail), .in_data(in_data), "
        ".in_credit(in_credit),\n"
        "        .out_valid(out_valid), .out_tail(out_tail), .out_data(out_data),\n"
        "        .out_credit(out_credit));\n\n";
    const struct circuit *circuit = s->circuit;
    uint32_t inputs = circuit_inputs(circuit->network, s->vertex);
    uint32_t outputs = circuit_outputs(circuit->network, s->vertex);
    uint64_t worm_rows = circuit->plan ? adjacency_count(&job->worm_rows, s->vertex) : 0;
    fprintf(stream,
            "module weft_network_tb;\n"
            "    localparam INPUTS = %u, OUTPUTS = %u, VCS = %u, WIDTH = %u;\n"
            "    localparam CAPACITY = 256 + %zu * VCS + %" PRIu64 ";\n\n"
            "    wire clock, reset;\n"
            "    wire [INPUTS*VCS-1:0] in_valid, in_credit;\n"
            "    wire [INPUTS-1:0] in_tail;\n"
            "    wire [INPUTS*WIDTH-1:0] in_data;\n"
            "    wire [OUTPUTS*VCS-1:0] out_valid, out_credit;\n"
            "    wire [OUTPUTS-1:0] out_tail;\n"
            "    wire [OUTPUTS*WIDTH-1:0] out_data;\n\n"
            "    weft_router_%u router (\n%s"
            "    weft_router_bench #(\n"
            "        .INPUTS(INPUTS), .OUTPUTS(OUTPUTS), .LOCAL(%d), .VCS(VCS), .CLASSES(%u)",
            inputs, outputs, circuit->spec.vcs, circuit->spec.flit_bits, s->turns.count,
            worm_rows * circuit->spec.vcs, s->vertex, ports,
            has_own_endpoint(circuit->network, s->vertex), circuit->spec.classes);
    verilog_write_depths(circuit, "IN_DEPTHS", s->vertex, false, true, inputs, stream);
    verilog_write_depths(circuit, "OUT_DEPTHS", s->vertex, false, false, outputs, stream);
    fprintf(stream, ",\n        .PAUSE(%u),\n", job->most_pause);
    bench_write_sizes(stream, circuit);
    fprintf(stream, "    ) bench (\n%s", ports);
    write_turns(stream, job, s);
}

weft_status verilog_write_router_bench(const struct verilog *job, weft_error *error)
{
    size_t channels = job->circuit.network->channel_count;
    g_auto(turn_sample) s = {
        .circuit = &job->circuit,
        .vertex = job->options.only,
        .uses =
            g_hash_table_new_full(g_bytes_hash, g_bytes_equal, (GDestroyNotify)g_bytes_unref, NULL),
    };
    s.seen = pool_new(job->memory, uint32_t, channels * job->circuit.spec.classes);
    s.input_of = pool_new(job->memory, uint32_t, channels);
    if (job->memory->failed)
        return weft_out_of_memory(error);
    TRY(find_turns(&s, job->options.context, error));

    FILE *stream;
    TRY(verilog_open(job, "test/weft_network_tb.v", &stream, error));
    write_router_top(stream, job, &s);
    bench_append_modules(stream, "weft_router_bench");
    return WEFT_OK;
}
