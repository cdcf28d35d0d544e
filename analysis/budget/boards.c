/* Routers are split in two again and again, each part a whole number of boards. A split is a prefix
 * of some order of the routers, so a board is never overfilled, whatever suggested the order. */
#include "analysis/budget/boards.h"

#include "base/error.h"
#include "network/components.h"
#include "network/halves.h"
#include "network/pairing.h"

#include <math.h>
#include <string.h>

enum grouping {
    BY_NUMBER,
    BY_INDEX,
    BY_PARTITION,
};

static const weft_info groupings[] = {
    [BY_NUMBER] = {"consecutive", "routers in the order of their numbers"},
    [BY_INDEX] = {"tiles", "repeated cuts across one index of the routers' array"},
    [BY_PARTITION] = {"partition", "repeated cuts, by METIS or across an index"},
};

/** Routers that are yet to be split: members[first..<end]. */
struct board_range {
    uint32_t first, end;
};

struct splitter {
    const weft_network *network;
    enum grouping grouping;
    uint32_t capacity;
    uint32_t *endpoints;           /* by router */
    uint32_t *place;               /* by vertex: in the part being split, else WEFT_NONE */
    struct keyed *members, *trial; /* the values are routers */

    uint32_t target; /* endpoints wanted in the prefix */
    uint32_t best_length;
    double best_gbps;
};

weft_info grouping_info(size_t grouping)
{
    return grouping < G_N_ELEMENTS(groupings) ? groupings[grouping] : (weft_info){0};
}

/* Sorts the trial by its keys, and keeps that order if its prefix has the least cut so far. */
static void try_order(struct splitter *splitter, struct board_range part)
{
    const weft_network *network = splitter->network;
    struct keyed *trial = splitter->trial;
    uint32_t count = part.end - part.first, length = 0;
    keyed_sort(trial, count);
    for (uint32_t i = 0; i < count; i++)
        splitter->place[trial[i].value] = i;
    for (uint32_t held = 0; (held += splitter->endpoints[trial[length].value]) <= splitter->target;)
        length++;
    double gbps = 0;
    for (uint32_t i = 0; i < count; i++) {
        FOR_EACH_OUTPUT (c, network, trial[i].value) {
            uint32_t other = splitter->place[network->channels[c].to];
            if (other != WEFT_NONE && (other < length) != (i < length))
                gbps += channel_gbps(network, c);
        }
    }
    if (gbps < splitter->best_gbps) {
        splitter->best_gbps = gbps;
        splitter->best_length = length;
        memcpy(splitter->members + part.first, trial, count * sizeof *trial);
    }
}

static void try_indices(struct splitter *splitter, struct board_range part)
{
    const weft_network *network = splitter->network;
    for (uint32_t index = 0;; index++) {
        bool any = false;
        for (uint32_t i = 0; i < part.end - part.first; i++) {
            struct keyed *member = &splitter->trial[i];
            uint32_t array = network->vertices[member->value].array;
            bool has = array != WEFT_NONE && index < network->arrays[array].rank;
            member->key =
                (has ? vertex_index(network, member->value)[index] : 0) - (int64_t)INT32_MIN;
            any |= has;
        }
        if (!any)
            return;
        try_order(splitter, part);
    }
}

static weft_status try_metis(struct splitter *splitter, struct board_range part, weft_error *error)
{
    const weft_network *network = splitter->network;
    TRY(routers_halve(network, splitter->trial, part.end - part.first, splitter->place,
                      splitter->endpoints, error));
    try_order(splitter, part);
    return WEFT_OK;
}

/* Nearly half, but in step with the greatest prime factor, so that 25 square tiles are cut into 10
 * and 15 along a row of them. */
static uint32_t boards_in_prefix(uint32_t boards)
{
    uint32_t prime = boards;
    for (uint32_t factor = 2; factor <= prime / factor;) {
        if (prime % factor)
            factor++;
        else
            prime /= factor;
    }
    return boards / prime * (prime / 2);
}

/* Reorders the part, and leaves the length of its first piece in `best_length`. */
static weft_status split(struct splitter *splitter, struct board_range part, uint32_t endpoints,
                         weft_error *error)
{
    uint32_t count = part.end - part.first, capacity = splitter->capacity;
    splitter->target = boards_in_prefix((endpoints - 1) / capacity + 1) * capacity;
    splitter->best_gbps = INFINITY;
    for (uint32_t i = 0; i < count; i++)
        splitter->trial[i] = (struct keyed){0, splitter->members[part.first + i].value};
    try_order(splitter, part);
    if (splitter->grouping >= BY_INDEX)
        try_indices(splitter, part);
    if (splitter->grouping >= BY_PARTITION && splitter->best_gbps > 0)
        TRY(try_metis(splitter, part, error));
    for (uint32_t i = 0; i < count; i++)
        splitter->place[splitter->trial[i].value] = WEFT_NONE;
    return WEFT_OK;
}

static weft_status fill_boards(struct splitter *splitter, uint32_t count, struct boards *boards,
                               weft_error *error)
{
    AUTO_VECTOR VECTOR(struct board_range) waiting = {0};
    bool stored = !count || vector_push(&waiting, (struct board_range){0, count});
    while (stored && waiting.count) {
        struct board_range part = waiting.items[--waiting.count];
        uint32_t endpoints = 0;
        for (uint32_t i = part.first; i < part.end; i++) {
            endpoints += splitter->endpoints[splitter->members[i].value];
            boards->of[splitter->members[i].value] = boards->count;
        }
        if (endpoints <= splitter->capacity) {
            boards->count++;
            continue;
        }
        TRY(split(splitter, part, endpoints, error));
        uint32_t middle = part.first + splitter->best_length;
        stored = vector_push(&waiting, (struct board_range){middle, part.end}) &&
                 vector_push(&waiting, (struct board_range){part.first, middle});
    }
    return stored ? WEFT_OK : weft_out_of_memory(error);
}

/* Gives boards to the routers that share none, and lists the others as members. */
static weft_status list_members(struct splitter *splitter, struct boards *boards, uint32_t *count,
                                weft_error *error)
{
    const weft_network *network = splitter->network;
    for (uint32_t v = 0; v < network->vertex_count; v++) {
        uint32_t home = home_router(network, v);
        if (home != WEFT_NONE)
            splitter->endpoints[home] += is_endpoint(network, v);
        splitter->place[v] = boards->of[v] = WEFT_NONE;
    }
    for (uint32_t v = 0; v < network->vertex_count; v++) {
        uint32_t endpoints = splitter->endpoints[v];
        if (splitter->capacity && endpoints > splitter->capacity)
            return weft_fail(error, WEFT_UNSUPPORTED,
                             "%s has %u endpoints, so it does not fit a board of %u" REMEDY
                             "use larger boards",
                             weft_vertex_name(network, v), endpoints, splitter->capacity);
        if (splitter->capacity && endpoints)
            splitter->members[(*count)++].value = v;
        else if (is_router(network, v))
            boards->of[v] = boards->count++;
    }
    return WEFT_OK;
}

weft_status boards_assign(const weft_network *network, size_t grouping, uint32_t capacity,
                          struct boards *boards, weft_error *error)
{
    g_auto(pool) memory = {0};
    struct splitter splitter = {
        .network = network,
        .grouping = (enum grouping)grouping,
        .capacity = capacity,
        .endpoints = pool_new(&memory, uint32_t, network->vertex_count),
        .place = pool_new(&memory, uint32_t, network->vertex_count),
        .members = pool_new(&memory, struct keyed, network->vertex_count),
        .trial = pool_new(&memory, struct keyed, network->vertex_count),
    };
    if (memory.failed)
        return weft_out_of_memory(error);
    uint32_t count = 0;
    boards->count = 0;
    TRY(list_members(&splitter, boards, &count, error));
    TRY(fill_boards(&splitter, count, boards, error));
    for (uint32_t v = 0; v < network->vertex_count; v++) {
        uint32_t home = home_router(network, v);
        if (home != WEFT_NONE)
            boards->of[v] = boards->of[home];
    }
    return WEFT_OK;
}
