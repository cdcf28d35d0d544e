// SPDX-License-Identifier: MIT
`default_nettype none

// An endpoint's way out: hands on each link's flits in order of arrival, by valid and ready. Packets
// on different VCs interleave, so `rx_stream` gives each flit's link * VCS + VC.
module weft_sink #(
    parameter LINKS = 1,
    parameter VCS = 4,
    parameter DEPTH = 8,
    parameter [32*LINKS-1:0] DEPTHS = {LINKS{32'd0 + DEPTH}},  // for each link, 32 bits each
    parameter WIDTH = 64,
    parameter STREAM_BITS = LINKS * VCS > 1 ? $clog2(LINKS * VCS) : 1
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
    output wire [STREAM_BITS-1:0] rx_stream,
    input  wire                   rx_ready
);
    localparam WORD = STREAM_BITS + 1 + WIDTH;
    localparam [LINKS*VCS-1:0] FIRST = 1;

    wire [LINKS-1:0]      filled, shown;
    wire [LINKS*WORD-1:0] fronts;

    function [STREAM_BITS-1:0] stream_of(input integer link, input [VCS-1:0] valid);
        integer stream;
        begin
            stream_of = 0;
            for (stream = link * VCS; stream < (link + 1) * VCS; stream = stream + 1) begin
                if (valid[stream - link * VCS])
                    stream_of = stream_of | stream[STREAM_BITS-1:0];
            end
        end
    endfunction

    genvar l;
    generate
        for (l = 0; l < LINKS; l = l + 1) begin : links
            wire [VCS-1:0] valid = in_valid[l*VCS +: VCS];
            weft_fifo #(.DEPTH(VCS * DEPTHS[32*l +: 32]), .WIDTH(WORD)) queue (
                .clock(clock), .reset(reset),
                .push(|valid), .in({stream_of(l, valid), in_tail[l], in_data[l*WIDTH +: WIDTH]}),
                .pop(shown[l] && rx_ready), .out(fronts[l*WORD +: WORD]), .filled(filled[l]));
        end

        if (LINKS == 1) begin : one_link
            assign shown = filled;
            assign {rx_stream, rx_last, rx_data} = fronts;
        end else begin : several_links
            reg [LINKS-1:0] stalled;  // a flit that is shown stays until it is taken
            always @(posedge clock)
                stalled <= reset || rx_ready ? {LINKS{1'b0}} : shown;
            weft_arbiter #(.COUNT(LINKS)) chooser (
                .clock(clock), .reset(reset), .request(|stalled ? stalled : filled),
                .advance(rx_valid && rx_ready), .grant(shown));
            weft_select #(.COUNT(LINKS), .WIDTH(WORD)) front (
                .select(shown), .words(fronts), .word({rx_stream, rx_last, rx_data}));
        end
    endgenerate

    assign rx_valid = |filled;
    always @(posedge clock)
        in_credit <= !reset && rx_valid && rx_ready ? FIRST << rx_stream : {LINKS*VCS{1'b0}};
endmodule

`default_nettype wire
