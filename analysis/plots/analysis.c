/* Plots of the results of analyze, compare, explore and route. */
#include "analysis/plots/kind.h"

#include <math.h>

enum {
    MOST_BAR_SERIES = 4,
    MOST_LABELLED_DESIGNS = 16,
};

/* One network's name is the plot's title, and the names of several are in the key. */
static plot_data *start_plot(const weft_report *networks, struct plot_settings settings)
{
    if (weft_report_count(networks) == 1)
        settings.title = weft_report_text(networks, "0.network");
    return plot_create(&settings);
}

static plot_data *series_for_each(const weft_report *networks, struct plot_settings settings,
                                  enum plot_style style,
                                  void (*add)(plot_data *plot, const weft_report *network))
{
    plot_data *plot = start_plot(networks, settings);
    bool several = weft_report_count(networks) > 1;
    FOR_EACH_PART (network, networks) {
        plot_add_series(plot, several ? weft_report_text(network, "network") : NULL, style);
        add(plot, network);
    }
    return plot;
}

static bool has_distances(const weft_report *network)
{
    return weft_report_find(network, "distance_histogram.0");
}

/* Shares are of all pairs, so that those of a disconnected network add up to less than 100%. */
static void add_distances(plot_data *plot, const weft_report *network)
{
    const weft_report *histogram = weft_report_find(network, "distance_histogram");
    double pairs = fmax(weft_report_number(network, "unreachable"), 0);
    FOR_EACH_PART (count, histogram)
        pairs += count->number;
    bool started = false;
    for (size_t d = 0; d < weft_report_count(histogram); d++) {
        double share = 100 * weft_report_at(histogram, d)->number / pairs;
        started |= share > 0;
        if (started)
            plot_add_point(plot, (double)d, share, share, NULL);
    }
}

static bool any_positive(const weft_report *networks, const char *path)
{
    bool found = false;
    FOR_EACH_PART (network, networks)
        found |= weft_report_number(network, path) > 0;
    return found;
}

static plot_data *create_distances(const weft_report *networks)
{
    struct plot_settings settings = {.x_label = "Distance (channels between routers)",
                                     .y_label = "Share of endpoint pairs (%)"};
    if (any_positive(networks, "unreachable"))
        settings.note = "Some pairs have no path, so the shares add up to less than 100%.";
    bool few = weft_report_count(networks) <= MOST_BAR_SERIES;
    return series_for_each(networks, settings, few ? PLOT_BARS : PLOT_LINES, add_distances);
}

const struct plot_kind distances_plot = {
    .info = {"distances", "analyze, compare: how many pairs are at each distance"},
    .commands = {"analyze", "compare"},
    .sections = {"distance"},
    .needs = "the distance analysis, and two endpoints with a path between them",
    .has_data = has_distances,
    .create = create_distances,
};

static const weft_report *load_bins(const weft_report *network)
{
    const weft_report *bins = weft_report_find(network, "load_histogram");
    return bins ? bins : weft_report_find(network, "routing.load_histogram");
}

static bool has_loads(const weft_report *network)
{
    return weft_report_count(load_bins(network)) > 0;
}

static double bin_middle(const weft_report *bin)
{
    return (weft_report_number(bin, "from") + weft_report_number(bin, "below") - 1) / 2;
}

static void add_loads(plot_data *plot, const weft_report *network)
{
    FOR_EACH_PART (bin, load_bins(network))
        plot_add_estimate(plot, bin_middle(bin), weft_report_number(bin, "channels"), 0);
}

/* Different networks have different bins, so only one alone gets bars and the bins' names. */
static plot_data *create_loads(const weft_report *networks)
{
    struct plot_settings settings = {.x_label = "Load (endpoint pairs routed over a channel)",
                                     .y_label = "Channels between routers"};
    if (weft_report_count(networks) > 1)
        return series_for_each(networks, settings, PLOT_LINES, add_loads);
    plot_data *plot = series_for_each(networks, settings, PLOT_BARS, add_loads);
    FOR_EACH_PART (bin, load_bins(weft_report_at(networks, 0))) {
        double first = weft_report_number(bin, "from"), last = weft_report_number(bin, "below") - 1;
        g_autofree char *name = g_strdup_printf("%.0f–%.0f", first, last);
        if (first < last)
            plot_name_x(plot, bin_middle(bin), name);
    }
    return plot;
}

const struct plot_kind loads_plot = {
    .info = {"loads", "route: how many channels carry each load"},
    .commands = {"route"},
    .needs = "a channel between two routers",
    .has_data = has_loads,
    .create = create_loads,
};

static bool has_trials(const weft_report *network)
{
    return weft_report_number(network, "resilience.random_failures.0.trials") > 0;
}

/* At `x`, the bandwidth that an interval bounds. */
static void add_bounds(plot_data *plot, double x, const weft_report *interval, const char *label)
{
    plot_add_point(plot, x, weft_report_number(interval, "lower_gbps"),
                   weft_report_number(interval, "upper_gbps"), label);
}

static void add_decay(plot_data *plot, const weft_report *network)
{
    if (weft_report_number(network, "bisection.lower_gbps") >= 0)
        add_bounds(plot, 0, weft_report_find(network, "bisection"), NULL);
    double links = weft_report_number(network, "resilience.router_links");
    g_autoptr(weft_report) levels =
        sorted_by(weft_report_find(network, "resilience.random_failures"), "failed_links");
    FOR_EACH_PART (level, levels) {
        add_bounds(plot, 100 * (weft_report_number(level, "failed_links") / links),
                   weft_report_find(level, "mean_bisection"), NULL);
        if (weft_report_number(level, "connected_trials") < weft_report_number(level, "trials"))
            plot_flag_point(plot, "disconnected in some trials");
    }
}

static plot_data *create_failures(const weft_report *networks)
{
    struct plot_settings settings = {
        .x_label = "Failed links between routers (%)",
        .y_label = "Bisection bandwidth (Gb/s)",
        .note = "Means over random trials. Points are lower bounds; whiskers reach upper bounds.",
    };
    return series_for_each(networks, settings, PLOT_LINES, add_decay);
}

const struct plot_kind failures_plot = {
    .info = {"failures", "analyze, compare: bisection bandwidth as links fail"},
    .commands = {"analyze", "compare"},
    .sections = {"resilience"},
    .needs = "the resilience analysis with its trials, which --trials N runs at any size",
    .has_data = has_trials,
    .create = create_failures,
};

static bool has_cost(const weft_report *network)
{
    return weft_report_number(network, "price") >= 0 &&
           weft_report_number(network, "throughput.lower_gbps") >= 0;
}

static void add_design(plot_data *plot, const weft_report *network, bool label_all)
{
    const weft_report *pareto = weft_report_find(network, "pareto");
    bool beaten = weft_report_kind(pareto) == WEFT_VALUE_FLAG && !weft_report_flag(pareto, "");
    add_bounds(plot, weft_report_number(network, "price"), weft_report_find(network, "throughput"),
               label_all || !beaten ? weft_report_text(network, "network") : NULL);
    plot_flag_point(plot, beaten ? "off the Pareto front" : NULL);
}

/* A search's designs are grouped. Compared networks are told apart by their labels. */
static const char *family_of(const weft_report *network)
{
    const char *family = weft_report_text(network, "family");
    return family && weft_report_find(network, "pareto") ? family : "";
}

static bool spans_decades(const weft_report *networks, const char *path)
{
    double least = INFINITY, most = 0;
    FOR_EACH_PART (network, networks) {
        least = fmin(least, weft_report_number(network, path));
        most = fmax(most, weft_report_number(network, path));
    }
    return least > 0 && most > 20 * least;
}

static plot_data *create_cost(const weft_report *networks)
{
    struct plot_settings settings = {
        .x_label = "Price (catalogue's currency)",
        .y_label = "Throughput (Gb/s per endpoint)",
        .note = "Points are proven lower bounds; whiskers reach upper bounds.",
        .log_y = spans_decades(networks, "throughput.lower_gbps"),
        .x_from_zero = true,
    };
    plot_data *plot = start_plot(networks, settings);
    if (any_positive(networks, "cost.price_from_examples"))
        plot_add_note(plot, "Prices use example figures.");
    if (any_positive(networks, "cost.parts_without_price"))
        plot_add_note(plot, "Some parts have no price.");
    if (!all_share(networks, "endpoints"))
        plot_add_note(plot, "The networks differ in endpoints.");
    if (weft_report_find(networks, "0.pareto"))
        plot_add_note(plot, "The front also weighs diameter, and designs whose endpoints are nodes "
                            "have their own.");
    g_autoptr(GHashTable) plotted = g_hash_table_new(g_str_hash, g_str_equal);
    FOR_EACH_PART (network, networks) {
        const char *family = family_of(network);
        if (!g_hash_table_add(plotted, (char *)family))
            continue;
        plot_add_series(plot, family, PLOT_POINTS);
        FOR_EACH_PART (design, networks) {
            if (g_str_equal(family_of(design), family))
                add_design(plot, design, weft_report_count(networks) <= MOST_LABELLED_DESIGNS);
        }
    }
    return plot;
}

const struct plot_kind cost_plot = {
    .info = {"cost", "compare, explore: throughput against price"},
    .commands = {"compare", "explore"},
    .sections = {"cost", "throughput"},
    .needs = "both the cost and the throughput analysis",
    .has_data = has_cost,
    .create = create_cost,
};
