/* Planning a simulation: its traffic, its bound, its length and its loads. */
#include "base/context.h"
#include "base/error.h"
#include "simulator/engine/host_ports.h"
#include "simulator/measurement/knee.h"
#include "simulator/measurement/measure.h"
#include "simulator/traffic/requests.h"

#include <math.h>

enum {
    DEFAULT_WARMUP = 5000,
    DEFAULT_WINDOW = 15000,
    /* A default warm-up has room for so many crossings of the network, and a default window for so
     * many packets on the slowest channel. */
    WARMUP_CROSSINGS = 5,
    WINDOW_PACKETS = 200,
    KNEE_ROUNDS = 4,
};

#define KNEE_TOLERANCE 0.02
#define MOST_CYCLES 1000000000000U

struct simulation {
    weft_simulation result;
    weft_saturation saturation;
    point_list points;
};

void weft_simulation_destroy(weft_simulation *simulation)
{
    struct simulation *whole = (struct simulation *)simulation;
    if (!whole)
        return;
    for (size_t i = 0; i < whole->points.count; i++)
        result_destroy(whole->points.items[i]);
    g_free(whole->points.items);
    g_free(whole);
}

/* A slow channel's period is rounded up to whole ticks, so its rate may read a little low. */
static weft_status check_loads(const weft_simulation_options *options, double most,
                               weft_error *error)
{
    for (size_t i = 0; i < options->load_count; i++) {
        double load = options->loads[i];
        if ((options->multicast && load == 0) ||
            (load > 0 && load <= most * (most > 1 ? 1 + 1e-4 : 1)))
            continue;
        return weft_fail(error, WEFT_INVALID,
                         "a load is above 0 and at most %.5g flit%s a cycle, which is all that a "
                         "sender's ports carry here, not %g",
                         most, most > 1 ? "s" : "", load);
    }
    return WEFT_OK;
}

static weft_status check_options(const weft_simulation_options *options, weft_error *error)
{
    if (options->cycles == 0)
        return weft_fail(error, WEFT_INVALID, "the measured window needs at least one cycle");
    if ((options->warmup != WEFT_DEFAULT_CYCLES && options->warmup > MOST_CYCLES) ||
        (options->cycles != WEFT_DEFAULT_CYCLES && options->cycles > MOST_CYCLES))
        return weft_fail(error, WEFT_LIMIT, "a warm-up or a window has at most 10^12 cycles");
    return WEFT_OK;
}

/* In cycles. */
struct time_scales {
    double crossing; /* twice the mean route, the longest link, and a packet's own length */
    double packet;   /* on the slowest channel */
};

static struct time_scales estimate_pace(const weft_simulator *simulator, uint32_t flits)
{
    const weft_verdict *verdict = weft_table_verdict(simulator->table);
    double flight = 0, longest = 1, slowest = 1, stalls = 0;
    for (uint32_t c = 0; c < simulator->network->channel_count; c++) {
        if (verdict->loads[c] == 0)
            continue;
        struct link_timing timing = simulator->outputs[simulator->channel_outputs[c]].timing;
        double period = (double)timing.period / CYCLE_TICKS;
        flight += verdict->loads[c] / (double)(verdict->pairs - verdict->unreachable) *
                  (timing.delay + period - 1);
        longest = MAX(longest, timing.delay);
        slowest = MAX(slowest, period);
        uint32_t refills = (flits - 1) / timing.buffer;
        stalls = MAX(stalls, 2.0 * refills * timing.delay);
    }
    double route = flight + (fmax(verdict->mean_hops, 0) + 1) * simulator->setup.router_cycles;
    double packet = flits * slowest;
    return (struct time_scales){2 * route + longest + MAX(packet, stalls), packet};
}

static void choose_lengths(struct experiment *experiment, weft_simulation *result)
{
    const weft_simulation_options *options = experiment->options;
    struct time_scales pace = estimate_pace(experiment->simulator, experiment->offer->longest);
    if (experiment->multicast_demand && experiment->multicast_demand->rate > 0)
        pace.crossing = multicast_demand_cycles(experiment->multicast_demand, pace.crossing);
    if (experiment->exchanges) {
        struct time_scales back =
            estimate_pace(experiment->simulator, experiment->exchanges->reply_flits);
        pace.crossing += (double)experiment->exchanges->service + back.crossing;
        pace.packet = MAX(pace.packet, back.packet);
    }
    double needed = MAX(WARMUP_CROSSINGS * pace.crossing / DEFAULT_WARMUP,
                        WINDOW_PACKETS * pace.packet / DEFAULT_WINDOW);
    uint64_t scale = (uint64_t)ceil(needed);
    bool own_warmup = options->warmup != WEFT_DEFAULT_CYCLES;
    bool own_window = options->cycles != WEFT_DEFAULT_CYCLES;
    experiment->crossing = (uint64_t)ceil(pace.crossing);
    experiment->warmup = own_warmup ? options->warmup : scale * DEFAULT_WARMUP;
    experiment->cycles = own_window ? options->cycles : scale * DEFAULT_WINDOW;
    experiment->patience = MAX(experiment->cycles, scale * DEFAULT_WINDOW);
    if (experiment->offer->is_trace)
        return;
    result->warmup = experiment->warmup;
    result->cycles = experiment->cycles;
    result->lengthened = scale > 1 && !(own_warmup && own_window);
    if (experiment->warmup < experiment->crossing)
        context_warn(options->context,
                     "the warm-up ends before the network has filled, which takes about %.0f "
                     "cycles, so the accepted load will read low",
                     pace.crossing);
}

static weft_status run_listed(const struct experiment *experiment, const double *loads,
                              size_t count, struct simulation *simulation, weft_error *error)
{
    struct stage stage = {"Simulating", 0, count, .listed = true};
    return measure_loads(experiment, loads, count, stage, &simulation->points, error);
}

static weft_status run_trace(const struct experiment *experiment, struct simulation *simulation,
                             weft_error *error)
{
    const weft_simulation_options *options = experiment->options;
    if (options->find_saturation)
        return weft_fail(error, WEFT_UNSUPPORTED,
                         "a trace has its own times, so there is no load to search over" REMEDY
                         "leave out --saturation, or give a matrix");
    if (options->load_count || options->warmup != WEFT_DEFAULT_CYCLES ||
        options->cycles != WEFT_DEFAULT_CYCLES)
        context_warn(options->context, "a trace runs once, from its start to its end, so --load, "
                                       "--warmup and --cycles do not apply");
    return run_listed(experiment, &(double){1}, 1, simulation, error);
}

static weft_status run_loads(struct experiment *experiment, struct simulation *simulation,
                             weft_error *error)
{
    const weft_simulation_options *options = experiment->options;
    weft_simulation *result = &simulation->result;
    const struct output_port *full =
        &experiment->simulator->outputs[experiment->offer->bound_output];
    result->bound = experiment->offer->bound;
    result->bound_is_estimate = weft_table_verdict(experiment->simulator->table)->adaptive;
    result->bound_channel = full->channel;
    result->bound_vertex = full->vertex;
    experiment->ceiling =
        fmin(result->bound_is_estimate ? INFINITY : result->bound, result->full_load);
    if (options->load_count)
        TRY(run_listed(experiment, options->loads, options->load_count, simulation, error));
    if (options->find_saturation) {
        result->saturation = &simulation->saturation;
        return find_saturation(experiment, &simulation->points, &simulation->saturation, error);
    }
    if (options->load_count)
        return WEFT_OK;
    double loads[] = {0, 0.1, 0.3, 0.5, 0.7, 0.9};
    for (size_t i = 1; i < G_N_ELEMENTS(loads); i++)
        loads[i] = round_load(loads[i] * MIN(result->bound, result->full_load), 2);
    if (experiment->multicast_demand)
        return run_listed(experiment, loads, 3, simulation, error);
    return run_listed(experiment, loads + 1, G_N_ELEMENTS(loads) - 1, simulation, error);
}

static weft_status run_experiment(struct experiment *experiment, struct simulation *simulation,
                                  weft_error *error)
{
    weft_simulation *result = &simulation->result;
    for (uint32_t e = 0; e < experiment->simulator->network->endpoint_limit; e++)
        experiment->senders += experiment->offer->shares[e];
    if (experiment->senders == 0)
        return weft_fail(error, WEFT_UNSUPPORTED, "no endpoint sends anything under this traffic");
    *result = (weft_simulation){
        .is_trace = experiment->offer->is_trace,
        .senders = experiment->senders,
        .full_load = experiment->offer->full_load,
        .least_flits = experiment->offer->shortest,
        .most_flits = experiment->offer->longest,
        .ports_spread = host_ports_spread(experiment->simulator->table),
        .burst = experiment->offer->burst,
        .bound = NAN,
        .bound_channel = WEFT_NONE,
        .bound_vertex = WEFT_NONE,
    };
    if (experiment->multicast_demand) {
        result->startup = experiment->multicast_demand->startup;
        result->receive = experiment->multicast_demand->receive;
        result->header_flits =
            experiment->multicast_demand->longest - experiment->simulator->setup.packet_flits;
    }
    if (experiment->exchanges)
        result->exchanges = *experiment->exchanges;
    choose_lengths(experiment, result);
    TRY(result->is_trace ? run_trace(experiment, simulation, error)
                         : run_loads(experiment, simulation, error));
    result->point_count = simulation->points.count;
    result->points = (const weft_load_point *const *)simulation->points.items;
    return WEFT_OK;
}

static weft_status add_multicasts(struct experiment *experiment, multicast_demand *all,
                                  pool *scratch, weft_error *error)
{
    const weft_simulation_options *options = experiment->options;
    if (experiment->offer->is_trace)
        return weft_fail(error, WEFT_UNSUPPORTED,
                         "multicasts run over a steady load, and a trace has none" REMEDY
                         "give a pattern or a matrix");
    if (options->find_saturation && options->multicast_rate == 0)
        return weft_fail(error, WEFT_UNSUPPORTED,
                         "a search for saturation needs multicasts to keep coming" REMEDY
                         "give --multicast-rate");
    experiment->multicast_demand = all;
    return multicast_demand_build(all, experiment->simulator, options, scratch, error);
}

static bool sends_unicast(const weft_simulation_options *options)
{
    for (size_t i = 0; i < options->load_count; i++) {
        if (options->loads[i] > 0)
            return true;
    }
    return !options->load_count || options->find_saturation;
}

weft_status weft_simulate(const weft_simulator *simulator, const weft_simulation_options *options,
                          weft_simulation **simulation, weft_error *error)
{
    weft_simulation_options merged =
        options ? *options : (weft_simulation_options)WEFT_SIMULATION_OPTIONS_INIT;
    TRY(check_options(&merged, error));
    g_autoptr(traffic_offer) offer = NULL;
    weft_exchange_setup exchanges = merged.exchanges;
    bool has_replies = simulator->table->protocol;
    if (!has_replies && (exchanges.reply_flits || exchanges.outstanding || exchanges.service ||
                         exchanges.responder_queue))
        return weft_fail(error, WEFT_INVALID, "replies need a table with a protocol");
    TRY(has_replies ? offer_requests(simulator, &merged, &offer, &exchanges, error)
                    : offer_create(simulator, &merged, &offer, error));
    TRY(check_loads(&merged, offer->full_load, error));
    if (!has_replies && sends_unicast(&merged))
        TRY(offer_check_arrival(offer, error));
    if (!has_replies && !offer->is_trace)
        TRY(offer_find_bound(offer, merged.context, error));
    struct experiment experiment = {simulator, &merged, offer,
                                    .exchanges = has_replies ? &exchanges : NULL};
    g_auto(pool) scratch = {0};
    multicast_demand all;
    if (merged.multicast)
        TRY(add_multicasts(&experiment, &all, &scratch, error));
    g_autoptr(weft_simulation) result = (weft_simulation *)g_new0(struct simulation, 1);
    TRY(run_experiment(&experiment, (struct simulation *)result, error));
    *simulation = g_steal_pointer(&result);
    return WEFT_OK;
}

/* False once the knee is known closely enough, or nothing can saturate the network. */
static bool loads_near_knee(const weft_simulation *simulation, double loads[2])
{
    size_t stable = 0;
    while (stable < simulation->point_count && simulation->points[stable]->status == WEFT_STABLE)
        stable++;
    bool all_stable = stable == simulation->point_count;
    double low = stable ? simulation->points[stable - 1]->offered : 0;
    double high =
        all_stable ? fmin(simulation->full_load, 1.5 * low) : simulation->points[stable]->offered;
    loads[0] = round_load(low + (high - low) / (all_stable ? 2 : 3), 3);
    loads[1] = fmin(round_load(all_stable ? high : low + 2 * (high - low) / 3, 3), high);
    return high - low > KNEE_TOLERANCE * high && low < loads[0] && loads[0] < loads[1];
}

weft_status simulation_approach_knee(const weft_simulator *simulator,
                                     const weft_simulation_options *options,
                                     weft_simulation *simulation, weft_error *error)
{
    point_list *points = &((struct simulation *)simulation)->points;
    double loads[2];
    weft_context quiet = context_aside(options->context);
    weft_simulation_options further = *options;
    further.context = &quiet;
    further.loads = loads;
    further.load_count = G_N_ELEMENTS(loads);
    for (int round = 0; round < KNEE_ROUNDS && loads_near_knee(simulation, loads); round++) {
        g_autoptr(weft_simulation) more = NULL;
        TRY(weft_simulate(simulator, &further, &more, error));
        for (point_list *made = &((struct simulation *)more)->points; made->count; made->count--) {
            if (!vector_push(points, made->items[made->count - 1]))
                return weft_out_of_memory(error);
        }
        qsort(points->items, points->count, sizeof(weft_load_point *), compare_offered);
        simulation->point_count = points->count;
        simulation->points = (const weft_load_point *const *)points->items;
    }
    return WEFT_OK;
}
