/* Multicast groups, and plans for them that are proven free of deadlock together with unicast. */
#ifndef WEFT_MULTICAST_H
#define WEFT_MULTICAST_H

#include <stdio.h>
#include <weft/tables.h>

/** A list of groups. Borrows its network, which must outlive it. */
typedef struct weft_groups weft_groups;

typedef struct weft_group {
    const char *name;
    /** The vertex that sends; or WEFT_NONE for a shared group, in which any member does. */
    uint32_t source;
    /** Distinct hosts and nodes in order of vertex, the source not among them. */
    const uint32_t *members;
    size_t member_count;
} weft_group;

/** An empty list. O(channels). */
WEFT_API weft_groups *weft_groups_create(const weft_network *network);
WEFT_API void weft_groups_destroy(weft_groups *groups);

/** Appends a group with a new name. A repeated member counts once, and the source is left out of
 * the members, since it has the message already. A shared group needs a two-way network. */
WEFT_API weft_status weft_groups_add(weft_groups *groups, const char *name, uint32_t source,
                                     const uint32_t *members, size_t count, weft_error *error);

/** Appends a group of every working endpoint. `source` is as for weft_groups_add(). */
WEFT_API weft_status weft_groups_add_broadcast(weft_groups *groups, const char *name,
                                               uint32_t source, weft_error *error);

/** Appends `count` rooted groups of `size` members drawn at random, each named by its index. The
 * working endpoints take turns to be the source, in a random order. O(endpoints + count * size). */
WEFT_API weft_status weft_groups_add_random(weft_groups *groups, size_t count, size_t size,
                                            uint64_t seed, weft_error *error);

/** The same with sizes drawn from `least` to `most`, each equally likely. */
WEFT_API weft_status weft_groups_add_mixed(weft_groups *groups, size_t count, size_t least,
                                           size_t most, uint64_t seed, weft_error *error);

/** A group, valid until the next is added; NULL past the last. */
WEFT_API const weft_group *weft_groups_at(const weft_groups *groups, size_t index);

/** Reads a CSV file with the columns group, source and member. */
WEFT_API weft_status weft_groups_open(const weft_network *network, const char *path,
                                      const weft_context *context, weft_groups **groups,
                                      weft_error *error);

/** Writes what weft_groups_open() reads. */
WEFT_API weft_status weft_groups_write(const weft_groups *groups, FILE *stream, weft_error *error);

/** A plan. Borrows its table and its groups, which must outlive it and not change. */
typedef struct weft_multicast weft_multicast;

typedef struct weft_multicast_options {
    const weft_context *context;
    /** One of weft_scheme_info(). NULL is "tree". */
    const char *scheme;
    /** Channels from a router to its own endpoint. 0 asks for the fewest that the scheme needs. */
    size_t ejection;
    /** "wormhole" or "cut-through". NULL is the scheme's own. */
    const char *switching;
    /** The most VC classes to use, unicast's included. 0 allows as many as the proof needs. */
    size_t vcs;
    /** Makes a tree safe under wormhole switching, by a token for each group of switches. */
    bool tokens;
} weft_multicast_options;

#define WEFT_MULTICAST_OPTIONS_INIT                                                                \
    {                                                                                              \
        .context = NULL                                                                            \
    }

/** Plans every group and checks the plan together with the table's routes. A deadlock or a member
 * out of reach is part of the verdict, not a failure. Takes a few passes over the network's turns,
 * and then for each member time proportional to its route's length and the routers' radix. */
WEFT_API weft_status weft_multicast_plan(const weft_table *table, const weft_groups *groups,
                                         const weft_multicast_options *options,
                                         weft_multicast **plan, weft_error *error);

WEFT_API void weft_multicast_destroy(weft_multicast *plan);

WEFT_API weft_info weft_scheme_info(size_t index);

/** One thing that a packet holds while it waits for the next in a cycle. */
typedef struct weft_resource {
    /** A channel on a VC class. The channel is WEFT_NONE for an ejection channel. */
    weft_hop hop;
    /** The router that it leaves, and the class of an ejection channel or else WEFT_NONE. */
    uint32_t vertex, ejection;
} weft_resource;

typedef struct weft_multicast_verdict {
    /** Unicast is safe, every member gets one copy, and deadlock freedom is proven. */
    bool safe;
    /** If not, the first reason, as a message. */
    const char *problem;
    /** Covers the plan and the table's routes together. */
    weft_proof deadlock_free;
    /** The argument behind the proof, and its conditions, ending with NULL. */
    const char *method;
    const char *const *assumes;
    /** Members that get no copy, summed over the groups. */
    uint64_t unreachable;

    const char *scheme;
    /** "cut-through" or "wormhole". */
    const char *switching;
    unsigned ejection;
    /** The VC classes that a router needs, unicast's included. */
    unsigned vcs;
    /** The class that shared groups travel on, or WEFT_NONE if there are none. */
    uint32_t shared_vc;

    size_t groups, worms;
    /** Dependent rounds, and the longest serial chain of worms, in any one group. */
    unsigned steps, startups;
    /** The hops of all worms, and the most in one from its source to a member. Hosts' channels
     * count. */
    uint64_t channels;
    uint32_t longest;

    /** The counter-example, if deadlock freedom is refuted. */
    const weft_resource *cycle;
    size_t cycle_length;

    /** The rooted trees that are proven to have the fewest channels within the legal turns. */
    size_t least_trees;
} weft_multicast_verdict;

WEFT_API const weft_multicast_verdict *weft_multicast_get_verdict(const weft_multicast *plan);

typedef struct weft_worm_hop {
    weft_hop hop;
    /** The index of the earlier hop that feeds this one, or WEFT_NONE at the source. */
    uint32_t after;
    /** Whether the endpoint at the far end takes a copy. */
    bool delivers;
} weft_worm_hop;

/** A packet that is sent once and copied on its way. */
typedef struct weft_worm {
    /** The group's index, the worm's number in it from 0, and its round from 1. */
    uint32_t group, number, step;
    /** In a shared group, the member with the longest way to another. The other members send over
     * the same links. */
    uint32_t source;
    const weft_worm_hop *hops;
    size_t hop_count;
} weft_worm;

/** Worms are in order of group. NULL past the last. */
WEFT_API const weft_worm *weft_multicast_worm(const weft_multicast *plan, size_t index);

/** At `vertex`, a packet of this worm that came in on `in_port` and `in_vc` is copied to `out_port`
 * and `out_vc`. Port 0 is the vertex's own endpoint. */
typedef struct weft_multicast_row {
    const weft_worm *worm;
    uint32_t vertex;
    uint16_t in_port, in_vc, out_port, out_vc;
    /** The token that the packet must hold first, or WEFT_NONE. */
    uint32_t token;
} weft_multicast_row;

/** Calls `visit` for every row, in order of worm, vertex, input and output. A shared group has rows
 * for every sender. */
WEFT_API weft_status weft_multicast_visit(const weft_multicast *plan,
                                          void (*visit)(void *data, const weft_multicast_row *row),
                                          void *data, weft_error *error);

/** Writes the rows in one of the formats of weft_multicast_writer_info(); NULL is "csv".
 * WEFT_INFEASIBLE if the plan is not safe. */
WEFT_API weft_status weft_multicast_write(const weft_multicast *plan,
                                          const weft_table_write_options *options, FILE *stream,
                                          weft_error *error);

WEFT_API weft_info weft_multicast_writer_info(size_t index);

#endif
