// SPDX-License-Identifier: MIT
`default_nettype none

// The class on which a packet leaves its source. A pair of endpoints always uses the same one of the
// PLANES, in which each class has one VC, so its packets cannot overtake each other.
module weft_first_plane #(
    parameter PLANES = 1,
    parameter ROUTE_CLASSES = 1,
    parameter ADDRESS_BITS = 1,
    parameter SELF = 0,
    parameter BITS = PLANES * ROUTE_CLASSES > 1 ? $clog2(PLANES * ROUTE_CLASSES) : 1,
    parameter ROUTE_BITS = ROUTE_CLASSES > 1 ? $clog2(ROUTE_CLASSES) : 1
) (
    input  wire [ADDRESS_BITS-1:0] address,
    input  wire [ROUTE_BITS-1:0]   route_class,
    output wire [BITS-1:0]         out_class
);
    wire [31:0]      plane = ({{32-ADDRESS_BITS{1'b0}}, address} + SELF) % PLANES;
    wire [31-BITS:0] unused_high;

    assign {unused_high, out_class} = plane * ROUTE_CLASSES + {{32-ROUTE_BITS{1'b0}}, route_class};
endmodule

`default_nettype wire
