/* The routing function that is a dense array. Only lib/routing may include this folder's headers.
 *
 * The array has an entry for each address and each vertex with rules. An entry is the number of a
 * rule, and mostly just a port. Any other rule (a change of VC, exceptions by input, alternatives)
 * is stored once for its vertex. Entries are one byte wide until some vertex needs more. */
#ifndef WEFT_ROUTING_DENSE_DENSE_H
#define WEFT_ROUTING_DENSE_DENSE_H

#include "routing/table.h"

typedef VECTOR(struct rule_case) case_list;

/** A vertex that has entries. */
struct slot {
    uint32_t vertex, ports;
    VECTOR(struct rule *) rules; /* those numbered above its ports */
    GHashTable *rule_set;
};

typedef struct dense_table {
    routing_function function;
    const weft_network *network;
    const weft_context *context; /* only while the table is being filled */
    uint32_t slot_count;
    struct slot *slots;
    uint32_t *slot_of;       /* by vertex; WEFT_NONE if it has no rules */
    unsigned width;          /* bytes in an entry */
    void *entries;           /* [address][slot] */
    struct rule *port_rules; /* by port, for all vertices; that of port 0 has no cases */
    GMutex lock;             /* for threads that fill it */
} dense_table;

/** NULL if the function is of another kind. */
const dense_table *function_as_dense(const routing_function *function);

/** The array of a table from table_create(). */
static inline dense_table *table_dense(const weft_table *table)
{
    return (dense_table *)table->function;
}

static inline bool is_plain_port(const struct rule_case *c, uint32_t ports)
{
    return c->in_port == WEFT_ANY && c->in_vc == WEFT_ANY && c->out.vc == WEFT_ANY &&
           !c->out.escape && c->out.port >= 1 && c->out.port <= ports;
}

weft_status dense_intern_rule(dense_table *table, uint32_t vertex, struct rule_case *cases,
                              size_t count, uint32_t *entry, weft_error *error);

/** The entry that stands for these cases at a vertex. Sorts `cases`. It may move the entries, so no
 * other thread may use the table meanwhile. Most entries are plain ports, which take no call. */
static inline weft_status dense_intern(dense_table *table, uint32_t vertex, struct rule_case *cases,
                                       size_t count, uint32_t *entry, weft_error *error)
{
    bool plain = count == 1 && is_plain_port(cases, table->network->vertices[vertex].ports);
    *entry = plain ? cases->out.port : 0;
    return plain || !count ? WEFT_OK : dense_intern_rule(table, vertex, cases, count, entry, error);
}

/** As table_write(). */
weft_status dense_write(dense_table *table, uint32_t vertex, uint32_t address,
                        struct rule_case *cases, size_t count, weft_error *error);

/** The method `visit_ranges`. O(addresses * routers). */
weft_status dense_visit_ranges(const routing_function *function, range_visitor *visit, void *data,
                               const weft_context *context, weft_error *error);

static inline uint32_t dense_entry(const dense_table *table, uint32_t address, uint32_t slot)
{
    size_t at = (size_t)address * table->slot_count + slot;
    if (G_LIKELY(table->width == 1))
        return ((const uint8_t *)table->entries)[at];
    return table->width == 2 ? ((const uint16_t *)table->entries)[at]
                             : ((const uint32_t *)table->entries)[at];
}

/** `entry` is 0, one of the vertex's ports, or from dense_intern(). */
static inline void dense_set(dense_table *table, uint32_t address, uint32_t slot, uint32_t entry)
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
static inline uint32_t dense_entry_limit(const dense_table *table, uint32_t slot)
{
    return table->slots[slot].ports + table->slots[slot].rules.count + 1;
}

/** The rule behind an entry. */
static inline const struct rule *dense_rule(const dense_table *table, uint32_t slot, uint32_t entry)
{
    const struct slot *s = &table->slots[slot];
    return entry > s->ports ? s->rules.items[entry - s->ports - 1] : &table->port_rules[entry];
}

/** Any vertex's rule for an address. */
static inline const struct rule *dense_rule_at(const dense_table *table, uint32_t vertex,
                                               uint32_t address)
{
    uint32_t slot = table->slot_of[vertex];
    return slot == WEFT_NONE ? table->port_rules
                             : dense_rule(table, slot, dense_entry(table, address, slot));
}

/** Whether two rules, of any tables, have the same cases. */
static inline gboolean rules_equal(const void *left, const void *right)
{
    const struct rule *a = left, *b = right;
    for (uint32_t i = 0; a->count == b->count && i < a->count; i++) {
        const struct rule_case *x = &a->cases[i], *y = &b->cases[i];
        if (case_input(x) != case_input(y) || x->out.port != y->out.port ||
            x->out.vc != y->out.vc || x->out.escape != y->out.escape)
            return false;
    }
    return a->count == b->count;
}

#endif
