/* Latencies, summed up in a fixed amount of memory. */
#ifndef WEFT_SIMULATOR_MEASUREMENT_STATISTICS_H
#define WEFT_SIMULATOR_MEASUREMENT_STATISTICS_H

#include "base/memory.h"

#include <weft/simulation.h>

enum {
    BATCHES = 10,
    /* Each doubling of latency is cut into 2^OCTAVE_BITS bins, none narrower than a cycle. */
    OCTAVE_BITS = 11,
};

struct histogram {
    uint64_t *bins;
    struct {
        uint64_t count, sum;
    } batches[BATCHES];
    uint64_t count, most;
};

/** An empty histogram. Test the pool's `failed` before using it. */
struct histogram histogram_create(pool *memory);

/** A batch holds the samples of one stretch of time, so that batches are nearly independent though
 * neighbouring samples are not. */
void histogram_add(struct histogram *histogram, unsigned batch, uint64_t latency);

/** Adds a sample to the batch that `cycle` falls in, if that is in the window from `start` to
 * before `stop`. Returns whether it is. */
bool histogram_add_in_window(struct histogram *histogram, uint64_t start, uint64_t stop,
                             uint64_t cycle, uint64_t latency);

/** The least latency that `percent` of the samples do not exceed, rounded down to its bin. */
double histogram_percentile(const struct histogram *histogram, unsigned percent);

/** The margin is NAN if any batch is empty. */
weft_latency histogram_summarise(const struct histogram *histogram);

#endif
