/* The folder of Verilog that weft_rtl_write() makes. */
#include "hardware/verilog/verilog.h"

#include "base/error.h"
#include "hardware/circuits/barrier.h"
#include "hardware/circuits/worm_circuit.h"
#include "hardware/verilog/ports.h"

#include <math.h>

enum {
    MAX_LINK_STAGES = 1 << 18,
    /* In cycles. Its ticks must fit in Verilog's integers. */
    MAX_PERIOD = 1 << 14,
};

/* Verilog works out widths and indices in 32-bit signed integers. */
static weft_status check_size(const struct circuit *circuit, weft_error *error)
{
    const weft_router_spec *spec = &circuit->spec;
    const weft_network *network = circuit->network;
    for (uint32_t v = 0; v < network->vertex_count; v++) {
        double flits = 0, crosspoints = spec->design == FULLY_BUFFERED ? spec->queue_depth : 0;
        for (uint32_t input = 0; input < circuit_inputs(network, v); input++)
            flits += circuit_buffer(circuit, v, false, true, input) +
                     crosspoints * circuit_outputs(network, v);
        double bits = flits * spec->vcs * circuit->flit_bits;
        if (circuit_has_router(network, v) && bits > INT32_MAX)
            return weft_fail(error, WEFT_LIMIT,
                             "the router of %s would buffer %.3g bits, and the limit is 2^31" REMEDY
                             "ask for smaller buffers, or use 'weft gates' for an estimate",
                             weft_vertex_name(network, v), bits);
    }
    return WEFT_OK;
}

static weft_status check_job(const struct verilog *job, weft_error *error)
{
    const struct circuit *circuit = &job->circuit;
    const weft_network *network = circuit->network;
    uint32_t only = job->options.only;
    const weft_table *proven = circuit->with_protocol ? circuit->with_protocol : circuit->table;
    if (!proven->proof.verdict.safe && !job->options.unsafe)
        return weft_fail(
            error, WEFT_INFEASIBLE,
            "the routing is not proven safe" REMEDY
            "'weft route' or 'weft verify' says why. --unsafe writes the Verilog all the same");
    if (circuit->spec.flit_bits < circuit->address_bits)
        return weft_fail(error, WEFT_INVALID,
                         "a head flit must hold an address of %u bits" REMEDY
                         "give --flit-bits %u or more",
                         circuit->address_bits, circuit->address_bits);
    if (!network->endpoint_limit)
        return weft_fail(error, WEFT_UNSUPPORTED, "%s has no endpoints", network->name);
    if (only != WEFT_NONE && only >= network->vertex_count)
        return weft_fail(error, WEFT_INVALID, "%s has no vertex %u", network->name, only);
    if (only != WEFT_NONE && !circuit_has_router(network, only))
        return weft_fail(error, WEFT_INVALID, "%s is not a working router with links in and out",
                         weft_vertex_name(network, only));
    return check_size(circuit, error);
}

static weft_status count_stages(struct verilog *job, weft_error *error)
{
    const weft_network *network = job->circuit.network;
    job->stages = pool_new(job->memory, uint32_t, network->channel_count);
    if (!job->stages)
        return weft_out_of_memory(error);
    for (uint32_t c = 0; c < network->channel_count; c++) {
        double cycles = link_of_channel(network, &job->circuit.spec, c).delay;
        if (cycles > MAX_LINK_STAGES) {
            error_set(error, WEFT_LIMIT, "takes %g cycles, and the limit is %d", cycles,
                      MAX_LINK_STAGES);
            return blame_channel(network, c, WEFT_LIMIT, error);
        }
        job->stages[c] = (uint32_t)cycles - 1;
        job->most_stages = MAX(job->most_stages, job->stages[c]);
    }
    return WEFT_OK;
}

static weft_status time_slow_links(struct verilog *job, weft_error *error)
{
    const weft_network *network = job->circuit.network;
    for (uint32_t c = 0; c < network->channel_count; c++) {
        if (job->options.only != WEFT_NONE && job->options.only != network->channels[c].from)
            continue;
        double cycles = ceil(link_of_channel(network, &job->circuit.spec, c).period / CYCLE_TICKS);
        if (cycles > MAX_PERIOD) {
            error_set(error, WEFT_LIMIT,
                      "takes %g cycles for each flit, and the limit is %d" REMEDY
                      "give it more bandwidth, or slow the clock",
                      cycles, MAX_PERIOD);
            return blame_channel(network, c, WEFT_LIMIT, error);
        }
        job->most_pause = MAX(job->most_pause, (uint32_t)cycles - 1);
    }
    return job->most_pause ? verilog_copy(job, (const char *[]){"weft_pacer.v", NULL}, error)
                           : WEFT_OK;
}

static weft_status write_routers(const struct verilog *job, const struct circuit *unicast,
                                 weft_error *error)
{
    const weft_network *network = job->circuit.network;
    uint32_t only = job->options.only;
    FILE *stream;
    bool has_routers = false;
    TRY(verilog_open(job, "weft_routing.v", &stream, error));
    TRY(routing_circuits_write(unicast, job->compiled, only, stream, error));
    TRY(verilog_open(job, "weft_routers.v", &stream, error));
    fputs("/* verilator lint_off DECLFILENAME */\n`default_nettype none\n", stream);
    for (uint32_t v = 0; v < network->vertex_count; v++) {
        if (circuit_has_router(network, v) && (only == WEFT_NONE || only == v))
            verilog_write_router(job, v, stream);
        has_routers |= circuit_has_router(network, v);
    }
    fputs("\n`default_nettype wire\n/* verilator lint_on DECLFILENAME */\n", stream);
    if (job->circuit.plan)
        return verilog_write_worms(job, error);
    if (has_routers && job->circuit.planes > 1)
        TRY(verilog_copy(job, (const char *[]){"weft_plane.v", NULL}, error));
    /* Hosts that are cabled to each other need no router, and its module would be a second top. */
    return has_routers ? verilog_copy(job, job->circuit.design->files, error) : WEFT_OK;
}

static weft_status start_job(struct verilog *job, const weft_table *table,
                             const weft_rtl_options *options, weft_error *error)
{
    TRY(circuit_start(&job->circuit, table, "Verilog cannot", error));
    job->options = options ? *options : (weft_rtl_options)WEFT_RTL_OPTIONS_INIT;
    weft_router_options routers = WEFT_ROUTER_OPTIONS_INIT;
    if (job->options.hardware)
        routers = *job->options.hardware;
    routers.barrier = job->options.barrier;
    if (job->options.multicast)
        routers.multicast = job->options.multicast;
    if (routers.multicast)
        TRY(check_plan_has_verilog(routers.multicast, error));
    job->circuit.for_verilog = true;
    TRY(circuit_fill(&job->circuit, &routers, error));
    return routers.multicast ? circuit_add_plan(&job->circuit, error) : WEFT_OK;
}

weft_status weft_rtl_get_spec(const weft_table *table, const weft_rtl_options *options,
                              weft_router_spec *spec, weft_error *error)
{
    struct verilog job = {0};
    TRY(start_job(&job, table, options, error));
    *spec = job.circuit.spec;
    return WEFT_OK;
}

weft_status weft_rtl_write(const weft_table *table, const weft_rtl_options *options,
                           const char *folder, weft_output *output, weft_error *error)
{
    g_auto(pool) scratch = {0};
    struct verilog job = {.memory = &scratch, .folder = folder, .output = output};
    TRY(start_job(&job, table, options, error));
    if (job.circuit.plan)
        TRY(list_worm_rows(&job, error));
    TRY(check_job(&job, error));
    verilog_retire_earlier(&job);
    if (job.circuit.design == &shuffle_hardware)
        return verilog_write_shuffle(&job, error);
    struct circuit unicast = job.circuit;
    unicast.spec.classes = job.circuit.route_classes;
    unicast.address_bits = endpoint_bits(table->network);
    g_autoptr(compiled_route) compiled = NULL;
    TRY(choose_routing_form(&unicast, &compiled, error));
    job.compiled = compiled;
    if (job.options.only == WEFT_NONE)
        TRY(count_stages(&job, error));
    TRY(time_slow_links(&job, error));
    if (job.options.barrier)
        TRY(barrier_write(&job, error));
    TRY(write_routers(&job, &unicast, error));
    if (job.options.only != WEFT_NONE)
        return circuit_has_planes(&job.circuit) ? WEFT_OK : verilog_write_router_bench(&job, error);
    TRY(verilog_write_top(&job, error));
    if (!circuit_has_planes(&job.circuit))
        return verilog_write_network_bench(&job, error);
    TRY(ports_write_named(&job, error));
    return verilog_write_port_bench(&job, error);
}
