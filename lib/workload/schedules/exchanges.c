/* Schedules that follow from the members' places alone: the patterns, direct exchange, and halving
 * and doubling. */
#include "base/error.h"
#include "workload/schedules/plan.h"

static struct pattern_size size_of(const struct plan *plan)
{
    return (struct pattern_size){plan->operation, plan->schedule.members};
}

static bool pattern_step(const struct schedule *schedule, uint32_t strand, uint32_t index,
                         struct schedule_step *step)
{
    (void)strand;
    const struct plan *plan = (const struct plan *)schedule;
    const struct pattern *pattern = plan->data;
    if (!step_begin(step, index < pattern->steps(size_of(plan))))
        return false;
    for (uint32_t place = 0; place < schedule->members; place++) {
        struct move move = pattern->move(size_of(plan), place, index);
        if (move.to != WEFT_NONE)
            step_send(step, plan, place, move.to, move.first, move.count, move.adds);
    }
    return !step->out_of_memory;
}

static weft_status follow(struct plan *plan, const struct pattern *pattern)
{
    plan->data = pattern;
    plan->schedule.step = pattern_step;
    plan->schedule.pieces = pattern_pieces(pattern, size_of(plan));
    return WEFT_OK;
}

#define PATTERN_PLANNER(name, pattern)                                                             \
    weft_status name(G_GNUC_UNUSED const struct schedule_setting *setting,                         \
                     G_GNUC_UNUSED const struct collective_call *call, struct plan *plan,          \
                     G_GNUC_UNUSED weft_error *error)                                              \
    {                                                                                              \
        return follow(plan, &(pattern));                                                           \
    }

PATTERN_PLANNER(plan_dissemination, dissemination_pattern)
PATTERN_PLANNER(plan_binomial, binomial_pattern)
PATTERN_PLANNER(plan_recursive_doubling, doubling_pattern)
PATTERN_PLANNER(plan_pairwise, pairwise_pattern)

/* Without a root, every step of a ring sends the same amounts. With one, a step has one sender,
 * which is at the step's own place or the next. A second strand is the first one's mirror image. */
static bool ring_step(const struct schedule *schedule, uint32_t strand, uint32_t index,
                      struct schedule_step *step)
{
    const struct plan *plan = (const struct plan *)schedule;
    uint32_t members = schedule->members, steps = ring_pattern.steps(size_of(plan));
    bool rooted = collective_has_root(plan->operation);
    if (!step_begin(step, index < (rooted ? steps : MIN(steps, 1))))
        return false;
    step->repeats = rooted ? 1 : steps;
    for (uint32_t place = index; place < (rooted ? index + 2 : members); place++) {
        struct move move = ring_pattern.move(size_of(plan), place, rooted ? index : step->turn);
        if (strand)
            step_send(step, plan, (members - place) % members, (members - move.to) % members,
                      (members - move.first) % members * 2 + 1, 1, move.adds);
        else if (move.to != WEFT_NONE)
            step_send(step, plan, place, move.to, move.first * schedule->strands, 1, move.adds);
    }
    return !step->out_of_memory;
}

weft_status plan_ring(const struct schedule_setting *setting, const struct collective_call *call,
                      struct plan *plan, weft_error *error)
{
    plan->schedule.step = ring_step;
    plan->schedule.pieces =
        (uint64_t)pattern_pieces(&ring_pattern, size_of(plan)) * plan->schedule.strands;
    return order_as_ring(setting, call, plan, error);
}

weft_status plan_double_ring(const struct schedule_setting *setting,
                             const struct collective_call *call, struct plan *plan,
                             weft_error *error)
{
    plan->schedule.strands = 2;
    return plan_ring(setting, call, plan, error);
}

/* With a root, it alone sends or receives. Without, a phase is all pairwise steps at once. */
static bool direct_step(const struct schedule *schedule, uint32_t strand, uint32_t index,
                        struct schedule_step *step)
{
    (void)strand;
    const struct plan *plan = (const struct plan *)schedule;
    uint32_t members = schedule->members, phases = phase_count(plan->operation);
    if (!step_begin(step, index < (plan->operation == BARRIER ? 1 : phases)))
        return false;
    for (uint32_t other = 1; other < members && !step->out_of_memory; other++) {
        if (collective_has_root(plan->operation)) {
            bool inward = has_inward_phase(plan->operation);
            step_send(step, plan, inward ? other : 0, inward ? 0 : other,
                      schedule->pieces > 1 ? other : 0, 1, plan->operation == REDUCE);
            continue;
        }
        for (uint32_t place = 0; place < members; place++) {
            struct move move =
                pairwise_pattern.move(size_of(plan), place, index * (members - 1) + other - 1);
            step_send(step, plan, place, move.to, move.first, 1, move.adds);
        }
    }
    return !step->out_of_memory;
}

weft_status plan_direct(const struct schedule_setting *setting, const struct collective_call *call,
                        struct plan *plan, weft_error *error)
{
    (void)setting;
    if (!collective_has_root(call->operation))
        TRY(check_at_once(plan, (double)call->members * (call->members - 1),
                          "pairwise sends the same messages in steps", error));
    plan->schedule.step = direct_step;
    plan->schedule.pieces =
        call->operation == BROADCAST || call->operation == REDUCE ? 1 : call->members;
    return WEFT_OK;
}

/* Halving and doubling runs among a power of two of leaders. Each of the first `extras` of them
 * stands for the member after it too, which hands its data in first and gets its result last. */
struct halving {
    const struct plan *plan;
    uint32_t leaders, extras;
    uint32_t doubled; /* the leaders that have two pieces: none, unless members have shares */
};

static uint32_t place_of(const struct halving *halving, uint32_t leader)
{
    return leader + MIN(leader, halving->extras);
}

/* Sends the pieces of every leader that is congruent to `owner`. */
static void send_class(const struct halving *halving, struct schedule_step *step, uint32_t from,
                       uint32_t to, uint32_t owner, uint32_t modulus, bool adds)
{
    uint32_t first = owner % modulus, doubled = halving->doubled;
    from = place_of(halving, from);
    to = place_of(halving, to);
    if (!step->itemised) {
        step_send(step, halving->plan, from, to, 0,
                  halving->leaders / modulus + (doubled + modulus - 1 - first) / modulus, adds);
        return;
    }
    for (uint32_t leader = first; leader < halving->leaders; leader += modulus)
        step_send(step, halving->plan, from, to, leader + MIN(leader, doubled),
                  1 + (leader < doubled), adds);
}

static void send_extras(const struct halving *halving, struct schedule_step *step, bool inward)
{
    const struct plan *plan = halving->plan;
    if (inward && plan->operation == BROADCAST)
        return;
    bool own_share = plan->operation == (inward ? ALLGATHER : REDUCE_SCATTER);
    for (uint32_t extra = 1; extra < 2 * halving->extras; extra += 2)
        step_send(step, plan, extra - !inward, extra - inward, own_share ? extra : 0,
                  own_share ? 1 : plan->schedule.pieces, inward && !own_share);
}

/* The largest exchange is with the nearest leader. A broadcast scatters while it halves. */
static bool halving_step(const struct schedule *schedule, uint32_t strand, uint32_t index,
                         struct schedule_step *step)
{
    (void)strand;
    const struct plan *plan = (const struct plan *)schedule;
    uint32_t bits = g_bit_storage(schedule->members) - 1, leaders = 1U << bits;
    struct halving halving = {plan, leaders, schedule->members - leaders,
                              schedule->pieces - leaders};
    uint32_t halvings = plan->operation == ALLGATHER ? 0 : bits;
    uint32_t last = 1 + halvings + (plan->operation == REDUCE_SCATTER ? 0 : bits);
    if (!step_begin(step, index <= last))
        return false;
    if (index == 0 || index == last) {
        send_extras(&halving, step, index == 0);
        return !step->out_of_memory;
    }
    bool halves = index <= halvings, scatters = halves && plan->operation == BROADCAST;
    uint32_t stride = 1U << (halves ? index - 1 : last - 1 - index);
    for (uint32_t from = 0; from < (scatters ? stride : leaders); from++)
        send_class(&halving, step, from, from ^ stride, halves ? from ^ stride : from, 2 * stride,
                   halves && !scatters);
    return !step->out_of_memory;
}

weft_status plan_halving_doubling(const struct schedule_setting *setting,
                                  const struct collective_call *call, struct plan *plan,
                                  weft_error *error)
{
    (void)setting, (void)error;
    bool has_shares = call->operation == ALLGATHER || call->operation == REDUCE_SCATTER;
    plan->schedule.step = halving_step;
    plan->schedule.pieces = has_shares ? call->members : 1U << (g_bit_storage(call->members) - 1);
    return WEFT_OK;
}
