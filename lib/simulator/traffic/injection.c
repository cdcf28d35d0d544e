/* Drawing an offer's packets. The gap to the next one is drawn, so a packet costs O(1) and an idle
 * cycle nothing.
 *
 * A sender's time runs in beats, each long enough for one flit. A beat is a cycle, unless the
 * sender offers more than a flit a cycle, which takes several ports. */
#include "base/random.h"
#include "simulator/traffic/offer.h"

#include <math.h>

/* The endpoints' streams are numbered from here, clear of others that have the same seed. */
#define FIRST_STREAM (UINT64_C(1) << 32)

struct generator {
    uint64_t next;  /* the beat of its next packet */
    uint32_t beats; /* in a cycle */
    struct random random;
    double idle_scale; /* see after_idling() */
    size_t item;       /* its next update, or packet of a trace */
};

struct injection {
    struct workload workload;
    const struct offer *offer;
    struct generator generators[];
};

/** Uniform in 0..<bound to within bound / 2^64, without a division. */
static uint32_t draw_index(struct random *random, uint32_t bound)
{
    uint64_t bits = random_next(random);
    return ((bits >> 32) * bound + ((bits & UINT32_MAX) * bound >> 32)) >> 32;
}

/** For idle spells that end with this chance in each beat. */
static double idle_scale(double chance)
{
    return chance >= 1 ? 0 : 1 / log1p(-chance);
}

/** The beat after an idle spell from `start`, whose length is geometric and may be 0. */
static uint64_t after_idling(struct generator *generator, uint64_t start)
{
    if (generator->idle_scale == 0)
        return start;
    double idle = log(1 - random_fraction(&generator->random)) * generator->idle_scale;
    return idle < (double)LAST_CYCLE ? start + (uint64_t)(int64_t)idle : NEVER;
}

/** The packets of a burst follow each other at a flit a beat, and each is the last with the chance
 * 1 / burst. `end` is the beat after one's last flit. */
static uint64_t after_packet(const struct offer *offer, struct generator *generator, uint64_t end)
{
    return random_fraction(&generator->random) * offer->burst < 1 ? after_idling(generator, end)
                                                                  : end;
}

static uint64_t next_creation(const struct offer *offer, struct generator *generator,
                              uint32_t flits)
{
    return offer->burst == 0 ? after_idling(generator, generator->next + 1)
                             : after_packet(offer, generator, generator->next + flits);
}

static struct packet_kind draw_packet(const struct offer *offer, uint32_t endpoint,
                                      struct random *random)
{
    uint32_t count = adjacency_count(&offer->draws, endpoint);
    struct packet_kind kind = {SPREAD, offer->longest};
    const struct draw *draw = offer->draws.items + offer->draws.first[endpoint];
    if (count == 1)
        return draw->own;
    if (count) {
        draw += draw_index(random, count);
        kind = random_fraction(random) < draw->keep ? draw->own : draw->alias;
    }
    if (kind.destination != SPREAD)
        return kind;
    uint32_t rank = draw_index(random, offer->working_count - !offer->self_traffic);
    kind.destination =
        offer->working[rank + (!offer->self_traffic && rank >= offer->rank_of[endpoint])];
    return kind;
}

static uint32_t next_update(const struct offer *offer, uint32_t endpoint,
                            struct generator *generator)
{
    if (generator->item == offer->updates.first[endpoint + 1])
        generator->item = offer->updates.first[endpoint];
    return offer->updates.items[generator->item++];
}

static bool take_drawn(struct workload *workload, uint32_t endpoint, uint64_t now,
                       struct message *message)
{
    struct injection *injection = (struct injection *)workload;
    const struct offer *offer = injection->offer;
    struct generator *generator = &injection->generators[endpoint];
    message->created = generator->next;
    if (G_UNLIKELY(generator->beats > 1) && generator->next != NEVER)
        message->created /= generator->beats;
    if (message->created > now)
        return false;
    struct packet_kind kind =
        offer->updates.items
            ? (struct packet_kind){next_update(offer, endpoint, generator), offer->longest}
            : draw_packet(offer, endpoint, &generator->random);
    message->destination = kind.destination;
    message->flits = kind.flits;
    message->tag = 0;
    generator->next = next_creation(offer, generator, kind.flits);
    return true;
}

static bool take_traced(struct workload *workload, uint32_t endpoint, uint64_t now,
                        struct message *message)
{
    struct injection *injection = (struct injection *)workload;
    const struct offer *offer = injection->offer;
    size_t *item = &injection->generators[endpoint].item;
    message->created =
        *item < offer->trace.first[endpoint + 1] ? offer->trace.items[*item].cycle : NEVER;
    if (message->created > now)
        return false;
    const struct timed_packet *packet = &offer->trace.items[(*item)++];
    message->destination = offer->simulator->network->vertices[packet->destination].endpoint;
    message->flits = packet->flits ? packet->flits : offer->longest;
    message->tag = packet->row;
    return true;
}

/** `rate` is in flits a beat. That is also the part of its time that a bursty sender is on, and so
 * its chance of starting within a burst. */
static uint64_t first_creation(const struct offer *offer, struct generator *generator, double rate,
                               double mean_flits)
{
    if (!(rate > 0))
        return NEVER;
    if (offer->burst == 0) {
        generator->idle_scale = idle_scale(rate / mean_flits);
        return after_idling(generator, 0);
    }
    double mean_idle = offer->burst * mean_flits * (1 / MIN(rate, 1) - 1);
    generator->idle_scale = idle_scale(1 / (1 + mean_idle));
    if (random_fraction(&generator->random) >= rate)
        return after_idling(generator, 1);
    uint32_t flits = (uint32_t)lround(mean_flits);
    uint32_t flits_gone = draw_index(&generator->random, flits);
    return flits_gone ? after_packet(offer, generator, flits - flits_gone) : 0;
}

struct workload *offer_workload(const struct offer *offer, double load, uint64_t seed)
{
    uint32_t endpoints = offer->simulator->network->endpoint_limit;
    struct injection *injection =
        g_try_malloc0(sizeof *injection + endpoints * sizeof(struct generator));
    if (!injection)
        return NULL;
    injection->workload.take = offer->is_trace ? take_traced : take_drawn;
    injection->workload.load = offer->is_trace ? 0 : load;
    injection->workload.ports_as_listed = offer->ports_as_listed;
    injection->workload.open_loop = true;
    injection->offer = offer;
    const uint32_t *first = offer->is_trace ? offer->trace.first : offer->updates.first;
    for (uint32_t e = 0; e < endpoints; e++) {
        struct generator *generator = &injection->generators[e];
        generator->random = random_stream(seed, FIRST_STREAM + e);
        generator->item = first ? first[e] : 0;
        double rate = load * offer->shares[e];
        generator->beats = rate > 1 + 1e-9 ? (uint32_t)ceil(rate - 1e-9) : 1;
        generator->next =
            first_creation(offer, generator, rate / generator->beats, offer->mean_flits[e]);
    }
    return &injection->workload;
}
