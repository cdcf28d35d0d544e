/* What the endpoints send, and who is told when it arrives. */
#ifndef WEFT_SIMULATOR_ENGINE_WORKLOAD_H
#define WEFT_SIMULATOR_ENGINE_WORKLOAD_H

#include "base/random.h"
#include "routing/detours/header.h"

#include <weft/base.h>

/** A cycle that does not come. */
#define NEVER UINT64_MAX

/** Endpoints go by number, which is their address. */
struct message {
    uint64_t created; /* its latency counts from here, however long it waits to be sent */
    uint32_t destination;
    uint32_t flits;
    uint32_t tag; /* the workload's own */
    /* 0 for unicast; else see worms.h. Each copy is delivered with its own `destination`. */
    uint32_t worm;
};

struct packet {
    struct message message;
    uint32_t source;
    uint32_t address; /* that it is routed to: its destination's own, or that of one of its ports */
    uint32_t hops;    /* router-to-router channels so far */
    uint32_t next;    /* in the queue where its head waits behind another packet */
    struct detour_header detour;
    bool has_token;
    bool is_reply;
};

/** A source asks for a message only when it is ready to send one, so a backlog takes no memory:
 * `created` just falls behind `now`. A workload is a struct that starts with this one. */
struct workload {
    /** Hands over the endpoint's next message, if that has been created by `now`. If not, returns
     * false with `created` set to when to ask again, or to NEVER. */
    bool (*take)(struct workload *workload, uint32_t endpoint, uint64_t now,
                 struct message *message);
    /** Called in the cycle in which a packet's tail arrives. May be NULL. */
    void (*deliver)(struct workload *workload, const struct packet *packet, uint64_t now);
    /** These two are NULL unless the messages are requests. An endpoint then has a second source,
     * which asks this for replies, whose flits go first on their links. They take turns at a VC
     * that both want. */
    bool (*take_reply)(struct workload *workload, uint32_t endpoint, uint64_t now,
                       struct message *message);
    /** Whether a request may be delivered now. Only taking a reply makes room. */
    bool (*has_room)(const struct workload *workload, uint32_t endpoint);
    /* What an endpoint sends does not depend on what is delivered, and `take` touches nothing but
     * that endpoint's own state. The run may then be divided: threads take for different endpoints
     * at once, and `deliver` is called a few cycles late, though in order and on the run's thread.
     */
    bool open_loop;
    struct circuit_user *circuits; /* NULL, or see circuits.h. The workload is then not open-loop */
    bool ports_as_listed;          /* see host_ports.h */
    double load; /* the most flits a cycle that an endpoint offers steadily; 0 if there is no such
                    rate */
};

#endif
