/* The permutation with the greatest total distance, which is near the worst for throughput: it uses
 * the most capacity. It is an assignment problem, solved by shortest augmenting paths. */
#include "base/context.h"
#include "base/error.h"
#include "network/traffic/traffic.h"

#include <string.h>

enum {
    MOST_ENDPOINTS = 8192,
    FAR = UINT16_MAX, /* no path; the matching takes such a pair if it can */
};

/** Senders and receivers are the working endpoints, counted from 0. */
struct matching {
    uint32_t count, *vertex;
    uint16_t *length; /* by sender, then receiver */
    uint32_t *sender_of, *receiver_of;
    /* A pair's slack is its sender's price plus its receiver's, less its length: never negative,
     * and 0 on the matching. */
    int64_t *sender_price, *receiver_price;
    /* By receiver, for one search. `open` lists them, the settled ones last. */
    int64_t *reach;
    uint32_t *via, *open;
};

/** In channels, host links included, so that any other endpoint is further than the source. */
static void measure_from(const weft_network *network, uint32_t source, uint16_t *distance,
                         uint32_t *queue)
{
    memset(distance, 0xff, network->vertex_count * sizeof *distance);
    distance[source] = 0;
    queue[0] = source;
    for (uint32_t next = 0, count = 1; next < count; next++) {
        uint32_t at = queue[next];
        FOR_EACH_OUTPUT (c, network, at) {
            uint32_t to = network->channels[c].to;
            if (distance[to] != FAR)
                continue;
            distance[to] = MIN(distance[at] + 1, FAR - 1);
            if (is_router(network, to))
                queue[count++] = to;
        }
    }
}

/** Dijkstra's search over slacks to the nearest free receiver, which it returns. Among equals it
 * takes a free one, which on networks ends most searches at once. */
static uint32_t find_free_receiver(struct matching *m, uint32_t sender, uint32_t *open_count)
{
    for (uint32_t r = 0; r < m->count; r++) {
        m->reach[r] = INT64_MAX;
        m->open[r] = r;
    }
    *open_count = m->count;
    for (int64_t base = 0;;) {
        const uint16_t *length = m->length + (size_t)sender * m->count;
        uint32_t best = 0;
        int64_t least = INT64_MAX;
        for (uint32_t i = 0; i < *open_count; i++) {
            uint32_t r = m->open[i];
            int64_t reach = base + m->sender_price[sender] + m->receiver_price[r] - length[r];
            if (reach < m->reach[r]) {
                m->reach[r] = reach;
                m->via[r] = sender;
            }
            if (m->reach[r] < least || (m->reach[r] == least && m->sender_of[r] == WEFT_NONE)) {
                least = m->reach[r];
                best = i;
            }
        }
        uint32_t receiver = m->open[best];
        m->open[best] = m->open[--*open_count];
        m->open[*open_count] = receiver;
        if (m->sender_of[receiver] == WEFT_NONE)
            return receiver;
        sender = m->sender_of[receiver];
        base = least;
    }
}

static void match_sender(struct matching *m, uint32_t sender)
{
    uint32_t open_count, receiver = find_free_receiver(m, sender, &open_count);
    m->sender_price[sender] -= m->reach[receiver];
    for (uint32_t i = open_count + 1; i < m->count; i++) {
        int64_t nearer = m->reach[receiver] - m->reach[m->open[i]];
        m->receiver_price[m->open[i]] += nearer;
        m->sender_price[m->sender_of[m->open[i]]] -= nearer;
    }
    while (receiver != WEFT_NONE) {
        uint32_t from = m->via[receiver], released = m->receiver_of[from];
        m->sender_of[receiver] = from;
        m->receiver_of[from] = receiver;
        receiver = released;
    }
}

weft_status permute_longest_matching(struct permutation *permutation, weft_error *error)
{
    const weft_network *network = permutation->network;
    uint32_t count = network->counts.endpoints;
    if (count > MOST_ENDPOINTS)
        return weft_fail(error, WEFT_UNSUPPORTED,
                         "it takes at most %d endpoints, and there are %u" REMEDY
                         "try bit-complement or random-permutation",
                         MOST_ENDPOINTS, count);
    pool *memory = permutation->scratch;
    struct matching m = {
        .count = count,
        .vertex = pool_new(memory, uint32_t, count),
        .length = pool_new(memory, uint16_t, (size_t)count * count),
        .sender_of = pool_new(memory, uint32_t, count),
        .receiver_of = pool_new(memory, uint32_t, count),
        .sender_price = pool_new(memory, int64_t, count),
        .receiver_price = pool_new(memory, int64_t, count),
        .reach = pool_new(memory, int64_t, count),
        .via = pool_new(memory, uint32_t, count),
        .open = pool_new(memory, uint32_t, count),
    };
    uint16_t *distance = pool_new(memory, uint16_t, network->vertex_count);
    uint32_t *queue = pool_new(memory, uint32_t, network->vertex_count);
    if (memory->failed)
        return weft_out_of_memory(error);
    for (uint32_t v = 0, i = 0; v < network->vertex_count; v++) {
        if (!is_endpoint(network, v))
            continue;
        m.sender_of[i] = m.receiver_of[i] = WEFT_NONE;
        m.vertex[i++] = v;
    }
    for (uint32_t s = 0; s < count; s++) {
        if (!context_progress(permutation->context, "longest matching", (double)s / count))
            return weft_interrupted(error);
        measure_from(network, m.vertex[s], distance, queue);
        for (uint32_t r = 0; r < count; r++)
            m.length[(size_t)s * count + r] = distance[m.vertex[r]];
        match_sender(&m, s);
    }
    for (uint32_t s = 0; s < count; s++)
        permutation->destination[network->vertices[m.vertex[s]].endpoint] =
            network->vertices[m.vertex[m.receiver_of[s]]].endpoint;
    return WEFT_OK;
}
