/* Distances and bisection of copies of a network in which random links have failed. */
#include "analysis/resilience/resilience.h"
#include "base/context.h"
#include "base/error.h"
#include "network/faults.h"

#include <math.h>
#include <weft/bisection.h>
#include <weft/distances.h>

struct fault_trials {
    const weft_network *network;
    const weft_context *context;
    double done; /* the share of all trials */
    weft_failure_level *levels;
    size_t level_count;
};

/* An endpoint that is cut off must count against the network, not leave the count. */
static weft_status damage(const weft_network *network, const char *failures,
                          const weft_context *context, weft_network **damaged, weft_error *error)
{
    weft_fault_options faults = WEFT_FAULT_OPTIONS_INIT;
    faults.context = context;
    faults.random_links = failures;
    return network_fail_keeping_endpoints(network, &faults, damaged, error);
}

weft_status check_failure_levels(const weft_network *network, const char *const *failures,
                                 const weft_context *context, weft_error *error)
{
    for (; failures && *failures; failures++) {
        g_autoptr(weft_network) damaged = NULL;
        TRY(damage(network, *failures, context, &damaged, error));
    }
    return WEFT_OK;
}

static bool report_progress(void *data, G_GNUC_UNUSED const char *stage,
                            G_GNUC_UNUSED double fraction)
{
    const struct fault_trials *series = data;
    return context_progress(series->context, "failure trials", series->done);
}

static uint32_t count_router_links(const weft_network *network)
{
    uint32_t halves = 0;
    for (uint32_t c = 0; c < network->channel_count; c++)
        halves += joins_routers(network, c) ? 1 + network->channels[c].one_way : 0;
    return halves / 2;
}

/* Until finish_level(), the level's means hold sums, and their errors sums of squares. */
static void add_trial(weft_failure_level *level, const weft_distances *distances,
                      const weft_bisection *bisection)
{
    level->trials++;
    double share = 1 - (double)distances->unreachable / (double)distances->pairs;
    level->reachable_share += share;
    level->reachable_share_error += share * share;
    level->bisection_lower_error += bisection->lower_gbps * bisection->lower_gbps;
    level->bisection_upper_error += bisection->upper_gbps * bisection->upper_gbps;
    level->bisection_lower_gbps += bisection->lower_gbps;
    level->bisection_upper_gbps += bisection->upper_gbps;
    if (distances->unreachable)
        return;
    level->connected_trials++;
    level->mean_diameter += distances->diameter;
    level->mean_diameter_error += (double)distances->diameter * distances->diameter;
    level->mean_distance += distances->mean;
    level->worst_diameter = MAX(level->worst_diameter, distances->diameter);
}

/* From a sum and a sum of squares to a mean and its standard error. */
static void finish_mean(double *mean, double *error, double count)
{
    *mean /= count;
    *error = count > 1 ? sqrt(fmax(*error / count - *mean * *mean, 0) / (count - 1)) : NAN;
}

static void finish_level(weft_failure_level *level)
{
    double connected = level->connected_trials ? (double)level->connected_trials : NAN;
    finish_mean(&level->reachable_share, &level->reachable_share_error, level->trials);
    finish_mean(&level->bisection_lower_gbps, &level->bisection_lower_error, level->trials);
    finish_mean(&level->bisection_upper_gbps, &level->bisection_upper_error, level->trials);
    finish_mean(&level->mean_diameter, &level->mean_diameter_error, connected);
    level->mean_distance /= connected;
}

static weft_status run_trial(struct fault_trials *series, weft_failure_level *level,
                             weft_error *error)
{
    weft_context context = WEFT_CONTEXT_INIT;
    if (series->context)
        context = *series->context;
    context.seed += level->trials;
    context.time_limit = 0;
    context.progress = report_progress;
    context.warn = NULL;
    context.data = series;
    g_autoptr(weft_network) damaged = NULL;
    TRY(damage(series->network, level->failures, &context, &damaged, error));
    level->failed_links = count_router_links(series->network) - count_router_links(damaged);

    weft_distance_options measuring = WEFT_DISTANCE_OPTIONS_INIT;
    measuring.context = &context;
    g_autoptr(weft_distances) distances = NULL;
    TRY(weft_measure_distances(damaged, &measuring, &distances, error));
    weft_bisection_options cutting = WEFT_BISECTION_OPTIONS_INIT;
    cutting.context = &context;
    cutting.effort = 0;
    g_autoptr(weft_bisection) bisection = NULL;
    TRY(weft_bisect(damaged, &cutting, &bisection, error));
    if (bisection->interrupted)
        return weft_interrupted(error);
    add_trial(level, distances, bisection);
    return WEFT_OK;
}

/** Steps of a search, roughly: passes over the whole network, and a search from each router. */
static double trial_work(const weft_network *network)
{
    const weft_counts *counts = &network->counts;
    return 300.0 * (counts->vertices + counts->channels) +
           (double)counts->routers * (counts->routers + counts->router_channels);
}

/* A round is one trial at each level, so that however the work ends the levels are comparable. */
static weft_status run_rounds(struct fault_trials *series, uint32_t asked, struct effort *effort,
                              weft_error *error)
{
    double round_work = trial_work(series->network) * (double)series->level_count;
    double rounds = asked ? asked : WEFT_DEFAULT_TRIALS;
    if (!asked && !effort_is_timed(effort))
        rounds = MIN(rounds, floor(effort->budget / round_work));
    for (uint32_t round = 0; round < rounds && !effort->interrupted; round++) {
        if (!asked && effort_is_timed(effort) && !effort_spend(effort, 0))
            break;
        for (size_t l = 0; l < series->level_count; l++) {
            series->done = (round + (double)l / (double)series->level_count) / rounds;
            TRY(run_trial(series, &series->levels[l], error));
        }
    }
    return WEFT_OK;
}

weft_status run_failure_trials(const weft_network *network, const weft_resilience_options *options,
                               struct effort *effort, weft_resilience *result, weft_error *error)
{
    pool *memory = result_pool(result);
    static const char *const usual[] = {"1%", "5%", "10%", "20%", NULL};
    const char *const *failures = options->failures ? options->failures : usual;
    result->router_links = count_router_links(network);
    size_t count = result->router_links ? g_strv_length((char **)failures) : 0;
    struct fault_trials series = {network, options->context, 0,
                                  pool_new(memory, weft_failure_level, count), count};
    const weft_failure_level **levels = pool_new(memory, const weft_failure_level *, count);
    for (size_t l = 0; l < count && !memory->failed; l++)
        series.levels[l].failures = pool_string(memory, failures[l]);
    if (memory->failed)
        return weft_out_of_memory(error);
    weft_status status = count ? run_rounds(&series, options->trials, effort, error) : WEFT_OK;
    effort->interrupted |= status == WEFT_INTERRUPTED;
    result->levels = levels;
    for (size_t l = 0; l < count && series.levels[l].trials; l++) {
        finish_level(&series.levels[l]);
        levels[result->level_count++] = &series.levels[l];
    }
    return status == WEFT_INTERRUPTED ? WEFT_OK : status;
}
