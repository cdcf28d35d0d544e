/* Which table to change to: the repair, the repair evened out, or fresh routes. Fewer interrupted
 * pairs come first, then balance, then fewer stages, and then fewer changes. */
#include "base/error.h"
#include "routing/engines/engine.h"
#include "routing/loads.h"
#include "routing/repair/repair.h"
#include "routing/repair/transition.h"

#include <math.h>

/* The shares of the fresh routes' rate at which a table is well balanced. One that must change
 * anyway is held to the higher. */
static const double enough_to_stay = 0.9, enough_for_repair = 0.97;

/* Evening out must gain this much to be a reason for changing a table. */
static const double worthwhile_gain = 1.05;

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

/* UINT64_MAX stands for any number above 0 if `only_none` is set. */
static weft_status count_interrupted(const weft_table *previous, const weft_table *table,
                                     bool only_none, const weft_context *context, uint64_t *pairs,
                                     weft_error *error)
{
    g_autoptr(weft_transition) transition = NULL;
    TRY(transition_plan(previous, table, only_none, context, &transition, error));
    *pairs = transition ? transition->interrupted_pairs : UINT64_MAX;
    return WEFT_OK;
}

typedef struct table_choice {
    const weft_table *previous;
    const weft_route_options *options;
    bool unchanged;
    weft_table **repair, **fresh;
    struct strain repair_strain, fresh_strain;
    weft_table *evened; /* NULL unless evening out was tried, and helped */
    struct strain evened_strain;
    bool evening_tried;
} table_choice;

static void table_choice_clear(table_choice *c)
{
    weft_table_destroy(c->evened);
}

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(table_choice, table_choice_clear)

static weft_status take(table_choice *c, weft_table **better, char *reason)
{
    weft_table_destroy(*c->repair);
    weft_table *table = *c->repair = g_steal_pointer(better);
    g_free(table->reason);
    table->reason = reason;
    table->engine = NULL;
    return WEFT_OK;
}

static weft_status take_fresh(table_choice *c, const char *why)
{
    return take(c, c->fresh,
                g_strdup_printf("takes the '%s' engine's routes, %s", (*c->fresh)->engine, why));
}

static weft_status take_evened(table_choice *c)
{
    c->repair_strain = c->evened_strain;
    return take(c, &c->evened,
                c->unchanged
                    ? g_strdup("evens out the previous table's loads")
                    : g_strconcat((*c->repair)->reason, ", and evens out the loads", NULL));
}

static weft_status try_evening(table_choice *c, weft_error *error)
{
    if (c->evening_tried || (*c->repair)->proof.verdict.adaptive)
        return WEFT_OK;
    c->evening_tried = true;
    TRY(even_out(*c->repair, c->previous, c->options->context, &c->evened, error));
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
    if (share_of(c->fresh_strain, c->repair_strain) >=
        fmin(enough_for_repair, share_of(c->repair_strain, c->fresh_strain)))
        TRY(transition_plan(c->previous, *c->fresh, true, context, &afresh, error));
    *found = evening || afresh;
    if (afresh && (!evening || is_smoother(afresh, evening)))
        return take_fresh(c, uneven ? "which are better balanced" : "which use idle links");
    return evening ? take_evened(c) : WEFT_OK;
}

weft_status choose_balanced(const weft_table *previous, bool unchanged,
                            const weft_route_options *options, weft_table **table,
                            weft_table **fresh, weft_error *error)
{
    const weft_context *context = options->context;
    g_auto(table_choice) c = {previous, options, unchanged, table, fresh};
    TRY(measure_strain(*table, options, &c.repair_strain, error));
    TRY(measure_strain(*fresh, options, &c.fresh_strain, error));
    bool uneven = share_of(c.repair_strain, c.fresh_strain) <
                  (unchanged ? enough_to_stay : enough_for_repair);
    bool lacking = uneven || count_idle(*table, *fresh), found = false;
    if (lacking)
        TRY(try_without_loss(&c, uneven, &found, error));
    if (found || (unchanged && !lacking))
        return WEFT_OK;
    uint64_t repairing = 0, afresh = UINT64_MAX, evening = UINT64_MAX;
    TRY(count_interrupted(previous, *table, false, context, &repairing, error));
    if (repairing)
        TRY(count_interrupted(previous, *fresh, false, context, &afresh, error));
    if (afresh < repairing || (afresh == repairing && uneven))
        return take_fresh(&c, "which interrupt no more pairs than detours would");
    if (!lacking)
        return WEFT_OK;
    TRY(try_evening(&c, error));
    if (c.evened)
        TRY(count_interrupted(previous, c.evened, !repairing, context, &evening, error));
    if (evening <= repairing)
        TRY(take_evened(&c));
    if (share_of(c.repair_strain, c.fresh_strain) >= enough_to_stay)
        return WEFT_OK;
    g_autofree char *reason = (*table)->reason;
    (*table)->reason = g_strconcat(
        reason, "; fresh routes are better balanced, but would interrupt more pairs", NULL);
    return WEFT_OK;
}
