#include "hardware/verilog/worm_bench.h"

#include "base/error.h"
#include "hardware/circuits/worm_circuit.h"

enum {
    /* Worms are few beside the pairs, and would otherwise seldom meet. */
    REPEATS = 4,
    /* From a branch's tail to the next branch's head. */
    BRANCH_CYCLES = 4,
    BITS_IN_A_WORD = 64,
};

uint64_t worm_bench_copies(const struct verilog *job)
{
    const weft_multicast *plan = job->circuit.plan;
    size_t rows = 0;
    if (plan && job->options.only != WEFT_NONE) {
        worm_circuits_rows(job->worms, job->options.only, &rows);
        return rows * job->circuit.spec.vcs;
    }
    uint64_t copies = 0;
    for (size_t w = 0; plan && w < plan->worms.count; w++) {
        const weft_worm *worm = &plan->worms.items[w];
        const weft_group *group = worm_group(plan, worm);
        copies += is_shared(group) ? group->member_count * group->member_count : worm->hop_count;
    }
    return copies * REPEATS;
}

uint64_t worm_bench_crossing(const struct verilog *job, uint64_t hop_cycles)
{
    const struct circuit *circuit = &job->circuit;
    if (!circuit->plan)
        return 0;
    uint64_t branches = 0;
    for (uint32_t v = 0; v < circuit->network->vertex_count; v++)
        branches = MAX(branches, circuit_outputs(circuit->network, v));
    return circuit->plan->verdict.longest *
           (hop_cycles + branches * (circuit->room + BRANCH_CYCLES));
}

static void mark_senders(const weft_multicast *plan, const weft_worm *worm, char *bits)
{
    const weft_group *group = worm_group(plan, worm);
    bits[plan->network->vertices[worm->source].endpoint] = '1';
    for (size_t i = 0; is_shared(group) && i < group->member_count; i++)
        bits[plan->network->vertices[group->members[i]].endpoint] = '1';
}

/* A tree must reach exactly its group's members. A path worm reaches some of them, and relays. */
static void mark_receivers(const weft_multicast *plan, const weft_worm *worm, char *bits)
{
    const weft_network *network = plan->network;
    const weft_group *group = worm_group(plan, worm);
    bool tree = plan->scheme->kind == TREE_WORMS;
    for (size_t i = 0; tree && i < group->member_count; i++)
        bits[network->vertices[group->members[i]].endpoint] = '1';
    for (size_t i = 0; !tree && i < worm->hop_count; i++) {
        if (worm->hops[i].delivers)
            bits[network->vertices[network->channels[worm->hops[i].hop.channel].to].endpoint] = '1';
    }
}

static void write_masks(const weft_multicast *plan, const char *name,
                        void (*mark)(const weft_multicast *, const weft_worm *, char *), char *bits,
                        FILE *stream)
{
    uint32_t endpoints = plan->network->endpoint_limit;
    fprintf(stream, "        .%s({", name);
    for (size_t w = plan->worms.count; w-- > 0;) {
        memset(bits, '0', endpoints);
        mark(plan, &plan->worms.items[w], bits);
        for (uint32_t e = endpoints; e-- > 0;) {
            if (e == endpoints - 1 || (e + 1) % BITS_IN_A_WORD == 0)
                fprintf(stream, "\n            %u'b", e % BITS_IN_A_WORD + 1);
            putc(bits[e], stream);
            if (e % BITS_IN_A_WORD == 0)
                fputs(e || w ? "," : "}),\n", stream);
        }
    }
}

weft_status worm_bench_write_parameters(const struct verilog *job, FILE *stream, weft_error *error)
{
    const weft_multicast *plan = job->circuit.plan;
    if (!plan)
        return WEFT_OK;
    g_autofree char *bits = g_try_malloc(plan->network->endpoint_limit);
    if (!bits)
        return weft_out_of_memory(error);
    fprintf(stream, "        .WORMS(%zu), .REPEATS(%d),\n", plan->worms.count, REPEATS);
    write_masks(plan, "SENDERS", mark_senders, bits, stream);
    write_masks(plan, "RECEIVERS", mark_receivers, bits, stream);
    return WEFT_OK;
}

void worm_bench_write_turns(const struct verilog *job, FILE *stream)
{
    const weft_network *network = job->circuit.network;
    uint32_t vertex = job->options.only, input = 0;
    size_t count = 0;
    const weft_multicast_row *rows =
        job->worms ? worm_circuits_rows(job->worms, vertex, &count) : NULL;
    for (size_t i = 0; i < count; i++) {
        const weft_multicast_row *row = &rows[i];
        while (circuit_input_port(network, vertex, input) != row->in_port)
            input++;
        if (i && worm_rows_share_input(row - 1, row))
            fputs("            bench.also(", stream);
        else
            fprintf(stream, "            bench.turn(%u, %u, %zu, ", input, row->in_vc,
                    worm_address(job->circuit.plan, row->worm));
        fprintf(stream, "%u, %u);\n", circuit_output_at(network, vertex, row->out_port),
                row->out_port ? row->out_vc : 0);
    }
}
