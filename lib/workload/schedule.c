/* The table of algorithms, and which of them are tried for the fastest. */
#include "base/error.h"
#include "base/lookup.h"
#include "workload/schedules/plan.h"

/* Messages that the unasked trials of one algorithm may time, in one job: in all, and at once. */
#define TRIAL_MESSAGES 2e6
#define TRIAL_MESSAGES_AT_ONCE 7e4

enum {
    MOST_MESSAGES_AT_ONCE = 1 << 22
};

enum {
    SHARED = 1 << ALLREDUCE | 1 << ALLGATHER | 1 << REDUCE_SCATTER,
    WHOLE_AND_ROOTED = 1 << BROADCAST | 1 << REDUCE,
    ROOTED = WHOLE_AND_ROOTED | 1 << GATHER | 1 << SCATTER,
    ALL = (1 << COLLECTIVE_OPERATIONS) - 1,
};

static bool has_few_pairs(const struct schedule_setting *setting,
                          const struct collective_call *call)
{
    (void)setting;
    return (double)call->members * call->members <= share_of(call, TRIAL_MESSAGES);
}

static bool direct_is_worth_trying(const struct schedule_setting *setting,
                                   const struct collective_call *call)
{
    return collective_has_root(call->operation) ||
           (has_few_pairs(setting, call) &&
            (double)call->members * call->members <= TRIAL_MESSAGES_AT_ONCE) ||
           call->members <= 16;
}

static bool double_tree_is_worth_trying(const struct schedule_setting *setting,
                                        const struct collective_call *call)
{
    (void)setting;
    return collective_has_root(call->operation) ||
           16.0 * call->members * bits_for(call->members) <= share_of(call, TRIAL_MESSAGES);
}

/* In the order of the trials. The first that is tried for an operation suits any members. */
static const struct algorithm {
    weft_info info;
    planner *plan;
    unsigned performs, tried_for; /* a bit for each operation */
    trial_test *is_worth_trying;  /* NULL if always */
} algorithms[] = {
    {{"ring", "One ring, on which each rank passes pieces to the next"},
     plan_ring,
     SHARED | WHOLE_AND_ROOTED | 1 << BARRIER,
     SHARED},
    {{"dissemination", "In round k, signal the rank 2^k ahead"},
     plan_dissemination,
     1 << BARRIER,
     1 << BARRIER},
    {{"tree", "Up and down a binomial tree, with whole messages"},
     plan_binomial,
     ALL & ~(1 << ALLTOALL),
     ROOTED},
    {{"binomial", "Another name for tree"}, plan_binomial, ALL & ~(1 << ALLTOALL)},
    {{"pairwise", "In step k, send to the rank k ahead"},
     plan_pairwise,
     SHARED | 1 << ALLTOALL,
     1 << ALLTOALL},
    {{"halving-doubling", "Exchange halves, quarters and so on, and double them again"},
     plan_halving_doubling,
     SHARED | 1 << BROADCAST,
     SHARED | 1 << BROADCAST},
    {{"hierarchical", "Inside each server, and between servers along rails"},
     plan_hierarchical,
     SHARED | WHOLE_AND_ROOTED | 1 << ALLTOALL,
     ALL,
     hierarchical_is_worth_trying},
    {{"direct", "Send to all other ranks at once"}, plan_direct, ALL, ALL, direct_is_worth_trying},
    {{"recursive-doubling", "In round k, exchange the whole buffer across bit k"},
     plan_recursive_doubling,
     1 << BARRIER | 1 << ALLREDUCE,
     ALL},
    {{"double-ring", "Two rings in opposite directions, each with half of the data"},
     plan_double_ring,
     SHARED,
     ALL},
    {{"double-tree", "Two binary trees, each with half of the data, in a pipeline"},
     plan_double_tree,
     WHOLE_AND_ROOTED | 1 << ALLREDUCE,
     ALL,
     double_tree_is_worth_trying},
    {{"chain", "From each rank to the next, in a pipeline"},
     plan_chain,
     WHOLE_AND_ROOTED,
     ALL,
     has_few_pairs},
    {{"forest", "Many trees, packed onto the routes by bandwidth, in a pipeline"},
     plan_forest,
     SHARED | WHOLE_AND_ROOTED,
     ALL,
     forest_is_worth_trying},
    {{"in-network", "The routers add and copy the data along a tree; used only if named"},
     plan_in_network,
     1 << BARRIER | 1 << BROADCAST | 1 << ALLREDUCE},
};

G_STATIC_ASSERT(G_N_ELEMENTS(algorithms) <= MOST_CANDIDATES);

const char *collective_name(enum collective_operation operation)
{
    static const char *const names[COLLECTIVE_OPERATIONS] = {
        [BARRIER] = "barrier",
        [BROADCAST] = "broadcast",
        [ALLREDUCE] = "allreduce",
        [ALLGATHER] = "allgather",
        [REDUCE_SCATTER] = "reduce_scatter",
        [ALLTOALL] = "alltoall",
        [REDUCE] = "reduce",
        [GATHER] = "gather",
        [SCATTER] = "scatter",
    };
    return names[operation];
}

weft_info schedule_algorithm_info(size_t index)
{
    return index < G_N_ELEMENTS(algorithms) ? algorithms[index].info : (weft_info){0};
}

bool schedule_algorithm_is_alias(size_t index)
{
    return index > 0 && algorithms[index].plan == algorithms[index - 1].plan;
}

static weft_status find_algorithm(const char *name, enum collective_operation operation,
                                  size_t *index, weft_error *error)
{
    g_autofree char *hyphenated = g_strdelimit(g_strdup(name), "_", '-');
    TRY(info_find(schedule_algorithm_info, "algorithm", hyphenated, index, error));
    if (algorithms[*index].performs >> operation & 1)
        return WEFT_OK;
    g_autoptr(GString) others = g_string_new(NULL);
    for (size_t i = 0; i < G_N_ELEMENTS(algorithms); i++) {
        if (algorithms[i].performs >> operation & 1)
            g_string_append_printf(others, "%s%s", others->len ? ", " : "",
                                   algorithms[i].info.name);
    }
    return weft_fail(error, WEFT_INVALID, "%s does not perform %s" REMEDY "these do: %s",
                     algorithms[*index].info.name, collective_name(operation), others->str);
}

weft_status schedule_check_algorithm(const char *algorithm, enum collective_operation operation,
                                     weft_error *error)
{
    size_t index;
    return find_algorithm(algorithm, operation, &index, error);
}

size_t schedule_candidates(const struct schedule_setting *setting,
                           const struct collective_call *call, const char *names[MOST_CANDIDATES])
{
    size_t count = 0;
    for (size_t i = 0; i < G_N_ELEMENTS(algorithms); i++) {
        const struct algorithm *algorithm = &algorithms[i];
        if ((algorithm->performs & algorithm->tried_for) >> call->operation & 1 &&
            (!algorithm->is_worth_trying || algorithm->is_worth_trying(setting, call)))
            names[count++] = algorithm->info.name;
    }
    return count;
}

weft_status check_at_once(const struct plan *plan, double messages, const char *remedy,
                          weft_error *error)
{
    if (messages <= MOST_MESSAGES_AT_ONCE)
        return WEFT_OK;
    return weft_fail(
        error, WEFT_LIMIT,
        "%s among these %u ranks starts %.0f messages at once, and the limit is %d" REMEDY "%s",
        plan->schedule.algorithm, plan->schedule.members, messages, MOST_MESSAGES_AT_ONCE, remedy);
}

weft_status schedule_plan(const struct schedule_setting *setting,
                          const struct collective_call *call, const char *algorithm,
                          struct schedule **schedule, weft_error *error)
{
    size_t index;
    TRY(find_algorithm(algorithm, call->operation, &index, error));
    struct plan *plan = result_new(struct plan);
    g_autoptr(schedule_handle) made = &plan->schedule;
    uint32_t *order = pool_copy(result_pool(plan), call->vertices, call->members, sizeof *order);
    if (!order || !order_by_region(setting->regions, order, call->members))
        return weft_out_of_memory(error);
    if (collective_has_root(call->operation))
        order_rotate(order, call->members, call->root);
    *plan = (struct plan){{algorithms[index].info.name, order, call->members, .strands = 1},
                          call->operation,
                          call->operation == BARRIER ? 0 : call->bytes,
                          order};
    TRY(algorithms[index].plan(setting, call, plan, error));
    *schedule = g_steal_pointer(&made);
    return WEFT_OK;
}

void schedule_destroy(struct schedule *schedule)
{
    result_destroy(schedule);
}
