/* Plots, which are views of commands' results.
 *
 * A result is one network's section, or holds several under `networks` or `designs`. The kinds
 * read:
 * - latency, accepted, bandwidth: simulate's `points`.
 * - distances, failures, cost: analyze's keys. A design's `pareto` says if it is on the front.
 * - loads: route's `load_histogram`, in the section or under its `routing`.
 * - sizes, timeline, links: workload's `jobs[].sizes`, `timeline` and `busiest_channels`.
 */
#ifndef WEFT_ANALYSIS_PLOTS_PLOTS_H
#define WEFT_ANALYSIS_PLOTS_PLOTS_H

#include "analysis/request/request.h"

/* The axes that plots of a simulation and of a sweep share. */
#define OFFERED_AXIS "Offered load (flits per endpoint per cycle)"
#define ACCEPTED_AXIS "Accepted load (flits per endpoint per cycle)"
#define LATENCY_AXIS "Mean packet latency (cycles)"
#define LINK_AXIS "Link bandwidth (Gb/s)"

#define SERIES_NAME_OPTION                                                                         \
    {                                                                                              \
        "series-name", WEFT_OPTION_LIST, "TEXT",                                                   \
            "Name a series in the plot's key; repeat it for each, in order"                        \
    }

extern const struct option plot_options[];        /* --plot, --plot-kind, --series-name */
extern const struct option single_plot_options[]; /* --plot, for a command with one kind */

/** Call before long work: checks the kind, the file's ending and folder, and that gnuplot runs.
 * Like plot_write(), it does nothing without --plot. */
weft_status plot_check(const weft_request *call, weft_error *error);

/** The same, but for the kind. */
weft_status plot_check_file(const weft_request *call, weft_error *error);

/** Whether --plot may need the data of this kind, which is not in every result. */
bool plot_may_show(const weft_request *call, const char *kind);

/** Writes the plot that --plot asks for, through call->output. */
weft_status plot_write(const weft_request *call, const weft_report *result, weft_error *error);

/** One kind of plot of call->report as SVG, which the caller frees. It stays NULL if the result has
 * no data for it or, with a warning, too many series. WEFT_SYSTEM without gnuplot. */
weft_status plot_svg(const weft_request *call, const char *kind, char **svg, weft_error *error);

/** The format that the ending of `path` names. Standard output takes SVG. */
weft_status plot_format(const char *path, const char **format, weft_error *error);

#endif
