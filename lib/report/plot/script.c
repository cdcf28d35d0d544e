/* A laid-out plot as a gnuplot script. Users' text reaches it only through append_quoted(), and
 * never stands in a comment or a data block. */
#include "base/c_locale.h"
#include "report/plot/layout.h"

#include <math.h>
#include <string.h>

/* Okabe and Ito's colours, with Tol's wine for their yellow, which is faint on white. */
static const char *const colours[] = {"#0072b2", "#d55e00", "#009e73", "#e69f00",
                                      "#cc79a7", "#56b4e9", "#000000", "#882255"};

/* gnuplot's filled shapes. The number before each is its hollow form. */
static const int shapes[] = {7, 5, 9, 13, 11, 15};

struct writer {
    const plot_layout *layout;
    GString *script;
};

/* Between double quotes gnuplot still runs `commands` and reads backslashes, and its scan for
 * @macros can lose track of quotes. Octal escapes are read after all of that; one that starts with
 * 0 takes four digits. Single quotes would not do, since a string cannot start with one. */
static void append_quoted(GString *script, const char *text)
{
    g_string_append_c(script, '"');
    for (; *text; text++) {
        if (strchr("\"'\\`@", *text))
            g_string_append_printf(script, *text < 0100 ? "\\%04o" : "\\%03o", (unsigned)*text);
        else
            g_string_append_c(script, *text);
    }
    g_string_append_c(script, '"');
}

static void append_number(const struct writer *out, char conversion, double value)
{
    if (conversion != 'g')
        g_string_append_printf(out->script, "screen %.4f",
                               value / (conversion == 'x' ? PLOT_WIDTH : out->layout->height));
    else if (isnan(value))
        g_string_append(out->script, "NaN");
    else
        g_string_append_printf(out->script, "%.15g", value);
}

/* Like printf: %d, %s, %g for a double, %q for users' text, and %x and %y for a
 * place on the page. */
static void put(const struct writer *out, const char *format, ...)
{
    va_list values;
    va_start(values, format);
    for (; *format; format++) {
        if (*format != '%')
            g_string_append_c(out->script, *format);
        else if (*++format == 'd')
            g_string_append_printf(out->script, "%d", va_arg(values, int));
        else if (*format == 's')
            g_string_append(out->script, va_arg(values, const char *));
        else if (*format == 'q')
            append_quoted(out->script, va_arg(values, const char *));
        else
            append_number(out, *format, va_arg(values, double));
    }
    va_end(values);
}

static int shape(guint series)
{
    return shapes[series % G_N_ELEMENTS(shapes)];
}

/* Shapes and colours come round together after 24 series, so the rest are one colour further on. */
static const char *colour(guint series)
{
    return colours[(series + series / 24) % G_N_ELEMENTS(colours)];
}

static void write_page(const struct writer *out, const struct plot_terminal *terminal)
{
    const plot_layout *layout = out->layout;
    put(out, "# A plot by Weft. Render it with: gnuplot THIS.gp > THIS.svg\nset encoding utf8\n");
    put(out, "set terminal %s size %g,%g noenhanced font 'Helvetica,%d' background 'white'%s\n",
        terminal->name, PLOT_WIDTH * terminal->scale, layout->height * terminal->scale, PLOT_FONT,
        terminal->rest);
    /* gnuplot blanks a disc behind each whisker, and reads a size of 0 for it as 1. */
    put(out, "set pointsize %g\nset pointintervalbox 0.001\nset errorbars %g\n",
        terminal->point_size, terminal->cap_size);
    put(out, "set lmargin at %x\nset rmargin at %x\nset bmargin at %y\nset tmargin at %y\n",
        layout->x.start, layout->x.end, layout->y.start, layout->y.end);
    put(out, "set border 3 back linecolor '#444444'\nset tics out nomirror scale 0.5,0\n");
    put(out, "set grid %s back linetype 1 linecolor '#e3e3e3'\n",
        layout->bar_series ? "ytics" : "xtics ytics");
    put(out, "set key Left reverse samplen 2\n");
    for (guint s = 0; s < layout->plot->series->len; s++)
        put(out, "set style line %d linecolor '%s' linewidth 1.8 pointtype %d dashtype %d\n", s + 1,
            colour(s), shape(s), s / (guint)G_N_ELEMENTS(shapes) % 5 + 1);
}

static void write_axis(const struct writer *out, const char *name, const struct plot_axis *axis,
                       const char *manner)
{
    if (axis->log)
        put(out, "set logscale %s\n", name);
    put(out, "set %srange [%g:%g]\nset %stics %s(", name, axis->least, axis->most, name, manner);
    for (guint i = 0; i < axis->ticks->len; i++) {
        /* A tick's text is a format. */
        struct plot_tick tick = g_array_index(axis->ticks, struct plot_tick, i);
        g_autoptr(GString) text = g_string_new(tick.text);
        g_string_replace(text, "%", "%%", 0);
        put(out, "%s%q %g", i ? ", " : "", text->str, tick.value);
    }
    put(out, ")\n");
}

static void write_texts(const struct writer *out)
{
    const plot_layout *layout = out->layout;
    const struct plot_settings *settings = &layout->plot->settings;
    double middle = (layout->x.start + layout->x.end) / 2;
    for (guint i = 0; i < layout->title->len; i++)
        put(out, "set label %q at %x, %y center font ',%d'\n", layout->title->pdata[i], middle,
            layout->height - (i + 0.8) * PLOT_TITLE_ROW, PLOT_FONT + 1);
    if (settings->x_label)
        put(out, "set label %q at %x, %y center\n", settings->x_label, middle, layout->x_label_y);
    if (settings->y_label)
        put(out, "set label %q at %x, graph 0.5 center rotate by 90\n", settings->y_label,
            (double)PLOT_FONT);
    for (guint i = 0; i < layout->notes->len; i++)
        put(out, "set label %q at graph 0, %y font ',%d' textcolor '#555555'\n",
            layout->notes->pdata[i], (layout->notes->len - i - 0.1) * PLOT_NOTE_ROW,
            PLOT_SMALL_FONT);
}

/* A label hugs the side of its box that faces its point, since the box is only an estimate. */
static void write_label(const struct writer *out, const struct plot_label *label)
{
    struct plot_box box = label->box;
    double x = plot_axis_place(&out->layout->x, label->point->x);
    double y = plot_axis_place(&out->layout->y, label->point->y);
    double near_x = CLAMP(x, box.left, box.right), near_y = CLAMP(y, box.bottom, box.top);
    put(out, "set label %q at %x, %y %s font ',%d' front\n", label->point->label, near_x,
        (box.bottom + box.top) / 2,
        x < box.left    ? "left"
        : x > box.right ? "right"
                        : "center",
        PLOT_SMALL_FONT);
    if (label->has_leader)
        put(out, "set arrow from %x, %y to %x, %y nohead linewidth 1 linecolor '#777777'\n", x, y,
            near_x, near_y);
}

/* Where a point is drawn: a bar stands beside those of the series before it. */
static double drawn_x(const plot_layout *layout, guint series, double x, double bar_widths)
{
    if (plot_series_at(layout->plot, series)->style != PLOT_BARS)
        return x;
    bar_widths -= (layout->bar_series - 1) / 2.0;
    for (guint s = 0; s < series; s++)
        bar_widths += plot_series_at(layout->plot, s)->style == PLOT_BARS;
    return plot_axis_value(&layout->x,
                           plot_axis_place(&layout->x, x) + bar_widths * layout->bar_width);
}

static void write_strips(const struct writer *out)
{
    const plot_layout *layout = out->layout;
    for (guint i = 0; i < layout->strips->len; i++) {
        struct plot_strip strip = g_array_index(layout->strips, struct plot_strip, i);
        put(out,
            "set object rectangle from graph 0, %y to graph 1, %y back noclip fillcolor '#f0f0f0' "
            "fillstyle solid noborder\n",
            strip.bottom, strip.top);
        put(out, "set label %q at %x, %y right font ',%d'\n", strip.reason, layout->x.start - 7,
            (strip.bottom + strip.top) / 2, PLOT_SMALL_FONT);
    }
    for (guint l = 0; l < layout->lanes->len; l++) {
        struct plot_lane lane = g_array_index(layout->lanes, struct plot_lane, l);
        const struct plot_series *series = plot_series_at(layout->plot, lane.series);
        for (guint i = series->first; i < series->first + series->count; i++) {
            const struct plot_point *point = plot_point_at(layout->plot, i);
            if (point->flag == lane.reason && isnan(point->y) &&
                plot_axis_holds(&layout->x, point->x))
                put(out, "set label at first %g, %y point pointtype %d linecolor '%s' front\n",
                    drawn_x(layout, lane.series, point->x, 0), lane.y, shape(lane.series) - 1,
                    colour(lane.series));
        }
    }
}

/* What a series has, and so which layers it is drawn in. */
struct layers {
    bool whiskers, hollow;
};

static struct layers write_data(const struct writer *out, guint index)
{
    const plot_layout *layout = out->layout;
    const struct plot_series *series = plot_series_at(layout->plot, index);
    bool bars = series->style == PLOT_BARS;
    bool spans = series->style == PLOT_SPANS;
    struct layers layers = {0};
    put(out, "\n# x y lower upper flagged%s\n$series%d << END\n",
        bars    ? " left middle right"
        : spans ? " end"
                : "",
        index + 1);
    for (guint i = series->first; i < series->first + series->count; i++) {
        struct plot_point point = *plot_point_at(layout->plot, i);
        if (!plot_axis_holds(&layout->x, point.x))
            continue;
        if (plot_shows(layout, &point)) {
            point.lower = plot_axis_holds(&layout->y, point.lower) ? point.lower : layout->y.least;
            point.upper = plot_axis_holds(&layout->y, point.upper) ? point.upper : layout->y.most;
            layers.whiskers |= point.lower < point.upper;
            layers.hollow |= point.flag != NULL;
        } else {
            point.y = point.lower = point.upper = NAN;
        }
        put(out, "%g %g %g %g %d", point.x, point.y, point.lower, point.upper, point.flag != NULL);
        for (int side = -1; bars && side <= 1; side++)
            put(out, " %g", drawn_x(layout, index, point.x, side * 0.46));
        if (spans)
            put(out, " %g", point.x_end);
        put(out, "\n");
    }
    put(out, "END\n");
    return layers;
}

static void write_key_entry(const struct writer *out, const char *name, guint *entries)
{
    const plot_layout *layout = out->layout;
    guint row = *entries / layout->key_columns, column = *entries % layout->key_columns;
    put(out, " title %q at %x, %y", name,
        layout->key_left + column * layout->key_column_width + PLOT_KEY_SAMPLE,
        layout->key_top - (row + 0.5) * PLOT_KEY_ROW);
    ++*entries;
}

static void write_layers(const struct writer *out, guint index, struct layers layers,
                         guint *entries)
{
    static const char *const key_styles[] = {[PLOT_LINES] = "linespoints",
                                             [PLOT_POINTS] = "points",
                                             [PLOT_BARS] = "boxes fillstyle solid",
                                             [PLOT_SPANS] = "boxes fillstyle solid"};
    const struct plot_series *series = plot_series_at(out->layout->plot, index);
    bool bars = series->style == PLOT_BARS;
    bool spans = series->style == PLOT_SPANS;
    guint n = index + 1;
    if (spans)
        put(out,
            ", \\\n  $series%d using 1:2:1:6:($2 - %g):($2 + %g) with boxxyerror linestyle %d "
            "fillstyle solid noborder notitle",
            n, PLOT_SPAN_HEIGHT / 2, PLOT_SPAN_HEIGHT / 2, n);
    if (series->style == PLOT_LINES)
        put(out, ", \\\n  $series%d using 1:2 with lines linestyle %d notitle", n, n);
    for (int hollow = 0; bars && hollow <= layers.hollow; hollow++)
        put(out,
            ", \\\n  $series%d using 7:($5 == %d ? $2 : NaN):6:8:(%g):2 with boxxyerror "
            "linestyle %d linewidth 1 fillstyle %s notitle",
            n, hollow, fmax(out->layout->y.least, 0), n, hollow ? "empty" : "solid");
    if (layers.whiskers)
        put(out,
            ", \\\n  $series%d using %d:($3 < $4 ? $2 : NaN):3:4 with yerrorbars linestyle %d "
            "linewidth 1.2 dashtype 1 pointsize 0%s notitle",
            n, bars ? 7 : 1, n, bars ? " linecolor '#444444'" : "");
    if (!bars && !spans)
        put(out, ", \\\n  $series%d using 1:($5 == 0 ? $2 : NaN) with points linestyle %d notitle",
            n, n);
    if (!bars && layers.hollow)
        put(out,
            ", \\\n  $series%d using 1:($5 == 1 ? $2 : NaN) with points pointtype %d linecolor "
            "'white' "
            "notitle, \\\n  $series%d using 1:($5 == 1 ? $2 : NaN) with points linestyle %d "
            "pointtype %d linewidth 1.2 dashtype 1 notitle",
            n, shape(index), n, n, shape(index) - 1);
    if (!series->name)
        return;
    put(out, ", \\\n  keyentry with %s linestyle %d", key_styles[series->style], n);
    write_key_entry(out, series->name, entries);
}

char *plot_script(const plot_data *plot, const struct plot_terminal *terminal)
{
    USE_C_LOCALE;
    g_auto(plot_layout) layout = {0};
    plot_lay_out(plot, &layout);
    const struct writer *out = &(struct writer){&layout, g_string_new(NULL)};
    write_page(out, terminal);
    write_axis(out, "x", &layout.x, layout.slanted ? "right rotate by 45 " : "offset 0,0.3 ");
    write_axis(out, "y", &layout.y, "");
    write_texts(out);
    for (guint i = 0; i < layout.labels->len; i++)
        write_label(out, &g_array_index(layout.labels, struct plot_label, i));
    write_strips(out);

    struct layers layers[PLOT_MAX_SERIES];
    guint count = plot->series->len, entries = 0;
    for (guint s = 0; s < count; s++)
        layers[s] = write_data(out, s);
    /* A curve of nothing lets a plot without points have its axes. */
    put(out, "\nplot NaN notitle");
    for (guint s = 0; s < count; s++)
        write_layers(out, s, layers[s], &entries);
    if (layout.hollow) {
        put(out, ", \\\n  keyentry with %s linecolor '#444444'",
            layout.bar_series ? "boxes fillstyle empty" : "points pointtype 6");
        write_key_entry(out, layout.hollow, &entries);
    }
    return g_string_free(g_string_append_c(out->script, '\n'), false);
}
