#include "simulator/engine/regions.h"

#include "simulator/engine/crew.h"
#include "simulator/engine/endpoints.h"
#include "simulator/routers/router.h"

enum {
    /* The least in a region. Its window then takes tens of microseconds at an ordinary load. */
    REGION_LINKS = 1024,
    MOST_REGIONS = 64,
    MOST_WHEEL_CYCLES = 1 << 19, /* of all the regions together */
    LONGEST_WINDOW = 32,
    /* With fewer flits and credits in flight, a window is over before a helper could join in. */
    WORTH_SHARING = 2048,
};

/** The part of a flit's or a credit's flight that lies beyond a border. */
struct crossing {
    uint32_t list; /* a wheel_list() */
    uint32_t region;
};

/** The packet that is leaving its region for an input VC. */
struct leaving_packet {
    uint32_t packet, left;
};

struct crossing_arrival {
    uint32_t vc;
    /* Twice its wheel_list() from the start of the window in which it was sent; plus 1 for a head.
     */
    uint32_t when;
};

/** What one region sent to another in one window. There is a packet for each head. */
struct border_traffic {
    VECTOR(struct crossing_arrival) arrivals;
    VECTOR(struct packet) packets;
};

struct region {
    struct run run;
    uint32_t number;
    uint64_t quiet_from; /* the cycle after the last that it simulated */
    uint64_t exported;   /* arrivals, in the last window */
    /* By the parity of the window: the regions that it sent something to, and what, by region. */
    uint64_t targets[2];
    struct border_traffic *sent[2];
    uint64_t senders; /* the regions whose traffic it has yet to collect */
    struct sink_log log;
    size_t reported; /* of the log's packets */
};

struct division {
    uint32_t count, window;
    uint8_t *of_vertex;
    struct region *items[MOST_REGIONS];
    struct crossing *flit_crossings, *credit_crossings; /* by input, and by output */
    struct leaving_packet *leaving;                     /* by input VC */
    /* The present window, and the start of the one before. */
    uint64_t start, end, last_start;
    unsigned parity;
};

/* Dividing */

uint32_t regions_wanted(const weft_simulator *simulator)
{
    if (!simulator->model->divide || simulator->worms || !simulator->router_outputs)
        return 1;
    uint32_t affordable = MOST_WHEEL_CYCLES >> g_bit_storage(simulator->longest_flight);
    return CLAMP(MIN(simulator->link_count / REGION_LINKS, affordable), 1, MOST_REGIONS);
}

/* The routers are cut into runs of consecutive vertices, with about as many outputs in each. A host
 * goes with the first vertex that it sends to. */
static void assign_vertices(const weft_simulator *simulator, struct division *all)
{
    const weft_network *network = simulator->network;
    for (uint32_t v = 0; v < network->vertex_count; v++) {
        if (!is_router(network, v))
            continue;
        const struct port_range *ports = &simulator->routers[v];
        uint64_t share = (uint64_t)ports->first_output * all->count / simulator->router_outputs;
        all->of_vertex[v] = MIN(share, all->count - 1);
        struct port_range *own = &all->items[all->of_vertex[v]]->run.ports;
        if (!own->inputs && !own->outputs)
            *own = (struct port_range){ports->first_input, 0, ports->first_output, 0};
        own->inputs += ports->inputs;
        own->outputs += ports->outputs;
    }
    for (uint32_t v = 0; v < network->vertex_count; v++) {
        if (!is_router(network, v) && out_degree(network, v))
            all->of_vertex[v] = all->of_vertex[network->channels[network->out_first[v]].to];
    }
}

/* Has what is posted at `list` come up for export at once, and returns the rest of its way. */
static struct crossing divert(struct division *all, uint32_t *list, enum arrival_kind border,
                              uint32_t vertex)
{
    struct crossing rest = {*list, all->of_vertex[vertex]};
    *list = wheel_list(0, border);
    all->window = MIN(all->window, rest.list / WHEEL_STRIDE);
    return rest;
}

static void mark_borders(struct run *run, struct division *all)
{
    for (uint32_t output = 0; output < run->simulator->link_count; output++) {
        uint32_t input = run->simulator->outputs[output].target;
        uint32_t from = run->simulator->outputs[output].vertex;
        uint32_t to = run->simulator->inputs[input].vertex;
        if (all->of_vertex[from] == all->of_vertex[to])
            continue;
        all->flit_crossings[input] = divert(all, &run->transmitters[output].list, BORDER_FLITS, to);
        all->credit_crossings[output] =
            divert(all, &run->receivers[input].list, BORDER_CREDITS, from);
    }
}

static struct region *make_region(struct run *run, uint32_t number)
{
    struct region *region = g_new0(struct region, 1);
    region->number = number;
    region->run = (struct run){.simulator = run->simulator,
                               .workload = run->workload,
                               .transmitters = run->transmitters,
                               .receivers = run->receivers,
                               .idle_at = run->idle_at,
                               .promised = run->promised,
                               .credits = run->credits,
                               .delivered_to = run->delivered_to,
                               .whole = run,
                               .log = &region->log};
    return region;
}

bool division_create(struct run *run, uint64_t seed)
{
    const weft_simulator *simulator = run->simulator;
    pool *memory = &run->memory;
    struct division *all = run->division = pool_new(memory, struct division, 1);
    if (!all)
        return false;
    all->window = LONGEST_WINDOW;
    all->of_vertex = pool_new(memory, uint8_t, simulator->network->vertex_count);
    all->flit_crossings = pool_new(memory, struct crossing, simulator->link_count);
    all->credit_crossings = pool_new(memory, struct crossing, simulator->link_count);
    all->leaving =
        pool_new(memory, struct leaving_packet, simulator->link_count << simulator->vc_bits);
    if (memory->failed)
        return false;
    all->count = regions_wanted(simulator);
    for (uint32_t r = 0; r < all->count; r++)
        all->items[r] = make_region(run, r);
    assign_vertices(simulator, all);
    mark_borders(run, all);
    for (uint32_t r = 0; r < all->count; r++) {
        struct region *region = all->items[r];
        for (unsigned parity = 0; parity < 2; parity++)
            region->sent[parity] = pool_new(memory, struct border_traffic, all->count);
        if (memory->failed || !run_prepare(&region->run, seed, r) ||
            !endpoints_divide(&region->run) || !simulator->model->divide(&region->run))
            return false;
    }
    return true;
}

void division_destroy(struct run *run)
{
    const struct division *all = run->division;
    for (uint32_t r = 0; all && r < all->count; r++) {
        struct region *region = all->items[r];
        for (unsigned parity = 0; parity < 2; parity++) {
            for (uint32_t to = 0; region->sent[parity] && to < all->count; to++) {
                vector_clear(&region->sent[parity][to].arrivals);
                vector_clear(&region->sent[parity][to].packets);
            }
        }
        vector_clear(&region->log.sources);
        vector_clear(&region->log.deliveries);
        run_destroy(&region->run);
    }
}

const struct run *run_region(const struct run *run, uint32_t index)
{
    if (!run->division)
        return index ? NULL : run;
    return index < run->division->count ? &run->division->items[index]->run : NULL;
}

struct run *run_region_of(const struct run *run, uint32_t vertex)
{
    const struct division *all = run->whole ? run->whole->division : run->division;
    return all ? &all->items[all->of_vertex[vertex]]->run : (struct run *)run;
}

/* Crossing a border */

/* Returns the set of the one region that it goes to. `since` is the cycles since the window began.
 */
static inline uint64_t send_over(struct run *run, struct border_traffic *sent, uint32_t since,
                                 struct crossing crossing, uint32_t vc, bool is_head)
{
    struct crossing_arrival arrival = {vc, (crossing.list + since * WHEEL_STRIDE) << 1 | is_head};
    if (!vector_push(&sent[crossing.region].arrivals, arrival))
        run->out_of_memory = true;
    return UINT64_C(1) << crossing.region;
}

/* A packet's record is copied with its head, and the original is freed with its tail. */
void region_export(struct run *run, const arrivals *flits, const arrivals *credits)
{
    struct region *region = (struct region *)run;
    const struct division *all = run->whole->division;
    struct border_traffic *sent = region->sent[all->parity];
    uint32_t bits = run->simulator->vc_bits, since = run->now - all->start;
    uint64_t targets = 0;
    FOR_EACH_ARRIVAL (flit, flits) {
        struct crossing crossing = all->flit_crossings[flit->vc >> bits];
        struct leaving_packet *leaving = &all->leaving[flit->vc];
        targets |= send_over(run, sent, since, crossing, flit->vc, flit->packet != WEFT_NONE);
        if (flit->packet != WEFT_NONE) {
            const struct packet *packet = &run->packets.items[flit->packet];
            *leaving = (struct leaving_packet){flit->packet, packet->message.flits};
            if (!vector_push(&sent[crossing.region].packets, *packet))
                run->out_of_memory = true;
        }
        if (!--leaving->left)
            run_free_packet(run, leaving->packet);
    }
    FOR_EACH_ARRIVAL (credit, credits)
        targets |= send_over(run, sent, since, all->credit_crossings[credit->vc >> bits],
                             credit->vc, false);
    region->targets[all->parity] |= targets;
    region->exported += flits->count + credits->count;
}

/* Its sender empties the traffic before it uses it again. */
static void collect(struct region *region, const struct division *all)
{
    struct run *run = &region->run;
    uint32_t past = (run->now - all->last_start) * WHEEL_STRIDE;
    run_face_wheel(run);
    FOR_EACH_VC (from, region->senders) {
        const struct border_traffic *traffic =
            &all->items[from]->sent[!all->parity][region->number];
        const struct packet *packet = traffic->packets.items;
        const struct crossing_arrival *sent = traffic->arrivals.items;
        for (size_t left = traffic->arrivals.count; left; left--, sent++) {
            uint32_t head = sent->when & 1 ? run_add_packet(run, *packet++) : WEFT_NONE;
            run_post(run, (sent->when >> 1) - past, (struct arrival){sent->vc, head});
        }
    }
    region->senders = 0;
}

void division_settle(const struct run *run)
{
    for (uint32_t r = 0; run->division && r < run->division->count; r++)
        collect(run->division->items[r], run->division);
}

/* A window */

static void simulate_window(void *data, uint32_t number)
{
    const struct division *all = data;
    struct region *region = all->items[number];
    struct run *run = &region->run;
    FOR_EACH_VC (to, region->targets[all->parity]) {
        struct border_traffic *stale = &region->sent[all->parity][to];
        stale->arrivals.count = stale->packets.count = 0;
    }
    region->targets[all->parity] = region->exported = 0;
    collect(region, all);
    run->now = all->start;
    while (run->now < all->end && !run->out_of_memory) {
        if (!run->in_flight && !run->routers_busy)
            run->now = MAX(run->now, MIN(endpoints_next_cycle(run), all->end));
        if (run->now == all->end)
            break;
        run_cycle(run);
        region->quiet_from = run->now;
    }
}

/* Tells the workload of the window's packets, in order of arrival. */
static void report_deliveries(struct run *run, const struct division *all)
{
    for (uint64_t cycle = all->start, next; cycle != NEVER; cycle = next) {
        next = NEVER;
        for (uint32_t r = 0; r < all->count; r++) {
            struct region *region = all->items[r];
            for (; region->reported < region->log.deliveries.count; region->reported++) {
                const struct delivery *delivery = &region->log.deliveries.items[region->reported];
                if (delivery->cycle > cycle) {
                    next = MIN(next, delivery->cycle);
                    break;
                }
                run->workload->deliver(run->workload, &delivery->packet, cycle);
            }
        }
    }
}

/* Brings the whole run's counts up to date, and tells each region whose traffic to collect. */
static void close_window(struct run *run, struct division *all)
{
    if (run->workload->deliver)
        report_deliveries(run, all);
    run->in_flight = run->packets_taken = run->flits_sent = run->flits_delivered = 0;
    run->routers_busy = false;
    for (uint32_t r = 0; r < all->count; r++) {
        struct region *region = all->items[r];
        for (size_t i = 0; i < region->log.sources.count; i++)
            run->delivered_from[region->log.sources.items[i]]++;
        region->log.sources.count = region->log.deliveries.count = region->reported = 0;
        FOR_EACH_VC (to, region->targets[all->parity])
            all->items[to]->senders |= UINT64_C(1) << r;
        run->in_flight += region->run.in_flight + region->exported;
        run->packets_taken += region->run.packets_taken;
        run->flits_sent += region->run.flits_sent;
        run->flits_delivered += region->run.flits_delivered;
        run->routers_busy |= region->run.routers_busy;
        run->out_of_memory |= region->run.out_of_memory;
    }
    all->last_start = all->start;
    all->parity = !all->parity;
}

enum run_end division_advance(struct run *run, uint64_t until)
{
    struct division *all = run->division;
    while (!run->out_of_memory) {
        if (!run->in_flight && !run->routers_busy) {
            uint64_t next = NEVER, quiet_from = 0;
            for (uint32_t r = 0; r < all->count; r++) {
                next = MIN(next, endpoints_next_cycle(&all->items[r]->run));
                quiet_from = MAX(quiet_from, all->items[r]->quiet_from);
            }
            bool locked = next > run->now && run->flits_sent != run->flits_delivered;
            if (locked || next == NEVER) {
                run->now = quiet_from;
                return locked ? RUN_DEADLOCK : RUN_FINISHED;
            }
            run->now = MAX(run->now, MIN(next, until));
        }
        if (run->now >= until)
            return RUN_PAUSED;
        all->start = run->now;
        run->now = all->end = all->start + MIN(all->window, until - all->start);
        crew_share(run->in_flight >= WORTH_SHARING ? run->crew : NULL, simulate_window, all,
                   all->count);
        close_window(run, all);
    }
    return RUN_OUT_OF_MEMORY;
}
