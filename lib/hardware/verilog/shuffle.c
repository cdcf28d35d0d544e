/* A single switch as a shuffle unit: the top module and its test bench. */
#include "base/error.h"
#include "hardware/verilog/verilog.h"

static void write_sizes(const struct circuit *circuit, FILE *stream)
{
    fprintf(stream,
            "        .INPUTS(%zu), .LANES(%u), .DEPTH(%u), .WIDTH(%u),\n"
            "        .DESTINATION_BITS(DESTINATION_BITS)\n",
            shuffle_inputs(circuit), circuit->network->endpoint_limit, circuit->spec.queue_depth,
            circuit->spec.flit_bits);
}

static void write_top(const struct circuit *circuit, FILE *stream)
{
    size_t inputs = shuffle_inputs(circuit), lanes = circuit->network->endpoint_limit;
    size_t width = circuit->spec.flit_bits;
    fprintf(stream,
            "// Input or lane e has bit e of each flag, and bits [e*%zu +: %zu] of the data. A "
            "tuple moves when\n// valid and ready are both high, to the lane that is its lowest "
            "DESTINATION_BITS modulo %zu.\n"
            "`default_nettype none\n\nmodule weft_network #(\n"
            "    parameter DESTINATION_BITS = %u\n) (\n"
            "    input  wire clock,\n    input  wire reset,\n"
            "    input  wire [%zu:0] tx_valid,\n    input  wire [%zu:0] tx_data,\n"
            "    output wire [%zu:0] tx_ready,\n"
            "    output wire [%zu:0] rx_valid,\n    output wire [%zu:0] rx_data,\n"
            "    input  wire [%zu:0] rx_ready\n);\n"
            "    wire ready;\n    assign tx_ready = {%zu{ready}};\n\n    weft_shuffle #(\n",
            width, width, lanes, circuit->address_bits, inputs - 1, inputs * width - 1, inputs - 1,
            lanes - 1, lanes * width - 1, lanes - 1, inputs);
    write_sizes(circuit, stream);
    fputs("    ) unit (\n        .clock(clock), .reset(reset),\n"
          "        .in_valid(tx_valid), .in_data(tx_data), .in_ready(ready),\n"
          "        .out_valid(rx_valid), .out_data(rx_data), .out_ready(rx_ready));\n"
          "endmodule\n\n`default_nettype wire\n",
          stream);
}

static void write_bench(const struct circuit *circuit, FILE *stream)
{
    fprintf(stream,
            "module weft_network_tb;\n    parameter DESTINATION_BITS = %u;\n\n"
            "    weft_shuffle_bench #(\n",
            circuit->address_bits);
    write_sizes(circuit, stream);
    fputs("    ) bench ();\nendmodule\n", stream);
    fprintf(stream, "\n%s", verilog_source("weft_shuffle_bench"));
}

weft_status verilog_write_shuffle(const struct verilog *job, weft_error *error)
{
    if (job->options.only != WEFT_NONE)
        return weft_fail(error, WEFT_INVALID,
                         "the shuffle unit stands alone" REMEDY "leave out --only");
    FILE *stream;
    TRY(verilog_copy(job, shuffle_hardware.files, error));
    TRY(verilog_open(job, "weft_network.v", &stream, error));
    write_top(&job->circuit, stream);
    TRY(verilog_open(job, "test/weft_network_tb.v", &stream, error));
    write_bench(&job->circuit, stream);
    return WEFT_OK;
}
