/* Column-path and two-phase. Their worms keep to the paths of XY routing: along the source's row,
 * and then along a column. */
#include "base/error.h"
#include "multicast/schemes/paths.h"

enum compass_bearing {
    EAST,
    WEST,
    NORTH, /* to higher y */
    SOUTH,
};

/* Worms never wrap round, but unicast may, and its ejection class goes by the bearing too. */
static unsigned bearing(const struct mesh *mesh, uint32_t from, uint32_t to)
{
    struct mesh_point a = mesh_point(mesh, from), b = mesh_point(mesh, to);
    bool forward =
        (b.x > a.x || b.y > a.y) != grid_link_wraps(&mesh->grid, mesh->network, from, to);
    if (a.x != b.x)
        return forward ? EAST : WEST;
    return forward ? NORTH : SOUTH;
}

static int64_t by_column(const struct mesh *mesh, struct mesh_point at)
{
    return (int64_t)at.x * mesh->height + at.y;
}

static void deliver_at(path_planner *planner, struct mesh_point to)
{
    const struct mesh_point *at = &planner->at;
    while (at->x != to.x)
        worm_move(planner, (struct mesh_point){at->x + (to.x > at->x ? 1 : -1), at->y});
    while (at->y != to.y)
        worm_move(planner, (struct mesh_point){at->x, at->y + (to.y > at->y ? 1 : -1)});
    worm_deliver(planner);
}

/* The stop after the last in the column of stop `first`. */
static size_t column_end(const path_planner *planner, size_t first)
{
    size_t end = first;
    while (end < planner->stop_count && planner->stops[end].at.x == planner->stops[first].at.x)
        end++;
    return end;
}

/* One worm north and one south, in the column of stop `first`. A member in the source's row goes
 * with the first: if either could serve it, they would wait for each other's ejection channels. */
static weft_status serve_column(path_planner *planner, size_t first, struct mesh_point from,
                                uint32_t step, weft_error *error)
{
    size_t end = column_end(planner, first);
    worm_begin(planner, from);
    for (size_t i = first; i < end; i++) {
        struct mesh_point at = planner->stops[i].at;
        if (at.y > from.y || (at.y == from.y && at.x != from.x))
            deliver_at(planner, at);
    }
    TRY(worm_end(planner, step, error));
    worm_begin(planner, from);
    for (size_t i = end; i-- > first;) {
        if (planner->stops[i].at.y < from.y)
            deliver_at(planner, planner->stops[i].at);
    }
    return worm_end(planner, step, error);
}

static weft_status send_column_path(path_planner *planner, weft_error *error)
{
    for (size_t first = 0; first < planner->stop_count; first = column_end(planner, first))
        TRY(serve_column(planner, first, planner->source, 1, error));
    return WEFT_OK;
}

/* Leaves a copy in the source's row in each column that has members, to the east (`sense` 1) or to
 * the west (-1). */
static weft_status serve_row(path_planner *planner, int sense, weft_error *error)
{
    worm_begin(planner, planner->source);
    for (size_t i = 0; i < planner->stop_count; i++) {
        int32_t x = planner->stops[sense > 0 ? i : planner->stop_count - 1 - i].at.x;
        if ((x - planner->at.x) * sense > 0)
            deliver_at(planner, (struct mesh_point){x, planner->source.y});
    }
    return worm_end(planner, 1, error);
}

/* The row goes first, since the relays wait for it. The source's own column needs no relay. */
static weft_status send_two_phase(path_planner *planner, weft_error *error)
{
    TRY(serve_row(planner, 1, error));
    TRY(serve_row(planner, -1, error));
    for (uint32_t step = 1; step <= 2; step++) {
        for (size_t first = 0; first < planner->stop_count; first = column_end(planner, first)) {
            struct mesh_point relay = {planner->stops[first].at.x, planner->source.y};
            if ((relay.x == planner->source.x) == (step == 1))
                TRY(serve_column(planner, first, relay, step, error));
        }
    }
    return WEFT_OK;
}

static const struct path_scheme column_path = {
    .bearing = bearing,
    .turns =
        {
            [EAST] = {[EAST] = PASS, [NORTH] = DELIVER, [SOUTH] = PASS},
            [WEST] = {[WEST] = PASS, [NORTH] = DELIVER, [SOUTH] = PASS},
            [NORTH] = {[NORTH] = DELIVER},
            [SOUTH] = {[SOUTH] = DELIVER},
        },
    .ejection = {{0}, {[SOUTH] = 1}},
    .most_ejection = 2,
    .key = by_column,
    .send = send_column_path,
};

static const struct path_scheme two_phase = {
    .bearing = bearing,
    .turns =
        {
            [EAST][EAST] = DELIVER,
            [WEST][WEST] = DELIVER,
            [NORTH][NORTH] = DELIVER,
            [SOUTH][SOUTH] = DELIVER,
        },
    .ejection =
        {
            {0},
            {[WEST] = 1, [SOUTH] = 1},
            {[WEST] = 1, [SOUTH] = 2},
            {[WEST] = 1, [SOUTH] = 2, [NORTH] = 3},
        },
    .most_ejection = 4,
    .key = by_column,
    .send = send_two_phase,
};

const struct multicast_scheme column_path_scheme = {
    .name = "column-path",
    .summary = "Up to two worms for each column of a 2-D mesh, on XY paths",
    .kind = PATH_WORMS,
    .switching = "wormhole",
    .ejection = 2,
    .assumes = path_assumptions,
    .path = &column_path,
    .plan = plan_paths,
};

const struct multicast_scheme two_phase_scheme = {
    .name = "two-phase",
    .summary = "Along the source's row of a 2-D mesh, and from there along the columns",
    .kind = PATH_WORMS,
    .switching = "wormhole",
    .ejection = 2,
    .assumes = path_assumptions,
    .path = &two_phase,
    .plan = plan_paths,
};
