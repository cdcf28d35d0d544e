/* The colours of each shape and line. Under an overlay, whatever it does not mark is pale. */
#include "drawing/style.h"

#include <math.h>

static const char *value_colour(const picture *drawn, double value)
{
    if (!drawn->options->graded)
        return OVERLAY_COLOUR;
    double grade = ceil(value / drawn->highest_value * GRADES) - 1;
    return grade_colours[(unsigned)CLAMP(grade, 0, GRADES - 1)];
}

static struct paint fill_paint(const picture *drawn, const struct shape *shape)
{
    static const char *const by_level[] = {"#1d7f8c", "#27568f", "#3b3775"};
    if (shape->failed)
        return (struct paint){"#fdeee3", FAILED_COLOUR, FAILED_COLOUR, 1, true};
    for (unsigned mark = WEFT_DRAW_MARKS; mark; mark--) {
        if (shape->marked[mark])
            return (struct paint){mark_colours[mark], INK, INK, 1};
    }
    const struct host_look *look = host_look_of(drawn, shape);
    if (look && !has_overlay(drawn))
        return (struct paint){shape->label ? look->fill : look->ink, look->ink, INK, 1};
    if (has_overlay(drawn) || is_host(drawn, shape->vertex))
        return (struct paint){PALE_COLOUR, "#8b98ab", INK, 1};
    uint32_t level = drawn->levels.height ? drawn->levels.of[shape->vertex] : 2;
    const char *fill = by_level[CLAMP(level, 1, G_N_ELEMENTS(by_level)) - 1];
    return (struct paint){fill, fill, "white", 1};
}

/* The outline tells what a fold hides. */
struct paint shape_paint(const picture *drawn, const struct shape *shape)
{
    struct paint paint = fill_paint(drawn, shape);
    if (shape->inner_value > 0) {
        paint.outline = value_colour(drawn, shape->inner_value);
        paint.width = 3;
    }
    if (shape->damaged && !shape->failed) {
        paint.outline = shape->inner_value > 0 ? paint.outline : FAILED_COLOUR;
        paint.width = 3;
        paint.dashed = true;
    }
    return paint;
}

/* The more lines a tier has, the fainter each is. */
static struct pen plain_pen(const picture *drawn, const struct line *line)
{
    static const char *const colours[] = {[PLAIN_LINE] = LINK_COLOUR,
                                          [WRAP_LINE] = WRAP_COLOUR,
                                          [RING_LINE] = RING_COLOUR,
                                          [OUTER_LINE] = WRAP_COLOUR};
    const struct tier_counts *tier = &drawn->tiers[line->tier];
    struct pen pen = {
        .colour = has_overlay(drawn) ? MUTED_COLOUR : colours[line->role],
        .opacity = CLAMP(8 / sqrt(tier->lines + 1), 0.2, 0.9),
        .width = 1 + line->weight + fmin(log2(line->links) / 8, 1),
        .end_arrow = line->one_way,
    };
    if (drawn->grid.rank || line->role == RING_LINE) {
        pen.opacity = drawn->grid.rank > 2 && tier->lines > 400 ? 0.55 : 0.9;
        pen.width += 0.4;
    } else if (!line_joins_routers(drawn, line)) {
        pen.opacity = 0.7;
    } else if (drawn->tier_names[0] && !drawn->levels.height && !line->tier) {
        pen.opacity = fmax(pen.opacity, drawn->clusters.has_rings ? 0.3 : 0.7);
    } else if (!drawn->tier_names[1]) {
        pen.opacity = CLAMP(2.5 * drawn->shapes.count / drawn->lines.count, pen.opacity, 0.9);
        pen.width += 0.4;
    } else if (has_overlay(drawn)) {
        pen.opacity = fmax(pen.opacity, 0.3);
    }
    if (!tier->usual && tier->most)
        pen.width = 0.6 + 2.4 * line->links / tier->most;
    return pen;
}

struct pen line_pen(const picture *drawn, const struct line *line)
{
    if (line->failed)
        return (struct pen){FAILED_COLOUR, 1, 2, false, line->one_way};
    if (line_is_marked(drawn, line)) {
        double width = CLAMP(24 / sqrt(drawn->marked_lines), 1, 2.6) + line->weight;
        return (struct pen){OVERLAY_COLOUR, drawn->marked_lines > 600 ? 0.55 : 1, width,
                            line->backward > 0, line->forward > 0};
    }
    struct pen pen = plain_pen(drawn, line);
    double value = fmax(line->forward, line->backward);
    if (value > 0) {
        pen.colour = value_colour(drawn, value);
        pen.width *= 1 + value / drawn->highest_value;
        pen.opacity = fmin(1, pen.opacity + 0.3);
    } else if (!has_overlay(drawn) && line->is_example) {
        pen = (struct pen){EXAMPLE_COLOUR, 1, pen.width + 0.6, false, line->one_way};
    } else if (!has_overlay(drawn) && line->labelled && line_joins_routers(drawn, line) &&
               drawn->tiers[line->tier].usual > 1) {
        pen = (struct pen){INK, 0.8, pen.width, false, line->one_way};
    }
    return pen;
}
