/* Rates are max-min fair if no channel is overloaded, and each flow has a bottleneck: a full
 * channel on which no flow is faster. After a change this is restored one channel at a time.
 *
 * To settle a channel is to find the level at which it is full, if the flows that it limits take
 * that rate, and the others keep theirs unless they are faster. It then limits those too. A rate
 * that changes unsettles the flow's other channels only if they are bottlenecks or are overloaded,
 * so the work spreads no further than the change.
 *
 * This ends: no level is ever below the lowest of the true solution, so that one is found and then
 * stays, and so on upwards. Low levels are settled first, so most channels are settled just once.
 * On idle channels that is progressive filling. */
#include "workload/flows/sharing.h"

#include "base/error.h"

enum {
    /* Rounding must not keep two channels unsettling each other for ever. What counts as the same
     * rate doubles after this many settlings for each channel in use. */
    PATIENCE = 64,
    QUEUE_WORK = 6, /* of a change to a heap */
};

/* Rates that differ by less than this share differ only by rounding. */
#define SAME_RATE 1e-13

static inline bool is_overloaded(const sharing *state, uint32_t c)
{
    return state->rooms[c].room < -SAME_RATE * state->channels[c].bandwidth;
}

/* Any change alarms a bottleneck. Another channel is alarmed by a new peak, or by an overload. */
static inline void set_alarm(sharing *state, uint32_t c)
{
    const struct shared_channel *channel = &state->channels[c];
    state->rooms[c].alarm =
        channel->level < INFINITY ? INFINITY : channel->bandwidth * (1 - SAME_RATE) - channel->peak;
}

static void empty_channel(sharing *state, uint32_t c)
{
    struct shared_channel *channel = &state->channels[c];
    channel->crossings.count = channel->flows = 0;
    channel->level = INFINITY;
    state->rooms[c].room = channel->bandwidth;
    set_alarm(state, c);
    queue_set(&state->pending, c, INFINITY);
    queue_set(&state->finishes, c, INFINITY);
}

static struct channel_queue new_queue(pool *memory, uint32_t channels)
{
    return (struct channel_queue){pool_new(memory, struct heap_entry, channels + 1),
                                  pool_new(memory, uint32_t, channels)};
}

weft_status sharing_prepare(sharing *state, const weft_network *network, weft_error *error)
{
    uint32_t count = network->channel_count;
    pool *memory = &state->memory;
    state->rooms = pool_new(memory, struct channel_room, count);
    state->channels = pool_new(memory, struct shared_channel, count);
    state->pending = new_queue(memory, count);
    state->finishes = new_queue(memory, count);
    state->touched = pool_new(memory, uint32_t, count);
    state->used = pool_new(memory, uint32_t, count);
    if (memory->failed)
        return weft_out_of_memory(error);
    state->channel_count = count;
    state->free_flow = WEFT_NONE;
    for (uint32_t c = 0; c < count; c++) {
        double bandwidth = state->channels[c].bandwidth = channel_gbps(network, c) * (1e9 / 8);
        state->ceiling =
            fmax(state->ceiling, 2 * bandwidth * out_degree(network, network->channels[c].from));
        empty_channel(state, c);
    }
    return WEFT_OK;
}

void sharing_reset(sharing *state)
{
    for (uint32_t i = 0; i < state->used_count; i++) {
        struct shared_channel *channel = &state->channels[state->used[i]];
        *channel = (struct shared_channel){channel->crossings, .bandwidth = channel->bandwidth};
        empty_channel(state, state->used[i]);
    }
    state->flows.count = state->work = state->used_count = state->touched_count = 0;
    state->free_flow = WEFT_NONE;
}

void sharing_clear(sharing *state)
{
    for (uint32_t c = 0; c < state->channel_count; c++)
        g_free(state->channels[c].crossings.items);
    g_free(state->flows.items);
    g_free(state->departures.items);
    pool_clear(&state->memory);
}

/* Queues a channel at its own level, or if it has none at that of the cause. */
static void unsettle(sharing *state, uint32_t c, double level)
{
    double own = state->channels[c].level;
    state->rooms[c].alarm = -INFINITY;
    state->work += QUEUE_WORK;
    queue_set(&state->pending, c, own < INFINITY ? own : level);
}

static inline void change_rate(sharing *state, struct shared_flow *flow, double rate)
{
    struct channel_room *rooms = state->rooms;
    double rise = rate - flow->rate;
    flow->rate = rate;
    state->work += flow->share_count;
    for (const struct path_share *share = flow->shares, *end = share + flow->share_count;
         share < end; share++) {
        struct channel_room *room = &rooms[share->channel];
        room->room -= share->weight * rise;
        if (room->room < room->alarm)
            unsettle(state, share->channel, rate);
    }
}

static inline bool has_left(const sharing *state, const struct crossing *crossing)
{
    return state->flows.items[crossing->flow].generation != crossing->generation;
}

static void drop_departed(const sharing *state, struct shared_channel *channel)
{
    size_t kept = 0;
    for (size_t i = 0; i < channel->crossings.count; i++) {
        channel->crossings.items[kept] = channel->crossings.items[i];
        kept += !has_left(state, &channel->crossings.items[i]);
    }
    channel->crossings.count = kept;
}

/* Where the new flows would fill a channel, if the others kept their rates. */
static double filling_level(const sharing *state, uint32_t c)
{
    double room = MAX(state->rooms[c].room, 0), weight = state->channels[c].new_weight;
    return room < state->ceiling * weight ? room / weight : state->ceiling;
}

void sharing_add(sharing *state, const struct path_share *shares, uint32_t share_count,
                 double bytes, uint32_t owner, uint32_t part)
{
    uint32_t number = state->free_flow;
    if (number != WEFT_NONE) {
        state->free_flow = state->flows.items[number].owner;
    } else if (vector_push(&state->flows, (struct shared_flow){0})) {
        number = state->flows.count - 1;
    } else {
        state->exhausted = true;
        return;
    }
    struct shared_flow *flow = &state->flows.items[number];
    *flow = (struct shared_flow){0,     bytes, shares, share_count, WEFT_NONE, flow->generation,
                                 owner, part};
    for (uint32_t i = 0; i < share_count; i++) {
        struct shared_channel *channel = sharing_use(state, shares[i].channel);
        if (channel->crossings.count > 2 * (size_t)channel->flows++)
            drop_departed(state, channel);
        state->exhausted |= !vector_push(
            &channel->crossings, (struct crossing){number, flow->generation, shares[i].weight});
        channel->new_weight = shares[i].weight + (channel->new_flows++ ? channel->new_weight : 0);
        unsettle(state, shares[i].channel, filling_level(state, shares[i].channel));
    }
}

static void remove_flow(sharing *state, uint32_t number)
{
    struct shared_flow *flow = &state->flows.items[number];
    state->exhausted |=
        !vector_push(&state->departures, (struct departure){flow->finish, flow->owner, flow->part});
    flow->generation++;
    flow->owner = state->free_flow;
    state->free_flow = number;
    state->work += flow->share_count;
    for (uint32_t i = 0; i < flow->share_count; i++) {
        uint32_t c = flow->shares[i].channel;
        state->rooms[c].room += flow->shares[i].weight * flow->rate;
        if (--state->channels[c].flows == 0)
            empty_channel(state, c);
        else if (state->rooms[c].alarm == INFINITY)
            unsettle(state, c, 0);
    }
}

void sharing_finish(sharing *state, double time)
{
    state->departures.count = 0;
    while (queue_least(&state->finishes) <= time) {
        uint32_t c = state->finishes.entries[1].item;
        const struct shared_channel *channel = &state->channels[c];
        state->work += channel->crossings.count;
        for (size_t i = 0; i < channel->crossings.count; i++) {
            const struct crossing *crossing = &channel->crossings.items[i];
            const struct shared_flow *flow = &state->flows.items[crossing->flow];
            if (flow->finish <= time && !has_left(state, crossing))
                remove_flow(state, crossing->flow);
        }
        queue_set(&state->finishes, c, INFINITY); /* until it is settled again */
    }
}

/* A channel's flows, if it limits its own, the new ones, and any that are faster than some rate. */
struct division {
    double weight;        /* of those */
    double room, fastest; /* what the others leave, and the highest of their rates */
};

static inline struct division divide(sharing *state, uint32_t c, double rate)
{
    const struct shared_channel *channel = &state->channels[c];
    struct division division = {.room = channel->bandwidth};
    for (size_t i = 0; i < channel->crossings.count; i++) {
        const struct crossing *crossing = &channel->crossings.items[i];
        const struct shared_flow *flow = &state->flows.items[crossing->flow];
        /* Arithmetic, since a branch here could not be predicted. */
        int keeps =
            (flow->bottleneck != c) & (flow->bottleneck != WEFT_NONE) & (flow->rate <= rate);
        double kept = keeps * flow->rate;
        division.weight += (1 - keeps) * crossing->weight;
        division.room -= crossing->weight * kept;
        division.fastest = MAX(division.fastest, kept);
    }
    state->work += channel->crossings.count;
    return division;
}

/* Newton's method from below. The load is concave and piecewise linear in the level, so it ends at
 * the exact level, usually at once. The room is summed afresh, so that rounding cannot build up. */
static double find_level(sharing *state, uint32_t c, double same)
{
    struct division all = divide(state, c, INFINITY);
    if (all.weight == 0) {
        state->rooms[c].room = all.room;
        if (!is_overloaded(state, c))
            return INFINITY;
    }
    double level = all.room > 0 ? all.room / all.weight : 0;
    while (all.fastest > level * (1 + same)) {
        struct division some = divide(state, c, level);
        double next = some.room / some.weight;
        if (!(next > level))
            break;
        level = next;
    }
    return MIN(level, state->ceiling);
}

static void give_first_rate(sharing *state, struct shared_flow *flow, double level, double now)
{
    flow->finish = now + flow->finish / level;
    for (uint32_t i = 0; i < flow->share_count; i++) {
        struct shared_channel *channel = &state->channels[flow->shares[i].channel];
        channel->new_weight -= flow->shares[i].weight;
        channel->new_flows--;
    }
}

static void settle(sharing *state, uint32_t c, double now, double same)
{
    struct shared_channel *channel = &state->channels[c];
    if (channel->crossings.count > channel->flows)
        drop_departed(state, channel);
    double level = find_level(state, c, same), first = INFINITY, room = channel->bandwidth;
    double above = level * (1 + same), below = level * (1 - same), slowness = 1 / level;
    for (size_t i = 0; i < channel->crossings.count; i++) {
        const struct crossing *crossing = &channel->crossings.items[i];
        struct shared_flow *flow = &state->flows.items[crossing->flow];
        bool is_new = flow->bottleneck == WEFT_NONE;
        if ((flow->bottleneck == c) | is_new | (flow->rate > above)) {
            flow->bottleneck = c;
            if (is_new)
                give_first_rate(state, flow, level, now);
            if (flow->rate > above || flow->rate < below) {
                if (!is_new)
                    flow->finish = now + (flow->finish - now) * (flow->rate * slowness);
                change_rate(state, flow, level);
            }
            first = MIN(first, flow->finish);
        }
        room -= crossing->weight * flow->rate;
    }
    state->work += channel->crossings.count + QUEUE_WORK;
    state->rooms[c].room = room;
    channel->level = first < INFINITY ? level : INFINITY;
    queue_set(&state->finishes, c, first);
}

void sharing_solve(sharing *state, double now)
{
    double same = SAME_RATE;
    for (uint64_t settled = 0; state->pending.count;) {
        struct heap_entry next = state->pending.entries[1];
        uint32_t c = next.item;
        struct shared_channel *channel = &state->channels[c];
        bool full = channel->level < INFINITY || is_overloaded(state, c);
        if (!full && channel->new_flows && filling_level(state, c) > next.key) {
            unsettle(state, c, filling_level(state, c));
            continue;
        }
        queue_set(&state->pending, c, INFINITY);
        if (full || channel->new_flows)
            settle(state, c, now, same);
        set_alarm(state, c);
        if (!channel->touched)
            state->touched[state->touched_count++] = c;
        channel->touched = true;
        if (++settled > (uint64_t)PATIENCE * state->used_count) {
            same *= 2;
            settled = 0;
        }
    }
    while (state->touched_count) {
        uint32_t c = state->touched[--state->touched_count];
        struct shared_channel *channel = &state->channels[c];
        channel->peak =
            CLAMP(channel->bandwidth - state->rooms[c].room, channel->peak, channel->bandwidth);
        channel->touched = false;
        set_alarm(state, c);
    }
}
