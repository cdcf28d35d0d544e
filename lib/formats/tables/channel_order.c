/* The certificate of a table's deadlock proof: its hops, lowest first. */
#include "base/error.h"
#include "routing/proof/dependencies.h"
#include "routing/table.h"

#include <jansson.h>
#include <weft/tables.h>

static gint compare_ranks(gconstpointer left, gconstpointer right, gpointer data)
{
    const uint32_t *ranks = data;
    uint32_t a = ranks[*(const uint32_t *)left], b = ranks[*(const uint32_t *)right];
    return (a > b) - (a < b);
}

static void write_hops(const weft_table *table, const uint32_t *hops, size_t count, FILE *stream)
{
    fprintf(stream,
            "{\"format\": \"weft-channel-order\", \"version\": 1, \"method\": \"%s\", \"order\": [",
            table->escape_ranks ? "escape" : "acyclic");
    for (size_t i = 0; i < count; i++) {
        const struct channel *c = &table->network->channels[hops[i] / table->vc_limit];
        json_t *hop = json_pack("{ss si si}", "from", weft_vertex_name(table->network, c->from),
                                "port", c->from_port, "vc", hops[i] % table->vc_limit);
        fputs(i ? ",\n" : "\n", stream);
        json_dumpf(hop, stream, 0);
        json_decref(hop);
    }
    fputs("\n]}\n", stream);
}

weft_status weft_table_write_certificate(const weft_table *table, FILE *stream, weft_error *error)
{
    if (table->verdict.deadlock_free != WEFT_PROVEN)
        return weft_fail(error, WEFT_INFEASIBLE,
                         "there is no certificate, since deadlock freedom is not proven");
    size_t total = (size_t)table->network->channel_count * table->vc_limit, count = 0;
    g_auto(pool) scratch = {0};
    uint32_t *hops = pool_new(&scratch, uint32_t, total);
    uint32_t *ranks =
        table->escape_ranks ? table->escape_ranks : pool_new(&scratch, uint32_t, total);
    if (scratch.failed)
        return weft_out_of_memory(error);
    if (!table->escape_ranks)
        TRY(dependencies_levels(table->dependencies, ranks, error));
    for (uint32_t hop = 0; hop < total; hop++) {
        if (ranks[hop])
            hops[count++] = hop;
    }
    g_qsort_with_data(hops, (gint)count, sizeof *hops, compare_ranks, ranks);
    write_hops(table, hops, count, stream);
    return WEFT_OK;
}
