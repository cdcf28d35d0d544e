/* The classic permutations. Some rearrange the bits of an endpoint's number, and others move its
 * router's coordinates. */
#include "base/context.h"
#include "base/error.h"
#include "base/random.h"
#include "network/grid.h"
#include "network/traffic/traffic.h"

/** The endpoints of a grid with equally many at every router. A place is a router's position, last
 * coordinate fastest, times `each`, plus the endpoint's rank at that router. */
struct grid_places {
    struct grid grid; /* of rank 0 if the network is no such grid */
    uint32_t routers, each;
    uint32_t *place_of, *endpoint_at;
};

/** By vertex: a node itself, or the router on a host's lowest port, counting what has failed. */
static void find_routers(const weft_network *network, uint32_t *router, uint32_t *port)
{
    for (uint32_t v = 0; v < network->vertex_count; v++) {
        router[v] = network->vertices[v].kind == WEFT_HOST ? WEFT_NONE : v;
        port[v] = network->vertices[v].kind == WEFT_HOST ? UINT32_MAX : 0;
    }
    for (uint32_t i = 0; i < built_channel_count(network); i++) {
        const struct channel *channel = built_channel(network, i);
        if (channel->from_port < port[channel->from] &&
            network->vertices[channel->to].kind != WEFT_HOST) {
            router[channel->from] = channel->to;
            port[channel->from] = channel->from_port;
        }
    }
}

static bool place_endpoints(struct grid_places *places, const weft_network *network,
                            const uint32_t *router, uint32_t *taken)
{
    for (uint32_t e = 0; e < network->endpoint_limit; e++) {
        uint32_t at = router[network->addresses[e].vertex], position = 0;
        if (at == WEFT_NONE || taken[at] == places->each)
            return false;
        for (uint32_t d = 0; d < places->grid.rank; d++)
            position = position * places->grid.sides[d].length +
                       grid_coordinate(&places->grid, network, at, d);
        places->place_of[e] = position * places->each + taken[at]++;
        places->endpoint_at[places->place_of[e]] = e;
    }
    return true;
}

static weft_status grid_places_init(struct grid_places *places,
                                    const struct permutation *permutation, weft_error *error)
{
    const weft_network *network = permutation->network;
    TRY(grid_recognise(network, permutation->scratch, &places->grid, error));
    places->place_of = pool_new(permutation->scratch, uint32_t, network->endpoint_limit);
    places->endpoint_at = pool_new(permutation->scratch, uint32_t, network->endpoint_limit);
    uint32_t *router = pool_new(permutation->scratch, uint32_t, network->vertex_count);
    uint32_t *port = pool_new(permutation->scratch, uint32_t, network->vertex_count);
    uint32_t *taken = pool_new(permutation->scratch, uint32_t, network->vertex_count);
    if (permutation->scratch->failed)
        return weft_out_of_memory(error);
    places->routers = 1;
    for (uint32_t d = 0; d < places->grid.rank; d++)
        places->routers *= places->grid.sides[d].length;
    places->each = network->endpoint_limit / places->routers;
    find_routers(network, router, port);
    if (places->routers < 2 || !place_endpoints(places, network, router, taken))
        places->grid.rank = 0;
    return WEFT_OK;
}

/** Moves every coordinate on by `step` of its side's length. Off a grid there is one coordinate,
 * the endpoint's number. */
static weft_status shift(struct permutation *permutation, uint32_t (*step)(uint32_t length),
                         weft_error *error)
{
    struct grid_places places;
    TRY(grid_places_init(&places, permutation, error));
    for (uint32_t e = 0; e < permutation->count; e++) {
        if (!places.grid.rank) {
            permutation->destination[e] = (e + step(permutation->count)) % permutation->count;
            continue;
        }
        uint32_t place = places.place_of[e] % places.each, stride = places.each;
        for (uint32_t d = places.grid.rank; d-- > 0;) {
            uint32_t length = places.grid.sides[d].length;
            place += (places.place_of[e] / stride + step(length)) % length * stride;
            stride *= length;
        }
        permutation->destination[e] = places.endpoint_at[place];
    }
    return WEFT_OK;
}

static uint32_t just_under_half(uint32_t length)
{
    return (length + 1) / 2 - 1;
}

static uint32_t one(uint32_t length)
{
    (void)length;
    return 1;
}

weft_status permute_tornado(struct permutation *permutation, weft_error *error)
{
    return shift(permutation, just_under_half, error);
}

weft_status permute_neighbour(struct permutation *permutation, weft_error *error)
{
    return shift(permutation, one, error);
}

/** The bits in an endpoint's number, or 0 if their count is not a power of two. */
static unsigned count_bits(const struct permutation *permutation)
{
    uint32_t count = permutation->count;
    return count & (count - 1) ? 0 : g_bit_storage(count - 1);
}

static weft_status refuse(const struct permutation *permutation, const char *need,
                          weft_error *error)
{
    return weft_fail(error, WEFT_UNSUPPORTED, "it needs %s, and there are %u endpoints", need,
                     permutation->count);
}

static void rotate_left(struct permutation *permutation, unsigned bits, unsigned by)
{
    for (uint32_t e = 0; e < permutation->count; e++)
        permutation->destination[e] = (e << by | e >> (bits - by)) & (permutation->count - 1);
}

/** The positions in half of the dimensions, if the two halves have the same sides; else 0. */
static uint32_t half_positions(const struct grid *grid)
{
    uint32_t half = grid->rank / 2, positions = half && grid->rank % 2 == 0;
    for (uint32_t d = 0; d < half; d++)
        positions *=
            grid->sides[d].length == grid->sides[half + d].length ? grid->sides[d].length : 0;
    return positions;
}

weft_status permute_transpose(struct permutation *permutation, weft_error *error)
{
    struct grid_places places;
    TRY(grid_places_init(&places, permutation, error));
    uint32_t side = half_positions(&places.grid);
    for (uint32_t e = 0; side && e < permutation->count; e++) {
        uint32_t position = places.place_of[e] / places.each,
                 rank = places.place_of[e] % places.each;
        uint32_t mirrored = position % side * side + position / side;
        permutation->destination[e] = places.endpoint_at[mirrored * places.each + rank];
    }
    if (side)
        return WEFT_OK;
    unsigned bits = count_bits(permutation);
    if (!bits || bits % 2)
        return refuse(permutation, "a square grid or a power of four endpoints", error);
    rotate_left(permutation, bits, bits / 2);
    return WEFT_OK;
}

weft_status permute_bit_complement(struct permutation *permutation, weft_error *error)
{
    struct grid_places places;
    TRY(grid_places_init(&places, permutation, error));
    if (!places.grid.rank && !count_bits(permutation))
        return refuse(permutation, "a grid or a power of two endpoints", error);
    uint32_t last = permutation->count - 1;
    for (uint32_t e = 0; e <= last; e++)
        permutation->destination[e] =
            places.grid.rank ? places.endpoint_at[last - places.place_of[e]] : last - e;
    return WEFT_OK;
}

weft_status permute_bit_reversal(struct permutation *permutation, weft_error *error)
{
    unsigned bits = count_bits(permutation);
    if (!bits)
        return refuse(permutation, "a power of two endpoints", error);
    for (uint32_t e = 1; e < permutation->count; e++)
        permutation->destination[e] = permutation->destination[e / 2] / 2 | (e & 1) << (bits - 1);
    return WEFT_OK;
}

weft_status permute_shuffle(struct permutation *permutation, weft_error *error)
{
    unsigned bits = count_bits(permutation);
    if (!bits)
        return refuse(permutation, "a power of two endpoints", error);
    rotate_left(permutation, bits, 1);
    return WEFT_OK;
}

static bool moves_any(const struct permutation *permutation)
{
    for (uint32_t e = 0; e < permutation->count; e++) {
        if (permutation->destination[e] != e)
            return true;
    }
    return false;
}

weft_status permute_at_random(struct permutation *permutation, weft_error *error)
{
    (void)error;
    struct random random = {context_seed(permutation->context)};
    while (!moves_any(permutation))
        random_shuffle(&random, permutation->destination, permutation->count, permutation->count);
    return WEFT_OK;
}
