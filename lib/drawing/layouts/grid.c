/* The first dimension runs right, the second up and the third along a slant. Further ones repeat
 * the whole block, rightward and upward in turn. A lone ring is a circle, and a long line winds to
 * and fro. */
#include "drawing/picture.h"

#include <math.h>

enum {
    FOLDED_CELLS = 256,
    MAX_SOLID_CELLS = 1024, /* unfolded, with more than two dimensions */
    HOST_ROOM = 34,
    SNAKE_WIDTH = 32,
};

static bool is_grid(picture *drawn)
{
    const weft_network *network = drawn->network;
    drawn->memory.failed |= grid_recognise(network, &drawn->memory, &drawn->grid, NULL) != WEFT_OK;
    uint32_t cells = 1;
    for (uint32_t d = 0; d < drawn->grid.rank; d++)
        cells *= drawn->grid.sides[d].length;
    bool suits = cells > 1;
    for (uint32_t v = 0; v < network->vertex_count; v++)
        suits &= !is_host(drawn, v) || drawn->anchor[v] != WEFT_NONE;
    if (!suits)
        drawn->grid.rank = 0;
    return suits;
}

static uint32_t cell_coordinate(const picture *drawn, uint32_t router, uint32_t dimension)
{
    return grid_coordinate(&drawn->grid, drawn->network, router, dimension) /
           drawn->block[dimension];
}

static uint32_t cells_along(const picture *drawn, uint32_t dimension)
{
    return (drawn->grid.sides[dimension].length - 1) / drawn->block[dimension] + 1;
}

static uint32_t count_cells(const picture *drawn)
{
    uint32_t cells = 1;
    for (uint32_t d = 0; d < drawn->grid.rank; d++)
        cells *= cells_along(drawn, d);
    return cells;
}

/* Doubles a block along the longest side until few are left. */
static void fold_into_blocks(picture *drawn)
{
    uint32_t rank = drawn->grid.rank, first[FOLDED_CELLS] = {0}; /* plus one */
    drawn->block = pool_new(&drawn->memory, uint32_t, rank);
    if (!drawn->block)
        return;
    for (uint32_t d = 0; d < rank; d++)
        drawn->block[d] = 1;
    drawn->reduced = true;
    if (count_cells(drawn) <=
        (rank > 2 && !drawn->options->unfolded ? MAX_SOLID_CELLS : MAX_SHAPES))
        return;
    while (count_cells(drawn) > (rank > 2 ? FOLDED_CELLS / 4 : FOLDED_CELLS)) {
        uint32_t longest = 0;
        for (uint32_t d = 0; d < rank; d++)
            longest = cells_along(drawn, d) >= cells_along(drawn, longest) ? d : longest;
        drawn->block[longest] *= 2;
    }
    for (uint32_t v = 0; v < drawn->network->vertex_count; v++) {
        if (is_host(drawn, v))
            continue;
        uint32_t cell = 0;
        for (uint32_t d = 0; d < rank; d++)
            cell = cell * cells_along(drawn, d) + cell_coordinate(drawn, v, d);
        first[cell] = first[cell] ? first[cell] : v + 1;
        drawn->stand_in[v] = first[cell] - 1;
    }
    g_autoptr(GString) box = g_string_new(NULL);
    for (uint32_t d = 0; d < rank; d++)
        g_string_append_printf(box, "%s%u", d ? " × " : "",
                               MIN(drawn->block[d], drawn->grid.sides[d].length));
    picture_note(drawn, "Routers are folded into blocks of up to %s.", box->str);
}

/* A dimension of which more than one layer is shown. */
struct grid_axis {
    uint32_t dimension, length;
    struct point step;
};

/* A side of at least 2 on every axis keeps them far below this. */
enum {
    MAX_AXES = 32
};

static size_t find_axes(const picture *drawn, struct grid_axis *axes)
{
    size_t count = 0;
    for (uint32_t d = 0; d < drawn->grid.rank; d++) {
        uint32_t last = 0;
        for (size_t s = 0; s < drawn->shapes.count; s++) {
            uint32_t vertex = drawn->shapes.items[s].vertex;
            if (!is_host(drawn, vertex))
                last = MAX(last, cell_coordinate(drawn, vertex, d));
        }
        if (last)
            axes[count++] = (struct grid_axis){d, last + 1};
    }
    return count;
}

/* Each slanted row fits between two neighbours of the plane, so no line meets a third shape. */
static void choose_steps(struct grid_axis *axes, size_t count, struct point cell)
{
    struct point pitch = {cell.x * 1.4 + 26, cell.y * 1.4 + 26};
    if (count > 2) {
        axes[2].step = (struct point){cell.x * 1.1 + 18, cell.y * 0.8 + 14};
        pitch = (struct point){axes[2].step.x * (axes[2].length + 0.7),
                               axes[2].step.y * (axes[2].length + 1.4)};
    }
    axes[0].step = (struct point){pitch.x, 0};
    axes[1].step = (struct point){0, pitch.y};
    struct point block = {pitch.x * (axes[0].length + 0.3), pitch.y * (axes[1].length + 0.3)};
    for (size_t i = 3; i < count; i++) {
        axes[i].step = i % 2 ? (struct point){block.x, 0} : (struct point){0, block.y};
        *(i % 2 ? &block.x : &block.y) *= axes[i].length + 0.15;
    }
}

static struct point on_circle(uint32_t place, uint32_t length, struct point cell)
{
    double radius = (fmax(cell.x, cell.y) * 1.4 + 26) / (2 * sin(G_PI / length));
    double angle = 2 * G_PI * place / length;
    return (struct point){radius * sin(angle), radius * cos(angle)};
}

static struct point on_snake(uint32_t place, const struct grid_axis *axes)
{
    uint32_t width = MAX(SNAKE_WIDTH, (uint32_t)sqrt(2.0 * axes[0].length));
    uint32_t row = place / width, column = row % 2 ? width - 1 - place % width : place % width;
    return (struct point){column * axes[0].step.x, row * axes[1].step.y};
}

static void mark_wraps(picture *drawn)
{
    for (size_t i = 0; i < drawn->lines.count; i++) {
        struct line *line = &drawn->lines.items[i];
        for (uint32_t d = 0; line_joins_routers(drawn, line) && d < drawn->grid.rank; d++) {
            uint32_t from = cell_coordinate(drawn, drawn->shapes.items[line->from].vertex, d);
            uint32_t to = cell_coordinate(drawn, drawn->shapes.items[line->to].vertex, d);
            if (MAX(from, to) - MIN(from, to) > 1)
                line->role = WRAP_LINE;
        }
    }
}

static void place_on_grid(picture *drawn)
{
    struct grid_axis axes[MAX_AXES] = {0};
    size_t count = find_axes(drawn, axes);
    struct point cell = picture_cell(drawn);
    double radius = hypot(cell.x, cell.y) / 2 + HOST_ROOM / 2.0 + 12;
    struct point host = picture_host_cell(drawn);
    double room = HOST_ROOM / 2.0;
    if (host.x > HOST_ROOM / 2.0) { /* they have labels */
        radius = picture_host_reach(drawn, hypot(cell.x, cell.y), G_PI / 2);
        room = host.x / 3;
    }
    if (host.x)
        cell = (struct point){radius + room, radius + room};
    choose_steps(axes, count, cell);
    bool ring = count == 1 && drawn->grid.sides[axes[0].dimension].wraps;
    for (size_t s = 0; s < drawn->shapes.count; s++) {
        struct shape *shape = &drawn->shapes.items[s];
        shape->placed = !is_host(drawn, shape->vertex);
        shape->outward = -G_PI / 4;
        for (size_t i = 0; shape->placed && i < count; i++) {
            uint32_t at = cell_coordinate(drawn, shape->vertex, axes[i].dimension);
            shape->centre.x += at * axes[i].step.x;
            shape->centre.y += at * axes[i].step.y;
            if (count == 1)
                shape->centre = ring ? on_circle(at, axes[0].length, cell) : on_snake(at, axes);
        }
    }
    mark_wraps(drawn);
    picture_place_hosts(drawn, radius, G_PI / 2);
}

const struct layout grid_layout = {
    .name = "grid",
    .suits = is_grid,
    .reduce = fold_into_blocks,
    .place = place_on_grid,
};
