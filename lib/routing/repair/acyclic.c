#include "routing/repair/acyclic.h"

#include "base/error.h"

static uint32_t number_of(const acyclic_graph *graph, weft_hop hop)
{
    return hop.channel * graph->edges->vcs + hop.vc;
}

weft_status acyclic_prepare(acyclic_graph *graph, const weft_network *network, unsigned vcs,
                            const dependencies *base, bool keep, const weft_context *context,
                            weft_error *error)
{
    TRY(dependencies_create(network, vcs, keep ? base : NULL, context, &graph->edges, error));
    TRY(dependencies_create(network, vcs, NULL, context, &graph->refused, error));
    uint32_t count = network->channel_count * vcs;
    graph->place_of = pool_new(&graph->memory, uint32_t, count);
    graph->hop_at = pool_new(&graph->memory, uint32_t, count);
    graph->reached = pool_new(&graph->memory, uint32_t, count);
    graph->is_reached = pool_new(&graph->memory, bool, count);
    graph->parent_of = pool_new(&graph->memory, uint32_t, count);
    graph->added_in = pool_new(&graph->memory, uint32_t, count);
    graph->trial = 1;
    graph->seen = pool_new(&graph->memory, uint64_t, count / 64 + 2 + vcs / 64);
    if (graph->memory.failed)
        return weft_out_of_memory(error);
    g_autoptr(dependencies) guide = NULL;
    TRY(dependencies_create(network, vcs, base, context, &guide, error));
    uint32_t *levels = graph->reached;
    TRY(dependencies_levels(guide, levels, error));
    sort_hops_by_level(levels, count, graph->hop_at);
    for (uint32_t place = 0; place < count; place++)
        graph->place_of[graph->hop_at[place]] = place;
    return WEFT_OK;
}

void acyclic_clear(acyclic_graph *graph)
{
    dependencies_destroy(graph->edges);
    dependencies_destroy(graph->refused);
    pool_clear(&graph->memory);
}

static void reach(acyclic_graph *graph, uint32_t hop)
{
    graph->is_reached[hop] = true;
    graph->reached[graph->reached_count++] = hop;
}

/* `count` is from 1 to 64. */
static inline uint64_t bits_at(const uint64_t *words, size_t first, unsigned count)
{
    uint64_t bits = words[first / 64] >> first % 64;
    if (first % 64 + count > 64)
        bits |= words[first / 64 + 1] << (64 - first % 64);
    return bits & UINT64_MAX >> (64 - count);
}

/* Takes a hop's dependencies 64 at a time, since most lead to hops that were seen before. */
static bool reach_from(acyclic_graph *graph, uint32_t hop, uint32_t goal)
{
    const dependencies *edges = graph->edges;
    const struct dependency_rows *rows = &edges->rows[hop / edges->vcs];
    size_t row = rows->first_bit + (size_t)(hop % edges->vcs) * rows->length;
    for (uint32_t done = 0; done < rows->length; done += 64) {
        unsigned count = MIN(rows->length - done, 64);
        uint32_t first = rows->first_channel * edges->vcs + done;
        uint64_t unseen =
            bits_at(edges->bits, row + done, count) & ~bits_at(graph->seen, first, count);
        for (; unseen; unseen &= unseen - 1) {
            uint32_t next = first + __builtin_ctzll(unseen);
            graph->parent_of[next] = hop;
            if (next == goal)
                return true;
            graph->seen[next / 64] |= UINT64_C(1) << next % 64;
            if (graph->place_of[next] < graph->place_of[goal])
                reach(graph, next);
        }
    }
    return false;
}

/* Only hops placed before `goal` can lead to it. */
static bool leads_to(acyclic_graph *graph, uint32_t start, uint32_t goal)
{
    size_t hops = (size_t)graph->edges->network->channel_count * graph->edges->vcs;
    memset(graph->seen, 0, (hops / 64 + 1) * sizeof *graph->seen);
    while (graph->reached_count)
        graph->is_reached[graph->reached[--graph->reached_count]] = false;
    reach(graph, start);
    for (uint32_t i = 0; i < graph->reached_count; i++) {
        if (reach_from(graph, graph->reached[i], goal))
            return true;
    }
    return start == goal;
}

static bool agrees(const acyclic_graph *graph, weft_hop held, weft_hop next)
{
    return graph->place_of[number_of(graph, held)] < graph->place_of[number_of(graph, next)];
}

/* Of the path that the last search found. */
static bool path_stays(const acyclic_graph *graph, uint32_t start, uint32_t hop)
{
    while (hop != start) {
        hop = graph->parent_of[hop];
        if (graph->added_in[hop] == graph->trial)
            return false;
    }
    return true;
}

static bool closes_cycle(acyclic_graph *graph, weft_hop held, weft_hop next, bool remember)
{
    if (dependencies_allow(graph->refused, held, next))
        return true;
    uint32_t start = number_of(graph, next), goal = number_of(graph, held);
    bool closes = leads_to(graph, start, goal);
    if (closes && (remember || path_stays(graph, start, goal)))
        dependencies_add(graph->refused, held, next);
    return closes;
}

static void put(acyclic_graph *graph, uint32_t hop, uint32_t place)
{
    graph->hop_at[place] = hop;
    graph->place_of[hop] = place;
}

/* Moves the hops that the last search reached, in their order, to the end of first..last. */
static void move_reached(acyclic_graph *graph, uint32_t first, uint32_t last)
{
    uint32_t moved = 0, free_place = first;
    for (uint32_t place = first; place <= last; place++) {
        uint32_t hop = graph->hop_at[place];
        if (graph->is_reached[hop])
            graph->reached[moved++] = hop;
        else
            put(graph, hop, free_place++);
    }
    for (uint32_t i = 0; i < moved; i++)
        put(graph, graph->reached[i], free_place++);
}

/* Rearranges the order to agree with the dependency, which also makes the next question quick. */
static bool make_room(acyclic_graph *graph, weft_hop held, weft_hop next, bool remember_refusal)
{
    if (agrees(graph, held, next))
        return true;
    if (closes_cycle(graph, held, next, remember_refusal))
        return false;
    move_reached(graph, graph->place_of[number_of(graph, next)],
                 graph->place_of[number_of(graph, held)]);
    return true;
}

bool acyclic_allows(acyclic_graph *graph, weft_hop held, weft_hop next)
{
    return dependencies_allow(graph->edges, held, next) || make_room(graph, held, next, true);
}

bool acyclic_add(acyclic_graph *graph, weft_hop held, weft_hop next, bool all_stay)
{
    graph->trial += all_stay;
    if (!make_room(graph, held, next, all_stay))
        return false;
    dependencies_add(graph->edges, held, next);
    graph->added_in[number_of(graph, held)] = graph->trial;
    return true;
}
