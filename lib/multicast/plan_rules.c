/* A plan's worms as copy rules. The prover, the simulator and every writer read these same rules.
 */
#include "base/error.h"
#include "base/search.h"
#include "multicast/plan.h"

typedef VECTOR(struct copy_rule) rule_list;

/* The rule that delivers what comes in on an input. */
static struct copy_rule rule_at(const weft_worm *worm, uint32_t vertex, unsigned port, unsigned vc)
{
    return (struct copy_rule){worm->group, worm->step, worm->number,      vertex,
                              port,        vc,         .token = WEFT_NONE};
}

/* The same for what arrives by a hop, or what the source itself sends for WEFT_NONE. */
static struct copy_rule rule_after(const weft_network *network, const weft_worm *worm,
                                   uint32_t index)
{
    if (index == WEFT_NONE)
        return rule_at(worm, worm->source, 0, 0);
    weft_hop hop = worm->hops[index].hop;
    const struct channel *channel = &network->channels[hop.channel];
    return rule_at(worm, channel->to, channel->to_port, hop.vc);
}

/* A rule for each hop and for each delivery to a node. A host takes whatever reaches it. */
static void list_rooted_rules(const weft_multicast *plan, const weft_worm *worm, rule_list *rules)
{
    const weft_network *network = plan->network;
    for (uint32_t i = 0; i < worm->hop_count; i++) {
        weft_hop hop = worm->hops[i].hop;
        const struct channel *channel = &network->channels[hop.channel];
        struct copy_rule rule = rule_after(network, worm, worm->hops[i].after);
        rule.out_port = channel->from_port;
        rule.out_vc = hop.vc;
        rules->items[rules->count++] = rule;
        if (!worm->hops[i].delivers || !is_router(network, channel->to))
            continue;
        rule = rule_after(network, worm, i);
        if (plan->ejection.classes)
            rule.out_vc = plan->ejection.class_of[hop.channel];
        rules->items[rules->count++] = rule;
    }
}

/* A worm's climb comes first among its hops, and all that follows needs the token. */
static void require_token(const struct tokens *tokens, size_t worm, rule_list *rules)
{
    bool taken = false;
    for (size_t i = 0; i < rules->count; i++) {
        taken |= rules->items[i].vertex == tokens->taken_at[worm];
        rules->items[i].token = taken ? tokens->of_worm[worm] : WEFT_NONE;
    }
}

/* The ports that a shared tree has at each vertex, as inputs: both ends of each link, and port 0 of
 * each member. */
static void list_shared_ports(const weft_network *network, const weft_worm *worm, rule_list *ports)
{
    ports->items[ports->count++] = rule_after(network, worm, WEFT_NONE);
    for (uint32_t i = 0; i < worm->hop_count; i++) {
        weft_hop hop = worm->hops[i].hop;
        const struct channel *channel = &network->channels[hop.channel];
        ports->items[ports->count++] = rule_after(network, worm, i);
        ports->items[ports->count++] = rule_at(worm, channel->from, channel->from_port, hop.vc);
        if (worm->hops[i].delivers)
            ports->items[ports->count++] = rule_at(worm, channel->to, 0, 0);
    }
}

/* What comes in on one of a shared tree's ports leaves on all the others of that vertex. */
static void visit_shared_rules(const weft_network *network, const rule_list *ports,
                               copy_rule_visitor *visit, void *data)
{
    size_t first = 0;
    for (size_t in = 0; in < ports->count; in++) {
        struct copy_rule rule = ports->items[in];
        if (rule.vertex != ports->items[first].vertex)
            first = in;
        if (rule.in_port && !is_router(network, rule.vertex))
            continue;
        for (size_t out = first; out < ports->count && ports->items[out].vertex == rule.vertex;
             out++) {
            rule.out_port = ports->items[out].in_port;
            rule.out_vc = ports->items[out].in_vc;
            if (out != in)
                visit(data, &rule);
        }
    }
}

weft_status plan_visit_rules(const weft_multicast *plan, bool sorted, copy_rule_visitor *visit,
                             void *data, weft_error *error)
{
    AUTO_VECTOR rule_list rules = {0};
    for (size_t w = 0; w < plan->worms.count; w++) {
        const weft_worm *worm = &plan->worms.items[w];
        bool shared = is_shared(worm_group(plan, worm));
        rules.count = 0;
        if (!vector_reserve(&rules, 3 * worm->hop_count + 1) || !rules.items)
            return weft_out_of_memory(error);
        if (shared)
            list_shared_ports(plan->network, worm, &rules);
        else
            list_rooted_rules(plan, worm, &rules);
        if (plan->tokens)
            require_token(plan->tokens, w, &rules);
        if (sorted || shared)
            qsort(rules.items, rules.count, sizeof *rules.items, compare_copy_rules);
        if (shared)
            visit_shared_rules(plan->network, &rules, visit, data);
        for (size_t i = 0; !shared && i < rules.count; i++)
            visit(data, &rules.items[i]);
    }
    return WEFT_OK;
}

static weft_status visit_plan(const void *plan, copy_rule_visitor *visit, void *data,
                              weft_error *error)
{
    return plan_visit_rules(plan, false, visit, data, error);
}

struct copy_rules plan_rules(const weft_multicast *plan)
{
    return (struct copy_rules){
        .visit = visit_plan,
        .source = plan,
        .groups = &plan->groups->names,
        .vcs = plan->verdict.vcs,
        .wormhole = !plan->cut_through,
        .token_parents = plan->tokens ? plan->tokens->parents : NULL,
    };
}

struct row_visit {
    const weft_worm *worm;
    void (*visit)(void *data, const weft_multicast_row *row);
    void *data;
};

static void visit_as_row(void *data, const struct copy_rule *rule)
{
    struct row_visit *rows = data;
    while (rows->worm->group != rule->group || rows->worm->number != rule->worm)
        rows->worm++;
    rows->visit(rows->data,
                &(weft_multicast_row){rows->worm, rule->vertex, rule->in_port, rule->in_vc,
                                      rule->out_port, rule->out_vc, rule->token});
}

weft_status plan_visit_rows(const weft_multicast *plan, bool sorted,
                            void (*visit)(void *data, const weft_multicast_row *row), void *data,
                            weft_error *error)
{
    struct row_visit rows = {plan->worms.items, visit, data};
    return plan_visit_rules(plan, sorted, visit_as_row, &rows, error);
}

weft_status weft_multicast_visit(const weft_multicast *plan,
                                 void (*visit)(void *data, const weft_multicast_row *row),
                                 void *data, weft_error *error)
{
    return plan_visit_rows(plan, true, visit, data, error);
}
