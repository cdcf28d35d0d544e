/* Labels beside their points: each in turn takes the nearest free place on rings round its point.
 */
#include "report/plot/layout.h"

#include <math.h>

enum {
    MOST_LABELS = 100, /* more than a page holds */
    RINGS = 7,
    FIRST_RING = 9,
    RING_STEP = 15,
    MARK_RADIUS = 6,
    CELL = 2,
    CELLS = PLOT_WIDTH / CELL,
};

/* What is taken of the area within the axes, which is no higher than the page is wide. */
struct canvas {
    struct plot_box frame;
    bool taken[CELLS][CELLS];
};

static int cell(double offset)
{
    return (int)CLAMP(offset / CELL, 0, CELLS - 1);
}

/* Returns whether all of the box was free. */
static bool visit(struct canvas *canvas, struct plot_box box, bool take)
{
    bool was_free = true;
    double left = canvas->frame.left, bottom = canvas->frame.bottom;
    for (int row = cell(box.bottom - bottom); row <= cell(box.top - bottom); row++) {
        for (int column = cell(box.left - left); column <= cell(box.right - left); column++) {
            was_free &= !canvas->taken[row][column];
            canvas->taken[row][column] |= take;
        }
    }
    return was_free;
}

/* The leader runs from the edge of the point's mark to the nearest place on the label's box. */
static bool visit_leader(struct canvas *canvas, double x, double y, struct plot_box box, bool take)
{
    double dx = CLAMP(x, box.left, box.right) - x, dy = CLAMP(y, box.bottom, box.top) - y;
    double length = hypot(dx, dy);
    bool was_free = true;
    for (int step = 2 * MARK_RADIUS + CELL; step < length; step += CELL) {
        double at_x = x + dx * step / length, at_y = y + dy * step / length;
        was_free &= visit(canvas, (struct plot_box){at_x, at_y, at_x, at_y}, take);
    }
    return was_free;
}

static void take_point(struct canvas *canvas, const plot_layout *layout,
                       const struct plot_point *point)
{
    double x = plot_axis_place(&layout->x, point->x), y = plot_axis_place(&layout->y, point->y);
    visit(canvas,
          (struct plot_box){x - MARK_RADIUS, y - MARK_RADIUS, x + MARK_RADIUS, y + MARK_RADIUS},
          true);
    if (plot_axis_holds(&layout->y, point->upper))
        visit(canvas, (struct plot_box){x - 1, y, x + 1, plot_axis_place(&layout->y, point->upper)},
              true);
}

static bool contains(struct plot_box outer, struct plot_box inner)
{
    return inner.left > outer.left && inner.right < outer.right && inner.bottom > outer.bottom &&
           inner.top < outer.top;
}

static void place_label(struct canvas *canvas, plot_layout *layout, const struct plot_point *point)
{
    static const int directions[][2] = {{1, 0},  {-1, 0},  {1, 1}, {1, -1},
                                        {-1, 1}, {-1, -1}, {0, 1}, {0, -1}};
    double x = plot_axis_place(&layout->x, point->x), y = plot_axis_place(&layout->y, point->y);
    double half_width = plot_text_width(point->label, PLOT_SMALL_FONT) / 2;
    double half_height = PLOT_SMALL_FONT / 2.0 + 1;
    for (int ring = 0; ring < RINGS; ring++) {
        for (size_t d = 0; d < G_N_ELEMENTS(directions); d++) {
            double reach = FIRST_RING + ring * RING_STEP;
            double middle_x = x + directions[d][0] * (reach + half_width);
            double middle_y = y + directions[d][1] * (reach + half_height);
            struct plot_box box = {middle_x - half_width, middle_y - half_height,
                                   middle_x + half_width, middle_y + half_height};
            if (!contains(canvas->frame, box) || !visit(canvas, box, false) ||
                !visit_leader(canvas, x, y, box, false))
                continue;
            visit(canvas, box, true);
            visit_leader(canvas, x, y, box, true);
            struct plot_label label = {point, box, ring > 0 || d >= 2};
            g_array_append_val(layout->labels, label);
            return;
        }
    }
}

guint plot_place_labels(plot_layout *layout)
{
    const plot_data *plot = layout->plot;
    g_autofree struct canvas *canvas = g_new0(struct canvas, 1);
    canvas->frame =
        (struct plot_box){layout->x.start, layout->y.start, layout->x.end, layout->y.end};
    for (guint i = 0; i < plot->points->len; i++) {
        if (plot_shows(layout, plot_point_at(plot, i)))
            take_point(canvas, layout, plot_point_at(plot, i));
    }
    guint wanted = 0;
    for (int flagged = 0; flagged < 2; flagged++) {
        for (guint i = 0; i < plot->points->len; i++) {
            const struct plot_point *point = plot_point_at(plot, i);
            if (point->label && (point->flag != NULL) == flagged && plot_shows(layout, point) &&
                wanted++ < MOST_LABELS)
                place_label(canvas, layout, point);
        }
    }
    return wanted - layout->labels->len;
}
