/* Ranges and ticks. A linear y axis always includes 0, so that heights compare as values do. */
#include "base/search.h"
#include "report/plot/layout.h"

#include <math.h>
#include <string.h>

enum {
    MOST_STEPS = 8,
    MOST_NAMES = 40,
};

/* Differences and powers of the values between these stay finite. */
#define LARGEST 1e100
#define SMALLEST 1e-100

bool plot_axis_holds(const struct plot_axis *axis, double value)
{
    return fabs(value) <= LARGEST && (!axis->log || value >= SMALLEST);
}

bool plot_shows(const plot_layout *layout, const struct plot_point *point)
{
    return plot_axis_holds(&layout->x, point->x) && plot_axis_holds(&layout->y, point->y);
}

static double along(const struct plot_axis *axis, double value)
{
    return axis->log ? log10(value) : value;
}

static double value_at(const struct plot_axis *axis, double distance)
{
    return axis->log ? pow(10, distance) : distance;
}

double plot_axis_place(const struct plot_axis *axis, double value)
{
    double least = along(axis, axis->least), most = along(axis, axis->most);
    return axis->start + (along(axis, value) - least) / (most - least) * (axis->end - axis->start);
}

double plot_axis_value(const struct plot_axis *axis, double place)
{
    double least = along(axis, axis->least), most = along(axis, axis->most);
    return value_at(axis,
                    least + (place - axis->start) / (axis->end - axis->start) * (most - least));
}

/* Where an axis reaches 100,000, its numbers are written as 250k or 1.5M. */
static void add_tick(plot_layout *layout, struct plot_axis *axis, double value)
{
    static const char *const prefixes[] = {"", "k", "M", "G", "T"};
    bool shortened = fmax(fabs(axis->least), fabs(axis->most)) >= 1e5 && fabs(value) < 1e15;
    size_t prefix = 0;
    double shown = value;
    for (; shortened && fabs(shown) >= 1000; prefix++)
        shown /= 1000;
    g_autofree char *text = g_strdup_printf("%.10g%s", shown, prefixes[prefix]);
    struct plot_tick tick = {value, g_string_chunk_insert_const(layout->texts, text)};
    g_array_append_val(axis->ticks, tick);
}

/* Steps of 1, 2 or 5 times a power of ten. */
static void tick_evenly(plot_layout *layout, struct plot_axis *axis, bool whole)
{
    double rough = (axis->most - axis->least) / MOST_STEPS, power = pow(10, floor(log10(rough)));
    double times = rough / power;
    double step = power * (times <= 1 ? 1 : times <= 2 ? 2 : times <= 5 ? 5 : 10);
    step = whole ? fmax(step, 1) : step;
    double first = ceil(axis->least / step - 1e-9);
    for (int i = 0; first + i <= axis->most / step + 1e-9; i++)
        add_tick(layout, axis, (first + i) * step);
}

static void tick_by_decades(plot_layout *layout, struct plot_axis *axis)
{
    static const int multiples[] = {1, 2, 5};
    double decades = log10(axis->most) - log10(axis->least);
    if (decades < 1) {
        tick_evenly(layout, axis, false);
        return;
    }
    int stride = (int)ceil(decades / MOST_STEPS);
    for (int power = (int)floor(log10(axis->least)); power <= log10(axis->most); power += stride) {
        for (size_t m = 0; m < (decades < 3.5 ? G_N_ELEMENTS(multiples) : 1); m++) {
            double value = multiples[m] * pow(10, power);
            if (value >= axis->least && value <= axis->most)
                add_tick(layout, axis, value);
        }
    }
}

static int compare_values(const void *a, const void *b)
{
    return THREE_WAY(*(const double *)a, *(const double *)b);
}

static void gather(GArray *values, const struct plot_axis *axis, double value)
{
    if (plot_axis_holds(axis, value))
        g_array_append_val(values, value);
}

/* What an axis has to cover. Distances are along it. */
struct extent {
    const double *values; /* rising, without repeats */
    guint count;
    double least, most, gap;
    bool whole;
};

static struct extent measure(const struct plot_axis *axis, GArray *values)
{
    g_array_sort(values, compare_values);
    double *sorted = (double *)(void *)values->data;
    struct extent extent = {sorted, .gap = INFINITY, .whole = true};
    for (guint i = 0; i < values->len; i++) {
        double here = along(axis, sorted[i]);
        if (i && here == extent.most)
            continue;
        if (i)
            extent.gap = fmin(extent.gap, here - extent.most);
        else
            extent.least = here;
        extent.most = here;
        extent.whole &= sorted[i] == floor(sorted[i]);
        sorted[extent.count++] = sorted[i];
    }
    extent.gap = extent.count > 1 ? extent.gap : 1;
    return extent;
}

/* Leaves `room`, a share of the span, at each end that is not 0; and at least `least_room`. */
static void set_range(struct plot_axis *axis, struct extent extent, bool with_zero, double room,
                      double least_room)
{
    double least = extent.least, most = extent.most;
    if (with_zero && !axis->log) {
        least = fmin(least, 0);
        most = fmax(most, 0);
    }
    double size = fmax(fabs(least), fabs(most)), span = most - least;
    if (span <= fmax(size * 1e-6, SMALLEST))
        span = axis->log || size <= SMALLEST ? 10 : size;
    double margin = fmax(span * room, least_room);
    axis->least = value_at(axis, least == 0 && !axis->log && !least_room ? 0 : least - margin);
    axis->most = value_at(axis, most + margin);
}

static void tick_by_names(struct plot_axis *axis, const GArray *names)
{
    for (guint i = 0; i < names->len; i += (names->len + MOST_NAMES - 1) / MOST_NAMES) {
        struct plot_tick tick = g_array_index(names, struct plot_tick, i);
        if (plot_axis_holds(axis, tick.value))
            g_array_append_val(axis->ticks, tick);
    }
}

static void tick_x(plot_layout *layout, struct extent extent)
{
    struct plot_axis *axis = &layout->x;
    const GArray *names = layout->plot->x_names;
    bool few = extent.count && extent.gap * 12 >= extent.most - extent.least;
    if (names->len) {
        tick_by_names(axis, names);
    } else if (axis->log && few && extent.whole) {
        /* Sizes and rates such as 16, 64 and 256 read best as themselves. */
        for (guint i = 0; i < extent.count; i++)
            add_tick(layout, axis, extent.values[i]);
    } else if (axis->log) {
        tick_by_decades(layout, axis);
    } else {
        tick_evenly(layout, axis, extent.whole && extent.count);
    }
}

double plot_choose_axes(plot_layout *layout)
{
    const plot_data *plot = layout->plot;
    g_autoptr(GArray) xs = g_array_new(false, false, sizeof(double));
    g_autoptr(GArray) ys = g_array_new(false, false, sizeof(double));
    bool labelled = false;
    for (guint i = 0; i < plot->points->len; i++) {
        const struct plot_point *point = plot_point_at(plot, i);
        gather(xs, &layout->x, point->x);
        if (point->x_end != 0)
            gather(xs, &layout->x, point->x_end);
        if (!plot_shows(layout, point))
            continue;
        gather(ys, &layout->y, point->y);
        gather(ys, &layout->y, point->lower);
        gather(ys, &layout->y, point->upper);
        labelled |= point->label != NULL;
    }
    for (guint i = 0; i < plot->x_names->len; i++)
        gather(xs, &layout->x, g_array_index(plot->x_names, struct plot_tick, i).value);
    for (guint i = 0; i < plot->y_names->len; i++)
        gather(ys, &layout->y, g_array_index(plot->y_names, struct plot_tick, i).value);

    struct extent x = measure(&layout->x, xs), y = measure(&layout->y, ys);
    bool slotted = layout->bar_series || plot->x_names->len;
    bool from_zero = plot->settings.x_from_zero || (!slotted && x.least <= x.most / 2);
    set_range(&layout->x, x, from_zero, labelled ? 0.1 : 0.04, slotted ? 0.6 * x.gap : 0);
    if (plot->y_names->len)
        set_range(&layout->y, y, false, 0, 0.6);
    else
        set_range(&layout->y, y, true, labelled ? 0.1 : 0.06,
                  layout->bar_series && layout->y.log ? 0.3 : 0);
    tick_x(layout, x);
    if (plot->y_names->len)
        tick_by_names(&layout->y, plot->y_names);
    else if (layout->y.log)
        tick_by_decades(layout, &layout->y);
    else
        tick_evenly(layout, &layout->y, y.whole && y.count);
    return x.gap / (along(&layout->x, layout->x.most) - along(&layout->x, layout->x.least));
}
