/* The waits among hops and ejection channels, where worms deliver on their way.
 *
 * A hop waits for the hops that can follow it, and for the ejection channel of its class at its far
 * end. That in turn waits for the hops by which a worm goes on after delivering. Hops are numbered
 * as in `hops`, and the ejection channels follow, by vertex and class. */
#ifndef WEFT_MULTICAST_PROOFS_EJECTION_GRAPH_H
#define WEFT_MULTICAST_PROOFS_EJECTION_GRAPH_H

#include "multicast/rules.h"
#include "routing/proof/cycle.h"
#include "routing/proof/dependencies.h"

#include <weft/multicast.h>

/** A worm of `group` that arrives on `channel`, leaves a copy, and goes on by hop number `next`. */
struct passing_delivery {
    uint32_t channel, next, group;
};

typedef struct ejection_graph {
    dependencies *hops;
    uint32_t hop_count;
    VECTOR(struct passing_delivery) deliveries;

    /* Of the last search. */
    unsigned classes;
    const uint8_t *class_of;
    /* [hop][class]: a group, plus one, that holds that class and wants the hop. */
    uint32_t *holders;
    wait_cycle cycle;
} ejection_graph;

/** Fills in a zeroed graph that has no waits yet. */
weft_status ejection_graph_init(ejection_graph *graph, const weft_network *network, unsigned vcs,
                                const weft_context *context, weft_error *error);
void ejection_graph_clear(ejection_graph *graph);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(ejection_graph, ejection_graph_clear)

static inline uint32_t ejection_graph_number(const ejection_graph *graph, weft_hop hop)
{
    return hop.channel * graph->hops->vcs + hop.vc;
}

/** Sets `cycle`, which is empty if there is none. Without a layout the ejection channels are left
 * out. Linear in the graph's size. */
weft_status ejection_graph_search(ejection_graph *graph, const struct ejection_layout *layout,
                                  weft_error *error);

/** What stands at a place in the cycle. */
weft_resource ejection_graph_resource(const ejection_graph *graph, size_t place);

/** The number of what follows a place in the cycle. */
static inline uint32_t ejection_graph_after(const ejection_graph *graph, size_t place)
{
    return graph->cycle.items[(place + 1) % graph->cycle.count];
}

/** A group whose worm holds the ejection channel at a place in the cycle. */
uint32_t ejection_graph_holder(const ejection_graph *graph, size_t place);

#endif
