/* Runs on threads. They are few and long, so unlike parallel_run() this reports from within them,
 * and the caller's thread goes on reporting when it has none left. */
#include "base/context.h"
#include "base/error.h"
#include "simulator/measurement/measure.h"

#include <omp.h>

enum {
    IDLE_MICROSECONDS = 1000
};

struct load_team {
    const struct experiment *experiment;
    struct stage stage;
    const double *loads;
    weft_load_point **points;
    size_t count;
    bool backwards;

    /* These are read and written atomically. */
    size_t started, working;
    uint64_t cycles_done;
    bool stopped;

    weft_error failure; /* of whoever set `stopped` */
};

struct load_worker {
    struct watcher watcher;
    struct load_team *team;
    uint64_t cycles_told;
};

static bool is_first_to_stop(struct load_team *team)
{
    return !__atomic_exchange_n(&team->stopped, true, __ATOMIC_RELAXED);
}

static bool carry_on(struct load_team *team)
{
    const struct experiment *experiment = team->experiment;
    double runs = (double)__atomic_load_n(&team->cycles_done, __ATOMIC_RELAXED) /
                  (double)(experiment->warmup + experiment->cycles);
    double fraction = ((double)team->stage.done + runs) / (double)team->stage.expected;
    if (!context_progress(experiment->options->context, team->stage.name, MIN(fraction, 1)) &&
        is_first_to_stop(team))
        (void)weft_interrupted(&team->failure);
    return !__atomic_load_n(&team->stopped, __ATOMIC_RELAXED);
}

static bool watch(struct watcher *watcher, uint64_t cycle)
{
    struct load_worker *worker = (struct load_worker *)watcher;
    struct load_team *team = worker->team;
    cycle = CLAMP(cycle, worker->cycles_told, team->experiment->warmup + team->experiment->cycles);
    __atomic_fetch_add(&team->cycles_done, cycle - worker->cycles_told, __ATOMIC_RELAXED);
    worker->cycles_told = cycle;
    return carry_on(team);
}

static void work(struct load_team *team)
{
    __atomic_fetch_add(&team->working, 1, __ATOMIC_SEQ_CST);
    while (carry_on(team)) {
        size_t turn = __atomic_fetch_add(&team->started, 1, __ATOMIC_SEQ_CST);
        if (turn >= team->count)
            break;
        size_t i = team->backwards ? team->count - 1 - turn : turn;
        struct load_worker worker = {{watch}, team, 0};
        weft_error error;
        if (measure_point(team->experiment, team->loads[i], team->stage.listed, &worker.watcher,
                          (struct load_point *)team->points[i], &error) != WEFT_OK &&
            is_first_to_stop(team))
            team->failure = error;
    }
    __atomic_fetch_sub(&team->working, 1, __ATOMIC_SEQ_CST);
    while (omp_get_thread_num() == 0 && __atomic_load_n(&team->working, __ATOMIC_SEQ_CST) &&
           carry_on(team))
        g_usleep(IDLE_MICROSECONDS);
}

weft_status measure_loads(const struct experiment *experiment, const double *loads, size_t count,
                          struct stage stage, point_list *points, weft_error *error)
{
    if (!vector_reserve(points, count))
        return weft_out_of_memory(error);
    struct load_team team = {experiment, stage, loads, points->items + points->count, count};
    for (size_t i = 0; i < count; i++)
        points->items[points->count++] = &result_new(struct load_point)->result;
    bool in_order = stage.listed && experiment->options->deliver;
    int threads =
        in_order ? 1 : (int)MIN(count, (size_t)context_threads(experiment->options->context));
    /* Loads usually rise, and the highest take longest. */
    team.backwards = threads > 1;
#pragma omp parallel num_threads(threads)
    {
        JOIN_TEAM;
        work(&team);
    }
    return team.stopped ? error_pass_on(error, &team.failure) : WEFT_OK;
}
