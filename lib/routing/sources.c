#include "routing/sources.h"

#include "base/error.h"

struct source_filter {
    const weft_network *network;
    const bool *has_rules;
    uint32_t limit;
    bool endpoints;
};

static bool sends(const struct source_filter *filter, uint32_t vertex)
{
    const struct vertex *v = &filter->network->vertices[vertex];
    if (filter->endpoints)
        return is_endpoint(filter->network, vertex) && v->endpoint < filter->limit;
    return !v->failed && (v->service || (v->kind == WEFT_SWITCH && filter->network->fabric_nodes));
}

static bool joins_its_router(const struct source_filter *filter, uint32_t vertex)
{
    const weft_network *network = filter->network;
    return !filter->has_rules[vertex] && out_degree(network, vertex) == 1 &&
           is_router(network, network->channels[network->out_first[vertex]].to);
}

static void add_sender(source_list *found, struct source_group *group, uint32_t vertex,
                       uint32_t port)
{
    found->senders[group->first + group->count++] = (struct route_source){vertex, port};
    found->group_of[vertex] = found->group_count;
}

static void add_groups(const struct source_filter *filter, source_list *found, uint32_t *senders)
{
    const weft_network *network = filter->network;
    for (uint32_t v = 0; v < network->vertex_count; v++) {
        struct source_group group = {.vertex = v, .first = *senders};
        if (sends(filter, v) && !joins_its_router(filter, v))
            add_sender(found, &group, v, 0);
        for (uint32_t i = network->in_first[v]; i < network->in_first[v + 1]; i++) {
            const struct channel *c = &network->channels[network->in_channels[i]];
            if (sends(filter, c->from) && joins_its_router(filter, c->from))
                add_sender(found, &group, c->from, c->to_port);
        }
        *senders += group.count;
        if (group.count)
            found->groups[found->group_count++] = group;
    }
}

static weft_status start_list(const weft_network *network, pool *owner, source_list *found,
                              weft_error *error)
{
    uint32_t vertices = network->vertex_count;
    *found = (source_list){0};
    found->groups = pool_new(owner, struct source_group, vertices);
    found->senders = pool_new(owner, struct route_source, vertices);
    found->group_of = pool_new(owner, uint32_t, vertices);
    if (owner->failed)
        return weft_out_of_memory(error);
    memset(found->group_of, 0xff, vertices * sizeof *found->group_of);
    return WEFT_OK;
}

weft_status sources_select(const weft_network *network, const source_list *all,
                           bool (*passes)(const weft_network *network, uint32_t vertex),
                           pool *owner, source_list *found, weft_error *error)
{
    TRY(start_list(network, owner, found, error));
    for (uint32_t g = 0, senders = 0; g < all->endpoint_groups; g++) {
        struct source_group group = {.vertex = all->groups[g].vertex, .first = senders};
        for (uint32_t i = 0; i < all->groups[g].count; i++) {
            struct route_source sender = all->senders[all->groups[g].first + i];
            if (passes(network, sender.vertex))
                add_sender(found, &group, sender.vertex, sender.in_port);
        }
        senders += group.count;
        if (group.count)
            found->groups[found->group_count++] = group;
    }
    found->endpoint_groups = found->group_count;
    return WEFT_OK;
}

weft_status sources_find(const weft_network *network, const bool *has_rules, uint32_t limit,
                         pool *owner, source_list *found, weft_error *error)
{
    uint32_t senders = 0;
    TRY(start_list(network, owner, found, error));
    add_groups(&(struct source_filter){network, has_rules, limit, true}, found, &senders);
    found->endpoint_groups = found->group_count;
    if (limit == WEFT_NONE)
        add_groups(&(struct source_filter){network, has_rules}, found, &senders);
    return WEFT_OK;
}

void sources_load_own_channels(const weft_network *network, const source_list *from, uint64_t pair,
                               uint64_t *loads)
{
    for (uint32_t g = 0; g < from->endpoint_groups; g++) {
        for (uint32_t i = 0; i < from->groups[g].count; i++) {
            const struct route_source *sender = &from->senders[from->groups[g].first + i];
            if (sender->in_port)
                loads[network->out_first[sender->vertex]] = (network->counts.endpoints - 1) * pair;
        }
    }
}
