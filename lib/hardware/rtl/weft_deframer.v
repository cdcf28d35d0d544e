// SPDX-License-Identifier: MIT
`default_nettype none

// Turns whole packets from a weft_framer back into AXI-Stream frames.
module weft_deframer #(
    parameter WIDTH = 64,
    parameter ADDRESS_BITS = 1
) (
    input  wire                     clock,
    input  wire                     reset,
    input  wire                     rx_valid,
    input  wire                     rx_last,
    input  wire [WIDTH+WIDTH/8-1:0] rx_data,
    output wire                     rx_ready,

    output wire                     tvalid,
    input  wire                     tready,
    output wire [WIDTH-1:0]         tdata,
    output wire [WIDTH/8-1:0]       tkeep,
    output wire                     tlast,
    output reg  [ADDRESS_BITS-1:0]  tid
);
    reg started;

    assign tvalid = !reset && started && rx_valid;
    assign {tlast, tkeep, tdata} = {rx_last, rx_data};
    assign rx_ready = !started || tready;

    always @(posedge clock) begin
        if (!started)
            tid <= rx_data[ADDRESS_BITS +: ADDRESS_BITS];
        if (reset)
            started <= 1'b0;
        else if (rx_valid && rx_ready)
            started <= !rx_last;
    end
endmodule

`default_nettype wire
