#include "routing/engines/shift_counts.h"

#include "base/error.h"

#include <math.h>

enum {
    MOST_COUNTS = 1 << 28,
    MOST_EXPECTED = 32,
};

/* For a flow that makes its shift's count this many margins higher than expected. One is hard to
 * avoid beside a missing link. Three are worse than a load that is half as high again. */
static const double prices[] = {0, 0.1, 4, 500, 5e3, 5e4, 5e5, 5e6};

static void list_senders(const forest_map *map, shift_counts *counts, pool *owner)
{
    const weft_network *network = map->table->network;
    for (uint32_t e = 0; !owner->failed && e < network->endpoint_limit; e++) {
        counts->place[e] = counts->endpoints;
        counts->endpoints += !network->addresses[e].failed;
    }
    BUILD_ADJACENCY (&counts->senders, map->table->slot_count, owner) {
        for (uint32_t e = 0; e < network->endpoint_limit; e++) {
            uint32_t slot = map->start_of[network->addresses[e].vertex];
            if (slot != WEFT_NONE)
                adjacency_add(&counts->senders, slot, counts->place[e]);
        }
    }
}

static double expected_flows(const weft_network *network, uint32_t channel, const double *scales)
{
    return ceil((1 - 1e-12) / (scales[channel] * network->counts.endpoints));
}

weft_status shift_counts_create(const forest_map *map, const double *scales, pool *owner,
                                shift_counts *counts, weft_error *error)
{
    const weft_network *network = map->table->network;
    size_t endpoints = network->counts.endpoints, size = 0;
    *counts = (shift_counts){0};
    for (uint32_t c = 0; c < network->channel_count; c++) {
        size += joins_routers(network, c) ? endpoints : 0;
        if (size > MOST_COUNTS ||
            (joins_routers(network, c) && expected_flows(network, c, scales) > MOST_EXPECTED))
            return WEFT_OK;
    }
    uint8_t *flows = pool_new(owner, uint8_t, size);
    counts->rows = pool_new(owner, struct shift_row, network->channel_count);
    counts->place = pool_new(owner, uint32_t, network->endpoint_limit);
    counts->chains = pool_new(owner, struct sender_chain, map->table->slot_count);
    counts->held = pool_new(owner, uint32_t, endpoints);
    list_senders(map, counts, owner);
    if (owner->failed)
        return weft_out_of_memory(error);
    for (uint32_t c = 0; c < network->channel_count; c++) {
        if (!joins_routers(network, c))
            continue;
        uint32_t expected = (uint32_t)expected_flows(network, c, scales);
        counts->rows[c] = (struct shift_row){flows, expected, MAX(expected / 2, 1)};
        flows += endpoints;
    }
    return WEFT_OK;
}

void shift_counts_pass_on(shift_counts *counts, uint32_t slot, uint32_t next)
{
    struct sender_chain *from = &counts->chains[slot], *to = &counts->chains[next];
    if (from->first == WEFT_NONE)
        return;
    if (to->first == WEFT_NONE)
        to->first = from->first;
    else
        counts->chains[to->last].next = from->first;
    to->last = from->last;
}

void shift_counts_hold(shift_counts *counts, uint32_t slot, uint32_t address)
{
    uint32_t to = counts->place[address], around = to + counts->endpoints, *held = counts->held;
    for (uint32_t s = counts->chains[slot].first; s != WEFT_NONE; s = counts->chains[s].next) {
        FOR_EACH_ADJACENT (from, &counts->senders, s)
            *held++ = (*from > to ? around : to) - *from;
    }
    counts->held_count = held - counts->held;
}

/* A count that overflows wraps, and so comes right again as its flows leave. */
void shift_counts_add(shift_counts *counts, uint32_t channel, int change)
{
    struct shift_row row = counts->rows[channel];
    const uint32_t *held = counts->held, *end = held + (row.flows ? counts->held_count : 0);
    counts->work += (double)(end - held);
    for (; held < end; held++) {
        uint8_t before = row.flows[*held], after = before + change;
        row.flows[*held] = after;
        row.crowded += (after > row.expected + row.margin) - (before > row.expected + row.margin);
    }
    counts->rows[channel].crowded = row.crowded;
}

bool shift_counts_are_crowded(shift_counts *counts, uint32_t channel)
{
    const struct shift_row *row = &counts->rows[channel];
    if (!row->crowded)
        return false;
    counts->work += counts->held_count;
    for (uint32_t i = 0; i < counts->held_count; i++) {
        if (row->flows[counts->held[i]] > row->expected + row->margin)
            return true;
    }
    return false;
}

double shift_counts_price(shift_counts *counts, uint32_t channel)
{
    const struct shift_row row = counts->rows[channel];
    const uint32_t *held = counts->held, *end = held + (row.flows ? counts->held_count : 0);
    double price = 0;
    counts->work += (double)(end - held);
    for (; held < end; held++) {
        uint32_t before = row.flows[*held];
        if (before >= row.expected)
            price +=
                prices[MIN((before - row.expected) / row.margin + 1, G_N_ELEMENTS(prices) - 1)];
    }
    return price;
}
