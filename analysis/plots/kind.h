/* What a kind of plot is, and how kinds read a result. */
#ifndef WEFT_ANALYSIS_PLOTS_KIND_H
#define WEFT_ANALYSIS_PLOTS_KIND_H

#include "analysis/plots/plots.h"

struct plot_kind {
    weft_info info;
    const char *commands[4]; /* whose --plot offers it */
    const char *sections[2]; /* that --only must not leave out */
    const char *option;      /* that must list several values */
    const char *needs;       /* told to the user when there is no data */
    bool (*has_data)(const weft_report *network);
    /** `networks` is a list of those that have data, and is not empty. */
    plot_data *(*create)(const weft_report *networks);
};

extern const struct plot_kind latency_plot, accepted_plot, bandwidth_plot;
extern const struct plot_kind distances_plot, loads_plot, failures_plot, cost_plot;
extern const struct plot_kind sizes_plot, timeline_plot, links_plot;

/** Whether all the networks have the same number or text at `path`, or all have none. */
bool all_share(const weft_report *networks, const char *path);

/** A list that borrows the items of another, by rising number at `key`. */
weft_report *sorted_by(const weft_report *list, const char *key);

#endif
