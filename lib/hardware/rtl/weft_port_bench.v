// SPDX-License-Identifier: MIT
// Plays the endpoints of a network that delivers whole packets. Every transfer follows from its sender
// and receiver. With AXI-Stream it also follows from the frame's place in that pair's sequence, so a
// frame out of order is a wrong one, and every second sender tries a bad address if there is one.
//
// With two kinds, port ENDPOINTS + e is e's for replies. A responder holds one request: it takes no
// other until it has sent the reply.
//
//   +seed=N         another order, other lengths, gaps and back-pressure
//   +rounds=N       packets for each pair; by default at least 2, enough for 128 in all, and enough
//                   for each requester to send twice what it may have outstanding
//   +outstanding=N  the most requests of a requester that have no reply yet; by default 16
`default_nettype none
module weft_port_bench #(
    parameter ENDPOINTS = 1,
    parameter [ENDPOINTS-1:0] SENDERS = 1,
    parameter [ENDPOINTS-1:0] RECEIVERS = 1,
    parameter [ENDPOINTS-1:0] LOOPED = 0,  // those that can send to themselves
    parameter WIDTH = 8,
    parameter ADDRESS_BITS = 1,
    parameter DEPTH = 1,
    parameter CROSSING = 1,  // no lone flit takes more cycles than this, its credits included
    parameter FRAMED = 1,    // if not, a first flit's lowest bits are {sender, receiver}
    parameter KINDS = 1,
    parameter PORTS = KINDS * ENDPOINTS,
    parameter KEEP = (WIDTH + 7) / 8
) (
    output reg                           clock,
    output reg                           reset,
    output reg  [PORTS-1:0]              send_valid, send_last,
    output reg  [PORTS*WIDTH-1:0]        send_data,
    output reg  [PORTS*KEEP-1:0]         send_keep,
    output reg  [PORTS*ADDRESS_BITS-1:0] send_dest,
    input  wire [PORTS-1:0]              send_ready, send_error,
    input  wire [PORTS-1:0]              take_valid, take_last,
    input  wire [PORTS*WIDTH-1:0]        take_data,
    input  wire [PORTS*KEEP-1:0]         take_keep,
    input  wire [PORTS*ADDRESS_BITS-1:0] take_id,
    output reg  [PORTS-1:0]              take_ready
);
    localparam NONE = -1, PATIENCE = 4 * CROSSING + 200;
    localparam WORD = 1 + KEEP + WIDTH;  // {last, keep, data}

    // By sending port * ENDPOINTS + receiver: the frames that have begun, and that have arrived.
    integer begun[0:PORTS*ENDPOINTS-1], arrived[0:PORTS*ENDPOINTS-1];

    // By sending port: the frames yet to begin, the latest address, and that frame's place in its
    // sequence and next transfer, which is NONE between frames.
    integer left[0:PORTS-1], goal[0:PORTS-1], number[0:PORTS-1], sent[0:PORTS-1];
    integer bad_address[0:PORTS-1];  // still to be tried, or NONE
    reg [PORTS-1:0] strayed;

    // By receiving port: the frame's sender and transfers so far, and an offer that was not taken.
    integer origin[0:PORTS-1], received[0:PORTS-1];
    reg [PORTS-1:0] refused;
    reg [ADDRESS_BITS+WORD-1:0] offered[0:PORTS-1];

    // By endpoint: its requests without a reply, and the requester that it must answer, or NONE.
    integer waiting[0:ENDPOINTS-1], owed[0:ENDPOINTS-1];
    integer outstanding, most_waiting;

    integer seed, salt, rounds, cycle, quiet, planned, delivered, dropped;
    reg finished;

    task fail(input integer port, input [8*80-1:0] why);
        if (!finished) begin
            finished = 1;
            $write("FAIL: ");
            if (port != NONE) $write("endpoint %0d ", port % ENDPOINTS);
            $display("%0s (cycle %0d, %0d of %0d packets delivered)", why, cycle, delivered, planned);
            $finish(0);
        end
    endtask

    function integer draw(input integer count);
        draw = ($unsigned($random(seed)) >> 10) % count;
    endfunction

    function [31:0] hash(input [31:0] one, input [31:0] other);
        reg [63:0] word;
        begin
            word = ({one, other} + salt + 1) * 64'h9e3779b97f4a7c15;
            word = {word[31:0], word[63:32]} * 64'hd1342543de82ef95;
            hash = word[63:32];
        end
    endfunction

    // Half the frames are one transfer, and one in eight is longer than a buffer.
    function [WORD-1:0] transfer(input integer port, input integer to, input integer place,
                                 input integer index);
        reg [31:0] frame;
        integer bits, length;
        begin
            frame = hash(port * ENDPOINTS + to, FRAMED ? place : 0);
            length = frame[2:0] == 0 ? DEPTH + 1 + frame[31:8] % (DEPTH + 2) :
                     frame[2] ? 1 : 2 + frame[5:4];
            transfer = 0;
            for (bits = 0; bits < WORD; bits = bits + 32)
                transfer = {transfer, hash(frame + bits, index)};
            if (!FRAMED) transfer[WIDTH+:KEEP] = 0;
            if (!FRAMED && index == 0)
                transfer[0+:2*ADDRESS_BITS] = port % ENDPOINTS << ADDRESS_BITS | to;
            transfer[WORD-1] = index + 1 == length;
        end
    endfunction

    function is_pair(input integer from, input integer to);
        is_pair = from < ENDPOINTS && to < ENDPOINTS && SENDERS[from] && RECEIVERS[to] &&
                  (from != to || LOOPED[from]);
    endfunction

    task plan;
        integer p, to, pairs, fewest;
        begin
            {cycle, quiet, planned, delivered, dropped, finished, pairs, strayed, refused} = 0;
            if (!$value$plusargs("seed=%d", seed)) seed = 1;
            if (^seed === 1'bx) fail(NONE, "+seed takes a number");
            if ($test$plusargs("trace")) fail(NONE, "this bench takes no trace");
            if (!$value$plusargs("outstanding=%d", outstanding)) outstanding = 16;
            if ((outstanding > 0) !== 1'b1) fail(NONE, "+outstanding takes a number from 1");
            salt = seed;
            most_waiting = 0;
            fewest = ENDPOINTS;
            for (p = 0; p < PORTS; p = p + 1) begin
                {left[p], goal[p], received[p], waiting[p%ENDPOINTS]} = 0;
                owed[p%ENDPOINTS] = NONE;
                sent[p] = NONE;
                bad_address[p] = NONE;
                for (to = 0; to < ENDPOINTS; to = to + 1) begin
                    {begun[p*ENDPOINTS+to], arrived[p*ENDPOINTS+to]} = 0;
                    left[p] = left[p] + is_pair(p, to);
                end
                pairs = pairs + left[p];
                if (left[p] != 0 && left[p] < fewest) fewest = left[p];
                for (to = 0; to < 1 << ADDRESS_BITS; to = to + 1)
                    if (FRAMED && left[p] != 0 && p % 2 == 0 && !is_pair(p, to))
                        if (bad_address[p] == NONE || draw(2) == 0) bad_address[p] = to;
            end
            if (pairs == 0) fail(NONE, "no endpoint can send to any");
            if (!$value$plusargs("rounds=%d", rounds)) begin
                rounds = pairs < 64 ? 127 / pairs + 1 : 2;
                if (KINDS == 2 && rounds * fewest < 2 * outstanding)
                    rounds = (2 * outstanding - 1) / fewest + 1;
            end
            if ((rounds > 0) !== 1'b1) fail(NONE, "+rounds takes a number from 1");
            for (p = 0; p < PORTS; p = p + 1) left[p] = left[p] * rounds;
            planned = KINDS * pairs * rounds;
        end
    endtask

    task begin_to(input integer p, input integer to);
        begin
            goal[p] = to;
            number[p] = begun[p*ENDPOINTS+to];
            begun[p*ENDPOINTS+to] = number[p] + 1;
            sent[p] = 0;
        end
    endtask

    // Frames often follow each other to one receiver, which gives them the chance to overtake.
    task begin_frame(input integer p);
        if (p >= ENDPOINTS) begin
            if (owed[p-ENDPOINTS] != NONE) begin_to(p, owed[p-ENDPOINTS]);
        end else if (bad_address[p] != NONE && (left[p] == 1 || draw(4) == 0)) begin
            goal[p] = bad_address[p];
            bad_address[p] = NONE;
            {number[p], sent[p]} = 0;
            strayed[p] = 1;
            dropped = dropped + 1;
        end else if (left[p] != 0 && waiting[p] < outstanding) begin
            if (draw(3) == 0) goal[p] = draw(ENDPOINTS);
            while (!is_pair(p, goal[p]) || begun[p*ENDPOINTS+goal[p]] == rounds)
                goal[p] = (goal[p] + 1) % ENDPOINTS;
            begin_to(p, goal[p]);
            left[p] = left[p] - 1;
            if (KINDS == 2) waiting[p] = waiting[p] + 1;
            if (waiting[p] > most_waiting) most_waiting = waiting[p];
        end
    endtask

    // Sets up the coming cycle. Of every 128, the first 32 have neither gaps nor back-pressure, the
    // next 32 have gaps, then come both, and then heavy back-pressure alone. Odd ports are not ready
    // until they see an offer.
    task drive;
        integer p;
        reg [PORTS-1:0] valid, last, ready;
        reg [PORTS*WIDTH-1:0] data;
        reg [PORTS*KEEP-1:0] keep;
        reg [PORTS*ADDRESS_BITS-1:0] dest;
        begin
            valid = reset ? 0 : send_valid & ~send_ready;
            {last, data, keep, dest} = {send_last, send_data, send_keep, send_dest};
            for (p = 0; p < PORTS; p = p + 1) begin
                if (p >= ENDPOINTS && send_valid[p] && send_last[p] && !valid[p])
                    owed[p-ENDPOINTS] = NONE;
                if (!valid[p] && sent[p] == NONE) begin_frame(p);
                if (!valid[p] && sent[p] != NONE && (!(^cycle[6:5]) || draw(3) != 0)) begin
                    valid[p] = 1;
                    {last[p], keep[p*KEEP+:KEEP], data[p*WIDTH+:WIDTH]} =
                        transfer(p, goal[p], number[p], sent[p]);
                    dest[p*ADDRESS_BITS+:ADDRESS_BITS] = goal[p];
                    sent[p] = last[p] ? NONE : sent[p] + 1;
                end
                ready[p] = (!cycle[6] || draw(4) > cycle[5] * 2) &&
                           (p % 2 == 0 || take_valid[p] === 1'b1);
                if (p < ENDPOINTS && owed[p] != NONE) ready[p] = 0;
            end
            {send_valid, send_last, send_data, send_keep, send_dest} <= {valid, last, data, keep, dest};
            take_ready <= ready;
        end
    endtask

    task receive(input integer p, input integer from, input [WORD-1:0] word);
        integer own, port, pair;
        begin
            own = p % ENDPOINTS;
            port = p - own + from;
            pair = port * ENDPOINTS + own;
            if (received[p] != 0 && from != origin[p]) fail(p, "received two packets interleaved");
            else if (from >= ENDPOINTS || arrived[pair] == begun[pair])
                fail(p, "received a packet that nobody sent");
            else if (word !== transfer(port, own, arrived[pair], received[p]))
                fail(p, "received a packet that is changed or out of order");
            origin[p] = from;
            received[p] = word[WORD-1] ? 0 : received[p] + 1;
            arrived[pair] = arrived[pair] + word[WORD-1];
            delivered = delivered + word[WORD-1];
            if (KINDS == 2 && word[WORD-1]) begin
                if (p < ENDPOINTS) owed[own] = from;
                else waiting[own] = waiting[own] - 1;
            end
            quiet = 0;
        end
    endtask

    task watch(input integer p);
        reg [ADDRESS_BITS+WORD-1:0] now;
        begin
            now = {take_id[p*ADDRESS_BITS+:ADDRESS_BITS], take_last[p], take_keep[p*KEEP+:KEEP],
                   take_data[p*WIDTH+:WIDTH]};
            if (!FRAMED)
                now[WORD+:ADDRESS_BITS] = received[p] != 0 ? origin[p] : now[ADDRESS_BITS+:ADDRESS_BITS];
            if (refused[p] && (!take_valid[p] || now !== offered[p]))
                fail(p, "saw an offer change before it was taken");
            else if (^now === 1'bx) fail(p, "was offered unknown bits");
            else if (take_ready[p]) receive(p, now[WORD+:ADDRESS_BITS], now[WORD-1:0]);
            offered[p] = now;
        end
    endtask

    // Judges the cycle that is ending. After the last packet it waits for strays.
    task check;
        integer p;
        reg done;
        begin
            if (^{send_ready, send_error, take_valid} === 1'bx)
                fail(NONE, "a ready, valid or error signal is unknown");
            quiet = |(send_valid & send_ready) ? 0 : quiet + 1;
            for (p = 0; p < PORTS; p = p + 1) if (take_valid[p] || refused[p]) watch(p);
            refused = take_valid & ~take_ready;
            done = delivered == planned && quiet > CROSSING && refused == 0;
            if (|(send_error & ~strayed) || (done && send_error != strayed))
                fail(NONE, "an error flag is wrong");
            if (quiet > PATIENCE) fail(NONE, "deadlock or loss: nothing moves");
            if (done && !finished) begin
                finished = 1;
                $display("%0d packets were delivered in %0d cycles", delivered, cycle - quiet + 1);
                if (KINDS == 2) $display("up to %0d requests were outstanding", most_waiting);
                if (dropped != 0) $display("%0d with a bad address were dropped", dropped);
                $display("PASS");
                $finish(0);
            end
        end
    endtask

    // One clock edge resets the design, and cycle 0 follows it.
    initial begin
        plan;
        {clock, send_valid, send_last, send_data, send_keep, send_dest, take_ready} = 0;
        reset = 1;
        while (!finished) begin
            #5;
            if (!reset) begin
                check;
                cycle = cycle + 1;
            end
            clock = 1;
            drive;
            reset <= 0;
            #5 clock = 0;
        end
    end
endmodule
`default_nettype wire
