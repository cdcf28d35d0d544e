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

struct histogram histogram_create(pool *memory)
{
    return (struct histogram){.bins = pool_new(memory, uint64_t, BINS)};
}

void histogram_add(struct histogram *histogram, unsigned batch, uint64_t latency)
{
    histogram->bins[bin_of(latency)]++;
    histogram->batches[batch].count++;
    histogram->batches[batch].sum += latency;
    histogram->count++;
    histogram->most = MAX(histogram->most, latency);
}

bool histogram_add_in_window(struct histogram *histogram, uint64_t start, uint64_t stop,
                             uint64_t cycle, uint64_t latency)
{
    if (cycle < start || cycle >= stop)
        return false;
    histogram_add(histogram, (cycle - start) * BATCHES / (stop - start), latency);
    return true;
}

double histogram_percentile(const struct histogram *histogram, unsigned percent)
{
    if (!histogram->count)
        return NAN;
    uint64_t rank = MAX((histogram->count * percent + 99) / 100, 1);
    size_t bin = 0;
    for (uint64_t seen = histogram->bins[0]; seen < rank; seen += histogram->bins[bin])
        bin++;
    return (double)bin_start(bin);
}

/* Batches differ in size, so the mean is a ratio of two sums, and this is a ratio's variance. */
static double margin_of(const struct histogram *histogram, double mean)
{
    double squares = 0;
    for (unsigned b = 0; b < BATCHES; b++) {
        if (!histogram->batches[b].count)
            return NAN;
        double residual =
            (double)histogram->batches[b].sum - mean * (double)histogram->batches[b].count;
        squares += residual * residual;
    }
    return STUDENT_T * sqrt(squares * BATCHES / (BATCHES - 1)) / (double)histogram->count;
}

weft_latency histogram_summarise(const struct histogram *histogram)
{
    double sum = 0;
    for (unsigned b = 0; b < BATCHES; b++)
        sum += (double)histogram->batches[b].sum;
    double mean = histogram->count ? sum / (double)histogram->count : NAN;
    return (weft_latency){
        .packets = histogram->count,
        .mean = mean,
        .median = histogram_percentile(histogram, 50),
        .p99 = histogram_percentile(histogram, 99),
        .most = histogram->count ? (double)histogram->most : NAN,
        .margin = margin_of(histogram, mean),
    };
}
