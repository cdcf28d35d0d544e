#include "hardware/circuits/routing_compiled.h"

#include "base/context.h"
#include "base/error.h"
#include "hardware/circuits/routing_rows.h"

void compiled_route_destroy(compiled_route *route)
{
    if (!route)
        return;
    for (uint32_t a = 0; route->formulas && a < route->circuit->network->array_count; a++)
        formula_destroy(route->formulas[a]);
    pool_clear(&route->memory);
    g_free(route);
}

/* Inputs are numbered by their channels, and then come each vertex's own packets. */
static size_t input_number(const weft_network *network, uint32_t vertex, unsigned in_port)
{
    return in_port ? channel_into_port(network, vertex, in_port)
                   : (size_t)network->channel_count + vertex;
}

uint16_t *turns_from(const compiled_route *route, uint32_t vertex, unsigned in_port)
{
    return route->turns + route->first_turn[input_number(route->circuit->network, vertex, in_port)];
}

uint32_t port_offset(const weft_network *network, uint32_t vertex)
{
    uint32_t degree = out_degree(network, vertex);
    const struct channel *first = &network->channels[network->out_first[vertex]];
    if (!degree || first[degree - 1].from_port != first->from_port + degree - 1)
        return WEFT_NONE;
    return first->from_port - has_own_endpoint(network, vertex);
}

/* The formula's answer, with an output for its port. */
static weft_choice ask_formula(const compiled_route *route, struct circuit_query asked)
{
    const weft_network *network = route->circuit->network;
    struct formula *formula = formula_at(route, asked.vertex);
    if (!formula)
        return (weft_choice){WEFT_ANY};
    formula_evaluate(formula, network, asked);
    unsigned port = formula->values[formula->port];
    if (!port || channel_from_port(network, asked.vertex, port) == WEFT_NONE)
        return (weft_choice){WEFT_ANY};
    return (weft_choice){circuit_output_at(network, asked.vertex, port),
                         formula->values[formula->vc]};
}

static bool formula_delivers(const compiled_route *route, uint32_t vertex, struct delivery delivery)
{
    if (route->circuit->table->program->traits.reads_port)
        return false;
    for (unsigned vc = 0; vc < route->circuit->spec.classes; vc++) {
        weft_choice way =
            ask_formula(route, (struct circuit_query){vertex, delivery.address, 0, vc});
        if (way.port != delivery.output || way.vc != vc)
            return false;
    }
    return true;
}

/* Of several channels to a host, packets take the one into its lowest port. */
static bool is_exit(const weft_network *network, uint32_t channel)
{
    const struct channel *c = &network->channels[channel];
    if (is_router(network, c->to) || !is_endpoint(network, c->to))
        return false;
    uint32_t i = network->in_first[c->to];
    while (network->channels[network->in_channels[i]].from != c->from)
        i++;
    return network->in_channels[i] == channel;
}

static void add_deliveries(compiled_route *route)
{
    const weft_network *network = route->circuit->network;
    for (uint32_t v = 0; v < network->vertex_count; v++) {
        if (has_own_endpoint(network, v))
            adjacency_add(&route->deliveries, v, (struct delivery){network->vertices[v].endpoint});
        FOR_EACH_OUTPUT (c, network, v) {
            struct delivery delivery = {
                network->vertices[network->channels[c].to].endpoint,
                circuit_output_at(network, v, network->channels[c].from_port)};
            if (is_exit(network, c) && !formula_delivers(route, v, delivery))
                adjacency_add(&route->deliveries, v, delivery);
        }
    }
}

static void make_room_for_turns(compiled_route *route)
{
    const weft_network *network = route->circuit->network;
    size_t inputs = (size_t)network->channel_count + network->vertex_count, count = 0;
    route->first_turn = pool_new(&route->memory, size_t, inputs);
    for (size_t i = 0; route->first_turn && i < inputs; i++) {
        uint32_t vertex =
            i < network->channel_count ? network->channels[i].to : i - network->channel_count;
        route->first_turn[i] = count;
        count += (size_t)route->circuit->spec.classes * circuit_outputs(network, vertex);
    }
    route->turns = pool_new(&route->memory, uint16_t, count);
}

/* Comparing with the table. */

static bool agrees(compiled_route *route, struct circuit_query asked, weft_choice expected)
{
    weft_choice way = {WEFT_ANY};
    FOR_EACH_ADJACENT (delivery, &route->deliveries, asked.vertex) {
        if (delivery->address == asked.address)
            way = (weft_choice){delivery->output, asked.in_class};
    }
    if (way.port == WEFT_ANY)
        way = ask_formula(route, asked);
    if (way.port != expected.port || !route->turns)
        return way.port == expected.port && way.vc == expected.vc;
    size_t outputs = circuit_outputs(route->circuit->network, asked.vertex);
    uint16_t *turn =
        turns_from(route, asked.vertex, asked.in_port) + asked.in_class * outputs + way.port;
    if (!*turn)
        *turn = expected.vc + 1;
    return *turn == expected.vc + 1;
}

/* Otherwise the table and the formula treat all the inputs of a router alike. */
static bool tells_ports_apart(const compiled_route *route)
{
    return route->turns || route->circuit->table->program->traits.reads_port;
}

/* Follows a packet until it arrives, or comes where another for its address has been. `seen` holds
 * one more than that address, by input and class. */
static bool agrees_on_path(compiled_route *route, struct circuit_query asked, uint32_t *seen,
                           uint64_t *steps)
{
    const struct circuit *circuit = route->circuit;
    const weft_table *table = circuit->table;
    const weft_network *network = circuit->network;
    while (asked.vertex != network->addresses[asked.address].vertex &&
           out_degree(network, asked.vertex)) {
        weft_choice way = {0};
        ++*steps;
        if (has_routing_circuit(table, asked.vertex)) {
            struct choices ways =
                routing_choices(table->function, asked.vertex, asked.in_port,
                                (struct packet_header){asked.address, asked.in_class});
            if (!ways.count)
                return true;
            ways = circuit_ways(ways);
            way = way_for(circuit, asked.vertex, ways, asked.address);
            way.vc = way.vc == WEFT_ANY ? asked.in_class : way.vc;
            if (ways.count > 1 || !agrees(route, asked, way))
                return false;
        }
        size_t c =
            network->out_first[asked.vertex] + way.port - has_own_endpoint(network, asked.vertex);
        const struct channel *next = &network->channels[c];
        size_t input = tells_ports_apart(route) ? c : input_number(network, next->to, 0);
        if (!is_router(network, next->to) ||
            seen[input * circuit->spec.classes + way.vc] > asked.address)
            return true;
        seen[input * circuit->spec.classes + way.vc] = asked.address + 1;
        asked = (struct circuit_query){next->to, asked.address, next->to_port, way.vc};
    }
    return true;
}

static bool agrees_for_address(compiled_route *route, uint32_t address, uint32_t *seen,
                               uint64_t *steps)
{
    const source_list *from = &route->circuit->table->function->sources;
    uint32_t destination = route->circuit->network->addresses[address].vertex;
    for (const struct source_group *group = from->groups;
         group < from->groups + from->endpoint_groups; group++) {
        for (uint32_t s = group->first; s < group->first + group->count; s++) {
            uint32_t sender = from->senders[s].vertex;
            if (!agrees_on_path(route, (struct circuit_query){sender, address}, seen, steps))
                return false;
            if (sender != destination && !tells_ports_apart(route))
                break;
        }
    }
    return true;
}

static weft_status compare_with_table(compiled_route *route, uint64_t inputs, bool *same,
                                      weft_error *error)
{
    const weft_network *network = route->circuit->network;
    uint32_t limit = network->endpoint_limit;
    g_auto(pool) scratch = {0};
    size_t input_count = (size_t)network->channel_count + network->vertex_count;
    uint32_t *seen = pool_new(&scratch, uint32_t, input_count * route->circuit->spec.classes);
    if (scratch.failed)
        return weft_out_of_memory(error);
    uint64_t steps = 0;
    *same = true;
    for (uint32_t a = 0; *same && a < limit; a++) {
        if (network->addresses[a].failed || steps / (a + 1) > inputs / limit)
            continue;
        if (inputs == UINT64_MAX &&
            !context_progress(route->circuit->options.context, "compiling", (double)a / limit))
            return weft_interrupted(error);
        *same = agrees_for_address(route, a, seen, &steps);
    }
    return WEFT_OK;
}

static const char *plain_obstacle(const weft_table *table)
{
    if (!table->program)
        return "the table does not come from a route of the description";
    if (table->network->fabric_nodes)
        return "a fabric's table has more in it than the description's route";
    if (table->proof.verdict.adaptive && !table->program->traits.marks_escapes)
        return "the route offers alternatives with no escape, which only a table spreads";
    return NULL;
}

weft_status refuse_to_compile(const char *obstacle, weft_error *error)
{
    return weft_fail(error, WEFT_INFEASIBLE,
                     "the routing cannot be compiled: %s" REMEDY "give --routing table", obstacle);
}

weft_status compiled_route_create(const struct circuit *circuit, uint64_t inputs,
                                  compiled_route **route, const char **obstacle, weft_error *error)
{
    const weft_network *network = circuit->network;
    const route_program *program = circuit->table->program;
    *route = NULL;
    if ((*obstacle = plain_obstacle(circuit->table)))
        return WEFT_OK;
    g_autoptr(compiled_route) made = g_new0(compiled_route, 1);
    made->circuit = circuit;
    made->formulas = pool_new(&made->memory, struct formula *, network->array_count);
    if (!program->traits.assigns_vcs && circuit->table->proof.verdict.vcs > 1)
        make_room_for_turns(made);
    if (made->memory.failed)
        return weft_out_of_memory(error);
    for (uint32_t a = 0; a < network->array_count; a++) {
        weft_status status = program->first_body[a] == WEFT_NONE
                                 ? WEFT_OK
                                 : formula_create(circuit, a, &made->formulas[a], error);
        if (status == WEFT_LIMIT) {
            *obstacle = "the route's arithmetic is too wide for logic";
            return WEFT_OK;
        }
        TRY(status);
    }
    BUILD_ADJACENCY (&made->deliveries, network->vertex_count, &made->memory)
        add_deliveries(made);
    if (made->memory.failed)
        return weft_out_of_memory(error);
    bool same;
    TRY(compare_with_table(made, inputs, &same, error));
    if (same)
        *route = g_steal_pointer(&made);
    else
        *obstacle = "the route alone does not fix the way that the table takes";
    return WEFT_OK;
}
