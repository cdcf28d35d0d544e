/* Detours over a table, which only knows routes from endpoints to addresses.
 *
 * A station is a router that an endpoint sends into, so the table has routes from it. Each leg
 * starts at a station as if that endpoint had sent it, on class 0. A first leg heads for a via, the
 * address of a random endpoint, and ends at the first station of the via's zone: the router that
 * would deliver it, or the group that a description puts that router in. A packet keeps to its
 * island, a largest set of stations that the wiring joins both ways.
 *
 * No part of this depends on a triple of source, intermediate and destination, so all of it is
 * found in a few walks of the table. */
#ifndef WEFT_ROUTING_DETOURS_DETOURS_H
#define WEFT_ROUTING_DETOURS_DETOURS_H

#include "base/adjacency.h"
#include "routing/detours/header.h"
#include "routing/loads.h"

#include <weft/detours.h>

enum detour_policy {
    DETOUR_VALIANT,
    DETOUR_UGAL,
};

struct station {
    uint32_t vertex;
    uint32_t entry; /* the port that its endpoint sends into; 0 on a node */
    uint32_t island;
    uint32_t zone;   /* the lowest station in it; WEFT_NONE if it is never drawn */
    uint32_t column; /* in `landings`; WEFT_NONE if it is a zone by itself, or in none */
    double chance;   /* that its zone is drawn */
};

struct via {
    uint32_t address, zone;
};

enum address_use {
    ADDRESS_SERVED = 1, /* the legs from all the island's stations arrive there */
    ADDRESS_DRAWN = 2,  /* and it is one of the island's vias */
};

struct detours {
    weft_detours summary;
    enum detour_policy policy;
    const weft_network *network;
    const routing_function *function;

    uint32_t station_count, island_count;
    struct station *stations;   /* island by island; one that is alone in its own is left out */
    uint32_t *first_station;    /* by island, and one more */
    uint32_t *station_of;       /* by vertex, or WEFT_NONE */
    adjacency zones;            /* the stations of each */
    uint8_t *uses;              /* by address, then island */
    ADJACENCY(struct via) vias; /* by island */

    /* By station, then column: of a first leg from there to each via, how many end at the column's
     * station, in PAIR_PARTS. */
    uint32_t column_count;
    uint64_t *landings;

    /* Under Valiant's policy: the pairs on each channel, and those that take a detour. */
    double *pair_loads;
    double pairs_detoured;
    pool memory;
};

static inline uint8_t *address_use(const struct detours *detours, uint32_t address, uint32_t island)
{
    return &detours->uses[(size_t)address * detours->island_count + island];
}

static inline uint32_t zone_at(const struct detours *detours, uint32_t vertex)
{
    uint32_t station = detours->station_of[vertex];
    return station == WEFT_NONE ? WEFT_NONE : detours->stations[station].zone;
}

void detours_destroy(struct detours *detours);

/* stations.c */

/** Finds the stations, islands and zones, for detours that have their network. O(V + E). */
weft_status detours_find_stations(struct detours *detours, weft_error *error);

/** Whether packets are ever sent to the address. */
bool is_destination(const weft_network *network, uint32_t address);

/** The zone of the island's stations that are next to the address, or WEFT_NONE. O(its ports). */
uint32_t zone_of_address(const struct detours *detours, uint32_t address, uint32_t island);

/** Whether a packet for the address draws an intermediate if this is its first router. It does not
 * if the router can deliver it, or some leg might not arrive. O(the address's ports). */
bool detours_apply(const struct detours *detours, uint32_t vertex, uint32_t address);

/* legs.c */

/** Follows every leg. Fills in the detours' uses, vias, chances and landings, and proves them as
 * proof_join() does, with the longest journey for `max_hops`. */
weft_status detours_prove(struct detours *detours, const weft_context *context,
                          routing_proof *proof, weft_error *error);

/* spread.c */

/** Adds the loads of Valiant's routing, and to `detoured` the rate that takes a detour. The flows
 * are in order of address, and each is at its source or its first router. One walk of the table. */
weft_status valiant_loads(const struct detours *detours, const struct routed_traffic *traffic,
                          const weft_context *context, double *loads, double *detoured,
                          weft_error *error);

/* mix.c */

/** routing_loads(), for a table with detours. */
weft_status detour_loads(const struct detours *detours, const struct routed_traffic *traffic,
                         const weft_context *context, double *loads, weft_error *error);

/* journey.c */

/** A packet at a vertex. The VC of its header is its class among those of both legs. */
struct journey {
    uint32_t vertex, in_port;
    struct packet_header header;
    struct detour_header detour;
    unsigned kind_offset; /* what a simulator adds to all its classes if it is a reply */
};

/** The table's choices for a leg. A choice's class is `offset` more than it says, or than `vc`
 * where it keeps the packet's. */
struct leg_choices {
    struct choices ways;
    unsigned vc, offset;
};

/** A random detour from a first router at which they apply. */
struct detour_header detour_draw(const struct detours *detours, uint32_t vertex, uint32_t address,
                                 struct random *random);

/** Updates a header when its packet comes from one router to the next. */
void detour_advance(const struct detours *detours, struct detour_header *header, uint32_t vertex);

/** Whether a journey that starts here has no wait between hops of two legs, so that it may be
 * `raised` from the start or not at all. */
bool has_one_leg(const struct detours *detours, const struct journey *at);

struct leg_choices detour_choices(const struct detours *detours, const struct journey *at);

/** A first leg passes through its packet's destination like any other router. */
static inline bool journey_is_over(const weft_network *network, const struct journey *at)
{
    return at->detour.leg != LEG_FIRST &&
           at->vertex == network->addresses[at->header.address].vertex;
}

/** Moves a packet on by the first of any alternatives. Its route must arrive. */
weft_hop detour_take_hop(const struct detours *detours, struct journey *at);

/** weft_table_path() by way of a random intermediate, which is WEFT_NONE if the packet goes
 * directly. `hops` starts empty. */
weft_status detour_path(const weft_table *table, uint32_t source, uint32_t address,
                        struct random *random, hop_list *hops, uint32_t *intermediate,
                        weft_error *error);

#endif
