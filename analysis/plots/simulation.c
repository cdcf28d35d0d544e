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
static char *describe(const weft_report *networks, const weft_report *network, size_t count,
                      bool shared)
{
    GString *name = g_string_new(NULL);
    for (size_t t = 0; t < count; t++) {
        const weft_report *value = weft_report_find(network, traits[t].path);
        if (!weft_report_kind(value) || all_share(networks, traits[t].path) != shared)
            continue;
        g_string_append(name, name->len ? ", " : "");
        if (value->kind == WEFT_VALUE_TEXT)
            g_string_append(name, value->text);
        else
            g_string_append_printf(name, "%g", value->number);
        g_string_append(name, traits[t].unit ? traits[t].unit : "");
    }
    return g_string_free(name, false);
}

static plot_data *start(const weft_report *networks, struct plot_settings settings)
{
    g_autofree char *title = describe(networks, weft_report_at(networks, 0), ALL_TRAITS, true);
    settings.title = title;
    return plot_create(&settings);
}

static bool has_status(const weft_report *point, const char *status)
{
    return g_strcmp0(weft_report_text(point, "status"), status) == 0;
}

static bool has_points(const weft_report *network)
{
    return weft_report_find(network, "points.0");
}

static plot_data *plot_against_load(const weft_report *networks, struct plot_settings settings,
                                    void (*add)(plot_data *plot, const weft_report *point))
{
    settings.x_label = OFFERED_AXIS;
    plot_data *plot = start(networks, settings);
    FOR_EACH_PART (network, networks) {
        g_autofree char *name = describe(networks, network, ALL_TRAITS, false);
        plot_add_series(plot, name, PLOT_LINES);
        g_autoptr(weft_report) points = sorted_by(weft_report_find(network, "points"), "offered");
        FOR_EACH_PART (point, points) {
            add(plot, point);
            if (!has_status(point, "stable"))
                plot_flag_point(plot, weft_report_text(point, "status"));
        }
    }
    return plot;
}

/* Past saturation, the latency that was measured tells only how long the run was. */
static void add_latency(plot_data *plot, const weft_report *point)
{
    plot_add_estimate(plot, weft_report_number(point, "offered"),
                      has_status(point, "stable") ? weft_report_number(point, "latency") : NAN,
                      weft_report_number(point, "latency_margin"));
}

static plot_data *create_latency(const weft_report *networks)
{
    struct plot_settings settings = {.y_label = LATENCY_AXIS,
                                     .note = "Whiskers are 95% confidence intervals."};
    return plot_against_load(networks, settings, add_latency);
}

const struct plot_kind latency_plot = {
    .info = {"latency", "simulate: latency against offered load"},
    .commands = {"simulate"},
    .needs = "a simulated load",
    .has_data = has_points,
    .create = create_latency,
};

static void add_accepted(plot_data *plot, const weft_report *point)
{
    plot_add_estimate(plot, weft_report_number(point, "offered"),
                      has_status(point, "deadlock") ? NAN : weft_report_number(point, "accepted"),
                      0);
}

static plot_data *create_accepted(const weft_report *networks)
{
    struct plot_settings settings = {.y_label = ACCEPTED_AXIS};
    return plot_against_load(networks, settings, add_accepted);
}

const struct plot_kind accepted_plot = {
    .info = {"accepted", "simulate: accepted against offered load"},
    .commands = {"simulate"},
    .needs = "a simulated load",
    .has_data = has_points,
    .create = create_accepted,
};

static bool has_link_rate(const weft_report *network)
{
    return has_points(network) && weft_report_number(network, "link_gbps") > 0;
}

/* A search brackets the highest stable load. Without one, the most that was accepted is the
 * network's limit only if some load saturated it. */
static void add_throughput(plot_data *plot, const weft_report *network)
{
    double x = weft_report_number(network, "link_gbps"), most = NAN;
    bool saturated = false, deadlocked = false;
    FOR_EACH_PART (point, weft_report_find(network, "points")) {
        saturated |= has_status(point, "saturated");
        deadlocked |= has_status(point, "deadlock");
        most = fmax(most, weft_report_number(point, "accepted_gbps"));
    }
    double flit_gbps = weft_report_number(network, "setup.flit_bits") *
                       weft_report_number(network, "setup.clock_ghz");
    double stable = fmax(weft_report_number(network, "saturation.load"), 0) * flit_gbps;
    double unstable = weft_report_number(network, "saturation.unstable_load") * flit_gbps;
    if (deadlocked) {
        plot_add_point(plot, x, NAN, NAN, NULL);
        plot_flag_point(plot, "deadlock");
    } else if (weft_report_find(network, "saturation")) {
        plot_add_point(plot, x, stable, fmax(stable, unstable), NULL);
    } else {
        plot_add_point(plot, x, most, most, NULL);
        plot_flag_point(plot, saturated ? NULL : "not saturated: a lower bound");
    }
}

static plot_data *create_bandwidth(const weft_report *networks)
{
    bool searched = weft_report_find(networks, "0.saturation");
    struct plot_settings settings = {
        .x_label = LINK_AXIS,
        .y_label = "Throughput (Gb/s per endpoint)",
        .note = searched
                    ? "Points are the highest stable loads; whiskers reach the lowest unstable."
                    : "Points are the most that was accepted at any load tried.",
        .log_x = true,
        .log_y = true,
    };
    plot_data *plot = start(networks, settings);
    g_autoptr(weft_report) rising = sorted_by(networks, "link_gbps");
    g_autoptr(GHashTable) plotted = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    FOR_EACH_PART (first, networks) {
        char *name = describe(networks, first, ALL_TRAITS - 1, false);
        if (!g_hash_table_add(plotted, name))
            continue;
        plot_add_series(plot, name, PLOT_LINES);
        FOR_EACH_PART (network, rising) {
            g_autofree char *own = describe(networks, network, ALL_TRAITS - 1, false);
            if (g_str_equal(own, name))
                add_throughput(plot, network);
        }
    }
    return plot;
}

const struct plot_kind bandwidth_plot = {
    .info = {"bandwidth", "simulate: throughput against link bandwidth"},
    .commands = {"simulate"},
    .option = "link-gbps",
    .needs = "several link rates, as in --link-gbps 16,64,256",
    .has_data = has_link_rate,
    .create = create_bandwidth,
};
