/* Multicast tables as a file has them, and the steps that check them. */
#ifndef WEFT_MULTICAST_PROOFS_AUDIT_H
#define WEFT_MULTICAST_PROOFS_AUDIT_H

#include "multicast/groups.h"
#include "routing/table.h"

#include <weft/multicast_audit.h>

/** A group of masks is named by its multicast LID. */
#define MLID_FORMAT "0x%04X"

enum {
    FIRST_MLID = 0xc000,
    MLID_COUNT = 0xffff - FIRST_MLID, /* 0xffff is the permissive LID */
};

/** A row of multicast.csv, or one port of a mask, whose `in_port` is then WEFT_ANY. */
struct copy_entry {
    uint32_t group, step, worm, vertex;
    uint16_t in_port, in_vc, out_port, out_vc;
};

typedef struct copy_table {
    /* A mask copies to all its ports but the one that the packet came in on. */
    bool masks;
    name_table names; /* of the groups */
    VECTOR(struct copy_entry) entries;
} copy_table;

void copy_table_clear(copy_table *copies);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(copy_table, copy_table_clear)

/** A packet of `group` holds a hop while it waits for `next`, and also for an ejection channel if
 * it `delivers` there. Either hop's channel is WEFT_NONE for the vertex's own endpoint. */
struct copy_wait {
    uint32_t group;
    weft_hop held, next;
    bool delivers;
};

struct audit {
    weft_multicast_audit result;
    const weft_table *table;
    const weft_context *context;
    copy_table copies;
    const weft_group **listed; /* by the table's group; NULL where the rows say who is in it */
    struct copy_entry fork;    /* the first that makes a worm branch; its step is 0 if none does */
    VECTOR(weft_copy_fault) faults;
    pool memory;
};

/** Takes over `copies`. */
weft_status audit_copies(const weft_table *table, copy_table *copies,
                         const weft_multicast_audit_options *options, weft_multicast_audit **audit,
                         weft_error *error);

typedef void wait_visitor(void *data, const struct copy_wait *wait);

/** Follows a packet from every sender through the sorted entries, visits its waits, and sets the
 * audit's senders, faults and fork afresh. */
weft_status audit_walk(struct audit *audit, wait_visitor *visit, void *data, weft_error *error);

/** Walks the tables, and fills in all that concerns deadlock. */
weft_status audit_prove(struct audit *audit, bool cut_through, weft_error *error);

/** Orders entries by group, vertex, input and worm. */
int compare_entry_inputs(const void *left, const void *right);

#endif
