#include "drawing/clusters.h"

#include "base/search.h"
#include "base/sets.h"

#include <stdlib.h>
#include <string.h>

enum {
    /* The search for triangles takes the sum of the squares of the degrees. */
    MAX_TRIANGLE_STEPS = 100000000
};

size_t count_joined_pairs(const weft_network *network, const uint32_t *first, pool *owner)
{
    AUTO_VECTOR VECTOR(uint64_t) pairs = {0};
    for (uint32_t c = 0; c < built_channel_count(network); c++) {
        const struct channel *channel = built_channel(network, c);
        uint64_t a = first[channel->from], b = first[channel->to];
        if (built_between_routers(network, channel) && (channel->one_way ? a != b : a < b))
            owner->failed |= !vector_push(&pairs, MIN(a, b) << 32 | MAX(a, b));
    }
    return sort_distinct(pairs.items, pairs.count, sizeof *pairs.items, compare_uint64);
}

struct cluster_search {
    const weft_network *network;
    struct clusters *clusters;
    pool *owner;
    uint32_t *scratch; /* by vertex */
};

/* Drops an index from a name, or else its last part: a[1].b[2,3] gives a[1].[2,*], and that gives
 * a[1]. The array's own name goes at once, so that leaf[2,0] and spine[2,1] are in one group. */
static void widen_name(GString *name, bool *is_copy)
{
    if (g_str_has_suffix(name->str, ",*]"))
        g_string_erase(name, (gssize)name->len - 3, 2);
    const char *dot = strrchr(name->str, '.'), *part = dot ? dot + 1 : name->str;
    const char *open = strchr(part, '['), *comma = open ? strrchr(open, ',') : NULL;
    *is_copy = dot && !comma;
    if (!comma) {
        g_string_truncate(name, dot ? dot - name->str : 0);
        return;
    }
    g_string_truncate(name, comma - name->str);
    g_string_erase(name, part - name->str, open - part);
    g_string_append(name, ",*]");
}

static struct partition *add_partition(struct cluster_search *search)
{
    uint32_t count = search->network->vertex_count;
    struct partition *made = &search->clusters->partitions[search->clusters->count++];
    *made = (struct partition){.first = pool_new(search->owner, uint32_t, count),
                               .names = pool_new(search->owner, const char *, count)};
    return search->owner->failed ? NULL : made;
}

/* A group whose name has run out stays by itself. False if memory ran out. */
static bool widen_partition(struct cluster_search *search)
{
    struct partition *wide = add_partition(search);
    if (!wide)
        return false;
    const struct partition *narrow = wide - 1;
    g_autoptr(GHashTable) known = g_hash_table_new(g_str_hash, g_str_equal);
    g_autoptr(GString) name = g_string_new(NULL);
    for (uint32_t v = 0; v < search->network->vertex_count; v++) {
        if (!built_as_router(search->network, v))
            continue;
        if (narrow->first[v] != v) {
            wide->first[v] = wide->first[narrow->first[v]];
            continue;
        }
        bool is_copy;
        widen_name(g_string_assign(name, narrow->names[v]), &is_copy);
        wide->of_copies |= is_copy;
        const uint32_t *found = g_hash_table_lookup(known, name->str);
        wide->first[v] = found ? *found : v;
        if (found)
            continue;
        wide->groups++;
        wide->names[v] = name->len ? pool_string(search->owner, name->str) : "";
        if (!wide->names[v])
            return false;
        if (name->len)
            g_hash_table_insert(known, (char *)wide->names[v], &wide->first[v]);
    }
    return true;
}

static bool groups_are_connected(const struct cluster_search *search,
                                 const struct partition *partition)
{
    const weft_network *network = search->network;
    uint32_t parts = 0;
    for (uint32_t v = 0; v < network->vertex_count; v++)
        search->scratch[v] = v;
    for (uint32_t c = 0; c < built_channel_count(network); c++) {
        const struct channel *channel = built_channel(network, c);
        if (built_between_routers(network, channel) &&
            partition->first[channel->from] == partition->first[channel->to])
            set_join(search->scratch, channel->from, channel->to);
    }
    for (uint32_t v = 0; v < network->vertex_count; v++)
        parts += built_as_router(network, v) && search->scratch[v] == v;
    return parts == partition->groups;
}

/* Within its group, each part must have one successor, and be the successor of one. */
static bool parts_form_rings(const struct cluster_search *search, const struct partition *parts,
                             const struct partition *groups)
{
    const weft_network *network = search->network;
    uint32_t *neighbour = search->scratch, ends = 0;
    for (int backward = 0; backward < 2; backward++) {
        memset(neighbour, 0xff, network->vertex_count * sizeof *neighbour);
        for (uint32_t c = 0; c < built_channel_count(network); c++) {
            const struct channel *channel = built_channel(network, c);
            uint32_t from = parts->first[backward ? channel->to : channel->from];
            uint32_t to = parts->first[backward ? channel->from : channel->to];
            if (!built_between_routers(network, channel) || from == to ||
                groups->first[from] != groups->first[to])
                continue;
            if (!channel->one_way || (neighbour[from] != WEFT_NONE && neighbour[from] != to))
                return false;
            ends += neighbour[from] == WEFT_NONE;
            neighbour[from] = to;
        }
    }
    return ends == 2 * parts->groups;
}

static uint64_t channels_between_groups(const weft_network *network,
                                        const struct partition *partition)
{
    uint64_t channels = 0;
    for (uint32_t c = 0; c < built_channel_count(network); c++) {
        const struct channel *channel = built_channel(network, c);
        channels += built_between_routers(network, channel) &&
                    partition->first[channel->from] != partition->first[channel->to];
    }
    return channels;
}

/* Copies and rings are tiers. Failing those, so is the finest partition, if its groups are
 * connected or are all joined to each other. Returns whether there are any. */
static bool choose_tiers(struct cluster_search *search)
{
    struct clusters *clusters = search->clusters;
    struct partition *below = &clusters->partitions[0], *finest = below + 1;
    for (struct partition *next = finest; next < clusters->partitions + clusters->count; next++) {
        if (next->groups < 2 || next->groups == below->groups ||
            !groups_are_connected(search, next))
            continue;
        next->of_rings = parts_form_rings(search, below, next);
        next->is_tier = next->of_rings || next->of_copies;
        clusters->has_rings |= next->of_rings;
        below = next->is_tier ? next : below;
    }
    clusters->pronounced = clusters->has_rings;
    if (below != clusters->partitions)
        return true;
    uint64_t groups = finest->groups;
    if (clusters->count < 2 || groups < 2 || 2 * groups > below->groups)
        return false;
    bool connected = groups_are_connected(search, finest);
    bool all_joined = groups > 2 && count_joined_pairs(search->network, finest->first,
                                                       search->owner) == groups * (groups - 1) / 2;
    clusters->pronounced =
        connected && all_joined &&
        channels_between_groups(search->network, finest) < (groups - 1) * below->groups;
    return finest->is_tier = connected || all_joined;
}

static bool is_in_triangle(const weft_network *network, const uint32_t *seen_by, uint32_t channel)
{
    uint32_t from = network->channels[channel].from, to = network->channels[channel].to;
    FOR_EACH_OUTPUT (onward, network, to) {
        uint32_t third = network->channels[onward].to;
        if (third != from && third != to && seen_by[third] == from)
            return true;
    }
    return false;
}

/* Only working links count here. False if memory ran out. */
static bool partition_by_triangles(struct cluster_search *search)
{
    const weft_network *network = search->network;
    struct partition *made = add_partition(search);
    if (!made)
        return false;
    uint64_t steps = 0;
    for (uint32_t v = 0; v < network->vertex_count; v++) {
        made->first[v] = v;
        search->scratch[v] = WEFT_NONE;
        steps += (uint64_t)out_degree(network, v) * out_degree(network, v);
    }
    for (uint32_t v = 0; steps <= MAX_TRIANGLE_STEPS && v < network->vertex_count; v++) {
        FOR_EACH_OUTPUT (c, network, v) {
            if (joins_routers(network, c))
                search->scratch[network->channels[c].to] = v;
        }
        FOR_EACH_OUTPUT (c, network, v) {
            if (joins_routers(network, c) && is_in_triangle(network, search->scratch, c))
                set_join(made->first, v, network->channels[c].to);
        }
    }
    for (uint32_t v = 0; v < network->vertex_count; v++) {
        made->first[v] = set_find(made->first, v);
        made->names[v] = "";
        made->groups += made->first[v] == v && built_as_router(network, v);
    }
    return true;
}

static bool partition_by_names(struct cluster_search *search)
{
    const weft_network *network = search->network;
    struct partition *last = add_partition(search);
    if (!last)
        return false;
    for (uint32_t v = 0; v < network->vertex_count; v++) {
        last->first[v] = v;
        last->names[v] = weft_vertex_name(network, v);
        last->groups += built_as_router(network, v);
    }
    last->is_tier = true;
    for (; search->clusters->count < MAX_PARTITIONS - 1; last++) {
        if (!widen_partition(search))
            return false;
        if (last[1].groups == last->groups) {
            search->clusters->count--;
            break;
        }
    }
    return true;
}

static bool add_whole(struct cluster_search *search)
{
    struct partition *whole = add_partition(search);
    uint32_t first = 0;
    if (!whole)
        return false;
    while (!built_as_router(search->network, first))
        first++;
    for (uint32_t v = 0; v < search->network->vertex_count; v++)
        whole->first[v] = first;
    whole->groups = 1;
    whole->is_tier = true;
    return true;
}

void clusters_find(const weft_network *network, pool *owner, struct clusters *clusters)
{
    if (clusters->searched)
        return;
    clusters->searched = true;
    struct cluster_search search = {network, clusters, owner,
                                    pool_new(owner, uint32_t, network->vertex_count)};
    bool found = partition_by_names(&search) && choose_tiers(&search);
    if (!found) {
        clusters->count = 1;
        /* Triangles turn up by chance too. */
        found = partition_by_triangles(&search) && choose_tiers(&search) && clusters->pronounced;
    }
    if (!found || !add_whole(&search))
        clusters->count = 0;
}
