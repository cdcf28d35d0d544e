/* Evening out an imperfect fat-tree. The aim is the least sum of a high power of each channel's
 * strain, its load over its bandwidth. Only flows that cross a channel above the floor are moved,
 * so the digit pattern survives wherever the tree is whole.
 *
 * The endpoints' own addresses are evened out first. Then those of the ports of hosts with
 * several are, under traffic that hosts spread over all their ports. */
#include "base/context.h"
#include "base/error.h"
#include "base/random.h"
#include "routing/dense/forest.h"
#include "routing/engines/fat_tree.h"

#include <math.h>

enum {
    MOST_ROUNDS = 12,
    MOST_LEVELS = 40,
};

/* Entries that the rounds may look at in all. */
static const double most_work = 1.5e9;

struct tree_relief {
    struct tree_routing *tree;
    forest_map map;
    tree_paths paths;
    double *loads;  /* by channel */
    double *scales; /* by channel: strain for each pair, where 1 is the floor */
    struct port_step *steps;
    bool all_ports; /* the second stage */
    double *flows;
    bool *strained; /* by slot: its route crosses a channel above the floor */
    struct random random;
    size_t moves;
};

/* A leaf's traffic must cross its own links, and a level's its links. No choice among shortest ways
 * gets the busiest channel much below the highest of those means. */
static double find_floor(const struct tree_routing *tree, const double *loads)
{
    const weft_network *network = tree->table->network;
    struct {
        double load, gbps;
    } tiers[MOST_LEVELS][2] = {0};
    double highest = 0;
    for (uint32_t v = 0; v < network->vertex_count; v++) {
        double load = 0, gbps = 0;
        uint32_t level = tree->levels.of[v];
        FOR_EACH_OUTPUT (c, network, v) {
            uint32_t other = tree->levels.of[network->channels[c].to];
            if (!joins_routers(network, c) || other == level)
                continue;
            tiers[level][other > level].load += loads[c];
            tiers[level][other > level].gbps += channel_gbps(network, c);
            load += loads[c];
            gbps += channel_gbps(network, c);
        }
        if (level == 1 && gbps > 0)
            highest = MAX(highest, load / gbps);
    }
    for (uint32_t i = 0; i < 2 * MOST_LEVELS; i++) {
        if (tiers[i / 2][i % 2].gbps > 0)
            highest = MAX(highest, tiers[i / 2][i % 2].load / tiers[i / 2][i % 2].gbps);
    }
    return highest;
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

static void add_flow(struct tree_relief *r, uint32_t slot, double flow)
{
    for (; has_way(r, slot); slot = r->steps[slot].next)
        r->loads[r->steps[slot].channel] += flow;
}

static double cost_of_way(const struct tree_relief *r, struct port_step step, double flow)
{
    for (double cost = 0;; step = r->steps[step.next]) {
        cost += penalty(strain(r, step.channel, flow)) - penalty(strain(r, step.channel, 0));
        if (!has_way(r, step.next))
            return cost;
    }
}

/* A move that gains nothing is made too, since it can clear the way for one that does. A slot
 * that nothing passes is pointed at its best way for the same reason. */
static void choose_way(struct tree_relief *r, uint32_t address, uint32_t slot)
{
    const struct tree_node *node = &r->paths.nodes[slot];
    double flow = MAX(r->flows[slot], 1);
    add_flow(r, slot, -r->flows[slot]);
    uint32_t present = r->steps[slot].channel, start = random_below(&r->random, node->way_count);
    double least = cost_of_way(r, r->steps[slot], flow) * (1 + 1e-9);
    for (uint32_t i = 0; i < node->way_count; i++) {
        unsigned port = r->paths.ways[node->first_way + (start + i) % node->way_count];
        struct port_step step = forest_step(&r->map, slot, port);
        double cost = step.channel == present ? least : cost_of_way(r, step, flow);
        if (cost < least) {
            least = cost;
            r->steps[slot] = step;
            dense_set(r->tree->table, address, slot, port);
            r->moves++;
        }
    }
    add_flow(r, slot, r->flows[slot]);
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
    MOVE_FLOWS,
};

static void visit_address(struct tree_relief *r, uint32_t address, enum visit visit)
{
    const tree_paths *paths = &r->paths;
    const dense_table *table = r->tree->table;
    uint32_t own = table->slot_of[table->network->addresses[address].vertex];
    for (uint32_t k = 0; k < paths->order_count; k++) {
        uint32_t slot = paths->order[k];
        r->flows[slot] = r->map.supply[slot];
        r->strained[slot] = false;
        if (!has_way(r, slot) || slot == own)
            continue;
        struct port_step step = forest_step(&r->map, slot, dense_entry(table, address, slot));
        r->steps[slot] = step;
        r->strained[slot] = is_strained(r, step.channel) || r->strained[step.next];
    }
    for (uint32_t k = paths->order_count; k-- > 0 && has_way(r, paths->order[k]);) {
        uint32_t slot = paths->order[k];
        if (slot == own)
            continue;
        if (r->all_ports && !is_router(table->network, table->slots[slot].vertex)) {
            spread_from_host(r, slot);
            continue;
        }
        if (visit == COUNT_LOADS)
            r->loads[r->steps[slot].channel] += r->flows[slot];
        else if (r->strained[slot] && paths->nodes[slot].way_count > 1)
            choose_way(r, address, slot);
        r->flows[r->steps[slot].next] += r->flows[slot];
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
        if (is_strained(r, c))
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
        r->scales[c] = chosen && lowest > 0 ? 1 / (lowest * channel_gbps(network, c)) : 0;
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
    r->moves = 1;
    for (unsigned round = 0; round < rounds && r->moves && has_strain(r); round++) {
        r->moves = 0;
        TRY(visit_all(r, MOVE_FLOWS, round, rounds, error));
    }
    return WEFT_OK;
}

static weft_status run_stages(struct tree_relief *r, pool *scratch, weft_error *error)
{
    const struct tree_routing *tree = r->tree;
    const weft_network *network = tree->table->network;
    uint32_t ports = 0;
    for (uint32_t a = network->endpoint_limit; a < network->address_count; a++)
        ports += is_further_port(network, a);
    bool changes = has_strain(r);
    if (!changes && !ports)
        return WEFT_OK;
    TRY(forest_map_create(&tree->table->function, &tree->table->function.sources, &r->map, scratch,
                          error));
    TRY(tree_paths_prepare(&r->paths, &tree->graph, error));
    TRY(run_rounds(r, network->endpoint_limit, error));
    if (ports) {
        r->all_ports = true;
        memset(r->loads, 0, network->channel_count * sizeof *r->loads);
        TRY(visit_all(r, COUNT_LOADS, 0, 1, error));
        set_floor(r, find_floor(tree, r->loads));
        changes |= has_strain(r);
        TRY(run_rounds(r, ports, error));
    }
    return changes ? table_check(tree->result, tree->context, error) : WEFT_OK;
}

weft_status relieve_tree(struct tree_routing *tree, weft_error *error)
{
    const weft_network *network = tree->table->network;
    double lowest =
        fmax(find_floor(tree, tree->result->proof.verdict.loads), find_floor_of_ports(tree));
    if (lowest == 0)
        return WEFT_OK;
    g_auto(pool) scratch = {0};
    struct tree_relief r = {
        .tree = tree,
        .random = {context_seed(tree->context)},
        .loads = pool_copy(&scratch, tree->result->proof.verdict.loads, network->channel_count,
                           sizeof(double)),
        .scales = pool_new(&scratch, double, network->channel_count),
        .steps = pool_new(&scratch, struct port_step, tree->table->slot_count),
        .flows = pool_new(&scratch, double, tree->table->slot_count),
        .strained = pool_new(&scratch, bool, tree->table->slot_count),
    };
    if (scratch.failed)
        return weft_out_of_memory(error);
    set_floor(&r, lowest);
    weft_status status = run_stages(&r, &scratch, error);
    pool_clear(&r.paths.memory);
    return status;
}
