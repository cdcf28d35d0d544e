#include "multicast/groups.h"

#include "base/error.h"
#include "base/search.h"

weft_groups *weft_groups_create(const weft_network *network)
{
    weft_groups *groups = g_new(weft_groups, 1);
    *groups = (weft_groups){.network = network, .two_way = network_is_two_way(network)};
    return groups;
}

void weft_groups_destroy(weft_groups *groups)
{
    if (!groups)
        return;
    g_free(groups->list.items);
    names_clear(&groups->names);
    pool_clear(&groups->memory);
    g_free(groups);
}

const weft_group *weft_groups_at(const weft_groups *groups, size_t index)
{
    return index < groups->list.count ? &groups->list.items[index] : NULL;
}

weft_status groups_check_member(const weft_groups *groups, uint32_t member, weft_error *error)
{
    const weft_network *network = groups->network;
    if (member >= network->vertex_count)
        return weft_fail(error, WEFT_INVALID, "%s has no vertex %u", network->name, member);
    if (network->vertices[member].kind == WEFT_SWITCH)
        return weft_fail(error, WEFT_INVALID,
                         "'%s' is a switch, which neither sends nor receives" REMEDY
                         "name a host or a node",
                         weft_vertex_name(network, member));
    return WEFT_OK;
}

weft_status groups_check_source(const weft_groups *groups, const char *name, uint32_t source,
                                weft_error *error)
{
    if (source != WEFT_NONE)
        return groups_check_member(groups, source, error);
    if (!groups->two_way)
        return weft_fail(error, WEFT_UNSUPPORTED,
                         "group '%s' has no source, but a shared group needs two-way links and %s "
                         "has one-way channels" REMEDY "make a group for each source",
                         name, groups->network->name);
    return WEFT_OK;
}

weft_status weft_groups_add(weft_groups *groups, const char *name, uint32_t source,
                            const uint32_t *members, size_t count, weft_error *error)
{
    if (!name || !*name || !g_utf8_validate(name, -1, NULL))
        return weft_fail(error, WEFT_INVALID, "a group needs a name, in UTF-8");
    if (names_find(&groups->names, name) != WEFT_NONE)
        return weft_fail(error, WEFT_INVALID, "there is already a group named '%s'", name);
    TRY(groups_check_source(groups, name, source, error));
    if (source == WEFT_NONE && !count)
        return weft_fail(error, WEFT_INVALID, "group '%s' needs a source or a member", name);
    for (size_t i = 0; i < count; i++)
        TRY(groups_check_member(groups, members[i], error));

    uint32_t *kept = pool_new(&groups->memory, uint32_t, count);
    const char *kept_name = pool_string(&groups->memory, name);
    if (!kept || !kept_name || !vector_reserve(&groups->list, 1) ||
        names_add(&groups->names, name) == WEFT_NONE)
        return weft_out_of_memory(error);
    size_t others = 0;
    for (size_t i = 0; i < count; i++) {
        if (members[i] != source)
            kept[others++] = members[i];
    }
    others = sort_distinct(kept, others, sizeof *kept, compare_uint32);
    groups->list.items[groups->list.count++] = (weft_group){kept_name, source, kept, others};
    return WEFT_OK;
}

weft_status weft_groups_add_broadcast(weft_groups *groups, const char *name, uint32_t source,
                                      weft_error *error)
{
    AUTO_VECTOR VECTOR(uint32_t) members = {0};
    for (uint32_t v = 0; v < groups->network->vertex_count; v++) {
        if (is_endpoint(groups->network, v) && !vector_push(&members, v))
            return weft_out_of_memory(error);
    }
    return weft_groups_add(groups, name, source, members.items, members.count, error);
}
