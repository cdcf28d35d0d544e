/* The one model of a routing table.
 *
 * A table is a dense array with an entry for each address and each vertex that has a choice to
 * make. Most entries are just a port. Anything more (a change of VC, exceptions by input,
 * alternatives) is a rule, stored once per vertex and named by a number above the vertex's ports.
 * Entries are one byte wide until some vertex needs more. */
#ifndef WEFT_ROUTING_TABLE_H
#define WEFT_ROUTING_TABLE_H

#include "network/network.h"

#include <weft/routing.h>

enum {
    MAX_VCS = 256
};

/** Of the cases that match a packet, those with the most specific input win. */
struct rule_case {
    uint16_t in_port, in_vc;
    weft_choice out;
};

typedef VECTOR(struct rule_case) case_list;

/** Its cases are in order of input port, input VC and output. */
struct rule {
    uint32_t entry;
    uint32_t count;
    bool reads_port;
    struct rule_case cases[];
};

/** A vertex that has entries. */
struct slot {
    uint32_t vertex;
    VECTOR(struct rule *) rules;
    GHashTable *rule_set;
};

struct weft_table {
    const weft_network *network;
    weft_network *own_network;   /* `network`, where a reader had to make it; else NULL */
    const weft_network *design;  /* the caller's network, if `network` is a fabric made from it */
    const weft_context *context; /* only while the table is being filled */
    uint32_t slot_count;
    struct slot *slots;
    uint32_t *slot_of; /* by vertex; WEFT_NONE for a host with one way out */
    unsigned width;    /* bytes in an entry */
    void *entries;     /* [address][slot]; 0 is no entry */
    unsigned vc_limit; /* above every VC that a rule names */

    GMutex lock; /* for threads that fill it */

    const char *engine;
    char *reason;
    const struct route_program *program; /* the description's route that it follows, or NULL */
    /* By vertex, an order of the routers in which every route on VC 0 goes up and then down, with
     * an earlier neighbour for all but the first of each island. NULL if the engine has none. */
    const uint32_t *ranks;
    weft_vc_advice advice;

    /* An address whose entries are not known, and which the check leaves out; or NULL. */
    const struct address *unchecked;

    /* What table_check() found. */
    weft_verdict verdict;
    /* Of the routes that `deadlock_free` covers. If that is proven they are acyclic: where the
     * proof is by escape channels, they are only those that lead into an escape. */
    struct dependencies *dependencies;
    uint32_t *escape_ranks; /* [channel][VC], 0 if no escape; NULL unless the proof is by them */
    pool memory;
};

/** An empty table. Routers and hosts with several ways out can have entries, and so can the
 * vertices flagged in `also`, which may be NULL. */
weft_status table_create(const weft_network *network, const bool *also, const weft_context *context,
                         weft_table **table, weft_error *error);

/** The entry that stands for these cases at a vertex. Sorts `cases`. It may move the entries, so no
 * other thread may use the table meanwhile. */
weft_status table_intern(weft_table *table, uint32_t vertex, struct rule_case *cases, size_t count,
                         uint32_t *entry, weft_error *error);

/** Proves or refutes the table and fills in its verdict. Whoever fills a table ends with this. */
weft_status table_check(weft_table *table, const weft_context *context, weft_error *error);

/** WEFT_INFEASIBLE, with advice, if so many physical VCs are fewer than the table's classes. */
weft_status table_check_vcs(const weft_table *table, size_t vcs, weft_error *error);

static inline uint32_t table_entry(const weft_table *table, uint32_t address, uint32_t slot)
{
    size_t at = (size_t)address * table->slot_count + slot;
    if (G_LIKELY(table->width == 1))
        return ((const uint8_t *)table->entries)[at];
    return table->width == 2 ? ((const uint16_t *)table->entries)[at]
                             : ((const uint32_t *)table->entries)[at];
}

/** `entry` is 0, one of the vertex's ports, or from table_intern(). */
static inline void table_set(weft_table *table, uint32_t address, uint32_t slot, uint32_t entry)
{
    size_t at = (size_t)address * table->slot_count + slot;
    if (G_LIKELY(table->width == 1))
        ((uint8_t *)table->entries)[at] = entry;
    else if (table->width == 2)
        ((uint16_t *)table->entries)[at] = entry;
    else
        ((uint32_t *)table->entries)[at] = entry;
}

/** One more than a slot's highest entry. */
static inline uint32_t table_entry_limit(const weft_table *table, uint32_t slot)
{
    const struct slot *s = &table->slots[slot];
    return table->network->vertices[s->vertex].ports + s->rules.count + 1;
}

/** The rule behind an entry, or NULL if the entry is just a port, or none. */
static inline const struct rule *table_rule(const weft_table *table, uint32_t slot, uint32_t entry)
{
    const struct slot *s = &table->slots[slot];
    uint32_t ports = table->network->vertices[s->vertex].ports;
    return entry > ports ? s->rules.items[entry - ports - 1] : NULL;
}

/** The first of the cases that win for an input, and how many they are. */
const struct rule_case *rule_match(const struct rule *rule, unsigned in_port, unsigned in_vc,
                                   size_t *count);

#endif
