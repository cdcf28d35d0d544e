/* Plots of the results of analyze, compare, explore and route. */
#include "analysis/plots/kind.h"

#include <math.h>

enum {
    MOST_BAR_SERIES = 4,
    MOST_LABELLED_DESIGNS = 16,
};

static bool has_distances(const json_t *network)
{
    return json_array_size(json_object_get(network, "distance_histogram")) > 0;
}

/* Shares are of all pairs, so that those of a disconnected network add up to less than 100%. */
static void add_distances(plot_data *plot, const json_t *network)
{
    const json_t *histogram = json_object_get(network, "distance_histogram");
    double pairs = fmax(plot_figure(network, "unreachable"), 0);
    for (size_t d = 0; d < json_array_size(histogram); d++)
        pairs += json_number_value(json_array_get(histogram, d));
    bool started = false;
    for (size_t d = 0; d < json_array_size(histogram); d++) {
        double share = 100 * json_number_value(json_array_get(histogram, d)) / pairs;
        started |= share > 0;
        if (started)
            plot_add_point(plot, (double)d, share, share, NULL);
    }
}

static bool any_positive(const json_t *networks, const char *path)
{
    for (size_t n = 0; n < json_array_size(networks); n++) {
        if (plot_figure(json_array_get(networks, n), path) > 0)
            return true;
    }
    return false;
}

static plot_data *create_distances(const json_t *networks, const char *omissions)
{
    struct plot_settings options = {.x_label = "Distance (channels between routers)",
                                    .y_label = "Share of endpoint pairs (%)"};
    if (any_positive(networks, "unreachable"))
        options.note = "Some pairs have no path, so the shares add up to less than 100%.";
    plot_data *plot = plot_start(networks, options, omissions);
    size_t count = json_array_size(networks);
    for (size_t n = 0; n < count; n++) {
        plot_start_series(plot, networks, n, count <= MOST_BAR_SERIES ? PLOT_BARS : PLOT_LINES);
        add_distances(plot, json_array_get(networks, n));
    }
    return plot;
}

const struct plot_kind distances_plot = {
    .name = "distances",
    .summary = "analyze, compare: how many pairs are at each distance",
    .commands = {"analyze", "compare"},
    .sections = {"distance"},
    .needs = "the distance analysis, and two endpoints with a path between them",
    .has_data = has_distances,
    .create = create_distances,
};

static const json_t *load_bins(const json_t *network)
{
    const json_t *bins = json_object_get(network, "load_histogram");
    return bins ? bins : plot_member(network, "routing.load_histogram");
}

static bool has_loads(const json_t *network)
{
    return json_array_size(load_bins(network)) > 0;
}

/* Different networks have different bins, so only one alone gets bars and the bins' names. */
static plot_data *create_loads(const json_t *networks, const char *omissions)
{
    struct plot_settings options = {.x_label = "Load (endpoint pairs routed over a channel)",
                                    .y_label = "Channels between routers"};
    plot_data *plot = plot_start(networks, options, omissions);
    bool alone = json_array_size(networks) == 1;
    for (size_t n = 0; n < json_array_size(networks); n++) {
        plot_start_series(plot, networks, n, alone ? PLOT_BARS : PLOT_LINES);
        const json_t *bins = load_bins(json_array_get(networks, n));
        for (size_t b = 0; b < json_array_size(bins); b++) {
            const json_t *bin = json_array_get(bins, b);
            double first = plot_figure(bin, "from"), last = plot_figure(bin, "below") - 1;
            double channels = plot_figure(bin, "channels");
            plot_add_point(plot, (first + last) / 2, channels, channels, NULL);
            g_autofree char *name = g_strdup_printf("%.0f–%.0f", first, last);
            if (alone && first < last)
                plot_name_x(plot, (first + last) / 2, name);
        }
    }
    return plot;
}

const struct plot_kind loads_plot = {
    .name = "loads",
    .summary = "route: how many channels carry each load",
    .commands = {"route"},
    .needs = "a channel between two routers",
    .has_data = has_loads,
    .create = create_loads,
};

static bool has_trials(const json_t *network)
{
    const json_t *levels = plot_member(network, "resilience.random_failures");
    return plot_figure(json_array_get(levels, 0), "trials") > 0;
}

static void add_decay(plot_data *plot, const json_t *network)
{
    if (plot_figure(network, "bisection.lower_gbps") >= 0)
        plot_add_point(plot, 0, plot_figure(network, "bisection.lower_gbps"),
                       plot_figure(network, "bisection.upper_gbps"), NULL);
    g_autoptr(GPtrArray) levels =
        plot_sorted(plot_member(network, "resilience.random_failures"), "failed_links");
    for (guint i = 0; i < levels->len; i++) {
        const json_t *level = levels->pdata[i];
        double share =
            plot_figure(level, "failed_links") / plot_figure(network, "resilience.router_links");
        plot_add_point(plot, 100 * share, plot_figure(level, "mean_bisection.lower_gbps"),
                       plot_figure(level, "mean_bisection.upper_gbps"), NULL);
        if (plot_figure(level, "connected_trials") < plot_figure(level, "trials"))
            plot_flag_point(plot, "disconnected in some trials");
    }
}

static plot_data *create_failures(const json_t *networks, const char *omissions)
{
    struct plot_settings options = {
        .x_label = "Failed links between routers (%)",
        .y_label = "Bisection bandwidth (Gb/s)",
        .note = "Means over random trials. Points are lower bounds; whiskers reach upper bounds.",
    };
    plot_data *plot = plot_start(networks, options, omissions);
    for (size_t n = 0; n < json_array_size(networks); n++) {
        plot_start_series(plot, networks, n, PLOT_LINES);
        add_decay(plot, json_array_get(networks, n));
    }
    return plot;
}

const struct plot_kind failures_plot = {
    .name = "failures",
    .summary = "analyze, compare: bisection bandwidth as links fail",
    .commands = {"analyze", "compare"},
    .sections = {"resilience"},
    .needs = "the resilience analysis with its trials, which --trials N runs at any size",
    .has_data = has_trials,
    .create = create_failures,
};

static bool has_cost(const json_t *network)
{
    return plot_figure(network, "price") >= 0 && plot_figure(network, "throughput.lower_gbps") >= 0;
}

static void add_design(plot_data *plot, const json_t *network, bool label_all)
{
    bool beaten = json_is_false(json_object_get(network, "pareto"));
    plot_add_point(plot, plot_figure(network, "price"),
                   plot_figure(network, "throughput.lower_gbps"),
                   plot_figure(network, "throughput.upper_gbps"),
                   label_all || !beaten ? plot_text(network, "network") : NULL);
    plot_flag_point(plot, beaten ? "off the Pareto front" : NULL);
}

static bool spans_decades(const json_t *networks, const char *path)
{
    double least = INFINITY, most = 0;
    for (size_t n = 0; n < json_array_size(networks); n++) {
        least = fmin(least, plot_figure(json_array_get(networks, n), path));
        most = fmax(most, plot_figure(json_array_get(networks, n), path));
    }
    return least > 0 && most > 20 * least;
}

static plot_data *create_cost(const json_t *networks, const char *omissions)
{
    g_autofree char *note = g_strconcat(
        "Points are proven lower bounds; whiskers reach upper bounds.",
        any_positive(networks, "cost.price_from_examples") ? " Prices use example figures." : "",
        any_positive(networks, "cost.parts_without_price") ? " Some parts have no price." : "",
        plot_shared(networks, "endpoints") ? "" : " The networks differ in endpoints.",
        json_object_get(json_array_get(networks, 0), "pareto")
            ? " The front also weighs diameter, and designs whose endpoints are nodes have their "
              "own."
            : "",
        NULL);
    struct plot_settings options = {
        .x_label = "Price (catalogue's currency)",
        .y_label = "Throughput (Gb/s per endpoint)",
        .note = note,
        .log_x = spans_decades(networks, "price"),
        .log_y = spans_decades(networks, "throughput.lower_gbps"),
    };
    plot_data *plot = plot_start(networks, options, omissions);
    g_autoptr(json_t) families = json_object();
    for (size_t n = 0; n < json_array_size(networks); n++) {
        /* A search's designs are grouped. Compared networks are told apart by their labels. */
        json_t *network = json_array_get(networks, n);
        const char *family =
            json_object_get(network, "pareto") ? plot_text(network, "family") : NULL;
        plot_group(families, family ? family : "", network);
    }
    const char *family;
    json_t *members;
    json_object_foreach (families, family, members) {
        plot_add_series(plot, family, PLOT_POINTS);
        for (size_t i = 0; i < json_array_size(members); i++)
            add_design(plot, json_array_get(members, i),
                       json_array_size(networks) <= MOST_LABELLED_DESIGNS);
    }
    return plot;
}

const struct plot_kind cost_plot = {
    .name = "cost",
    .summary = "compare, explore: throughput against price",
    .commands = {"compare", "explore"},
    .sections = {"cost", "throughput"},
    .needs = "both the cost and the throughput analysis",
    .has_data = has_cost,
    .create = create_cost,
};
