#include "hardware/verilog/test_bench.h"

#include "base/error.h"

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

weft_status walk_init(struct walk *walk, const struct circuit *circuit, weft_error *error)
{
    *walk = (struct walk){.circuit = circuit};
    for (uint32_t v = 0; v < circuit->network->vertex_count; v++)
        walk->capacity = MAX(walk->capacity, circuit->network->vertices[v].ports);
    walk->capacity = (walk->capacity + 1) * (circuit->spec.classes + 1);
    walk->choices = pool_new(&walk->memory, weft_choice, walk->capacity);
    return walk->choices ? WEFT_OK : weft_out_of_memory(error);
}

void walk_clear(struct walk *walk)
{
    pool_clear(&walk->memory);
}

weft_hop walk_hop_after(const struct walk *walk, uint32_t vertex, weft_hop in, uint32_t address)
{
    const weft_network *network = walk->circuit->network;
    unsigned in_port = in.channel == WEFT_NONE ? 0 : network->channels[in.channel].to_port;
    size_t count = weft_table_lookup(walk->circuit->table, vertex, in_port, in.vc, address,
                                     walk->choices, walk->capacity);
    count = MIN(count, walk->capacity);
    if (!count)
        return (weft_hop){WEFT_NONE, 0};
    weft_choice way = walk->choices[((uint64_t)address + vertex) % count];
    while (count-- > 0) {
        if (walk->choices[count].escape)
            way = walk->choices[count];
    }
    return (weft_hop){channel_from_port(network, vertex, way.port), way.vc};
}

bool walk_is_working(const struct walk *walk, uint32_t endpoint)
{
    return !walk->circuit->network->addresses[endpoint].failed;
}

bool walk_is_looped(const struct walk *walk, uint32_t endpoint)
{
    const weft_network *network = walk->circuit->network;
    uint32_t vertex = network->addresses[endpoint].vertex;
    if (!walk_is_working(walk, endpoint) || is_router(network, vertex))
        return walk_is_working(walk, endpoint);
    weft_hop hop = walk_hop_after(walk, vertex, (weft_hop){WEFT_NONE, 0}, endpoint);
    if (hop.channel == WEFT_NONE || !is_router(network, network->channels[hop.channel].to))
        return false;
    hop = walk_hop_after(walk, network->channels[hop.channel].to, hop, endpoint);
    return hop.channel != WEFT_NONE && network->channels[hop.channel].to == vertex;
}
