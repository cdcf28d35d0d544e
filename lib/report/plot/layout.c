/* Stacks a plot's parts, from the bottom: notes, key, x axis, the data, strips, title. The page
 * grows to hold them, so that the area for data is always the same. */
#include "report/plot/layout.h"

#include <math.h>
#include <string.h>

enum {
    DATA_HEIGHT = 340,
    EDGE = 10,
    RIGHT_MARGIN = 24,
    AXIS_LABEL_ROOM = 44,
    LANE_HEIGHT = 11,
    MOST_REASONS = 6,
};

/* Helvetica's widths by class, a tenth over, in ems. */
double plot_text_width(const char *text, double font)
{
    double ems = 0;
    for (; text && *text; text = g_utf8_next_char(text)) {
        if (strchr(" ,.:;!'|()[]ijlftr/", *text))
            ems += 0.36;
        else if (g_ascii_isupper(*text) || strchr("mw%=+<>@&#", *text))
            ems += 0.88;
        else
            ems += g_unichar_iswide(g_utf8_get_char(text)) ? 1.05 : 0.63;
    }
    return ems * font;
}

/* Breaks at spaces where it can. */
static void wrap(GPtrArray *lines, const char *text, double font, double width)
{
    while (text && *text) {
        const char *end = text, *space = NULL;
        for (double used = 0; *end && used < width; end = g_utf8_next_char(end)) {
            char character[8] = {0};
            used += plot_text_width(g_utf8_strncpy(character, end, 1), font);
            space = *end == ' ' ? end : space;
        }
        bool at_space = *end && space;
        g_ptr_array_add(lines, g_strndup(text, (at_space ? space : end) - text));
        text = at_space ? space + 1 : end;
    }
}

static void add_note(plot_layout *layout, const char *text)
{
    wrap(layout->notes, text, PLOT_SMALL_FONT, PLOT_WIDTH - RIGHT_MARGIN - layout->x.start);
}

static void note_count(plot_layout *layout, const char *what, guint count)
{
    g_autofree char *text = g_strdup_printf("%s: %u.", what, count);
    if (count)
        add_note(layout, text);
}

/* The reasons of the points that have a value, or of those that have none, as first met. */
static GPtrArray *find_reasons(const plot_layout *layout, bool with_value)
{
    GPtrArray *reasons = g_ptr_array_new();
    for (guint i = 0; i < layout->plot->points->len && reasons->len < MOST_REASONS; i++) {
        const struct plot_point *point = plot_point_at(layout->plot, i);
        bool fits = with_value ? plot_shows(layout, point)
                               : isnan(point->y) && plot_axis_holds(&layout->x, point->x);
        if (point->flag && fits && !g_ptr_array_find(reasons, point->flag, NULL))
            g_ptr_array_add(reasons, (char *)point->flag);
    }
    return reasons;
}

static void explain_hollow_points(plot_layout *layout)
{
    g_autoptr(GPtrArray) reasons = find_reasons(layout, true);
    if (!reasons->len)
        return;
    g_ptr_array_add(reasons, NULL);
    g_autofree char *joined = g_strjoinv(" or ", (char **)reasons->pdata);
    layout->hollow = g_string_chunk_insert(layout->texts, joined);
}

/* A NAN without a flag is only a break in a line. */
static guint count_unshown(const plot_layout *layout, GPtrArray *strip_reasons)
{
    guint count = 0;
    for (guint i = 0; i < layout->plot->points->len; i++) {
        const struct plot_point *point = plot_point_at(layout->plot, i);
        if (!isnan(point->y))
            count += !plot_shows(layout, point);
        else if (point->flag)
            count += !plot_axis_holds(&layout->x, point->x) ||
                     !g_ptr_array_find(strip_reasons, point->flag, NULL);
    }
    return count;
}

static double widest_tick(const struct plot_axis *axis)
{
    double widest = 0;
    for (guint i = 0; i < axis->ticks->len; i++)
        widest = fmax(widest, plot_text_width(g_array_index(axis->ticks, struct plot_tick, i).text,
                                              PLOT_FONT));
    return widest;
}

/* Names that do not fit side by side slant, and reach down and to the left. */
static void set_side_margins(plot_layout *layout, double gap, GPtrArray *strip_reasons)
{
    layout->x.start =
        AXIS_LABEL_ROOM + CLAMP(widest_tick(&layout->y), 2 * PLOT_FONT, PLOT_WIDTH / 3.0);
    for (guint i = 0; i < strip_reasons->len; i++) {
        double reach = EDGE + plot_text_width(strip_reasons->pdata[i], PLOT_SMALL_FONT);
        layout->x.start = CLAMP(reach, layout->x.start, PLOT_WIDTH / 2.0);
    }
    layout->x.end = PLOT_WIDTH - RIGHT_MARGIN;
    double width = layout->x.end - layout->x.start;
    layout->slanted = (widest_tick(&layout->x) + EDGE) * layout->x.ticks->len > width;
    if (layout->slanted) {
        const char *first = g_array_index(layout->x.ticks, struct plot_tick, 0).text;
        double reach = plot_text_width(first, PLOT_FONT) * G_SQRT2 / 2;
        layout->x.start = CLAMP(reach, layout->x.start, PLOT_WIDTH / 2.0);
    }
    layout->bar_width = 0.8 * gap * (layout->x.end - layout->x.start) / MAX(layout->bar_series, 1);
}

/* Each of these returns the height at which the next part starts. */
static double stack_key(plot_layout *layout, double bottom)
{
    guint entries = layout->hollow != NULL;
    double widest = plot_text_width(layout->hollow, PLOT_FONT);
    for (guint s = 0; s < layout->plot->series->len; s++) {
        const char *name = plot_series_at(layout->plot, s)->name;
        entries += name != NULL;
        widest = fmax(widest, plot_text_width(name, PLOT_FONT));
    }
    if (!entries)
        return bottom;
    layout->key_column_width = PLOT_KEY_SAMPLE + widest + EDGE;
    guint fitting = MAX((guint)((PLOT_WIDTH - 2 * EDGE) / layout->key_column_width), 1);
    guint rows = (entries + fitting - 1) / fitting;
    layout->key_columns = (entries + rows - 1) / rows;
    double width = layout->key_columns * layout->key_column_width;
    double centred = (layout->x.start + layout->x.end - width) / 2;
    layout->key_left = fmax(EDGE, fmin(centred, PLOT_WIDTH - EDGE - width));
    layout->key_top = bottom + rows * PLOT_KEY_ROW;
    return layout->key_top + EDGE / 2.0;
}

static double stack_axes(plot_layout *layout, double bottom)
{
    layout->x_label_y = bottom + PLOT_TITLE_ROW / 2.0;
    bottom += layout->plot->settings.x_label ? PLOT_TITLE_ROW : 0;
    bottom += 2.2 * PLOT_FONT + (layout->slanted ? widest_tick(&layout->x) * G_SQRT2 / 2 : 0);
    layout->y.start = bottom;
    layout->y.end = bottom + DATA_HEIGHT;
    return layout->y.end;
}

static bool needs_lane(const plot_data *plot, const struct plot_series *series, const char *reason)
{
    for (guint i = series->first; i < series->first + series->count; i++) {
        if (plot_point_at(plot, i)->flag == reason && isnan(plot_point_at(plot, i)->y))
            return true;
    }
    return false;
}

static double stack_strip(plot_layout *layout, const char *reason, double bottom)
{
    struct plot_strip strip = {reason, bottom + EDGE / 2.0, bottom + EDGE};
    for (guint s = layout->plot->series->len; s-- > 0;) {
        if (!needs_lane(layout->plot, plot_series_at(layout->plot, s), reason))
            continue;
        struct plot_lane lane = {s, reason, strip.top + LANE_HEIGHT / 2.0};
        g_array_append_val(layout->lanes, lane);
        strip.top += LANE_HEIGHT;
    }
    strip.top += EDGE / 2.0;
    g_array_append_val(layout->strips, strip);
    return strip.top;
}

static void stack(plot_layout *layout, GPtrArray *strip_reasons)
{
    g_array_set_size(layout->lanes, 0);
    g_array_set_size(layout->strips, 0);
    double top = EDGE + layout->notes->len * PLOT_NOTE_ROW + (layout->notes->len ? EDGE / 2.0 : 0);
    top = stack_axes(layout, stack_key(layout, top));
    for (guint i = 0; i < strip_reasons->len; i++)
        top = stack_strip(layout, strip_reasons->pdata[i], top);
    layout->height = ceil(top + 1.5 * EDGE + layout->title->len * PLOT_TITLE_ROW);
}

void plot_lay_out(const plot_data *plot, plot_layout *layout)
{
    *layout = (plot_layout){
        .plot = plot,
        .x = {plot->settings.log_x, .ticks = g_array_new(false, false, sizeof(struct plot_tick))},
        .y = {plot->settings.log_y, .ticks = g_array_new(false, false, sizeof(struct plot_tick))},
        .lanes = g_array_new(false, false, sizeof(struct plot_lane)),
        .strips = g_array_new(false, false, sizeof(struct plot_strip)),
        .labels = g_array_new(false, false, sizeof(struct plot_label)),
        .title = g_ptr_array_new_with_free_func(g_free),
        .notes = g_ptr_array_new_with_free_func(g_free),
        .texts = g_string_chunk_new(256),
    };
    for (guint s = 0; s < plot->series->len; s++)
        layout->bar_series += plot_series_at(plot, s)->style == PLOT_BARS;
    g_autoptr(GPtrArray) strip_reasons = find_reasons(layout, false);
    set_side_margins(layout, plot_choose_axes(layout), strip_reasons);
    explain_hollow_points(layout);
    wrap(layout->title, plot->settings.title, PLOT_FONT + 1, layout->x.end - layout->x.start);
    add_note(layout, plot->settings.note);
    note_count(layout, "Points left out, which these axes cannot show",
               count_unshown(layout, strip_reasons));
    stack(layout, strip_reasons);

    /* A further note lifts the data, and the labels with it. */
    double bottom = layout->y.start;
    note_count(layout, "Labels left out for lack of room", plot_place_labels(layout));
    stack(layout, strip_reasons);
    for (guint i = 0; i < layout->labels->len; i++) {
        struct plot_box *box = &g_array_index(layout->labels, struct plot_label, i).box;
        box->bottom += layout->y.start - bottom;
        box->top += layout->y.start - bottom;
    }
}

void plot_layout_clear(plot_layout *layout)
{
    g_array_unref(layout->x.ticks);
    g_array_unref(layout->y.ticks);
    g_array_unref(layout->lanes);
    g_array_unref(layout->strips);
    g_array_unref(layout->labels);
    g_ptr_array_unref(layout->title);
    g_ptr_array_unref(layout->notes);
    g_string_chunk_free(layout->texts);
}
