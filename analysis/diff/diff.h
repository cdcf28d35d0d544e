/* What the steps of a comparison share: names.c and wiring.c pair vertices, links.c compares. */
#ifndef WEFT_ANALYSIS_DIFF_H
#define WEFT_ANALYSIS_DIFF_H

#include "network/pairing.h"

#include <weft/diff.h>

enum {
    DESIGNED,
    FOUND,
    SIDES
};

enum {
    PORT_BITS = 30
};

struct weft_diff {
    VECTOR(weft_vertex_pair) vertices;
    VECTOR(weft_link_difference) links;
};

/** One of the two networks. The arrays are by vertex. */
struct diff_side {
    const weft_network *network;
    uint32_t *partner; /* on the other side, or WEFT_NONE */
    uint32_t *whole;   /* the vertex itself; for the adapters of one host, the first of them */
    bool *portless;    /* its port numbers are not compared */
    /* By model: what its named ports are compared by. NULL where ports go by their numbers. */
    uint32_t **port_labels;
};

struct diff_state {
    const weft_context *context;
    struct diff_side sides[SIDES];
    uint8_t *how; /* a weft_pairing, by designed vertex */
};

/** The port's name, if that is what it is compared by; else NULL. */
static inline const char *port_label(const struct diff_side *side, uint32_t vertex, unsigned port)
{
    const struct model *model = &side->network->models[side->network->vertices[vertex].model];
    return side->port_labels && port <= model->named_ports ? model->port_names[port - 1] : NULL;
}

/** A number below 2^PORT_BITS for the port's name, else its own; 0 where ports are not compared. */
static inline unsigned compared_port(const struct diff_side *side, uint32_t vertex, unsigned port)
{
    if (side->portless[side->whole[vertex]])
        return 0;
    uint32_t model = side->network->vertices[vertex].model;
    return port_label(side, vertex, port) ? side->port_labels[model][port - 1] : port;
}

static inline void pair_vertices(struct diff_state *comparison, uint32_t designed, uint32_t found,
                                 weft_pairing how)
{
    comparison->sides[DESIGNED].partner[designed] = found;
    comparison->sides[FOUND].partner[found] = designed;
    comparison->how[designed] = how;
}

/** Pairs as `given` says, then by GUID, name and bare name. */
weft_status pair_by_labels(struct diff_state *comparison, const char *const *given,
                           weft_error *error);

/** Pairs what is left, from the paired vertices outward. */
weft_status pair_by_wiring(struct diff_state *comparison, weft_error *error);

weft_status compare_links(const struct diff_state *comparison, weft_diff *diff, weft_error *error);

#endif
