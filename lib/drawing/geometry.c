/* What the layouts share: sizes, hosts round routers, and the course of each line. */
#include "drawing/picture.h"

#include <math.h>

enum {
    CLEARANCE = 7
};

static struct point minus(struct point a, struct point b)
{
    return (struct point){a.x - b.x, a.y - b.y};
}

static struct point moved(struct point from, struct point direction, double distance)
{
    return (struct point){from.x + direction.x * distance, from.y + direction.y * distance};
}

static double length_of(struct point vector)
{
    return sqrt(vector.x * vector.x + vector.y * vector.y);
}

static struct point unit(struct point vector)
{
    double length = length_of(vector);
    return length > 0 ? (struct point){vector.x / length, vector.y / length} : (struct point){1, 0};
}

static struct point left_of(struct point direction)
{
    return (struct point){-direction.y, direction.x};
}

struct point picture_cell(const picture *drawn)
{
    struct point cell = {1, 1};
    for (size_t s = 0; s < drawn->shapes.count; s++) {
        const struct shape *shape = &drawn->shapes.items[s];
        if (!is_host(drawn, shape->vertex))
            cell = (struct point){fmax(cell.x, shape->width), fmax(cell.y, shape->height)};
    }
    return cell;
}

struct point picture_host_cell(const picture *drawn)
{
    struct point cell = {0, 0};
    for (size_t s = 0; s < drawn->shapes.count; s++) {
        const struct shape *shape = &drawn->shapes.items[s];
        if (shape->anchor != WEFT_NONE)
            cell = (struct point){fmax(cell.x, shape->width), fmax(cell.y, shape->height)};
    }
    return cell;
}

double picture_host_reach(picture *drawn, double diameter, double spread)
{
    uint32_t *hosts_at = pool_new(&drawn->memory, uint32_t, drawn->shapes.count), most = 0;
    for (size_t s = 0; hosts_at && s < drawn->shapes.count; s++) {
        uint32_t router = drawn->shapes.items[s].anchor;
        if (router != WEFT_NONE && ++hosts_at[router] > most)
            most++;
    }
    double size = length_of(picture_host_cell(drawn));
    return fmax((diameter + size) / 2 + CLEARANCE,
                most > 1 ? size / (2 * sin(spread / most / 2)) : 0);
}

void box_include(struct box *box, struct point centre, struct point size)
{
    *box = (struct box){
        fmin(box->left, centre.x - size.x / 2), fmin(box->bottom, centre.y - size.y / 2),
        fmax(box->right, centre.x + size.x / 2), fmax(box->top, centre.y + size.y / 2)};
}

struct box picture_bounds(const picture *drawn)
{
    struct box box = drawn->shapes.count ? EMPTY_BOX : (struct box){0};
    for (size_t s = 0; s < drawn->shapes.count; s++) {
        const struct shape *shape = &drawn->shapes.items[s];
        box_include(&box, shape->centre, (struct point){shape->width, shape->height});
    }
    for (size_t i = 0; i < drawn->annotations.count; i++)
        box_include(&box, drawn->annotations.items[i].centre, drawn->annotations.items[i].size);
    for (size_t i = 0; i < drawn->lines.count; i++) {
        struct curve curve = line_curve(drawn, &drawn->lines.items[i], 0, 0);
        for (size_t p = 0; p < curve.count; p++)
            box_include(&box, curve.points[p], (struct point){0, 0});
    }
    return box;
}

void picture_annotate(picture *drawn, struct annotation annotation)
{
    annotation.text = pool_string(&drawn->memory, annotation.text);
    drawn->memory.failed |= !vector_push(&drawn->annotations, annotation);
}

/* From a shape's centre to its outline. */
static double reach(const struct shape *shape, struct point direction)
{
    if (shape->round)
        return shape->width / 2;
    return 0.5 / fmax(fabs(direction.x) / shape->width, fabs(direction.y) / shape->height);
}

/* Half of a shape's extent along a direction. */
static double shadow(const struct shape *shape, struct point direction)
{
    if (shape->round)
        return shape->width / 2;
    return (fabs(direction.x) * shape->width + fabs(direction.y) * shape->height) / 2;
}

void picture_place_hosts(picture *drawn, double radius, double spread)
{
    struct shape *shapes = drawn->shapes.items;
    for (size_t s = 0; s < drawn->shapes.count; s++) {
        if (!shapes[s].placed && shapes[s].anchor != WEFT_NONE)
            shapes[shapes[s].anchor].fan_size++;
    }
    for (size_t s = 0; s < drawn->shapes.count; s++) {
        uint32_t router = shapes[s].anchor;
        if (shapes[s].placed || router == WEFT_NONE || !shapes[router].placed)
            continue;
        double share = (shapes[router].fanned++ + 0.5) / shapes[router].fan_size;
        double angle = shapes[router].outward + spread * (share - 0.5);
        shapes[s].centre =
            moved(shapes[router].centre, (struct point){cos(angle), sin(angle)}, radius);
        shapes[s].placed = true;
    }
}

/* Whether the centre of a third shape lies on the line. */
static bool is_obstructed(const picture *drawn, const struct line *line)
{
    struct point start = drawn->shapes.items[line->from].centre;
    struct point span = minus(drawn->shapes.items[line->to].centre, start), along = unit(span);
    double length = length_of(span);
    if (drawn->levels.height ? span.y != 0
                             : drawn->layout != &grid_layout && drawn->layout != &hints_layout)
        return false;
    for (size_t s = 0; s < drawn->shapes.count; s++) {
        struct point offset = minus(drawn->shapes.items[s].centre, start);
        double ahead = offset.x * along.x + offset.y * along.y;
        double aside = offset.y * along.x - offset.x * along.y;
        if (fabs(aside) < 2 && ahead > 1 && ahead < length - 1)
            return true;
    }
    return false;
}

static bool same_ends(const struct line *a, const struct line *b)
{
    return MIN(a->from, a->to) == MIN(b->from, b->to) && MAX(a->from, a->to) == MAX(b->from, b->to);
}

void picture_bend_lines(picture *drawn)
{
    unsigned earlier = 0; /* lines between the same shapes */
    for (size_t i = 0; i < drawn->lines.count; i++) {
        struct line *line = &drawn->lines.items[i];
        const struct shape *from = &drawn->shapes.items[line->from];
        const struct shape *to = &drawn->shapes.items[line->to];
        struct point span = minus(to->centre, from->centre);
        earlier = i && same_ends(line - 1, line) ? earlier + 1 : 0;
        double bow = earlier * (CLEARANCE + 2);
        if (is_obstructed(drawn, line))
            bow += shadow(from, left_of(unit(span))) + CLEARANCE +
                   (line->role == WRAP_LINE ? 0 : length_of(span) / 16);
        else if (line->role == WRAP_LINE)
            line->role = PLAIN_LINE;
        /* Opposite channels that the layout has bowed are apart already. */
        bool opposes = earlier && line->bow && line[-1].from != line->from;
        if (!opposes)
            line->bow += line->from > line->to && !line->bow ? -bow : bow;
    }
}

/* Where a line that heads for `target` leaves a shape. In a tree, the middle of a side. */
static struct point exit_point(const picture *drawn, const struct shape *shape, struct point target,
                               bool has_arrow)
{
    struct point direction = unit(minus(target, shape->centre));
    if (drawn->levels.height && !shape->round && !has_arrow && direction.y != 0)
        direction = (struct point){0, direction.y > 0 ? 1 : -1};
    return moved(shape->centre, direction, reach(shape, direction));
}

/* Out of the far side of the first shape, round a half turn, along the row and back in. */
static struct curve wrap_curve(const struct shape *from, const struct shape *to, double bow)
{
    struct point along = unit(minus(to->centre, from->centre)), left = left_of(along);
    struct point start = moved(from->centre, along, -reach(from, along));
    struct point end = moved(to->centre, along, reach(to, along));
    struct point near = moved(start, left, bow), far = moved(end, left, bow);
    double turn = fabs(bow) * 0.75 + CLEARANCE;
    return (struct curve){{start, moved(start, along, -turn), moved(near, along, -turn), near, near,
                           far, far, moved(far, along, turn), moved(end, along, turn), end},
                          10,
                          .label = moved(near, along, turn)};
}

static struct curve loop_curve(const struct shape *shape, double bow)
{
    struct point up = {0, 1}, right = {1, 0};
    struct point start = moved(shape->centre, up, shape->height / 2);
    struct point end = moved(shape->centre, right, shape->width / 2);
    double size = 30 + bow;
    return (struct curve){{start, moved(start, up, size), moved(end, right, size), end},
                          4,
                          .label = moved(moved(start, up, 0.6 * size), right, size)};
}

static struct curve arc_curve(const picture *drawn, const struct line *line, bool start_arrow,
                              bool end_arrow)
{
    const struct shape *from = &drawn->shapes.items[line->from];
    const struct shape *to = &drawn->shapes.items[line->to];
    struct point span = minus(to->centre, from->centre), left = left_of(unit(span));
    double lift = line->bow * 4 / 3;
    struct point start =
        exit_point(drawn, from, moved(moved(from->centre, span, 0.25), left, lift), start_arrow);
    struct point end =
        exit_point(drawn, to, moved(moved(to->centre, span, -0.25), left, lift), end_arrow);
    span = minus(end, start);
    struct point first = moved(moved(start, span, 0.25), left, lift);
    struct point second = moved(moved(end, span, -0.25), left, lift);
    struct point label = moved(moved(start, span, 0.35), left, line->bow + CLEARANCE);
    if (drawn->levels.height && span.y != 0) { /* near the lower end, where lines are fewer */
        label = moved(start, span, span.y > 0 ? 0.14 : 0.86);
        label.x += span.x == 0 ? 2 * CLEARANCE + 2 : 0;
    }
    return (struct curve){{start, first, second, end}, 4, .label = label};
}

struct curve line_curve(const picture *drawn, const struct line *line, double start_arrow,
                        double end_arrow)
{
    const struct shape *from = &drawn->shapes.items[line->from];
    struct curve curve;
    if (line->from == line->to)
        curve = loop_curve(from, line->bow);
    else if (line->role == WRAP_LINE)
        curve = wrap_curve(from, &drawn->shapes.items[line->to], line->bow);
    else
        curve = arc_curve(drawn, line, start_arrow > 0, end_arrow > 0);
    struct point *first = &curve.points[0], *last = &curve.points[curve.count - 1];
    curve.start_tip = *first;
    curve.end_tip = *last;
    *first = moved(*first, unit(minus(first[1], *first)), start_arrow);
    *last = moved(*last, unit(minus(last[-1], *last)), end_arrow);
    return curve;
}
