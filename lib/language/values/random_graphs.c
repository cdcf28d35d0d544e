/* Seeded random graphs, each a tuple of every vertex's neighbours in rising order. A seed defines a
 * network, so the draws made here, set out below, must never change.
 *
 * The generator is SplitMix64, started from the seed. A number below b is the remainder of the
 * first draw that is at least 2^64 mod b, and a shuffle of n items swaps each item i in turn with
 * item i + (a number below n - i).
 *
 * random_regular:
 * 1. For degree 2, shuffle the vertices and join them in a cycle. If the degree is at least half
 *    the number of vertices, draw the complement instead.
 * 2. List each vertex `degree` times running, shuffle the list, and join its items two by two.
 * 3. If a pair a, b would be a loop or a repeat, draw an earlier place in the list, holding x and
 *    paired with y. If a-x and b-y are both new and not loops, they replace x-y, and that y and
 *    this a swap places. Draw up to 200 times.
 * 4. If that fails, or the graph is not connected, go back to 2 with the generator as it stands.
 *
 * random_lift takes the links a < b in order, shuffles 0..<copies for each, and joins copy i of a
 * to the copy of b in place i. It starts again until the result is connected. */
#include "base/random.h"
#include "base/search.h"
#include "language/values/builtins.h"

#include <inttypes.h>
#include <stdlib.h>

enum {
    SPLICE_TRIES = 200,      /* each succeeds about one time in four at worst */
    NEIGHBOURS_PER_STEP = 16 /* looked through for the price of an evaluation step */
};

struct random_graph {
    uint32_t count;
    size_t *first; /* where each vertex's room in `neighbours` starts, and the last one's ends */
    uint32_t *degrees, *neighbours;
    uint32_t *queue, *marks; /* scratch, an item a vertex */
};

struct graph_draw {
    compiler *c;
    const struct node *node;
    struct random random;
    pool *memory;
};

/* A graph with no links yet and room for `ends` ends of links, whose `first` is for the caller. */
static bool reserve_graph(struct graph_draw *d, struct random_graph *graph, uint64_t count,
                          uint64_t ends)
{
    compiler *c = d->c;
    if (!within_limit(c, d->node, LIMIT_VERTICES, count) ||
        !within_limit(c, d->node, LIMIT_CHANNELS, ends) || !spend(c, d->node, count + ends))
        return false;
    *graph = (struct random_graph){
        .count = count,
        .first = pool_new(d->memory, size_t, count + 1),
        .degrees = pool_new(d->memory, uint32_t, count),
        .neighbours = pool_new(d->memory, uint32_t, ends),
        .queue = pool_new(d->memory, uint32_t, count),
        .marks = pool_new(d->memory, uint32_t, count),
    };
    if (d->memory->failed)
        fail_memory(c);
    return !d->memory->failed;
}

static uint32_t *neighbours_of(const struct random_graph *graph, uint32_t vertex)
{
    return graph->neighbours + graph->first[vertex];
}

static void remove_links(struct random_graph *graph)
{
    memset(graph->degrees, 0, graph->count * sizeof *graph->degrees);
}

static void add_neighbour(struct random_graph *graph, uint32_t vertex, uint32_t neighbour)
{
    neighbours_of(graph, vertex)[graph->degrees[vertex]++] = neighbour;
}

static void join(struct random_graph *graph, uint32_t a, uint32_t b)
{
    add_neighbour(graph, a, b);
    add_neighbour(graph, b, a);
}

/* NULL if they are not joined. */
static uint32_t *find_neighbour(const struct random_graph *graph, uint32_t vertex,
                                uint32_t neighbour)
{
    uint32_t *row = neighbours_of(graph, vertex);
    for (uint32_t i = 0; i < graph->degrees[vertex]; i++) {
        if (row[i] == neighbour)
            return &row[i];
    }
    return NULL;
}

static bool can_join(struct graph_draw *d, const struct random_graph *graph, uint32_t a, uint32_t b)
{
    return spend(d->c, d->node, 1 + graph->degrees[a] / NEIGHBOURS_PER_STEP) && a != b &&
           !find_neighbour(graph, a, b);
}

static bool is_connected(struct random_graph *graph)
{
    memset(graph->marks, 0, graph->count * sizeof *graph->marks);
    uint32_t reached = 1;
    graph->queue[0] = 0;
    graph->marks[0] = true;
    for (uint32_t next = 0; next < reached; next++) {
        const uint32_t *row = neighbours_of(graph, graph->queue[next]);
        for (uint32_t i = 0; i < graph->degrees[graph->queue[next]]; i++) {
            if (!graph->marks[row[i]])
                graph->queue[reached++] = row[i];
            graph->marks[row[i]] = true;
        }
    }
    return reached == graph->count;
}

/* Makes `items` 0..<count in random order. */
static void draw_permutation(struct graph_draw *d, uint32_t *items, uint32_t count)
{
    for (uint32_t i = 0; i < count; i++)
        items[i] = i;
    random_shuffle(&d->random, items, count, count);
}

static struct value graph_value(struct graph_draw *d, struct random_graph *graph)
{
    struct value *rows = new_items(d->c, d->node, graph->count);
    for (uint32_t v = 0; rows && v < graph->count; v++) {
        uint32_t *row = neighbours_of(graph, v), degree = graph->degrees[v];
        struct value *items = new_items(d->c, d->node, degree);
        if (!items)
            return NOTHING;
        qsort(row, degree, sizeof *row, compare_uint32);
        for (uint32_t i = 0; i < degree; i++)
            items[i] = integer_value(row[i]);
        rows[v] = tuple_value(items, degree);
    }
    return rows ? tuple_value(rows, graph->count) : NOTHING;
}

/* Regular graphs */

/* Gives a and b a link each by cutting a link x-y, one of the first `placed` ends' pairs, and
 * joining a-x and b-y. The pair becomes a-x, and this returns y; or WEFT_NONE if it found none. */
static uint32_t splice(struct graph_draw *d, struct random_graph *graph, uint32_t *ends,
                       size_t placed, uint32_t a, uint32_t b)
{
    for (unsigned try = 0; placed > 0 && try < SPLICE_TRIES; try++) {
        size_t end = random_below(&d->random, placed);
        uint32_t x = ends[end], y = ends[end ^ 1];
        if (can_join(d, graph, a, x) && can_join(d, graph, b, y)) {
            *find_neighbour(graph, x, y) = a;
            *find_neighbour(graph, y, x) = b;
            add_neighbour(graph, a, x);
            add_neighbour(graph, b, y);
            ends[end ^ 1] = a;
            return y;
        }
    }
    return WEFT_NONE;
}

/* Shuffles `degree` ends of each vertex and joins them in pairs. False if it gets stuck. */
static bool pair_ends(struct graph_draw *d, struct random_graph *graph, uint32_t *ends,
                      uint32_t degree)
{
    size_t total = (size_t)graph->count * degree;
    remove_links(graph);
    for (size_t i = 0; i < total; i++)
        ends[i] = i / degree;
    random_shuffle(&d->random, ends, total, total);
    for (size_t i = 0; i < total; i += 2) {
        if (can_join(d, graph, ends[i], ends[i + 1]))
            join(graph, ends[i], ends[i + 1]);
        else
            ends[i] = splice(d, graph, ends, i, ends[i], ends[i + 1]);
        if (ends[i] == WEFT_NONE)
            return false;
    }
    return true;
}

static void complement(struct random_graph *graph)
{
    memset(graph->marks, 0, graph->count * sizeof *graph->marks);
    for (uint32_t v = 0; v < graph->count; v++) {
        graph->marks[v] = v + 1;
        while (graph->degrees[v] > 0)
            graph->marks[neighbours_of(graph, v)[--graph->degrees[v]]] = v + 1;
        for (uint32_t other = 0; other < graph->count; other++) {
            if (graph->marks[other] != v + 1)
                add_neighbour(graph, v, other);
        }
    }
}

/* Pairing would seldom give a single cycle. */
static void draw_cycle(struct graph_draw *d, struct random_graph *graph)
{
    draw_permutation(d, graph->queue, graph->count);
    for (uint32_t i = 0; i < graph->count; i++)
        join(graph, graph->queue[i], graph->queue[(i + 1) % graph->count]);
}

/* A dense graph is the complement of a sparse one, and cannot fail to be connected.
 * O(count * degree^2), of which the second factor of degree is a scan of one short row. */
static void draw_regular(struct graph_draw *d, struct random_graph *graph, uint32_t degree)
{
    bool dense = 2 * (uint64_t)degree >= graph->count;
    uint32_t drawn = dense ? graph->count - 1 - degree : degree;
    uint32_t *ends = pool_new(d->memory, uint32_t, (size_t)graph->count * drawn);
    if (!ends)
        fail_memory(d->c);
    while (ends && spend(d->c, d->node, (uint64_t)graph->count * drawn)) {
        if (!pair_ends(d, graph, ends, drawn))
            continue;
        if (dense)
            complement(graph);
        if (is_connected(graph))
            return;
    }
}

static void check_regular(compiler *c, const struct node *node, int64_t vertices, int64_t degree)
{
    int64_t least = MIN(MAX(vertices, 1) - 1, 2);
    if (vertices < 1)
        fail_value(c, node, "a graph needs at least 1 vertex, not %" PRId64, vertices);
    else if (degree < least || degree >= vertices)
        fail_value(c, node,
                   "a connected graph of %" PRId64 " vertices needs a degree from %" PRId64
                   " to %" PRId64 ", not %" PRId64,
                   vertices, least, vertices - 1, degree);
    else if (vertices % 2 && degree % 2)
        fail_value(c, node,
                   "%" PRId64 " vertices of degree %" PRId64 " leave one end of a link over" REMEDY
                   "make one of them even",
                   vertices, degree);
}

BUILTIN_FUNCTION(random_regular)
{
    int64_t vertices = expect_integer(c, node, arguments[0]);
    int64_t degree = expect_integer(c, node, arguments[1]);
    g_auto(pool) memory = {0};
    struct graph_draw d = {c, node, {expect_integer(c, node, arguments[2])}, &memory};
    struct random_graph graph;
    check_regular(c, node, vertices, degree);
    if (!reserve_graph(&d, &graph, vertices, (uint64_t)vertices * degree))
        return NOTHING;
    for (int64_t v = 0; v <= vertices; v++)
        graph.first[v] = v * degree;
    if (degree == 2)
        draw_cycle(&d, &graph);
    else
        draw_regular(&d, &graph, degree);
    return graph_value(&d, &graph);
}

/* Lifts */

static void read_neighbours(struct graph_draw *d, struct random_graph *graph, uint32_t vertex,
                            struct value row)
{
    graph->first[vertex + 1] = graph->first[vertex] + row.count;
    for (uint32_t i = 0; i < row.count && !failed(d->c); i++) {
        int64_t other = expect_integer(d->c, d->node, row.items[i]);
        if (other >= 0 && other < graph->count && can_join(d, graph, vertex, other))
            add_neighbour(graph, vertex, other);
        else
            fail_value(d->c, d->node,
                       "vertex %u cannot list %" PRId64
                       ": its neighbours must be other vertices of 0..<%u, once each",
                       vertex, other, graph->count);
    }
    qsort(neighbours_of(graph, vertex), graph->degrees[vertex], sizeof(uint32_t), compare_uint32);
}

static void check_two_way(struct graph_draw *d, const struct random_graph *graph)
{
    for (uint32_t v = 0; v < graph->count && !failed(d->c); v++) {
        for (uint32_t i = 0; i < graph->degrees[v] && !failed(d->c); i++) {
            uint32_t other = neighbours_of(graph, v)[i];
            if (can_join(d, graph, other, v))
                fail_value(d->c, d->node, "vertex %u lists %u, which does not list it", v, other);
        }
    }
}

/* Fails unless the value is a simple, connected graph. */
static bool read_graph(struct graph_draw *d, struct value value, struct random_graph *graph)
{
    struct value rows = expect_tuple(d->c, d->node, value);
    uint64_t ends = 0;
    if (rows.count == 0)
        fail_value(d->c, d->node, "a graph needs at least 1 vertex, not 0");
    for (uint32_t v = 0; v < rows.count && !failed(d->c); v++)
        ends += expect_tuple(d->c, d->node, rows.items[v]).count;
    if (!reserve_graph(d, graph, rows.count, ends))
        return false;
    for (uint32_t v = 0; v < rows.count && !failed(d->c); v++)
        read_neighbours(d, graph, v, expect_tuple(d->c, d->node, rows.items[v]));
    check_two_way(d, graph);
    if (!failed(d->c) && !is_connected(graph))
        fail_value(d->c, d->node, "the graph to lift must be connected");
    return !failed(d->c);
}

/* Each link of the base becomes a random matching between the copies of its ends. */
static void draw_lift(struct graph_draw *d, const struct random_graph *base,
                      struct random_graph *lift)
{
    uint32_t copies = lift->count / base->count, *matching = lift->queue;
    remove_links(lift);
    for (uint32_t a = 0; a < base->count; a++) {
        for (uint32_t k = 0; k < base->degrees[a]; k++) {
            uint32_t b = neighbours_of(base, a)[k];
            if (b < a)
                continue;
            draw_permutation(d, matching, copies);
            for (uint32_t i = 0; i < copies; i++)
                join(lift, a * copies + i, b * copies + matching[i]);
        }
    }
}

BUILTIN_FUNCTION(random_lift)
{
    int64_t copies = expect_integer(c, node, arguments[1]);
    g_auto(pool) memory = {0};
    struct graph_draw d = {c, node, {expect_integer(c, node, arguments[2])}, &memory};
    struct random_graph base, lift;
    if (!read_graph(&d, arguments[0], &base))
        return NOTHING;
    uint64_t ends = base.first[base.count];
    if (copies < 1)
        return fail_value(c, node, "a lift needs at least 1 copy, not %" PRId64, copies);
    if (copies > 1 && ends / 2 < base.count)
        return fail_value(c, node, "a tree has no connected lift; the graph needs a cycle");
    copies = MIN(copies, UINT32_MAX);
    if (!reserve_graph(&d, &lift, base.count * (uint64_t)copies, ends * copies))
        return NOTHING;
    for (uint32_t v = 0; v < lift.count; v++)
        lift.first[v + 1] = lift.first[v] + base.degrees[v / copies];
    do
        draw_lift(&d, &base, &lift);
    while (!is_connected(&lift) && spend(c, node, ends * copies));
    return graph_value(&d, &lift);
}
