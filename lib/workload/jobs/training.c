/* The tasks of a training step, with a one-forward-one-backward pipeline.
 *
 * Rank (stage x data + replica) x tensor + lane is Megatron-LM's order. A pass is one microbatch
 * going forward or backward through one stage. Nothing overlaps within a pass, so its layers need
 * no tasks of their own: it is one computation, one repeated allreduce and one repeated all-to-all.
 */
#include "workload/jobs/training.h"

#include "base/error.h"
#include "base/limits.h"
#include "workload/jobs/builder.h"

#include <math.h>

enum direction {
    FORWARD,
    BACKWARD,
    DIRECTIONS
};

enum {
    /* In a layer and a direction: after attention and after the feed-forward block. */
    ALLREDUCES = 2,
    /* To the experts and back. */
    ALLTOALLS = 2,
};

struct pass {
    uint32_t first, last; /* tasks */
};

/** A collective that runs in several groups at once. Those of a stage have consecutive numbers. */
struct family {
    struct task task;
    uint32_t members;
};

struct stage {
    const struct training *step;
    job_builder *builder;
    uint32_t first_rank, layers;
    struct family tensor, expert, shared_gradients, expert_gradients;
    uint32_t *tails;  /* by replica: the latest task */
    uint32_t reduced; /* the end of the latest bucket's allreduces */
};

static double activation_bytes(const struct training *step)
{
    return step->value_bytes * step->microbatch_size * step->sizes.sequence * step->sizes.hidden;
}

/** Splits `total` into parts that differ by at most one, the larger first. */
static uint32_t part_of(uint32_t total, uint32_t parts, uint32_t index)
{
    return total / parts + (index < total % parts);
}

/** Cuts the stage's ranks into groups of `members` that are `stride` apart. */
static struct family add_family(const struct stage *stage, uint32_t members, uint32_t stride,
                                struct task task)
{
    uint32_t ranks = stage->step->tensor * stage->step->data;
    task.kind = TASK_COLLECTIVE;
    task.group = stage->builder->group_ends.count;
    for (uint32_t block = 0; members > 1 && block < ranks; block += members * stride) {
        for (uint32_t i = 0; i < stride; i++)
            job_add_strided_group(stage->builder, stage->first_rank + block + i, stride, members);
    }
    return (struct family){task, members};
}

/* The bytes of gradients are those of one layer. */
static void add_families(struct stage *stage)
{
    const struct training *step = stage->step;
    double expert, shared;
    transformer_weights(&step->sizes, &expert, &shared);
    double per_weight = step->gradient_bytes * (step->parameters / (expert + shared)) /
                        step->sizes.layers / step->tensor;
    stage->tensor = add_family(stage, step->tensor, 1,
                               (struct task){.operation = ALLREDUCE,
                                             .parallelism = PARALLEL_TENSOR,
                                             .bytes = activation_bytes(step)});
    stage->expert = add_family(
        stage, step->expert, step->tensor,
        (struct task){.operation = ALLTOALL,
                      .parallelism = PARALLEL_EXPERT,
                      .bytes = activation_bytes(step) * step->sizes.top_k / step->tensor});
    struct task gradients = {.operation = ALLREDUCE, .parallelism = PARALLEL_DATA};
    gradients.bytes = shared * per_weight;
    stage->shared_gradients = add_family(stage, step->data, step->tensor, gradients);
    gradients.bytes = expert * per_weight / step->expert;
    stage->expert_gradients = add_family(stage, expert > 0 ? step->data / step->expert : 1,
                                         step->tensor * step->expert, gradients);
}

static uint32_t add_after(job_builder *builder, struct task task, uint32_t awaited)
{
    uint32_t added = job_add_task(builder, task);
    job_add_wait(builder, added, awaited);
    return added;
}

static uint32_t add_join(const struct stage *stage, uint32_t first_replica, uint32_t replicas)
{
    uint32_t join = job_add_task(stage->builder, (struct task){TASK_COMPUTE});
    for (uint32_t r = first_replica; r < first_replica + replicas; r++)
        job_add_wait(stage->builder, join, stage->tails[r]);
    return join;
}

/** Runs `task` in `count` consecutive groups after `awaited`, and returns their common end. */
static uint32_t add_side_by_side(job_builder *builder, struct task task, uint32_t count,
                                 uint32_t awaited)
{
    uint32_t end = job_add_task(builder, (struct task){TASK_COMPUTE});
    for (uint32_t i = 0; i < count; i++, task.group++) {
        task.source =
            builder->failed ? 0 : builder->members.items[builder->group_ends.items[task.group] - 1];
        job_add_wait(builder, end, add_after(builder, task, awaited));
    }
    return end;
}

/** Takes every replica through some layers. Notes where each starts in `passes`, unless NULL. */
static void add_layers(struct stage *stage, uint32_t layers, enum direction direction,
                       struct pass *passes)
{
    const struct training *step = stage->step;
    /* The backward pass does twice the arithmetic of the forward one. */
    double share = (direction == FORWARD ? 1.0 : 2.0) / 3 * layers * step->pipeline /
                   step->sizes.layers / step->microbatches;
    for (uint32_t r = 0; r < step->data; r++) {
        uint32_t rank = stage->first_rank + r * step->tensor, *tail = &stage->tails[r];
        *tail = add_after(
            stage->builder,
            (struct task){TASK_COMPUTE, .source = rank, .seconds = step->compute_ns / 1e9 * share},
            *tail);
        if (passes)
            passes[r].first = *tail;
        struct task allreduce = stage->tensor.task;
        allreduce.group += r;
        allreduce.source = rank;
        allreduce.repeats = ALLREDUCES * layers;
        if (stage->tensor.members > 1)
            *tail = add_after(stage->builder, allreduce, *tail);
    }
    struct task alltoall = stage->expert.task;
    alltoall.repeats = ALLTOALLS * layers;
    for (uint32_t r = 0; step->expert > 1 && r < step->data; r += step->expert) {
        uint32_t end = add_side_by_side(stage->builder, alltoall, step->tensor,
                                        add_join(stage, r, step->expert));
        alltoall.group += step->tensor;
        for (uint32_t i = 0; i < step->expert; i++)
            stage->tails[r + i] = end;
    }
}

/** Reduces the gradients of the layers that have just ended, after those of the bucket before. */
static void add_bucket(struct stage *stage, uint32_t layers)
{
    const struct training *step = stage->step;
    uint32_t ready = add_join(stage, 0, step->data);
    job_add_wait(stage->builder, ready, stage->reduced);
    const struct family *families[] = {&stage->shared_gradients, &stage->expert_gradients};
    for (size_t f = 0; f < G_N_ELEMENTS(families); f++) {
        struct task task = families[f]->task;
        task.bytes *= layers;
        if (families[f]->members > 1)
            ready = add_side_by_side(stage->builder, task,
                                     step->tensor * step->data / families[f]->members, ready);
    }
    stage->reduced = ready;
}

static uint32_t bucket_count(const struct training *step, uint32_t layers)
{
    return step->overlap && step->data > 1 ? MIN(step->buckets, layers) : 1;
}

/** `passes` are the stage's, by microbatch, direction and replica. */
static void add_pass(struct stage *stage, uint32_t microbatch, enum direction direction,
                     struct pass *passes)
{
    const struct training *step = stage->step;
    passes += ((size_t)microbatch * DIRECTIONS + direction) * step->data;
    bool is_last = direction == BACKWARD && microbatch == step->microbatches - 1;
    uint32_t buckets = is_last ? bucket_count(step, stage->layers) : 1;
    for (uint32_t b = 0; b < buckets; b++) {
        uint32_t layers = part_of(stage->layers, buckets, b);
        add_layers(stage, layers, direction, b ? NULL : passes);
        if (is_last && step->data > 1)
            add_bucket(stage, layers);
    }
    for (uint32_t r = 0; r < step->data; r++)
        passes[r].last = stage->tails[r];
}

/* A stage runs ahead by one forward pass for each stage after it, and then alternates. */
static void add_stage(struct stage *stage, uint32_t index, struct pass *passes)
{
    const struct training *step = stage->step;
    stage->first_rank = index * step->data * step->tensor;
    stage->layers = part_of(step->sizes.layers, step->pipeline, index);
    stage->reduced = WEFT_NONE;
    for (uint32_t r = 0; r < step->data; r++)
        stage->tails[r] = WEFT_NONE;
    add_families(stage);
    for (uint32_t forward = 0, backward = 0; backward < step->microbatches;) {
        if (forward < step->microbatches && forward - backward < step->pipeline - index)
            add_pass(stage, forward++, FORWARD, passes);
        else
            add_pass(stage, backward++, BACKWARD, passes);
    }
}

/** Each rank sends its share of a pass's result to its counterpart in the neighbouring stage. */
static void add_messages(job_builder *builder, const struct training *step,
                         const struct pass *passes, size_t per_stage)
{
    for (size_t earlier = 0; earlier < per_stage * (step->pipeline - 1); earlier++) {
        bool is_forward = earlier / step->data % DIRECTIONS == FORWARD;
        uint32_t low = (earlier / per_stage * step->data + earlier % step->data) * step->tensor;
        uint32_t high = low + step->data * step->tensor;
        const struct pass *from = &passes[is_forward ? earlier : earlier + per_stage];
        const struct pass *to = &passes[is_forward ? earlier + per_stage : earlier];
        for (uint32_t lane = 0; lane < step->tensor; lane++) {
            struct task message = {TASK_MESSAGE, .parallelism = PARALLEL_PIPELINE,
                                   .source = (is_forward ? low : high) + lane,
                                   .destination = (is_forward ? high : low) + lane,
                                   .bytes = activation_bytes(step) / step->tensor};
            job_add_wait(builder, to->first, add_after(builder, message, from->last));
        }
    }
}

/** An upper bound. */
static double count_tasks(const struct training *step)
{
    double passes = (double)DIRECTIONS * step->microbatches;
    double buckets = bucket_count(step, part_of(step->sizes.layers, step->pipeline, 0));
    double in_pass = 2.0 * step->data +
                     (step->expert > 1 ? (step->tensor + 2.0) * step->data / step->expert : 0);
    double in_bucket = 3 + step->tensor * (1.0 + step->expert);
    return step->pipeline * ((passes + buckets) * in_pass + buckets * in_bucket) +
           (step->pipeline - 1) * passes * step->data * step->tensor;
}

static const char *describe(const struct training *step, pool *memory)
{
    bool is_large = step->parameters >= 1e10;
    g_autofree char *count = g_strdup_printf("%.0f %s", step->parameters / (is_large ? 1e9 : 1e6),
                                             is_large ? "billion" : "million");
    g_autofree char *text = g_strdup_printf(
        "tensor %u, pipeline %u, data %u, expert %u; %u microbatches; %s with %s parameters",
        step->tensor, step->pipeline, step->data, step->expert, step->microbatches, step->model,
        count);
    return pool_string(memory, text);
}

weft_status job_make_training(const struct training *step, const weft_context *context,
                              struct job *job, weft_error *error)
{
    TRY(limit_check(context, LIMIT_TASKS, (uint64_t)fmin(count_tasks(step), 1e18), error));
    g_auto(pool) scratch = {0};
    g_auto(job_builder) builder = {0};
    size_t per_stage = (size_t)step->microbatches * DIRECTIONS * step->data;
    struct pass *passes = pool_new(&scratch, struct pass, per_stage * step->pipeline);
    struct stage stage = {step, &builder, .tails = pool_new(&scratch, uint32_t, step->data)};
    if (scratch.failed)
        return weft_out_of_memory(error);
    for (uint32_t s = 0; s < step->pipeline; s++)
        add_stage(&stage, s, passes + s * per_stage);
    add_messages(&builder, step, passes, per_stage);
    job->ranks = step->ranks;
    job->tensor = step->tensor;
    job->sizes = describe(step, &job->memory);
    return job_freeze(&builder, job, NULL, error);
}
