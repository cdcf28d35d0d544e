/* A binary heap of channels, least key first, in which a channel's key can change. */
#ifndef WEFT_WORKLOAD_FLOWS_QUEUE_H
#define WEFT_WORKLOAD_FLOWS_QUEUE_H

#include "base/heap.h"

#include <math.h>

struct channel_queue {
    struct heap_entry *entries; /* from 1 to `count` */
    uint32_t *places;           /* by channel; 0 if it is not queued */
    uint32_t count;
};

static inline double queue_least(const struct channel_queue *queue)
{
    return queue->count ? queue->entries[1].key : INFINITY;
}

static inline void queue_put(struct channel_queue *queue, uint32_t place, struct heap_entry entry)
{
    queue->entries[place] = entry;
    queue->places[entry.item] = place;
}

static inline void queue_settle(struct channel_queue *queue, uint32_t hole, struct heap_entry entry)
{
    const struct heap_entry *entries = queue->entries;
    uint32_t start = hole;
    for (; hole > 1 && entry.key < entries[hole / 2].key; hole /= 2)
        queue_put(queue, hole, entries[hole / 2]);
    for (uint32_t child = 2 * hole; hole >= start && child <= queue->count; child = 2 * hole) {
        child += child < queue->count && entries[child + 1].key < entries[child].key;
        if (entry.key <= entries[child].key)
            break;
        queue_put(queue, hole, entries[child]);
        hole = child;
    }
    queue_put(queue, hole, entry);
}

/** An infinite key takes the channel out. O(log count). */
static inline void queue_set(struct channel_queue *queue, uint32_t channel, double key)
{
    uint32_t place = queue->places[channel];
    if (key < INFINITY) {
        queue_settle(queue, place ? place : ++queue->count, (struct heap_entry){key, channel});
    } else if (place) {
        struct heap_entry last = queue->entries[queue->count--];
        queue->places[channel] = 0;
        if (last.item != channel)
            queue_settle(queue, place, last);
    }
}

#endif
