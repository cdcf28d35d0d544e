/* The closed loop of requests and replies.
 *
 * A requester's requests are created as an offer's packets are. Each is issued once its requester
 * has fewer than the most outstanding, and its round trip lasts from then until its reply's tail
 * arrives. A responder holds a request from its tail's arrival until the reply, which is ready
 * after the service time, is taken to be sent. It serves all that it holds at once. */
#ifndef WEFT_SIMULATOR_TRAFFIC_EXCHANGES_H
#define WEFT_SIMULATOR_TRAFFIC_EXCHANGES_H

#include "simulator/engine/run.h"
#include "simulator/measurement/statistics.h"

/** Exchanges by number, oldest first. */
struct exchange_list {
    uint32_t first, last, count;
};

struct exchanges {
    const weft_network *network;
    const weft_exchange_setup *setup;
    uint64_t start, stop; /* the window */

    VECTOR(struct exchange) all;
    uint32_t spare;                 /* a list of unused ones */
    struct exchange_party *parties; /* by endpoint */
    uint64_t open;                  /* requests that were taken and have no reply yet */

    /* Of the replies that arrived in the window. */
    struct histogram round_trips, reply_latencies;
    GHashTable *by_arrays;
};

/** NULL if memory ran out. Whatever is not in `memory` is freed by exchanges_clear(). */
struct exchanges *exchanges_create(const weft_network *network, const weft_exchange_setup *setup,
                                   uint64_t start, uint64_t stop, pool *memory);
void exchanges_clear(struct exchanges *all);

/** Whether the endpoint has fewer requests outstanding than it may. */
bool exchanges_may_request(const struct exchanges *all, uint32_t endpoint);

/** Opens an exchange for a request that is being taken, and makes its number the tag. False if
 * memory ran out. */
bool exchanges_open(struct exchanges *all, uint32_t requester, struct message *request);

/** The tag that the request had before. */
uint32_t exchange_first_tag(const struct exchanges *all, const struct packet *packet);

/* These are as in struct workload. */
bool exchanges_have_room(const struct exchanges *all, uint32_t responder);
bool exchanges_take_reply(struct exchanges *all, uint32_t responder, uint64_t now,
                          struct message *reply);
void exchanges_deliver(struct exchanges *all, struct run *run, const struct packet *packet);

/** Fills in a point's round trips, with memory from `kept`. False if that ran out. */
bool exchanges_report(const struct exchanges *all, pool *kept, weft_load_point *point);

#endif
