/* One step of training a transformer, as a job. */
#ifndef WEFT_WORKLOAD_JOBS_TRAINING_H
#define WEFT_WORKLOAD_JOBS_TRAINING_H

#include "workload/job.h"

/** The sizes that decide a transformer's communication. */
struct transformer {
    uint32_t layers, hidden, sequence;
    uint32_t feed_forward; /* the width within a feed-forward block */
    uint32_t key_width;    /* of all key heads together */
    uint32_t vocabulary;
    uint32_t embeddings;     /* 1 if the output layer shares the input's weights, else 2 */
    uint32_t matrices;       /* in a feed-forward block: 2, or 3 with a gate */
    uint32_t experts, top_k; /* 1 and 1 in a dense model */
};

/** A number that is 0, or a NULL, was not given. */
struct training {
    uint32_t ranks, tensor, pipeline, data, expert;
    const char *model;
    struct transformer sizes; /* those that replace the model's */
    double parameters;
    uint32_t microbatches, microbatch_size, buckets;
    double value_bytes, gradient_bytes;
    double compute_ns; /* at one rank, for the whole step */
    bool overlap;
};

/** The named models. The name is NULL past the last. */
weft_info transformer_info(size_t index);

/** Whether the step takes as many ranks as it is offered. */
static inline bool training_fills(const struct training *step)
{
    return !step->ranks && !step->data;
}

/** Fills in all that was not given, with at most `offered` ranks if the step may choose. If even
 * one replica needs more, it has one. WEFT_INVALID if the sizes contradict each other. */
weft_status training_complete(struct training *step, uint32_t offered, weft_error *error);

/** The weights of the model's matrices: those of its experts, and all others. */
void transformer_weights(const struct transformer *sizes, double *expert, double *shared);

/** Makes the job of a complete step. Its tasks number O(ranks x microbatches), whatever the layers.
 */
weft_status job_make_training(const struct training *step, const weft_context *context,
                              struct job *job, weft_error *error);

#endif
