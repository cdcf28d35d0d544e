#include "routing/proof/sources.h"

#include "base/error.h"

static bool sends(const weft_network *network, uint32_t vertex, bool endpoints)
{
    const struct vertex *v = &network->vertices[vertex];
    if (endpoints)
        return is_endpoint(network, vertex);
    return !v->failed && (v->service || (v->kind == WEFT_SWITCH && network->fabric_nodes));
}

static bool joins_its_router(const weft_table *table, uint32_t vertex)
{
    const weft_network *network = table->network;
    return table->slot_of[vertex] == WEFT_NONE && out_degree(network, vertex) == 1 &&
           is_router(network, network->channels[network->out_first[vertex]].to);
}

static void add_sender(sources *found, struct source_group *group, uint32_t vertex, uint32_t port)
{
    found->senders[group->first + group->count++] = (struct sender){vertex, port};
    found->group_of[vertex] = found->group_count;
}

static void add_groups(const weft_table *table, bool endpoints, sources *found, uint32_t *senders)
{
    const weft_network *network = table->network;
    for (uint32_t v = 0; v < network->vertex_count; v++) {
        struct source_group group = {.vertex = v, .first = *senders};
        if (sends(network, v, endpoints) && !joins_its_router(table, v))
            add_sender(found, &group, v, 0);
        for (uint32_t i = network->in_first[v]; i < network->in_first[v + 1]; i++) {
            const struct channel *c = &network->channels[network->in_channels[i]];
            if (sends(network, c->from, endpoints) && joins_its_router(table, c->from))
                add_sender(found, &group, c->from, c->to_port);
        }
        *senders += group.count;
        if (group.count)
            found->groups[found->group_count++] = group;
    }
}

weft_status sources_find(const weft_table *table, sources *found, weft_error *error)
{
    uint32_t vertices = table->network->vertex_count, senders = 0;
    *found = (sources){0};
    found->groups = pool_new(&found->memory, struct source_group, vertices);
    found->senders = pool_new(&found->memory, struct sender, vertices);
    found->group_of = pool_new(&found->memory, uint32_t, vertices);
    if (found->memory.failed)
        return weft_out_of_memory(error);
    memset(found->group_of, 0xff, vertices * sizeof *found->group_of);
    add_groups(table, true, found, &senders);
    found->endpoint_groups = found->group_count;
    add_groups(table, false, found, &senders);
    return WEFT_OK;
}

void sources_clear(sources *found)
{
    pool_clear(&found->memory);
}
