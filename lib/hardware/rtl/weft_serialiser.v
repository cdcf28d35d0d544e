// SPDX-License-Identifier: MIT
`default_nettype none

// Sends each flit over LANE data wires, lowest bits first, so that its last beat falls in the cycle in
// which its PERIOD ends. `valid` and `tail` go with that beat. A weft_pacer must space the flits.
module weft_serialiser #(
    parameter PERIOD = 131072,  // in 65536ths of a cycle
    parameter VCS = 4,
    parameter WIDTH = 64,
    parameter LANE = 32         // wide enough for a flit in the period's whole cycles
) (
    input  wire             clock,
    input  wire             reset,
    input  wire [VCS-1:0]   in_valid,
    input  wire             in_tail,
    input  wire [WIDTH-1:0] in_data,
    output wire [VCS-1:0]   out_valid,
    output reg              out_tail,
    output wire [LANE-1:0]  out_data
);
    localparam BEATS = (WIDTH + LANE - 1) / LANE;

    wire            arrives = |in_valid;
    wire            closing, ending, unused_free;
    reg [VCS-1:0]   vc;
    reg [WIDTH-1:0] rest;

    weft_pacer #(.PERIOD(PERIOD), .BEATS(BEATS)) timer (
        .clock(clock), .reset(reset), .send(arrives), .free(unused_free), .closing(closing),
        .ending(ending));
    assign out_valid = ending ? vc : {VCS{1'b0}};

    always @(posedge clock) begin
        if (arrives)
            {vc, out_tail} <= {in_valid, in_tail};
    end

    generate
        if (BEATS * 65536 == PERIOD) begin : at_once
            wire [WIDTH-1:0] flit = arrives ? in_data : rest;
            wire             unused_closing = closing;
            assign out_data = flit[LANE-1:0];
            always @(posedge clock)
                rest <= flit >> LANE;
        end else begin : after_waiting
            assign out_data = rest[LANE-1:0];
            always @(posedge clock)
                rest <= arrives ? in_data : closing ? rest >> LANE : rest;
        end
    endgenerate
endmodule

`default_nettype wire
