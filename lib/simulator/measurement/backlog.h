/* Telling a backlog that has settled from one that grows, and both from one that shows neither. */
#ifndef WEFT_SIMULATOR_MEASUREMENT_BACKLOG_H
#define WEFT_SIMULATOR_MEASUREMENT_BACKLOG_H

#include <weft/base.h>

/** When the flits are counted, in the span that is judged. */
enum moment {
    AT_START,
    AT_MIDDLE,
    AT_END,
    MOMENTS,
};

enum {
    SPAN_STEPS = 64
};

/** One sender's flits since cycle 0. Its backlog is those created but not cleared. */
struct sender_backlog {
    uint64_t created[MOMENTS], cleared[MOMENTS];
    float history[SPAN_STEPS + 1]; /* the backlog, at even steps from the span's start to its end */
};

/** Takes the counts in AT_END as those after so many steps of the span. */
void backlog_record(struct sender_backlog *sender, unsigned step);

/** Makes the span the first half of one that is twice as long. */
void backlog_double_span(struct sender_backlog *sender);

/** The senders' backlogs over a span, and what sets the size of their chance variation. */
struct backlog_span {
    const struct sender_backlog *senders;
    size_t count;
    /* The variance of the flits created over their mean: a packet's length, if packets come singly.
     */
    double clump;
    double crossings; /* the span's length, in crossings of the empty network */
};

/** From best to worst. */
enum trend {
    TREND_STEADY,
    TREND_WANDERING, /* it has not settled, but strays no further than a stable queue may */
    TREND_DOUBTFUL,  /* it grew or strayed far, but perhaps by chance, or perhaps it is settling */
    TREND_GROWING,   /* by more than chance explains */
};

/** The worst trend of any sender's backlog, or of all together. Unless that is TREND_GROWING, it
 * raises `resolution` to an estimate of the overload that the backlogs which have not settled could
 * hide, as a share of their load. O(count). */
enum trend backlog_trend(struct backlog_span span, double *resolution);

#endif
