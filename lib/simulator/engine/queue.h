/* A first-in, first-out buffer of flits, whose packets do not mix. */
#ifndef WEFT_SIMULATOR_ENGINE_QUEUE_H
#define WEFT_SIMULATOR_ENGINE_QUEUE_H

#include "simulator/engine/workload.h"

/** Start it as {0}. A packet stays at the front until its tail has left, so it can be at the front
 * of several queues; but it waits in only one, where its head is. */
struct queue {
    uint32_t flits;
    uint32_t front;
    uint32_t left;        /* flits of the front packet that have yet to leave; 0 if there is none */
    uint32_t waiting;     /* packets behind it */
    uint32_t first, last; /* of those */
};

/** Adds a packet, but none of its flits. Returns whether it is at the front. */
static inline bool queue_add_packet(struct queue *queue, struct packet *packets, uint32_t packet)
{
    if (!queue->left) {
        queue->front = packet;
        queue->left = packets[packet].message.flits;
        return true;
    }
    if (queue->waiting++)
        packets[queue->last].next = packet;
    else
        queue->first = packet;
    queue->last = packet;
    return false;
}

/** Once `left` is 0, brings the next packet to the front. Returns whether there was one. */
static inline bool queue_next_packet(struct queue *queue, const struct packet *packets)
{
    if (!queue->waiting)
        return false;
    queue->waiting--;
    queue->front = queue->first;
    queue->first = packets[queue->front].next;
    queue->left = packets[queue->front].message.flits;
    return true;
}

#endif
