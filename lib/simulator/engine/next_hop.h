/* Where a packet may go next, in terms of outputs and physical VCs. */
#ifndef WEFT_SIMULATOR_ENGINE_NEXT_HOP_H
#define WEFT_SIMULATOR_ENGINE_NEXT_HOP_H

#include "simulator/engine/host_ports.h"
#include "simulator/engine/run.h"

struct way {
    uint32_t output;
    uint8_t class;
    bool escape;
    uint64_t vcs; /* those of the class; all of its kind's to or from a node's own endpoint */
};

/** The routing's choices for one packet at one place. It fits two registers. */
struct ways {
    const struct rule_case *cases;
    uint32_t vertex;
    unsigned count : 18;
    unsigned class : 6;  /* that the packet came in, less `offset` */
    unsigned offset : 6; /* added to each choice's class */
    /* A channel into an endpoint lies on no cycle, so the packet may take any of its kind's VCs. */
    bool frees_last_hop : 1;
    bool is_raised_reply : 1; /* with that: its kind adds to the classes */
};

/** What the packet's kind adds to the classes that the routing gives. */
static inline unsigned kind_offset(const weft_simulator *simulator, const struct packet *packet)
{
    return packet->is_reply ? simulator->reply_offset : 0;
}

/** As simulator_class(), less that offset. */
static inline unsigned class_within_kind(const weft_simulator *simulator, uint32_t input_vc,
                                         unsigned offset)
{
    return MAX(simulator_class(simulator, input_vc), offset) - offset;
}

/** For a packet in an input VC of a router. There is at least one, since its route arrives. */
struct ways ways_from_input(const weft_simulator *simulator, uint32_t input_vc,
                            const struct packet *packet);

/** The same when the packet comes to the front of that VC, which must be told just once in each
 * router: a detour is drawn there, or enters its second leg. */
struct ways ways_on_arrival(struct run *run, uint32_t input_vc, struct packet *packet);

struct way ways_at(const weft_simulator *simulator, const struct ways *ways, uint32_t index);

/** Commits to one of them, by the simulator's selection rule, whether or not it has a free VC. */
struct way ways_choose(struct run *run, const struct ways *ways);

/** For a packet that can change its mind until it has a VC: chooses among the ways that have a VC
 * open to it now, an escape only if no other has, and narrows `vcs` to those. They are 0 if no way
 * has. `room` is the credits that the packet needs. */
struct way ways_choose_open(struct run *run, const struct ways *ways, uint32_t room);

/** Whether a packet should use ways_choose_open(), in a router that can, and not commit. */
static inline bool ways_stay_open(const weft_simulator *simulator, const struct ways *ways)
{
    return ways->count > 1 && (simulator->escapes || simulator->selection == SELECT_CREDITS);
}

/** The way out of a packet's source. */
struct way way_from_source(struct run *run, const struct packet *packet);

/** The same where hosts spread their packets over their ports. Sets the packet's address. */
struct way way_from_ports(struct run *run, host_ports *ports, struct packet *packet);

/** The credits that a packet needs before it may take an output VC of a router. */
static inline uint32_t room_needed(const weft_simulator *simulator, const struct packet *packet)
{
    return simulator->cut_through ? packet->message.flits : 0;
}

#endif
