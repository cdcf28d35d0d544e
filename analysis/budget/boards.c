/* Routers are split in two again and again, each part a whole number of boards. A split is a prefix
 * of some order of the routers, so a board is never overfilled, whatever suggested the order. */
#include "analysis/budget/boards.h"

#include "base/error.h"
#include "base/search.h"
#include "solvers/partition.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

enum grouping {
    BY_NUMBER,
    BY_INDEX,
    BY_PARTITION,
};

static const weft_info groupings[] = {
    [BY_NUMBER] = {"consecutive", "routers in the order of their numbers"},
    [BY_INDEX] = {"tiles", "repeated cuts across one index of the routers' array"},
    [BY_PARTITION] = {"partition", "repeated cuts, by METIS or across an index"},
};

struct keyed_router {
    int64_t key;
    uint32_t router;
};

/** Routers that are yet to be split: members[first..<end]. */
struct board_range {
    uint32_t first, end;
};

struct splitter {
    const weft_network *network;
    enum grouping grouping;
    uint32_t capacity;
    uint32_t *endpoints; /* by router */
    uint32_t *place;     /* by vertex: in the part being split, else WEFT_NONE */
    struct keyed_router *members, *trial;

    uint32_t target; /* endpoints wanted in the prefix */
    uint32_t best_length;
    double best_gbps;
};

weft_info grouping_info(size_t grouping)
{
    return grouping < G_N_ELEMENTS(groupings) ? groupings[grouping] : (weft_info){0};
}

static uint32_t home_router(const weft_network *network, uint32_t vertex)
{
    if (is_router(network, vertex))
        return vertex;
    FOR_EACH_OUTPUT (c, network, vertex) {
        if (is_router(network, network->channels[c].to))
            return network->channels[c].to;
    }
    return WEFT_NONE;
}

static int compare_members(const void *left, const void *right)
{
    const struct keyed_router *a = left, *b = right;
    ORDER_BY(a->key, b->key);
    return THREE_WAY(a->router, b->router);
}

static void set_places(struct splitter *splitter, const struct keyed_router *members,
                       uint32_t count)
{
    for (uint32_t i = 0; i < count; i++)
        splitter->place[members[i].router] = i;
}

/* Sorts the trial by its keys, and keeps that order if its prefix has the least cut so far. */
static void try_order(struct splitter *splitter, struct board_range part)
{
    const weft_network *network = splitter->network;
    struct keyed_router *trial = splitter->trial;
    uint32_t count = part.end - part.first, length = 0;
    qsort(trial, count, sizeof *trial, compare_members);
    set_places(splitter, trial, count);
    for (uint32_t held = 0;
         (held += splitter->endpoints[trial[length].router]) <= splitter->target;)
        length++;
    double gbps = 0;
    for (uint32_t i = 0; i < count; i++) {
        FOR_EACH_OUTPUT (c, network, trial[i].router) {
            uint32_t other = splitter->place[network->channels[c].to];
            if (other != WEFT_NONE && (other < length) != (i < length))
                gbps += channel_gbps(network, c);
        }
    }
    if (gbps < splitter->best_gbps) {
        splitter->best_gbps = gbps;
        splitter->best_length = length;
        memcpy(splitter->members + part.first, trial, count * sizeof *trial);
    }
}

static void try_indices(struct splitter *splitter, struct board_range part)
{
    const weft_network *network = splitter->network;
    for (uint32_t index = 0;; index++) {
        bool any = false;
        for (uint32_t i = 0; i < part.end - part.first; i++) {
            struct keyed_router *member = &splitter->trial[i];
            uint32_t array = network->vertices[member->router].array;
            bool has = array != WEFT_NONE && index < network->arrays[array].rank;
            member->key = has ? vertex_index(network, member->router)[index] : 0;
            any |= has;
        }
        if (!any)
            return;
        try_order(splitter, part);
    }
}

/** The trial's routers as METIS wants them, with parallel and opposite channels merged. */
struct metis_graph {
    uint32_t *first, *neighbours, *weights;
    uint32_t *last_arc; /* by neighbour: one past its latest arc */
    int64_t *capacities;
    uint32_t arcs;
};

static void add_arc(struct metis_graph *graph, uint32_t from, uint32_t to, double gbps)
{
    if (to == WEFT_NONE || to == from)
        return;
    if (graph->last_arc[to] <= graph->first[from]) {
        graph->neighbours[graph->arcs++] = to;
        graph->last_arc[to] = graph->arcs;
    }
    graph->capacities[graph->last_arc[to] - 1] += (int64_t)ceil(gbps);
}

static bool make_subgraph(const struct splitter *splitter, uint32_t count,
                          struct metis_graph *graph, pool *memory)
{
    const weft_network *network = splitter->network;
    size_t most_arcs = 0;
    for (uint32_t i = 0; i < count; i++)
        most_arcs += incident_count(network, splitter->trial[i].router);
    *graph = (struct metis_graph){
        .first = pool_new(memory, uint32_t, count + 1),
        .neighbours = pool_new(memory, uint32_t, most_arcs),
        .weights = pool_new(memory, uint32_t, count),
        .last_arc = pool_new(memory, uint32_t, count),
        .capacities = pool_new(memory, int64_t, most_arcs),
    };
    for (uint32_t i = 0; !memory->failed && i < count; i++) {
        uint32_t router = splitter->trial[i].router;
        for (uint32_t k = 0; k < incident_count(network, router); k++) {
            uint32_t c = incident_channel(network, router, k);
            add_arc(graph, i, splitter->place[channel_other_end(network, c, router)],
                    channel_gbps(network, c));
        }
        graph->weights[i] = splitter->endpoints[router];
        graph->first[i + 1] = graph->arcs;
    }
    return !memory->failed;
}

static weft_status try_metis(struct splitter *splitter, struct board_range part, weft_error *error)
{
    uint32_t count = part.end - part.first;
    g_auto(pool) memory = {0};
    bool *side = pool_new(&memory, bool, count);
    struct metis_graph made;
    if (!make_subgraph(splitter, count, &made, &memory))
        return weft_out_of_memory(error);
    struct partition_graph graph = {count, made.first, made.neighbours, made.capacities,
                                    made.weights};
    TRY(partition_in_two(&graph, 1, side, error));
    for (uint32_t i = 0; i < count; i++)
        splitter->trial[i].key = side[i];
    try_order(splitter, part);
    return WEFT_OK;
}

/* Nearly half, but in step with the greatest prime factor, so that 25 square tiles are cut into 10
 * and 15 along a row of them. */
static uint32_t boards_in_prefix(uint32_t boards)
{
    uint32_t prime = boards;
    for (uint32_t factor = 2; factor <= prime / factor;) {
        if (prime % factor)
            factor++;
        else
            prime /= factor;
    }
    return boards / prime * (prime / 2);
}

/* Reorders the part, and leaves the length of its first piece in `best_length`. */
static weft_status split(struct splitter *splitter, struct board_range part, uint32_t endpoints,
                         weft_error *error)
{
    uint32_t count = part.end - part.first, capacity = splitter->capacity;
    splitter->target = boards_in_prefix((endpoints - 1) / capacity + 1) * capacity;
    splitter->best_gbps = INFINITY;
    for (uint32_t i = 0; i < count; i++)
        splitter->trial[i] = (struct keyed_router){0, splitter->members[part.first + i].router};
    try_order(splitter, part);
    if (splitter->grouping >= BY_INDEX)
        try_indices(splitter, part);
    if (splitter->grouping >= BY_PARTITION && splitter->best_gbps > 0)
        TRY(try_metis(splitter, part, error));
    for (uint32_t i = 0; i < count; i++)
        splitter->place[splitter->trial[i].router] = WEFT_NONE;
    return WEFT_OK;
}

static weft_status fill_boards(struct splitter *splitter, uint32_t count, struct boards *boards,
                               weft_error *error)
{
    AUTO_VECTOR VECTOR(struct board_range) waiting = {0};
    bool stored = !count || vector_push(&waiting, (struct board_range){0, count});
    while (stored && waiting.count) {
        struct board_range part = waiting.items[--waiting.count];
        uint32_t endpoints = 0;
        for (uint32_t i = part.first; i < part.end; i++) {
            endpoints += splitter->endpoints[splitter->members[i].router];
            boards->of[splitter->members[i].router] = boards->count;
        }
        if (endpoints <= splitter->capacity) {
            boards->count++;
            continue;
        }
        TRY(split(splitter, part, endpoints, error));
        uint32_t middle = part.first + splitter->best_length;
        stored = vector_push(&waiting, (struct board_range){middle, part.end}) &&
                 vector_push(&waiting, (struct board_range){part.first, middle});
    }
    return stored ? WEFT_OK : weft_out_of_memory(error);
}

/* Gives boards to the routers that share none, and lists the others as members. */
static weft_status list_members(struct splitter *splitter, struct boards *boards, uint32_t *count,
                                weft_error *error)
{
    const weft_network *network = splitter->network;
    for (uint32_t v = 0; v < network->vertex_count; v++) {
        uint32_t home = home_router(network, v);
        if (home != WEFT_NONE)
            splitter->endpoints[home] += is_endpoint(network, v);
        splitter->place[v] = boards->of[v] = WEFT_NONE;
    }
    for (uint32_t v = 0; v < network->vertex_count; v++) {
        uint32_t endpoints = splitter->endpoints[v];
        if (splitter->capacity && endpoints > splitter->capacity)
            return weft_fail(error, WEFT_UNSUPPORTED,
                             "%s has %u endpoints, so it does not fit a board of %u" REMEDY
                             "use larger boards",
                             weft_vertex_name(network, v), endpoints, splitter->capacity);
        if (splitter->capacity && endpoints)
            splitter->members[(*count)++].router = v;
        else if (is_router(network, v))
            boards->of[v] = boards->count++;
    }
    return WEFT_OK;
}

weft_status boards_assign(const weft_network *network, size_t grouping, uint32_t capacity,
                          struct boards *boards, weft_error *error)
{
    g_auto(pool) memory = {0};
    struct splitter splitter = {
        .network = network,
        .grouping = (enum grouping)grouping,
        .capacity = capacity,
        .endpoints = pool_new(&memory, uint32_t, network->vertex_count),
        .place = pool_new(&memory, uint32_t, network->vertex_count),
        .members = pool_new(&memory, struct keyed_router, network->vertex_count),
        .trial = pool_new(&memory, struct keyed_router, network->vertex_count),
    };
    if (memory.failed)
        return weft_out_of_memory(error);
    uint32_t count = 0;
    boards->count = 0;
    TRY(list_members(&splitter, boards, &count, error));
    TRY(fill_boards(&splitter, count, boards, error));
    for (uint32_t v = 0; v < network->vertex_count; v++) {
        uint32_t home = home_router(network, v);
        if (home != WEFT_NONE)
            boards->of[v] = boards->of[home];
    }
    return WEFT_OK;
}
