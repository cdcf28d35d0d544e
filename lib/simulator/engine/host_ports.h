/* How a host with several ports uses them all. Where each port has an address of its own, the proof
 * covers the routes from any port to any address, and the sender picks both for every packet. */
#ifndef WEFT_SIMULATOR_ENGINE_HOST_PORTS_H
#define WEFT_SIMULATOR_ENGINE_HOST_PORTS_H

#include "base/adjacency.h"
#include "simulator/simulator.h"

/** One of the ways from one endpoint to another. */
struct port_route {
    weft_hop first; /* out of the source */
    uint32_t address;
    double share; /* of the pair's packets */
    /* Below `tail_count`, and the same for routes to one endpoint that go alike after their first
     * hop. WEFT_NONE if the route is not known to share its tail. */
    uint32_t tail;
    uint32_t hops; /* router-to-router */
};

struct arrival_port {
    uint32_t address;
    double rate; /* in flits a cycle; 0 for an address on any port, beside those of the ports */
};

typedef struct host_ports {
    const weft_simulator *simulator;
    /* If not, every packet takes the table's route to its destination's own address, and the rest
     * is unset. */
    bool spread;
    /* A host sends to each address from the port that its row names, and not from all that are as
     * near. The caller may set it. */
    bool as_listed;
    ADJACENCY(struct arrival_port) arrivals; /* by endpoint */
    struct known_tail {
        uint32_t address_plus_one, hops;
    } * tails; /* by place among an endpoint's addresses, and first router */
    size_t tail_count, most_routes;
    struct port_route *routes; /* the last that were found */
} host_ports;

/** Whether hosts choose their ports under this table. O(V). */
bool host_ports_spread(const weft_table *table);

/** False if memory ran out. O(addresses). */
bool host_ports_prepare(host_ports *ports, const weft_simulator *simulator, pool *owner);

/** A copy that another thread can use. False if memory ran out. */
bool host_ports_copy(host_ports *copy, const host_ports *ports, pool *owner);

/** Lists in `routes` the shortest of the table's routes from any port of one endpoint to any of
 * another's, and returns how many there are: 0 if none arrives. The ports of arrival share the
 * packets by their rates, and so do the sending ports that lead to each. O(ports^2 * hops). */
size_t host_ports_find(host_ports *ports, uint32_t source, uint32_t destination);

/** The flits a cycle that an output can carry. */
static inline double output_rate(const weft_simulator *simulator, uint32_t output)
{
    return (double)CYCLE_TICKS / simulator->outputs[output].timing.period;
}

#endif
