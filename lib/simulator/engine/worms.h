/* A multicast plan's rows, as a simulator's routers and sources look them up. */
#ifndef WEFT_SIMULATOR_ENGINE_WORMS_H
#define WEFT_SIMULATOR_ENGINE_WORMS_H

#include "multicast/plan.h"
#include "simulator/engine/next_hop.h"

/** Sets simulator->worms from simulator->plan. O(rows). */
weft_status worms_index(weft_simulator *simulator, weft_error *error);

/** The packets that an endpoint sends to start a worm: one, or one for each of a host's ports that
 * the worm uses; none if the endpoint does not send it. The message of each has `worm` set to the
 * worm's index in the plan plus one, and `destination` counting from 0. Not for UNICAST_WORMS. */
uint32_t worm_packets(const weft_simulator *simulator, uint32_t worm, uint32_t endpoint);

/** The way out of its source for such a packet. */
struct way worm_way_from_source(const weft_simulator *simulator, const struct packet *packet);

struct worm_row {
    uint32_t vertex;
    uint16_t in_port, in_vc, out_port, out_vc;
};

/** The rows for a worm's packet in an input VC of a router; one that ejects comes first. */
const struct worm_row *worm_rows(const weft_simulator *simulator, uint32_t input_vc,
                                 const struct packet *packet, uint32_t *count);

struct way worm_way(const weft_simulator *simulator, const struct worm_row *row);

/** The VCs to a node's own endpoint that a packet in this input VC may take. With path worms they
 * stand for the ejection channels. */
uint64_t ejection_vcs(const weft_simulator *simulator, uint32_t input_vc);

#endif
