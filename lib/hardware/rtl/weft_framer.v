// SPDX-License-Identifier: MIT
`default_nettype none

// Turns AXI-Stream frames into packets: a head of {sender, destination}, then a flit of {tkeep, tdata}
// for each transfer. A frame for an address without a proven route is dropped, and raises `error`
// until the next reset.
module weft_framer #(
    parameter WIDTH = 64,
    parameter ADDRESS_BITS = 1,
    parameter SELF = 0,
    parameter [(1<<ADDRESS_BITS)-1:0] DESTINATIONS = 0,
    parameter LOOPED = 0  // it may send to itself, if it is among those
) (
    input  wire                     clock,
    input  wire                     reset,
    input  wire                     tvalid,
    output wire                     tready,
    input  wire [WIDTH-1:0]         tdata,
    input  wire [WIDTH/8-1:0]       tkeep,
    input  wire                     tlast,
    input  wire [ADDRESS_BITS-1:0]  tdest,
    output reg                      error,

    output wire                     tx_valid,
    output wire                     tx_last,
    output wire [WIDTH+WIDTH/8-1:0] tx_data,
    input  wire                     tx_ready
);
    localparam FLIT = WIDTH + WIDTH / 8, HEAD = 2 * ADDRESS_BITS;
    localparam [ADDRESS_BITS-1:0] OWN = SELF[ADDRESS_BITS-1:0];

    wire [FLIT-1:0] flit = {tkeep, tdata};
    reg  started, dropping;
    wire is_new = tvalid && !started && !dropping;
    wire is_routed = DESTINATIONS[tdest] && (LOOPED != 0 || tdest != OWN);

    assign tx_valid = started ? tvalid : is_new && is_routed;
    assign tx_last = started && tlast;
    assign tx_data = {flit[FLIT-1:HEAD], started ? flit[HEAD-1:0] : {OWN, tdest}};
    assign tready = !reset && (started ? tx_ready : dropping);

    always @(posedge clock) begin
        if (reset) begin
            {started, dropping, error} <= 0;
        end else if (is_new) begin
            started <= is_routed && tx_ready;
            dropping <= !is_routed;
            error <= error || !is_routed;
        end else if (tvalid && tready && tlast) begin
            {started, dropping} <= 0;
        end
    end
endmodule

`default_nettype wire
