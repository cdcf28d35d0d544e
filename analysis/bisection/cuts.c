/* Upper bounds: ways to guess a split. Every guess is balanced, refined and counted here. */
#include "analysis/bisection/bisection.h"
#include "base/context.h"
#include "base/error.h"
#include "base/random.h"
#include "base/search.h"
#include "solvers/partition.h"

#include <stdlib.h>
#include <string.h>

/* Work is counted in vertices and arcs of the graph, once for each guess. */
#define COORDINATE_WORK 6e7
#define METIS_WORK 1.5e6
#define SHAKING_WORK 1.5e6

enum {
    MOST_METIS_TRIALS = 48,
};

/** Refines the guess and offers it, and its opposite where that may differ. */
static void try_guess(struct bisector *search)
{
    const struct cut_graph *graph = &search->model.whole;
    for (int turn = 0; turn < direction_count(graph); turn++) {
        for (uint32_t v = 0; turn && v < graph->vertex_count; v++)
            search->guess[v] = !search->guess[v];
        refine_cut(search->refiner, graph, search->guess);
        bisector_offer_cut(search, search->guess);
    }
}

/** Guesses that each pendant is on its neighbour's side. */
static void unfold(struct bisector *search, const bool *core_side)
{
    for (uint32_t v = 0; v < search->model.whole.vertex_count; v++)
        search->guess[v] = core_side[search->model.home[v]];
}

void bisector_offer_core_split(struct bisector *search, const bool *core_side)
{
    unfold(search, core_side);
    try_guess(search);
}

/* With the switches all on one side this cuts half the host links, which is the bisection of any
 * network that does not block. */
static weft_status cut_by_endpoint_order(struct bisector *search, weft_error *error G_GNUC_UNUSED)
{
    const struct cut_graph *graph = &search->model.whole;
    for (uint32_t v = 0, taken = 0; v < graph->vertex_count; v++) {
        search->guess[v] = graph->endpoints[v] && taken < graph->endpoint_count / 2;
        taken += search->guess[v];
    }
    try_guess(search);
    return WEFT_OK;
}

const struct bisection_method endpoint_order_cut = {
    .info = {"endpoint-order", "the first half of the endpoints, refined"},
    .deadline = 0.3,
    .run = cut_by_endpoint_order,
};

struct index_split {
    struct bisector *search;
    uint64_t *ranking; /* the endpoints, each below its sorting key */
    uint32_t *queue;
    bool *side, *placed;
};

/** An endpoint's index in one dimension; 0 if it has none. */
static uint32_t coordinate(const weft_network *network, uint32_t vertex, uint32_t dimension)
{
    uint32_t array = network->vertices[vertex].array;
    if (array == WEFT_NONE || dimension >= network->arrays[array].rank)
        return 0;
    return (uint32_t)vertex_index(network, vertex)[dimension];
}

/** Halves the endpoints by some bits of a coordinate. Other vertices join the nearest endpoint. */
static void split_by_coordinate(struct index_split *work, uint32_t dimension, uint32_t mask)
{
    const struct cut_graph *graph = &work->search->model.whole;
    uint32_t queued = 0;
    for (uint32_t v = 0; v < graph->vertex_count; v++) {
        work->placed[v] = graph->endpoints[v];
        work->side[v] = false;
        if (!graph->endpoints[v])
            continue;
        uint64_t key = coordinate(work->search->network, v, dimension) & mask;
        work->ranking[queued] = key << 32 | v;
        work->queue[queued++] = v;
    }
    qsort(work->ranking, queued, sizeof *work->ranking, compare_uint64);
    for (uint32_t i = 0; i < queued / 2; i++)
        work->side[(uint32_t)work->ranking[i]] = true;
    for (uint32_t i = 0; i < queued && queued < graph->vertex_count; i++) {
        uint32_t v = work->queue[i];
        for (uint32_t a = graph->first[v]; a < graph->first[v + 1]; a++) {
            uint32_t to = graph->arcs[a].to;
            if (!work->placed[to]) {
                work->placed[to] = true;
                work->side[to] = work->side[v];
                work->queue[queued++] = to;
            }
        }
    }
}

/** The bits in which the endpoints' indices in one dimension are not all 0. */
static uint32_t coordinate_bits(const weft_network *network, uint32_t dimension)
{
    uint32_t bits = 0;
    for (uint32_t v = 0; v < network->vertex_count; v++)
        bits |= is_endpoint(network, v) ? coordinate(network, v, dimension) : 0;
    return bits;
}

/* Whole coordinates cut grids; their single bits cut cubes and butterflies. */
static weft_status cut_by_coordinates(struct bisector *search, weft_error *error)
{
    const weft_network *network = search->network;
    const struct cut_graph *graph = &search->model.whole;
    g_auto(pool) memory = {0};
    struct index_split work = {
        .search = search,
        .ranking = pool_new(&memory, uint64_t, network->vertex_count),
        .queue = pool_new(&memory, uint32_t, network->vertex_count),
        .side = search->guess,
        .placed = pool_new(&memory, bool, network->vertex_count),
    };
    if (memory.failed)
        return weft_out_of_memory(error);
    uint32_t rank = 0;
    for (uint32_t i = 0; i < network->array_count; i++)
        rank = MAX(rank, network->arrays[i].rank);
    double spent = 0;
    for (uint32_t turn = 0; turn < 2 * rank; turn++) {
        uint32_t dimension = turn % rank, bits = coordinate_bits(network, dimension);
        for (uint32_t mask; bits; bits -= mask) {
            if (!bisector_affords(search, spent, COORDINATE_WORK))
                return WEFT_OK;
            spent += graph_size(graph);
            mask = turn < rank ? bits : bits & -bits;
            split_by_coordinate(&work, dimension, mask);
            /* A guess that is far off is not worth refining. */
            if (cut_capacity(graph, search->guess) / 4 <= search->upper)
                try_guess(search);
        }
    }
    return WEFT_OK;
}

const struct bisection_method coordinate_cuts = {
    .info = {"coordinates", "the endpoints halved by one of their indices, refined"},
    .deadline = 0.3,
    .run = cut_by_coordinates,
};

static struct partition_graph undirected(const struct cut_graph *graph, pool *memory)
{
    uint32_t *neighbours = pool_new(memory, uint32_t, graph->arc_count);
    int64_t *weights = pool_new(memory, int64_t, graph->arc_count);
    for (uint32_t a = 0; a < graph->arc_count && !memory->failed; a++) {
        neighbours[a] = graph->arcs[a].to;
        weights[a] = graph->arcs[a].out + graph->arcs[a].in;
    }
    return (struct partition_graph){graph->vertex_count, graph->first, neighbours, weights,
                                    graph->endpoints};
}

/* METIS splits the core, where a switch moves with its hosts. */
static weft_status cut_with_metis(struct bisector *search, weft_error *error)
{
    const struct cut_model *model = &search->model;
    if (!model->core.arc_count)
        return WEFT_OK;
    g_auto(pool) memory = {0};
    struct partition_graph graph = undirected(&model->core, &memory);
    if (memory.failed)
        return weft_out_of_memory(error);

    double trials = MIN(METIS_WORK / graph_size(&model->whole), MOST_METIS_TRIALS - 1);
    struct random random = random_stream(context_seed(search->context), 0);
    for (uint64_t trial = 0; bisector_affords(search, (double)trial, trials); trial++) {
        TRY(partition_in_two(&graph, random_next(&random), search->core_guess, error));
        if (model->pendant_kind_count && trial % 2 == 0)
            refine_cut(search->refiner, &model->core, search->core_guess);
        bisector_offer_core_split(search, search->core_guess);
    }
    return WEFT_OK;
}

const struct bisection_method metis_cuts = {
    .info = {"metis", "a METIS partition, balanced and refined"},
    .deadline = 0.3,
    .run = cut_with_metis,
};

/** Takes the current split's core, moves a few vertices across with some of their neighbours, and
 * lets each pendant follow. */
static void shake(struct bisector *search, const bool *current, struct random *random)
{
    const struct cut_model *model = &search->model;
    const struct cut_graph *core = &model->core;
    bool *side = search->core_guess;
    for (uint32_t v = 0; v < model->whole.vertex_count; v++) {
        if (!model->pendant[v])
            side[model->home[v]] = current[v];
    }
    for (uint64_t n = 1 + random_below(random, 4 + core->vertex_count / 8); n > 0; n--) {
        uint32_t v = random_below(random, core->vertex_count);
        bool alone = random_below(random, 4);
        side[v] = !side[v];
        for (uint32_t a = core->first[v]; a < core->first[v + 1] && !alone; a++)
            side[core->arcs[a].to] = side[v];
    }
    if (model->pendant_kind_count && random_below(random, 2))
        refine_cut(search->refiner, core, side);
    unfold(search, side);
    refine_cut(search->refiner, &model->whole, search->guess);
}

/* Going on from any cut as good as the best lets the search cross plateaus. */
static weft_status cut_by_shaking(struct bisector *search, weft_error *error)
{
    const struct cut_graph *whole = &search->model.whole;
    g_auto(pool) memory = {0};
    struct random random = random_stream(context_seed(search->context), 4);
    bool *current = pool_copy(&memory, search->side, whole->vertex_count, sizeof *current);
    if (memory.failed)
        return weft_out_of_memory(error);
    double trials = MIN(SHAKING_WORK / graph_size(whole), 4.0 * search->model.core.vertex_count);
    for (uint64_t trial = 1; bisector_affords(search, (double)trial, trials); trial++) {
        shake(search, current, &random);
        bisector_offer_cut(search, search->guess);
        if (cut_capacity(whole, search->guess) == search->upper)
            memcpy(current, search->guess, whole->vertex_count * sizeof *current);
    }
    return WEFT_OK;
}

const struct bisection_method shaken_cuts = {
    .info = {"shaken", "the best cut so far, disturbed at random and refined again"},
    .deadline = 0.55,
    .costly = true,
    .run = cut_by_shaking,
};
