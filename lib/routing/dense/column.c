#include "routing/dense/column.h"

#include "base/error.h"

#define FOR_EACH_ANSWER(a, draft, first)                                                           \
    for (const struct column_answer *(a) = (first); (a);                                           \
         (a) = (a)->next ? &(draft)->answers.items[(a)->next - 1] : NULL)

/* An answer as a row would give it: its VCs either as they are, or as "keep" where they can be. */
struct answer_form {
    const struct column_answer *answer;
    bool keep;
};

weft_status column_prepare(column *draft, const weft_network *network, weft_error *error)
{
    *draft = (column){.first_answer = g_try_new0(uint32_t, network->vertex_count)};
    draft->recent = g_try_new0(struct recent_rule, network->vertex_count);
    return draft->first_answer && draft->recent ? WEFT_OK : weft_out_of_memory(error);
}

void column_clear(column *draft)
{
    g_free(draft->sole_choices.items);
    g_free(draft->recent);
    g_free(draft->first_answer);
    g_free(draft->entries.items);
    g_free(draft->answers.items);
    g_free(draft->choices.items);
    g_free(draft->cases.items);
}

void column_add(column *draft, uint32_t vertex, unsigned in_port, unsigned in_vc,
                const weft_choice *choices, size_t count)
{
    if (count == 1 && in_port == WEFT_ANY && in_vc == WEFT_ANY) {
        draft->exhausted |=
            !vector_push(&draft->sole_choices, (struct sole_choice){vertex, *choices});
        return;
    }
    uint32_t *first = &draft->first_answer[vertex];
    struct column_answer answer = {draft->choices.count, count, *first, in_port, in_vc};
    if (!vector_reserve(&draft->choices, count) || !vector_push(&draft->answers, answer) ||
        (!*first && !vector_push(&draft->entries, (struct column_entry){vertex}))) {
        draft->exhausted = true;
        return;
    }
    *first = draft->answers.count;
    for (size_t i = 0; i < count; i++) {
        weft_choice *choice = &draft->choices.items[draft->choices.count++];
        *choice = choices[i];
        if (choice->vc == WEFT_ANY)
            choice->vc = in_vc;
    }
}

static weft_choice choice_of(const column *draft, struct answer_form form, uint32_t i)
{
    weft_choice choice = draft->choices.items[form.answer->first_choice + i];
    if (form.keep && choice.vc == form.answer->in_vc)
        choice.vc = WEFT_ANY;
    return choice;
}

static bool form_gives(const column *draft, struct answer_form form,
                       const struct column_answer *answer)
{
    if (form.answer->choice_count != answer->choice_count)
        return false;
    for (uint32_t i = 0; i < answer->choice_count; i++) {
        weft_choice a = choice_of(draft, form, i);
        weft_choice b = draft->choices.items[answer->first_choice + i];
        if (a.port != b.port || a.escape != b.escape ||
            (a.vc == WEFT_ANY ? answer->in_vc : a.vc) != b.vc)
            return false;
    }
    return true;
}

static struct answer_form commonest_form(const column *draft, const struct column_answer *first)
{
    struct answer_form best = {first, true};
    size_t fewest = SIZE_MAX;
    for (int keep = 1; keep >= 0; keep--) {
        FOR_EACH_ANSWER (candidate, draft, first) {
            struct answer_form form = {candidate, keep};
            size_t misses = 0;
            FOR_EACH_ANSWER (answer, draft, first)
                misses += !form_gives(draft, form, answer);
            if (misses == 0)
                return form;
            if (misses < fewest) {
                fewest = misses;
                best = form;
            }
        }
    }
    return best;
}

static void add_cases(column *draft, unsigned in_port, unsigned in_vc, struct answer_form form)
{
    for (uint32_t i = 0; i < form.answer->choice_count; i++) {
        struct rule_case one = {in_port, in_vc, choice_of(draft, form, i)};
        draft->exhausted |= !vector_push(&draft->cases, one);
    }
}

/* Whether one case for the answer's VC, on any port, would serve. */
static bool holds_for_vc(const column *draft, const struct column_answer *first,
                         const struct column_answer *answer)
{
    FOR_EACH_ANSWER (other, draft, first) {
        if (other->in_vc == answer->in_vc &&
            !form_gives(draft, (struct answer_form){answer}, other))
            return false;
    }
    return true;
}

/* Repeated cases are merged when the rule is interned. A single case becomes a sole choice. */
static void boil_down(column *draft, struct column_entry *entry)
{
    const struct column_answer *first =
        &draft->answers.items[draft->first_answer[entry->vertex] - 1];
    struct answer_form usual =
        first->next ? commonest_form(draft, first) : (struct answer_form){first, true};
    entry->first_case = draft->cases.count;
    add_cases(draft, WEFT_ANY, WEFT_ANY, usual);
    FOR_EACH_ANSWER (answer, draft, first->next ? first : NULL) {
        if (form_gives(draft, usual, answer))
            continue;
        unsigned port = holds_for_vc(draft, first, answer) ? WEFT_ANY : answer->in_port;
        add_cases(draft, port, answer->in_vc, (struct answer_form){answer, true});
    }
    entry->case_count = draft->cases.count - entry->first_case;
    if (entry->case_count == 1) {
        entry->case_count = 0;
        column_add(draft, entry->vertex, WEFT_ANY, WEFT_ANY,
                   &draft->cases.items[entry->first_case].out, 1);
    }
    draft->first_answer[entry->vertex] = 0;
}

static weft_status write_entries(column *draft, dense_table *table, uint32_t address,
                                 weft_error *error)
{
    for (size_t i = 0; i < draft->entries.count; i++) {
        const struct column_entry *e = &draft->entries.items[i];
        if (e->case_count)
            TRY(dense_write(table, e->vertex, address, draft->cases.items + e->first_case,
                            e->case_count, error));
    }
    for (size_t i = 0; i < draft->sole_choices.count; i++) {
        const struct sole_choice *sole = &draft->sole_choices.items[i];
        struct recent_rule *recent = &draft->recent[sole->vertex];
        if (!recent->entry || recent->choice.port != sole->choice.port ||
            recent->choice.vc != sole->choice.vc || recent->choice.escape != sole->choice.escape) {
            struct rule_case one = {WEFT_ANY, WEFT_ANY, sole->choice};
            recent->choice = sole->choice;
            TRY(dense_intern(table, sole->vertex, &one, 1, &recent->entry, error));
        }
        dense_set(table, address, table->slot_of[sole->vertex], recent->entry);
    }
    return WEFT_OK;
}

weft_status column_store(column *draft, dense_table *table, uint32_t address, weft_error *error)
{
    for (size_t i = 0; !draft->exhausted && i < draft->entries.count; i++)
        boil_down(draft, &draft->entries.items[i]);
    if (draft->exhausted)
        return weft_out_of_memory(error);
    g_mutex_lock(&table->lock);
    weft_status status = write_entries(draft, table, address, error);
    g_mutex_unlock(&table->lock);
    draft->entries.count = draft->answers.count = draft->choices.count = draft->cases.count = 0;
    draft->sole_choices.count = 0;
    return status;
}
