/* Decides which shape stands for each vertex. */
#include "drawing/picture.h"

enum {
    MAX_SEPARATE_HOSTS = 100,
    MAX_HOSTS_ROUND_ROUTER = 8,
    /* Hosts with a mark or a fault stay out of a fold, if those like them are this few. */
    MAX_SINGLED_OUT = 16,
    MAX_RARE_HOSTS = 8, /* of one kind, which stay out of a fold too */
    CROPPED_SHAPES = 1024,
    DAMAGED = WEFT_DRAW_MARKS + 1,
    RARE,
};

void picture_find_anchors(picture *drawn)
{
    const weft_network *network = drawn->network;
    drawn->anchor = pool_new(&drawn->memory, uint32_t, network->vertex_count);
    drawn->stand_in = pool_new(&drawn->memory, uint32_t, network->vertex_count);
    drawn->shape_of = pool_new(&drawn->memory, uint32_t, network->vertex_count);
    drawn->titles = pool_new(&drawn->memory, const char *, network->vertex_count);
    if (drawn->memory.failed)
        return;
    for (uint32_t v = 0; v < network->vertex_count; v++) {
        drawn->anchor[v] = WEFT_NONE;
        drawn->stand_in[v] = v;
    }
    for (uint32_t c = 0; c < built_channel_count(network); c++) {
        const struct channel *channel = built_channel(network, c);
        bool from_host = is_host(drawn, channel->from);
        uint32_t host = from_host ? channel->from : channel->to;
        if (from_host != is_host(drawn, channel->to))
            drawn->anchor[host] = MIN(drawn->anchor[host], from_host ? channel->to : channel->from);
    }
}

bool picture_is_crowded(picture *drawn, uint32_t routers, uint32_t lines)
{
    uint32_t count = 0;
    for (uint32_t v = 0; v < drawn->network->vertex_count; v++)
        count += !is_host(drawn, v);
    return count > (drawn->options->unfolded ? MAX_SHAPES : routers) ||
           count_joined_pairs(drawn->network, drawn->stand_in, &drawn->memory) >
               (drawn->options->unfolded ? MAX_LINES : lines);
}

struct crop {
    picture *drawn;
    uint32_t *queue, *seen_by;
    bool *queued, *kept;
    uint32_t queue_length;
};

static void enqueue(struct crop *crop, uint32_t vertex)
{
    if (!crop->queued[vertex] && crop->drawn->anchor[vertex] == WEFT_NONE)
        crop->queue[crop->queue_length++] = vertex;
    crop->queued[vertex] = true;
}

/* Queues a vertex's neighbours, and returns how many different ones are already kept. */
static uint32_t explore(struct crop *crop, uint32_t vertex)
{
    const weft_network *network = crop->drawn->network;
    uint32_t lines = 0;
    for (uint32_t i = 0; i < incident_count(network, vertex); i++) {
        uint32_t other = channel_other_end(network, incident_channel(network, vertex, i), vertex);
        lines += crop->kept[other] && crop->seen_by[other] != vertex + 1;
        crop->seen_by[other] = vertex + 1;
        enqueue(crop, other);
    }
    return lines;
}

/* Searches breadth first, from the marked vertices if there are any, and returns how many vertices
 * fit in the picture. They are the first in the queue. */
static uint32_t search_within_limits(struct crop *crop, bool *complete)
{
    const picture *drawn = crop->drawn;
    uint32_t count = drawn->network->vertex_count, kept = 0, lines = 0;
    for (uint32_t v = 0; drawn->options->vertex_marks && v < count; v++) {
        if (drawn->options->vertex_marks[v])
            enqueue(crop, drawn->anchor[v] == WEFT_NONE ? v : drawn->anchor[v]);
    }
    for (uint32_t next = 0;; kept++) {
        while (kept == crop->queue_length && next < count)
            enqueue(crop, next++);
        *complete = kept == crop->queue_length;
        if (*complete || kept == MAX_SHAPES)
            return kept;
        lines += explore(crop, crop->queue[kept]);
        if (lines > MAX_LINES)
            return kept;
        crop->kept[crop->queue[kept]] = true;
    }
}

/* What the layout cannot reduce in its own way is cropped to one neighbourhood. */
void picture_reduce(picture *drawn)
{
    if (drawn->layout->reduce)
        drawn->layout->reduce(drawn);
    if (drawn->reduced)
        return;
    uint32_t count = drawn->network->vertex_count;
    struct crop crop = {
        .drawn = drawn,
        .queue = pool_new(&drawn->memory, uint32_t, count),
        .seen_by = pool_new(&drawn->memory, uint32_t, count),
        .queued = pool_new(&drawn->memory, bool, count),
        .kept = pool_new(&drawn->memory, bool, count),
    };
    if (drawn->memory.failed)
        return;
    bool complete;
    uint32_t kept = search_within_limits(&crop, &complete);
    if (complete)
        return;
    kept = MIN(kept, CROPPED_SHAPES);
    for (uint32_t v = 0; v < count; v++)
        drawn->stand_in[v] = WEFT_NONE;
    for (uint32_t i = 0; i < kept; i++)
        drawn->stand_in[crop.queue[i]] = crop.queue[i];
    picture_note(drawn, "Too large to draw whole: only %u routers, from %s outward, are shown.",
                 kept, weft_vertex_name(drawn->network, crop.queue[0]));
}

/* The router that stands for a host's own, or WEFT_NONE. */
static uint32_t shown_anchor(const picture *drawn, uint32_t vertex)
{
    return drawn->anchor[vertex] == WEFT_NONE ? WEFT_NONE : drawn->stand_in[drawn->anchor[vertex]];
}

static bool hosts_are_too_many(const picture *drawn, uint32_t *hosts_at)
{
    uint32_t hosts = 0, most = 0;
    for (uint32_t v = 0; v < drawn->network->vertex_count; v++) {
        uint32_t router = shown_anchor(drawn, v);
        if (router == WEFT_NONE)
            continue;
        hosts++;
        hosts_at[router] += !drawn->network->vertices[v].service;
        most = MAX(most, hosts_at[router]);
    }
    return hosts > MAX_SEPARATE_HOSTS ||
           (most > MAX_HOSTS_ROUND_ROUTER && drawn->layout != &levels_layout);
}

/* Leaves in `trait` what singles a host out, or 0. */
static void single_out(const picture *drawn, uint8_t *trait)
{
    const weft_network *network = drawn->network;
    for (uint32_t c = 0; c < network->counts.failed_channels; c++)
        trait[network->failed_channels[c].from] = trait[network->failed_channels[c].to] = DAMAGED;
    uint32_t alike[DAMAGED + 1] = {0};
    for (uint32_t v = 0; v < network->vertex_count; v++) {
        if (drawn->options->vertex_marks && drawn->options->vertex_marks[v])
            trait[v] = drawn->options->vertex_marks[v];
        alike[trait[v]] += is_host(drawn, v);
    }
    for (uint32_t v = 0; v < network->vertex_count; v++) {
        if (alike[trait[v]] > MAX_SINGLED_OUT)
            trait[v] = 0;
        /* Outside a tree, a fold would hide their kind. */
        if (drawn->host_kind_count && drawn->layout != &levels_layout && is_host(drawn, v) &&
            drawn->host_kinds[drawn->kind_of[v]].count <= MAX_RARE_HOSTS)
            trait[v] = RARE;
    }
}

/* The number of hosts on each router that has any, or 0 if they differ. */
static uint32_t even_share(const picture *drawn, const uint32_t *hosts_at)
{
    uint32_t each = 0;
    for (uint32_t v = 0; v < drawn->network->vertex_count; v++) {
        if (hosts_at[v] && each && hosts_at[v] != each)
            return 0;
        each = MAX(each, hosts_at[v]);
    }
    return each;
}

/* In a tree a router's hosts become a box below it for each kind; elsewhere they become part of it.
 */
void picture_fold_hosts(picture *drawn)
{
    const weft_network *network = drawn->network;
    uint32_t *hosts_at = pool_new(&drawn->memory, uint32_t, network->vertex_count);
    size_t kinds = MAX(drawn->host_kind_count, 1);
    /* By router and kind, plus one. */
    uint32_t *first_hosts = pool_new(&drawn->memory, uint32_t, network->vertex_count * kinds);
    uint8_t *trait = pool_new(&drawn->memory, uint8_t, network->vertex_count);
    if (drawn->memory.failed)
        return;
    bool fold = hosts_are_too_many(drawn, hosts_at), boxes = drawn->layout == &levels_layout;
    single_out(drawn, trait);
    uint32_t folded = 0, services = 0;
    for (uint32_t v = 0; v < network->vertex_count; v++) {
        if (drawn->anchor[v] == WEFT_NONE)
            continue;
        uint32_t router = shown_anchor(drawn, v);
        drawn->stand_in[v] = router == WEFT_NONE ? WEFT_NONE : v;
        bool service = network->vertices[v].service;
        if (router != WEFT_NONE && trait[v] == RARE)
            hosts_at[router] -= !service;
        if (router == WEFT_NONE || !fold || trait[v])
            continue;
        uint32_t *first = &first_hosts[router * kinds + drawn->kind_of[v]];
        if (!service && !*first)
            *first = v + 1;
        drawn->stand_in[v] = boxes && !service ? *first - 1 : router;
        ++*(service ? &services : &folded);
    }
    uint32_t each = even_share(drawn, hosts_at);
    drawn->hosts_are_even = each > 0;
    if (folded && boxes)
        picture_note(drawn, "%u hosts are folded into boxes under their switches.", folded);
    else if (folded && each)
        picture_note(drawn, "%u hosts are folded into their switches, %u to a shape.", folded,
                     each);
    else if (folded)
        picture_note(drawn, "%u hosts are folded into their switches.", folded);
    if (services)
        picture_note(drawn, "Service hosts (%u) are folded into their switches.", services);
}

/* If not, the overlay is about endpoints, and a switch is no unmarked part of its shape. */
static bool marks_switches(const picture *drawn)
{
    const uint8_t *marks = drawn->options->vertex_marks;
    for (uint32_t v = 0; marks && v < drawn->network->vertex_count; v++) {
        if (marks[v] == 1 && drawn->network->vertices[v].kind == WEFT_SWITCH)
            return true;
    }
    return false;
}

static void join_shape(picture *drawn, uint32_t vertex, bool switches_count)
{
    struct shape *shape = &drawn->shapes.items[drawn->shape_of[vertex]];
    const struct vertex *member = &drawn->network->vertices[vertex];
    uint8_t mark = drawn->options->vertex_marks ? drawn->options->vertex_marks[vertex] : 0;
    if (mark || (member->kind == WEFT_SWITCH ? switches_count : !member->service))
        shape->marked[mark]++;
    shape->damaged |= member->failed;
    if (is_host(drawn, vertex) && !is_host(drawn, shape->vertex)) {
        shape->absorbed += !member->service;
        return;
    }
    shape->members++;
    shape->failed &= member->failed;
    if (drawn->anchor[vertex] != WEFT_NONE)
        shape->anchor = drawn->shape_of[shown_anchor(drawn, vertex)];
}

void picture_make_shapes(picture *drawn)
{
    uint32_t count = drawn->network->vertex_count, alone = 0;
    bool switches_count = marks_switches(drawn);
    for (uint32_t v = 0; v < count; v++) {
        drawn->shape_of[v] = drawn->stand_in[v] == v ? drawn->shapes.count : WEFT_NONE;
        struct shape shape = {.vertex = v, .anchor = WEFT_NONE, .failed = true};
        drawn->memory.failed |= drawn->stand_in[v] == v && !vector_push(&drawn->shapes, shape);
    }
    for (uint32_t v = 0; v < count && !drawn->memory.failed; v++) {
        drawn->omitted += drawn->stand_in[v] == WEFT_NONE;
        if (drawn->stand_in[v] == WEFT_NONE)
            continue;
        drawn->shape_of[v] = drawn->shape_of[drawn->stand_in[v]];
        join_shape(drawn, v, switches_count);
    }
    for (size_t s = 0; s < drawn->shapes.count; s++)
        alone += drawn->shapes.items[s].members == 1;
    drawn->folded = count - drawn->omitted - alone;
    if (drawn->omitted)
        picture_note(drawn, "%u of %u vertices are left out.", drawn->omitted, count);
}
