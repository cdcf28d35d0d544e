/* Strands: routing each step's messages, and launching them as flows. */
#include "base/error.h"
#include "base/limits.h"
#include "workload/flows/simulation.h"

enum {
    FEWEST_LAUNCHES = 16, /* of a repeated step, until the grain passes COARSE_GRAIN */
    COARSE_GRAIN = 1 << 12,
    SAMPLE_SPACING = 8, /* a sample stands for at most this fraction of the steps before it */
    KEPT_SHARES = 64,   /* by a free strand */
};

static uint32_t new_strand(simulation *run, uint32_t task, uint32_t number)
{
    uint32_t slot = run->free_strand;
    if (slot != WEFT_NONE)
        run->free_strand = run->strands.items[slot].next;
    else if (vector_push(&run->strands, (struct strand){0}))
        slot = run->strands.count - 1;
    else
        return WEFT_NONE;
    struct strand *strand = &run->strands.items[slot];
    *strand = (struct strand){task, number, .messages = strand->messages, .shares = strand->shares};
    return slot;
}

static void forget_step(simulation *run, struct strand *strand)
{
    run->share_count -= strand->shares.count;
    strand->messages.count = strand->shares.count = 0;
    strand->batch = 0;
}

static void end_strand(simulation *run, uint32_t number)
{
    struct strand *strand = &run->strands.items[number];
    if (strand->shares.capacity > KEPT_SHARES) {
        vector_clear(&strand->messages);
        vector_clear(&strand->shares);
    }
    strand->next = run->free_strand;
    run->free_strand = number;
    struct task_run *task = &run->tasks.items[strand->task];
    if (--task->awaited)
        return;
    task->repeats -= task->merged;
    if (task->repeats == 0)
        simulation_post(run, run->now, TASK_ENDS, strand->task);
    else if (!skip_task(run, strand->task))
        simulation_post(run, run->now, TASK_RESUMES, strand->task);
}

/* The transfer's ends are vertices here. */
static weft_status add_message(simulation *run, struct strand *strand,
                               const struct transfer *transfer, uint32_t label, weft_error *error)
{
    share_list *shares = &strand->shares;
    struct step_message message = {shares->count, .bytes = transfer->bytes};
    if (transfer->channels) {
        if (!vector_reserve(shares, transfer->channel_count))
            return weft_out_of_memory(error);
        for (uint32_t i = 0; i < transfer->channel_count; i++)
            shares->items[shares->count++] = (struct path_share){transfer->channels[i], 1};
        message.delay = transfer->tree_seconds;
    } else {
        TRY(flow_path(&run->paths, transfer->from, transfer->to, label, shares, error));
        for (size_t i = message.first_share; i < shares->count; i++)
            message.delay +=
                shares->items[i].weight * run->paths.channel_seconds[shares->items[i].channel];
    }
    if (message.bytes <= 0)
        shares->count = message.first_share;
    message.share_count = shares->count - message.first_share;
    run->share_count += message.share_count;
    TRY(limit_check(run->context, LIMIT_FLOW_CHANNELS, run->share_count, error));
    if (!vector_push(&strand->messages, message))
        return weft_out_of_memory(error);
    return simulation_poll(run, error);
}

/* What tells the steps of one phase of an exchange from those of another. */
struct step_shape {
    size_t transfers;
    uint64_t repeats;
    double bytes;
};

static bool has_shape(simulation *run, const struct strand *strand, uint32_t index,
                      struct step_shape shape)
{
    const struct schedule *schedule = plan_of(run, strand->task)->schedule;
    const struct schedule_step *step = &run->step;
    run->paths.work += shape.transfers;
    return schedule->step(schedule, strand->number, index, &run->step) &&
           step->transfers.count == shape.transfers && step->repeats == shape.repeats &&
           step->transfers.items[0].bytes == shape.bytes;
}

/* Replaces the step by a random one of the like steps that follow, to stand for them all. Returns
 * their number. */
static uint32_t sample_step(simulation *run, const struct strand *strand)
{
    const struct schedule_step *step = &run->step;
    struct step_shape shape = {step->transfers.count, step->repeats, step->transfers.items->bytes};
    uint32_t first = strand->next_step;
    struct random random = random_stream(strand->number, first);
    for (uint32_t count = MIN(run->grain, first / SAMPLE_SPACING); count > 1; count /= 2) {
        if (has_shape(run, strand, first + count - 1, shape) &&
            has_shape(run, strand, first + random_below(&random, count), shape)) {
            run->shortcuts |= SAMPLED_STEPS;
            return count;
        }
    }
    has_shape(run, strand, first, shape);
    return 1;
}

/* A lower bound on one repeat of the step: the overhead, and the bytes on its busiest channel. */
static double least_step_seconds(simulation *run, const struct strand *strand)
{
    double most = 0;
    for (size_t m = 0; m < strand->messages.count; m++) {
        const struct step_message *message = &strand->messages.items[m];
        for (size_t i = 0; i < message->share_count; i++) {
            const struct path_share *share = &strand->shares.items[message->first_share + i];
            run->step_bytes[share->channel] += share->weight * message->bytes;
        }
    }
    for (size_t i = 0; i < strand->shares.count; i++) {
        uint32_t c = strand->shares.items[i].channel;
        most = MAX(most, run->step_bytes[c] / run->flows.channels[c].bandwidth);
        run->step_bytes[c] = 0;
    }
    return run->paths.overhead_seconds + most;
}

/* Leaves `repeats_left` 0 after the strand's last step. */
static weft_status load_step(simulation *run, struct strand *strand, weft_error *error)
{
    const struct collective_plan *plan = plan_of(run, strand->task);
    const struct schedule_step *step = &run->step;
    forget_step(run, strand);
    if (!plan)
        return WEFT_OK;
    const struct schedule *schedule = plan->schedule;
    for (;; strand->next_step++) {
        if (!schedule->step(schedule, strand->number, strand->next_step, &run->step))
            return step->out_of_memory ? weft_out_of_memory(error) : WEFT_OK;
        if (step->transfers.count && step->repeats)
            break;
    }
    uint32_t steps = run->grain > 1 && plan->operation == ALLTOALL ? sample_step(run, strand) : 1;
    if (step->out_of_memory)
        return weft_out_of_memory(error);
    strand->next_step += steps;
    strand->weight = (double)steps * run->tasks.items[strand->task].merged;
    strand->repeats = strand->repeats_left = step->repeats;
    for (size_t i = 0; i < step->transfers.count; i++) {
        struct transfer transfer = step->transfers.items[i];
        if (!transfer.channels) {
            transfer.from = schedule->vertices[transfer.from];
            transfer.to = schedule->vertices[transfer.to];
        }
        TRY(add_message(run, strand, &transfer, 0, error));
    }
    if (run->cutoff < INFINITY)
        run->abandoned |=
            run->now + (double)step->repeats * least_step_seconds(run, strand) > run->cutoff;
    return WEFT_OK;
}

static void await_launch(simulation *run, uint32_t number)
{
    struct strand *strand = &run->strands.items[number];
    uint64_t most = MAX(strand->repeats / FEWEST_LAUNCHES, run->grain / COARSE_GRAIN);
    most = MIN(most, strand->repeats_left);
    uint32_t merged = MAX(MIN(run->grain, most), 1);
    if (merged > 1)
        run->shortcuts |= MERGED_STEPS;
    if (merged != strand->merged)
        strand->batch = 0;
    strand->merged = merged;
    simulation_post(run, run->now + run->paths.overhead_seconds * merged * strand->weight,
                    STRAND_LAUNCHES, number);
}

weft_status strand_advance(simulation *run, uint32_t number, weft_error *error)
{
    struct strand *strand = &run->strands.items[number];
    strand->repeats_left -= strand->merged;
    if (!strand->repeats_left)
        TRY(load_step(run, strand, error));
    if (strand->repeats_left)
        await_launch(run, number);
    else
        end_strand(run, number);
    return WEFT_OK;
}

static weft_status start_message(simulation *run, uint32_t number, weft_error *error)
{
    struct strand *strand = &run->strands.items[number];
    const struct job_run *running = &run->jobs[run->tasks.items[strand->task].job];
    const struct job *job = running->job;
    uint32_t t = strand->task - running->first_task;
    struct transfer transfer = {job->vertices[job->tasks[t].source],
                                job->vertices[job->tasks[t].destination], job->tasks[t].bytes};
    strand->repeats = strand->repeats_left = 1;
    strand->weight = 1;
    TRY(add_message(run, strand, &transfer, message_label(job, t), error));
    await_launch(run, number);
    return WEFT_OK;
}

weft_status strands_start(simulation *run, uint32_t task, weft_error *error)
{
    const struct collective_plan *plan = plan_of(run, task);
    uint32_t count = plan ? plan->schedule->strands : 1;
    struct task_run *running = &run->tasks.items[task];
    running->awaited = count;
    running->merged = MIN(running->repeats, run->grain);
    if (running->merged > 1)
        run->shortcuts |= MERGED_STEPS;
    if (!count)
        simulation_post(run, run->now, TASK_ENDS, task);
    for (uint32_t s = 0; s < count && !run->abandoned; s++) {
        uint32_t number = new_strand(run, task, s);
        if (number == WEFT_NONE)
            return weft_out_of_memory(error);
        TRY(plan ? strand_advance(run, number, error) : start_message(run, number, error));
    }
    return WEFT_OK;
}

void strand_count_bytes(simulation *run, const struct strand *strand, double launches)
{
    for (size_t m = 0; m < strand->messages.count; m++) {
        const struct step_message *message = &strand->messages.items[m];
        double bytes = message->bytes * strand->merged * strand->weight * launches;
        for (size_t i = 0; i < message->share_count; i++) {
            const struct path_share *share = &strand->shares.items[message->first_share + i];
            sharing_use(&run->flows, share->channel)->bytes += share->weight * bytes;
        }
    }
}

static void launch(simulation *run, uint32_t number)
{
    struct strand *strand = &run->strands.items[number];
    double scale = (double)strand->merged * strand->weight;
    strand->launched = strand->arrival = run->now;
    strand->batch = run->batch;
    strand->parent = number;
    strand->size = 1;
    strand->disturbed = false;
    strand_count_bytes(run, strand, 1);
    for (size_t i = 0; i < strand->shares.count; i++)
        cohort_meet(run, number, strand->shares.items[i].channel);
    for (uint32_t m = 0; m < strand->messages.count; m++) {
        const struct step_message *message = &strand->messages.items[m];
        if (!message->share_count) {
            strand->arrival = fmax(strand->arrival, run->now + message->delay * scale);
            continue;
        }
        sharing_add(&run->flows, strand->shares.items + message->first_share, message->share_count,
                    message->bytes * scale, number, m);
        strand->flying++;
    }
    if (!strand->flying)
        simulation_post(run, strand->arrival, STRAND_ARRIVES, number);
}

void strands_launch(simulation *run)
{
    skip_cohorts(run);
    bool waits = skips_interrupt(run);
    run->batch++;
    run->last_launch = run->now;
    for (size_t i = 0; i < run->launching.count; i++) {
        if (waits)
            simulation_post(run, run->now, STRAND_LAUNCHES, run->launching.items[i]);
        else
            launch(run, run->launching.items[i]);
    }
    run->launching.count = 0;
}
