/* An estimate, laid open for synthesis and calibration, and the prices that go into it. */
#ifndef WEFT_HARDWARE_GATES_GATES_H
#define WEFT_HARDWARE_GATES_GATES_H

#include "hardware/circuits/circuit.h"
#include "hardware/gates/router.h"
#include "hardware/gates/synthesis.h"

/** What stands behind each kind from weft_estimate_gates(). */
struct priced_kind {
    weft_router_kind kind;
    struct router_sizes sizes;
    weft_routing_logic routing;
    weft_synthesis measured;
};

static inline const struct router_sizes *kind_sizes(const weft_router_kind *kind)
{
    return &((const struct priced_kind *)kind)->sizes;
}

/** What an estimate may leave out of weft_estimate_gates()'s. */
enum {
    WITHOUT_ROUTING = 1, /* the circuits that find the way, which alone need a table */
    WITHOUT_SRAM = 2,    /* every buffer is then flip-flops, as synthesis makes it */
};

weft_status gates_estimate(const struct circuit *circuit, unsigned without, weft_gates **gates,
                           weft_error *error);

/** Sets logic[v], which starts zeroed, for every vertex, hosts too, with all its copies counted.
 * `form` is the option `routing`; the whole network takes one form. Among many like vertices only a
 * sample is worked out. O(addresses * routers). */
weft_status price_routing_logic(const weft_table *table, const char *form,
                                weft_routing_logic *logic, weft_error *error);

/** The same for one vertex alone, which is always worked out. The benchmark checks this one. */
weft_status price_vertex_routing(const weft_table *table, uint32_t vertex,
                                 weft_routing_logic *logic, weft_error *error);

/** Adds to shares[v] what router v is charged with: the ports of its own endpoint and of the hosts
 * on it, and the stages and serialisers of the links that leave it or those hosts. A host on
 * several routers counts at the first. `logic` is by vertex. O(vertices + channels). */
void price_surroundings(const struct circuit *circuit, const weft_routing_logic *logic,
                        bool has_sram, struct link_hardware *shares);

/** Measures one router, or for WEFT_NONE the flattened network. Fills in the job's folder and top.
 */
weft_status measure_hardware(synthesiser *tool, const weft_table *table,
                             const weft_hardware_options *options, uint32_t router,
                             struct synthesis_job job, struct synthesis *result, weft_error *error);

#endif
