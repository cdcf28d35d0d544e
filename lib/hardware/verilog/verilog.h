/* What the writers of Verilog share. */
#ifndef WEFT_HARDWARE_VERILOG_VERILOG_H
#define WEFT_HARDWARE_VERILOG_VERILOG_H

#include "base/adjacency.h"
#include "hardware/circuits/routing_circuit.h"

#include <weft/multicast.h>
#include <weft/rtl.h>

/** A folder of files that is being written. */
struct verilog {
    struct circuit circuit;
    weft_rtl_options options;
    const compiled_route *compiled; /* NULL if the routing circuits are tables */
    /* By channel, the register stages beyond the one in the router or source that drives it: its
     * delay in cycles, less one. Credits pass through as many. NULL for a lone router. */
    uint32_t *stages;
    uint32_t most_stages;
    /* The most cycles beyond one that a flit takes to enter a link, rounded up. */
    uint32_t most_pause;
    /* With multicast, by vertex, in order of input port, worm, class and output port. */
    ADJACENCY(weft_multicast_row) worm_rows;
    pool *memory;
    const char *folder;
    weft_output *output;
};

/** The part of an address that routing circuits read. Worms may need more bits. */
static inline unsigned endpoint_bits(const weft_network *network)
{
    return index_bits(network->endpoint_limit);
}

/** Starts a file, such as "test/a.v", with a comment that says what it is generated from. */
weft_status verilog_open(const struct verilog *job, const char *name, FILE **stream,
                         weft_error *error);

/** Copies stock files from rtl/. `names` ends with NULL. */
weft_status verilog_copy(const struct verilog *job, const char *const *names, weft_error *error);

/** The text of a stock file, which is named without its ending and must exist. */
const char *verilog_source(const char *name);

/** Has the commit remove the files that an earlier design left in the folder, unedited. */
void verilog_retire_earlier(const struct verilog *job);

/** Writes a user's text so that it stays inside a // comment, and is no directive there. */
void verilog_quote(FILE *stream, const char *text);

/** The width of each endpoint's `rx_stream` on the top module. */
unsigned verilog_stream_bits(const struct circuit *circuit);

/** Where buffers differ, writes a further parameter with the depths of a vertex's first `links`, as
 * circuit_buffer() gives them. */
void verilog_write_depths(const struct circuit *circuit, const char *name, uint32_t vertex,
                          bool endpoint, bool inward, uint32_t links, FILE *stream);

/** Likewise the periods of its first `links` outward, where any of those is slow. */
void verilog_write_periods(const struct circuit *circuit, const char *name, uint32_t vertex,
                           bool endpoint, uint32_t links, FILE *stream);

/** A module `weft_router_V` for a router V: the router with its routing circuits. */
void verilog_write_router(const struct verilog *job, uint32_t vertex, FILE *stream);

weft_status verilog_write_top(const struct verilog *job, weft_error *error);

/** All the files of a shuffle unit, which takes the place of the whole network. */
weft_status verilog_write_shuffle(const struct verilog *job, weft_error *error);

/** The test bench of the whole network, or of the one router that the options name. */
weft_status verilog_write_network_bench(const struct verilog *job, weft_error *error);
weft_status verilog_write_router_bench(const struct verilog *job, weft_error *error);

/** That of a network with planes. */
weft_status verilog_write_port_bench(const struct verilog *job, weft_error *error);

#endif
