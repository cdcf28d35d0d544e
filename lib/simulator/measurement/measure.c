/* One point: warm up, measure a window, keep the load on until the window's packets have arrived,
 * then drain. A deadlock in one part of a network shows only in the drain, when all else is still.
 */
#include "base/context.h"
#include "base/error.h"
#include "network/traffic/traffic.h"
#include "simulator/measurement/measurement.h"

#include <math.h>

enum {
    WATCHED_MESSAGES = 1 << 16,
    /* A span whose backlog has not settled doubles while the run's work stays within a limit, which
     * is about a second's. If it is in doubt, it doubles a few times whatever that costs. */
    MOST_WORK = 3 << 23,
    LEAST_DOUBLINGS = 2,
    /* Nor does it grow beyond so many windows, each counted as at least some crossings. */
    MOST_WINDOWS = 256,
    WINDOW_CROSSINGS = 8,
    FILLING_CROSSINGS = 4,
    CHEAP_PACKETS = 20000,
};

#define ROUNDING 1e-9

static void measurement_clear(struct measurement *measurement)
{
    meter_clear(&measurement->meter);
    g_free(measurement->schedule);
}

typedef struct measurement measurement;
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(measurement, measurement_clear)

void point_destroy(struct load_point *point)
{
    if (!point)
        return;
    point_destroy(point->without_multicast);
    g_free((void *)point->result.cycle);
    pool_clear(&point->memory);
    g_free(point);
}

static void pass_on(void *data, const struct packet *packet, uint64_t now)
{
    const struct measurement *m = data;
    const weft_simulation_options *options = m->experiment->options;
    bool is_trace = m->experiment->offer->is_trace;
    weft_delivery delivery = {
        .load = is_trace ? NAN : m->load,
        .message = is_trace ? packet->message.tag : WEFT_NONE,
        .source = packet->source,
        .destination = packet->message.destination,
        .flits = packet->message.flits,
        .hops = packet->hops,
        .created = packet->message.created,
        .delivered = now,
    };
    options->deliver(options->data, &delivery);
}

static weft_status start(struct measurement *m, struct load_point *point, weft_error *error)
{
    const struct experiment *experiment = m->experiment;
    const struct offer *offer = experiment->offer;
    uint64_t seed = context_seed(experiment->options->context);
    uint32_t channels = experiment->simulator->network->channel_count;
    m->meter.source = offer_workload(offer, m->load, seed);
    m->meter.start = offer->is_trace ? 0 : experiment->warmup;
    m->meter.stop = offer->is_trace ? NEVER : experiment->warmup + experiment->cycles;
    m->schedule = offer_workload(offer, m->load, seed);
    bool steady_multicasts = experiment->multicast_demand && experiment->multicast_demand->rate > 0;
    m->backlog_count = (size_t)endpoint_count(m) * (1 + steady_multicasts);
    m->backlogs = pool_new(&m->meter.memory, struct sender_backlog, m->backlog_count);
    m->delivered = pool_new(&m->meter.memory, uint64_t, endpoint_count(m));
    m->channel_flits = pool_new(&point->memory, uint64_t, channels);
    m->channel_use = pool_new(&point->memory, double, channels);
    if (experiment->multicast_demand)
        m->meter.injector = multicast_injector_create(experiment->multicast_demand, m->meter.start,
                                                      m->meter.stop, seed);
    if (!m->schedule || (experiment->multicast_demand && !m->meter.injector) ||
        m->meter.memory.failed || point->memory.failed)
        return weft_out_of_memory(error);
    return meter_start(&m->meter, experiment->simulator, offer->longest, seed, error);
}

/* Called at each end of the window, it leaves what the counters gained between the two. */
static void read_counters(struct measurement *m)
{
    const struct run *run = m->meter.run;
    const weft_simulator *simulator = run->simulator;
    for (uint32_t c = 0; c < simulator->network->channel_count; c++)
        m->channel_flits[c] =
            run->transmitters[simulator->channel_outputs[c]].flits - m->channel_flits[c];
    for (uint32_t e = 0; e < endpoint_count(m); e++)
        m->delivered[e] = meter_delivered_from(&m->meter)[e] - m->delivered[e];
}

/* Runs up to a cycle, and counts the backlog there. Deep buffers can hide a backlog from the
 * sources for a whole run, so flits in the network count too; but not if it is still filling. */
static weft_status count_backlog(struct measurement *m, unsigned step, uint64_t cycle,
                                 weft_error *error)
{
    const struct experiment *experiment = m->experiment;
    struct meter *meter = &m->meter;
    TRY(meter_advance(meter, cycle, error));
    const uint64_t *cleared = m->filled ? meter_delivered_from(meter) : meter->taken_flits;
    for (uint32_t e = 0; cycle && e < endpoint_count(m); e++) {
        struct sender_backlog *sender = &m->backlogs[e];
        uint64_t flits = sender->created[AT_END];
        struct message message;
        while (experiment->offer->shares[e] > 0 &&
               m->schedule->take(m->schedule, e, cycle - 1, &message)) {
            flits += message.flits;
            if (++m->scheduled % WATCHED_MESSAGES == 0 &&
                !meter->watcher->watch(meter->watcher, cycle))
                return weft_interrupted(error);
        }
        sender->created[AT_END] = flits;
        sender->cleared[AT_END] = cleared[e];
    }
    if (m->backlog_count > endpoint_count(m))
        m->multicasts = multicast_injector_count(meter->injector, m->backlogs + endpoint_count(m),
                                                 AT_END, cycle, m->filled);
    for (size_t i = 0; i < m->backlog_count; i++)
        backlog_record(&m->backlogs[i], step);
    return WEFT_OK;
}

/* Runs to the end of a span, from one of its steps. */
static weft_status count_span(struct measurement *m, uint64_t start, uint64_t span,
                              unsigned first_step, weft_error *error)
{
    m->span = span;
    for (unsigned step = first_step; step <= SPAN_STEPS; step++)
        TRY(count_backlog(m, step, start + span * step / SPAN_STEPS, error));
    return WEFT_OK;
}

static struct backlog_span span_of(const struct measurement *m, bool multicasts)
{
    const struct experiment *experiment = m->experiment;
    double crossings = (double)m->span / (double)experiment->crossing;
    if (multicasts)
        return (struct backlog_span){m->backlogs + endpoint_count(m), endpoint_count(m), 1,
                                     crossings};
    /* Bursts of geometric length b multiply the variance of a count by up to 2b - 1. */
    double clump = experiment->offer->clump * MAX(2 * experiment->burst - 1, 1);
    return (struct backlog_span){m->backlogs, endpoint_count(m), clump, crossings};
}

static enum trend worst_trend(struct measurement *m)
{
    enum trend worst = TREND_STEADY;
    m->resolution = 0;
    for (size_t kind = 0; kind < m->backlog_count / endpoint_count(m); kind++) {
        enum trend trend = backlog_trend(span_of(m, kind));
        worst = MAX(worst, trend);
        m->resolution = fmax(m->resolution, backlog_resolution(span_of(m, kind)));
    }
    return worst;
}

/* The flits sent over links and the cycles that were not idle, which the run's time follows. */
static double work_done(const struct run *run)
{
    double flits = 0;
    for (uint32_t output = 0; output < run->simulator->link_count; output++)
        flits += (double)run->transmitters[output].flits;
    return flits + fmin((double)run->now, flits * run->simulator->longest_flight);
}

static bool may_double(const struct measurement *m, enum trend trend, unsigned doublings)
{
    const struct experiment *experiment = m->experiment;
    uint64_t window = MAX(experiment->cycles, WINDOW_CROSSINGS * experiment->crossing);
    if (trend == TREND_GROWING || (trend == TREND_STEADY && !experiment->thorough) ||
        2 * m->span > MIN(MOST_WINDOWS * window, LAST_CYCLE / 2))
        return false;
    return (trend == TREND_DOUBTFUL && doublings < LEAST_DOUBLINGS) ||
           2 * work_done(m->meter.run) <= MOST_WORK;
}

/* Until the backlog has settled or grown, the span doubles. The window and its figures stay as they
 * were. A full channel leaves no room to recover, so at the ceiling a backlog that strays at all
 * strays for ever. */
static weft_status follow_trend(struct measurement *m, uint64_t start, weft_load_status *status,
                                weft_error *error)
{
    bool full = m->load >= m->experiment->ceiling * (1 - ROUNDING);
    enum trend trend = worst_trend(m);
    for (unsigned i = 0; may_double(m, trend, i); i++) {
        if (full && m->span >= m->experiment->patience)
            break;
        for (size_t a = 0; a < m->backlog_count; a++)
            backlog_double_span(&m->backlogs[a]);
        TRY(count_span(m, start, 2 * m->span, SPAN_STEPS / 2 + 1, error));
        trend = worst_trend(m);
    }
    if (trend == TREND_GROWING || (full && trend != TREND_STEADY))
        *status = WEFT_SATURATED;
    else
        *status = trend == TREND_DOUBTFUL ? WEFT_UNDECIDED : WEFT_STABLE;
    return WEFT_OK;
}

/* After too short a warm-up the window shows only the sources' backlog, which is slow to appear.
 * Where it costs little, a span after the network has filled is judged instead. */
static weft_status judge_backlog(struct measurement *m, weft_load_status *status, weft_error *error)
{
    const struct experiment *experiment = m->experiment;
    uint64_t span = MAX(m->meter.stop, FILLING_CROSSINGS * experiment->crossing);
    double packets = experiment->senders * m->load * (double)span / experiment->offer->clump;
    if (m->filled || packets > CHEAP_PACKETS)
        return follow_trend(m, experiment->warmup, status, error);
    m->filled = true;
    TRY(count_span(m, span, span, 0, error));
    return follow_trend(m, span, status, error);
}

/* Packets that come at random overflow a channel that they would just fill. Only at a flit a cycle
 * can they come like clockwork. */
static bool must_saturate(const struct measurement *m)
{
    return m->load > m->experiment->ceiling * (m->load < 1 ? 1 - ROUNDING : 1 + ROUNDING);
}

/* Groups that send at once may all have to wait for one another. Being finite, they never saturate
 * a network: whatever is left of them ends in the drain. */
static weft_status await_multicasts(struct measurement *m, uint64_t count, bool *saturated,
                                    weft_error *error)
{
    const struct experiment *experiment = m->experiment;
    const multicast_demand *all = experiment->multicast_demand;
    double serial = all->rate > 0 ? 1 : all->groups;
    double longest = serial * multicast_demand_cycles(all, (double)experiment->crossing);
    uint64_t until = m->meter.stop + experiment->patience + (uint64_t)MIN(longest, 1e15);
    TRY(meter_await_multicasts(&m->meter, all->rate > 0 ? count : all->groups, until, error));
    *saturated = m->meter.injector->created.count < count;
    return WEFT_OK;
}

static weft_status run_load(struct measurement *m, weft_load_status *status, weft_error *error)
{
    struct meter *meter = &m->meter;
    m->filled = meter->start >= FILLING_CROSSINGS * m->experiment->crossing;
    TRY(count_backlog(m, 0, meter->start, error));
    read_counters(m);
    uint64_t earlier = m->scheduled, earlier_multicasts = m->multicasts;
    TRY(count_span(m, meter->start, meter->stop - meter->start, 1, error));
    read_counters(m);
    uint64_t packets = m->scheduled - earlier, multicasts = m->multicasts - earlier_multicasts;

    *status = WEFT_SATURATED;
    if (!must_saturate(m))
        TRY(judge_backlog(m, status, error));
    if (*status == WEFT_SATURATED)
        return WEFT_OK;
    TRY(meter_await(meter, packets, meter->stop + m->experiment->patience, error));
    bool missing = meter->created.latencies.count < packets;
    if (meter->injector && !missing)
        TRY(await_multicasts(m, multicasts, &missing, error));
    if (missing)
        *status = WEFT_SATURATED;
    return WEFT_OK;
}

static weft_status run_trace(struct measurement *m, weft_error *error)
{
    TRY(meter_advance(&m->meter, NEVER, error));
    read_counters(m);
    return WEFT_OK;
}

static weft_status measure_run(const struct experiment *experiment, double load, bool listed,
                               struct watcher *watcher, struct load_point *point, weft_error *error)
{
    g_auto(measurement) m = {.experiment = experiment, .load = load, .meter.watcher = watcher};
    if (listed && experiment->options->deliver) {
        m.meter.listen = pass_on;
        m.meter.listener = &m;
    }
    weft_load_status status = WEFT_STABLE;
    TRY(start(&m, point, error));
    TRY(experiment->offer->is_trace ? run_trace(&m, error) : run_load(&m, &status, error));
    TRY(meter_drain(&m.meter, error));
    if (m.meter.end != RUN_DEADLOCK) {
        measurement_report(&m, status, point);
        return WEFT_OK;
    }
    measurement_report(&m, WEFT_DEADLOCK, point);
    weft_wait *cycle = NULL;
    TRY(run_find_deadlock(m.meter.run, &cycle, &point->result.cycle_length, error));
    point->result.cycle = cycle;
    return WEFT_OK;
}

weft_status measure_point(const struct experiment *experiment, double load, bool listed,
                          struct watcher *watcher, struct load_point *point, weft_error *error)
{
    TRY(measure_run(experiment, load, listed, watcher, point, error));
    point->thorough = experiment->thorough;
    if (!experiment->multicast_demand || load == 0)
        return WEFT_OK;
    struct experiment unicast = *experiment;
    unicast.multicast_demand = NULL;
    unicast.thorough = false;
    point->without_multicast = g_new0(struct load_point, 1);
    point->result.without_multicast = &point->without_multicast->result;
    return measure_run(&unicast, load, false, watcher, point->without_multicast, error);
}
