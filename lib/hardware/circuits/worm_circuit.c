#include "hardware/circuits/worm_circuit.h"

#include "base/error.h"
#include "base/search.h"

/* Service hosts have no port on the top module. */
static weft_status check_members(const weft_multicast *plan, weft_error *error)
{
    const weft_group *group;
    for (size_t g = 0; (group = weft_groups_at(plan->groups, g)); g++) {
        for (size_t i = 0; i < participant_count(group); i++) {
            uint32_t vertex = participant_at(group, i);
            if (!is_endpoint(plan->network, vertex))
                return weft_fail(
                    error, WEFT_UNSUPPORTED,
                    "%s is not a working endpoint, so it has no port in the Verilog" REMEDY
                    "take it out of group '%s'",
                    weft_vertex_name(plan->network, vertex), group->name);
        }
    }
    return WEFT_OK;
}

/* Under wormhole switching a router feeds two outputs at once only if one is its own endpoint's. A
 * worm's hops from one input are consecutive. */
static weft_status check_paths(const weft_multicast *plan, weft_error *error)
{
    const weft_network *network = plan->network;
    for (size_t w = 0; plan->scheme->kind == PATH_WORMS && w < plan->worms.count; w++) {
        const weft_worm *worm = &plan->worms.items[w];
        for (size_t i = 1; i < worm->hop_count; i++) {
            if (worm->hops[i].after == worm->hops[i - 1].after)
                return weft_fail(
                    error, WEFT_UNSUPPORTED,
                    "group '%s' leaves a copy with a host of %s on its way, but in the Verilog a "
                    "path worm leaves copies only at nodes" REMEDY "use --scheme tree",
                    worm_group(plan, worm)->name,
                    weft_vertex_name(network, network->channels[worm->hops[i].hop.channel].from));
        }
    }
    return WEFT_OK;
}

weft_status check_plan_has_verilog(const weft_multicast *plan, weft_error *error)
{
    if (plan->scheme->kind == UNICAST_WORMS)
        return weft_fail(
            error, WEFT_UNSUPPORTED,
            "the %s scheme sends ordinary packets and needs no hardware of its own" REMEDY
            "leave out --groups and --scheme",
            plan->scheme->name);
    if (plan->scheme->kind == TREE_WORMS && !plan->cut_through)
        return weft_fail(error, WEFT_UNSUPPORTED,
                         "the Verilog copies trees by cut-through only, and has no tokens" REMEDY
                         "leave out --tokens, or choose a path scheme for wormhole switching");
    if (!plan->verdict.safe)
        return error_pass_on(error, plan->problem);
    if (!plan->worms.count)
        return weft_fail(error, WEFT_INVALID,
                         "no group has a member besides its source" REMEDY "leave out --groups");
    TRY(check_paths(plan, error));
    return check_members(plan, error);
}

weft_status circuit_add_plan(struct circuit *circuit, weft_error *error)
{
    const weft_multicast *plan = circuit->plan = circuit->options.multicast;
    unsigned ejection = plan->ejection.classes ? plan->verdict.ejection : 0;
    if (circuit->options.vcs && circuit->options.vcs < ejection)
        return weft_fail(error, WEFT_INFEASIBLE,
                         "the multicast plan has %u ejection channels, each a VC of a node's own "
                         "port" REMEDY "give --vcs %u",
                         ejection, ejection);
    circuit->spec.vcs = MAX(circuit->spec.vcs, ejection);
    circuit->address_bits = index_bits(circuit->network->endpoint_limit + plan->worms.count);
    circuit->room = plan->cut_through ? circuit->spec.packet_flits : 0;
    return WEFT_OK;
}

/* The rows. */

static void collect(void *data, const weft_multicast_row *row)
{
    struct verilog *job = data;
    adjacency_add(&job->worm_rows, row->vertex, *row);
}

static int compare_inputs(const weft_multicast_row *a, const weft_multicast_row *b)
{
    ORDER_BY(a->vertex, b->vertex);
    ORDER_BY(a->in_port, b->in_port);
    ORDER_BY(a->worm, b->worm);
    return a->in_vc - b->in_vc;
}

bool worm_rows_share_input(const weft_multicast_row *a, const weft_multicast_row *b)
{
    return !compare_inputs(a, b);
}

static int compare_rows(const void *left, const void *right)
{
    const weft_multicast_row *a = left, *b = right;
    return compare_inputs(a, b) ? compare_inputs(a, b) : a->out_port - b->out_port;
}

weft_status list_worm_rows(struct verilog *job, weft_error *error)
{
    const weft_multicast *plan = job->circuit.plan;
    BUILD_ADJACENCY (&job->worm_rows, plan->network->vertex_count, job->memory)
        TRY(weft_multicast_visit(plan, collect, job, error));
    if (job->memory->failed)
        return weft_out_of_memory(error);
    weft_multicast_row *rows = job->worm_rows.items;
    size_t count = job->worm_rows.first[plan->network->vertex_count];
    qsort(rows, count, sizeof *rows, compare_rows);
    /* A source sends each packet once, and a router's table has one bit for each output. */
    for (const weft_multicast_row *row = rows + 1; row < rows + count; row++) {
        bool host = !is_router(plan->network, row->vertex);
        if (worm_rows_share_input(row - 1, row) && (host || row[-1].out_port == row->out_port))
            return weft_fail(error, WEFT_UNSUPPORTED,
                             "group '%s' leaves %s %s, which the Verilog cannot do" REMEDY
                             "split it into a group for each",
                             worm_group(plan, row->worm)->name,
                             weft_vertex_name(plan->network, row->vertex),
                             host ? "by several of that host's ports" : "on two VCs of one port");
    }
    return WEFT_OK;
}
