/* From rows to a table's entries. Each vertex's addresses are swept in order, with every row
 * waiting in a list at the next address that it covers, so memory does not grow with the overlap.
 */
#include "base/context.h"
#include "base/error.h"
#include "base/limits.h"
#include "base/search.h"
#include "routing/dense/dense.h"

/* Rows may cover an entry several times: once for each input and each alternative. */
enum {
    COVERED_ENTRIES_PER_STEP = 8
};

struct row_sweep {
    dense_table *table;
    const uint32_t *address_map;
    uint32_t address_count;
    /* Lists of the vertex's rows. Each number is a row's plus one, and 0 ends the list. */
    uint32_t *waiting; /* by address */
    uint32_t *next;    /* by row */
    uint32_t *alone;   /* by row: the entry where no other row applies, once known */
    struct rule_case *cases;
    uint64_t rule_bytes;
};

static void wait_at(struct row_sweep *sweep, uint32_t row, uint32_t address)
{
    sweep->next[row] = sweep->waiting[address];
    sweep->waiting[address] = row + 1;
}

/* Collects the cases at an address and moves their rows on. `carried` counts those that applied at
 * the address before as well. */
static size_t gather(struct row_sweep *sweep, const weft_row *rows, uint32_t address,
                     size_t *carried)
{
    size_t count = 0;
    *carried = 0;
    for (uint32_t link = sweep->waiting[address]; link;) {
        uint32_t r = link - 1;
        const weft_row *row = &rows[r];
        link = sweep->next[r];
        sweep->cases[count++] = (struct rule_case){row->in_port, row->in_vc, row->out};
        *carried += row->stride == 1 && row->first < address;
        if (row->last - address >= row->stride)
            wait_at(sweep, r, address + row->stride);
    }
    sweep->waiting[address] = 0;
    return count;
}

static weft_status intern(struct row_sweep *sweep, uint32_t vertex, size_t count, uint32_t *entry,
                          weft_error *error)
{
    dense_table *table = sweep->table;
    const struct slot *slot = &table->slots[table->slot_of[vertex]];
    size_t known = slot->rules.count;
    TRY(dense_intern(table, vertex, sweep->cases, count, entry, error));
    if (slot->rules.count == known)
        return WEFT_OK;
    sweep->rule_bytes += sizeof(struct rule) + count * sizeof(struct rule_case);
    return limit_check(table->context, LIMIT_TABLE_BYTES, sweep->rule_bytes, error);
}

static weft_status fill_vertex(struct row_sweep *sweep, const weft_row *rows, size_t row_count,
                               weft_error *error)
{
    uint32_t vertex = rows->vertex, slot = sweep->table->slot_of[vertex], entry = 0;
    for (uint32_t r = 0; r < row_count; r++) {
        sweep->alone[r] = 0;
        wait_at(sweep, r, rows[r].first);
    }
    size_t count_before = 0;
    for (uint32_t address = 0; address < sweep->address_count; address++) {
        uint32_t head = sweep->waiting[address];
        size_t carried, count = gather(sweep, rows, address, &carried);
        if (count == 1 && !sweep->alone[head - 1])
            TRY(intern(sweep, vertex, 1, &sweep->alone[head - 1], error));
        if (count == 1)
            entry = sweep->alone[head - 1];
        else if (count != count_before || carried != count)
            TRY(intern(sweep, vertex, count, &entry, error));
        count_before = count;
        if (count && sweep->address_map[address] != WEFT_NONE)
            dense_set(sweep->table, sweep->address_map[address], slot, entry);
    }
    return WEFT_OK;
}

static int compare_vertices(const void *left, const void *right)
{
    const weft_row *a = left, *b = right;
    return THREE_WAY(a->vertex, b->vertex);
}

weft_status table_from_rows(const weft_network *network, weft_row *rows, size_t row_count,
                            const uint32_t *address_map, uint32_t address_count,
                            const weft_context *context, weft_table **table, weft_error *error)
{
    g_auto(pool) scratch = {0};
    bool *has_rows = pool_new(&scratch, bool, network->vertex_count), sorted = true;
    struct row_sweep sweep = {
        .address_map = address_map,
        .address_count = address_count,
        .waiting = pool_new(&scratch, uint32_t, address_count),
        .next = pool_new(&scratch, uint32_t, row_count),
        .alone = pool_new(&scratch, uint32_t, row_count),
        .cases = pool_new(&scratch, struct rule_case, row_count),
    };
    if (scratch.failed || row_count >= UINT32_MAX)
        return weft_out_of_memory(error);
    uint64_t covered = 0;
    for (size_t r = 0; r < row_count; r++) {
        has_rows[rows[r].vertex] = true;
        covered += (rows[r].last - rows[r].first) / rows[r].stride + 1;
        sorted &= !r || rows[r - 1].vertex <= rows[r].vertex;
    }
    TRY(limit_check(context, LIMIT_STEPS, covered / COVERED_ENTRIES_PER_STEP, error));
    if (!sorted)
        qsort(rows, row_count, sizeof *rows, compare_vertices);

    g_autoptr(weft_table) made = NULL;
    TRY(table_create(network, has_rows, context, &made, error));
    sweep.table = table_dense(made);
    for (size_t first = 0, end = 0; first < row_count; first = end) {
        while (end < row_count && rows[end].vertex == rows[first].vertex)
            end++;
        if (!context_progress(context, "filling the table", (double)first / (double)row_count))
            return weft_interrupted(error);
        TRY(fill_vertex(&sweep, rows + first, end - first, error));
    }
    *table = g_steal_pointer(&made);
    return WEFT_OK;
}
