/* Pairing vertices by what they are called. */
#include "analysis/diff/diff.h"
#include "base/error.h"
#include "network/short_names.h"

/* The unpaired vertices that have one bare name. */
struct namesakes {
    uint32_t count[SIDES], first[SIDES];
    bool plain; /* one of them has no decoration */
};

struct bare_names {
    name_table *names;
    struct namesakes *bearers; /* by name */
    uint32_t *name_of[SIDES];
};

static weft_status pair_as_given(struct diff_state *comparison, const char *text, weft_error *error)
{
    const struct diff_side *sides = comparison->sides;
    g_auto(GStrv) names = g_strsplit(text, "=", SIDES);
    if (g_strv_length(names) != SIDES)
        return weft_fail(error, WEFT_INVALID, "write the pair '%s' as DESIGNED=FOUND", text);
    uint32_t vertices[SIDES];
    for (int side = 0; side < SIDES; side++) {
        TRY(vertex_find_typed(sides[side].network, g_strstrip(names[side]), &vertices[side],
                              error));
        if (sides[side].partner[vertices[side]] != WEFT_NONE)
            return weft_fail(error, WEFT_INVALID, "'%s' is in two pairs", names[side]);
    }
    pair_vertices(comparison, vertices[DESIGNED], vertices[FOUND], WEFT_PAIRED_BY_USER);
    return WEFT_OK;
}

/* Says how the new pairs came about, and undoes those of a host with a router. */
static void record(struct diff_state *comparison, weft_pairing how)
{
    const struct diff_side *designed = &comparison->sides[DESIGNED],
                           *found = &comparison->sides[FOUND];
    for (uint32_t v = 0; v < designed->network->vertex_count; v++) {
        uint32_t partner = designed->partner[v];
        if (partner == WEFT_NONE || comparison->how[v] != WEFT_UNPAIRED)
            continue;
        if ((designed->network->vertices[v].kind == WEFT_HOST) ==
            (found->network->vertices[partner].kind == WEFT_HOST))
            comparison->how[v] = how;
        else
            designed->partner[v] = found->partner[partner] = WEFT_NONE;
    }
}

static char *bare_name(const weft_network *network, uint32_t vertex, bool *plain)
{
    g_autofree char *bare = vertex_short_name(network, vertex, plain);
    /* The first letter keeps hosts and routers apart. */
    g_autofree char *key =
        g_strconcat(network->vertices[vertex].kind == WEFT_HOST ? "h" : "r", bare, NULL);
    return g_ascii_strdown(key, -1);
}

static weft_status index_bare_names(const struct diff_state *comparison, int side,
                                    struct bare_names *index, weft_error *error)
{
    const struct diff_side *own = &comparison->sides[side];
    for (uint32_t v = 0; v < own->network->vertex_count; v++) {
        if (own->partner[v] != WEFT_NONE)
            continue;
        bool plain;
        g_autofree char *name = bare_name(own->network, v, &plain);
        TRY(names_intern(index->names, name, &index->name_of[side][v], NULL, error));
        struct namesakes *bearers = &index->bearers[index->name_of[side][v]];
        if (!bearers->count[side]++)
            bearers->first[side] = v;
        bearers->plain |= plain && (side == DESIGNED || bearers->count[side] == 1);
    }
    return WEFT_OK;
}

/* A dump shows each adapter of a host as a vertex, and numbers its ports from 1. */
static void pair_bearer(struct diff_state *comparison, const struct namesakes *bearers,
                        uint32_t found)
{
    struct diff_side *sides = comparison->sides;
    uint32_t designed = bearers->first[DESIGNED], first = bearers->first[FOUND];
    bool is_host = sides[FOUND].network->vertices[found].kind == WEFT_HOST;
    if (bearers->count[DESIGNED] != 1 || (is_host ? !bearers->plain : bearers->count[FOUND] > 1))
        return;
    pair_vertices(comparison, designed, first, WEFT_PAIRED_BY_BARE_NAME);
    sides[FOUND].partner[found] = designed;
    sides[FOUND].whole[found] = first;
    if (found != first)
        sides[DESIGNED].portless[designed] = sides[FOUND].portless[first] = true;
}

static weft_status pair_by_bare_name(struct diff_state *comparison, weft_error *error)
{
    const struct diff_side *sides = comparison->sides;
    uint32_t designed = sides[DESIGNED].network->vertex_count;
    uint32_t found = sides[FOUND].network->vertex_count;
    g_auto(pool) scratch = {0};
    g_auto(name_table) names = {0};
    struct bare_names index = {
        &names,
        pool_new(&scratch, struct namesakes, (size_t)designed + found),
        {pool_new(&scratch, uint32_t, designed), pool_new(&scratch, uint32_t, found)}};
    if (scratch.failed)
        return weft_out_of_memory(error);
    TRY(index_bare_names(comparison, DESIGNED, &index, error));
    TRY(index_bare_names(comparison, FOUND, &index, error));
    for (uint32_t v = 0; v < found; v++) {
        if (sides[FOUND].partner[v] == WEFT_NONE)
            pair_bearer(comparison, &index.bearers[index.name_of[FOUND][v]], v);
    }
    return WEFT_OK;
}

weft_status pair_by_labels(struct diff_state *comparison, const char *const *given,
                           weft_error *error)
{
    const struct diff_side *sides = comparison->sides;
    struct pairing pairing = {sides[DESIGNED].network, sides[FOUND].network,
                              sides[DESIGNED].partner, sides[FOUND].partner};
    for (; given && *given; given++)
        TRY(pair_as_given(comparison, *given, error));
    TRY(pair_by_guid(&pairing, LEAST_MAKERS_GUID, error));
    record(comparison, WEFT_PAIRED_BY_GUID);
    pair_by_name(&pairing);
    record(comparison, WEFT_PAIRED_BY_NAME);
    TRY(pair_by_bare_name(comparison, error));
    TRY(pair_by_guid(&pairing, 1, error));
    record(comparison, WEFT_PAIRED_BY_GUID);
    return WEFT_OK;
}
