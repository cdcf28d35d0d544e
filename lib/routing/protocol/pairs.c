/* What the routes from requesters to responders and back add up to. */
#include "base/context.h"
#include "base/error.h"
#include "routing/protocol/messages.h"
#include "routing/trace.h"

/* An endpoint with both roles hears from every other. */
static const source_list *senders_to(const message_survey *survey, uint32_t vertex)
{
    weft_role role = survey->function->network->vertices[vertex].role;
    if (role == WEFT_BOTH_ROLES)
        return &survey->function->sources;
    return &survey->kinds[role == WEFT_RESPONDER ? REQUESTS : REPLIES].senders;
}

static void count_start(const trace *routes, const struct trace_start *start, weft_verdict *verdict,
                        weft_loss *losses, uint64_t *parts)
{
    const struct trace_state *state = &routes->states.items[start->state];
    uint32_t destination = routes->network->addresses[routes->address].vertex;
    bool lost = state->lost_at != WEFT_NONE;
    verdict->pairs += start->weight;
    verdict->unreachable += lost ? start->weight : 0;
    for (uint32_t i = 0; i < start->sender_count; i++) {
        struct route_source sender = routes->sources->senders[start->first_sender + i];
        if (sender.vertex == destination)
            continue;
        if (sender.in_port)
            parts[routes->network->out_first[sender.vertex]] += PAIR_PARTS;
        if (lost && verdict->loss_count < KEPT_LOSSES)
            losses[verdict->loss_count++] = (weft_loss){sender.vertex, destination, routes->address,
                                                        state->lost_at, state->cause};
    }
}

weft_status count_message_pairs(const message_survey *survey, const weft_context *context,
                                routing_proof *proof, weft_error *error)
{
    const weft_network *network = survey->function->network;
    weft_verdict *verdict = &proof->verdict;
    weft_loss *losses = pool_new(&proof->memory, weft_loss, KEPT_LOSSES);
    double *loads = pool_new(&proof->memory, double, network->channel_count);
    g_autofree uint64_t *parts = g_try_new0(uint64_t, network->channel_count + 1);
    if (proof->memory.failed || !parts)
        return weft_out_of_memory(error);
    g_auto(trace) routes = {0};
    TRY(trace_prepare(&routes, survey->function, error));
    verdict->pairs = verdict->unreachable = verdict->loss_count = verdict->max_hops = 0;
    verdict->losses = losses;
    for (uint32_t a = 0; a < network->endpoint_limit; a++) {
        routes.sources = senders_to(survey, network->addresses[a].vertex);
        TRY(trace_with_progress(&routes, a, "counting pairs", context, error));
        for (size_t i = 0; i < routes.endpoint_starts; i++)
            count_start(&routes, &routes.starts.items[i], verdict, losses, parts);
        uint32_t longest = trace_carry_pairs(&routes, PAIR_PARTS, parts);
        verdict->max_hops = MAX(verdict->max_hops, longest);
    }
    for (uint32_t c = 0; c < network->channel_count; c++)
        loads[c] = (double)parts[c] / PAIR_PARTS;
    verdict_set_loads(verdict, network, loads);
    return WEFT_OK;
}
