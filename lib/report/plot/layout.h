/* A plot's contents, and where they go on the page.
 *
 * Weft chooses the ranges and margins and gnuplot only draws, since labels can be kept apart only
 * by knowing where every point lands. Lengths are in pixels of the SVG, from its lower left. */
#ifndef WEFT_REPORT_PLOT_LAYOUT_H
#define WEFT_REPORT_PLOT_LAYOUT_H

#include "report/plot/plot.h"
#include <glib.h>

enum {
    PLOT_WIDTH = 720,
    PLOT_FONT = 15,
    PLOT_SMALL_FONT = 12,
    PLOT_KEY_ROW = 20,
    PLOT_KEY_SAMPLE = 44,
    PLOT_NOTE_ROW = 16,
    PLOT_TITLE_ROW = 21,
};

struct plot_point {
    double x, y, lower, upper;
    const char *label, *flag; /* interned, so that equal texts are equal pointers */
    double x_end;             /* of a span */
};

struct plot_series {
    const char *name;
    enum plot_style style;
    guint first, count; /* among the plot's points */
};

struct plot_tick {
    double value;
    const char *text;
};

struct plot_data {
    struct plot_settings settings;
    GArray *series, *points;
    GArray *x_names, *y_names; /* of plot_tick */
    GStringChunk *texts;
};

struct plot_axis {
    bool log;
    double least, most;
    double start, end; /* where those are on the page */
    GArray *ticks;
};

struct plot_box {
    double left, bottom, right, top;
};

/** A row above the axes, for one series' points that have no value for one reason. */
struct plot_lane {
    guint series;
    const char *reason;
    double y;
};

struct plot_strip {
    const char *reason;
    double bottom, top;
};

struct plot_label {
    const struct plot_point *point;
    struct plot_box box;
    bool has_leader;
};

typedef struct plot_layout {
    const plot_data *plot;
    double height;
    struct plot_axis x, y;
    bool slanted; /* the x axis's names */
    double x_label_y;
    double bar_width; /* on the page */
    guint bar_series;
    const char *hollow; /* what hollow points mean, or NULL */
    guint key_columns;
    double key_left, key_top, key_column_width;
    GArray *lanes, *strips, *labels;
    GPtrArray *title, *notes; /* lines */
    GStringChunk *texts;
} plot_layout;

static inline const struct plot_series *plot_series_at(const plot_data *plot, guint index)
{
    return &g_array_index(plot->series, struct plot_series, index);
}

static inline const struct plot_point *plot_point_at(const plot_data *plot, guint index)
{
    return &g_array_index(plot->points, struct plot_point, index);
}

void plot_lay_out(const plot_data *plot, plot_layout *layout);
void plot_layout_clear(plot_layout *layout);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(plot_layout, plot_layout_clear)

/** An estimate that errs on the wide side, since the reader's fonts are not known. */
double plot_text_width(const char *text, double font);

/** Chooses ranges and ticks, and returns the least gap between xs, as a share of their axis. */
double plot_choose_axes(plot_layout *layout);

bool plot_axis_holds(const struct plot_axis *axis, double value);
double plot_axis_place(const struct plot_axis *axis, double value);
double plot_axis_value(const struct plot_axis *axis, double place);
bool plot_shows(const plot_layout *layout, const struct plot_point *point);

/** Places labels clear of points and of one another, and returns how many found no room. */
guint plot_place_labels(plot_layout *layout);

/** A gnuplot terminal, and what it takes to make it draw what the SVG terminal does. */
struct plot_terminal {
    const char *name;
    double scale;                /* its units of size in a pixel */
    const char *rest;            /* options */
    double point_size, cap_size; /* the last of a whisker */
};

/** Lays the plot out. The caller frees the script. */
char *plot_script(const plot_data *plot, const struct plot_terminal *terminal);

#endif
