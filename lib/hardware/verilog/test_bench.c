#include "hardware/verilog/test_bench.h"

#include <inttypes.h>

void bench_write_endpoints(FILE *stream, const struct circuit *circuit, size_t count,
                           bool (*holds)(const struct circuit *circuit, uint32_t endpoint))
{
    putc('{', stream);
    for (size_t left = count; left > 0;) {
        unsigned bits = (left - 1) % BITS_IN_A_WORD + 1;
        uint64_t word = 0;
        for (unsigned i = 0; i < bits; i++) {
            left--;
            word = word << 1 | (left < circuit->network->endpoint_limit && holds(circuit, left));
        }
        fprintf(stream, "%u'h%" PRIx64 "%s", bits, word, left ? ",\n            " : "}");
    }
}

void bench_append_modules(FILE *stream, const char *bench)
{
    fprintf(stream, "\n%s\n%s", verilog_source(bench), verilog_source("weft_scoreboard"));
}

void bench_write_sizes(FILE *stream, const struct circuit *circuit)
{
    if (circuit->room)
        fprintf(stream, "        .LONGEST(%zu),\n", circuit->room);
    fprintf(stream, "        .WIDTH(%u), .ADDRESS_BITS(%u), .DEPTH(%u), .CAPACITY(CAPACITY)\n",
            circuit->spec.flit_bits, circuit->address_bits, circuit->spec.buffer_flits);
}

weft_hop bench_hop_after(const struct circuit *circuit, uint32_t vertex, weft_hop in,
                         uint32_t address)
{
    const weft_network *network = circuit->network;
    unsigned in_port = in.channel == WEFT_NONE ? 0 : network->channels[in.channel].to_port;
    struct choices ways = routing_choices(circuit->table->function, vertex, in_port,
                                          (struct packet_header){address, in.vc});
    if (!ways.count)
        return (weft_hop){WEFT_NONE, 0};
    weft_choice way = ways.cases[((uint64_t)address + vertex) % ways.count].out;
    for (size_t i = ways.count; i-- > 0;) {
        if (ways.cases[i].out.escape)
            way = ways.cases[i].out;
    }
    return choice_hop(network, vertex, way, in.vc);
}

bool bench_is_working(const struct circuit *circuit, uint32_t endpoint)
{
    return !circuit->network->addresses[endpoint].failed;
}

bool bench_is_requester(const struct circuit *circuit, uint32_t endpoint)
{
    return bench_is_working(circuit, endpoint) &&
           circuit_has_port(circuit, circuit->network->addresses[endpoint].vertex, REQUESTS, true);
}

bool bench_is_responder(const struct circuit *circuit, uint32_t endpoint)
{
    return bench_is_working(circuit, endpoint) &&
           circuit_has_port(circuit, circuit->network->addresses[endpoint].vertex, REQUESTS, false);
}

bool bench_is_looped(const struct circuit *circuit, uint32_t endpoint)
{
    const weft_network *network = circuit->network;
    uint32_t vertex = network->addresses[endpoint].vertex;
    if (!bench_is_working(circuit, endpoint) || is_router(network, vertex))
        return bench_is_working(circuit, endpoint);
    weft_hop hop = bench_hop_after(circuit, vertex, (weft_hop){WEFT_NONE, 0}, endpoint);
    if (hop.channel == WEFT_NONE || !is_router(network, network->channels[hop.channel].to))
        return false;
    hop = bench_hop_after(circuit, network->channels[hop.channel].to, hop, endpoint);
    return hop.channel != WEFT_NONE && network->channels[hop.channel].to == vertex;
}
