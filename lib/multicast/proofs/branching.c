/* Why trees are not safe under wormhole switching without tokens.
 *
 * A worm that forks at a router keeps the outputs that it has won while it waits for the rest. This
 * looks for worms that reach one router by separate ways and can each win an output that the one
 * before needs: two where possible, else three. It tries the plan's own worms, and then broadcasts,
 * since a scheme must be safe for every set. */
#include "base/effort.h"
#include "base/error.h"
#include "base/search.h"
#include "multicast/schemes/tree.h"

enum {
    LONGEST_RING = 3,
    WORMS_TRIED = 64,
    BROADCASTS_TRIED = 8,
    SEARCH_EFFORT = 1 << 22,
};

/* An output that a worm asks for after one of its hops. The channel is WEFT_NONE for ejection. */
struct worm_branch {
    uint32_t vertex, worm, after;
    weft_hop out;
};

struct ring_search {
    const weft_multicast *plan;
    const struct worm_branch *first, *end; /* of one router */
    const struct worm_branch *held[LONGEST_RING];
    size_t length; /* of the ring sought */
    struct effort effort;
};

typedef VECTOR(struct worm_branch) branch_list;

static int compare_branches(const void *left, const void *right)
{
    const struct worm_branch *a = left, *b = right;
    ORDER_BY(a->vertex, b->vertex);
    ORDER_BY(a->worm, b->worm);
    ORDER_BY(a->after, b->after);
    ORDER_BY(a->out.channel, b->out.channel);
    return THREE_WAY(a->out.vc, b->out.vc);
}

/* Further ejection channels could serve two worms at once, so only a single one is contended. */
static weft_status list_branches(const weft_multicast *plan, branch_list *list, weft_error *error)
{
    const weft_network *network = plan->network;
    for (uint32_t w = 0; w < MIN(plan->worms.count, WORMS_TRIED); w++) {
        const weft_worm *worm = &plan->worms.items[w];
        if (!vector_reserve(list, 2 * worm->hop_count + 1) || !list->items)
            return weft_out_of_memory(error);
        for (uint32_t i = 0; i < worm->hop_count; i++) {
            const weft_worm_hop *hop = &worm->hops[i];
            const struct channel *c = &network->channels[hop->hop.channel];
            list->items[list->count++] = (struct worm_branch){c->from, w, hop->after, hop->hop};
            if (hop->delivers && is_router(network, c->to) && plan->verdict.ejection == 1)
                list->items[list->count++] = (struct worm_branch){c->to, w, i, {WEFT_NONE, 0}};
        }
    }
    if (list->count)
        qsort(list->items, list->count, sizeof *list->items, compare_branches);
    return WEFT_OK;
}

/* Whether two worms can both stand at the router, neither behind the other. */
static bool arrive_apart(struct ring_search *search, const struct worm_branch *a,
                         const struct worm_branch *b)
{
    const weft_worm *x = &search->plan->worms.items[a->worm];
    const weft_worm *y = &search->plan->worms.items[b->worm];
    for (uint32_t i = a->after; i != WEFT_NONE; i = x->hops[i].after) {
        for (uint32_t j = b->after; j != WEFT_NONE; j = y->hops[j].after) {
            if (!effort_spend(&search->effort, 1) || same_hop(x->hops[i].hop, y->hops[j].hop))
                return false;
        }
    }
    return x->source != y->source;
}

static bool same_fork(const struct worm_branch *a, const struct worm_branch *b)
{
    return a->worm == b->worm && a->after == b->after;
}

static bool fork_asks_for(struct ring_search *search, const struct worm_branch *fork, weft_hop out)
{
    while (fork > search->first && same_fork(fork - 1, fork) && effort_spend(&search->effort, 1))
        fork--;
    for (const struct worm_branch *b = fork; b < search->end && same_fork(b, fork); b++) {
        if (same_hop(b->out, out))
            return true;
    }
    return false;
}

/* Extends a chain of `count` worms, each waiting for what the next holds, to a ring. */
static bool close_ring(struct ring_search *search, size_t count)
{
    if (count == search->length)
        return fork_asks_for(search, search->held[count - 1], search->held[0]->out);
    for (const struct worm_branch *b = search->first;
         b < search->end && effort_spend(&search->effort, 1); b++) {
        bool fits = true;
        for (size_t i = 0; i < count && fits; i++)
            fits = b->worm != search->held[i]->worm && !same_hop(b->out, search->held[i]->out) &&
                   arrive_apart(search, b, search->held[i]);
        search->held[count] = b;
        if (fits && (!count || fork_asks_for(search, search->held[count - 1], b->out)) &&
            close_ring(search, count + 1))
            return true;
    }
    return false;
}

static void append_output(GString *text, const weft_network *network, weft_hop out)
{
    if (out.channel == WEFT_NONE)
        g_string_append(text, "the ejection channel");
    else
        g_string_append_printf(text, "port %u", network->channels[out.channel].from_port);
}

/* Says what worm `i` of the ring holds and what it waits for. */
static void append_wait(GString *text, const weft_multicast *plan, const struct ring_search *search,
                        size_t i)
{
    const weft_network *network = plan->network;
    const weft_worm *worm = &search->plan->worms.items[search->held[i]->worm];
    g_string_append(text, !i ? "" : i + 1 < search->length ? ", " : ", and ");
    if (search->plan == plan)
        g_string_append_printf(text, "group '%s'", worm_group(plan, worm)->name);
    else
        g_string_append(text, "a broadcast");
    g_string_append_printf(text, " from '%s' holds ", weft_vertex_name(network, worm->source));
    append_output(text, network, search->held[i]->out);
    g_string_append(text, " while it waits for ");
    append_output(text, network, search->held[(i + 1) % search->length]->out);
}

static weft_status report(weft_multicast *plan, const struct ring_search *search, weft_error *error)
{
    weft_resource *cycle = pool_new(&plan->memory, weft_resource, search->length);
    if (!cycle)
        return weft_out_of_memory(error);
    g_autoptr(GString) text = g_string_new(NULL);
    for (size_t i = 0; i < search->length; i++) {
        const struct worm_branch *held = search->held[i];
        cycle[i] = (weft_resource){held->out, held->vertex,
                                   held->out.channel == WEFT_NONE ? 0 : WEFT_NONE};
        append_wait(text, plan, search, i);
    }
    plan_refuse(plan,
                "trees can deadlock under wormhole switching: at '%s', %s" REMEDY
                "try --switching cut-through, --scheme path, or --tokens on a tree of switches",
                weft_vertex_name(plan->network, search->first->vertex), text->str);
    plan_refute(plan, cycle, search->length);
    return WEFT_OK;
}

/* Refutes `plan` if the worms of `tried` can form a ring. */
static weft_status seek_ring(weft_multicast *plan, const weft_multicast *tried, size_t longest,
                             weft_error *error)
{
    AUTO_VECTOR branch_list list = {0};
    TRY(list_branches(tried, &list, error));
    for (size_t length = 2; length <= longest; length++) {
        struct ring_search search = {tried, .length = length, .effort.budget = SEARCH_EFFORT};
        for (size_t first = 0, end = 0; first < list.count; first = end) {
            while (end < list.count && list.items[end].vertex == list.items[first].vertex)
                end++;
            search.first = list.items + first;
            search.end = list.items + end;
            if (close_ring(&search, 0))
                return report(plan, &search, error);
        }
    }
    return WEFT_OK;
}

/* From the first few endpoints, and from others spread over the rest. */
static weft_status try_broadcasts(weft_multicast *plan, weft_error *error)
{
    const weft_network *network = plan->network;
    g_autoptr(weft_groups) groups = weft_groups_create(network);
    uint32_t stride = MAX(2 * network->counts.endpoints / BROADCASTS_TRIED, 1), seen = 0;
    for (uint32_t v = 0; v < network->vertex_count; v++) {
        if (!is_endpoint(network, v))
            continue;
        if (seen < BROADCASTS_TRIED / 2 || seen % stride == stride - 1)
            TRY(weft_groups_add_broadcast(groups, weft_vertex_name(network, v), v, error));
        seen++;
    }
    weft_multicast_options options = WEFT_MULTICAST_OPTIONS_INIT;
    options.context = plan->options.context;
    options.ejection = plan->verdict.ejection;
    g_autoptr(weft_multicast) broadcasts = NULL;
    TRY(weft_multicast_plan(plan->table, groups, &options, &broadcasts, error));
    return seek_ring(plan, broadcasts, LONGEST_RING, error);
}

bool trees_can_branch(const weft_network *network)
{
    uint32_t count = 0;
    for (uint32_t v = 0; v < network->vertex_count; v++)
        count += network->vertices[v].kind != WEFT_SWITCH && !network->vertices[v].failed;
    return count > 2;
}

weft_status refuse_wormhole_trees(weft_multicast *plan, weft_error *error)
{
    plan->verdict.deadlock_free = WEFT_UNPROVEN;
    TRY(seek_ring(plan, plan, 2, error));
    if (plan->verdict.deadlock_free == WEFT_UNPROVEN)
        TRY(try_broadcasts(plan, error));
    plan->verdict.method = "a search for worms that wait for one another's branches at a router";
    plan_refuse(
        plan,
        "trees are not proven free of deadlock under wormhole switching: a worm holds one branch "
        "while it waits for another, which the proof does not cover. No counter-example was found "
        "at any one router, but the search does not try waits among several" REMEDY
        "try --switching cut-through, or --scheme path");
    return WEFT_OK;
}
