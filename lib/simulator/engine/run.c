#include "base/error.h"
#include "simulator/engine/circuits.h"
#include "simulator/engine/endpoints.h"
#include "simulator/engine/regions.h"
#include "simulator/routers/router.h"

/* Routes draw on streams that no endpoint's traffic has: one for each region, down from this. */
#define ROUTE_STREAM UINT64_MAX

enum {
    CACHE_LINE = 64
};

void *run_array(struct run *run, size_t count, size_t size)
{
    char *block = pool_allocate(&run->memory, count + CACHE_LINE, size);
    return block ? block + -(uintptr_t)block % CACHE_LINE : NULL;
}

static void open_link(struct run *run, uint32_t output)
{
    const weft_simulator *simulator = run->simulator;
    const struct output_port *port = &simulator->outputs[output];
    uint32_t flight = simulator_flight(simulator, output);
    enum arrival_kind flits = port->target < simulator->router_inputs ? ROUTER_FLITS : SINK_FLITS;
    enum arrival_kind credits =
        output < simulator->router_outputs ? ROUTER_CREDITS : SOURCE_CREDITS;
    /* With a speed-up the router says in which cycle a flit crosses its switch. */
    bool crosses_early = output < simulator->router_outputs && simulator_is_sped_up(simulator);
    run->transmitters[output] = (struct transmitter){
        .period = port->timing.period,
        .list =
            wheel_list(flight + simulator_extra_delay(simulator, output) - crosses_early, flits),
        .target_vc = port->target << simulator->vc_bits,
        .kind = flits,
        .is_timed = port->timing.period != CYCLE_TICKS,
    };
    run->receivers[port->target] = (struct receiver){
        .list = wheel_list(flight, credits),
        .feeder_vc = output << simulator->vc_bits,
    };
    for (unsigned vc = 0; vc < simulator_vcs(simulator, output); vc++) {
        run->transmitters[output].free_vcs |= (uint64_t)1 << vc;
        run->credits[output << simulator->vc_bits | vc] = port->timing.buffer;
    }
}

bool run_prepare(struct run *run, uint64_t seed, uint32_t region)
{
    run->random = random_stream(seed, ROUTE_STREAM - region);
    uint32_t longest = run->workload->circuits ? circuits_longest_flight(run->simulator)
                                               : run->simulator->longest_flight;
    run->wheel_mask = ((size_t)WHEEL_STRIDE << g_bit_storage(longest)) - 1;
    run->wheel = pool_new(&run->memory, arrivals, run->wheel_mask + 1);
    run->ring = pool_new(&run->memory, arrivals *, 2 * (run->wheel_mask + 1));
    run->spare_packet = WEFT_NONE;
    for (size_t i = 0; !run->memory.failed && i < 2 * (run->wheel_mask + 1); i++)
        run->ring[i] = &run->wheel[i & run->wheel_mask];
    return !run->memory.failed;
}

size_t run_credit_count(const struct run *run)
{
    const struct circuit_user *circuits = run->workload->circuits;
    return (run->simulator->link_count << run->simulator->vc_bits) +
           (circuits ? (size_t)circuits->count : 0);
}

weft_status run_create(const weft_simulator *simulator, struct workload *workload, uint32_t longest,
                       uint64_t seed, struct run **run, weft_error *error)
{
    TRY(simulator_check_packet(simulator, longest, error));
    g_autoptr(simulator_run) made = g_new(struct run, 1);
    *made = (struct run){
        .simulator = simulator,
        .workload = workload,
        .ports = {0, simulator->router_inputs, 0, simulator->router_outputs},
    };
    pool *memory = &made->memory;
    uint32_t links = simulator->link_count, endpoints = simulator->network->address_count;
    made->transmitters = run_array(made, links, sizeof *made->transmitters);
    made->promised = pool_new(memory, uint64_t, simulator->detours ? links : 0);
    made->idle_at = pool_new(memory, uint64_t, links);
    made->receivers = pool_new(memory, struct receiver, links);
    made->credits = pool_new(memory, uint32_t, run_credit_count(made));
    made->delivered_from = pool_new(memory, uint64_t, endpoints);
    made->delivered_to = pool_new(memory, uint64_t, endpoints);
    if (!run_prepare(made, seed, 0) || memory->failed)
        return weft_out_of_memory(error);
    for (uint32_t output = 0; output < links; output++)
        open_link(made, output);
    if ((workload->circuits && !circuits_create(made)) || !endpoints_create(made) ||
        !simulator->model->create(made))
        return weft_out_of_memory(error);
    if (workload->open_loop && regions_wanted(simulator) > 1 && !division_create(made, seed))
        return weft_out_of_memory(error);
    *run = g_steal_pointer(&made);
    return WEFT_OK;
}

void run_destroy(struct run *run)
{
    if (!run)
        return;
    division_destroy(run);
    if (run->routers && run->simulator->model->destroy)
        run->simulator->model->destroy(run);
    endpoints_destroy(run);
    circuits_destroy(run);
    for (size_t list = 0; run->wheel && list <= run->wheel_mask; list++)
        g_free(run->wheel[list].items);
    g_free(run->packets.items);
    pool_clear(&run->memory);
    g_free(run);
}

uint32_t run_add_packet(struct run *run, struct packet packet)
{
    uint32_t number = run->spare_packet;
    if (number != WEFT_NONE) {
        run->spare_packet = run->packets.items[number].next;
        run->packets.items[number] = packet;
        return number;
    }
    if (run->packets.count < WEFT_NONE && vector_push(&run->packets, packet))
        return run->packets.count - 1;
    run->out_of_memory = true;
    return WEFT_NONE;
}

bool run_grow_list(struct run *run, arrivals *list)
{
    bool grown = vector_reserve(list, 1);
    run->out_of_memory |= !grown;
    return grown;
}

void run_cycle(struct run *run)
{
    run_face_wheel(run);
    arrivals *due = *run->ahead;
    if (G_UNLIKELY(run->circuits))
        circuits_before_packets(run, &due[CIRCUIT_FLITS], &due[CIRCUIT_CREDITS]);
    endpoints_step(run, &due[SINK_FLITS], &due[SOURCE_CREDITS]);
    if (run->routers_busy || due[ROUTER_FLITS].count || due[ROUTER_CREDITS].count)
        run->routers_busy =
            run->simulator->model->step(run, &due[ROUTER_FLITS], &due[ROUTER_CREDITS]);
    if (G_UNLIKELY(run->circuits))
        circuits_after_packets(run);
    if (due[BORDER_FLITS].count || due[BORDER_CREDITS].count)
        region_export(run, &due[BORDER_FLITS], &due[BORDER_CREDITS]);
    size_t arrived = 0;
    for (unsigned kind = 0; kind < ARRIVAL_KINDS; kind++) {
        arrived += due[kind].count;
        due[kind].count = 0;
    }
    run->in_flight -= arrived;
    run->now++;
}

uint64_t run_next_cycle(const struct run *run)
{
    if (run->in_flight || run->routers_busy)
        return run->now;
    uint64_t endpoints = endpoints_next_cycle(run), circuits = circuits_next_cycle(run);
    return MAX(run->now, MIN(endpoints, circuits));
}

enum run_end run_advance(struct run *run, uint64_t until)
{
    if (run->division)
        return division_advance(run, until);
    while (!run->out_of_memory) {
        if (!run->in_flight && !run->routers_busy) {
            uint64_t next = run_next_cycle(run);
            if (next > run->now && endpoints_next_reply(run) == NEVER &&
                run->flits_sent + run->flits_copied != run->flits_delivered)
                return RUN_DEADLOCK;
            if (next == NEVER)
                return RUN_FINISHED;
            run->now = MAX(run->now, MIN(next, until));
        }
        if (run->now >= until)
            return RUN_PAUSED;
        run_cycle(run);
    }
    return RUN_OUT_OF_MEMORY;
}
