    // The generated part above gives the sizes, the register map, the members and the second tree.
    parameter MOST_LATE = 128;  // members that take a turn at being late
    parameter BACK_TO_BACK = 8;
    parameter SEED = 1;

    reg clock = 0, reset = 1;
    reg [ENDPOINTS-1:0] write = 0, members = MEMBERS;
    reg [2*ENDPOINTS-1:0] address = 0;
    reg [32*ENDPOINTS-1:0] write_data = 0;
    wire [32*ENDPOINTS-1:0] read_data;

`ifdef WEFT_BARRIER_ALONE
    weft_barrier_network network (
`else
    weft_network network (
        `WEFT_IDLE_PORTS
`endif
        .clock(clock), .reset(reset),
        .barrier_write(write), .barrier_address(address),
        .barrier_write_data(write_data), .barrier_read_data(read_data),
        .barrier_mask_write(mask_write), .barrier_mask_address(mask_address),
        .barrier_mask_data(mask_data));

    integer seed = SEED, cycle = 0, e, latency = 0, barriers = 0;
    integer entered[0:ENDPOINTS-1], left[0:ENDPOINTS-1], idle[0:ENDPOINTS-1];
    integer generation[0:ENDPOINTS-1];
    reg failed = 0;

    task fail(input [8*48-1:0] what);
        begin
            if (!failed) $display("FAIL: endpoint %0d %0s, in cycle %0d", e, what, cycle);
            failed = 1;
            $finish;
        end
    endtask

    // One clock edge; then every endpoint's STATUS is on its read_data.
    task tick;
        begin
            #1 clock = 1;
            #1 clock = 0;
            write = 0;
            mask_write = 0;
            address = {ENDPOINTS{STATUS}};
            cycle = cycle + 1;
            #1;
        end
    endtask

    task store(input [1:0] register, input [31:0] value);
        begin
            write[e] = 1;
            address[2*e +: 2] = register;
            write_data[32*e +: 32] = value;
        end
    endtask

    task store_mask(input [31:0] word_address, input [31:0] value);
        begin
            mask_write = 1;
            mask_address = word_address[MASK_ADDRESS_BITS-1:0];
            mask_data = value;
            tick;
        end
    endtask

    // Every member passes `count` barriers, and computes for up to `skew` cycles before each. In
    // each, one member in turn comes later than any release could. With no skew, nobody is late, and
    // a member enters again in the cycle in which it sees that it has left.
    task run(input integer count, input integer skew);
        integer all_entered, all_left, last_entry, last_change, late, episode, fewest;
        begin
            for (e = 0; e < ENDPOINTS; e = e + 1) begin
                entered[e] = 0;
                left[e] = 0;
                idle[e] = 0;
            end
            all_entered = 0;
            all_left = 0;
            episode = 0;
            late = {$random(seed)} % ENDPOINTS;
            last_change = cycle;
            while (all_left < count && !failed) begin
                if (skew && episode == all_entered) begin
                    late = (late + 1) % ENDPOINTS;
                    while (!members[late]) late = (late + 1) % ENDPOINTS;
                    idle[late] = skew + ROUND_TRIP;
                    episode = episode + 1;
                end
                for (e = 0; e < ENDPOINTS; e = e + 1)
                    if (members[e] && left[e] == entered[e] && left[e] < count) begin
                        if (idle[e]) idle[e] = idle[e] - 1;
                        else begin
                            store(ENTER, $random(seed));
                            entered[e] = entered[e] + 1;
                            idle[e] = {$random(seed)} % (skew + 1);
                            last_change = cycle;
                        end
                    end
                tick;
                fewest = count;
                for (e = 0; e < ENDPOINTS; e = e + 1)
                    if (members[e] && entered[e] < fewest) fewest = entered[e];
                if (fewest > all_entered) last_entry = cycle;
                all_entered = fewest;
                all_left = count;
                for (e = 0; e < ENDPOINTS; e = e + 1) begin
                    if (entered[e] > left[e] && read_data[32*e +: 32] === 0) begin
                        if (entered[e] > all_entered) fail("left before the last had entered");
                        left[e] = left[e] + 1;
                        generation[e] = generation[e] + 1;
                        last_change = cycle;
                        if (skew && cycle - last_entry > latency) latency = cycle - last_entry;
                    end
                    if (read_data[32*e +: 32] !== (entered[e] > left[e] ? STATUS_WAITING : 0))
                        fail("has the wrong status");
                    if (entered[e] > left[e] && cycle - last_change > 2 * (skew + ROUND_TRIP))
                        fail("timed out");
                    if (members[e] && left[e] < all_left) all_left = left[e];
                end
            end
        end
    endtask

    task expect_register(input [1:0] register, input [31:0] value, input [8*48-1:0] what);
        begin
            address[2*e +: 2] = register;
            #1 if (read_data[32*e +: 32] !== value) fail(what);
        end
    endtask

    // One barrier, which every endpoint asks twice to enter. Only a member's first request counts.
    task misuse;
        begin
            repeat (2) begin
                for (e = 0; e < ENDPOINTS; e = e + 1) store(ENTER, 0);
                tick;
            end
            repeat (2 * ROUND_TRIP) tick;
            for (e = 0; e < ENDPOINTS; e = e + 1) begin
                expect_register(STATUS, WORKING[e] ? STATUS_REFUSED : 0, "has the wrong status");
                generation[e] = generation[e] + members[e];
                store(STATUS, STATUS_REFUSED);
            end
            tick;
        end
    endtask

    task check_tree;
        integer turns;
        begin
            turns = 0;
            for (e = 0; e < ENDPOINTS; e = e + 1)
                if (members[e] && turns < MOST_LATE) turns = turns + 1;
            run(turns, 6);
            run(BACK_TO_BACK, 0);
            misuse;
            barriers = barriers + turns + BACK_TO_BACK + 1;
            for (e = 0; e < ENDPOINTS; e = e + 1) begin
                expect_register(STATUS, 0, "has the wrong status");
                expect_register(GENERATION, generation[e] & GENERATION_MASK,
                                "has had the wrong number of releases");
                expect_register(CONTROL, members[e] ? CONTROL_MEMBER : 0, "has the wrong membership");
            end
        end
    endtask

    integer first_latency;
    initial begin
        for (e = 0; e < ENDPOINTS; e = e + 1) generation[e] = 0;
        tick;
        reset = 0;
        check_tree;
        first_latency = latency;

        members = SECOND_MEMBERS;
        for (e = 0; e < ENDPOINTS; e = e + 1) store(CONTROL, members[e] ? CONTROL_MEMBER : 0);
        tick;
        load_second_tree;
        check_tree;

        if (!failed)
            $display("PASS: %0d barriers on two trees; the longest on the first took %0d cycles",
                     barriers, first_latency);
        $finish;
    end
endmodule
