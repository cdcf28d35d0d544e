// SPDX-License-Identifier: MIT
`default_nettype none

// A weft_packet_sink for requests and one for replies, on the VCs that weft_dual_source gives them.
// Requests have the lower half of each `rx` signal.
module weft_dual_sink #(
    parameter [1:0] KINDS = 3,  // a bit for each kind that it receives
    parameter LINKS = 1,
    parameter VCS = 4,
    parameter ROUTE_CLASSES = 1,
    parameter DEPTH = 8,
    parameter [32*LINKS-1:0] DEPTHS = {LINKS{32'd0 + DEPTH}},  // for each link, 32 bits each
    parameter WIDTH = 64
) (
    input  wire                   clock,
    input  wire                   reset,
    input  wire [LINKS*VCS-1:0]   in_valid,
    input  wire [LINKS-1:0]       in_tail,
    input  wire [LINKS*WIDTH-1:0] in_data,
    output wire [LINKS*VCS-1:0]   in_credit,

    output wire [1:0]             rx_valid,
    output wire [1:0]             rx_last,
    output wire [2*WIDTH-1:0]     rx_data,
    input  wire [1:0]             rx_ready
);
    localparam OWN = LINKS * VCS / 2;

    genvar k, n;
    generate
        for (k = 0; k < 2; k = k + 1) begin : kinds
            wire [OWN-1:0] valid, credit;
            for (n = 0; n < OWN; n = n + 1) begin : vcs
                localparam VC = (n / ROUTE_CLASSES * 2 + k) * ROUTE_CLASSES + n % ROUTE_CLASSES;
                assign valid[n] = in_valid[VC];
                assign in_credit[VC] = credit[n];
            end
            if (KINDS[k]) begin : present
                weft_packet_sink #(.LINKS(LINKS), .VCS(VCS / 2), .DEPTHS(DEPTHS), .WIDTH(WIDTH)) sink (
                    .clock(clock), .reset(reset), .in_valid(valid), .in_tail(in_tail),
                    .in_data(in_data), .in_credit(credit), .rx_valid(rx_valid[k]),
                    .rx_last(rx_last[k]), .rx_data(rx_data[k*WIDTH +: WIDTH]), .rx_ready(rx_ready[k]));
            end else begin : absent
                // What is sent here by mistake is dropped, and its credit returned.
                reg [OWN-1:0] dropped;
                always @(posedge clock)
                    dropped <= reset ? {OWN{1'b0}} : valid;
                assign credit = dropped;
                assign {rx_valid[k], rx_last[k], rx_data[k*WIDTH +: WIDTH]} = 0;
                wire unused = rx_ready[k];
            end
        end
    endgenerate
endmodule

`default_nettype wire
