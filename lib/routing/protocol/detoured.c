/* The routes of requests and replies under detours: the direct routes, and each leg that a message
 * can take, on every set of classes that it can take it on.
 *
 * A packet may use any VC of its kind on a router's link to a host, so class 0 stands for them all
 * there. */
#include "base/context.h"
#include "base/error.h"
#include "routing/detours/detours.h"
#include "routing/protocol/messages.h"
#include "routing/trace.h"

/** What a hop does in some journey. */
enum hop_part {
    LEAVES_FIRST_ROUTER = 1,
    STARTS_SECOND_LEG = 2,
    ENDS_FIRST_LEG = 4,
    ENDS_ONLY_LEG = 8, /* a first leg that ends where its packet is delivered */
};

struct journey_survey {
    const struct detours *detours;
    enum message_kind kind;
    struct message_routes *found;
    trace routes;
    uint8_t *parts;         /* by hop */
    bool *sends, *delivers; /* by vertex: it is the first, or the last, router of some message */
    uint32_t *start_of;     /* by station: its state */
    bool *reached;          /* by state */
};

/** Legs to one address from the stations of an island. */
struct leg_set {
    bool (*starts_at)(const struct journey_survey *survey, const struct station *station,
                      uint32_t zone);
    uint32_t zone; /* where they end; WEFT_NONE for the address itself */
    unsigned offset;
    enum hop_part first, last;
};

static size_t hop_number(const dependencies *graph, weft_hop hop)
{
    return (size_t)hop.channel * graph->vcs + hop.vc;
}

static weft_hop raised(const weft_network *network, weft_hop hop, unsigned offset)
{
    const struct channel *channel = &network->channels[hop.channel];
    bool to_host = is_router(network, channel->from) && !is_router(network, channel->to);
    return (weft_hop){hop.channel, to_host ? 0 : hop.vc + offset};
}

static void copy_direct_routes(const struct message_routes *direct, struct journey_survey *survey)
{
    const weft_network *network = survey->detours->network;
    struct message_routes *found = survey->found;
    unsigned vcs = direct->graph->vcs;
    for (uint32_t number = 0; number < network->channel_count * vcs; number++) {
        const struct channel *channel = &network->channels[number / vcs];
        weft_hop hop = raised(network, (weft_hop){number / vcs, number % vcs}, 0);
        uint32_t position = 0, next;
        while ((next = dependencies_next(direct->graph, number, &position)) != WEFT_NONE)
            dependencies_add(found->graph, hop,
                             raised(network, (weft_hop){next / vcs, next % vcs}, 0));
        found->starts[hop_number(found->graph, hop)] |= direct->starts[number];
        found->ends[hop_number(found->graph, hop)] |= direct->ends[number];
        survey->sends[is_router(network, channel->from) ? channel->from : channel->to] |=
            direct->starts[number];
    }
}

static bool is_receiver(const struct journey_survey *survey, uint32_t vertex)
{
    return (survey->kind == REQUESTS ? is_responder : is_requester)(survey->detours->network,
                                                                    vertex);
}

static void find_last_routers(struct journey_survey *survey)
{
    const weft_network *network = survey->detours->network;
    for (uint32_t c = 0; c < network->channel_count; c++) {
        uint32_t to = network->channels[c].to;
        survey->delivers[is_router(network, to) ? to : network->channels[c].from] |=
            is_receiver(survey, to);
    }
}

static bool sends_to_address(const struct journey_survey *survey, const struct station *station,
                             uint32_t zone G_GNUC_UNUSED)
{
    return survey->sends[station->vertex] &&
           detours_apply(survey->detours, station->vertex, survey->routes.address);
}

static bool is_intermediate(const struct journey_survey *survey G_GNUC_UNUSED,
                            const struct station *station, uint32_t zone G_GNUC_UNUSED)
{
    return station->chance > 0;
}

static bool sends_to_zone(const struct journey_survey *survey, const struct station *station,
                          uint32_t zone)
{
    return survey->sends[station->vertex] && station->zone != zone;
}

static void follow_arc(struct journey_survey *survey, const struct leg_set *legs,
                       const struct trace_arc *arc)
{
    const weft_network *network = survey->detours->network;
    dependencies *graph = survey->found->graph;
    weft_hop held = raised(network, arc->hop, legs->offset);
    if (legs->zone != WEFT_NONE &&
        zone_at(survey->detours, network->channels[held.channel].to) == legs->zone) {
        survey->parts[hop_number(graph, held)] |= legs->last;
        return;
    }
    survey->found->ends[hop_number(graph, held)] |= arc->next == ARRIVED;
    survey->reached[arc->next] = true;
    FOR_EACH_ARC (next, &survey->routes, arc->next)
        dependencies_add(graph, held, raised(network, next->hop, legs->offset));
}

static void follow_legs(struct journey_survey *survey, uint32_t island, struct leg_set legs)
{
    const struct detours *detours = survey->detours;
    const trace *routes = &survey->routes;
    memset(survey->reached, 0, routes->states.count * sizeof *survey->reached);
    for (uint32_t s = detours->first_station[island]; s < detours->first_station[island + 1]; s++) {
        if (!legs.starts_at(survey, &detours->stations[s], legs.zone))
            continue;
        survey->reached[survey->start_of[s]] = true;
        FOR_EACH_ARC (arc, routes, survey->start_of[s]) {
            weft_hop hop = raised(detours->network, arc->hop, legs.offset);
            survey->parts[hop_number(survey->found->graph, hop)] |= legs.first;
        }
    }
    for (size_t i = routes->order.count; i-- > 0;) {
        if (!survey->reached[routes->order.items[i]])
            continue;
        FOR_EACH_ARC (arc, routes, routes->order.items[i])
            follow_arc(survey, &legs, arc);
    }
}

/* A journey of one leg may take the classes of either. */
static void survey_island(struct journey_survey *survey, uint32_t island)
{
    const struct detours *detours = survey->detours;
    uint32_t address = survey->routes.address, zone = zone_of_address(detours, address, island);
    unsigned offset = detours->summary.vc_offset, use = *address_use(detours, address, island);
    if (use & ADDRESS_SERVED && receives_messages(detours->network, address, survey->kind)) {
        follow_legs(survey, island,
                    (struct leg_set){sends_to_address, WEFT_NONE, 0, LEAVES_FIRST_ROUTER});
        follow_legs(survey, island,
                    (struct leg_set){sends_to_address, WEFT_NONE, offset, LEAVES_FIRST_ROUTER});
        follow_legs(survey, island,
                    (struct leg_set){is_intermediate, WEFT_NONE, offset, STARTS_SECOND_LEG});
    }
    if (!(use & ADDRESS_DRAWN))
        return;
    follow_legs(survey, island,
                (struct leg_set){sends_to_zone, zone, 0, LEAVES_FIRST_ROUTER, ENDS_FIRST_LEG});
    const struct station *end = &detours->stations[zone];
    if (end->column == WEFT_NONE && survey->delivers[end->vertex])
        follow_legs(
            survey, island,
            (struct leg_set){sends_to_zone, zone, offset, LEAVES_FIRST_ROUTER, ENDS_ONLY_LEG});
}

static weft_status survey_address(struct journey_survey *survey, uint32_t address,
                                  weft_error *error)
{
    const struct detours *detours = survey->detours;
    trace_restart(&survey->routes, address);
    for (uint32_t s = 0; s < detours->station_count; s++)
        survey->start_of[s] =
            trace_from(&survey->routes, detours->stations[s].vertex, detours->stations[s].entry, 0);
    if (survey->routes.exhausted)
        return weft_out_of_memory(error);
    for (uint32_t island = 0; island < detours->island_count; island++)
        survey_island(survey, island);
    return WEFT_OK;
}

/* Adds the waits of a hop from a sending host, or at the end of a first leg, for the legs that
 * start where it ends. */
static void join_legs(struct journey_survey *survey, weft_hop held)
{
    const weft_network *network = survey->detours->network;
    struct message_routes *found = survey->found;
    const struct channel *channel = &network->channels[held.channel];
    size_t number = hop_number(found->graph, held);
    unsigned part = survey->parts[number];
    bool from_host = !is_router(network, channel->from) && found->starts[number];
    if (part & LEAVES_FIRST_ROUTER)
        found->starts[number] |=
            (survey->kind == REQUESTS ? is_requester : is_responder)(network, channel->from);
    if (!from_host && !(part & (ENDS_FIRST_LEG | ENDS_ONLY_LEG)))
        return;
    found->ends[number] |= !from_host && is_receiver(survey, channel->to);
    FOR_EACH_OUTPUT (c, network, channel->to) {
        if (!from_host && !(part & ENDS_FIRST_LEG) && joins_routers(network, c))
            continue;
        for (weft_hop next = {c, 0}; next.vc < found->graph->vcs; next.vc++) {
            if (survey->parts[hop_number(found->graph, next)] &
                (from_host ? LEAVES_FIRST_ROUTER : STARTS_SECOND_LEG))
                dependencies_add(found->graph, held, next);
        }
    }
}

static weft_status follow_journeys(struct journey_survey *survey, const weft_context *context,
                                   weft_error *error)
{
    const weft_network *network = survey->detours->network;
    unsigned vcs = survey->found->graph->vcs;
    TRY(trace_prepare(&survey->routes, survey->detours->function, error));
    for (uint32_t a = 0; a < network->address_count; a++) {
        if (!context_progress(context, "checking the protocol's detours",
                              (double)a / network->address_count))
            return weft_interrupted(error);
        if (is_destination(network, a))
            TRY(survey_address(survey, a, error));
    }
    for (uint32_t number = 0; number < network->channel_count * vcs; number++)
        join_legs(survey, (weft_hop){number / vcs, number % vcs});
    return WEFT_OK;
}

weft_status survey_detoured_messages(const message_survey *direct, const weft_table *table,
                                     const weft_context *context, message_survey *detoured,
                                     weft_error *error)
{
    const weft_network *network = table->network;
    unsigned vcs = direct->function->vc_limit + table->detours->summary.vc_offset;
    size_t hops = (size_t)network->channel_count * vcs;
    *detoured = (message_survey){direct->function, .has_roles = direct->has_roles};
    for (unsigned k = 0; k < distinct_kinds(direct); k++) {
        struct message_routes *found = &detoured->kinds[k];
        g_auto(pool) scratch = {0};
        struct journey_survey survey = {
            table->detours,
            k,
            found,
            .parts = pool_new(&scratch, uint8_t, hops),
            .sends = pool_new(&scratch, bool, network->vertex_count),
            .delivers = pool_new(&scratch, bool, network->vertex_count),
            .start_of = pool_new(&scratch, uint32_t, table->detours->station_count),
            .reached = pool_new(&scratch, bool, trace_most_states(direct->function))};
        TRY(message_routes_create(detoured, vcs, context, found, error));
        if (scratch.failed)
            return weft_out_of_memory(error);
        found->vcs = table->proof.verdict.vcs;
        copy_direct_routes(&direct->kinds[k], &survey);
        find_last_routers(&survey);
        weft_status status = follow_journeys(&survey, context, error);
        trace_clear(&survey.routes);
        TRY(status);
    }
    if (!detoured->has_roles)
        detoured->kinds[REPLIES] = detoured->kinds[REQUESTS];
    return WEFT_OK;
}
