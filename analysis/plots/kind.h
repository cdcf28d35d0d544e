/* What a kind of plot is, and how kinds read a result. */
#ifndef WEFT_ANALYSIS_PLOTS_KIND_H
#define WEFT_ANALYSIS_PLOTS_KIND_H

#include "analysis/plots/plots.h"

struct plot_kind {
    const char *name, *summary;
    const char *commands[4]; /* whose --plot offers it */
    const char *sections[2]; /* that --only must not leave out */
    const char *option;      /* that must list several values */
    const char *needs;       /* told to the user when there is no data */
    bool (*has_data)(const json_t *network);
    /** `networks` is an array of those that have data, and is not empty. */
    plot_data *(*create)(const json_t *networks, const char *omissions);
};

extern const struct plot_kind latency_plot, accepted_plot, bandwidth_plot;
extern const struct plot_kind distances_plot, loads_plot, failures_plot, cost_plot;

/** Follows keys, as in "bisection.lower_gbps". NULL, or NAN, where there is no such value. */
const json_t *plot_member(const json_t *object, const char *path);
const char *plot_text(const json_t *object, const char *path);
double plot_figure(const json_t *object, const char *path);

/** Whether all the networks have the same value at `path`, or all have none. */
bool plot_shared(const json_t *networks, const char *path);

/** The members of an array, by rising figure at `key`. */
GPtrArray *plot_sorted(const json_t *array, const char *key);

/** Adds to the array that the object `groups` has under `name`. */
void plot_group(json_t *groups, const char *name, json_t *member);

/** A plot whose note is followed by `omissions`. One network's name is its title. */
plot_data *plot_start(const json_t *networks, struct plot_settings options, const char *omissions);

/** Starts the series of one of the networks, which has a name in the key if there are others. */
void plot_start_series(plot_data *plot, const json_t *networks, size_t index,
                       enum plot_style style);

#endif
