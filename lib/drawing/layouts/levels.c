/* A tree is a row for each level. Leaves are grouped by pod; then, to reduce crossings, each row is
 * sorted by the mean place of its neighbours in the next. */
#include "base/search.h"
#include "drawing/layouts/pods.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

enum {
    POD_GAP = 14,
    SWEEPS = 3,
};

static bool is_tree(picture *drawn)
{
    drawn->memory.failed |=
        tree_levels_find(drawn->network, &drawn->memory, &drawn->levels, NULL) != WEFT_OK;
    return drawn->levels.height > 0;
}

/* A shape that stands in a row: any but a host that hangs from a router. */
struct row_slot {
    uint32_t shape, vertex, level, pod;
    double key;
    uint32_t rank; /* before this sort, which keeps it stable */
    const char *name;
};

struct level_rows {
    picture *drawn;
    struct row_slot *slots; /* level by level, from left to right */
    size_t count;
    double *place, *sum, *neighbours, *hosts_width; /* by shape */
    uint32_t *pod, pods; /* by shape, from left to right; WEFT_NONE outside them */
};

static int compare_slots(const void *left, const void *right)
{
    const struct row_slot *a = left, *b = right;
    ORDER_BY(a->level, b->level);
    ORDER_BY(a->pod, b->pod);
    ORDER_BY(a->key, b->key);
    ORDER_BY(a->rank, b->rank);
    return strverscmp(a->name, b->name);
}

static void sort_rows(struct level_rows *rows)
{
    qsort(rows->slots, rows->count, sizeof *rows->slots, compare_slots);
    for (size_t i = 0; i < rows->count; i++) {
        rows->slots[i].key = 0;
        rows->place[rows->slots[i].shape] = rows->slots[i].rank = i;
    }
}

/* A fabric's order is that of its GUIDs, so its names say more. */
static void fill_slots(struct level_rows *rows)
{
    const picture *drawn = rows->drawn;
    for (uint32_t s = 0; s < drawn->shapes.count; s++) {
        uint32_t vertex = drawn->shapes.items[s].vertex;
        if (drawn->shapes.items[s].anchor == WEFT_NONE)
            rows->slots[rows->count++] = (struct row_slot){
                s, vertex, drawn->levels.of[vertex], .rank = drawn->network->fabric_nodes ? 0 : s,
                .name = weft_vertex_name(drawn->network, vertex)};
    }
    sort_rows(rows);
}

/* Sorts by small pods, then by ever larger ones. A pod goes where its first leaf was. */
static void group_by_pod(struct level_rows *rows, uint32_t *pod, uint32_t *first_place)
{
    const picture *drawn = rows->drawn;
    for (uint32_t top = 2; top <= drawn->levels.height; top++) {
        tree_band(drawn, 1, top, pod);
        for (size_t i = rows->count; i-- > 0;)
            first_place[pod[rows->slots[i].vertex]] = i;
        for (size_t i = 0; i < rows->count; i++) {
            if (rows->slots[i].level == 1)
                rows->slots[i].key = first_place[pod[rows->slots[i].vertex]];
        }
        sort_rows(rows);
    }
}

/* Pods are what is left without the top level. In two levels only hosts with several ports can hold
 * them together. There are none if each would be a single leaf, or if there would be only one. */
static void number_pods(struct level_rows *rows, uint32_t *part, uint32_t *number)
{
    const picture *drawn = rows->drawn;
    uint32_t height = drawn->levels.height, leaves = 0;
    tree_band(drawn, height > 2, height - 1, part);
    memset(number, 0xff, drawn->network->vertex_count * sizeof *number);
    for (size_t i = 0; i < rows->count; i++) {
        uint32_t *own = &number[part[rows->slots[i].vertex]];
        if (rows->slots[i].level == 1 && *own == WEFT_NONE)
            *own = rows->pods++;
    }
    for (uint32_t v = 0; v < drawn->network->vertex_count; v++)
        leaves += drawn->levels.of[v] == 1;
    if (rows->pods < 2 || rows->pods == leaves)
        rows->pods = 0;
    for (size_t s = 0; s < drawn->shapes.count; s++) {
        uint32_t vertex = drawn->shapes.items[s].vertex, router = drawn->anchor[vertex];
        rows->pod[s] = rows->pods ? number[part[router == WEFT_NONE ? vertex : router]] : WEFT_NONE;
    }
    for (size_t i = 0; i < rows->count; i++)
        rows->slots[i].pod = rows->pod[rows->slots[i].shape];
    sort_rows(rows);
}

/* A host with links to several shapes has a slot of its own, in the lowest row. */
static void unhook_shared_hosts(picture *drawn)
{
    for (size_t i = 0; i < drawn->lines.count; i++) {
        const struct line *line = &drawn->lines.items[i];
        struct shape *from = &drawn->shapes.items[line->from], *to = &drawn->shapes.items[line->to];
        if (from->anchor != line->to)
            from->anchor = WEFT_NONE;
        if (to->anchor != line->from)
            to->anchor = WEFT_NONE;
    }
}

static void add_neighbour(struct level_rows *rows, uint32_t shape, uint32_t other,
                          uint32_t other_level)
{
    const struct shape *neighbour = &rows->drawn->shapes.items[other];
    if (neighbour->anchor != WEFT_NONE || rows->drawn->levels.of[neighbour->vertex] != other_level)
        return;
    rows->sum[shape] += rows->place[other];
    rows->neighbours[shape]++;
}

static void sort_by_neighbours(struct level_rows *rows, uint32_t level, uint32_t other_level)
{
    const picture *drawn = rows->drawn;
    for (size_t s = 0; s < drawn->shapes.count; s++)
        rows->sum[s] = rows->neighbours[s] = 0;
    for (size_t i = 0; i < drawn->lines.count; i++) {
        const struct line *line = &drawn->lines.items[i];
        add_neighbour(rows, line->from, line->to, other_level);
        add_neighbour(rows, line->to, line->from, other_level);
    }
    for (size_t i = 0; i < rows->count; i++) {
        uint32_t s = rows->slots[i].shape;
        if (rows->slots[i].level == level)
            rows->slots[i].key =
                rows->neighbours[s] ? rows->sum[s] / rows->neighbours[s] : INFINITY;
    }
    sort_rows(rows);
}

static void reduce_crossings(struct level_rows *rows)
{
    for (int sweep = 0; sweep < SWEEPS; sweep++) {
        if (sweep)
            sort_by_neighbours(rows, 1, 2);
        for (uint32_t level = 2; level <= rows->drawn->levels.height; level++)
            sort_by_neighbours(rows, level, level - 1);
    }
    sort_by_neighbours(rows, 0, 1);
}

static double shape_pitch(const struct shape *shape)
{
    return shape->width + (shape->label ? 6 : 4);
}

static double slot_width(const struct level_rows *rows, const struct row_slot *slot)
{
    double own = shape_pitch(&rows->drawn->shapes.items[slot->shape]);
    return fmax(own, rows->hosts_width[slot->shape] + 4);
}

/* A run is the slots of one level in one pod, or in none. Returns its end. */
static size_t measure_run(const struct level_rows *rows, size_t start, double *width)
{
    const struct row_slot *slots = rows->slots;
    size_t end = start;
    for (*width = 0; end < rows->count && slots[end].level == slots[start].level &&
                     slots[end].pod == slots[start].pod;
         end++)
        *width += slot_width(rows, &slots[end]);
    return end;
}

/* Column p, for pod p, is from edges[p] to edges[p + 1]. One more holds what is in no pod but has
 * pods beside it. Returns the width of the picture. */
static double measure_columns(const struct level_rows *rows, double *edges)
{
    double widest_row = 0, width;
    for (size_t i = 0, end; i < rows->count; i = end) {
        end = measure_run(rows, i, &width);
        const struct row_slot *slot = &rows->slots[i];
        uint32_t column = MIN(slot->pod, rows->pods);
        if (slot->pod != WEFT_NONE || (i && slot[-1].level == slot->level))
            edges[column + 1] = fmax(edges[column + 1], width + POD_GAP);
        else
            widest_row = fmax(widest_row, width);
    }
    for (uint32_t p = 0; p <= rows->pods; p++)
        edges[p + 1] += edges[p];
    double total = edges[rows->pods + 1];
    for (uint32_t p = 0; rows->pods && total < widest_row && p <= rows->pods; p++)
        edges[p + 1] *= widest_row / total;
    return fmax(total, widest_row);
}

/* Stretches every run over its column, or else the picture. Returns the distance between rows. */
static double spread_rows(struct level_rows *rows, double *edges)
{
    picture *drawn = rows->drawn;
    double width = measure_columns(rows, edges), used;
    double rise = picture_cell(drawn).y + fmax(60, width / (2.5 * drawn->levels.height + 2));
    for (size_t i = 0; i < rows->count;) {
        size_t end = measure_run(rows, i, &used);
        const struct row_slot *slot = &rows->slots[i];
        double x = 0, room = width, y = slot->level ? slot->level * rise : 0.3 * rise;
        if (slot->pod != WEFT_NONE || (i && slot[-1].level == slot->level)) {
            uint32_t column = MIN(slot->pod, rows->pods);
            x = edges[column] + POD_GAP / 2.0;
            room = edges[column + 1] - edges[column] - POD_GAP;
        }
        for (; i < end; i++) {
            struct shape *shape = &drawn->shapes.items[rows->slots[i].shape];
            double share = slot_width(rows, &rows->slots[i]) * room / used;
            shape->centre = (struct point){x + share / 2, y};
            shape->placed = true;
            x += share;
        }
    }
    return rise;
}

/* Hosts stand side by side below their router, or above one at the top of the tree. */
static void hang_hosts(struct level_rows *rows, double drop)
{
    picture *drawn = rows->drawn;
    for (size_t s = 0; s < drawn->shapes.count; s++)
        rows->sum[s] = -rows->hosts_width[s] / 2;
    for (size_t s = 0; s < drawn->shapes.count; s++) {
        struct shape *host = &drawn->shapes.items[s];
        if (host->anchor == WEFT_NONE)
            continue;
        const struct shape *router = &drawn->shapes.items[host->anchor];
        uint32_t level = drawn->levels.of[router->vertex];
        double gap = drop + (router->height + host->height) / 2;
        host->centre.x = router->centre.x + rows->sum[host->anchor] + shape_pitch(host) / 2;
        host->centre.y =
            router->centre.y + (level > 1 && level == drawn->levels.height ? gap : -gap);
        host->placed = true;
        rows->sum[host->anchor] += shape_pitch(host);
    }
}

/* Tier 0 has the lines within a level, and tier t those that rise from level t. */
static void sort_lines_into_tiers(picture *drawn)
{
    for (size_t i = 0; i < drawn->lines.count; i++) {
        struct line *line = &drawn->lines.items[i];
        uint32_t from = drawn->levels.of[drawn->shapes.items[line->from].vertex];
        uint32_t to = drawn->levels.of[drawn->shapes.items[line->to].vertex];
        line->tier = from == to ? 0 : CLAMP(MIN(from, to), 1, MAX_TIERS - 1);
    }
    static const char *const names[MAX_TIERS] = {"within a level", "above level 1", "above level 2",
                                                 "above level 3",  "above level 4", "above level 5",
                                                 "above level 6",  "higher up"};
    memcpy(drawn->tier_names, names, sizeof names);
}

static void place_in_levels(picture *drawn)
{
    size_t count = drawn->shapes.count;
    struct level_rows rows = {
        .drawn = drawn,
        .slots = pool_new(&drawn->memory, struct row_slot, count),
        .place = pool_new(&drawn->memory, double, count),
        .sum = pool_new(&drawn->memory, double, count),
        .neighbours = pool_new(&drawn->memory, double, count),
        .hosts_width = pool_new(&drawn->memory, double, count),
        .pod = pool_new(&drawn->memory, uint32_t, count),
    };
    uint32_t *pod = pool_new(&drawn->memory, uint32_t, drawn->network->vertex_count);
    uint32_t *first_place = pool_new(&drawn->memory, uint32_t, drawn->network->vertex_count);
    double *edges = pool_new(&drawn->memory, double, count + 2);
    if (drawn->memory.failed)
        return;
    unhook_shared_hosts(drawn);
    double widest_fan = 0;
    for (size_t s = 0; s < count; s++) {
        const struct shape *host = &drawn->shapes.items[s];
        if (host->anchor != WEFT_NONE)
            widest_fan = fmax(widest_fan, rows.hosts_width[host->anchor] += shape_pitch(host));
    }
    fill_slots(&rows);
    group_by_pod(&rows, pod, first_place);
    number_pods(&rows, pod, first_place);
    reduce_crossings(&rows);
    double rise = spread_rows(&rows, edges);
    hang_hosts(&rows, fmax(26, fmin(widest_fan / 4, rise / 2)));
    sort_lines_into_tiers(drawn);
    tree_annotate(drawn, rows.pod, rows.pods);
}

const struct layout levels_layout = {
    .name = "levels",
    .suits = is_tree,
    .reduce = tree_reduce,
    .place = place_in_levels,
};
