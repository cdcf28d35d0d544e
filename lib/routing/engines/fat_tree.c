/* The fat-tree engine. Destinations are lined up as the tree groups them, and take turns on each
 * router's ways by the digits of their place in that line. On a perfect tree every channel of a
 * level then carries the same load. Where the tree is not perfect, relief.c evens out what is left.
 */
#include "routing/engines/fat_tree.h"

#include "base/error.h"
#include "base/parallel.h"
#include "base/search.h"
#include "routing/engines/engine.h"

/* An island is local if it has fewer than half as many links to hosts as the largest. */
static weft_status find_local_routers(struct tree_routing *tree, pool *memory, weft_error *error)
{
    const weft_network *network = tree->table->network;
    uint32_t *islands = pool_new(memory, uint32_t, network->vertex_count);
    uint32_t *links = pool_new(memory, uint32_t, network->vertex_count), most = 0;
    tree->is_local = pool_new(memory, bool, network->vertex_count);
    if (memory->failed)
        return weft_out_of_memory(error);
    tree_levels_pods(network, &tree->levels, tree->levels.height, islands);
    for (uint32_t c = 0; c < network->channel_count; c++) {
        const struct channel *channel = &network->channels[c];
        if (!tree->levels.of[channel->from] || tree->levels.of[channel->to])
            continue;
        links[islands[channel->from]]++;
        most = MAX(most, links[islands[channel->from]]);
    }
    for (uint32_t v = 0; v < network->vertex_count; v++)
        tree->is_local[v] = tree->levels.of[v] && links[islands[v]] < most - most / 2;
    return WEFT_OK;
}

/* Each of a slot's parents sees one in so many of its destinations. A host sends few to a local
 * router, so that takes no digit from the others. */
static void find_divisors(const struct tree_routing *tree, uint32_t lowest_level,
                          uint32_t *divisors, uint32_t *seen_from)
{
    const dense_table *table = tree->table;
    const struct tree_graph *graph = &tree->graph;
    for (uint32_t slot = 0; slot < table->slot_count; slot++) {
        divisors[slot] = 1;
        seen_from[slot] = 0;
    }
    for (uint32_t level = lowest_level; level < tree->levels.height; level++) {
        for (uint32_t slot = 0; slot < table->slot_count; slot++) {
            if (tree->levels.of[table->slots[slot].vertex] != level)
                continue;
            uint64_t parents = 0;
            for (uint32_t i = graph->first_link[slot]; i < graph->first_link[slot + 1]; i++) {
                uint32_t to = graph->links[i].to;
                if (tree->levels.of[table->slots[to].vertex] > level && seen_from[to] != slot + 1) {
                    seen_from[to] = slot + 1;
                    parents += level || !tree->is_local[table->slots[to].vertex];
                }
            }
            uint32_t above = MIN(divisors[slot] * MAX(parents, 1), table->network->address_count);
            for (uint32_t i = graph->first_link[slot]; i < graph->first_link[slot + 1]; i++) {
                uint32_t to = graph->links[i].to;
                if (seen_from[to] == slot + 1)
                    divisors[to] = MAX(divisors[to], above);
            }
        }
    }
}

/* The first channel on which the address can arrive, if possible not from a local router; and
 * whether any other comes from elsewhere. */
static uint32_t last_channel(const struct tree_routing *tree, const struct address *to,
                             bool *elsewhere)
{
    const weft_network *network = tree->table->network;
    uint32_t first = WEFT_NONE;
    *elsewhere = false;
    for (uint32_t i = network->in_first[to->vertex]; i < network->in_first[to->vertex + 1]; i++) {
        uint32_t c = network->in_channels[i];
        if (!delivers(&network->channels[c], to))
            continue;
        first = first == WEFT_NONE ? c : first;
        uint32_t from = network->channels[c].from, first_from = network->channels[first].from;
        *elsewhere |= from != first_from;
        if (tree->is_local[first_from] && !tree->is_local[from] && is_router(network, from))
            first = c;
    }
    return first;
}

static gint compare_pods(gconstpointer left, gconstpointer right, gpointer data)
{
    const struct tree_target *a = left, *b = right;
    const uint32_t *pods = data;
    return THREE_WAY(pods[a->anchor], pods[b->anchor]);
}

static uint32_t list_targets(struct tree_routing *tree)
{
    const weft_network *network = tree->table->network;
    uint32_t count = 0;
    for (uint32_t a = 0; a < network->address_count; a++) {
        const struct address *to = &network->addresses[a];
        bool elsewhere = false;
        uint32_t c =
            is_router(network, to->vertex) ? WEFT_NONE : last_channel(tree, to, &elsewhere);
        uint32_t anchor = c == WEFT_NONE ? to->vertex : network->channels[c].from;
        bool shares = !elsewhere && is_router(network, anchor);
        if (!to->failed)
            tree->targets[count++] = (struct tree_target){
                a, 0, shares ? tree->table->slot_of[anchor] : WEFT_NONE, anchor};
    }
    return count;
}

/* Endpoints' own addresses take turns among themselves, so that the others cannot unbalance them.
 * So do hosts' further ports, except that they carry on from any own addresses that are ports on
 * the same leaf. Each further LID of a port starts one turn later, and so takes another way. */
static void deal_turns(struct tree_routing *tree, uint32_t count)
{
    const weft_network *network = tree->table->network;
    uint32_t endpoints = 0, ports = 0, others[UINT8_MAX + 1] = {0}, after_own = 0;
    for (uint32_t i = 0; i < count; i++) {
        struct tree_target *target = &tree->targets[i];
        const struct address *to = &network->addresses[target->address];
        if (!i || target->last_slot == WEFT_NONE || target->last_slot != target[-1].last_slot) {
            tree->first_target[tree->group_count++] = i;
            after_own = 0;
        }
        if (target->address < network->endpoint_limit) {
            target->turn = endpoints++;
            after_own = to->port ? endpoints : 0;
        } else if (is_further_port(network, target->address)) {
            target->turn = after_own ? after_own++ : ports++;
        } else {
            target->turn = others[to->offset]++ + to->offset;
        }
    }
    tree->first_target[tree->group_count] = count;
}

/* Stable sorts by router and then by ever larger pods. */
static weft_status line_up_targets(struct tree_routing *tree, pool *memory, weft_error *error)
{
    const weft_network *network = tree->table->network;
    uint32_t *pods = pool_new(memory, uint32_t, network->vertex_count);
    tree->targets = pool_new(memory, struct tree_target, network->address_count);
    tree->first_target = pool_new(memory, uint32_t, network->address_count + 1);
    if (memory->failed)
        return weft_out_of_memory(error);
    uint32_t count = list_targets(tree);
    for (uint32_t top = 0; top < tree->levels.height; top += 1 + (top == 0)) {
        tree_levels_pods(network, &tree->levels, top, pods);
        g_qsort_with_data(tree->targets, (gint)count, sizeof *tree->targets, compare_pods, pods);
    }
    deal_turns(tree, count);
    return WEFT_OK;
}

static void set_exits(dense_table *table, uint32_t address)
{
    const weft_network *network = table->network;
    const struct address *to = &network->addresses[address];
    if (table->slot_of[to->vertex] != WEFT_NONE)
        dense_set(table, address, table->slot_of[to->vertex], 0);
    for (uint32_t i = network->in_first[to->vertex + 1];
         !is_router(network, to->vertex) && i-- > network->in_first[to->vertex];) {
        const struct channel *c = &network->channels[network->in_channels[i]];
        if (delivers(c, to) && table->slot_of[c->from] != WEFT_NONE)
            dense_set(table, address, table->slot_of[c->from], c->from_port);
    }
}

/* Neighbours in the order are mostly of one level, and so read the same digit. */
static void fill_target(const struct tree_routing *tree, const tree_paths *paths,
                        struct tree_target target)
{
    dense_table table = *tree->table; /* a copy that stores to the entries cannot change */
    const tree_paths found = *paths;
    const uint32_t *divisors =
        table.network->addresses[target.address].port ? tree->port_divisors : tree->divisors;
    uint32_t divisor = 0, ways = 0, digit = 0;
    for (uint32_t k = 0; k < found.order_count; k++) {
        uint32_t slot = found.order[k];
        struct tree_node node = found.nodes[slot];
        if (!node.way_count)
            continue;
        if (node.way_count != ways || divisors[slot] != divisor) {
            ways = node.way_count;
            divisor = divisors[slot];
            digit = target.turn / divisor % ways;
        }
        dense_set(&table, target.address, slot, found.ways[node.first_way + digit]);
    }
    set_exits(tree->table, target.address);
}

/* Management traffic is slight, so one way will do for a group that has no endpoint. */
static weft_status fill_group(void *data, void *worker, size_t group,
                              weft_error *error G_GNUC_UNUSED)
{
    const struct tree_routing *tree = data;
    const weft_network *network = tree->table->network;
    uint32_t first = tree->first_target[group], end = tree->first_target[group + 1];
    bool carries_data = false;
    for (uint32_t t = first; t < end; t++)
        carries_data |= is_endpoint(network, network->addresses[tree->targets[t].address].vertex);
    tree_paths_find(worker, &tree->graph, &network->addresses[tree->targets[first].address],
                    carries_data ? MAX_PORT : 1);
    for (uint32_t t = first; t < end; t++)
        fill_target(tree, worker, tree->targets[t]);
    return WEFT_OK;
}

static weft_status start_worker(void *data, void *worker, weft_error *error)
{
    return tree_paths_prepare(worker, &((const struct tree_routing *)data)->graph, error);
}

static void finish_worker(void *data G_GNUC_UNUSED, void *worker)
{
    pool_clear(&((tree_paths *)worker)->memory);
}

static weft_status fill_table(struct tree_routing *tree, pool *memory, weft_error *error)
{
    const dense_table *table = tree->table;
    tree->divisors = pool_new(memory, uint32_t, table->slot_count);
    tree->port_divisors = pool_new(memory, uint32_t, table->slot_count);
    uint32_t *seen_from = pool_new(memory, uint32_t, table->slot_count);
    uint32_t *ranks = tree->result->ranks = g_try_new0(uint32_t, table->network->vertex_count);
    if (memory->failed || !ranks)
        return weft_out_of_memory(error);
    TRY(order_tree(table->network, &tree->levels, ranks, error));
    TRY(tree_graph_create(table, ranks, memory, &tree->graph, error));
    TRY(find_local_routers(tree, memory, error));
    TRY(line_up_targets(tree, memory, error));
    find_divisors(tree, 0, tree->divisors, seen_from);
    find_divisors(tree, 1, tree->port_divisors, seen_from);
    struct parallel_job job = {"routing",    tree->group_count, tree,         sizeof(tree_paths),
                               start_worker, fill_group,        finish_worker};
    TRY(parallel_run(&job, tree->context, error));
    TRY(table_check(tree->result, tree->context, error));
    return relieve_tree(tree, error);
}

static weft_status route_fat_tree(const weft_network *network, const weft_route_options *options,
                                  weft_table **table, weft_error *error)
{
    g_auto(pool) scratch = {0};
    struct tree_routing tree = {.context = options->context, .traffic = options->traffic};
    if (!network_is_two_way(network))
        return weft_fail(error, WEFT_INFEASIBLE, "one-way links make it no fat-tree");
    TRY(tree_levels_find(network, &scratch, &tree.levels, error));
    if (!tree.levels.height)
        return weft_fail(error, WEFT_INFEASIBLE, "its routers do not form the levels of a tree");
    TRY(table_create(network, NULL, options->context, table, error));
    tree.result = *table;
    tree.table = table_dense(*table);
    (*table)->reason = g_strdup_printf("spreads destinations over the links of a %u-level tree",
                                       tree.levels.height);
    return fill_table(&tree, &scratch, error);
}

const struct engine fat_tree_engine = {
    .name = "fat-tree",
    .summary = "Spreads destinations evenly over a tree's links, on one VC",
    .automatic = true,
    .route = route_fat_tree,
};
