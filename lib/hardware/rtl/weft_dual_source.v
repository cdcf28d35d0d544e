// SPDX-License-Identifier: MIT
`default_nettype none

// A weft_source for requests and one for replies, on the same links. Groups of ROUTE_CLASSES VCs
// belong to the two kinds in turn. The kinds take turns flit by flit, so neither can block the other.
// Requests have the lower half of each `tx` and `route` signal.
module weft_dual_source #(
    parameter [1:0] KINDS = 3,  // a bit for each kind that it sends
    parameter LINKS = 1,
    parameter VCS = 4,
    parameter CLASSES = 1,      // of one kind
    parameter ROUTE_CLASSES = 1,
    parameter DEPTH = 8,
    parameter [32*LINKS-1:0] DEPTHS = {LINKS{32'd0 + DEPTH}},  // for each link, 32 bits each
    parameter PERIOD = 65536,   // of a flit on the slowest link, in 65536ths of a cycle
    parameter WIDTH = 64,
    parameter PORT_BITS = LINKS > 1 ? $clog2(LINKS) : 1,
    parameter CLASS_BITS = CLASSES > 1 ? $clog2(CLASSES) : 1
) (
    input  wire                    clock,
    input  wire                    reset,
    input  wire [1:0]              tx_valid,
    input  wire [1:0]              tx_last,
    input  wire [2*WIDTH-1:0]      tx_data,
    output wire [1:0]              tx_ready,
    input  wire [2*PORT_BITS-1:0]  route_output,
    input  wire [2*CLASS_BITS-1:0] route_next_class,

    output wire [LINKS*VCS-1:0]    out_valid,
    output wire [LINKS-1:0]        out_tail,
    output wire [LINKS*WIDTH-1:0]  out_data,
    input  wire [LINKS*VCS-1:0]    out_credit
);
    localparam OWN = LINKS * VCS / 2, FLITS = LINKS * (1 + WIDTH);

    reg                replied;  // the latest flit was a reply's
    wire               free;
    wire [1:0]         has_room;
    wire [1:0]         wants = tx_valid & has_room;
    wire [1:0]         may = {free && !(wants[0] && replied), free && !(wants[1] && !replied)};
    wire [1:0]         moves = wants & may;
    wire [2*FLITS-1:0] flits;

    assign tx_ready = has_room & may;
    assign {out_tail, out_data} = KINDS == 2 || (KINDS == 3 && replied) ? flits[FLITS +: FLITS] :
                                                                          flits[0 +: FLITS];

    always @(posedge clock)
        replied <= !reset && (moves[1] || (replied && !moves[0]));

    genvar k, n;
    generate
        for (k = 0; k < 2; k = k + 1) begin : kinds
            wire [OWN-1:0] valid, credit;
            for (n = 0; n < OWN; n = n + 1) begin : vcs
                localparam VC = (n / ROUTE_CLASSES * 2 + k) * ROUTE_CLASSES + n % ROUTE_CLASSES;
                assign out_valid[VC] = valid[n];
                assign credit[n] = out_credit[VC];
            end
            if (KINDS[k]) begin : present
                weft_source #(
                    .LINKS(LINKS), .VCS(VCS / 2), .CLASSES(CLASSES), .DEPTHS(DEPTHS), .WIDTH(WIDTH)
                ) source (
                    .clock(clock), .reset(reset), .tx_valid(tx_valid[k] && may[k]),
                    .tx_last(tx_last[k]), .tx_data(tx_data[k*WIDTH +: WIDTH]), .tx_ready(has_room[k]),
                    .route_output(route_output[k*PORT_BITS +: PORT_BITS]),
                    .route_next_class(route_next_class[k*CLASS_BITS +: CLASS_BITS]),
                    .out_valid(valid), .out_tail(flits[k*FLITS + LINKS*WIDTH +: LINKS]),
                    .out_data(flits[k*FLITS +: LINKS*WIDTH]), .out_credit(credit));
            end else begin : absent
                assign {has_room[k], valid, flits[k*FLITS +: FLITS]} = 0;
                wire unused = ^{credit, tx_last[k], tx_data[k*WIDTH +: WIDTH],
                                route_output[k*PORT_BITS +: PORT_BITS],
                                route_next_class[k*CLASS_BITS +: CLASS_BITS]};
            end
        end

        if (PERIOD == 65536) begin : full_rate
            assign free = 1'b1;
        end else begin : slow
            wire unused_closing, unused_ending;
            weft_pacer #(.PERIOD(PERIOD)) pacer (
                .clock(clock), .reset(reset), .send(|moves), .free(free), .closing(unused_closing),
                .ending(unused_ending));
        end
    endgenerate
endmodule

`default_nettype wire
