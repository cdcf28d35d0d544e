#include "routing/shortest_paths.h"

#include "base/error.h"

#include <float.h>

weft_status path_search_prepare(path_search *search, const weft_network *network, weft_error *error)
{
    search->network = network;
    for (int side = 0; side < 2; side++) {
        struct half_search *half = &search->halves[side];
        half->vertices = pool_new(&search->memory, struct reached, network->vertex_count);
        half->queue = pool_new(&search->memory, uint32_t, network->vertex_count);
        half->arcs = pool_new(&search->memory, uint32_t, network->channel_count);
        half->scales = pool_new(&search->memory, double, network->vertex_count + 3);
    }
    return search->memory.failed ? weft_out_of_memory(error) : WEFT_OK;
}

void path_search_clear(path_search *search)
{
    pool_clear(&search->memory);
}

static void restart(struct half_search *half, uint32_t end)
{
    for (uint32_t i = 0; i < half->count; i++)
        half->vertices[half->queue[i]] = (struct reached){0};
    half->vertices[end] = (struct reached){1, 1};
    half->queue[0] = end;
    half->count = half->frontier_degree = 1;
    half->frontier = half->arc_count = 0;
}

/* Reaches the next depth. Path counts are scaled to sum to 1, since on a grid they would overflow.
 * Returns the number of paths that join the two searches, in those scales. */
static double advance(path_search *search, bool backward)
{
    const weft_network *network = search->network;
    struct half_search *half = &search->halves[backward], *other = &search->halves[!backward];
    const uint32_t *first = backward ? network->in_first : network->out_first;
    uint32_t end = half->count, depth = half->vertices[half->queue[half->frontier]].depth + 1;
    double sum = 0, joined = 0;
    for (uint32_t k = half->frontier; k < end; k++) {
        uint32_t vertex = half->queue[k];
        double paths = half->vertices[vertex].paths;
        search->work += first[vertex + 1] - first[vertex];
        for (uint32_t i = first[vertex]; i < first[vertex + 1]; i++) {
            uint32_t channel = backward ? network->in_channels[i] : i;
            uint32_t next = channel_other_end(network, channel, vertex);
            struct reached *reached = &half->vertices[next];
            if (!reached->depth && (is_router(network, next) || next == other->queue[0])) {
                reached->depth = depth;
                half->queue[half->count++] = next;
            }
            if (reached->depth == depth) {
                reached->paths += paths;
                sum += paths;
                half->arcs[half->arc_count++] = channel;
            }
        }
    }
    half->frontier = end;
    half->frontier_degree = 0;
    half->scales[depth] = sum;
    for (uint32_t k = end; k < half->count; k++) {
        uint32_t vertex = half->queue[k];
        half->vertices[vertex].paths = MAX(half->vertices[vertex].paths / sum, 1e-150);
        half->frontier_degree += first[vertex + 1] - first[vertex];
        joined += half->vertices[vertex].paths * other->vertices[vertex].paths;
    }
    return joined;
}

/* Puts the flow on the vertices where the searches met: on all, or with `random` on one. */
static void place_flow(path_search *search, bool backward, double joined, struct random *random)
{
    struct half_search *half = &search->halves[backward], *other = &search->halves[!backward];
    double left = random ? random_fraction(random) : 1;
    uint32_t chosen = 0;
    for (uint32_t k = half->frontier; k < half->count && (!random || left >= 0); k++) {
        uint32_t vertex = half->queue[k];
        if (!other->vertices[vertex].depth)
            continue;
        double share = half->vertices[vertex].paths * other->vertices[vertex].paths / joined;
        left -= share;
        chosen = vertex;
        if (!random)
            half->vertices[vertex].flow = other->vertices[vertex].flow = share;
    }
    if (random)
        half->vertices[chosen].flow = other->vertices[chosen].flow = 1;
}

/* Carries the flow back to this half's end. Each arc into a vertex takes a part in proportion to
 * the paths over it; with `random`, that is its chance to take all. */
static void follow_back(path_search *search, bool backward, struct random *random,
                        share_list *shares)
{
    struct half_search *half = &search->halves[backward];
    double seen = 0; /* the parts of the arcs so far into the one vertex that has a whole flow */
    uint32_t depth = 0, taker = 0;
    for (uint32_t i = half->arc_count; i-- > 0;) {
        const struct channel *channel = &search->network->channels[half->arcs[i]];
        const struct reached *far = &half->vertices[backward ? channel->from : channel->to];
        if (far->flow == 0)
            continue;
        uint32_t vertex = backward ? channel->to : channel->from;
        struct reached *near = &half->vertices[vertex];
        double part = near->paths / half->scales[far->depth] / far->paths;
        if (!random) {
            near->flow += far->flow * part;
            shares->items[shares->count++] =
                (struct path_share){half->arcs[i], MAX(far->flow * part, DBL_MIN)};
            continue;
        }
        bool is_first = far->depth != depth;
        seen = is_first ? part : seen + part;
        depth = far->depth;
        if (!is_first && random_fraction(random) * seen >= part)
            continue;
        if (!is_first)
            half->vertices[taker].flow = 0;
        shares->count += is_first;
        shares->items[shares->count - 1] = (struct path_share){half->arcs[i], 1};
        near->flow = 1;
        taker = vertex;
    }
}

bool shortest_paths(path_search *search, uint32_t source, uint32_t destination,
                    struct random *random, share_list *shares)
{
    struct half_search *halves = search->halves;
    restart(&halves[0], source);
    restart(&halves[1], destination);
    bool backward = false;
    double joined = 0;
    while (joined == 0) {
        backward = halves[1].frontier_degree < halves[0].frontier_degree;
        if (halves[backward].frontier_degree == 0)
            return true;
        joined = advance(search, backward);
    }
    size_t most = random ? (size_t)halves[0].count + halves[1].count
                         : (size_t)halves[0].arc_count + halves[1].arc_count;
    if (!vector_reserve(shares, most))
        return false;
    place_flow(search, backward, joined, random);
    follow_back(search, false, random, shares);
    follow_back(search, true, random, shares);
    return true;
}
