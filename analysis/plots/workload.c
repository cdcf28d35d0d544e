/* Plots of timed jobs. */
#include "analysis/plots/kind.h"

/* Where several networks are compared, each has its jobs under `workload`. */
static const weft_report *jobs_of(const weft_report *network)
{
    const weft_report *jobs = weft_report_find(network, "jobs");
    return jobs ? jobs : weft_report_find(network, "workload.jobs");
}

static bool has_sizes(const weft_report *network)
{
    FOR_EACH_PART (job, jobs_of(network)) {
        if (weft_report_find(job, "sizes"))
            return true;
    }
    return false;
}

static void add_size(plot_data *plot, const weft_report *size, double seconds)
{
    plot_add_estimate(plot, weft_report_number(size, "bytes"), 1e6 * seconds, 0);
}

static void add_curve(plot_data *plot, const char *name, const weft_report *sizes, const char *key)
{
    plot_add_series(plot, name, PLOT_LINES);
    FOR_EACH_PART (size, sizes)
        add_size(plot, size, weft_report_number(size, key));
}

static void add_algorithm(plot_data *plot, const char *name, const weft_report *sizes)
{
    plot_add_series(plot, name, PLOT_LINES);
    FOR_EACH_PART (size, sizes) {
        FOR_EACH_PART (time, weft_report_find(size, "algorithms")) {
            if (g_str_equal(weft_report_text(time, "algorithm"), name))
                add_size(plot, size, weft_report_number(time, "seconds"));
        }
    }
}

/* One job on one network has a curve for each algorithm, if those were timed. */
static void add_sole_job(plot_data *plot, const weft_report *job)
{
    const weft_report *sizes = weft_report_find(job, "sizes");
    FOR_EACH_PART (time, weft_report_find(job, "algorithms")) {
        if (!weft_report_text(time, "left_out"))
            add_algorithm(plot, weft_report_text(time, "algorithm"), sizes);
    }
    if (!weft_report_find(job, "algorithms.0"))
        add_curve(plot, "time", sizes, "seconds");
    add_curve(plot, "least time", sizes, "bound_seconds");
    if (weft_report_number(job, "endpoint_sum_bound_seconds") >
        weft_report_number(job, "bound_seconds"))
        add_curve(plot, "least if ranks add", sizes, "endpoint_sum_bound_seconds");
}

static plot_data *create_sizes(const weft_report *networks)
{
    const weft_report *first = weft_report_at(networks, 0);
    const char *job_name = weft_report_text(jobs_of(first), "0.job");
    bool one_network = weft_report_count(networks) == 1;
    bool one_job = weft_report_count(jobs_of(first)) == 1;
    g_autofree char *title =
        g_strconcat(one_job ? job_name : "Each job alone", one_network ? " on " : NULL,
                    weft_report_text(first, "network"), NULL);
    plot_data *plot = plot_create(&(struct plot_settings){
        title, "Size at each rank (bytes)", "Time (µs)", .log_x = true, .log_y = true});
    FOR_EACH_PART (network, networks) {
        FOR_EACH_PART (job, jobs_of(network)) {
            g_autofree char *name = g_strconcat(
                one_job ? "" : weft_report_text(job, "job"), one_job || one_network ? "" : " on ",
                one_network ? "" : weft_report_text(network, "network"), NULL);
            if (one_job && one_network)
                add_sole_job(plot, job);
            else if (weft_report_find(job, "sizes"))
                add_curve(plot, name, weft_report_find(job, "sizes"), "seconds");
        }
    }
    return plot;
}

const struct plot_kind sizes_plot = {
    .info = {"sizes", "workload, or --job: a collective's time against its size"},
    .commands = {"workload", "compare", "explore"},
    .needs = "a job that is one collective",
    .has_data = has_sizes,
    .create = create_sizes,
};

static bool has_timeline(const weft_report *network)
{
    return weft_report_find(network, "timeline") && weft_report_number(network, "seconds") > 0;
}

static double lane_height(const weft_report *lanes, size_t index)
{
    return (double)(weft_report_count(lanes) - index);
}

/* Computation has the upper half of a lane, so that what overlaps it shows. */
static void add_activity(plot_data *plot, const weft_report *lanes, const char *activity,
                         double scale)
{
    double offset = g_str_equal(activity, "computation") ? PLOT_SPAN_HEIGHT : -PLOT_SPAN_HEIGHT;
    plot_add_series(plot, activity, PLOT_SPANS);
    FOR_EACH_PART (lane, lanes) {
        FOR_EACH_PART (span, weft_report_find(lane, "spans")) {
            if (g_str_equal(weft_report_text(span, "activity"), activity))
                plot_add_span(plot, scale * weft_report_number(span, "start_seconds"),
                              scale * weft_report_number(span, "end_seconds"),
                              lane_height(lanes, lane_index) + offset / 2);
        }
    }
}

static plot_data *create_timeline(const weft_report *networks)
{
    const weft_report *network = weft_report_at(networks, 0);
    const weft_report *lanes = weft_report_find(network, "timeline");
    double seconds = weft_report_number(network, "seconds");
    double scale = seconds >= 1 ? 1 : seconds >= 1e-3 ? 1e3 : 1e6;
    plot_data *plot = plot_create(&(struct plot_settings){weft_report_text(network, "network"),
                                                          scale == 1     ? "Time (s)"
                                                          : scale == 1e3 ? "Time (ms)"
                                                                         : "Time (µs)",
                                                          .x_from_zero = true});
    FOR_EACH_PART (job, jobs_of(network))
        plot_add_note(plot, "Job %zu is %s.", job_index, weft_report_text(job, "job"));
    g_autoptr(GHashTable) plotted = g_hash_table_new(g_str_hash, g_str_equal);
    FOR_EACH_PART (lane, lanes) {
        g_autofree char *name = g_strdup_printf("%.0f: %s", weft_report_number(lane, "job"),
                                                weft_report_text(lane, "lane"));
        plot_name_y(plot, lane_height(lanes, lane_index),
                    weft_report_find(network, "jobs.1") ? name : weft_report_text(lane, "lane"));
        FOR_EACH_PART (span, weft_report_find(lane, "spans")) {
            const char *activity = weft_report_text(span, "activity");
            if (g_hash_table_add(plotted, (char *)activity))
                add_activity(plot, lanes, activity, scale);
        }
    }
    return plot;
}

const struct plot_kind timeline_plot = {
    .info = {"timeline", "workload: when ranks compute and communicate"},
    .commands = {"workload"},
    .needs = "a job that takes some time",
    .has_data = has_timeline,
    .create = create_timeline,
};

static bool has_busy_channels(const weft_report *network)
{
    return weft_report_find(network, "busiest_channels.0");
}

static plot_data *create_links(const weft_report *networks)
{
    const weft_report *channels = weft_report_find(networks, "0.busiest_channels");
    plot_data *plot = plot_create(&(struct plot_settings){
        weft_report_text(networks, "0.network"), "The busiest channels", "Bandwidth in use (%)"});
    for (int peak = 0; peak <= 1; peak++) {
        plot_add_series(plot, peak ? "at the peak" : "on average", PLOT_BARS);
        FOR_EACH_PART (channel, channels)
            plot_add_estimate(plot, (double)channel_index,
                              100 * weft_report_number(channel, peak ? "peak_use" : "use"), 0);
    }
    FOR_EACH_PART (channel, channels) {
        g_autofree char *name = g_strdup_printf("%s:%.0f to %s", weft_report_text(channel, "from"),
                                                weft_report_number(channel, "from_port"),
                                                weft_report_text(channel, "to"));
        plot_name_x(plot, (double)channel_index, name);
    }
    return plot;
}

const struct plot_kind links_plot = {
    .info = {"links", "workload: the use of the busiest channels"},
    .commands = {"workload"},
    .needs = "a job that sends some data",
    .has_data = has_busy_channels,
    .create = create_links,
};
