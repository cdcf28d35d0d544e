/* Plots, rendered by gnuplot.
 * The library lends this to the program; it is neither installed nor exported. */
#ifndef WEFT_REPORT_PLOT_PLOT_H
#define WEFT_REPORT_PLOT_PLOT_H

#include <stdio.h>
#include <weft/base.h>

/** What is plotted: axes, and series of points. It keeps its own copy of every text. */
typedef struct weft_plot weft_plot;

typedef enum weft_plot_style {
    WEFT_PLOT_LINES,  /**< Points joined in their order. */
    WEFT_PLOT_POINTS, /**< Points alone. */
    WEFT_PLOT_BARS,   /**< A bar at each x. Series stand side by side. */
} weft_plot_style;

typedef struct weft_plot_options {
    /** Each may be NULL. The note is small print under the plot. */
    const char *title, *x_label, *y_label, *note;
    bool log_x, log_y;
} weft_plot_options;

#define WEFT_PLOT_OPTIONS_INIT                                                                     \
    {                                                                                              \
        .title = NULL                                                                              \
    }

/** More series than this cannot be told apart, and are WEFT_LIMIT when the plot is written. */
#define WEFT_PLOT_MAX_SERIES 48

/** Every text of a plot is shown as it is: none is markup, a format or a command. */
weft_plot *weft_plot_create(const weft_plot_options *options);

/** Starts a series, to which the points that follow belong. One without a name is not in the key.
 */
void weft_plot_add_series(weft_plot *plot, const char *name, weft_plot_style style);

/** A point whose value lies from `y_lower` to `y_upper`; they are equal where it is known. It is
 * marked at the lower bound, with a whisker to the upper. NAN breaks the line. `label` may be NULL;
 * where labels crowd, unflagged points and then earlier ones are served first. */
void weft_plot_add_point(weft_plot *plot, double x, double y_lower, double y_upper,
                         const char *label);

/** A point at `y`, with a whisker of `margin` to either side; NAN for none. */
void weft_plot_add_estimate(weft_plot *plot, double x, double y, double margin);

/** Sets the last point apart, for a `reason` such as "saturated". With a value it is drawn hollow;
 * with NAN it goes in a strip above the axes that is named for the reason. */
void weft_plot_flag_point(weft_plot *plot, const char *reason);

/** Writes `name` under the axis at `x`. An axis with names has no numbers. */
void weft_plot_name_x(weft_plot *plot, double x, const char *name);

/** Writes the plot in one of weft_plot_format_info(); NULL is "svg". Every format but the script
 * itself runs gnuplot, and is WEFT_SYSTEM without it. Points and labels that cannot be shown are
 * counted under the plot. O(n log n) in the number of points. */
weft_status weft_plot_write(const weft_plot *plot, const char *format, const weft_context *context,
                            FILE *stream, weft_error *error);

void weft_plot_destroy(weft_plot *plot);

/** A format's name is also its files' extension. */
weft_info weft_plot_format_info(size_t index);

#endif
