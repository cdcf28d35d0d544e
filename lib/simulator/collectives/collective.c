/* Timing a collective in hardware and by each software algorithm, under the same entries. */
#include "simulator/collectives/collective.h"

#include "base/context.h"
#include "base/error.h"
#include "base/limits.h"
#include "base/lookup.h"
#include "router/technologies.h"
#include "simulator/traffic/arrival.h"

#include <math.h>
#include <string.h>

enum {
    MOST_FLITS = 1 << 16,
    MOST_EPISODES = 100000,
    /* An algorithm that takes more steps than this in all members together runs only if it is
     * named, unless those are no more than a tree could take. */
    MOST_UNASKED_STEPS = 1 << 22,
    MOST_TREE_STEPS = 64,
    /* A member's own copy of each word of the payload, and one in a message. */
    BYTES_FOR_A_WORD = 16,
    /* A saturated network can all but starve some senders, so there a run ends after so many times
     * its length on an idle one. */
    MOST_SLOWDOWN = 100,
};

/* With these the clock, in ticks, fits in 64 bits. */
#define MOST_COST_CYCLES 1e12
#define MOST_TOTAL_CYCLES 1e14

/** A result, with all that it points to. */
struct collective_timing {
    weft_collective_timing result;
    weft_collective_time hardware, software[SOFTWARE_ALGORITHMS];
    const weft_collective_time *listed[SOFTWARE_ALGORITHMS + 1];
    uint64_t hardware_span, software_spans[SOFTWARE_ALGORITHMS]; /* cycles of the idle runs */
    weft_collective_under_load *loaded;
    weft_collective_time *loaded_times;
    const weft_collective_under_load **loaded_list;
};

void weft_collective_timing_destroy(weft_collective_timing *timing)
{
    struct collective_timing *whole = (struct collective_timing *)timing;
    if (!whole)
        return;
    g_free(whole->loaded);
    g_free(whole->loaded_times);
    g_free(whole->loaded_list);
    g_free(whole);
}

/* The cycle after the last exit, once all members have left. */
static uint64_t span_of(const struct episodes *episodes)
{
    return episodes->list[episodes->repeat - 1].last_exit + 1;
}

uint64_t episodes_enter(struct episodes *episodes, uint32_t rank, uint32_t episode, uint64_t free)
{
    struct random random =
        random_stream(context_seed(episodes->context), (uint64_t)episode << 32 | rank);
    uint64_t entry = episodes->entries[rank] = free + random_below(&random, episodes->skew + 1);
    episodes->list[episode].last_entry = MAX(episodes->list[episode].last_entry, entry);
    return entry + episodes->call;
}

void episodes_leave(struct episodes *episodes, uint32_t rank, uint32_t episode, uint64_t cycle,
                    const uint64_t *result)
{
    struct episode *times = &episodes->list[episode];
    times->first_exit = MIN(times->first_exit, cycle);
    times->last_exit = MAX(times->last_exit, cycle);
    episodes->exits++;
    if (episodes->meter && episodes_are_over(episodes))
        episodes->meter->stop = span_of(episodes);
    if (episodes->plan->operation != BARRIER &&
        memcmp(result, episodes->results + (size_t)episode * episodes->flits,
               episodes->flits * sizeof *result) != 0)
        episodes->wrong_results++;
    struct member_episode part = {episodes->algorithm,     episode, rank,
                                  episodes->entries[rank], cycle,   result};
    if (episodes->listener)
        episodes->listener->listen(episodes->listener, &part);
}

bool episodes_progress(const struct episodes *episodes)
{
    double done = (double)episodes->exits / episodes->members / episodes->repeat;
    if (episodes->background)
        episodes->background->progress = done;
    return context_progress(episodes->context, "timing a collective", done);
}

/* Turns the times into cycles, and gives the result the costs that are in force. */
static weft_status read_costs(struct episodes *episodes,
                              const weft_collective_timing_options *options,
                              weft_collective_timing *timing, weft_error *error)
{
    struct software_costs usual = software_costs_ns(&episodes->simulator->setup);
    double ghz = episodes->simulator->setup.clock_ghz, skew_ns;
    const struct {
        const char *name;
        double given, usual, *ns;
        uint64_t *cycles;
    } costs[] = {
        {"skew", options->skew_ns, options->skew_ns, &skew_ns, &episodes->skew},
        {"cost of a call", options->call_ns, usual.call, &timing->call_ns, &episodes->call},
        {"cost of a write", options->write_ns, usual.write, &timing->write_ns, &episodes->write},
        {"cost of a poll", options->poll_ns, usual.poll, &timing->poll_ns, &episodes->poll},
        {"cost of a send", options->send_ns, usual.send, &timing->send_ns, &episodes->send},
        {"cost of a receive", options->receive_ns, usual.receive, &timing->receive_ns,
         &episodes->receive},
    };
    for (size_t i = 0; i < G_N_ELEMENTS(costs); i++) {
        double ns = costs[i].given == WEFT_DEFAULT_NS ? costs[i].usual : costs[i].given;
        if (!(ns >= 0 && whole_cycles(ns, ghz) <= MOST_COST_CYCLES))
            return weft_fail(error, WEFT_INVALID,
                             "the %s must be from 0 to %g ns at this clock, not %g", costs[i].name,
                             MOST_COST_CYCLES / ghz, ns);
        *costs[i].ns = ns;
        *costs[i].cycles = (uint64_t)whole_cycles(ns, ghz);
    }
    return WEFT_OK;
}

static weft_status read_options(struct episodes *episodes,
                                const weft_collective_timing_options *options,
                                weft_collective_timing *timing, weft_error *error)
{
    if (episodes->plan->network != episodes->simulator->network)
        return weft_fail(error, WEFT_INVALID, "the plan and the simulator have different networks");
    if (options->flits < 1 || options->flits > MOST_FLITS)
        return weft_fail(error, WEFT_INVALID, "a payload has 1 to %d flits", MOST_FLITS);
    if (options->flits > 1 && episodes->plan->operation == BARRIER)
        return weft_fail(error, WEFT_INVALID,
                         "a barrier has no payload" REMEDY "leave out --flits");
    if (options->repeat < 1 || options->repeat > MOST_EPISODES)
        return weft_fail(error, WEFT_INVALID, "an operation runs 1 to %d times", MOST_EPISODES);
    episodes->members = episodes->plan->summary.members;
    episodes->flits = options->flits;
    episodes->repeat = options->repeat;
    TRY(read_costs(episodes, options, timing, error));
    double longest = (double)(episodes->skew + episodes->call + episodes->write + episodes->poll) +
                     2.0 * episodes->members * (double)(episodes->send + episodes->receive);
    if (longest * episodes->repeat > MOST_TOTAL_CYCLES)
        return weft_fail(error, WEFT_LIMIT,
                         "that could take more than %g cycles" REMEDY "lower the costs or --repeat",
                         MOST_TOTAL_CYCLES);
    uint64_t words = ((uint64_t)episodes->members + episodes->repeat) * episodes->flits;
    if (words > limit_value(options->context, LIMIT_TABLE_BYTES) / BYTES_FOR_A_WORD)
        return weft_fail(
            error, WEFT_LIMIT,
            "a payload of %u flits at each of %u members takes %.3g GiB to simulate, which is over "
            "the limit" REMEDY
            "give fewer --flits or --members, or --limit-scale N to raise the limit N times",
            episodes->flits, episodes->members, (double)words * BYTES_FOR_A_WORD / (1 << 30));
    return WEFT_OK;
}

static weft_status prepare(struct episodes *episodes, pool *scratch, weft_error *error)
{
    const weft_collective *plan = episodes->plan;
    uint32_t members = episodes->members, first = 0;
    size_t words = (size_t)episodes->repeat * episodes->flits;
    episodes->vertices = pool_new(scratch, uint32_t, members);
    episodes->ranks = pool_new(scratch, uint32_t, plan->network->vertex_count);
    episodes->results = pool_new(scratch, uint64_t, words);
    episodes->list = pool_new(scratch, struct episode, episodes->repeat);
    episodes->entries = pool_new(scratch, uint64_t, members);
    if (scratch->failed)
        return weft_out_of_memory(error);
    while (plan->operation == BROADCAST && plan->members[first] != plan->summary.source)
        first++;
    memset(episodes->ranks, 0xff, plan->network->vertex_count * sizeof *episodes->ranks);
    for (uint32_t rank = 0; rank < members; rank++)
        episodes->ranks[episodes->vertices[rank] = plan->members[(first + rank) % members]] = rank;
    for (size_t i = 0; i < words; i++) {
        for (uint32_t rank = 0; rank < (plan->operation == ALLREDUCE ? members : 1); rank++)
            episodes->results[i] += contribution(rank, i / episodes->flits, i % episodes->flits);
        if (i % 4096 == 4095 && !episodes_progress(episodes))
            return weft_interrupted(error);
    }
    return WEFT_OK;
}

/* In hardware if `algorithm` is NULL. */
static weft_status measure(struct episodes *episodes, const struct software_algorithm *algorithm,
                           weft_collective_time *time, weft_error *error)
{
    episodes->algorithm = time->algorithm;
    episodes->exits = episodes->wrong_results = 0;
    for (uint32_t e = 0; e < episodes->repeat; e++)
        episodes->list[e] = (struct episode){.first_exit = UINT64_MAX};
    TRY(algorithm ? collective_run_software(episodes, algorithm, &time->messages, error)
                  : collective_run_hardware(episodes, error));
    if (episodes->gave_up) {
        *time = (weft_collective_time){time->algorithm, "the traffic starved it", NAN};
        return WEFT_OK;
    }
    uint64_t total = 0;
    bool early = false;
    for (uint32_t e = 0; e < episodes->repeat; e++) {
        const struct episode *times = &episodes->list[e];
        early |= episodes->plan->operation != BROADCAST && times->first_exit < times->last_entry;
        total += times->last_exit - times->last_entry;
        time->most_cycles = MAX(time->most_cycles, times->last_exit - times->last_entry);
    }
    if (early || episodes->wrong_results || !episodes_are_over(episodes))
        return weft_fail(error, WEFT_SYSTEM, "a fault in Weft: under %s a member %s",
                         time->algorithm,
                         early                     ? "left before the last had entered"
                         : episodes->wrong_results ? "got a wrong result"
                                                   : "never left");
    time->cycles = (double)total / episodes->repeat;
    time->messages /= MAX(episodes->repeat, 1);
    return WEFT_OK;
}

static bool applies(const struct software_algorithm *algorithm, const weft_collective *plan)
{
    return algorithm->operations >> plan->operation & 1;
}

static weft_status find_algorithm(const weft_collective *plan, const char *name,
                                  const struct software_algorithm **named, weft_error *error)
{
    size_t index;
    TRY(info_find(weft_collective_algorithm_info, "algorithm", name, &index, error));
    *named = &software_algorithms[index];
    if (!applies(*named, plan))
        return weft_fail(error, WEFT_INVALID,
                         "%s does not perform %s" REMEDY "leave out --software",
                         (*named)->info.name, plan->summary.operation);
    return WEFT_OK;
}

static weft_status measure_software(struct episodes *episodes,
                                    const struct software_algorithm *named,
                                    struct collective_timing *timing, weft_error *error)
{
    const weft_collective_time **list = timing->listed;
    for (size_t i = 0; i < SOFTWARE_ALGORITHMS; i++) {
        const struct software_algorithm *algorithm = &software_algorithms[i];
        weft_collective_time *time = &timing->software[i];
        if (named ? algorithm != named : !applies(algorithm, episodes->plan))
            continue;
        *time = (weft_collective_time){algorithm->info.name, .cycles = NAN};
        *list++ = time;
        uint64_t steps = algorithm->pattern->steps(episodes_size(episodes));
        if (!named && steps > MOST_TREE_STEPS &&
            (double)steps * episodes->members * episodes->repeat > MOST_UNASKED_STEPS) {
            time->left_out = "its steps grow as the square of the members; --software runs it";
            continue;
        }
        TRY(measure(episodes, algorithm, time, error));
        timing->software_spans[i] = span_of(episodes);
        if (!timing->result.software || time->cycles < timing->result.software->cycles)
            timing->result.software = time;
    }
    return WEFT_OK;
}

/* Appends to the result's `under_load`. `idle` is one of its times on an idle network. */
static weft_status measure_under_load(struct episodes *episodes, const weft_collective_time *idle,
                                      struct collective_timing *timing, size_t *count,
                                      weft_error *error)
{
    weft_collective_time *time = &timing->loaded_times[*count];
    weft_collective_under_load *result = &timing->loaded[*count];
    *time = (weft_collective_time){idle->algorithm};
    *result = (weft_collective_under_load){time, idle};
    timing->loaded_list[(*count)++] = result;
    bool in_hardware = idle == &timing->hardware;
    size_t index = in_hardware ? 0 : (size_t)(idle - timing->software);
    uint64_t span = in_hardware ? timing->hardware_span : timing->software_spans[index];
    episodes->patience =
        episodes->background->point->status == WEFT_STABLE ? 0 : MOST_SLOWDOWN * span;
    TRY(measure(episodes, in_hardware ? NULL : &software_algorithms[index], time, error));
    return background_compare(episodes->background, result, error);
}

/* The fastest on an idle network that has not been tried, or NULL. */
static const weft_collective_time *next_algorithm(const struct collective_timing *timing,
                                                  unsigned *tried)
{
    const weft_collective_time *next = NULL;
    for (const weft_collective_time *const *time = timing->listed; *time; time++) {
        if (!(*time)->left_out && !(*tried >> (*time - timing->software) & 1) &&
            (!next || (*time)->cycles < next->cycles))
            next = *time;
    }
    *tried |= next ? 1U << (next - timing->software) : 0;
    return next;
}

/* An algorithm that is slower on an idle network than another is under load is not tried. That
 * spares the longest runs, in each cycle of which all the traffic would have to be simulated. */
static weft_status measure_background(struct episodes *episodes,
                                      const weft_simulation_options *options,
                                      struct collective_timing *timing, weft_error *error)
{
    g_auto(background_traffic) traffic = {0};
    TRY(background_open(episodes->simulator, options, episodes->context, &traffic, error));
    size_t most = traffic.alone->point_count * (1 + SOFTWARE_ALGORITHMS), count = 0;
    timing->loaded = g_new(weft_collective_under_load, most);
    timing->loaded_times = g_new(weft_collective_time, most);
    timing->loaded_list = g_new0(const weft_collective_under_load *, most + 1);
    timing->result.under_load = timing->loaded_list;
    timing->result.warmup = traffic.alone->warmup;
    struct episodes loaded = *episodes;
    loaded.background = &traffic;
    for (size_t i = 0; i < traffic.alone->point_count; i++) {
        traffic.point = traffic.alone->points[i];
        TRY(measure_under_load(&loaded, &timing->hardware, timing, &count, error));
        unsigned tried = 0;
        const weft_collective_time *idle;
        for (double best = INFINITY;
             (idle = next_algorithm(timing, &tried)) && idle->cycles < best;) {
            TRY(measure_under_load(&loaded, idle, timing, &count, error));
            best = loaded.gave_up ? 0 : fmin(best, timing->loaded_times[count - 1].cycles);
        }
    }
    return WEFT_OK;
}

weft_status collective_simulate(const weft_collective *plan, const weft_simulator *simulator,
                                const weft_collective_timing_options *options,
                                struct episode_listener *listener, weft_collective_timing **timing,
                                weft_error *error)
{
    if (simulator->table->protocol)
        return weft_fail(error, WEFT_UNSUPPORTED,
                         "a collective cannot run beside requests and replies");
    weft_collective_timing_options merged =
        options ? *options : (weft_collective_timing_options)WEFT_COLLECTIVE_TIMING_OPTIONS_INIT;
    const struct software_algorithm *named = NULL;
    if (merged.algorithm)
        TRY(find_algorithm(plan, merged.algorithm, &named, error));
    g_auto(pool) scratch = {0};
    struct episodes episodes = {plan, simulator, merged.context, listener};
    struct collective_timing *made = g_new0(struct collective_timing, 1);
    g_autoptr(weft_collective_timing) result = &made->result;
    made->result = (weft_collective_timing){&made->hardware, .algorithms = made->listed};
    made->hardware.algorithm = "hardware";
    TRY(read_options(&episodes, &merged, &made->result, error));
    TRY(require_all_arrive(simulator, plan->members, episodes.members, episodes.members, error));
    TRY(prepare(&episodes, &scratch, error));
    TRY(measure(&episodes, NULL, &made->hardware, error));
    made->hardware_span = span_of(&episodes);
    TRY(measure_software(&episodes, named, made, error));
    if (merged.background)
        TRY(measure_background(&episodes, merged.background, made, error));
    *timing = g_steal_pointer(&result);
    return WEFT_OK;
}

weft_status weft_collective_simulate(const weft_collective *plan, const weft_simulator *simulator,
                                     const weft_collective_timing_options *options,
                                     weft_collective_timing **timing, weft_error *error)
{
    return collective_simulate(plan, simulator, options, NULL, timing, error);
}
