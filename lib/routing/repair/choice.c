/* Which table to change to: the repair, the repair evened out, or fresh routes. Fewer interrupted
 * pairs come first, then balance, then fewer stages, and then fewer changes. */
#include "base/error.h"
#include "routing/engines/engine.h"
#include "routing/loads.h"
#include "routing/repair/levels.h"
#include "routing/repair/stages.h"

#include <math.h>

/* The shares of the fresh routes' rate at which a table is well balanced. One that must change
 * anyway is held to the higher. */
static const double enough_to_stay = 0.9, enough_for_repair = 0.97;

/* Evening out must gain this much to be a reason for changing a table. */
static const double worthwhile_gain = 1.05;

/* A table that is still short of the fresh routes is evened out again while it gains this much. */
static const double least_further_gain = 1.01;

enum {
    MOST_FURTHER_ROUNDS = 3
};

/* Evening out changes fewer entries than fresh routes do, but takes longer. Above this
 * routing_work(), it is tried only if they would interrupt pairs. */
static const double most_work_to_even_first = 2e6;

/* Load over bandwidth: on the busiest channel of all, on the busiest between routers, and as the
 * 8-norm of those between routers. One weak spot can set the first two, and hide a bad repair. */
struct strain {
    double all, inner, norm;
};

static double norm_of(const weft_network *network, const double *loads)
{
    double sum = 0;
    for (uint32_t c = 0; c < network->channel_count; c++)
        sum += joins_routers(network, c) ? pow(loads[c] / channel_gbps(network, c), 8) : 0;
    return pow(sum, 1.0 / 8);
}

static weft_status measure_strain(const weft_table *table, const weft_route_options *options,
                                  struct strain *strain, weft_error *error)
{
    const weft_network *network = table->network;
    *strain = (struct strain){0};
    if (network->counts.endpoints < 2)
        return WEFT_OK;
    g_autoptr(weft_loads) loads = NULL;
    TRY(weft_measure_loads(table, &(weft_load_options){options->context, options->traffic}, &loads,
                           error));
    *strain = (struct strain){highest_load(network, loads->load, NULL),
                              highest_load(network, loads->load, joins_routers),
                              norm_of(network, loads->load)};
    return WEFT_OK;
}

/* The lowest of the three rates, as a share of the other table's. */
static double share_of(struct strain own, struct strain other)
{
    if (own.inner == 0)
        return own.all > 0 ? other.all / own.all : 1;
    return fmin(other.all / own.all, fmin(other.inner / own.inner, other.norm / own.norm));
}

/* The links that the fresh routes use, and the table does not use in either direction. */
static uint32_t count_idle(const weft_table *table, const weft_table *fresh)
{
    const weft_network *network = table->network;
    const double *own = table->proof.verdict.loads, *other = fresh->proof.verdict.loads;
    uint32_t count = 0;
    for (uint32_t c = 0; c < network->channel_count; c++) {
        uint32_t back = network->channels[c].reverse;
        count += joins_routers(network, c) && other[c] > 0 && own[c] == 0 &&
                 (back == WEFT_NONE || own[back] == 0);
    }
    return count;
}

bool is_as_safe(const weft_table *changed, const weft_table *table)
{
    const weft_verdict *own = &changed->proof.verdict, *other = &table->proof.verdict;
    return own->deadlock_free == WEFT_PROVEN && own->unreachable <= other->unreachable &&
           own->other_unreachable <= other->other_unreachable &&
           (own->all_deadlock_free == WEFT_PROVEN || other->all_deadlock_free != WEFT_PROVEN) &&
           (proof_is_acyclic(&changed->proof) || !proof_is_acyclic(&table->proof));
}

/* One that was not planned, or was given up, counts as the worst. */
static uint64_t interrupted_by(const weft_transition *transition)
{
    return transition ? transition->interrupted_pairs : UINT64_MAX;
}

typedef struct table_choice {
    const weft_table *previous;
    const weft_route_options *options;
    bool unchanged, fresh_will_do;
    weft_table **repair, **fresh;
    weft_transition **transition; /* to the repair */
    struct strain repair_strain, fresh_strain;
    weft_table *evened; /* NULL unless evening out was tried, and helped */
    struct strain evened_strain;
    bool evening_tried, is_evened;
} table_choice;

static void table_choice_clear(table_choice *c)
{
    weft_table_destroy(c->evened);
}

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(table_choice, table_choice_clear)

static weft_status take(table_choice *c, weft_table **better, weft_transition **way, char *reason)
{
    weft_transition_destroy(*c->transition);
    *c->transition = g_steal_pointer(way);
    weft_table_destroy(*c->repair);
    weft_table *table = *c->repair = g_steal_pointer(better);
    g_free(table->reason);
    table->reason = reason;
    table->engine = NULL;
    return WEFT_OK;
}

static weft_status take_fresh(table_choice *c, weft_transition **way, const char *why)
{
    return take(c, c->fresh, way,
                g_strdup_printf("takes the '%s' engine's routes, %s", (*c->fresh)->engine, why));
}

static char *evened_reason(table_choice *c)
{
    const char *reason = (*c->repair)->reason;
    bool said = c->is_evened;
    c->is_evened = true;
    if (c->unchanged)
        return g_strdup("evens out the previous table's loads");
    return g_strconcat(reason, said ? "" : ", and evens out the loads", NULL);
}

static weft_status take_evened(table_choice *c, weft_transition **way)
{
    c->repair_strain = c->evened_strain;
    return take(c, &c->evened, way, evened_reason(c));
}

static weft_status try_evening(table_choice *c, weft_error *error)
{
    if (c->evening_tried || (*c->repair)->proof.verdict.adaptive)
        return WEFT_OK;
    c->evening_tried = true;
    TRY(even_out(*c->repair, c->previous, c->options->context, &c->evened, error));
    c->evened->design = (*c->repair)->design;
    TRY(measure_strain(c->evened, c->options, &c->evened_strain, error));
    bool revives = count_idle(c->evened, *c->fresh) < count_idle(*c->repair, *c->fresh);
    bool gains =
        share_of(c->repair_strain, c->evened_strain) * (c->unchanged ? worthwhile_gain : 1) < 1;
    if (!proof_is_acyclic(&c->evened->proof) || !(revives || gains) ||
        share_of(c->evened_strain, c->repair_strain) < enough_for_repair)
        g_clear_pointer(&c->evened, weft_table_destroy);
    return WEFT_OK;
}

/* Balance for uniform traffic says nothing of shifts, which fresh routes are made to suit. */
static weft_status suits_shifts(const table_choice *c, bool *suits, weft_error *error)
{
    weft_shift_options options = WEFT_SHIFT_OPTIONS_INIT;
    options.context = c->options->context;
    g_autoptr(weft_shifts) own = NULL, other = NULL;
    *suits = true;
    if (c->evened->proof.verdict.unreachable)
        return WEFT_OK;
    TRY(weft_measure_shifts(c->evened, &options, &own, error));
    TRY(weft_measure_shifts(*c->fresh, &options, &other, error));
    *suits = own->mean_max_flows * enough_to_stay <= other->mean_max_flows;
    return WEFT_OK;
}

static bool is_smoother(const weft_transition *a, const weft_transition *b)
{
    if (a->interrupted_others != b->interrupted_others)
        return a->interrupted_others < b->interrupted_others;
    return a->stage_count < b->stage_count;
}

/* Looks for a table that is as well balanced as the fresh one, and interrupts no pair. */
static weft_status try_without_loss(table_choice *c, bool uneven, bool *found, weft_error *error)
{
    const weft_context *context = c->options->context;
    g_autoptr(weft_transition) evening = NULL, afresh = NULL;
    bool as_good = false;
    if (routing_work(c->previous->network) <= most_work_to_even_first)
        TRY(try_evening(c, error));
    if (c->evened && share_of(c->evened_strain, c->fresh_strain) >= enough_for_repair &&
        !count_idle(c->evened, *c->fresh))
        TRY(suits_shifts(c, &as_good, error));
    if (as_good)
        TRY(transition_plan(c->previous, c->evened, true, context, &evening, error));
    if (c->fresh_will_do &&
        share_of(c->fresh_strain, c->repair_strain) >=
            fmin(enough_for_repair, share_of(c->repair_strain, c->fresh_strain)))
        TRY(transition_plan(c->previous, *c->fresh, true, context, &afresh, error));
    *found = evening || afresh;
    if (afresh && (!evening || is_smoother(afresh, evening)))
        return take_fresh(c, &afresh,
                          uneven ? "which are better balanced" : "which use idle links");
    return evening ? take_evened(c, &evening) : WEFT_OK;
}

/* Entries from two tables can move a packet from one VC to another, though neither table does. */
static weft_status needs_more_of_routers(const weft_table *mixed, const weft_table *table,
                                         bool *needs, weft_error *error)
{
    bool suited, suits;
    TRY(suits_switches(table, &suited, error));
    TRY(suits_switches(mixed, &suits, error));
    *needs = (suited && !suits) ||
             (proof_has_steady_vcs(&table->proof) && !proof_has_steady_vcs(&mixed->proof));
    return WEFT_OK;
}

/* Evens out the table again, free of the dependencies that it no longer has. With `nearer`, it
 * first takes those of the fresh entries that it safely can. */
static weft_status even_again(table_choice *c, bool nearer, bool *gained, weft_error *error)
{
    const weft_context *context = c->options->context;
    const weft_table *table = *c->repair;
    g_auto(stage_planner) plan = {table->network, context, table, *c->fresh};
    if (nearer)
        TRY(plan_one_advance(&plan, error));
    if (nearer && !plan.stage_count)
        return WEFT_OK;
    const weft_table *start = nearer ? plan.stages[0] : table;
    g_autoptr(weft_table) evened = NULL;
    g_autoptr(weft_transition) way = NULL;
    struct strain strain;
    TRY(even_out(start, start, context, &evened, error));
    TRY(measure_strain(evened, c->options, &strain, error));
    bool needs_more;
    TRY(needs_more_of_routers(evened, table, &needs_more, error));
    if (needs_more || !is_as_safe(evened, table) ||
        share_of(strain, c->fresh_strain) <
            least_further_gain * share_of(c->repair_strain, c->fresh_strain))
        return WEFT_OK;
    uint64_t interrupted = interrupted_by(*c->transition);
    evened->design = table->design;
    TRY(transition_plan(c->previous, evened, !interrupted, context, &way, error));
    if (interrupted_by(way) > interrupted)
        return WEFT_OK;
    *gained = true;
    c->repair_strain = strain;
    return take(c, &evened, &way, evened_reason(c));
}

static weft_status even_further(table_choice *c, weft_error *error)
{
    bool gained = !(*c->repair)->proof.verdict.adaptive && proof_is_acyclic(&(*c->repair)->proof) &&
                  routing_work(c->previous->network) <= most_work_to_even_first;
    for (unsigned round = 0; gained && round < MOST_FURTHER_ROUNDS; round++) {
        gained = false;
        if (share_of(c->repair_strain, c->fresh_strain) < enough_to_stay)
            TRY(even_again(c, false, &gained, error));
        if (share_of(c->repair_strain, c->fresh_strain) < enough_to_stay && c->fresh_will_do)
            TRY(even_again(c, true, &gained, error));
    }
    return WEFT_OK;
}

weft_status choose_balanced(const weft_table *previous, bool unchanged, bool fresh_will_do,
                            const weft_route_options *options, rerouting *result, weft_error *error)
{
    const weft_context *context = options->context;
    weft_table **table = &result->table, **fresh = &result->fresh;
    g_auto(table_choice) c = {previous, options, unchanged,          fresh_will_do,
                              table,    fresh,   &result->transition};
    TRY(measure_strain(*table, options, &c.repair_strain, error));
    TRY(measure_strain(*fresh, options, &c.fresh_strain, error));
    bool uneven = share_of(c.repair_strain, c.fresh_strain) <
                  (unchanged ? enough_to_stay : enough_for_repair);
    bool lacking = uneven || count_idle(*table, *fresh), found = false;
    if (lacking)
        TRY(try_without_loss(&c, uneven, &found, error));
    if (found || (unchanged && !lacking))
        return WEFT_OK;
    g_autoptr(weft_transition) afresh = NULL, evening = NULL;
    TRY(transition_plan(previous, *table, false, context, &result->transition, error));
    uint64_t repairing = interrupted_by(result->transition);
    if (repairing && fresh_will_do)
        TRY(transition_plan(previous, *fresh, false, context, &afresh, error));
    if (interrupted_by(afresh) < repairing || (interrupted_by(afresh) == repairing && uneven))
        return take_fresh(&c, &afresh, "which interrupt no more pairs than detours would");
    if (!lacking)
        return WEFT_OK;
    TRY(try_evening(&c, error));
    if (c.evened)
        TRY(transition_plan(previous, c.evened, !repairing, context, &evening, error));
    if (interrupted_by(evening) <= repairing)
        TRY(take_evened(&c, &evening));
    TRY(even_further(&c, error));
    if (share_of(c.repair_strain, c.fresh_strain) >= enough_to_stay)
        return WEFT_OK;
    g_autofree char *reason = (*table)->reason;
    (*table)->reason =
        g_strconcat(reason, "; fresh routes are better balanced, but would ",
                    fresh_will_do ? "interrupt more pairs" : "change service levels", NULL);
    return WEFT_OK;
}
