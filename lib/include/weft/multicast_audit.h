/* Checking multicast tables from a file, whatever made them. */
#ifndef WEFT_MULTICAST_AUDIT_H
#define WEFT_MULTICAST_AUDIT_H

#include <weft/multicast.h>

typedef struct weft_multicast_audit_options {
    const weft_context *context;
    /** Who should send and receive. For a group that is not here, the rows say. */
    const weft_groups *groups;
    /** One of weft_switching_info(). NULL is "wormhole" if `ejection` is set, or else what the file
     * says, or else "cut-through". */
    const char *switching;
    /** Channels from a router to its own endpoint. 0 is what the file says, or else one. */
    size_t ejection;
} weft_multicast_audit_options;

#define WEFT_MULTICAST_AUDIT_OPTIONS_INIT                                                          \
    {                                                                                              \
        .context = NULL                                                                            \
    }

typedef enum weft_copy_cause {
    WEFT_COPY_MISSING,   /**< The member gets none. */
    WEFT_COPY_REPEATED,  /**< The vertex gets more than one. */
    WEFT_COPY_STRAY,     /**< The sender gets one, or a vertex that is no member and no relay. */
    WEFT_COPY_LOOP,      /**< A copy comes back to the port for ever. */
    WEFT_COPY_DEAD_PORT, /**< A row names a port with no working channel. */
} weft_copy_cause;

/** What goes wrong at a vertex with a packet from `sender`. That is WEFT_NONE where the tables
 * disagree with the groups whoever sends, and `port` is WEFT_NONE where no port is concerned. */
typedef struct weft_copy_fault {
    const char *group;
    uint32_t sender, at, port;
    weft_copy_cause cause;
} weft_copy_fault;

typedef struct weft_multicast_audit {
    /** There is no fault, and deadlock freedom is proven. */
    bool safe;
    /** Covers these tables and the unicast routes together. */
    weft_proof deadlock_free;
    /** The argument, and its conditions, ending with NULL. */
    const char *method;
    const char *const *assumes;
    const char *switching;
    unsigned ejection, vcs;

    /** The groups, those of them whose members were taken from the rows, and the packets followed:
     * one for each sender of each group. */
    size_t groups, inferred_groups;
    uint64_t senders;
    /** All the faults, those that are missing copies, and the first few. */
    uint64_t fault_total, unreachable;
    const weft_copy_fault *faults;
    size_t fault_count;

    /** A cycle that needs multicast. For each step, a group whose packet holds it and waits for the
     * next; NULL where a unicast packet does. */
    const weft_resource *cycle;
    const char *const *cycle_groups;
    size_t cycle_length;
} weft_multicast_audit;

/** Reads multicast.csv, or InfiniBand's port masks as OpenSM or `ibroute -M` dumps them, follows a
 * packet from every sender, and searches their dependencies and the table's for a cycle. Masks are
 * taken to use VL 0. Each sender costs the size of its tree, except that sound masks cost that only
 * once for a group. */
WEFT_API weft_status weft_multicast_audit_file(const weft_table *table, const char *path,
                                               const weft_multicast_audit_options *options,
                                               weft_multicast_audit **audit, weft_error *error);

WEFT_API void weft_multicast_audit_destroy(weft_multicast_audit *audit);

#endif
