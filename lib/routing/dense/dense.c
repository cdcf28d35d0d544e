#include "routing/dense/dense.h"

#include "base/error.h"
#include "base/limits.h"
#include "base/search.h"

static weft_status widen_for(dense_table *table, uint32_t entry, weft_error *error)
{
    unsigned width = entry <= UINT8_MAX ? 1 : entry <= UINT16_MAX ? 2 : 4;
    if (width <= table->width)
        return WEFT_OK;
    uint32_t addresses = table->network->address_count;
    size_t count = (size_t)addresses * table->slot_count;
    TRY(limit_check(table->context, LIMIT_TABLE_BYTES, count * width, error));
    dense_table narrow = *table;
    void *entries = g_try_malloc0_n(count + 1, width);
    if (!entries)
        return weft_out_of_memory(error);
    table->entries = entries;
    table->width = width;
    for (uint32_t address = 0; narrow.entries && address < addresses; address++) {
        for (uint32_t slot = 0; slot < table->slot_count; slot++)
            dense_set(table, address, slot, dense_entry(&narrow, address, slot));
    }
    g_free(narrow.entries);
    return WEFT_OK;
}

G_GNUC_NO_INLINE static struct choices choices_by_rule(const dense_table *table, uint32_t vertex,
                                                       unsigned in_port,
                                                       struct packet_header header)
{
    const weft_network *network = table->network;
    struct choices ways =
        rule_choices(dense_rule_at(table, vertex, header.address), in_port, header.vc);
    if (G_LIKELY(ways.count) || is_router(network, vertex) || out_degree(network, vertex) != 1)
        return ways;
    unsigned port = network->channels[network->out_first[vertex]].from_port;
    return (struct choices){table->port_rules[port].cases, 1, ways.reads_port};
}

/* The simulator asks this at every hop. Most entries are just a port, and those need no stack
 * frame. */
static struct choices dense_choices(const routing_function *function, uint32_t vertex,
                                    unsigned in_port, struct packet_header header)
{
    const dense_table *table = (const dense_table *)function;
    uint32_t slot = table->slot_of[vertex];
    uint32_t entry = slot == WEFT_NONE ? 0 : dense_entry(table, header.address, slot);
    if (entry && entry <= table->slots[slot].ports)
        return (struct choices){table->port_rules[entry].cases, 1};
    return choices_by_rule(table, vertex, in_port, header);
}

static void dense_destroy(routing_function *function)
{
    dense_table *table = (dense_table *)function;
    for (uint32_t s = 0; s < table->slot_count; s++) {
        g_clear_pointer(&table->slots[s].rule_set, g_hash_table_unref);
        g_free(table->slots[s].rules.items);
    }
    g_mutex_clear(&table->lock);
    g_free(table->entries);
    pool_clear(&function->memory);
    g_free(table);
}

static const struct routing_methods dense_methods = {dense_choices, dense_visit_ranges,
                                                     dense_destroy};

const dense_table *function_as_dense(const routing_function *function)
{
    return function->methods == &dense_methods ? (const dense_table *)function : NULL;
}

static weft_status lay_out(dense_table *table, weft_error *error)
{
    const weft_network *network = table->network;
    const bool *has_rules = table->function.has_rules;
    pool *memory = &table->function.memory;
    uint32_t slots = 0, most_ports = 0, highest_entry = 0;
    for (uint32_t v = 0; v < network->vertex_count; v++) {
        slots += has_rules[v];
        most_ports = MAX(most_ports, network->vertices[v].ports);
    }
    table->slots = pool_new(memory, struct slot, slots);
    table->slot_of = pool_new(memory, uint32_t, network->vertex_count);
    table->port_rules = pool_new(memory, struct rule, most_ports + 1);
    const struct rule_case *cases = port_cases(most_ports, memory);
    if (memory->failed)
        return weft_out_of_memory(error);
    for (uint32_t port = 0; port <= most_ports; port++)
        table->port_rules[port] = (struct rule){&cases[port], port != 0, port};
    for (uint32_t v = 0; v < network->vertex_count; v++) {
        table->slot_of[v] = has_rules[v] ? table->slot_count : WEFT_NONE;
        if (!has_rules[v])
            continue;
        table->slots[table->slot_count++] = (struct slot){v, network->vertices[v].ports};
        highest_entry = MAX(highest_entry, network->vertices[v].ports);
    }
    return widen_for(table, highest_entry, error);
}

weft_status table_create(const weft_network *network, const bool *also, const weft_context *context,
                         weft_table **table, weft_error *error)
{
    dense_table *dense = g_new(dense_table, 1);
    g_autoptr(weft_table) made = g_new(weft_table, 1);
    *dense = (dense_table){.network = network, .context = context};
    *made = (weft_table){&dense->function, .network = network};
    g_mutex_init(&dense->lock);
    TRY(routing_function_init(&dense->function, &dense_methods, network, also, error));
    TRY(lay_out(dense, error));
    *table = g_steal_pointer(&made);
    return WEFT_OK;
}

static uint64_t case_key(const struct rule_case *c)
{
    return (uint64_t)case_input(c) << 32 | (uint64_t)c->out.port << 16 |
           (c->out.vc & 0x7fffU) << 1 | c->out.escape;
}

static int compare_cases(const void *left, const void *right)
{
    return THREE_WAY(case_key(left), case_key(right));
}

static guint hash_rule(const void *key)
{
    const struct rule *rule = key;
    uint64_t hash = 0;
    for (uint32_t i = 0; i < rule->count; i++)
        hash = (hash ^ hash >> 29 ^ case_key(&rule->cases[i])) * 0x9e3779b97f4a7c15U;
    return hash >> 32;
}

/* Of two cases that differ only in `escape`, the later one, which has it, is kept. */
static struct rule *make_rule(struct rule_case *cases, size_t count)
{
    struct rule *rule = g_try_malloc(sizeof *rule + count * sizeof *cases);
    if (!rule)
        return NULL;
    qsort(cases, count, sizeof *cases, compare_cases);
    struct rule_case *kept = (struct rule_case *)(rule + 1);
    *rule = (struct rule){kept};
    for (size_t i = 0; i < count; i++) {
        if (i + 1 == count || case_key(&cases[i]) >> 1 != case_key(&cases[i + 1]) >> 1)
            kept[rule->count++] = cases[i];
        rule->reads_port |= cases[i].in_port != WEFT_ANY;
        rule->reads_vc |= cases[i].in_vc != WEFT_ANY;
    }
    return rule;
}

weft_status dense_intern_rule(dense_table *table, uint32_t vertex, struct rule_case *cases,
                              size_t count, uint32_t *entry, weft_error *error)
{
    uint32_t ports = table->network->vertices[vertex].ports;
    struct slot *slot = &table->slots[table->slot_of[vertex]];
    g_autofree struct rule *rule = make_rule(cases, count);
    if (!rule || !vector_reserve(&slot->rules, 1))
        return weft_out_of_memory(error);
    if (!slot->rule_set)
        slot->rule_set = g_hash_table_new_full(hash_rule, rules_equal, g_free, NULL);
    const struct rule *known = g_hash_table_lookup(slot->rule_set, rule);
    if (known) {
        *entry = known->number;
        return WEFT_OK;
    }
    for (size_t i = 0; i < count; i++) {
        unsigned vc = cases[i].out.vc == WEFT_ANY ? 0 : cases[i].out.vc;
        if (vc >= MAX_VCS)
            return weft_fail(error, WEFT_LIMIT, "VC %u is beyond the last, %d", vc, MAX_VCS - 1);
        table->function.vc_limit = MAX(table->function.vc_limit, vc + 1);
    }
    *entry = rule->number = ports + 1 + slot->rules.count;
    table->function.reads_port[vertex] |= rule->reads_port;
    slot->rules.items[slot->rules.count++] = rule;
    g_hash_table_add(slot->rule_set, g_steal_pointer(&rule));
    return widen_for(table, *entry, error);
}

weft_status dense_write(dense_table *table, uint32_t vertex, uint32_t address,
                        struct rule_case *cases, size_t count, weft_error *error)
{
    uint32_t entry;
    TRY(dense_intern(table, vertex, cases, count, &entry, error));
    dense_set(table, address, table->slot_of[vertex], entry);
    return WEFT_OK;
}

weft_status table_write(weft_table *table, uint32_t vertex, uint32_t address,
                        struct rule_case *cases, size_t count, weft_error *error)
{
    return dense_write(table_dense(table), vertex, address, cases, count, error);
}
