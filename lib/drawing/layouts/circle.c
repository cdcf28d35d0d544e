/* Routers round one circle, clockwise from the top, with their hosts outside it. */
#include "drawing/picture.h"

#include <math.h>

enum {
    GAP = 14,
    /* With more lines than this, those of one router are picked out. */
    MAX_PLAIN_LINES = 150,
};

static bool is_on_circle(const picture *drawn, uint32_t shape)
{
    return shape != WEFT_NONE && drawn->shapes.items[shape].anchor == WEFT_NONE;
}

/* The steps round the circle between two places. */
static uint32_t steps_between(uint32_t a, uint32_t b, uint32_t count)
{
    uint32_t apart = MAX(a, b) - MIN(a, b);
    return MIN(apart, count - apart);
}

static uint64_t total_steps(const picture *drawn, const uint32_t *place, uint32_t count)
{
    uint64_t total = 0;
    for (size_t i = 0; i < drawn->lines.count; i++) {
        const struct line *line = &drawn->lines.items[i];
        if (is_on_circle(drawn, line->from) && is_on_circle(drawn, line->to))
            total += steps_between(place[line->from], place[line->to], count);
    }
    return total;
}

/* Depth first, so that a ring or a chain comes out in order. `place` starts as WEFT_NONE. */
static void place_along_links(const picture *drawn, uint32_t shape, uint32_t *place, uint32_t *next)
{
    const weft_network *network = drawn->network;
    if (!is_on_circle(drawn, shape) || place[shape] != WEFT_NONE)
        return;
    place[shape] = (*next)++;
    uint32_t v = drawn->shapes.items[shape].vertex;
    for (uint32_t i = 0; i < incident_count(network, v); i++) {
        uint32_t other = channel_other_end(network, incident_channel(network, v, i), v);
        place_along_links(drawn, drawn->shape_of[other], place, next);
    }
}

/* The order of declaration shows a network's symmetry, so it is kept unless following the links
 * makes the lines much shorter. NULL if memory ran out. */
static const uint32_t *choose_places(picture *drawn, uint32_t *count)
{
    uint32_t *declared = pool_new(&drawn->memory, uint32_t, drawn->shapes.count);
    uint32_t *walked = pool_new(&drawn->memory, uint32_t, drawn->shapes.count);
    if (drawn->memory.failed)
        return NULL;
    for (uint32_t s = 0; s < drawn->shapes.count; s++) {
        declared[s] = is_on_circle(drawn, s) ? (*count)++ : WEFT_NONE;
        walked[s] = WEFT_NONE;
    }
    for (uint32_t s = 0, next = 0; s < drawn->shapes.count; s++)
        place_along_links(drawn, s, walked, &next);
    return 3 * total_steps(drawn, walked, *count) < 2 * total_steps(drawn, declared, *count)
               ? walked
               : declared;
}

/* A short chord would graze the shapes that it passes, so it bows toward the centre. */
static void shape_chord(const picture *drawn, struct line *line, uint32_t steps, uint32_t count)
{
    struct point from = drawn->shapes.items[line->from].centre;
    struct point to = drawn->shapes.items[line->to].centre;
    double inward = from.x * to.y - from.y * to.x > 0 ? 1 : -1;
    if (steps > 1)
        line->bow =
            inward * hypot(to.x - from.x, to.y - from.y) * (0.5 - (double)steps / count) / 2;
}

static void place_on_circle(picture *drawn)
{
    uint32_t count = 0;
    const uint32_t *place = choose_places(drawn, &count);
    if (!place)
        return;
    struct point host = picture_host_cell(drawn);
    double size = 0;
    for (uint32_t s = 0; s < drawn->shapes.count; s++) {
        const struct shape *shape = &drawn->shapes.items[s];
        if (is_on_circle(drawn, s))
            size = fmax(size, shape->round ? shape->width : hypot(shape->width, shape->height));
    }
    double spread = 0.6 * G_PI, reach = picture_host_reach(drawn, size, spread);
    double pitch = fmax(1.3 * size + GAP, host.x ? 1.6 * reach + host.x : 0);
    double radius = count > 1 ? fmax(pitch / (2 * sin(G_PI / count)), 1.2 * pitch) : 0;
    for (uint32_t s = 0; s < drawn->shapes.count; s++) {
        struct shape *shape = &drawn->shapes.items[s];
        shape->placed = is_on_circle(drawn, s);
        if (!shape->placed)
            continue;
        shape->outward = G_PI / 2 - 2 * G_PI * place[s] / count;
        shape->centre = (struct point){radius * cos(shape->outward), radius * sin(shape->outward)};
    }
    for (size_t i = 0; i < drawn->lines.count; i++) {
        struct line *line = &drawn->lines.items[i];
        if (!is_on_circle(drawn, line->from) || !is_on_circle(drawn, line->to))
            continue;
        shape_chord(drawn, line, steps_between(place[line->from], place[line->to], count), count);
        if (i && line->bow && line[-1].from == line->to && line[-1].to == line->from)
            line->bow += copysign(GAP, line->bow); /* clear of the opposite channel */
        line->is_example = drawn->lines.count > MAX_PLAIN_LINES + count &&
                           (!place[line->from] || !place[line->to]);
    }
    picture_place_hosts(drawn, reach, spread);
}

const struct layout circle_layout = {
    .name = "circle",
    .place = place_on_circle,
};
