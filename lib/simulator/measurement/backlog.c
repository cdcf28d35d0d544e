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

static double backlog_at(const struct account *account, enum moment moment)
{
    return (double)account->created[moment] - (double)account->cleared[moment];
}

void account_record(struct account *account, unsigned step)
{
    account->history[step] = (float)backlog_at(account, AT_END);
    if (step == 0 || step == SPAN_STEPS / 2) {
        enum moment moment = step ? AT_MIDDLE : AT_START;
        account->created[moment] = account->created[AT_END];
        account->cleared[moment] = account->cleared[AT_END];
    }
}

void account_double_span(struct account *account)
{
    for (size_t step = 0; step < SPAN_STEPS / 2; step++)
        account->history[step] = account->history[2 * step];
    account_record(account, SPAN_STEPS / 2);
}

static double created_in_span(const struct account *account)
{
    return (double)(account->created[AT_END] - account->created[AT_START]);
}

/* How far a backlog that has not settled strays, in clumps; 0 if it has settled. The flits that are
 * merely on their way vary too, as the count of those created in one crossing does. */
static double straying(const struct account *account, struct ledger ledger)
{
    const float *history = account->history;
    double mean = 0, deviations = 0, steps = 0;
    for (unsigned i = 0; i <= SPAN_STEPS; i++)
        mean += history[i] / (SPAN_STEPS + 1.0);
    for (unsigned i = 0; i <= SPAN_STEPS; i++) {
        deviations += pow(history[i] - mean, 2);
        steps += i ? pow(history[i] - history[i - 1], 2) : 0;
    }
    double on_their_way = created_in_span(account) / ledger.crossings * ledger.clump;
    double clumps = sqrt(fmax(deviations / SPAN_STEPS - on_their_way, 0)) / ledger.clump;
    if (clumps > 1 && steps < LEAST_SETTLED_RATIO * deviations)
        return clumps;
    return ledger.crossings < LEAST_CROSSINGS && created_in_span(account) > 0;
}

static enum trend growth_trend(const struct account *account, double clump, double deviations)
{
    double created = created_in_span(account);
    double growth = backlog_at(account, AT_END) - backlog_at(account, AT_START);
    double late = backlog_at(account, AT_END) - backlog_at(account, AT_MIDDLE);
    bool notable = growth > DOUBTFUL_GROWTH * created;
    if (growth <= deviations * sqrt(created * clump) + SPARE_CLUMPS * clump)
        return notable ? TREND_DOUBTFUL : TREND_STEADY;
    if (growth > LEAST_GROWTH * created && late > LEAST_LATE_SHARE * growth)
        return TREND_GROWING;
    return notable && late > DOUBTFUL_LATE_SHARE * growth ? TREND_DOUBTFUL : TREND_STEADY;
}

static struct account add_up(struct ledger ledger)
{
    struct account total = {0};
    for (const struct account *a = ledger.accounts; a < ledger.accounts + ledger.count; a++) {
        for (unsigned m = 0; m < MOMENTS; m++) {
            total.created[m] += a->created[m];
            total.cleared[m] += a->cleared[m];
        }
        for (unsigned step = 0; step <= SPAN_STEPS; step++)
            total.history[step] += a->history[step];
    }
    return total;
}

enum trend backlog_trend(struct ledger ledger)
{
    /* The greatest of n normal draws is near the root of 2 ln n. */
    double allowance = 2 * log((double)ledger.count) + 4;
    struct account total = add_up(ledger);
    enum trend trend = growth_trend(&total, ledger.clump, TOTAL_DEVIATIONS);
    if (straying(&total, ledger) > 0)
        trend = MAX(trend, TREND_WANDERING);
    for (const struct account *a = ledger.accounts; a < ledger.accounts + ledger.count; a++) {
        if (growth_trend(a, ledger.clump, sqrt(allowance)) == TREND_GROWING)
            return TREND_GROWING;
        double clumps = straying(a, ledger);
        if (clumps > 0)
            trend = MAX(trend, clumps > FAR_CLUMPS * allowance ? TREND_DOUBTFUL : TREND_WANDERING);
    }
    return trend;
}

/* Its growth, and two deviations by which its arrivals may have fallen short of their mean. */
static double hidden_overload(const struct account *account, struct ledger ledger)
{
    double created = created_in_span(account);
    double growth = fmax(backlog_at(account, AT_END) - backlog_at(account, AT_START), 0);
    if (straying(account, ledger) == 0)
        return 0;
    return created > 0 ? fmin((growth + 2 * sqrt(created * ledger.clump)) / created, 1) : 1;
}

double backlog_resolution(struct ledger ledger)
{
    struct account total = add_up(ledger);
    double worst = hidden_overload(&total, ledger);
    for (size_t i = 0; i < ledger.count; i++)
        worst = fmax(worst, hidden_overload(&ledger.accounts[i], ledger));
    return worst;
}
