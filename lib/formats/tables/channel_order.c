/* The certificate of a table's deadlock proof: its hops, lowest first. */
#include "base/error.h"
#include "routing/table.h"

#include <jansson.h>
#include <weft/tables.h>

weft_status weft_table_write_certificate(const weft_table *table, FILE *stream, weft_error *error)
{
    TRY(table_require_plain(table, "a certificate cannot", error));
    if (table->proof.verdict.deadlock_free != WEFT_PROVEN)
        return weft_fail(error, WEFT_INFEASIBLE,
                         "there is no certificate, since deadlock freedom is not proven");
    AUTO_VECTOR hop_list order = {0};
    TRY(proof_order(&table->proof, &order, error));
    fprintf(stream,
            "{\"format\": \"weft-channel-order\", \"version\": 1, \"method\": \"%s\", \"order\": [",
            table->proof.escape_ranks ? "escape" : "acyclic");
    for (size_t i = 0; i < order.count; i++) {
        const struct channel *c = &table->network->channels[order.items[i].channel];
        json_t *hop = json_pack("{ss si si}", "from", weft_vertex_name(table->network, c->from),
                                "port", c->from_port, "vc", order.items[i].vc);
        fputs(i ? ",\n" : "\n", stream);
        json_dumpf(hop, stream, 0);
        json_decref(hop);
    }
    fputs("\n]}\n", stream);
    return WEFT_OK;
}
