/* What the test benches of a network and of a lone router share. Each is a generated top module
 * that holds the sizes and after it, in the same file so that nothing else need be named to a
 * simulator, the stock modules that do the work. */
#ifndef WEFT_HARDWARE_VERILOG_TEST_BENCH_H
#define WEFT_HARDWARE_VERILOG_TEST_BENCH_H

#include "hardware/verilog/verilog.h"

/** Tools limit a number's length. */
enum {
    BITS_IN_A_WORD = 64
};

/** A constant of `count` bits, with those of the endpoints that `holds` picks. */
void bench_write_endpoints(FILE *stream, const struct circuit *circuit, size_t count,
                           bool (*holds)(const struct circuit *circuit, uint32_t endpoint));

/** The last parameters of a bench's module. */
void bench_write_sizes(FILE *stream, const struct circuit *circuit);

/** That stock module, and the scoreboard. */
void bench_append_modules(FILE *stream, const char *bench);

/** The hop that hardware takes after `in`, whose channel is WEFT_NONE at the source. Its own
 * channel is WEFT_NONE if the table leads nowhere. It shares no code with the routing circuits. */
weft_hop bench_hop_after(const struct circuit *circuit, uint32_t vertex, weft_hop in,
                         uint32_t address);

bool bench_is_working(const struct circuit *circuit, uint32_t endpoint);

/** Without a protocol, both hold for every working endpoint. */
bool bench_is_requester(const struct circuit *circuit, uint32_t endpoint);
bool bench_is_responder(const struct circuit *circuit, uint32_t endpoint);

/** A node can send to itself, and so can a host whose router hands the packet straight back. */
bool bench_is_looped(const struct circuit *circuit, uint32_t endpoint);

#endif
