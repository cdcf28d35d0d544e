/* An endpoint has one processor. It spends a start-up on each worm, waits until the network takes
 * that, and goes on to the next. A multicast is drawn only when the processor is free for it and is
 * dated when it was due, so a source's backlog takes no memory. */
#include "simulator/traffic/multicast_injector.h"

#include "base/error.h"
#include "base/search.h"
#include "simulator/engine/worms.h"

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
struct creation_times {
    struct random random;
    double time;    /* of the next */
    uint64_t count; /* before that one */
};

/** One multicast under way. */
struct multicast_message {
    uint64_t created;
    uint32_t group, source;
    uint32_t missing; /* stops; 0 if this record is unused */
    uint32_t next;
};

/** The worms that one endpoint has to start for a transfer. */
struct send_job {
    uint64_t due;
    uint32_t transfer;
    uint32_t worm, worms; /* the next, in `worm_order`, and how many are left */
    uint32_t next;
};

struct endpoint_processor {
    struct creation_times schedule, counted; /* the second runs ahead, to show the backlog */
    struct random choices;
    struct send_job job; /* in hand, if it has worms left */
    uint32_t packet;     /* the next of its worm */
    uint64_t clock;      /* when that packet is ready; without a job, since when it has been idle */
    uint32_t first_relay, last_relay;
    uint64_t finished;
};

/* With a rate, this is a Poisson process. */
static void draw_time(const struct multicast_injector *injector, uint32_t endpoint,
                      struct creation_times *next)
{
    const multicast_demand *all = injector->demand;
    size_t first = all->sendable.first[endpoint], last = all->sendable.first[endpoint + 1];
    if (all->rate > 0 && last > first)
        next->time -= log(1 - random_fraction(&next->random)) /
                      (all->rate * all->sendable.items[last - 1].weight);
    else
        next->time = next->count < last - first ? (double)injector->start : INFINITY;
}

static uint64_t due_cycle(const struct creation_times *next)
{
    return next->time < LAST_CREATION ? (uint64_t)next->time : NEVER;
}

/* A group takes the marks from the weight of the one before it, up to but without its own. */
static int compare_mark(const void *mark, const void *group)
{
    return *(const double *)mark < ((const struct sendable_group *)group)->weight ? -1 : 1;
}

static uint32_t draw_group(const multicast_demand *all, uint32_t endpoint,
                           struct endpoint_processor *processor)
{
    const struct sendable_group *groups = all->sendable.items + all->sendable.first[endpoint];
    size_t last = all->sendable.first[endpoint + 1] - all->sendable.first[endpoint] - 1;
    if (all->rate == 0)
        return groups[processor->schedule.count].group;
    double mark = random_fraction(&processor->choices) * groups[last].weight;
    return groups[lower_bound(&mark, groups, last, sizeof *groups, compare_mark)].group;
}

struct multicast_injector *multicast_injector_create(const multicast_demand *all, uint64_t start,
                                                     uint64_t stop, uint64_t seed, pool *owner)
{
    uint32_t endpoints = all->simulator->network->endpoint_limit;
    struct multicast_injector *injector = pool_new(owner, struct multicast_injector, 1);
    if (!injector)
        return NULL;
    *injector = (struct multicast_injector){all, start, stop, .spare_transfer = WEFT_NONE,
                                            .spare_job = WEFT_NONE};
    injector->created = histogram_create(owner);
    injector->finished = histogram_create(owner);
    injector->processors = pool_new(owner, struct endpoint_processor, endpoints);
    for (uint32_t e = 0; !owner->failed && e < endpoints; e++) {
        struct endpoint_processor *processor = &injector->processors[e];
        processor->schedule.random = random_stream(seed, FIRST_STREAM + 2 * (uint64_t)e);
        processor->choices = random_stream(seed, FIRST_STREAM + 2 * (uint64_t)e + 1);
        draw_time(injector, e, &processor->schedule);
        processor->counted = processor->schedule;
        processor->first_relay = WEFT_NONE;
    }
    return injector;
}

void multicast_injector_clear(struct multicast_injector *injector)
{
    g_free(injector->transfers.items);
    g_free(injector->reached.items);
    g_free(injector->jobs.items);
}

static size_t reached_words(const struct multicast_injector *injector)
{
    return (injector->demand->most_stops + 63) / 64;
}

/* Returns false if the stop had the message already. */
static bool reach(struct multicast_injector *injector, uint32_t number,
                  const struct group_stop *stop)
{
    const multicast_demand *all = injector->demand;
    struct multicast_message *transfer = &injector->transfers.items[number];
    size_t place = stop - (all->stops + all->first_stop[transfer->group]);
    uint64_t *word = &injector->reached.items[number * reached_words(injector) + place / 64];
    if (!transfer->missing || *word >> place % 64 & 1)
        return false;
    *word |= UINT64_C(1) << place % 64;
    transfer->missing--;
    return true;
}

/* WEFT_NONE if memory ran out. */
static uint32_t add_transfer(struct multicast_injector *injector, struct multicast_message transfer)
{
    size_t words = reached_words(injector);
    uint32_t number = injector->spare_transfer;
    if (number != WEFT_NONE) {
        injector->spare_transfer = injector->transfers.items[number].next;
    } else if (vector_reserve(&injector->transfers, 1) &&
               vector_reserve(&injector->reached, words)) {
        number = injector->transfers.count++;
        injector->reached.count += words;
    } else {
        (void)weft_out_of_memory(&injector->fault);
        return WEFT_NONE;
    }
    injector->transfers.items[number] = transfer;
    memset(&injector->reached.items[number * words], 0, words * sizeof(uint64_t));
    injector->under_way++;
    return number;
}

static void begin_own(struct multicast_injector *injector, uint32_t endpoint,
                      struct endpoint_processor *processor)
{
    const multicast_demand *all = injector->demand;
    uint64_t created = due_cycle(&processor->schedule);
    uint32_t group = draw_group(all, endpoint, processor);
    uint32_t stops = all->first_stop[group + 1] - all->first_stop[group];
    uint32_t number =
        add_transfer(injector, (struct multicast_message){created, group, endpoint, stops});
    if (number == WEFT_NONE)
        return;
    const struct group_stop *stop = multicast_demand_stop(all, group, endpoint);
    reach(injector, number, stop);
    processor->schedule.count++;
    draw_time(injector, endpoint, &processor->schedule);
    processor->job = (struct send_job){created, number, stop->first_worm, stop->worms};
    processor->clock = MAX(processor->clock, created) + all->startup;
}

static void begin_relay(struct multicast_injector *injector, struct endpoint_processor *processor)
{
    const multicast_demand *all = injector->demand;
    uint32_t number = processor->first_relay;
    processor->job = injector->jobs.items[number];
    processor->first_relay = processor->job.next;
    injector->jobs.items[number].next = injector->spare_job;
    injector->spare_job = number;
    processor->clock = MAX(processor->clock, processor->job.due) + all->receive + all->startup;
}

static bool is_at_limit(const struct multicast_injector *injector,
                        const struct endpoint_processor *processor)
{
    uint32_t limit = MAX(MOST_UNDER_WAY / injector->demand->senders, LEAST_FROM_A_SOURCE);
    return processor->schedule.count - processor->finished >= limit;
}

/* Of the jobs that were waiting when the processor fell idle, a relay's goes first. Returns when to
 * look again if there is none. */
static uint64_t find_job(struct multicast_injector *injector, uint32_t endpoint, uint64_t now)
{
    struct endpoint_processor *processor = &injector->processors[endpoint];
    bool stopped = injector->closed && injector->demand->rate > 0;
    uint64_t own =
        stopped || is_at_limit(injector, processor) ? NEVER : due_cycle(&processor->schedule);
    if (processor->first_relay != WEFT_NONE &&
        injector->jobs.items[processor->first_relay].due <= MAX(own, processor->clock))
        begin_relay(injector, processor);
    else if (own <= now)
        begin_own(injector, endpoint, processor);
    return own > now ? own : NEVER;
}

bool multicast_injector_take(struct multicast_injector *injector, uint32_t endpoint, uint64_t now,
                             struct message *message)
{
    const multicast_demand *all = injector->demand;
    struct endpoint_processor *processor = &injector->processors[endpoint];
    struct send_job *job = &processor->job;
    uint64_t later = job->worms ? NEVER : find_job(injector, endpoint, now);
    if (!job->worms || processor->clock > now) {
        message->created = job->worms ? processor->clock : later;
        return false;
    }
    const weft_multicast *plan = all->simulator->plan;
    uint32_t index = all->worm_order[job->worm];
    *message = (struct message){injector->transfers.items[job->transfer].created, processor->packet,
                                all->flits[index], MULTICAST_TAG | job->transfer, index + 1};
    bool plain = plan->scheme->kind == UNICAST_WORMS;
    if (plain) {
        uint32_t to = worm_destination(plan, &plan->worms.items[index]);
        message->destination = plan->network->vertices[to].endpoint;
        message->worm = 0;
    }
    injector->packets++;
    if (!plain && ++processor->packet < worm_packets(all->simulator, index, endpoint))
        return true;
    processor->packet = 0;
    job->worm++;
    processor->clock = now + (--job->worms ? all->startup : 0);
    return true;
}

static void queue_relay(struct multicast_injector *injector, struct endpoint_processor *processor,
                        struct send_job job)
{
    uint32_t number = injector->spare_job;
    if (number != WEFT_NONE) {
        injector->spare_job = injector->jobs.items[number].next;
    } else if (vector_reserve(&injector->jobs, 1)) {
        number = injector->jobs.count++;
    } else {
        (void)weft_out_of_memory(&injector->fault);
        return;
    }
    injector->jobs.items[number] = job;
    if (processor->first_relay == WEFT_NONE)
        processor->first_relay = number;
    else
        injector->jobs.items[processor->last_relay].next = number;
    processor->last_relay = number;
}

static void finish(struct multicast_injector *injector, struct run *run, uint32_t number)
{
    struct multicast_message *transfer = &injector->transfers.items[number];
    struct endpoint_processor *source = &injector->processors[transfer->source];
    uint64_t latency = run->now - transfer->created;
    histogram_add_in_window(&injector->created, injector->start, injector->stop, transfer->created,
                            latency);
    histogram_add_in_window(&injector->finished, injector->start, injector->stop, run->now,
                            latency);
    if (is_at_limit(injector, source)) {
        source->clock = source->job.worms ? source->clock : run->now;
        run_wake(run, transfer->source, run->now);
    }
    source->finished++;
    injector->under_way--;
    transfer->next = injector->spare_transfer;
    injector->spare_transfer = number;
}

void multicast_injector_deliver(struct multicast_injector *injector, struct run *run,
                                const struct packet *packet)
{
    const weft_multicast *plan = run->simulator->plan;
    uint32_t number = packet->message.tag & ~MULTICAST_TAG, endpoint = packet->message.destination;
    const struct multicast_message *transfer = &injector->transfers.items[number];
    const weft_group *group = &plan->groups->list.items[transfer->group];
    const struct group_stop *stop =
        multicast_demand_stop(injector->demand, transfer->group, endpoint);
    injector->packets++;
    if (!stop || transfer->created != packet->message.created || !reach(injector, number, stop)) {
        error_set(&injector->fault, WEFT_SYSTEM,
                  "endpoint %u got a copy too many of a multicast to group '%s', which is a fault "
                  "in Weft",
                  endpoint, group->name);
        return;
    }
    if (stop->worms && !any_member_sends(plan, group)) {
        queue_relay(injector, &injector->processors[endpoint],
                    (struct send_job){run->now, number, stop->first_worm, stop->worms, WEFT_NONE});
        run_wake(run, endpoint, run->now);
    }
    if (!transfer->missing)
        finish(injector, run, number);
}

uint64_t multicast_injector_count(struct multicast_injector *injector,
                                  struct sender_backlog *backlogs, uint64_t cycle, bool finished)
{
    uint64_t total = 0;
    for (uint32_t e = 0; e < injector->demand->simulator->network->endpoint_limit; e++) {
        struct endpoint_processor *processor = &injector->processors[e];
        while (due_cycle(&processor->counted) < cycle) {
            processor->counted.count++;
            draw_time(injector, e, &processor->counted);
        }
        total += backlogs[e].created[AT_END] = processor->counted.count;
        backlogs[e].cleared[AT_END] = finished ? processor->finished : processor->schedule.count;
    }
    return total;
}

weft_status multicast_injector_audit(const struct multicast_injector *injector, bool drained,
                                     weft_error *error)
{
    if (injector->fault.status != WEFT_OK)
        return error_pass_on(error, &injector->fault);
    if (drained && injector->under_way)
        return weft_fail(
            error, WEFT_SYSTEM,
            "the network is empty, but %u multicasts missed a member, which is a fault in Weft",
            injector->under_way);
    return WEFT_OK;
}
