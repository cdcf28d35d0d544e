/* One run at one load, laid open: measure.c makes it, and figures.c reads a point from it. */
#ifndef WEFT_SIMULATOR_MEASUREMENT_MEASUREMENT_H
#define WEFT_SIMULATOR_MEASUREMENT_MEASUREMENT_H

#include "simulator/measurement/backlog.h"
#include "simulator/measurement/measure.h"

struct measurement {
    const struct experiment *experiment;
    double load;
    bool filled; /* the network has had time to fill */
    struct meter meter;
    /* The same messages as the meter's source has. A source that is behind has not yet drawn its
     * backlog, so only this copy can say how much has been created. */
    struct workload *schedule;
    struct sender_backlog
        *backlogs; /* by endpoint; then again, for its multicasts if they have a rate */
    size_t backlog_count;
    uint64_t span;       /* the cycles that they cover */
    double resolution;   /* as in the point */
    uint64_t multicasts; /* created so far */
    uint64_t scheduled;  /* packets drawn from it */
    uint64_t *delivered; /* by endpoint, its flits that arrived in the window */
    uint64_t *channel_flits;
    double *channel_use;
};

static inline uint32_t endpoint_count(const struct measurement *m)
{
    return m->experiment->simulator->network->endpoint_limit;
}

/** Fills in a point's result once the run has drained or locked, all but a deadlock's cycle. */
void measurement_report(const struct measurement *m, weft_load_status status,
                        struct load_point *point);

#endif
