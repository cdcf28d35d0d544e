/* Runs on threads. They are few and long, so unlike parallel_run() this reports from within them,
 * and a thread that has none left helps with the others', and goes on reporting. */
#include "base/context.h"
#include "base/error.h"
#include "simulator/engine/crew.h"
#include "simulator/engine/regions.h"
#include "simulator/measurement/measure.h"

#include <omp.h>

enum {
    REPORT_MICROSECONDS = 10000
};

struct load_team {
    const struct experiment *experiment;
    struct stage stage;
    const double *loads;
    weft_load_point **points;
    size_t count;
    bool backwards;
    bool in_order; /* one run at a time, on the caller's thread */
    struct crew crew;

    /* These are read and written atomically. */
    size_t started, finished;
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

static void run_loads(struct load_team *team)
{
    for (;;) {
        size_t turn = __atomic_fetch_add(&team->started, 1, __ATOMIC_SEQ_CST);
        if (turn >= team->count)
            return;
        size_t i = team->backwards ? team->count - 1 - turn : turn;
        struct load_worker worker = {{watch, omp_get_num_threads() > 1 ? &team->crew : NULL}, team};
        weft_error error;
        if (carry_on(team) &&
            measure_point(team->experiment, team->loads[i], team->stage.listed, &worker.watcher,
                          (struct load_point *)team->points[i], &error) != WEFT_OK &&
            is_first_to_stop(team))
            team->failure = error;
        if (__atomic_add_fetch(&team->finished, 1, __ATOMIC_SEQ_CST) == team->count)
            crew_dismiss(&team->crew);
    }
}

static void work(struct load_team *team)
{
    if (!team->in_order || omp_get_thread_num() == 0)
        run_loads(team);
    while (team->count && crew_help(&team->crew, REPORT_MICROSECONDS))
        carry_on(team);
}

weft_status measure_loads(const struct experiment *experiment, const double *loads, size_t count,
                          struct stage stage, point_list *points, weft_error *error)
{
    if (!vector_reserve(points, count))
        return weft_out_of_memory(error);
    struct load_team team = {experiment, stage, loads, points->items + points->count, count};
    for (size_t i = 0; i < count; i++)
        points->items[points->count++] = &result_new(struct load_point)->result;
    team.in_order = stage.listed && experiment->options->deliver;
    size_t useful = (team.in_order ? 1 : count) * regions_wanted(experiment->simulator);
    int threads = (int)CLAMP(useful, 1, (size_t)context_threads(experiment->options->context));
    /* Loads usually rise, and the highest take longest. */
    team.backwards = threads > 1 && !team.in_order;
    crew_init(&team.crew);
#pragma omp parallel num_threads(threads)
    {
        JOIN_TEAM;
        work(&team);
    }
    crew_clear(&team.crew);
    return team.stopped ? error_pass_on(error, &team.failure) : WEFT_OK;
}
