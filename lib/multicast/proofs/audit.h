/* Multicast tables as a file has them, and the steps that check them. */
#ifndef WEFT_MULTICAST_PROOFS_AUDIT_H
#define WEFT_MULTICAST_PROOFS_AUDIT_H

#include "base/search.h"
#include "multicast/plan.h"

#include <weft/multicast_audit.h>

/** A group of masks is named by its multicast LID. */
#define MLID_FORMAT "0x%04X"

enum {
    FIRST_MLID = 0xc000,
    MLID_COUNT = 0xffff - FIRST_MLID, /* 0xffff is the permissive LID */
};

/** The routers that a file says its rules are for. Each field is 0 where it does not say. */
struct stated_routers {
    const struct multicast_scheme *scheme;
    const char *switching;
    unsigned ejection, ejection_classes;
};

typedef struct copy_table {
    /* A mask is a rule for each of its ports, with WEFT_ANY as the input. It copies to all but the
     * one that the packet came in on. */
    bool masks;
    name_table names; /* of the groups */
    VECTOR(struct copy_rule) rules;
    VECTOR(uint32_t) token_parents;
    struct stated_routers routers;
} copy_table;

void copy_table_clear(copy_table *copies);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(copy_table, copy_table_clear)

/** An input that a packet reaches, and the run of the table's rules that match it there. */
struct reached_input {
    uint32_t group, worm, in_port;
    size_t first, end;
};

struct table_audit {
    weft_multicast_audit result;
    const weft_table *table;
    const weft_context *context;
    copy_table copies;
    const weft_group **listed; /* by the table's group; NULL where the rows say who is in it */
    VECTOR(weft_copy_fault) faults;
    VECTOR(struct reached_input) reached;
    bool all_unicast; /* as in copy_rules */
    VECTOR(struct ejection_layout) layouts;
    pool memory;
};

/** Takes over `copies`. */
weft_status audit_copies(const weft_table *table, copy_table *copies,
                         const weft_multicast_audit_options *options, weft_multicast_audit **audit,
                         weft_error *error);

/** Follows a packet from every sender through the sorted rules, and fills in the senders, the
 * faults and the inputs reached. It clears `all_unicast` unless that is true. */
weft_status audit_deliveries(struct table_audit *audit, weft_error *error);

#endif
