#include "routing/table.h"

#include "base/error.h"
#include "base/limits.h"
#include "base/search.h"
#include "routing/proof/dependencies.h"

#include <stdlib.h>
#include <string.h>

static weft_status widen_for(weft_table *table, uint32_t entry, weft_error *error)
{
    unsigned width = entry <= UINT8_MAX ? 1 : entry <= UINT16_MAX ? 2 : 4;
    if (width <= table->width)
        return WEFT_OK;
    uint32_t addresses = table->network->address_count;
    size_t count = (size_t)addresses * table->slot_count;
    TRY(limit_check(table->context, LIMIT_TABLE_BYTES, count * width, error));
    weft_table narrow = *table;
    void *entries = g_try_malloc0_n(count + 1, width);
    if (!entries)
        return weft_out_of_memory(error);
    table->entries = entries;
    table->width = width;
    for (uint32_t address = 0; narrow.entries && address < addresses; address++) {
        for (uint32_t slot = 0; slot < table->slot_count; slot++)
            table_set(table, address, slot, table_entry(&narrow, address, slot));
    }
    g_free(narrow.entries);
    return WEFT_OK;
}

static bool has_slot(const weft_network *network, const bool *also, uint32_t vertex)
{
    return is_router(network, vertex) || out_degree(network, vertex) > 1 || (also && also[vertex]);
}

weft_status table_create(const weft_network *network, const bool *also, const weft_context *context,
                         weft_table **table, weft_error *error)
{
    g_autoptr(weft_table) made = g_new(weft_table, 1);
    *made = (weft_table){.network = network, .context = context, .vc_limit = 1};
    g_mutex_init(&made->lock);
    size_t slots = 0;
    for (uint32_t v = 0; v < network->vertex_count; v++)
        slots += has_slot(network, also, v);
    made->slots = pool_new(&made->memory, struct slot, slots);
    made->slot_of = pool_new(&made->memory, uint32_t, network->vertex_count);
    if (made->memory.failed)
        return weft_out_of_memory(error);
    uint32_t ports = 0;
    for (uint32_t v = 0; v < network->vertex_count; v++) {
        made->slot_of[v] = has_slot(network, also, v) ? made->slot_count++ : WEFT_NONE;
        if (made->slot_of[v] == WEFT_NONE)
            continue;
        made->slots[made->slot_of[v]].vertex = v;
        ports = MAX(ports, network->vertices[v].ports);
    }
    TRY(widen_for(made, ports, error));
    *table = g_steal_pointer(&made);
    return WEFT_OK;
}

void weft_table_destroy(weft_table *table)
{
    if (!table)
        return;
    for (uint32_t s = 0; s < table->slot_count; s++) {
        g_clear_pointer(&table->slots[s].rule_set, g_hash_table_unref);
        g_free(table->slots[s].rules.items);
    }
    dependencies_destroy(table->dependencies);
    g_mutex_clear(&table->lock);
    g_free(table->escape_ranks);
    g_free(table->entries);
    g_free(table->reason);
    pool_clear(&table->memory);
    weft_network_destroy(table->own_network);
    g_free(table);
}

static uint32_t input_key(const struct rule_case *c)
{
    return (uint32_t)c->in_port << 16 | c->in_vc;
}

static uint64_t case_key(const struct rule_case *c)
{
    return (uint64_t)input_key(c) << 32 | (uint64_t)c->out.port << 16 | (c->out.vc & 0x7fffU) << 1 |
           c->out.escape;
}

static int compare_cases(const void *left, const void *right)
{
    uint64_t a = case_key(left), b = case_key(right);
    return (a > b) - (a < b);
}

static guint hash_rule(const void *key)
{
    const struct rule *rule = key;
    uint64_t hash = 0;
    for (uint32_t i = 0; i < rule->count; i++)
        hash = (hash ^ hash >> 29 ^ case_key(&rule->cases[i])) * 0x9e3779b97f4a7c15U;
    return hash >> 32;
}

static gboolean rules_equal(const void *left, const void *right)
{
    const struct rule *a = left, *b = right;
    for (uint32_t i = 0; a->count == b->count && i < a->count; i++) {
        if (case_key(&a->cases[i]) != case_key(&b->cases[i]))
            return false;
    }
    return a->count == b->count;
}

/* Of two cases that differ only in `escape`, the later one, which has it, is kept. */
static struct rule *make_rule(struct rule_case *cases, size_t count)
{
    struct rule *rule = g_try_malloc(sizeof *rule + count * sizeof *cases);
    if (!rule)
        return NULL;
    qsort(cases, count, sizeof *cases, compare_cases);
    *rule = (struct rule){0};
    for (size_t i = 0; i < count; i++) {
        if (i + 1 == count || case_key(&cases[i]) >> 1 != case_key(&cases[i + 1]) >> 1)
            rule->cases[rule->count++] = cases[i];
        rule->reads_port |= cases[i].in_port != WEFT_ANY;
    }
    return rule;
}

static bool is_plain_port(const struct rule_case *c, uint32_t ports)
{
    return c->in_port == WEFT_ANY && c->in_vc == WEFT_ANY && c->out.vc == WEFT_ANY &&
           !c->out.escape && c->out.port >= 1 && c->out.port <= ports;
}

weft_status table_intern(weft_table *table, uint32_t vertex, struct rule_case *cases, size_t count,
                         uint32_t *entry, weft_error *error)
{
    uint32_t ports = table->network->vertices[vertex].ports;
    *entry = count == 1 && is_plain_port(cases, ports) ? cases->out.port : 0;
    if (*entry || !count)
        return WEFT_OK;
    struct slot *slot = &table->slots[table->slot_of[vertex]];
    g_autofree struct rule *rule = make_rule(cases, count);
    if (!rule || !vector_reserve(&slot->rules, 1))
        return weft_out_of_memory(error);
    if (!slot->rule_set)
        slot->rule_set = g_hash_table_new_full(hash_rule, rules_equal, g_free, NULL);
    const struct rule *known = g_hash_table_lookup(slot->rule_set, rule);
    if (known) {
        *entry = known->entry;
        return WEFT_OK;
    }
    for (size_t i = 0; i < count; i++) {
        unsigned vc = cases[i].out.vc == WEFT_ANY ? 0 : cases[i].out.vc;
        if (vc >= MAX_VCS)
            return weft_fail(error, WEFT_LIMIT, "VC %u is beyond the last, %d", vc, MAX_VCS - 1);
        table->vc_limit = MAX(table->vc_limit, vc + 1);
    }
    *entry = rule->entry = ports + 1 + slot->rules.count;
    slot->rules.items[slot->rules.count++] = rule;
    g_hash_table_add(slot->rule_set, g_steal_pointer(&rule));
    return widen_for(table, *entry, error);
}

static int compare_input(const void *key, const void *item)
{
    uint32_t a = *(const uint32_t *)key, b = input_key(item);
    return (a > b) - (a < b);
}

static const struct rule_case *cases_for(const struct rule *rule, unsigned in_port, unsigned in_vc,
                                         size_t *count)
{
    uint32_t key = in_port << 16 | in_vc;
    size_t low = lower_bound(&key, rule->cases, rule->count, sizeof *rule->cases, compare_input);
    for (*count = 0; low + *count < rule->count && input_key(&rule->cases[low + *count]) == key;)
        ++*count;
    return &rule->cases[low];
}

const struct rule_case *rule_match(const struct rule *rule, unsigned in_port, unsigned in_vc,
                                   size_t *count)
{
    const struct rule_case *first = NULL;
    *count = 0;
    for (unsigned rank = rule->reads_port ? 0 : 2; rank < 4 && !*count; rank++)
        first = cases_for(rule, rank & 2 ? WEFT_ANY : in_port, rank & 1 ? WEFT_ANY : in_vc, count);
    return first;
}

size_t weft_table_lookup(const weft_table *table, uint32_t vertex, unsigned in_port, unsigned in_vc,
                         uint32_t address, weft_choice *choices, size_t capacity)
{
    const weft_network *network = table->network;
    uint32_t slot = table->slot_of[vertex];
    uint32_t entry = slot == WEFT_NONE ? 0 : table_entry(table, address, slot);
    const struct rule *rule = entry ? table_rule(table, slot, entry) : NULL;
    size_t count = 0;
    const struct rule_case *cases = rule ? rule_match(rule, in_port, in_vc, &count) : NULL;
    if (!count) {
        unsigned port = rule ? 0 : entry;
        if (!port && !is_router(network, vertex) && out_degree(network, vertex) == 1)
            port = network->channels[network->out_first[vertex]].from_port;
        if (port && capacity)
            choices[0] = (weft_choice){port, in_vc};
        return port != 0;
    }
    for (size_t i = 0; i < MIN(count, capacity); i++) {
        choices[i] = cases[i].out;
        if (choices[i].vc == WEFT_ANY)
            choices[i].vc = in_vc;
    }
    return count;
}

weft_status table_check_vcs(const weft_table *table, size_t vcs, weft_error *error)
{
    unsigned classes = table->verdict.vcs;
    if (vcs < classes)
        return weft_fail(error, WEFT_INFEASIBLE,
                         "the routing has %u VC classes, more than --vcs %zu. Give --vcs %u, or "
                         "get a routing that fits with 'weft route NET --vcs %zu --format csv -o "
                         "routes.csv' and pass it as --tables routes.csv",
                         classes, vcs, classes, vcs);
    return WEFT_OK;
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
    return &table->verdict;
}
