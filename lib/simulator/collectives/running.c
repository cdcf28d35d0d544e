/* Taking a run through all the episodes, on an idle network or beside background traffic. */
#include "base/context.h"
#include "base/error.h"
#include "simulator/collectives/collective.h"

enum {
    /* Progress is reported after about so many link-cycles. */
    SLICE_WORK = 1 << 20
};

weft_status episodes_start(struct episodes *episodes, struct workload *workload,
                           episode_run *running, weft_error *error)
{
    const weft_simulator *simulator = episodes->simulator;
    background_traffic *traffic = episodes->background;
    TRY(traffic ? background_start(traffic, workload, &running->meter, error)
                : run_create(simulator, workload, simulator->setup.packet_flits,
                             context_seed(episodes->context), &running->idle, error));
    episodes->run = traffic ? running->meter.run : running->idle;
    episodes->meter = traffic ? &running->meter : NULL;
    episodes->start = running->meter.start;
    return WEFT_OK;
}

/* A slice starts when something next happens, so that a long silence costs nothing. */
weft_status episodes_finish(struct episodes *episodes, episode_run *running, weft_error *error)
{
    struct run *run = episodes->run;
    uint64_t slice = CLAMP(SLICE_WORK / (run->simulator->link_count + 1), 64, 4096);
    enum run_end end = RUN_PAUSED;
    uint64_t deadline = episodes->patience ? episodes->start + episodes->patience : NEVER;
    while (end == RUN_PAUSED && !episodes_are_over(episodes) && run->now < deadline) {
        uint64_t next = run_next_cycle(run);
        end = run_advance(run, next == NEVER ? deadline : MIN(next + slice, deadline));
        if (!episodes_progress(episodes) || running->meter.interrupted)
            return weft_interrupted(error);
    }
    if (end == RUN_OUT_OF_MEMORY)
        return weft_out_of_memory(error);
    if (end == RUN_DEADLOCK)
        return weft_fail(error, WEFT_INFEASIBLE,
                         "the messages of %s deadlocked under this routing" REMEDY
                         "--software names another algorithm",
                         episodes->algorithm);
    episodes->gave_up = run->now == deadline && !episodes_are_over(episodes);
    if (episodes->gave_up) {
        running->meter.stop = deadline;
        episodes->meter = NULL;
    } else if (!episodes->background || !episodes_are_over(episodes)) {
        return run_audit(run, error);
    }
    running->meter.now = run->now;
    return background_finish(episodes->background, &running->meter, error);
}

void episode_run_clear(episode_run *running)
{
    run_destroy(running->idle);
    meter_clear(&running->meter);
}
