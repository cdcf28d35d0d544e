/* Schedules on trees of a fixed shape: a chain, two binary trees, and the routers' own trees. */
#include "base/error.h"
#include "workload/schedules/pipeline.h"

#include <math.h>

static uint32_t chain_parent(const void *data, uint32_t tree, uint32_t place)
{
    (void)tree;
    const struct plan *plan = data;
    return plan->operation == REDUCE ? (place + 1) % plan->schedule.members : place - 1;
}

weft_status plan_chain(const struct schedule_setting *setting, const struct collective_call *call,
                       struct plan *plan, weft_error *error)
{
    TRY(order_as_ring(setting, call, plan, error));
    return pipeline_by_rule(setting, plan, 1, chain_parent, plan, error);
}

/* Labels 1 to `last` are in the order of an in-order walk, so the odd ones are leaves, and a
 * subtree is a run of places. The second tree's labels are one place ahead of the first's. */
uint32_t double_tree_parent(uint32_t count, uint32_t tree, uint32_t place)
{
    uint32_t last = count - 1, label = tree ? place % last + 1 : place;
    if (label == 1U << (g_bit_storage(last) - 1))
        return 0;
    do {
        uint32_t lowest = label & -label;
        label = (label ^ lowest) | lowest << 1;
    } while (label > last);
    return label - tree;
}

static uint32_t double_tree_rule(const void *data, uint32_t tree, uint32_t place)
{
    const struct plan *plan = data;
    return double_tree_parent(plan->schedule.members, tree, place);
}

weft_status plan_double_tree(const struct schedule_setting *setting,
                             const struct collective_call *call, struct plan *plan,
                             weft_error *error)
{
    (void)call;
    return pipeline_by_rule(setting, plan, 2, double_tree_rule, plan, error);
}

static bool in_network_step(const struct schedule *schedule, uint32_t strand, uint32_t index,
                            struct schedule_step *step)
{
    (void)strand;
    const struct transfer *transfer = ((const struct plan *)schedule)->data;
    if (!step_begin(step, !index && schedule->members > 1))
        return false;
    step->out_of_memory |= !vector_push(&step->transfers, *transfer);
    return !step->out_of_memory;
}

/* Adds a tree's channels to the transfer, and the delay to its farthest member. */
static bool add_tree(const struct schedule_setting *setting, const unit_tree *tree,
                     uint32_t *channels, struct transfer *transfer)
{
    g_autofree double *delays = g_try_new0(double, tree->count);
    double longest = 0;
    for (size_t u = 1; delays && u < tree->count; u++) {
        const weft_collective_unit *unit = &tree->items[u];
        delays[u] = delays[unit->parent];
        if (unit->channel == WEFT_NONE)
            continue;
        channels[transfer->channel_count++] = unit->channel;
        delays[u] += setting->channel_seconds ? setting->channel_seconds[unit->channel] : 0;
        longest = fmax(longest, delays[u]);
    }
    transfer->tree_seconds += longest;
    return delays != NULL;
}

/* The data streams up one tree and down the other at once, so it is one flow on both. */
weft_status plan_in_network(const struct schedule_setting *setting,
                            const struct collective_call *call, struct plan *plan,
                            weft_error *error)
{
    weft_collective_options options = WEFT_COLLECTIVE_OPTIONS_INIT;
    options.context = setting->context;
    options.operation = collective_name(call->operation);
    options.members = call->vertices;
    options.member_count = call->members;
    options.source = call->operation == BROADCAST ? call->root : WEFT_NONE;
    g_autoptr(weft_collective) trees = NULL;
    TRY(weft_collective_plan(setting->regions->network, &options, &trees, error));
    pool *memory = result_pool(plan);
    struct transfer *transfer = pool_new(memory, struct transfer, 1);
    uint32_t *channels = pool_new(memory, uint32_t, trees->trees[0].count + trees->trees[1].count);
    if (memory->failed)
        return weft_out_of_memory(error);
    *transfer = (struct transfer){0, call->members - 1, plan->bytes, channels, .piece_count = 1};
    if (!add_tree(setting, &trees->trees[WEFT_INWARD], channels, transfer) ||
        !add_tree(setting, &trees->trees[WEFT_OUTWARD], channels, transfer))
        return weft_out_of_memory(error);
    plan->data = transfer;
    plan->schedule.step = in_network_step;
    plan->schedule.pieces = 1;
    return WEFT_OK;
}
