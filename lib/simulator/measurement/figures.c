/* From the counters of a finished run to a point's rates and latencies. */
#include "simulator/measurement/measurement.h"

#include <math.h>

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

static void report_energy(const weft_simulator *simulator, weft_load_point *result)
{
    const weft_router_spec *spec = &simulator->setup;
    double pj = NAN;
    for (uint32_t c = 0; c < simulator->network->channel_count; c++) {
        double each = weft_simulator_channel_pj_per_bit(simulator, c);
        if (!isnan(each))
            pj = fmax(pj, 0) + each * (double)result->channel_flits[c] * spec->flit_bits;
    }
    double pj_per_cycle = pj / (double)result->cycles;
    double bits_per_cycle = result->total_accepted * spec->flit_bits;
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

void measurement_report(const struct measurement *m, weft_load_status status,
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
        .cycles = is_trace ? last + 1 : m->experiment->cycles,
    };
    report_rates(m, &point->result);
    report_energy(m->experiment->simulator, &point->result);
    if (!is_trace)
        report_worst_sender(m, &point->result);
    if (meter->injector)
        report_multicasts(meter->injector, point);
}
