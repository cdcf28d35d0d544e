/* What the test benches of a network and of a lone router share. Each is a generated top module
 * that holds the sizes and after it, in the same file so that nothing else need be named to a
 * simulator, the stock modules that do the work. */
#ifndef WEFT_HARDWARE_VERILOG_TEST_BENCH_H
#define WEFT_HARDWARE_VERILOG_TEST_BENCH_H

#include "hardware/verilog/verilog.h"

/** The last parameters of a bench's module. */
void bench_write_sizes(FILE *stream, const struct circuit *circuit);

/** That stock module, and the scoreboard. */
void bench_append_modules(FILE *stream, const char *bench);

/** Following packets through the table, without the code that made the routing circuits. */
typedef struct walk {
    const struct circuit *circuit;
    weft_choice *choices;
    size_t capacity;
    pool memory;
} table_walk;

weft_status walk_init(struct walk *walk, const struct circuit *circuit, weft_error *error);
void walk_clear(struct walk *walk);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(table_walk, walk_clear)

/** The hop that hardware takes after `in`, whose channel is WEFT_NONE at the source. Its own
 * channel is WEFT_NONE if the table leads nowhere. */
weft_hop walk_hop_after(const struct walk *walk, uint32_t vertex, weft_hop in, uint32_t address);

bool walk_is_working(const struct walk *walk, uint32_t endpoint);

/** A node can send to itself, and so can a host whose router hands the packet straight back. */
bool walk_is_looped(const struct walk *walk, uint32_t endpoint);

#endif
