// SPDX-License-Identifier: MIT
`default_nettype none

// Keeps a packet in its plane. A router's CLASSES are planes of ROUTE_CLASSES each, and its routing
// circuit sees only the class within the plane.
module weft_plane #(
    parameter CLASSES = 2,
    parameter ROUTE_CLASSES = 1,
    parameter BITS = CLASSES > 1 ? $clog2(CLASSES) : 1,
    parameter ROUTE_BITS = ROUTE_CLASSES > 1 ? $clog2(ROUTE_CLASSES) : 1
) (
    input  wire [BITS-1:0]       in_class,
    output wire [ROUTE_BITS-1:0] route_in_class,
    input  wire [ROUTE_BITS-1:0] route_out_class,
    output wire [BITS-1:0]       out_class
);
    localparam [BITS:0] SIZE = ROUTE_CLASSES[BITS:0];

    wire [BITS:0] whole = {1'b0, in_class}, inner = whole % SIZE;
    wire          unused_carry;

    assign route_in_class = inner[ROUTE_BITS-1:0];
    assign {unused_carry, out_class} =
        whole - inner + {{BITS+1-ROUTE_BITS{1'b0}}, route_out_class};
endmodule

`default_nettype wire
