/* Springs place the routers, and then shapes that overlap push each other apart. */
#include "drawing/picture.h"

#include <math.h>

enum {
    HOST_DISTANCE = 16,
    GAP = 12,
    MAX_ROUNDS = 200,
    MAX_COMPARISONS = 100000000,
    /* With more lines than this, those of one router are picked out. */
    MAX_PLAIN_LINES = 150,
    /* A line may swing aside by up to this many steps, to keep this far from other shapes. */
    BOW_STEPS = 8,
    MARGIN = 3,
    SAMPLES = 64, /* along a line */
};

/* Shapes at one point part in a direction that their numbers give. */
static bool push_apart(struct shape *a, struct shape *b, double gap, double angle)
{
    double x = b->centre.x - a->centre.x, y = b->centre.y - a->centre.y;
    double width = (a->width + b->width) / 2 + gap, height = (a->height + b->height) / 2 + gap;
    if (fabs(x) >= width || fabs(y) >= height)
        return false;
    if (x == 0 && y == 0) {
        x = cos(angle);
        y = sin(angle);
    }
    double growth = 1.02 / fmax(fabs(x) / width, fabs(y) / height) - 1;
    growth /= !a->placed + !b->placed;
    if (!a->placed)
        a->centre = (struct point){a->centre.x - x * growth, a->centre.y - y * growth};
    if (!b->placed)
        b->centre = (struct point){b->centre.x + x * growth, b->centre.y + y * growth};
    return true;
}

void picture_separate(picture *drawn, double gap)
{
    struct shape *shapes = drawn->shapes.items;
    size_t count = drawn->shapes.count;
    size_t rounds = MIN(MAX_ROUNDS, 2 * (size_t)MAX_COMPARISONS / (count * count + 1));
    for (bool moved = true; moved && rounds--;) {
        moved = false;
        for (size_t a = 0; a < count; a++) {
            if (shapes[a].placed || shapes[a].anchor != WEFT_NONE)
                continue;
            for (size_t b = 0; b < count; b++) {
                if (shapes[b].placed || (b < a && shapes[b].anchor == WEFT_NONE))
                    moved |= push_apart(&shapes[a], &shapes[b], gap, (double)(a + 2 * b));
            }
        }
    }
    for (size_t s = 0; s < count; s++)
        shapes[s].placed |= shapes[s].anchor == WEFT_NONE;
}

/* Scales about the mean, so that lines can be seen and the shapes have room. */
static void spread_out(picture *drawn, double length, double pitch)
{
    struct shape *shapes = drawn->shapes.items;
    struct point mean = {0, 0};
    double count = 0, squares = 0;
    for (size_t s = 0; s < drawn->shapes.count; s++) {
        if (shapes[s].anchor != WEFT_NONE)
            continue;
        struct point at = shapes[s].centre;
        mean = (struct point){mean.x + at.x, mean.y + at.y};
        squares += at.x * at.x + at.y * at.y;
        count++;
    }
    mean = (struct point){mean.x / count, mean.y / count};
    double spread = sqrt(fmax(squares / count - mean.x * mean.x - mean.y * mean.y, 1e-6));
    double scale = fmax(length > 0 ? 1.5 * pitch / length : 0, 0.62 * pitch * sqrt(count) / spread);
    for (size_t s = 0; s < drawn->shapes.count; s++) {
        struct point at = {shapes[s].centre.x - mean.x, shapes[s].centre.y - mean.y};
        shapes[s].centre = (struct point){at.x * scale, at.y * scale};
        shapes[s].outward = atan2(at.y, at.x);
    }
}

static struct point point_on(const struct curve *curve, double t)
{
    const struct point *p = curve->points;
    double u = 1 - t, a = u * u * u, b = 3 * u * u * t, c = 3 * u * t * t, d = t * t * t;
    return (struct point){a * p[0].x + b * p[1].x + c * p[2].x + d * p[3].x,
                          a * p[0].y + b * p[1].y + c * p[2].y + d * p[3].y};
}

/* How often the samples of the line lie behind a shape at which it does not end. */
static unsigned count_hidden(const picture *drawn, const struct line *line)
{
    struct curve curve = line_curve(drawn, line, 0, 0);
    unsigned hidden = 0;
    for (int sample = 1; sample < SAMPLES; sample++) {
        struct point at = point_on(&curve, (double)sample / SAMPLES);
        for (size_t s = 0; s < drawn->shapes.count; s++) {
            const struct shape *shape = &drawn->shapes.items[s];
            double x = fabs(at.x - shape->centre.x) / (shape->width / 2 + MARGIN);
            double y = fabs(at.y - shape->centre.y) / (shape->height / 2 + MARGIN);
            hidden +=
                s != line->from && s != line->to && (shape->round ? x * x + y * y : MAX(x, y)) < 1;
        }
    }
    return hidden;
}

/* A line behind a shape would seem to end there. */
void picture_steer_line(const picture *drawn, struct line *line)
{
    struct point from = drawn->shapes.items[line->from].centre;
    struct point to = drawn->shapes.items[line->to].centre;
    double step = hypot(to.x - from.x, to.y - from.y) / (4 * BOW_STEPS);
    struct line tried = *line;
    double first = line->bow;
    unsigned least = UINT_MAX;
    for (int attempt = 0; attempt <= 2 * BOW_STEPS && least; attempt++) {
        int steps = attempt % 2 ? (attempt + 1) / 2 : -attempt / 2;
        tried.bow = first + steps * step;
        unsigned hidden = count_hidden(drawn, &tried);
        line->bow = hidden < least ? tried.bow : line->bow;
        least = MIN(least, hidden);
    }
    bool opposes =
        line > drawn->lines.items && line[-1].from == line->to && line[-1].to == line->from;
    if (opposes && line->bow && fabs(line->bow + line[-1].bow) < GAP / 2.0)
        line->bow += copysign(GAP, line->bow);
}

static void place_by_force(picture *drawn)
{
    double length = place_on_springs(drawn), host_size = 0;
    uint32_t example = WEFT_NONE;
    for (uint32_t s = 0; s < drawn->shapes.count; s++) {
        if (drawn->shapes.items[s].anchor != WEFT_NONE)
            host_size = fmax(host_size, drawn->shapes.items[s].width);
        else
            example = MIN(example, s);
    }
    struct point cell = picture_cell(drawn);
    double size = fmax(cell.x, cell.y), reach = host_size ? 1.5 * host_size + HOST_DISTANCE : 0;
    spread_out(drawn, length, (cell.x + cell.y) / 2 + reach + GAP);
    picture_separate(drawn, GAP + reach);
    bool dense = drawn->lines.count > MAX_PLAIN_LINES + drawn->shapes.count / 2;
    for (size_t i = 0; dense && i < drawn->lines.count; i++) {
        struct line *line = &drawn->lines.items[i];
        line->is_example = line->from == example || line->to == example;
    }
    picture_place_hosts(drawn, size / 2 + reach - host_size / 2, G_PI);
    bool few = drawn->lines.count <= MAX_PLAIN_LINES && drawn->shapes.count <= MAX_PLAIN_LINES;
    for (size_t i = 0; few && i < drawn->lines.count; i++)
        picture_steer_line(drawn, &drawn->lines.items[i]);
}

const struct layout force_layout = {
    .name = "force",
    .place = place_by_force,
};
