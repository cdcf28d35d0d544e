#include "base/error.h"
#include "base/random.h"
#include "multicast/groups.h"

/* Clear of the streams that faults and traffic draw from the same seed. */
#define GROUP_STREAM (UINT64_C(3) << 32)
#define MOST_MEMBERS (UINT64_C(1) << 26)

weft_status weft_groups_add_mixed(weft_groups *groups, size_t count, size_t least, size_t most,
                                  uint64_t seed, weft_error *error)
{
    const weft_network *network = groups->network;
    g_auto(pool) scratch = {0};
    uint32_t *sources = pool_new(&scratch, uint32_t, network->endpoint_limit), working = 0;
    uint32_t *places = pool_new(&scratch, uint32_t, network->endpoint_limit);
    uint32_t *members = pool_new(&scratch, uint32_t, network->endpoint_limit);
    if (scratch.failed)
        return weft_out_of_memory(error);
    for (uint32_t e = 0; e < network->endpoint_limit; e++) {
        uint32_t vertex = weft_endpoint_vertex(network, e);
        places[e] = e;
        if (vertex != WEFT_NONE && !network->vertices[vertex].failed)
            sources[working++] = vertex;
    }
    if (least == 0 || MAX(least, most) >= working)
        return weft_fail(error, WEFT_INVALID,
                         "a group has from 1 to %u members besides its source here, not %zu",
                         MAX(working, 1) - 1, least ? MAX(least, most) : 0);
    if (most < least)
        return weft_fail(error, WEFT_INVALID,
                         "the largest group, of %zu, is below the smallest, of %zu", most, least);
    if (count > MOST_MEMBERS / most)
        return weft_fail(error, WEFT_LIMIT,
                         "%zu groups of %zu have over 2^26 members" REMEDY "draw fewer", count,
                         most);
    struct random random = random_stream(seed, GROUP_STREAM);
    random_shuffle(&random, sources, working, working);
    for (size_t g = 0; g < count; g++) {
        uint32_t source = g % working;
        size_t size = least + (most > least ? random_below(&random, most - least + 1) : 0);
        random_shuffle(&random, places, working - 1, size);
        for (size_t i = 0; i < size; i++)
            members[i] = sources[places[i] + (places[i] >= source)];
        g_autofree char *name = g_strdup_printf("%zu", groups->list.count);
        TRY(weft_groups_add(groups, name, sources[source], members, size, error));
    }
    return WEFT_OK;
}

weft_status weft_groups_add_random(weft_groups *groups, size_t count, size_t size, uint64_t seed,
                                   weft_error *error)
{
    return weft_groups_add_mixed(groups, count, size, size, seed, error);
}
