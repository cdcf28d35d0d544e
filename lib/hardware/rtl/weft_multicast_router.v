// SPDX-License-Identifier: MIT
`default_nettype none

// An input-queued router that also copies worms: packets whose address is FIRST_WORM or more. Its
// links are those of weft_router. It has two modes, one for each kind of proof:
//
//   Trees       PACKET is the longest packet, which fits any buffer. An output VC is granted only with room
//               for that many flits. A worm is sent to one output after another, so it never holds
//               one while it waits for the next.
//   Path worms  ABSORB is 1. A worm takes a VC of output 0, its ejection channel, before it asks to
//               go on. EJECTION gives, for each input VC, the ejection channels that it may take.
module weft_multicast_router #(
    parameter INPUTS = 5,
    parameter OUTPUTS = 5,
    parameter VCS = 4,
    parameter CLASSES = 1,
    parameter DEPTH = 8,
    // Each input's flits for a VC, and those at the far end of each output; 32 bits each.
    parameter [32*INPUTS-1:0] IN_DEPTHS = {INPUTS{32'd0 + DEPTH}},
    parameter [32*OUTPUTS-1:0] OUT_DEPTHS = {OUTPUTS{32'd0 + DEPTH}},
    // The time that a flit takes on each output's link, in 65536ths of a cycle; 32 bits each.
    parameter [32*OUTPUTS-1:0] OUT_PERIODS = {OUTPUTS{32'd65536}},
    parameter WIDTH = 64,
    parameter ADDRESS_BITS = 6,
    parameter PORT_BITS = OUTPUTS > 1 ? $clog2(OUTPUTS) : 1,
    parameter CLASS_BITS = CLASSES > 1 ? $clog2(CLASSES) : 1,
    parameter LOCAL = 0,   // input 0 and output 0 are a node's own endpoint
    parameter FIRST_WORM = 32,
    parameter PACKET = 4,  // 0 for wormhole switching
    parameter ABSORB = 0,
    parameter [INPUTS*VCS*VCS-1:0] EJECTION = {INPUTS*VCS*VCS{1'b1}}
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

    // To a combinational routing circuit for each input.
    output wire [INPUTS*ADDRESS_BITS-1:0] route_address,
    output wire [INPUTS*CLASS_BITS-1:0]   route_class,
    input  wire [INPUTS*PORT_BITS-1:0]    route_output,
    input  wire [INPUTS*CLASS_BITS-1:0]   route_next_class,
    // And from a table of worms on the same address and class: the outputs, and the class on each.
    input  wire [INPUTS*OUTPUTS-1:0]      worm_outputs,
    input  wire [INPUTS*OUTPUTS*CLASS_BITS-1:0] worm_classes
);
    localparam INPUT_VCS = INPUTS * VCS, OUTPUT_VCS = OUTPUTS * VCS;

    wire [OUTPUT_VCS-1:0]     vc_free, vc_has_credit;
    wire [INPUTS*(VCS+1)-1:0] switch_offers, first_offers;
    wire [INPUTS*WIDTH-1:0]   switch_data;
    wire [VCS*INPUT_VCS-1:0]  vc_bidders;  // for each VC number, the input VCs that would take it
    wire [INPUT_VCS-1:0]      vc_granted;
    wire [OUTPUT_VCS*INPUT_VCS-1:0] vc_grants;

    genvar i, o, v, w;
    generate
        for (i = 0; i < INPUTS; i = i + 1) begin : inputs
            wire [VCS*OUTPUTS-1:0] bid_outputs;
            wire [VCS*VCS-1:0]     bid_vcs;
            wire [OUTPUTS-1:0]     switch_request, switch_grants;

            weft_multicast_input #(
                .OUTPUTS(OUTPUTS), .VCS(VCS), .CLASSES(CLASSES),
                .DEPTH(IN_DEPTHS[32*i +: 32]), .WIDTH(WIDTH),
                .ADDRESS_BITS(ADDRESS_BITS), .PORT_BITS(PORT_BITS), .CLASS_BITS(CLASS_BITS),
                .LOCAL(LOCAL), .INJECTION(i == 0 ? LOCAL : 0), .FIRST_WORM(FIRST_WORM),
                .ABSORB(ABSORB), .EJECTION(EJECTION[i*VCS*VCS +: VCS*VCS])
            ) port (
                .clock(clock), .reset(reset),
                .in_valid(in_valid[i*VCS +: VCS]), .in_tail(in_tail[i]),
                .in_data(in_data[i*WIDTH +: WIDTH]), .in_credit(in_credit[i*VCS +: VCS]),
                .route_address(route_address[i*ADDRESS_BITS +: ADDRESS_BITS]),
                .route_class(route_class[i*CLASS_BITS +: CLASS_BITS]),
                .route_output(route_output[i*PORT_BITS +: PORT_BITS]),
                .route_next_class(route_next_class[i*CLASS_BITS +: CLASS_BITS]),
                .worm_outputs(worm_outputs[i*OUTPUTS +: OUTPUTS]),
                .worm_classes(worm_classes[i*OUTPUTS*CLASS_BITS +: OUTPUTS*CLASS_BITS]),
                .vc_free(vc_free), .vc_has_credit(vc_has_credit),
                .bid_outputs(bid_outputs), .bid_vcs(bid_vcs), .vc_granted(vc_granted[i*VCS +: VCS]),
                .switch_request(switch_request), .switch_offer(switch_offers[i*(VCS+1) +: VCS+1]),
                .first_offer(first_offers[i*(VCS+1) +: VCS+1]), .switch_granted(switch_grants),
                .switch_data(switch_data[i*WIDTH +: WIDTH]));
        end

        for (o = 0; o < OUTPUTS; o = o + 1) begin : outputs
            wire [INPUT_VCS-1:0] bidders;
            wire [INPUTS-1:0]    switch_request, switch_grant;
            wire [VCS-1:0]       has_credit;

            // While a slow link is busy, nothing bids for it.
            if (OUT_PERIODS[32*o +: 32] == 65536) begin : full_rate
                assign vc_has_credit[o*VCS +: VCS] = has_credit;
            end else begin : slow
                wire free, unused_closing, unused_ending;
                weft_pacer #(.PERIOD(OUT_PERIODS[32*o +: 32])) pacer (
                    .clock(clock), .reset(reset), .send(|switch_grant), .free(free),
                    .closing(unused_closing), .ending(unused_ending));
                assign vc_has_credit[o*VCS +: VCS] = free ? has_credit : {VCS{1'b0}};
            end

            weft_output_port #(
                .INPUTS(INPUTS), .VCS(VCS), .DEPTH(OUT_DEPTHS[32*o +: 32]), .WIDTH(WIDTH),
                .PACKET(PACKET)
            ) port (
                .clock(clock), .reset(reset),
                .vc_free(vc_free[o*VCS +: VCS]), .vc_has_credit(has_credit),
                .vc_request({VCS{bidders}} & vc_bidders),
                .vc_grant(vc_grants[o*VCS*INPUT_VCS +: VCS*INPUT_VCS]),
                .switch_request(switch_request),
                .switch_offers(o == 0 ? first_offers : switch_offers),
                .switch_grant(switch_grant), .switch_data(switch_data),
                .out_valid(out_valid[o*VCS +: VCS]), .out_tail(out_tail[o]),
                .out_data(out_data[o*WIDTH +: WIDTH]), .out_credit(out_credit[o*VCS +: VCS]));
        end

        // Requests go from every input to every output, and grants come back.
        for (i = 0; i < INPUTS; i = i + 1) begin : rows
            for (o = 0; o < OUTPUTS; o = o + 1) begin : columns
                assign outputs[o].switch_request[i] = inputs[i].switch_request[o];
                assign inputs[i].switch_grants[o] = outputs[o].switch_grant[i];
            end
            for (v = 0; v < VCS; v = v + 1) begin : vcs
                for (o = 0; o < OUTPUTS; o = o + 1) begin : columns
                    assign outputs[o].bidders[i*VCS + v] = inputs[i].bid_outputs[v*OUTPUTS + o];
                end
                for (w = 0; w < VCS; w = w + 1) begin : vcs
                    assign vc_bidders[w*INPUT_VCS + i*VCS + v] = inputs[i].bid_vcs[v*VCS + w];
                end
            end
        end
    endgenerate

    // The OR of the grants of all the output VCs, as a balanced tree.
    function [INPUT_VCS-1:0] any_grant(input [OUTPUT_VCS*INPUT_VCS-1:0] all);
        reg [OUTPUT_VCS*INPUT_VCS-1:0] merged;
        integer span;
        begin
            merged = all;
            for (span = (INPUT_VCS << $clog2(OUTPUT_VCS)) / 2; span >= INPUT_VCS; span = span / 2)
                merged = merged | merged >> span;
            any_grant = merged[INPUT_VCS-1:0];
        end
    endfunction

    assign vc_granted = any_grant(vc_grants);
endmodule

`default_nettype wire
