/* A job that is written as a call, such as allreduce(1 GB, ranks = 64). */
#ifndef WEFT_FORMATS_WORKLOADS_CALL_H
#define WEFT_FORMATS_WORKLOADS_CALL_H

#include "workload/jobs/training.h"

struct job_call {
    const char *text; /* borrowed */
    bool is_training;
    enum collective_operation operation;
    double bytes;
    uint32_t root;
    const char *algorithm; /* NULL for the fastest */
    struct training step;  /* a collective has only its `ranks` */
};

/** Whether the word has the form of a call, and not that of a path. */
bool job_is_call(const char *word);

/** Errors give the column, and show the text. */
weft_status job_call_parse(const char *text, struct job_call *call, weft_error *error);

/** Makes the job, with at most `offered` ranks. If it needs more, only `ranks` is filled in. */
weft_status job_call_make(const struct job_call *call, uint32_t offered,
                          const weft_context *context, struct job *job, weft_error *error);

#endif
