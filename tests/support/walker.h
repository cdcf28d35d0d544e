/* A second opinion on routing tables that shares no code with the library: it reads network.json
 * and routes.csv itself, walks every pair on its own, and sorts the dependencies topologically. */
#ifndef WEFT_TESTS_WALKER_H
#define WEFT_TESTS_WALKER_H

#include <stdbool.h>

struct walk {
    long pairs, lost;
    bool acyclic;
    int vcs;
    /* These take the first of any alternatives. */
    long hops, max_hops, max_load;
};

struct walk walk_files(const char *network_json, const char *routes_csv);

/** The Gb/s of the busiest sender when the first channel is full. `rate` gives the traffic between
 * two endpoints by their numbers, all of which must arrive. Alternatives share it evenly. */
double carry_files(const char *network_json, const char *routes_csv,
                   double (*rate)(long from, long to));

#endif
