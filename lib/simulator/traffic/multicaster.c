/* An endpoint has one processor. It spends a start-up on each worm, waits until the network takes
 * that, and goes on to the next. A multicast is drawn only when the processor is free for it and is
 * dated when it was due, so a source's backlog takes no memory. */
#include "simulator/traffic/multicaster.h"

#include "base/error.h"
#include "base/search.h"

#include <math.h>

/* Clear of the streams of unicast traffic. */
#define FIRST_STREAM (UINT64_C(2) << 32)
#define LAST_CREATION 0x1p52

enum {
    /* Relays consume whatever arrives, so only a limit at the sources bounds their queues. */
    MOST_UNDER_WAY = 1 << 16,
    LEAST_FROM_A_SOURCE = 16,
};

/** The times at which an endpoint's multicasts are created. */
struct schedule {
    struct random random;
    double time;    /* of the next */
    uint64_t count; /* before that one */
};

/** One multicast under way. */
struct transfer {
    uint64_t created;
    uint32_t group, source;
    uint32_t missing; /* stops; 0 if this record is unused */
    uint32_t next;
};

/** The worms that one endpoint has to start for a transfer. */
struct job {
    uint64_t due;
    uint32_t transfer;
    uint32_t worm, worms; /* the next, in `worm_order`, and how many are left */
    uint32_t next;
};

struct processor {
    struct schedule schedule, counted; /* the second runs ahead, to show the backlog */
    struct random choices;
    struct job job;  /* in hand, if it has worms left */
    uint32_t packet; /* the next of its worm */
    uint64_t clock;  /* when that packet is ready; without a job, since when it has been idle */
    uint32_t first_relay, last_relay;
    uint64_t finished;
};

/* With a rate, this is a Poisson process. */
static void draw_time(const struct multicaster *caster, uint32_t endpoint, struct schedule *next)
{
    const itinerary *all = caster->itinerary;
    size_t first = all->first_opening[endpoint], last = all->first_opening[endpoint + 1];
    if (all->rate > 0 && last > first)
        next->time -=
            log(1 - draw_fraction(&next->random)) / (all->rate * all->openings[last - 1].weight);
    else
        next->time = next->count < last - first ? (double)caster->start : INFINITY;
}

static uint64_t due_cycle(const struct schedule *next)
{
    return next->time < LAST_CREATION ? (uint64_t)next->time : NEVER;
}

/* An opening takes the marks from the weight of the one before it, up to but without its own. */
static int compare_mark(const void *mark, const void *opening)
{
    return *(const double *)mark < ((const struct opening *)opening)->weight ? -1 : 1;
}

static uint32_t draw_group(const itinerary *all, uint32_t endpoint, struct processor *processor)
{
    const struct opening *openings = all->openings + all->first_opening[endpoint];
    size_t last = all->first_opening[endpoint + 1] - all->first_opening[endpoint] - 1;
    if (all->rate == 0)
        return openings[processor->schedule.count].group;
    double mark = draw_fraction(&processor->choices) * openings[last].weight;
    return openings[lower_bound(&mark, openings, last, sizeof *openings, compare_mark)].group;
}

struct multicaster *multicaster_create(const itinerary *all, uint64_t start, uint64_t stop,
                                       uint64_t seed)
{
    uint32_t endpoints = all->simulator->network->endpoint_limit;
    struct multicaster *caster = g_new(struct multicaster, 1);
    *caster =
        (struct multicaster){all, start, stop, .spare_transfer = WEFT_NONE, .spare_job = WEFT_NONE};
    caster->created = tally_create(&caster->memory);
    caster->finished = tally_create(&caster->memory);
    caster->processors = pool_new(&caster->memory, struct processor, endpoints);
    if (caster->memory.failed) {
        multicaster_destroy(caster);
        return NULL;
    }
    for (uint32_t e = 0; e < endpoints; e++) {
        struct processor *processor = &caster->processors[e];
        processor->schedule.random = random_stream(seed, FIRST_STREAM + 2 * (uint64_t)e);
        processor->choices = random_stream(seed, FIRST_STREAM + 2 * (uint64_t)e + 1);
        draw_time(caster, e, &processor->schedule);
        processor->counted = processor->schedule;
        processor->first_relay = WEFT_NONE;
    }
    return caster;
}

void multicaster_destroy(struct multicaster *caster)
{
    if (!caster)
        return;
    g_free(caster->transfers.items);
    g_free(caster->reached.items);
    g_free(caster->jobs.items);
    pool_clear(&caster->memory);
    g_free(caster);
}

static size_t reached_words(const struct multicaster *caster)
{
    return (caster->itinerary->most_stops + 63) / 64;
}

/* Returns false if the stop had the message already. */
static bool reach(struct multicaster *caster, uint32_t number, const struct group_stop *stop)
{
    const itinerary *all = caster->itinerary;
    struct transfer *transfer = &caster->transfers.items[number];
    size_t place = stop - (all->stops + all->first_stop[transfer->group]);
    uint64_t *word = &caster->reached.items[number * reached_words(caster) + place / 64];
    if (!transfer->missing || *word >> place % 64 & 1)
        return false;
    *word |= UINT64_C(1) << place % 64;
    transfer->missing--;
    return true;
}

/* WEFT_NONE if memory ran out. */
static uint32_t add_transfer(struct multicaster *caster, struct transfer transfer)
{
    size_t words = reached_words(caster);
    uint32_t number = caster->spare_transfer;
    if (number != WEFT_NONE) {
        caster->spare_transfer = caster->transfers.items[number].next;
    } else if (vector_reserve(&caster->transfers, 1) && vector_reserve(&caster->reached, words)) {
        number = caster->transfers.count++;
        caster->reached.count += words;
    } else {
        (void)weft_out_of_memory(&caster->fault);
        return WEFT_NONE;
    }
    caster->transfers.items[number] = transfer;
    memset(&caster->reached.items[number * words], 0, words * sizeof(uint64_t));
    caster->under_way++;
    return number;
}

static void begin_own(struct multicaster *caster, uint32_t endpoint, struct processor *processor)
{
    const itinerary *all = caster->itinerary;
    uint64_t created = due_cycle(&processor->schedule);
    uint32_t group = draw_group(all, endpoint, processor);
    uint32_t stops = all->first_stop[group + 1] - all->first_stop[group];
    uint32_t number = add_transfer(caster, (struct transfer){created, group, endpoint, stops});
    if (number == WEFT_NONE)
        return;
    const struct group_stop *stop = itinerary_stop(all, group, endpoint);
    reach(caster, number, stop);
    processor->schedule.count++;
    draw_time(caster, endpoint, &processor->schedule);
    processor->job = (struct job){created, number, stop->first_worm, stop->worms};
    processor->clock = MAX(processor->clock, created) + all->startup;
}

static void begin_relay(struct multicaster *caster, struct processor *processor)
{
    const itinerary *all = caster->itinerary;
    uint32_t number = processor->first_relay;
    processor->job = caster->jobs.items[number];
    processor->first_relay = processor->job.next;
    caster->jobs.items[number].next = caster->spare_job;
    caster->spare_job = number;
    processor->clock = MAX(processor->clock, processor->job.due) + all->receive + all->startup;
}

static bool is_at_limit(const struct multicaster *caster, const struct processor *processor)
{
    uint32_t limit = MAX(MOST_UNDER_WAY / caster->itinerary->senders, LEAST_FROM_A_SOURCE);
    return processor->schedule.count - processor->finished >= limit;
}

/* Of the jobs that were waiting when the processor fell idle, a relay's goes first. Returns when to
 * look again if there is none. */
static uint64_t find_job(struct multicaster *caster, uint32_t endpoint, uint64_t now)
{
    struct processor *processor = &caster->processors[endpoint];
    bool stopped = caster->closed && caster->itinerary->rate > 0;
    uint64_t own =
        stopped || is_at_limit(caster, processor) ? NEVER : due_cycle(&processor->schedule);
    if (processor->first_relay != WEFT_NONE &&
        caster->jobs.items[processor->first_relay].due <= MAX(own, processor->clock))
        begin_relay(caster, processor);
    else if (own <= now)
        begin_own(caster, endpoint, processor);
    return own > now ? own : NEVER;
}

bool multicaster_take(struct multicaster *caster, uint32_t endpoint, uint64_t now,
                      struct message *message)
{
    const itinerary *all = caster->itinerary;
    struct processor *processor = &caster->processors[endpoint];
    struct job *job = &processor->job;
    uint64_t later = job->worms ? NEVER : find_job(caster, endpoint, now);
    if (!job->worms || processor->clock > now) {
        message->created = job->worms ? processor->clock : later;
        return false;
    }
    const weft_multicast *plan = all->simulator->plan;
    uint32_t index = all->worm_order[job->worm];
    *message = (struct message){caster->transfers.items[job->transfer].created, processor->packet,
                                all->flits[index], MULTICAST_TAG | job->transfer, index + 1};
    if (plan->scheme->kind == UNICAST_WORMS) {
        const weft_worm *worm = &plan->worms.items[index];
        uint32_t last = worm->hops[worm->hop_count - 1].hop.channel;
        message->destination =
            plan->network->vertices[weft_network_channel(plan->network, last).to].endpoint;
        message->worm = 0;
    }
    caster->packets++;
    if (++processor->packet < itinerary_packets(all, index, endpoint))
        return true;
    processor->packet = 0;
    job->worm++;
    processor->clock = now + (--job->worms ? all->startup : 0);
    return true;
}

static void queue_relay(struct multicaster *caster, struct processor *processor, struct job job)
{
    uint32_t number = caster->spare_job;
    if (number != WEFT_NONE) {
        caster->spare_job = caster->jobs.items[number].next;
    } else if (vector_reserve(&caster->jobs, 1)) {
        number = caster->jobs.count++;
    } else {
        (void)weft_out_of_memory(&caster->fault);
        return;
    }
    caster->jobs.items[number] = job;
    if (processor->first_relay == WEFT_NONE)
        processor->first_relay = number;
    else
        caster->jobs.items[processor->last_relay].next = number;
    processor->last_relay = number;
}

static void finish(struct multicaster *caster, struct run *run, uint32_t number)
{
    struct transfer *transfer = &caster->transfers.items[number];
    struct processor *source = &caster->processors[transfer->source];
    uint64_t latency = run->now - transfer->created;
    tally_add_in_window(&caster->created, caster->start, caster->stop, transfer->created, latency);
    tally_add_in_window(&caster->finished, caster->start, caster->stop, run->now, latency);
    if (is_at_limit(caster, source)) {
        source->clock = source->job.worms ? source->clock : run->now;
        run_wake(run, transfer->source, run->now);
    }
    source->finished++;
    caster->under_way--;
    transfer->next = caster->spare_transfer;
    caster->spare_transfer = number;
}

void multicaster_deliver(struct multicaster *caster, struct run *run, const struct packet *packet)
{
    const weft_multicast *plan = run->simulator->plan;
    uint32_t number = packet->message.tag & ~MULTICAST_TAG, endpoint = packet->message.destination;
    const struct transfer *transfer = &caster->transfers.items[number];
    const weft_group *group = &plan->groups->list.items[transfer->group];
    const struct group_stop *stop = itinerary_stop(caster->itinerary, transfer->group, endpoint);
    caster->packets++;
    if (!stop || transfer->created != packet->message.created || !reach(caster, number, stop)) {
        error_set(&caster->fault, WEFT_SYSTEM,
                  "endpoint %u got a copy too many of a multicast to group '%s', which is a fault "
                  "in Weft",
                  endpoint, group->name);
        return;
    }
    if (stop->worms && !any_member_sends(plan, group)) {
        queue_relay(caster, &caster->processors[endpoint],
                    (struct job){run->now, number, stop->first_worm, stop->worms, WEFT_NONE});
        run_wake(run, endpoint, run->now);
    }
    if (!transfer->missing)
        finish(caster, run, number);
}

uint64_t multicaster_count(struct multicaster *caster, struct account *accounts, enum moment moment,
                           uint64_t cycle, bool finished)
{
    uint64_t total = 0;
    for (uint32_t e = 0; e < caster->itinerary->simulator->network->endpoint_limit; e++) {
        struct processor *processor = &caster->processors[e];
        while (due_cycle(&processor->counted) < cycle) {
            processor->counted.count++;
            draw_time(caster, e, &processor->counted);
        }
        total += accounts[e].created[moment] = processor->counted.count;
        accounts[e].cleared[moment] = finished ? processor->finished : processor->schedule.count;
    }
    return total;
}

weft_status multicaster_audit(const struct multicaster *caster, bool drained, weft_error *error)
{
    if (caster->fault.status != WEFT_OK)
        return error_pass_on(error, &caster->fault);
    if (drained && caster->under_way)
        return weft_fail(
            error, WEFT_SYSTEM,
            "the network is empty, but %u multicasts missed a member, which is a fault in Weft",
            caster->under_way);
    return WEFT_OK;
}
