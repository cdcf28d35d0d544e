#include "simulator/measurement/meter.h"

#include "base/error.h"

enum {
    /* The watcher is asked after about so many link-cycles, and so many packets. */
    SLICE_WORK = 1 << 18,
    WATCHED_PACKETS = 1 << 12,
};

static void watch(struct meter *meter, uint64_t cycle)
{
    meter->interrupted |= !meter->watcher->watch(meter->watcher, cycle);
}

static bool take(struct workload *workload, uint32_t endpoint, uint64_t now,
                 struct message *message)
{
    struct meter *meter = (struct meter *)workload;
    if (meter->closed || meter->interrupted) {
        message->created = NEVER;
        return false;
    }
    if (!meter->source->take(meter->source, endpoint, now, message))
        return false;
    meter->taken_flits[endpoint] += message->flits;
    return true;
}

static void record(const struct meter *meter, struct sample *sample, uint64_t cycle,
                   const struct packet *packet, uint64_t latency)
{
    if (histogram_add_in_window(&sample->latencies, meter->start, meter->stop, cycle, latency)) {
        sample->hops += packet->hops;
        sample->detours += packet->detour.taken;
    }
}

static void deliver(struct workload *workload, const struct packet *packet, uint64_t now)
{
    struct meter *meter = (struct meter *)workload;
    uint64_t created = packet->message.created;
    record(meter, &meter->created, created, packet, now - created);
    record(meter, &meter->delivered, now, packet, now - created);
    if (++meter->arrived % WATCHED_PACKETS == 0)
        watch(meter, now);
    meter->last_arrival = now;
    if (meter->listen)
        meter->listen(meter->listener, packet, now);
    if (meter->source->deliver)
        meter->source->deliver(meter->source, packet, now);
}

static bool take_shared(struct meter *meter, uint32_t endpoint, uint64_t now,
                        struct message *message)
{
    if (meter->injector)
        return multicast_injector_take(meter->injector, endpoint, now, message);
    if (!meter->companion->take(meter->companion, endpoint, now, message))
        return false;
    message->tag |= MULTICAST_TAG;
    return true;
}

static void deliver_shared(struct meter *meter, const struct packet *packet, uint64_t now)
{
    if (meter->injector) {
        multicast_injector_deliver(meter->injector, meter->run, packet);
        return;
    }
    struct packet own = *packet;
    own.message.tag &= ~MULTICAST_TAG;
    meter->companion->deliver(meter->companion, &own, now);
}

/* Unicast packets and worms take turns at a source that has both. */
static bool take_either(struct workload *workload, uint32_t endpoint, uint64_t now,
                        struct message *message)
{
    struct meter *meter = (struct meter *)workload;
    bool *worm = &meter->sent_worm[endpoint];
    uint64_t later = NEVER;
    for (unsigned turn = 0; turn < 2 && !meter->interrupted; turn++) {
        *worm = !*worm;
        if (*worm ? take_shared(meter, endpoint, now, message)
                  : take(workload, endpoint, now, message)) {
            meter->worms_taken += *worm;
            if (*worm && meter->injector && meter->injector->packets % WATCHED_PACKETS == 0)
                watch(meter, now);
            return true;
        }
        later = MIN(later, message->created);
    }
    message->created = later;
    return false;
}

static void deliver_either(struct workload *workload, const struct packet *packet, uint64_t now)
{
    struct meter *meter = (struct meter *)workload;
    if (packet->message.tag & MULTICAST_TAG) {
        deliver_shared(meter, packet, now);
        return;
    }
    meter->arrived_flits[packet->source] += packet->message.flits;
    deliver(workload, packet, now);
}

static bool take_request(struct workload *workload, uint32_t endpoint, uint64_t now,
                         struct message *message)
{
    struct meter *meter = (struct meter *)workload;
    message->created = NEVER;
    if (!exchanges_may_request(meter->exchanges, endpoint) ||
        !take(workload, endpoint, now, message))
        return false;
    if (exchanges_open(meter->exchanges, endpoint, message))
        return true;
    meter->run->out_of_memory = true;
    return false;
}

static bool take_reply(struct workload *workload, uint32_t endpoint, uint64_t now,
                       struct message *message)
{
    return exchanges_take_reply(((struct meter *)workload)->exchanges, endpoint, now, message);
}

static bool has_room(const struct workload *workload, uint32_t endpoint)
{
    return exchanges_have_room(((const struct meter *)workload)->exchanges, endpoint);
}

static void deliver_exchanged(struct workload *workload, const struct packet *packet, uint64_t now)
{
    struct meter *meter = (struct meter *)workload;
    struct packet shown = *packet;
    shown.message.tag = exchange_first_tag(meter->exchanges, packet);
    meter->last_arrival = now;
    if (!packet->is_reply) {
        meter->arrived_flits[packet->source] += packet->message.flits;
        deliver(workload, &shown, now);
    } else if (meter->listen) {
        meter->listen(meter->listener, &shown, now);
    }
    exchanges_deliver(meter->exchanges, meter->run, packet);
}

weft_status meter_start(struct meter *meter, const weft_simulator *simulator, uint32_t longest,
                        uint64_t seed, weft_error *error)
{
    meter->workload = (struct workload){take, deliver};
    meter->end = RUN_PAUSED;
    meter->created.latencies = histogram_create(&meter->memory);
    meter->delivered.latencies = histogram_create(&meter->memory);
    meter->taken_flits = pool_new(&meter->memory, uint64_t, simulator->network->endpoint_limit);
    if (meter->injector || meter->companion) {
        meter->workload = (struct workload){take_either, deliver_either};
        meter->sent_worm = pool_new(&meter->memory, bool, simulator->network->endpoint_limit);
    }
    if (meter->exchanges)
        meter->workload = (struct workload){take_request, deliver_exchanged, take_reply, has_room};
    bool alone = !meter->injector && !meter->companion && !meter->exchanges;
    if (!alone)
        meter->arrived_flits =
            pool_new(&meter->memory, uint64_t, simulator->network->endpoint_limit);
    if (meter->injector)
        longest = MAX(longest, meter->injector->demand->longest);
    if (meter->companion)
        meter->workload.circuits = meter->companion->circuits;
    if (!meter->source || meter->memory.failed)
        return weft_out_of_memory(error);
    meter->workload.load = meter->source->load;
    meter->workload.ports_as_listed = meter->source->ports_as_listed;
    meter->workload.open_loop = meter->source->open_loop && alone;
    TRY(run_create(simulator, &meter->workload, longest, seed, &meter->run, error));
    meter->run->crew = meter->watcher->crew;
    return WEFT_OK;
}

void meter_clear(struct meter *meter)
{
    g_clear_pointer(&meter->run, run_destroy);
    g_free(meter->source);
    if (meter->injector)
        multicast_injector_clear(meter->injector);
    if (meter->exchanges)
        exchanges_clear(meter->exchanges);
    pool_clear(&meter->memory);
}

static uint64_t packets_taken(const struct meter *meter)
{
    return meter->run->packets_taken - meter->worms_taken;
}

static bool is_done(const struct meter *meter, const struct histogram *histogram, uint64_t count)
{
    return meter->end != RUN_PAUSED || histogram->count >= count ||
           (meter->closed && !meter->injector && !meter->exchanges &&
            meter->arrived == packets_taken(meter));
}

static uint64_t multicast_packets(const struct meter *meter)
{
    return meter->injector ? meter->injector->packets : 0;
}

/* Slices double while the network is empty, so that a long silence costs next to nothing. */
weft_status meter_await(struct meter *meter, const struct histogram *histogram, uint64_t count,
                        uint64_t until, weft_error *error)
{
    uint64_t least = CLAMP(SLICE_WORK / (meter->run->simulator->link_count + 1), 8, 128);
    for (uint64_t slice = least; meter->now < until && !is_done(meter, histogram, count);) {
        uint64_t arrived = meter->arrived, worms = multicast_packets(meter);
        meter->now += MIN(slice, until - meter->now);
        meter->end = run_advance(meter->run, meter->now);
        if (meter->end == RUN_OUT_OF_MEMORY)
            return weft_out_of_memory(error);
        watch(meter, meter->now);
        if (meter->interrupted)
            return weft_interrupted(error);
        bool silent = packets_taken(meter) == arrived && multicast_packets(meter) == worms;
        slice = silent ? MIN(slice, NEVER / 2) * 2 : least;
    }
    return WEFT_OK;
}

weft_status meter_advance(struct meter *meter, uint64_t until, weft_error *error)
{
    return meter_await(meter, &meter->created.latencies, UINT64_MAX, until, error);
}

weft_status meter_drain(struct meter *meter, weft_error *error)
{
    meter->closed = true;
    if (meter->injector)
        meter->injector->closed = true;
    TRY(meter_advance(meter, NEVER, error));
    if (meter->injector)
        TRY(multicast_injector_audit(meter->injector, meter->end != RUN_DEADLOCK, error));
    if (meter->exchanges && meter->exchanges->open && meter->end != RUN_DEADLOCK)
        return weft_fail(error, WEFT_SYSTEM,
                         "the simulator left requests without a reply, which is a fault in Weft");
    return run_audit(meter->run, error);
}
