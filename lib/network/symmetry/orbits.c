/* Singling out random vertices until each has a cell of its own puts the vertices in a row. Two
 * rows with the same trace nearly always differ by an automorphism, and by a random one, of which a
 * few are enough to give the orbits. */
#include "network/symmetry/orbits.h"

#include "base/sets.h"
#include "network/symmetry/colours.h"

#include <string.h>

enum {
    /* The search ends after this many automorphisms in a row that join no orbits, */
    PATIENCE = 3,
    /* or this many rows that match no other. */
    MOST_ROWS = 24,
};

struct labelling {
    uint64_t trace;
    uint32_t *vertices;
};

struct orbit_finder {
    const struct labelled_graph *graph;
    neighbour_lists neighbours;
    struct colouring colouring, start;
    struct random random;
    struct labelling rows[MOST_ROWS];
    uint32_t row_count;
    uint32_t *image, *arc_image;
};

/** Whether the permutation `image` keeps all arcs and labels. Fills in `arc_image`. */
static bool is_automorphism(struct orbit_finder *work)
{
    const struct labelled_graph *graph = work->graph;
    for (uint32_t v = 0; v < graph->vertex_count; v++) {
        if (graph->labels[v] != graph->labels[work->image[v]])
            return false;
    }
    for (uint32_t a = 0; a < graph->arc_count; a++) {
        const struct labelled_arc *arc = &graph->arcs[a];
        uint32_t b =
            neighbours_find_arc(&work->neighbours, work->image[arc->from], work->image[arc->to]);
        if (b == WEFT_NONE || arc->label != graph->arcs[b].label)
            return false;
        work->arc_image[a] = b;
    }
    return true;
}

/* Until it is flattened, `lowest` is a forest with the lowest member of each orbit on top. */
static bool join_orbits(const struct orbit_finder *work, struct orbits *orbits)
{
    bool joined = false;
    for (uint32_t v = 0; v < work->graph->vertex_count; v++)
        joined |= set_join(orbits->vertices.lowest, v, work->image[v]);
    for (uint32_t a = 0; a < work->graph->arc_count; a++)
        joined |= set_join(orbits->arcs.lowest, a, work->arc_image[a]);
    return joined;
}

static void draw_row(struct orbit_finder *work)
{
    struct colouring *colouring = &work->colouring;
    uint32_t count = work->graph->vertex_count;
    memcpy(colouring->places, work->start.places, count * sizeof *colouring->places);
    memcpy(colouring->vertices, work->start.vertices, count * sizeof *colouring->vertices);
    colouring->trace = 0;
    colouring->work += count + work->graph->arc_count;
    for (const struct colour_place *cell = colouring->places; cell < colouring->places + count;) {
        if (cell->size == 1)
            cell++;
        else
            colouring_single_out(colouring, cell[random_below(&work->random, cell->size)].vertex);
    }
}

/** Whether an automorphism, left in `image`, takes an earlier row to the current one. */
static bool match_row(struct orbit_finder *work)
{
    for (const struct labelling *row = work->rows; row < work->rows + work->row_count; row++) {
        if (row->trace != work->colouring.trace)
            continue;
        for (uint32_t i = 0; i < work->graph->vertex_count; i++)
            work->image[row->vertices[i]] = work->colouring.places[i].vertex;
        if (is_automorphism(work))
            return true;
    }
    return false;
}

static bool keep_row(struct orbit_finder *work, pool *scratch)
{
    uint32_t *vertices = pool_new(scratch, uint32_t, work->graph->vertex_count);
    if (!vertices)
        return false;
    for (uint32_t i = 0; i < work->graph->vertex_count; i++)
        vertices[i] = work->colouring.places[i].vertex;
    work->rows[work->row_count++] = (struct labelling){work->colouring.trace, vertices};
    return true;
}

static bool find_generators(struct orbit_finder *work, struct orbits *orbits, struct effort *effort,
                            double most_work, pool *scratch, pool *memory)
{
    uint32_t count = work->graph->vertex_count;
    if (!neighbours_init(&work->neighbours, work->graph, scratch) ||
        !colouring_init(&work->colouring, work->graph, &work->neighbours, scratch))
        return false;
    work->start.places =
        pool_copy(scratch, work->colouring.places, count, sizeof *work->start.places);
    work->start.vertices =
        pool_copy(scratch, work->colouring.vertices, count, sizeof *work->start.vertices);
    for (int idle = 0; idle < PATIENCE && work->row_count < MOST_ROWS &&
                       orbits->generator_count < MOST_GENERATORS && !scratch->failed &&
                       work->colouring.work < most_work &&
                       effort_continues(effort, work->colouring.work / most_work);) {
        draw_row(work);
        if (!match_row(work)) {
            if (!keep_row(work, scratch))
                return false;
        } else if (join_orbits(work, orbits)) {
            orbits->generators[orbits->generator_count++] =
                pool_copy(memory, work->image, count, sizeof *work->image);
            idle = 0;
        } else {
            idle++;
        }
    }
    return !scratch->failed && !memory->failed;
}

static struct orbit_partition partition_new(uint32_t count, pool *memory)
{
    struct orbit_partition partition = {pool_new(memory, uint32_t, count),
                                        pool_new(memory, uint32_t, count)};
    for (uint32_t i = 0; i < count && !memory->failed; i++)
        partition.lowest[i] = i;
    return partition;
}

static void flatten_forest(struct orbit_partition *partition, uint32_t count)
{
    for (uint32_t i = 0; i < count; i++) {
        partition->lowest[i] = set_find(partition->lowest, i);
        partition->size[partition->lowest[i]]++;
    }
}

struct labelled_graph labelled_graph_new(uint32_t vertex_count, uint32_t arc_count, pool *memory)
{
    return (struct labelled_graph){vertex_count, arc_count,
                                   pool_new(memory, uint64_t, vertex_count),
                                   pool_new(memory, struct labelled_arc, arc_count)};
}

bool orbits_find(struct orbits *orbits, const struct labelled_graph *graph, uint64_t seed,
                 struct effort *effort, double most_work, pool *memory)
{
    *orbits = (struct orbits){
        .vertices = partition_new(graph->vertex_count, memory),
        .arcs = partition_new(graph->arc_count, memory),
    };
    g_auto(pool) scratch = {0};
    struct orbit_finder work = {
        .graph = graph,
        .random = random_stream(seed, 2),
        .image = pool_new(&scratch, uint32_t, graph->vertex_count),
        .arc_image = pool_new(&scratch, uint32_t, graph->arc_count),
    };
    if (scratch.failed || memory->failed ||
        !find_generators(&work, orbits, effort, most_work, &scratch, memory))
        return false;
    flatten_forest(&orbits->vertices, graph->vertex_count);
    flatten_forest(&orbits->arcs, graph->arc_count);
    return true;
}
