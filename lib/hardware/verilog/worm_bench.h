/* What a multicast plan adds to the test benches. Each accepts a job without one. */
#ifndef WEFT_HARDWARE_VERILOG_WORM_BENCH_H
#define WEFT_HARDWARE_VERILOG_WORM_BENCH_H

#include "hardware/verilog/verilog.h"

/** A bound on the copies of worms in one round of the bench, a network's or a lone router's. */
uint64_t worm_bench_copies(const struct verilog *job);

/** A bound on the cycles by which a lone worm can be slower than the slowest unicast. */
uint64_t worm_bench_crossing(const struct verilog *job, uint64_t hop_cycles);

/** weft_network_bench's parameters for worms. Who gets a copy is found from the groups and the
 * worms' hops, and not from the rows that the routers were made of. O(worms * endpoints). */
weft_status worm_bench_write_parameters(const struct verilog *job, FILE *stream, weft_error *error);

/** Calls of weft_router_bench's tasks, for every row of the lone router. */
void worm_bench_write_turns(const struct verilog *job, FILE *stream);

#endif
