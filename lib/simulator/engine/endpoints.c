#include "simulator/engine/endpoints.h"

#include "base/heap.h"
#include "simulator/engine/intake.h"
#include "simulator/engine/regions.h"
#include "simulator/engine/worms.h"

enum {
    /* For each port of a host that queues by port. Packets pick their ports at random, so with
     * short queues a port would often be idle while the next packet for it was still undrawn. */
    QUEUED_PACKETS = 128
};

/** A packet that has yet to get its link and a VC. */
struct waiting_packet {
    uint64_t vcs;
    uint32_t packet;
    uint32_t next; /* for the same link, or among the spare ones */
};

struct packet_source {
    uint64_t alarm; /* when to ask the workload again; the heap may hold later, stale ones */
    uint32_t first_output, outputs;
    uint32_t sending; /* links that are in the middle of a packet */
    uint32_t waiting; /* packets */
    bool by_port;     /* if not, a packet that waits for one link holds up those for the others */
    bool asks;        /* the workload may have a message */
    bool awake;       /* it is on the list */
};

/** One link out of a source. */
struct injector {
    uint32_t endpoint;
    uint32_t head;                        /* the packet, until its head is sent */
    uint32_t left;                        /* flits */
    uint32_t first_waiting, last_waiting; /* the first is WEFT_NONE if there are none */
    uint8_t vc, next_vc;
    uint64_t busy_until; /* the cycle after that of its last flit */
};

/** One VC into a sink. */
struct ejector {
    uint32_t packet, left;
};

/* In a run with replies, those have a second set of sources on the same links. */
struct endpoints {
    struct endpoints *other; /* the set for the other kind of message, or NULL */
    bool sends_replies;
    struct packet_source *sources; /* by endpoint */
    struct injector *injectors;    /* by output, from the first source's */
    struct ejector *ejectors;      /* by input VC, from the first sink's */
    uint32_t *awake;
    uint32_t awake_count;
    VECTOR(struct heap_entry) alarms;
    VECTOR(struct waiting_packet) waiting;
    uint32_t spare_waiting;
    host_ports ports;
};

static void wake(struct endpoints *all, uint32_t endpoint)
{
    if (!all->sources[endpoint].awake)
        all->awake[all->awake_count++] = endpoint;
    all->sources[endpoint].awake = true;
}

/* One queue serves a host that offers no more than any one of its ports carries. */
static bool queues_by_port(const struct run *run, const struct port_range *ports)
{
    for (uint32_t i = 0; ports->outputs > 1 && i < ports->outputs; i++) {
        if (run->endpoints->ports.spread ||
            run->workload->load > output_rate(run->simulator, ports->first_output + i))
            return true;
    }
    return false;
}

static bool create_sources(struct run *run, struct endpoints *all)
{
    const weft_simulator *simulator = run->simulator;
    const weft_network *network = simulator->network;
    pool *memory = &run->memory;
    if (!host_ports_prepare(&all->ports, simulator, &run->memory))
        return false;
    all->ports.as_listed = run->workload->ports_as_listed;
    all->spare_waiting = WEFT_NONE;
    all->sources = pool_new(memory, struct packet_source, network->endpoint_limit);
    all->awake = pool_new(memory, uint32_t, network->endpoint_limit);
    all->injectors =
        pool_new(memory, struct injector, simulator->link_count - simulator->router_outputs);
    for (uint32_t e = 0; !memory->failed && e < network->endpoint_limit; e++) {
        const struct port_range *ports = &simulator->endpoints[network->addresses[e].vertex];
        all->sources[e] = (struct packet_source){
            NEVER, ports->first_output, ports->outputs,
            .by_port = !all->sends_replies && queues_by_port(run, ports), .asks = true};
        for (uint32_t i = 0; i < ports->outputs; i++)
            all->injectors[ports->first_output + i - simulator->router_outputs] =
                (struct injector){e, .first_waiting = WEFT_NONE};
        if (ports->outputs)
            wake(all, e);
    }
    return !memory->failed;
}

bool endpoints_create(struct run *run)
{
    const weft_simulator *simulator = run->simulator;
    pool *memory = &run->memory;
    bool has_replies = run->workload->take_reply;
    struct endpoints *all = run->endpoints = pool_new(memory, struct endpoints, 1 + has_replies);
    if (!all)
        return false;
    all->ejectors =
        pool_new(memory, struct ejector,
                 (simulator->link_count - simulator->router_inputs) << simulator->vc_bits);
    if (has_replies) {
        all->other = &all[1];
        all[1] = (struct endpoints){all, .sends_replies = true};
    }
    return create_sources(run, all) &&
           (!has_replies || (create_sources(run, all->other) && intake_create(run)));
}

bool endpoints_divide(struct run *region)
{
    const struct endpoints *whole = region->whole->endpoints;
    const struct address *addresses = region->simulator->network->addresses;
    struct endpoints *own = region->endpoints = pool_copy(&region->memory, whole, 1, sizeof *own);
    if (!own || !host_ports_copy(&own->ports, &whole->ports, &region->memory))
        return false;
    own->awake = pool_new(&region->memory, uint32_t, whole->awake_count);
    own->awake_count = 0;
    for (uint32_t i = 0; own->awake && i < whole->awake_count; i++) {
        if (run_region_of(region, addresses[whole->awake[i]].vertex) == region)
            own->awake[own->awake_count++] = whole->awake[i];
    }
    return own->awake;
}

void endpoints_destroy(struct run *run)
{
    if (!run->endpoints)
        return;
    for (unsigned i = 0; i < (run->endpoints->other ? 2 : 1); i++) {
        g_free(run->endpoints[i].alarms.items);
        g_free(run->endpoints[i].waiting.items);
    }
}

static void set_alarm(struct run *run, struct endpoints *all, uint32_t endpoint, uint64_t cycle)
{
    if (cycle >= all->sources[endpoint].alarm)
        return;
    if (!vector_reserve(&all->alarms, 1)) {
        run->out_of_memory = true;
        return;
    }
    all->sources[endpoint].alarm = cycle;
    heap_push(&(struct heap){all->alarms.items, all->alarms.count++}, cycle, endpoint);
}

void run_wake(struct run *run, uint32_t endpoint, uint64_t cycle)
{
    if (run->division)
        run = run_region_of(run, run->simulator->network->addresses[endpoint].vertex);
    set_alarm(run, run->endpoints, endpoint, cycle);
}

void run_wake_replies(struct run *run, uint32_t endpoint, uint64_t cycle)
{
    set_alarm(run, run->endpoints->other, endpoint, cycle);
}

static uint64_t next_cycle(const struct run *run, const struct endpoints *all)
{
    if (all->awake_count)
        return run->now;
    return all->alarms.count ? (uint64_t)all->alarms.items[0].key : NEVER;
}

uint64_t endpoints_next_reply(const struct run *run)
{
    return run->endpoints->other ? next_cycle(run, run->endpoints->other) : NEVER;
}

uint64_t endpoints_next_cycle(const struct run *run)
{
    uint64_t first = next_cycle(run, run->endpoints), reply = endpoints_next_reply(run);
    return MIN(first, reply);
}

static void ring_alarms(struct run *run, struct endpoints *all)
{
    while (all->alarms.count && all->alarms.items[0].key <= (double)run->now) {
        uint32_t endpoint = heap_pop(&(struct heap){all->alarms.items, all->alarms.count--}).item;
        struct packet_source *source = &all->sources[endpoint];
        if (source->alarm > run->now)
            continue;
        source->alarm = NEVER;
        source->asks = true;
        wake(all, endpoint);
    }
}

static inline __attribute__((always_inline)) void consume(struct run *run, struct arrival flit)
{
    const weft_simulator *simulator = run->simulator;
    uint32_t input = flit.vc >> simulator->vc_bits;
    struct ejector *ejector =
        &run->endpoints->ejectors[flit.vc - (simulator->router_inputs << simulator->vc_bits)];
    if (flit.packet != WEFT_NONE)
        *ejector = (struct ejector){flit.packet, run->packets.items[flit.packet].message.flits};
    struct packet *packet = &run->packets.items[ejector->packet];
    run->flits_delivered++;
    if (!run->log)
        run->delivered_from[packet->source]++;
    else if (!vector_push(&run->log->sources, packet->source))
        run->out_of_memory = true;
    uint32_t endpoint = simulator->network->vertices[simulator->inputs[input].vertex].endpoint;
    run->delivered_to[endpoint]++;
    run_send_credit(run, input, vc_in_port(simulator, flit.vc));
    if (--ejector->left)
        return;
    if (packet->message.worm)
        packet->message.destination = endpoint;
    if (run->log)
        run->out_of_memory |=
            !vector_push(&run->log->deliveries, (struct delivery){*packet, run->now});
    else if (run->workload->deliver)
        run->workload->deliver(run->workload, packet, run->now);
    run_free_packet(run, ejector->packet);
}

void endpoints_consume(struct run *run, struct arrival flit)
{
    consume(run, flit);
}

static struct injector *injector_at(const struct run *run, const struct endpoints *all,
                                    uint32_t output)
{
    return &all->injectors[output - run->simulator->router_outputs];
}

static void enqueue(struct run *run, struct endpoints *all, struct packet_source *source,
                    uint32_t packet, struct way way)
{
    uint32_t place = all->spare_waiting;
    if (packet == WEFT_NONE || (place == WEFT_NONE && !vector_reserve(&all->waiting, 1))) {
        run->out_of_memory = true;
        return;
    }
    if (place == WEFT_NONE)
        place = all->waiting.count++;
    else
        all->spare_waiting = all->waiting.items[place].next;
    all->waiting.items[place] = (struct waiting_packet){way.vcs, packet, WEFT_NONE};
    struct injector *injector = injector_at(run, all, way.output);
    if (injector->first_waiting == WEFT_NONE)
        injector->first_waiting = place;
    else
        all->waiting.items[injector->last_waiting].next = place;
    injector->last_waiting = place;
    source->waiting++;
}

static struct way choose_way(struct run *run, struct packet *packet)
{
    packet->address = packet->message.destination;
    if (packet->message.worm)
        return worm_way_from_source(run->simulator, packet);
    if (run->endpoints->ports.spread && packet->address != packet->source)
        return way_from_ports(run, &run->endpoints->ports, packet);
    return way_from_source(run, packet);
}

static void take_message(struct run *run, struct endpoints *all, uint32_t endpoint,
                         struct packet_source *source)
{
    struct packet packet = {.source = endpoint, .is_reply = all->sends_replies};
    struct workload *workload = run->workload;
    source->asks = (packet.is_reply ? workload->take_reply : workload->take)(
        workload, endpoint, run->now, &packet.message);
    if (!source->asks) {
        set_alarm(run, all, endpoint, packet.message.created);
        return;
    }
    run->packets_taken++;
    struct way way = choose_way(run, &packet);
    enqueue(run, all, source, run_add_packet(run, packet), way);
    if (packet.is_reply)
        intake_resume(run, endpoint);
}

static bool has_idle_port(const struct run *run, const struct endpoints *all,
                          const struct packet_source *source)
{
    for (uint32_t i = 0; i < source->outputs; i++) {
        const struct injector *injector = injector_at(run, all, source->first_output + i);
        if (!injector->left && injector->first_waiting == WEFT_NONE)
            return true;
    }
    return false;
}

static void take_messages(struct run *run, struct endpoints *all, uint32_t endpoint,
                          struct packet_source *source)
{
    if (!source->by_port && !source->waiting && source->asks && source->sending < source->outputs)
        take_message(run, all, endpoint, source);
    while (source->by_port && source->asks && source->waiting < QUEUED_PACKETS * source->outputs &&
           !run->out_of_memory && has_idle_port(run, all, source))
        take_message(run, all, endpoint, source);
}

/* The VC that the other source on a link holds, or those that it wants if it is its turn. */
static uint64_t vcs_of_other_kind(const struct run *run, const struct endpoints *all,
                                  uint32_t output)
{
    const struct injector *other = injector_at(run, all->other, output);
    if (other->left)
        return UINT64_C(1) << other->vc;
    bool has_turn = other->first_waiting != WEFT_NONE &&
                    other->busy_until < injector_at(run, all, output)->busy_until;
    return has_turn ? all->other->waiting.items[other->first_waiting].vcs : 0;
}

/* The VCs are taken in turn, passing over those without room. */
static void start_packet(struct run *run, struct endpoints *all, struct packet_source *source,
                         uint32_t output)
{
    struct injector *injector = injector_at(run, all, output);
    uint32_t place = injector->first_waiting;
    if (injector->left || place == WEFT_NONE)
        return;
    struct waiting_packet *first = &all->waiting.items[place];
    const struct packet *packet = &run->packets.items[first->packet];
    uint64_t open =
        run_open_vcs(run, output, first->vcs, MAX(room_needed(run->simulator, packet), 1));
    if (G_UNLIKELY(all->other))
        open &= ~vcs_of_other_kind(run, all, output);
    if (!open)
        return;
    injector->vc = round_robin(open, injector->next_vc);
    injector->next_vc = (injector->vc + 1) % MAX_PHYSICAL_VCS;
    injector->head = first->packet;
    injector->left = packet->message.flits;
    injector->first_waiting = first->next;
    first->next = all->spare_waiting;
    all->spare_waiting = place;
    source->waiting--;
    source->sending++;
}

/* Whether a source that shares its link may send a flit now. Its tail frees a VC for the other. */
static bool claim_shared_link(struct run *run, struct endpoints *all, uint32_t output)
{
    struct injector *own = injector_at(run, all, output);
    const struct injector *other = injector_at(run, all->other, output);
    if (other->busy_until > run->now)
        return false;
    own->busy_until = run->now + 1;
    if (own->left == 1 && other->first_waiting != WEFT_NONE)
        wake(all->other, own->endpoint);
    return true;
}

/* Returns false if the link can do nothing until a credit comes. */
static inline __attribute__((always_inline)) bool
inject(struct run *run, struct endpoints *all, struct packet_source *source, uint32_t output)
{
    struct injector *injector = injector_at(run, all, output);
    if (!injector->left || !run->credits[output << run->simulator->vc_bits | injector->vc])
        return false;
    if (run_link_is_free(run, output) &&
        (G_LIKELY(!all->other) || claim_shared_link(run, all, output))) {
        run_send_flit(run, output, injector->vc, injector->head);
        run->flits_sent++;
        injector->head = WEFT_NONE;
        source->sending -= --injector->left == 0;
    }
    return true;
}

/* Returns whether the source stays awake. */
static __attribute__((noinline)) bool step_source(struct run *run, struct endpoints *all,
                                                  uint32_t endpoint)
{
    struct packet_source *source = &all->sources[endpoint];
    take_messages(run, all, endpoint, source);
    bool busy = false;
    for (uint32_t i = 0; (source->sending || source->waiting) && i < source->outputs; i++) {
        start_packet(run, all, source, source->first_output + i);
        busy |= inject(run, all, source, source->first_output + i);
    }
    return source->awake = busy;
}

static void step_sources(struct run *run, struct endpoints *all, const arrivals *credits)
{
    FOR_EACH_ARRIVAL (credit, credits) {
        uint32_t endpoint = injector_at(run, all, credit->vc >> run->simulator->vc_bits)->endpoint;
        const struct packet_source *source = &all->sources[endpoint];
        if (G_UNLIKELY((source->sending | source->waiting) & ((uint32_t)source->awake - 1)))
            wake(all, endpoint);
    }
    ring_alarms(run, all);
    uint32_t kept = 0;
    for (uint32_t i = 0; i < all->awake_count; i++) {
        uint32_t endpoint = all->awake[i];
        all->awake[kept] = endpoint;
        struct packet_source *source = &all->sources[endpoint];
        /* A source whose only link is in the middle of a packet takes nothing new. */
        if (source->sending && source->outputs == 1)
            kept += source->awake = inject(run, all, source, source->first_output);
        else
            kept += step_source(run, all, endpoint);
    }
    all->awake_count = kept;
}

void endpoints_step(struct run *run, const arrivals *flits, const arrivals *credits)
{
    FOR_EACH_ARRIVAL (credit, credits)
        run->credits[credit->vc]++;
    if (G_UNLIKELY(run->intake)) {
        intake_receive(run, flits);
        step_sources(run, run->endpoints->other, credits);
    } else {
        FOR_EACH_ARRIVAL (flit, flits)
            consume(run, *flit);
    }
    step_sources(run, run->endpoints, credits);
}

uint32_t endpoints_reply_obstacle(const struct run *run, uint32_t endpoint)
{
    const struct endpoints *all = run->endpoints->other;
    const struct packet_source *source = &all->sources[endpoint];
    for (uint32_t i = 0; i < source->outputs; i++) {
        const struct injector *injector = injector_at(run, all, source->first_output + i);
        uint32_t target = run->transmitters[source->first_output + i].target_vc;
        if (injector->left)
            return target | injector->vc;
        if (injector->first_waiting != WEFT_NONE)
            return target | __builtin_ctzll(all->waiting.items[injector->first_waiting].vcs);
    }
    return WEFT_NONE;
}
