// SPDX-License-Identifier: MIT
`default_nettype none

// An endpoint's way in: takes whole packets by valid and ready, and sends each on the next VC of
// its link and class that has a credit.
module weft_source #(
    parameter LINKS = 1,
    parameter VCS = 4,
    parameter CLASSES = 1,  // 1 lets a packet take any VC
    parameter DEPTH = 8,
    parameter [32*LINKS-1:0] DEPTHS = {LINKS{32'd0 + DEPTH}},  // for each link, 32 bits each
    parameter WIDTH = 64,
    parameter PACKET = 0,   // for cut-through: a packet starts only with room for this many flits
    parameter PORT_BITS = LINKS > 1 ? $clog2(LINKS) : 1,
    parameter CLASS_BITS = CLASSES > 1 ? $clog2(CLASSES) : 1
) (
    input  wire                   clock,
    input  wire                   reset,
    input  wire                   tx_valid,
    input  wire                   tx_last,
    input  wire [WIDTH-1:0]       tx_data,
    output wire                   tx_ready,
    // The link and the class for a head that is on tx_data.
    input  wire [PORT_BITS-1:0]   route_output,
    input  wire [CLASS_BITS-1:0]  route_next_class,

    output reg  [LINKS*VCS-1:0]   out_valid,
    output reg  [LINKS-1:0]       out_tail,
    output reg  [LINKS*WIDTH-1:0] out_data,
    input  wire [LINKS*VCS-1:0]   out_credit
);
    localparam COUNT = LINKS * VCS;

    reg              sending;
    reg  [COUNT-1:0] held;
    wire [COUNT-1:0] allowed, has_credit, room, pick;
    wire [COUNT-1:0] choice = sending ? held & has_credit : pick;
    wire [COUNT-1:0] sent = tx_valid ? choice : {COUNT{1'b0}};
    assign tx_ready = |choice && !reset;

    genvar n;
    generate
        for (n = 0; n < COUNT; n = n + 1) begin : vcs
            localparam LINK = n / VCS, CLASS = n % VCS % CLASSES;
            assign allowed[n] = route_output == LINK[PORT_BITS-1:0] &&
                                route_next_class == CLASS[CLASS_BITS-1:0];
            if (PACKET == 0) begin : wormhole
                assign room[n] = has_credit[n];
                weft_credits #(.DEPTH(DEPTHS[32*LINK +: 32])) credits (
                    .clock(clock), .reset(reset), .spend(sent[n]), .refund(out_credit[n]),
                    .available(has_credit[n]));
            end else begin : cut_through
                weft_room #(.DEPTH(DEPTHS[32*LINK +: 32]), .PACKET(PACKET)) credits (
                    .clock(clock), .reset(reset), .spend(sent[n]), .refund(out_credit[n]),
                    .available(has_credit[n]), .room(room[n]));
            end
        end
    endgenerate

    weft_arbiter #(.COUNT(COUNT)) chooser (
        .clock(clock), .reset(reset), .request(allowed & room),
        .advance(tx_valid && tx_ready && !sending), .grant(pick));

    always @(posedge clock) begin
        out_tail <= {LINKS{tx_last}};
        out_data <= {LINKS{tx_data}};
        out_valid <= reset ? {COUNT{1'b0}} : sent;
        if (!sending)
            held <= pick;
        if (reset)
            sending <= 1'b0;
        else if (tx_valid && tx_ready)
            sending <= !tx_last;
    end
endmodule

`default_nettype wire
