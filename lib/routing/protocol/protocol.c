/* Making a table with a protocol. */
#include "routing/protocol/protocol.h"

#include "base/error.h"
#include "base/limits.h"
#include "base/lookup.h"
#include "network/faults.h"
#include "network/traffic/requests.h"
#include "routing/loads.h"

#include <weft/detours.h>

weft_info weft_protocol_info(size_t index)
{
    if (index)
        return (weft_info){0};
    return (weft_info){"request-reply", "A responder answers each request with a reply"};
}

const weft_protocol *weft_table_protocol(const weft_table *table)
{
    return table->protocol;
}

static weft_status start_protocol(const weft_network *network, const char *name,
                                  weft_protocol *protocol, weft_error *error)
{
    size_t index = 0;
    if (name)
        TRY(info_find(weft_protocol_info, "protocol", name, &index, error));
    *protocol = (weft_protocol){weft_protocol_info(index).name};
    for (uint32_t v = 0; v < network->vertex_count; v++) {
        protocol->requesters += is_requester(network, v);
        protocol->responders += is_responder(network, v);
    }
    if (network->counts.endpoints && !(protocol->requesters && protocol->responders))
        return weft_fail(error, WEFT_INFEASIBLE,
                         "no working endpoint of %s is a %s" REMEDY
                         "give some the role '%s' or 'both'",
                         network->name, protocol->requesters ? "responder" : "requester",
                         protocol->requesters ? "responder" : "requester");
    return WEFT_OK;
}

static bool exchange_messages(const weft_network *network, uint32_t from, uint32_t to)
{
    return from != to && ((is_requester(network, from) && is_responder(network, to)) ||
                          (is_responder(network, from) && is_requester(network, to)));
}

/* Replaces the loads of the direct routes. The longest journey stays that of any pair. */
static weft_status load_detours(weft_table *table, const weft_context *context, weft_error *error)
{
    const weft_network *network = table->network;
    weft_verdict *verdict = &table->proof.verdict;
    TRY(limit_check(context, LIMIT_LISTED_PAIRS, verdict->pairs, error));
    g_autofree struct flow *flows = g_try_new(struct flow, verdict->pairs + 1);
    double *loads = pool_new(&table->proof.memory, double, network->channel_count);
    if (!flows || table->proof.memory.failed)
        return weft_out_of_memory(error);
    struct routed_traffic pairs = {.flows = flows};
    for (uint32_t to = 0; to < network->endpoint_limit; to++) {
        for (uint32_t from = 0; from < network->endpoint_limit; from++) {
            uint32_t source = network->addresses[from].vertex;
            if (exchange_messages(network, source, network->addresses[to].vertex))
                flows[pairs.flow_count++] = (struct flow){source, 0, {to}, 1};
        }
    }
    TRY(routing_loads(table->base, &pairs, context, loads, error));
    verdict_set_loads(verdict, network, loads);
    verdict->max_hops = table->base->proof.verdict.max_hops;
    return WEFT_OK;
}

/* The routes of switches and service hosts use the table's own classes. */
static void conclude(weft_table *table)
{
    weft_verdict *verdict = &table->proof.verdict;
    const weft_verdict *base = &table->base->proof.verdict;
    const source_list *sources = &table->function->sources;
    bool has_others = sources->group_count > sources->endpoint_groups;
    bool covers_others =
        base->all_deadlock_free == WEFT_PROVEN && table->protocol->reply_vc_offset >= base->vcs;
    verdict->all_deadlock_free = verdict->deadlock_free;
    if (verdict->deadlock_free == WEFT_PROVEN && has_others && !covers_others)
        verdict->all_deadlock_free = WEFT_UNPROVEN;
    if (!has_others && network_has_roles(table->network))
        verdict->other_unreachable = 0;
    verdict->safe = verdict->deadlock_free == WEFT_PROVEN && !verdict->unreachable &&
                    !verdict->other_unreachable;
}

weft_status weft_add_protocol(const weft_table *base, const weft_protocol_options *options,
                              weft_table **table, weft_error *error)
{
    weft_protocol_options given =
        options ? *options : (weft_protocol_options)WEFT_PROTOCOL_OPTIONS_INIT;
    weft_protocol protocol;
    TRY(start_protocol(base->network, given.protocol, &protocol, error));
    if (base->protocol)
        return weft_fail(error, WEFT_INVALID, "the routing has a protocol already");
    if (base->proof.verdict.unchecked_lid)
        return weft_fail(error, WEFT_UNSUPPORTED,
                         "a protocol needs the routes to LID %u, which the dump leaves out" REMEDY
                         "opensm-lfts.dump has them",
                         base->proof.verdict.unchecked_lid);
    protocol.base = base;
    g_autoptr(weft_table) made = g_new(weft_table, 1);
    *made =
        (weft_table){base->function,           {base->proof.verdict},
                     .network = base->network, .design = base->design,
                     .engine = base->engine,   .reason = g_strdup(base->reason),
                     .program = base->program, .base = base,
                     .detours = base->detours, .protocol = g_memdup2(&protocol, sizeof protocol)};
    g_auto(message_survey) survey = {0};
    TRY(survey_messages(base->function, given.context, &survey, error));
    TRY(protocol_prove(&survey, given.vcs, given.context, made, error));
    if (survey.has_roles)
        TRY(count_message_pairs(&survey, given.context, &made->proof, error));
    if (survey.has_roles && base->detours)
        TRY(load_detours(made, given.context, error));
    conclude(made);
    *table = g_steal_pointer(&made);
    return WEFT_OK;
}

static weft_status route_both_kinds(const weft_network *network, const weft_route_options *options,
                                    const char *detour, const weft_protocol_options *protocol,
                                    weft_table **table, weft_error *error)
{
    g_autoptr(weft_table) base = NULL;
    TRY(detour ? weft_route_with_detours(network, options, detour, &base, error)
               : weft_route(network, options, &base, error));
    TRY(weft_add_protocol(base, protocol, table, error));
    (*table)->own_base = g_steal_pointer(&base);
    return WEFT_OK;
}

/* An engine may spend a whole budget, which suits messages that can share classes. Half of it
 * always leaves room for the replies. With none at all, the routes may fit by sharing, and any
 * refusal says how many would do. If no table is proven, the first shows the cycle. */
static weft_status route_within_budget(const weft_network *network, weft_route_options given,
                                       const char *detour, const weft_protocol_options *both,
                                       weft_table **table, weft_error *error)
{
    const size_t vcs[] = {given.vcs, given.vcs / 2, 0};
    const size_t physical[] = {given.physical_vcs, given.physical_vcs / 2, 0};
    size_t attempts = given.vcs ? 3 : both->vcs && has_faults(network) ? 2 : 1;
    g_autoptr(weft_table) best = NULL;
    weft_error refusal;
    for (size_t i = 0; i < attempts; i++) {
        if (i == 1 && both->vcs == 1)
            continue;
        given.vcs = vcs[i];
        given.physical_vcs = physical[i];
        g_autoptr(weft_table) tried = NULL;
        weft_status status = route_both_kinds(network, &given, detour, both, &tried, &refusal);
        if (status == WEFT_INFEASIBLE)
            continue;
        if (status != WEFT_OK)
            return error_pass_on(error, &refusal);
        if (!best || tried->proof.verdict.deadlock_free == WEFT_PROVEN) {
            weft_table_destroy(best);
            best = g_steal_pointer(&tried);
        }
        if (best->protocol->needed_vcs <= both->vcs)
            break;
    }
    if (!best)
        return error_pass_on(error, &refusal);
    *table = g_steal_pointer(&best);
    return WEFT_OK;
}

weft_status weft_route_with_protocol(const weft_network *network, const weft_route_options *options,
                                     const char *detour, const char *protocol, weft_table **table,
                                     weft_error *error)
{
    weft_route_options given = options ? *options : (weft_route_options)WEFT_ROUTE_OPTIONS_INIT;
    const weft_protocol_options both = {given.context, protocol,
                                        given.vcs ? given.vcs : given.physical_vcs};
    TRY(start_protocol(network, protocol, &(weft_protocol){0}, error));
    given.advise = false;
    g_autoptr(weft_traffic) traffic = NULL;
    if (given.traffic && !detour) {
        weft_context quiet = given.context ? *given.context : (weft_context){0};
        quiet.warn = NULL; /* whoever measures the traffic is told */
        TRY(traffic_with_replies(network, given.traffic, &quiet, &traffic, error));
        given.traffic = traffic;
    }
    return route_within_budget(network, given, detour, &both, table, error);
}
