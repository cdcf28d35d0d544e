/* The checker: from a function's routes to a proof of deadlock freedom, or a cycle and the routes
 * that form it. */
#include "base/error.h"
#include "routing/proof/checker.h"

static const char *const escape_conditions[] = {
    "a VC that is not the packet's escape is granted only when the buffer behind it is empty",
    "a blocked packet keeps asking for its escape",
    "endpoints always consume what arrives",
    "each VC class has buffers of its own on every channel",
    "arbitration is fair",
    "every router holds exactly these tables",
    NULL,
};

static const char *const *const plain_conditions = escape_conditions + 2;

/* `step_of` gives a hop's place in the cycle, plus one. Returns the number of steps explained. */
static size_t find_witnesses(const trace *routes, const uint32_t *step_of, weft_wait *cycle,
                             size_t length)
{
    unsigned vcs = routes->function->vc_limit;
    size_t found = 0;
    for (size_t s = 1; s < trace_covered_states(routes); s++) {
        FOR_EACH_ARC (held, routes, s) {
            uint32_t step = step_of[held->hop.channel * vcs + held->hop.vc];
            if (!step || cycle[step - 1].source != WEFT_NONE || held->next == WEFT_NONE)
                continue;
            weft_hop wanted = cycle[step % length].hop;
            FOR_EACH_ARC (next, routes, held->next) {
                if (next->hop.channel != wanted.channel || next->hop.vc != wanted.vc)
                    continue;
                cycle[step - 1].source = routes->states.items[s].origin;
                cycle[step - 1].destination = routes->network->addresses[routes->address].vertex;
                found++;
                break;
            }
        }
    }
    return found;
}

static weft_status explain_cycle(const struct checker *checker, const hop_list *hops,
                                 weft_error *error)
{
    const weft_network *network = checker->function->network;
    unsigned vcs = checker->function->vc_limit;
    weft_wait *cycle = pool_new(&checker->proof->memory, weft_wait, hops->count);
    g_autofree uint32_t *step_of = g_try_new0(uint32_t, network->channel_count * vcs);
    if (!cycle || !step_of)
        return weft_out_of_memory(error);
    for (size_t i = 0; i < hops->count; i++) {
        cycle[i] = (weft_wait){hops->items[i], WEFT_NONE, WEFT_NONE};
        step_of[cycle[i].hop.channel * vcs + cycle[i].hop.vc] = i + 1;
    }
    g_auto(trace) routes = {0};
    TRY(trace_prepare(&routes, checker->function, error));
    size_t found = 0;
    for (uint32_t a = 0; a < network->address_count && found < hops->count; a++) {
        TRY(trace_with_progress(&routes, a, "explaining the cycle", checker->context, error));
        found += find_witnesses(&routes, step_of, cycle, hops->count);
    }
    checker->proof->verdict.cycle = cycle;
    checker->proof->verdict.cycle_length = hops->count;
    return WEFT_OK;
}

static weft_status judge_adaptive(const struct checker *checker, weft_error *error)
{
    weft_verdict *verdict = &checker->proof->verdict;
    if (!verdict->unreachable && !verdict->other_unreachable)
        TRY(prove_by_escape(checker, error));
    if (checker->proof->escape_ranks) {
        verdict->deadlock_free = WEFT_PROVEN;
        verdict->method = "the escape channels' extended dependency graph is acyclic";
        verdict->assumes = escape_conditions;
        return WEFT_OK;
    }
    TRY(find_trap(checker, error));
    bool trapped = verdict->cycle;
    verdict->deadlock_free = trapped ? WEFT_REFUTED : WEFT_UNPROVEN;
    verdict->method = trapped ? "packets can fill a set of channels that none of them can leave"
                              : "the dependencies have a cycle, and neither a proof by escape "
                                "channels nor a deadlock was found";
    return WEFT_OK;
}

/* Where packets have no choice, a cycle is a deadlock: fill each hop with a packet that wants the
 * next. Where they do have one, they may be able to leave it. */
static weft_status judge_cycle(const struct checker *checker, const hop_list *cycle,
                               weft_error *error)
{
    weft_verdict *verdict = &checker->proof->verdict;
    verdict->deadlock_free = WEFT_REFUTED;
    verdict->method = "the channel dependency graph has a cycle";
    if (verdict->adaptive)
        TRY(judge_adaptive(checker, error));
    verdict->all_deadlock_free = verdict->deadlock_free;
    if (verdict->deadlock_free == WEFT_PROVEN || verdict->cycle)
        return WEFT_OK;
    return explain_cycle(checker, cycle, error);
}

static weft_status judge_rest(routing_proof *proof, dependencies *rest, weft_error *error)
{
    AUTO_VECTOR hop_list cycle = {0};
    dependencies_add_all(rest, proof->dependencies);
    TRY(dependencies_find_cycle(rest, &cycle, error));
    if (cycle.count)
        proof->verdict.all_deadlock_free = proof->verdict.adaptive ? WEFT_UNPROVEN : WEFT_REFUTED;
    return WEFT_OK;
}

weft_status routing_prove(const routing_function *function, uint32_t unchecked,
                          const weft_context *context, routing_proof *proof, weft_error *error)
{
    const weft_network *network = function->network;
    const struct checker checker = {function, unchecked, context, proof};
    weft_verdict *verdict = &proof->verdict;
    g_autoptr(dependencies) rest = NULL;
    AUTO_VECTOR hop_list cycle = {0};
    bool has_rest = network->address_count > network->endpoint_limit;
    TRY(dependencies_create(network, function->vc_limit, NULL, context, &proof->dependencies,
                            error));
    if (has_rest)
        TRY(dependencies_create(network, function->vc_limit, NULL, context, &rest, error));
    TRY(follow_all_routes(&checker, proof->dependencies, rest, error));

    TRY(dependencies_find_cycle(proof->dependencies, &cycle, error));
    verdict->all_deadlock_free = verdict->deadlock_free = WEFT_PROVEN;
    verdict->method = "the channel dependency graph is acyclic";
    verdict->assumes = plain_conditions;
    if (cycle.count)
        TRY(judge_cycle(&checker, &cycle, error));
    else if (has_rest)
        TRY(judge_rest(proof, rest, error));
    verdict->safe = verdict->deadlock_free == WEFT_PROVEN && !verdict->unreachable &&
                    !verdict->other_unreachable;
    return WEFT_OK;
}
