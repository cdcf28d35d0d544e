#include "simulator/collectives/background.h"

#include "base/context.h"
#include "base/error.h"

#include <math.h>

static bool watch(struct watcher *watcher, uint64_t cycle G_GNUC_UNUSED)
{
    const background_traffic *traffic = (background_traffic *)watcher;
    return context_progress(traffic->context, "timing a collective", traffic->progress);
}

/* A deadlock in one part of a network is seen only when the rest is still, and the traffic does not
 * stop until the collective has ended. */
static weft_status check_usable(const weft_simulator *simulator,
                                const weft_simulation_options *options, weft_error *error)
{
    const weft_table *table = simulator->table;
    if (table->proof.verdict.deadlock_free != WEFT_PROVEN ||
        (table->proof.escape_ranks && !simulator->escapes))
        return weft_fail(error, WEFT_UNSUPPORTED,
                         "a collective might never end under traffic that can deadlock" REMEDY
                         "choose a routing and routers that need no --unsafe");
    if (options->multicast || options->find_saturation || table->protocol)
        return weft_fail(
            error, WEFT_UNSUPPORTED,
            "a collective's background is unicast traffic at given loads, without replies");
    return WEFT_OK;
}

weft_status background_open(const weft_simulator *simulator, const weft_simulation_options *options,
                            const weft_context *context, background_traffic *made,
                            weft_error *error)
{
    *made = (background_traffic){{watch}, context};
    TRY(check_usable(simulator, options, error));
    weft_simulation_options own = *options;
    weft_context quiet = context_aside(context);
    own.context = &quiet;
    TRY(offer_create(simulator, &own, &made->offer, error));
    if (made->offer->is_trace)
        return weft_fail(error, WEFT_UNSUPPORTED,
                         "a collective runs over a steady load, and a trace has none" REMEDY
                         "give a pattern or a matrix");
    own.context = context;
    TRY(weft_simulate(simulator, &own, &made->alone, error));
    return offer_find_bound(made->offer, &quiet, error);
}

void background_clear(background_traffic *traffic)
{
    offer_destroy(traffic->offer);
    weft_simulation_destroy(traffic->alone);
}

static struct workload *new_source(const background_traffic *traffic)
{
    return offer_workload(traffic->offer, traffic->point->offered, context_seed(traffic->context));
}

static void count_flits(void *data, const struct packet *packet, uint64_t now)
{
    background_traffic *traffic = data;
    if (now >= traffic->meter->start && now < traffic->meter->stop)
        traffic->flits += packet->message.flits;
}

/* A divided run would draw other routes, so even the traffic alone is not divided. */
weft_status background_start(background_traffic *traffic, struct workload *companion,
                             struct meter *meter, weft_error *error)
{
    const weft_simulator *simulator = traffic->offer->simulator;
    *meter = (struct meter){.source = new_source(traffic),
                            .watcher = &traffic->watcher,
                            .start = traffic->alone->warmup,
                            .stop = NEVER,
                            .companion = companion,
                            .listen = count_flits,
                            .listener = traffic};
    if (meter->source)
        meter->source->open_loop = false;
    traffic->meter = meter;
    traffic->flits = 0;
    return meter_start(meter, simulator,
                       MAX(traffic->offer->longest, simulator->setup.packet_flits),
                       context_seed(traffic->context), error);
}

/* A source that is behind has not drawn its backlog, so this takes a copy. */
static weft_status count_created(const background_traffic *traffic, const struct meter *meter,
                                 uint64_t *packets, weft_error *error)
{
    g_autofree struct workload *copy = new_source(traffic);
    if (!copy)
        return weft_out_of_memory(error);
    for (uint32_t e = 0; e < meter->run->simulator->network->endpoint_limit; e++) {
        struct message message;
        while (copy->take(copy, e, meter->stop - 1, &message))
            *packets += message.created >= meter->start;
    }
    return WEFT_OK;
}

weft_status background_finish(background_traffic *traffic, struct meter *meter, weft_error *error)
{
    const struct histogram *created = &meter->created.latencies;
    uint64_t window = meter->stop - meter->start, packets = 0;
    bool saturated = traffic->point->status == WEFT_SATURATED;
    TRY(meter_advance(meter, meter->stop, error));
    if (!saturated) {
        /* Whatever backlog the collective has caused needs time to clear. */
        uint64_t patience = 4 * window + traffic->alone->warmup + traffic->alone->cycles;
        TRY(count_created(traffic, meter, &packets, error));
        TRY(meter_await(meter, created, packets, meter->stop + patience, error));
    }
    traffic->stop = meter->stop;
    traffic->figures = (struct traffic_figures){
        (double)traffic->flits / (double)window / traffic->alone->senders,
        saturated || created->count < packets ? NAN : histogram_summarise(created).mean,
        histogram_summarise(&meter->delivered.latencies).mean,
    };
    TRY(meter_drain(meter, error));
    if (meter->end == RUN_DEADLOCK)
        return weft_fail(error, WEFT_SYSTEM,
                         "proven routes deadlocked beside a collective, which is a fault in Weft");
    return WEFT_OK;
}

static weft_status run_alone(background_traffic *traffic, struct meter *meter, weft_error *error)
{
    TRY(background_start(traffic, NULL, meter, error));
    meter->stop = traffic->stop;
    return background_finish(traffic, meter, error);
}

weft_status background_compare(background_traffic *traffic, weft_collective_under_load *result,
                               weft_error *error)
{
    struct traffic_figures with = traffic->figures;
    struct meter meter = {0};
    weft_status status = run_alone(traffic, &meter, error);
    meter_clear(&meter);
    TRY(status);
    struct traffic_figures alone = traffic->figures;
    bool all_arrived = !isnan(with.created_latency) && !isnan(alone.created_latency);
    result->offered = traffic->point->offered;
    result->status = traffic->point->status;
    result->window = traffic->stop - traffic->alone->warmup;
    result->accepted = with.accepted;
    result->accepted_alone = alone.accepted;
    result->latency = all_arrived ? with.created_latency : with.delivered_latency;
    result->latency_alone = all_arrived ? alone.created_latency : alone.delivered_latency;
    return WEFT_OK;
}
