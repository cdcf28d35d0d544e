/* The statement `detour via`, which names one intermediate: a router, or a list of them. */
#include "language/networks/elaboration.h"
#include "network/marks.h"

/* A named copy knows nothing of the network round it, so its statements are left out. */
void declare_intermediate(compiler *c, const struct node *node, struct scope *scope)
{
    struct value value = evaluate(c, node->left, scope);
    struct value routers = value.kind == VALUE_TUPLE ? value : tuple_value(&value, 1);
    if (!routers.count)
        fail(c, node->left, "an intermediate needs at least one router");
    for (uint32_t i = 0; i < routers.count && spend(c, node, 1); i++) {
        if (routers.items[i].kind != VALUE_VERTEX)
            fail_type(c, node->left, "a router, or a list of routers", routers.items[i]);
        else if (!*c->instance->path &&
                 !vector_push(&c->made->intermediates,
                              (struct named_router){node, routers.items[i].vertex,
                                                    c->instance->depth, i == 0}))
            fail_memory(c);
    }
}

static bool is_next_to_endpoint(const weft_network *network, uint32_t router)
{
    bool found = is_endpoint(network, router);
    FOR_EACH_OUTPUT (channel, network, router)
        found |= !is_router(network, network->channels[channel].to);
    return found;
}

/* Marks the intermediate whose first router is `named`, and which ends before the next such. */
static void mark_intermediate(compiler *c, const weft_network *network,
                              const struct named_router *named, uint32_t number, uint32_t *marks)
{
    const struct named_router *end = c->made->intermediates.items + c->made->intermediates.count;
    bool has_address = false;
    for (const struct named_router *one = named; one < end && (one == named || !one->is_first);
         one++) {
        const char *name = weft_vertex_name(network, one->vertex);
        if (!is_router(network, one->vertex))
            fail(c, one->node, "%s is a host, and hosts do not forward" REMEDY "name its router",
                 name);
        else if (marks[one->vertex] != WEFT_NONE)
            fail(c, one->node, "%s is already part of an intermediate", name);
        marks[one->vertex] = number;
        has_address |= is_next_to_endpoint(network, one->vertex);
    }
    if (!has_address)
        fail(c, named->node,
             "%s has no endpoint, so tables have no route to it" REMEDY
             "name a node, or a switch with hosts",
             weft_vertex_name(network, named->vertex));
}

/* The network's own statements take the place of those that it merges in. */
void settle_intermediates(compiler *c, weft_network *network)
{
    const struct named_router *named = c->made->intermediates.items;
    size_t count = c->made->intermediates.count;
    uint32_t depth = UINT32_MAX, number = 0;
    for (size_t i = 0; i < count; i++)
        depth = MIN(depth, named[i].depth);
    if (count && c->made->base && !depth)
        fail(c, named->node,
             "intermediates cannot be named in a network that uses %s" REMEDY
             "leave this out, and every router with endpoints is one",
             c->made->base->name);
    if (!count || c->made->base)
        return;
    struct vertex_marks *marks = network_add_marks(network);
    marks->intermediate_of = pool_new(&marks->memory, uint32_t, network->vertex_count);
    if (!marks->intermediate_of) {
        fail_memory(c);
        return;
    }
    memset(marks->intermediate_of, 0xff, network->vertex_count * sizeof *marks->intermediate_of);
    for (size_t i = 0; i < count && !failed(c); i++) {
        if (named[i].is_first && named[i].depth == depth)
            mark_intermediate(c, network, &named[i], number++, marks->intermediate_of);
    }
}
