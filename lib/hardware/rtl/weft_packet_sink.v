// SPDX-License-Identifier: MIT
`default_nettype none

// An endpoint's way out that hands on one whole packet after another. Each VC has a queue of its own,
// so the packet that has begun, which holds a VC on every link of its path, never waits for another.
module weft_packet_sink #(
    parameter LINKS = 1,
    parameter VCS = 4,
    parameter DEPTH = 8,
    parameter [32*LINKS-1:0] DEPTHS = {LINKS{32'd0 + DEPTH}},  // for each link, 32 bits each
    parameter WIDTH = 64
) (
    input  wire                   clock,
    input  wire                   reset,
    input  wire [LINKS*VCS-1:0]   in_valid,
    input  wire [LINKS-1:0]       in_tail,
    input  wire [LINKS*WIDTH-1:0] in_data,
    output reg  [LINKS*VCS-1:0]   in_credit,

    output wire                   rx_valid,
    output wire                   rx_last,
    output wire [WIDTH-1:0]       rx_data,
    input  wire                   rx_ready
);
    localparam COUNT = LINKS * VCS, WORD = 1 + WIDTH;

    reg  [COUNT-1:0]      begun;
    wire [COUNT-1:0]      filled, next;
    wire [COUNT-1:0]      shown = |begun ? begun : next;
    wire [COUNT-1:0]      taken = rx_ready ? shown & filled : {COUNT{1'b0}};
    wire [COUNT*WORD-1:0] fronts;

    genvar n;
    generate
        for (n = 0; n < COUNT; n = n + 1) begin : vcs
            localparam LINK = n / VCS;
            weft_fifo #(.DEPTH(DEPTHS[32*LINK +: 32]), .WIDTH(WORD)) queue (
                .clock(clock), .reset(reset),
                .push(in_valid[n]), .in({in_tail[LINK], in_data[LINK*WIDTH +: WIDTH]}),
                .pop(taken[n]), .out(fronts[n*WORD +: WORD]), .filled(filled[n]));
        end
    endgenerate

    weft_arbiter #(.COUNT(COUNT)) chooser (
        .clock(clock), .reset(reset), .request(filled), .advance(rx_valid && !(|begun)),
        .grant(next));
    weft_select #(.COUNT(COUNT), .WIDTH(WORD)) front (
        .select(shown), .words(fronts), .word({rx_last, rx_data}));
    assign rx_valid = |(shown & filled);

    always @(posedge clock) begin
        begun <= reset || (|taken && rx_last) ? {COUNT{1'b0}} : shown;
        in_credit <= reset ? {COUNT{1'b0}} : taken;
    end
endmodule

`default_nettype wire
