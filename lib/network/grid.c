#include "network/grid.h"

#include "base/error.h"

enum direction {
    UPWARD = 1,
    DOWNWARD = 2,
};

/* A link seen from the end that reaches the other by adding 1 to a coordinate. */
struct grid_step {
    uint32_t lower, dimension;
    enum direction direction;
    bool wraps;
};

static bool forwards(const weft_network *network, uint32_t vertex)
{
    return network->vertices[vertex].kind != WEFT_HOST;
}

/* The rank of the one array that holds every router, or 0. */
static uint32_t common_rank(const weft_network *network)
{
    uint32_t array = WEFT_NONE;
    for (uint32_t v = 0; v < network->vertex_count; v++) {
        uint32_t own = network->vertices[v].array;
        if (!forwards(network, v))
            continue;
        if (own == WEFT_NONE || (array != WEFT_NONE && own != array))
            return 0;
        array = own;
    }
    return array == WEFT_NONE ? 0 : network->arrays[array].rank;
}

/* Finds the box round the tuples, and returns its cells if they are as many as the routers. */
static size_t measure_box(const weft_network *network, struct grid *grid)
{
    double cells = 1, routers = 0;
    for (uint32_t d = 0; d < grid->rank; d++) {
        int64_t least = INT32_MAX, most = INT32_MIN;
        routers = 0;
        for (uint32_t v = 0; v < network->vertex_count; v++) {
            if (!forwards(network, v))
                continue;
            least = MIN(least, vertex_index(network, v)[d]);
            most = MAX(most, vertex_index(network, v)[d]);
            routers++;
        }
        grid->sides[d] = (struct grid_side){.length = most - least + 1, .first = least};
        cells *= most - least + 1;
    }
    return cells == routers ? (size_t)cells : 0;
}

static size_t cell_of(const struct grid *grid, const weft_network *network, uint32_t router)
{
    size_t cell = 0;
    for (uint32_t d = 0; d < grid->rank; d++)
        cell = cell * grid->sides[d].length + grid_coordinate(grid, network, router, d);
    return cell;
}

static bool find_step(const struct grid *grid, const weft_network *network, uint32_t from,
                      uint32_t to, struct grid_step *step)
{
    unsigned differences = 0;
    for (uint32_t d = 0; d < grid->rank; d++) {
        uint32_t a = grid_coordinate(grid, network, from, d);
        uint32_t b = grid_coordinate(grid, network, to, d);
        if (a == b)
            continue;
        uint32_t gap = a < b ? b - a : a - b;
        if (gap != 1 && gap != grid->sides[d].length - 1)
            return false;
        bool upward = (a < b) == (gap == 1);
        *step = (struct grid_step){upward ? from : to, d, upward ? UPWARD : DOWNWARD, gap != 1};
        differences++;
    }
    return differences == 1;
}

bool grid_link_wraps(const struct grid *grid, const weft_network *network, uint32_t from,
                     uint32_t to)
{
    struct grid_step step;
    return find_step(grid, network, from, to, &step) && step.wraps;
}

/* Notes the directions of each link in taken[cell][dimension]. False if a link is not a step. */
static bool gather_steps(const weft_network *network, struct grid *grid, uint8_t *taken)
{
    for (uint32_t c = 0; c < built_channel_count(network); c++) {
        const struct channel *channel = built_channel(network, c);
        struct grid_step step;
        if (!forwards(network, channel->from) || !forwards(network, channel->to))
            continue;
        if (!find_step(grid, network, channel->from, channel->to, &step))
            return false;
        taken[cell_of(grid, network, step.lower) * grid->rank + step.dimension] |= step.direction;
        grid->sides[step.dimension].wraps |= step.wraps;
    }
    return true;
}

/* Two routers with one tuple would leave a cell empty, and so its steps missing. */
static bool has_every_step(struct grid *grid, size_t cells, const uint8_t *taken)
{
    grid->two_way = true;
    for (size_t cell = 0; cell < cells; cell++) {
        size_t rest = cell;
        for (uint32_t d = grid->rank; d-- > 0; rest /= grid->sides[d].length) {
            const struct grid_side *side = &grid->sides[d];
            if (!side->wraps && rest % side->length == side->length - 1)
                continue;
            if (!taken[cell * grid->rank + d])
                return false;
            grid->two_way &= taken[cell * grid->rank + d] == (UPWARD | DOWNWARD);
        }
    }
    return true;
}

weft_status grid_recognise(const weft_network *network, pool *owner, struct grid *grid,
                           weft_error *error)
{
    *grid = (struct grid){0};
    struct grid found = {.rank = common_rank(network)};
    found.sides = pool_new(owner, struct grid_side, found.rank);
    if (owner->failed)
        return weft_out_of_memory(error);
    size_t cells = measure_box(network, &found);
    g_auto(pool) scratch = {0};
    uint8_t *taken = pool_new(&scratch, uint8_t, cells * found.rank);
    if (scratch.failed)
        return weft_out_of_memory(error);
    if (cells && gather_steps(network, &found, taken) && has_every_step(&found, cells, taken))
        *grid = found;
    return WEFT_OK;
}
