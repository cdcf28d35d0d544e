#include "routing/table.h"

#include "base/error.h"
#include "routing/detours/detours.h"

void weft_table_destroy(weft_table *table)
{
    if (!table)
        return;
    if (!table->base)
        table->function->methods->destroy(table->function);
    if (table->detours && !table->protocol)
        detours_destroy(table->detours);
    g_free(table->protocol);
    weft_table_destroy(table->own_base);
    routing_proof_clear(&table->proof);
    g_free(table->ranks);
    g_free(table->reason);
    weft_network_destroy(table->own_network);
    g_free(table);
}

weft_status table_require_plain(const weft_table *table, const char *what, weft_error *error)
{
    if (!table->base)
        return WEFT_OK;
    if (!table->detours)
        return weft_fail(error, WEFT_UNSUPPORTED,
                         "%s keep requests and replies apart" REMEDY "leave out --protocol", what);
    return weft_fail(error, WEFT_UNSUPPORTED,
                     "%s follow detours, whose intermediate is drawn for each packet" REMEDY
                     "leave out --detour",
                     what);
}

weft_status table_check(weft_table *table, const weft_context *context, weft_error *error)
{
    routing_proof_clear(&table->proof);
    return routing_prove(table->function, WEFT_NONE, context, &table->proof, error);
}

size_t weft_table_lookup(const weft_table *table, uint32_t vertex, unsigned in_port, unsigned in_vc,
                         uint32_t address, weft_choice *choices, size_t capacity)
{
    struct choices ways =
        routing_choices(table->function, vertex, in_port, (struct packet_header){address, in_vc});
    for (size_t i = 0; i < MIN(ways.count, capacity); i++) {
        choices[i] = ways.cases[i].out;
        if (choices[i].vc == WEFT_ANY)
            choices[i].vc = in_vc;
    }
    return ways.count;
}

struct row_visitor {
    void (*visit)(void *data, const weft_row *row);
    void *data;
};

static void visit_rows(void *data, const struct rule_range *range)
{
    const struct row_visitor *visitor = data;
    const struct rule *rule = range->rule;
    for (const struct rule_case *one = rule->cases; one < rule->cases + rule->count; one++)
        visitor->visit(visitor->data,
                       &(weft_row){range->vertex, one->in_port, one->in_vc, range->first,
                                   range->last, range->stride, one->out});
}

weft_status weft_table_visit(const weft_table *table,
                             void (*visit)(void *data, const weft_row *row), void *data,
                             weft_error *error)
{
    return routing_visit_ranges(table->function, visit_rows, &(struct row_visitor){visit, data},
                                NULL, error);
}

const char *weft_table_engine(const weft_table *table)
{
    return table->engine;
}

const char *weft_table_reason(const weft_table *table)
{
    return table->reason;
}

const weft_verdict *weft_table_verdict(const weft_table *table)
{
    return &table->proof.verdict;
}
