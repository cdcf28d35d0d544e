#include "hardware/circuits/routing_rows.h"

#include "base/error.h"
#include "base/search.h"

enum {
    /* A row of up to this many addresses costs less as a list than with a divider. */
    LONGEST_LIST = 48,
};

static const struct rule_case to_endpoint = {WEFT_ANY, WEFT_ANY, {0, 0}};
static const struct rule_case nowhere = {WEFT_ANY, WEFT_ANY, {0, WEFT_ANY}};

/* For the node's own address, and for a vertex with no patterns. */
static const struct rule own_rule = {&to_endpoint, 1}, no_rule = {&nowhere, 1};

struct covering {
    struct cover cover;
    uint32_t only;
    bool exhausted;
    void (*visit)(void *data, const struct cover *cover);
    void *data;
};

static uint32_t own_address(const weft_network *network, uint32_t vertex)
{
    return has_own_endpoint(network, vertex) ? network->vertices[vertex].endpoint : WEFT_NONE;
}

/* With a stride that is a power of two, a row falls into at most two aligned blocks for each bit.
 */
static void add_addresses(struct covering *c, struct progression row, uint32_t rank)
{
    bool aligned = !(row.stride & (row.stride - 1));
    if (!aligned && (row.last - row.first) / row.stride >= LONGEST_LIST) {
        c->exhausted |= !vector_push(&c->cover.progressions, row);
        return;
    }
    for (uint64_t first = row.first, span; first <= row.last; first += span) {
        span = row.stride;
        while (aligned && !(first & span) && first + 2 * span - row.stride <= row.last)
            span *= 2;
        c->exhausted |= !vector_push(&c->cover.patterns,
                                     (struct pattern){row.rule, first, span - row.stride, rank});
    }
}

static int compare_patterns(const void *left, const void *right)
{
    const struct pattern *a = left, *b = right;
    ORDER_BY(a->rank, b->rank);
    return THREE_WAY(a->value, b->value);
}

/* The rule with the most patterns needs none. */
static void drop_usual_rule(struct cover *cover)
{
    struct pattern *patterns = cover->patterns.items;
    size_t count = cover->patterns.count, longest = 0, kept = 0;
    if (count)
        qsort(patterns, count, sizeof *patterns, compare_patterns);
    cover->usual = &no_rule;
    for (size_t i = 0, run = 0; i < count; i++) {
        run = i && patterns[i].rule == patterns[i - 1].rule ? run + 1 : 1;
        if (run > longest) {
            longest = run;
            cover->usual = patterns[i].rule;
        }
    }
    for (size_t i = 0; i < count; i++) {
        if (patterns[i].rule != cover->usual)
            patterns[kept++] = patterns[i];
    }
    cover->patterns.count = kept;
}

static void advance_to(struct covering *c, uint32_t vertex)
{
    struct cover *cover = &c->cover;
    for (; cover->vertex < vertex; cover->vertex++) {
        uint32_t own = own_address(cover->circuit->network, cover->vertex);
        if (has_routing_circuit(cover->circuit->table, cover->vertex) &&
            (c->only == WEFT_NONE || c->only == cover->vertex)) {
            if (own != WEFT_NONE)
                add_addresses(c, (struct progression){&own_rule, own, own, 1}, UINT32_MAX);
            drop_usual_rule(cover);
            c->visit(c->data, cover);
        }
        cover->rows = cover->patterns.count = cover->progressions.count = 0;
    }
}

static void add_row(void *data, const struct rule_range *row)
{
    struct covering *c = data;
    const weft_table *table = c->cover.circuit->table;
    uint32_t limit = table->network->endpoint_limit, stride = row->stride;
    if (row->first >= limit || (c->only != WEFT_NONE && c->only != row->vertex))
        return;
    advance_to(c, row->vertex);
    c->cover.rows += row->rule->count;
    uint32_t first = row->first, last = MIN(row->last, limit - 1);
    uint32_t own = own_address(table->network, row->vertex);
    last -= (last - first) % stride;
    if (own >= first && own <= last && (own - first) % stride == 0) {
        if (own > first)
            add_addresses(c, (struct progression){row->rule, first, own - stride, stride},
                          row->rank);
        first = own + stride;
    }
    if (first <= last)
        add_addresses(c, (struct progression){row->rule, first, last, stride}, row->rank);
}

weft_status visit_covers(const struct circuit *circuit, uint32_t only,
                         void (*visit)(void *data, const struct cover *cover), void *data,
                         weft_error *error)
{
    struct covering c = {{circuit}, only, .visit = visit, .data = data};
    weft_status status = routing_visit_ranges(circuit->table->function, add_row, &c, NULL, error);
    if (status == WEFT_OK)
        advance_to(&c, circuit->network->vertex_count);
    g_free(c.cover.patterns.items);
    g_free(c.cover.progressions.items);
    return status == WEFT_OK && c.exhausted ? weft_out_of_memory(error) : status;
}

struct choices circuit_ways(struct choices ways)
{
    for (size_t i = 0; i < ways.count; i++) {
        if (ways.cases[i].out.escape)
            return (struct choices){&ways.cases[i], 1};
    }
    return ways.count ? ways : (struct choices){&nowhere, 1};
}

weft_choice way_for(const struct circuit *circuit, uint32_t vertex, struct choices ways,
                    uint32_t address)
{
    weft_choice way = ways.cases[((uint64_t)address + vertex) % ways.count].out;
    bool leads_on = way.port && channel_from_port(circuit->network, vertex, way.port) != WEFT_NONE;
    way.port = leads_on ? circuit_output_at(circuit->network, vertex, way.port) : 0;
    if (way.vc != WEFT_ANY && way.vc >= circuit->spec.classes)
        way.vc = 0;
    return way;
}
