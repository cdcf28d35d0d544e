/* Plots of simulate's results. */
#include "analysis/plots/kind.h"

#include <math.h>

/* What can differ between the entries of one result. The last is the bandwidth plot's x. */
static const struct {
    const char *path, *unit;
} traits[] = {
    {"network"},
    {"setup.router"},
    {"traffic.name", " traffic"},
    {"setup.packet", "-flit packets"},
    {"link_gbps", " Gb/s links"},
};

enum {
    ALL_TRAITS = G_N_ELEMENTS(traits)
};

/* Of the first `count` traits, those that all entries share, or else those that they do not. */
static char *describe(const json_t *networks, const json_t *network, size_t count, bool shared)
{
    if (!shared && plot_text(network, "label"))
        return g_strdup(plot_text(network, "label"));
    GString *name = g_string_new(NULL);
    for (size_t t = 0; t < count; t++) {
        const json_t *value = plot_member(network, traits[t].path);
        if (!value || plot_shared(networks, traits[t].path) != shared)
            continue;
        g_string_append(name, name->len ? ", " : "");
        if (json_is_string(value))
            g_string_append(name, json_string_value(value));
        else
            g_string_append_printf(name, "%g", json_number_value(value));
        g_string_append(name, traits[t].unit ? traits[t].unit : "");
    }
    return g_string_free(name, false);
}

static plot_data *start(const json_t *networks, struct plot_settings options, const char *omissions)
{
    g_autofree char *title = describe(networks, json_array_get(networks, 0), ALL_TRAITS, true);
    options.title = title;
    return plot_start(networks, options, omissions);
}

static bool has_status(const json_t *point, const char *status)
{
    return g_strcmp0(plot_text(point, "status"), status) == 0;
}

static bool has_points(const json_t *network)
{
    return json_array_size(json_object_get(network, "points")) > 0;
}

static plot_data *plot_against_load(const json_t *networks, struct plot_settings options,
                                    const char *omissions,
                                    void (*add)(plot_data *plot, const json_t *point))
{
    options.x_label = "Offered load (flits per endpoint per cycle)";
    plot_data *plot = start(networks, options, omissions);
    for (size_t n = 0; n < json_array_size(networks); n++) {
        const json_t *network = json_array_get(networks, n);
        g_autofree char *name = describe(networks, network, ALL_TRAITS, false);
        plot_add_series(plot, name, PLOT_LINES);
        g_autoptr(GPtrArray) points = plot_sorted(json_object_get(network, "points"), "offered");
        for (guint i = 0; i < points->len; i++) {
            add(plot, points->pdata[i]);
            if (!has_status(points->pdata[i], "stable"))
                plot_flag_point(plot, plot_text(points->pdata[i], "status"));
        }
    }
    return plot;
}

/* Past saturation, the latency that was measured tells only how long the run was. */
static void add_latency(plot_data *plot, const json_t *point)
{
    plot_add_estimate(plot, plot_figure(point, "offered"),
                      has_status(point, "stable") ? plot_figure(point, "latency") : NAN,
                      plot_figure(point, "latency_margin"));
}

static plot_data *create_latency(const json_t *networks, const char *omissions)
{
    struct plot_settings options = {.y_label = "Mean packet latency (cycles)",
                                    .note = "Whiskers are 95% confidence intervals."};
    return plot_against_load(networks, options, omissions, add_latency);
}

const struct plot_kind latency_plot = {
    .name = "latency",
    .summary = "simulate: latency against offered load",
    .commands = {"simulate"},
    .needs = "a simulated load",
    .has_data = has_points,
    .create = create_latency,
};

static void add_accepted(plot_data *plot, const json_t *point)
{
    plot_add_estimate(plot, plot_figure(point, "offered"),
                      has_status(point, "deadlock") ? NAN : plot_figure(point, "accepted"), 0);
}

static plot_data *create_accepted(const json_t *networks, const char *omissions)
{
    struct plot_settings options = {.y_label = "Accepted load (flits per endpoint per cycle)"};
    return plot_against_load(networks, options, omissions, add_accepted);
}

const struct plot_kind accepted_plot = {
    .name = "accepted",
    .summary = "simulate: accepted against offered load",
    .commands = {"simulate"},
    .needs = "a simulated load",
    .has_data = has_points,
    .create = create_accepted,
};

static bool has_link_rate(const json_t *network)
{
    return has_points(network) && plot_figure(network, "link_gbps") > 0;
}

/* A search brackets the highest stable load. Without one, the most that was accepted is the
 * network's limit only if some load saturated it. */
static void add_throughput(plot_data *plot, const json_t *network)
{
    double x = plot_figure(network, "link_gbps"), most = NAN;
    bool saturated = false, deadlocked = false;
    const json_t *points = json_object_get(network, "points");
    for (size_t i = 0; i < json_array_size(points); i++) {
        const json_t *point = json_array_get(points, i);
        saturated |= has_status(point, "saturated");
        deadlocked |= has_status(point, "deadlock");
        most = fmax(most, plot_figure(point, "accepted_gbps"));
    }
    double flit_gbps =
        plot_figure(network, "setup.flit_bits") * plot_figure(network, "setup.clock_ghz");
    double stable = fmax(plot_figure(network, "saturation.load"), 0) * flit_gbps;
    double unstable = plot_figure(network, "saturation.unstable_load") * flit_gbps;
    if (deadlocked) {
        plot_add_point(plot, x, NAN, NAN, NULL);
        plot_flag_point(plot, "deadlock");
    } else if (json_object_get(network, "saturation")) {
        plot_add_point(plot, x, stable, fmax(stable, unstable), NULL);
    } else {
        plot_add_point(plot, x, most, most, NULL);
        plot_flag_point(plot, saturated ? NULL : "not saturated: a lower bound");
    }
}

static plot_data *create_bandwidth(const json_t *networks, const char *omissions)
{
    bool searched = json_object_get(json_array_get(networks, 0), "saturation");
    struct plot_settings options = {
        .x_label = "Link bandwidth (Gb/s)",
        .y_label = "Throughput (Gb/s per endpoint)",
        .note = searched
                    ? "Points are the highest stable loads; whiskers reach the lowest unstable."
                    : "Points are the most that was accepted at any load tried.",
        .log_x = true,
        .log_y = true,
    };
    plot_data *plot = start(networks, options, omissions);
    g_autoptr(json_t) groups = json_object();
    for (size_t n = 0; n < json_array_size(networks); n++) {
        json_t *network = json_array_get(networks, n);
        g_autofree char *name = describe(networks, network, ALL_TRAITS - 1, false);
        plot_group(groups, name, network);
    }
    const char *name;
    json_t *group;
    json_object_foreach (groups, name, group) {
        plot_add_series(plot, name, PLOT_LINES);
        g_autoptr(GPtrArray) rates = plot_sorted(group, "link_gbps");
        for (guint i = 0; i < rates->len; i++)
            add_throughput(plot, rates->pdata[i]);
    }
    return plot;
}

const struct plot_kind bandwidth_plot = {
    .name = "bandwidth",
    .summary = "simulate: throughput against link bandwidth",
    .commands = {"simulate"},
    .option = "link-gbps",
    .needs = "several link rates, as in --link-gbps 16,64,256",
    .has_data = has_link_rate,
    .create = create_bandwidth,
};
