/* One point: warm up, measure a window, keep the load on until the window's packets have arrived,
 * then drain. A deadlock in one part of a network shows only in the drain, when all else is still.
 */
#include "simulator/measurement/measure.h"
#include "base/context.h"
#include "base/error.h"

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

/** One run at one load. */
typedef struct measurement {
    const struct experiment *experiment;
    double load;
    bool filled; /* the network has had time to fill */
    struct meter meter;
    /* The same messages as the meter's source has. A source that is behind has not yet drawn its
     * backlog, so only this copy can say how much has been created. */
    struct workload *schedule;
    uint64_t scheduled; /* packets drawn from it */
    /* By endpoint; then again, for its multicasts if they have a rate. */
    struct sender_backlog *backlogs;
    size_t backlog_count;
    uint64_t span;       /* the cycles that they cover */
    double resolution;   /* as in the point */
    uint64_t multicasts; /* created so far */
    uint64_t *delivered; /* by endpoint, its flits that arrived in the window */
    uint64_t *channel_flits;
    double *channel_use;
} measurement;

static uint32_t endpoint_count(const struct measurement *m)
{
    return m->experiment->simulator->network->endpoint_limit;
}

static void measurement_clear(measurement *m)
{
    meter_clear(&m->meter);
    g_free(m->schedule);
}

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(measurement, measurement_clear)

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
        .is_reply = packet->is_reply,
    };
    options->deliver(options->data, &delivery);
}

static weft_status start(struct measurement *m, pool *kept, weft_error *error)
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
    m->channel_flits = pool_new(kept, uint64_t, channels);
    m->channel_use = pool_new(kept, double, channels);
    if (experiment->multicast_demand)
        m->meter.injector = multicast_injector_create(experiment->multicast_demand, m->meter.start,
                                                      m->meter.stop, seed, &m->meter.memory);
    if (experiment->exchanges)
        m->meter.exchanges = exchanges_create(experiment->simulator->network, experiment->exchanges,
                                              m->meter.start, m->meter.stop, &m->meter.memory);
    if (!m->schedule || m->meter.memory.failed || kept->failed)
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
                                                 cycle, m->filled);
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
    double clump = experiment->offer->clump * MAX(2 * experiment->offer->burst - 1, 1);
    return (struct backlog_span){m->backlogs, endpoint_count(m), clump, crossings};
}

static enum trend worst_trend(struct measurement *m)
{
    enum trend worst = TREND_STEADY;
    m->resolution = 0;
    for (size_t kind = 0; kind < m->backlog_count / endpoint_count(m); kind++) {
        enum trend trend = backlog_trend(span_of(m, kind), &m->resolution);
        worst = MAX(worst, trend);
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
    TRY(meter_await(&m->meter, &m->meter.injector->created, all->rate > 0 ? count : all->groups,
                    until, error));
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
    TRY(meter_await(meter, &meter->created.latencies, packets,
                    meter->stop + m->experiment->patience, error));
    bool missing = meter->created.latencies.count < packets;
    if (meter->injector && !missing)
        TRY(await_multicasts(m, multicasts, &missing, error));
    if (missing)
        *status = WEFT_SATURATED;
    return WEFT_OK;
}

/* From the counters of a run that has drained or locked to a point's rates and latencies. */

static void report_rates(const struct measurement *m, weft_load_point *result)
{
    const weft_simulator *simulator = m->experiment->simulator;
    double cycles = (double)result->cycles;
    uint64_t flits = 0;
    for (uint32_t e = 0; e < endpoint_count(m); e++)
        flits += m->delivered[e];
    result->total_accepted = (double)flits / cycles;
    result->accepted = result->total_accepted / m->experiment->senders;
    for (uint32_t c = 0; c < simulator->network->channel_count; c++) {
        double period = simulator->outputs[simulator->channel_outputs[c]].timing.period;
        /* The last flit's time on a slow channel may reach past the window's end. */
        m->channel_use[c] = fmin((double)m->channel_flits[c] * period / CYCLE_TICKS / cycles, 1);
    }
    result->channel_flits = m->channel_flits;
    result->channel_use = m->channel_use;
}

static void report_energy(const struct measurement *m, weft_load_point *result)
{
    const weft_simulator *simulator = m->experiment->simulator;
    const struct exchanges *exchanges = m->meter.exchanges;
    const weft_router_spec *spec = &simulator->setup;
    double pj = NAN;
    for (uint32_t c = 0; c < simulator->network->channel_count; c++) {
        double each = weft_simulator_channel_pj_per_bit(simulator, c);
        if (!isnan(each))
            pj = fmax(pj, 0) + each * (double)result->channel_flits[c] * spec->flit_bits;
    }
    double pj_per_cycle = pj / (double)result->cycles;
    uint64_t replied = exchanges ? exchanges->round_trips.count * exchanges->setup->reply_flits : 0;
    double bits_per_cycle =
        (result->total_accepted + (double)replied / (double)result->cycles) * spec->flit_bits;
    result->link_watts = pj_per_cycle * spec->clock_ghz / 1000;
    result->link_pj_per_bit = bits_per_cycle > 0 ? pj_per_cycle / bits_per_cycle : NAN;
}

static void report_worst_sender(const struct measurement *m, weft_load_point *result)
{
    const struct experiment *experiment = m->experiment;
    double greatest = -INFINITY;
    for (uint32_t e = 0; e < endpoint_count(m); e++) {
        double offered = m->load * experiment->offer->shares[e];
        double accepted = (double)m->delivered[e] / (double)result->cycles;
        if (offered == 0 || offered - accepted <= greatest)
            continue;
        greatest = offered - accepted;
        result->worst_sender = weft_endpoint_vertex(experiment->simulator->network, e);
        result->worst_offered = offered;
        result->worst_accepted = accepted;
    }
}

/* A deadlock leaves part of a trace unsent, so this reads the copy. */
static double trace_load(const struct measurement *m)
{
    uint64_t flits = 0, last = 0;
    struct message message;
    for (uint32_t e = 0; e < endpoint_count(m); e++) {
        while (m->experiment->offer->shares[e] > 0 &&
               m->schedule->take(m->schedule, e, NEVER - 1, &message)) {
            flits += message.flits;
            last = MAX(last, message.created);
        }
    }
    return (double)flits / ((double)last + 1) / m->experiment->senders;
}

static bool window_arrived(weft_load_status status)
{
    return status == WEFT_STABLE || status == WEFT_UNDECIDED;
}

static void report_multicasts(const struct multicast_injector *injector, struct load_point *point)
{
    bool has_rate = injector->demand->rate > 0, stable = point->result.status == WEFT_STABLE;
    bool by_finish = has_rate && !window_arrived(point->result.status) && injector->finished.count;
    point->multicast_latency =
        histogram_summarise(by_finish ? &injector->finished : &injector->created);
    if (!stable || !has_rate)
        point->multicast_latency.margin = NAN;
    point->result.multicast_latency = &point->multicast_latency;
    if (has_rate)
        point->result.multicast_accepted =
            (double)injector->finished.count / (double)point->result.cycles;
}

/* Fills in all but a deadlock's cycle. */
static void report_point(const struct measurement *m, weft_load_status status,
                         struct load_point *point)
{
    const struct meter *meter = &m->meter;
    bool is_trace = m->experiment->offer->is_trace;
    bool by_delivery = !window_arrived(status) && meter->delivered.latencies.count;
    const struct sample *sample = by_delivery ? &meter->delivered : &meter->created;
    point->latency = histogram_summarise(&sample->latencies);
    if (status != WEFT_STABLE || is_trace)
        point->latency.margin = NAN;
    uint64_t packets = point->latency.packets;
    uint64_t last = status == WEFT_DEADLOCK ? meter->run->now : meter->last_arrival;
    point->result = (weft_load_point){
        .status = status,
        .offered = is_trace ? trace_load(m) : m->load,
        .resolution = status == WEFT_STABLE && !is_trace ? m->resolution : NAN,
        .judged_cycles = m->span,
        .worst_sender = WEFT_NONE,
        .worst_offered = NAN,
        .worst_accepted = NAN,
        .multicast_accepted = NAN,
        .latency = &point->latency,
        .mean_hops = packets ? (double)sample->hops / (double)packets : NAN,
        .detour_share = packets && m->experiment->simulator->detours
                            ? (double)sample->detours / (double)packets
                            : NAN,
        .cycles = is_trace ? last + 1 : m->experiment->cycles,
    };
    report_rates(m, &point->result);
    report_energy(m, &point->result);
    if (!is_trace)
        report_worst_sender(m, &point->result);
    if (meter->injector)
        report_multicasts(meter->injector, point);
}

static weft_status measure_run(const struct experiment *experiment, double load, bool listed,
                               struct watcher *watcher, struct load_point *point, pool *kept,
                               weft_error *error)
{
    g_auto(measurement) m = {.experiment = experiment, .load = load, .meter.watcher = watcher};
    if (listed && experiment->options->deliver) {
        m.meter.listen = pass_on;
        m.meter.listener = &m;
    }
    weft_load_status status = WEFT_STABLE;
    TRY(start(&m, kept, error));
    if (experiment->offer->is_trace) {
        TRY(meter_advance(&m.meter, NEVER, error));
        read_counters(&m);
    } else {
        TRY(run_load(&m, &status, error));
    }
    TRY(meter_drain(&m.meter, error));
    report_point(&m, m.meter.end == RUN_DEADLOCK ? WEFT_DEADLOCK : status, point);
    if (m.meter.exchanges && !exchanges_report(m.meter.exchanges, kept, &point->result))
        return weft_out_of_memory(error);
    if (m.meter.end != RUN_DEADLOCK)
        return WEFT_OK;
    g_autofree weft_wait *cycle = NULL;
    TRY(run_find_deadlock(m.meter.run, &cycle, &point->result.cycle_length, error));
    if (cycle)
        point->result.cycle = pool_copy(kept, cycle, point->result.cycle_length, sizeof *cycle);
    return kept->failed ? weft_out_of_memory(error) : WEFT_OK;
}

weft_status measure_point(const struct experiment *experiment, double load, bool listed,
                          struct watcher *watcher, struct load_point *point, weft_error *error)
{
    TRY(measure_run(experiment, load, listed, watcher, point, result_pool(point), error));
    point->thorough = experiment->thorough;
    if (!experiment->multicast_demand || load == 0)
        return WEFT_OK;
    struct experiment unicast = *experiment;
    unicast.multicast_demand = NULL;
    unicast.thorough = false;
    struct load_point *without = pool_new(result_pool(point), struct load_point, 1);
    if (!without)
        return weft_out_of_memory(error);
    point->result.without_multicast = &without->result;
    return measure_run(&unicast, load, false, watcher, without, result_pool(point), error);
}
