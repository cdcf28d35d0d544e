/* The bound of traffic.h with hubs, paths and deliveries all left free, which suits irregular and
 * damaged networks. It packs trees as Garg and Koenemann pack paths: each step takes the tree that
 * proves most for its length, fills it until one class of its arcs is full, and lengthens its arcs.
 * A tree leaves out endpoints so far away that they would cost more than they prove. */
#include "analysis/bisection/bisection.h"
#include "base/error.h"
#include "base/heap.h"

#include <math.h>

/* Work is counted in arcs, and in vertices at the cost of a heap operation, once for each search.
 */
#define PACKING_WORK 3e8
#define VERTEX_WORK 16

/* By how much a step lengthens the arcs that it fills. */
#define GROWTH 0.25
/* A tree is taken if it is within this factor of the best. */
#define TOLERANCE 1.02
#define MOST_LENGTH 1e200

enum {
    /* The weight of the first tree, and the most of any, in integers. */
    FIRST_WEIGHT = 1 << 12,
    MOST_WEIGHT = 1 << 24,
    /* Limits on the searches, as a multiple of the orbits. */
    FEWEST_SEARCHES = 16,
    MOST_SEARCHES = 1500,
};

struct hub_tree {
    uint32_t *order; /* the vertices that it reaches, nearest first */
    uint32_t size;
    uint32_t *arc; /* by vertex: the one that reached it */
    double *distance;
    uint64_t *below; /* by vertex: the endpoints served through it */
};

struct tree_packing {
    struct bisector *search;
    const struct cut_graph *graph;
    struct hub_traffic traffic; /* its hubs are by vertex */
    uint64_t *undelivered[2];
    struct hub_tree trees[2];
    struct heap frontier, candidates;
    double *length, *usage; /* by class */
    double pendant_length;  /* of all pendant links together */
    double pendant_capacity;
    double scale; /* integer weight for each unit of capacity */
    uint64_t weight;
    pool memory;
};

static void grow_tree(struct tree_packing *work, uint32_t root, int direction)
{
    const struct cut_graph *graph = work->graph;
    const uint32_t *class_of = work->search->symmetry.class_of;
    struct hub_tree *tree = &work->trees[direction];
    for (uint32_t v = 0; v < graph->vertex_count; v++)
        tree->distance[v] = INFINITY;
    tree->size = 0;
    tree->distance[root] = 0;
    for (heap_push(&work->frontier, 0, root); work->frontier.count;) {
        struct heap_entry nearest = heap_pop(&work->frontier);
        if (nearest.key > tree->distance[nearest.item])
            continue;
        tree->order[tree->size++] = nearest.item;
        for (uint32_t a = graph->first[nearest.item]; a < graph->first[nearest.item + 1]; a++) {
            uint32_t to = graph->arcs[a].to;
            double distance = nearest.key + work->length[class_of[arc_used(graph, a, direction)]];
            if (distance < tree->distance[to]) {
                tree->distance[to] = distance;
                tree->arc[to] = a;
                heap_push(&work->frontier, distance, to);
            }
        }
    }
}

/** Trims a tree to the size at which its length for each crossing is least, and returns that. */
static double trim_tree(struct tree_packing *work, struct hub_tree *tree)
{
    uint32_t served = 0, size = 0, larger_half = (work->graph->endpoint_count + 1) / 2;
    double length = work->pendant_length / direction_count(work->graph), best = INFINITY;
    for (uint32_t i = 0; i < tree->size; i++) {
        uint32_t v = tree->order[i];
        served += work->graph->endpoints[v];
        length += work->graph->endpoints[v] * tree->distance[v];
        if (served > larger_half && length / (served - larger_half) < best) {
            best = length / (served - larger_half);
            size = i + 1;
        }
    }
    tree->size = size;
    return best;
}

static double price_hub(struct tree_packing *work, uint32_t vertex)
{
    double price = 0;
    for (int direction = 0; direction < direction_count(work->graph); direction++) {
        grow_tree(work, vertex, direction);
        price += trim_tree(work, &work->trees[direction]);
    }
    return price;
}

/** Adds the share of each class's capacity that a tree of weight 1 takes. Returns the largest. */
static double measure_usage(struct tree_packing *work, int direction)
{
    const struct cut_graph *graph = work->graph;
    const struct core_symmetry *symmetry = &work->search->symmetry;
    struct hub_tree *tree = &work->trees[direction];
    double most = 0;
    for (uint32_t i = 0; i < tree->size; i++)
        tree->below[tree->order[i]] = graph->endpoints[tree->order[i]];
    for (uint32_t i = tree->size; i-- > 1;) {
        uint32_t v = tree->order[i], arc = tree->arc[v];
        uint32_t class = symmetry->class_of[arc_used(graph, arc, direction)];
        tree->below[graph->arcs[graph->arcs[arc].mate].to] += tree->below[v];
        work->usage[class] += 2 * (double)tree->below[v] / (double)symmetry->class_capacity[class];
        most = MAX(most, work->usage[class]);
    }
    return most;
}

static void fill_tree(struct tree_packing *work, struct hub *hub, int direction, uint64_t weight)
{
    const struct hub_tree *tree = &work->trees[direction];
    for (uint32_t i = 1; i < tree->size; i++) {
        uint32_t v = tree->order[i], arc = arc_used(work->graph, tree->arc[v], direction);
        uint32_t class = work->search->symmetry.class_of[arc];
        hub->flows[direction][arc] += weight * tree->below[v];
        work->traffic.loads[class] += (wide)weight * tree->below[v];
        work->length[class] *= 1 + GROWTH * work->usage[class] * (double)weight / work->scale;
        work->usage[class] = 0;
    }
    uint64_t *undelivered = &work->undelivered[direction][hub->vertex];
    *undelivered += weight * (work->graph->endpoint_count - tree->below[hub->vertex]);
    hub->undelivered = MAX(hub->undelivered, *undelivered);
}

/** Adds the trees that were last grown. False if memory ran out. */
static bool pack_trees(struct tree_packing *work, struct hub *hub)
{
    double pendant_usage = work->pendant_length > 0 ? 1 / work->pendant_capacity : 0;
    double usage = pendant_usage;
    for (int direction = 0; direction < direction_count(work->graph); direction++) {
        usage = fmax(usage, measure_usage(work, direction));
        if (!hub->weight)
            hub->flows[direction] = pool_new(&work->memory, uint64_t, work->graph->arc_count);
    }
    if (work->memory.failed)
        return false;
    if (!work->weight)
        work->scale = FIRST_WEIGHT * usage;
    uint64_t weight = (uint64_t)fmin(work->scale / usage + 1, MOST_WEIGHT);
    for (int direction = 0; direction < direction_count(work->graph); direction++)
        fill_tree(work, hub, direction, weight);
    work->pendant_length *= 1 + GROWTH * pendant_usage * (double)weight / work->scale;
    hub->weight += weight;
    work->weight += weight;
    return true;
}

static void set_first_lengths(struct tree_packing *work)
{
    const struct core_symmetry *symmetry = &work->search->symmetry;
    const struct cut_model *model = &work->search->model;
    for (uint32_t c = 0; c < symmetry->class_count; c++)
        work->length[c] = symmetry->class_capacity[c] ? 1 : INFINITY;
    double pendants = 0;
    for (uint32_t k = 0; k < model->pendant_kind_count; k++) {
        pendants += model->pendant_kinds[k].count;
        work->pendant_capacity +=
            (double)(model->pendant_kinds[k].cost * model->pendant_kinds[k].count);
    }
    work->pendant_length = pendants;
    work->pendant_capacity /= MAX(pendants, 1);
}

static bool packing_init(struct tree_packing *work, pool *scratch)
{
    uint32_t vertices = work->graph->vertex_count, classes = work->search->symmetry.class_count;
    work->traffic = (struct hub_traffic){pool_new(&work->memory, struct hub, vertices), vertices,
                                         .loads = pool_new(scratch, wide, classes)};
    work->length = pool_new(scratch, double, classes);
    work->usage = pool_new(scratch, double, classes);
    work->frontier.entries = pool_new(scratch, struct heap_entry, work->graph->arc_count + 1);
    work->candidates.entries = pool_new(scratch, struct heap_entry, vertices);
    for (int direction = OUTWARD; direction <= INWARD; direction++) {
        work->undelivered[direction] = pool_new(scratch, uint64_t, vertices);
        work->trees[direction] = (struct hub_tree){
            .order = pool_new(scratch, uint32_t, vertices),
            .arc = pool_new(scratch, uint32_t, vertices),
            .distance = pool_new(scratch, double, vertices),
            .below = pool_new(scratch, uint64_t, vertices),
        };
    }
    if (scratch->failed || work->memory.failed)
        return false;
    set_first_lengths(work);
    for (uint32_t v = 0; v < vertices; v++) {
        work->traffic.hubs[v].vertex = v;
        if (work->search->symmetry.orbits.vertices.size[v])
            heap_push(&work->candidates, 0, v);
    }
    return true;
}

/** About the most that any packing could prove. Scaled so that no tree is cheaper than what it
 * takes across, the lengths are a fractional cut. */
static double packing_ceiling(const struct tree_packing *work)
{
    const struct core_symmetry *symmetry = &work->search->symmetry;
    double volume = work->pendant_length * work->pendant_capacity;
    for (uint32_t c = 0; c < symmetry->class_count; c++) {
        if (symmetry->class_capacity[c])
            volume += work->length[c] * (double)symmetry->class_capacity[c] / 2;
    }
    return volume / work->candidates.entries[0].key;
}

/* Lengths only grow, so a hub's last price is a lower bound on its price now. */
static weft_status pack(struct tree_packing *work, double searches, weft_error *error)
{
    struct bisector *search = work->search;
    struct heap *candidates = &work->candidates;
    uint64_t most_weight = MOST_TRAFFIC / work->graph->endpoint_count - MOST_WEIGHT;
    int64_t bound = 0;
    for (uint64_t done = 0, next_check = 64;
         bound < search->upper && candidates->count && work->weight < most_weight &&
         bisector_affords(search, (double)done, searches);
         done++) {
        uint32_t vertex = heap_pop(candidates).item;
        double price = price_hub(work, vertex);
        if (price == 0 || price > MOST_LENGTH)
            continue;
        bool best = !candidates->count || price <= TOLERANCE * candidates->entries[0].key;
        if (best && !pack_trees(work, &work->traffic.hubs[vertex]))
            return weft_out_of_memory(error);
        heap_push(candidates, price, vertex);
        if (done >= next_check) {
            bound = traffic_bound(&work->traffic, search);
            next_check += next_check / 4;
            if (packing_ceiling(work) <= (double)MAX(bound, search->lower))
                break;
        }
    }
    if (bisector_offer_bound(search, traffic_bound(&work->traffic, search))) {
        search->evidence.traffic =
            (struct hub_traffic){work->traffic.hubs, work->traffic.hub_count};
        search->evidence.memory = work->memory;
        work->memory = (pool){0};
    }
    return WEFT_OK;
}

static weft_status pack_if_affordable(struct bisector *search, weft_error *error)
{
    const struct cut_graph *graph = &search->model.core;
    double orbits = 0, size = (double)VERTEX_WORK * graph->vertex_count + graph->arc_count;
    for (uint32_t v = 0; v < graph->vertex_count; v++)
        orbits += search->symmetry.orbits.vertices.size[v] > 0;
    double searches = PACKING_WORK / size / direction_count(graph);
    if (bisector_budget(search, searches) < FEWEST_SEARCHES * orbits)
        return WEFT_OK;
    g_auto(pool) scratch = {0};
    struct tree_packing work = {.search = search, .graph = graph};
    weft_status status = packing_init(&work, &scratch)
                             ? pack(&work, MIN(searches, MOST_SEARCHES * orbits), error)
                             : weft_out_of_memory(error);
    pool_clear(&work.memory);
    return status;
}

const struct bisection_method packed_trees_bound = {
    .info = {"packed-trees", "trees from chosen routers to most endpoints, packed into the links"},
    .deadline = 0.8,
    .costly = true,
    .run = pack_if_affordable,
};
