/* Plots, rendered by gnuplot. */
#ifndef WEFT_REPORT_PLOT_PLOT_H
#define WEFT_REPORT_PLOT_PLOT_H

#include <glib.h>
#include <stdio.h>
#include <weft/base.h>

/** What is plotted: axes, and series of points. It keeps its own copy of every text. */
typedef struct plot_data plot_data;

enum plot_style {
    PLOT_LINES,  /* Points joined in their order. */
    PLOT_POINTS, /* Points alone. */
    PLOT_BARS,   /* A bar at each x. Series stand side by side. */
    PLOT_SPANS,  /* Bars that lie along x, from plot_add_span(). */
};

/** Of each bar of PLOT_SPANS, along y. */
#define PLOT_SPAN_HEIGHT 0.4

struct plot_settings {
    /** Each may be NULL. The note is small print under the plot. */
    const char *title, *x_label, *y_label, *note;
    bool log_x, log_y;
    bool x_from_zero; /* however far the points are from it */
};

/** More series than this cannot be told apart, and are WEFT_LIMIT when the plot is written. */
#define PLOT_MAX_SERIES 48

/** Every text of a plot is shown as it is: none is markup, a format or a command. */
plot_data *plot_create(const struct plot_settings *settings);

/** Adds a sentence to the note. */
void plot_add_note(plot_data *plot, const char *format, ...) G_GNUC_PRINTF(2, 3);

/** Starts a series, to which the points that follow belong. One without a name is not in the key.
 */
void plot_add_series(plot_data *plot, const char *name, enum plot_style style);

/** A point whose value lies from `y_lower` to `y_upper`; they are equal where it is known. It is
 * marked at the lower bound, with a whisker to the upper. NAN breaks the line. `label` may be NULL;
 * where labels crowd, unflagged points and then earlier ones are served first. */
void plot_add_point(plot_data *plot, double x, double y_lower, double y_upper, const char *label);

/** A point at `y`, with a whisker of `margin` to either side; NAN for none. */
void plot_add_estimate(plot_data *plot, double x, double y, double margin);

/** A bar from `start` to `end` along x, centred on `y`. */
void plot_add_span(plot_data *plot, double start, double end, double y);

/** Sets the last point apart, for a `reason` such as "saturated". With a value it is drawn hollow;
 * with NAN it goes in a strip above the axes that is named for the reason. */
void plot_flag_point(plot_data *plot, const char *reason);

/** Gives the series these names, in order; or the points, if they are labelled and in one series
 * without a name. `names` ends with NULL. WEFT_INVALID, with nothing changed, unless there is one
 * for each. */
weft_status plot_rename(plot_data *plot, const char *const *names, weft_error *error);

/** Writes `name` under the axis at `x`. An axis with names has no numbers. */
void plot_name_x(plot_data *plot, double x, const char *name);

/** The same beside the y axis, at whole numbers. */
void plot_name_y(plot_data *plot, double y, const char *name);

/** Writes the plot in one of plot_format_info(). Every format but the script
 * itself runs gnuplot, and is WEFT_SYSTEM without it. Points and labels that cannot be shown are
 * counted under the plot. O(n log n) in the number of points. */
weft_status plot_render(const plot_data *plot, const char *format, const weft_context *context,
                        FILE *stream, weft_error *error);

void plot_destroy(plot_data *plot);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(plot_data, plot_destroy)

/** A format's name is also its files' extension. */
weft_info plot_format_info(size_t index);

#endif
