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
    parameter [32*LINKS-1:0] PERIODS = {LINKS{32'd65536}},     // of a flit, in 65536ths of a cycle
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
    wire [COUNT-1:0] allowed, has_credit, room, pick, link_free, candidates;
    wire [COUNT-1:0] choice = (sending ? held & has_credit : pick) & link_free;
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

        for (n = 0; n < LINKS; n = n + 1) begin : links
            if (PERIODS[32*n +: 32] == 65536) begin : full_rate
                assign link_free[n*VCS +: VCS] = {VCS{1'b1}};
            end else begin : slow
                wire free, unused_closing, unused_ending;
                weft_pacer #(.PERIOD(PERIODS[32*n +: 32])) pacer (
                    .clock(clock), .reset(reset), .send(|sent[n*VCS +: VCS]), .free(free),
                    .closing(unused_closing), .ending(unused_ending));
                assign link_free[n*VCS +: VCS] = {VCS{free}};
            end
        end

        if (PERIODS == {LINKS{32'd65536}}) begin : never_waits
            assign candidates = allowed & room;
        end else begin : may_wait
            // A head that waits for its link keeps the VC that it picked first.
            reg waited;
            always @(posedge clock)
                waited <= !reset && tx_valid && !tx_ready && !sending;
            assign candidates = waited && |(held & allowed) ? held : allowed & room;
        end
    endgenerate

    weft_arbiter #(.COUNT(COUNT)) chooser (
        .clock(clock), .reset(reset), .request(candidates),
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
