#include "simulator/engine/host_ports.h"

#include "routing/path.h"

static double channel_rate(const weft_simulator *simulator, uint32_t channel)
{
    return output_rate(simulator, simulator->channel_outputs[channel]);
}

/* Adaptive routes have alternatives of their own. */
bool host_ports_spread(const weft_table *table)
{
    const weft_network *network = table->network;
    if (!hosts_pick_ports(network) || table->proof.verdict.adaptive)
        return false;
    for (uint32_t v = 0; v < network->vertex_count; v++) {
        if (has_several_ports(network, v))
            return true;
    }
    return false;
}

/* The endpoint whose packets may be sent to the address, or WEFT_NONE. */
static uint32_t owner_of(const weft_network *network, uint32_t address)
{
    const struct address *at = &network->addresses[address];
    return at->failed || at->offset ? WEFT_NONE : network->vertices[at->vertex].endpoint;
}

static struct arrival_port describe_arrival(const weft_simulator *simulator, uint32_t address)
{
    const struct address *at = &simulator->network->addresses[address];
    uint32_t channel =
        at->port ? channel_into_port(simulator->network, at->vertex, at->port) : WEFT_NONE;
    return (struct arrival_port){address,
                                 channel == WEFT_NONE ? 0 : channel_rate(simulator, channel)};
}

bool host_ports_prepare(host_ports *ports, const weft_simulator *simulator, pool *owner)
{
    const weft_network *network = simulator->network;
    *ports = (host_ports){simulator, host_ports_spread(simulator->table)};
    if (!ports->spread)
        return true;
    uint32_t count = network->address_count, most_arrivals = 1, most_outputs = 1;
    BUILD_ADJACENCY (&ports->arrivals, count, owner) {
        for (uint32_t a = 0; a < count; a++) {
            if (owner_of(network, a) != WEFT_NONE)
                adjacency_add(&ports->arrivals, owner_of(network, a),
                              describe_arrival(simulator, a));
        }
    }
    if (owner->failed)
        return false;
    for (uint32_t e = 0; e < network->endpoint_limit; e++) {
        most_arrivals = MAX(most_arrivals, adjacency_count(&ports->arrivals, e));
        most_outputs = MAX(most_outputs, out_degree(network, network->addresses[e].vertex));
    }
    ports->tail_count = (size_t)most_arrivals * network->vertex_count;
    ports->most_routes = (size_t)most_arrivals * most_outputs;
    return host_ports_copy(ports, ports, owner);
}

bool host_ports_copy(host_ports *copy, const host_ports *ports, pool *owner)
{
    *copy = *ports;
    copy->tails = pool_new(owner, struct known_tail, ports->tail_count);
    copy->routes = pool_new(owner, struct port_route, ports->most_routes);
    return !owner->failed;
}

/* `place` is that of the address among its endpoint's. */
static struct port_route trace_route(host_ports *ports, weft_hop first, uint32_t address,
                                     uint32_t place)
{
    const weft_table *table = ports->simulator->table;
    uint32_t router = table->network->channels[first.channel].to;
    if (first.vc || !is_router(table->network, router) ||
        routing_reads_port(table->function, router, address))
        return (struct port_route){first, address, 0, WEFT_NONE,
                                   route_hops_after(table->function, first, address)};
    uint32_t tail = place * table->network->vertex_count + router;
    if (ports->tails[tail].address_plus_one != address + 1)
        ports->tails[tail] =
            (struct known_tail){address + 1, route_hops_after(table->function, first, address)};
    return (struct port_route){first, address, 0, tail, ports->tails[tail].hops};
}

/* Appends the shortest routes to one address, sharing out 1 among them, and returns the new end. A
 * port other than the table's starts on VC 0, as in the proof. */
static struct port_route *add_routes(host_ports *ports, uint32_t vertex, uint32_t address,
                                     uint32_t place, struct port_route *start)
{
    const weft_simulator *simulator = ports->simulator;
    const weft_network *network = simulator->network;
    weft_hop listed =
        routing_next_hop(simulator->table->function, vertex, 0, (struct packet_header){address});
    struct port_route *end = start;
    double total = 0;
    FOR_EACH_OUTPUT (c, network, vertex) {
        if (c != listed.channel && is_router(network, vertex))
            continue;
        struct port_route route =
            trace_route(ports, c == listed.channel ? listed : (weft_hop){c, 0}, address, place);
        if (route.hops == WEFT_NONE || (end > start && route.hops > start->hops))
            continue;
        if (end > start && route.hops < start->hops) {
            end = start;
            total = 0;
        }
        total += route.share = channel_rate(simulator, c);
        *end++ = route;
    }
    for (struct port_route *route = start; route < end; route++) {
        if (ports->as_listed && route->first.channel == listed.channel) {
            *start = *route;
            start->share = 1;
            return start + 1;
        }
        route->share /= total;
    }
    return end;
}

size_t host_ports_find(host_ports *ports, uint32_t source, uint32_t destination)
{
    uint32_t vertex = ports->simulator->network->addresses[source].vertex;
    const struct arrival_port *arrivals =
        ports->arrivals.items + ports->arrivals.first[destination];
    struct port_route *routes = ports->routes;
    size_t count = 0;
    double total = 0;
    /* The endpoint's own address comes last. If it is on no one port, it is a last resort. */
    for (uint32_t place = adjacency_count(&ports->arrivals, destination); place-- > 0;) {
        struct port_route *added = routes + count;
        size_t more = add_routes(ports, vertex, arrivals[place].address, place, added) - added;
        double rate = arrivals[place].rate;
        if (!more || (count && added->hops + (rate == 0) > routes->hops))
            continue;
        if (count && added->hops < routes->hops) {
            added = memmove(routes, added, more * sizeof *added);
            count = 0;
            total = 0;
        }
        rate = rate > 0 ? rate : 1;
        for (size_t i = 0; i < more; i++)
            added[i].share *= rate;
        count += more;
        total += rate;
    }
    for (size_t i = 0; i < count; i++)
        routes[i].share /= total;
    return count;
}
