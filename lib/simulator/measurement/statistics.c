#include "simulator/measurement/statistics.h"

#include <math.h>

enum {
    BINS = (64 - OCTAVE_BITS + 1) << OCTAVE_BITS
};

/* The 97.5th percentile of Student's t with BATCHES - 1 degrees of freedom. */
#define STUDENT_T 2.262157
G_STATIC_ASSERT(BATCHES == 10);

static size_t bin_of(uint64_t latency)
{
    unsigned shift = 63 - __builtin_clzll(latency >> OCTAVE_BITS | 1);
    return ((size_t)shift << OCTAVE_BITS) + (latency >> shift);
}

static uint64_t bin_start(size_t bin)
{
    size_t shift = MAX(bin >> OCTAVE_BITS, 1) - 1;
    return (uint64_t)(bin - (shift << OCTAVE_BITS)) << shift;
}

struct tally tally_create(pool *memory)
{
    return (struct tally){.bins = pool_new(memory, uint64_t, BINS)};
}

void tally_add(struct tally *tally, unsigned batch, uint64_t latency)
{
    tally->bins[bin_of(latency)]++;
    tally->batches[batch].count++;
    tally->batches[batch].sum += latency;
    tally->count++;
    tally->most = MAX(tally->most, latency);
}

bool tally_add_in_window(struct tally *tally, uint64_t start, uint64_t stop, uint64_t cycle,
                         uint64_t latency)
{
    if (cycle < start || cycle >= stop)
        return false;
    tally_add(tally, (cycle - start) * BATCHES / (stop - start), latency);
    return true;
}

double tally_percentile(const struct tally *tally, unsigned percent)
{
    if (!tally->count)
        return NAN;
    uint64_t rank = MAX((tally->count * percent + 99) / 100, 1);
    size_t bin = 0;
    for (uint64_t seen = tally->bins[0]; seen < rank; seen += tally->bins[bin])
        bin++;
    return (double)bin_start(bin);
}

/* Batches differ in size, so the mean is a ratio of two sums, and this is a ratio's variance. */
static double margin_of(const struct tally *tally, double mean)
{
    double squares = 0;
    for (unsigned b = 0; b < BATCHES; b++) {
        if (!tally->batches[b].count)
            return NAN;
        double residual = (double)tally->batches[b].sum - mean * (double)tally->batches[b].count;
        squares += residual * residual;
    }
    return STUDENT_T * sqrt(squares * BATCHES / (BATCHES - 1)) / (double)tally->count;
}

weft_latency tally_summarise(const struct tally *tally)
{
    double sum = 0;
    for (unsigned b = 0; b < BATCHES; b++)
        sum += (double)tally->batches[b].sum;
    double mean = tally->count ? sum / (double)tally->count : NAN;
    return (weft_latency){
        .packets = tally->count,
        .mean = mean,
        .median = tally_percentile(tally, 50),
        .p99 = tally_percentile(tally, 99),
        .most = tally->count ? (double)tally->most : NAN,
        .margin = margin_of(tally, mean),
    };
}
