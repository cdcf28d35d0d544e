/* An audit of multicast tables: matching them to the groups, and handing the prover the rules that
 * packets reach. What a file says of its routers is a premise of the proof, and nothing more. */
#include "multicast/proofs/audit.h"

#include "base/error.h"
#include "base/lookup.h"
#include "multicast/proofs/assumptions.h"
#include "multicast/schemes/paths.h"
#include "routing/switching.h"

void copy_table_clear(copy_table *copies)
{
    names_clear(&copies->names);
    g_free(copies->rules.items);
    g_free(copies->token_parents.items);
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
static weft_status match_groups(struct table_audit *audit, const weft_groups *groups,
                                weft_error *error)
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

static int compare_worms(const void *left, const void *right)
{
    const struct reached_input *a = left, *b = right;
    ORDER_BY(a->group, b->group);
    ORDER_BY(a->worm, b->worm);
    return THREE_WAY(a->first, b->first);
}

static weft_status visit_reached(const void *source, copy_rule_visitor *visit, void *data,
                                 weft_error *error G_GNUC_UNUSED)
{
    const struct table_audit *audit = source;
    for (size_t i = 0; i < audit->reached.count; i++) {
        const struct reached_input *input = &audit->reached.items[i];
        for (size_t r = input->first; r < input->end; r++) {
            struct copy_rule rule = audit->copies.rules.items[r];
            rule.in_port = input->in_port;
            if (!audit->copies.masks || rule.out_port != rule.in_port)
                visit(data, &rule);
        }
    }
    return WEFT_OK;
}

/* Appends nothing if the scheme does not suit the network. */
static weft_status add_scheme_layout(struct table_audit *audit,
                                     const struct multicast_scheme *scheme, unsigned classes,
                                     weft_error *error)
{
    path_planner planner = {0};
    struct ejection_layout layout;
    if (!scheme->path) {
        TRY(single_class_layout(audit->table->network, &audit->memory, &layout, error));
        return vector_push(&audit->layouts, layout) ? WEFT_OK : weft_out_of_memory(error);
    }
    weft_status status =
        path_find_bearings(&planner, audit->table->network, scheme, &audit->memory, error);
    if (status != WEFT_OK)
        return status == WEFT_UNSUPPORTED ? WEFT_OK : status;
    TRY(path_layout(&planner, MIN(classes, scheme->path->most_ejection), &audit->memory, &layout,
                    error));
    return vector_push(&audit->layouts, layout) ? WEFT_OK : weft_out_of_memory(error);
}

/* For a file that does not say which ejection channel a packet takes: by input port, or as finely
 * as one of Weft's schemes shares them out. */
static weft_status guess_layouts(struct table_audit *audit, weft_error *error)
{
    const weft_network *network = audit->table->network;
    uint8_t *class_of = pool_new(&audit->memory, uint8_t, network->channel_count);
    struct ejection_layout by_port = {1, class_of};
    for (uint32_t c = 0; class_of && c < network->channel_count; c++) {
        class_of[c] = (network->channels[c].to_port - 1) % audit->result.ejection;
        by_port.classes = MAX(by_port.classes, class_of[c] + 1U);
    }
    if (!class_of || !vector_push(&audit->layouts, by_port))
        return weft_out_of_memory(error);
    const struct multicast_scheme *scheme;
    for (size_t s = 0; by_port.classes > 1 && (scheme = multicast_scheme_at(s)); s++) {
        if (scheme->path)
            TRY(add_scheme_layout(audit, scheme, audit->result.ejection, error));
    }
    return WEFT_OK;
}

static weft_status list_assumptions(struct table_audit *audit, const struct copy_rules *rules,
                                    const struct ejection_layout *layout, weft_error *error)
{
    const char *const **list = &audit->result.assumes;
    bool cut_through = !rules->wormhole && !rules->all_unicast;
    bool guessed = rules->layouts_are_guesses && layout;
    const char *own[] = {
        cut_through ? "cut-through switching: an output is granted only when the next buffer has "
                      "room for the packet"
                    : NULL,
        cut_through ? "a packet never holds one output while it waits for another" : NULL,
        guessed ? EJECTION_COMES_FIRST : NULL,
        guessed && layout->classes > 1
            ? "each input has one ejection channel that its packets take, by port or as "
              "the scheme that made the tables gives it"
            : NULL,
        audit->copies.masks ? "multicast travels on VL 0, and only members send" : NULL,
        "no other groups are in use",
    };
    *list = audit->table->proof.verdict.assumes;
    if (rules->all_unicast || (rules->wormhole && !rules->layouts_are_guesses))
        TRY(assumptions_extend(list, audit->copies.routers.scheme->assumes, &audit->memory, error));
    if (rules->wormhole && rules->token_parents)
        TRY(assumptions_extend(list, token_assumptions, &audit->memory, error));
    for (size_t i = 0; i < G_N_ELEMENTS(own); i++) {
        if (own[i])
            TRY(assumptions_add(list, own[i], &audit->memory, error));
    }
    return WEFT_OK;
}

/* Routers with classes of ejection channel absorb copies, and hold a channel whatever the
 * switching. */
static weft_status prove(struct table_audit *audit, const struct stated_routers *routers,
                         enum switching switching, weft_error *error)
{
    struct copy_rules rules = {
        .visit = visit_reached,
        .source = audit,
        .groups = &audit->copies.names,
        .all_unicast = audit->all_unicast,
        .vcs = audit->result.vcs,
        .wormhole = switching == WORMHOLE || routers->ejection_classes,
        .token_parents = audit->copies.token_parents.items,
    };
    rules.absorbs_for_hosts =
        routers->ejection_classes && routers->scheme == &tour_scheme && !rules.token_parents;
    if (routers->ejection_classes)
        TRY(add_scheme_layout(audit, routers->scheme, routers->ejection_classes, error));
    rules.layouts_are_guesses = !audit->layouts.count;
    if (rules.wormhole && rules.layouts_are_guesses)
        TRY(guess_layouts(audit, error));
    rules.layouts = audit->layouts.items;
    rules.layout_count = audit->layouts.count;
    if (audit->reached.count)
        qsort(audit->reached.items, audit->reached.count, sizeof *audit->reached.items,
              compare_worms);

    struct multicast_proof proof;
    TRY(multicast_prove(audit->table, &rules, true, audit->context, &audit->memory, &proof, error));
    audit->result.deadlock_free = proof.deadlock_free;
    audit->result.method = proof.method;
    audit->result.cycle = proof.cycle;
    audit->result.cycle_groups = proof.cycle_groups;
    audit->result.cycle_length = proof.cycle_length;
    return list_assumptions(audit, &rules, proof.layout, error);
}

weft_status audit_copies(const weft_table *table, copy_table *copies,
                         const weft_multicast_audit_options *options, weft_multicast_audit **audit,
                         weft_error *error)
{
    const weft_groups *groups = options->groups;
    if (groups && groups->network != table->network && groups->network != table->design)
        return weft_fail(error, WEFT_INVALID, "the groups and the table are of different networks");
    struct stated_routers routers = copies->routers;
    bool has_tokens = copies->token_parents.count;
    size_t switching = options->ejection || has_tokens ? WORMHOLE : CUT_THROUGH;
    if (options->switching || options->ejection)
        routers.switching = options->switching;
    if (routers.switching)
        TRY(info_find(weft_switching_info, "switching mode", routers.switching, &switching, error));
    if (options->ejection)
        routers.ejection = MIN(options->ejection, MAX_VCS);
    if (routers.ejection < routers.ejection_classes ||
        (options->switching && switching == CUT_THROUGH))
        routers.ejection_classes = 0;

    struct table_audit *made = g_new(struct table_audit, 1);
    *made = (struct table_audit){.table = table, .context = options->context, .copies = *copies};
    *copies = (copy_table){0};
    g_autoptr(weft_multicast_audit) result = &made->result;
    result->switching = weft_switching_info(switching).name;
    result->ejection = MAX(routers.ejection, 1);
    result->vcs = unicast_vcs(table);
    for (size_t i = 0; i < made->copies.rules.count; i++) {
        const struct copy_rule *rule = &made->copies.rules.items[i];
        result->vcs = MAX(result->vcs, rule->out_port ? rule->out_vc + 1U : 1);
    }
    if (made->copies.rules.count)
        qsort(made->copies.rules.items, made->copies.rules.count, sizeof(struct copy_rule),
              compare_copy_rules);
    TRY(match_groups(made, groups, error));
    made->all_unicast = routers.scheme && routers.scheme->kind == UNICAST_WORMS && !has_tokens;
    TRY(audit_deliveries(made, error));
    TRY(prove(made, &routers, switching, error));
    result->faults = made->faults.items;
    result->fault_count = made->faults.count;
    result->safe = !result->fault_total && result->deadlock_free == WEFT_PROVEN;
    *audit = g_steal_pointer(&result);
    return WEFT_OK;
}

void weft_multicast_audit_destroy(weft_multicast_audit *audit)
{
    struct table_audit *whole = (struct table_audit *)audit;
    if (!whole)
        return;
    copy_table_clear(&whole->copies);
    g_free(whole->faults.items);
    g_free(whole->reached.items);
    g_free(whole->layouts.items);
    pool_clear(&whole->memory);
    g_free(whole);
}
