#include "simulator/traffic/exchanges.h"

#include "base/search.h"

#include <math.h>

/** A request and its reply. Once it is over it stands for its requester's free slot. */
struct exchange {
    uint64_t issued;
    uint64_t ready; /* when the reply may be sent; afterwards, when it arrived */
    uint32_t requester, tag;
    uint32_t next; /* in the one list that it is in */
};

struct exchange_party {
    uint64_t slots_used;        /* under a limit: those that have ever held a request */
    struct exchange_list freed; /* those of them that hold none now */
    struct exchange_list held;  /* as a responder */
};

struct array_totals {
    uint64_t arrays; /* the requesters' in the upper half; it is the key */
    uint64_t count, sum, most;
};

static void append(struct exchanges *all, struct exchange_list *list, uint32_t number)
{
    *(list->count++ ? &all->all.items[list->last].next : &list->first) = number;
    list->last = number;
}

static uint32_t take_first(const struct exchanges *all, struct exchange_list *list)
{
    uint32_t number = list->first;
    list->first = all->all.items[number].next;
    list->count--;
    return number;
}

/* GLib's own hash of 64 bits gives all the pairs of equal arrays one value. */
static guint hash_arrays(gconstpointer key)
{
    return (guint)(*(const uint64_t *)key * UINT64_C(0x9e3779b97f4a7c15) >> 32);
}

struct exchanges *exchanges_create(const weft_network *network, const weft_exchange_setup *setup,
                                   uint64_t start, uint64_t stop, pool *memory)
{
    struct exchanges *all = pool_new(memory, struct exchanges, 1);
    if (!all)
        return NULL;
    *all = (struct exchanges){network, setup, start, stop, .spare = WEFT_NONE};
    all->parties = pool_new(memory, struct exchange_party, network->endpoint_limit);
    all->round_trips = histogram_create(memory);
    all->reply_latencies = histogram_create(memory);
    if (memory->failed)
        return NULL;
    all->by_arrays = g_hash_table_new_full(hash_arrays, g_int64_equal, g_free, NULL);
    return all;
}

void exchanges_clear(struct exchanges *all)
{
    g_free(all->all.items);
    g_hash_table_unref(all->by_arrays);
}

bool exchanges_may_request(const struct exchanges *all, uint32_t endpoint)
{
    const struct exchange_party *party = &all->parties[endpoint];
    return !all->setup->outstanding || party->slots_used < all->setup->outstanding ||
           party->freed.count;
}

/* A source takes a request only when it can start to send it, which may be long after the request
 * was issued. Requests use the slots in the order in which those became free. */
bool exchanges_open(struct exchanges *all, uint32_t requester, struct message *request)
{
    struct exchange_party *party = &all->parties[requester];
    uint64_t issued = request->created;
    uint32_t number = all->spare;
    if (all->setup->outstanding && party->slots_used == all->setup->outstanding) {
        number = take_first(all, &party->freed);
        issued = MAX(issued, all->all.items[number].ready);
    } else if (number != WEFT_NONE) {
        all->spare = all->all.items[number].next;
    } else {
        if (all->all.count == WEFT_NONE || !vector_push(&all->all, (struct exchange){0}))
            return false;
        number = all->all.count - 1;
        party->slots_used++;
    }
    all->all.items[number] = (struct exchange){issued, .requester = requester, request->tag};
    request->tag = number;
    all->open++;
    return true;
}

uint32_t exchange_first_tag(const struct exchanges *all, const struct packet *packet)
{
    return all->all.items[packet->message.tag].tag;
}

bool exchanges_have_room(const struct exchanges *all, uint32_t responder)
{
    return all->parties[responder].held.count < all->setup->responder_queue;
}

bool exchanges_take_reply(struct exchanges *all, uint32_t responder, uint64_t now,
                          struct message *reply)
{
    struct exchange_list *held = &all->parties[responder].held;
    reply->created = held->count ? all->all.items[held->first].ready : NEVER;
    if (reply->created > now)
        return false;
    reply->tag = take_first(all, held);
    reply->destination = all->all.items[reply->tag].requester;
    reply->flits = all->setup->reply_flits;
    return true;
}

static uint64_t array_of(const weft_network *network, uint32_t endpoint)
{
    return network->vertices[network->addresses[endpoint].vertex].array;
}

static void record(struct exchanges *all, const struct packet *reply, uint64_t now)
{
    uint64_t trip = now - all->all.items[reply->message.tag].issued;
    if (!histogram_add_in_window(&all->round_trips, all->start, all->stop, now, trip))
        return;
    histogram_add_in_window(&all->reply_latencies, all->start, all->stop, now,
                            now - reply->message.created);
    struct array_totals key = {array_of(all->network, reply->message.destination) << 32 |
                               array_of(all->network, reply->source)};
    struct array_totals *totals = g_hash_table_lookup(all->by_arrays, &key);
    if (!totals) {
        totals = g_memdup2(&key, sizeof key);
        g_hash_table_add(all->by_arrays, totals);
    }
    totals->count++;
    totals->sum += trip;
    totals->most = MAX(totals->most, trip);
}

void exchanges_deliver(struct exchanges *all, struct run *run, const struct packet *packet)
{
    uint32_t number = packet->message.tag, endpoint = packet->message.destination;
    struct exchange *exchange = &all->all.items[number];
    if (!packet->is_reply) {
        exchange->ready = run->now + all->setup->service;
        append(all, &all->parties[endpoint].held, number);
        run_wake_replies(run, endpoint, exchange->ready);
        return;
    }
    record(all, packet, run->now);
    all->open--;
    if (!all->setup->outstanding) {
        exchange->next = all->spare;
        all->spare = number;
        return;
    }
    if (!exchanges_may_request(all, endpoint))
        run_wake(run, endpoint, run->now);
    exchange->ready = run->now;
    append(all, &all->parties[endpoint].freed, number);
}

static gint compare_totals(gconstpointer left, gconstpointer right)
{
    const struct array_totals *a = left, *b = right;
    return THREE_WAY(a->arrays, b->arrays);
}

static const char *array_name(const weft_network *network, uint32_t array)
{
    return array == WEFT_NONE ? NULL : network->arrays[array].name;
}

bool exchanges_report(const struct exchanges *all, pool *kept, weft_load_point *point)
{
    weft_latency *latencies = pool_new(kept, weft_latency, 2);
    weft_round_trips *pairs = pool_new(kept, weft_round_trips, g_hash_table_size(all->by_arrays));
    if (kept->failed)
        return false;
    latencies[0] = histogram_summarise(&all->round_trips);
    latencies[1] = histogram_summarise(&all->reply_latencies);
    if (isnan(point->latency->margin))
        latencies[0].margin = latencies[1].margin = NAN;
    point->round_trip = &latencies[0];
    point->reply_latency = &latencies[1];
    point->round_trips = pairs;
    g_autoptr(GList) sorted = g_list_sort(g_hash_table_get_keys(all->by_arrays), compare_totals);
    for (const GList *item = sorted; item; item = item->next) {
        const struct array_totals *totals = item->data;
        pairs[point->round_trip_count++] =
            (weft_round_trips){array_name(all->network, totals->arrays >> 32),
                               array_name(all->network, (uint32_t)totals->arrays), totals->count,
                               (double)totals->sum / (double)totals->count, (double)totals->most};
    }
    return true;
}
