// SPDX-License-Identifier: MIT
// Plays the neighbours of one router. Each VC of an input is a source, and each VC of an output a
// sink with a buffer, so that a flit sent without a credit is noticed.
`default_nettype none
module weft_router_bench #(
    parameter INPUTS = 1,
    parameter OUTPUTS = 1,
    parameter LOCAL = 0,  // input 0 and output 0 are a node's own, and have no classes
    parameter VCS = 1,
    parameter CLASSES = 1,
    parameter WIDTH = 8,
    parameter ADDRESS_BITS = 1,
    parameter DEPTH = 1,
    // Each input's flits for a VC, and those at the far end of each output; 32 bits each.
    parameter [32*INPUTS-1:0] IN_DEPTHS = {INPUTS{32'd0 + DEPTH}},
    parameter [32*OUTPUTS-1:0] OUT_DEPTHS = {OUTPUTS{32'd0 + DEPTH}},
    parameter LONGEST = 0,
    parameter PAUSE = 0,  // the most cycles between two flits on a slow output
    parameter CAPACITY = 1
) (
    output wire                     clock,
    output wire                     reset,
    output reg  [INPUTS*VCS-1:0]    in_valid,
    output reg  [INPUTS-1:0]        in_tail,
    output reg  [INPUTS*WIDTH-1:0]  in_data,
    input  wire [INPUTS*VCS-1:0]    in_credit,
    input  wire [OUTPUTS*VCS-1:0]   out_valid,
    input  wire [OUTPUTS-1:0]       out_tail,
    input  wire [OUTPUTS*WIDTH-1:0] out_data,
    output reg  [OUTPUTS*VCS-1:0]   out_credit
);
    localparam SOURCES = INPUTS * VCS, SINKS = OUTPUTS * VCS;

    wire [SOURCES-1:0] tx_valid, tx_last;
    wire [SOURCES*WIDTH-1:0] tx_data;
    reg [SOURCES-1:0] tx_ready;
    reg [SINKS-1:0] rx_valid, rx_last;
    reg [SINKS*WIDTH-1:0] rx_data;
    wire [SINKS-1:0] rx_ready;

    weft_scoreboard #(
        .SOURCES(SOURCES), .SINKS(SINKS), .WIDTH(WIDTH), .ADDRESS_BITS(ADDRESS_BITS),
        .DEPTH(DEPTH), .CROSSING(32 + PAUSE), .CAPACITY(CAPACITY), .LONGEST(LONGEST)
    ) board (
        .clock(clock), .reset(reset),
        .tx_valid(tx_valid), .tx_last(tx_last), .tx_data(tx_data), .tx_ready(tx_ready),
        .rx_valid(rx_valid), .rx_last(rx_last), .rx_data(rx_data), .rx_stream({SINKS{1'b0}}),
        .rx_ready(rx_ready));

    integer credits[0:SOURCES-1];
    integer oldest[0:SINKS-1], held[0:SINKS-1];
    reg [WIDTH:0] buffer[0:SINKS*DEPTH-1];

    // A VC with a flit and a credit, if there is one, from a random place in the order.
    task send(input integer port);
        integer start, i, at;
        begin
            start = board.draw(VCS);
            for (i = 0; i < VCS; i = i + 1) begin
                at = port * VCS + (start + i) % VCS;
                if (in_valid[port*VCS+:VCS] == 0 && tx_valid[at] && credits[at] != 0) begin
                    in_valid[at] = 1;
                    in_tail[port] = tx_last[at];
                    in_data[port*WIDTH+:WIDTH] = tx_data[at*WIDTH+:WIDTH];
                    credits[at] = credits[at] - 1;
                end
                if (in_credit[at]) credits[at] = credits[at] + 1;
                if (credits[at] > IN_DEPTHS[32*port+:32]) board.fail("an input gave a credit too many");
            end
        end
    endtask

    task take(input integer at);
        begin
            rx_valid[at] = held[at] != 0;
            if (rx_valid[at]) {rx_last[at], rx_data[at*WIDTH+:WIDTH]} = buffer[at*DEPTH+oldest[at]];
            if (out_valid[at]) begin
                if (held[at] == OUT_DEPTHS[32*(at/VCS)+:32])
                    board.fail("an output sent a flit without a credit");
                if (out_valid[at/VCS*VCS+:VCS] != 1'b1 << at % VCS)
                    board.fail("an output used two VCs at once");
                buffer[at*DEPTH+(oldest[at]+held[at])%DEPTH] =
                    {out_tail[at/VCS], out_data[at/VCS*WIDTH+:WIDTH]};
                held[at] = held[at] + 1;
            end
            out_credit[at] = rx_valid[at] && rx_ready[at];
            if (out_credit[at]) begin
                oldest[at] = (oldest[at] + 1) % DEPTH;
                held[at] = held[at] - 1;
            end
        end
    endtask

    // The router and the scoreboard both act on the rising edge.
    always @(negedge clock)
        if (reset === 1'b0) begin : links
            integer i;
            if (^{in_credit, out_valid} === 1'bx) board.fail("a valid or credit signal is unknown");
            in_valid = 0;
            for (i = 0; i < INPUTS; i = i + 1) send(i);
            tx_ready = in_valid;
            for (i = 0; i < SINKS; i = i + 1) take(i);
        end

    task clear;
        integer i;
        begin
            board.clear;
            {in_valid, in_tail, in_data, out_credit, tx_ready, rx_valid, rx_last, rx_data} = 0;
            for (i = 0; i < SOURCES; i = i + 1) credits[i] = IN_DEPTHS[32*(i/VCS)+:32];
            for (i = 0; i < SINKS; i = i + 1) begin
                oldest[i] = 0;
                held[i] = 0;
                board.place[i] = i / VCS * VCS + (LOCAL && i < VCS ? 0 : i % VCS % CLASSES);
            end
        end
    endtask

    // Plans a packet on each VC of a class, and says how the router must send it on.
    integer turn_begins, turn_ends;
    task turn(input integer in, input integer in_class, input integer address, input integer out,
              input integer out_class);
        integer vc;
        begin
            turn_begins = board.planned;
            for (vc = in_class; vc < VCS; vc = vc + (LOCAL && in == 0 ? 1 : CLASSES))
                board.plan(in * VCS + vc, address, out * VCS + out_class, board.any_length(0), 0);
            turn_ends = board.planned;
        end
    endtask

    // Makes the last turn a worm's, with one more branch.
    task also(input integer out, input integer out_class);
        integer packet;
        for (packet = turn_begins; packet < turn_ends; packet = packet + 1)
            board.copy(packet, out * VCS + out_class);
    endtask
endmodule
`default_nettype wire
