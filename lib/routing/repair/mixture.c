#include "routing/repair/mixture.h"

#include "base/error.h"

static void offer(mixture *mixed, weft_choice way, unsigned in_vc)
{
    way.vc = way.vc == WEFT_ANY ? in_vc : way.vc;
    for (size_t i = 0; i < mixed->ways.count; i++) {
        if (mixed->ways.items[i].out.port == way.port && mixed->ways.items[i].out.vc == way.vc)
            return;
    }
    mixed->exhausted |= !vector_push(&mixed->ways, (struct rule_case){WEFT_ANY, WEFT_ANY, way});
}

static bool is_one_way(struct choices a, struct choices b)
{
    return a.count == 1 && b.count == 1 && a.cases->out.port == b.cases->out.port &&
           a.cases->out.vc == b.cases->out.vc;
}

static struct choices mixed_choices(const routing_function *function, uint32_t vertex,
                                    unsigned in_port, struct packet_header header)
{
    mixture *mixed = (mixture *)function;
    const struct choices both[] = {routing_choices(mixed->from, vertex, in_port, header),
                                   routing_choices(mixed->to, vertex, in_port, header)};
    bool reads_port = both[0].reads_port || both[1].reads_port;
    if (is_one_way(both[0], both[1]))
        return (struct choices){both[0].cases, 1, reads_port};
    mixed->ways.count = 0;
    for (int side = 0; side < 2; side++) {
        struct choices own = both[side], other = both[!side];
        if (!own.count)
            offer(mixed, (weft_choice){0}, header.vc);
        for (size_t i = 0; i < own.count; i++) {
            weft_choice way = own.cases[i].out;
            offer(mixed, way, header.vc);
            if (mixed->lanes_apart && other.count)
                offer(mixed, (weft_choice){way.port, other.cases->out.vc}, header.vc);
        }
    }
    return (struct choices){mixed->ways.items, mixed->ways.count, reads_port};
}

static const struct routing_methods mixture_methods = {mixed_choices};

weft_status mixture_prepare(mixture *mixed, const routing_function *from,
                            const routing_function *to, bool lanes_apart, weft_error *error)
{
    const weft_network *network = from->network;
    *mixed = (mixture){.from = from, .to = to, .lanes_apart = lanes_apart};
    g_autofree bool *has_rules = g_try_new(bool, network->vertex_count + 1);
    if (!has_rules)
        return weft_out_of_memory(error);
    for (uint32_t v = 0; v < network->vertex_count; v++)
        has_rules[v] = from->has_rules[v] || to->has_rules[v];
    TRY(routing_function_init(&mixed->function, &mixture_methods, network, has_rules, error));
    mixed->function.vc_limit = MAX(from->vc_limit, to->vc_limit);
    for (uint32_t v = 0; v < network->vertex_count; v++)
        mixed->function.reads_port[v] = from->reads_port[v] || to->reads_port[v];
    return WEFT_OK;
}

void mixture_clear(mixture *mixed)
{
    pool_clear(&mixed->function.memory);
    g_free(mixed->ways.items);
    *mixed = (mixture){0};
}

weft_status mixture_check_prepare(mixture_check *check, const weft_table *from,
                                  const weft_table *to, bool lanes_apart, weft_error *error)
{
    check->loop_address = WEFT_NONE;
    TRY(mixture_prepare(&check->mixed, from->function, to->function, lanes_apart, error));
    return trace_prepare(&check->routes, &check->mixed.function, error);
}

void mixture_check_clear(mixture_check *check)
{
    trace_clear(&check->routes);
    mixture_clear(&check->mixed);
    dependencies_destroy(check->graph);
    g_free(check->places.items);
    g_free(check->hazard.items);
}

/* Takes the place from each state that was finished after `last` and does not lead down to it. */
static void drop_dead_ends(mixture_check *c, uint32_t last)
{
    uint32_t *places = c->places.items;
    for (uint32_t i = places[last] + 1; i < c->routes.order.count; i++) {
        bool leads = false;
        FOR_EACH_ARC (arc, &c->routes, c->routes.order.items[i])
            leads |= arc->next != WEFT_NONE && arc->next != ARRIVED &&
                     places[arc->next] >= places[last] && places[arc->next] < i;
        places[c->routes.order.items[i]] = leads ? i : WEFT_NONE;
    }
}

/* `closing` leads from `last` back to a state on the depth-first search's path. That path goes on
 * from each state to the child that was finished soonest after `last`. */
static bool record_loop(mixture_check *c, uint32_t last, const struct trace_arc *closing)
{
    const uint32_t *places = c->places.items;
    drop_dead_ends(c, last);
    for (uint32_t state = closing->next; state != last;) {
        const struct trace_arc *on = closing;
        FOR_EACH_ARC (arc, &c->routes, state) {
            if (arc->next != WEFT_NONE && arc->next != ARRIVED &&
                places[arc->next] >= places[last] && places[arc->next] < places[on->next] &&
                places[arc->next] < places[state])
                on = arc;
        }
        if (!vector_push(&c->hazard, on->hop))
            return false;
        state = on->next;
    }
    return vector_push(&c->hazard, closing->hop);
}

static weft_status find_loop(mixture_check *c, weft_error *error)
{
    const trace *routes = &c->routes;
    if (!vector_reserve(&c->places, routes->states.count))
        return weft_out_of_memory(error);
    for (uint32_t i = 0; i < routes->order.count; i++)
        c->places.items[routes->order.items[i]] = i;
    for (uint32_t i = 0; i < routes->order.count; i++) {
        FOR_EACH_ARC (arc, routes, routes->order.items[i]) {
            if (arc->next == WEFT_NONE || arc->next == ARRIVED || c->places.items[arc->next] < i)
                continue;
            c->loop_address = routes->address;
            return record_loop(c, routes->order.items[i], arc) ? WEFT_OK
                                                               : weft_out_of_memory(error);
        }
    }
    return WEFT_OK;
}

weft_status mixture_check_address(mixture_check *check, uint32_t address, weft_error *error)
{
    trace *routes = &check->routes;
    TRY(trace_address(routes, address, error));
    if (check->mixed.exhausted)
        return weft_out_of_memory(error);
    size_t end = check->covers_rest ? routes->states.count : trace_covered_states(routes);
    add_trace_dependencies(routes, 1, end, check->graph);
    return check->hazard.count ? WEFT_OK : find_loop(check, error);
}
