// SPDX-License-Identifier: MIT
`default_nettype none

// One output of a fully buffered router, with its crosspoint buffers.
//
// Heads wait in a line for each class, so a packet waits only for the class that its route names.
// A packet starts on a free VC that has a credit, when no packet that has started can move, and
// holds that VC until its tail leaves.
module weft_crosspoint_column #(
    parameter INPUTS = 5,
    parameter VCS = 2,
    parameter CLASSES = 1,
    parameter DEPTH = 4,
    parameter CROSSPOINT_DEPTH = 4,
    parameter PERIOD = 65536,  // of a flit on the link, in 65536ths of a cycle
    parameter WIDTH = 32,
    parameter CLASS_BITS = 1
) (
    input  wire                         clock,
    input  wire                         reset,
    // Bit i*VCS + v stands for the buffer of input i's VC v.
    input  wire [INPUTS*VCS-1:0]        row_write,
    input  wire [INPUTS*CLASS_BITS-1:0] row_class,
    input  wire [INPUTS-1:0]            row_tail,
    input  wire [INPUTS*WIDTH-1:0]      row_data,
    output reg  [INPUTS*VCS-1:0]        row_credit,
    output reg  [VCS-1:0]               out_valid,
    output reg                          out_tail,
    output reg  [WIDTH-1:0]             out_data,
    input  wire [VCS-1:0]               out_credit
);
    localparam BUFFERS = INPUTS * VCS;
    localparam FLIT = 1 + WIDTH;

    wire [BUFFERS-1:0]      filled, popping;
    wire [BUFFERS*FLIT-1:0] fronts;
    wire [CLASS_BITS-1:0]   front_class[0:BUFFERS-1];
    reg  [BUFFERS-1:0]      started;  // the packet at the front has an output VC

    wire [CLASSES-1:0]      anyone_waiting;
    wire [BUFFERS-1:0]      first_in_line[0:CLASSES-1];

    wire [VCS-1:0]          can_move, can_start, sending;
    wire [VCS*BUFFERS-1:0]  sources;  // for each output VC, the buffer that it would read
    wire [FLIT-1:0]         flit;
    wire                    tail = flit[WIDTH];
    wire                    starting = !(|can_move);
    wire                    link_free;

    genvar b, c, v;
    generate
        if (PERIOD == 65536) begin : full_rate
            assign link_free = 1'b1;
        end else begin : slow
            wire unused_closing, unused_ending;
            weft_pacer #(.PERIOD(PERIOD)) pacer (
                .clock(clock), .reset(reset), .send(|sending), .free(link_free),
                .closing(unused_closing), .ending(unused_ending)
            );
        end

        // Stage 3: a row writes into its crosspoint.
        for (b = 0; b < BUFFERS; b = b + 1) begin : crosspoints
            localparam ROW = b / VCS;
            weft_fifo #(.DEPTH(CROSSPOINT_DEPTH), .WIDTH(CLASS_BITS + FLIT)) buffer (
                .clock(clock), .reset(reset), .push(row_write[b]),
                .in({row_class[ROW*CLASS_BITS+:CLASS_BITS], row_tail[ROW],
                     row_data[ROW*WIDTH+:WIDTH]}),
                .pop(popping[b]), .out({front_class[b], fronts[b*FLIT+:FLIT]}), .filled(filled[b])
            );
            always @(posedge clock)
                if (reset) started[b] <= 1'b0;
                else if (popping[b]) started[b] <= !fronts[b*FLIT+WIDTH];
        end

        // Stage 4: each class names its next head, and each VC says whether it could send.
        for (c = 0; c < CLASSES; c = c + 1) begin : lines
            localparam integer CLASS = c;
            wire [BUFFERS-1:0] waiting;
            wire [VCS-1:0] members;
            for (b = 0; b < BUFFERS; b = b + 1) begin : heads
                assign waiting[b] = filled[b] && !started[b] &&
                                    (CLASSES == 1 || front_class[b] == CLASS[CLASS_BITS-1:0]);
            end
            for (v = 0; v < VCS; v = v + 1) begin : membership
                assign members[v] = v % CLASSES == c;
            end
            assign anyone_waiting[c] = |waiting;
            weft_arbiter #(.COUNT(BUFFERS)) arbiter (
                .clock(clock), .reset(reset), .request(waiting),
                .advance(starting && |(sending & members)), .grant(first_in_line[c])
            );
        end

        for (v = 0; v < VCS; v = v + 1) begin : vcs
            wire room;
            weft_credits #(.DEPTH(DEPTH)) credits (
                .clock(clock), .reset(reset), .spend(sending[v]), .refund(out_credit[v]),
                .available(room)
            );

            reg busy;
            reg [BUFFERS-1:0] holder;
            wire [BUFFERS-1:0] source = busy ? holder : first_in_line[v%CLASSES];
            always @(posedge clock) begin
                if (reset) busy <= 1'b0;
                else if (sending[v]) busy <= !tail;
                holder <= source;
            end

            assign can_move[v] = link_free && room && busy && |(holder & filled);
            assign can_start[v] = link_free && room && !busy && anyone_waiting[v%CLASSES];
            assign sources[v*BUFFERS+:BUFFERS] = source & {BUFFERS{sending[v]}};
        end
    endgenerate

    weft_arbiter #(.COUNT(VCS)) link_arbiter (
        .clock(clock), .reset(reset), .request(starting ? can_start : can_move),
        .advance(|sending && tail), .grant(sending)
    );
    weft_select #(.COUNT(VCS), .WIDTH(BUFFERS)) source_select (
        .select(sending), .words(sources), .word(popping)
    );
    weft_select #(.COUNT(BUFFERS), .WIDTH(FLIT)) flit_select (
        .select(popping), .words(fronts), .word(flit)
    );

    // Stage 5: down the column to the link.
    reg [VCS-1:0] column_valid;
    reg [FLIT-1:0] column_flit;
    always @(posedge clock) begin
        row_credit <= reset ? {BUFFERS{1'b0}} : popping;
        column_valid <= reset ? {VCS{1'b0}} : sending;
        column_flit <= flit;
        out_valid <= reset ? {VCS{1'b0}} : column_valid;
        {out_tail, out_data} <= column_flit;
    end
endmodule

`default_nettype wire
