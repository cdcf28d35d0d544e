/* Offering traffic to a network, for the tests of traffic. */
#ifndef WEFT_TESTS_SIMULATOR_OFFERS_H
#define WEFT_TESTS_SIMULATOR_OFFERS_H

#include "simulator/traffic/offer.h"
#include "support/support.h"

/** Fill in the first group, of which only `name` is needed. */
typedef struct scene {
    const char *name; /* of a network, or the text of a description */
    const char *pattern, *failed, *route;
    size_t flits; /* 0 is 1 */
    weft_simulation_options settings;

    weft_network *network;
    weft_table *table;
    weft_simulator *simulator;
    weft_traffic *traffic;
    struct offer *offer;
    char warnings[1024];
} scene;

/** Only opening the traffic and offering it may fail. */
weft_status scene_open(scene *opened, weft_error *error);

void scene_clear(scene *opened);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(scene, scene_clear)

/** An endpoint's next message, taken in the cycle of its creation. `created` is NEVER if none. */
struct message next_message(struct workload *workload, uint32_t endpoint);

enum {
    MOST_ENDPOINTS = 64
};

typedef double rate_matrix[MOST_ENDPOINTS][MOST_ENDPOINTS];

/** Draws rates among `count` endpoints, and returns the path of a file that lists them. */
const char *random_matrix(uint32_t count, uint64_t seed, rate_matrix rates);

double row_sum(const double *row);

/** Leaves out what is not sent, and scales the busiest row to 1. */
void fit_rates(const scene *s, rate_matrix rates);

#endif
