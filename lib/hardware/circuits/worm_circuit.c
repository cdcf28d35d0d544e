#include "hardware/circuits/worm_circuit.h"

#include "base/error.h"
#include "base/search.h"

/* What the hardware can honour. */

static weft_status check_plan(const weft_multicast *plan, weft_error *error)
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
    return WEFT_OK;
}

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

weft_status check_plan_has_verilog(const weft_multicast *plan, weft_error *error)
{
    TRY(check_plan(plan, error));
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
    worm_circuits *circuits = data;
    adjacency_add(&circuits->rows, row->vertex, *row);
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

/* A source sends each packet once, and a router's table has one bit for each output. */
static weft_status check_branches(const worm_circuits *circuits, weft_error *error)
{
    const weft_multicast *plan = circuits->circuit->plan;
    for (size_t i = 1; i < circuits->rows.first[circuits->circuit->network->vertex_count]; i++) {
        const weft_multicast_row *row = &circuits->rows.items[i];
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

weft_status worm_circuits_create(const struct circuit *circuit, worm_circuits **circuits,
                                 weft_error *error)
{
    uint32_t vertices = circuit->network->vertex_count;
    g_autoptr(worm_circuits) made = g_new0(worm_circuits, 1);
    made->circuit = circuit;
    BUILD_ADJACENCY (&made->rows, vertices, &made->memory)
        TRY(weft_multicast_visit(circuit->plan, collect, made, error));
    if (made->memory.failed)
        return weft_out_of_memory(error);
    qsort(made->rows.items, made->rows.first[vertices], sizeof *made->rows.items, compare_rows);
    TRY(check_branches(made, error));
    *circuits = g_steal_pointer(&made);
    return WEFT_OK;
}

void worm_circuits_destroy(worm_circuits *circuits)
{
    if (circuits)
        pool_clear(&circuits->memory);
    g_free(circuits);
}

const weft_multicast_row *worm_circuits_rows(const worm_circuits *circuits, uint32_t vertex,
                                             size_t *count)
{
    *count = adjacency_count(&circuits->rows, vertex);
    return circuits->rows.items + circuits->rows.first[vertex];
}
