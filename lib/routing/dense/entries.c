#include "routing/dense/entries.h"

#include "base/error.h"

static weft_status intern_copy(dense_table *table, uint32_t vertex, const struct rule *rule,
                               uint32_t *entry, weft_error *error)
{
    g_auto(pool) scratch = {0};
    struct rule_case *copy = pool_copy(&scratch, rule->cases, rule->count, sizeof *copy);
    if (!copy)
        return weft_out_of_memory(error);
    return dense_intern(table, vertex, copy, rule->count, entry, error);
}

weft_status table_copy(const weft_table *table, const weft_context *context, weft_table **copy,
                       weft_error *error)
{
    const dense_table *from = table_dense(table);
    g_autoptr(weft_table) made = NULL;
    TRY(table_create(table->network, from->function.has_rules, context, &made, error));
    dense_table *to = table_dense(made);
    /* Rules that are interned in the same order get the same numbers, and so the same width. */
    for (const struct slot *s = from->slots; s < from->slots + from->slot_count; s++) {
        for (uint32_t i = 0, entry; i < s->rules.count; i++)
            TRY(intern_copy(to, s->vertex, s->rules.items[i], &entry, error));
    }
    memcpy(to->entries, from->entries,
           (size_t)table->network->address_count * from->slot_count * from->width);
    *copy = g_steal_pointer(&made);
    return WEFT_OK;
}

weft_status table_copy_entry(weft_table *table, uint32_t address, const weft_table *source,
                             uint32_t original, uint32_t vertex, weft_error *error)
{
    dense_table *to = table_dense(table);
    const struct rule *rule = dense_rule_at(table_dense(source), vertex, original);
    uint32_t entry = rule->number, slot = to->slot_of[vertex];
    if (entry > to->slots[slot].ports && source != table)
        TRY(intern_copy(to, vertex, rule, &entry, error));
    dense_set(to, address, slot, entry);
    return WEFT_OK;
}

weft_status table_copy_address(weft_table *table, uint32_t address, const weft_table *source,
                               uint32_t original, weft_error *error)
{
    const dense_table *to = table_dense(table);
    for (uint32_t s = 0; s < to->slot_count; s++)
        TRY(table_copy_entry(table, address, source, original, to->slots[s].vertex, error));
    return WEFT_OK;
}

weft_status table_for_design(const weft_table *table, const weft_context *context,
                             weft_table **narrowed, weft_error *error)
{
    TRY(table_create(table->design, NULL, context, narrowed, error));
    for (uint32_t address = 0; address < table->design->address_count; address++)
        TRY(table_copy_address(*narrowed, address, table, address, error));
    (*narrowed)->engine = table->engine;
    (*narrowed)->is_stage = table->is_stage;
    (*narrowed)->reason = g_strdup(table->reason);
    return table_check(*narrowed, context, error);
}

bool table_entries_differ(const weft_table *a, const weft_table *b, uint32_t address,
                          uint32_t vertex)
{
    return !rules_equal(dense_rule_at(table_dense(a), vertex, address),
                        dense_rule_at(table_dense(b), vertex, address));
}

uint32_t table_changes_for(const weft_table *a, const weft_table *b, uint32_t address)
{
    const weft_network *network = a->network;
    const dense_table *layout = table_dense(b);
    uint32_t count = 0;
    for (uint32_t s = 0; !network->addresses[address].failed && s < layout->slot_count; s++) {
        uint32_t vertex = layout->slots[s].vertex;
        count += !network->vertices[vertex].failed && table_entries_differ(a, b, address, vertex);
    }
    return count;
}

static bool add_choices(case_list *list, const struct rule *rule, uint16_t in_port, uint16_t in_vc)
{
    struct choices ways = rule_choices(rule, in_port, in_vc);
    if (!vector_reserve(list, ways.count))
        return false;
    for (size_t i = 0; i < ways.count; i++)
        list->items[list->count++] = (struct rule_case){in_port, in_vc, ways.cases[i].out};
    return true;
}

typedef VECTOR(uint16_t) number_set;

static bool include(number_set *set, uint16_t number)
{
    for (size_t i = 0; i < set->count; i++) {
        if (set->items[i] == number)
            return true;
    }
    return vector_push(set, number);
}

/* Every input is one of the ports and VCs that either entry names, or like "any other". */
weft_status table_merge_entry(weft_table *table, const weft_table *other, uint32_t address,
                              uint32_t vertex, weft_error *error)
{
    const struct rule *both[] = {dense_rule_at(table_dense(table), vertex, address),
                                 dense_rule_at(table_dense(other), vertex, address)};
    AUTO_VECTOR number_set ports = {0};
    AUTO_VECTOR number_set vcs = {0};
    AUTO_VECTOR case_list merged = {0};
    bool ok = include(&ports, WEFT_ANY) && include(&vcs, WEFT_ANY);
    for (size_t t = 0; t < G_N_ELEMENTS(both); t++) {
        const struct rule_case *cases = both[t]->cases;
        for (size_t i = 0; ok && i < both[t]->count; i++)
            ok = include(&ports, cases[i].in_port) && include(&vcs, cases[i].in_vc);
    }
    for (size_t i = 0; ok && i < ports.count * vcs.count; i++) {
        uint16_t port = ports.items[i / vcs.count], vc = vcs.items[i % vcs.count];
        ok = add_choices(&merged, both[0], port, vc) && add_choices(&merged, both[1], port, vc);
    }
    if (!ok)
        return weft_out_of_memory(error);
    return table_write(table, vertex, address, merged.items, merged.count, error);
}

weft_status table_prune_entry(weft_table *table, uint32_t address, uint32_t vertex,
                              weft_error *error)
{
    const struct rule *rule = dense_rule_at(table_dense(table), vertex, address);
    const struct rule_case *cases = rule->cases;
    size_t count = rule->count;
    AUTO_VECTOR case_list kept = {0};
    if (!vector_reserve(&kept, count))
        return weft_out_of_memory(error);
    for (size_t first = 0, end = 0; first < count; first = end) {
        size_t before = kept.count;
        for (; end < count && case_input(&cases[first]) == case_input(&cases[end]); end++) {
            if (channel_from_port(table->network, vertex, cases[end].out.port) != WEFT_NONE)
                kept.items[kept.count++] = cases[end];
        }
        for (size_t i = kept.count == before ? first : end; i < end; i++)
            kept.items[kept.count++] = cases[i];
    }
    return kept.count == count ? WEFT_OK
                               : table_write(table, vertex, address, kept.items, kept.count, error);
}
