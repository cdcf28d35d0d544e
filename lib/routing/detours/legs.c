/* Following every leg, an address at a time. The source and the destination of a journey are
 * independent of each other once its intermediate is fixed. So the waits at a station are all the
 * pairs of a hop that ends some first leg there and one that starts some second leg. */
#include "base/error.h"
#include "base/limits.h"
#include "base/parallel.h"
#include "routing/detours/detours.h"
#include "routing/proof/checker.h"
#include "routing/proof/join.h"

/** The longest legs that end and start at a station, in hops between routers. */
struct leg_lengths {
    uint32_t first, second;
};

struct leg_survey {
    struct detours *detours;
    /* The proof of the table covers the legs from a host with one way out, but maybe not all those
     * from a host with several. Either `graph` gets their dependencies, or they count as lost. */
    dependencies *graph;
    bool only_proven;

    bool *ends, *starts;         /* by hop */
    struct leg_lengths *longest; /* by station */
    uint32_t last_vc;
};

struct leg_worker {
    trace routes;
    uint32_t *start_of; /* by station: its state, or WEFT_NONE if its leg is lost */
    uint32_t *depths;   /* by state: 1 + the most hops to it on a first leg, or 0 */
    uint32_t *parts;    /* by state: of a leg from there, those that end at one station */
    struct leg_lengths *longest;
    pool memory;
};

static weft_status start_worker(void *data, void *state, weft_error *error)
{
    const struct detours *detours = ((const struct leg_survey *)data)->detours;
    struct leg_worker *worker = state;
    TRY(trace_prepare(&worker->routes, detours->function, error));
    worker->start_of = pool_new(&worker->memory, uint32_t, detours->station_count);
    worker->depths = pool_new(&worker->memory, uint32_t, trace_most_states(detours->function));
    worker->parts = pool_new(&worker->memory, uint32_t, trace_most_states(detours->function));
    worker->longest = pool_new(&worker->memory, struct leg_lengths, detours->station_count);
    return worker->memory.failed ? weft_out_of_memory(error) : WEFT_OK;
}

static void finish_worker(void *data, void *state)
{
    struct leg_survey *survey = data;
    struct leg_worker *worker = state;
    for (uint32_t s = 0; worker->longest && s < survey->detours->station_count; s++) {
        survey->longest[s].first = MAX(survey->longest[s].first, worker->longest[s].first);
        survey->longest[s].second = MAX(survey->longest[s].second, worker->longest[s].second);
    }
    survey->last_vc = MAX(survey->last_vc, worker->routes.last_vc);
    trace_clear(&worker->routes);
    pool_clear(&worker->memory);
}

static uint32_t far_end(const trace *routes, const struct trace_arc *arc)
{
    return routes->network->channels[arc->hop.channel].to;
}

/* Fills `depths`. False if some leg is delivered without having met the zone. */
static bool walk_first_legs(const struct detours *detours, struct leg_worker *worker,
                            uint32_t island, uint32_t zone)
{
    const trace *routes = &worker->routes;
    uint32_t *depths = memset(worker->depths, 0, routes->states.count * sizeof *depths);
    for (uint32_t s = detours->first_station[island]; s < detours->first_station[island + 1]; s++) {
        if (detours->stations[s].zone != zone)
            depths[worker->start_of[s]] = 1;
    }
    for (size_t i = routes->order.count; i-- > 0;) {
        uint32_t state = routes->order.items[i];
        if (!depths[state])
            continue;
        FOR_EACH_ARC (arc, routes, state) {
            if (zone_at(detours, far_end(routes, arc)) != zone)
                depths[arc->next] = MAX(depths[arc->next], depths[state] + 1);
        }
    }
    return !depths[ARRIVED];
}

static void mark_ends(const struct leg_survey *survey, struct leg_worker *worker, uint32_t zone)
{
    const trace *routes = &worker->routes;
    for (uint32_t state = 1; state < routes->states.count; state++) {
        if (!worker->depths[state])
            continue;
        FOR_EACH_ARC (arc, routes, state) {
            if (zone_at(survey->detours, far_end(routes, arc)) != zone)
                continue;
            struct leg_lengths *longest =
                &worker->longest[survey->detours->station_of[far_end(routes, arc)]];
            longest->first = MAX(longest->first, worker->depths[state]);
            trace_mark_hop(routes, survey->ends, arc->hop);
        }
    }
}

static void add_landing(const struct detours *detours, uint32_t from, uint32_t to, uint32_t parts)
{
    size_t cell = (size_t)from * detours->column_count + detours->stations[to].column;
    __atomic_fetch_add(&detours->landings[cell], parts, __ATOMIC_RELAXED);
}

/* Fills `parts`, for the first legs that end at `target`. Alternatives share a leg evenly. */
static void share_landings(const struct detours *detours, struct leg_worker *worker,
                           const struct station *target)
{
    const trace *routes = &worker->routes;
    for (size_t i = 0; i < routes->order.count; i++) {
        uint32_t state = routes->order.items[i];
        if (!worker->depths[state])
            continue;
        uint64_t sum = 0;
        FOR_EACH_ARC (arc, routes, state) {
            uint32_t vertex = far_end(routes, arc);
            if (zone_at(detours, vertex) != target->zone)
                sum += worker->parts[arc->next];
            else if (vertex == target->vertex)
                sum += PAIR_PARTS;
        }
        uint32_t ways = routes->states.items[state].arc_count;
        worker->parts[state] = (sum + ways / 2) / ways;
    }
}

/* Where a first leg without alternatives ends. */
static uint32_t landing_of(const struct detours *detours, const trace *routes, uint32_t state,
                           uint32_t zone)
{
    for (;;) {
        const struct trace_arc *arc = &routes->arcs.items[routes->states.items[state].first_arc];
        if (zone_at(detours, far_end(routes, arc)) == zone)
            return detours->station_of[far_end(routes, arc)];
        state = arc->next;
    }
}

static void count_landings(const struct detours *detours, struct leg_worker *worker,
                           uint32_t island, uint32_t zone)
{
    uint32_t first = detours->first_station[island], end = detours->first_station[island + 1];
    bool adaptive = false;
    for (uint32_t state = 1; state < worker->routes.states.count; state++)
        adaptive |= worker->routes.states.items[state].arc_count > 1;
    for (uint32_t s = first; s < end; s++) {
        if (detours->stations[s].zone == zone)
            add_landing(detours, s, s, PAIR_PARTS);
        else if (!adaptive)
            add_landing(detours, s, landing_of(detours, &worker->routes, worker->start_of[s], zone),
                        PAIR_PARTS);
    }
    if (!adaptive)
        return;
    FOR_EACH_ADJACENT (target, &detours->zones, zone) {
        share_landings(detours, worker, &detours->stations[*target]);
        for (uint32_t s = first; s < end; s++) {
            if (detours->stations[s].zone != zone)
                add_landing(detours, s, *target, worker->parts[worker->start_of[s]]);
        }
    }
}

static uint8_t survey_island(const struct leg_survey *survey, struct leg_worker *worker,
                             uint32_t island)
{
    const struct detours *detours = survey->detours;
    const trace *routes = &worker->routes;
    uint32_t first = detours->first_station[island], end = detours->first_station[island + 1];
    for (uint32_t s = first; s < end; s++) {
        if (worker->start_of[s] == WEFT_NONE)
            return 0;
    }
    for (uint32_t s = first; s < end; s++) {
        uint32_t state = worker->start_of[s];
        worker->longest[s].second =
            MAX(worker->longest[s].second, routes->states.items[state].longest);
        FOR_EACH_ARC (arc, routes, state)
            trace_mark_hop(routes, survey->starts, arc->hop);
    }
    uint32_t zone = zone_of_address(detours, routes->address, island);
    if (zone == WEFT_NONE || !walk_first_legs(detours, worker, island, zone))
        return ADDRESS_SERVED;
    mark_ends(survey, worker, zone);
    if (detours->stations[zone].column != WEFT_NONE)
        count_landings(detours, worker, island, zone);
    return ADDRESS_SERVED | ADDRESS_DRAWN;
}

static weft_status survey_address(void *data, void *state, size_t address, weft_error *error)
{
    const struct leg_survey *survey = data;
    const struct detours *detours = survey->detours;
    struct leg_worker *worker = state;
    trace *routes = &worker->routes;
    if (!is_destination(detours->network, address))
        return WEFT_OK;
    trace_restart(routes, address);
    if (survey->only_proven)
        TRY(trace_address(routes, address, error));
    size_t usable = survey->only_proven ? routes->states.count : SIZE_MAX;
    for (uint32_t s = 0; s < detours->station_count; s++) {
        uint32_t start =
            trace_from(routes, detours->stations[s].vertex, detours->stations[s].entry, 0);
        bool arrives = start < usable && routes->states.items[start].lost_at == WEFT_NONE;
        worker->start_of[s] = arrives ? start : WEFT_NONE;
    }
    if (routes->exhausted)
        return weft_out_of_memory(error);
    if (survey->graph)
        add_trace_dependencies(routes, 1, routes->states.count, survey->graph);
    for (uint32_t island = 0; island < detours->island_count; island++)
        *address_use(detours, address, island) = survey_island(survey, worker, island);
    return WEFT_OK;
}

static weft_status survey_legs(struct leg_survey *survey, pool *scratch,
                               const weft_context *context, weft_error *error)
{
    struct detours *detours = survey->detours;
    const weft_network *network = detours->network;
    size_t hops = (size_t)network->channel_count * detours->function->vc_limit;
    survey->ends = pool_new(scratch, bool, hops);
    survey->starts = pool_new(scratch, bool, hops);
    survey->longest = pool_new(scratch, struct leg_lengths, detours->station_count);
    survey->last_vc = 0;
    if (scratch->failed)
        return weft_out_of_memory(error);
    memset(detours->landings, 0,
           (size_t)detours->station_count * detours->column_count * sizeof *detours->landings);
    struct parallel_job job = {
        "checking detours", network->address_count, survey,       sizeof(struct leg_worker),
        start_worker,       survey_address,         finish_worker};
    return parallel_run(&job, context, error);
}

static bool has_unproven_legs(const struct detours *detours)
{
    const weft_network *network = detours->network;
    for (const struct station *s = detours->stations;
         s < detours->stations + detours->station_count; s++) {
        uint32_t channel = s->entry ? channel_into_port(network, s->vertex, s->entry) : WEFT_NONE;
        if (channel != WEFT_NONE && detours->function->has_rules[network->channels[channel].from])
            return !hosts_pick_ports(network);
    }
    return false;
}

/* Legs that the table's proof does not cover are used only if they add no cycle to it. */
static weft_status survey_usable_legs(struct leg_survey *survey, dependencies **own, pool *scratch,
                                      const weft_context *context, weft_error *error)
{
    const struct detours *detours = survey->detours;
    const routing_proof *proof = &detours->summary.direct->proof;
    survey->only_proven = has_unproven_legs(detours);
    if (survey->only_proven && proof_is_acyclic(proof)) {
        AUTO_VECTOR hop_list cycle = {0};
        TRY(dependencies_create(detours->network, detours->function->vc_limit, proof->dependencies,
                                context, own, error));
        *survey = (struct leg_survey){survey->detours, *own};
        TRY(survey_legs(survey, scratch, context, error));
        TRY(dependencies_find_cycle(*own, &cycle, error));
        if (!cycle.count)
            return WEFT_OK;
        *survey = (struct leg_survey){survey->detours, .only_proven = true};
    }
    return survey_legs(survey, scratch, context, error);
}

/* An island without vias serves no address, so its packets go directly. */
static weft_status list_vias(struct detours *detours, weft_error *error)
{
    uint32_t addresses = detours->network->address_count;
    BUILD_ADJACENCY (&detours->vias, detours->island_count, &detours->memory) {
        for (uint32_t a = 0; a < addresses; a++) {
            for (uint32_t island = 0; island < detours->island_count; island++) {
                if (*address_use(detours, a, island) & ADDRESS_DRAWN)
                    adjacency_add(&detours->vias, island,
                                  (struct via){a, zone_of_address(detours, a, island)});
            }
        }
    }
    if (detours->memory.failed)
        return weft_out_of_memory(error);
    struct station *stations = detours->stations;
    for (uint32_t island = 0; island < detours->island_count; island++) {
        FOR_EACH_ADJACENT (via, &detours->vias, island)
            detours->summary.intermediates += stations[via->zone].chance++ == 0;
        for (uint32_t a = 0; !adjacency_count(&detours->vias, island) && a < addresses; a++)
            *address_use(detours, a, island) = 0;
    }
    for (uint32_t s = detours->station_count; s-- > 0;) {
        uint32_t vias = adjacency_count(&detours->vias, stations[s].island);
        if (vias && stations[s].zone != WEFT_NONE)
            stations[s].chance = stations[stations[s].zone].chance / vias;
    }
    return WEFT_OK;
}

weft_status detours_prove(struct detours *detours, const weft_context *context,
                          routing_proof *proof, weft_error *error)
{
    const routing_proof *direct = &detours->summary.direct->proof;
    size_t cells = (size_t)detours->station_count * detours->column_count;
    TRY(limit_check(context, LIMIT_TABLE_BYTES, cells * sizeof *detours->landings, error));
    detours->landings = pool_new(&detours->memory, uint64_t, cells);
    detours->uses = pool_new(&detours->memory, uint8_t,
                             (size_t)detours->network->address_count * detours->island_count);
    if (detours->memory.failed)
        return weft_out_of_memory(error);
    g_auto(pool) scratch = {0};
    g_autoptr(dependencies) own = NULL;
    struct leg_survey survey = {detours};
    TRY(survey_usable_legs(&survey, &own, &scratch, context, error));
    TRY(list_vias(detours, error));

    const dependencies *graph = survey.graph ? survey.graph : direct->dependencies;
    unsigned vcs = MAX(direct->verdict.vcs, survey.graph ? survey.last_vc + 1 : 0);
    struct joint joint = {direct, graph, graph, vcs, survey.ends, survey.starts};
    TRY(proof_join(&joint, context, proof, &detours->summary.vc_offset, error));
    for (uint32_t s = 0; s < detours->station_count; s++) {
        if (detours->stations[s].chance > 0)
            proof->verdict.max_hops =
                MAX(proof->verdict.max_hops, survey.longest[s].first + survey.longest[s].second);
    }
    return WEFT_OK;
}
