#include "drawing/layouts/tier.h"

#include <math.h>

/* Two rows are for groups in which every link joins a router with hosts to one without. */
static bool has_two_rows(const picture *drawn, struct tier *tier)
{
    const weft_network *network = drawn->network;
    if (tier->parts != drawn->clusters.partitions)
        return false;
    for (uint32_t v = 0; v < network->vertex_count; v++) {
        if (drawn->anchor[v] != WEFT_NONE && !network->vertices[v].service)
            tier->row[drawn->anchor[v]] = 1;
    }
    bool any = false;
    for (uint32_t c = 0; c < built_channel_count(network); c++) {
        const struct channel *channel = built_channel(network, c);
        if (!built_between_routers(network, channel) ||
            tier->groups->first[channel->from] != tier->groups->first[channel->to])
            continue;
        if (tier->row[channel->from] == tier->row[channel->to])
            return false;
        any = true;
    }
    return any;
}

/* Numbers the parts of each ring in the order of its channels. */
static void seat_round_rings(const picture *drawn, struct tier *tier, uint32_t *next)
{
    const weft_network *network = drawn->network;
    for (uint32_t v = 0; v < network->vertex_count; v++)
        next[v] = v;
    for (uint32_t c = 0; c < built_channel_count(network); c++) {
        const struct channel *channel = built_channel(network, c);
        uint32_t from = tier->parts->first[channel->from], to = tier->parts->first[channel->to];
        if (built_between_routers(network, channel) && from != to &&
            tier->groups->first[from] == tier->groups->first[to])
            next[from] = to;
    }
    for (uint32_t v = 0; v < network->vertex_count; v++) {
        if (!leads_part(drawn, tier->groups, v))
            continue;
        for (uint32_t seat = 0, part = v; seat < tier->size[v]; seat++, part = next[part])
            tier->seat[part] = seat;
    }
}

/* Whether nine in ten of the lines between parts keep to a row or a column. */
static bool suits_grid(const picture *drawn, const struct tier *tier, uint32_t columns)
{
    size_t lines = 0, aligned = 0;
    for (size_t i = 0; i < drawn->lines.count; i++) {
        const struct line *line = &drawn->lines.items[i];
        uint32_t a = tier->parts->first[drawn->shapes.items[line->from].vertex];
        uint32_t b = tier->parts->first[drawn->shapes.items[line->to].vertex];
        if (!line_joins_routers(drawn, line) || a == b ||
            tier->groups->first[a] != tier->groups->first[b])
            continue;
        lines++;
        aligned += tier->seat[a] % columns == tier->seat[b] % columns ||
                   tier->seat[a] / columns == tier->seat[b] / columns;
    }
    return 10 * aligned >= 9 * lines;
}

/* The squarest grid that suits, or 0. */
static uint32_t choose_columns(const picture *drawn, const struct tier *tier)
{
    uint32_t count = tier->most_parts;
    if (count < (tier->parts == drawn->clusters.partitions ? 8 : 4) || tier->two_rows ||
        tier->groups->of_rings)
        return 0;
    for (uint32_t side = (uint32_t)sqrt(count); side > 1 && 4 * side * side >= count; side--) {
        if (count % side == 0 && suits_grid(drawn, tier, count / side))
            return count / side;
        if (count % side == 0 && suits_grid(drawn, tier, side))
            return side;
    }
    return 0;
}

/* The rings that have links out of their group sit together, so that all can face one way. */
static void seat_gateways_first(const picture *drawn, struct tier *tier, uint32_t *has_gateway)
{
    const weft_network *network = drawn->network;
    const uint32_t *group_of = tier->groups->first, *ring_of = tier->rings->first;
    for (uint32_t v = 0; v < network->vertex_count; v++)
        has_gateway[v] = tier->size[v] = 0;
    for (uint32_t c = 0; c < built_channel_count(network); c++) {
        const struct channel *channel = built_channel(network, c);
        if (built_between_routers(network, channel) &&
            group_of[channel->from] != group_of[channel->to])
            has_gateway[ring_of[channel->from]] = has_gateway[ring_of[channel->to]] = 1;
    }
    for (uint32_t wanted = 2; wanted-- > 0;) {
        for (uint32_t v = 0; v < network->vertex_count; v++) {
            if (leads_part(drawn, tier->parts, v) && has_gateway[ring_of[v]] == wanted)
                tier->seat[v] = tier->size[group_of[v]]++;
        }
    }
}

static void find_fronts(const picture *drawn, struct tier *tier)
{
    const uint32_t *group_of = tier->groups->first;
    for (uint32_t c = 0; c < built_channel_count(drawn->network); c++) {
        const struct channel *channel = built_channel(drawn->network, c);
        if (!built_between_routers(drawn->network, channel) ||
            group_of[channel->from] == group_of[channel->to])
            continue;
        for (int end = 0; end < 2; end++) {
            uint32_t part = tier->parts->first[end ? channel->to : channel->from];
            double angle = 2 * G_PI * tier->seat[part] / tier->size[group_of[part]];
            tier->front[group_of[part]].x += cos(angle);
            tier->front[group_of[part]].y += sin(angle);
        }
    }
}

void tier_seat_parts(struct tier *tier, const picture *drawn, uint32_t *scratch)
{
    tier->two_rows = !tier->round && has_two_rows(drawn, tier);
    for (uint32_t v = 0; v < drawn->network->vertex_count; v++) {
        if (!leads_part(drawn, tier->parts, v))
            continue;
        uint32_t *taken = tier->two_rows ? tier->in_row[tier->row[v]] : tier->size;
        tier->seat[v] = taken[tier->groups->first[v]]++;
        tier->most_parts = MAX(tier->most_parts, tier->seat[v] + 1);
    }
    if (tier->groups->of_rings)
        seat_round_rings(drawn, tier, scratch);
    tier->columns = tier->round ? 0 : choose_columns(drawn, tier);
    if (tier->front) {
        seat_gateways_first(drawn, tier, scratch);
        find_fronts(drawn, tier);
    }
}

/* A ring of two is a flat pair, so its room is not a square. */
void tier_measure(struct tier *tier, struct point part, double gap)
{
    uint32_t count = tier->most_parts;
    tier->pitch = (struct point){part.x + gap, part.y + gap};
    if (tier->columns) {
        uint32_t rows = count / tier->columns;
        tier->room = (struct point){tier->pitch.x * tier->columns, tier->pitch.y * rows};
        return;
    }
    double pitch = fmax(tier->pitch.x, tier->pitch.y);
    if (tier->two_rows)
        tier->radius = hypot((count - 1) * pitch, fmax(1.6, count / 2.0) * pitch) / 2;
    else
        tier->radius = count > 1 ? pitch / (2 * sin(G_PI / count)) : 0;
    double side = 2 * tier->radius + fmax(part.x, part.y) + 8;
    tier->room = (struct point){side, count == 2 && !tier->two_rows ? part.y + gap : side};
}

struct point tier_offset(const struct tier *tier, uint32_t part, double facing)
{
    uint32_t seat = tier->seat[part], group = tier->groups->first[part];
    if (tier->columns) {
        uint32_t row = seat / tier->columns;
        return (struct point){(seat % tier->columns + 0.5) * tier->pitch.x - tier->room.x / 2,
                              tier->room.y / 2 - (row + 0.5) * tier->pitch.y};
    }
    if (tier->two_rows) {
        double pitch = fmax(tier->pitch.x, tier->pitch.y);
        double along = (seat - (tier->in_row[tier->row[part]][group] - 1) / 2.0) * pitch;
        double ahead = fmax(1.6, tier->most_parts / 2.0) * pitch * (tier->row[part] ? -0.5 : 0.5);
        return (struct point){ahead * cos(facing) + along * sin(facing),
                              ahead * sin(facing) - along * cos(facing)};
    }
    double count = tier->size[group];
    double angle = 2 * G_PI * (count == 2 || count == 4 ? seat - 0.5 : seat) / count;
    if (tier->front)
        angle = 2 * G_PI * seat / count - atan2(tier->front[group].y, tier->front[group].x) +
                G_PI / 2 - facing;
    else if (tier->turns)
        angle = 2 * G_PI * (seat + 0.5) / count - G_PI / 2 - facing;
    return (struct point){tier->radius * sin(angle), tier->radius * cos(angle)};
}
