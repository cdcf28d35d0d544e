/* Threads that have no run of their own left, and help with the regions of the others'.
 *
 * A run never waits for a helper to turn up: it works through its own batch from the front, and any
 * helpers take from the back. So it waits only for items that have been begun, and with the same
 * helper each item mostly stays in one core's cache. Whoever waits spins briefly and then sleeps.
 */
#ifndef WEFT_SIMULATOR_ENGINE_CREW_H
#define WEFT_SIMULATOR_ENGINE_CREW_H

#include <pthread.h>
#include <stdbool.h>
#include <stdint.h>

struct crew {
    pthread_mutex_t lock;
    pthread_cond_t posted, finished;
    struct batch *open; /* those with items that nobody has taken */
    uint32_t news;      /* counts the batches, and the dismissal */
    bool dismissed;
};

void crew_init(struct crew *crew);
void crew_clear(struct crew *crew);

/** Calls `work` for each item below `count`, and returns when all are done. With a NULL crew the
 * caller does them all. */
void crew_share(struct crew *crew, void (*work)(void *data, uint32_t item), void *data,
                uint32_t count);

/** Helps for about so long. Returns false once the crew is dismissed. */
bool crew_help(struct crew *crew, int64_t microseconds);

/** No more batches will come. */
void crew_dismiss(struct crew *crew);

#endif
