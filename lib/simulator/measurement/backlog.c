/* A queue that is served exactly as fast as it fills is a random walk, which strays by about one
 * standard deviation of its arrivals. A stable queue strays less. So growth by several standard
 * deviations means that the queue is served too slowly.
 *
 * Less growth than that shows nothing. What shows a queue to be stable is that it forgets: its
 * lengths at moments far enough apart are independent, which those of a random walk never are. */
#include "simulator/measurement/backlog.h"

#include <glib.h>
#include <math.h>

/* The queues of a large network settle together, by an amount that follows their number and not
 * its root. Growth must also be this share of what was created. */
#define LEAST_GROWTH 0.005
/* Steady growth puts half in the span's second half, and settling next to none. */
#define LEAST_LATE_SHARE 0.25
/* Growth that slowed only to this may have done so by chance. */
#define DOUBTFUL_LATE_SHARE 0.1
/* Where few packets are created, their count is far from normal. */
#define SPARE_CLUMPS 4
#define TOTAL_DEVIATIONS 3
/* Growth by this share is worth a longer look. Some 23,000 clumps settle the question. */
#define DOUBTFUL_GROWTH 0.02

/* Von Neumann's ratio, of the squared steps of a series to its squared deviations, is near 2 for
 * independent values and near 12 / SPAN_STEPS for a random walk that cannot fall below 0. */
#define LEAST_SETTLED_RATIO 1
/* A shorter span cannot show that a network forgets. */
#define LEAST_CROSSINGS 8
/* A queue that is used for a share u of its time strays by 1 / (2 - 2u) clumps. So one that strays
 * by this many, times the allowance for being the worst of many, is close to its capacity. */
#define FAR_CLUMPS 1.5

static double backlog_at(const struct sender_backlog *sender, enum moment moment)
{
    return (double)sender->created[moment] - (double)sender->cleared[moment];
}

void backlog_record(struct sender_backlog *sender, unsigned step)
{
    sender->history[step] = (float)backlog_at(sender, AT_END);
    if (step == 0 || step == SPAN_STEPS / 2) {
        enum moment moment = step ? AT_MIDDLE : AT_START;
        sender->created[moment] = sender->created[AT_END];
        sender->cleared[moment] = sender->cleared[AT_END];
    }
}

void backlog_double_span(struct sender_backlog *sender)
{
    for (size_t step = 0; step < SPAN_STEPS / 2; step++)
        sender->history[step] = sender->history[2 * step];
    backlog_record(sender, SPAN_STEPS / 2);
}

static double created_in_span(const struct sender_backlog *sender)
{
    return (double)(sender->created[AT_END] - sender->created[AT_START]);
}

/* How far a backlog that has not settled strays, in clumps; 0 if it has settled. The flits that are
 * merely on their way vary too, as the count of those created in one crossing does. */
static double straying(const struct sender_backlog *sender, struct backlog_span span)
{
    const float *history = sender->history;
    double mean = 0, deviations = 0, steps = 0;
    for (unsigned i = 0; i <= SPAN_STEPS; i++)
        mean += history[i] / (SPAN_STEPS + 1.0);
    for (unsigned i = 0; i <= SPAN_STEPS; i++) {
        deviations += pow(history[i] - mean, 2);
        steps += i ? pow(history[i] - history[i - 1], 2) : 0;
    }
    double on_their_way = created_in_span(sender) / span.crossings * span.clump;
    double clumps = sqrt(fmax(deviations / SPAN_STEPS - on_their_way, 0)) / span.clump;
    if (clumps > 1 && steps < LEAST_SETTLED_RATIO * deviations)
        return clumps;
    return span.crossings < LEAST_CROSSINGS && created_in_span(sender) > 0;
}

static enum trend growth_trend(const struct sender_backlog *sender, double clump, double deviations)
{
    double created = created_in_span(sender);
    double growth = backlog_at(sender, AT_END) - backlog_at(sender, AT_START);
    double late = backlog_at(sender, AT_END) - backlog_at(sender, AT_MIDDLE);
    bool notable = growth > DOUBTFUL_GROWTH * created;
    if (growth <= deviations * sqrt(created * clump) + SPARE_CLUMPS * clump)
        return notable ? TREND_DOUBTFUL : TREND_STEADY;
    if (growth > LEAST_GROWTH * created && late > LEAST_LATE_SHARE * growth)
        return TREND_GROWING;
    return notable && late > DOUBTFUL_LATE_SHARE * growth ? TREND_DOUBTFUL : TREND_STEADY;
}

static struct sender_backlog add_up(struct backlog_span span)
{
    struct sender_backlog total = {0};
    for (const struct sender_backlog *a = span.senders; a < span.senders + span.count; a++) {
        for (unsigned m = 0; m < MOMENTS; m++) {
            total.created[m] += a->created[m];
            total.cleared[m] += a->cleared[m];
        }
        for (unsigned step = 0; step <= SPAN_STEPS; step++)
            total.history[step] += a->history[step];
    }
    return total;
}

/* Its growth, and two deviations by which its arrivals may have fallen short of their mean. */
static double hidden_overload(const struct sender_backlog *sender, struct backlog_span span)
{
    double created = created_in_span(sender);
    double growth = fmax(backlog_at(sender, AT_END) - backlog_at(sender, AT_START), 0);
    if (straying(sender, span) == 0)
        return 0;
    return created > 0 ? fmin((growth + 2 * sqrt(created * span.clump)) / created, 1) : 1;
}

enum trend backlog_trend(struct backlog_span span, double *resolution)
{
    /* The greatest of n normal draws is near the root of 2 ln n. */
    double allowance = 2 * log((double)span.count) + 4;
    struct sender_backlog total = add_up(span);
    enum trend trend = growth_trend(&total, span.clump, TOTAL_DEVIATIONS);
    *resolution = fmax(*resolution, hidden_overload(&total, span));
    if (straying(&total, span) > 0)
        trend = MAX(trend, TREND_WANDERING);
    for (const struct sender_backlog *a = span.senders; a < span.senders + span.count; a++) {
        if (growth_trend(a, span.clump, sqrt(allowance)) == TREND_GROWING)
            return TREND_GROWING;
        *resolution = fmax(*resolution, hidden_overload(a, span));
        double clumps = straying(a, span);
        if (clumps > 0)
            trend = MAX(trend, clumps > FAR_CLUMPS * allowance ? TREND_DOUBTFUL : TREND_WANDERING);
    }
    return trend;
}
