/* Skipping what repeats undisturbed. A whole collective repeats what it did when it was timed
 * alone. A cohort of strands repeats its last period if all of them launch together once more, and
 * no other flow has shared a channel with theirs. */
#include "workload/flows/simulation.h"

static bool is_free(const simulation *run, uint32_t channel)
{
    return !run->flows.channels[channel].flows && !run->marks[channel].claim;
}

/* Sets the claims on a skip's channels. */
static void claim(simulation *run, const struct skip *skip, uint32_t value)
{
    if (skip->task != WEFT_NONE) {
        const struct collective_plan *plan = plan_of(run, skip->task);
        for (uint32_t i = 0; i < plan->use_count; i++) {
            sharing_use(&run->flows, plan->uses[i].channel);
            run->marks[plan->uses[i].channel].claim = value;
        }
    }
    for (uint32_t s = skip->first_strand; s != WEFT_NONE; s = run->strands.items[s].next) {
        const share_list *shares = &run->strands.items[s].shares;
        for (size_t i = 0; i < shares->count; i++)
            run->marks[shares->items[i].channel].claim = value;
    }
}

static void begin_skip(simulation *run, struct skip skip)
{
    skip.start = run->now;
    skip.end = skip.start + skip.period * (double)skip.periods;
    uint32_t number = run->free_skip;
    if (number != WEFT_NONE) {
        run->free_skip = run->skips.items[number].first_strand;
        run->skips.items[number] = skip;
    } else if (vector_push(&run->skips, skip)) {
        number = run->skips.count - 1;
    } else {
        run->exhausted = true;
        return;
    }
    claim(run, &skip, number + 1);
    simulation_post(run, skip.end, SKIP_ENDS, number);
}

static void resume_task(simulation *run, uint32_t task, uint64_t periods, double time)
{
    const struct collective_plan *plan = plan_of(run, task);
    for (uint32_t i = 0; periods && i < plan->use_count; i++) {
        struct shared_channel *channel = &run->flows.channels[plan->uses[i].channel];
        channel->bytes += plan->uses[i].bytes * (double)periods;
        channel->peak = fmax(channel->peak, plan->uses[i].peak);
    }
    if (periods)
        run->shortcuts |= plan->shortcuts;
    run->tasks.items[task].repeats -= periods;
    simulation_post(run, time, run->tasks.items[task].repeats ? TASK_RESUMES : TASK_ENDS, task);
}

/* What was skipped goes on from the end of this many periods. */
static void resume_after(simulation *run, uint32_t number, uint64_t periods)
{
    struct skip *skip = &run->skips.items[number];
    double time = skip->start + skip->period * (double)periods;
    claim(run, skip, 0);
    if (skip->task != WEFT_NONE)
        resume_task(run, skip->task, periods, time);
    for (uint32_t s = skip->first_strand; s != WEFT_NONE; s = run->strands.items[s].next) {
        struct strand *strand = &run->strands.items[s];
        strand_count_bytes(run, strand, (double)periods);
        strand->repeats_left -= periods * strand->merged;
        simulation_post(run, time, STRAND_LAUNCHES, s);
    }
    *skip = (struct skip){.first_strand = run->free_skip, .end = NAN};
    run->free_skip = number;
}

void skip_end(simulation *run, uint32_t number, double time)
{
    if (run->skips.items[number].end == time)
        resume_after(run, number, run->skips.items[number].periods);
}

bool skips_interrupt(simulation *run)
{
    bool any = false;
    for (size_t k = 0; k < run->launching.count; k++) {
        const share_list *shares = &run->strands.items[run->launching.items[k]].shares;
        for (size_t i = 0; i < shares->count; i++) {
            uint32_t claimed = run->marks[shares->items[i].channel].claim;
            if (!claimed)
                continue;
            const struct skip *skip = &run->skips.items[claimed - 1];
            double past = fmax((run->now - skip->start) / skip->period, 0);
            resume_after(run, claimed - 1, (uint64_t)fmin(past, (double)skip->periods));
            any = true;
        }
    }
    return any;
}

bool skip_task(simulation *run, uint32_t task)
{
    const struct collective_plan *plan = plan_of(run, task);
    if (!plan->uses)
        return false;
    run->flows.work += plan->use_count;
    for (uint32_t i = 0; i < plan->use_count; i++) {
        if (!is_free(run, plan->uses[i].channel))
            return false;
    }
    begin_skip(run, (struct skip){task, WEFT_NONE, .period = plan->seconds,
                                  .periods = run->tasks.items[task].repeats});
    return true;
}

/* NULL if a strand on the way has left the cohort of this batch. */
static struct strand *cohort_root(const simulation *run, uint32_t number, uint64_t batch)
{
    struct strand *strands = run->strands.items;
    while (batch && strands[number].batch == batch && strands[number].parent != number)
        number = strands[number].parent;
    return batch && strands[number].batch == batch ? &strands[number] : NULL;
}

/* The flows on a channel are all of one cohort or all of disturbed ones, so the last tells. */
void cohort_meet(simulation *run, uint32_t strand, uint32_t channel)
{
    struct channel_mark *mark = &run->marks[channel];
    struct channel_mark last = *mark;
    mark->batch = run->batch;
    mark->strand = strand;
    if (!run->flows.channels[channel].flows || (last.batch == run->batch && last.strand == strand))
        return;
    struct strand *own = cohort_root(run, strand, run->batch);
    struct strand *other = cohort_root(run, last.strand, last.batch);
    if (last.batch != run->batch) {
        own->disturbed = true;
        if (other)
            other->disturbed = true;
    } else if (own != other) {
        struct strand *root = own->size > other->size ? own : other;
        root->disturbed = own->disturbed || other->disturbed;
        root->size = own->size + other->size;
        own->parent = other->parent = root - run->strands.items;
    }
}

/* It skips until the last launch of the first step to run out. */
static void try_skip(simulation *run, const struct strand *root)
{
    struct strand *strands = run->strands.items;
    struct skip skip = {WEFT_NONE, root->first_returned, .period = run->now - root->launched,
                        .periods = UINT64_MAX};
    for (uint32_t s = skip.first_strand; s != WEFT_NONE; s = strands[s].next) {
        skip.periods = MIN(skip.periods, strands[s].repeats_left / strands[s].merged - 1);
        for (size_t i = 0; skip.periods && i < strands[s].shares.count; i++) {
            if (!is_free(run, strands[s].shares.items[i].channel))
                return;
        }
    }
    if (!skip.periods)
        return;
    begin_skip(run, skip);
    for (uint32_t s = skip.first_strand; s != WEFT_NONE; s = strands[s].next) {
        strands[s].batch = 0;
        strands[s].skipping = true;
    }
}

void skip_cohorts(simulation *run)
{
    struct strand *strands = run->strands.items;
    uint32_t *launching = run->launching.items;
    size_t count = run->launching.count;
    for (size_t i = 0; i < count; i++) {
        struct strand *strand = &strands[launching[i]];
        strand->skipping = false;
        struct strand *root = cohort_root(run, launching[i], strand->batch);
        if (root) {
            root->returned = 0;
            root->first_returned = WEFT_NONE;
        }
    }
    for (size_t i = 0; i < count; i++) {
        struct strand *root = cohort_root(run, launching[i], strands[launching[i]].batch);
        if (!root || root->disturbed)
            continue;
        strands[launching[i]].next = root->first_returned;
        root->first_returned = launching[i];
        if (++root->returned == root->size)
            try_skip(run, root);
    }
    run->launching.count = 0;
    for (size_t i = 0; i < count; i++) {
        if (!strands[launching[i]].skipping)
            launching[run->launching.count++] = launching[i];
    }
}
