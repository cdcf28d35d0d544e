#include "routing/proof/dependencies.h"

#include "base/error.h"
#include "base/limits.h"
#include "base/search.h"

static bool is_recorded(const dependencies *graph, weft_hop held, weft_hop next)
{
    return graph->rows[held.channel].length && graph->rows[next.channel].length;
}

static weft_hop hop_of(const dependencies *graph, uint32_t number)
{
    return (weft_hop){number / graph->vcs, number % graph->vcs};
}

uint32_t dependencies_next(const dependencies *graph, uint32_t number, uint32_t *position)
{
    const struct dependency_rows *rows = &graph->rows[number / graph->vcs];
    size_t start = rows->first_bit + (size_t)(number % graph->vcs) * rows->length;
    while (*position < rows->length) {
        size_t bit = start + *position;
        uint64_t word = graph->bits[bit / 64] >> bit % 64;
        *position += word ? (size_t)__builtin_ctzll(word) + 1 : 64 - bit % 64;
        if (word && *position <= rows->length)
            return rows->first_channel * graph->vcs + *position - 1;
    }
    return WEFT_NONE;
}

void dependencies_add_all(dependencies *graph, const dependencies *base)
{
    for (uint32_t hop = 0; hop < base->network->channel_count * base->vcs; hop++) {
        uint32_t position = 0, next;
        while ((next = dependencies_next(base, hop, &position)) != WEFT_NONE)
            dependencies_add(graph, hop_of(base, hop), hop_of(base, next));
    }
}

static weft_status create_empty(const weft_network *network, unsigned vcs, bool with_hosts,
                                const weft_context *context, dependencies **graph,
                                weft_error *error)
{
    TRY(limit_check(context, LIMIT_CHANNELS, (uint64_t)network->channel_count * vcs, error));
    g_autoptr(dependencies) made = g_new(dependencies, 1);
    *made = (dependencies){.network = network, .vcs = vcs, .with_hosts = with_hosts};
    made->rows = pool_new(&made->memory, struct dependency_rows, network->channel_count);
    if (!made->rows)
        return weft_out_of_memory(error);
    size_t bits = 0;
    for (uint32_t c = 0; c < network->channel_count; c++) {
        uint32_t to = network->channels[c].to;
        uint32_t length =
            with_hosts || joins_routers(network, c) ? MAX(out_degree(network, to), 1) * vcs : 0;
        made->rows[c] = (struct dependency_rows){bits, network->out_first[to], length};
        bits += (size_t)length * vcs;
    }
    TRY(limit_check(context, LIMIT_TABLE_BYTES, bits / 8, error));
    made->bits = pool_new(&made->memory, uint64_t, bits / 64 + 1);
    if (!made->bits)
        return weft_out_of_memory(error);
    *graph = g_steal_pointer(&made);
    return WEFT_OK;
}

weft_status dependencies_create(const weft_network *network, unsigned vcs, const dependencies *base,
                                const weft_context *context, dependencies **graph,
                                weft_error *error)
{
    TRY(create_empty(network, vcs, base && base->with_hosts, context, graph, error));
    if (base)
        dependencies_add_all(*graph, base);
    return WEFT_OK;
}

weft_status dependencies_create_with_hosts(const weft_network *network, unsigned vcs,
                                           const weft_context *context, dependencies **graph,
                                           weft_error *error)
{
    return create_empty(network, vcs, true, context, graph, error);
}

void dependencies_destroy(dependencies *graph)
{
    if (!graph)
        return;
    pool_clear(&graph->memory);
    g_free(graph);
}

void dependencies_add(dependencies *graph, weft_hop held, weft_hop next)
{
    if (is_recorded(graph, held, next))
        dependencies_set(graph, held, next);
}

void dependencies_remove(dependencies *graph, weft_hop held, weft_hop next)
{
    if (!is_recorded(graph, held, next))
        return;
    size_t bit = dependency_bit(graph, held, next);
    graph->bits[bit / 64] &= ~(UINT64_C(1) << bit % 64);
}

bool dependencies_allow(const dependencies *graph, weft_hop held, weft_hop next)
{
    if (!is_recorded(graph, held, next))
        return true;
    if (held.vc >= graph->vcs || next.vc >= graph->vcs)
        return false;
    size_t bit = dependency_bit(graph, held, next);
    return graph->bits[bit / 64] >> bit % 64 & 1;
}

weft_status dependencies_levels(const dependencies *graph, uint32_t *levels, weft_error *error)
{
    uint32_t count = graph->network->channel_count * graph->vcs, queued = 0, next;
    g_auto(pool) scratch = {0};
    uint32_t *waiting = pool_new(&scratch, uint32_t, count);
    uint32_t *queue = pool_new(&scratch, uint32_t, count);
    if (scratch.failed)
        return weft_out_of_memory(error);
    for (uint32_t hop = 0; hop < count; hop++) {
        for (uint32_t position = 0; (next = dependencies_next(graph, hop, &position)) != WEFT_NONE;)
            waiting[next]++;
    }
    for (uint32_t hop = 0; hop < count; hop++) {
        levels[hop] = graph->rows[hop / graph->vcs].length != 0;
        if (!waiting[hop])
            queue[queued++] = hop;
    }
    for (uint32_t head = 0; head < queued; head++) {
        uint32_t hop = queue[head];
        for (uint32_t position = 0;
             (next = dependencies_next(graph, hop, &position)) != WEFT_NONE;) {
            levels[next] = MAX(levels[next], levels[hop] + 1);
            if (!--waiting[next])
                queue[queued++] = next;
        }
    }
    return WEFT_OK;
}

static gint compare_levels(gconstpointer left, gconstpointer right, gpointer data)
{
    const uint32_t *levels = data;
    return THREE_WAY(levels[*(const uint32_t *)left], levels[*(const uint32_t *)right]);
}

void sort_hops_by_level(const uint32_t *levels, uint32_t count, uint32_t *sorted)
{
    for (uint32_t hop = 0; hop < count; hop++)
        sorted[hop] = hop;
    g_qsort_with_data(sorted, (gint)count, sizeof *sorted, compare_levels, (void *)levels);
}

static uint32_t next_hop(const void *graph, uint32_t number, uint32_t *position)
{
    return dependencies_next(graph, number, position);
}

struct wait_graph dependencies_as_waits(const dependencies *graph)
{
    return (struct wait_graph){graph->network->channel_count * graph->vcs, next_hop, graph};
}

weft_status dependencies_find_cycle(const dependencies *graph, hop_list *cycle, weft_error *error)
{
    AUTO_VECTOR wait_cycle numbers = {0};
    struct wait_graph waits = dependencies_as_waits(graph);
    TRY(cycle_find(&waits, &numbers, error));
    cycle->count = 0;
    for (size_t i = 0; i < numbers.count; i++) {
        if (!vector_push(cycle, hop_of(graph, numbers.items[i])))
            return weft_out_of_memory(error);
    }
    return WEFT_OK;
}
