// SPDX-License-Identifier: MIT
`default_nettype none

// One input of the input-queued router: its VCs, and the first half of switch allocation, which
// goes round the outputs and then round the VCs that want the same one.
module weft_input_port #(
    parameter OUTPUTS = 5,
    parameter VCS = 4,
    parameter CLASSES = 1,
    parameter DEPTH = 8,
    parameter WIDTH = 64,
    parameter ADDRESS_BITS = 6,
    parameter PORT_BITS = 3,
    parameter CLASS_BITS = 1,
    parameter LOCAL = 0,      // output 0 leads to the node's own endpoint
    parameter INJECTION = 0   // this input comes from it
) (
    input  wire                       clock,
    input  wire                       reset,
    input  wire [VCS-1:0]             in_valid,
    input  wire                       in_tail,
    input  wire [WIDTH-1:0]           in_data,
    output reg  [VCS-1:0]             in_credit,

    output reg  [ADDRESS_BITS-1:0]    route_address,
    output reg  [CLASS_BITS-1:0]      route_class,
    input  wire [PORT_BITS-1:0]       route_output,
    input  wire [CLASS_BITS-1:0]      route_next_class,

    input  wire [OUTPUTS*VCS-1:0]     vc_free,
    input  wire [OUTPUTS*VCS-1:0]     vc_has_credit,
    output wire [VCS*OUTPUTS-1:0]     bid_outputs,
    output wire [VCS*VCS-1:0]         bid_vcs,
    input  wire [VCS-1:0]             vc_granted,

    output wire [OUTPUTS-1:0]         switch_request,
    output wire [VCS-1:0]             switch_vc,
    output wire                       switch_tail,
    input  wire                       switch_granted,
    output wire [WIDTH-1:0]           switch_data     // a cycle after the grant
);
    localparam ROUTE_BITS = CLASS_BITS + PORT_BITS;

    reg  [VCS-1:0]         arrived;
    wire [VCS*OUTPUTS-1:0] wishes;
    wire [VCS*(VCS+1)-1:0] offers;
    wire [VCS*WIDTH-1:0]   flits;
    wire [VCS-1:0]         chosen;
    wire [VCS-1:0]         leaving = switch_granted ? chosen : {VCS{1'b0}};

    function [CLASS_BITS-1:0] class_of(input [VCS-1:0] valid);
        integer vc, its_class;
        begin
            class_of = 0;
            for (vc = 0; vc < VCS; vc = vc + 1) begin
                its_class = vc % CLASSES;
                if (valid[vc] && its_class != 0)
                    class_of = class_of | its_class[CLASS_BITS-1:0];
            end
        end
    endfunction

    function [OUTPUTS-1:0] any_wish(input [VCS*OUTPUTS-1:0] all);
        integer vc;
        begin
            any_wish = 0;
            for (vc = 0; vc < VCS; vc = vc + 1)
                any_wish = any_wish | all[vc*OUTPUTS +: OUTPUTS];
        end
    endfunction

    wire [CLASS_BITS-1:0] arriving_class = class_of(in_valid);
    always @(posedge clock) begin
        route_address <= in_data[ADDRESS_BITS-1:0];
        route_class <= INJECTION != 0 ? {CLASS_BITS{1'b0}} : arriving_class;
        arrived <= reset ? {VCS{1'b0}} : in_valid;
        in_credit <= reset ? {VCS{1'b0}} : leaving;
    end

    genvar v;
    generate
        for (v = 0; v < VCS; v = v + 1) begin : vcs
            wire                  filled, tail;
            wire [ROUTE_BITS-1:0] route;
            wire [VCS-1:0]        held;

            weft_flit_buffer #(.DEPTH(DEPTH), .WIDTH(WIDTH), .ROUTE_BITS(ROUTE_BITS)) buffer (
                .clock(clock), .reset(reset),
                .push(in_valid[v]), .in_tail(in_tail), .in_data(in_data),
                .pushed(arrived[v]), .in_route({route_next_class, route_output}),
                .pop(leaving[v]), .filled(filled), .front_tail(tail), .front_route(route),
                .popped_data(flits[v*WIDTH +: WIDTH]));
            weft_input_vc #(
                .OUTPUTS(OUTPUTS), .VCS(VCS), .CLASSES(CLASSES), .PORT_BITS(PORT_BITS),
                .CLASS_BITS(CLASS_BITS), .LOCAL(LOCAL)
            ) state (
                .clock(clock), .reset(reset), .filled(filled), .front_tail(tail),
                .front_output(route[PORT_BITS-1:0]), .front_class(route[ROUTE_BITS-1:PORT_BITS]),
                .vc_free(vc_free), .vc_has_credit(vc_has_credit),
                .bid_output(bid_outputs[v*OUTPUTS +: OUTPUTS]), .bid_vc(bid_vcs[v*VCS +: VCS]),
                .vc_granted(vc_granted[v]),
                .switch_request(wishes[v*OUTPUTS +: OUTPUTS]), .held(held),
                .switch_granted(leaving[v]));
            assign offers[v*(VCS+1) +: VCS+1] = {tail, held};
        end

        if (VCS == 1) begin : one_vc
            assign switch_request = any_wish(wishes);
            assign chosen = 1'b1;
            assign {switch_tail, switch_vc} = offers;
            assign switch_data = flits;
        end else begin : several_vcs
            wire [VCS-1:0] rivals;
            for (v = 0; v < VCS; v = v + 1) begin : vcs
                assign rivals[v] = |(wishes[v*OUTPUTS +: OUTPUTS] & switch_request);
            end
            weft_arbiter #(.COUNT(OUTPUTS)) among_outputs (
                .clock(clock), .reset(reset), .request(any_wish(wishes)), .advance(switch_granted),
                .grant(switch_request));
            weft_arbiter #(.COUNT(VCS)) among_vcs (
                .clock(clock), .reset(reset), .request(rivals), .advance(switch_granted),
                .grant(chosen));
            weft_select #(.COUNT(VCS), .WIDTH(VCS + 1)) offer (
                .select(chosen), .words(offers), .word({switch_tail, switch_vc}));
            weft_select #(.COUNT(VCS), .WIDTH(WIDTH)) read_port (
                .select(in_credit), .words(flits), .word(switch_data));
        end
    endgenerate
endmodule

`default_nettype wire
