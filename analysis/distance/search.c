/* Two searches with the same result. The scalar one takes a source at a time. The bit-parallel one
 * keeps, for each vertex, the set of a batch's sources that have reached it; a level is then the
 * union of each vertex's set with its predecessors'. */
#include "analysis/distance/search.h"

#include <string.h>

/* Inlined so that each instruction set gets its own copy. */
#define KERNEL static inline __attribute__((always_inline))

enum {
    SET_WORDS = BATCH_SOURCES / 64,
    /* A bit-parallel visit to a vertex costs about this many scalar ones. */
    PARALLEL_VISIT_COST = 3,
    FIRST_FEW = 4,
};

typedef uint64_t half_set __attribute__((vector_size(BATCH_SOURCES / 16)));

union source_set {
    half_set halves[2];
    uint64_t words[SET_WORDS];
};

/** Sources stand for different numbers of endpoints: the sum of the weights of their planes. */
struct bit_planes {
    union source_set all, members[32];
    uint64_t weights[32];
    unsigned count;
    bool alike; /* one plane holds them all */
};

static size_t bitmap_words(const struct distance_graph *graph)
{
    return ((size_t)graph->vertex_count + 63) / 64;
}

/* The sets are read at random, so many of them are worth whole huge pages. */
static union source_set *new_sets(pool *memory, size_t count)
{
    size_t size = count * sizeof(union source_set);
    size_t unit = size >= HUGE_PAGE / 4 ? HUGE_PAGE : sizeof(union source_set);
    size_t units = size / unit + 1;
    uintptr_t block = (uintptr_t)pool_allocate(memory, units + 1, unit);
    return (union source_set *)((block + unit - 1) / unit * unit);
}

void distance_search_init(struct distance_search *search, const struct distance_graph *graph,
                          pool *memory)
{
    size_t vertices = graph->vertex_count;
    *search = (struct distance_search){
        .graph = graph,
        .histogram = pool_new(memory, uint64_t, vertices + 1),
        .queue = pool_new(memory, uint32_t, vertices + 1),
        .visited_by = pool_new(memory, const struct source_class *, vertices),
        .seen = new_sets(memory, vertices),
        .arrived = new_sets(memory, vertices),
        .set_words = pool_new(memory, uint32_t, graph->in.first[vertices]),
        .awake = pool_new(memory, uint64_t, bitmap_words(graph)),
        .settled = pool_new(memory, uint64_t, bitmap_words(graph)),
    };
    for (uint32_t a = 0; search->set_words && a < graph->in.first[vertices]; a++)
        search->set_words[a] = graph->in.items[a] * SET_WORDS;
#ifdef __x86_64__
    search->avx2 = __builtin_cpu_supports("avx2") && __builtin_cpu_supports("popcnt");
#endif
}

/** Records one level's pairs: those that end at a router, and those that end at a sink. */
KERNEL void tally(struct distance_search *search, uint32_t level, uint64_t at_routers,
                  uint64_t at_sinks)
{
    search->histogram[level] += at_routers;
    search->histogram[level ? level - 1 : 0] += at_sinks;
    search->pairs += at_routers + at_sinks;
}

void distance_search_source(struct distance_search *search, const struct source_class *source)
{
    const struct distance_graph *graph = search->graph;
    const uint32_t *first = graph->out.first, *neighbours = graph->out.items;
    const struct source_class **visited_by = search->visited_by;
    uint32_t *queue = search->queue, queued = 0;
    for (uint32_t i = 0; i < source->seed_count; i++) {
        queue[queued++] = source->seeds[i];
        visited_by[source->seeds[i]] = source;
    }
    for (uint32_t level = 0, i = 0; i < queued; level++) {
        uint64_t reached = 0, at_sinks = 0;
        for (uint32_t level_end = queued; i < level_end; i++) {
            uint32_t v = queue[i];
            reached += graph->endpoints[v];
            at_sinks += v < graph->router_count ? 0 : graph->endpoints[v];
            for (uint32_t a = first[v], end = first[v + 1]; a < end; a++) {
                if (visited_by[neighbours[a]] != source) {
                    visited_by[neighbours[a]] = source;
                    queue[queued++] = neighbours[a];
                }
            }
        }
        tally(search, level, (reached - at_sinks) * source->endpoints,
              at_sinks * source->endpoints);
    }
}

KERNEL void set_bit(uint64_t *words, uint32_t bit)
{
    words[bit / 64] |= UINT64_C(1) << (bit % 64);
}

static void find_planes(const struct source_class *sources, uint32_t count,
                        struct bit_planes *planes)
{
    *planes = (struct bit_planes){0};
    uint32_t digits = 0;
    bool alike = true;
    for (uint32_t s = 0; s < count; s++) {
        set_bit(planes->all.words, s);
        digits |= sources[s].endpoints;
        alike &= sources[s].endpoints == sources[0].endpoints;
    }
    planes->alike = alike;
    for (; digits; planes->count++) {
        uint32_t weight = alike ? digits : digits & -digits;
        for (uint32_t s = 0; s < count; s++) {
            if (sources[s].endpoints & weight)
                set_bit(planes->members[planes->count].words, s);
        }
        planes->weights[planes->count] = weight;
        digits -= weight;
    }
}

KERNEL uint64_t count_endpoints(const union source_set *set, const struct bit_planes *planes)
{
    uint64_t endpoints = 0;
    if (planes->alike) {
#pragma GCC unroll 8
        for (unsigned w = 0; w < SET_WORDS; w++)
            endpoints += __builtin_popcountll(set->words[w]);
        return endpoints * planes->weights[0];
    }
    for (unsigned p = 0; p < planes->count; p++) {
        uint64_t sources = 0;
#pragma GCC unroll 8
        for (unsigned w = 0; w < SET_WORDS; w++)
            sources += __builtin_popcountll(set->words[w] & planes->members[p].words[w]);
        endpoints += sources * planes->weights[p];
    }
    return endpoints;
}

KERNEL bool is_empty(const half_set *low, const half_set *high)
{
    half_set any = *low | *high;
    return !(any[0] | any[1] | any[2] | any[3]);
}

/** Queues the seeds, each with the sources that start there. Returns how many there are. */
static uint32_t plant_seeds(struct distance_search *search, const struct source_batch *batch)
{
    const struct distance_graph *graph = search->graph;
    memset(search->seen, 0, graph->vertex_count * sizeof *search->seen);
    memset(search->settled, 0, bitmap_words(graph) * sizeof *search->settled);
    for (uint32_t v = graph->vertex_count; v % 64; v++)
        set_bit(search->settled, v);
    uint32_t queued = 0;
    for (uint32_t s = 0; s < batch->count; s++) {
        const struct source_class *source = &graph->sources[batch->first + s];
        for (uint32_t i = 0; i < source->seed_count; i++) {
            union source_set *seen = &search->seen[source->seeds[i]];
            if (is_empty(&seen->halves[0], &seen->halves[1]))
                search->queue[queued++] = source->seeds[i];
            set_bit(seen->words, s);
        }
    }
    for (uint32_t i = 0; i < queued; i++)
        search->arrived[i] = search->seen[search->queue[i]];
    return queued;
}

/** Counts the sources that have just arrived at the queued vertices, and wakes what comes next. */
KERNEL void commit_level(struct distance_search *search, const struct bit_planes *planes,
                         uint32_t queued, uint32_t level)
{
    const struct distance_graph graph = *search->graph;
    const uint32_t *queue = search->queue;
    const union source_set *arrived = search->arrived;
    union source_set *seen = search->seen;
    uint64_t all_pairs = 0, at_sinks = 0, *awake = search->awake, *settled = search->settled;
    /* So many arcs leave few vertices asleep. */
    bool wake_all =
        queued > graph.vertex_count / 2 || (double)queued * graph.out.first[graph.vertex_count] >
                                               3.0 * graph.vertex_count * graph.vertex_count;
    memset(awake, wake_all ? 0xff : 0, bitmap_words(&graph) * sizeof *awake);
    for (uint32_t i = 0; i < queued; i++) {
        uint32_t v = queue[i];
        uint64_t pairs = graph.endpoints[v] * count_endpoints(&arrived[i], planes);
        all_pairs += pairs;
        at_sinks += v < graph.router_count ? 0 : pairs;
        half_set low = (seen[v].halves[0] |= arrived[i].halves[0]) ^ planes->all.halves[0];
        half_set high = (seen[v].halves[1] |= arrived[i].halves[1]) ^ planes->all.halves[1];
        if (is_empty(&low, &high))
            set_bit(settled, v);
    }
    for (uint32_t i = 0; !wake_all && i < queued; i++) {
        for (uint32_t a = graph.out.first[queue[i]], end = graph.out.first[queue[i] + 1]; a < end;
             a++)
            set_bit(awake, graph.out.items[a]);
    }
    tally(search, level, all_pairs - at_sinks, at_sinks);
}

KERNEL void gather_one(const union source_set *seen, uint32_t word, half_set *low, half_set *high)
{
    const half_set *halves = (const half_set *)((const uint64_t *)seen + word);
    *low |= halves[0];
    *high |= halves[1];
}

KERNEL void gather_from(const union source_set *seen, const uint32_t *next, const uint32_t *end,
                        half_set *low, half_set *high)
{
    for (const uint32_t *fours = next + ((end - next) & ~3); next < fours; next += 4) {
#pragma GCC unroll 4
        for (int i = 0; i < 4; i++)
            gather_one(seen, next[i], low, high);
    }
    for (; next < end; next++)
        gather_one(seen, *next, low, high);
}

/** The sources that have reached a predecessor of v but not v. Once v has most sources, its first
 * few predecessors usually bring the rest, and the others are passed over. */
KERNEL void gather_vertex(const adjacency *in, const union source_set *seen,
                          const union source_set *all, uint32_t v, union source_set *arrived)
{
    const uint32_t *next = in->items + in->first[v], *end = in->items + in->first[v + 1];
    half_set low = seen[v].halves[0], high = seen[v].halves[1];
    if (end - next > FIRST_FEW && __builtin_popcountll(seen[v].words[0]) > 48) {
        gather_from(seen, next, next + FIRST_FEW, &low, &high);
        half_set lacks_low = low ^ all->halves[0], lacks_high = high ^ all->halves[1];
        next = is_empty(&lacks_low, &lacks_high) ? end : next + FIRST_FEW;
    }
    gather_from(seen, next, end, &low, &high);
    arrived->halves[0] = low & ~seen[v].halves[0];
    arrived->halves[1] = high & ~seen[v].halves[1];
}

/** Queues the vertices that more sources reach in one step. Returns how many there are. */
KERNEL uint32_t gather_level(struct distance_search *search, const struct bit_planes *planes)
{
    const struct distance_graph *graph = search->graph;
    const adjacency in = {graph->in.first, search->set_words};
    const union source_set *seen = search->seen;
    union source_set *arrivals = search->arrived;
    uint32_t *queue = search->queue, queued = 0;
    for (size_t w = 0; w < bitmap_words(graph); w++) {
        for (uint64_t bits = search->awake[w] & ~search->settled[w]; bits; bits &= bits - 1) {
            uint32_t v = w * 64 + __builtin_ctzll(bits);
            union source_set *arrived = &arrivals[queued];
            gather_vertex(&in, seen, &planes->all, v, arrived);
            queue[queued] = v;
            queued += !is_empty(&arrived->halves[0], &arrived->halves[1]);
        }
    }
    return queued;
}

KERNEL void search_in_parallel(struct distance_search *search, const struct source_batch *batch)
{
    struct bit_planes planes;
    find_planes(&search->graph->sources[batch->first], batch->count, &planes);
    uint32_t queued = plant_seeds(search, batch);
    for (uint32_t level = 0; queued; level++) {
        commit_level(search, &planes, queued, level);
        queued = gather_level(search, &planes);
    }
}

#ifdef __x86_64__
__attribute__((target("avx2,popcnt"))) static void
search_with_avx2(struct distance_search *search, const struct source_batch *batch)
{
    search_in_parallel(search, batch);
}
#endif

static bool suits_scalar_search(const struct source_batch *batch)
{
    return (batch->radius + UINT64_C(1)) * PARALLEL_VISIT_COST >= batch->count;
}

double distance_batch_sweeps(const struct source_batch *batch, uint32_t depth, bool two_way)
{
    if (suits_scalar_search(batch))
        return batch->count;
    return MIN(batch->count, two_way ? MIN(depth, 2 * batch->radius + 1) : depth);
}

void distance_search_batch(struct distance_search *search, const struct source_batch *batch)
{
    if (suits_scalar_search(batch)) {
        for (uint32_t s = 0; s < batch->count; s++)
            distance_search_source(search, &search->graph->sources[batch->first + s]);
        return;
    }
#ifdef __x86_64__
    if (search->avx2) {
        search_with_avx2(search, batch);
        return;
    }
#endif
    search_in_parallel(search, batch);
}
