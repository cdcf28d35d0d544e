/* Evening out an imperfect fat-tree. The aim is the least sum of a high power of each channel's
 * strain, its load over its bandwidth. Only flows that cross a channel above the floor are moved,
 * so the digit pattern survives wherever the tree is whole. Uniform loads say nothing of which
 * pairs share a channel, so a move also pays for the flows that it adds to any one shift.
 *
 * The endpoints' own addresses are evened out first. Then those of the ports of hosts with
 * several are, under traffic that hosts spread over all their ports. Each stage takes a matrix
 * first, if there is one, and then the pairs that it leaves out. */
#include "base/context.h"
#include "base/error.h"
#include "base/random.h"
#include "routing/dense/forest.h"
#include "routing/engines/demands.h"
#include "routing/engines/fat_tree.h"
#include "routing/engines/shift_counts.h"

#include <math.h>

enum {
    MOST_ROUNDS = 12,
    MOST_ROUNDS_FOR_MATRIX = 1000, /* large flows find their places by long chains of moves */
    MOST_LEVELS = 40,
    POWER = 16, /* of penalty() */
};

/* Entries that the rounds may look at in all, and counts of shifts after which no round starts. */
static const double most_work = 1.5e9, most_shift_work = 4e8;

/* Rounds for a matrix go beyond the usual number only within this many entries. */
static const double most_further_work = 5e7;

/* A matrix is first evened out with each level's strain counting this much of that below it. Flows
 * that share no link of a leaf can often be separated higher up, without disturbing that. */
static const double upper_discount = 0.75;

/* A leaf is starved if its links must carry this many times the mean load of any level. */
static const double starved_load = 2;

/* The second keeps the discounted levels from deciding what are ties lower down. */
static const double tie = 1 + 1e-9, near_tie = 1.2;

struct tree_relief {
    struct tree_routing *tree;
    forest_map map;
    tree_paths paths;
    struct demands demands;
    bool by_matrix;      /* the loads are of the demands; otherwise of uniform traffic */
    bool *listed;        /* by slot: a listed demand passes it */
    shift_counts shifts; /* only for uniform traffic, in the first stage */
    double *loads;       /* by channel */
    double *scales;      /* by channel: strain for each pair, where 1 is the floor */
    double *leaf_means;  /* by vertex: see leaf_mean() */
    struct port_step *steps;
    bool all_ports; /* the second stage */
    double *flows;
    bool *strained; /* by slot: its route crosses a channel that needs relief */
    struct random random;
    double tolerance; /* a move may raise the cost of its flow by this factor */
    size_t moves;
};

/* The mean load for each Gb/s of a leaf's links to other levels; 0 for any other vertex. */
static double leaf_mean(const struct tree_routing *tree, const double *loads, uint32_t vertex)
{
    const weft_network *network = tree->table->network;
    double load = 0, gbps = 0;
    if (tree->levels.of[vertex] != 1)
        return 0;
    FOR_EACH_OUTPUT (c, network, vertex) {
        if (joins_routers(network, c) && tree->levels.of[network->channels[c].to] != 1) {
            load += loads[c];
            gbps += channel_gbps(network, c);
        }
    }
    return gbps > 0 ? load / gbps : 0;
}

/* The highest such mean of the links from one level up, or down. */
static double highest_tier_mean(const struct tree_routing *tree, const double *loads)
{
    const weft_network *network = tree->table->network;
    struct {
        double load, gbps;
    } tiers[MOST_LEVELS][2] = {0};
    for (uint32_t c = 0; c < network->channel_count; c++) {
        uint32_t level = tree->levels.of[network->channels[c].from];
        uint32_t other = tree->levels.of[network->channels[c].to];
        if (joins_routers(network, c) && other != level) {
            tiers[level][other > level].load += loads[c];
            tiers[level][other > level].gbps += channel_gbps(network, c);
        }
    }
    double highest = 0;
    for (uint32_t i = 0; i < 2 * MOST_LEVELS; i++) {
        if (tiers[i / 2][i % 2].gbps > 0)
            highest = MAX(highest, tiers[i / 2][i % 2].load / tiers[i / 2][i % 2].gbps);
    }
    return highest;
}

/* A leaf's traffic must cross its own links, and a level's its links. No choice among shortest ways
 * gets the busiest channel much below the highest of those means. Under uniform traffic a few
 * starved leaves keep floors of their own, or the rest of the tree would be left as uneven. */
static double find_floor(struct tree_relief *r)
{
    const struct tree_routing *tree = r->tree;
    double tiers = highest_tier_mean(tree, r->loads), of_all = tiers, of_most = tiers;
    uint32_t leaves = 0, starved = 0;
    for (uint32_t v = 0; v < tree->table->network->vertex_count; v++) {
        double mean = r->leaf_means[v] = leaf_mean(tree, r->loads, v);
        leaves += mean > 0;
        of_all = MAX(of_all, mean);
        if (mean > starved_load * tiers)
            starved++;
        else
            of_most = MAX(of_most, mean);
    }
    return !r->by_matrix && 10 * starved <= leaves ? of_most : of_all;
}

/* Only the endpoints' own addresses are counted here. In a fabric each is one port of its host, and
 * the routes to the further ports fill the links that they leave free. Evening out the own
 * addresses below the load of all ports together would spoil that. 0 if there are no further ports.
 */
static double find_floor_of_ports(const struct tree_routing *tree)
{
    const weft_network *network = tree->table->network;
    double own = 0, beside_own = 0, further = 0, highest = 0;
    for (uint32_t group = 0; network->fabric_nodes && group < tree->group_count; group++) {
        uint32_t first = tree->first_target[group], owns = 0, ports = 0;
        for (uint32_t t = first; t < tree->first_target[group + 1]; t++) {
            owns += tree->targets[t].address < network->endpoint_limit;
            ports += is_further_port(network, tree->targets[t].address);
        }
        own += owns;
        further += ports;
        if (!owns || tree->targets[first].last_slot == WEFT_NONE)
            continue;
        beside_own += ports;
        uint32_t leaf = tree->table->slots[tree->targets[first].last_slot].vertex;
        double load = 0, gbps = 0;
        for (uint32_t i = network->in_first[leaf]; i < network->in_first[leaf + 1]; i++) {
            uint32_t c = network->in_channels[i];
            load += joins_routers(network, c) ? tree->result->proof.verdict.loads[c] : 0;
            gbps += joins_routers(network, c) ? channel_gbps(network, c) : 0;
        }
        if (tree->levels.of[leaf] == 1 && gbps > 0)
            highest = MAX(highest, load / gbps);
    }
    return further > 0 && own > 0 ? highest * (own + beside_own) / own : 0;
}

static double strain(const struct tree_relief *r, uint32_t channel, double extra)
{
    return (r->loads[channel] + extra) * r->scales[channel];
}

static bool is_strained(const struct tree_relief *r, uint32_t channel)
{
    return strain(r, channel, 0) > 1 + 1e-9;
}

static bool needs_relief(const struct tree_relief *r, uint32_t channel)
{
    return is_strained(r, channel) || (r->shifts.rows && r->shifts.rows[channel].crowded);
}

static double penalty(double x)
{
    x *= x;
    x *= x;
    x *= x;
    return x * x;
}

static bool has_way(const struct tree_relief *r, uint32_t slot)
{
    return r->paths.nodes[slot].way_count;
}

static void add_to_shifts(struct tree_relief *r, uint32_t slot, int change)
{
    for (; r->shifts.rows && has_way(r, slot); slot = r->steps[slot].next)
        shift_counts_add(&r->shifts, r->steps[slot].channel, change);
}

/* Puts what passes a slot on its route, or for a `change` of -1 takes it off. */
static void add_flow(struct tree_relief *r, uint32_t slot, int change)
{
    double flow = change * r->flows[slot];
    add_to_shifts(r, slot, change);
    for (; has_way(r, slot); slot = r->steps[slot].next)
        r->loads[r->steps[slot].channel] += flow;
}

/* The shifts are dearer to look at, so that stops once the cost reaches `enough`. */
static double cost_of_way(struct tree_relief *r, struct port_step first, double flow, double enough)
{
    double cost = 0;
    for (struct port_step step = first;; step = r->steps[step.next]) {
        cost += penalty(strain(r, step.channel, flow)) - penalty(strain(r, step.channel, 0));
        if (!has_way(r, step.next))
            break;
    }
    for (struct port_step step = first; r->shifts.rows && cost < enough;
         step = r->steps[step.next]) {
        cost += POWER * r->scales[step.channel] * shift_counts_price(&r->shifts, step.channel);
        if (!has_way(r, step.next))
            break;
    }
    return cost;
}

/* Of the many flows on a channel, few are in its crowded shifts. */
static bool has_cause_to_move(struct tree_relief *r, uint32_t address, uint32_t slot)
{
    if (!r->shifts.rows)
        return true;
    shift_counts_hold(&r->shifts, slot, address);
    for (; has_way(r, slot); slot = r->steps[slot].next) {
        uint32_t channel = r->steps[slot].channel;
        if (is_strained(r, channel) || shift_counts_are_crowded(&r->shifts, channel))
            return true;
    }
    return false;
}

/* A move that gains nothing is made too, since it can clear the way for one that does. A slot
 * that nothing passes is pointed at its best way for the same reason. */
static void choose_way(struct tree_relief *r, uint32_t address, uint32_t slot)
{
    if (!has_cause_to_move(r, address, slot))
        return;
    const struct tree_node *node = &r->paths.nodes[slot];
    double flow = r->flows[slot] > 0 ? r->flows[slot] : r->by_matrix ? r->demands.heaviest : 1;
    add_flow(r, slot, -1);
    uint32_t present = r->steps[slot].channel, start = random_below(&r->random, node->way_count);
    double least = cost_of_way(r, r->steps[slot], flow, INFINITY) * r->tolerance;
    for (uint32_t i = 0; i < node->way_count; i++) {
        unsigned port = r->paths.ways[node->first_way + (start + i) % node->way_count];
        struct port_step step = forest_step(&r->map, slot, port);
        double cost = step.channel == present ? least : cost_of_way(r, step, flow, least);
        if (cost < least) {
            least = cost;
            r->steps[slot] = step;
            dense_set(r->tree->table, address, slot, port);
            r->moves++;
        }
    }
    add_flow(r, slot, 1);
}

static void spread_from_host(struct tree_relief *r, uint32_t slot)
{
    const struct tree_node *node = &r->paths.nodes[slot];
    for (uint32_t i = 0; i < node->way_count; i++) {
        struct port_step step = forest_step(&r->map, slot, r->paths.ways[node->first_way + i]);
        r->flows[step.next] += r->flows[slot] / node->way_count;
    }
}

enum visit {
    COUNT_LOADS,
    COUNT_SHIFTS,
    MOVE_FLOWS,
};

/* Reads the address's entries, and starts its flows. `own` is the destination's slot. */
static void read_routes(struct tree_relief *r, uint32_t address, uint32_t own)
{
    const tree_paths *paths = &r->paths;
    const dense_table *table = r->tree->table;
    for (uint32_t k = 0; k < paths->order_count; k++) {
        uint32_t slot = paths->order[k];
        r->flows[slot] = r->map.supply[slot] * (r->by_matrix ? r->demands.each_pair : 1);
        r->listed[slot] = false;
        r->strained[slot] = false;
        if (r->shifts.rows)
            shift_counts_restart(&r->shifts, slot);
        if (!has_way(r, slot) || slot == own)
            continue;
        struct port_step step = forest_step(&r->map, slot, dense_entry(table, address, slot));
        r->steps[slot] = step;
        r->strained[slot] = r->strained[step.next] || needs_relief(r, step.channel);
    }
}

/* Starts the listed flows. Returns whether any of them needs relief. */
static bool read_demands(struct tree_relief *r, uint32_t address)
{
    uint32_t vertex = r->tree->table->network->addresses[address].vertex;
    bool strained = false;
    FOR_EACH_ADJACENT (demand, &r->demands.listed, vertex) {
        uint32_t slot = demand->slot;
        if (!has_way(r, slot))
            continue;
        r->flows[slot] += r->by_matrix ? demand->pairs : 0;
        strained |= r->strained[slot];
        for (; has_way(r, slot) && !r->listed[slot]; slot = r->steps[slot].next)
            r->listed[slot] = true;
    }
    return strained;
}

/* Points the slots that carry nothing at their best ways, so that a flow which moves gets the best
 * of whole routes. */
static void prepare_idle_slots(struct tree_relief *r, uint32_t address, uint32_t own)
{
    for (uint32_t k = 0; k < r->paths.order_count; k++) {
        uint32_t slot = r->paths.order[k];
        if (!r->listed[slot] && !r->map.supply[slot] && slot != own &&
            r->paths.nodes[slot].way_count > 1)
            choose_way(r, address, slot);
    }
}

static bool may_move(const struct tree_relief *r, uint32_t slot)
{
    bool is_free = r->by_matrix ? r->flows[slot] > 0 : !r->listed[slot];
    return r->strained[slot] && r->paths.nodes[slot].way_count > 1 && is_free;
}

static void visit_address(struct tree_relief *r, uint32_t address, enum visit visit)
{
    const tree_paths *paths = &r->paths;
    const dense_table *table = r->tree->table;
    uint32_t own = table->slot_of[table->network->addresses[address].vertex];
    read_routes(r, address, own);
    bool listed_is_strained = read_demands(r, address);
    if (visit == MOVE_FLOWS && r->by_matrix && demands_leave_pairs_out(&r->demands)) {
        if (!listed_is_strained)
            return;
        prepare_idle_slots(r, address, own);
    }
    for (uint32_t k = paths->order_count; k-- > 0 && has_way(r, paths->order[k]);) {
        uint32_t slot = paths->order[k];
        if (slot == own)
            continue;
        if (r->all_ports && !is_router(table->network, table->slots[slot].vertex)) {
            spread_from_host(r, slot);
            continue;
        }
        if (visit == COUNT_LOADS) {
            r->loads[r->steps[slot].channel] += r->flows[slot];
        } else if (visit == COUNT_SHIFTS) {
            shift_counts_hold(&r->shifts, slot, address);
            shift_counts_add(&r->shifts, r->steps[slot].channel, 1);
        } else if (may_move(r, slot)) {
            choose_way(r, address, slot);
        }
        r->flows[r->steps[slot].next] += r->flows[slot];
        if (r->shifts.rows)
            shift_counts_pass_on(&r->shifts, slot, r->steps[slot].next);
    }
}

/* In the second stage, the own address of a host with several ports takes part only if it is one
 * of them. That of any other host carries its traffic, and stays where it is. */
static bool is_visited(const struct tree_relief *r, uint32_t address, enum visit visit)
{
    const weft_network *network = r->tree->table->network;
    const struct address *to = &network->addresses[address];
    if (address >= network->endpoint_limit)
        return r->all_ports && is_further_port(network, address);
    if (!r->all_ports)
        return true;
    return has_several_ports(network, to->vertex) ? to->port != 0 : visit == COUNT_LOADS;
}

static void visit_group(struct tree_relief *r, uint32_t group, enum visit visit)
{
    const struct tree_routing *tree = r->tree;
    const weft_network *network = tree->table->network;
    bool found = false;
    for (uint32_t t = tree->first_target[group]; t < tree->first_target[group + 1]; t++) {
        uint32_t address = tree->targets[t].address;
        if (!is_visited(r, address, visit))
            continue;
        if (!found)
            tree_paths_find(&r->paths, &tree->graph, &network->addresses[address], MAX_PORT);
        found = true;
        visit_address(r, address, visit);
    }
}

static bool has_strain(const struct tree_relief *r)
{
    for (uint32_t c = 0; c < r->tree->table->network->channel_count; c++) {
        if (needs_relief(r, c))
            return true;
    }
    return false;
}

static void set_floor(struct tree_relief *r, double lowest)
{
    const dense_table *table = r->tree->table;
    const weft_network *network = table->network;
    for (uint32_t c = 0; c < network->channel_count; c++) {
        const struct channel *channel = &network->channels[c];
        bool chosen = table->slot_of[channel->from] != WEFT_NONE && is_router(network, channel->to);
        double own = MAX(lowest, MAX(r->leaf_means[channel->from], r->leaf_means[channel->to]));
        r->scales[c] = chosen && lowest > 0 ? 1 / (own * channel_gbps(network, c)) : 0;
    }
}

static weft_status visit_all(struct tree_relief *r, enum visit visit, unsigned round,
                             unsigned rounds, weft_error *error)
{
    const struct tree_routing *tree = r->tree;
    for (uint32_t group = 0; group < tree->group_count; group++) {
        if (!context_progress(tree->context, "evening loads",
                              (round + (double)group / tree->group_count) / rounds))
            return weft_interrupted(error);
        visit_group(r, group, visit);
    }
    return WEFT_OK;
}

static weft_status run_rounds(struct tree_relief *r, uint32_t addresses, weft_error *error)
{
    double work = (double)addresses * r->tree->table->slot_count;
    unsigned rounds = (unsigned)CLAMP(most_work / work, 1, MOST_ROUNDS);
    if (r->by_matrix)
        rounds = (unsigned)CLAMP(most_further_work / work, rounds, MOST_ROUNDS_FOR_MATRIX);
    r->moves = 1;
    for (unsigned round = 0; round < rounds && r->moves && has_strain(r); round++) {
        r->moves = 0;
        TRY(visit_all(r, MOVE_FLOWS, round, rounds, error));
        if (r->shifts.work > most_shift_work)
            break;
    }
    return WEFT_OK;
}

static weft_status count_loads(struct tree_relief *r, weft_error *error)
{
    memset(r->loads, 0, r->tree->table->network->channel_count * sizeof *r->loads);
    TRY(visit_all(r, COUNT_LOADS, 0, 1, error));
    set_floor(r, find_floor(r));
    return WEFT_OK;
}

static void scale_by_level(struct tree_relief *r, double factor)
{
    const weft_network *network = r->tree->table->network;
    const uint32_t *levels = r->tree->levels.of;
    for (uint32_t c = 0; c < network->channel_count; c++) {
        uint32_t level = MIN(levels[network->channels[c].from], levels[network->channels[c].to]);
        r->scales[c] *= pow(factor, MAX(level, 1) - 1);
    }
}

/* Afterwards, `*is_done` says that the matrix leaves no pairs out. */
static weft_status relieve_matrix(struct tree_relief *r, uint32_t addresses, bool *is_done,
                                  weft_error *error)
{
    *is_done = r->tree->traffic && !demands_leave_pairs_out(&r->demands);
    if (!r->tree->traffic)
        return WEFT_OK;
    r->by_matrix = true;
    TRY(count_loads(r, error));
    scale_by_level(r, upper_discount);
    r->tolerance = near_tie;
    TRY(run_rounds(r, addresses, error));
    scale_by_level(r, 1 / upper_discount);
    r->tolerance = tie;
    TRY(run_rounds(r, addresses, error));
    r->by_matrix = false;
    return WEFT_OK;
}

static weft_status relieve_own_addresses(struct tree_relief *r, double lowest, weft_error *error)
{
    uint32_t addresses = r->tree->table->network->endpoint_limit;
    bool is_done;
    TRY(relieve_matrix(r, addresses, &is_done, error));
    if (is_done)
        return WEFT_OK;
    if (r->tree->traffic)
        TRY(count_loads(r, error));
    set_floor(r, lowest);
    g_auto(pool) scratch = {0};
    if (has_strain(r))
        TRY(shift_counts_create(&r->map, r->scales, &scratch, &r->shifts, error));
    if (r->shifts.rows)
        TRY(visit_all(r, COUNT_SHIFTS, 0, 1, error));
    TRY(run_rounds(r, addresses, error));
    r->shifts = (shift_counts){0};
    return WEFT_OK;
}

static weft_status relieve_ports(struct tree_relief *r, uint32_t ports, bool *changes,
                                 weft_error *error)
{
    bool is_done;
    r->all_ports = true;
    TRY(relieve_matrix(r, ports, &is_done, error));
    if (is_done)
        return WEFT_OK;
    TRY(count_loads(r, error));
    *changes |= has_strain(r);
    return run_rounds(r, ports, error);
}

static weft_status run_stages(struct tree_relief *r, double lowest, pool *scratch,
                              weft_error *error)
{
    const struct tree_routing *tree = r->tree;
    const weft_network *network = tree->table->network;
    uint32_t ports = 0;
    for (uint32_t a = network->endpoint_limit; a < network->address_count; a++)
        ports += is_further_port(network, a);
    set_floor(r, lowest);
    bool changes = tree->traffic || has_strain(r);
    if (!changes && !ports)
        return WEFT_OK;
    TRY(forest_map_create(&tree->table->function, &tree->table->function.sources, &r->map, scratch,
                          error));
    TRY(tree_paths_prepare(&r->paths, &tree->graph, error));
    TRY(demands_find(tree->table, tree->traffic, scratch, &r->demands, error));
    TRY(relieve_own_addresses(r, lowest, error));
    if (ports)
        TRY(relieve_ports(r, ports, &changes, error));
    return changes ? table_check(tree->result, tree->context, error) : WEFT_OK;
}

weft_status relieve_tree(struct tree_routing *tree, weft_error *error)
{
    const weft_network *network = tree->table->network;
    g_auto(pool) scratch = {0};
    struct tree_relief r = {
        .tree = tree,
        .tolerance = tie,
        .random = {context_seed(tree->context)},
        .loads = pool_copy(&scratch, tree->result->proof.verdict.loads, network->channel_count,
                           sizeof(double)),
        .scales = pool_new(&scratch, double, network->channel_count),
        .leaf_means = pool_new(&scratch, double, network->vertex_count),
        .steps = pool_new(&scratch, struct port_step, tree->table->slot_count),
        .flows = pool_new(&scratch, double, tree->table->slot_count),
        .listed = pool_new(&scratch, bool, tree->table->slot_count),
        .strained = pool_new(&scratch, bool, tree->table->slot_count),
    };
    if (scratch.failed)
        return weft_out_of_memory(error);
    double lowest = fmax(find_floor(&r), find_floor_of_ports(tree));
    if (lowest == 0)
        return WEFT_OK;
    weft_status status = run_stages(&r, lowest, &scratch, error);
    pool_clear(&r.paths.memory);
    return status;
}
