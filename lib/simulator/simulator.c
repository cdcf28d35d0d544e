/* Making a simulator from a router spec, and refusing what it cannot run. */
#include "base/context.h"
#include "base/error.h"
#include "multicast/plan.h"
#include "routing/protocol/protocol.h"
#include "simulator/engine/worms.h"
#include "simulator/routers/router.h"

#include <math.h>

static const struct router_model *const models[DESIGN_COUNT] = {
    [INPUT_QUEUED] = &input_queued_router,   [FULLY_BUFFERED] = &fully_buffered_router,
    [OUTPUT_QUEUED] = &output_queued_router, [SHUFFLE] = &shuffle_router,
    [CENTRAL_BUFFER] = &replicating_router,
};

weft_status simulator_check_packet(const weft_simulator *simulator, uint32_t flits,
                                   weft_error *error)
{
    const weft_router_spec *spec = &simulator->setup;
    if (simulator->cut_through && flits > spec->least_buffer_flits)
        return weft_fail(error, WEFT_INVALID,
                         "cut-through switching needs room for a whole packet of %u flits, but a "
                         "buffer holds %u" REMEDY "give --buffer %u",
                         flits, spec->least_buffer_flits, MAX(flits, spec->buffer_flits));
    if (spec->design == FULLY_BUFFERED && spec->replication && flits > spec->queue_depth)
        return weft_fail(error, WEFT_INVALID,
                         "a packet is copied only to crosspoints with room for all its %u flits, "
                         "but they hold %u" REMEDY "give --queue %u",
                         flits, spec->queue_depth, flits);
    return WEFT_OK;
}

static weft_status accept_plan(const weft_simulator *simulator, bool unsafe, weft_error *error)
{
    const weft_error *problem = simulator->plan->problem;
    if (simulator->plan->verdict.unreachable ||
        simulator->table->proof.verdict.deadlock_free != WEFT_PROVEN)
        return error_pass_on(error, problem);
    if (simulator->plan->safe_in_itself || unsafe)
        return WEFT_OK;
    error_pass_on(error, problem);
    error_set_remedy(error, "%s%s--unsafe simulates it all the same", problem->remedy,
                     *problem->remedy ? "; " : "");
    return problem->status;
}

static weft_status choose_routers(weft_simulator *simulator, const weft_router_options *options,
                                  weft_error *error)
{
    weft_router_spec *spec = &simulator->setup;
    struct router_needs needs;
    TRY(router_needs_of(simulator->table, simulator->plan, &needs, error));
    if (simulator->plan)
        TRY(accept_plan(simulator, options->unsafe, error));
    TRY(router_spec_fill(simulator->network, options, &needs, spec, error));
    spec->storage = &simulator->storage;
    spec->baseline_storage = &simulator->baseline_storage;
    simulator->model = spec->design == INPUT_QUEUED && spec->replication ? &replicating_router
                                                                         : models[spec->design];
    simulator->cut_through = spec_is_cut_through(spec);
    simulator->selection = spec->selection == weft_selection_info(SELECT_CREDITS).name
                               ? SELECT_CREDITS
                               : SELECT_RANDOM;
    while (weft_allocator_info(simulator->allocator).name != spec->allocator && spec->allocator)
        simulator->allocator++;
    simulator->steps = (unsigned)lround(spec->speedup * SPEEDUP_PARTS);
    if (spec->replication)
        TRY(worms_index(simulator, error));
    return simulator_check_packet(simulator, spec->packet_flits, error);
}

static weft_status accept_protocol(weft_simulator *simulator, bool unsafe, weft_error *error)
{
    const weft_protocol *protocol = simulator->table->protocol;
    const weft_router_spec *spec = &simulator->setup;
    simulator->reply_offset = protocol->reply_vc_offset;
    if (spec->design == SHUFFLE)
        return weft_fail(error, WEFT_UNSUPPORTED,
                         "shuffle routers take their endpoints' packets in lockstep, so replies "
                         "would wait for requests" REMEDY "choose another --router");
    if (spec->vcs < spec->classes || (protocol->needed_vcs > spec->classes && !unsafe))
        return weft_fail(error, WEFT_INFEASIBLE,
                         "requests and replies need %u VC classes to be proven free of deadlock, "
                         "and have %u" REMEDY "give --vcs %u%s",
                         MAX(protocol->needed_vcs, spec->classes), MIN(spec->vcs, spec->classes),
                         MAX(protocol->needed_vcs, spec->classes),
                         spec->vcs < spec->classes ? "" : "; --unsafe simulates it all the same");
    return WEFT_OK;
}

static weft_status share_vcs(weft_simulator *simulator, weft_error *error)
{
    const weft_multicast *plan = simulator->plan;
    unsigned vcs = simulator->setup.vcs, classes = simulator->setup.classes;
    simulator->ejection = plan && plan->ejection.classes ? plan->verdict.ejection : 0;
    if (MAX(vcs, simulator->ejection) > MAX_PHYSICAL_VCS)
        return weft_fail(error, WEFT_INVALID, "the %s must be from 1 to %d, not %u",
                         vcs > MAX_PHYSICAL_VCS ? "VCs on a port" : "ejection channels",
                         MAX_PHYSICAL_VCS, MAX(vcs, simulator->ejection));
    if (simulator->detours && vcs < classes)
        return weft_fail(
            error, WEFT_INFEASIBLE,
            "the two legs of a detour need %u VC classes, more than the routers' %u" REMEDY
            "give --vcs %u, or leave out --detour",
            classes, vcs, classes);
    TRY(check_vc_classes(simulator->table->proof.verdict.vcs, &simulator->setup, error));
    simulator->vc_bits = bits_for(MAX(vcs, simulator->ejection));
    for (unsigned vc = 0; vc < vcs; vc++) {
        simulator->class_of[vc] = vc % classes;
        simulator->class_vcs[vc % classes] |= (uint64_t)1 << vc;
        simulator->all_vcs |= (uint64_t)1 << vc;
        simulator->request_vcs |= (uint64_t)(vc % classes < simulator->reply_offset) << vc;
    }
    return WEFT_OK;
}

static weft_status accept_table(weft_simulator *simulator, bool unsafe, weft_error *error)
{
    const weft_verdict *verdict = &simulator->table->proof.verdict;
    if (verdict->deadlock_free != WEFT_PROVEN && !unsafe)
        return weft_fail(error, WEFT_INFEASIBLE,
                         "the routing %s" REMEDY "--unsafe simulates it all the same",
                         verdict->deadlock_free == WEFT_REFUTED ? "can deadlock"
                                                                : "is not proven free of deadlock");
    bool by_escapes = simulator->table->proof.escape_ranks;
    simulator->escapes = by_escapes && design_of(&simulator->setup)->keeps_escapes;
    if (by_escapes && !simulator->escapes && !unsafe)
        return weft_fail(
            error, WEFT_INFEASIBLE,
            "the routing's proof needs a blocked packet to keep asking for its escape, "
            "but %s routers commit to an output first" REMEDY "choose another route or "
            "--router input-queued, or give --unsafe",
            simulator->setup.router);
    return WEFT_OK;
}

static weft_storage add_up_storage(const weft_simulator *simulator,
                                   const struct router_model *model)
{
    const weft_router_spec *spec = &simulator->setup;
    weft_storage total = {0};
    for (uint32_t input = 0; input < simulator->router_inputs; input++)
        total.buffer_bits += simulator->outputs[simulator->inputs[input].feeder].timing.buffer;
    total.buffer_bits *= (uint64_t)spec->vcs * spec->flit_bits;
    for (uint32_t v = 0; v < simulator->network->vertex_count; v++) {
        if (!is_router(simulator->network, v))
            continue;
        const struct port_range *ports = &simulator->routers[v];
        weft_storage one = model->storage(spec, ports->inputs, ports->outputs);
        total.buffer_bits += one.buffer_bits;
        total.routing_bits += one.routing_bits;
    }
    return total;
}

/* Both need an option to come about: the defaults suit the channels. */
static void warn_of_throttled_channels(const weft_simulator *simulator, const weft_context *context)
{
    const weft_network *network = simulator->network;
    const weft_router_spec *spec = &simulator->setup;
    double port_gbps = spec->clock_ghz * spec->flit_bits;
    uint32_t too_fast = 0, too_long = 0, worst = 0;
    unsigned longest = 0, buffer = spec->buffer_flits;
    for (uint32_t c = 0; c < network->channel_count; c++) {
        unsigned trip = link_of_channel(network, spec, c).round_trip;
        too_fast += weft_simulator_channel_gbps(simulator, c) > port_gbps * (1 + 1e-12);
        too_long += trip > buffer;
        worst = trip > longest ? c : worst;
        longest = MAX(longest, trip);
    }
    if (too_fast)
        context_warn(context,
                     "%u of %u channels are faster than a port, which moves one flit of %u bits a "
                     "cycle at %g GHz, so they carry only %g Gb/s. The fastest has %g Gb/s; a "
                     "faster clock or wider flits would use it",
                     too_fast, network->channel_count, spec->flit_bits, spec->clock_ghz, port_gbps,
                     spec->fastest_gbps);
    if (too_long)
        context_warn(
            context,
            "a buffer of %u flit%s is smaller than the credit round trip on %u of %u channels. "
            "From %s to %s that is %u flits, so one VC can use only %.3g%% of the channel; "
            "--buffer %u covers it, as the default does",
            buffer, buffer == 1 ? "" : "s", too_long, network->channel_count,
            weft_vertex_name(network, network->channels[worst].from),
            weft_vertex_name(network, network->channels[worst].to), longest,
            100.0 * buffer / longest, longest);
}

weft_status weft_simulator_create(const weft_table *table, const weft_simulator_options *given,
                                  weft_simulator **simulator, weft_error *error)
{
    weft_router_options options = given ? *given : (weft_router_options)WEFT_ROUTER_OPTIONS_INIT;
    g_autoptr(weft_simulator) made = result_new(weft_simulator);
    *made = (weft_simulator){.network = table->network,
                             .table = table,
                             .detours = table->detours,
                             .plan = options.multicast};
    TRY(choose_routers(made, &options, error));
    if (table->protocol)
        TRY(accept_protocol(made, options.unsafe, error));
    TRY(share_vcs(made, error));
    TRY(accept_table(made, options.unsafe, error));
    TRY(simulator_wire(made, error));
    if (made->model->check_size)
        TRY(made->model->check_size(made, error));
    made->storage = add_up_storage(made, made->model);
    made->baseline_storage = add_up_storage(made, &input_queued_router);
    warn_of_throttled_channels(made, options.context);
    *simulator = g_steal_pointer(&made);
    return WEFT_OK;
}

void weft_simulator_destroy(weft_simulator *simulator)
{
    result_destroy(simulator);
}

const weft_simulator_setup *weft_simulator_get_setup(const weft_simulator *simulator)
{
    return &simulator->setup;
}

double weft_simulator_channel_gbps(const weft_simulator *simulator, uint32_t channel)
{
    return link_cable(simulator->network, &simulator->setup, channel).gbps;
}

double weft_simulator_channel_pj_per_bit(const weft_simulator *simulator, uint32_t channel)
{
    return link_cable(simulator->network, &simulator->setup, channel).pj_per_bit;
}
