/* Groups within groups, each in a frame. */
#include "drawing/layouts/tier.h"

#include <math.h>
#include <string.h>

enum {
    MAX_UNFOLDED_ROUTERS = 1100,
    MAX_UNFOLDED_LINES = 4000,
    MAX_NAMED_FRAMES = 130,
    HOST_DISTANCE = 14,
    HOST_SPREAD = 2, /* in radians */
    /* Up to these sizes, frames that hold rings are drawn so that each line can be followed. */
    MAX_TRACEABLE_LINES = 400,
    MAX_TRACEABLE_ROUTERS = 16, /* in a frame, on average */
};

/* The finest tier with few groups; else the finest such partition; else the coarsest. */
static struct partition *partition_to_fold(struct clusters *clusters)
{
    struct partition *coarsest = clusters->partitions;
    for (int any = 0; any < 2; any++) {
        for (size_t i = 1; i < clusters->count && clusters->partitions[i].groups > 1; i++) {
            coarsest = &clusters->partitions[i];
            if (coarsest->groups <= FOLDED_GROUPS && (any || coarsest->is_tier))
                return coarsest;
        }
    }
    return coarsest;
}

/* Clusters that cannot be folded into few enough shapes are of no use. */
static bool has_clusters(picture *drawn)
{
    clusters_find(drawn->network, &drawn->memory, &drawn->clusters);
    return drawn->clusters.count && partition_to_fold(&drawn->clusters)->groups <= MAX_SHAPES;
}

static bool has_pronounced_clusters(picture *drawn)
{
    return has_clusters(drawn) && drawn->clusters.pronounced;
}

/* A router is known in its frame by its last index, or in a copy by all of its own. */
static void title_routers(picture *drawn)
{
    for (uint32_t v = 0; v < drawn->network->vertex_count; v++) {
        const char *name = weft_vertex_name(drawn->network, v), *start = name + strlen(name);
        if (is_host(drawn, v) || !g_str_has_suffix(name, "]"))
            continue;
        const char *before = strstr(name, "].") ? "[" : "[,";
        while (start > name && !strchr(before, start[-1]))
            start--;
        g_autofree char *index = g_strndup(start, strlen(start) - 1);
        drawn->titles[v] = pool_string(&drawn->memory, index);
    }
}

static void title_within_copies(picture *drawn)
{
    for (uint32_t v = 0; v < drawn->network->vertex_count; v++) {
        const char *dot = strrchr(weft_vertex_name(drawn->network, v), '.');
        if (dot && !is_host(drawn, v) && drawn->network->vertices[v].array != WEFT_NONE)
            drawn->titles[v] = dot + 1;
    }
}

static void fold_clusters(picture *drawn)
{
    struct partition *single = drawn->clusters.partitions, *finest = single + 1;
    const struct partition *whole = single + drawn->clusters.count - 1;
    bool crowded = picture_is_crowded(drawn, MAX_UNFOLDED_ROUTERS, MAX_UNFOLDED_LINES);
    struct partition *folded = crowded ? partition_to_fold(&drawn->clusters) : single;
    drawn->reduced = true;
    if (folded == single) {
        if (finest->is_tier && finest->names[whole->first[0]][0])
            title_routers(drawn);
        else
            title_within_copies(drawn);
        drawn->round_routers = true;
        return;
    }
    for (struct partition *finer = single; finer < folded; finer++)
        finer->is_tier = false;
    folded->is_tier = true;
    for (uint32_t v = 0; v < drawn->network->vertex_count; v++) {
        if (is_host(drawn, v))
            continue;
        drawn->stand_in[v] = folded->first[v];
        if (folded->first[v] == v && *folded->names[v])
            drawn->titles[v] = folded->names[v];
    }
    picture_note(drawn, "%u routers are folded into %u %s.", single->groups, folded->groups,
                 folded->of_rings ? "rings" : "clusters");
}

struct tier_nest {
    picture *drawn;
    struct tier tiers[MAX_PARTITIONS];
    size_t count;
    /* The tier whose groups are framed: the outermost copies, or else the first. */
    size_t framed;
    const struct partition *rings; /* within the frames, if those are flattened; else NULL */
    /* By the first router of a part: its centre, and its group's. */
    struct point *centre, *hub;
};

/* How far hosts stand from the middle of their router. */
static double host_radius(picture *drawn)
{
    struct point cell = picture_cell(drawn);
    double size = fmax(cell.x, cell.y);
    return picture_host_cell(drawn).x > HOST_DISTANCE ? picture_host_reach(drawn, size, HOST_SPREAD)
                                                      : size / 2 + HOST_DISTANCE;
}

static struct point part_room(picture *drawn)
{
    struct point room = picture_cell(drawn), host = picture_host_cell(drawn);
    if (host.x > HOST_DISTANCE) /* they have labels */
        return (struct point){2 * host_radius(drawn) + host.x, 2 * host_radius(drawn) + host.x};
    return host.x ? (struct point){room.x + HOST_DISTANCE, room.y + HOST_DISTANCE} : room;
}

/* In a small network of copies that hold rings, lines between the copies would cross the grids of
 * rings. So each copy becomes one circle, and the copies stand round another. */
static void flatten_small_copies(struct tier_nest *nest)
{
    picture *drawn = nest->drawn;
    struct tier *tiers = nest->tiers;
    const struct partition *frames = tiers[nest->framed].groups;
    if (!nest->framed || !tiers[0].groups->of_rings ||
        tiers[0].parts != drawn->clusters.partitions || drawn->lines.count > MAX_TRACEABLE_LINES ||
        tiers[0].parts->groups > MAX_TRACEABLE_ROUTERS * frames->groups)
        return;
    nest->rings = tiers[0].rings = tiers[0].groups;
    tiers[0].groups = tiers[1].parts = frames;
    tiers[1].groups = tiers[nest->count - 1].groups;
    tiers[0].round = tiers[1].round = true;
    tiers[0].front = pool_new(&drawn->memory, struct point, drawn->network->vertex_count);
    nest->count = 2;
    nest->framed = 0;
}

static void build_tiers(struct tier_nest *nest)
{
    picture *drawn = nest->drawn;
    pool *scratch = &drawn->memory;
    uint32_t count = drawn->network->vertex_count, *next = pool_new(scratch, uint32_t, count);
    const struct partition *below = NULL;
    for (size_t i = 0; i < drawn->clusters.count; i++) {
        const struct partition *groups = &drawn->clusters.partitions[i];
        if (!groups->is_tier)
            continue;
        if (below) {
            nest->framed = groups->of_copies ? nest->count : nest->framed;
            nest->tiers[nest->count++] = (struct tier){
                below,
                groups,
                .seat = pool_new(scratch, uint32_t, count),
                .size = pool_new(scratch, uint32_t, count),
                .in_row = {pool_new(scratch, uint32_t, count), pool_new(scratch, uint32_t, count)},
                .row = pool_new(scratch, uint8_t, count)};
        }
        below = groups;
    }
    flatten_small_copies(nest);
    if (scratch->failed)
        return;
    struct point room = part_room(drawn);
    for (size_t t = 0; t < nest->count; t++) {
        struct tier *tier = &nest->tiers[t];
        tier_seat_parts(tier, drawn, next);
        double gap = t == 0 ? (tier->groups->of_rings || tier->columns ? 20 : 10) : 10;
        if (t > nest->framed || nest->count == 1)
            gap = fmax(gap, tier->columns || tier->most_parts < 16 ? 0.3 * room.y + 20 : 6);
        if (t == 0 && tier->parts != drawn->clusters.partitions &&
            (tier->columns || nest->count > 1))
            gap = fmax(gap, room.x / 2);
        if (nest->rings && t == 0)
            gap = 1.1 * picture_cell(drawn).x;
        tier_measure(tier, room, gap);
        if (t == 0 && room.x > picture_cell(drawn).x) /* for the hosts */
            tier->room = (struct point){tier->room.x + HOST_DISTANCE, tier->room.y + HOST_DISTANCE};
        room = tier->room;
        if (t == 1 && !tier->columns && tier->most_parts > 2 && nest->count == 2)
            nest->tiers[0].turns = nest->tiers[0].most_parts > 2;
    }
}

/* The name stands on the side away from the centre of a circle, and otherwise above. */
static void frame_group(const struct tier_nest *nest, uint32_t group)
{
    const struct tier *tier = &nest->tiers[nest->framed], *outer = tier + 1;
    struct point at = nest->centre[group];
    if (!tier->two_rows && tier->size[group] == 1 && !*tier->groups->names[group])
        return;
    bool round = !tier->columns && tier->room.x == tier->room.y;
    picture_annotate(nest->drawn,
                     (struct annotation){.centre = at, .size = tier->room, .round = round});
    const char *name = tier->groups->names[group];
    if (tier->groups->groups > MAX_NAMED_FRAMES || !*name)
        return;
    double points = fmax(FONT_POINTS, tier->room.y / 9), length = hypot(at.x, at.y);
    struct point away = {0, 1}, size = text_size(name, points);
    if (round && !outer->columns && nest->count == nest->framed + 2 && outer->most_parts > 2)
        away = (struct point){at.x / length, at.y / length};
    /* On a slant it is a corner of the text that is nearest. */
    double slant = fabs(away.x * away.y) * size.x / 2;
    at.x += away.x * (tier->room.x + size.x + 8 + slant) / 2;
    at.y += away.y * (tier->room.y + size.y + 4 + slant) / 2;
    picture_annotate(nest->drawn, (struct annotation){name, at, size, points});
}

static void place_parts(struct tier_nest *nest, size_t t)
{
    const struct tier *tier = &nest->tiers[t];
    uint32_t count = nest->drawn->network->vertex_count;
    for (uint32_t v = 0; t == nest->framed && t + 1 < nest->count && v < count; v++) {
        if (leads_part(nest->drawn, tier->groups, v))
            frame_group(nest, v);
    }
    /* Downward, since a group's centre is kept where its first part's will be. */
    for (uint32_t v = count; v-- > 0;) {
        if (!leads_part(nest->drawn, tier->parts, v))
            continue;
        struct point hub = nest->hub[v] = nest->centre[tier->groups->first[v]];
        struct point offset = tier_offset(tier, v, atan2(-hub.y, -hub.x));
        nest->centre[v] = (struct point){hub.x + offset.x, hub.y + offset.y};
    }
}

/* A ring's channels follow its circle. In a grid, lines arch over what lies between. */
static void shape_line(const struct tier_nest *nest, struct line *line)
{
    const struct shape *shapes = nest->drawn->shapes.items;
    const struct shape *from = &shapes[line->from], *to = &shapes[line->to];
    size_t t = 0;
    while (nest->tiers[t].groups->first[from->vertex] != nest->tiers[t].groups->first[to->vertex])
        t++;
    const struct tier *tier = &nest->tiers[t];
    double length = hypot(to->centre.x - from->centre.x, to->centre.y - from->centre.y);
    bool between_frames = t > nest->framed;
    if (nest->rings && t == 0) {
        bool in_ring = nest->rings->first[from->vertex] == nest->rings->first[to->vertex];
        line->role = in_ring ? RING_LINE : PLAIN_LINE;
        line->bow = in_ring ? 5 : 0;
    } else if (nest->rings) {
        /* Toward the centre, clear of the frames. */
        line->role = OUTER_LINE;
        double turn = from->centre.x * to->centre.y - from->centre.y * to->centre.x;
        bool is_near = length < 1.5 * tier->pitch.x;
        line->bow = turn > 0 ? length / 14 : is_near ? -length / 5 : 0;
    } else if (tier->groups->of_rings && t == 0) {
        line->role = RING_LINE;
        line->bow = tier->most_parts == 2 ? 7 : 0.6 * length * tan(G_PI / tier->most_parts / 2) / 2;
    } else {
        line->role = between_frames ? OUTER_LINE : PLAIN_LINE;
        bool is_near = t == 0 && length < 1.01 * fmax(tier->pitch.x, tier->pitch.y);
        line->bow =
            (tier->columns || tier->groups->of_rings || (t && tier->most_parts <= 4)) && !is_near
                ? length / 9
                : 0;
    }
    line->tier = between_frames;
    line->weight = between_frames && nest->framed ? 1.5 : 0;
    if (nest->rings && line->role != RING_LINE)
        line->weight = between_frames ? 0.7 : 0.3;
    const uint32_t *first = nest->tiers[nest->framed].groups->first;
    uint32_t example = nest->tiers[nest->count - 1].groups->first[from->vertex];
    if (nest->count == 1)
        first = tier->parts->first;
    line->is_example = (between_frames || nest->count == 1) &&
                       (first[from->vertex] == example || first[to->vertex] == example);
}

static void place_in_clusters(picture *drawn)
{
    struct tier_nest nest = {
        .drawn = drawn,
        .centre = pool_new(&drawn->memory, struct point, drawn->network->vertex_count),
        .hub = pool_new(&drawn->memory, struct point, drawn->network->vertex_count),
    };
    build_tiers(&nest);
    if (drawn->memory.failed)
        return;
    g_assert(nest.count > 0); /* the whole is always a tier */
    for (size_t t = nest.count; t-- > 0;)
        place_parts(&nest, t);
    for (size_t s = 0; s < drawn->shapes.count; s++) {
        struct shape *shape = &drawn->shapes.items[s];
        struct point at = shape->centre = nest.centre[shape->vertex], hub = nest.hub[shape->vertex];
        shape->placed = !is_host(drawn, shape->vertex);
        shape->outward =
            nest.tiers[0].two_rows ? atan2(hub.y, hub.x) : atan2(at.y - hub.y, at.x - hub.x);
    }
    for (size_t i = 0; i < drawn->lines.count; i++) {
        if (line_joins_routers(drawn, &drawn->lines.items[i]))
            shape_line(&nest, &drawn->lines.items[i]);
        if (nest.rings)
            picture_steer_line(drawn, &drawn->lines.items[i]);
    }
    drawn->tier_names[0] = nest.count > 1 ? "within a frame" : NULL;
    drawn->tier_names[1] = "between frames";
    picture_place_hosts(drawn, host_radius(drawn), HOST_SPREAD);
}

const struct layout pronounced_clusters_layout = {
    .name = "clusters",
    .suits = has_pronounced_clusters,
    .reduce = fold_clusters,
    .place = place_in_clusters,
};

const struct layout clusters_layout = {
    .name = "clusters",
    .suits = has_clusters,
    .reduce = fold_clusters,
    .place = place_in_clusters,
};
