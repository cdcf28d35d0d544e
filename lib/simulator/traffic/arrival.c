#include "simulator/traffic/arrival.h"

#include "base/error.h"
#include "base/search.h"
#include "routing/path.h"
#include "routing/trace.h"
#include "simulator/engine/host_ports.h"

typedef struct arrival_check {
    const weft_simulator *simulator;
    host_ports ports;
    trace routes;
    uint32_t destination; /* the vertex last traced */
    bool *lost;           /* by vertex: its route to that one does not arrive */
    pool memory;
} arrival_check;

static void arrival_check_clear(arrival_check *check)
{
    trace_clear(&check->routes);
    pool_clear(&check->memory);
}
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(arrival_check, arrival_check_clear)

static weft_status prepare(arrival_check *check, const weft_simulator *simulator, weft_error *error)
{
    check->simulator = simulator;
    check->destination = WEFT_NONE;
    check->lost = pool_new(&check->memory, bool, simulator->network->vertex_count);
    if (check->memory.failed || !host_ports_prepare(&check->ports, simulator, &check->memory))
        return weft_out_of_memory(error);
    return trace_prepare(&check->routes, simulator->table->function, error);
}

static weft_status find_losses(arrival_check *check, uint32_t destination, weft_error *error)
{
    const trace *routes = &check->routes;
    check->destination = destination;
    TRY(trace_address(&check->routes, check->simulator->network->vertices[destination].endpoint,
                      error));
    for (size_t i = 0; i < routes->starts.count; i++) {
        const struct trace_start *start = &routes->starts.items[i];
        for (uint32_t s = 0; s < start->sender_count; s++)
            check->lost[routes->sources->senders[start->first_sender + s].vertex] =
                routes->states.items[start->state].lost_at != WEFT_NONE;
    }
    return WEFT_OK;
}

static weft_status require(arrival_check *check, struct demand pair, weft_error *error)
{
    const weft_network *network = check->simulator->network;
    const weft_verdict *verdict = &check->simulator->table->proof.verdict;
    if (pair.source == pair.destination)
        return WEFT_OK;
    if (pair.destination != check->destination)
        TRY(find_losses(check, pair.destination, error));
    if (!check->lost[pair.source] ||
        (check->ports.spread &&
         host_ports_find(&check->ports, network->vertices[pair.source].endpoint,
                         network->vertices[pair.destination].endpoint)))
        return WEFT_OK;
    uint32_t *distances = pool_new(&check->memory, uint32_t, network->vertex_count);
    uint32_t *queue = pool_new(&check->memory, uint32_t, network->vertex_count);
    if (check->memory.failed)
        return weft_out_of_memory(error);
    distances_to_address(network, &(struct address){pair.destination}, distances, queue);
    if (distances[pair.source] == WEFT_NONE)
        return weft_fail(
            error, WEFT_INFEASIBLE,
            "%s sends to %s, but has no route to it, because the wiring has no path "
            "between them" REMEDY "join them, or give --traffic a file of pairs that are joined",
            weft_vertex_name(network, pair.source), weft_vertex_name(network, pair.destination));
    return weft_fail(
        error, WEFT_INFEASIBLE,
        "%s sends to %s, but has no route to it, so its packets would be lost. In all "
        "%" G_GUINT64_FORMAT " of %" G_GUINT64_FORMAT " pairs of endpoints have no route" REMEDY
        "choose traffic that avoids them, or route afresh; `weft route` shows the pairs",
        weft_vertex_name(network, pair.source), weft_vertex_name(network, pair.destination),
        verdict->unreachable, verdict->pairs);
}

static int compare_pairs(const void *left, const void *right)
{
    const struct demand *a = left, *b = right;
    ORDER_BY(a->destination, b->destination);
    return THREE_WAY(a->source, b->source);
}

weft_status require_demands_arrive(const weft_simulator *simulator, const demand_list *demands,
                                   weft_error *error)
{
    if (!simulator->table->proof.verdict.unreachable)
        return WEFT_OK;
    g_auto(arrival_check) check = {0};
    struct demand *pairs = pool_copy(&check.memory, demands->items, demands->count, sizeof *pairs);
    TRY(prepare(&check, simulator, error));
    qsort(pairs, demands->count, sizeof *pairs, compare_pairs);
    for (size_t i = 0; i < demands->count; i++)
        TRY(require(&check, pairs[i], error));
    return WEFT_OK;
}

weft_status require_all_arrive(const weft_simulator *simulator, const uint32_t *vertices,
                               size_t count, size_t senders, weft_error *error)
{
    if (!simulator->table->proof.verdict.unreachable)
        return WEFT_OK;
    g_auto(arrival_check) check = {0};
    TRY(prepare(&check, simulator, error));
    for (size_t to = 0; to < count; to++) {
        for (size_t from = 0; from < senders; from++)
            TRY(require(&check, (struct demand){vertices[from], vertices[to]}, error));
    }
    return WEFT_OK;
}
