/* The classic permutations. Some rearrange the bits of an endpoint's number, and others move its
 * router's coordinates. */
#include "base/context.h"
#include "base/error.h"
#include "base/random.h"
#include "network/grid.h"
#include "network/traffic/traffic.h"

/** The endpoints of a grid with equally many at every router. A place is a router's position, last
 * coordinate fastest, times `each`, plus the endpoint's rank at that router. */
typedef struct seating {
    struct grid grid; /* of rank 0 if the network is no such grid */
    uint32_t routers, each;
    uint32_t *place_of, *endpoint_at;
    pool memory;
} seating;

static void seating_clear(seating *seats)
{
    pool_clear(&seats->memory);
}
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(seating, seating_clear)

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

static bool seat_endpoints(seating *seats, const weft_network *network, const uint32_t *router,
                           uint32_t *taken)
{
    for (uint32_t e = 0; e < network->endpoint_limit; e++) {
        uint32_t at = router[network->addresses[e].vertex], position = 0;
        if (at == WEFT_NONE || taken[at] == seats->each)
            return false;
        for (uint32_t d = 0; d < seats->grid.rank; d++)
            position = position * seats->grid.sides[d].length +
                       grid_coordinate(&seats->grid, network, at, d);
        seats->place_of[e] = position * seats->each + taken[at]++;
        seats->endpoint_at[seats->place_of[e]] = e;
    }
    return true;
}

static weft_status seating_init(seating *seats, const weft_network *network, weft_error *error)
{
    TRY(grid_recognise(network, &seats->memory, &seats->grid, error));
    seats->place_of = pool_new(&seats->memory, uint32_t, network->endpoint_limit);
    seats->endpoint_at = pool_new(&seats->memory, uint32_t, network->endpoint_limit);
    uint32_t *router = pool_new(&seats->memory, uint32_t, network->vertex_count);
    uint32_t *port = pool_new(&seats->memory, uint32_t, network->vertex_count);
    uint32_t *taken = pool_new(&seats->memory, uint32_t, network->vertex_count);
    if (seats->memory.failed)
        return weft_out_of_memory(error);
    seats->routers = 1;
    for (uint32_t d = 0; d < seats->grid.rank; d++)
        seats->routers *= seats->grid.sides[d].length;
    seats->each = network->endpoint_limit / seats->routers;
    find_routers(network, router, port);
    if (seats->routers < 2 || !seat_endpoints(seats, network, router, taken))
        seats->grid.rank = 0;
    return WEFT_OK;
}

/** Moves every coordinate on by `step` of its side's length. Off a grid there is one coordinate,
 * the endpoint's number. */
static weft_status shift(struct permutation *permutation, uint32_t (*step)(uint32_t length),
                         weft_error *error)
{
    g_auto(seating) seats = {0};
    TRY(seating_init(&seats, permutation->network, error));
    for (uint32_t e = 0; e < permutation->count; e++) {
        if (!seats.grid.rank) {
            permutation->destination[e] = (e + step(permutation->count)) % permutation->count;
            continue;
        }
        uint32_t place = seats.place_of[e] % seats.each, stride = seats.each;
        for (uint32_t d = seats.grid.rank; d-- > 0;) {
            uint32_t length = seats.grid.sides[d].length;
            place += (seats.place_of[e] / stride + step(length)) % length * stride;
            stride *= length;
        }
        permutation->destination[e] = seats.endpoint_at[place];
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

static weft_status tornado(struct permutation *permutation, weft_error *error)
{
    return shift(permutation, just_under_half, error);
}

static weft_status neighbour(struct permutation *permutation, weft_error *error)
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

static weft_status transpose(struct permutation *permutation, weft_error *error)
{
    g_auto(seating) seats = {0};
    TRY(seating_init(&seats, permutation->network, error));
    uint32_t side = half_positions(&seats.grid);
    for (uint32_t e = 0; side && e < permutation->count; e++) {
        uint32_t position = seats.place_of[e] / seats.each, rank = seats.place_of[e] % seats.each;
        uint32_t mirrored = position % side * side + position / side;
        permutation->destination[e] = seats.endpoint_at[mirrored * seats.each + rank];
    }
    if (side)
        return WEFT_OK;
    unsigned bits = count_bits(permutation);
    if (!bits || bits % 2)
        return refuse(permutation, "a square grid or a power of four endpoints", error);
    rotate_left(permutation, bits, bits / 2);
    return WEFT_OK;
}

static weft_status bit_complement(struct permutation *permutation, weft_error *error)
{
    g_auto(seating) seats = {0};
    TRY(seating_init(&seats, permutation->network, error));
    if (!seats.grid.rank && !count_bits(permutation))
        return refuse(permutation, "a grid or a power of two endpoints", error);
    uint32_t last = permutation->count - 1;
    for (uint32_t e = 0; e <= last; e++)
        permutation->destination[e] =
            seats.grid.rank ? seats.endpoint_at[last - seats.place_of[e]] : last - e;
    return WEFT_OK;
}

static weft_status bit_reversal(struct permutation *permutation, weft_error *error)
{
    unsigned bits = count_bits(permutation);
    if (!bits)
        return refuse(permutation, "a power of two endpoints", error);
    for (uint32_t e = 1; e < permutation->count; e++)
        permutation->destination[e] = permutation->destination[e / 2] / 2 | (e & 1) << (bits - 1);
    return WEFT_OK;
}

static weft_status shuffle(struct permutation *permutation, weft_error *error)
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

static weft_status random_permutation(struct permutation *permutation, weft_error *error)
{
    (void)error;
    struct random random = {context_seed(permutation->context)};
    while (!moves_any(permutation))
        random_shuffle(&random, permutation->destination, permutation->count, permutation->count);
    return WEFT_OK;
}

const struct traffic_pattern transpose_pattern = {
    .info = {"transpose", "Swaps the two halves of the coordinates, or of the bits"},
    .permute = transpose,
};

const struct traffic_pattern bit_complement_pattern = {
    .info = {"bit-complement", "Mirrors every coordinate, or inverts every bit"},
    .aliases = {"bitcomp"},
    .permute = bit_complement,
};

const struct traffic_pattern bit_reversal_pattern = {
    .info = {"bit-reversal", "Reverses the bits of the endpoint's number"},
    .aliases = {"bitrev", "bit-reverse"},
    .permute = bit_reversal,
};

const struct traffic_pattern shuffle_pattern = {
    .info = {"shuffle", "Rotates the bits left by one"},
    .permute = shuffle,
};

const struct traffic_pattern tornado_pattern = {
    .info = {"tornado", "Goes just under half way round in every dimension"},
    .permute = tornado,
};

const struct traffic_pattern neighbour_pattern = {
    .info = {"neighbour", "Goes one step on in every dimension"},
    .aliases = {"neighbor"},
    .permute = neighbour,
};

const struct traffic_pattern random_permutation_pattern = {
    .info = {"random-permutation", "One permutation, drawn from the seed"},
    .aliases = {"randperm", "permutation"},
    .permute = random_permutation,
};
