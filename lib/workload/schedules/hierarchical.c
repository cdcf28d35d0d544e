/* Collectives that work inside each server, and between servers only along rails.
 *
 * Rail r joins the r-th member of every server. There are as many rails as the fullest server has
 * members, and in a smaller server the members take turns to stand for those that it lacks. Where
 * the network has no servers, the members on one switch count as one. */
#include "base/error.h"
#include "network/components.h"
#include "workload/schedules/pipeline.h"

/* Messages that a job's unasked trials may time. */
#define TRIAL_MESSAGES 4e7

struct servers {
    uint32_t count, rails;
    uint32_t *first;     /* by server, up to `count`: the place of its first member */
    uint32_t *server_of; /* by place */
    uint32_t *on_rail;   /* by rail: the servers that have a member of their own for it */
};

static uint32_t size_of(const struct servers *servers, uint32_t server)
{
    return servers->first[server + 1] - servers->first[server];
}

static uint32_t holder(const struct servers *servers, uint32_t server, uint32_t rail)
{
    return servers->first[server] + rail % size_of(servers, server);
}

/* `order` is by region. Returns NULL if memory ran out. */
static struct servers *find_servers(const struct region_map *regions, const uint32_t *order,
                                    uint32_t members, pool *owner)
{
    struct servers *servers = pool_new(owner, struct servers, 1);
    uint32_t *lists = pool_new(owner, uint32_t, 3 * (size_t)members + 1);
    if (owner->failed)
        return NULL;
    *servers = (struct servers){0, 0, lists, lists + members + 1, lists + 2 * (size_t)members + 1};
    const uint32_t *region = regions->layers[LAYER_SERVERS].region;
    bool shared = false;
    for (uint32_t place = 1; place < members; place++)
        shared |= region[order[place]] == region[order[place - 1]];
    for (uint32_t place = 0; place < members; place++) {
        uint32_t here = order[place], before = order[place ? place - 1 : 0];
        if (!place ||
            (shared ? region[here] != region[before]
                    : home_router(regions->network, here) != home_router(regions->network, before)))
            servers->first[servers->count++] = place;
        uint32_t rail = place - servers->first[servers->count - 1];
        servers->server_of[place] = servers->count - 1;
        servers->on_rail[rail]++;
        servers->rails = MAX(servers->rails, rail + 1);
    }
    servers->first[servers->count] = members;
    return servers;
}

/* Sends the block that started at a rail's member of a server. In an allreduce every rail has one
 * for every server. Otherwise blocks are the members' shares, and one that a small server lacks is
 * sent as padding, so that all steps are alike. */
static void send_block(const struct plan *plan, struct schedule_step *step, uint32_t from,
                       uint32_t to, uint32_t origin, uint32_t rail)
{
    const struct servers *servers = plan->data;
    bool has_shares = plan->operation != ALLREDUCE;
    step_send(step, plan, from, to,
              has_shares ? servers->first[origin] + rail : origin * servers->rails + rail, 1,
              false);
    if (has_shares && rail >= size_of(servers, origin) && !step->out_of_memory)
        step->transfers.items[step->transfers.count - 1].piece_count = 0;
}

/* In round t of an allgather a member has the block from t servers before it on its rail. It
 * copies that to the others in its server while it passes it on, in all rounds but the last. */
static void send_round(const struct plan *plan, uint32_t round, struct schedule_step *step)
{
    const struct servers *servers = plan->data;
    for (uint32_t server = 0; server < servers->count; server++) {
        uint32_t origin = (server + servers->count - round) % servers->count;
        for (uint32_t rail = 0; rail < servers->rails; rail++) {
            uint32_t from = holder(servers, server, rail);
            if (round + 1 < servers->count)
                send_block(plan, step, from, holder(servers, (server + 1) % servers->count, rail),
                           origin, rail);
            for (uint32_t to = servers->first[server]; to < servers->first[server + 1]; to++) {
                if (to != from)
                    send_block(plan, step, from, to, origin, rail);
            }
        }
    }
}

/* A reduce-scatter is the allgather run backwards, and an allreduce is one after the other. */
static bool rings_step(const struct schedule *schedule, uint32_t strand, uint32_t index,
                       struct schedule_step *step)
{
    (void)strand;
    const struct plan *plan = (const struct plan *)schedule;
    uint32_t last = ((const struct servers *)plan->data)->count - 1, kinds = last ? 2 : 1;
    if (!step_begin(step, index < kinds * phase_count(plan->operation)))
        return false;
    bool inward = has_inward_phase(plan->operation) && index < kinds;
    if (index % kinds == (inward ? 0 : kinds - 1)) {
        send_round(plan, last, step);
    } else {
        step->repeats = last;
        send_round(plan, inward ? last - 1 - step->turn : step->turn, step);
    }
    if (inward)
        step_reverse(step);
    return !step->out_of_memory;
}

/* Hands to each member of the server what is bound for the rails that it stands for. */
static void send_to_rails(const struct plan *plan, uint32_t from, struct schedule_step *step)
{
    const struct servers *servers = plan->data;
    uint32_t members = plan->schedule.members, server = servers->server_of[from];
    for (uint32_t target = 0; step->itemised && target < members; target++) {
        uint32_t to = holder(servers, server, target - servers->first[servers->server_of[target]]);
        if (to != from)
            step_send(step, plan, from, to, (uint64_t)from * members + target, 1, false);
    }
    for (uint32_t i = 0, size = size_of(servers, server); !step->itemised && i < size; i++) {
        uint64_t count = 0;
        for (uint32_t rail = i; rail < servers->rails; rail += size)
            count += servers->on_rail[rail];
        if (servers->first[server] + i != from)
            step_send(step, plan, from, servers->first[server] + i, 0, count, false);
    }
}

/* After one exchange inside the servers, step k sends along the rails to the server k ahead. */
static bool alltoall_step(const struct schedule *schedule, uint32_t strand, uint32_t index,
                          struct schedule_step *step)
{
    (void)strand;
    const struct plan *plan = (const struct plan *)schedule;
    const struct servers *servers = plan->data;
    if (!step_begin(step, index < servers->count))
        return false;
    for (uint32_t place = 0; place < schedule->members; place++) {
        if (!index) {
            send_to_rails(plan, place, step);
            continue;
        }
        uint32_t own = servers->server_of[place];
        uint32_t server = (own + servers->count - index) % servers->count;
        uint32_t from = holder(servers, server, place - servers->first[own]);
        uint32_t size = size_of(servers, server);
        for (uint64_t i = 0; i < (step->itemised ? size : 1); i++)
            step_send(step, plan, from, place,
                      (servers->first[server] + i) * schedule->members + place,
                      step->itemised ? 1 : size, false);
    }
    return !step->out_of_memory;
}

/* Each rail has two trees: from the root to the rail, down a binary tree of the servers, and in
 * each server to its other members. */
static uint32_t rail_tree_parent(const void *data, uint32_t tree, uint32_t place)
{
    const struct servers *servers = data;
    uint32_t server = servers->server_of[place], rail = tree / 2;
    if (place != holder(servers, server, rail))
        return holder(servers, server, rail);
    return server ? holder(servers, double_tree_parent(servers->count, tree % 2, server), rail) : 0;
}

/* Puts the root's server first and the root first in it, turning every server alike. */
static weft_status lead_with_root(const struct region_map *regions, uint32_t root,
                                  struct plan *plan, weft_error *error)
{
    g_auto(pool) scratch = {0};
    uint32_t members = plan->schedule.members, place = 0;
    const struct servers *servers = find_servers(regions, plan->order, members, &scratch);
    if (!servers)
        return weft_out_of_memory(error);
    while (plan->order[place] != root)
        place++;
    uint32_t rail = place - servers->first[servers->server_of[place]];
    for (uint32_t server = 0; server < servers->count; server++)
        order_rotate(plan->order + servers->first[server], size_of(servers, server),
                     plan->order[holder(servers, server, rail)]);
    order_rotate(plan->order, members, root);
    return WEFT_OK;
}

weft_status plan_hierarchical(const struct schedule_setting *setting,
                              const struct collective_call *call, struct plan *plan,
                              weft_error *error)
{
    bool rooted = collective_has_root(call->operation);
    if (rooted && !order_by_region(setting->regions, plan->order, call->members))
        return weft_out_of_memory(error);
    if (rooted)
        TRY(lead_with_root(setting->regions, call->root, plan, error));
    const struct servers *servers =
        find_servers(setting->regions, plan->order, call->members, result_pool(plan));
    if (!servers)
        return weft_out_of_memory(error);
    TRY(check_at_once(plan, (double)call->members * servers->rails, "name another algorithm",
                      error));
    if (rooted)
        return pipeline_by_rule(setting, plan, 2 * servers->rails, rail_tree_parent, servers,
                                error);
    plan->data = servers;
    plan->schedule.step = call->operation == ALLTOALL ? alltoall_step : rings_step;
    plan->schedule.pieces =
        call->operation == ALLREDUCE ? (uint64_t)servers->count * servers->rails : call->members;
    return WEFT_OK;
}

bool hierarchical_is_worth_trying(const struct schedule_setting *setting,
                                  const struct collective_call *call)
{
    g_auto(pool) scratch = {0};
    uint32_t *order = pool_copy(&scratch, call->vertices, call->members, sizeof *order);
    const struct servers *servers = NULL;
    if (!order || !order_by_region(setting->regions, order, call->members) ||
        !(servers = find_servers(setting->regions, order, call->members, &scratch)))
        return true; /* planning it reports the lack of memory */
    double each = call->operation == ALLTOALL ? servers->rails + servers->count
                  : collective_has_root(call->operation)
                      ? 2.0 * bits_for(servers->count) * servers->rails
                      : 4.0 * servers->rails;
    return servers->count > 1 && servers->rails > 1 &&
           each * call->members <= share_of(call, TRIAL_MESSAGES);
}
