// SPDX-License-Identifier: MIT
`default_nettype none

// The far end of a weft_serialiser. `out_data` is the flit whose last beat is on `in_data`.
module weft_deserialiser #(
    parameter WIDTH = 64,
    parameter LANE = 32
) (
    input  wire             clock,
    input  wire [LANE-1:0]  in_data,
    output wire [WIDTH-1:0] out_data
);
    localparam EARLIER = (WIDTH - 1) / LANE * LANE;

    generate
        if (EARLIER == 0) begin : one_beat
            wire unused_clock = clock;
            assign out_data = in_data;
        end else begin : several_beats
            reg  [EARLIER-1:0]      earlier;
            wire [EARLIER+LANE-1:0] beats = {in_data, earlier};
            assign out_data = beats[WIDTH-1:0];
            always @(posedge clock)
                earlier <= beats[LANE +: EARLIER];
        end
    endgenerate
endmodule

`default_nettype wire
