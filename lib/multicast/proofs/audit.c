/* An audit of multicast tables: matching them to the groups, and the result's life. */
#include "multicast/proofs/audit.h"

#include "base/context.h"
#include "base/error.h"
#include "base/lookup.h"
#include "routing/switching.h"

#include <stdlib.h>

void copy_table_clear(copy_table *copies)
{
    names_clear(&copies->names);
    g_free(copies->entries.items);
}

static int compare_numbers(uint64_t a, uint64_t b)
{
    return (a > b) - (a < b);
}

static uint64_t input_key(const struct copy_entry *entry)
{
    return (uint64_t)entry->in_port << 48 | (uint64_t)entry->in_vc << 32 | entry->worm;
}

int compare_entry_inputs(const void *left, const void *right)
{
    const struct copy_entry *a = left, *b = right;
    int order =
        compare_numbers((uint64_t)a->group << 32 | a->vertex, (uint64_t)b->group << 32 | b->vertex);
    return order ? order : compare_numbers(input_key(a), input_key(b));
}

static uint64_t output_key(const struct copy_entry *entry)
{
    return (uint64_t)entry->step << 32 | (uint64_t)entry->out_port << 16 | entry->out_vc;
}

static int compare_entries(const void *left, const void *right)
{
    int order = compare_entry_inputs(left, right);
    return order ? order : compare_numbers(output_key(left), output_key(right));
}

/* A group has the multicast LID that its name gives, or else the one of its place in the list. */
static char *mlid_of_group(const char *name, size_t index)
{
    guint64 mlid = FIRST_MLID + index;
    if (g_ascii_strncasecmp(name, "0x", 2) == 0)
        g_ascii_string_to_unsigned(name + 2, 16, FIRST_MLID, UINT16_MAX, &mlid, NULL);
    return g_strdup_printf(MLID_FORMAT, (unsigned)mlid);
}

/* A listed group that the tables lack is added to them, so that its members are missed. */
static weft_status match_groups(struct audit *audit, const weft_groups *groups, weft_error *error)
{
    name_table *names = &audit->copies.names;
    size_t count = groups ? groups->list.count : 0;
    audit->listed = pool_new(&audit->memory, const weft_group *, names->offsets.count + count);
    if (!audit->listed)
        return weft_out_of_memory(error);
    for (size_t g = 0; g < count; g++) {
        const weft_group *group = &groups->list.items[g];
        g_autofree char *mlid = audit->copies.masks ? mlid_of_group(group->name, g) : NULL;
        uint32_t number = names_add(names, mlid ? mlid : group->name);
        if (number == WEFT_NONE)
            return weft_out_of_memory(error);
        if (audit->listed[number])
            return weft_fail(error, WEFT_INVALID,
                             "groups '%s' and '%s' both stand for %s" REMEDY
                             "name every group by its multicast LID, or none",
                             audit->listed[number]->name, group->name, names_at(names, number));
        audit->listed[number] = group;
    }
    audit->result.groups = names->offsets.count;
    audit->result.inferred_groups = names->offsets.count - count;
    return WEFT_OK;
}

static unsigned count_vcs(const struct audit *audit)
{
    unsigned vcs = MAX(audit->table->verdict.vcs, 1);
    for (size_t i = 0; i < audit->copies.entries.count; i++) {
        const struct copy_entry *entry = &audit->copies.entries.items[i];
        vcs = MAX(vcs, entry->out_port ? entry->out_vc + 1U : 1);
    }
    return vcs;
}

weft_status audit_copies(const weft_table *table, copy_table *copies,
                         const weft_multicast_audit_options *options, weft_multicast_audit **audit,
                         weft_error *error)
{
    const weft_groups *groups = options->groups;
    if (groups && groups->network != table->network && groups->network != table->design)
        return weft_fail(error, WEFT_INVALID, "the groups and the table are of different networks");
    size_t switching = options->ejection ? WORMHOLE : CUT_THROUGH;
    if (options->switching)
        TRY(info_find(weft_switching_info, "switching mode", options->switching, &switching,
                      error));

    struct audit *made = g_new(struct audit, 1);
    *made = (struct audit){.table = table, .context = options->context, .copies = *copies};
    *copies = (copy_table){0};
    g_autoptr(weft_multicast_audit) result = &made->result;
    result->switching = weft_switching_info(switching).name;
    result->ejection = CLAMP(options->ejection, 1, MAX_VCS);
    result->vcs = count_vcs(made);
    if (made->copies.entries.count)
        qsort(made->copies.entries.items, made->copies.entries.count, sizeof(struct copy_entry),
              compare_entries);
    TRY(match_groups(made, groups, error));
    TRY(audit_prove(made, switching == CUT_THROUGH, error));
    result->faults = made->faults.items;
    result->fault_count = made->faults.count;
    result->safe = !result->fault_total && result->deadlock_free == WEFT_PROVEN;
    *audit = g_steal_pointer(&result);
    return WEFT_OK;
}

void weft_multicast_audit_destroy(weft_multicast_audit *audit)
{
    struct audit *whole = (struct audit *)audit;
    if (!whole)
        return;
    copy_table_clear(&whole->copies);
    g_free(whole->faults.items);
    pool_clear(&whole->memory);
    g_free(whole);
}
