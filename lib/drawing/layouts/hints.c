/* Vertices stand where the description puts them, at a scale that keeps neighbours apart. */
#include "drawing/picture.h"

#include <math.h>

enum {
    MAX_EXTENT = 20000,
    SWEEPS = 20,
};

static bool has_hint(const weft_network *network, uint32_t vertex)
{
    return isfinite(network->positions[vertex].x) && isfinite(network->positions[vertex].y);
}

static bool has_hints(picture *drawn)
{
    for (uint32_t v = 0; drawn->network->positions && v < drawn->network->vertex_count; v++) {
        if (has_hint(drawn->network, v))
            return true;
    }
    return false;
}

/* What would have to be cropped is folded, if it has few enough clusters. Each then stands where
 * its first router would. */
static void fold_if_crowded(picture *drawn)
{
    if (!picture_is_crowded(drawn, MAX_SHAPES, MAX_LINES) || !clusters_layout.suits(drawn))
        return;
    for (size_t i = 1; i < drawn->clusters.count && !drawn->reduced; i++) {
        uint32_t groups = drawn->clusters.partitions[i].groups;
        if (groups > 1 && groups <= FOLDED_GROUPS)
            clusters_layout.reduce(drawn);
    }
}

/* A router without a hint starts among its neighbours. */
static void place_the_rest(picture *drawn, double gap)
{
    struct shape *shapes = drawn->shapes.items;
    struct box *around = pool_new(&drawn->memory, struct box, drawn->shapes.count);
    if (drawn->memory.failed)
        return;
    for (int sweep = 0; sweep < SWEEPS; sweep++) {
        for (size_t s = 0; s < drawn->shapes.count; s++)
            around[s] = EMPTY_BOX;
        for (size_t i = 0; i < drawn->lines.count; i++) {
            uint32_t from = drawn->lines.items[i].from, to = drawn->lines.items[i].to;
            if (shapes[to].placed || shapes[to].anchor == WEFT_NONE)
                box_include(&around[from], shapes[to].centre, (struct point){0, 0});
            if (shapes[from].placed || shapes[from].anchor == WEFT_NONE)
                box_include(&around[to], shapes[from].centre, (struct point){0, 0});
        }
        for (size_t s = 0; s < drawn->shapes.count; s++) {
            if (!shapes[s].placed && isfinite(around[s].left))
                shapes[s].centre = (struct point){(around[s].left + around[s].right) / 2,
                                                  (around[s].bottom + around[s].top) / 2 + gap / 4};
        }
    }
    picture_separate(drawn, gap);
}

/* The least and the greatest distance between two placed shapes that are not at one point. */
static void measure_gaps(const picture *drawn, double *least, double *greatest)
{
    const struct shape *shapes = drawn->shapes.items;
    *least = INFINITY;
    *greatest = 0;
    for (size_t a = 0; a < drawn->shapes.count; a++) {
        for (size_t b = 0; shapes[a].placed && b < a; b++) {
            double gap = fmax(fabs(shapes[a].centre.x - shapes[b].centre.x),
                              fabs(shapes[a].centre.y - shapes[b].centre.y));
            if (!shapes[b].placed || gap == 0)
                continue;
            *least = fmin(*least, gap);
            *greatest = fmax(*greatest, gap);
        }
    }
}

static void place_by_hints(picture *drawn)
{
    struct shape *shapes = drawn->shapes.items;
    struct point corner = {INFINITY, INFINITY}, cell = picture_cell(drawn);
    double size = fmax(cell.x, cell.y), host_size = 0;
    for (size_t s = 0; s < drawn->shapes.count; s++) {
        struct position hint = drawn->network->positions[shapes[s].vertex];
        shapes[s].placed = has_hint(drawn->network, shapes[s].vertex);
        if (!shapes[s].placed) {
            host_size = fmax(host_size, shapes[s].anchor == WEFT_NONE ? 0 : shapes[s].width);
            continue;
        }
        size = fmax(size, shapes[s].width);
        shapes[s].centre = (struct point){hint.x, hint.y};
        corner = (struct point){fmin(corner.x, hint.x), fmin(corner.y, hint.y)};
    }
    double least, greatest, radius = size / 2 + 1.5 * host_size + 14;
    measure_gaps(drawn, &least, &greatest);
    double pitch = host_size ? 2 * (radius + host_size) : 2 * size;
    double extent = fmin(MAX_EXTENT, 4 * pitch * drawn->shapes.count);
    double scale = greatest ? fmin(pitch / least, extent / greatest) : 1;
    for (size_t s = 0; s < drawn->shapes.count; s++) {
        shapes[s].outward = -G_PI / 2;
        if (shapes[s].placed)
            shapes[s].centre = (struct point){(shapes[s].centre.x - corner.x) * scale,
                                              (shapes[s].centre.y - corner.y) * scale};
    }
    place_the_rest(drawn, pitch - size);
    picture_place_hosts(drawn, radius, G_PI);
}

const struct layout hints_layout = {
    .name = "hints",
    .suits = has_hints,
    .reduce = fold_if_crowded,
    .place = place_by_hints,
};
