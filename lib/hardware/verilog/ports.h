/* The endpoints' signals: on weft_network, where each is a vector over the endpoints, and on
 * weft_named_network, where each endpoint has its own. */
#ifndef WEFT_HARDWARE_VERILOG_PORTS_H
#define WEFT_HARDWARE_VERILOG_PORTS_H

#include "hardware/verilog/verilog.h"

/** The header of weft_network. After it the vectors `tx_` and `rx_` exist, as ports or as wires. */
void ports_write_top(const struct verilog *job, FILE *stream);

/** What stands before the name of each signal for a kind of message. */
static inline const char *ports_prefix(unsigned kind)
{
    return kind == REPLIES ? "reply_" : "";
}

/** Connects an instance's `tx_` ports, or else its `rx_` ports, to one endpoint's part of those
 * vectors, after a comma. With two kinds of message each port has both, the replies' above. */
void ports_connect(const struct circuit *circuit, uint32_t endpoint, bool sending, FILE *stream);

/** In place of such an instance, at an endpoint that has no link. */
void ports_tie_off(const struct circuit *circuit, uint32_t endpoint, bool sending, FILE *stream);

/** What joins one endpoint's AXI-Stream signals to those vectors. */
void ports_write_framers(const struct circuit *circuit, uint32_t endpoint, FILE *stream);

/** One line that ties every endpoint input of a weft_network to 0, with a comma after each. */
void ports_write_idle(const struct circuit *circuit, FILE *stream);

weft_status ports_write_named(const struct verilog *job, weft_error *error);

/** The nets of weft_port_bench, and an instance of weft_named_network on them. */
void ports_write_tested(const struct circuit *circuit, FILE *stream);

/** Connects an instance of weft_port_bench to those nets. */
void ports_connect_bench(FILE *stream);

#endif
