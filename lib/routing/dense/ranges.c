/* A table as ranges: each vertex's entries, covered greedily by arithmetic progressions of
 * addresses. */
#include "base/context.h"
#include "base/error.h"
#include "routing/dense/dense.h"

enum {
    BLOCK = 32,    /* vertices whose entries are gathered in one sweep of the table */
    NEIGHBOURS = 3 /* later addresses with the same entry that are tried for a stride */
};

struct range_cover {
    const dense_table *table;
    uint32_t count;
    uint32_t *entries;   /* of one vertex; set to 0 once in a range */
    uint32_t *next_same; /* the next address with the same entry, or `count` */
    uint32_t *last_seen; /* by entry; in the end, its lowest address */
    range_visitor *visit;
    void *data;
};

static uint32_t run_length(const struct range_cover *c, uint32_t first, uint32_t stride)
{
    uint32_t length = 1;
    for (size_t a = (size_t)first + stride; a < c->count && c->entries[a] == c->entries[first];
         a += stride)
        length++;
    return length;
}

/* Tries the distances to the next few equal entries, and to the start of the next block of them. */
static uint32_t best_stride(const struct range_cover *c, uint32_t first, uint32_t *best_length)
{
    uint32_t best = 1;
    *best_length = run_length(c, first, 1);
    uint32_t other = first + *best_length - 1;
    for (int i = 0; i < NEIGHBOURS && (other = c->next_same[other]) < c->count; i++) {
        uint32_t length = run_length(c, first, other - first);
        if (length > *best_length) {
            *best_length = length;
            best = other - first;
        }
    }
    return best;
}

static void cover_slot(const struct range_cover *c, uint32_t slot)
{
    for (uint32_t entry = 0; entry < dense_entry_limit(c->table, slot); entry++)
        c->last_seen[entry] = c->count;
    for (uint32_t a = c->count; a-- > 0;) {
        c->next_same[a] = c->last_seen[c->entries[a]];
        c->last_seen[c->entries[a]] = a;
    }
    for (uint32_t first = 0; first < c->count; first++) {
        uint32_t entry = c->entries[first], length;
        if (!entry)
            continue;
        uint32_t stride = best_stride(c, first, &length);
        for (uint32_t i = 0; i < length; i++)
            c->entries[first + i * stride] = 0;
        const struct slot *s = &c->table->slots[slot];
        uint32_t rank = entry <= s->ports ? entry : s->ports + 1 + c->last_seen[entry];
        c->visit(c->data, &(struct rule_range){dense_rule(c->table, slot, entry), s->vertex, first,
                                               first + (length - 1) * stride, stride, rank});
    }
}

weft_status dense_visit_ranges(const routing_function *function, range_visitor *visit, void *data,
                               const weft_context *context, weft_error *error)
{
    const dense_table *table = function_as_dense(function);
    struct range_cover c = {table, table->network->address_count, .visit = visit, .data = data};
    uint32_t entries = 0;
    for (uint32_t slot = 0; slot < table->slot_count; slot++)
        entries = MAX(entries, dense_entry_limit(table, slot));
    /* The padding keeps the block's rows out of each other's cache sets. */
    size_t pitch = (size_t)c.count + 16;
    g_auto(pool) scratch = {0};
    uint32_t *block = pool_new(&scratch, uint32_t, BLOCK * pitch);
    c.next_same = pool_new(&scratch, uint32_t, c.count);
    c.last_seen = pool_new(&scratch, uint32_t, entries);
    if (scratch.failed)
        return weft_out_of_memory(error);
    for (uint32_t first = 0; first < table->slot_count; first += BLOCK) {
        if (!context_progress(context, "listing routes", (double)first / table->slot_count))
            return weft_interrupted(error);
        uint32_t size = MIN(BLOCK, table->slot_count - first);
        for (uint32_t a = 0; a < c.count; a++) {
            for (uint32_t i = 0; i < size; i++)
                block[i * pitch + a] = dense_entry(table, a, first + i);
        }
        for (uint32_t i = 0; i < size; i++) {
            c.entries = block + i * pitch;
            cover_slot(&c, first + i);
        }
    }
    return WEFT_OK;
}
