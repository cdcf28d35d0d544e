#include "routing/protocol/messages.h"

#include "base/context.h"
#include "base/error.h"
#include "base/parallel.h"
#include "routing/trace.h"

/* What a message holds at its source, and what it waits for on its last hop. */
static const weft_hop no_hop = {WEFT_NONE};

struct wait_visitor {
    void (*visit)(void *data, const trace *routes, weft_hop held, weft_hop next, uint32_t source);
    void *data;
};

static void visit_state(const trace *routes, uint32_t state, weft_hop held, uint32_t source,
                        struct wait_visitor visitor)
{
    if (state == ARRIVED)
        visitor.visit(visitor.data, routes, held, no_hop, source);
    if (state == WEFT_NONE)
        return;
    FOR_EACH_ARC (next, routes, state)
        visitor.visit(visitor.data, routes, held, next->hop, source);
}

/* The trace has followed these routes already, so it gains no states. */
static void visit_other_ports(trace *routes, uint32_t host, struct wait_visitor visitor)
{
    const weft_network *network = routes->network;
    FOR_EACH_OUTPUT (c, network, host) {
        const struct channel *channel = &network->channels[c];
        uint32_t state = WEFT_NONE;
        if (delivers(channel, &network->addresses[routes->address]))
            state = ARRIVED;
        else if (is_router(network, channel->to))
            state = trace_from(routes, channel->to, channel->to_port, 0);
        visitor.visit(visitor.data, routes, no_hop, (weft_hop){c, 0}, host);
        visit_state(routes, state, (weft_hop){c, 0}, host, visitor);
    }
}

static void visit_sender(trace *routes, struct route_source sender, uint32_t state,
                         struct wait_visitor visitor)
{
    const weft_network *network = routes->network;
    weft_hop own = sender.in_port ? (weft_hop){network->out_first[sender.vertex], 0} : no_hop;
    if (sender.in_port)
        visitor.visit(visitor.data, routes, no_hop, own, sender.vertex);
    visit_state(routes, state, own, sender.vertex, visitor);
    if (!sender.in_port && !is_router(network, sender.vertex) && hosts_pick_ports(network))
        visit_other_ports(routes, sender.vertex, visitor);
}

/* Visits every wait of the messages that `senders` send to an address, some more than once. */
static weft_status visit_waits(trace *routes, const source_list *senders, uint32_t address,
                               struct wait_visitor visitor, weft_error *error)
{
    routes->sources = senders;
    TRY(trace_address(routes, address, error));
    for (size_t s = ARRIVED + 1; s < routes->states.count; s++) {
        FOR_EACH_ARC (held, routes, s)
            visit_state(routes, held->next, held->hop, routes->states.items[s].origin, visitor);
    }
    for (size_t i = 0; i < routes->starts.count; i++) {
        const struct trace_start *start = &routes->starts.items[i];
        for (uint32_t s = start->first_sender; s < start->first_sender + start->sender_count; s++) {
            if (senders->senders[s].vertex != routes->network->addresses[address].vertex)
                visit_sender(routes, senders->senders[s], start->state, visitor);
        }
    }
    return WEFT_OK;
}

bool receives_messages(const weft_network *network, uint32_t address, enum message_kind kind)
{
    const struct address *at = &network->addresses[address];
    return !at->failed && (kind == REQUESTS ? is_responder : is_requester)(network, at->vertex);
}

static void record_wait(void *data, const trace *routes, weft_hop held, weft_hop next,
                        uint32_t source G_GNUC_UNUSED)
{
    const struct message_routes *kind = data;
    if (held.channel != WEFT_NONE && next.channel != WEFT_NONE)
        dependencies_set(kind->graph, held, next);
    else if (held.channel == WEFT_NONE)
        trace_mark_hop(routes, kind->starts, next);
    else
        trace_mark_hop(routes, kind->ends, held);
}

struct survey_worker {
    trace routes[MESSAGE_KINDS];
};

static weft_status start_worker(void *data, void *state, weft_error *error)
{
    const message_survey *survey = data;
    struct survey_worker *worker = state;
    for (unsigned k = 0; k < distinct_kinds(survey); k++)
        TRY(trace_prepare(&worker->routes[k], survey->function, error));
    return WEFT_OK;
}

static weft_status survey_address(void *data, void *state, size_t address, weft_error *error)
{
    message_survey *survey = data;
    struct survey_worker *worker = state;
    for (unsigned k = 0; k < distinct_kinds(survey); k++) {
        struct message_routes *kind = &survey->kinds[k];
        if (receives_messages(survey->function->network, address, k))
            TRY(visit_waits(&worker->routes[k], &kind->senders, address,
                            (struct wait_visitor){record_wait, kind}, error));
    }
    return WEFT_OK;
}

static void finish_worker(void *data, void *state)
{
    message_survey *survey = data;
    struct survey_worker *worker = state;
    for (unsigned k = 0; k < MESSAGE_KINDS; k++) {
        survey->kinds[k].vcs = MAX(survey->kinds[k].vcs, worker->routes[k].last_vc + 1);
        trace_clear(&worker->routes[k]);
    }
}

weft_status message_routes_create(message_survey *survey, unsigned vcs, const weft_context *context,
                                  struct message_routes *kind, weft_error *error)
{
    const weft_network *network = survey->function->network;
    TRY(dependencies_create_with_hosts(network, vcs, context, &kind->graph, error));
    kind->starts = pool_new(&survey->memory, bool, (size_t)network->channel_count *vcs);
    kind->ends = pool_new(&survey->memory, bool, (size_t)network->channel_count *vcs);
    kind->vcs = 1;
    return survey->memory.failed ? weft_out_of_memory(error) : WEFT_OK;
}

weft_status survey_messages(const routing_function *function, const weft_context *context,
                            message_survey *survey, weft_error *error)
{
    const weft_network *network = function->network;
    *survey = (message_survey){function, .has_roles = network_has_roles(network)};
    for (unsigned k = 0; k < distinct_kinds(survey); k++) {
        struct message_routes *kind = &survey->kinds[k];
        TRY(message_routes_create(survey, function->vc_limit, context, kind, error));
        TRY(sources_select(network, &function->sources, k == REQUESTS ? is_requester : is_responder,
                           &survey->memory, &kind->senders, error));
    }
    struct parallel_job job = {"checking the protocol",
                               network->address_count,
                               survey,
                               sizeof(struct survey_worker),
                               start_worker,
                               survey_address,
                               finish_worker};
    TRY(parallel_run(&job, context, error));
    if (!survey->has_roles)
        survey->kinds[REPLIES] = survey->kinds[REQUESTS];
    return WEFT_OK;
}

void message_survey_clear(message_survey *survey)
{
    for (unsigned k = 0; k < distinct_kinds(survey); k++)
        dependencies_destroy(survey->kinds[k].graph);
    pool_clear(&survey->memory);
}

struct witness_search {
    weft_wait *cycle;
    size_t length, found;
    uint32_t *step_of; /* by hop, on the table's own classes: its place in the cycle, plus one */
    unsigned offset;   /* of the kind in hand */
};

static void offer_witness(void *data, const trace *routes, weft_hop held, weft_hop next,
                          uint32_t source)
{
    struct witness_search *search = data;
    if (held.channel == WEFT_NONE)
        return;
    uint32_t step = search->step_of[held.channel * routes->function->vc_limit + held.vc];
    if (!step || search->cycle[step - 1].source != WEFT_NONE)
        return;
    weft_wait *wait = &search->cycle[step - 1];
    weft_hop wanted = search->cycle[step % search->length].hop;
    if (wait->at_endpoint ? next.channel != WEFT_NONE
                          : next.channel != wanted.channel || next.vc + search->offset != wanted.vc)
        return;
    wait->source = source;
    wait->destination = routes->network->addresses[routes->address].vertex;
    search->found++;
}

weft_status find_message_witnesses(const message_survey *survey, unsigned offset, weft_wait *cycle,
                                   size_t length, const weft_context *context, weft_error *error)
{
    const weft_network *network = survey->function->network;
    unsigned vcs = survey->function->vc_limit;
    g_auto(trace) routes = {0};
    TRY(trace_prepare(&routes, survey->function, error));
    for (unsigned k = 0; k < MESSAGE_KINDS; k++) {
        g_autofree uint32_t *step_of = g_try_new0(uint32_t, (size_t)network->channel_count * vcs);
        if (!step_of)
            return weft_out_of_memory(error);
        struct witness_search search = {cycle, length, 0, step_of, k == REPLIES ? offset : 0};
        for (size_t i = 0; i < length; i++) {
            if ((cycle[i].message == WEFT_REPLY) == (k == REPLIES))
                step_of[cycle[i].hop.channel * vcs + cycle[i].hop.vc - search.offset] = i + 1;
            else
                search.found++;
        }
        for (uint32_t a = 0; a < network->address_count && search.found < length; a++) {
            if (!context_progress(context, "explaining the cycle",
                                  (double)a / network->address_count))
                return weft_interrupted(error);
            if (receives_messages(network, a, k))
                TRY(visit_waits(&routes, &survey->kinds[k].senders, a,
                                (struct wait_visitor){offer_witness, &search}, error));
        }
    }
    return WEFT_OK;
}
