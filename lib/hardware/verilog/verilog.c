/* The folder of Verilog that weft_rtl_write() makes. */
#include "hardware/verilog/verilog.h"

#include "base/context.h"
#include "base/error.h"
#include "hardware/circuits/barrier.h"
#include "hardware/circuits/routing_circuit.h"
#include "hardware/circuits/worm_circuit.h"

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
        double bits = flits * spec->vcs * spec->flit_bits;
        if (circuit_has_router(network, v) && bits > INT32_MAX)
            return weft_fail(error, WEFT_LIMIT,
                             "the router of %s would buffer %.3g bits, and the limit is 2^31" REMEDY
                             "ask "
                             "for smaller buffers, or use 'weft gates' for an estimate",
                             weft_vertex_name(network, v), bits);
    }
    return WEFT_OK;
}

static weft_status check_job(const struct verilog *job, weft_error *error)
{
    const struct circuit *circuit = &job->circuit;
    const weft_network *network = circuit->network;
    uint32_t only = job->options.only;
    if (!circuit->table->proof.verdict.safe && !job->options.unsafe)
        return weft_fail(
            error, WEFT_INFEASIBLE,
            "the routing is not proven safe" REMEDY
            "'weft route' or 'weft verify' says why. --unsafe writes the Verilog all the same");
    if (circuit->spec.flit_bits < circuit->address_bits)
        return weft_fail(error, WEFT_INVALID,
                         "a head flit must hold an address of %u bits" REMEDY
                         "give --flit-bits %u or more",
                         circuit->address_bits, circuit->address_bits);
    if (job->options.barrier)
        TRY(check_design_takes_barrier(circuit, error));
    if (!network->endpoint_limit)
        return weft_fail(error, WEFT_UNSUPPORTED, "%s has no endpoints", network->name);
    if (only != WEFT_NONE && only >= network->vertex_count)
        return weft_fail(error, WEFT_INVALID, "%s has no vertex %u", network->name, only);
    if (only != WEFT_NONE && !circuit_has_router(network, only))
        return weft_fail(error, WEFT_INVALID, "%s is not a working router with links in and out",
                         weft_vertex_name(network, only));
    return check_size(circuit, error);
}

/* Hosts that are cabled to each other need no router, and its module would be a second top. */
static weft_status copy_design(const struct verilog *job, weft_error *error)
{
    static const char *const endpoint_parts[] = {
        "weft_arbiter.v", "weft_select.v", "weft_credits.v", "weft_pointer.v", "weft_fifo.v",
    };
    const weft_network *network = job->circuit.network;
    const char *const *files = job->circuit.design->files;
    for (uint32_t v = 0; v < network->vertex_count; v++) {
        if (circuit_has_router(network, v))
            return verilog_copy(job, files, error);
    }
    for (size_t i = 0; i < G_N_ELEMENTS(endpoint_parts); i++) {
        if (g_strv_contains(files, endpoint_parts[i]))
            TRY(verilog_copy(job, (const char *const[]){endpoint_parts[i], NULL}, error));
    }
    return WEFT_OK;
}

static weft_status write_routers(const struct verilog *job, weft_error *error)
{
    const weft_network *network = job->circuit.network;
    uint32_t only = job->options.only;
    FILE *stream;
    TRY(job->worms ? verilog_write_worms(job, error) : copy_design(job, error));
    TRY(verilog_open(job, "weft_routing.v", &stream, error));
    TRY(routing_circuits_write(job->routing, only, stream, error));
    TRY(verilog_open(job, "weft_routers.v", &stream, error));
    fputs("/* verilator lint_off DECLFILENAME */\n`default_nettype none\n", stream);
    for (uint32_t v = 0; v < network->vertex_count; v++) {
        if (circuit_has_router(network, v) && (only == WEFT_NONE || only == v))
            verilog_write_router(job, v, stream);
    }
    fputs("\n`default_nettype wire\n/* verilator lint_on DECLFILENAME */\n", stream);
    return WEFT_OK;
}

static weft_status start_job(struct verilog *job, const weft_table *table,
                             const weft_rtl_options *options, weft_error *error)
{
    job->options = (weft_rtl_options)WEFT_RTL_OPTIONS_INIT;
    if (options)
        job->options = *options;
    weft_router_options routers = WEFT_ROUTER_OPTIONS_INIT;
    if (job->options.hardware)
        routers = *job->options.hardware;
    if (job->options.multicast)
        routers.multicast = job->options.multicast;
    if (routers.multicast)
        TRY(check_plan_has_verilog(routers.multicast, error));
    TRY(circuit_init_for_verilog(&job->circuit, table, &routers, error));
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
    struct verilog job = {.folder = folder, .output = output};
    TRY(start_job(&job, table, options, error));
    g_autoptr(worm_circuits) worms = NULL;
    if (job.circuit.plan) {
        TRY(worm_circuits_create(&job.circuit, &worms, error));
        job.worms = worms;
    }
    TRY(check_job(&job, error));
    verilog_retire_earlier(&job);
    if (job.circuit.design == &shuffle_hardware)
        return verilog_write_shuffle(&job, error);
    struct circuit unicast = job.circuit;
    unicast.address_bits = endpoint_bits(table->network);
    g_autoptr(routing_circuits) routing = NULL;
    TRY(routing_circuits_create(&unicast, &routing, error));
    job.routing = routing;
    if (job.options.barrier)
        TRY(barrier_write(&job, error));
    TRY(write_routers(&job, error));
    if (job.options.only == WEFT_NONE) {
        FILE *stream;
        TRY(verilog_open(&job, "weft_network.v", &stream, error));
        TRY(verilog_write_top(&job, stream, error));
        return verilog_write_network_bench(&job, error);
    }
    return verilog_write_router_bench(&job, error);
}
