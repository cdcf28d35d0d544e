// SPDX-License-Identifier: MIT
`default_nettype none

// A fully buffered router: a crossbar with a buffer for each input, output and VC. Its ports are
// those of weft_router. A head passes five stages:
//
//   1. routing              weft_crosspoint_row
//   2. input arbitration    weft_crosspoint_row
//   3. row                  from the row's register into a crosspoint buffer
//   4. output arbitration   weft_crosspoint_column, which also chooses the output VC
//   5. column               from the column's register to the link
//
// A crosspoint buffer holds packets of one input VC only, so it lengthens that VC's queue and adds
// no dependency between channels.
module weft_crosspoint_router #(
    parameter INPUTS = 5,
    parameter OUTPUTS = 5,
    parameter VCS = 2,
    parameter CLASSES = 1,
    parameter DEPTH = 4,             // flits for each VC, where all buffers are alike
    // Each input's flits for a VC, and those at the far end of each output; 32 bits each.
    parameter [32*INPUTS-1:0] IN_DEPTHS = {INPUTS{32'd0 + DEPTH}},
    parameter [32*OUTPUTS-1:0] OUT_DEPTHS = {OUTPUTS{32'd0 + DEPTH}},
    parameter CROSSPOINT_DEPTH = 4,  // flits for each VC at each crosspoint
    // The time that a flit takes on each output's link, in 65536ths of a cycle; 32 bits each.
    parameter [32*OUTPUTS-1:0] OUT_PERIODS = {OUTPUTS{32'd65536}},
    parameter WIDTH = 32,
    parameter ADDRESS_BITS = 4,
    parameter PORT_BITS = OUTPUTS > 1 ? $clog2(OUTPUTS) : 1,
    parameter CLASS_BITS = CLASSES > 1 ? $clog2(CLASSES) : 1,
    parameter LOCAL = 0              // input 0 and output 0 are a node's own endpoint
) (
    input  wire                           clock,
    input  wire                           reset,
    input  wire [INPUTS*VCS-1:0]          in_valid,
    input  wire [INPUTS-1:0]              in_tail,
    input  wire [INPUTS*WIDTH-1:0]        in_data,
    output wire [INPUTS*VCS-1:0]          in_credit,
    output wire [OUTPUTS*VCS-1:0]         out_valid,
    output wire [OUTPUTS-1:0]             out_tail,
    output wire [OUTPUTS*WIDTH-1:0]       out_data,
    input  wire [OUTPUTS*VCS-1:0]         out_credit,
    output wire [INPUTS*ADDRESS_BITS-1:0] route_address,
    output wire [INPUTS*CLASS_BITS-1:0]   route_class,
    input  wire [INPUTS*PORT_BITS-1:0]    route_output,
    input  wire [INPUTS*CLASS_BITS-1:0]   route_next_class
);
    // Each row is seen by every column.
    wire [INPUTS*CLASS_BITS-1:0] row_class;
    wire [INPUTS-1:0]            row_tail;
    wire [INPUTS*WIDTH-1:0]      row_data;

    // A bit for each crosspoint buffer, as the rows and as the columns number them.
    wire [OUTPUTS*VCS-1:0] row_write[0:INPUTS-1], row_credit[0:INPUTS-1];
    wire [INPUTS*VCS-1:0] column_write[0:OUTPUTS-1], column_credit[0:OUTPUTS-1];

    genvar i, o;
    generate
        for (i = 0; i < INPUTS; i = i + 1) begin : rows
            weft_crosspoint_row #(
                .OUTPUTS(OUTPUTS), .VCS(VCS), .CLASSES(LOCAL != 0 && i == 0 ? 1 : CLASSES),
                .DEPTH(IN_DEPTHS[32*i +: 32]), .CROSSPOINT_DEPTH(CROSSPOINT_DEPTH), .WIDTH(WIDTH),
                .ADDRESS_BITS(ADDRESS_BITS), .PORT_BITS(PORT_BITS), .CLASS_BITS(CLASS_BITS)
            ) row (
                .clock(clock), .reset(reset),
                .in_valid(in_valid[i*VCS+:VCS]), .in_tail(in_tail[i]),
                .in_data(in_data[i*WIDTH+:WIDTH]), .in_credit(in_credit[i*VCS+:VCS]),
                .route_address(route_address[i*ADDRESS_BITS+:ADDRESS_BITS]),
                .route_class(route_class[i*CLASS_BITS+:CLASS_BITS]),
                .route_output(route_output[i*PORT_BITS+:PORT_BITS]),
                .route_next_class(route_next_class[i*CLASS_BITS+:CLASS_BITS]),
                .row_write(row_write[i]), .row_class(row_class[i*CLASS_BITS+:CLASS_BITS]),
                .row_tail(row_tail[i]), .row_data(row_data[i*WIDTH+:WIDTH]),
                .row_credit(row_credit[i])
            );
            for (o = 0; o < OUTPUTS; o = o + 1) begin : crosspoints
                assign column_write[o][i*VCS+:VCS] = row_write[i][o*VCS+:VCS];
                assign row_credit[i][o*VCS+:VCS] = column_credit[o][i*VCS+:VCS];
            end
        end

        for (o = 0; o < OUTPUTS; o = o + 1) begin : columns
            weft_crosspoint_column #(
                .PERIOD(OUT_PERIODS[32*o +: 32]),
                .INPUTS(INPUTS), .VCS(VCS), .CLASSES(LOCAL != 0 && o == 0 ? 1 : CLASSES),
                .DEPTH(OUT_DEPTHS[32*o +: 32]), .CROSSPOINT_DEPTH(CROSSPOINT_DEPTH), .WIDTH(WIDTH),
                .CLASS_BITS(CLASS_BITS)
            ) column (
                .clock(clock), .reset(reset),
                .row_write(column_write[o]), .row_class(row_class), .row_tail(row_tail),
                .row_data(row_data), .row_credit(column_credit[o]),
                .out_valid(out_valid[o*VCS+:VCS]), .out_tail(out_tail[o]),
                .out_data(out_data[o*WIDTH+:WIDTH]), .out_credit(out_credit[o*VCS+:VCS])
            );
        end
    endgenerate
endmodule

`default_nettype wire
