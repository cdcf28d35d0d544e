/* Measuring one load, a list of them, and the search for saturation. */
#ifndef WEFT_SIMULATOR_MEASUREMENT_MEASURE_H
#define WEFT_SIMULATOR_MEASUREMENT_MEASURE_H

#include "simulator/measurement/meter.h"
#include "simulator/traffic/offer.h"

/** What the runs at every load have in common. */
struct experiment {
    const weft_simulator *simulator;
    const weft_simulation_options *options;
    const struct offer *offer;
    double senders; /* the sum of the offer's shares */
    uint64_t warmup, cycles;
    uint64_t crossing; /* about the most cycles that a packet takes through the empty network */
    uint64_t patience; /* the most cycles to wait, after the window, for its packets */
    double ceiling;    /* no higher load can be stable */
    /* A run goes on even though its backlog has settled, since some networks carry a load for a
     * long time and then collapse. */
    bool thorough;
    const multicast_demand *multicast_demand; /* NULL without multicasts */
    const weft_exchange_setup *exchanges;     /* NULL without a protocol */
};

/** Made by result_new(). */
struct load_point {
    weft_load_point result;
    weft_latency latency, multicast_latency;
    bool thorough;
};

/** Each is the `result` of a load_point. */
typedef VECTOR(weft_load_point *) point_list;

/** Fills in a zeroed point. `listed` passes its packets to the options' `deliver`. */
weft_status measure_point(const struct experiment *experiment, double load, bool listed,
                          struct watcher *watcher, struct load_point *point, weft_error *error);

/** Work that is reported as one stage: `done` of about `expected` runs came before these. */
struct stage {
    const char *name;
    size_t done, expected;
    bool listed;
};

/** Appends a point for each load, running them on threads. */
weft_status measure_loads(const struct experiment *experiment, const double *loads, size_t count,
                          struct stage stage, point_list *points, weft_error *error);

/** Appends the points that it tries, in rising order of load. */
weft_status find_saturation(const struct experiment *experiment, point_list *points,
                            weft_saturation *saturation, weft_error *error);

/** For qsort() of a point_list: by offered load. */
int compare_offered(const void *left, const void *right);

/** A positive load, to so many significant digits. */
double round_load(double load, int digits);

#endif
