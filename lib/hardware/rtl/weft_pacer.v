// SPDX-License-Identifier: MIT
`default_nettype none

// Keeps a slow link to one flit in PERIOD / 65536 cycles, which is more than one. A flit may be sent
// in the cycle in which the one before ends, so fractions of a cycle are not lost.
module weft_pacer #(
    parameter PERIOD = 131072,
    parameter BEATS = 1
) (
    input  wire clock,
    input  wire reset,
    input  wire send,
    output wire free,
    output wire closing,  // an earlier flit ends in this cycle or the next BEATS - 1, if any is left
    output wire ending    // it ends in this one
);
    // Time is counted in the largest part of a cycle that divides the period.
    localparam UNIT = PERIOD % 65536 == 0 ? 65536 : PERIOD & -PERIOD;
    localparam CYCLE = 65536 / UNIT, GAIN = PERIOD / UNIT - CYCLE, WINDOW = BEATS * CYCLE;
    localparam BITS = $clog2(GAIN + CYCLE + 1);

    reg [BITS-1:0] left;
    assign free = left < CYCLE[BITS-1:0];
    assign closing = {1'b0, left} <= WINDOW[BITS:0];
    assign ending = left != 0 && left <= CYCLE[BITS-1:0];

    always @(posedge clock) begin
        if (reset || (free && !send))
            left <= 0;
        else
            left <= left + (send ? GAIN[BITS-1:0] : -CYCLE[BITS-1:0]);
    end
endmodule

`default_nettype wire
