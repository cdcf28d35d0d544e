/* Dual-path and multi-path. The nodes are labelled along a snake, which runs east on even rows and
 * west on odd ones, and a worm only ever rises through the labels or only ever falls. */
#include "base/error.h"
#include "multicast/schemes/paths.h"

enum snake_bearing {
    RISING,
    FALLING,
};

/* Which of the members ahead a worm serves, judged by the way that it would go along the source's
 * row. */
enum column_share {
    ALL_COLUMNS,
    COLUMNS_AHEAD,
    OTHER_COLUMNS,
};

/* It goes on past the first and last rows. */
static int64_t label(const struct mesh *mesh, struct mesh_point at)
{
    return (int64_t)at.y * mesh->width + (at.y % 2 ? mesh->width - 1 - at.x : at.x);
}

static unsigned bearing(const struct mesh *mesh, uint32_t from, uint32_t to)
{
    return label(mesh, mesh_point(mesh, to)) > label(mesh, mesh_point(mesh, from)) ? RISING
                                                                                   : FALLING;
}

/* `sense` is 1 for a worm that rises and -1 for one that falls. */
static struct mesh_point along_row(struct mesh_point at, int sense)
{
    return (struct mesh_point){at.y % 2 ? at.x - sense : at.x + sense, at.y};
}

/* Each hop is to the neighbour whose label is nearest the stop's without passing it. */
static void go_to(path_planner *planner, const struct path_stop *stop, int sense)
{
    while (label(&planner->mesh, planner->at) != stop->key) {
        struct mesh_point across = {planner->at.x, planner->at.y + sense};
        bool passes = (label(&planner->mesh, across) - stop->key) * sense > 0;
        worm_move(planner, passes ? along_row(planner->at, sense) : across);
    }
}

static weft_status send_worm(path_planner *planner, int sense, enum column_share share,
                             weft_error *error)
{
    struct mesh_point source = planner->source, beside = along_row(source, sense);
    int64_t origin = label(&planner->mesh, source);
    worm_begin(planner, source);
    for (size_t i = 0; i < planner->stop_count; i++) {
        const struct path_stop *stop = &planner->stops[sense > 0 ? i : planner->stop_count - 1 - i];
        bool ahead = (stop->at.x - source.x) * (beside.x - source.x) > 0;
        if ((stop->key - origin) * sense < 0 || share == (ahead ? OTHER_COLUMNS : COLUMNS_AHEAD))
            continue;
        if (share == COLUMNS_AHEAD && label(&planner->mesh, planner->at) == origin)
            worm_move(planner, beside);
        go_to(planner, stop, sense);
        worm_deliver(planner);
    }
    return worm_end(planner, 1, error);
}

static weft_status send_dual_path(path_planner *planner, weft_error *error)
{
    TRY(send_worm(planner, 1, ALL_COLUMNS, error));
    return send_worm(planner, -1, ALL_COLUMNS, error);
}

static weft_status send_multi_path(path_planner *planner, weft_error *error)
{
    for (int sense = 1; sense >= -1; sense -= 2) {
        TRY(send_worm(planner, sense, COLUMNS_AHEAD, error));
        TRY(send_worm(planner, sense, OTHER_COLUMNS, error));
    }
    return WEFT_OK;
}

static const struct path_scheme dual_path = {
    .bearing = bearing,
    .turns = {[RISING][RISING] = DELIVER, [FALLING][FALLING] = DELIVER},
    .ejection = {{0}, {[FALLING] = 1}},
    .most_ejection = 2,
    .key = label,
    .send = send_dual_path,
};

static const struct path_scheme multi_path = {
    .bearing = bearing,
    .turns = {[RISING][RISING] = DELIVER, [FALLING][FALLING] = DELIVER},
    .ejection = {{0}, {[FALLING] = 1}},
    .most_ejection = 2,
    .key = label,
    .send = send_multi_path,
};

const struct multicast_scheme dual_path_scheme = {
    .name = "dual-path",
    .summary = "Two worms, up and down a snake through a 2-D mesh",
    .kind = PATH_WORMS,
    .switching = "wormhole",
    .ejection = 2,
    .assumes = path_assumptions,
    .path = &dual_path,
    .plan = plan_paths,
};

const struct multicast_scheme multi_path_scheme = {
    .name = "multi-path",
    .summary = "Up to four shorter worms along the snake, one by each port of the source",
    .kind = PATH_WORMS,
    .switching = "wormhole",
    .ejection = 2,
    .assumes = path_assumptions,
    .path = &multi_path,
    .plan = plan_paths,
};
